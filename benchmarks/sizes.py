"""Time every command and its Python call on inputs of three sizes, none of which was used for tuning."""

import json
import random
import timeit
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import batched
from statistics import median

from benchmarks.harness import BenchmarkConfig, make_cli_command, make_peer_command, print_table, time_command
from wordsense import WordsenseError, lesk, synonym
from wordsense.inputs.paths import resolve_text_sources

WORD_COUNTS = {"tiny": 20_000, "usual": 200_000, "tenfold": 2_000_000}
WORDS_PER_ROW = 40
type Job = tuple[list[object], Callable[[], object]]  # a command's arguments, and the equivalent Python call


def run_suite(config: BenchmarkConfig) -> None:
    words = " ".join("".join(source.blocks()) for source in resolve_text_sources("gutenberg")).split()
    columns = [_make_jobs(config, words[:count]) for count in WORD_COUNTS.values()]
    cells = [[_time_job(config, *job) for job in jobs.values()] for jobs in columns]
    print_table(["Seconds: command (Python call)", *WORD_COUNTS], zip(columns[0], *cells, strict=True))
    rows = ((label, f"{1000 * seconds:.2f}") for label, seconds in _time_single_calls(config))
    print_table(["A loop of single calls", "Milliseconds each"], rows)


def _time_call(call: Callable[[], object]) -> float:
    """Return the seconds that one call takes, with garbage collection on."""
    return timeit.timeit(call, "import gc; gc.enable()", number=1)


def _time_job(config: BenchmarkConfig, arguments: list[object], call: Callable[[], object]) -> str:
    [timing] = config.time_commands(make_cli_command(*arguments))
    return f"{timing.seconds:.2f} ({median(_time_call(call) for _ in range(config.repeats)):.2f})"


def _make_jobs(config: BenchmarkConfig, words: list[str]) -> dict[str, Job]:
    """Write input files from `words`, and return the jobs by label. Later jobs read the models of the first three."""
    text, tenth, table_file, counts_model, model, svd_model, pairs, output = (
        config.work_directory / f"{len(words)}.{extension}"
        for extension in ("txt", "tenth.txt", "jsonl", "counts", "ppmi", "svd", "pairs", "out")
    )
    text.write_text(" ".join(words), "utf-8")
    tenth.write_text(" ".join(words[: len(words) // 10]), "utf-8")
    rows = [{"body": " ".join(row)} for row in batched(words, WORDS_PER_ROW, strict=False)]
    table_file.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    rng, pair_words = random.Random(0), [word for word in words[:3000] if word.isalpha() and word.islower()]
    pairs.write_text(
        "".join(f"{' '.join(rng.sample(pair_words, 2))} {rng.random()}\n" for _ in range(len(words) // 500))
    )
    course_files = config.course_files[: len(config.course_files) * len(words) // WORD_COUNTS["tenfold"]]
    disambiguator = lesk.Lesk()
    jobs: dict[str, Job] = {}
    for method, path in (("counts", counts_model), ("ppmi", model), ("svd", svd_model)):
        arguments: list[object] = ["synonym", "build", text, "-o", path, "--method", method]
        jobs[f"`synonym build`, {method}"] = arguments, partial(synonym.build, text, path, method=method)
    return jobs | {
        "`synonym questions`": (["synonym", "questions", "--corpus", text], lambda: synonym.questions(text)),
        "`synonym test`": (["synonym", "test", "--corpus", text], lambda: synonym.test(corpus=text)),
        "`synonym sweep`": (["synonym", "sweep", "--corpus", text], lambda: synonym.sweep(corpus=text)),
        "`synonym ask`": (
            ["synonym", "ask", "good", "great", "house", "-m", model],
            lambda: synonym.load(model).ask("good", ["great", "house"]),
        ),
        "`synonym neighbors`": (
            ["synonym", "neighbors", "good", "-m", model],
            lambda: synonym.load(model).neighbors("good"),
        ),
        "`synonym pairs`": (["synonym", "pairs", pairs, "-m", model], lambda: synonym.pairs(pairs, model=model)),
        "`synonym export`": (
            ["synonym", "export", "-m", svd_model, "-o", output],
            lambda: synonym.export(synonym.load(svd_model), output),
        ),
        "`lesk predict`, raw text": (
            ["lesk", "predict", "-i", text, "--format", "jsonl"],
            lambda: sum(1 for _ in disambiguator.predict_files(text)),
        ),
        "`lesk predict --target`": (
            ["lesk", "predict", "-i", text, "--target", "light", "--format", "jsonl"],
            lambda: sum(1 for _ in disambiguator.predict_files(text, "light")),
        ),
        "`lesk predict`, a table": (
            ["lesk", "predict", "-i", table_file, "--column", "body", "--format", "csv"],
            lambda: disambiguator.predict_table(rows, "body"),
        ),
        "`lesk predict`, a page of a tenth of the text": (
            ["lesk", "predict", "-i", tenth, "--format", "html"],
            lambda: disambiguator.predict(tenth.read_text("utf-8"))._repr_html_(),  # ty: ignore[missing-attribute]
        ),
        "`lesk usage`": (["lesk", "usage", "light", "-i", text], lambda: disambiguator.usage("light", text)),
        "`lesk evaluate`": (["lesk", "evaluate", *course_files], lambda: disambiguator.evaluate(course_files)),
        "`lesk sweep`": (["lesk", "sweep", *course_files], lambda: lesk.sweep(course_files)),
    }


def _time_loop(call: Callable[..., object], arguments: list[tuple]) -> float:
    """Return the mean seconds of `call` over the tuples in `arguments`."""

    def call_each() -> None:
        for each in arguments:
            with suppress(WordsenseError):  # the target is a function word
                call(*each)

    return _time_call(call_each) / len(arguments)


def _time_single_calls(config: BenchmarkConfig) -> Iterator[tuple[str, float]]:
    course_file = config.course_files[100]
    predictions = lesk.Lesk("classic").predict_files(course_file)
    queries = [(each.context.words, each.word) for each in predictions if each.senses and each.context]
    for method in ("classic", "extended"):
        disambiguator = lesk.Lesk(method)
        yield f"`Lesk.predict`, {method}", _time_loop(disambiguator.predict, queries)
        yield "the same by `predict_batch`", _time_call(partial(disambiguator.predict_batch, queries)) / len(queries)
    yield "`Lesk.synonyms`", _time_loop(disambiguator.synonyms, queries)
    yield "`Lesk.senses`", _time_loop(disambiguator.senses, [(word,) for _, word in queries])
    nltk_seconds = float(time_command(make_peer_command("nltk_lesk", "loop", course_file)).output)
    yield "`nltk.wsd.lesk`, once loaded", nltk_seconds
    model = synonym.load(config.work_directory / f"{WORD_COUNTS['usual']}.ppmi")
    yield "`Model.similarity`", _time_loop(model.similarity, [("good", word) for word in model.words[:1000]])
    yield "`Model.neighbors`", _time_loop(model.neighbors, [(word,) for word in model.words[:100]])
