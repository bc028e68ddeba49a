"""The log-linear model's features against their formulas, on a toy inventory."""

import numpy as np
import pytest
from toy_wordnet import DATA, LAND, MONEY, TOY

from wordsense.lesk import Lesk
from wordsense.lesk.features.mlp.context import DOCUMENT, NEARBY, OWN_SENTENCE, WINDOW_RADIUS
from wordsense.lesk.features.mlp.words import TRAINED_PATH
from wordsense.lesk.features.prior import NEW_SENSE_PERCENT, read_modern_percentages
from wordsense.text.document import Document, Sentence, Target
from wordsense.text.pos import NOUN

TEXT = ["Rivers flood", "Dogs bark", "Cats sleep", "The old bank lent money", "Birds sing"]


@pytest.fixture(scope="module")
def toy(tmp_path_factory, shared_cache):
    (path := tmp_path_factory.mktemp("toy") / "toy.xml").write_text(TOY)
    return Lesk(wordnet=path)


@pytest.fixture(scope="module")
def batch(toy):
    document = Document("", [Sentence(text.split()) for text in TEXT], [Target(3, 2, 1, "bank", NOUN)])
    return toy.pipeline.prepare([document]).batch


def test_shipped_mlp_is_within_size_limit():
    assert TRAINED_PATH.stat().st_size <= 15_000_000


def test_prior_features_match_counts(toy, batch, wordnet):
    embeddings = toy.pipeline.scorer.embed(batch)
    features, [modernity] = toy.pipeline.scorer.compute_features(batch, embeddings).senses, embeddings["mlp"].modernity
    assert toy.inventory.get_keys(batch.senses.values) == [LAND, MONEY, DATA]
    semcor_prior = np.log([26, 21, 1])  # WordNet 3.0 counts 25 and 20, and lacks the third
    modern_prior = np.log1p([*read_modern_percentages(wordnet)[wordnet.find_keys([LAND, MONEY])], NEW_SENSE_PERCENT])
    assert features["semcor_prior_older_text"] == pytest.approx(semcor_prior * (1 - modernity), abs=1e-5)
    assert features["semcor_prior_modern_text"] == pytest.approx(semcor_prior * modernity, abs=1e-5)
    assert features["modern_prior"] == pytest.approx(modern_prior * modernity, abs=1e-5)
    assert features["sense_rank"] == pytest.approx(np.log([1, 2, 3]))


def test_capitalization_features_mark_proper_nouns(extended):
    sentences = [Sentence(text.split()) for text in ("a crane flew", "by Crane himself", "Crane wrote")]
    targets = [Target(sentence_index, index, 1, "crane", NOUN) for sentence_index, index in enumerate((1, 1, 0))]
    batch = extended.pipeline.prepare([Document("", sentences, targets)]).batch
    features = extended.pipeline.scorer.compute_features(batch, extended.pipeline.scorer.embed(batch)).senses
    names, zeros = [1, 1, 1, 0, 0], [0] * 5  # two writers and a constellation; a machine and a bird
    assert features["capitalized_sense_lower_case"].tolist() == names + zeros + zeros
    assert features["capitalized_sense_title_case"].tolist() == zeros + names + zeros


def test_context_features_have_expected_topics_and_window(toy, batch):
    words, context = toy.pipeline.scorer.embedders[0].words, toy.pipeline.scorer.embedders[0].extract_features(batch)

    def compute_topic(lemmas):
        ids = words.words.get_ids(lemmas.split())
        return pytest.approx(words.importance[ids] @ words.vectors[ids], abs=1e-5)

    assert context.topics[3, OWN_SENTENCE] == compute_topic("old bank lend money")
    assert context.topics[3, NEARBY] == compute_topic("dog bark cat sleep bird sing")
    assert context.topics[3, DOCUMENT] == compute_topic("river flood dog bark cat sleep bird sing")
    padding = [-1] * (WINDOW_RADIUS - 2)
    assert context.windows.tolist() == [[*padding, 6, 7, 8, 8, 9, 10, *padding]]


def test_scores_are_softmax_of_weighted_features(toy, batch, extended, wordnet):
    scorer, bundled = toy.pipeline.scorer, extended.pipeline.scorer.sense_vectors["mlp"]
    embeddings = scorer.embed(batch)
    features = scorer.compute_features(batch, embeddings).senses
    bundled_vectors = bundled.vectors[bundled.get_rows(wordnet.find_keys([LAND, MONEY]))]
    assert features["mlp"][:2] == pytest.approx(bundled_vectors @ embeddings["mlp"].vectors[0], abs=1e-5)
    exponentials = np.exp(sum(scorer.weights["senses"][name] * values for name, values in features.items()))
    assert scorer.score(batch).values == pytest.approx(exponentials / exponentials.sum(), abs=1e-5)
    assert toy.inventory.get_keys(batch.senses.values[[exponentials.argmax()]]) == [MONEY]


def test_removing_evidence_word_lowers_odds(extended):
    def compute_odds(text):
        scores = {sense.key: sense.score for sense in extended.predict(text, "bank", k=99)[0].senses}
        return scores[LAND] / scores[MONEY]

    text = "Yesterday we saw the bank near a muddy river"
    evidence = extended.predict(text, "bank", explain=True)[0].senses[0].evidence
    assert evidence[0] in ("river", "muddy")
    assert compute_odds(text.replace(evidence[0], "zzyzxq")) < compute_odds(text.replace("Yesterday", "zzyzxq"))
