import json
import os
import socket
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest
from helpers import ROOT
from hypothesis import settings

from wordsense.inventory.loader import load_inventory
from wordsense.lesk import Lesk

os.environ["HF_HUB_ETAG_TIMEOUT"] = "60"  # httpcore2 overflows on a timeout of millions of seconds

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_sessionstart():
    """An extension module shadows its .py file, so a stale one would make the suite test old code."""
    stale = [
        str(source.relative_to(ROOT))
        for source in sorted(ROOT.glob("wordsense/**/*.py"))
        for extension in (source.with_name(source.stem + suffix) for suffix in EXTENSION_SUFFIXES)
        if extension.exists() and extension.stat().st_mtime < source.stat().st_mtime
    ]
    if stale:
        raise pytest.UsageError(f"modified after compilation: {', '.join(stale)}; run `python hatch_build.py`")


@pytest.fixture(scope="session", autouse=True)
def shared_cache(pytestconfig):
    """Replace the user's cache with one that persists between test runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDSENSE_CACHE", str(directory := pytestconfig.cache.mkdir("wordsense")))
        load_inventory()  # the uncompiled build logs a warning here, which must not reach a test's stderr
        yield directory


@pytest.fixture
def gensim(tmp_path):
    """Return a function that runs code in GENSIM_PYTHON, in `tmp_path`, and parses the JSON that it prints."""
    if not (python := os.environ.get("GENSIM_PYTHON")):
        pytest.skip("GENSIM_PYTHON does not name a Python that has gensim")
    return lambda code: json.loads(subprocess.check_output([python, "-c", f"import gensim, json{code}"], cwd=tmp_path))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDSENSE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def wordnet(shared_cache):
    return load_inventory()


@pytest.fixture(scope="session")
def extended(shared_cache):
    return Lesk()


@pytest.fixture(scope="session")
def classic(shared_cache):
    return Lesk("classic")


@pytest.fixture(scope="session")
def data():
    if not (directory := os.environ.get("WORDSENSE_TEST_DATA")):
        pytest.skip("needs the real corpora: set WORDSENSE_TEST_DATA (see docs/benchmarks.md)")
    return Path(directory)


@pytest.fixture(scope="session")
def novels(data):
    return [data / "novels/pg2600.txt", data / "novels/pg7178.txt"]


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.txt"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def cluster(tmp_path):
    """Start a local Dask cluster with two workers. Yield its address, its scheduler process and a worker process."""
    pytest.importorskip("distributed", reason="needs the cluster extra")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    loopback_options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *command, *loopback_options], stderr=subprocess.DEVNULL)
        for command in (["scheduler", "--port", str(port)], worker, worker)
    ]
    yield address, processes[0], processes[1]
    for process in processes:
        process.kill()
        process.wait()
