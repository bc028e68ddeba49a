"""`Pipeline` with an invented language, its wordnet and a toy scorer."""

import subprocess
import sys

import pytest
from helpers import ROOT
from toy_language import build_toy_pipeline

from wordsense.lesk.options import PredictionOptions
from wordsense.lesk.predicting import predict_text
from wordsense.text.document import TargetQuery


def predict(text, *targets):
    return predict_text(build_toy_pipeline(), text, TargetQuery(targets), PredictionOptions(explain=True))


def test_pipeline_uses_the_given_language_and_scorer():
    """The noun has probability 0.7, and the scorer gives 3/4 of that to the sense that overlaps the sentence."""
    first, second = predict("takku e vesi | raha e tak", "tak")
    assert (first.word, first.lemma, first.sentence, second.start, second.sentence) == ("takku", "tak", 0, 22, 1)
    senses = [(sense.definition, sense.score, sense.evidence) for sense in first.senses + second.senses]
    assert senses == [("vesi ranta", pytest.approx(0.525), ["vesi"]), ("raha talo", pytest.approx(0.525), ["raha"])]


def test_language_decides_content_words_phrases_and_foreign_sentences():
    answers = [(prediction.lemma, prediction.problem) for prediction in predict("vesi e raha takku | xerox tak")]
    assert answers == [("vesi", None), ("raha_tak", None), ("", "the text is not in Toy")]


def test_pipeline_runs_without_importing_any_language_or_trained_model():
    program = f"""
import sys
sys.path.append({str(ROOT / "tests")!r})
from toy_language import build_toy_pipeline
from wordsense.lesk.options import PredictionOptions
from wordsense.text.document import Document, Sentence, TargetQuery

document = Document("", [Sentence(["vesiku"])], query=TargetQuery())
print(*[prediction.lemma for _, prediction, _ in build_toy_pipeline().predict([document], PredictionOptions())])
print(*[name for name in sys.modules if name.startswith(("wordsense.languages", "wordsense.lesk.features"))])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["vesi"]
