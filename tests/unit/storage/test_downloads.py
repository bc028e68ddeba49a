"""Downloads of data sets and models. Every request goes to a loopback server that the test starts."""

import hashlib
import os
import socket
import stat
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pooch
import pytest
from helpers import FIXTURES

from wordsense import WordsenseError, __version__, synonym
from wordsense.storage import catalog, downloads, retries

BOOK = b"*** START OF THE PROJECT GUTENBERG EBOOK ***\nGood words.\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n"
REVISION = "a" * 40


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.user_agent = self.headers["User-Agent"]
        body = self.server.files.get(self.path.rpartition("/")[2], BOOK)
        if "busy" in self.path and self.server.requests.count(self.path) < 3:
            self.send_response(502)
        else:
            self.send_response(503 if "down" in self.path else 404 if "missing" in self.path else 200)
        self.send_header("Content-Length", len(body) + 99 * ("truncated" in self.path))
        self.end_headers()
        self.wfile.write(body)

    def do_HEAD(self):
        """Answer a Hugging Face metadata request."""
        self.send_response(403 if "forbidden" in self.path else 200)
        self.send_header("Content-Length", len(BOOK))
        self.send_header("ETag", compute_sha256(BOOK))
        self.send_header("X-Repo-Commit", REVISION)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, empty_cache):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(retries, "_INITIAL_DELAY_SECONDS", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.files = [], {"portal.txt": b"<html>Please sign in</html>"}
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(downloads, "NLTK_INDEX_URL", f"{server.url}/index.xml")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def serve(server, monkeypatch):
    def redirect_entry(name, *paths, checksums=None):
        """Point a catalog entry at the server. Each path lists the mirrors of one file, separated by spaces."""
        entry = catalog.CATALOG[name]
        checksums = checksums or [file.checksum for file in entry.files]
        files = tuple(
            file._replace(urls=tuple(f"{server.url}/{mirror}" for mirror in path.split()), checksum=checksum)
            for file, path, checksum in zip(entry.files, paths, checksums, strict=True)
        )
        monkeypatch.setitem(catalog.CATALOG, name, replace(entry, files=files))

    return redirect_entry


def compute_sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_dataset_is_downloaded_once_and_path_takes_precedence(server, serve, tmp_path, monkeypatch):
    serve("novels", "a.txt", "b.txt")
    monkeypatch.chdir(tmp_path)
    assert synonym.build("novels").words == synonym.build("novels").words == ["good", "words"]
    assert (server.requests, server.user_agent) == (["/a.txt", "/b.txt"], f"wordsense/{__version__}")
    Path("novels").write_text("mine")
    assert synonym.build("novels").words == ["mine"]


def test_transient_error_is_retried_before_next_mirror(server, serve):
    serve("novels", "busy/a.txt", "down/b.txt missing/b.txt b.txt")
    assert [path.read_bytes() for path in catalog.fetch_dataset("novels")] == [BOOK, BOOK]
    assert server.requests == [*["/busy/a.txt"] * 3, *["/down/b.txt"] * 4, "/missing/b.txt", "/b.txt"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.txt", "HTTP 404"),
        ("down.txt", "HTTP 503"),
        ("truncated.txt", "IncompleteRead"),
        ("portal.txt", "incomplete"),
    ],
)
def test_failed_download_reports_cause_and_leaves_no_file(serve, empty_cache, name, cause):
    serve("novels", "a.txt", name)
    with pytest.raises(WordsenseError, match=f"cannot download .*{name} .*{cause}.* manually"):
        catalog.fetch_dataset("novels")
    assert list(empty_cache.iterdir()) == []


def test_refused_connection_is_reported_as_cause(server, serve):
    with socket.socket() as unlistened_socket:
        unlistened_socket.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{unlistened_socket.getsockname()[1]}"
        serve("novels", "a.txt", "b.txt")
        with pytest.raises(WordsenseError, match=r"a\.txt \(ConnectionRefusedError"):
            catalog.fetch_dataset("novels")


def test_download_logs_nothing_and_has_default_permissions(serve, write, monkeypatch):
    records = []
    monkeypatch.setattr(pooch.get_logger(), "callHandlers", records.append)
    serve("novels", "a.txt", "b.txt")
    modes = {stat.S_IMODE(path.stat().st_mode) for path in catalog.fetch_dataset("novels")}
    assert (records, modes) == ([], {stat.S_IMODE(write("").stat().st_mode)})


def test_evaluation_set_is_verified_and_scored_with_its_gold_keys(classic, server, serve):
    extensions = (".data.xml", ".gold.key.txt")
    server.files = {
        f"senseval2{extension}": (FIXTURES / f"tiny{extension}").read_bytes().replace(b"tiny.d0", b"d0")
        for extension in extensions
    }
    serve("senseval2", *server.files)
    with pytest.raises(WordsenseError, match=r"SHA256 .* does not match"):
        classic.evaluate("senseval2")
    serve(
        "senseval2", *server.files, checksums=[f"sha256:{compute_sha256(content)}" for content in server.files.values()]
    )
    rows = classic.evaluate("senseval2", breakdown=True).results
    assert rows[:2] == classic.evaluate(FIXTURES / "tiny.data.xml").results
    assert rows[-1]["subset"] == "senseval2"


@pytest.mark.parametrize("name", ["ALL", "senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015"])
def test_catalog_checksums_match_real_files(data, name):
    for file in catalog.CATALOG[name].files:
        assert file.checksum == f"sha256:{compute_sha256((data / 'wsd' / file.name).read_bytes())}"


def write_brown_corpus(directory):
    (path := Path(directory) / "corpora/brown.zip").parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("brown/ca01", "The/at cat/nn sat/vbd ./.")
        archive.writestr("brown/README", "not text")
    return path


@pytest.fixture
def nltk_directory(tmp_path, monkeypatch, empty_cache):
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    return tmp_path


def test_existing_nltk_corpus_is_used_in_place(nltk_directory, empty_cache):
    assert [write_brown_corpus(nltk_directory)] == catalog.fetch_dataset("brown")
    assert synonym.build("brown").words == ["cat", "sat", "the"]
    assert not empty_cache.exists()


def test_nltk_corpus_is_verified_against_index(server, nltk_directory, empty_cache):
    content = (path := write_brown_corpus(nltk_directory)).read_bytes()
    path.unlink()
    package = f'<package id="brown" url="{server.url}/brown.zip" sha256_checksum="{compute_sha256(content)}"/>'
    server.files = {"index.xml": f"<nltk_data><packages>{package}</packages></nltk_data>".encode()}
    with pytest.raises(WordsenseError, match=r"SHA256 .* does not match.*brown\.zip manually"):
        catalog.fetch_dataset("brown")
    assert catalog.locate_files("brown") == []
    server.files["brown.zip"] = content
    assert synonym.build("brown").words == ["cat", "sat", "the"]
    assert catalog.locate_files("brown")[0].parent == empty_cache


FETCH_MODEL_SCRIPT = f"""
import sys
from wordsense import WordsenseError
from wordsense.lesk.features.encoder.spec import MINILM
from wordsense.storage import retries

retries._INITIAL_DELAY_SECONDS = 0
try:
    spec = MINILM._replace(repository=sys.argv[1], revision="{REVISION}")
    print(spec.fetch_base_file("file").read_text(), end="")
except WordsenseError as error:
    print(error)
"""


@pytest.fixture
def fetch_model(server, tmp_path):
    """huggingface_hub reads its settings on import, so each download runs in a new process."""
    pytest.importorskip("huggingface_hub", reason="needs the neural extra")

    def run_script(repository, **settings):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path), **settings}
        command = [sys.executable, "-c", FETCH_MODEL_SCRIPT, repository]
        return subprocess.check_output(command, env=environment, text=True)

    return run_script


def count_model_requests(server):
    return sum(path.endswith("/file") for path in server.requests)


def test_model_download_is_retried_after_bad_gateway(server, fetch_model):
    assert fetch_model("test/busy") == BOOK.decode()
    assert count_model_requests(server) == 3


@pytest.mark.parametrize(
    ("repository", "settings", "cause", "request_count"),
    [
        ("test/down", {}, "HTTP 503 Service Unavailable", 4),
        ("test/missing", {}, "HTTP 404 Not Found", 1),
        ("test/forbidden", {}, "HTTP 403 Forbidden", 0),
        ("test/model", {"HF_HUB_OFFLINE": "1"}, "HF_HUB_OFFLINE is set", 0),
        ("test/model", {"HF_HUB_ETAG_TIMEOUT": str(10**20)}, "reduce HF_HUB_ETAG_TIMEOUT", 0),
    ],
)
def test_failed_model_download_reports_cause(server, fetch_model, repository, settings, cause, request_count):
    message = fetch_model(repository, **settings)
    assert message.startswith(f"cannot download file of {repository} (") and cause in message
    assert count_model_requests(server) == request_count
