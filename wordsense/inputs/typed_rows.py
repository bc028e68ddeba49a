"""Rows of hand-typed files (questions and rated pairs), which allow comments and a delimiter per line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wordsense.errors import InputError
from wordsense.inputs.delimited import DELIMITER_DIRECTIVE, CsvError, CsvParser
from wordsense.inputs.sources import Source

_DELIMITERS = "\t|;,"  # in order of precedence; the fallback is a space
_COMMENT = re.compile(r"(^|[\s,;])#(\s.*)?$|^\s*\"?#.*")
_OPEN_QUOTED_FIELD = re.compile(r'(?:^|(?P<delimiter>[\t,;]))"(?:[^"]|"")*+$')
_EMPTY_ROW = re.compile(r"[\s,;|:\"=-]*")  # also matches the rule under a Markdown table's header
_SPACE_IN_HEADING = re.compile(r"(?<=[a-z]) (?=\d+\b|\()|(?<=correct) (?=answer)")  # `word 1`, `human (mean)`


class DelimitedRow(NamedTuple):
    """An unsplit row, with the name of its `source` and its line `number`."""

    source: str
    number: int
    text: str

    @property
    def delimiter(self) -> str:
        """The first delimiter that splits the row into at least three cells, or a space."""
        return next((each for each in _DELIMITERS if self.text.strip(each + " ").count(each) >= 2), " ")

    def cells(self, delimiter: str | None = None) -> list[str]:
        """Return the cells without trailing empty ones, split on `delimiter` if the row contains it."""
        delimiter = delimiter if delimiter and delimiter in self.text else self.delimiter
        text = " ".join(self.text.split()) if delimiter == " " else re.sub(r"[^\S\t]+", " ", self.text)
        try:
            cells = [field.strip(" ,;\t") for field in CsvParser(delimiter, strict=False).parse_record(text)]
        except CsvError as error:
            raise self.error(str(error)) from error
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def fields(self) -> list[str]:
        """Return the non-empty cells."""
        return [cell for cell in self.cells() if cell]

    def headings(self) -> list[str]:
        """Return the cells as normalized column names: lowercase words separated by single spaces."""
        text = self.text.lower()
        if self.delimiter == " ":
            text = _SPACE_IN_HEADING.sub("_", text)
        return [" ".join(re.findall(r"[^\W_]+", cell)) for cell in self._replace(text=text).cells()]

    def error(self, cause: str) -> InputError:
        """Return an error that names this row's file and line."""
        return InputError(self.source, self.number, cause)


def read_rows(source: Source) -> Iterator[DelimitedRow]:
    """Yield every row except blank lines and `#` comments. A line break in a quoted cell becomes a space.

    Raises:
        InputError: A quoted cell is never closed.
    """
    numbered_lines = enumerate(source.lines(), 1)
    next_lines = (line for _, line in numbered_lines)
    for line_number, line in numbered_lines:
        text = _COMMENT.sub("", line).strip(" ")
        if text.count('"') % 2 and (open_field := _OPEN_QUOTED_FIELD.search(text)):
            parser = CsvParser(open_field["delimiter"] or ",", next_lines, strict=False)
            try:
                parser.parse_record(text)
            except CsvError as error:
                raise InputError(source.name, line_number, str(error)) from error
            text = " ".join(parser.record_lines)
        if not _EMPTY_ROW.fullmatch(text) and not DELIMITER_DIRECTIVE.match(text):
            yield DelimitedRow(source.name, line_number, text)
