"""Fingerprints of the data and the code that a cache entry is built from."""

import re
import zlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IMPORT_PATTERN = re.compile(rb"from wordsense\.([\w.]+) import (\([^)]*|.*)")
_BLOCK_SIZE = 1 << 20


def compute_fingerprint(*parts: object) -> str:
    """Return eight hexadecimal digits that depend on the `repr` of `parts`."""
    return f"{zlib.crc32(repr(parts).encode()):08x}"


def fingerprint_files(*paths: Path) -> str:
    """Return a fingerprint of the content of `paths`, which is the same for a copy."""
    checksum = 0
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(_BLOCK_SIZE):
                checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


@cache
def fingerprint_code(*modules: str) -> str:
    """Return a fingerprint of the source of `modules` and of every wordsense module that they import.

    Module names are relative to the package, such as `inventory.compiler`.

    Raises:
        ModuleNotFoundError: A module does not exist. Skipping it would silently stop cache invalidation.
    """
    checksums: dict[str, int] = {}
    pending = list(modules)
    while pending:
        if (module := pending.pop()) in checksums:
            continue
        path = _find_source(module)
        if path is None:
            raise ModuleNotFoundError(f"cannot fingerprint wordsense.{module}: it has no source file")
        source = path.read_bytes()
        checksums[module] = zlib.crc32(source)
        for parent, names in _IMPORT_PATTERN.findall(source):
            pending.append(parent := parent.decode())
            if (_PACKAGE / parent.replace(".", "/")).is_dir():  # the imported names may be submodules
                pending += filter(_find_source, (f"{parent}.{name}" for name in re.findall(r"\w+", names.decode())))
    return compute_fingerprint(sorted(checksums.items()))


def _find_source(module: str) -> Path | None:
    stem = _PACKAGE / module.replace(".", "/")
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)
