"""Warnings about input. They go to the `wordsense` logger, which has no output by default."""

import logging
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import contextmanager
from contextvars import ContextVar

_MAX_WARNINGS_PER_TEMPLATE = 3  # a directory may have thousands of files that cause the same warning

_logger = logging.getLogger("wordsense")
_logger.addHandler(logging.NullHandler())

DeferredWarning = tuple[str, tuple[object, ...]]  # the arguments of `log_warning`
_deferred_warnings: ContextVar[list[DeferredWarning] | None] = ContextVar("deferred_warnings", default=None)


def log_warning(template: str, *values: object) -> None:
    """Log `template % values`, or collect it if `defer_warnings` is active."""
    if (deferred := _deferred_warnings.get()) is None:
        _logger.warning(template, *values)
    else:
        deferred.append((template, values))


@contextmanager
def defer_warnings() -> Generator[list[DeferredWarning]]:
    """Collect this thread's warnings in the yielded list instead of logging them."""
    deferred: list[DeferredWarning] = []
    token = _deferred_warnings.set(deferred)
    try:
        yield deferred
    finally:
        _deferred_warnings.reset(token)


class _CallbackHandler(logging.Handler):
    """Passes the first few messages of each template to a callback."""

    def __init__(self, callback: Callable[[str], object]) -> None:
        super().__init__()
        self.callback = callback
        self.template_counts: Counter[str] = Counter()

    def emit(self, record: logging.LogRecord) -> None:
        self.template_counts[record.msg] += 1
        if self.template_counts[record.msg] <= _MAX_WARNINGS_PER_TEMPLATE:
            self.callback(record.getMessage())
        elif self.template_counts[record.msg] == _MAX_WARNINGS_PER_TEMPLATE + 1:
            self.callback(f"{record.getMessage()} (further warnings of this kind are suppressed)")


def set_warning_handler(callback: Callable[[str], object]) -> None:
    """Pass each warning's message to `callback`, which replaces any earlier one."""
    _logger.handlers = [handler for handler in _logger.handlers if not isinstance(handler, _CallbackHandler)]
    _logger.addHandler(_CallbackHandler(callback))
