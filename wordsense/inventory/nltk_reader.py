"""NLTK's `WordNetCorpusReader` for the bundled WordNet."""

import warnings
import zipfile
from functools import cache
from io import BytesIO, TextIOWrapper

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from wordsense.inventory.compiler import disable_gc
from wordsense.storage.files import BUNDLED_WORDNET


@cache
def wordnet() -> WordNetCorpusReader:
    """Return a shared reader that replaces `nltk.corpus.wordnet`. Its directory is appended to `nltk.data.path`."""
    nltk.data.path.append(str(BUNDLED_WORDNET.parent))  # NLTK reads only from directories on its path
    with warnings.catch_warnings(), disable_gc():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _BundledReader(nltk.data.ZipFilePathPointer(str(BUNDLED_WORDNET), "wordnet/"), None)


class _TextStream(TextIOWrapper):
    discard_line = TextIOWrapper.readline  # NLTK's binary search calls it


class _BundledReader(WordNetCorpusReader):
    def open(self, file: str) -> TextIOWrapper:
        """Read `file` into memory: NLTK's own stream is slow, and rejects the hard links that uv installs."""
        with zipfile.ZipFile(BUNDLED_WORDNET) as archive:
            content = BytesIO(archive.read(f"wordnet/{file}"))
        return _TextStream(content, "ascii")

    def map_wn(self, version: str = "wordnet") -> None:
        """Skip NLTK's mapping from WordNet 3.0, which needs a download and would be the identity."""
