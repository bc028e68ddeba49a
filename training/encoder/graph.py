"""Export the encoder as an ONNX graph with 8-bit matrix products. Its weights are external, supplied by name.

Quantization is static: each linear layer's input scales are calibrated here on a sample of text. Dynamic scales would
make a prediction depend on the rest of its batch. The file format calls scales `steps`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import onnx
import torch
from onnx_ir.passes.common import ShapeInferencePass
from onnxscript import ir, optimizer
from onnxscript.rewriter.ort_fusions import mha, sdpa, shape_optimization
from torch import Tensor, nn

from training.encoder.context import BaseModel, find_linear_layers
from training.encoder.packing import ROW_LENGTH
from wordsense.lesk.features.encoder.weights import WORD_EMBEDDINGS, quantize_linear

_MAX_CODE = 255
# The proportion of each input channel's log range that is moved into the weights (SmoothQuant, Xiao et al. 2023).
MIGRATION_STRENGTH = 0.5


class ExportedGraph(NamedTuple):
    header: dict[str, list[str]]
    arrays: dict[str, np.ndarray]


class _QuantizedLinear(nn.Module):
    """Replaces a linear layer during export. It emits ONNX operators, and computes nothing in torch."""

    codes: Tensor
    steps: Tensor

    def __init__(self, layer: nn.Linear, minimum: Tensor, maximum: Tensor) -> None:
        super().__init__()
        channel_scales = torch.maximum(-minimum, maximum) ** MIGRATION_STRENGTH
        minimum, maximum = (minimum / channel_scales).min(), (maximum / channel_scales).max()
        self.input_scales = channel_scales * (maximum - minimum) / _MAX_CODE
        self.zero_point, self.bias = (-minimum / (maximum - minimum) * _MAX_CODE).round().to(torch.uint8), layer.bias
        for name, array in quantize_linear(layer.weight.numpy(force=True), self.input_scales.numpy()).items():
            self.register_buffer(name, torch.from_numpy(array))
        self.unit_scale, self.inverse_scales = torch.ones(()), 1 / self.input_scales

    def forward(self, x: Tensor) -> Tensor:
        operator, shape = torch.onnx.ops.symbolic, (*x.shape[:-1], len(self.steps))
        inputs = (x * self.inverse_scales, self.unit_scale, self.zero_point)
        codes = operator("QuantizeLinear", inputs, dtype=torch.uint8, shape=x.shape)
        inputs = (codes, self.codes, self.unit_scale, self.steps, self.zero_point, None, self.bias)
        return operator("com.microsoft::MatMulIntegerToFloat", inputs, dtype=x.dtype, shape=shape, version=1)


class _FunctionalEncoder(nn.Module):
    """Takes the weights as inputs, so that the exporter cannot fold them into the graph."""

    def __init__(self, model: BaseModel, names: list[str]) -> None:
        super().__init__()
        self.model, self.names = _HiddenStateEncoder(model), [f"model.{name}" for name in names]

    def forward(self, embedded: Tensor, weights: list[Tensor]) -> Tensor:
        return torch.func.functional_call(self.model, dict(zip(self.names, weights, strict=True)), embedded.float())


class _HiddenStateEncoder(nn.Module):
    def __init__(self, model: BaseModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, embedded: Tensor) -> Tensor:
        return self.model.encoder(self.model.embeddings(inputs_embeds=embedded))[0]


@torch.no_grad()
def _measure_input_ranges(model: BaseModel, sample: Iterable[list[int]]) -> dict[nn.Module, tuple[Tensor, Tensor]]:
    """Return the minimum and the maximum of each input channel of each linear layer, over `sample`."""
    ranges: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def update_range(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        ranges[layer] = torch.vstack([inputs[0][0], *ranges.get(layer, ())]).aminmax(dim=0)

    for layer in find_linear_layers(model).values():
        layer.register_forward_pre_hook(update_range)
    for pieces in sample:
        model(torch.tensor([pieces]))
    return ranges


def _fuse_attention(model: ir.Model) -> None:
    """Only attention is fused: onnxruntime's fused layer norm is five times slower than the unfused operators."""
    ShapeInferencePass()(model)
    shape_optimization.rules.apply_to_model(model)
    optimizer.optimize(model)
    sdpa.fuse_sdpa(model, apply_shape_inference=True)
    mha.fuse_mha2(model)
    optimizer.optimize(model)


def _externalize_weights(graph: onnx.GraphProto) -> list[str]:
    """Turn each input but the first into an external initializer, and return their names."""
    for graph_input in graph.input[1:]:
        tensor_type = graph_input.type.tensor_type
        tensor = graph.initializer.add(name=graph_input.name, data_type=tensor_type.elem_type, data_location="EXTERNAL")
        tensor.dims.extend(size.dim_value for size in tensor_type.shape.dim)
        tensor.external_data.add(key="location", value="supplied")
    names = [graph_input.name for graph_input in graph.input[1:]]
    del graph.input[1:]
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer, *graph.value_info):
        part.ClearField("metadata_props")  # they hold the paths of the exporting machine
    return names


def export_graph(model: BaseModel, sample: Iterable[list[int]]) -> ExportedGraph:
    """Return a graph from [window, piece, width] embeddings to states. `sample` has the calibration windows."""
    ranges, layers = _measure_input_ranges(model.eval(), sample), find_linear_layers(model)
    arrays = {}
    for name, layer in layers.items():
        model.set_submodule(name, quantized := _QuantizedLinear(layer, *ranges[layer]))
        arrays[f"{name}.input_steps"] = quantized.input_scales.numpy()
    float_names = [name for name, _ in model.named_parameters() if name != WORD_EMBEDDINGS]
    weights = {name: tensor for name, tensor in model.state_dict().items() if name != WORD_EMBEDDINGS}
    dynamic_dimensions = {0: torch.export.Dim("window"), 1: torch.export.Dim("piece", max=ROW_LENGTH)}
    exported = torch.onnx.export(
        _FunctionalEncoder(model, list(weights)).eval(),
        (torch.zeros(2, 9, model.config.hidden_size, dtype=torch.float16), list(weights.values())),
        input_names=["embedded", *weights],
        dynamic_shapes=(dynamic_dimensions, [None] * len(weights)),
        verbose=False,
    )
    assert exported
    _fuse_attention(exported.model)
    proto = exported.model_proto
    external_names = _externalize_weights(proto.graph)
    arrays["graph"] = np.frombuffer(proto.SerializeToString(), np.uint8)
    return ExportedGraph({"layers": list(layers), "floats": float_names, "supplied": external_names}, arrays)
