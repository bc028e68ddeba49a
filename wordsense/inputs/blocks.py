"""Buffer a stream of text blocks, for the formats that are parsed whole."""

from collections.abc import Iterable

from wordsense.errors import InputError


def read_whole_text(source_name: str, blocks: Iterable[str], max_length: int, format_name: str) -> str:
    """Concatenate `blocks`. Raise `InputError` as soon as they exceed `max_length` characters."""
    parts, length = [], 0
    for block in blocks:
        parts.append(block)
        length += len(block)
        if length > max_length:
            cause = f"has over {max_length:,} characters of {format_name}; split it, or pass --input-format text"
            raise InputError(source_name, None, cause)
    return "".join(parts)
