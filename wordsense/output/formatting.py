"""Formatting of senses, shares and locations, shared by terminal and HTML output."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from wordsense.lesk.usage_types import ConcordanceLine, ShareFields

_MAX_HEADING_LEMMAS = 4


def format_lemmas(lemmas: Sequence[str]) -> str:
    return ", ".join(lemmas).replace("_", " ")


def format_sense_heading(sense: Mapping[str, Any], level: str) -> str:
    """Return the supersense at that level, or else the synset's first few lemmas."""
    if level == "supersense" and sense["supersense"]:
        return sense["supersense"]
    return format_lemmas(sense["lemmas"][:_MAX_HEADING_LEMMAS]) or sense["key"]


def format_share(share: float | None) -> str:
    """Format a fraction as a percentage. Only exactly 0 and 1 become `0%` and `100%`."""
    if share is None:
        return "-"
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def format_interval(fields: ShareFields) -> str:
    low, high = fields["ci_low"], fields["ci_high"]
    return "" if low is None or high is None else f"{100 * low:.0f}-{high:.0%}"


def format_p_value(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def format_location(row_id: object, row: int | None, line: int | None) -> str:
    """Return the first of the three that is not None, with its label."""
    locations = {"id": row_id, "row": row, "line": line}
    return next((f"{label} {value}" for label, value in locations.items() if value is not None), "")


def format_example_location(example: ConcordanceLine, include_file: bool) -> str:
    location = format_location(example["row_id"], example["row"], example["line"])
    return f"{get_file_name(example['source'])} {location}".strip() if include_file else location


def get_file_name(source: str) -> str:
    """Drop the directories, so that a page that is shared does not reveal them."""
    return PurePath(source).name or source
