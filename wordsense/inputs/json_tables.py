"""JSON as a table. The rows are the top-level values, or the items of an array under a key.

A column is named by its dotted path: in `{"data": [{"user": {"bio": "..."}}]}` it is `data.user.bio`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from wordsense.errors import InputError
from wordsense.inputs.columns import (
    DEFAULT_ID_COLUMN,
    DEFAULT_TEXT_COLUMN,
    SAMPLE_ROW_COUNT,
    Record,
    collect_column_values,
    find_column,
    find_text_columns,
    format_columns,
    has_free_text,
    is_missing,
    is_prose,
    require_column,
    select_text_column,
)
from wordsense.inputs.json_values import LocatedObject, read_json_values
from wordsense.inputs.sources import Source

_MAX_OBJECT_DEPTH = 6  # levels of inner objects whose members become columns
_MAX_ARRAY_DEPTH = 3  # levels of nested arrays whose items can be the rows
_MAX_KEY_LENGTH = 100  # characters that an inner object's key adds to a column name
_INVALID_CHARACTER = re.compile("[\0\ud800-\udfff]")  # JSON escapes can encode NUL and lone surrogates


class JsonTable(NamedTuple):
    """The rows, and the names that the text and id columns have in them."""

    records: Iterable[Record]
    column: str | None
    id_column: str | None


class _RowSet(NamedTuple):
    """A sample of one possible choice of rows."""

    arrays: tuple[str, ...]  # the array columns that lead to the rows; empty for the top level
    values: dict[str, list[Any]]  # non-empty cells by column, except arrays that are row sets themselves
    is_string_array: bool = False

    def get_path(self, column: str) -> str:
        if self.is_string_array:  # its columns are the parent's
            return ".".join((*self.arrays[:-1], column))
        return ".".join((*self.arrays, column))

    def get_values_by_path(self) -> dict[str, list[Any]]:
        return {self.get_path(column): cells for column, cells in self.values.items()}

    def has_free_text(self) -> bool:
        return any(map(has_free_text, self.values.values()))


def read_json_table(source: Source, column: str | None, id_column: str | None = None) -> JsonTable:
    """Find the rows of a JSON or JSON Lines file.

    Args:
        source: The file.
        column: The text column's path, or its name if only one array has it. None selects it automatically.
        id_column: The id column's path or name. If the rows lack that name, they inherit it from an enclosing object.

    Raises:
        InputError: The file is malformed, `column` does not exist, or the text column is ambiguous.
    """
    records = (_create_record(source.name, line_number, value) for line_number, value in read_json_values(source))
    sample = list(islice(records, SAMPLE_ROW_COUNT))
    records = chain(sample, records)
    row_sets = list(_find_row_sets(source.name, sample))
    if len(row_sets) == 1:
        return JsonTable(records, column, id_column)

    locations = {each.get_path(name): (each, name) for each in row_sets for name in each.values}
    if column is None:
        path = _select_path(source.name, row_sets, is_envelope=len(sample) == 1)
    else:
        path = _resolve_path(source.name, locations, column)
    row_set, column = locations[path]
    if id_column and (id_path := find_column(row_set.get_values_by_path(), id_column)):
        id_column = locations[id_path][1]
    own_id_column = find_column(row_set.values, id_column or DEFAULT_ID_COLUMN)
    for array in row_set.arrays:
        records = _expand_array(source.name, records, array, None if own_id_column else id_column or DEFAULT_ID_COLUMN)
    return JsonTable(records, column, id_column)


def _find_row_sets(source_name: str, sample: Sequence[Record], arrays: tuple[str, ...] = ()) -> Iterator[_RowSet]:
    """Yield the row set of `sample`, and then those of the arrays in it."""
    values = collect_column_values(cells for _, cells in sample)
    items = {name: list(chain.from_iterable(cells)) for name, cells in values.items() if _are_row_arrays(cells)}
    if len(arrays) == _MAX_ARRAY_DEPTH:
        items = {}
    yield _RowSet(arrays, {name: cells for name, cells in values.items() if name not in items})
    for name, array_items in items.items():
        if objects := [item for item in array_items[:SAMPLE_ROW_COUNT] if isinstance(item, dict | list)]:
            item_sample = [_create_record(source_name, None, item) for item in objects]
            yield from _find_row_sets(source_name, item_sample, (*arrays, name))
        else:
            yield _RowSet((*arrays, name), {name: array_items[:SAMPLE_ROW_COUNT]}, is_string_array=True)


def _are_row_arrays(cells: Sequence[Any]) -> bool:
    """Return whether `cells` are arrays of rows or of texts, as opposed to one sentence's tokens or tagged tokens."""
    if not all(isinstance(cell, list) for cell in cells):
        return False
    items = list(islice(chain.from_iterable(cells), SAMPLE_ROW_COUNT))
    if any(isinstance(item, dict) for item in items):
        return True
    prose_count = sum(any(map(is_prose, item)) if isinstance(item, list) else is_prose(item) for item in items)
    return 2 * prose_count > sum(not is_missing(item) for item in items)


def _select_path(source_name: str, row_sets: list[_RowSet], is_envelope: bool) -> str:
    """Return and log the path of the text column. Raise if several row sets have a plausible one.

    `is_envelope` says that the top level is a single object, as in an API response.
    """
    top_level, *nested = row_sets
    # A column that is plausible only by name, such as `hashtags.text` or an envelope's `"message": "OK"`, gives way.
    plausible = [each for each in nested if each.has_free_text()]
    if top_level.has_free_text() or (find_text_columns(top_level.values) and not (is_envelope and plausible)):
        plausible.insert(0, top_level)
    if not plausible:
        plausible = [
            each for each in nested if find_text_columns(each.values) or find_column(each.values, DEFAULT_TEXT_COLUMN)
        ]
    values = {
        path: cells
        for each in plausible or row_sets
        for path, cells in each.get_values_by_path().items()
        if path != each.get_path(DEFAULT_ID_COLUMN)
    }
    default_path = plausible[0].get_path(DEFAULT_TEXT_COLUMN) if len(plausible) == 1 else DEFAULT_TEXT_COLUMN
    return select_text_column(source_name, values, default_path)


def _resolve_path(source_name: str, locations: Mapping[str, tuple[_RowSet, str]], column: str) -> str:
    """Return the path that `column` is, or that it abbreviates."""
    if (path := find_column(locations, column)) is not None:
        return path
    paths = [path for path, (_, name) in locations.items() if find_column([name], column)]
    if len(paths) > 1:
        cause = f"has several columns named {format_columns([column])}; pass a path as --column: "
        raise InputError(source_name, None, cause + format_columns(paths))
    return paths[0] if paths else require_column(source_name, locations, column)


def _expand_array(
    source_name: str, records: Iterable[Record], array: str, inherited_id_column: str | None
) -> Iterator[Record]:
    """Yield a record for each item of the column `array`. A record that lacks that column gives one empty row."""
    for line_number, cells in records:
        items = cells.get(array)
        items = items if isinstance(items, list) else [items]
        id_name = find_column(cells, inherited_id_column) if inherited_id_column else None
        parent_id = cells.get(id_name)
        # In `{"id": [...], "text": [...]}` the ids are a parallel array.
        is_parallel = isinstance(parent_id, list) and len(parent_id) == len(items)
        for index, item in enumerate(items):
            item_line_number, item_cells = _create_record(source_name, line_number, item, array)
            if id_name is not None:
                item_cells.setdefault(id_name, parent_id[index] if is_parallel else parent_id)
            yield item_line_number, item_cells


def _create_record(
    source_name: str, line_number: int | None, value: Any, string_column: str = DEFAULT_TEXT_COLUMN
) -> tuple[int | None, dict[str, Any]]:
    """Convert a row to a record. An array's columns are `1`, `2` and so on; a string's or null's is `string_column`."""
    if isinstance(value, LocatedObject):
        line_number = value.line_number
    if value is None or isinstance(value, str):
        value = {string_column: value}
    elif isinstance(value, list):
        value = {str(position): item for position, item in enumerate(value, 1)}
    elif not isinstance(value, dict):
        raise InputError(source_name, line_number, 'expected a string or an object, such as {"text": "..."}')
    return line_number, dict(_flatten_object(value, "", _MAX_OBJECT_DEPTH))


def _flatten_object(members: dict[str, Any], prefix: str, remaining_depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in members.items():
        if isinstance(value, list):
            yield prefix + key, [_replace_invalid_characters(item) for item in value]
        else:
            yield prefix + key, _replace_invalid_characters(value)
        if isinstance(value, dict) and remaining_depth:
            yield from _flatten_object(value, f"{prefix}{key[:_MAX_KEY_LENGTH]}.", remaining_depth - 1)


def _replace_invalid_characters(value: Any) -> Any:
    return _INVALID_CHARACTER.sub("\ufffd", value) if isinstance(value, str) else value
