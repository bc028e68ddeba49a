"""The result rows of `Lesk.usage`."""

from typing import Any, Literal, NotRequired, TypedDict

IntervalType = Literal["calibrated", "sampling_only"]


class ConcordanceLine(TypedDict):
    """One use of a word, with its context and location."""

    left: str
    word: str
    right: str
    score: float
    source: str
    line: int | None
    row: int | None
    row_id: Any
    start: int


class ShareFields(TypedDict):
    """A sense's figures in one corpus. The fractions are None if the corpus lacks the word."""

    count: int
    total: int
    share: float | None
    expected_share: float | None
    ci_low: float | None
    ci_high: float | None
    examples: list[ConcordanceLine]


class UsageRow(ShareFields):
    """One sense of one word. The fields from `against_count` on are present when two corpora are compared."""

    word: str
    lemma: str
    pos: str
    key: str
    synset: str
    offset: int
    definition: str
    lemmas: list[str]
    supersense: str | None
    hypernyms: list[str]
    ili: NotRequired[str]
    ci_type: IntervalType
    against_count: NotRequired[int]
    against_total: NotRequired[int]
    against_share: NotRequired[float | None]
    against_expected_share: NotRequired[float | None]
    against_ci_low: NotRequired[float | None]
    against_ci_high: NotRequired[float | None]
    against_examples: NotRequired[list[ConcordanceLine]]
    difference: NotRequired[float | None]
    p_value: NotRequired[float | None]
    significant: NotRequired[bool]
