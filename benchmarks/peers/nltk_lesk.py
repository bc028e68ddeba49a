"""Run NLTK on the same jobs. Usage: one | course FILE... | lookup FILE... | loop FILE | tag FILE"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from nltk.corpus import wordnet
from nltk.wsd import lesk

POS_LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


def read_targets(paths: list[str]) -> Iterator[tuple[list[str], str, str | None]]:
    for path in paths:
        words: list[str] = []
        for fields in map(str.split, Path(path).read_text("utf-8").splitlines()):
            if len(fields) == 4 and "%" in fields[3]:
                yield words, fields[1], POS_LETTERS.get(fields[2])
            elif len(fields) != 1 or not fields[0].isdigit():
                words = fields


job, *arguments = sys.argv[1:]
if job == "one":
    print(lesk("The bank approved my loan".split(), "bank", "n"))
elif job == "course":
    print(sum(lesk(*target) is not None for target in read_targets(arguments)))
elif job == "lookup":
    print(len([s.definition() for _, lemma, pos in read_targets(arguments) for s in wordnet.synsets(lemma, pos)]))
elif job == "loop":
    calls = list(read_targets(arguments))
    lesk(*calls[0])
    started = time.perf_counter()
    for call in calls:
        lesk(*call)
    print((time.perf_counter() - started) / len(calls))
else:
    from nltk import pos_tag_sents

    lines = Path(arguments[0]).read_text("utf-8").splitlines()
    print(sum(map(len, pos_tag_sents(line.split() for line in lines))))
