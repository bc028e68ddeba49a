"""Format detection, and the path from a file to documents and predictions."""

import csv
import io
import logging
import shutil
import zipfile

import pytest
from helpers import FIXTURES, get_cli_results
from hypothesis import given
from hypothesis import strategies as st

from wordsense import InputError, WordsenseError
from wordsense.lesk.documents import MAX_TOKEN_LENGTH, read_file_documents
from wordsense.lesk.options import InputOptions
from wordsense.text.document import TargetQuery

FRENCH = "Le chat dort sur le canapé, et les enfants jouent dans la cour de la maison."
BOOK = """The Project Gutenberg eBook of Chores

Title: Hard work

*** START OF THE PROJECT GUTENBERG EBOOK CHORES ***

The work was done.

*** END OF THE PROJECT GUTENBERG EBOOK CHORES ***

You may copy this work. Subscribe to our newsletter to hear about new eBooks.
"""


@pytest.fixture
def get_warnings(caplog):
    with caplog.at_level(logging.WARNING, "wordsense"):
        yield lambda: "\n".join(caplog.messages)


@pytest.fixture(scope="session")
def read_documents(classic):
    return lambda path, **options: list(
        read_file_documents(path, TargetQuery(), classic.pipeline.language, InputOptions(**options))
    )


def get_sentence_texts(documents):
    return [sentence.get_text() for document in documents for sentence in document.sentences]


def format_csv(rows, delimiter=","):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("page.html", ["Loans", "The bank approved my loan.", "Fish & chips at the café."]),
        ("article.xml", ["Loans", "The bank approved my loan.", "Fish & chips."]),
        ("notes.md", ["2024", "1 Getting started", "The bank approved my loan.", "Fish & chips."]),
    ],
)
def test_markup_yields_visible_text_with_file_offsets(classic, read_documents, name, expected):
    content = (FIXTURES / name).read_text("utf-8")
    assert get_sentence_texts(read_documents(FIXTURES / name)) == expected
    predictions = list(classic.predict_files(FIXTURES / name, ["bank", "approve", "fish"]))
    assert [content[p.start : p.end] for p in predictions] == ["bank", "approved", "Fish"]
    assert [p.line for p in predictions] == [content.count("\n", 0, p.start) + 1 for p in predictions]


_FILLER = st.sampled_from(
    ["<br/>", "<b>", "</b>", "<p>", "&amp;", "&eacute;", "<!-- dog -->", "\n", ". ", "cat " * 400]
)


@pytest.mark.parametrize("name", ["a.html", "a.xml", "a.txt"])
@given(st.lists(_FILLER | st.just(" dog "), max_size=25))
def test_offsets_and_lines_map_back_through_any_markup(read_documents, tmp_path_factory, name, parts):
    (path := tmp_path_factory.getbasetemp() / name).write_text(content := "".join(parts))
    locations = [
        (start, sentence.offset_map.get_line(start))
        for document in read_documents(path)
        for sentence in document.sentences
        for word, start in zip(sentence.words, sentence.get_file_offsets(), strict=True)
        if word == "dog"
    ]
    starts = [len("".join(parts[:i])) + 1 for i, part in enumerate(parts) if part == " dog "]
    assert locations == [(start, content.count("\n", 0, start) + 1) for start in starts]


def test_embedded_tags_and_entities_are_removed(classic, write):
    text = "A good film.<br /><br />The \x1b[1;32m<i>plot</i> &amp; the cast&nbsp;shine if a < b"
    in_cell = classic.predict_files(write(format_csv([["text"], [text]]), "a.csv"), pos="noun")
    for predictions in (
        classic.predict(text, pos="noun"),
        list(classic.predict_files(write(text), pos="noun")),
        list(in_cell),
    ):
        assert (
            {"film", "plot"}
            <= {text[p.start : p.end] for p in predictions}
            <= {"film", "plot", "cast", "shine", "good"}
        )
        assert predictions[-1].text == "The plot & the cast shine if a < b"


def test_conllu_tokens_and_tags_are_used(extended, write):
    predictions = list(extended.predict_files(FIXTURES / "tagged.conllu"))
    assert [(p.word, p.pos, p.line) for p in predictions] == [
        *[("Dogs", "n", 3), ("fly", "v", 4), ("kites", "n", 5)],
        *[("Dogs", "v", 11), ("fly", "n", 12)],
    ]


@pytest.mark.parametrize(("keep", "count"), [(False, 1), (True, 3)])
def test_gutenberg_boilerplate_is_removed_by_default(classic, write, get_warnings, keep, count):
    predictions = list(classic.predict_files(write(BOOK), "work", keep_boilerplate=keep))
    assert [BOOK[p.start : p.end] for p in predictions] == ["work"] * count
    assert ("skipped Project Gutenberg" in get_warnings()) != keep


def test_text_before_gutenberg_header_is_kept(read_documents, write):
    assert get_sentence_texts(read_documents(write("My diary.\n\n" + BOOK))) == ["My diary.", "The work was done."]


def test_unpunctuated_lines_are_sentences(classic, read_documents, write, get_warnings):
    lines = ["printer jam on floor two", "reset my password", "the bank feed is late again today"]
    path = write(text := "\n".join(lines))
    assert get_sentence_texts(read_documents(path)) == lines
    assert "each line is read as a sentence" in get_warnings()
    assert get_sentence_texts(read_documents(path, input_format="text")) == [" ".join(lines)]
    assert classic.predict(text, "bank")[0].text == lines[2]
    assert classic.predict("a river\nthe bank", "bank", split_lines=True)[0].text == "the bank"
    assert classic.predict("a river\nthe bank", "bank")[0].text == "a river the bank"


def test_foreign_file_has_problems_and_foreign_string_raises(classic, write):
    predictions = list(classic.predict_files(write(f"{FRENCH} " * 900), "chat"))
    assert [(p.problem, p.senses) for p in predictions] == [("the text is not in English", [])] * 900
    with pytest.raises(WordsenseError, match="the text is not in English"):
        classic.predict(FRENCH)


def test_foreign_row_or_line_has_a_problem(classic, write):
    texts = ["the dog", FRENCH, "Кошка спит на диване, а дети играют во дворе.", "the chat"]
    table, lines = write(format_csv([["text"], *zip(texts)]), "a.csv"), write("\n".join(texts))
    predictions = list(classic.predict_files(table))
    assert [(p.row_number, p.word, bool(p.senses)) for p in predictions] == [
        *[(0, "dog", True), (1, "", False), (2, "", False), (3, "chat", True)]
    ]
    assert predictions[1].text == FRENCH
    for path in table, lines:
        french, english = classic.predict_files(path, "chat", split_lines=True)
        assert "not in English" in french.problem
        assert (french.senses, english.problem) == ([], None)


def test_foreign_passage_does_not_stop_english_text(classic, write):
    predictions = list(classic.predict_files(write(f"{FRENCH} " * 100 + "It was the dog. " * 900)))
    assert "not in English" in predictions[0].problem
    assert sum(p.word == "dog" for p in predictions) == 900


def test_directory_files_are_read_in_their_own_formats(classic, write, get_warnings, tmp_path):
    write("<p>The dog.</p>", "a.xml"), write("The cat.", "README.txt"), write("<p></p>", "b.html")
    assert [p.word for p in classic.predict_files(tmp_path)] == ["cat", "dog"]
    assert "b.html has no text" in get_warnings()
    for name in "tiny.data.xml", "tiny.gold.key.txt":
        shutil.copy(FIXTURES / name, tmp_path)
    marked = [p.word for p in classic.predict_files(FIXTURES / "tiny.data.xml")]
    assert [p.word for p in classic.predict_files(tmp_path)] == ["dog", *marked]
    assert "beside a corpus (2)" in get_warnings()


def test_very_long_token_is_truncated(read_documents, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "x" * 200_000 + " The end.")
    sentences = [sentence for document in read_documents(tmp_path / "a.zip") for sentence in document.sentences]
    assert max(len(word) for sentence in sentences for word in sentence.words) == MAX_TOKEN_LENGTH + 1
    assert (sentences[-1].words[-2], sentences[-1].get_file_offsets()[-2]) == ("end", 200_005)


def test_too_many_blank_lines_are_refused(read_documents, write, monkeypatch):
    monkeypatch.setattr("wordsense.inputs.offsets.MAX_PENDING_ENTRIES", 1000)
    with pytest.raises(InputError, match="over 1,000 consecutive lines and tags"):
        read_documents(write("\n" * 2**21))


def test_cli_keep_boilerplate_option(write):
    options = "--target", "work", "--keep-boilerplate", "--method", "classic"
    assert len(get_cli_results("lesk", "predict", "-i", write(BOOK), *options)) == 3
