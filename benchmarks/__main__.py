"""Reproduce the tables in the docs. docs/benchmarks.md describes the data directory."""

import argparse
import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import BenchmarkConfig, enable_bytecode_cache, time_command

SUITES = "speed sizes vectors scale senses raw_text inventories substitutes neural language_detection".split()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("suites", nargs="*", choices=SUITES, help="default: all")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each short job; the median is reported")
    parser.add_argument("--work", type=Path, help="a directory in which to keep generated inputs (4 GB)")
    options = parser.parse_args()
    os.environ["NLTK_DATA"] = os.pathsep.join([str(options.data / "nltk_data"), os.environ.get("NLTK_DATA", "")])
    with tempfile.TemporaryDirectory() as temporary_directory:
        config = BenchmarkConfig(options.data, options.work or Path(temporary_directory), options.repeats)
        enable_bytecode_cache(config.work_directory / "bytecode")
        build = time_command([sys.executable, "-m", "wordsense", "--version"]).output
        print(f"{build}, on Python {platform.python_version()}, with cached bytecode")
        for suite in options.suites or SUITES:
            print(f"\n## {suite}")
            import_module(f"benchmarks.{suite}").run_suite(config)


if __name__ == "__main__":
    main()
