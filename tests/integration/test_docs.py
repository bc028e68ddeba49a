"""The `console` and `pycon` examples in the docs run and print what they show."""

import doctest
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import FIXTURES, ROOT, run_cli
from typer.main import get_command

from wordsense.cli.main import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DOCTEST_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
REFERENCE_SCRIPT = runpy.run_path(str(ROOT / "docs/make_reference.py"))


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture
def fixture_directory(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if find_code_blocks(page, "console")], ids=lambda page: page.name
)
@pytest.mark.slow
def test_console_examples_print_documented_output(page, fixture_directory):
    for example in re.split(r"^\$ ", "".join(find_code_blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        actual = subprocess.run(command, shell=True, check=True, capture_output=True, encoding="utf-8").stdout
        assert not expected or doctest.OutputChecker().check_output(expected, actual, DOCTEST_FLAGS), (
            f"{command}\n{actual}"
        )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if find_code_blocks(page, "pycon")], ids=lambda page: page.name
)
@pytest.mark.slow
def test_python_examples_print_documented_output(page, fixture_directory):
    examples = doctest.DocTestParser().get_doctest("\n".join(find_code_blocks(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=DOCTEST_FLAGS).run(examples).failed == 0


def test_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text("utf-8") == REFERENCE_SCRIPT["render_reference"]() + "\n"


@pytest.mark.parametrize("path", [path for path, _ in REFERENCE_SCRIPT["iterate_commands"](get_command(app), "")])
def test_every_command_help_has_example(path):
    assert f"Example: wordsense{path}" in " ".join(run_cli(*path.split(), "--help").stdout.split())


def test_links_resolve_and_readme_lists_every_page():
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
    assert all(f"docs/{page.name}" in PAGES[0].read_text("utf-8") for page in PAGES[1:])
