"""Measure foreign-language detection: recall by language, false positives on English, and cost."""

import csv
import lzma
import random
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

from benchmarks.harness import BenchmarkConfig, make_python_command, print_table
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory
from wordsense.languages import identification
from wordsense.languages.en.language_detection import detect_foreign_language
from wordsense.languages.en.sentences import split_sentences
from wordsense.languages.en.tokenizer import split_words
from wordsense.text.spelling import normalize_form
from wordsense.text.stopwords import get_builtin_stopwords

# For each language: its code in the Tatoeba files, and its treebank.
LANGUAGES = {
    "es": ("spa", "es_ancora"),
    "fr": ("fra", "fr_gsd"),
    "de": ("deu", "de_gsd"),
    "it": ("ita", "it_twittiro"),
    "pt": ("por", "pt_bosque"),
    "nl": ("nld", "nl_alpino"),
}
# The detector's constants were chosen on these first pairs of each Tatoeba file, the treebanks' training parts,
# `dimsum-fit` and `jargon/development.txt`. Every set below is disjoint from those.
DEVELOPMENT_PAIR_COUNT = 30_000
MAX_SHORT_WORDS = 8
TYPO_PROBABILITY = 0.3

Sentences = list[list[str]]
LexiconLookup = Callable[[str], bool]


def build_lexicon_lookup(inventory: Inventory) -> LexiconLookup:
    forms, stopwords = inventory.headwords.words, get_builtin_stopwords()

    @cache
    def is_known(token: str) -> bool:
        form = normalize_form(token)
        return form in stopwords or forms.get_id(form) >= 0

    return is_known


def read_compressed_lines(path: Path) -> list[str]:
    return lzma.decompress(path.read_bytes()).decode().removesuffix("\n").split("\n")


def read_held_out_pairs(data: Path, language: str) -> list[tuple[str, str]]:
    """Return Tatoeba's held-out `(foreign, English)` sentence pairs for an ISO 639-1 code."""
    name = "-".join(sorted([LANGUAGES[language][0], "eng"]))
    rows = [line.split("\t") for line in read_compressed_lines(data / f"parallel/{name}.tsv.xz")]
    return [(row[3], row[2]) if row[0] == "eng" else (row[2], row[3]) for row in rows[DEVELOPMENT_PAIR_COUNT:]]


def read_short_sentences(data: Path, language: str) -> list[str]:
    return [text for text, _ in read_held_out_pairs(data, language) if len(text.split()) <= MAX_SHORT_WORDS]


def read_treebank(path: Path) -> list[str]:
    return [line.removeprefix("# text = ") for line in read_compressed_lines(path) if line.startswith("# text = ")]


def read_tickets(data: Path) -> list[str]:
    with (data / "tickets/banking77-train.csv").open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def read_dimsum(data: Path, *id_prefixes: str) -> Sentences:
    sentences: dict[str, list[str]] = {}
    for line in filter(None, read_compressed_lines(data / "modern/dimsum-dev.tsv.xz")):
        fields = line.split("\t")
        if fields[8].startswith(id_prefixes):
            sentences.setdefault(fields[8], []).append(fields[1])
    return list(sentences.values())


def read_jargon(split: str) -> list[str]:
    lines = (Path(__file__).parent / f"jargon/{split}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("# ")]


def add_typos(words: list[str], generator: random.Random) -> Iterator[str]:
    """Delete a letter or swap two letters in some of the words that have more than three."""
    for word in words:
        if len(word) > 3 and generator.random() < TYPO_PROBABILITY:
            index = generator.randrange(1, len(word) - 1)
            word = word[:index] + word[index + 1] + generator.choice(["", word[index]]) + word[index + 2 :]
        yield word


def tokenize_texts(texts: list[str]) -> Sentences:
    return [split_words(text) for text in texts]


def load_english_sets(config: BenchmarkConfig) -> dict[str, Sentences]:
    tickets, generator = read_tickets(config.data), random.Random(0)
    web = read_treebank(config.data / "modern/en_ewt-ud-dev.conllu.xz")
    novels = [path.read_text("utf-8") for path in config.novels]
    all_sentences = ElementTree.parse(config.all_corpus).iter("sentence")
    return {
        "Tickets": tokenize_texts(tickets),
        "Tickets, `str.split`": [text.split() for text in tickets],
        "Tickets, uppercase": tokenize_texts([text.upper() for text in tickets]),
        "Tickets, with typos": [list(add_typos(words, generator)) for words in tokenize_texts(tickets)],
        "Tweets": read_dimsum(config.data, "ritter", "lowlands"),
        "Reviews": read_dimsum(config.data, "ewtb"),
        "Web treebank": tokenize_texts(web),
        "Web treebank, lowercase": tokenize_texts([text.lower() for text in web]),
        "Web treebank, uppercase": tokenize_texts([text.upper() for text in web]),
        "Tatoeba": tokenize_texts([english for _, english in read_held_out_pairs(config.data, "es")]),
        "ALL": [[token.text or "" for token in sentence] for sentence in all_sentences],
        "Novels": [list(sentence.words) for text in novels for sentence in split_sentences([text])],
        "Jargon, model-written": tokenize_texts(read_jargon("held_out")),
    }


def detect_languages(sentences: Sentences, is_known: LexiconLookup) -> list[str]:
    """Return the detected language of each sentence that is flagged."""
    return [language for words in sentences if (language := detect_foreign_language(words, is_known))]


def measure_microseconds(sentences: Sentences, is_known: LexiconLookup) -> str:
    """Return the mean processor time for a sentence."""
    start = time.process_time()
    detect_languages(sentences, is_known)
    return f"{1e6 * (time.process_time() - start) / len(sentences):.1f}"


def measure_recall(data: Path, language: str, is_known: LexiconLookup) -> list[str]:
    texts = read_short_sentences(data, language)
    short_sentences = tokenize_texts(texts)
    detected = detect_languages(short_sentences, is_known)
    other_sets = [
        [text.split() for text in texts],
        tokenize_texts([text.upper() for text in texts]),
        tokenize_texts(read_treebank(data / f"treebanks/{LANGUAGES[language][1]}-ud-dev.conllu.xz")),
    ]
    return [
        language,
        f"{len(texts):,}",
        f"{len(detected) / len(texts):.1%}",
        *(f"{len(detect_languages(sentences, is_known)) / len(sentences):.1%}" for sentences in other_sets),
        f"{detected.count(language) / len(detected):.1%}",
        measure_microseconds(short_sentences, is_known),
    ]


def measure_false_positives(sentences: Sentences, is_known: LexiconLookup) -> list[str]:
    with patch.object(identification, "load_language_identifier", wraps=identification.load_language_identifier) as spy:
        flagged_count = len(detect_languages(sentences, is_known))
    return [
        f"{len(sentences):,}",
        f"{flagged_count} ({flagged_count / len(sentences):.2%})",
        f"{spy.call_count / len(sentences):.1%}",
        measure_microseconds(sentences, is_known),
    ]


def run_suite(config: BenchmarkConfig) -> None:
    is_known = build_lexicon_lookup(load_inventory())
    print_table(
        ["Language", "Short sentences", "Flagged", "`str.split`", "Uppercase", "Treebank", "Correct code", "µs each"],
        (measure_recall(config.data, language, is_known) for language in LANGUAGES),
    )
    print_table(
        ["English", "Sentences", "Flagged", "Scored by py3langid", "µs each"],
        (
            [name, *measure_false_positives(sentences, is_known)]
            for name, sentences in load_english_sets(config).items()
        ),
    )
    setup = "import numpy, wordsense.storage.cache"
    programs = {
        "No identifier": setup,
        "py3langid's loader": f"{setup}, py3langid; py3langid.rank('Le colis est arrivé')",
        "From the cache": f"{setup}, {identification.__name__} as m; m.load_language_identifier().rank('Le colis')",
    }
    timings = config.time_commands(*map(make_python_command, programs.values()))
    print_table(["Process", "Time and memory"], zip(programs, timings, strict=True))
