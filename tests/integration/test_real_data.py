"""The figures in the docs, and comparisons with independent implementations."""

import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, approx_percent

from wordsense import synonym
from wordsense.lesk import Lesk
from wordsense.lesk.corpora.registry import read_labeled_documents
from wordsense.lesk.loader import load_baseline_pipeline
from wordsense.nltk import wordnet as nltk_wordnet
from wordsense.text.pos import POS_OF_TAG

PLAIN_IMPLEMENTATION = ROOT / "benchmarks/peers/plain_synonyms.py"


@pytest.fixture(scope="module")
def reader():
    return nltk_wordnet()


@pytest.mark.slow
def test_sense_keys_resolve_to_same_synsets_as_in_nltk(wordnet, reader):
    with reader.open("index.sense") as lines:
        keys = [line.split()[0] for line in lines]
    expected = {lemma.key(): synset for synset in reader.all_synsets() for lemma in synset.lemmas()}
    synsets, descriptions = wordnet.sense_synset[wordnet.find_keys(keys)], wordnet.list_descriptions()
    assert len(keys) == len(wordnet.sense_synset) == 206_941
    assert [(descriptions[s].name, wordnet.synset_offset[s]) for s in synsets] == [
        (expected[k].name(), expected[k].offset()) for k in keys
    ]


@pytest.mark.slow
def test_sense_order_matches_nltk(wordnet, reader):
    words = np.flatnonzero(wordnet.headwords.counts[:-1].any(axis=1))
    for pos, letter in enumerate("nvar"):
        senses = wordnet.find_senses(words, np.full(len(words), pos))
        offsets = senses.with_values(wordnet.synset_offset[wordnet.sense_synset[senses.values]])
        expected = [
            reader._lemma_pos_offset_map[word].get(letter, []) for word in wordnet.headwords.words.get_strings(words)
        ]
        assert [offsets[i].tolist() for i in range(len(words))] == expected


@pytest.mark.slow
def test_handout_accuracy_on_novels_matches_plain_implementation(data, novels):
    questions = data / "novels/test.txt"
    rows = synonym.sweep(questions, corpus=novels).results
    assert [(row["sentences"], row["accuracy"]) for row in rows[-3:]] == [(38_952, 70), (38_952, 35), (38_952, 70)]
    plain = subprocess.run(
        [sys.executable, PLAIN_IMPLEMENTATION, "sweep", questions, *novels], capture_output=True, check=True
    )
    assert [row["accuracy"] for row in rows] == [float(figure) for figure in plain.stdout.split()]
    descriptors = synonym.build_semantic_descriptors_from_files(novels)
    assert synonym.run_similarity_test(questions, descriptors, synonym.cosine_similarity) == 70


@pytest.mark.slow
def test_ppmi_accuracy_on_novels_matches_docs(data, novels):
    model = synonym.build(novels, method="ppmi")
    assert synonym.test(synonym.questions(novels, seed=100), model=model).results[0]["accuracy"] == approx_percent(70.8)
    totals = {"MEN_dataset_natural_form_full": 3000, "SimLex-999.txt": 999, "wordsim353.tab": 353}
    assert {name: synonym.pairs(data / "wordsim" / name, model=model).results[0]["total"] for name in totals} == totals


@pytest.mark.slow
def test_course_file_metrics_match_handout(data):
    files, stopwords = data / "course/semcor_txt", data / "course/stopwords.txt"
    method, baseline, *per_file = Lesk(stopwords=stopwords).evaluate(files, per_file=True).results
    assert (method["targets"], len(per_file)) == (103_032, 352)
    assert (method["precision"], baseline["precision"]) == pytest.approx((0.464, 0.653), abs=0.005)
    all_words = Lesk(context="all").evaluate(files, k=3).results[0]
    assert (all_words["recall"], all_words["f1"]) == pytest.approx((0.546, 0.409), abs=0.005)


def test_accuracy_on_all_matches_docs(data, extended):
    method, baseline, *parts = extended.evaluate(data / "wsd/ALL.data.xml", breakdown=True).results
    assert method["accuracy"] == approx_percent(77.0)
    assert method["calibration_error"] < 0.05
    assert round(baseline["accuracy"], 1) == 65.2
    assert [round(row["accuracy"], 1) for row in parts if row["subset"] == "semeval2007"][1] == 55.2


def test_held_out_homograph_accuracy_matches_docs(extended):
    assert extended.evaluate(ROOT / "benchmarks/held_out.txt").results[0]["accuracy"] == approx_percent(94.8)


def test_tagger_accuracy_matches_docs(data, wordnet):
    documents = [document for document, _ in read_labeled_documents(data / "wsd/ALL.data.xml", None, "utf-8")]
    batch = load_baseline_pipeline(wordnet).prepare(documents).batch
    predicted = [POS_OF_TAG[batch.text.tokens[start].tag] for start in batch.start]
    is_correct = np.equal(predicted, [target.pos for document in documents for target in document.targets])
    assert 100 * is_correct[batch.stop - batch.start == 1].mean() == approx_percent(96.8)


@pytest.mark.slow
def test_semcor_is_found_by_name(data, classic, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(data / "nltk_data")])
    method, baseline = classic.evaluate("semcor").results
    assert method["targets"] > 220_000
    assert 70 < baseline["accuracy"] < 76
