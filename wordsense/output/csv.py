"""CSV output. Strings are quoted, and escaped where a spreadsheet would evaluate them as a formula."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

from wordsense.output.table import escape_controls

_FORMULA_PREFIX = "[-=+@\uff0d\uff1d\uff0b\uff20]"  # with the full-width forms, which East Asian locales accept
_LEADING_FORMULA = re.compile(rf"\s*{_FORMULA_PREFIX}")
# A spreadsheet that splits on another delimiter ignores our quotes, so each of these would start a new cell.
# Tabs and line breaks are escaped as control characters.
_DELIMITER_BEFORE_FORMULA = re.compile(rf'[;|](?=[\s"]*{_FORMULA_PREFIX})')
_ID_COLUMNS = ("id", "row_id")
_INERT_ID = re.compile(r"[-+@][\w.@ -]*")  # such as `-Ab3` or `@ann`: it cannot call a function or open a link


class _LineEcho:
    """A file whose `write` returns its argument, which makes `csv.writer.writerow` return the line."""

    def write(self, line: str) -> str:
        return line


def write_csv(rows: Iterable[Mapping[str, Any]], columns: Sequence[str], file: TextIO) -> None:
    """Write a header of `columns`, and then `rows`, to `file`."""
    file.writelines(format_csv_lines([dict(zip(columns, columns, strict=True))], columns))
    file.writelines(format_csv_lines(rows, columns))


def format_csv_lines(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> Iterator[str]:
    """Yield the CSV line of each row, with its line terminator."""
    writer = csv.writer(_LineEcho(), lineterminator="\n", quoting=csv.QUOTE_STRINGS)
    return (writer.writerow([_format_cell(column, row.get(column)) for column in columns]) for row in rows)


def _format_cell(column: str, value: Any) -> Any:
    if isinstance(value, str):
        if column in _ID_COLUMNS and _INERT_ID.fullmatch(value):
            return value  # unchanged, so that it still joins to the input
        text = _DELIMITER_BEFORE_FORMULA.sub(r"\g<0>'", escape_controls(value))
        return f"'{text}" if _LEADING_FORMULA.match(value) else text
    if isinstance(value, list | tuple | dict):  # a JSON escape hides the delimiter without changing the value
        return _DELIMITER_BEFORE_FORMULA.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value))
    return value
