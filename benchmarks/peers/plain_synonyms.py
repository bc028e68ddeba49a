"""The synonym handout as a student would write it. Usage: test|sweep QUESTIONS TEXT...

Prints the accuracy under cosine, Euclidean and normalized Euclidean, a line for each fraction.
It shares no code with wordsense, so the tests use it as an independent reference.
"""

import math
import re
import sys
from collections import Counter
from pathlib import Path


def read_sentences(path: str) -> list[set[str]]:
    text = Path(path).read_text("utf-8-sig")
    if book := re.search(r"\*\*\* ?START OF [^\n]*(.*?)\*\*\* ?END OF", text, re.DOTALL):
        text = book[1]
    word_sets = (set(re.findall(r"[^\W_]+", sentence)) for sentence in re.split("[.!?]", text.lower()))
    return [words for words in word_sets if words]


def build_descriptors(sentences: list[set[str]]) -> dict[str, Counter]:
    descriptors: dict[str, Counter] = {}
    for sentence in sentences:
        for word in sentence:
            if word not in descriptors:
                descriptors[word] = Counter()
            descriptors[word].update(sentence)
    for word in descriptors:
        descriptors[word].pop(word)
    return descriptors


def compute_similarities(first: Counter | None, second: Counter | None) -> tuple[float, ...]:
    if not first or not second:
        return (-math.inf,) * 3
    words = list(first.keys() | second.keys())
    u, v = ([descriptor[word] for word in words] for descriptor in (first, second))
    norm_u, norm_v = math.hypot(*u), math.hypot(*v)
    cosine = sum(x * y for x, y in zip(u, v, strict=True)) / (norm_u * norm_v)
    return cosine, -math.dist(u, v), -math.dist([x / norm_u for x in u], [y / norm_v for y in v])


def main() -> None:
    job, questions_file, *paths = sys.argv[1:]
    questions = [line.split() for line in Path(questions_file).read_text("utf-8").splitlines()]
    books = [read_sentences(path) for path in paths]
    for percent in range(10 if job == "sweep" else 100, 101, 10):
        descriptors = build_descriptors(
            [words for book in books for words in book[: (len(book) * percent + 50) // 100]]
        )
        correct_counts = [0, 0, 0]
        for word, answer, *choices in questions:
            scores_by_choice = [
                compute_similarities(descriptors.get(word), descriptors.get(choice)) for choice in choices
            ]
            for measure, scores in enumerate(zip(*scores_by_choice, strict=True)):
                correct_counts[measure] += choices[scores.index(max(scores))] == answer
        print(*(100 * count / len(questions) for count in correct_counts))


if __name__ == "__main__":
    main()
