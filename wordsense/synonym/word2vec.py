"""Read and write word2vec's text and binary formats, and read GloVe's text format."""

import re
from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from itertools import batched, chain
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

import numpy as np

from wordsense.arrays.sparse import DenseRows
from wordsense.errors import InputError, WordsenseError, quote_excerpt
from wordsense.inputs.log import log_warning
from wordsense.inputs.sources import BLOCK_SIZE, MAX_LINE_LENGTH, Source
from wordsense.progress import track
from wordsense.storage.files import OutputKind, StrPath, atomic_write, check_output
from wordsense.synonym.corpus.vocabulary import Vocabulary
from wordsense.synonym.corpus.words import normalize_term
from wordsense.synonym.model import Model
from wordsense.synonym.options import IMPORTED_METHOD, Settings
from wordsense.synonym.vectors.stores import StoredVectors

MAX_EXPORT_WIDTH = 10_000  # both formats are dense
_HEADER = re.compile(rb"(\d{1,12}) (\d{1,6}) *\r?\n")  # the number of vectors, and their width
_LINES_PER_BLOCK = 20_000
_TRAILING_INTEGER = re.compile(r" [-+]?\d+$")
_UNDECODABLE_BYTE = re.compile("[\udc80-\udcff]")  # as the `surrogateescape` error handler represents it
_MIN_TRUNCATED_WORD_BYTES = 48  # the word2vec tools cut words at their buffer size, which is 50 bytes or more
_UNSUPPORTED_FORMATS = {
    rb"PK\x03\x04": "a zip file, or a truncated model; extract it or copy it again",
    rb"\xba\x16\x4f\x2f": "a fastText model; pass the .vec file that comes with it",
    rb"\x80[\x02-\x05]": "a Python pickle, as gensim saves; load it in gensim and call save_word2vec_format",
    rb"\x93NUMPY": "a NumPy array, which has no words; write it with its words in word2vec format",
}


class _Block(NamedTuple):
    words: list[str]
    vectors: np.ndarray


def export(model: Model, path: StrPath, binary: bool = False, *, force: bool = False) -> None:
    """Write a model's vectors in word2vec format, which gensim and other tools read.

    Args:
        model: The model. Its vectors must have at most 10,000 dimensions.
        path: The output file, or `-` for standard output.
        binary: Use the binary format instead of text.
        force: Overwrite `path` even if it is not in word2vec format.

    Raises:
        WordsenseError: The vectors are too wide, or `path` cannot or must not be written.
    """
    inputs = [model.file.path] if model.file else []
    check_output(path, inputs, OutputKind("a word2vec file", _is_word2vec_file), force)
    width = model.vectors.width
    if width > MAX_EXPORT_WIDTH:
        raise WordsenseError(
            f"this {model.settings.method} model has {width:,} sparse dimensions, and word2vec format is dense "
            f"(the limit is {MAX_EXPORT_WIDTH:,}); build a model with --method svd"
        )
    blocks = model.vectors.iter_blocks()
    vectors = (block.get_dense_row(row, width).astype("<f4") for block in blocks for row in range(len(block)))
    text_format = " %.9g" * width
    with atomic_write(path, model.permissions) as file:
        file.write(f"{len(model.words)} {width}\n".encode())
        for word, vector in zip(track(model.words, "Writing", len(model.words)), vectors, strict=True):
            content = b" " + vector.tobytes() if binary else (text_format % tuple(vector.tolist())).encode()
            file.write(word.replace(" ", "_").encode() + content + b"\n")


def _is_word2vec_file(path: Path) -> bool:
    """Check for a header, followed by a vector of the declared width."""
    with path.open("rb") as file:
        prefix = file.read(BLOCK_SIZE)
    if not (header := _HEADER.match(prefix)):
        return False
    body, width = prefix[header.end() :], int(header[2])
    if not _is_text_format(body, width):
        return len(body) > 4 * width
    first_line = body.partition(b"\n")[0].decode(errors="surrogateescape")
    return _parse_lines([first_line.strip()], width) is not None


def read_vectors(source: Source) -> Model:
    """Read word2vec or GloVe vectors. The format is detected from the content."""
    source = source.make_rereadable()
    try:
        "a".encode(source.encoding)
    except LookupError as error:
        raise WordsenseError(f"unknown encoding {source.encoding!r}") from error
    with source.open() as stream:
        prefix = stream.read(BLOCK_SIZE)
    for magic, description in _UNSUPPORTED_FORMATS.items():
        if re.match(magic, prefix):
            raise InputError(source.name, None, f"is {description}")
    header = _HEADER.match(prefix)
    is_binary = header and not _is_text_format(prefix[header.end() :], int(header[2]))
    try:
        blocks = list(_read_binary_blocks(source)) if is_binary else _read_text_blocks(source)
    except UnicodeError as error:  # `surrogateescape` does not cover every error in UTF-16 or UTF-32
        raise InputError(source.name, None, f"is not {source.encoding} text; pass its --encoding") from error
    if not (words := [word for block in blocks for word in block.words]):
        raise InputError(source.name, None, "has no vectors")

    # A query that has no exact match is lowercased. It then finds `Paris`, unless there is also a `paris`.
    normalized = [(normalize_term(word), i) for i, word in enumerate(words) if not (word.isascii() and word.islower())]
    reserved = {"", *words}
    forms = {form: word_id for form, word_id in reversed(normalized) if form not in reserved}
    width = blocks[0].vectors.shape[1]
    return Model(
        Vocabulary(words, np.zeros(len(words), np.int64), forms),
        StoredVectors.from_blocks((DenseRows(block.vectors) for block in blocks), width),
        Settings(IMPORTED_METHOD, "unknown", dim=width),
        sentence_count=0,
    )


def _validate_word(word: str, source: Source, line_number: int) -> str:
    """Reject a word with undecodable bytes, unless word2vec itself cut it inside its last character.

    The bytes of that partial character are kept, as escapes.
    """
    if word.isascii() or not (invalid := _UNDECODABLE_BYTE.search(word)):
        return word
    content = word.encode(source.encoding, "surrogateescape")
    escaped = content.decode(source.encoding, "backslashreplace")
    is_partial_character = re.fullmatch("[\udcc2-\udcf4][\udc80-\udcbf]{0,2}", word[invalid.start() :])
    if len(content) < _MIN_TRUNCATED_WORD_BYTES or not is_partial_character:
        cause = f"the word {content!r:.60} is not {source.encoding} text; pass the file's --encoding"
        raise InputError(source.name, line_number, cause)
    log_warning(
        "%s:%d: a long word is truncated inside a character; it is kept as %s", source.name, line_number, escaped
    )
    return escaped


def _is_text_format(body: bytes, width: int) -> bool:
    """Check that the bytes after the first word are printable, as decimal numbers are and raw floats are not."""
    after_word = re.split(rb"[ \t]", body.lstrip(), maxsplit=1)[-1]
    is_printable_line = re.match(rb"[ -~\t]+[\r\n]|[ -~\t]*$", after_word)
    return bool(is_printable_line) and not re.search(rb"[\x00-\x08]", after_word[: 4 * width])


def _read_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Yield the non-blank lines with their numbers. Undecodable bytes are left for `_validate_word`."""
    with source.open() as stream:
        text = TextIOWrapper(cast(BinaryIO, stream), source.encoding, errors="surrogateescape")
        for line_number, line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH + 1), ""), 1):
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(source.name, line_number, f"has a line of over {MAX_LINE_LENGTH:,} characters")
            if "\0" in line:
                cause = f"is neither binary word2vec nor {source.encoding} text; if it is text, pass its --encoding"
                raise InputError(source.name, line_number, cause)
            if line := line.removeprefix("\ufeff").replace("\t", " ").rstrip(" \n"):
                yield line_number, line


def _read_text_blocks(source: Source) -> list[_Block]:
    lines = _read_lines(source)
    if (first := next(lines, None)) is None:
        return []
    first_line_number, first_line = first
    if header := re.fullmatch(r" *([0-9]{1,12}) +([0-9]{1,6})", first_line):
        declared_count, width = int(header[1]), int(header[2])
    else:
        declared_count, width, lines = None, len(first_line.split()) - 1, chain([first], lines)

    blocks = []
    for batch in batched(track(lines, "Reading vectors", declared_count), _LINES_PER_BLOCK, strict=False):
        if (block := _parse_lines([line for _, line in batch], width)) is None:
            line_number, line = next(item for item in batch if _parse_lines([item[1]], width) is None)
            cause = f"expected a word and {width or 'its'} numbers, found {quote_excerpt(line)}; is it a model?"
            raise InputError(source.name, line_number, cause)
        words = [_validate_word(word, source, number) for word, (number, _) in zip(block.words, batch, strict=True)]
        blocks.append(_Block(words, block.vectors))

    # `route 66` is a valid word. But if most words end in a number, the lines have more than `width` values.
    word_count = sum(len(block.words) for block in blocks)
    suspects = [word for block in blocks for word in block.words if " " in word and _TRAILING_INTEGER.search(word)]
    if suspects and 2 * len(suspects) >= word_count:
        cause = f"expected {width} numbers after each word, but found more at {quote_excerpt(suspects[0])}"
        raise InputError(source.name, None, cause)
    if declared_count not in (None, word_count):
        raise InputError(source.name, first_line_number, f"declares {declared_count} vectors but has {word_count}")
    return blocks


def _parse_lines(lines: list[str], width: int) -> _Block | None:
    """Return None unless every line is a word and `width` finite numbers."""
    entries = [line.partition(" ")[::2] if line.count(" ") <= width else _split_from_end(line, width) for line in lines]
    if not width or not all(numbers for _, numbers in entries):
        return None
    try:
        vectors = np.loadtxt([numbers for _, numbers in entries], np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    is_valid = vectors.shape == (len(lines), width) and np.isfinite(vectors).all()
    return _Block([word for word, _ in entries], vectors) if is_valid else None


def _split_from_end(line: str, width: int) -> tuple[str, str]:
    """Split off the last `width` fields, for a word that is a space or contains spaces, like GloVe's `. . .`."""
    fields = [field for field in line.split(" ") if field]
    word, numbers = " ".join(fields[:-width]), fields[-width:]
    has_extra_number = re.search(r" [-+]?\d*\.\d+(e[-+]?\d+)?$", word)
    return word, "" if has_extra_number else " ".join(numbers)


def _read_binary_blocks(source: Source) -> Iterator[_Block]:
    """Each entry is a word, a space and `width` float32 values. Errors count an entry as one line."""
    with source.open() as stream:
        declared_count, width = map(int, stream.readline().split())
        vector_size, buffer, count = 4 * width, b"", 0
        while count < declared_count:
            if not (content := stream.read(16 * BLOCK_SIZE)) or len(buffer) > BLOCK_SIZE + vector_size:
                cause = f"declares {declared_count:,} vectors but is cut short after {count:,}"
                raise InputError(source.name, None, cause)
            buffer += content
            offset, words, rows = 0, [], []
            while count < declared_count and 0 <= (space := buffer.find(b" ", offset)) < len(buffer) - vector_size:
                count += 1
                word = buffer[offset:space].strip(b"\r\n").decode(source.encoding, "surrogateescape")
                words.append(_validate_word(word.replace("\n", " "), source, count + 1))
                offset = space + 1 + vector_size
                rows.append(buffer[space + 1 : offset])
            buffer = buffer[offset:]
            vectors = np.frombuffer(b"".join(rows), "<f4").reshape(len(rows), width)
            if not np.isfinite(vectors).all():
                raise InputError(source.name, None, "has values that are not finite; is it in binary word2vec format?")
            yield _Block(words, vectors)
