"""Corpus format detection, and the formats of Senseval, SemEval and UFSAC."""

import shutil
import zipfile
from collections import Counter

import pytest
from helpers import FIXTURES

from wordsense import InputError
from wordsense.inputs.sources import Source
from wordsense.lesk.corpora.registry import SkippedItems, detect_corpus_format, read_labeled_documents

COURSE = (FIXTURES / "course.txt").read_text("utf-8")
XML, GOLD = FIXTURES / "tiny.data.xml", FIXTURES / "tiny.gold.key.txt"


def read_sentences_and_targets(path, omitted=None):
    """Return each document's sentences, and each target's id, words, lemma, part of speech and keys."""
    sentences, targets = [], []
    for document, keys in read_labeled_documents(path, None, "utf-8", omitted):
        sentences.append([sentence.get_text() for sentence in document.sentences])
        for target, field in zip(document.targets, keys, strict=True):
            words = document.sentences[target.sentence].get_text(target.position, target.position + target.length)
            targets.append((target.id, words, target.lemma, target.pos, field))
    return sentences, targets


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (COURSE, "course"),
        (f"My corpus\n{COURSE}", "course"),
        ("Hello .\n0\nThe bank\n1\n#1 bank NOUN\n", "course"),
        ("Notes\n\n2024\n\n# 1 Getting started\n\nThe bank approved my loan.\n", None),
        ("Grammar\n\n2\n\n# 3 The verb\n", None),
        ("A line of prose.\n" * 9 + "A file looks so:\n1\n#1 bank NOUN bank%1:14:00::\n", None),
        ('<?xml version="1.0"?><html><head id="a"/><body>A <corpus> of <wf/></body></html>', None),
        ("<corpus><text><sentence>Only text.</sentence></text></corpus>", None),
        ('<context><property name="a"/></context>', None),
        (f"<!-- a <comment> -->{XML.read_text().partition('?>')[2]}", "raganato"),
        *(
            ((FIXTURES / f"{name}.xml").read_text(), name)
            for name in ("semcor", "lexical-sample", "all-words", "ufsac")
        ),
    ],
    ids=lambda value: str(value)[:14],
)
def test_format_is_detected_without_consuming_the_source(text, expected):
    name, source = detect_corpus_format(Source.from_text(text))
    assert (name, "".join(source.blocks())) == (expected, text)


def test_markdown_that_quotes_course_format_is_not_a_corpus():
    assert detect_corpus_format(Source.from_text(f"```\n{COURSE}```\n", "Notes.MD"))[0] is None


def test_lexical_sample_accepts_sgml_ampersands():
    sentences, targets = read_sentences_and_targets(FIXTURES / "lexical-sample.xml")
    assert sentences == [
        ["Mr. Lee met us at the café .", "R & D 's tall cranes lifted steel , and one crane fell ."],
        ["it 's hard to-say"],
    ]
    assert targets == [
        ("crane.1", "cranes", "crane", 0, "crane%1:06:00::,crane%1:05:00::"),
        ("hard-a.page_7:", "hard", "hard", 2, "hard%3:00:06::"),
    ]


def test_lexical_sample_reads_sibling_key_file(write):
    lines = (FIXTURES / "lexical-sample.xml").read_text().splitlines(keepends=True)
    write("crane.n crane.1 A B\nhard-a hard-a.page_7: c;d\n", "English.test.key")
    path = write("".join(line for line in lines if "<answer" not in line), "English.test")
    assert [target[-1] for target in read_sentences_and_targets(path)[1]] == ["A B", "c;d"]


def test_all_words_infers_lemmas_and_reports_targets_without_keys():
    sentences, targets = read_sentences_and_targets(FIXTURES / "all-words.xml", omitted := SkippedItems())
    assert sentences == [["The geese took off ? ?", "Ann ( a pilot ) watched them ."]]
    assert [target[1:] for target in targets] == [
        ("geese", "goose", 0, "goose%1:05:00::"),
        ("took", "take_off", -1, "take_off%2:38:01::"),
        ("watched", "watch", 1, "U"),
    ]
    assert omitted.notes[0].startswith("1 targets of")


def test_ufsac_documents_and_targets():
    sentences, targets = read_sentences_and_targets(FIXTURES / "ufsac.xml")
    assert sentences == [["Planes took off"], ["Quite so"]]
    assert [target[:4] for target in targets] == [
        ("first", "Planes", "plane", 0),
        ("d000.s000.t001", "took off", "take_off", 1),
        ("d001.s000.t001", "so", "so", 3),
    ]


def test_untagged_text_between_instances_is_context(write):
    write("d1 t1 bass%1:05:00::\n", "coarse.key")
    sentence = """<sentence>Tom 's\n<instance id="t1" lemma="bass" pos="n">bass</instance>\nswam .</sentence>"""
    assert read_sentences_and_targets(write(f"<corpus><text>{sentence}</text></corpus>", "coarse.xml")) == (
        [["Tom 's bass swam ."]],
        [("t1", "bass", "bass", 0, "bass%1:05:00::")],
    )


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("lexical-sample.xml", [10, 18]),
        ("all-words.xml", [6, 7, 15, 17]),
        ("ufsac.xml", [4, 5, 9]),
        ("course.txt", [1, 1, 5, 5]),
    ],
)
def test_prediction_has_line_of_its_target(classic, write, name, lines):
    path = write("\n" + (FIXTURES / name).read_text("utf-8"), name)
    assert [prediction.line - 1 for prediction in classic.predict_files(path)] == lines


def test_directory_with_xml_reads_every_corpus_file(tmp_path, write):
    for path in (XML, GOLD, FIXTURES / "course.txt"):
        shutil.copy(path, tmp_path)
    write("About these files.", "README.md")
    assert len(read_sentences_and_targets(tmp_path, omitted := SkippedItems())[1]) == 3 + 4
    assert "README.md" in omitted.notes[0]
    write("The bank .\nnone\n", "broken.txt")
    with pytest.raises(InputError, match=r"broken\.txt:2"):
        read_sentences_and_targets(tmp_path)


def test_duplicate_documents_and_files_count_once(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "sets.zip", "w") as archive:
        for name, prefix in (("ALL", "part.d0"), ("part", "d0")):
            archive.writestr(f"{name}/{name}.data.xml", XML.read_text().replace("d0", prefix))
            archive.writestr(f"{name}/{name}.gold.key.txt", GOLD.read_text().replace("d0", prefix))
    assert len(read_sentences_and_targets(path, omitted := SkippedItems())[1]) == 3
    assert omitted.notes == [f"3 targets of {path}/part/part.data.xml are in an earlier file too; they count once."]
    assert len(read_sentences_and_targets([FIXTURES / "course.txt", FIXTURES / "../fixtures/course.txt"])[1]) == 4


@pytest.mark.slow
def test_real_corpora_have_published_target_counts(data):
    assert len(read_sentences_and_targets(data / "wsd")[1]) == 7253 + 8
    _, targets = read_sentences_and_targets(data / "nltk_data/corpora/senseval.zip")
    assert Counter(target[2] for target in targets) == {"hard": 4333, "interest": 2368, "line": 4146, "serve": 4378}
    assert all(words.startswith(lemma[:4]) for _, words, lemma, _, _ in targets)
