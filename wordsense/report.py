"""The result type of every measurement: result rows together with the settings that produced them."""

import math
from dataclasses import dataclass, field
from typing import Any

from wordsense import __version__

Row = dict[str, Any]

_Z_95 = 1.959964  # the 97.5th percentile of the standard normal distribution


@dataclass
class Report[RowType = Row]:
    """The result of a measurement.

    Attributes:
        settings: The options, data and wordsense version that were used. `--format json` prints them.
        results: The result rows. `--format json` prints them.
        notes: Messages for the user. The command line prints them to standard error.
    """

    settings: dict[str, Any]
    results: list[RowType]
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.settings["wordsense"] = __version__


def compute_wilson_interval(correct: float, total: float) -> tuple[float, float]:
    """Return Wilson's 95% interval for the proportion `correct / total`, in percent."""
    proportion, adjustment = correct / total, _Z_95**2 / total
    center = proportion + adjustment / 2
    margin = _Z_95 * math.sqrt((proportion * (1 - proportion) + adjustment / 4) / total)
    # Rounding makes the bounds at 0 and 100 exact, and adding 0.0 turns -0.0 into 0.0.
    low, high = (round(100 * (center + sign * margin) / (1 + adjustment), 10) + 0.0 for sign in (-1, 1))
    return low, high
