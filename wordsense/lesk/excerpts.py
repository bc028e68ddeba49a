"""Truncation of the context around a word to a display width."""

import re
from collections.abc import Callable

_LINE_BREAK = re.compile(r"\r?\n\s*")


def join_lines(text: str) -> str:
    """Remove line breaks, which remain only inside a word that is hyphenated across lines."""
    return _LINE_BREAK.sub("", text) if "\n" in text else text


def truncate_start(text: str, width: int, get_width: Callable[[str], int] = len) -> str:
    """Keep the end of `text`, from a word boundary if there is one: `('one two three ', 10)` gives `'…three '`."""
    if get_width(text) <= width:
        return text
    suffix = text[-max(width, 1) :]
    while get_width(suffix[1:]) >= max(width, 1):  # some characters are two cells wide
        suffix = suffix[1:]
    return "…" + suffix[max(suffix.find(" ", 0, -1), 0) + 1 :]


def truncate_end(text: str, width: int, get_width: Callable[[str], int] = len) -> str:
    """Keep the start of `text`, up to a word boundary if there is one: `(' one two three', 10)` gives `' one two…'`."""
    return truncate_start(text[::-1], width, get_width)[::-1]
