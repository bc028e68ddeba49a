"""Signals, full disks, concurrent runs, closed pipes and oversized input."""

import os
import resource
import signal
import subprocess
import time

import pytest
from helpers import COMMAND, FIXTURES, run_cli
from xopen import xopen

from wordsense import InputError, synonym
from wordsense.storage.cache import get_entry_path

CORPUS = FIXTURES / "corpus.txt"


@pytest.mark.slow
def test_concurrent_first_runs_build_once(empty_cache):
    command = [*COMMAND, "lesk", "predict", "Banks lend money", "--method", "classic", "--progress", "plain"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(8)]
    outputs, errors = zip(*(process.communicate() for process in runs), strict=True)
    assert [process.returncode for process in runs] == [0] * 8
    assert len(set(outputs)) == 1
    assert sum("Compiling WordNet" in stderr for stderr in errors) == 1
    assert not get_entry_path("mlp").exists()  # the classic method does not need it


@pytest.mark.parametrize("size_limit", [200, 20_000])
def test_full_disk_keeps_previous_model(tmp_path, wordnet, size_limit):
    run_cli("synonym", "build", CORPUS, "-o", model := tmp_path / "model")
    previous_content = model.read_bytes()
    command = ["synonym", "build", CORPUS, "-o", model, "--method", "svd"]
    failed = run_cli(
        *command, status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit))
    )
    assert ("set TMPDIR" if size_limit == 200 else "model: cannot be written") in failed.stderr
    assert (model.read_bytes(), list(tmp_path.iterdir())) == (previous_content, [model])


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_interrupted_build_exits_quietly_and_keeps_previous_model(tmp_path, signal_number):
    run_cli("synonym", "build", CORPUS, "-o", model := tmp_path / "model")
    previous_content = model.read_bytes()
    command = [*COMMAND, "synonym", "build", "glosses", "-o", model, "--method", "svd", "--progress", "none"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
    while process.poll() is None and not list(tmp_path.glob(".*.partial")):
        time.sleep(0.01)
    process.send_signal(signal_number)
    assert process.communicate()[1].strip() == b""
    assert process.returncode == (-9 if signal_number == signal.SIGKILL else 128 + signal_number)
    assert model.read_bytes() == previous_content
    assert signal_number == signal.SIGKILL or list(tmp_path.iterdir()) == [model]


def test_closed_pipe_exits_quietly(write, classic):
    command = [*COMMAND, "lesk", "predict", "--input", write("Banks lend money. " * 9000), "--method", "classic"]
    process = subprocess.Popen([*command, "--progress", "none"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("group", ["synonym", "lesk"])
@pytest.mark.slow
def test_plot_is_saved_despite_closed_pipe(group, tmp_path):
    command = [*COMMAND, group, "sweep", "--plot", tmp_path / "plot.png"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs Linux's device that is always full")
@pytest.mark.parametrize("arguments", [["--version"], ["data", "list"], ["lesk", "predict", "dog"]])
def test_full_standard_output_is_reported(extended, arguments):
    failed = run_cli(*arguments, status=2, preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1))
    assert failed.stderr == "error: input or output: No space left on device\n"


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        (["synonym", "test", FIXTURES / "questions.txt", "--corpus"], "a b c d " * 500_000, "over 20,000 words"),
        (["synonym", "sweep", "--fractions", "0.1:1:1e-11", "--corpus"], "a b", "up to 1,000"),
        (["synonym", "test", "--window", "999999999", "--corpus"], "a b", "from 1 to 100"),
        (["synonym", "test"], "a" * 20_000_000, "line of over"),
        (["synonym", "neighbors", "a", "--model"], "999999999999 999999\na \0", "cut short"),
        (["lesk", "evaluate", "--method", "classic", "--k", "1000000000"], "a\n0\n", "from 1 to 1,000"),
        (["lesk", "evaluate", "--method", "classic"], "a\n999999999\n", "target 1 of"),
        (["lesk", "evaluate", "--method", "classic"], "<corpus>" + "<a>" * 3_000_000, "nested over 64"),
    ],
    ids=["sentence", "fractions", "window", "line", "vectors", "k", "count", "depth"],
)
def test_oversized_input_is_rejected_within_resource_limits(write, classic, arguments, content, message):
    def set_limits():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each BLAS thread reserves memory
    assert message in run_cli(*arguments, write(content), status=2, preexec_fn=set_limits, env=one_thread).stderr


@pytest.mark.parametrize("extension", ["gz", "bz2", "xz", "zst"])
@pytest.mark.parametrize("is_truncated", [True, False], ids=["truncated", "modified"])
def test_corrupt_compressed_input_error_names_file(tmp_path, extension, is_truncated):
    with xopen(path := tmp_path / f"corpus.{extension}", "wb", threads=0) as file:
        file.write(CORPUS.read_bytes())
    assert synonym.build(path).words == synonym.build(CORPUS).words
    content = path.read_bytes()
    middle = len(content) // 2
    path.write_bytes(content[:middle] if is_truncated else content[:12] + b"\xff" * middle + content[12 + middle :])
    with pytest.raises(InputError, match=f"corpus.{extension}: cannot be read"):
        synonym.build(path)
