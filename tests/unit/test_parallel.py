"""Ordering, errors and process lifetime of the local executors."""

import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from wordsense import WordsenseError
from wordsense.parallel import open_process_executor, open_thread_executor


@pytest.mark.parametrize("open_executor", [open_thread_executor, open_process_executor])
def test_results_and_errors_keep_task_order(open_executor):
    with open_executor(2, None) as executor:
        results = executor.map(int, ["1", "10", "11", "x", "100"], 2)
        assert [next(results) for _ in range(3)] == [1, 2, 3]
        with pytest.raises(ValueError, match="'x'"):
            next(results)


def test_single_task_starts_no_process():
    children = psutil.Process().children()
    with open_process_executor(2, None) as executor:
        assert list(executor.map(lambda _: os.getpid(), [0])) == [os.getpid()]
        assert set(psutil.Process().children()) <= set(children)


def test_worker_exit_raises_wordsense_error():
    with pytest.raises(WordsenseError, match="worker process exited"), open_process_executor(2, None) as executor:
        list(executor.map(os._exit, [7, 7]))


def test_close_stops_busy_workers_and_restores_state():
    environment, threads = dict(os.environ), set(threading.enumerate())
    with open_process_executor(1, None) as executor:
        # The tasks exceed a pipe's buffer, so that one is partly sent when the executor closes.
        tasks = [(delay, bytes(1_000_000)) for delay in (0, 0, 3600, 3600)]
        results = executor.map(lambda task: time.sleep(task[0]) or os.getpid(), tasks)
        [worker_pid] = {next(results), next(results)}
        unread = executor.submit(len, bytes(1_000_000))
        while not unread.running():  # until the feeder thread has it
            time.sleep(0.01)
    assert not psutil.pid_exists(worker_pid)
    assert dict(os.environ) == environment
    for thread in set(threading.enumerate()) - threads:
        thread.join(timeout=60)
        assert not thread.is_alive()


def test_busy_workers_exit_when_parent_is_killed():
    script = """
import os, time
from wordsense.parallel import open_process_executor

with open_process_executor(2, None) as executor:
    list(executor.map(lambda _: os.write(1, b"started\\n") and time.sleep(120), range(2)))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == [b"started\n"] * 2
        parent.kill()
        _, stderr = parent.communicate(timeout=60)  # returns once the workers, which inherit the pipes, have exited
    assert b"Traceback" not in stderr
