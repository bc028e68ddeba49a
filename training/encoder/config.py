"""Each encoder's hyperparameters."""

from pathlib import Path
from typing import NamedTuple

from training.checkpoints import CHECKPOINT_DIRECTORY
from wordsense.lesk.features.encoder.spec import MINILM, MPNET, EncoderSpec


class QuantizationScales(NamedTuple):
    """In standard deviations of the values. They determine the size of the exported file."""

    encoder: float
    tagged_sense: float  # for a synset that is tagged in SemCor
    untagged_sense: float


class TrainingConfig(NamedTuple):
    spec: EncoderSpec
    epochs: int
    learning_rate: float
    dropout: float
    lora_rank: int | None  # None fine-tunes every layer in full
    first_position_id: int  # the base model's position id for the first piece of a text
    scales: QuantizationScales

    @property
    def checkpoint_directory(self) -> Path:
        return CHECKPOINT_DIRECTORY / self.spec.name


TRAINING_CONFIGS = {
    MINILM.name: TrainingConfig(
        MINILM,
        epochs=7,
        learning_rate=2e-4,
        dropout=0.1,
        lora_rank=None,
        first_position_id=0,
        scales=QuantizationScales(0.8, 0.55, 0.9),
    ),
    MPNET.name: TrainingConfig(
        MPNET,
        epochs=3,
        learning_rate=5e-4,
        dropout=0.1,
        lora_rank=64,
        first_position_id=2,
        scales=QuantizationScales(0.12, 0.3, 0.4),
    ),
}
