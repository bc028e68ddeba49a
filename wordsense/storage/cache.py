"""The cache of array archives. An entry is built under a file lock, and rebuilt when it is stale or corrupt."""

import os
import re
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from wordsense.errors import WordsenseError
from wordsense.storage.access import FilePermissions
from wordsense.storage.archive import Archive, CorruptArchiveError, NamedArrays, write_archive
from wordsense.storage.fingerprints import compute_fingerprint

# Every cache file name has this prefix, because WORDSENSE_CACHE may be a directory that has other files.
PREFIX = "wordsense-"
_CACHE_FILE_PATTERN = re.compile(rf"\.?{PREFIX}[\w.-]+\.(cache|download)(\.lock|\.[0-9a-f]{{8}}\.partial)?")
_MTIME_RESOLUTION_SECONDS = 2  # of the coarsest file system, FAT


class CleanResult(NamedTuple):
    deleted_sizes: dict[Path, int]  # in bytes
    errors: dict[Path, OSError]  # for the files that could not be deleted


def get_cache_directory() -> Path:
    """Return `WORDSENSE_CACHE` if it is set, or else the platform's user cache directory."""
    if directory := os.environ.get("WORDSENSE_CACHE"):
        return Path(directory).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("wordsense", appauthor=False)


@contextmanager
def open_cache_directory() -> Generator[Path]:
    """Create and yield the cache directory. An `OSError` in the context becomes a `WordsenseError`."""
    directory = get_cache_directory()
    try:
        directory.mkdir(parents=True, exist_ok=True)
        yield directory
    except OSError as error:
        raise WordsenseError(
            f"cannot write to the cache {directory} ({error.strerror}); set WORDSENSE_CACHE to a writable directory"
        ) from error


def get_entry_path(name: str) -> Path:
    return get_cache_directory() / f"{PREFIX}{name}.cache"


def load_or_build(
    name: str, fingerprint: str, build: Callable[[], NamedArrays], access: FilePermissions | None = None
) -> Archive:
    """Open a cache entry, building it first if it is missing, stale or corrupt.

    Args:
        name: The entry's name, without dots.
        fingerprint: Identifies the data and code that `build` depends on. An entry with another one is stale.
        build: Returns the entry's arrays.
        access: Limits the permissions of the entry's file.

    Raises:
        WordsenseError: The cache directory is not writable.
    """
    primary_path = get_entry_path(name)
    # Windows cannot delete or replace a stale entry while any process maps it. The fallback path is used then.
    fallback_path = get_entry_path(f"{name}.{compute_fingerprint(fingerprint)}")

    def open_entry() -> Archive | None:
        return _open_if_valid(primary_path, fingerprint) or _open_if_valid(fallback_path, fingerprint)

    if archive := open_entry():
        return archive
    from filelock import FileLock

    with open_cache_directory() as directory, FileLock(f"{primary_path}.lock"):
        if archive := open_entry():
            return archive
        for pattern in (primary_path.name, f"{PREFIX}{name}.*.cache", f".{PREFIX}{name}.*.partial"):
            for stale_path in directory.glob(pattern):
                with suppress(PermissionError):
                    stale_path.unlink(missing_ok=True)
        path = fallback_path if primary_path.exists() else primary_path
        # The mtime is backdated so that any later write changes it.
        mtime = int(time.time()) - _MTIME_RESOLUTION_SECONDS
        write_archive(path, {"fingerprint": fingerprint, "verified_mtime": mtime}, build(), access)
        os.utime(path, (mtime, mtime))
        return Archive(path)


def _open_if_valid(path: Path, fingerprint: str) -> Archive | None:
    try:
        archive = Archive(path)
        if archive.header.get("fingerprint") != fingerprint or "verified_mtime" not in archive.header:
            return None
        verified_mtime = archive.header["verified_mtime"]
        archive.skip_checksums = path.stat().st_mtime == verified_mtime
        if not archive.skip_checksums:
            archive.verify_checksums()
            with suppress(OSError):  # a read-only copy is verified on every open
                os.utime(path, (verified_mtime, verified_mtime))
    except OSError, CorruptArchiveError:
        return None
    return archive


def clean_cache() -> CleanResult:
    """Delete the files that wordsense created in the cache directory, continuing past any that cannot be deleted."""
    result = CleanResult({}, {})
    for path in sorted(get_cache_directory().glob("*")):
        if _CACHE_FILE_PATTERN.fullmatch(path.name) and path.is_file():
            size = path.stat().st_size
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                result.errors[path] = error
            else:
                result.deleted_sizes[path] = size
    return result
