"""Worker processes and Dask give the same results, warnings and errors as one process, and leave none running."""

import logging
import os
import signal
import subprocess
import sys
from functools import partial
from itertools import islice

import psutil
import pytest
from helpers import COMMAND, run_cli
from loky.backend.process import LokyProcess
from threadpoolctl import threadpool_info, threadpool_limits

from wordsense import InputError, WordsenseError, parallel
from wordsense.errors import check_choice
from wordsense.lesk import Lesk, execution, pipeline
from wordsense.lesk.options import ExecutionOptions
from wordsense.text.document import Document, Sentence, TargetQuery

STORY = """The bank approved my loan, and we sat on the bank of the river. The plane took off at dawn.
A crane lifted the beam while the party waited.\n\n"""
SMALL_CHUNKS = "from wordsense.lesk import pipeline; pipeline.BATCH_TOKENS = 1000\n"


@pytest.fixture
def story(write):
    """About five passages."""
    return write("".join(f"Day {day} came. {STORY}" for day in range(130)))


@pytest.fixture
def workers(monkeypatch):
    """Make each passage one chunk, and return a list that records each new worker process."""
    monkeypatch.setattr(pipeline, "BATCH_TOKENS", 1000)
    processes, start = [], LokyProcess.start
    monkeypatch.setattr(LokyProcess, "start", lambda process: (processes.append(process), start(process)))
    return processes


def run_with_small_chunks(*arguments):
    script = SMALL_CHUNKS + "from wordsense.cli.main import run; run()"
    command = [sys.executable, "-c", script, *map(str, arguments), "--progress", "none"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    return result.returncode, result.stdout, result.stderr


@pytest.mark.parametrize("output_format", ["table", "json", "jsonl", "csv", "key"])
@pytest.mark.slow
def test_output_does_not_depend_on_jobs(story, output_format):
    command = "lesk", "predict", "-i", story, "--format", output_format, "--k", "2"
    command += ("--target", "take", "--target", "dawn", "--target", "the", "--target", "zebra") * (
        output_format == "key"
    )
    status, stdout, stderr = expected = run_with_small_chunks(*command, "--jobs", "1")
    assert status == 0 and stdout.count("dawn%") >= 130
    assert output_format != "key" or ("is a function word" in stderr and "'zebra' is not in the text" in stderr)
    assert run_with_small_chunks(*command, "--jobs", "2") == expected


def test_warnings_and_errors_keep_input_order(extended, story, write, workers, caplog):
    paths = [story, write("", "empty.txt"), story, write(b"caf\xe9 noir", "bad.txt"), story]

    def collect_events(jobs):
        caplog.clear()
        events = []
        with caplog.at_level(logging.WARNING), pytest.raises(InputError, match=r"bad.txt:1: is not utf-8"):
            for prediction in extended.predict_files(paths, jobs=jobs):
                events.append((prediction, len(caplog.messages)))
        return events

    expected = collect_events(1)
    assert {warning_count for _, warning_count in expected} == {0, 1} and not workers
    assert collect_events(2) == expected
    assert [process.exitcode is not None for process in workers] == [True, True]


def test_caller_blas_limit_is_restored_and_does_not_affect_scores(extended, story, workers):
    with threadpool_limits(2, "blas"):
        stream = extended.predict_files(story, k=5, jobs=1)
        first = next(stream)
        assert {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"} == {2}
        assert [first, *stream] == list(extended.predict_files(story, k=5, jobs=2))


def test_worker_error_is_raised_in_caller(extended, story, workers):
    with pytest.raises(WordsenseError, match="predictions must be one of"):
        next(extended.predict_files(story, jobs=2, transform=partial(check_choice, "predictions", choices=())))
    assert workers and all(process.exitcode is not None for process in workers)


def test_usage_report_does_not_depend_on_jobs(extended, story, write, workers):
    other = write(STORY.replace("river", "canal") * 100, "other.txt")
    expected, actual = (extended.usage(["bank", "take", "zebra"], story, against=other, jobs=jobs) for jobs in (1, 2))
    assert workers and sum(row["count"] for row in expected.results) == 3 * 130
    assert (actual.settings, actual.results, actual.notes) == (expected.settings, expected.results, expected.notes)


def test_default_jobs_start_processes_only_for_long_input(classic, story, workers, monkeypatch):
    monkeypatch.setattr(parallel, "get_core_count", lambda: 2)
    expected = list(classic.predict_files(story))
    monkeypatch.setattr(execution, "MIN_PARALLEL_TOKENS", 6000)  # reached after the first chunks are processed
    assert list(classic.predict_files([story] * 2, "dawn")) and not workers
    assert list(classic.predict_files([story] * 3))[: len(expected)] == expected
    assert len(workers) == 2
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert list(classic.predict_files([story] * 3)) and len(workers) == 2


def get_worker_state(loaded_pipeline, documents):
    loaded_pipeline.calls = getattr(loaded_pipeline, "calls", 0) + 1
    with parallel.open_thread_executor() as threads:
        return [(os.getpid(), loaded_pipeline.calls, threads.worker_count, os.environ["OPENBLAS_NUM_THREADS"])]


def test_worker_loads_model_once_with_one_thread_and_bounded_read_ahead(classic, workers, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "4")
    documents = (Document("text", [Sentence(["bank"] * 100)] * 10, query=TargetQuery()) for _ in range(100))
    states = execution.run_job(classic.pipeline, get_worker_state, documents, TargetQuery(), ExecutionOptions(jobs=2))
    calls = {}
    for worker, call, *threads in islice(states, 10):
        calls[worker] = calls.get(worker, 0) + 1
        assert (call, threads) == (calls[worker], [1, "1"])
    assert len(list(documents)) >= 100 - 10 - 3
    states.close()
    assert {process.pid for process in workers if process.exitcode is not None} >= set(calls)


@pytest.mark.slow
def test_workers_start_from_unguarded_script_and_daemon_process(story, write):
    script = f"""{SMALL_CHUNKS}
import multiprocessing
from wordsense.lesk import Lesk

def count_predictions(jobs):
    return len(list(Lesk("classic").predict_files({str(story)!r}, "bank", jobs=jobs)))

print(count_predictions(2))
with multiprocessing.get_context("fork").Pool(1) as daemons:
    print(*daemons.map(count_predictions, [2]))
unfinished = Lesk("classic").predict_files({str(story)!r}, jobs=2)
next(unfinished)
"""
    for module in ("numpy", "queue"):
        write("raise SystemExit('imported from the working directory')", f"working/{module}.py")
    directory = story.parent / "working"
    result = subprocess.run(
        [sys.executable, write(script, "script.py")], capture_output=True, cwd=directory, timeout=200
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, b"260\n260\n", b"")


@pytest.mark.parametrize(("termination", "status"), [("SIGKILL", -9), ("SIGTERM", 143), ("SIGINT", 130), ("pipe", 141)])
@pytest.mark.slow
def test_command_and_its_workers_exit_quietly(write, termination, status):
    command = [*COMMAND, "lesk", "predict", "-i", write(STORY * 6000), "--method", "classic", "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--progress", "none"], start_new_session=True, **pipes) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        assert sum("--process-name" in process.cmdline() for process in children) == 2
        if termination == "pipe":
            parent.stdout.close()
        else:
            os.killpg(parent.pid, getattr(signal, termination))
            parent.stdout.read()
        assert parent.stderr.read().strip() == b""  # the workers inherit it, so end-of-file means that they exited
        assert parent.wait() == status


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--jobs", "0"], "jobs must be an integer from 1"), (["--scheduler", "x", "--format", "html"], "but html")],
)
def test_invalid_execution_options_are_rejected(story, options, message):
    assert message in run_cli("lesk", "predict", "-i", story, *options, status=2).stderr


@pytest.mark.slow
def test_cluster_results_survive_lost_worker(extended, story, write, cluster, monkeypatch):
    from distributed import Client

    address, _, worker_process = cluster
    monkeypatch.setattr(pipeline, "BATCH_TOKENS", 1000)
    with Client(address, timeout=60, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        expected = list(extended.predict_files([story] * 3, jobs=1))
        stream = extended.predict_files([story] * 3, scheduler=address)
        actual = list(islice(stream, len(expected) // 3))
        assert client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)) <= 6  # of 15 chunks
        worker_process.kill()
        assert [*actual, *stream] == expected

    for sense in ("first", "edited"):  # a Dask worker outlives a call and must not reuse its glossary
        lesk = Lesk("classic", glossary=write(f"word,sense,definition\ncrane,{sense},a machine", "own.csv"))
        report = lesk.usage("crane", story, scheduler=address)
        assert [(row["key"], row["count"]) for row in report.results] == [(sense, 130)]

    command = "lesk", "predict", "-i", story, "--format", "jsonl"
    assert run_with_small_chunks(*command, "--scheduler", address) == run_with_small_chunks(*command)
