"""The HTML page of `lesk usage`."""

from collections.abc import Iterator

from wordsense.lesk.usage_types import UsageRow
from wordsense.output.html import render_iframe, render_page
from wordsense.output.usage import group_rows_by_word, list_corpora
from wordsense.report import Report


def render_usage_page(report: Report[UsageRow]) -> Iterator[str]:
    """Return the page in chunks."""
    corpora = list_corpora(report)
    return render_page(
        "usage",
        report.settings,
        rows_by_word=group_rows_by_word(report),
        corpora=corpora,
        is_comparison=len(corpora) > 1,
        is_calibrated=all(row["ci_type"] == "calibrated" for row in report.results),
        level=report.settings["level"],
        notes=report.notes,
    )


def render_usage_frame(report: Report[UsageRow]) -> str:
    """Return the page as an iframe for a notebook cell."""
    return render_iframe(render_usage_page(report))
