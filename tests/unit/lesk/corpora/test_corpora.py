import contextlib
import gzip

import pytest
from helpers import FIXTURES
from hypothesis import given, settings
from hypothesis import strategies as st
from parsers import PARSERS

from wordsense import InputError, WordsenseError
from wordsense.lesk.corpora.registry import read_labeled_documents
from wordsense.lesk.evaluation.gold import resolve_gold_keys

COURSE = (FIXTURES / "course.txt").read_text("utf-8")
XML, GOLD = FIXTURES / "tiny.data.xml", FIXTURES / "tiny.gold.key.txt"


def read_documents(path, gold=None):
    return [
        ([s.words for s in d.sentences], d.targets, keys) for d, keys in read_labeled_documents(path, gold, "utf-8")
    ]


def test_course_format_ignores_bom_whitespace_and_tag_case(write):
    [(sentences, targets, _)] = expected = read_documents(write(COURSE))
    assert [sentences[t.sentence][t.position] for t in targets] == ["bank", "approved", "bank", "café"]
    assert (
        read_documents(write("\ufeff" + COURSE.replace(" ", "\t").replace("\n", " \r\n\r\n").replace("NOUN", "noun")))
        == expected
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (".\n2\n#1", ".\n3\n#1", ":5: expected target 3 of 3"),
        (".\n2\n#1", ".\n1\n#1", ":4: a target where a sentence should be"),
        (".\n2\n#1", ".\ntwo\n#1", ":2: expected the number of targets"),
        ("#2 ", "#6 ", ":4: index 6 is past the sentence"),
        ("#10 café NOUN cafe%1:06:00::\n", "", ":6: expected target 2 of 2 .* the end of the file"),
        ("06:00::\n#2", "06:0\n#2", ":3: 'bank%1:06:0' is not a whole sense key"),
        ("#10 café", "#10 the café", ":8: expected target 2 of 2"),
        (" cafe%1:06:00::", "", "s001.t001 has no gold keys"),
    ],
)
def test_invalid_course_file_error_names_line(classic, write, old, new, message):
    with pytest.raises(InputError, match=message):
        classic.evaluate(write(COURSE.replace(old, new)))


def test_chunking_preserves_sentence_indices_and_scores(classic, write):
    path = write(COURSE * 1500)
    assert len(read_documents(path)) == 3
    assert [p.sentence for p in classic.predict_files(path)] == [i // 2 for i in range(6000)]
    _, _, file = classic.evaluate(path, per_file=True).results
    assert (file["targets"], file["f1"]) == (6000, pytest.approx(classic.evaluate(write(COURSE)).results[0]["f1"]))


def test_abbreviated_obsolete_and_unknown_keys_are_resolved(wordnet):
    fields = ["have%2:40:04::,have%2:40:04::;2:40:00::", "last%5:00:00:dying(a):00", "have%2:42:08::"]
    resolved = resolve_gold_keys(fields, wordnet)
    assert resolved.synsets.lengths.tolist() == [2, 1, 1]
    assert (resolved.synsets.values >= 0).tolist() == [True, True, True, False]
    assert resolved.unknown_keys == ["have%2:42:08::"]


def test_xml_is_detected_by_content_and_gold_file_is_found(write):
    [(sentences, targets, _)] = expected = read_documents(XML)
    assert (sentences[1], targets[2][:4]) == (["The", "plane", "took", "off"], (1, 2, 2, "take_off"))
    assert read_documents(write(gzip.compress(b"\n" + XML.read_bytes()), "unnamed"), GOLD) == expected


def test_semcor_skips_names_and_splits_phrases():
    [(sentences, targets, keys)] = read_documents(FIXTURES / "semcor.xml")
    assert sentences == [["Dr.", "Lee", "took", "off", "a", "year", "."]]
    assert [(t.position, t.length, key) for t, key in zip(targets, keys, strict=True)] == [
        (2, 2, "take_off%2:30:00::"),
        (5, 1, "year%1:28:02::;1:28:01::"),
    ]


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (
            '<?xml version="1.0"?>\n<!DOCTYPE corpus [<!ENTITY a "aa">]><corpus>&a;</corpus>',
            ":2: .*entities is refused",
        ),
        ("<corpus>" + "<a>" * 100_000, "nested over 64"),
        ("<corpus>\n<text>\n", ":3: is not well-formed"),
        (
            '<corpus><text><sentence>\n<instance id="a">x</instance></sentence></text></corpus>',
            ":2: <instance> has no lemma",
        ),
        (XML.read_text(), "no file.gold.key.txt or file.key beside it"),
        ("<corpus><item>Books</item></corpus>", "marks no targets"),
        ("<?xml version='1.0'?><html/>", "in none of the sense-tagged formats"),
        ('<corpus><lexelt item="a">\n<instance id="a"/></lexelt></corpus>', ":2: <instance> has no <context>"),
    ],
    ids=["entity", "depth", "cut", "lemma", "gold", "empty", "other", "head"],
)
def test_invalid_xml_is_refused(write, xml, message):
    with pytest.raises(InputError, match=message):
        read_documents(write(xml, "file.xml"))


@pytest.mark.parametrize(
    ("transform", "message"),
    [
        (lambda gold: gold + "other bank%1:14:00::\n", ":4: 'other .* has no id of a target"),
        (lambda gold: gold.partition("\n")[2], "no line for d0.s0.t0"),
        (lambda gold: gold + gold, ":4: d0.s0.t0 is also on line 1"),
        (lambda gold: gold.replace("loan%1:21:00::", ""), ":2: d0.s0.t1 has no sense key"),
        (lambda gold: gold.replace("::", ":x:01"), "no gold key, .* is in WordNet 3.0"),
    ],
)
def test_mismatched_gold_file_is_refused(classic, write, transform, message):
    with pytest.raises(WordsenseError, match=message):
        classic.evaluate(XML, gold=write(transform(GOLD.read_text())))


@pytest.mark.parametrize(("name", "content"), [("vectors", b"\x0b"), ("course", b"a\n2\x1f\n")])
def test_fuzzer_regressions_raise_input_error(name, content):
    with pytest.raises(InputError):
        PARSERS[name][1](content)


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=150)
@given(st.data())
def test_parser_raises_only_wordsense_errors_on_mutated_input(name, data):
    sample, parse = PARSERS[name]
    parse(content := (FIXTURES / sample).read_bytes())
    for _ in range(data.draw(st.integers(1, 3))):
        offset, length = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 30))
        patch = data.draw(st.binary(max_size=4) | st.text('09 \n\t#%;:,"<>/=-é²&[]{}\\*`', max_size=5).map(str.encode))
        content = content[:offset] + patch + content[offset + length :]
    with contextlib.suppress(WordsenseError):
        parse(content)
