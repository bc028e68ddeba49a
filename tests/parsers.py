"""Each parser as a function of bytes, with the name of a valid fixture. The property tests and the fuzzer use them."""

from functools import cache
from io import BytesIO
from itertools import count

from wordsense.inputs.sources import Source
from wordsense.inventory.loader import load_inventory, load_language
from wordsense.languages.en.sentences import split_sentences
from wordsense.lesk.corpora import registry
from wordsense.lesk.corpora.course import read_course
from wordsense.lesk.corpora.keys import read_keys
from wordsense.lesk.corpora.raganato import read_raganato
from wordsense.lesk.corpora.semcor import read_semcor
from wordsense.lesk.documents import read_source_documents
from wordsense.lesk.options import InputOptions
from wordsense.parallel import Executor
from wordsense.synonym.corpus.reading import read_corpus
from wordsense.synonym.evaluation.pairs import read_pairs
from wordsense.synonym.evaluation.questions import read_questions
from wordsense.synonym.word2vec import read_vectors
from wordsense.text.document import TargetQuery


def accept_bytes(parse):
    return lambda content: parse(Source("bytes", lambda: BytesIO(content), len(content)))


@cache
def get_english():
    return load_language(load_inventory())


def create_format_parser(name):
    """Return a parser that builds `lesk`'s sentences and computes each token's file offset."""

    def parse(source):
        documents = read_source_documents(
            source, TargetQuery(), get_english(), InputOptions(input_format=name), count()
        )
        return [sentence.get_file_offsets() for document in documents for sentence in document.sentences]

    return accept_bytes(parse)


PARSERS = {
    "text": ("page.html", create_format_parser("text")),
    "html": ("page.html", create_format_parser("html")),
    "xml": ("article.xml", create_format_parser("xml")),
    "markdown": ("notes.md", create_format_parser("markdown")),
    "ipynb": ("notebook.ipynb", create_format_parser("ipynb")),
    "srt": ("subtitles.srt", create_format_parser("srt")),
    "vtt": ("subtitles.vtt", create_format_parser("vtt")),
    "mbox": ("support.mbox", create_format_parser("mbox")),
    "csv": ("reviews.csv", create_format_parser("csv")),
    "tsv": ("reviews.tsv", create_format_parser("tsv")),
    "jsonl": ("reviews.jsonl", create_format_parser("jsonl")),
    "conllu": ("tagged.conllu", create_format_parser("conllu")),
    "corpus": ("corpus.txt", accept_bytes(lambda source: read_corpus([source], Executor(), False, False))),
    "prose": ("corpus.txt", accept_bytes(lambda source: list(split_sentences(source.blocks())))),
    "questions": ("questions.txt", accept_bytes(read_questions)),
    "pairs": ("pairs.tsv", accept_bytes(read_pairs)),
    "vectors": ("glove.txt", accept_bytes(read_vectors)),
    "course": ("course.txt", accept_bytes(lambda source: list(read_course(source)))),
    "raganato": ("tiny.data.xml", accept_bytes(lambda source: list(read_raganato(source)))),
    "marked": ("marked.txt", accept_bytes(lambda source: list(registry.read_corpus("marked", source)))),
    "keys": ("tiny.gold.key.txt", accept_bytes(read_keys)),
    "semcor": ("semcor.xml", accept_bytes(lambda source: list(read_semcor(source)))),
} | {
    name: (f"{name}.xml", accept_bytes(lambda source, name=name: list(registry.read_corpus(name, source))))
    for name in ("lexical-sample", "all-words", "ufsac")
}
