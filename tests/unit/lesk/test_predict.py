"""`Lesk.predict` and its variants on raw text, with the default method."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from helpers import FIXTURES, approx_percent
from hypothesis import given
from hypothesis import strategies as st

from wordsense import WordsenseError
from wordsense.inputs.sources import Source
from wordsense.lesk import Lesk, Query, pipeline
from wordsense.nltk import lesk as nltk_lesk

TWO_BANKS = "I put my money in the bank and then went fishing on the bank of the river."


def get_top_keys(predictions):
    return [prediction.senses[0].key for prediction in predictions]


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("The bank approved my loan", "bank", ["bank%1:14:00::"]),
        ("Banks lend money", "bank", ["bank%1:14:00::"]),
        ("THE BANK APPROVED MY LOAN", "Bank", ["bank%1:14:00::"]),
        ("Fire gutted the house", "gutted", ["gut%2:35:01::"]),
        ("an enormous dog", "enormous", ["enormous%5:00:00:large:00"]),
        ("A crane hoisted the steel beams", "crane", ["crane%1:06:00::"]),
        ("The plane took off", "take off", ["take_off%2:38:02::"]),
        ("The plane took off", "took off", ["take_off%2:38:02::"]),
        ("The plane took off", "took", ["take_off%2:38:02::"]),
        ("We met in a cafe\u0301", "café", ["cafe%1:06:00::"]),
        ("The optician fitted new lenses in my glasses", "glasses", ["glasses%1:06:00::"]),
        (TWO_BANKS, "bank", ["bank%1:14:00::", "bank%1:17:01::"]),
    ],
)
def test_target_gets_expected_sense(extended, text, target, expected):
    assert get_top_keys(extended.predict(text, target)) == expected


@pytest.mark.parametrize(
    ("text", "target", "lemma"),
    [
        ("The army closed two bases", "base", "base"),
        ("The army closed two bases", "basis", "basis"),
        ("She lay on the bed", "lie", "lie"),
        ("A dog barked", "barks", "bark"),
        ("A well-known man", "well-known", "well-known"),
        ("A bank-approved loan", "bank", "bank"),
        ("I ate ice-cream", "ice cream", "ice_cream"),
        ("I ate ice cream", "ice-cream", "ice_cream"),
        ("The bank's loan", "bank's", "bank"),
        ("We met at 3 pm", "pm", "p.m."),
    ],
)
def test_target_matches_any_inflection_or_spelling(extended, text, target, lemma):
    assert [prediction.lemma for prediction in extended.predict(text, target)] == [lemma]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The plane took off", "plane take_off"),
        ("She turned the old radio off and threw the key away.", "turn_off old radio throw_away key"),
        ("We saw the plane take off", "see plane take_off"),
        ("Put your coat on", "put_on coat"),
        ("He took it off the shelf", "take shelf"),
        ("They ran a mile away", "run mile away"),
        ("Take it. Off we go", "take go"),
        ("Tell us, lest we forget", "tell forget"),
        ("Dr. Lee paid $3.50. She didn’t mind.", "pay mind"),
        ("She went to the bank with her credit cards", "go bank credit_card"),
        ("I can open the can", "open can"),
        ("It is as it was.", ""),
        ("A credit card \u0301", "credit_card"),
        ("It ain't true, and she didn`t mind", "true mind"),
        ("See https://example.com/bank?q=loan, www.bank.io, bank.com/loan or bob@bank.de", "see"),
        ("Delete C:\\Users\\bank\\notes.txt and /usr/bin/python", "delete"),
        ("Salt &amp; pepper at 3 pm", "salt pepper"),
        ("The fi\xadnan\xadcial ba\u200bnk\u2060 fail-\r\n  ed", "financial bank fail"),
        ("A well-\nknown dog-friendly drawing-room", "well-known dog friendly drawing_room"),
        ("We re-open the anti-bank cafe to-morrow", "reopen bank cafe tomorrow"),
        ("Bolkon-\nski read Zzyzxq-tm and Bank-tm", "read"),
    ],
)
def test_content_words_are_found(extended, text, lemmas):
    assert [prediction.lemma for prediction in extended.predict(text)] == lemmas.split()


@pytest.mark.parametrize("target", ["took", "take", "take off", "took off"])
def test_separated_particle_extends_its_verb(extended, target):
    [prediction] = extended.predict("Her jacket was warm, so she took it off", target, k=2)
    assert (prediction.word, prediction.index, prediction.lemma) == ("took", 7, "take_off")
    assert {sense.definition for sense in prediction.senses} == {"remove clothes", "take away or remove"}


def test_parts_of_token_share_index_and_have_own_offsets(extended):
    text = "A bank-approved loan"
    predictions = extended.predict(text)
    assert [(p.word, text[p.start : p.end], p.index) for p in predictions] == [
        ("bank", "bank", 1),
        ("approved", "approved", 1),
        ("loan", "loan", 2),
    ]
    assert len({p.id for p in predictions}) == 3
    assert [extended.predict(text, index=index) for index in (1, 2)] == [predictions[:2], predictions[2:]]


def test_whitespace_tokens_give_same_predictions_as_string(extended):
    text = "Gen. Lee didn't like the \"crane\", which hoisted the river's (steel) beams."
    whole, split = extended.predict(text, k=2), extended.predict(text.split(), k=2)
    assert [(p.word, p.start, p.end, p.senses) for p in split] == [(p.word, p.start, p.end, p.senses) for p in whole]
    assert [(p.word, p.index) for p in extended.predict(text.split(), index=5)] == [("crane", 5)]
    assert nltk_lesk("I reached the bank, with its river mud.".split(), "bank,").name() == "bank.n.01"
    assert nltk_lesk("I reached the bank, with its loans.".split(), "bank").lexname() == "noun.group"


def test_every_lemma_with_apostrophe_matches_as_target(classic, wordnet):
    words = wordnet.headwords.words.get_strings(wordnet.headwords.counts.any(axis=1).nonzero()[0])
    lemmas = [word for word in words if "'" in word and "._" not in word]  # a period and a space end a sentence
    predictions = classic.predict_batch([(f"we ordered the {lemma.replace('_', ' ')} here", lemma) for lemma in lemmas])
    assert len(lemmas) > 1000
    assert [[p.lemma for p in each if p.senses] for each in predictions] == [[lemma] for lemma in lemmas]


def test_offsets_do_not_depend_on_apostrophe_style(extended):
    text = "Dr. Lee paid $3.50.\n  She didn’t mind."
    curly, straight = extended.predict(text), extended.predict(text.replace("’", "'"))
    assert [p.row() | {"text": p.text.replace("’", "'")} for p in curly] == [p.row() for p in straight]
    assert [(text[p.start : p.end], p.sentence, p.index) for p in curly] == [("paid", 0, 2), ("mind", 1, 3)]
    assert get_top_keys(extended.predict(text, index=9)) == get_top_keys(curly[1:])


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (Query("a zzyzxq here", "zzyzxq"), "'zzyzxq' is not in WordNet"),
        (Query("a bank-approved loan", "bank-approved"), "'bank-approved' is not in WordNet"),
        (Query("a creative man", "creative", "noun"), "no noun 'creative'; it has the adjective"),
        (Query("Tell us, lest we forget", "us"), "function word"),
        (Query("a dog", "cat"), "'cat' is not in the text"),
        (Query("a dog", position=2), "past the end"),
    ],
)
def test_unanswerable_target_raises_in_predict_and_has_problem_in_batch(extended, query, message):
    with pytest.raises(WordsenseError, match=message):
        extended.predict(query.text, query.target, pos=query.pos, index=query.position)
    [failed], after = extended.predict_batch([query, ("Banks lend money", "bank")])
    assert (failed.senses, get_top_keys(after)) == ([], ["bank%1:14:00::"])
    assert message in failed.problem


def test_scores_are_probabilities_and_explain_lists_evidence(extended):
    [prediction] = extended.predict("Yesterday the bank approved my loan", "bank", pos="noun", k=99, explain=True)
    scores = [sense.score for sense in prediction.senses]
    assert (len(scores), sum(scores), scores) == (10, pytest.approx(1, abs=1e-4), sorted(scores, reverse=True))
    assert set(prediction.senses[0].evidence[:2]) == {"loan", "approve"}
    assert prediction.senses[0].definition.endswith("lending activities")


def test_neighboring_sentences_are_context_unless_scope_is_sentence(extended):
    river, loan = "The river flooded the muddy valley. ", "I needed a loan and a mortgage. "
    sentence_scoped = Lesk(scope="sentence")
    assert get_top_keys(extended.predict(river + "We saw the bank.", "bank")) == ["bank%1:17:01::"]
    assert get_top_keys(extended.predict(loan + "We saw the bank.", "bank")) == ["bank%1:14:00::"]
    assert (
        sentence_scoped.predict(river + "We saw the bank.", "bank")[0].senses
        == sentence_scoped.predict("We saw the bank.", "bank")[0].senses
    )


def test_batch_and_threads_match_sequential_calls(extended):
    texts = [*(FIXTURES / "corpus.txt").read_text("utf-8").splitlines(), TWO_BANKS, "Banks lend money"] * 2
    expected = [extended.predict(text, k=3) for text in texts]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text, fresh=Lesk(): fresh.predict(text, k=3), texts)) == expected  # noqa: B008
    assert [[p.senses for p in each] for each in extended.predict_batch(texts, k=3)] == [
        [p.senses for p in each] for each in expected
    ]


def test_file_is_streamed(extended, write, monkeypatch):
    path, read_blocks, decode_blocks = write(f"{TWO_BANKS}\n" * 100_000), [], Source._decode_blocks
    monkeypatch.setattr(
        Source, "_decode_blocks", lambda source: (read_blocks.append(b) or b for b in decode_blocks(source))
    )
    predictions = list(islice(extended.predict_files(path, "river"), 3000))
    assert [(p.sentence, p.start) for p in predictions] == [
        (i, i * (len(TWO_BANKS) + 1) + TWO_BANKS.index("river")) for i in range(3000)
    ]
    assert sum(map(len, read_blocks)) < path.stat().st_size / 3


def test_sample_accuracy_matches_docs(extended):
    method, baseline = extended.evaluate().results
    assert (method["accuracy"], baseline["accuracy"]) == approx_percent((93.0, 53.9))


FRAGMENTS = [*"bank took off Dr. 's n't the . \n \n\n _ - re @ ` \xad \u0301 é ² 語 \x1b \ud800".split(" "), " "]


@given(st.lists(st.sampled_from(FRAGMENTS)), st.sampled_from(["", " "]))
def test_offsets_match_words_in_arbitrary_text(extended, classic, fragments, space):
    text, tokens = space.join(fragments), space.join(fragments).split()
    queries = [text, (text, "bank"), (text, text.strip() or "a"), (tokens,), Query(text, position=1)]
    for system in (extended, classic):
        for query, results in zip(queries, system.predict_batch(queries, explain=True), strict=True):
            whole = " ".join(tokens) if query == (tokens,) else text
            assert all(whole[p.start : p.end].split() == p.word.split() for p in results if p.senses)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They were fishin' by the river", [("fishin", "fish"), ("river", "river")]),
        ("Fishin' is fun", [("Fishin", "fishing"), ("fun", "fun")]),
        ("We kept singin’ loudly", [("kept", "keep"), ("singin", "sing"), ("loudly", "loudly")]),
        ("We invited Darin to dinner", [("invited", "invite"), ("dinner", "dinner")]),
        (
            "Restart the\u200bprinter before the\u200bmeeting",
            [("Restart", "restart"), ("printer", "printer"), ("meeting", "meeting")],
        ),
        ("The govern\xad\nment collapsed", [("govern\xad\nment", "government"), ("collapsed", "collapse")]),
        ("river", [("river", "river")]),
    ],
    ids=[
        "dropped g",
        "capitalized dropped g",
        "curly apostrophe",
        "name",
        "zero-width space",
        "soft hyphen",
        "lone word",
    ],
)
def test_irregular_spelling_keeps_its_word_and_offsets(extended, text, expected):
    assert [(text[p.start : p.end], p.lemma) for p in extended.predict(text) if p.senses] == expected


def test_lone_word_gets_its_sense(extended):
    assert get_top_keys(extended.predict("river")) == ["river%1:17:00::"]


def test_annotate_returns_every_sentence_with_the_predictions_of_predict(extended):
    text = "The bank approved my loan. It is so.\n\nWe fished from the bank."
    [passage] = extended.annotate(text, "bank", k=2)
    sentences = [sentence.get_text() for sentence in passage.document.sentences]
    assert sentences == ["The bank approved my loan.", "It is so.", "We fished from the bank."]
    assert passage.predictions == extended.predict(text, "bank", k=2)
    assert (passage.paragraph_starts, passage.are_probabilities) == ([False, False, True], True)


def test_annotate_files_includes_rows_without_targets(classic, write):
    path = write("id,text\na,The bank approved my loan.\nb,A dog barked at the cat.\n", "rows.csv")
    first, second = classic.annotate_files(path, "bank")
    assert (first.document.row_id, second.document.row_id, second.predictions) == ("a", "b", [])
    assert first.predictions == list(classic.predict_files(path, "bank", k=3))
    assert not first.are_probabilities


def test_predict_files_applies_transform_to_each_chunk(classic, write, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_TOKENS", 1)
    paths = [write("A dog barked.", "a.txt"), write("The cat purred.", "b.txt")]
    chunks = classic.predict_files(paths, jobs=1, transform=lambda predictions: [[p.lemma for p in predictions]])
    assert list(chunks) == [["dog", "bark"], ["cat", "purr"]]


@pytest.mark.parametrize("targets", [["look", "look up"], ["look up", "look"]])
def test_requested_phrase_is_answered_in_any_target_order(extended, targets):
    predictions = extended.predict("She looked up the hill", targets)
    assert [prediction.lemma for prediction in predictions] == ["look", "look_up"]
