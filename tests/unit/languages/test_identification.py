"""The cached language identifier gives the same scores as py3langid's own loader."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from wordsense.languages.identification import load_language_identifier

TEXTS = ["Le colis est arrivé en retard.", "The parcel was late.", "荷物が遅れて届きました。", "Пакет је стигао.", ""]
load_new_identifier = load_language_identifier.__wrapped__


@pytest.fixture(scope="module")
def expected_rankings():
    return list(map(LanguageIdentifier.from_model_file(MODEL_FILE).rank, TEXTS))


def test_threads_build_one_cache_entry_and_match_library_scores(empty_cache, expected_rankings):
    with ThreadPoolExecutor(len(TEXTS)) as executor:
        rankings = list(executor.map(lambda text: load_new_identifier().rank(text), TEXTS))
    assert rankings == expected_rankings
    assert len(list(empty_cache.glob("*.cache"))) == 1


def test_cached_model_is_not_decompressed_again(monkeypatch, expected_rankings):
    load_new_identifier()
    monkeypatch.delattr(LanguageIdentifier, "from_model_file")
    assert list(map(load_new_identifier().rank, TEXTS)) == expected_rankings


def test_unwritable_cache_loads_model_in_memory(empty_cache, expected_rankings):
    empty_cache.write_text("a file, so the cache directory cannot be created")
    assert list(map(load_new_identifier().rank, TEXTS)) == expected_rankings
