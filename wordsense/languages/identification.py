"""Load py3langid's language identifier from a memory-mapped cache entry.

The library decompresses its model in every process, which takes about a second and 110 MB. Importing this module
imports py3langid, so callers import it only when they have text to classify.
"""

from functools import cache

import numpy as np
import py3langid
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from wordsense.errors import WordsenseError
from wordsense.storage.archive import NamedArrays
from wordsense.storage.cache import load_or_build
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code


@cache
def load_language_identifier() -> LanguageIdentifier:
    """Return the process's identifier, whose scores are log-likelihoods. Threads may share it."""
    fingerprint = compute_fingerprint(py3langid.__version__, fingerprint_code("languages.identification"))
    try:
        arrays = load_or_build("langid", fingerprint, _unpack_model)
    except WordsenseError:  # a read-only cache may hold the inventory without this entry
        return LanguageIdentifier.from_model_file(MODEL_FILE)
    # The library indexes its automaton byte by byte. A memoryview returns Python ints, which are faster than numpy's
    # scalars and cannot overflow when shifted.
    return LanguageIdentifier(
        nb_ptc=arrays["feature_scores"],
        nb_pc=arrays["priors"],
        nb_classes=arrays["languages"].tolist(),
        tk_nextmove=arrays["transitions"].data,
        tk_output=arrays["state_features"].data,
        tk_row=arrays["state_rows"].data,
    )


def _unpack_model() -> NamedArrays:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    yield "feature_scores", identifier.nb_ptc
    yield "priors", identifier.nb_pc
    yield "languages", np.array(identifier.nb_classes)
    yield "transitions", np.asarray(identifier.tk_nextmove)
    yield "state_features", np.array(identifier.tk_output, np.int32)
    yield "state_rows", np.asarray(identifier.tk_row)
