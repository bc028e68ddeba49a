"""Measure each Lesk method's accuracy, and the effect of lowercasing and lemmatization on the classic method."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import BenchmarkConfig, print_table
from training.corpus import make_labeled_batch, read_documents
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory
from wordsense.lesk import Lesk
from wordsense.lesk.corpora.registry import read_labeled_documents
from wordsense.lesk.evaluation.evaluator import BASELINE, Answers, Evaluation, ReportOptions, select_top_senses
from wordsense.lesk.loader import load_baseline_pipeline
from wordsense.lesk.pipeline import PreparedBatch
from wordsense.lesk.scorers.registry import METHODS
from wordsense.text.document import Sentence
from wordsense.text.stopwords import load_stopwords
from wordsense.text.tokens import AnalyzedSentence, Token

# The handout's algorithm; with ties broken at random; and also with the target removed from its context.
VARIANTS = ("ALL", "ALL, random ties", "and without the target")


class Normalization(NamedTuple):
    lowercase: bool
    lemmatize: bool
    stopwords: frozenset[str]

    def make_bag(self, tokens: Iterable[Token]) -> set[str]:
        """Return the normalized content words of `tokens`."""
        bag = set()
        for token in tokens:
            word = token.lexeme.text
            term = token.lemma if self.lemmatize else word.lower()
            if any(map(str.isalnum, word)) and self.stopwords.isdisjoint((word.lower(), term)):
                bag.add(term if self.lowercase or word.islower() else term.capitalize())
        return bag


def run_suite(config: BenchmarkConfig) -> None:
    columns: dict[str, dict[str, str]] = defaultdict(dict)
    for method in METHODS:
        for system, label, cell in _measure_accuracy(config, method):
            columns[system][label] = cell
    systems = [BASELINE, *METHODS]
    rows = ([label, *(columns[system].get(label, "") for system in systems)] for label in columns["extended"])
    print_table(["", *systems], rows)
    print_table(["Words compared", "Course files", *VARIANTS], _compare_normalizations(config))


def _measure_accuracy(config: BenchmarkConfig, method: str) -> Iterator[tuple[str, str, str]]:
    """Yield (system, row label, cell) for `method` and for the baseline."""
    lesk = Lesk(method)
    for row in lesk.evaluate(config.all_corpus, breakdown=True).results:
        yield row["system"], row.get("subset", "ALL"), f"{row['accuracy']:.1f}"
        if "subset" not in row:
            yield row["system"], "95% interval", f"{row['ci_low']:.1f}-{row['ci_high']:.1f}"
            if "calibration_error" in row:
                yield row["system"], "calibration error", f"{row['calibration_error']:.3f}"
    yield method, "rare sense", f"{_measure_rare_sense_accuracy(lesk, config.all_corpus):.1f}"
    sentence_lesk = Lesk(method, scope="sentence")
    corpora = {
        "ALL, each sentence alone": config.all_corpus,
        "sample": "sample",
        "homographs": Path(__file__).parent / "held_out.txt",
        "everyday": config.data / "wsd/everyday.txt",
    }
    for label, corpus in corpora.items():
        for row in sentence_lesk.evaluate(corpus).results:
            yield row["system"], label, f"{row['accuracy']:.1f}"


def _measure_rare_sense_accuracy(lesk: Lesk, corpus: Path) -> float:
    """Return the accuracy on targets whose gold senses are neither their word's first nor tagged in SemCor."""
    batch, is_correct = make_labeled_batch(read_documents(corpus), lesk.inventory)
    senses = batch.senses
    is_first = senses.values == senses.get_first_values()[senses.row_indices]
    is_common = is_first | (lesk.inventory.sense_count[senses.values] > 0)
    is_rare = ~senses.with_values(is_correct & is_common).reduce(np.logical_or)
    best = senses.with_values(lesk.pipeline.scorer.score(batch).values).find_top_k(1)
    return 100 * is_correct[best.values][is_rare[best.row_indices]].mean()


def _compare_normalizations(config: BenchmarkConfig) -> Iterator[list[object]]:
    """Reimplement the classic defaults with plain sets, since the product always lowercases and lemmatizes."""
    inventory, stopwords = load_inventory(), load_stopwords(config.data / "course/stopwords.txt")
    pipeline = load_baseline_pipeline(inventory)
    gloss_sentences = [Sentence(pipeline.language.split_words(each.gloss)) for each in inventory.list_descriptions()]
    glosses = pipeline.language.analyze(gloss_sentences).sentences
    normalizations = {
        "as written": Normalization(False, False, stopwords),
        "lower-cased": Normalization(True, False, stopwords),
        "lemmatised, case kept": Normalization(False, True, stopwords),
        "both": Normalization(True, True, stopwords),
    }
    for label, normalization in normalizations.items():
        answer = partial(_answer_variants, normalization, glosses, inventory)
        course_results, all_results = (
            Evaluation(answer, read_labeled_documents(corpus, None, "utf-8"), pipeline, ReportOptions()).results
            for corpus in (config.course_files, config.all_corpus)
        )
        results = [course_results[VARIANTS[0]], *(all_results[variant] for variant in VARIANTS)]
        yield [label, *(f"{100 * result.is_correct.mean():.1f}" for result in results)]


def _answer_variants(
    normalization: Normalization, glosses: list[AnalyzedSentence], inventory: Inventory, prepared: PreparedBatch
) -> dict[str, Answers]:
    batch = prepared.batch
    get_signature = cache(lambda synset: normalization.make_bag(glosses[synset].tokens))
    with_target, without_target = [], []
    for target, (sentence, start) in enumerate(zip(batch.sentence, batch.start, strict=True)):
        context = normalization.make_bag(batch.text.sentences[sentence].tokens)
        other_words = context - normalization.make_bag([batch.text.tokens[start]])
        for synset in inventory.sense_synset[batch.senses[target]].tolist():
            with_target.append(_compute_jaccard(context, get_signature(synset)))
            without_target.append(_compute_jaccard(other_words, get_signature(synset)))
    jitter = np.random.default_rng(0).random(len(with_target)) * 1e-9
    scores = np.array(with_target), jitter + with_target, jitter + without_target
    return {variant: select_top_senses(batch, values, 1) for variant, values in zip(VARIANTS, scores, strict=True)}


def _compute_jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
