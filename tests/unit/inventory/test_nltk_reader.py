"""NLTK's reader over the bundled WordNet."""

import shutil

from wordsense.inventory import nltk_reader


def test_reader_opens_hard_linked_wordnet(tmp_path, monkeypatch):
    shutil.copy(nltk_reader.BUNDLED_WORDNET, tmp_path / "store.zip")
    (tmp_path / "wordnet.zip").hardlink_to(tmp_path / "store.zip")
    monkeypatch.setattr(nltk_reader, "BUNDLED_WORDNET", tmp_path / "wordnet.zip")
    monkeypatch.setattr("nltk.data.path", [])
    assert nltk_reader.wordnet.__wrapped__().synset("dog.n.01").lemmas()[0].count() == 42
