"""Compiled code rejects subclasses of `str`, so the public calls must convert numpy's strings."""

import numpy as np
from helpers import FIXTURES

from wordsense import synonym
from wordsense.nltk import lesk


def test_drop_in_accepts_numpy_strings():
    assert lesk(np.str_("The bank approved my loan"), np.str_("bank")).name() == "depository_financial_institution.n.01"


def test_lesk_accepts_numpy_strings(extended):
    assert extended.senses(np.str_("banks")) == extended.senses("banks") != []
    assert extended.synonyms(np.str_("a big car"), np.str_("car")) == extended.synonyms("a big car", "car") != []


def test_neighbors_accepts_numpy_string():
    model = synonym.build(FIXTURES / "corpus.txt", method="ppmi")
    assert model.neighbors(np.str_("puppy"), synonyms=True) == model.neighbors("puppy", synonyms=True) != []
