"""Pickling a `Lesk` and the exceptions, for use in other processes."""

import pickle
import subprocess
import sys

import pytest
from helpers import NEURAL_MARKS

from wordsense.lesk import Lesk
from wordsense.storage.archive import CorruptArchiveError

METHODS = ["classic", "extended", pytest.param("neural", marks=NEURAL_MARKS)]
SCRIPT = """
import multiprocessing, os, sys, joblib
from wordsense.lesk import Lesk

if __name__ == "__main__":
    lesk, texts = Lesk(sys.argv[1]), ["Banks lend money", "The plane took off"]
    expected = [lesk.predict(text) for text in texts]
    for start_method in ("spawn", "fork"):
        with multiprocessing.get_context(start_method).Pool(1) as pool:
            assert pool.map(lesk.predict, texts) == expected
    assert joblib.Parallel(2)(joblib.delayed(lesk.predict)(text) for text in texts) == expected
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
    else:  # the child exits normally, which runs the destructors of inherited objects
        assert lesk.predict(texts[0]) == expected[0]
"""


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_lesk_works_under_spawn_fork_and_joblib(method, write):
    assert len(pickle.dumps(Lesk(method))) < 1000
    assert subprocess.run([sys.executable, write(SCRIPT, "script.py"), method], timeout=200).returncode == 0


def test_pickle_does_not_need_stopword_file(write):
    original = Lesk(stopwords=(path := write("money")), similarity="overlap")
    pickled = pickle.dumps(original)
    path.unlink()
    assert pickle.loads(pickled).predict("Banks lend money") == original.predict("Banks lend money")


def test_error_survives_pickling():
    assert str(pickle.loads(pickle.dumps(CorruptArchiveError("a.model")))) == str(CorruptArchiveError("a.model"))
