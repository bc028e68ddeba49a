"""Selection of a table's text column and id column, for both files and data frames."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from numbers import Real
from typing import Any, NamedTuple

from wordsense.errors import InputError, quote_excerpt
from wordsense.inputs.log import log_warning

SAMPLE_ROW_COUNT = 200  # rows that column selection inspects
DEFAULT_TEXT_COLUMN = "text"
DEFAULT_ID_COLUMN = "id"

_SAMPLE_CELL_LENGTH = 200  # characters of a cell that are inspected
_MAX_LISTED_COLUMNS = 20
_MIN_PROSE_WORD_COUNT = 3
_MIN_TEXT_PROPORTION = 0.25  # of a text column's non-empty cells
_MAX_CATEGORY_PROPORTION = 0.25  # distinct values per cell in a categorical column
_WORD = re.compile(r"[^\W\d_]{2}")
_TEXT_COLUMN_NAME = re.compile(
    r"(?:.*[\W_])?(?:text|body|content|comment|review|message|note|remark|feedback|description|summary"
    r"|sentence|utterance|tweet|post|question|answer|response|reply)s?",
    re.IGNORECASE,
)

Record = tuple[int | None, Mapping[Any, Any]]  # line number (None in memory), and cells by column name
ColumnValues = Mapping[Any, Sequence[Any]]  # the non-empty sampled cells, by column name


class Cell(NamedTuple):
    """The text cell of one row."""

    row: int  # zero-based index
    line: int | None  # number of the row's first line
    id: Any
    content: Any


def read_cells(
    table_name: str, records: Iterable[Record], column: Any = None, id_column: Any = None, keep_empty: bool = False
) -> Iterator[Cell]:
    """Yield the text cell of each record.

    Args:
        table_name: The name to use in messages.
        records: The table's rows.
        column: The text column. By default `select_text_column` chooses it.
        id_column: The id column. By default it is `id`, if that exists.
        keep_empty: Whether to yield empty cells, instead of counting them in a warning.

    Raises:
        InputError: A named column does not exist, or the text column is ambiguous.
    """
    records = iter(records)
    sample = list(islice(records, SAMPLE_ROW_COUNT))
    if not sample:
        return
    values = collect_column_values(cells for _, cells in sample)
    if id_column is None:
        id_column = find_column(values, DEFAULT_ID_COLUMN)
    else:
        id_column = require_column(table_name, values, id_column)
    if column is None:
        column = select_text_column(table_name, {name: values[name] for name in values if name != id_column})
    else:
        column = require_column(table_name, values, column)

    empty_count, first_empty_row = 0, ""
    for row_index, (line_number, cells) in enumerate(chain(sample, records)):
        row_id = cells.get(id_column)
        cell = Cell(row_index, line_number, None if is_missing(row_id) else row_id, cells.get(column))
        if keep_empty or not is_missing(cell.content):
            yield cell
            continue
        empty_count += 1
        if empty_count == 1:
            first_empty_row = f"row {row_index}" + ("" if cell.id is None else f", {quote_excerpt(str(cell.id))}")
    if empty_count:
        count_text = "1 row:" if empty_count == 1 else f"{empty_count:,} rows; the first is"
        log_warning("%s: %s is empty in %s %s", table_name, format_columns([column]), count_text, first_empty_row)


def collect_column_values(rows: Iterable[Mapping[Any, Any]]) -> dict[Any, list[Any]]:
    """Return the non-empty cells of each column, with the columns in order of first appearance."""
    values: dict[Any, list[Any]] = {}
    for row in rows:
        for name, value in row.items():
            values.setdefault(name, [])
            if not is_missing(value):
                values[name].append(value)
    return values


def select_text_column(table_name: str, values: ColumnValues, default_name: str = DEFAULT_TEXT_COLUMN) -> Any:
    """Return and log the text column: `default_name`, else the only plausible one, else the only one with words.

    Raises:
        InputError: There is no such column, or there are several.
    """
    candidates = find_text_columns(values)
    column = find_column(values, default_name)
    if column is None:
        choices = candidates or [
            name
            for name, cells in values.items()
            if any(map(has_word, cells)) or (is_text_column_name(name) and not cells)  # it may have text further down
        ]
        if not values:
            raise InputError(table_name, None, "has no column that could hold the text")
        if len(choices) != 1:
            cause = f"name the column that holds the text with --column: {format_columns(choices or values)}"
            raise InputError(table_name, None, cause)
        column = choices[0]
    if unread := [name for name in candidates if name != column]:
        template = "%s: reading the column %s and not %s; --column selects another"
        log_warning(template, table_name, format_columns([column]), format_columns(unread))
    else:
        log_warning("%s: reading the column %s", table_name, format_columns([column]))
    return column


def find_text_columns(values: ColumnValues) -> list[Any]:
    """Return the columns that plausibly hold text, judged by their cells or by a name such as `comment`."""
    return [
        name
        for name, cells in values.items()
        if has_free_text(cells) or (is_text_column_name(name) and any(map(has_word, cells)))
    ]


def has_free_text(cells: Sequence[Any]) -> bool:
    """Return whether `cells` hold prose, or short phrases that are neither proper names nor categories."""
    threshold = _MIN_TEXT_PROPORTION * len(cells)
    if sum(map(is_prose, cells)) > threshold:
        return True
    phrases = [cell for cell in cells if isinstance(cell, str) and count_words(cell) > 1 and not cell.istitle()]
    return len(phrases) > threshold and len(set(phrases)) > _MAX_CATEGORY_PROPORTION * len(phrases)


def is_text_column_name(name: Any) -> bool:
    """Return whether `name` ends in a conventional word for a text column, as `body` and `agent_note` do."""
    return bool(_TEXT_COLUMN_NAME.fullmatch(str(name)))


def is_missing(value: Any) -> bool:
    """Return whether `value` is None, a blank string, NaN, or pandas' NA or NaT."""
    if isinstance(value, str):
        return not value.strip()
    if isinstance(value, Real):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def is_prose(value: Any) -> bool:
    """Return whether `value` is a string, or a list of tokens, with at least three words."""
    if isinstance(value, list) and all(isinstance(token, str) for token in value):
        value = " ".join(value)
    return isinstance(value, str) and count_words(value) >= _MIN_PROSE_WORD_COUNT


def has_word(value: Any) -> bool:
    return isinstance(value, str) and count_words(value) > 0


def count_words(text: str) -> int:
    """Count the whitespace-separated tokens near the start of `text` that have two adjacent letters."""
    return sum(1 for token in text[:_SAMPLE_CELL_LENGTH].split() if _WORD.search(token))


def is_same_name(first: Any, second: Any) -> bool:
    """Compare two column names, ignoring case and surrounding whitespace."""
    return str(first).strip().casefold() == str(second).strip().casefold()


def find_column(names: Collection[Any], requested: Any) -> Any:
    """Return the name that matches `requested`, preferring an exact match, or None."""
    return requested if requested in names else next((name for name in names if is_same_name(name, requested)), None)


def require_column(table_name: str, names: Collection[Any], requested: Any) -> Any:
    """Return the name that matches `requested`, or raise an `InputError` that lists `names`."""
    if (column := find_column(names, requested)) is None:
        cause = f"has no column {format_columns([requested])}; it has {format_columns(names)}"
        raise InputError(table_name, None, cause)
    return column


def format_columns(names: Collection[Any]) -> str:
    """Return column names as a quoted, comma-separated list of bounded length."""
    listing = ", ".join(quote_excerpt(str(name)) for name in islice(names, _MAX_LISTED_COLUMNS))
    return f"{listing}, ..." if len(names) > _MAX_LISTED_COLUMNS else listing or "none"
