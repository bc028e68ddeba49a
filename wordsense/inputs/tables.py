"""Table files: the entry point for every table format, and the records of CSV and TSV."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from wordsense.errors import InputError, quote_excerpt
from wordsense.inputs.columns import SAMPLE_ROW_COUNT, Cell, Record, read_cells
from wordsense.inputs.delimited import DELIMITER_DIRECTIVE, CsvRow, parse_rows
from wordsense.inputs.headers import find_header_index, get_common_field_count, has_column, is_header, make_column_names
from wordsense.inputs.json_tables import read_json_table
from wordsense.inputs.log import defer_warnings, log_warning
from wordsense.inputs.sources import Source

_SAMPLE_LENGTH = 1 << 18  # characters that delimiter detection inspects
_DELIMITERS = ",\t;|"  # in order of precedence
_IDENTIFIER_ROW = re.compile(r'[\w"]*(?:[,;|\t][\w"]+)+')  # such as `id,text`
_LINES_HINT = "for one text per line, pass --input-format text --split-lines"


def read_table_cells(
    table_format: str, source: Source, column: str | None, id_column: str | None = None, *, no_header: bool = False
) -> Iterator[Cell]:
    """Yield the text cell of each row that has one.

    Args:
        table_format: `csv`, `tsv` or `jsonl`.
        source: The file.
        column: The text column, or None to select it automatically.
        id_column: The id column, or None for `id`.
        no_header: Whether the first row of CSV or TSV is data. The columns are then named `1`, `2` and so on.

    Raises:
        InputError: The file is malformed, or its header or text column is ambiguous.
    """
    if table_format == "jsonl":
        records, column, id_column = read_json_table(source, column, id_column)
    else:
        records = read_delimited_records(source, column, is_tsv=table_format == "tsv", no_header=no_header)
    yield from read_cells(source.name, records, column, id_column)


def is_header_line(line: str, column: str | None) -> bool:
    """Return whether `line` names `column`, or is only column names that include `text`, such as `id,text`."""
    return has_column(re.split(r'[,;|\t"]', line), column) and bool(column or _IDENTIFIER_ROW.fullmatch(line))


def read_delimited_records(
    source: Source, column: str | None, *, is_tsv: bool = False, no_header: bool = False
) -> Iterator[Record]:
    """Yield the data rows of a CSV or TSV file. `column` helps to identify the delimiter and the header."""
    head, source = source.peek(_SAMPLE_LENGTH)
    if directive := DELIMITER_DIRECTIVE.match(head):
        delimiter, skipped_line_count = directive[1], directive[0].count("\n") + 1
    elif is_tsv and ("\t" in head or not _IDENTIFIER_ROW.fullmatch(head.partition("\n")[0])):
        delimiter, skipped_line_count = "\t", 0
    else:  # including a .tsv file that a spreadsheet saved with commas
        delimiter = max(_DELIMITERS, key=lambda candidate: _score_delimiter(head, candidate, column, no_header))
        skipped_line_count = 0
    rows = parse_rows(source.name, islice(source.lines(), skipped_line_count, None), delimiter, skipped_line_count + 1)
    sample = list(islice(rows, SAMPLE_ROW_COUNT))
    if not sample:
        return
    if no_header:
        yield from _label_by_position(source.name, chain(sample, rows), len(sample[0][1]), delimiter)
    else:
        header_index = _locate_header(source.name, sample, column)
        names = make_column_names(sample[header_index][1])
        yield from _label_by_name(source.name, chain(sample[header_index + 1 :], rows), names, delimiter)


def _score_delimiter(head: str, delimiter: str, column: str | None, no_header: bool) -> tuple[bool, bool, float]:
    """Return a sort key: the header has `column`; it has several fields; the proportion of rows that match it."""
    lines = head[:_SAMPLE_LENGTH].split("\n")
    rows: list[list[str]] = []
    unparsed_count = 0
    with defer_warnings():  # a trial parse reports nothing
        try:
            rows.extend(fields for _, fields in parse_rows("", lines, delimiter))
        except InputError:
            may_end_inside_field = len(head) >= _SAMPLE_LENGTH and len(rows) > 1
            unparsed_count = 0 if may_end_inside_field else len(lines)
    if not rows:
        return False, False, 0
    if no_header:
        is_named, field_count = False, get_common_field_count(rows)
    else:
        rows = rows[find_header_index(rows[:SAMPLE_ROW_COUNT], column) :]
        is_named, field_count = has_column(rows[0], column), len(rows[0])
    matching_count = sum(len(fields) == field_count for fields in rows)
    return is_named, field_count > 1, matching_count / (len(rows) + unparsed_count)


def _locate_header(source_name: str, sample: list[CsvRow], column: str | None) -> int:
    """Return the header's index in `sample`, and log any title above it. Raise if it may be a row of data."""
    rows = [fields for _, fields in sample]
    index = find_header_index(rows, column)
    line_number, header = sample[index]
    if column is None and not is_header(header, rows[index + 1 :]):
        cause = (
            f"{quote_excerpt(max(header, key=len).strip())} may be data or a column name: pass --no-header if the file "
            f"has no header, or else name the text column with --column ({_LINES_HINT})"
        )
        raise InputError(source_name, line_number, cause)
    if any(field.strip() for fields in rows[:index] for field in fields):
        log_warning("%s: the header is line %d; the lines above it are skipped", source_name, line_number)
    return index


def _label_by_name(source_name: str, rows: Iterable[CsvRow], names: list[str], delimiter: str) -> Iterator[Record]:
    for row_index, (line_number, fields) in enumerate(rows):
        if any(map(str.strip, fields[len(names) :])):
            cause = f"has {len(fields)} fields but the header has {len(names)}; quote text that contains {delimiter!r}"
            raise InputError(source_name, line_number, cause)
        cells = dict(zip(names, fields, strict=False))
        # Callers take the column names from the records, so the first one has them all, even if its row is short.
        yield line_number, cells if row_index else dict.fromkeys(names, "") | cells


def _label_by_position(source_name: str, rows: Iterable[CsvRow], field_count: int, delimiter: str) -> Iterator[Record]:
    names = [str(position) for position in range(1, field_count + 1)]
    for line_number, fields in rows:
        if len(fields) != field_count and any(map(str.strip, fields)):
            cause = (
                f"has {len(fields)} field(s) but the first row has {field_count}; "
                f"quote text that contains {delimiter!r} ({_LINES_HINT})"
            )
            raise InputError(source_name, line_number, cause)
        yield line_number, dict(zip(names, fields, strict=False))
