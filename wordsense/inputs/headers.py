"""Detection of the header row of a CSV or TSV file."""

import re
from collections import Counter
from collections.abc import Sequence

from wordsense.inputs.columns import (
    DEFAULT_ID_COLUMN,
    DEFAULT_TEXT_COLUMN,
    collect_column_values,
    count_words,
    find_column,
    is_prose,
    is_text_column_name,
)

_MAX_TITLE_ROW_COUNT = 10
_MIN_PROSE_PROPORTION = 0.9  # of a column's cells, for a one-word heading to be unlike them
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
_DIGIT = re.compile(r"\d")

Rows = Sequence[Sequence[str]]


def has_column(header: Sequence[str], column: str | None) -> bool:
    """Return whether `header` contains `column`, or the default text column if that is None."""
    return find_column(header, column or DEFAULT_TEXT_COLUMN) is not None


def get_common_field_count(rows: Rows) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def find_header_index(rows: Rows, column: str | None) -> int:
    """Return the index of the header in `rows`. Title rows, which have one field or fewer than most, precede it."""
    top_rows = rows[:_MAX_TITLE_ROW_COUNT]
    field_count = get_common_field_count(rows)

    def is_full(fields: Sequence[str]) -> bool:
        after_title_cell = fields[1:] if field_count > 1 else fields
        return len(fields) >= field_count and any(map(str.strip, after_title_cell))

    named = [index for index, fields in enumerate(top_rows) if has_column(fields, column)]
    if column and named:
        return named[0]
    index = min(named + [index for index, fields in enumerate(top_rows) if is_full(fields)], default=0)
    if index not in named and index + 1 < len(rows) and _is_group_header(rows[index], rows[index + 1]):
        return index + 1
    return index


def _is_group_header(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Return whether `upper` has merged cells that only group the headings in `lower`."""
    return not all(map(str.strip, upper[1:])) and _has_default_column(lower)


def _has_default_column(header: Sequence[str]) -> bool:
    return has_column(header, DEFAULT_TEXT_COLUMN) or has_column(header, DEFAULT_ID_COLUMN)


def is_header(fields: Sequence[str], following_rows: Rows) -> bool:
    """Return whether there is evidence that `fields` are column names. Taking data for a header would lose a row."""
    headings = [field.strip() for field in fields]
    if _has_default_column(headings):
        return True
    values = collect_column_values(dict(enumerate(map(str.strip, row))) for row in following_rows)
    columns = [(heading, values[index]) for index, heading in enumerate(headings) if heading and values.get(index)]

    # Numbers, dates and codes are the best evidence: a heading is not of their type.
    if typed_columns := [(heading, cells) for heading, cells in columns if all(map(_is_numeric_code, cells))]:
        return all(_differs_in_type(heading, cells) for heading, cells in typed_columns)
    if any(is_prose(heading) or _NUMBER.fullmatch(heading) for heading in headings):
        return False
    if any(heading in cells for heading, cells in columns):
        return False
    if any(heading.isidentifier() and is_text_column_name(heading) for heading in headings):
        return True
    return all(heading.isidentifier() and heading.islower() for heading, _ in columns) and any(
        sum(map(is_prose, cells)) >= _MIN_PROSE_PROPORTION * len(cells) for _, cells in columns
    )


def _is_numeric_code(cell: str) -> bool:
    """Return whether `cell` is like `5`, `2024-05-01 10:30` or `T-1042`."""
    return bool(_DIGIT.search(cell)) and (" " not in cell or count_words(cell) == 0)


def _differs_in_type(heading: str, cells: Sequence[str]) -> bool:
    if all(map(_NUMBER.fullmatch, cells)):
        return not _NUMBER.fullmatch(heading)
    return not _DIGIT.search(heading)


def make_column_names(header: Sequence[str]) -> list[str]:
    """Return unique column names. A repeated heading gets the suffix `.1`, `.2` and so on, as in pandas."""
    counts: Counter[str] = Counter()
    names = []
    for heading in map(str.strip, header):
        names.append(f"{heading}.{counts[heading]}" if counts[heading] else heading)
        counts[heading] += 1
    return names
