"""The CSV parser that tables, glossaries, question files and rated pairs share."""

import csv
import re
from collections.abc import Iterable, Iterator

from wordsense.errors import InputError
from wordsense.inputs.log import log_warning
from wordsense.inputs.sources import MAX_LINE_LENGTH

DELIMITER_DIRECTIVE = re.compile(r'\s*"?sep=(.)"?$', re.MULTILINE)  # Excel's optional first line

CsvError = csv.Error
CsvRow = tuple[int, list[str]]  # the number of the row's first line, and its fields


class CsvParser:
    """Parses one record at a time, and exposes the physical lines that it spans.

    Args:
        delimiter: The field delimiter.
        next_lines: The lines to consume while a quoted field is open.
        strict: Whether text between a closing quote and the next delimiter is an error.
    """

    def __init__(self, delimiter: str, next_lines: Iterable[str] = (), *, strict: bool = True) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
        self.record_lines: list[str] = []  # of the latest record, also if it was malformed
        self._first_line = ""
        self._next_lines = iter(next_lines)
        self._reader = csv.reader(
            iter(self._read_line, None), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=strict
        )

    def parse_record(self, first_line: str) -> list[str]:
        """Return the fields of the record that starts with `first_line`. Raise `CsvError` if it is malformed."""
        self._first_line, self.record_lines = first_line, []
        return next(self._reader)

    def _read_line(self) -> str:
        line = next(self._next_lines, None) if self.record_lines else self._first_line
        if line is None:
            raise CsvError("a quotation mark is never closed")
        self.record_lines.append(line)
        return line + "\n"


def parse_rows(source_name: str, lines: Iterable[str], delimiter: str, line_number: int = 1) -> Iterator[CsvRow]:
    """Yield the rows in `lines`, whose first has the number `line_number`. Blank lines are skipped.

    Raises:
        InputError: A quoted field is malformed. In TSV, which often has no quoting, such a quote is literal text.
    """
    lines = iter(lines)
    parser = CsvParser(delimiter, lines)
    is_tsv = delimiter == "\t"
    previous_field_count = 0
    line = next(lines, None)
    while line is not None:
        try:
            fields = parser.parse_record(line)
        except CsvError as error:
            if not is_tsv:
                raise InputError(source_name, line_number, f"has a malformed quoted field: {error}") from error
            fields = None
        record_lines = parser.record_lines
        if fields is None or (is_tsv and _has_merged_rows(record_lines, fields, previous_field_count)):
            if len(record_lines) > 1:
                log_warning("%s:%d: an unmatched quotation mark is read as text", source_name, line_number)
            # The last of several lines is parsed again, since it may start a correctly quoted field.
            literal_lines = record_lines[:-1] or record_lines
            for number, text in enumerate(literal_lines, line_number):
                if "\t" in text or text.strip():
                    yield number, text.split("\t")
            line_number += len(literal_lines)
            line = record_lines[-1] if len(record_lines) > 1 else next(lines, None)
        else:
            if len(fields) > 1 or "".join(fields).strip():
                previous_field_count = len(fields)
                yield line_number, fields
            line_number += len(record_lines)
            line = next(lines, None)


def _has_merged_rows(lines: list[str], fields: list[str], expected_field_count: int) -> bool:
    """Return whether two unrelated quotes joined TSV rows: the first and last lines are each a complete row."""
    first_line, last_line = lines[0], lines[-1]
    return (
        len(lines) > 1
        and first_line.count("\t") == last_line.count("\t") >= expected_field_count - 1
        and any("\t" in field for field in fields)
        and not last_line.startswith("\t")  # an indented line of a multiline cell
    )
