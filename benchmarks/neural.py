"""Time the neural methods, and compare them with one bert-base pass for each candidate sense."""

import random
import tempfile
import timeit
from statistics import median

from benchmarks.harness import BenchmarkConfig, make_cli_command, make_peer_command, print_table, time_command
from benchmarks.speed import PREDICT_ONE_ARGUMENTS
from wordsense.lesk import Lesk
from wordsense.lesk.features.encoder.spec import ENCODERS

SAMPLE_SIZE = 100  # targets on which bert-base is timed


def run_suite(config: BenchmarkConfig) -> None:
    predictions = list(Lesk("classic").predict_files(config.all_corpus, k=100))
    lines = (
        f"{' '.join(prediction.context.words)}\t{prediction.lemma}: {sense.definition}\n"
        for prediction in random.Random(0).sample(predictions, SAMPLE_SIZE)
        if prediction.context
        for sense in prediction.senses
    )
    pair_file = config.work_directory / "pairs.tsv"
    pair_file.write_text("".join(lines), "utf-8")
    bert_throughput = SAMPLE_SIZE / float(time_command(make_peer_command("bert_passes", pair_file)).output)
    columns = [_measure_method(config, method, len(predictions), bert_throughput) for method in ENCODERS]
    rows = ([job, *(column[job] for column in columns)] for job in columns[0])
    print_table(["Job", *(f"`{method}`" for method in ENCODERS)], rows)


def _measure_method(
    config: BenchmarkConfig, method: str, target_count: int, bert_throughput: float
) -> dict[str, object]:
    lesk, predict_one = Lesk(method), make_cli_command(*PREDICT_ONE_ARGUMENTS, "--method", method)
    evaluate = make_cli_command("lesk", "evaluate", config.all_corpus, "--method", method)
    predict_timing, evaluate_timing = config.time_commands(predict_one, evaluate)
    seconds = timeit.repeat(lambda: lesk.evaluate(config.all_corpus), number=1, repeat=config.repeats)
    throughput = target_count / median(seconds)
    with tempfile.TemporaryDirectory() as empty_cache:
        first_timing = time_command(predict_one, WORDSENSE_CACHE=empty_cache, HF_HUB_CACHE=empty_cache)
    speedup = throughput / bert_throughput
    return {
        "First answer, with the download and every index": first_timing,
        "One answer": predict_timing,
        "ALL, whole process": evaluate_timing,
        "ALL, once loaded": f"{throughput:,.0f} targets/s",
        f"Speedup over a bert-base pass per candidate, at {bert_throughput:.2f} targets/s": f"{speedup:.0f}×",
    }
