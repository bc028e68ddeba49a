"""Paths, markers and command runners that tests share."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests/fixtures"
COMMAND = [sys.executable, "-m", "wordsense"]
NEURAL_MARKS = [pytest.mark.network, pytest.mark.skipif(not find_spec("onnxruntime"), reason="needs the neural extra")]


def requires_neural(test):
    """Mark a test that runs a neural method, whose base model is downloaded on first use."""
    for mark in NEURAL_MARKS:
        test = mark(test)
    return test


def approx_percent(documented):
    """Match a percentage that is within half a point of its figure in docs/benchmarks.md."""
    return pytest.approx(documented, abs=0.5)


def run_cli(*arguments, status=0, **options):
    options.setdefault("input", "")
    result = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def get_cli_results(*arguments, **options):
    return json.loads(run_cli(*arguments, "--format", "json", **options).stdout)["results"]
