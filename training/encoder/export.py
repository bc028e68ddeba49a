"""Quantize the checkpoint that `train.py` saved, and write data/NAME.npz."""

from pathlib import Path

import numpy as np
import torch

from training.checkpoints import write_trained_archive
from training.corpus import make_argument_parser, make_labeled_batch, split_semcor
from training.encoder.config import TRAINING_CONFIGS
from training.encoder.context import load_base_model
from training.encoder.device import to_device
from training.encoder.graph import export_graph
from training.encoder.train import LOGIT_SCALE, Trainer
from training.modern import read_messages
from wordsense.arrays.quantization import quantize
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory
from wordsense.lesk.features.embedding_transfer import find_ambiguous_synsets
from wordsense.lesk.features.encoder.spec import TOKENIZER, EncoderSpec
from wordsense.lesk.features.encoder.weights import WORD_EMBEDDINGS, apply_delta, open_base_tensors
from wordsense.lesk.features.encoder.windows import WordPieceTokenizer, make_windows
from wordsense.storage.files import DATA_DIRECTORY

CALIBRATION_WINDOW_COUNT = 100  # from each of the two corpora


@torch.no_grad()
def quantize_trained_arrays(trainer: Trainer) -> tuple[list[str], dict[str, np.ndarray]]:
    """Return the names of the encoder's fine-tuned tensors, and arrays of their deltas, the senses and the heads."""
    inventory, scales = trainer.inventory, trainer.config.scales
    base, parameters = load_base_model(trainer.config.spec).state_dict(), trainer.encoder.get_trainable_parameters()
    arrays: dict[str, np.ndarray] = {}
    for name, tensor in parameters.items():
        delta = (tensor.cpu() - base.get(name, 0)).numpy()
        is_large = delta.ndim == 2 and name.startswith("encoder.layer")
        arrays |= quantize(name, delta, scales.encoder * delta.std() if is_large else 0)

    synsets = find_ambiguous_synsets(inventory)
    vectors = trainer.encode_synsets(synsets)
    rotation = np.linalg.eigh(vectors.T @ vectors)[1]  # columns of unequal variance compress better
    is_tagged = np.bincount(inventory.sense_synset, inventory.sense_count)[synsets] > 0
    sense_scales = np.where(is_tagged, scales.tagged_sense, scales.untagged_sense) * vectors.std()
    arrays |= quantize("senses", vectors @ rotation, sense_scales)
    projection = trainer.projection(to_device(np.eye(trainer.encoder.width, dtype=np.float32))).numpy(force=True)
    arrays |= {"synsets": synsets, "projection": (projection @ rotation).astype(np.float16)}
    # The file format calls the span head `readings`.
    arrays["readings"] = LOGIT_SCALE * trainer.span_head.weight.numpy(force=True).T
    arrays["reading_bias"] = trainer.span_head.bias.numpy(force=True)
    return list(parameters), arrays


def sample_calibration_windows(spec: EncoderSpec, data: Path, inventory: Inventory) -> list[list[int]]:
    """Return the piece ids of some windows of running text and of short messages."""
    tokenizer, sample = WordPieceTokenizer(spec.fetch_base_file(TOKENIZER).read_text("utf-8")), []
    opening_id, closing_id = tokenizer.boundary_ids
    for documents in (split_semcor(data)[1], read_messages()):
        batch, _ = make_labeled_batch(documents, inventory)
        windows = make_windows(batch, tokenizer.encode(batch.text)).pieces
        indices = np.random.default_rng(0).choice(len(windows), CALIBRATION_WINDOW_COUNT, replace=False)
        sample += [[opening_id, *windows[index].tolist(), closing_id] for index in indices.tolist()]
    return sample


@torch.no_grad()
def write_encoder(
    spec: EncoderSpec, delta_names: list[str], arrays: dict[str, np.ndarray], sample: list[list[int]]
) -> None:
    """Write `arrays` and the ONNX graph. The graph is calibrated on `sample` with the quantized deltas applied."""
    model, base = load_base_model(spec), open_base_tensors(spec, None)
    for name, tensor in model.named_parameters():
        if name != WORD_EMBEDDINGS:
            tensor.copy_(torch.from_numpy(apply_delta(name, base, delta_names, arrays.__getitem__)))
    graph = export_graph(model, sample)
    write_trained_archive(DATA_DIRECTORY / spec.trained, {"learnt": delta_names, **graph.header}, arrays | graph.arrays)


def main() -> None:
    parser = make_argument_parser(__doc__)
    parser.add_argument("encoder", choices=TRAINING_CONFIGS)
    options, inventory = parser.parse_args(), load_inventory()
    trainer = Trainer(config := TRAINING_CONFIGS[options.encoder], inventory)
    trainer.load_checkpoint()
    delta_names, arrays = quantize_trained_arrays(trainer)
    write_encoder(config.spec, delta_names, arrays, sample_calibration_windows(config.spec, options.data, inventory))


if __name__ == "__main__":
    main()
