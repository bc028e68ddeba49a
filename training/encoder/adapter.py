"""A frozen int8 linear layer, and its low-rank adaptation (LoRA, Hu et al. 2021)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.encoder.device import DTYPE

_MAX_CODE = 127


def _quantize_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Return the int8 codes, and each row's scale."""
    scales = rows.abs().amax(1, keepdim=True).float().clamp(min=1e-20) / _MAX_CODE
    return (rows * scales.reciprocal()).round().to(torch.int8), scales


def _multiply_int8(rows: Tensor, codes: Tensor, scales: Tensor) -> Tensor:
    row_codes, row_scales = _quantize_rows(rows)
    return (torch._int_mm(row_codes, codes) * row_scales * scales).to(rows.dtype)


class _Int8Matmul(torch.autograd.Function):
    """Both passes multiply in int8, which is twice as fast as bfloat16 on a CPU."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, codes: Tensor, scales: Tensor, *transposed: Tensor) -> Tensor:
        ctx.save_for_backward(*transposed)
        return _multiply_int8(rows, codes, scales)

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Tensor) -> tuple[Tensor | None, ...]:
        return _multiply_int8(grad_outputs[0], *ctx.saved_tensors), None, None, None, None


class FrozenLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.bias = layer.bias
        for direction, weight in (("forward", layer.weight.detach()), ("backward", layer.weight.detach().T)):
            codes, scales = _quantize_rows(weight)
            self.register_buffer(f"{direction}_codes", codes.T.contiguous(), persistent=False)
            self.register_buffer(f"{direction}_scales", scales.flatten(), persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        weights = self.forward_codes, self.forward_scales, self.backward_codes, self.backward_scales
        product = _Int8Matmul.apply(x.flatten(0, -2).to(DTYPE), *weights)
        return (product + self.bias.to(DTYPE)).unflatten(0, x.shape[:-1])


class LoRALinear(FrozenLinear):
    """The exported file stores the two factors under the names `down` and `up`."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__(layer)
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) * (2 * layer.in_features) ** -0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x) + functional.linear(functional.linear(x, self.down), self.up)
