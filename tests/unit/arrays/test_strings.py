"""String tables."""

import pickle

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordsense.arrays.strings import StringTable, merge_sorted_strings, pack_lines, unpack_lines


def test_string_longer_than_table_width_is_not_found():
    table = StringTable.from_strings(["bank", "café"])
    assert table.get_ids(["café", "bank", "caféteria", "", "zoo", "\ud800"]).tolist() == [1, 0, -1, -1, -1, -1]
    assert unpack_lines(pack_lines([])) == []
    assert unpack_lines(pack_lines(["é", "b"])) == ["é", "b"]


def test_ids_follow_utf8_byte_order():
    table = StringTable.from_strings(["é", "bank", "b", "Z", "bank"])
    assert table.get_strings(np.arange(len(table))) == ["Z", "b", "bank", "é"]
    assert [table.get_id(string) for string in ("b", "ba", "bank", "banks", "é")] == [1, -1, 2, -1, 3]
    assert pickle.loads(pickle.dumps(table)).get_string(3) == "é"


@given(st.sets(st.text("abé", min_size=1, max_size=3), min_size=1), st.text("abé", max_size=4))
def test_lookup_and_prefix_search_match_a_list(strings, query):
    table, expected = StringTable.from_strings(strings), sorted(strings)
    assert table.get_id(query) == (expected.index(query) if query in strings else -1)
    assert table.has_prefix(query) == any(string.startswith(query) for string in strings)


def test_merge_returns_union_and_new_indices():
    merged = merge_sorted_strings(np.array([b"b", b"d"]), np.array([b"a", b"b", b"long"]))
    assert [array.tolist() for array in merged] == [[b"a", b"b", b"d", b"long"], [1, 2], [0, 1, 3]]
