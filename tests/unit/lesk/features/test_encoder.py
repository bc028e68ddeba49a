"""The neural methods with their real weights. The first run downloads the base models from Hugging Face."""

import os

import numpy as np
import pytest
from helpers import approx_percent, requires_neural, run_cli

from wordsense import WordsenseError
from wordsense.arrays.quantization import quantize
from wordsense.arrays.ragged import Ragged
from wordsense.lesk import Lesk
from wordsense.lesk.features.encoder.spec import ENCODERS, MINILM, TOKENIZER, WEIGHTS
from wordsense.lesk.features.encoder.weights import apply_delta, quantize_linear
from wordsense.lesk.features.encoder.windows import MAX_WINDOW_LENGTH, make_windows
from wordsense.lesk.loader import load_baseline_pipeline, load_log_linear_scorer
from wordsense.lesk.options import PredictionOptions
from wordsense.lesk.pipeline import Pipeline
from wordsense.lesk.scorers.log_linear import read_weights
from wordsense.storage.files import DATA_DIRECTORY
from wordsense.text.document import Document, Sentence, Target, TargetQuery


@pytest.fixture(scope="module")
def minilm(shared_cache):
    return Lesk("neural")


@pytest.fixture(scope="module", params=ENCODERS)
def neural(request, shared_cache):
    return Lesk(request.param)


@pytest.mark.parametrize(("name", "megabytes"), [("neural", 15), ("neural-large", 20)])
def test_shipped_deltas_are_within_size_limit(name, megabytes):
    assert (DATA_DIRECTORY / ENCODERS[name].trained).stat().st_size <= megabytes * 10**6


def test_delta_is_full_low_rank_or_absent():
    deltas = {"a.weight": np.full((2, 3), 2.0), "b.up": np.array([[1.0], [2.0]]), "b.down": np.array([[3.0, 0, 1]])}
    stored = {key: array for name, delta in deltas.items() for key, array in quantize(name, delta, 1.0).items()}
    tensors = [
        apply_delta(name, lambda _: np.ones((2, 3)), deltas, stored.get) for name in ("a.weight", "b.weight", "b.bias")
    ]
    assert [each.tolist() for each in tensors] == [[[3] * 3] * 2, [[4, 1, 2], [7, 1, 3]], [[1] * 3] * 2]


def test_two_code_products_fit_in_16_bits():
    """Otherwise processors without VNNI would overflow."""
    weight, input_scales = np.random.default_rng(0).normal(size=(5, 40)), np.linspace(0.5, 2, 40)
    layer = quantize_linear(weight, input_scales)
    assert 2 * 255 * np.abs(layer["codes"].astype(int)).max() < 2**15
    assert (layer["codes"] * layer["steps"]).T / input_scales == pytest.approx(weight, abs=0.1)


def test_missing_extra_error_gives_install_command(monkeypatch):
    monkeypatch.setattr("wordsense.errors.find_spec", lambda name: None)
    with pytest.raises(WordsenseError, match=r'pip install "\.\[neural\]"'):
        Lesk("neural")


def test_every_target_has_context_in_its_window(wordnet):
    lengths = [5, 100, 30, 700, 126, 127]
    targets = [Target(s, i, 1, "dog", 0) for s, length in enumerate(lengths) for i in range(length)]
    batch = (
        load_baseline_pipeline(wordnet).prepare([Document("", [Sentence(["dog"] * n) for n in lengths], targets)]).batch
    )
    windows = make_windows(batch, Ragged(np.arange(sum(lengths)), np.arange(sum(lengths) + 1)))
    assert (
        windows.pieces.values[windows.pieces.offsets[windows.window] + windows.start].tolist() == batch.start.tolist()
    )
    assert (windows.pieces.lengths[0], windows.pieces.lengths.max()) == (105, MAX_WINDOW_LENGTH)
    middle = slice(135 + 31, 835 - 31)
    assert min(windows.start[middle].min(), MAX_WINDOW_LENGTH - windows.stop[middle].max()) >= 31


@requires_neural
@pytest.mark.slow
def test_sentences_get_expected_senses(neural):
    queries = {
        ("The bank approved my loan", "bank"): "bank%1:14:00::",
        ("We moored the canoe by the muddy bank", "bank"): "bank%1:17:01::",
        ("They will fire anyone who is late", "fire"): "fire%2:41:00::",
        ("an enormous dog", "enormous"): "enormous%5:00:00:large:00",
    }
    assert [tensors[0].senses[0].key for tensors in neural.predict_batch(list(queries))] == list(queries.values())
    assert neural.predict("of the") == []
    assert neural.evaluate().results[0]["accuracy"] == approx_percent(
        {"neural": 97.5, "neural-large": 97.9}[neural.name]
    )


@requires_neural
def test_scores_do_not_depend_on_batch(neural):
    texts = ["The bank approved my loan", "A bat flew over us", "She runs a small plant in the north of the state"]
    for text, batched in zip(texts, neural.predict_batch(texts * 9, k=3), strict=False):
        for single, other in zip(neural.predict(text, k=3), batched, strict=True):
            assert {s.key: s.score for s in single.senses} == pytest.approx(
                {s.key: s.score for s in other.senses}, abs=1e-5
            )


@requires_neural
def test_target_late_in_long_sentence_keeps_its_context(neural):
    start = "and then it was so " * 300
    ends = ("the bank approved my loan", "we moored the canoe on the muddy bank of the river")
    assert [neural.predict(start + end, "bank")[0].senses[0].key for end in ends] == [
        "bank%1:14:00::",
        "bank%1:17:01::",
    ]


@requires_neural
@pytest.mark.slow
def test_semeval2007_accuracy_matches_docs(neural, data):
    expected = {"neural": 73.0, "neural-large": 75.4}[neural.name]
    assert neural.evaluate(data / "wsd/semeval2007.data.xml").results[0]["accuracy"] == approx_percent(expected)


@requires_neural
@pytest.mark.slow
def test_offline_run_requires_local_base_model(minilm, tmp_path, shared_cache):
    (cache := tmp_path / "cache").mkdir()
    for entry in shared_cache.glob("*-bundled.cache"):
        (cache / entry.name).symlink_to(entry)
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "WORDSENSE_CACHE": str(cache)}
    command = ["lesk", "predict", "Banks lend money", "--method", "neural", "--progress", "none"]
    result = run_cli(*command, env=offline, status=2)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert "data fetch neural" in result.stderr

    (tmp_path / WEIGHTS).write_bytes(b"another model")
    assert "is not the model.safetensors" in run_cli(*command, "--neural-base", tmp_path, env=offline, status=2).stderr
    run_cli("data", "fetch", "neural", "--neural-base", MINILM.fetch_base_file(TOKENIZER).parent, env=offline)
    assert "bank%1:14:00::" in run_cli(*command, env=offline).stdout


@requires_neural
def test_run_writes_nothing_outside_cache(minilm, tmp_path):
    """onnxruntime's telemetry leaves a device id under the home directory."""
    (home := tmp_path / "home").mkdir()
    environment = {"HOME": str(home), "TMPDIR": str(home), "WORDSENSE_CACHE": os.environ["WORDSENSE_CACHE"]}
    assert (
        "bank%1:14:00::"
        in run_cli("lesk", "predict", "Banks lend money", "--method", "neural", env=environment, cwd=home).stdout
    )
    assert list(home.rglob("*")) == []


@requires_neural
def test_explain_attributes_the_encoders_score(minilm):
    """With the MLP's weight at 0, the evidence is the word whose replacement by `[UNK]` most lowers the odds."""
    loaded, weights = minilm.pipeline, read_weights("neural")
    weights["senses"] = dict.fromkeys(weights["senses"], 0) | {"neural": weights["senses"]["neural"]}
    scorer = load_log_linear_scorer(loaded.language, loaded.inventory, loaded.options, weights)
    pipeline = Pipeline(loaded.language, loaded.inventory, scorer)

    def predict_senses(text):
        document = Document("", [Sentence(text.split())], query=TargetQuery(("bank",), pos=0))
        [(_, prediction, _)] = pipeline.predict([document], PredictionOptions(k=99, explain=True))
        return prediction.senses

    def compute_odds_without(word):
        scores = {sense.key: sense.score for sense in predict_senses(text.replace(word, "\N{SNOWMAN}"))}  # is [UNK]
        return scores[best.key] / scores[runner_up.key]

    text = "Yesterday the man left the bank with a canoe"
    best, runner_up, *_ = predict_senses(text)
    assert best.evidence[0] == min(["man", "left", "canoe", "Yesterday"], key=compute_odds_without) == "canoe"
