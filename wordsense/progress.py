"""Progress bars on standard error. They are disabled until `show_progress` is called."""

import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from wordsense.errors import check_choice

Advance = Callable[[int], object]  # adds a number of completed units to a progress bar
STYLES = ("auto", "rich", "plain", "none")

_DISPLAY_DELAY_SECONDS = 0.4  # a shorter operation shows no bar, and so imports neither rich nor tqdm
_style = "none"
_display_lock = threading.Lock()  # held by the visible bar, so that nested operations show none


def show_progress(style: str = "plain") -> None:
    """Set how long operations report progress on standard error, for the whole process.

    Args:
        style: `rich` for a terminal, `plain` (tqdm) for logs and notebooks, `auto` to choose between those, or `none`.

    Raises:
        WordsenseError: `style` is not one of these.
    """
    global _style
    check_choice("progress", style, STYLES)
    _style = ("rich" if sys.stderr.isatty() else "plain") if style == "auto" else style


@contextmanager
def open_progress_bar(label: str, total: float | None = None) -> Generator[Advance]:
    """Open a progress bar of `total` units, and yield the function that advances it."""
    start_time, completed = time.monotonic(), 0
    advance_bar: Advance | None = None

    def advance(amount: int) -> None:
        nonlocal advance_bar, completed
        completed += amount
        if advance_bar:
            advance_bar(amount)
        elif (
            _style != "none"
            and time.monotonic() - start_time > _DISPLAY_DELAY_SECONDS
            and _display_lock.acquire(blocking=False)
        ):
            cleanup.callback(_display_lock.release)
            open_bar = _open_rich_bar if _style == "rich" else _open_tqdm_bar
            advance_bar = cleanup.enter_context(open_bar(label, total, completed))

    with ExitStack() as cleanup:
        yield advance


def track[T](items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, advancing a progress bar by one after each."""
    with open_progress_bar(label, total) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def _open_rich_bar(label: str, total: float | None, completed: float) -> Generator[Advance]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        task = display.add_task(label, total=total, completed=int(completed))
        yield lambda amount: display.advance(task, amount)


@contextmanager
def _open_tqdm_bar(label: str, total: float | None, completed: float) -> Generator[Advance]:
    from tqdm.auto import tqdm

    use_si_prefixes = not total or total >= 1000
    with tqdm(desc=label, total=total, initial=completed, mininterval=1, unit="", unit_scale=use_si_prefixes) as bar:
        yield bar.update
