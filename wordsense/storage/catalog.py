"""The catalog of data sets whose names are accepted instead of a path."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wordsense.errors import check_choice
from wordsense.storage import downloads
from wordsense.storage.downloads import RemoteFile

GOLD_SUFFIX = ".gold.key.txt"


@dataclass(frozen=True)
class Entry:
    """One data set.

    Attributes:
        description: One line for `data list`.
        credit: Its authors.
        license: Its terms of use.
        files: The files to download. If empty, it is built in or is the NLTK corpus of the same name.
        members: A regular expression that selects the text files of an NLTK corpus.
        encoding: The encoding of its text files.
        to_prose: Removes annotations from its text.
        is_text: False for a wordnet, which cannot be used as a corpus.
    """

    description: str
    credit: str
    license: str
    files: tuple[RemoteFile, ...] = ()
    members: str = ""
    encoding: str = "utf-8"
    to_prose: Callable[[str], str] | None = None
    is_text: bool = True


def _strip_pos_tags(text: str) -> str:
    return re.sub(r"/[^\s/]+(?!\S)", "", text)


def _strip_markup(text: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", text))


def _make_gutenberg_file(number: int) -> RemoteFile:
    """Project Gutenberg directs automated clients to its mirrors. It revises its files, so there is no checksum."""
    mirrors = ("gutenberg.pglaf.org", "aleph.pglaf.org")
    urls = tuple(f"https://{mirror}/cache/epub/{number}/pg{number}.txt" for mirror in mirrors)
    return RemoteFile(urls, end_marker=b"*** END OF TH")


def _make_evaluation_entry(name: str, description: str, data_sha256: str, gold_sha256: str) -> Entry:
    """Describe an evaluation set of Raganato et al., downloaded from a pinned commit of GlossBERT's repository."""
    commit = "64d282d5bae75064fc1a0b35fae8b250538411ec"
    stem = f"https://raw.githubusercontent.com/HSLCY/GlossBERT/{commit}/Evaluation_Datasets/{name}/{name}"
    files = (
        RemoteFile((f"{stem}.data.xml",), f"sha256:{data_sha256}"),
        RemoteFile((stem + GOLD_SUFFIX,), f"sha256:{gold_sha256}"),
    )
    credit = "Raganato, Camacho-Collados and Navigli (EACL 2017); each task's annotators"
    return Entry(description, credit, "citation requested", files, to_prose=_strip_markup)


# The standard 2025 edition has no proper nouns; the "plus" edition includes them, as earlier editions did.
_OEWN_FILE = RemoteFile(
    (
        "https://en-word.net/static/english-wordnet-2025-plus.xml.gz",
        "https://github.com/globalwordnet/english-wordnet/releases/download/2025-edition/english-wordnet-2025-plus.xml.gz",
    ),
    "sha256:31f4af16c54b532fd5484d4cc33aee588a31bb5b70683ae8197842fde5b586bc",
)
_WORDNET_LICENSE = "Princeton's WordNet licence"
CATALOG = {
    "glosses": Entry("WordNet's definitions and examples", "Princeton University", _WORDNET_LICENSE),
    "sample": Entry("Everyday sentences, model-written and model-labelled", "wordsense", "MIT"),
    "novels": Entry(
        "War and Peace and Swann's Way",
        "Tolstoy; Proust; Project Gutenberg",
        "public domain in the US",
        (_make_gutenberg_file(2600), _make_gutenberg_file(7178)),
    ),
    "ALL": _make_evaluation_entry(
        "ALL",
        "The five all-words sets below, together: 7,253 targets",
        "27a9da01b6d4a1e4dc7c76d15148a38eaa56cc0df371cae4416d04e541b6fe36",
        "0bf2ffc38f572587c72b59ea928da676423b99b5a54bd1a83eb4848b517d3170",
    ),
    "senseval2": _make_evaluation_entry(
        "senseval2",
        "Senseval-2, all words",
        "5f5fe6a74fdd4ee85ca271c49a3b88131e4a7ba04a11a1392c1333efcbfe9be9",
        "1e1c43116dadc796763c59f66cc61aa204cfb1886e5825836a96cf9b96a056e8",
    ),
    "senseval3": _make_evaluation_entry(
        "senseval3",
        "Senseval-3, all words",
        "ecd472808c5f3873b0e90fda6182519e5ed6081929435a67eb7f2c5a8fd36839",
        "1faa09ca47a9c4627c0c1078dfc30e39c16d6ce728a532cc670007fbca0be70e",
    ),
    "semeval2007": _make_evaluation_entry(
        "semeval2007",
        "SemEval-2007 task 17, all words",
        "ff0cb1350acf7d0bf09f05b18c537870c8205f12daa2510099674a227c149f38",
        "06dce0b5892bb5c625ebfd8755d1a31a5a04df6882709aa29c1dcd44befb3b41",
    ),
    "semeval2013": _make_evaluation_entry(
        "semeval2013",
        "SemEval-2013 task 12, nouns",
        "58682da53cdb24e7563f9a77bc357616eee6863399c2be62f8927c9d5eb20245",
        "3dcedb0b9bed2906c3651d089236801c5353198ba6eda0575f864e3d18ee81cc",
    ),
    "semeval2015": _make_evaluation_entry(
        "semeval2015",
        "SemEval-2015 task 13, all words",
        "e0804170a39fac9d0da6c707b0b974d493a385743557a40626abf36609372650",
        "3a15c65607f27efb3846a71a303b21d0916b5bb527348bf27f526d6770301eaf",
    ),
    "semcor": Entry(
        "SemCor 3.0, tagged with WordNet senses",
        "Princeton University; Rada Mihalcea",
        "Princeton's SemCor licence",
        members=r"tagfiles/br-\w+\.xml$",
        to_prose=_strip_markup,
    ),
    "brown": Entry(
        "The Brown corpus",
        "W. N. Francis and H. Kucera",
        "non-commercial use",
        members=r"/c[a-r]\d\d$",
        to_prose=_strip_pos_tags,
    ),
    "gutenberg": Entry(
        "NLTK's selection of 18 books", "Project Gutenberg", "public domain", members=r"\.txt$", encoding="latin-1"
    ),
    "reuters": Entry(
        "Reuters-21578 news stories",
        "Reuters Ltd. and Carnegie Group",
        "research use only",
        members=r"/(test|training)/\d+$",
        encoding="latin-1",
        to_prose=html.unescape,
    ),
    "inaugural": Entry(
        "US presidents' inaugural addresses", "Kathleen Ahrens", "public domain", members=r"\.txt$", encoding="latin-1"
    ),
    "oewn": Entry(
        "Open English WordNet 2025+, for --wordnet",
        "The Open English WordNet team; Princeton University",
        "CC BY 4.0",
        (_OEWN_FILE,),
        is_text=False,
    ),
}
BUILT_IN = ("glosses", "sample")


def locate_files(name: str) -> list[Path]:
    """Return the local paths of the downloadable data set `name`, or an empty list if it has not been fetched."""
    entry = CATALOG[name]
    return downloads.find_files(entry.files) if entry.files else downloads.find_nltk_corpus(name)


def fetch_dataset(name: str) -> list[Path]:
    """Download the data set `name` unless it is available locally.

    Returns:
        Its paths, except gold key files, which are in the same directory. Empty for a built-in data set.

    Raises:
        WordsenseError: `name` is not in the catalog, or the download failed.
    """
    check_choice("name", name, CATALOG)
    if name in BUILT_IN:
        return []
    files = CATALOG[name].files
    if not (paths := locate_files(name)):
        remedy = f"download {' and '.join(file.name for file in files)} manually and pass a path instead of {name}"
        paths = downloads.fetch_files(files, remedy) if files else downloads.fetch_nltk_corpus(name)
    return [path for path in paths if GOLD_SUFFIX not in path.name]
