"""String tables stored as arrays, so that they can be memory-mapped."""

from collections.abc import Iterable, Sequence
from typing import Any

import cython
import numpy as np

_MAX_CACHE_SIZE = 100_000  # strings for each table; a long novel has about 20,000 word types


@cython.cclass
class StringTable:
    """Distinct short strings in UTF-8 byte order. A string's id is its index."""

    _array: Any
    _bytes: cython.const[cython.uchar][:, ::1]  # [id, byte], padded with zeros
    _ids: dict[str, int]  # results of earlier lookups

    def __init__(self, array: np.ndarray) -> None:
        self._array = array
        self._bytes = array.view(np.uint8).reshape(len(array), array.itemsize).data
        self._ids = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return StringTable, (self._array,)

    def __len__(self) -> int:
        return len(self._array)

    @property
    def array(self) -> np.ndarray:
        return self._array

    @staticmethod
    def from_strings(strings: Iterable[str]) -> StringTable:
        return StringTable(np.array(sorted({string.encode() for string in strings}), dtype=np.bytes_))

    def get_string(self, string_id: int) -> str:
        return self._array.item(string_id).decode()

    def get_strings(self, ids: np.ndarray) -> list[str]:
        return [string.decode() for string in self._array[ids].tolist()]

    @cython.ccall
    def get_id(self, string: str) -> int:
        """Return the id of `string`, or -1 if the table lacks it."""
        string_id = self._ids.get(string)
        if string_id is None:
            key = string.encode("utf-8", "replace")
            index: cython.Py_ssize_t = self._search_prefix(key)
            is_equal = index >= 0 and (len(key) == self._bytes.shape[1] or self._bytes[index, len(key)] == 0)
            if len(self._ids) >= _MAX_CACHE_SIZE:
                self._ids.clear()
            string_id = self._ids[string] = index if is_equal else -1
        return string_id

    def get_ids(self, strings: Sequence[str]) -> np.ndarray:
        """Return the id of each string, with -1 for those that the table lacks."""
        return np.array([self.get_id(str(string)) for string in strings], np.int64)

    def has_prefix(self, prefix: str) -> bool:
        """Return whether any string starts with `prefix`."""
        return self._search_prefix(prefix.encode("utf-8", "replace")) >= 0

    @cython.cfunc
    def _search_prefix(self, prefix: bytes) -> cython.Py_ssize_t:
        """Return the id of the first string that starts with `prefix`, or -1, by binary search."""
        length: cython.Py_ssize_t = len(prefix)
        low: cython.Py_ssize_t = 0
        high: cython.Py_ssize_t = self._bytes.shape[0] if length <= self._bytes.shape[1] else 0
        found: cython.Py_ssize_t = -1
        while low < high:
            middle: cython.Py_ssize_t = (low + high) // 2
            matched: cython.Py_ssize_t = 0
            while matched < length and self._bytes[middle, matched] == prefix[matched]:
                matched += 1
            if matched == length:
                found = high = middle
            elif self._bytes[middle, matched] < prefix[matched]:
                low = middle + 1
            else:
                high = middle
        return found


def merge_sorted_strings(large: np.ndarray, small: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the sorted union of two sorted string arrays, and the new index of each string of either."""
    large = large.astype(np.result_type(large, small), copy=False)
    small = small.astype(large.dtype)
    insertion_points = large.searchsorted(small)
    is_new = large.take(insertion_points, mode="clip") != small
    shifts = np.cumsum(np.bincount(insertion_points[is_new], minlength=len(large) + 1))[:-1]
    union = np.insert(large, insertion_points[is_new], small[is_new])
    return union, np.arange(len(large)) + shifts, union.searchsorted(small)


def pack_lines(lines: Iterable[str]) -> np.ndarray:
    """Encode strings that have no line breaks as one array of bytes."""
    return np.frombuffer("\n".join([*lines, ""]).encode(), np.uint8)


def unpack_lines(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]
