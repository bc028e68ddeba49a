"""Time whole processes, and print Markdown tables."""

import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

type Command = Sequence[object]

# A child inherits its parent's peak memory figure, so a small intermediate process starts and measures it.
_MEASURE_PROGRAM = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
_IMPORT_ALL_PROGRAM = """
import contextlib, importlib, pkgutil, wordsense
names = [module.name for module in pkgutil.walk_packages(wordsense.__path__, "wordsense.")]
for name in [*names, "nltk.wsd"]:
    if not name.endswith("__main__"):
        with contextlib.suppress(ImportError):  # an extra that is not installed
            importlib.import_module(name)
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # peak resident size of the largest process
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


@dataclass(frozen=True)
class BenchmarkConfig:
    data: Path  # the directory of corpora
    work_directory: Path  # for generated inputs and models
    repeats: int

    @property
    def novels(self) -> list[Path]:
        return [self.data / "novels/pg2600.txt", self.data / "novels/pg7178.txt"]

    @property
    def course_files(self) -> list[Path]:
        return sorted((self.data / "course/semcor_txt").iterdir())

    @property
    def all_corpus(self) -> Path:
        """ALL, the union of Raganato et al.'s five evaluation sets."""
        return self.data / "wsd/ALL.data.xml"

    def time_commands(self, *commands: Command) -> list[Timing]:
        """Return each command's median run. Runs are interleaved, so that a change in load affects all commands."""
        rounds = [[time_command(command) for command in commands] for _ in range(self.repeats)]
        return [sorted(runs)[len(runs) // 2] for runs in zip(*rounds, strict=True)]


def enable_bytecode_cache(cache_directory: Path) -> None:
    """Make child processes use `.pyc` files in `cache_directory`, as they would after `pip install`, and fill it."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(cache_directory.absolute())
    time_command(make_python_command(_IMPORT_ALL_PROGRAM))


def time_command(command: Command, **environment: str) -> Timing:
    """Run `command` once, with the extra variables in `environment`."""
    arguments = [sys.executable, "-c", _MEASURE_PROGRAM, *map(str, command)]
    process = subprocess.run(arguments, capture_output=True, text=True, env=os.environ | environment)
    if process.returncode:
        raise RuntimeError(process.stderr)
    output, _, measurements = process.stdout.rstrip().rpartition("\n")
    seconds, megabytes = map(float, measurements.split())
    return Timing(seconds, megabytes, output)


def make_cli_command(*arguments: object) -> Command:
    return [sys.executable, "-m", "wordsense", *arguments, "--progress", "none"]


def make_peer_command(script: str, *arguments: object) -> Command:
    """Return the command for a script in `peers/`. gensim has no build for this Python, so it needs GENSIM_PYTHON."""
    interpreter = os.environ["GENSIM_PYTHON"] if script == "word2vec" else sys.executable
    return [interpreter, Path(__file__).parent / "peers" / f"{script}.py", *arguments]


def make_python_command(code: str, *arguments: object) -> Command:
    return [sys.executable, "-c", code, *arguments]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
