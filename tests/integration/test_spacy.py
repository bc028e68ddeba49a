"""The spaCy component. Tests with a trained pipeline skip without `en_core_web_sm`."""

import gc
import json
import pickle
import subprocess
import sys

import pytest

from wordsense import WordsenseError

spacy = pytest.importorskip("spacy")
from spacy.tokens import Doc, DocBin, Span  # noqa: E402

LOAN, RIVER = "The bank approved my loan.", "We fished from the bank of the river."
MONEY, LAND = "bank%1:14:00::", "bank%1:17:01::"


def create_nlp(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("wordsense", config=config)
    return nlp


def get_token_senses(doc):
    return [token._.wordsenses for token in doc]


def get_answered_spans(doc):
    return [span.text for span in doc.spans["wordsense"]]


@pytest.fixture(scope="module")
def nlp():
    return create_nlp(k=2)


@pytest.fixture(scope="module")
def trained():
    nlp = pytest.importorskip("en_core_web_sm").load()
    nlp.add_pipe("wordsense")
    return nlp


@pytest.mark.slow
def test_component_is_registered_and_imports_pipeline_lazily():
    program = f"""import spacy, sys
nlp = spacy.blank("en")
print("wordsense.lesk.api" in sys.modules)
nlp.add_pipe("wordsense")
print(nlp({LOAN!r})[1]._.wordsense.key)"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", MONEY]


def test_blank_pipeline_matches_predict(nlp, extended):
    text = f"{LOAN}\n\n  {RIVER} It was a well-known, cat-friendly x-ray. #blessed"
    doc = nlp(text)
    expected = [(prediction.start, prediction.end, prediction.senses) for prediction in extended.predict(text, k=2)]
    assert [(span.start_char, span.end_char, span._.wordsenses) for span in doc.spans["wordsense"]] == expected


def test_tokens_and_spans_have_senses(nlp):
    doc = nlp("She ate the ice cream.")
    phrase = doc.spans["wordsense"][-1]
    assert (phrase.text, phrase.label_) == ("ice cream", "ice_cream.n.01")
    assert doc[3]._.wordsense == doc[4]._.wordsense == doc[3:5]._.wordsense
    assert doc[3]._.wordsense.key == "ice_cream%1:13:00::"
    assert (doc[2]._.wordsense, doc[2]._.wordsenses, doc[1:5]._.wordsense, doc[0:0]._.wordsense) == (
        None,
        [],
        None,
        None,
    )


@pytest.mark.parametrize("text", ["", " \n ", "?!", "😀 \x00"])
def test_text_without_words_has_no_senses(nlp, text):
    assert get_answered_spans(nlp(text)) == []


def test_existing_tokens_and_tags_are_used(nlp):
    words = ["I", "saw", "her", "duck"]
    for tag in ("NOUN", "VERB"):
        doc = nlp(Doc(nlp.vocab, words, pos=["PRON", "VERB", "PRON", tag]))
        assert doc[3]._.wordsense.supersense.startswith(tag.lower())
    merged = nlp(Doc(nlp.vocab, ["I", "like", "ice cream"]))
    assert merged[2]._.wordsense.synset == "ice_cream.n.01"


def test_part_of_entity_has_no_sense_and_rerun_replaces_annotations(nlp):
    doc = nlp("we ate at the red lion in London")
    assert {"lion", "London"} <= set(get_answered_spans(doc))
    doc.ents = [Span(doc, 3, 6, "FAC"), Span(doc, 7, 8, "GPE")]
    assert get_answered_spans(nlp(doc)) == ["ate", "London"]
    assert doc[5]._.wordsense is None


def test_texts_are_batched_without_sharing_context(nlp, monkeypatch):
    texts, scorer, batches = [LOAN, "", RIVER] * 2, nlp.get_pipe("wordsense").lesk.pipeline.scorer, []
    expected, score = [get_answered_spans(nlp(text)) for text in texts], scorer.score
    monkeypatch.setattr(scorer, "score", lambda batch: batches.append(batch) or score(batch))
    docs = list(nlp.pipe(texts, batch_size=3))
    assert len(batches) == 2
    assert list(map(get_answered_spans, docs)) == expected
    assert (docs[0][1]._.wordsense.key, docs[2][4]._.wordsense.key) == (MONEY, LAND)


def test_two_processes_match_one(nlp):
    texts = [LOAN, RIVER] * 2
    parallel, sequential = (list(map(get_token_senses, nlp.pipe(texts, n_process=n, batch_size=1))) for n in (2, 1))
    assert parallel == sequential


def test_senses_survive_docbin_and_json(nlp):
    doc = nlp(LOAN)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [from_bin] = DocBin(store_user_data=True).from_bytes(stored).get_docs(spacy.blank("en").vocab)
    from_json = Doc(nlp.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=["wordsense_data"]))))
    for copy in (from_bin, from_json):
        assert (get_token_senses(copy), get_answered_spans(copy)) == (
            get_token_senses(doc),
            ["bank", "approved", "loan"],
        )


def test_pipeline_survives_disk_and_pickle(nlp, tmp_path):
    expected = get_token_senses(nlp(LOAN))
    nlp.to_disk(tmp_path)
    assert (
        get_token_senses(spacy.load(tmp_path)(LOAN))
        == get_token_senses(pickle.loads(pickle.dumps(nlp))(LOAN))
        == expected
    )
    assert len(expected[1]) == 2


def test_saved_pipeline_includes_glossary(write, tmp_path):
    glossary = write("word\tsense\tdefinition\nMS\tstenosis\ta narrow heart valve\n", "terms.tsv")
    create_nlp(glossary=str(glossary)).to_disk(tmp_path / "saved")
    content = glossary.read_bytes()
    glossary.unlink()
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    assert spacy.load(moved).get_pipe("wordsense").glossary.read_bytes() == content


def test_min_score_drops_low_scoring_words():
    assert get_answered_spans(create_nlp(min_score=0.9)("They run a kiosk.")) == ["kiosk"]


@pytest.mark.parametrize(("config", "message"), [({"method": "nerual"}, "method"), ({"k": 0}, "k must be")])
def test_invalid_config_is_rejected_by_add_pipe(config, message):
    with pytest.raises(WordsenseError, match=message):
        create_nlp(**config)


def test_non_english_pipeline_is_rejected():
    with pytest.raises(WordsenseError, match="reads English"):
        spacy.blank("de").add_pipe("wordsense")


def test_trained_pipeline_entities_and_parse_are_used(trained):
    doc = trained("Denzel Washington flew to the United States. The big bank approved his loan.")
    assert get_answered_spans(doc) == ["flew", "United States", "big", "bank", "approved", "loan"]
    assert doc[8:11]._.wordsense.key == MONEY  # a longer span has its root's sense


def test_trained_pipeline_runs_in_two_processes(trained):
    money, land = trained.pipe([LOAN, RIVER], n_process=2, batch_size=1)
    assert (money[1]._.wordsense.key, land[4]._.wordsense.key) == (MONEY, LAND)


def test_pipeline_survives_bytes(nlp):
    restored = create_nlp(k=2).from_bytes(nlp.to_bytes())
    assert get_token_senses(restored(LOAN)) == get_token_senses(nlp(LOAN))


def test_bytes_include_glossary_and_restored_pipeline_can_be_pickled(write):
    glossary = write("word,sense,definition\nbank,lender,a firm that lends money\n", "terms.csv")
    content = create_nlp(glossary=str(glossary)).to_bytes()
    glossary.unlink()
    restored = create_nlp(glossary=str(glossary)).from_bytes(content)
    assert restored(LOAN)[1]._.wordsense.key == "lender"
    pickled = pickle.dumps(restored)
    del restored
    gc.collect()
    assert pickle.loads(pickled)(LOAN)[1]._.wordsense.key == "lender"
