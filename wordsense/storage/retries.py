"""The retry policy and the error descriptions that all downloads share."""

import time
from collections.abc import Callable
from http.client import responses

_RETRY_COUNT = 3
_INITIAL_DELAY_SECONDS = 1.0
_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)


def call_with_retries[T](download: Callable[[], T], transient_errors: tuple[type[Exception], ...] = ()) -> T:
    """Call `download`, with exponential backoff after a transient HTTP status or one of `transient_errors`.

    `Retry-After` is ignored, because it can specify hours. The last exception is raised unchanged.
    """
    for attempt in range(_RETRY_COUNT):
        try:
            return download()
        except Exception as error:
            if not isinstance(error, transient_errors) and _get_http_status(error) not in _TRANSIENT_STATUSES:
                raise
        time.sleep(_INITIAL_DELAY_SECONDS * 2**attempt)
    return download()


def describe_failure(error: BaseException) -> str:
    """Return the HTTP status in the chain of `error`, or else its root cause, on one line."""
    while (status := _get_http_status(error)) is None and (cause := _get_cause(error)):
        error = cause
    if status is not None:
        return f"HTTP {status} {responses.get(status, '')}".strip()
    return " ".join(f"{type(error).__name__}: {error}".split())


def _get_cause(error: BaseException) -> BaseException | None:
    """requests passes the cause as an argument instead of chaining it."""
    return error.__cause__ or next((argument for argument in error.args if isinstance(argument, Exception)), None)


def _get_http_status(error: BaseException) -> int | None:
    """The HTTP errors of both requests and huggingface_hub have a `response`."""
    return getattr(getattr(error, "response", None), "status_code", None)
