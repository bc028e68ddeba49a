"""Download data sets into the cache with pooch. A failed download leaves no file there."""

import shutil
from collections.abc import Generator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, cast

from wordsense import __version__
from wordsense.errors import WordsenseError
from wordsense.progress import track
from wordsense.storage.cache import PREFIX, get_cache_directory, open_cache_directory
from wordsense.storage.files import atomic_write

NLTK_INDEX_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/index.xml"
SUFFIX = ".download"
_TIMEOUT_SECONDS = 30
_CHUNK_SIZE = 1 << 16


class RemoteFile(NamedTuple):
    """A downloadable file.

    Attributes:
        urls: Its mirrors, which are tried in order.
        checksum: `ALGORITHM:HEX`, or None if the publisher revises the file.
        end_marker: Bytes near the end of a complete file. They detect truncation when there is no checksum.
    """

    urls: tuple[str, ...]
    checksum: str | None = None
    end_marker: bytes = b""

    @property
    def name(self) -> str:
        return self.urls[0].rpartition("/")[2]


def find_files(files: Sequence[RemoteFile]) -> list[Path]:
    """Return the cached paths of `files`, or an empty list if any is missing."""
    paths = [_get_download_path(file.name) for file in files]
    return paths if all(path.is_file() for path in paths) else []


def fetch_files(files: Sequence[RemoteFile], remedy: str) -> list[Path]:
    """Download all of `files` into the cache, or none, and return their paths.

    Raises:
        WordsenseError: A download failed. The message gives each mirror's cause, then `remedy`.
    """
    with open_cache_directory(), ExitStack() as pending_writes:
        for file in track(files, "Downloading", len(files)):
            # pooch's file has mode 0600. A copy follows the umask, as a cache shared between users requires.
            with _download_temporarily(file, remedy) as path, path.open("rb") as content:
                shutil.copyfileobj(content, pending_writes.enter_context(atomic_write(_get_download_path(file.name))))
    return find_files(files)


def find_nltk_corpus(name: str) -> list[Path]:
    """Return the first path of the corpus in NLTK's data directories or the cache, or an empty list."""
    import nltk.data

    nltk_paths = [Path(root) / "corpora" / file for root in nltk.data.path for file in (name, f"{name}.zip")]
    return [path for path in (*nltk_paths, _get_download_path(f"{name}.zip")) if path.exists()][:1]


def fetch_nltk_corpus(name: str) -> list[Path]:
    """Download an NLTK corpus into the cache, with the URL and checksum from NLTK's index."""
    from defusedxml.ElementTree import fromstring

    remedy = f"download {name}.zip manually from https://www.nltk.org/nltk_data/ into ~/nltk_data/corpora/"
    with _download_temporarily(RemoteFile((NLTK_INDEX_URL,), end_marker=b"</nltk_data>"), remedy) as path:
        index = fromstring(path.read_bytes())
    if (package := index.find(f"packages/package[@id='{name}']")) is None:
        raise WordsenseError(f"NLTK's index has no {name}; {remedy}")
    sha256 = package.get("sha256_checksum")
    checksum = f"sha256:{sha256}" if sha256 else f"md5:{package.attrib['checksum']}"
    return fetch_files([RemoteFile((package.attrib["url"],), checksum)], remedy)


def _get_download_path(name: str) -> Path:
    return get_cache_directory() / f"{PREFIX}{name}{SUFFIX}"


@contextmanager
def _download_temporarily(file: RemoteFile, remedy: str) -> Generator[Path]:
    """Yield a temporary copy of `file` from the first mirror that serves valid content."""
    import pooch
    from pooch.typing import Downloader
    from requests import exceptions

    from wordsense.storage.retries import call_with_retries, describe_failure

    headers = {"User-Agent": f"wordsense/{__version__}"}
    http_downloader = pooch.HTTPDownloader(chunk_size=_CHUNK_SIZE, headers=headers, timeout=_TIMEOUT_SECONDS)
    downloader = cast(Downloader, http_downloader)  # pooch's protocol misnames the parameters of its own class
    network_errors = (exceptions.ConnectionError, exceptions.Timeout, exceptions.ChunkedEncodingError)
    failures = []
    for url in file.urls:
        with TemporaryDirectory() as directory:
            retrieve = partial(pooch.retrieve, url, file.checksum, file.name, directory, downloader=downloader)
            try:
                with _silence_pooch():
                    path = Path(call_with_retries(retrieve, network_errors))
                if file.end_marker and file.end_marker not in path.read_bytes():
                    raise ValueError("the content is incomplete")
            except exceptions.RequestException as error:
                failures.append(f"{url} ({describe_failure(error)})")
            except ValueError as error:  # pooch's checksum mismatch, whose first sentence gives both values
                failures.append(f"{url} ({str(error).partition('. ')[0]})")
            else:
                yield path
                return
    raise WordsenseError(f"cannot download {' or '.join(failures)}; {remedy}")


@contextmanager
def _silence_pooch() -> Generator[None]:
    """pooch logs every download to standard error, but the library must print nothing by default."""
    from pooch import get_logger

    logger = get_logger()
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
