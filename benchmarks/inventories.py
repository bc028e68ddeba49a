"""Measure accuracy and load time with glossaries, and accuracy with other wordnets."""

import csv
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.harness import BenchmarkConfig, make_cli_command, print_table, time_command
from benchmarks.speed import PREDICT_ONE_ARGUMENTS
from wordsense.inventory.loader import load_inventory
from wordsense.lesk import Lesk
from wordsense.lesk.corpora.registry import read_labeled_documents
from wordsense.lesk.scorers.registry import METHODS, PRESETS

EXAMPLE_COUNTS = (0, 3, 20)  # of each sense in the glossary
MAX_TEST_SENTENCES = 100  # for each sense
LARGE_GLOSSARY_SIZE = 10_000  # senses
EDITIONS = {"OEWN 2021": "wordnet2021.zip", "OEWN 2024": "english-wordnet-2024.xml.xz"}
TRAINING_GLOSSARY_PATH = Path(__file__).parents[1] / "training/glossary.tsv"
# Model-written definitions of the senses in NLTK's senseval.zip.
SENSEVAL_DEFINITIONS = {
    ("hard", "HARD1"): "difficult to do or to understand",
    ("hard", "HARD2"): "harsh, severe or unkind",
    ("hard", "HARD3"): "firm and solid to the touch",
    ("interest", "interest_1"): "a wish to know more about something",
    ("interest", "interest_2"): "the quality of holding attention",
    ("interest", "interest_3"): "a hobby or pastime",
    ("interest", "interest_4"): "what is to someone's advantage",
    ("interest", "interest_5"): "a share in the ownership of a company",
    ("interest", "interest_6"): "money paid for a loan, at some rate",
    ("line", "cord"): "a rope, cord or string",
    ("line", "division"): "a boundary between two ideas or things",
    ("line", "formation"): "a queue of people waiting",
    ("line", "phone"): "a telephone connection",
    ("line", "product"): "a range of goods that a company sells",
    ("line", "text"): "words that are written or spoken, as in a play or poem",
    ("serve", "SERVE10"): "bring food or drink to someone",
    ("serve", "SERVE12"): "hold an office or do a term of duty",
    ("serve", "SERVE2"): "function as something or have a purpose",
    ("serve", "SERVE6"): "provide a town or an area with a service such as flights",
}

type Senses = dict[tuple[str, str], tuple[str, list[str]]]  # by word and sense: its definition and its sentences


def read_senseval_senses(data: Path) -> Senses:
    senses: Senses = {sense: (definition, []) for sense, definition in SENSEVAL_DEFINITIONS.items()}
    for document, [key] in read_labeled_documents(data / "nltk_data/corpora/senseval.zip", None, "utf-8"):
        [target] = document.targets
        words = list(document.sentences[target.sentence].words)
        words[target.position] = f"[{words[target.position]}]"
        senses[target.lemma, key][1].append(" ".join(words))
    for _, sentences in senses.values():
        random.Random(0).shuffle(sentences)
    return senses


def read_training_glossary() -> Senses:
    senses: Senses = {}
    with TRAINING_GLOSSARY_PATH.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            _, sentences = senses.setdefault((row["word"], row["sense"]), (row["definition"], []))
            if row["example"]:
                sentences.append(row["example"])
    return senses


def measure_glossary_accuracy(method: str, senses: Senses, example_count: int) -> float:
    """Return the mean over senses and then over words, on sentences that are examples in none of the glossaries."""
    rows = [
        {"word": word, "sense": key, "definition": definition, "example": example}
        for (word, key), (definition, sentences) in senses.items()
        for example in ["", *sentences[: min(example_count, len(sentences) - 1)]]
    ]
    lesk, accuracies = Lesk(method, glossary=rows), defaultdict(list)
    for (word, key), (_, sentences) in senses.items():
        if test_sentences := sentences[max(EXAMPLE_COUNTS) :][:MAX_TEST_SENTENCES]:
            results = lesk.predict_batch([(text.replace("[", "").replace("]", ""), word) for text in test_sentences])
            top_keys = [result[0].senses[0].key for result in results if result and result[0].senses]
            accuracies[word].append(top_keys.count(key) / len(results))
    return 100 * mean(map(mean, accuracies.values()))


def _time_large_glossary(config: BenchmarkConfig) -> Iterator[list[object]]:
    """The glossary has generated words, each with two of WordNet's definitions."""
    descriptions = random.Random(0).sample(load_inventory().list_descriptions(), LARGE_GLOSSARY_SIZE)
    rows = [(f"term{index // 2}", f"sense-{index}", each.definition) for index, each in enumerate(descriptions)]
    for method in METHODS:
        # A new path has no cache entry.
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", newline="", suffix=".csv", dir=config.work_directory
        ) as file:
            csv.writer(file).writerows([("word", "sense", "definition"), *rows])
            file.flush()
            baseline = make_cli_command(*PREDICT_ONE_ARGUMENTS, "--method", method)
            command = [*baseline, "--glossary", file.name]
            yield [f"`{method}`", time_command(command), *config.time_commands(command, baseline)]


def _measure_edition_accuracy(config: BenchmarkConfig, method: str, file_name: str) -> float:
    lesk = Lesk(method, wordnet=config.data / "wordnets" / file_name)
    return lesk.evaluate(config.all_corpus).results[0]["accuracy"]


def run_suite(config: BenchmarkConfig) -> None:
    data_sets = {"Senseval": read_senseval_senses(config.data), "Ours": read_training_glossary()}
    print_table(
        ["", "", *(f"{count} examples" if count else "Definitions" for count in EXAMPLE_COUNTS)],
        (
            [name, f"`{method}`", *(f"{measure_glossary_accuracy(method, senses, n):.1f}" for n in EXAMPLE_COUNTS)]
            for name, senses in data_sets.items()
            for method in METHODS
        ),
    )
    headings = [f"One answer, with {LARGE_GLOSSARY_SIZE:,} senses", "First run", "Cached", "With no glossary"]
    print_table(headings, _time_large_glossary(config))
    print_table(
        ["ALL", *(f"`{method}`" for method in PRESETS)],
        (
            [name, *(f"{_measure_edition_accuracy(config, method, file_name):.1f}" for method in PRESETS)]
            for name, file_name in EDITIONS.items()
        ),
    )
