"""The model is independent of chunk size, threads and clusters, and memory use is bounded."""

import itertools
import os
import tracemalloc

import numpy as np
import pytest

import wordsense
from wordsense import InputError, WordsenseError, parallel, synonym
from wordsense.synonym.corpus import reading, spool
from wordsense.synonym.corpus.chunking import MAX_WORD_LENGTH
from wordsense.synonym.vectors import cooccurrence, stores

TOKEN_COUNT = 12_000


@pytest.fixture
def text(write):
    rng = np.random.default_rng(0)
    return write(" ".join(f"w{n % 400}" + "." * (rng.random() < 0.1) for n in rng.zipf(1.3, TOKEN_COUNT)))


@pytest.fixture
def small_chunks(monkeypatch):
    def shrink():
        monkeypatch.setattr(reading, "CHUNK_SIZE", 1009)
        monkeypatch.setattr(spool, "_TOKENS_PER_CHUNK", 700)
        monkeypatch.setattr(cooccurrence, "MAX_BUFFERED_KEYS", 500)

    monkeypatch.setattr(stores, "MAX_PAIRS_PER_BLOCK", 5000)
    return shrink


@pytest.mark.parametrize("window", ["sentence", 4])
@pytest.mark.parametrize("method", ["counts", "ppmi", "svd"])
def test_model_is_independent_of_chunk_size_and_jobs(text, tmp_path, small_chunks, method, window):
    options = {"method": method, "window": window}
    synonym.build(text, tmp_path / "whole", jobs=1, **options)
    small_chunks()
    for jobs in (1, 3):
        synonym.build(text, tmp_path / "cut", jobs=jobs, **options)
        assert (tmp_path / "cut").read_bytes() == (tmp_path / "whole").read_bytes()


def test_many_small_files_equal_one_file(write, tmp_path):
    for i in range(2000):
        write(f"w{i % 50} w{i % 7}x", f"many/{i}.txt")
    one = synonym.build(write(". ".join(f"w{i % 50} w{i % 7}x" for i in range(2000))))
    many = synonym.build(tmp_path / "many")
    assert (many.sentence_count, many.neighbors("w1")) == (2000, one.neighbors("w1"))


def test_text_without_sentence_punctuation_needs_window_or_split_lines(write, small_chunks):
    path = write("".join(f"w{i % 90} w{i % 11}\n" for i in range(25_000)))
    with pytest.raises(InputError, match=r"file.txt: .*--window 10, or --split-lines"):
        synonym.build([write("A first file.", "first.txt"), path], input_format="text")
    assert synonym.build(path, split_lines=True).sentence_count == synonym.build(path).sentence_count == 25_000
    whole = synonym.build(path, window=2, split_lines=False)
    small_chunks()
    assert whole.vocabulary.counts.sum() == 50_000
    assert whole.neighbors("w1") == synonym.build(path, window=2, split_lines=False).neighbors("w1")


@pytest.mark.slow  # when uncompiled, because tracemalloc traces every integer
@pytest.mark.parametrize("method", ["counts", "ppmi"])
def test_peak_memory_is_independent_of_corpus_size(text, write, tmp_path, monkeypatch, method):
    for name in (
        "synonym.corpus.reading.CHUNK_SIZE",
        "synonym.corpus.spool._TOKENS_PER_CHUNK",
        "synonym.vectors.cooccurrence.MAX_BUFFERED_KEYS",
        "synonym.vectors.pair_keys._BATCH_SIZE",
        "inputs.sources.BLOCK_SIZE",
    ):
        monkeypatch.setattr(f"wordsense.{name}", 5000)
    options = {"method": method, "window": 1, "lemmatize": False, "keep_boilerplate": True, "jobs": 1}
    synonym.build(text, tmp_path / "model", **options)  # imports everything
    peaks = []
    for copies in (3, 13):
        path = write(text.read_text() * copies, "long.txt")
        tracemalloc.start()
        synonym.build(path, tmp_path / "model", **options)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 10 * TOKEN_COUNT  # under one byte for each additional token


def test_long_sentence_is_counted_in_bounded_blocks(write, monkeypatch):
    monkeypatch.setattr(stores, "MAX_PAIRS_PER_BLOCK", 10_000)
    path = write(" ".join(f"w{i}" for i in range(700)))
    synonym.neighbors("a", corpus=write("a b", "small.txt"), method="counts")  # imports everything
    tracemalloc.start()
    [nearest] = synonym.neighbors("w1", corpus=path, method="counts", k=1, jobs=1).results
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert nearest["score"] == pytest.approx(698 / 699)
    assert peak < 8 * 700**2  # less than one copy of all the pairs


@pytest.mark.parametrize("chunk", [1009, 1 << 21])
def test_word_length_limit_is_exact(write, monkeypatch, chunk):
    monkeypatch.setattr(reading, "CHUNK_SIZE", chunk)
    first, longest = write("A first file.", "first.txt"), "é" * MAX_WORD_LENGTH
    assert longest in synonym.build([first, write(f"so {longest}—{longest} it is")]).words
    with pytest.raises(InputError, match=r"file.txt: has a word of over 100,000 characters"):
        synonym.build([first, write(f"so {longest}s it is")])


def test_unbounded_word_is_rejected_while_streaming():
    with pytest.raises(InputError, match="has a word of over"):
        reading.tokenize_corpus(itertools.repeat("a" * 50_000), ["endless"], parallel.Executor())


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
        ({}, 64),
    ],
)
def test_core_count_respects_cgroup_quota(write, tmp_path, monkeypatch, files, cores):
    for name, content in files.items():
        write(content + "\n", name)
    monkeypatch.setattr(parallel, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    assert parallel.get_core_count() == cores


@pytest.mark.slow
def test_cluster_version_mismatch_or_lost_scheduler_raises(text, tmp_path, small_chunks, cluster, monkeypatch):
    from distributed import Client

    def set_version(version):
        """None makes the import fail."""
        import sys

        import wordsense

        wordsense.__version__ = version
        sys.modules["wordsense"] = wordsense if version else None

    address, scheduler, _ = cluster
    small_chunks()
    with Client(address, timeout=60, set_as_default=False) as admin:
        admin.wait_for_workers(2, timeout=60)
        admin.run(set_version, "0.0.1")
        with pytest.raises(WordsenseError, match=r"worker at .* has wordsense 0\.0\.1; install wordsense"):
            synonym.build(text, scheduler=address)
        admin.run(set_version, wordsense.__version__)
        admin.run_on_scheduler(set_version, None)
        with pytest.raises(WordsenseError, match=r"scheduler at .* has no wordsense"):
            synonym.build(text, scheduler=address)
        admin.run_on_scheduler(lambda: __import__("sys").modules.pop("wordsense"))
    submit = Client.submit

    def kill_then_submit(client, function, *arguments, **options):
        if function is stores._compute_block:
            scheduler.kill()
            scheduler.wait()
        return submit(client, function, *arguments, **options)

    monkeypatch.setattr(Client, "submit", kill_then_submit)
    monkeypatch.setattr(parallel, "_CONNECT_SECONDS", 3)
    with pytest.raises(WordsenseError, match="could not finish"):
        synonym.build(text, tmp_path / "model", scheduler=address)
    assert not (tmp_path / "model").exists()


@pytest.mark.slow
def test_cluster_builds_same_model_after_losing_worker(text, tmp_path, small_chunks, cluster, monkeypatch):
    from distributed import Client

    address, _, worker = cluster
    synonym.build(text, tmp_path / "here", method="ppmi")
    small_chunks()
    with Client(address, timeout=60, set_as_default=False) as monitor:
        monitor.wait_for_workers(2, timeout=60)
        counted, submit = [], Client.submit

        def submit_then_kill(client, function, *arguments, **options):
            future = submit(client, function, *arguments, **options)
            counted.extend([future.key] if function is stores._compute_block else [])
            if len(counted) == 5:
                worker.kill()
            return future

        monkeypatch.setattr(Client, "submit", submit_then_kill)
        synonym.build(text, tmp_path / "there", method="ppmi", scheduler=address)
        assert worker.wait(10) != 0
        assert len(counted) > 10
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()
