"""Resolving, decompressing and decoding input files."""

import bz2
import gzip
import lzma
import random

import pytest

from wordsense import InputError, WordsenseError
from wordsense.inputs.paths import resolve_text_sources
from wordsense.inputs.sources import Source


def read_lines(path, encoding="utf-8"):
    return list(Source.from_file(path, encoding).lines())


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("content", [b"a b\nc\n", b"\xef\xbb\xbfa b\r\nc", b"a b\rc\r"])
def test_compression_bom_and_line_terminators_do_not_change_lines(write, compress, content):
    assert read_lines(write(compress(content))) == ["a b", "c"]


@pytest.mark.parametrize("block_size", [1, 2, 5])
def test_lines_and_peek_span_blocks(write, monkeypatch, block_size):
    monkeypatch.setattr("wordsense.inputs.sources.BLOCK_SIZE", block_size)
    head, source = Source.from_file(write("café noir\r\n\r\nthé")).peek(6)
    assert head.startswith("café n")
    assert list(source.lines()) == ["café noir", "", "thé"]


@pytest.mark.parametrize(
    ("encoding", "line_number"),
    [("cp1252", 2), ("mac-roman", 2), ("utf-16", 1), ("utf-16-le", 2), ("utf-16-be", 2), ("utf-32", 1)],
)
def test_text_in_another_encoding_needs_encoding_option(write, encoding, line_number):
    path = write("one\nthe café’s menu\n".encode(encoding))
    with pytest.raises(InputError, match=rf"file.txt:{line_number}: is not utf-8 text; pass its --encoding"):
        read_lines(path)
    assert read_lines(path, encoding) == ["one", "the café’s menu"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01",
        b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01",
        b"SQLite format 3\0" + bytes(100),
        b"PK\x03\x04\x14\0\0\0\x08\0",
        random.Random(0).randbytes(2000).replace(b"\0", b""),
    ],
    ids=["png", "jpeg", "sqlite", "zip", "random without NUL"],
)
def test_binary_file_is_refused_without_encoding_advice(write, content, encoding):
    with pytest.raises(InputError, match="is a binary file") as caught:
        read_lines(write(content), encoding)
    assert "encoding" not in caught.value.cause


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.4 words", "is a PDF"),
        (b"one\ntwo\0\n", r"file.txt:2: .*NUL byte"),
        (gzip.compress(b"words " * 99, mtime=0)[:-9], "cannot be read"),
    ],
    ids=["pdf", "nul", "truncated gzip"],
)
def test_unreadable_file_error_names_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_lines(write(content))


def test_non_text_codec_is_rejected(write):
    with pytest.raises(WordsenseError, match="unknown encoding"):
        read_lines(write("a"), "hex")


def test_directory_skips_hidden_files_and_symlink_loops(write, tmp_path):
    for name in (".DS_Store", "._b.txt", ".git/config"):
        write(b"\0\1", name)
    expected = [write("one", "a.txt"), write("two", "sub/b.txt")]
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    assert [source.path for source in resolve_text_sources(tmp_path)] == expected
