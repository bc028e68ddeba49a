"""Named arrays and a JSON header in one uncompressed `.npz`, read through a memory map.

Models and cache entries use this format. The output is deterministic and contains no pickles.
"""

import json
import math
import mmap
import struct
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from wordsense.errors import InputError
from wordsense.storage.access import FilePermissions
from wordsense.storage.files import StrPath, atomic_write

_HEADER_NAME = "wordsense.json"
NamedArrays = Iterable[tuple[str, np.ndarray]]

_ALIGNMENT = 64
_PADDING_FIELD_ID = 0xD935
_LOCAL_HEADER_SIZE, _ZIP64_FIELD_SIZE, _FIELD_HEADER_SIZE = 30, 20, 4  # from the zip specification
_open_archives: weakref.WeakSet[Archive] = weakref.WeakSet()


class CorruptArchiveError(InputError):
    def __init__(self, path: StrPath) -> None:
        super().__init__(path, None, "is cut short or corrupt; copy or build it again")

    def __reduce__(self) -> tuple[Any, ...]:
        return CorruptArchiveError, (self.source,)


def write_archive(
    path: StrPath, header: dict[str, Any], arrays: NamedArrays, access: FilePermissions | None = None
) -> None:
    """Write `header` and `arrays` to `path` atomically, with one array in memory at a time."""
    with atomic_write(path, access, _detach_archives) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER_NAME), json.dumps(header, sort_keys=True))
        for name, array in arrays:
            member = zipfile.ZipInfo(f"{name}.npy")
            # Pad the member's header, because numpy is slow on unaligned arrays.
            header_size = _LOCAL_HEADER_SIZE + len(member.filename) + _ZIP64_FIELD_SIZE + _FIELD_HEADER_SIZE
            padding = -(file.tell() + header_size) % _ALIGNMENT
            member.extra = struct.pack("<HH", _PADDING_FIELD_ID, padding) + bytes(padding)
            array = np.ascontiguousarray(array)
            with archive.open(member, "w", force_zip64=True) as stream:
                npy.write_array_header_1_0(stream, npy.header_data_from_array_1_0(array))
                stream.write(array.reshape(-1).view(np.uint8).data)


def _detach_archives(path: Path) -> None:
    for archive in list(_open_archives):
        if archive.resolved_path == path:
            archive.detach_from_file()


def is_archive(path: StrPath) -> bool:
    """Return whether `path` starts like a wordsense archive. A truncated archive does too."""
    with Path(path).open("rb") as file:
        prefix = file.read(_LOCAL_HEADER_SIZE + len(_HEADER_NAME))
    return prefix.startswith(b"PK") and prefix.endswith(_HEADER_NAME.encode())


class Archive:
    """A memory-mapped archive. `archive[name]` is a read-only array, whose checksum is verified on first access.

    Attributes:
        header: The JSON header.
        skip_checksums: Set this if the file is known to be unchanged since it was verified.

    Raises:
        CorruptArchiveError: The file is truncated or fails a checksum.
    """

    def __init__(self, path: StrPath) -> None:
        self.path, self.resolved_path = Path(path), Path(path).resolve()
        self.skip_checksums = False
        self._arrays: dict[str, np.ndarray] = {}
        with self.path.open("rb") as file:
            try:
                with zipfile.ZipFile(file) as archive:
                    self.header: dict[str, Any] = dict(json.loads(archive.read(_HEADER_NAME)))
                    self._members = {info.filename.removesuffix(".npy"): info for info in archive.infolist()[1:]}
            except Exception as error:  # zipfile raises many unrelated exception types for corrupt input
                raise CorruptArchiveError(path) from error
            self._memory_map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        _open_archives.add(self)

    def __getitem__(self, name: str) -> np.ndarray:
        if (array := self._arrays.get(name)) is None:
            array = self._arrays[name] = self._read_array(name)
        return array

    def detach_from_file(self) -> None:
        """Map an anonymous copy instead. The file is unmapped once all arrays returned so far are released."""
        with tempfile.TemporaryFile() as copy:
            copy.write(self._memory_map)
            copy.flush()
            self._memory_map, self._arrays = mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ), {}

    def _read_array(self, name: str) -> np.ndarray:
        try:
            content = self._read_member(name)
            stream = BytesIO(content[:1024])
            npy.read_magic(stream)
            shape, _, dtype = npy.read_array_header_1_0(stream)
            return np.frombuffer(content, dtype, math.prod(shape), stream.tell()).reshape(shape)
        except (KeyError, ValueError, struct.error) as error:
            raise CorruptArchiveError(self.path) from error

    def verify_checksums(self) -> None:
        for name in self._members:
            self[name]

    def _read_member(self, name: str) -> memoryview:
        member = self._members[name]
        header_end = member.header_offset + _LOCAL_HEADER_SIZE
        start = header_end + sum(struct.unpack("<HH", self._memory_map[header_end - 4 : header_end]))
        content = memoryview(self._memory_map)[start : start + member.file_size]
        if not self.skip_checksums and zlib.crc32(content) != member.CRC:
            raise CorruptArchiveError(self.path)
        return content
