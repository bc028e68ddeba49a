"""The context encoder: the base model as `transformers` defines it, prepared for fine-tuning on packed rows."""

import torch
from torch import Tensor, nn
from transformers import AutoModel, BertModel, MPNetModel

from training.encoder.adapter import FrozenLinear, LoRALinear
from training.encoder.config import TrainingConfig
from training.encoder.packing import ROW_LENGTH, ROWS_PER_STEP
from wordsense.lesk.features.encoder.spec import EncoderSpec

_FROZEN_LAYER_COUNT = 3  # the lowest blocks, under LoRA; freezing one saves a fifteenth of the training time
_MASK_POOL_SIZE = 4  # in dropout masks
_MASKED_ATTENTION_BIAS = -50.0  # added to the attention logit between pieces of different windows

type BaseModel = BertModel | MPNetModel


def load_base_model(spec: EncoderSpec) -> BaseModel:
    """Attention is eager, since torch's fused kernel is several times slower on a CPU in bfloat16."""
    return AutoModel.from_pretrained(
        spec.repository,
        revision=spec.revision,
        attn_implementation="eager",
        add_pooling_layer=False,
        attention_probs_dropout_prob=0.0,
    )


def find_linear_layers(model: nn.Module) -> dict[str, nn.Linear]:
    return {name: layer for name, layer in model.named_modules() if isinstance(layer, nn.Linear)}


def _apply_lora(model: BaseModel, rank: int) -> None:
    model.requires_grad_(False)
    for index, block in enumerate(model.encoder.layer):
        block.requires_grad_(is_trainable := index >= _FROZEN_LAYER_COUNT)
        for name, layer in find_linear_layers(block).items():
            block.set_submodule(name, LoRALinear(layer, rank) if is_trainable else FrozenLinear(layer))


class _PresampledDropout(nn.Module):
    """Dropout whose `mask` the caller fills before each pass."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mask = nn.Buffer(torch.ones(ROWS_PER_STEP, ROW_LENGTH, width, dtype=torch.bfloat16), persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        return x * self.mask if self.training else x


class ContextEncoder(nn.Module):
    """Encodes rows that each contain several windows. A window attends only to itself."""

    def __init__(self, config: TrainingConfig) -> None:
        super().__init__()
        self.model, self.first_position_id = load_base_model(config.spec), config.first_position_id
        self.width = self.model.config.hidden_size
        self.model.embeddings.word_embeddings.requires_grad_(False)
        self.model.set_submodule("embeddings.dropout", nn.Identity())
        if config.lora_rank:
            _apply_lora(self.model, config.lora_rank)
        for name, module in list(self.model.named_modules()):
            if isinstance(module, nn.Dropout) and module.p:
                self.model.set_submodule(name, _PresampledDropout(self.width))
        for block in self.model.encoder.layer:
            block.compile(dynamic=False, options={"pattern_matcher": False})
        # Sampling new dropout masks takes a tenth of a step on a CPU, so they are random slices of a pool.
        pool = torch.rand(_MASK_POOL_SIZE * ROWS_PER_STEP * ROW_LENGTH * self.width) > config.dropout
        self.mask_pool = nn.Buffer((pool / (1 - config.dropout)).bfloat16(), persistent=False)

    def forward(self, pieces: Tensor, positions: Tensor, windows: Tensor) -> Tensor:
        for module in self.modules():
            if self.training and isinstance(module, _PresampledDropout):
                start = int(torch.randint(len(self.mask_pool) - module.mask.numel(), ()))
                module.mask.view(-1).copy_(self.mask_pool[start : start + module.mask.numel()])
        embedded = self.model.embeddings(input_ids=pieces, position_ids=positions + self.first_position_id)
        is_same_window = windows[:, None, :, None] == windows[:, None, None, :]
        return self.model.encoder(embedded, attention_mask=torch.where(is_same_window, 0.0, _MASKED_ATTENTION_BIAS))[0]

    def get_trainable_parameters(self) -> dict[str, Tensor]:
        return {name: tensor for name, tensor in self.model.named_parameters() if tensor.requires_grad}
