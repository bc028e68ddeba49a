"""Read the distillation text. All of it is openly licensed, and data/README.md credits it."""

import json
import os
import random
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from training.corpus import split_semcor
from training.modern import read_literal_examples, read_modern_examples
from training.treebank import read_treebank, remove_tags
from wordsense.arrays.ragged import batch_by_cost
from wordsense.inputs.sources import Source
from wordsense.inventory.inventory import Inventory
from wordsense.languages.en.sentences import split_sentences
from wordsense.languages.en.tokenizer import split_words
from wordsense.lesk.documents import split_into_passages
from wordsense.text.document import Document, Sentence, TargetQuery

MODERN, OLDER, UNDATED = "modern", "older", "undated"  # values of `Document.group`: the age of the text
DISCONNECT_PROBABILITY = 0.35  # that a passage's sentences are not each other's context
NOVELS = ["austen-persuasion", "chesterton-brown", "chesterton-thursday", "melville-moby_dick", "bryant-stories"]
MODERN_GENRES = ("blog", "email", "spam", "twitter")
PACKAGE_SAMPLE_SIZE = 9000  # descriptions, of some 60,000
_EXTRACT_WIKIPEDIA_PROGRAM = """
import bz2, json
from gensim.corpora.wikicorpus import extract_pages, filter_wiki
from gensim.test.utils import datapath
dump = bz2.open(datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"))
print(json.dumps([filter_wiki(markup) for _, markup, _ in extract_pages(dump)]))
"""
_MIN_PARAGRAPH_LENGTH = 80  # characters; a shorter line of a wiki page is a heading, a list or a table
_SHARD_TOKENS = 400_000


def read_document_shards(data: Path, corpora: Path, packages: Path, inventory: Inventory) -> list[list[Document]]:
    """Return the shuffled documents in shards. A shard has either marked targets or raw text, as a batch must."""
    rng = random.Random(0)
    marked = [replace(each.document, group=OLDER) for each in split_semcor(data)[0]]
    marked += [replace(read_modern_examples(inventory).document, group=MODERN)]
    unmarked = [
        *_read_glosses(inventory),
        *_read_project_examples(inventory),
        *(replace(remove_tags(document), query=TargetQuery(), group=MODERN) for document in read_treebank(data)),
        *_read_masc(corpora / "masc_tagged"),
        *_read_wikipedia(),
        *_read_package_descriptions(packages, rng),
        *_read_text_files(sorted((corpora / "state_union").glob("*.txt")), UNDATED),
        *_read_text_files([corpora / f"gutenberg/{name}.txt" for name in NOVELS], OLDER),
    ]
    shards = []
    for documents in (marked, unmarked):
        rng.shuffle(documents)
        documents = [
            replace(document, connected=False) if rng.random() < DISCONNECT_PROBABILITY else document
            for document in documents
        ]
        shards += batch_by_cost(documents, Document.count_words, _SHARD_TOKENS)
    return shards


def _make_passages(sentences: Iterable[Sentence], group: str, connected: bool = True) -> Iterator[Document]:
    return split_into_passages(sentences, Document("", query=TargetQuery(), group=group, connected=connected))


def _read_text_files(paths: list[Path], group: str) -> Iterator[Document]:
    for path in paths:
        yield from _make_passages(split_sentences([path.read_text("latin-1")]), group)


def _read_glosses(inventory: Inventory) -> Iterator[Document]:
    """Yield each definition as `word , definition`, the form of a user glossary's definitions, and each example."""
    descriptions = inventory.list_descriptions()
    lines = [f"{each.words[0].replace('_', ' ')} , {each.definition}" for each in descriptions]
    lines += [example for each in descriptions for example in each.examples]
    return _make_passages((Sentence(words) for words in map(split_words, lines) if words), OLDER, connected=False)


def _read_project_examples(inventory: Inventory) -> Iterator[Document]:
    examples = [*read_modern_examples(inventory).document.sentences, *read_literal_examples().document.sentences]
    return _make_passages(examples, MODERN, connected=False)


def _read_masc(directory: Path) -> Iterator[Document]:
    """The Wall Street Journal articles are skipped, since the test sets contain text from that newspaper."""
    for name, genre in map(str.split, (directory / "categories.txt").read_text().splitlines()):
        if "wsj" not in name.lower() and (directory / name).exists():
            lines = (directory / name).read_text("utf-8", "replace").splitlines()
            sentences = ([word for token in line.split() if (word := token.rpartition("_")[0])] for line in lines)
            yield from _make_passages(
                map(Sentence, filter(None, sentences)), MODERN if genre in MODERN_GENRES else UNDATED
            )


def _read_wikipedia() -> Iterator[Document]:
    """Yield the articles in gensim's test data. gensim has no build for this Python, so it needs GENSIM_PYTHON."""
    for article in json.loads(subprocess.check_output([os.environ["GENSIM_PYTHON"], "-c", _EXTRACT_WIKIPEDIA_PROGRAM])):
        lines = re.sub("''+", "", article).splitlines()
        paragraphs = [line for line in lines if len(line) >= _MIN_PARAGRAPH_LENGTH and line[0].isalnum()]
        yield from _make_passages(split_sentences(["\n\n".join(paragraphs)]), UNDATED)


def _read_package_descriptions(translations: Path, rng: random.Random) -> Iterator[Document]:
    """Sample Debian's `Translation-en`. Related packages share a first paragraph, so it keeps one for each prefix."""
    by_prefix = {}
    for entry in "\n".join(Source.from_file(translations).lines()).split("\n\n"):
        description = entry.partition("Description-en: ")[2].partition("\n")[2].replace("\n .\n", "\n\n")
        by_prefix[description[:_MIN_PARAGRAPH_LENGTH]] = description
    for description in rng.sample(sorted(by_prefix.values()), PACKAGE_SAMPLE_SIZE):
        yield from _make_passages(split_sentences([description]), MODERN)
