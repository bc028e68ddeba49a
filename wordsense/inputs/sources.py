"""Opening, decompressing and decoding of input files."""

import codecs
import io
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

from wordsense.errors import InputError, WordsenseError
from wordsense.storage.files import StrPath

BLOCK_SIZE = 1 << 20  # bytes
MAX_LINE_LENGTH = 1 << 24  # characters, in line-oriented formats
STDIN_NAME = "standard input"

_COMPRESSION_EXTENSIONS = (".gz", ".bz2", ".xz", ".zst")
# These two only choose the error message for a file that failed to decode.
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_UTF16_OR_UTF32_START = re.compile(rb"(?:\0\0)?\xfe\xff|\xff\xfe|(?:[\t-~]\0){3}|(?:\0[\t-~]){3}")
_MAX_CONTROL_BYTE_PROPORTION = 0.02  # compressed or random data has about 0.09


@dataclass(frozen=True)
class Source:
    """A named byte stream: a file, a zip member, standard input or text in memory."""

    name: str
    opener: Callable[[], IO[bytes]] = field(repr=False)
    size: int | None = None  # in bytes; None for a pipe
    path: Path | None = None
    encoding: str = "utf-8"
    pending_blocks: Iterator[str] | None = field(default=None, repr=False)  # set by `peek`
    is_prose: bool = False  # plain text regardless of the extension
    encoding_hint: str = "pass its --encoding (utf-16, cp1252, ...)"  # the remedy in a decoding error

    @property
    def extension(self) -> str:
        """The lowercase extension, ignoring compression: `.csv` for `A.CSV.gz`."""
        extensions = Path(self.name.lower().removesuffix(".download")).suffixes
        return next((each for each in reversed(extensions) if each not in _COMPRESSION_EXTENSIONS), "")

    @classmethod
    def from_file(cls, path: StrPath, encoding: str = "utf-8") -> Source:
        """Return the source for `path`, where `-` is standard input. Raise `InputError` if it is not a file."""
        if str(path) == "-":
            return cls(STDIN_NAME, lambda: sys.stdin.buffer, encoding=encoding)
        file = Path(path)
        if not file.exists() or file.is_dir():
            raise InputError(path, None, "is a directory, not a file" if file.is_dir() else "no such file")
        return cls(str(path), lambda: file.open("rb"), file.stat().st_size or None, file, encoding)

    @classmethod
    def from_text(cls, text: str, name: str = "text") -> Source:
        content = text.encode(errors="replace")
        return cls(name, lambda: io.BytesIO(content), len(content))

    def make_rereadable(self) -> Source:
        """Return a source that can be opened repeatedly. A pipe is buffered in memory."""
        if self.size is not None:
            return self
        with self.open() as stream:
            content = stream.read()
        return replace(self, opener=lambda: io.BytesIO(content), size=len(content))

    @contextmanager
    def open(self) -> Generator[io.BufferedIOBase]:
        """Open the byte stream, decompressing gzip, bzip2, xz and Zstandard."""
        from xopen import xopen

        with ExitStack() as stack:
            with _wrap_read_errors(self.name):
                raw_stream = stack.enter_context(self.opener())
                stream = stack.enter_context(xopen(raw_stream, "rb", threads=0))
            yield io.BufferedReader(_ErrorContextReader(self.name, cast(io.BufferedIOBase, stream)))

    def peek(self, length: int) -> tuple[str, Source]:
        """Return at least the first `length` characters, and a source that yields them again, even for a pipe."""
        blocks = self.blocks()
        head_blocks: list[str] = []
        head_length = 0
        while head_length < length and (block := next(blocks, None)) is not None:
            head_blocks.append(block)
            head_length += len(block)
        head = "".join(head_blocks)
        return head, replace(self, pending_blocks=chain([head], blocks))

    def blocks(self) -> Iterator[str]:
        """Yield the decoded text in blocks, with `\\n` line terminators and no byte-order mark.

        Raises:
            InputError: The file is unreadable, binary, or not in `encoding`.
        """
        return self.pending_blocks or self._decode_blocks()

    def lines(self) -> Iterator[str]:
        """Yield each line without its terminator. Raise `InputError` for one longer than `MAX_LINE_LENGTH`."""
        partial_line: list[str] = []
        partial_length = 0
        for block in self.blocks():
            *complete_lines, remainder = block.split("\n")
            if complete_lines:
                complete_lines[0] = "".join(partial_line) + complete_lines[0]
                yield from complete_lines
                partial_line, partial_length = [], 0
            partial_line.append(remainder)
            partial_length += len(remainder)
            if partial_length > MAX_LINE_LENGTH:
                raise InputError(self.name, None, f"has a line of over {MAX_LINE_LENGTH:,} characters")
        if partial_length:
            yield "".join(partial_line)

    def _decode_blocks(self) -> Iterator[str]:
        decoder = io.IncrementalNewlineDecoder(_create_decoder(self.encoding), translate=True)
        line_number = 1
        with self.open() as stream:
            content = first_content = stream.read1(BLOCK_SIZE)
            if content.startswith(b"%PDF-"):
                raise InputError(self.name, None, "is a PDF; save its text to a file first")
            while True:
                try:
                    text = decoder.decode(content, final=not content)
                except UnicodeError as error:
                    line_number += content.count(b"\n", 0, getattr(error, "start", 0))
                    raise self._create_decode_error(line_number, first_content, content) from error
                if "\0" in text:
                    line_number += text.count("\n", 0, text.index("\0"))
                    raise self._create_decode_error(line_number, first_content, content)
                line_number += text.count("\n")
                yield text.replace("\ufeff", "")
                if not content:
                    return
                content = stream.read1(BLOCK_SIZE)

    def _create_decode_error(self, line_number: int, first_content: bytes, content: bytes) -> InputError:
        """Return the error for the block `content`. Another encoding is suggested only where one could help."""
        if not _UTF16_OR_UTF32_START.match(first_content):
            if len(_CONTROL_BYTE.findall(content)) > _MAX_CONTROL_BYTE_PROPORTION * len(content):
                return InputError(self.name, None, "is a binary file, not text")
            if b"\0" in content:
                return InputError(self.name, line_number, "is a binary file, not text: it contains a NUL byte")
        return InputError(self.name, line_number, f"is not {self.encoding} text; {self.encoding_hint}")


@contextmanager
def _wrap_read_errors(source_name: str) -> Generator[None]:
    """Convert errors to `InputError`. Their types depend on which decompression libraries are installed."""
    try:
        yield
    except WordsenseError, MemoryError:
        raise
    except Exception as error:
        raise InputError(source_name, None, f"cannot be read: {getattr(error, 'strerror', None) or error}") from error


class _ErrorContextReader(io.RawIOBase):
    """A stream whose read errors name its source."""

    def __init__(self, source_name: str, stream: io.BufferedIOBase) -> None:
        self.source_name, self.stream = source_name, stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _wrap_read_errors(self.source_name):
            return self.stream.readinto1(buffer)


def _create_decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # also rejects codecs that are not text encodings, such as hex
    except LookupError as error:
        raise WordsenseError(f"unknown encoding {encoding!r}") from error
    return codecs.getincrementaldecoder(encoding)()


def list_zip_sources(path: Path, name_filter: Callable[[str], object], encoding: str = "utf-8") -> list[Source]:
    """Return the non-hidden zip members that `name_filter` accepts, in name order, without extracting them."""
    import zipfile

    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(path, None, "is not a valid zip file") from error
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    return [
        Source(f"{path}/{member.filename}", partial(archive.open, member), member.file_size, path, encoding)
        for member in members
        if not member.is_dir() and not Path(member.filename).name.startswith(".") and name_filter(member.filename)
    ]


def get_total_size(sources: Iterable[Source]) -> int | None:
    """Return the total uncompressed size in bytes, or None if any source is compressed or a pipe."""
    sizes = [None if source.name.lower().endswith(_COMPRESSION_EXTENSIONS) else source.size for source in sources]
    return None if None in sizes else sum(filter(None, sizes))
