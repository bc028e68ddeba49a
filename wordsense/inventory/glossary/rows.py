"""Reading and validation of glossary rows, from a file or a table in memory."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from wordsense.errors import InputError, WordsenseError, quote_excerpt
from wordsense.inputs.columns import format_columns
from wordsense.inputs.frames import iterate_records
from wordsense.inputs.json_tables import read_json_table
from wordsense.inputs.sources import Source
from wordsense.inputs.tables import read_delimited_records
from wordsense.text.pos import ANY_POS, POS_BY_NAME

MAX_ROWS, MAX_COUNT = 250_000, 10**8

_MAX_LENGTHS = {"word": 100, "sense": 200, "definition": 5000, "example": 5000}  # characters
_REQUIRED_COLUMNS = ("word", "sense")
_COLUMNS = (*_REQUIRED_COLUMNS, "definition", "example", "pos", "count")
_MIN_MISSPELLING_SIMILARITY = 0.8
_POS_BY_NAME = POS_BY_NAME | {"propn": POS_BY_NAME["noun"]}
# `1200`, `1,200`, `1200.0` or `1.2e+03`. `1.000` is rejected, since the point may be a thousands separator.
_COUNT = re.compile(r"(?!\d{1,3}\.\d{3}$)(?:\d+|\d{1,3}(?:[, ]\d{3})+)(?:\.\d+)?(?:[eE]\+?\d+)?")


class RowLocation(NamedTuple):
    file: str | None  # None for a table in memory
    number: int  # a file's line number, or a table's zero-based row index

    def error(self, cause: str) -> WordsenseError:
        """Return an error that names this location."""
        if self.file is None:
            return WordsenseError(f"the glossary's row {self.number}: {cause}")
        return InputError(self.file, self.number, cause)


class GlossaryRow(NamedTuple):
    location: RowLocation
    word: str
    sense: str
    definition: str = ""
    example: str = ""
    pos: int = ANY_POS
    count: int | None = None


_LocatedRecords = Iterable[tuple[RowLocation, Mapping[Any, Any]]]


def read_file_rows(source: Source) -> tuple[GlossaryRow, ...]:
    """Read a glossary in CSV, TSV, JSON or JSON Lines. It is always decoded as UTF-8.

    Raises:
        InputError: The file is not UTF-8, has no rows, or has an invalid header or row.
    """
    source = replace(source, encoding="utf-8", encoding_hint="a glossary must be saved as UTF-8")
    head, source = source.peek(1)
    if head.lstrip().startswith(("{", "[")):
        records = read_json_table(source, "sense").records
    else:
        records = read_delimited_records(source, "sense")
    return _parse_rows(((RowLocation(source.name, line or 0), cells) for line, cells in records), source.name)


def read_table_rows(table: Any) -> tuple[GlossaryRow, ...]:
    """Read a glossary from a pandas or Polars data frame, or from dictionaries.

    Raises:
        WordsenseError: The table has no rows, or has an invalid column or row.
    """
    return _parse_rows(((RowLocation(None, index), cells) for index, cells in enumerate(iterate_records(table))), None)


def _parse_rows(records: _LocatedRecords, file_name: str | None) -> tuple[GlossaryRow, ...]:
    rows = tuple(_parse_row(location, cells) for location, cells in _normalize_records(records) if any(cells.values()))
    if not rows:
        cause = "has no rows; it needs a header with word and sense, and a row for each sense"
        raise InputError(file_name, None, cause) if file_name else WordsenseError(f"the glossary {cause}")
    return rows


def _normalize_records(records: _LocatedRecords) -> Iterator[tuple[RowLocation, dict[str, str]]]:
    """Yield each record with only the glossary's columns, under their standard names."""
    columns: dict[Any, str | None] = {}  # by heading
    for index, (location, cells) in enumerate(records):
        if index >= MAX_ROWS:
            raise location.error(f"a glossary may have at most {MAX_ROWS:,} rows")
        columns |= {heading: _match_column(heading, location) for heading in cells if heading not in columns}
        if missing := [name for name in _REQUIRED_COLUMNS if name not in columns.values()]:
            raise location.error(f"there is no column {missing[0]!r}; the header has {format_columns(columns)}")
        yield location, {name: _normalize_cell(cell) for heading, cell in cells.items() if (name := columns[heading])}


def _match_column(heading: Any, location: RowLocation) -> str | None:
    """Return the glossary column that `heading` names, or None to ignore it. A likely misspelling is an error."""
    from difflib import get_close_matches

    name = str(heading).strip().lower()
    if name in _COLUMNS:
        return name
    if matches := get_close_matches(name, _COLUMNS, 1, _MIN_MISSPELLING_SIMILARITY):
        raise location.error(
            f"the column {format_columns([heading])} would be ignored: name it {matches[0]!r}, "
            "or give it a less similar name"
        )
    return None


def _normalize_cell(cell: Any) -> str:
    """Return `cell` as valid Unicode text with single spaces."""
    return "" if cell is None else " ".join(str(cell).encode(errors="replace").decode().replace("\0", " ").split())


def _parse_row(location: RowLocation, cells: dict[str, str]) -> GlossaryRow:
    word, sense, definition, example, pos, count = (cells.get(name, "") for name in _COLUMNS)
    if not word or not sense:
        raise location.error(f"the {'sense' if word else 'word'} is empty; every row needs a word and a sense")
    for name, max_length in _MAX_LENGTHS.items():
        if len(cells.get(name, "")) > max_length:
            raise location.error(f"the {name} has over {max_length:,} characters")
    if pos and pos.lower() not in _POS_BY_NAME:
        raise location.error(f"pos must be noun, verb, adj or adv, not {quote_excerpt(pos)}")
    return GlossaryRow(
        location,
        unicodedata.normalize("NFKC", word),
        sense,
        definition,
        example,
        _POS_BY_NAME.get(pos.lower(), ANY_POS),
        _parse_count(count, location),
    )


def _parse_count(text: str, location: RowLocation) -> int | None:
    if not text:
        return None
    count = float(re.sub("[, ]", "", text)) if _COUNT.fullmatch(text) else None
    if count is None or not count.is_integer() or count > MAX_COUNT:
        raise location.error(f"count must be a whole number from 0 to {MAX_COUNT:,}, not {quote_excerpt(text)}")
    return int(count)
