"""Compare wordsense's vectors with gensim's on the novels, in quality and in build time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import BenchmarkConfig, make_cli_command, make_peer_command, print_table, time_command
from wordsense import synonym
from wordsense.inputs.paths import Inputs
from wordsense.inputs.sources import Source
from wordsense.synonym.builder import open_corpus
from wordsense.synonym.evaluation.drawing import get_word_counts
from wordsense.synonym.evaluation.pairs import compute_spearman
from wordsense.synonym.evaluation.ratings import read_pairs
from wordsense.synonym.wordnet import load_lemmatizer

RATING_FILES = ("MEN_dataset_natural_form_full", "SimLex-999.txt", "wordsim353.tab")
HEADINGS = ["Vectors", "Questions", "MEN", "SimLex", "WordSim", "Build"]
SEED = 100  # settings were chosen on questions generated with the seeds 0 to 5
MIN_COUNT = 5  # of both words of a rated pair


def run_suite(config: BenchmarkConfig) -> None:
    print_table(HEADINGS, compare_methods(config, config.novels, with_gensim=True))
    if (dictionary := Path("/usr/share/dictd/gcide.dict.dz")).exists():  # Debian's dict-gcide
        print("\nWith Webster's dictionary and the Brown and Gutenberg corpora as well:")
        webster = config.work_directory / "webster.txt"
        webster.write_text("".join(Source.from_file(dictionary, "latin-1").blocks()), "utf-8")
        print_table(
            HEADINGS, compare_methods(config, [*config.novels, webster, "brown", "gutenberg"], with_gensim=False)
        )


def compare_methods(config: BenchmarkConfig, texts: list, with_gensim: bool) -> Iterator[list[object]]:
    counts, lemmas = _write_gensim_inputs(texts, config.work_directory)
    questions = synonym.questions(texts, seed=SEED)
    rating_sets = [
        [
            pair
            for pair in read_pairs(Source.from_file(config.data / "wordsim" / name)).pairs
            if min(counts.get(word, 0) for word in pair[:2]) >= MIN_COUNT
        ]
        for name in RATING_FILES
    ]
    yield [f"*items ({sum(counts.values()):,} words)*", len(questions), *map(len, rating_sets), ""]
    output = config.work_directory / "vectors"

    def evaluate_output(word_map: dict[str, str]) -> list[str]:
        def map_word(word: str) -> str:
            return word_map.get(word, word)

        model = synonym.load(output)
        mapped_questions = [
            synonym.Question(map_word(word), map_word(answer), tuple(map(map_word, choices)))
            for word, answer, choices in questions
        ]
        cells = [f"{synonym.test(mapped_questions, model=model).results[0]['accuracy']:.1f}"]
        for pairs in rating_sets:
            scores = model.similarities((map_word(first), map_word(second)) for first, second, _ in pairs)
            ratings = np.array([rating for _, _, rating in pairs])
            cells.append(f"{compute_spearman(np.array([score or 0 for score in scores]), ratings):.3f}")
        return cells

    output.unlink(missing_ok=True)
    for method in ("counts", "ppmi", "svd"):
        [timing] = config.time_commands(make_cli_command("synonym", "build", *texts, "-o", output, "--method", method))
        yield [f"`{method}`", *evaluate_output({}), timing]
    for gensim_config in ("defaults", "skip-gram") if with_gensim else ():
        for name, word_map in (("words", {}), ("lemmas", lemmas)):
            timing = time_command(
                make_peer_command("word2vec", gensim_config, config.work_directory / f"{name}.txt", output)
            )
            yield [f"gensim {gensim_config}, {name}", *evaluate_output(word_map), timing]


def _write_gensim_inputs(texts: Inputs, output_directory: Path) -> tuple[dict[str, int], dict[str, str]]:
    """Write the sentences as words and as lemmas, and return each word's count and lemma.

    gensim's time excludes this preprocessing, and wordsense's includes it.
    """
    with open_corpus(texts, {}, None, "utf-8") as (corpus, _):
        lemmas = load_lemmatizer()(corpus.words)
        for name, terms in (("words", corpus.words), ("lemmas", lemmas)):
            term_array = np.array(terms, object)
            lines = (" ".join(term_array[chunk[i]]) + "\n" for chunk in corpus.chunks for i in range(len(chunk)))
            (output_directory / f"{name}.txt").write_text("".join(lines), "utf-8")
        return get_word_counts(corpus), dict(zip(corpus.words, lemmas, strict=True))
