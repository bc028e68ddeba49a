"""A model pickles as its path if it has one, and otherwise as its arrays."""

import multiprocessing
import pickle
import shutil
from operator import methodcaller

import pytest
from helpers import FIXTURES

from wordsense import InputError, synonym

CORPUS = FIXTURES / "corpus.txt"
GET_NEIGHBORS = methodcaller("neighbors", "cat", 3)


@pytest.fixture(scope="module")
def models():
    files = ["format-1-counts.model", "format-1-ppmi.model", "format-1-svd.model", "glove.txt"]
    built = [synonym.build(CORPUS, method=method, lemmatize=False) for method in ("counts", "ppmi", "svd")]
    return built + [synonym.load(FIXTURES / name) for name in files]


@pytest.mark.parametrize("start", ["spawn", "fork"])
def test_model_works_in_multiprocessing_pool(models, start):
    with multiprocessing.get_context(start).Pool(1) as pool:
        assert pool.map_async(GET_NEIGHBORS, models).get(60) == list(map(GET_NEIGHBORS, models))


def test_model_works_in_joblib_workers(models):
    joblib = pytest.importorskip("joblib")
    assert joblib.Parallel(2)(joblib.delayed(GET_NEIGHBORS)(model) for model in models) == list(
        map(GET_NEIGHBORS, models)
    )


def test_loaded_model_pickles_as_absolute_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = synonym.build(CORPUS, "model")
    pickled = pickle.dumps(model)
    monkeypatch.chdir(FIXTURES)
    assert b"kitten" not in pickled
    assert GET_NEIGHBORS(pickle.loads(pickled)) == GET_NEIGHBORS(model)


def test_unpickling_rejects_replaced_model_file(tmp_path):
    model = synonym.load(shutil.copy(FIXTURES / "format-1-counts.model", tmp_path / "model"))
    before = pickle.dumps(model)
    synonym.build(CORPUS, tmp_path / "model", window=2)
    assert GET_NEIGHBORS(pickle.loads(pickle.dumps(model))) == GET_NEIGHBORS(model)
    with pytest.raises(InputError, match="different model"):
        pickle.loads(before)
