"""Tables in memory: pandas and Polars data frames, and iterables of dictionaries. Neither library is imported."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from wordsense.errors import WordsenseError
from wordsense.inputs.columns import is_missing

_LIBRARIES = ("pandas", "polars")


def get_frame_library(table: object) -> str | None:
    """Return `pandas` or `polars` if `table` is an instance of that library's DataFrame, and otherwise None."""
    libraries = (base.__module__.partition(".")[0] for base in type(table).__mro__ if base.__name__ == "DataFrame")
    return next((library for library in libraries if library in _LIBRARIES), None)


def iterate_records(table: Any) -> Iterator[dict[Any, Any]]:
    """Yield each row as a dictionary by column name, with None for every missing value.

    Raises:
        WordsenseError: `table` is not a supported type, or has duplicate column names.
    """
    for index, row in enumerate(_get_rows(table)):
        if not isinstance(row, Mapping):
            raise WordsenseError(f"each row must be a dictionary, but row {index} is of type {type(row).__name__}")
        yield {column: None if is_missing(cell) else cell for column, cell in row.items()}


def _get_rows(table: Any) -> Iterable[Any]:
    library = get_frame_library(table)
    if library == "pandas":
        if not table.columns.is_unique:
            raise WordsenseError(f"the frame has two columns named {table.columns[table.columns.duplicated()][0]!r}")
        return table.to_dict("records")
    if library == "polars":
        return table.iter_rows(named=True)
    if isinstance(table, str | bytes | Mapping) or not isinstance(table, Iterable):
        type_name = type(table).__name__
        hint = ": call its collect() first" if type_name == "LazyFrame" else ""
        raise WordsenseError(
            f"a table must be a pandas or Polars DataFrame or a list of dictionaries, not a {type_name}{hint}"
        )
    return table
