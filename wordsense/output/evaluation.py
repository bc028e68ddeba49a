"""Terminal output of `lesk evaluate --errors`: each target in its sentence, with the predicted and gold senses."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from typing import TextIO

from wordsense.output.table import apply_style, escape_controls
from wordsense.report import Row

_ELLIPSIS = "..."


def write_errors(results: Sequence[Row], file: TextIO) -> None:
    """Write the `errors` of each row in `results`."""
    width = shutil.get_terminal_size().columns
    is_comparison = any("p_value" in row for row in results)
    for row in results:
        for error in row.get("errors") or []:
            heading = escape_controls(f"{error['id']}  {row['system']}" if is_comparison else error["id"])
            before, word, after = _truncate_context(error, width - 2)
            if file.isatty():
                heading, word = apply_style(heading, "dim"), apply_style(word, "bold")
            lines = [heading, f"  {before}{word}{after}", *_format_answers(error, width)]
            file.write("\n".join(lines) + "\n\n")


def _truncate_context(error: Row, width: int) -> tuple[str, str, str]:
    """Return the text before the target, the target and the text after it, in at most `width` characters."""
    text = error["text"]
    before, word, after = map(escape_controls, (text[: error["start"]], f"[{error['word']}]", text[error["end"] :]))
    context_width = max(width - len(word), 4 * len(_ELLIPSIS))
    left_width = min(len(before), max(context_width // 2, context_width - len(after)))
    right_width = context_width - left_width
    if len(before) > left_width:
        before = _ELLIPSIS + before[len(_ELLIPSIS) - left_width :]
    if len(after) > right_width:
        after = after[: right_width - len(_ELLIPSIS)] + _ELLIPSIS
    return before, word, after


def _format_answers(error: Row, width: int) -> Iterator[str]:
    for field in ("guess", "gold"):
        label = f"  {field:7}"
        answer = f"{error[field].replace(',', ' ') or '(none)'}  {error[f'{field}_definition']}"
        yield from textwrap.wrap(
            escape_controls(answer),
            max(width, 2 * len(label)),
            initial_indent=label,
            subsequent_indent=" " * len(label),
        )
