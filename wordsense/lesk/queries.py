"""Parse and validate what a Python caller passes: texts, tokens, tagged tokens, targets, and batches of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple

from wordsense.errors import WordsenseError, check_range, quote_excerpt
from wordsense.inputs.columns import is_missing, is_prose
from wordsense.inputs.frames import get_frame_library
from wordsense.text.document import Sentence, TargetQuery
from wordsense.text.pos import UNKNOWN_TAG, parse_pos
from wordsense.text.tagsets import parse_tag

Text = str | Sequence[str] | Sequence[tuple[str, str]]


class Query(NamedTuple):
    """One item of `Lesk.predict_batch`. With neither `target` nor `position`, it asks for every content word."""

    text: Text
    target: str | Sequence[str] | None = None
    pos: str | None = None
    position: int | None = None


def make_target_query(target: Any, pos: str | None, position: int | None) -> TargetQuery:
    if target is not None and position is not None:
        raise WordsenseError("give a target or an index, not both")
    if isinstance(target, str) or not (_is_collection(target) or isinstance(target, Set)):
        words = [] if target is None else [target]
    else:
        words = list(target)
    if any(map(is_missing, words)):
        raise WordsenseError("the target is empty")
    if not all(isinstance(word, str) for word in words):
        raise WordsenseError(f"a target is a word, not {quote_excerpt(str(target))}; a token's number is its index")
    if position is not None:
        check_range("index", position, 0, 10**12)
    parsed_pos = parse_pos(None if is_missing(pos) else str(pos))
    return TargetQuery(tuple(dict.fromkeys(map(str, words))), parsed_pos, None if position is None else int(position))


def parse_tokens(tokens: Any) -> Sentence:
    """Return a sentence from words, or from (word, tag) pairs with Penn or Universal tags."""
    if is_missing(tokens):
        raise WordsenseError("the text is missing")
    _reject_table(tokens, "a text")
    if not _is_collection(tokens):
        raise WordsenseError(f"a text is a string or a list of tokens, not {type(tokens).__name__}")
    pairs = [_parse_token(token) for token in tokens]
    words, tags = [word for word, _ in pairs], [tag for _, tag in pairs]
    if 2 * sum(map(is_prose, words)) > len(words):
        raise WordsenseError("a list is one sentence's tokens, not several texts (for those, use predict_batch)")
    return Sentence(words, None, tags if any(tag != UNKNOWN_TAG for tag in tags) else None)


def _parse_token(token: Any) -> tuple[str, int]:
    if isinstance(token, str):
        return str(token) or " ", UNKNOWN_TAG
    if not _is_pair(token):
        raise WordsenseError(f"a token is a string or a (word, tag) pair, not {quote_excerpt(str(token))}")
    word, name = token
    if is_missing(name) or name == "_":
        return str(word) or " ", UNKNOWN_TAG
    if (tag := parse_tag(name)) == UNKNOWN_TAG:
        raise WordsenseError(
            f"the tag {quote_excerpt(name)} of {quote_excerpt(word)} is neither a Penn nor a Universal tag"
        )
    return str(word) or " ", tag


def parse_queries(batch: Any) -> Iterator[Query]:
    _reject_table(batch, "a list of texts")
    if isinstance(batch, str | bytes) or not isinstance(batch, Iterable):
        raise WordsenseError("predict_batch takes a list of texts; for one text, use predict")
    for item in batch:
        if isinstance(item, str):
            yield Query(item)
            continue
        _reject_table(item, "a query")
        parts = list(item) if _is_collection(item) else None
        if parts is None:
            yield Query(item)
        else:
            yield Query(*parts) if isinstance(item, Query) or _are_query_fields(parts, type(item)) else Query(parts)


def _are_query_fields(parts: list[Any], container_type: type) -> bool:
    """Return whether `parts` are the fields of a `Query`, as opposed to one sentence's tokens."""
    if not 0 < len(parts) <= len(Query._fields):
        return False
    if all(map(_is_pair, parts)) and any(parse_tag(str(tag)) != UNKNOWN_TAG for _, tag in parts):
        return False
    first = parts[0]  # `csv.reader` and JSON give a row as a list
    return issubclass(container_type, tuple) or not isinstance(first, str) or len(first.split()) > 1


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)


def _is_pair(value: Any) -> bool:
    if not _is_collection(value) or not hasattr(value, "__len__") or len(value) != 2:
        return False
    word, tag = value
    return isinstance(word, str) and (isinstance(tag, str) or is_missing(tag))


def _reject_table(value: Any, expected: str) -> None:
    """Iterating over a dictionary or a frame would give its column names."""
    if isinstance(value, Mapping) or get_frame_library(value):
        kind = "dictionary" if isinstance(value, Mapping) else "DataFrame"
        raise WordsenseError(f"expected {expected}, not a {kind}; predict_table takes a frame or dictionaries")
