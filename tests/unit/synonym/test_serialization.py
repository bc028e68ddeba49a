"""Saving, loading and exchanging models."""

import math
import pickle

import numpy as np
import pytest
from helpers import FIXTURES

from wordsense import InputError, synonym
from wordsense.storage.archive import write_archive

CORPUS = FIXTURES / "corpus.txt"
METHODS = ["counts", "ppmi", "svd"]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("method", "score"), [("counts", 0.7746), ("ppmi", 0.8911), ("svd", 0.9668)])
def test_every_format_version_loads(version, method, score):
    """Never regenerate these fixtures; add new ones for a new format."""
    model = synonym.load(FIXTURES / f"format-{version}-{method}.model")
    assert model.neighbors("cat") == model.neighbors("cat")  # the second call uses the cached norms
    assert model.neighbors("Kitten", 1) == [("cat", pytest.approx(score, abs=1e-4))]
    assert (model.settings.method, model.settings.stopwords, model.sentence_count) == (method, ("and",), 13)
    assert model.vocabulary.counts[0] == 14
    assert ("sleeps" in model, "sleeping" in model) == (True, method != "counts")


@pytest.mark.parametrize("method", METHODS)
def test_saved_model_round_trips_without_pickle(tmp_path, method):
    built = synonym.build(CORPUS, method=method)
    synonym.save(built, tmp_path / "a")
    assert synonym.build(CORPUS, tmp_path / "b", method=method).neighbors("cat") == built.neighbors("cat")
    synonym.save(synonym.load(tmp_path / "b"), tmp_path / "c")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == (tmp_path / "c").read_bytes()
    with np.load(tmp_path / "a", allow_pickle=False) as arrays:
        assert arrays["words"].tobytes().split()[0] == b"the"


@pytest.mark.parametrize("method", METHODS)
def test_corrupt_model_is_rejected(write, method):
    content = (FIXTURES / f"format-1-{method}.model").read_bytes()
    expected = synonym.load(FIXTURES / f"format-1-{method}.model").neighbors("cat")
    for length in (60, len(content) // 2, len(content) - 1):
        with pytest.raises(InputError, match=r"cut short|truncated"):
            synonym.load(write(content[:length]))
    rejected_count = 0
    for at in range(0, len(content), 13):
        try:
            flipped = write(content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :])
            assert synonym.load(flipped).neighbors("cat") == expected  # the flipped byte was padding
        except InputError:
            rejected_count += 1
    assert rejected_count > len(content) / 13 / 2


def test_newer_format_version_is_rejected(tmp_path):
    write_archive(tmp_path / "m", {"format": 3}, [])
    with pytest.raises(InputError, match=r"format 3, newer .* upgrade"):
        synonym.load(tmp_path / "m")


def test_counts_model_does_not_store_sentences(tmp_path):
    """Two texts with the same descriptors and frequencies give identical models."""
    texts = [["a b c", "a", "b", "c"], ["a b", "b c", "c a", "!"]]
    first, second = (synonym.build([s.split() for s in [*text, "d e", "d f"]]) for text in texts)
    second.sentence_count = first.sentence_count
    for name, model in (("first", first), ("second", second)):
        synonym.save(model, tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert pickle.dumps(first) == pickle.dumps(second)
    with np.load(tmp_path / "first") as arrays:
        assert (arrays["0.columns"].itemsize, arrays["0.values"].itemsize) == (1, 1)


def test_saving_format_1_model_drops_sentences(tmp_path):
    synonym.save(synonym.load(FIXTURES / "format-1-counts.model"), tmp_path / "m")
    assert (tmp_path / "m").read_bytes() == (FIXTURES / "format-2-counts.model").read_bytes()


def test_counts_above_16_bits_are_exact():
    model = synonym.build([["a", "b"]] * 70_000 + [["a", "c"]] * 300 + [["d", "c"]])
    assert model.similarity("a", "d", "euclidean") == -math.sqrt(70_000**2 + 299**2)
    assert model.neighbors("d", 1) == [("a", pytest.approx(300 / math.hypot(70_000, 300)))]
