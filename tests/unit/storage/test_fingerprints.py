"""Code fingerprints, which invalidate cache entries."""

import pytest

from wordsense.storage import fingerprints


def test_code_fingerprint_depends_only_on_imported_modules(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "_PACKAGE", tmp_path)
    (tmp_path / "builder.py").write_text("from wordsense.rules import RULE")
    results = []
    for rules, other in (("RULE = 1", ""), ("RULE = 1", "changed"), ("RULE = 2", "changed")):
        (tmp_path / "rules.py").write_text(rules), (tmp_path / "other.py").write_text(other)
        results.append(fingerprints.fingerprint_code.__wrapped__("builder"))
    assert results[0] == results[1] != results[2]


def test_code_fingerprint_follows_every_imported_submodule(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "_PACKAGE", tmp_path)
    (tmp_path / "rules").mkdir()
    (tmp_path / "builder.py").write_text("from wordsense.rules import (\n    first,\n    second,\n)")
    for name in ("__init__", "first", "second"):
        (tmp_path / f"rules/{name}.py").write_text("")
    before = fingerprints.fingerprint_code.__wrapped__("builder")
    (tmp_path / "rules/second.py").write_text("RULE = 2")
    assert fingerprints.fingerprint_code.__wrapped__("builder") != before


@pytest.mark.parametrize("module", ["moved", "builder"])
def test_code_fingerprint_rejects_missing_module(tmp_path, monkeypatch, module):
    monkeypatch.setattr(fingerprints, "_PACKAGE", tmp_path)
    (tmp_path / "builder.py").write_text("from wordsense.moved import RULE")
    with pytest.raises(ModuleNotFoundError, match=r"wordsense\.moved"):
        fingerprints.fingerprint_code.__wrapped__(module)
