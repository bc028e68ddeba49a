"""Fuzz one parser, outside CI: `pip install atheris`, then `python tests/fuzz.py course -max_total_time=60`."""

import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["wordsense"]):
    from parsers import PARSERS

    from wordsense import WordsenseError

fixture_name, parse = PARSERS[sys.argv.pop(1)]


def run_parser(content):
    with contextlib.suppress(WordsenseError):
        parse(content)


seed_directory = tempfile.mkdtemp()
shutil.copy(Path(__file__).parent / "fixtures" / fixture_name, seed_directory)
atheris.Setup([*sys.argv, seed_directory], run_parser)
atheris.Fuzz()
