"""Save and load models. docs/formats.md describes the file, and tests/fixtures has an example of each version."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from wordsense.arrays.ragged import Ragged, compute_offsets
from wordsense.arrays.sparse import Block, DenseRows, SparseRows
from wordsense.arrays.strings import pack_lines, unpack_lines
from wordsense.errors import InputError
from wordsense.inputs.sources import Source
from wordsense.parallel import Executor
from wordsense.storage.access import FilePermissions
from wordsense.storage.archive import Archive, CorruptArchiveError, is_archive, write_archive
from wordsense.storage.files import OutputKind, StrPath, check_output
from wordsense.synonym.corpus.vocabulary import Vocabulary
from wordsense.synonym.model import Model
from wordsense.synonym.options import SENTENCE_WINDOW, Settings
from wordsense.synonym.vectors.stores import CooccurrenceVectors, StoredVectors, Vectors

FORMAT_VERSION = 2
MODEL_OUTPUT = OutputKind("a wordsense model", is_archive)


@dataclass(frozen=True)
class ModelFile:
    """The file that a model was loaded from, so that another process can load it too."""

    path: Path
    encoding: str
    fingerprint: tuple[int, ...]

    def is_unchanged(self) -> bool:
        return self.path.is_file() and _compute_fingerprint(self.path) == self.fingerprint

    def reload(self, expected_summary: dict[str, Any]) -> Model:
        """Accept a copy of the file, as on another machine, but not a different model at the same path."""
        model = load(self.path, self.encoding)
        if model.summarize() != expected_summary:
            raise InputError(self.path, None, "contains a different model from the one that was pickled")
        return model


def _compute_fingerprint(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def save(model: Model, path: StrPath, *, force: bool = False) -> None:
    """Write a model atomically.

    Args:
        model: The model to write.
        path: The output file, or `-` for standard output.
        force: Overwrite `path` even if it is not a model.

    Raises:
        WordsenseError: `path` cannot or must not be written.
    """
    check_output(path, [], MODEL_OUTPUT, force)
    header = {
        "format": FORMAT_VERSION,
        "settings": asdict(model.settings),
        "sentences": model.sentence_count,
        "width": model.vectors.width,
    }
    write_archive(path, header, _iter_arrays(model), model.permissions)


def _iter_arrays(model: Model) -> Iterator[tuple[str, np.ndarray]]:
    vocabulary = model.vocabulary
    yield "words", pack_lines(vocabulary.words)
    yield "counts", vocabulary.counts
    yield "forms", pack_lines(vocabulary.forms)
    yield "form_ids", np.array(list(vocabulary.forms.values()), np.int32)
    block_sizes = []
    for index, block in enumerate(model.vectors.iter_blocks()):
        yield from ((f"{index}.{name}", array) for name, array in vars(block).items())
        block_sizes.append(len(block))
    yield "sizes", np.array(block_sizes, np.int64)


def load(path: StrPath, encoding: str = "utf-8") -> Model:
    """Open a saved model, or vectors in word2vec or GloVe format.

    Args:
        path: The file, or `-` for vectors on standard input.
        encoding: The encoding of the words in a word2vec or GloVe file.

    Returns:
        The model. The vectors of a saved model are read on demand.

    Raises:
        InputError: The file is missing, corrupt, in an unknown or newer format, or not in `encoding`.
    """
    source = Source.from_file(path, encoding)
    if source.path is None or not source.path.is_file():  # a pipe
        return replace(_import_vectors(source), permissions=FilePermissions.from_paths([], from_pipe=True))
    file = ModelFile(source.path.resolve(), encoding, _compute_fingerprint(source.path))
    model = _read_model(path) if is_archive(path) else _import_vectors(source)
    return replace(model, permissions=FilePermissions.from_paths([source.path]), file=file)


def _import_vectors(source: Source) -> Model:
    from wordsense.synonym.word2vec import read_vectors

    return read_vectors(source)


def _read_model(path: StrPath) -> Model:
    archive = Archive(path)
    version = archive.header.get("format")
    if not isinstance(version, int):
        raise InputError(path, None, "is not a wordsense model")
    if version > FORMAT_VERSION:
        cause = f"has model format {version}, newer than this release's {FORMAT_VERSION}; upgrade wordsense"
        raise InputError(path, None, cause)
    try:
        saved_settings = archive.header["settings"]
        settings = replace(Settings(**saved_settings), stopwords=tuple(saved_settings["stopwords"]))
        forms = dict(zip(unpack_lines(archive["forms"]), archive["form_ids"].tolist(), strict=True))
        vocabulary = Vocabulary(unpack_lines(archive["words"]), archive["counts"].copy(), forms)
        return Model(vocabulary, _open_vectors(archive, settings), settings, archive.header["sentences"])
    except (KeyError, TypeError, ValueError) as error:
        raise CorruptArchiveError(path) from error


def _open_vectors(archive: Archive, settings: Settings) -> Vectors:
    """The vectors keep no reference to the archive's arrays between queries, so that it can close its file."""
    block_sizes, width = archive["sizes"].tolist(), archive.header["width"]
    if (archive.header["format"], settings.method, settings.window) == (1, "counts", SENTENCE_WINDOW):
        return _Format1Vectors(_Format1Sentences(archive, len(block_sizes)), width, settings, Executor())

    def read_block(index: int) -> Block:
        if settings.dim is None:
            return SparseRows(*(archive[f"{index}.{name}"] for name in ("offsets", "columns", "values")))
        return DenseRows(archive[f"{index}.values"])

    return StoredVectors(read_block, block_sizes, width)


class _Format1Vectors(CooccurrenceVectors):
    """Format 1 stored the sentence-by-word matrix X. The descriptors are X'X without its diagonal."""

    def compute_dots(self, vector: np.ndarray) -> np.ndarray:
        dots = -self.frequencies * vector
        for chunk in self.chunks:
            sentence_dots = chunk.with_values(vector[chunk.values]).sum_rows()
            np.add.at(dots, chunk.values, np.repeat(sentence_dots, chunk.lengths))
        return dots


@dataclass(frozen=True)
class _Format1Sentences:
    archive: Archive
    block_count: int

    def __iter__(self) -> Iterator[Ragged]:
        for index in range(self.block_count):
            tokens, lengths = self.archive[f"{index}.words"], self.archive[f"{index}.lengths"]
            # The compiled counting loop does not check bounds.
            if lengths.min(initial=0) < 0 or lengths.sum() != len(tokens):
                raise CorruptArchiveError(self.archive.path)
            yield Ragged(tokens, compute_offsets(lengths))
