"""Streaming output of predictions, in memory that is independent of the input's length."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple, TextIO

from wordsense.output.csv import format_csv_lines, write_csv
from wordsense.output.json import encode_json, encode_predictions
from wordsense.output.senses import format_predictions
from wordsense.output.table import escape_controls, format_settings, get_line_width, write_settings
from wordsense.report import Report, Row

if TYPE_CHECKING:  # importing this would load numpy at start-up
    from wordsense.lesk.types import Prediction

_CSV_COLUMNS = """word lemma pos sentence index start end key synset offset definition score
    senses candidates problem id source method line row row_id text lemmas supersense hypernyms ili""".split()


class PredictFormat(StrEnum):
    table = "table"
    json = "json"
    jsonl = "jsonl"
    csv = "csv"
    key = "key"
    html = "html"


class Note(NamedTuple):
    """A message for standard error, in place of a row that the key format cannot represent."""

    message: str


class PredictionFormatter:
    """Formats predictions in any format but HTML. It pickles, so that workers can call `format_rows`."""

    def __init__(self, settings: Row, output_format: PredictFormat, terminal: bool) -> None:
        self._settings, self._format = Report(settings, []).settings, output_format
        self._is_terminal, self._width = terminal, get_line_width()
        self._sense_prefixes: dict[str, str] = {}

    def format_rows(self, predictions: Iterable[Prediction]) -> Iterator[str | Note]:
        """Yield the text for each prediction or, in the table format, for each sentence."""
        method = self._settings["method"]
        match self._format:
            case PredictFormat.table:
                return format_predictions(predictions, self._settings["level"], self._is_terminal, self._width)
            case PredictFormat.json:
                return encode_predictions(predictions, "}", self._sense_prefixes)
            case PredictFormat.jsonl:
                return encode_predictions(predictions, f', "method": {encode_json(method)}}}\n', self._sense_prefixes)
            case PredictFormat.csv:
                return format_csv_lines(_flatten_predictions(predictions, method), _CSV_COLUMNS)
            case _:
                return map(_format_key_line, predictions)

    def write(self, rows: Iterable[str | Note], file: TextIO, print_note: Callable[[str], None]) -> None:
        """Write `format_rows` with the format's header and footer, and pass each `Note` to `print_note`."""
        lines = _divert_notes(rows, print_note)
        lines = chain(list(islice(lines, 1)), lines)  # write no header if reading the first row raises
        if self._format == PredictFormat.json:
            file.write(f'{{"settings": {encode_json(self._settings)}, "results": [')
            lines = chain((f"{',' if index else ''}\n{line}" for index, line in enumerate(lines)), ["\n]}\n"])
        elif self._format == PredictFormat.csv:
            write_csv([], _CSV_COLUMNS, file)
        file.writelines(lines)
        if self._format == PredictFormat.table:
            write_settings(self._settings, file)
        elif self._format == PredictFormat.key:
            print_note(format_settings(self._settings))
        file.flush()


def _divert_notes(rows: Iterable[str | Note], print_note: Callable[[str], None]) -> Iterator[str]:
    for row in rows:
        if isinstance(row, str):
            yield row
        else:
            print_note(row.message)


def _format_key_line(prediction: Prediction) -> str | Note:
    if not prediction.senses:
        return Note(f"{prediction.id}: {prediction.problem}")
    return escape_controls(f"{prediction.id} {' '.join(sense.key for sense in prediction.senses)}") + "\n"


def _flatten_predictions(predictions: Iterable[Prediction], method: str) -> Iterator[Row]:
    """Merge the top sense's fields into each row, with its lists joined by spaces."""
    for prediction in predictions:
        row: Row = prediction.row() | {"method": method}
        if row["senses"]:
            top_sense = row["senses"][0]
            row |= top_sense | {name: " ".join(top_sense[name]) for name in ("lemmas", "hypernyms")}
        yield row
