"""Map a function over tasks in order: in the calling thread, or with threads, loky processes or a Dask cluster."""

import gc
import math
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import chain, islice
from operator import methodcaller
from pathlib import Path
from typing import Any

from wordsense import __version__
from wordsense.errors import WordsenseError, check_range, require_extra

MAX_JOBS = 256

# With more workers, the serial work (code that holds the GIL; reading and writing) limits the throughput.
_MAX_DEFAULT_JOBS = 8
_CONNECT_SECONDS = 15
_CGROUP = Path("/sys/fs/cgroup")
_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # loky restarts a worker whose resident memory grows by 300 MB, which reading the mapped cache can cause.
    "LOKY_MAX_MEMORY_LEAK_SIZE": str(sys.maxsize),
}
_max_default_threads = ContextVar("max_default_threads", default=_MAX_DEFAULT_JOBS)
_spawn_lock = threading.Lock()


@dataclass(frozen=True)
class Executor:
    """The interface of every backend. `Executor()` runs tasks in the calling thread.

    Attributes:
        worker_count: The number of tasks that can run concurrently.
        submit: Schedules `function(*arguments)` and returns a future.
        broadcast: Returns the reference by which tasks receive a shared argument.
        get_result: Waits for a future and returns its result.
    """

    worker_count: int = 1
    submit: Callable[..., Any] | None = None
    broadcast: Callable[[Any], Any] = lambda value: value
    get_result: Callable[[Any], Any] = methodcaller("result")

    def map[T](self, function: Callable[..., T], tasks: Iterable[Any], *shared: Any) -> Iterator[T]:
        """Yield `function(task, *shared)` for each of `tasks`, in order.

        At most `worker_count + 1` tasks are pending, which bounds memory. A single task runs in the calling thread.
        An exception in a task is raised in place of its result.
        """
        tasks = iter(tasks)
        first_tasks = list(islice(tasks, 2))
        if self.submit is None or len(first_tasks) < 2:
            yield from (function(task, *shared) for task in chain(first_tasks, tasks))
            return
        shared = tuple(map(self.broadcast, shared))
        pending: deque[Any] = deque()
        for task in chain(first_tasks, tasks):
            pending.append(self.submit(function, task, *shared))
            if len(pending) > self.worker_count:
                yield self.get_result(pending.popleft())
        while pending:
            yield self.get_result(pending.popleft())


def get_core_count() -> int:
    """Return the number of usable cores, within any cgroup quota. `loky.cpu_count` is too slow to import."""
    core_count = os.process_cpu_count() or 1
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroup v2, then v1
        with suppress(OSError, ValueError):  # another cgroup version, or the quota is `max`
            quota, period = (int(number) for name in names for number in (_CGROUP / name).read_text().split())
            if quota > 0:
                return min(core_count, math.ceil(quota / period))
    return core_count


def get_default_process_count() -> int:
    """Return the core count, up to 8, or 1 in a frozen or embedded program, which has no interpreter to spawn."""
    is_python = Path(sys.executable or "").name.lower().startswith("python") and not getattr(sys, "frozen", False)
    return min(get_core_count(), _MAX_DEFAULT_JOBS) if is_python else 1


@contextmanager
def limit_to_one_thread() -> Generator[None]:
    """Make `open_thread_executor` default to `jobs=1`, for a task that has only one core."""
    with _max_default_threads.set(1):
        yield


@contextmanager
def open_thread_executor(jobs: int | None = None, scheduler: str | None = None) -> Generator[Executor]:
    """Open an executor for work that releases the GIL, as numpy does.

    Args:
        jobs: The number of threads. Default: the core count, up to 8.
        scheduler: The address of a Dask scheduler to use instead of threads.

    Raises:
        WordsenseError: `jobs` is out of range, or the cluster is unusable.
    """
    jobs = min(get_core_count(), _max_default_threads.get()) if jobs is None else jobs
    check_range("jobs", jobs, 1, MAX_JOBS)
    if scheduler:
        with _open_dask_executor(scheduler) as executor:
            yield executor
    elif jobs == 1:
        yield Executor()
    else:
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(jobs)
        try:
            yield Executor(jobs, pool.submit)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def open_process_executor(jobs: int | None, scheduler: str | None) -> Generator[Executor]:
    """Open an executor for work that holds the GIL. Processes start with the first task and are killed on exit.

    Args:
        jobs: The number of processes, or None for `get_default_process_count()`.
        scheduler: The address of a Dask scheduler to use instead of local processes.

    Raises:
        WordsenseError: A worker process died, or the cluster is unusable.
    """
    with _open_dask_executor(scheduler) if scheduler else _open_loky_executor(jobs) as executor:
        yield executor


@contextmanager
def _open_loky_executor(jobs: int | None) -> Generator[Executor]:
    """Unlike `multiprocessing`, loky neither imports the caller's `__main__` nor forks the caller's threads."""
    from concurrent.futures import BrokenExecutor
    from multiprocessing import Pipe

    from loky import ProcessPoolExecutor
    from loky.backend import get_context

    process_count = jobs or get_default_process_count()
    pool = None

    def submit(*call: Any) -> Any:
        nonlocal pool
        if pool is not None:
            return pool.submit(*call)
        # Only this process holds `writer`, so the workers read end-of-file when it exits, even by SIGKILL.
        reader, writer = Pipe(duplex=False)
        cleanup.enter_context(reader)
        cleanup.enter_context(writer)
        with _prepare_to_spawn():
            pool = ProcessPoolExecutor(
                process_count,
                context=get_context("loky"),
                initializer=_initialize_worker,
                initargs=(reader,),
                env=_WORKER_ENVIRONMENT,
            )
            cleanup.callback(_stop_feeder_thread, pool._call_queue)
            cleanup.callback(pool.shutdown, kill_workers=True)
            return pool.submit(*call)

    try:
        with ExitStack() as cleanup:
            yield Executor(process_count, submit)
    except BrokenExecutor as error:
        raise WordsenseError(
            f"a worker process exited unexpectedly; if it ran out of memory, set jobs below {process_count}"
        ) from error


def _stop_feeder_thread(call_queue: Any) -> None:
    """loky leaves the read end open, so its feeder thread would block forever on a task that no worker will read."""
    call_queue._reader.close()
    if call_queue._thread:  # it releases semaphores as it exits, which interpreter shutdown must not interrupt
        call_queue._thread.join(timeout=5)


@contextmanager
def _prepare_to_spawn() -> Generator[None]:
    """Temporarily set the state that loky's workers and resource trackers inherit from this process."""
    from multiprocessing import current_process

    with _spawn_lock, ExitStack() as restore:
        # A daemon may not have children, because they could outlive it. Ours exit with their parent.
        process = current_process()
        restore.callback(setattr, process, "daemon", process.daemon)
        process.daemon = False
        # Otherwise a file such as `queue.py` in the working directory would be imported.
        if not os.environ.get("PYTHONSAFEPATH"):
            restore.callback(os.environ.pop, "PYTHONSAFEPATH")
            os.environ["PYTHONSAFEPATH"] = "1"
        # Otherwise Ctrl-C would print a traceback from each worker that has not yet run its initializer.
        if sys.platform != "win32":
            previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, previous_mask)
        yield


def _initialize_worker(parent_pipe: Any) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            parent_pipe.recv_bytes()
        os._exit(0)

    # The parent handles signals sent to the process group. loky would hang on a partly written result.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    gc.set_threshold(200_000)  # tasks allocate many small objects and few cycles
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def _open_dask_executor(address: str) -> Generator[Executor]:
    require_extra("cluster", "distributed")
    from concurrent.futures import CancelledError

    import dask
    from distributed import Client, KilledWorker
    from distributed.client import ClosedClientError

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WordsenseError(f"cannot reach a Dask scheduler at {address}: {error}") from error

    def call_cluster[T](function: Callable[..., T], *arguments: Any, **options: Any) -> T:
        try:
            return function(*arguments, **options)
        except (KilledWorker, CancelledError, ClosedClientError, OSError, ImportError) as error:
            raise WordsenseError(f"the Dask cluster at {address} could not finish: {error}") from error

    def submit(*call: Any) -> Any:
        return call_cluster(client.submit, *call, pure=False)

    # A shared argument is deliberately one large task, so Dask's warning about large graphs does not apply.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1PB"}):
        call_cluster(client.wait_for_workers, 1, timeout=4 * _CONNECT_SECONDS)
        call_cluster(_check_cluster_versions, client, address)
        yield Executor(
            sum(call_cluster(client.nthreads).values()),
            submit,
            # Unlike `client.scatter`, a task can be recomputed when a worker is lost.
            broadcast=lambda value: submit(_identity, value),
            get_result=lambda future: call_cluster(future.result),
        )


def _check_cluster_versions(client: Any, address: str) -> None:
    """Require this wordsense version on the scheduler, which unpickles tasks, and on every worker."""

    def describe_installation() -> str:  # a local function is pickled by value, so it runs without wordsense
        try:
            from wordsense import __version__ as version
        except ImportError:
            return "no wordsense"
        return f"wordsense {version}"

    installations = {f"the Dask scheduler at {address}": client.run_on_scheduler(describe_installation)}
    for worker, installation in client.run(describe_installation).items():
        installations[f"the Dask worker at {worker}"] = installation
    for node, installation in installations.items():
        if installation != describe_installation():
            raise WordsenseError(f"{node} has {installation}; install wordsense {__version__} there")


def _identity[T](value: T) -> T:
    return value
