"""The location of the package data, and checked, atomic writing of output files."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from wordsense.errors import InputError
from wordsense.storage.access import UNRESTRICTED_MODE, FilePermissions

StrPath = str | os.PathLike[str]

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
# The data is inside the package in a wheel, and next to it in a checkout.
DATA_DIRECTORY = (
    _PACKAGE_DIRECTORY / "data" if (_PACKAGE_DIRECTORY / "data").is_dir() else _PACKAGE_DIRECTORY.parent / "data"
)
BUNDLED_WORDNET = DATA_DIRECTORY / "wordnet.zip"
STANDARD_OUTPUT = "-"
_NEW_FILE_MODE = 0o666  # the default of `open`, before the umask


class OutputKind(NamedTuple):
    """An output file type: its name in messages, and a predicate that detects files of that type."""

    name: str
    matches: Callable[[Path], bool]


def check_output(
    path: StrPath, inputs: Iterable[StrPath | None], kind: OutputKind | None = None, force: bool = False
) -> None:
    """Validate an output path before any work is done.

    Args:
        path: The output path, or `-` for standard output.
        inputs: Paths that must never be overwritten.
        kind: The only type of non-empty file that may be overwritten. Default: any.
        force: Overwrite a file regardless of `kind`.

    Raises:
        InputError: The parent directory does not exist, or `path` must not be overwritten.
    """
    if path == STANDARD_OUTPUT:
        return
    target = Path(path)
    if not target.parent.is_dir():
        raise InputError(path, None, f"cannot be written: the directory {target.parent} does not exist")
    if not target.exists():
        return
    _check_regular_file(path)
    if any(input_path and Path(input_path).exists() and target.samefile(input_path) for input_path in inputs):
        raise InputError(path, None, "is also an input; choose another output path")
    if kind and not force and target.stat().st_size and not kind.matches(target):
        raise InputError(path, None, f"exists and is not {kind.name}; pass --force to overwrite it")


def atomic_write(
    path: StrPath, access: FilePermissions | None = None, release: Callable[[Path], object] | None = None
) -> AbstractContextManager[BinaryIO]:
    """Open a temporary file that replaces `path` when the context exits without an exception.

    Args:
        path: The output path, or `-` for standard output.
        access: Limits the file's permissions. They also never exceed those of the replaced file.
        release: Called with the resolved path to close it if it is in use, which prevents replacement on Windows.

    Raises:
        InputError: The file cannot be written.
    """
    return _write_to_standard_output() if path == STANDARD_OUTPUT else _write_and_replace(path, access, release)


@contextmanager
def _write_and_replace(
    path: StrPath, access: FilePermissions | None, release: Callable[[Path], object] | None
) -> Generator[BinaryIO]:
    target = Path(path).resolve()
    mask = access.get_output_mask(target) if access else UNRESTRICTED_MODE
    if target_exists := target.exists():
        _check_regular_file(path)
    mode = mask & (target.stat().st_mode if target_exists else _NEW_FILE_MODE)
    temporary_path = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        with open(temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target_exists:
                temporary_path.chmod(mode)  # override the umask
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            temporary_path.replace(target)
        except PermissionError:
            if release is None:
                raise
            release(target)
            temporary_path.replace(target)
    except OSError as error:
        raise InputError(path, None, f"cannot be written: {error.strerror or error}") from error
    finally:
        if temporary_path.exists():
            temporary_path.unlink()


@contextmanager
def _write_to_standard_output() -> Generator[BinaryIO]:
    with tempfile.TemporaryFile() as file:
        yield file
        file.seek(0)
        shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _check_regular_file(path: StrPath) -> None:
    if not Path(path).is_file():
        raise InputError(path, None, "is not a regular file, so it cannot be replaced")
