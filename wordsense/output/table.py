"""Terminal tables and text styles. Markup and control characters in values are printed literally."""

import re
import shutil
import textwrap
from collections.abc import Sequence
from typing import Any, TextIO

from wordsense.report import Row

_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NUMERIC_CELL = re.compile(r"[-\d.,() ]*")
_STYLE_CODES = {"bold": 1, "dim": 2, "underlined": 4, "cyan": 36}
_DEFAULT_LINE_WIDTH, _MIN_LINE_WIDTH = 120, 20
_MAX_LISTED_VALUES = 3
_DECIMALS = {"accuracy": 1, "correct": 1, "covered": 1}
_HIDDEN_COLUMNS = ("details", "errors", "ci_low", "ci_high", "accuracy_min", "accuracy_max")
_RANGE_COLUMNS = {"95% CI": ("ci_low", "ci_high"), "range": ("accuracy_min", "accuracy_max")}


def escape_controls(text: str) -> str:
    """Replace control characters, line separators and bidirectional overrides with backslash escapes."""
    if text.isprintable():  # fast path
        return text
    return _CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def format_settings(settings: Row) -> str:
    """Return the settings on one line, without those whose value is falsy."""
    parts = (name if value is True else f"{name} {_format_setting(value)}" for name, value in settings.items() if value)
    return escape_controls(", ".join(parts))


def _format_setting(value: Any) -> str:
    if isinstance(value, list):
        listed, omitted_count = (
            " ".join(map(_format_setting, value[:_MAX_LISTED_VALUES])),
            len(value) - _MAX_LISTED_VALUES,
        )
        return f"{listed} and {omitted_count} more" if omitted_count > 0 else listed
    return f"({format_settings(value)})" if isinstance(value, dict) else str(value)


def write_table(rows: Sequence[Row], file: TextIO) -> None:
    """Write `rows` as aligned columns. Cells wrap only if `file` is a terminal."""
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = [_add_range_columns(row) for row in rows]
    columns = [column for column in get_columns(rows) if column not in _HIDDEN_COLUMNS]
    cells = [[_format_cell(column, row.get(column)) for column in columns] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, header_style="bold")
    for index, column in enumerate(columns):
        is_numeric = all(_NUMERIC_CELL.fullmatch(row[index]) for row in cells)
        header = Text(column.replace("_", " "))
        table.add_column(header, justify="right" if is_numeric else "left", overflow="fold", no_wrap=is_numeric)
    for row in cells:
        table.add_row(*map(Text, row))
    unwrapped_width = sum(max(map(cell_len, column)) + 3 for column in zip(columns, *cells, strict=True))
    Console(file=file, width=None if file.isatty() else unwrapped_width + 1).print(table)


def get_columns(rows: Sequence[Row]) -> list[str]:
    """Return every key in `rows`, in the order of the row with the most visible columns."""
    widest_first = sorted(rows, key=lambda row: -sum(key not in _HIDDEN_COLUMNS for key in row))
    return list(dict.fromkeys(key for row in widest_first for key in row))


def _add_range_columns(row: Row) -> Row:
    return row | {name: f"{row[low]:.1f}-{row[high]:.1f}" for name, (low, high) in _RANGE_COLUMNS.items() if low in row}


def _format_cell(column: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}" if column == "fraction" else f"{value:.{_DECIMALS.get(column, 3)}f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else escape_controls(str(value))


def write_settings(settings: Row, file: TextIO) -> None:
    line = format_settings(settings)
    file.write((apply_style(textwrap.fill(line, get_line_width()), "dim") if file.isatty() else line) + "\n")


def get_line_width() -> int:
    """Return `COLUMNS` if it is set, or else the terminal's width, or else a default."""
    return max(shutil.get_terminal_size((_DEFAULT_LINE_WIDTH, 0)).columns, _MIN_LINE_WIDTH)


def apply_style(text: str, style: str, enabled: bool = True) -> str:
    """Wrap `text` in the ANSI codes for `style`, if `enabled`."""
    return f"\x1b[{_STYLE_CODES[style]}m{text}\x1b[0m" if enabled else text
