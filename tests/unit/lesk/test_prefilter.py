"""`Pipeline.may_have_targets` skips documents without changing any prediction."""

import pytest
from helpers import run_cli

from wordsense import WordsenseError
from wordsense.arrays.blas import limit_blas_threads
from wordsense.languages.en import vocabulary
from wordsense.lesk import Lesk
from wordsense.lesk.documents import read_file_documents
from wordsense.lesk.options import InputOptions, PredictionOptions
from wordsense.lesk.queries import make_target_query

TEXTS = [
    "Nothing here is sought.",
    "Two BANKS failed.",
    "A bank-approved loan came.",
    "She saw the ban-\nks of the river.",
    "The ba\xadnk’s door shut #bank.",
    "The geese flew to-day.",
    "They took the old lid off.",
    "The plane takes off.",
    "We took tea at the café.",
    "He ate two hot dogs and an ice-cream.",
    "The dog felt hot.",
    "The bases were loaded.",
    "Her MS relapsed, and two MSs were seen.",
    "The frobnicators hummed by the flux capacitors.",
    "A zzyzxq came at 5 pm.",
    "La bank de la ville est dans une rue qui ne mène pas au marché.",
]
GLOSSARY = [
    {"word": word, "sense": f"own-{number}", "definition": "a thing of ours"}
    for number, word in enumerate(["MS", "frobnicator", "flux capacitor"])
]
EXPECTED_ROWS = {
    "bank": [1, 2, 3, 4, 15], "Banks": [1, 3], "goose": [5], "today": [5], "take off": [6, 7], "took off": [6, 7],
    "take": [6, 7, 8], "cafe": [8], "hot dog": [9, 10], "ice cream": [9], "base": [11], "basis": [11], "MS": [12],
    "frobnicator": [13], "flux capacitor": [13], "zzyzxq": [14], "p.m.": [14], "loan.": [2],
}  # fmt: skip


@pytest.fixture(scope="module")
def lesk(shared_cache):
    return Lesk(glossary=GLOSSARY)


@pytest.fixture
def table(write):
    return write("text\n" + "".join(f'"{text}"\n' for text in TEXTS), "texts.csv")


def read_documents(lesk, path, query):
    return list(read_file_documents(path, query, lesk.pipeline.language, InputOptions()))


def predict_unfiltered(lesk, path, query):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lesk.pipeline, "may_have_targets", lambda document: True)
        results = lesk.pipeline.predict(read_documents(lesk, path, query), PredictionOptions(k=3))
        return [prediction for _, prediction, _ in results]


@pytest.mark.parametrize("target", EXPECTED_ROWS)
def test_prefilter_keeps_expected_rows_and_all_predictions(lesk, table, target):
    query = make_target_query(target, None, None)
    kept = filter(lesk.pipeline.may_have_targets, read_documents(lesk, table, query))
    assert [document.row for document in kept] == EXPECTED_ROWS[target]
    assert list(lesk.predict_files(table, target, k=3)) == predict_unfiltered(lesk, table, query) != []


def test_foreign_row_with_target_has_problem(lesk, table):
    assert "not in English" in list(lesk.predict_files(table, "bank"))[-1].problem


def test_vocabulary_cache_eviction_does_not_change_result(table, monkeypatch):
    monkeypatch.setattr(vocabulary, "_MAX_CACHE_SIZE", 3)
    lesk = Lesk(glossary=GLOSSARY)
    documents = read_documents(lesk, table, make_target_query("bank", None, None))
    assert [document.row for document in documents * 2 if lesk.pipeline.may_have_targets(document)] == EXPECTED_ROWS[
        "bank"
    ] * 2


@pytest.mark.parametrize("index", [1, 1001, 2999])
def test_index_query_matches_unfiltered_result(classic, write, index):
    path, query = write("The dog barked loudly. " * 600), make_target_query(None, None, index)
    assert list(classic.predict_files(path, index=index, k=3)) == predict_unfiltered(classic, path, query) != []


def test_page_and_report_include_filtered_files(classic, write):
    paths = [write(text, f"{number}.txt") for number, text in enumerate(TEXTS[:2] + TEXTS[5:6])]
    page = run_cli("lesk", "predict", "-i", paths[0].parent, "--target", "bank", "--format", "html").stdout
    assert "Nothing here" in page and "geese flew" in page
    assert classic.usage("bank", paths).settings["input"] == list(map(str, paths))
    with pytest.raises(WordsenseError, match="'zebra' is not in the text"):
        list(classic.predict_files(paths, "zebra"))


@pytest.mark.slow
def test_novel_results_match_unfiltered_results(extended, novels, write):
    path = write(novels[0].read_text("utf-8")[:400_000])
    for words in (["party"], ["give up", "today", "drawing room", "lie", "well-known"]):
        with limit_blas_threads():  # as for any long input
            expected = predict_unfiltered(extended, path, make_target_query(words, None, None))
        assert list(extended.predict_files(path, words, k=3)) == expected != []
