"""Reading glossary files."""

import pytest

from wordsense import InputError
from wordsense.inputs.sources import Source
from wordsense.inventory.glossary.rows import read_file_rows

GLOSSARY = "word,sense\ncafé,coffee-shop\n"


def read_senses(source):
    return [(row.word, row.sense) for row in read_file_rows(source)]


def test_glossary_is_utf8_regardless_of_input_encoding(write):
    assert read_senses(Source.from_file(write(GLOSSARY), "cp1252")) == [("café", "coffee-shop")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_non_utf8_glossary_error_does_not_suggest_encoding_option(write, encoding):
    with pytest.raises(InputError) as caught:
        read_senses(Source.from_file(write(GLOSSARY.encode(encoding)), encoding))
    assert caught.value.cause == "is not utf-8 text; a glossary must be saved as UTF-8"


@pytest.mark.parametrize(
    "content",
    [
        '{"version": 2, "terms": [{"word": "zib", "sense": "one"}, {"word": "zob", "sense": "two"}]}',
        'word\tsense\tdefinition\nzib\tone\t"a bird\nzob\ttwo\ta nail of 2"\n',
    ],
    ids=["rows under a key", "stray quote"],
)
def test_glossary_shares_the_table_readers(content):
    assert read_senses(Source.from_text(content)) == [("zib", "one"), ("zob", "two")]


def read_count(text):
    [row] = read_file_rows(Source.from_text(f"word;sense;count\nzib;one;{text}\n"))
    return row.count


@pytest.mark.parametrize("text", ["1200", "1,200", "1 200", "1200.0", "1.200E+03", "12e2"])
def test_count_accepts_spreadsheet_number_formats(text):
    assert read_count(text) == 1200


@pytest.mark.parametrize("text", ["1.000", "1.5", "-1", "1e9", "1e999", "NaN"])
def test_count_rejects_ambiguous_fractional_and_out_of_range_values(text):
    with pytest.raises(InputError, match="text:2: count must be a whole number"):
        read_count(text)
