"""Read CoNLL-U and CoNLL-U Plus: one token per line, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from wordsense.errors import InputError, quote_excerpt
from wordsense.inputs.sources import Source

MAX_SENTENCE_TOKENS = 10_000
_STANDARD_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_MIN_STANDARD_COLUMNS = 5  # the later ones may be missing
_TOKEN_ID = re.compile(r"\d{1,9}([-.]\d+)?")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
_GLOBAL_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_HYPHENS = ("-", "‐", "‑")
_UNSPECIFIED = "_"


class Token(NamedTuple):
    """A word, its UPOS and XPOS tags, and the number of its first line."""

    word: str
    upos: str
    xpos: str
    line: int


class _Row(NamedTuple):
    token: Token
    relation: str
    has_space_after: bool


def read_tagged_sentences(source: Source) -> Iterator[tuple[int, list[Token]]]:
    """Yield `(document_index, tokens)` for each sentence.

    Ranges (`1-2`) and empty nodes (`8.1`) are skipped. A word that the file splits, at hyphens or with the `goeswith`
    relation, becomes one token.

    Raises:
        InputError: A line lacks required columns, or a sentence has over `MAX_SENTENCE_TOKENS` tokens.
    """
    columns, required_count = _STANDARD_COLUMNS, _MIN_STANDARD_COLUMNS
    document_index = 0
    rows: list[_Row] = []
    for line_number, line in enumerate(chain(map(str.strip, source.lines()), [""]), 1):
        # If FORM is the first column, a token such as a hashtag can start with `#`.
        is_comment = line.startswith("#") and (columns[0] == "ID" or "\t" not in line)
        fields = _parse_fields(source, line_number, line, columns, required_count) if line and not is_comment else {}
        starts_document = is_comment and bool(_NEW_DOCUMENT.match(line))
        if rows and (not line or starts_document or fields.get("ID") == "1"):
            yield document_index, _merge_split_words(rows)
            rows = []
        document_index += starts_document
        if declaration := _GLOBAL_COLUMNS.match(line):
            columns = declaration[1].upper().split()
            if "FORM" not in columns:
                raise InputError(source.name, line_number, "global.columns must include FORM")
            required_count = len(columns)
        elif fields and fields.get("ID", "1").isdecimal():
            tags = fields.get("UPOS", _UNSPECIFIED), fields.get("XPOS", _UNSPECIFIED)
            has_space_after = "SpaceAfter=No" not in fields.get("MISC", "")
            rows.append(_Row(Token(fields["FORM"], *tags, line_number), fields.get("DEPREL", ""), has_space_after))
            if len(rows) > MAX_SENTENCE_TOKENS:
                raise InputError(source.name, line_number, f"has a sentence of over {MAX_SENTENCE_TOKENS:,} tokens")


def _parse_fields(
    source: Source, line_number: int, line: str, columns: Sequence[str], required_count: int
) -> dict[str, str]:
    """Map column names to the line's values. Values beyond the named columns are ignored."""
    fields = dict(zip(columns, line.split("\t") if "\t" in line else line.split(), strict=False))
    if len(fields) < required_count or not fields["FORM"] or not _TOKEN_ID.fullmatch(fields.get("ID", "1")):
        cause = f"expected {', '.join(columns[:required_count])}, separated by tabs; found {quote_excerpt(line)}"
        raise InputError(source.name, line_number, cause)
    return fields


def _merge_split_words(rows: Sequence[_Row]) -> list[Token]:
    has_spacing = not all(row.has_space_after for row in rows)
    words: list[list[_Row]] = []
    for index, row in enumerate(rows):
        if words and (row.relation == "goeswith" or _continues_hyphenated_word(rows, index, has_spacing)):
            words[-1].append(row)
        else:
            words.append([row])
    return [_merge_parts(parts) if len(parts) > 1 else parts[0].token for parts in words]


def _continues_hyphenated_word(rows: Sequence[_Row], index: int, has_spacing: bool) -> bool:
    """Return whether a word-internal hyphen joins `rows[index]` to the row before it."""
    previous, current = rows[index - 1].token.word, rows[index].token.word
    if current in _HYPHENS:
        return _is_internal_hyphen(rows, index, has_spacing)
    if previous in _HYPHENS:
        return _is_internal_hyphen(rows, index - 1, has_spacing)
    is_prefix = previous.endswith(_HYPHENS) and previous[0].isalpha()  # `e-` and `mail`
    return is_prefix and current[0].isalnum() and not rows[index - 1].has_space_after


def _is_internal_hyphen(rows: Sequence[_Row], index: int, has_spacing: bool) -> bool:
    """In a sentence with no `SpaceAfter` annotation, the tag `HYPH` distinguishes a hyphen from a dash."""
    if not 0 < index < len(rows) - 1:
        return False
    before, hyphen, after = rows[index - 1 : index + 2]
    if not (before.token.word[-1].isalnum() and after.token.word[0].isalnum()):
        return False
    return not (before.has_space_after or hyphen.has_space_after) if has_spacing else hyphen.token.xpos == "HYPH"


def _merge_parts(parts: Sequence[_Row]) -> Token:
    """A `goeswith` word keeps its tags. A hyphenated word keeps a tag only if all its parts have that tag."""
    tokens = [part.token for part in parts]
    if all(part.relation == "goeswith" for part in parts[1:]):
        universal = next((token.upos for token in tokens if token.upos != "X"), "X")
        penn = next((token.xpos for token in tokens if token.xpos != "GW"), _UNSPECIFIED)
    else:
        tags = {token.upos for token in tokens if token.word not in _HYPHENS}
        universal, penn = tags.pop() if len(tags) == 1 else _UNSPECIFIED, _UNSPECIFIED
    return Token("".join(token.word for token in tokens), universal, penn, tokens[0].line)
