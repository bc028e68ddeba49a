"""Overwrite protection and permissions of output files, and writing to standard output."""

import os
import stat
import subprocess
from pathlib import Path

import pytest
from helpers import COMMAND, FIXTURES, run_cli
from matplotlib.figure import Figure

from wordsense import InputError, charts, synonym

CORPUS, QUESTIONS = FIXTURES / "corpus.txt", FIXTURES / "questions.txt"


@pytest.fixture(scope="module")
def writers():
    model, report = synonym.build(CORPUS), synonym.sweep(QUESTIONS, corpus=CORPUS, fractions=[1])
    return {
        "model": lambda path, **force: synonym.build(CORPUS, path, **force),
        "saved": lambda path, **force: synonym.save(model, path, **force),
        "vec": lambda path, **force: synonym.export(model, path, **force),
        "bin": lambda path, **force: synonym.export(model, path, True, **force),
    } | dict.fromkeys(charts.FORMATS, lambda path, **force: charts.plot(report, path, **force))


@pytest.mark.parametrize("kind", ["model", "saved", "vec", "bin", *charts.FORMATS])
def test_output_overwrites_only_same_file_type_unless_forced(writers, write, kind):
    unrelated_contents = [
        b"my thesis",
        b"12 3\nare my lucky numbers\n",
        b"\x89PNG\r\n\x1a\n a photograph",
        b"%PDF-1.4 a paper",
    ]
    unrelated_contents += [] if kind in ("model", "saved") else [(FIXTURES / "format-1-svd.model").read_bytes()]
    for content in unrelated_contents:
        with pytest.raises(InputError, match="pass --force to overwrite it"):
            writers[kind](path := write(content, f"out.{kind}"))
        assert path.read_bytes() == content
    writers[kind](path, force=True)
    assert path.read_bytes() != content
    writers[kind](path)


def test_plot_refuses_to_overwrite_unrelated_file(writers, write, tmp_path):
    Figure().savefig(tmp_path / "figure.pdf")
    paper = write((tmp_path / "figure.pdf").read_bytes() + b"text\n" * 9000, "paper.pdf")
    with pytest.raises(InputError, match="is not a plot"):
        writers["pdf"](paper)


def test_force_does_not_overwrite_input_or_directory(write, tmp_path):
    thesis, vectors = write("my thesis."), write("1 1\na 1\n", "a.vec")
    for output in (thesis, tmp_path, tmp_path / "no/model"):
        with pytest.raises(InputError):
            synonym.build(thesis, output, force=True)
    with pytest.raises(InputError, match="is also an input"):
        synonym.export(synonym.load(vectors), vectors, force=True)
    assert thesis.read_text() == "my thesis."


def test_dash_writes_to_standard_output(tmp_path):
    def get_stdout(*arguments):
        return subprocess.run([*COMMAND, "synonym", *arguments], capture_output=True, check=True, cwd=tmp_path).stdout

    synonym.export(synonym.build(CORPUS, tmp_path / "m"), tmp_path / "v")
    assert get_stdout("build", CORPUS, "-o", "-") == (tmp_path / "m").read_bytes()
    assert get_stdout("export", "-m", "m", "-o", "-") == (tmp_path / "v").read_bytes()
    assert not (tmp_path / "-").exists()


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def default_umask():
    previous_umask = os.umask(0o022)
    yield
    os.umask(previous_umask)


@pytest.mark.parametrize("input_mode", [0o600, 0o640, 0o644])
def test_output_has_most_restrictive_input_mode(write, tmp_path, default_umask, input_mode):
    texts = [write("a b.", "open.txt"), write("b c.", "closed.txt")]
    synonym.build(texts, tmp_path / "rebuilt")
    texts[1].chmod(input_mode)
    synonym.build(texts, tmp_path / "rebuilt")
    synonym.save(synonym.build(texts), tmp_path / "saved")
    synonym.export(synonym.build(texts, tmp_path / "built"), tmp_path / "exported")
    synonym.build(texts[0], tmp_path / "stopped", stopwords=texts[1])
    assert {get_mode(tmp_path / name) for name in ("rebuilt", "saved", "built", "exported", "stopped")} == {input_mode}


def test_input_from_private_directory_or_pipe_gives_private_output(write, tmp_path, default_umask):
    write("a b.", "private/text.txt").parent.chmod(0o700)
    for output in ("outside", "private/.inside"):
        synonym.build(tmp_path / "private", tmp_path / output)
    run_cli("synonym", "build", "-", "-o", tmp_path / "piped", input="a b.")
    assert [get_mode(tmp_path / name) for name in ("outside", "private/.inside", "piped")] == [0o600, 0o644, 0o600]


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux's list of mapped files")
@pytest.mark.parametrize("name", ["format-1-counts", "format-2-counts", "format-2-svd"])
def test_mapped_model_can_be_overwritten_on_windows(write, monkeypatch, name):
    def replace_unless_mapped(source, target, replace=os.replace):
        if str(target) in Path("/proc/self/maps").read_text():
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_mapped)
    path = write((FIXTURES / f"{name}.model").read_bytes(), "model")
    old = synonym.load(path)
    expected = old.neighbors("cat"), old.similarity("cat", "dog")
    assert synonym.build([["new", "words"]], path).words == ["new", "words"]
    assert (old.neighbors("cat"), old.similarity("cat", "dog")) == expected
    synonym.save(synonym.load(path), path)
