"""The fine-tuned model: the base encoder plus our quantized deltas, merged once into the cache."""

import hashlib
from collections.abc import Callable, Container
from functools import partial
from pathlib import Path

import numpy as np

from wordsense.arrays.quantization import dequantize
from wordsense.arrays.vectors import normalize_rows
from wordsense.errors import InputError, require_extra
from wordsense.lesk.features.encoder.spec import TOKENIZER, WEIGHTS, EncoderSpec
from wordsense.progress import track
from wordsense.storage.archive import Archive, NamedArrays
from wordsense.storage.cache import load_or_build
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code

_MAX_CODE = 63  # 7 bits: processors without VNNI add two products in 16 bits, which 8 would overflow
_TRAINED_ARRAYS = ("graph", "synsets", "projection", "readings", "reading_bias")
WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"

ArrayGetter = Callable[[str], np.ndarray]


def load_merged_weights(spec: EncoderSpec, trained: Archive, base_directory: Path | None) -> Archive:
    require_extra("neural", "onnxruntime", "tokenizers", "safetensors", "huggingface_hub")
    fingerprint = compute_fingerprint(fingerprint_code("lesk.features.encoder.weights"), trained.header["digest"])
    return load_or_build(spec.name, fingerprint, lambda: _merge_weights(spec, trained, base_directory))


def open_base_tensors(spec: EncoderSpec, base_directory: Path | None) -> ArrayGetter:
    from safetensors import safe_open

    with (path := spec.fetch_base_file(WEIGHTS, base_directory)).open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != spec.sha256:
            raise InputError(
                path, None, f"is not the {WEIGHTS} of {spec.repository} that our weights were trained from"
            )
    return safe_open(path, "numpy").get_tensor


def apply_delta(name: str, base: ArrayGetter, deltas: Container[str], trained: ArrayGetter) -> np.ndarray:
    """Return the base tensor `name` plus its delta, which is stored whole or as two low-rank factors."""
    tensor, layer = base(name), name.removesuffix(".weight")
    if name in deltas:
        return tensor + dequantize(name, trained).reshape(tensor.shape)
    if name.endswith(".weight") and f"{layer}.up" in deltas:
        return tensor + dequantize(f"{layer}.up", trained) @ dequantize(f"{layer}.down", trained)
    return tensor


def quantize_linear(weight: np.ndarray, input_scales: np.ndarray) -> dict[str, np.ndarray]:
    """Quantize a linear layer whose inputs have `input_scales`. Return [input, output] codes and output scales."""
    weight = weight * input_scales
    scales = np.abs(weight).max(axis=1) / _MAX_CODE
    return {"codes": np.rint(weight / scales[:, None]).astype(np.int8).T.copy(), "steps": scales}


def _merge_weights(spec: EncoderSpec, trained: Archive, base_directory: Path | None) -> NamedArrays:
    base, header = open_base_tensors(spec, base_directory), trained.header
    tensor = partial(apply_delta, base=base, deltas=header["learnt"], trained=trained.__getitem__)
    yield "tokenizer", np.frombuffer(spec.fetch_base_file(TOKENIZER, base_directory).read_bytes(), np.uint8)
    yield WORD_EMBEDDINGS, base(WORD_EMBEDDINGS).astype(np.float16)
    yield from ((name, tensor(name)) for name in header["floats"])
    for layer in track(header["layers"], "Preparing the neural model (once)", len(header["layers"])):
        parts = quantize_linear(tensor(f"{layer}.weight"), trained[f"{layer}.input_steps"])
        yield from ((f"{layer}.{part}", array) for part, array in parts.items())
    yield "senses", normalize_rows(dequantize("senses", trained.__getitem__))
    yield from ((name, trained[name]) for name in _TRAINED_ARRAYS)
