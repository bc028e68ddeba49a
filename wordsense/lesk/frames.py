"""Predictions for a table in memory, as a table of the same kind."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from wordsense.inputs.columns import is_same_name, read_cells
from wordsense.inputs.frames import get_frame_library, iterate_records
from wordsense.lesk.documents import read_row_documents
from wordsense.lesk.options import PredictionOptions
from wordsense.lesk.pipeline import Pipeline
from wordsense.lesk.types import Prediction
from wordsense.report import Row
from wordsense.text.document import Document, TargetQuery

# The types are declared, so that a frame's do not depend on its content. `row_id` is of the caller's type.
_COLUMNS: dict[str, type | None] = {
    "row": int, "row_id": None, "word": str, "lemma": str, "pos": str,
    "sentence": int, "index": int, "start": int, "end": int,
    "rank": int, "key": str, "synset": str, "offset": int, "definition": str, "score": float,
    "lemmas": str, "supersense": str, "hypernyms": str, "ili": str, "evidence": str,
    "candidates": int, "problem": str, "text": str,
}  # fmt: skip
_NULLABLE_INTEGERS = ("rank", "offset")  # pandas would otherwise convert these to floats


def predict_table(
    pipeline: Pipeline, rows: Any, column: Any, id_column: Any, query: TargetQuery, options: PredictionOptions
) -> Any:
    library, language = get_frame_library(rows), pipeline.language
    texts = read_cells(
        "the table", ((None, record) for record in iterate_records(rows)), column, id_column, keep_empty=True
    )
    if library == "pandas" and id_column is None and not any(is_same_name(name, "id") for name in rows.columns):
        labels = rows.index.tolist()
        texts = (cell._replace(id=labels[cell.row]) for cell in texts)
    documents = (
        document
        for cell in texts
        for document in read_row_documents(cell, Document("table", query=query, number=cell.row), language)
    )
    columns = {name: kind for name, kind in _COLUMNS.items() if name != "evidence" or options.explain}
    flat = [
        {name: row.get(name) for name in columns}
        for _, prediction, _ in pipeline.predict(documents, options)
        for row in _flatten_prediction(prediction)
    ]
    return flat if library is None else _make_frame(library, flat, columns)


def _flatten_prediction(prediction: Prediction) -> Iterator[Row]:
    """Yield a row for each sense, or one row with the problem."""
    row: Row = dict(prediction.row())
    if not row["senses"]:
        yield row
    for rank, sense in enumerate(row["senses"], 1):
        lists = {name: " ".join(value) for name, value in sense.items() if isinstance(value, list)}
        yield row | sense | lists | {"rank": rank}


def _make_frame(library: str, rows: list[Row], columns: dict[str, type | None]) -> Any:
    """The caller has already imported `library`."""
    frame, values = import_module(library).DataFrame, {name: [row[name] for row in rows] for name in columns}
    if library == "polars":
        return frame(values, schema=columns, strict=False)
    numbers = {name: kind for name, kind in columns.items() if kind in (int, float)}
    texts = {name: object for name, kind in columns.items() if kind is str and not rows}
    return frame(values).astype(numbers | texts | dict.fromkeys(_NULLABLE_INTEGERS, "Int64"))
