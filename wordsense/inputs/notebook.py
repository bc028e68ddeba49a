"""Extract the Markdown cells of a Jupyter notebook, keeping their offsets in the JSON file."""

import json
import re
from collections.abc import Iterable
from typing import Any

from wordsense.errors import InputError
from wordsense.inputs.blocks import read_whole_text
from wordsense.inputs.log import log_warning
from wordsense.inputs.markdown import DOCUMENT_SEPARATOR
from wordsense.inputs.offsets import Replacement, Segments

MAX_NOTEBOOK_LENGTH = 1 << 28  # characters, most of them usually images; the file is parsed whole

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_SOURCE_OR_STRING = re.compile(
    rf'"source"\s*+:\s*+({_STRING.pattern}|\[(?:\s*+{_STRING.pattern}\s*+,?)*+\s*+\])|{_STRING.pattern}'
)
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")  # a surrogate pair is one character
_UNREPRESENTABLE = re.compile(rf"[{DOCUMENT_SEPARATOR}\r\ud800-\udfff]")


def extract_markdown_cells(source_name: str, blocks: Iterable[str]) -> Segments:
    """Filter a notebook to the decoded source of its Markdown cells, with `DOCUMENT_SEPARATOR` before each.

    Raises:
        InputError: The input is not a notebook in nbformat 4, or is longer than `MAX_NOTEBOOK_LENGTH`.
    """
    text = read_whole_text(source_name, blocks, MAX_NOTEBOOK_LENGTH, "notebook JSON")
    cells = _parse_cells(source_name, text)
    spans = [cell["source"] for cell in cells if cell.get("cell_type") == "markdown"]
    if skipped_count := len(cells) - len(spans):
        log_warning("%s: skipped code and raw cells (%d); only Markdown cells are read", source_name, skipped_count)
    offset = 0
    for span in spans:
        yield Replacement(DOCUMENT_SEPARATOR, span.start - offset)
        offset = span.start
        for string in _STRING.finditer(text, span.start, span.stop):
            yield Replacement("", string.start() + 1 - offset)
            yield from _decode_escapes(string[0][1:-1])
            offset = string.end() - 1


def _parse_cells(source_name: str, text: str) -> list[dict[str, Any]]:
    """Return the cells, each with the range of its source's JSON in `text` as its `source`."""

    def replace_source_with_span(match: re.Match[str]) -> str:
        return f'"source": "{match.start(1)} {match.end(1)}"' if match[1] else match[0]

    try:
        json.loads(text)  # the patterns assume valid JSON
        notebook = json.loads(_SOURCE_OR_STRING.sub(replace_source_with_span, text))
    except (ValueError, RecursionError) as error:
        cause = f"is not valid JSON: {getattr(error, 'msg', error)}"
        raise InputError(source_name, getattr(error, "lineno", None), cause) from error
    try:
        return [cell | {"source": range(*map(int, cell["source"].split()))} for cell in notebook["cells"]]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = 'is not a notebook in nbformat 4: expected "cells", each with a "source"'
        raise InputError(source_name, None, cause) from error


def _decode_escapes(content: str) -> Segments:
    offset = 0
    for escape in _ESCAPE.finditer(content):
        yield content[offset : escape.start()]
        yield Replacement(_UNREPRESENTABLE.sub("", json.loads(f'"{escape[0]}"')), len(escape[0]))
        offset = escape.end()
    yield content[offset:]
