"""Every call parses corpus files by their format, except the handout's functions."""

import json

import pytest
from helpers import FIXTURES, get_cli_results

from wordsense import WordsenseError, synonym

SENTENCES = ["The café serves tea", "A bank lends money", "The bank serves people"]
RECORDS = [
    {"id": f"r{i}", "title": "not this one", "body": text.replace(" ", "\n")} for i, text in enumerate(SENTENCES)
]
FILES = {
    "rows.jsonl": ("\n".join(map(json.dumps, RECORDS)), "body"),
    "rows.csv": ("id,title,body\n" + "".join(f'{r["id"]},{r["title"]},"{r["body"]}"\n' for r in RECORDS), "body"),
    "page.html": ("<style>p {color: red}</style>" + "".join(f'<p class="x">{s}</p>' for s in SENTENCES), None),
    "notes.md": ("# The *café* serves tea\n\n- A [bank](bank.html) lends money\n- The bank serves people\n", None),
    "lines.txt": ("\n".join(SENTENCES), None),
}


def summarize_model(model):
    return model.sentence_count, model.words, model.neighbors("bank")


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_model(write, name):
    content, column = FILES[name]
    assert summarize_model(synonym.build(write(content, name), column=column)) == summarize_model(
        synonym.build(SENTENCES)
    )


def test_markup_in_string_is_not_tokenized():
    assert synonym.build(["fish &amp; chips", "fish<br />and chips"]).words == ["chips", "fish", "and"]


@pytest.mark.parametrize(
    "command",
    [
        ["test", FIXTURES / "questions.txt"],
        ["sweep", FIXTURES / "questions.txt", "--fractions", "1"],
        ["pairs", FIXTURES / "pairs.tsv", "--no-lemmatize"],
        ["ask", "cat", "dog", "kitten", "--no-lemmatize"],
        ["neighbors", "cat", "--no-lemmatize"],
        ["questions", "--min-count", "1", "--choices", "2"],
    ],
    ids=lambda command: command[0],
)
def test_every_command_accepts_column_and_input_format(write, command):
    text = (FIXTURES / "corpus.txt").read_text("utf-8") + "A big, large and quick auto is an automobile."
    rows = write(json.dumps({"title": "the cat and the truck", "body": text}) + "\n", "rows.csv")
    as_table = get_cli_results("synonym", *command, "--corpus", rows, "--input-format", "jsonl", "--column", "body")
    assert as_table == get_cli_results("synonym", *command, "--corpus", write(text))


def test_no_header_reads_first_row_as_data(write):
    path = write("".join(f"{index},{sentence}\n" for index, sentence in enumerate(SENTENCES)), "rows.csv")
    expected = summarize_model(synonym.build(SENTENCES))
    assert summarize_model(synonym.build(path, no_header=True, column="2")) == expected
    [row] = get_cli_results("synonym", "build", path, "--no-header", "-o", path.with_suffix(".model"))
    assert (row["sentences"], row["tokens"]) == (3, 12)


def test_questions_command_accepts_no_header(write):
    text = "A big and large and quick auto is an automobile or a truck."
    options = "--min-count", "1", "--choices", "2"
    from_table = get_cli_results("synonym", "questions", "--corpus", write(text, "rows.csv"), "--no-header", *options)
    assert from_table == get_cli_results("synonym", "questions", "--corpus", write(text), *options)


def test_column_is_rejected_without_files():
    with pytest.raises(WordsenseError, match="sentences in memory"):
        synonym.build(SENTENCES, column="body")
    with pytest.raises(WordsenseError, match="column applies only to a corpus"):
        synonym.questions(model=FIXTURES / "glove.txt", column="body")


def test_handout_function_reads_every_file_as_plain_text(write):
    descriptors = synonym.build_semantic_descriptors_from_files([write("<p>one</p>\ntwo\nthree\nfour", "page.html")])
    assert descriptors["four"] == {"p": 1, "one": 1, "two": 1, "three": 1}
