"""Build models from 10 and 100 million generated words, and compare with gensim's default Word2Vec."""

from collections.abc import Iterator

from benchmarks.generated import generate_zipf_text
from benchmarks.harness import BenchmarkConfig, make_cli_command, make_peer_command, print_table, time_command


def run_suite(config: BenchmarkConfig) -> None:
    print_table(["Job", "Words", "Time and memory", "Million words/s", "File"], _measure_builds(config))


def _measure_builds(config: BenchmarkConfig) -> Iterator[list[object]]:
    output = config.work_directory / "large.model"
    # A `counts` model stores every pair, which takes several gigabytes for 100 million of these words.
    for method, millions in [("counts", 10), ("ppmi", 10), ("ppmi", 100), ("svd", 10), ("gensim", 100)]:
        text = generate_zipf_text(config.work_directory / f"zipf-{millions}.txt", millions * 10**6)
        command = make_cli_command("synonym", "build", text, "-o", output, "--method", method)
        timing = time_command(
            make_peer_command("word2vec", "defaults", text, output) if method == "gensim" else command
        )
        yield [
            method,
            f"{millions} M",
            timing,
            f"{millions / timing.seconds:.2f}",
            f"{output.stat().st_size / 1e6:,.0f} MB",
        ]
        output.unlink()
