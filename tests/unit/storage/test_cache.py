"""Building, validating and deleting cache entries."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import get_cli_results

from wordsense import WordsenseError
from wordsense.cli import data
from wordsense.storage.cache import clean_cache, get_entry_path, load_or_build


class CountingBuilder:
    call_count = 0

    def __call__(self):
        self.call_count += 1
        yield "numbers", np.arange(1000)


@pytest.mark.parametrize(
    "corrupt",
    [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:4000] + b"xx" + b[4002:]],
    ids=["truncated", "empty", "modified"],
)
def test_corrupt_or_stale_entry_is_rebuilt(empty_cache, corrupt):
    build = CountingBuilder()
    load_or_build("x", "1", build), load_or_build("x", "1", build)
    os.utime(get_entry_path("x"))  # simulate a copy
    assert not load_or_build("x", "1", build).skip_checksums
    assert load_or_build("x", "1", build).skip_checksums  # a copy is verified only once
    assert build.call_count == 1
    get_entry_path("x").write_bytes(corrupt(get_entry_path("x").read_bytes()))
    assert load_or_build("x", "1", build)["numbers"].tolist() == list(range(1000))
    load_or_build("x", "2", build)
    assert build.call_count == 3


def test_build_recovers_after_sigkill(empty_cache):
    script = """
import os, numpy
from wordsense.storage.cache import load_or_build
def build():
    yield "numbers", numpy.zeros(99_999)
    os.kill(os.getpid(), 9)
load_or_build("x", "new", build)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert not get_entry_path("x").exists()
    assert list(empty_cache.glob(".*.partial"))
    assert load_or_build("x", "new", CountingBuilder())["numbers"][5] == 5
    assert not list(empty_cache.glob(".*.partial"))


def test_unwritable_cache_error_names_variable(write, monkeypatch):
    monkeypatch.setenv("WORDSENSE_CACHE", str(write("a file") / "cache"))
    with pytest.raises(WordsenseError, match="set WORDSENSE_CACHE to a writable directory"):
        load_or_build("x", "1", CountingBuilder())


def test_clean_deletes_only_wordsense_files(empty_cache, write):
    load_or_build("x", "1", CountingBuilder())
    unrelated_files = {write("mine", f"cache/{name}") for name in ("notes.txt", "wordsense-notes.txt", "x.cache")}
    assert "wordsense-x.cache" in [row["file"] for row in get_cli_results("data", "clean")]
    assert set(empty_cache.iterdir()) == unrelated_files


@pytest.fixture
def windows_file_locking(monkeypatch):
    """Make a file that this process maps impossible to delete or replace."""
    if not (maps := Path("/proc/self/maps")).exists():
        pytest.skip("needs Linux's list of mapped files")

    def protect_mapped_files(function):
        def call(*paths):
            if f"{paths[-1]}\n" in maps.read_text():
                raise PermissionError(13, "Access is denied")
            function(*paths)

        return call

    for name in ("unlink", "replace"):
        monkeypatch.setattr(os, name, protect_mapped_files(getattr(os, name)))


def load_version(version):
    return load_or_build("x", str(version), lambda: [("numbers", np.array([version]))])["numbers"]


def test_entry_is_rebuilt_while_stale_versions_are_mapped(empty_cache, windows_file_locking):
    arrays = [load_version(version) for version in (1, 2, 3)]
    assert [array.tolist() for array in arrays] == [[1], [2], [3]]
    assert len(list(empty_cache.glob("*.cache"))) == 3
    assert load_or_build("x", "3", lambda: pytest.fail("rebuilt a valid entry"))["numbers"].tolist() == [3]
    del arrays
    assert load_version(4).tolist() == [4]
    assert list(empty_cache.glob("*.cache")) == [get_entry_path("x")]


def test_clean_continues_past_mapped_file_and_reports_it(empty_cache, windows_file_locking, capsys):
    mapped_array = load_version(1)
    load_or_build("y", "1", CountingBuilder())
    with pytest.raises(WordsenseError, match=r"cannot delete wordsense-x\.cache \(Access is denied\); close other"):
        data.delete_cache_files()
    assert "wordsense-y.cache" in capsys.readouterr().out
    assert list(empty_cache.iterdir()) == [get_entry_path("x")]
    del mapped_array
    assert list(clean_cache().deleted_sizes) == [get_entry_path("x")]
