"""Limit BLAS to one thread, for small products or while the work is parallelized at a higher level."""

import threading
from collections.abc import Generator
from contextlib import contextmanager
from functools import cache
from typing import Any

_lock = threading.Lock()
_saved_thread_counts: list[int] = []
_reference_count = 0


@contextmanager
def limit_blas_threads() -> Generator[None]:
    """Limit BLAS to one thread. The limit is process-wide, so it is reference-counted across threads."""
    global _reference_count
    with _lock:
        if not _reference_count:
            # threadpoolctl's own `limit` is too slow to call for every prediction.
            _saved_thread_counts[:] = [library.get_num_threads() for library in _find_blas_libraries()]
            for library in _find_blas_libraries():
                library.set_num_threads(1)
        _reference_count += 1
    try:
        yield
    finally:
        with _lock:
            _reference_count -= 1
            if not _reference_count:
                for library, thread_count in zip(_find_blas_libraries(), _saved_thread_counts, strict=True):
                    library.set_num_threads(thread_count)


@cache
def _find_blas_libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers
