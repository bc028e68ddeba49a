"""Lexical substitution on the trial set of SemEval-2007 task 10, with the task's best and out-of-ten scores."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

from benchmarks.harness import BenchmarkConfig, print_table
from wordsense import WordsenseError
from wordsense.lesk import Lesk
from wordsense.lesk.scorers.registry import METHODS

_PROPER_NAME_VOTE = "pn"  # the annotators' response for a target that is part of a name


class Item(NamedTuple):
    """A target word in a sentence, with the number of annotators who gave each substitute."""

    lemma: str
    pos: str
    words: list[str]
    token_index: int
    votes: dict[str, int]


def read_items(data: Path, name: str) -> list[Item]:
    """Read the items of the data set `name` that have at least two votes, as the task does."""
    votes = {}
    for head, tail in (line.split(" ::") for line in _read_lines(data / f"substitutes/{name}.gold.xz")):
        responses = (vote.strip().rpartition(" ") for vote in tail.split(";") if vote.strip())
        votes[head.split()[-1]] = {
            normalize_lemma(word): int(count) for word, _, count in responses if word not in ("", _PROPER_NAME_VOTE)
        }
    items = []
    for line in _read_lines(data / f"substitutes/{name}.preprocessed.xz"):
        entry, item_id, index, text = line.split("\t")
        pos = entry[-1].lower().replace("j", "a")
        if sum(votes.get(item_id, {}).values()) > 1:
            items.append(Item(entry.partition(".")[0], pos, text.split(" "), int(index), votes[item_id]))
    return items


def normalize_lemma(lemma: str) -> str:
    return re.sub("[-_]", " ", lemma.lower())


def compute_scores(items: Sequence[Item], predictions: Iterable[Sequence[str]]) -> tuple[float, float]:
    """Return the mean percentage of an item's votes that the first substitute has, and that the first ten have."""
    best = out_of_ten = 0.0
    for item, lemmas in zip(items, predictions, strict=True):
        votes = [item.votes.get(lemma, 0) for lemma in dict.fromkeys(map(normalize_lemma, lemmas))]
        best += sum(votes[:1]) / sum(item.votes.values())
        out_of_ten += sum(votes[:10]) / sum(item.votes.values())
    return 100 * best / len(items), 100 * out_of_ten / len(items)


def predict_lemmas(lesk: Lesk, item: Item) -> list[str]:
    try:
        return [substitute.lemma for substitute in lesk.synonyms(item.words, index=item.token_index, pos=item.pos)]
    except WordsenseError:  # a target that is not in WordNet scores 0
        return []


def run_suite(config: BenchmarkConfig) -> None:
    items, rows = read_items(config.data, "lst_trial"), []
    for lesk in map(Lesk, METHODS):
        best, out_of_ten = compute_scores(items, (predict_lemmas(lesk, item) for item in items))
        rows.append((f"`{lesk.name}`", len(items), f"{best:.1f}", f"{out_of_ten:.1f}"))
    print_table(["Method", "Items", "Best", "Out of ten"], rows)


def _read_lines(path: Path) -> list[str]:
    with xopen(path, encoding="latin-1") as file:
        return [line.rstrip("\n") for line in file if line.strip()]
