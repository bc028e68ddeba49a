"""Run a job over a stream of documents in chunks: in this process, in worker processes, or on a Dask cluster.

The chunks are the same wherever they run, and their results are yielded in text order. So the results, the warnings
and any error do not depend on the executor.
"""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, count, islice
from os import urandom
from typing import Any, NamedTuple

from wordsense.arrays.blas import limit_blas_threads
from wordsense.arrays.ragged import batch_by_cost
from wordsense.inputs.log import DeferredWarning, defer_warnings, log_warning
from wordsense.lesk import pipeline as pipeline_module
from wordsense.lesk.options import ExecutionOptions
from wordsense.lesk.pipeline import Pipeline, estimate_cost
from wordsense.parallel import Executor, get_default_process_count, limit_to_one_thread, open_process_executor
from wordsense.text.document import Document, TargetQuery

type Job[T] = Callable[[Pipeline, list[Document]], Iterable[T]]  # lazy; the job and its results must pickle

MIN_PARALLEL_TOKENS = 150_000  # fewer are finished before new processes could help
_TARGETED_COST_RATIO = 0.2  # of a token's cost, when the query has targets
_READ_AHEAD_CHUNKS = 4
_RESULTS_PER_STEP = 1000
_load_lock = threading.Lock()


class _Chunk(NamedTuple):
    documents: list[Document]
    warnings: list[DeferredWarning]  # logged while they were read
    error: Exception | None = None  # that ended the reading
    is_whole_input: bool = False


type _ChunkResults[T] = Iterator[tuple[_Chunk, Iterable[T]]]


def run_job[T](
    pipeline: Pipeline, job: Job[T], documents: Iterable[Document], query: TargetQuery, options: ExecutionOptions
) -> Iterator[T]:
    """Yield the results of `job` for each chunk. Documents that cannot contain a target are left out of the chunks."""
    for chunk, results in _dispatch_chunks(pipeline, job, _read_chunks(pipeline, documents), query, options):
        for template, values in chunk.warnings:
            log_warning(template, *values)
        if chunk.error:
            raise chunk.error
        yield from results


def _read_chunks(pipeline: Pipeline, documents: Iterable[Document]) -> Iterator[_Chunk]:
    """Reading runs ahead of the results, so its warnings and its error are deferred until their chunk's turn."""
    chunk_cost = pipeline_module.BATCH_TOKENS
    groups = batch_by_cost(documents, estimate_cost, chunk_cost)
    for index in count():
        with defer_warnings() as warnings:
            try:
                group, error = next(groups, None), None
            except Exception as failure:
                group, error = None, failure
        if group is None:
            break
        is_whole_input = index == 0 and sum(map(estimate_cost, group)) < chunk_cost
        yield _Chunk(list(filter(pipeline.may_have_targets, group)), warnings, is_whole_input=is_whole_input)
    if warnings or error:
        yield _Chunk([], warnings, error)


def _dispatch_chunks[T](
    pipeline: Pipeline, job: Job[T], chunks: Iterator[_Chunk], query: TargetQuery, options: ExecutionOptions
) -> _ChunkResults[T]:
    if not options.scheduler and (options.jobs or get_default_process_count()) == 1:
        yield from _run_locally(pipeline, job, chunks)
        return
    if options.jobs is None and not options.scheduler:
        # The length of a pipe is unknown, so the cost is counted as the chunks arrive.
        cost, ratio = 0.0, _TARGETED_COST_RATIO if query.has_targets() else 1
        while ahead := list(islice(chunks, _READ_AHEAD_CHUNKS)):
            cost += ratio * sum(estimate_cost(document) for chunk in ahead for document in chunk.documents)
            if cost >= MIN_PARALLEL_TOKENS:
                break
            yield from _run_locally(pipeline, job, ahead)
        else:
            return
        chunks = chain(ahead, chunks)
    with open_process_executor(options.jobs, options.scheduler) as executor:
        ahead = list(islice(chunks, 2))
        if len(ahead) < 2 or ahead[0].is_whole_input:  # a single chunk gains nothing from a worker
            yield from _run_locally(pipeline, job, ahead)
        else:
            yield from _run_in_workers(executor, pipeline, job, chain(ahead, chunks))


def _run_locally[T](pipeline: Pipeline, job: Job[T], chunks: Iterable[_Chunk]) -> _ChunkResults[T]:
    for chunk in chunks:
        results = job(pipeline, chunk.documents)
        yield chunk, results if chunk.is_whole_input else _iterate_with_one_blas_thread(iter(results))


def _iterate_with_one_blas_thread[T](results: Iterator[T]) -> Iterator[T]:
    """Scores are then rounded as in a worker. The limit is lifted while the caller has control."""
    while True:
        with limit_blas_threads():
            step = list(islice(results, _RESULTS_PER_STEP))
        if not step:
            return
        yield from step


def _run_in_workers[T](
    executor: Executor, pipeline: Pipeline, job: Job[T], chunks: Iterator[_Chunk]
) -> _ChunkResults[T]:
    # A cluster's workers outlive a call, and a glossary may be edited before the next. The nonce makes them reload it.
    payload = pickle.dumps((pipeline, job, urandom(16)))
    pending: deque[_Chunk] = deque()

    def iterate_tasks() -> Iterator[list[Document]]:
        for chunk in chunks:
            pending.append(chunk._replace(documents=[]))
            yield chunk.documents

    for results in executor.map(_run_task, iterate_tasks(), payload):
        yield pending.popleft(), results


def _run_task(documents: list[Document], payload: bytes) -> list[Any]:
    with _load_lock, defer_warnings():  # the caller logged these when it loaded its own pipeline
        pipeline, job, _ = _load_payload(payload)
    with limit_to_one_thread(), limit_blas_threads():
        return list(job(pipeline, documents))


_load_payload = lru_cache(maxsize=2)(pickle.loads)
