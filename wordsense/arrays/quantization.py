"""Quantize trained weights to int8 codes with a scale for each row. The codes are compressed column by column."""

import zlib
from collections.abc import Callable

import numpy as np

_MAX_CODE = 126  # so that a value fits in a signed byte


def quantize(name: str, values: np.ndarray, scales: np.ndarray | float) -> dict[str, np.ndarray]:
    """Larger `scales` compress better. A row's scale is raised if its largest value would overflow."""
    values = values.reshape(-1, values.shape[-1])
    scales = np.maximum(scales, np.abs(values).max(axis=1) / _MAX_CODE + 1e-6).astype(np.float16)
    codes = np.round(values / scales[:, None].astype(np.float32)).astype(np.int8)
    compressor = zlib.compressobj(9, strategy=zlib.Z_HUFFMAN_ONLY)
    packed = compressor.compress(codes.T.tobytes()) + compressor.flush()
    return {f"{name}.steps": scales, f"{name}.codes": np.frombuffer(packed, np.uint8)}


def dequantize(name: str, get_array: Callable[[str], np.ndarray]) -> np.ndarray:
    scales = get_array(f"{name}.steps").astype(np.float32)
    codes = np.frombuffer(zlib.decompress(get_array(f"{name}.codes").data), np.int8)
    return codes.reshape(-1, len(scales)).T * scales[:, None]
