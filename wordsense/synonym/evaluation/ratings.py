"""Read word pairs with human similarity ratings."""

import re
from typing import NamedTuple

from wordsense.errors import InputError, quote_excerpt
from wordsense.inputs.sources import Source
from wordsense.inputs.typed_rows import DelimitedRow, read_rows

_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_MISSING_VALUES = ("", "na", "n/a", "#n/a", "nan", "null", "-", "?")
_WORD_COLUMN = re.compile(r"(word|term|item|w) ?[12ab]?|(first|second)( word)?|left|right")
_SCORE_COLUMN = re.compile(r"\b(score|sim|similarity|simlex\d*|relatedness|rating|human|gold|mean|average|avg)\b")
_NON_SCORE_COLUMN = re.compile(r"\b(sd|std|stdev|deviation|variance|id|index|no|number|count)\b|^$")
_MEN_POS_SUFFIX = re.compile(r"-[nvj]$", re.IGNORECASE)  # in the lemma form of MEN: `sun-n`


class Ratings(NamedTuple):
    pairs: list[tuple[str, str, float]]
    unrated_lines: list[int]  # the lines that have two words but no score
    score_column: str | None  # its name, if there is a header


class _Layout(NamedTuple):
    left_column: int
    right_column: int
    score_column: int
    column_count: int


def read_pairs(source: Source, score_column: str | None = None) -> Ratings:
    """Read two words and a score from each line. The header determines the columns, or else the first pair does."""
    header, rows = _split_header(source)
    first_pair = next(row for row in rows if _is_pair(row))
    delimiter = first_pair.delimiter
    if header:
        layout = _infer_layout_from_header(header, [row.cells(delimiter) for row in rows], score_column)
    elif score_column:
        raise InputError(source.name, None, f"has no header, so no column is named {quote_excerpt(score_column)}")
    else:
        layout = _infer_layout_from_pair(first_pair)

    pairs, unrated_lines = [], []
    for row in rows:
        cells = row.cells(delimiter)
        if not header and delimiter == "\t":  # tabs may be repeated to align the columns
            cells = [cell for cell in cells if cell]
        if len(cells) > layout.column_count:
            reference = "header" if header else "first pair"
            cause = f"has more fields ({len(cells)}) than the {reference} ({layout.column_count})"
            raise row.error(f"{cause}; quote a score with a decimal comma, or a phrase with spaces")
        cells += [""] * (layout.column_count - len(cells))
        left, right, score = cells[layout.left_column], cells[layout.right_column], cells[layout.score_column]
        has_score_cell = header or score or row.text.count(delimiter) >= 2  # two words alone could be a title
        if left and right and _NUMBER.fullmatch(score):
            pairs.append((left, right, float(score.replace(",", "."))))
        elif left and right and score.lower() in _MISSING_VALUES and has_score_cell:
            unrated_lines.append(row.number)
        else:
            raise row.error(
                f"expected two words and a score, found {quote_excerpt(row.text)} (start a title or comment with #)"
            )
    if all(_MEN_POS_SUFFIX.search(word) for pair in pairs for word in pair[:2]):
        pairs = [(_MEN_POS_SUFFIX.sub("", left), _MEN_POS_SUFFIX.sub("", right), score) for left, right, score in pairs]
    return Ratings(pairs, unrated_lines, header.headings()[layout.score_column] if header else None)


def _split_header(source: Source) -> tuple[DelimitedRow | None, list[DelimitedRow]]:
    """Return the header, if any, and the data rows. Titles are skipped, but not rows that could be malformed pairs."""
    rows = list(read_rows(source))
    first_pair_index = next((index for index, row in enumerate(rows) if _is_pair(row)), None)
    if first_pair_index is None:
        raise InputError(source.name, None, "has no lines with two words and a score")
    delimiter, field_count = rows[first_pair_index].delimiter, len(rows[first_pair_index].fields())
    candidates = [index for index in range(first_pair_index) if _count_known_names(rows[index])]
    # A later row with fewer known column names is a pair without a score, such as `word,term,`.
    header_index = max(
        reversed(candidates),
        key=lambda index: (rows[index].delimiter == delimiter, _count_known_names(rows[index])),
        default=-1,
    )
    if candidates and rows[header_index].delimiter == delimiter and len(rows[header_index].headings()) >= 3:
        return rows[header_index], rows[header_index + 1 :]
    leading_rows = rows[header_index + 1 : first_pair_index]
    possible_pairs = [row for row in leading_rows if 1 < len(row.cells(delimiter)) <= field_count + 1]
    return None, possible_pairs + rows[first_pair_index:]


def _count_known_names(row: DelimitedRow) -> int:
    return sum(bool(_WORD_COLUMN.fullmatch(name) or _SCORE_COLUMN.search(name)) for name in row.headings())


def _is_pair(row: DelimitedRow) -> bool:
    """WordSim-353's header numbers its raters, so it also has two words and a number."""
    is_number = [bool(_NUMBER.fullmatch(field)) for field in row.fields()]
    return any(is_number) and is_number.count(False) >= 2 and _count_known_names(row) < 3


def _infer_layout_from_header(header: DelimitedRow, rows: list[list[str]], score_column: str | None) -> _Layout:
    names = header.headings()
    numeric_columns, text_columns = [], []
    for column in range(len(names)):
        values = [row[column] for row in rows if column < len(row) and row[column].lower() not in _MISSING_VALUES]
        if values:
            is_numeric = 2 * sum(bool(_NUMBER.fullmatch(value)) for value in values) >= len(values)
            (numeric_columns if is_numeric else text_columns).append(column)
    word_columns = [column for column in text_columns if _WORD_COLUMN.fullmatch(names[column])]
    if len(word_columns) < 2:
        word_columns = text_columns
    if len(word_columns) < 2 or not numeric_columns:
        raise header.error("expected two columns of words and a column of scores")

    if score_column:
        normalized = header._replace(text=f'"{score_column}"').headings()
        score_columns = [column for column in numeric_columns if [names[column]] == normalized]
    else:
        candidates = [column for column in numeric_columns if not _NON_SCORE_COLUMN.search(names[column])]
        score_columns = [column for column in candidates if _SCORE_COLUMN.search(names[column])] or candidates
    if len(score_columns) != 1:
        numeric_names = ", ".join(names[column] for column in numeric_columns if names[column])
        raise header.error(f"select the column of scores with --score-column; the numeric columns are: {numeric_names}")
    return _Layout(word_columns[0], word_columns[1], score_columns[0], len(names))


def _infer_layout_from_pair(row: DelimitedRow) -> _Layout:
    """Use the first two words, and the first number after them or else the last one before."""
    cells = row.fields() if row.delimiter == "\t" else row.cells()
    numeric_columns = [column for column, cell in enumerate(cells) if _NUMBER.fullmatch(cell)]
    left, right, *_ = (column for column, cell in enumerate(cells) if cell and column not in numeric_columns)
    score = next((column for column in numeric_columns if column > right), numeric_columns[-1])
    if row.delimiter == "," and re.fullmatch(r"-?\d+,\d+", ",".join(cells[score : score + 2])):
        cause = f"{cells[score]},{cells[score + 1]} may be one number or two"
        raise row.error(f"{cause}; write it with a decimal point, or add a header that names each column")
    return _Layout(left, right, score, len(cells))
