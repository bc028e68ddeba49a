"""Time the handouts' jobs against a plain implementation and NLTK, and time a whole novel."""

import sys
import tempfile
from collections.abc import Iterator

import nltk

from benchmarks.harness import (
    BenchmarkConfig,
    Command,
    make_cli_command,
    make_peer_command,
    make_python_command,
    print_table,
    time_command,
)
from wordsense.lesk import Lesk
from wordsense.lesk.corpora.registry import read_labeled_documents

PREDICT_ONE_ARGUMENTS = ("lesk", "predict", "The bank approved my loan", "--target", "bank")
_METHODS = ("classic", "extended")
_DROP_IN_PROGRAM = "from wordsense.nltk import lesk; print(lesk('The bank approved my loan'.split(), 'bank', 'n'))"
# The loop of peers/lesk_loop.py, on raw text: the sentence is a string, and the target is the word as written.
_PREDICT_LOOP_PROGRAM = """
import sys
from xml.etree import ElementTree
from wordsense import WordsenseError
from wordsense.lesk import Lesk
lesk, answered_count = Lesk(), 0
for sentence in ElementTree.parse(sys.argv[1]).iter("sentence"):
    text = " ".join(token.text for token in sentence)
    for target in sentence.iter("instance"):
        try:
            lesk.predict(text, target.text, pos=target.attrib["pos"])
            answered_count += 1
        except WordsenseError:  # the word as written has no senses; NLTK returns None
            pass
print(answered_count)
"""
_LOOKUP_PROGRAM = """
import sys, numpy
from wordsense.inventory.loader import load_inventory
from wordsense.lesk.corpora.registry import read_labeled_documents
targets = [target for document, _ in read_labeled_documents(sys.argv[1:], None, "utf-8") for target in document.targets]
inventory = load_inventory()
lemmas = inventory.headwords.words.get_ids([target.lemma.lower() for target in targets])
senses = inventory.find_senses(lemmas, numpy.array([target.pos for target in targets]))
synsets = inventory.sense_synset[senses.values].tolist()
definitions = {synset: inventory.describe(synset).definition for synset in set(synsets)}
print(len([definitions[synset] for synset in synsets]))
"""
_TAGGING_PROGRAM = """
import sys
from wordsense.inventory.loader import load_inventory, load_language
from wordsense.text.document import Sentence
sentences = [Sentence(line.split()) for line in open(sys.argv[1], encoding="utf-8")]
print(len(load_language(load_inventory()).analyze(sentences).tokens))
"""
# A novel's predictions exceed 100 MB, and capturing them would take a core from the workers.
_DISCARD_OUTPUT_PROGRAM = """
import os
from wordsense.cli.main import run
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
run()
"""
_PREDICT_FILES_PROGRAM = """
import sys
from wordsense.lesk import Lesk
print(sum(1 for _ in Lesk().predict_files(sys.argv[1])))
"""


def run_suite(config: BenchmarkConfig) -> None:
    for method in _METHODS:  # builds the cache entries
        Lesk(method)
    print_table(["Job", "wordsense", "Peer", "Ratio"], _compare_with_peers(config))
    print_table(["*War and Peace*", "Time, and the largest process's memory", "Words/s"], _time_novel(config))
    print_table(["First run, on an empty cache", "Time and memory"], map(_time_first_run, _METHODS))


def _time_first_run(method: str) -> list[object]:
    command = make_cli_command(*PREDICT_ONE_ARGUMENTS, "--method", method)
    with tempfile.TemporaryDirectory() as cache_directory:
        return [f"`{method}`", time_command(command, WORDSENSE_CACHE=cache_directory)]


def _time_novel(config: BenchmarkConfig) -> Iterator[list[object]]:
    novel = config.novels[0]
    predict = make_python_command(
        _DISCARD_OUTPUT_PROGRAM, "lesk", "predict", "--input", novel, "--format", "jsonl", "--progress", "none"
    )
    jobs = {
        "`lesk predict` to JSON lines": predict,
        "The same with `--jobs 1`": [*predict, "--jobs", 1],
        "`Lesk.predict_files`": make_python_command(_PREDICT_FILES_PROGRAM, novel),
        "`lesk predict --target party`": [*predict, "--target", "party"],
        "`lesk usage party`": make_cli_command("lesk", "usage", "party", "--input", novel),
        "`lesk usage make`, a word in most passages": make_cli_command("lesk", "usage", "make", "--input", novel),
    }
    word_count = len(novel.read_text("utf-8").split())
    for name, timing in zip(jobs, config.time_commands(*jobs.values()), strict=True):
        yield [name, timing, f"{round(word_count / timing.seconds, -3):,.0f}"]


def _compare_with_peers(config: BenchmarkConfig) -> Iterator[list[object]]:
    for peer_command, jobs in _generate_comparisons(config):
        peer_timing, *timings = config.time_commands(peer_command, *jobs.values())
        for name, timing in zip(jobs, timings, strict=True):
            yield [name, timing, peer_timing, f"{peer_timing.seconds / timing.seconds:.1f}×"]


def _generate_comparisons(config: BenchmarkConfig) -> Iterator[tuple[Command, dict[str, Command]]]:
    """Yield each peer's command, with the wordsense commands that do the same job, by their labels."""
    questions, course_files = config.data / "novels/test.txt", config.course_files
    for job in ("test", "sweep"):
        jobs = {f"`synonym {job}`, the novels": make_cli_command("synonym", job, questions, "--corpus", *config.novels)}
        yield make_peer_command("plain_synonyms", job, questions, *config.novels), jobs

    jobs = {
        f"`lesk evaluate`, {method}, 352 files": make_cli_command("lesk", "evaluate", *course_files, "--method", method)
        for method in _METHODS
    }
    yield make_peer_command("nltk_lesk", "course", *course_files), jobs

    jobs = {
        f"`lesk predict`, {method}, one answer": make_cli_command(*PREDICT_ONE_ARGUMENTS, "--method", method)
        for method in _METHODS
    }
    jobs["`wordsense.nltk.lesk`, one answer"] = make_python_command(_DROP_IN_PROGRAM)
    yield make_peer_command("nltk_lesk", "one"), jobs

    corpus = config.all_corpus
    jobs = {
        "`Lesk.predict`, each of ALL's targets, on a string": make_python_command(_PREDICT_LOOP_PROGRAM, corpus),
        "`wordsense.nltk.lesk`, the same loop on tokens": make_peer_command("lesk_loop", "wordsense.nltk", corpus),
    }
    yield make_peer_command("lesk_loop", "nltk.wsd", corpus), jobs

    jobs = {"WordNet lookup, 103,032 targets": make_python_command(_LOOKUP_PROGRAM, *course_files)}
    yield make_peer_command("nltk_lesk", "lookup", *course_files), jobs

    try:
        nltk.data.find("taggers/averaged_perceptron_tagger_eng/")
    except LookupError:
        print("Skipped tagging: NLTK's data path has no averaged_perceptron_tagger_eng", file=sys.stderr)
        return
    sentence_file = config.work_directory / "sentences.txt"
    documents = read_labeled_documents(course_files, None, "utf-8")
    lines = (" ".join(sentence.words) + "\n" for document, _ in documents for sentence in document.sentences)
    sentence_file.write_text("".join(lines), "utf-8")
    jobs = {"Tagging those files' sentences": make_python_command(_TAGGING_PROGRAM, sentence_file)}
    yield make_peer_command("nltk_lesk", "tag", sentence_file), jobs
