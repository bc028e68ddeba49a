"""The top-level values of a JSON or JSON Lines file, with their line numbers."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from wordsense.errors import InputError
from wordsense.inputs.sources import MAX_LINE_LENGTH, Source

MAX_DOCUMENT_LENGTH = 4 * MAX_LINE_LENGTH  # characters; unlike JSON Lines, a document is held in memory

_SAMPLE_LENGTH = 1 << 18
_VALUE_START = re.compile(r"[^\s,]")
_NEXT_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+([{}])')  # outside strings


class LocatedObject(dict[str, Any]):
    """A JSON object of a multiline document, with the number of the line that it starts on."""

    __slots__ = ("line_number",)

    def __init__(self, members: dict[str, Any], line_number: int) -> None:
        super().__init__(members)
        self.line_number = line_number


def read_json_values(source: Source) -> Iterator[tuple[int, Any]]:
    """Yield `(line_number, value)` for each item of a top-level array, or else for each top-level value.

    Raises:
        InputError: The file is not JSON, or is a document longer than `MAX_DOCUMENT_LENGTH`.
    """
    head, source = source.peek(_SAMPLE_LENGTH)
    if "\n" not in head.lstrip():
        head, source = source.peek(MAX_LINE_LENGTH)
    return _read_document(source) if _is_document(head.lstrip().partition("\n")[0]) else _read_lines(source)


def _is_document(first_line: str) -> bool:
    """Return whether `first_line` starts an array, or an object that does not end on that line."""
    if not first_line.startswith("{"):
        return first_line.startswith("[")
    try:
        _decode_value(_create_decoder(), "", first_line, 0, 1)
    except InputError:
        return True
    return False


def _read_lines(source: Source) -> Iterator[tuple[int, Any]]:
    decoder = _create_decoder()
    for line_number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        value, end = _decode_value(decoder, source.name, line, len(line) - len(line.lstrip()), line_number)
        if line[end:].strip(" \t,"):
            raise InputError(source.name, line_number, f"is not JSON: extra data after the value (column {end + 1})")
        yield line_number, value


def _read_document(source: Source) -> Iterator[tuple[int, Any]]:
    text, _ = source.peek(MAX_DOCUMENT_LENGTH + 1)
    if len(text) > MAX_DOCUMENT_LENGTH:
        cause = f"is a JSON document of over {MAX_DOCUMENT_LENGTH:,} characters; save it as JSON Lines"
        raise InputError(source.name, None, cause)
    offset, end = 0, len(text)
    if text.lstrip().startswith("["):
        if not text.rstrip().endswith("]"):
            raise InputError(source.name, text.count("\n") + 1, "is not JSON: the array is never closed")
        offset, end = text.index("[") + 1, text.rindex("]")
    object_lines = _iterate_object_lines(text)
    decoder = _create_decoder(lambda members: LocatedObject(members, next(object_lines)))
    line_number, previous_start = 1, 0
    while match := _VALUE_START.search(text, offset, end):
        line_number += text.count("\n", previous_start, match.start())
        previous_start = match.start()
        value, offset = _decode_value(decoder, source.name, text, match.start(), 1)
        yield line_number, value


def _iterate_object_lines(text: str) -> Iterator[int]:
    """Yield each object's first line number, in the order that objects end, which is how `json` calls its hook."""
    open_lines: list[int] = []
    line_number, offset = 1, 0
    while match := _NEXT_BRACE.match(text, offset):
        line_number += text.count("\n", offset, match.end())
        offset = match.end()
        if match[1] == "{":
            open_lines.append(line_number)
        else:
            yield open_lines.pop()


def _create_decoder(object_hook: Callable[[dict[str, Any]], Any] | None = None) -> json.JSONDecoder:
    """Return a decoder that reads NaN and Infinity as null, and allows control characters in strings."""
    return json.JSONDecoder(object_hook=object_hook, parse_constant=lambda _: None, strict=False)


def _decode_value(
    decoder: json.JSONDecoder, source_name: str, text: str, offset: int, first_line_number: int
) -> tuple[Any, int]:
    """Return the value at `offset` in `text`, and its end offset."""
    try:
        return decoder.raw_decode(text, offset)
    except json.JSONDecodeError as error:
        line_number = first_line_number + error.lineno - 1
        raise InputError(source_name, line_number, f"is not JSON: {error.msg} (column {error.colno})") from error
    except (ValueError, RecursionError) as error:
        line_number = first_line_number + text.count("\n", 0, offset)
        raise InputError(source_name, line_number, "has a number too long, or nesting too deep, to read") from error
