"""Read the English Web Treebank in the tagger's tag set, and DiMSUM's reviews with their phrases."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from wordsense.inputs.sources import Source
from wordsense.text.document import Document, Sentence
from wordsense.text.pos import ADJ, ADV, AUXILIARY, BASE_VERB, NAME, NOUN, OTHER, PARTICLE, VERB

_UNIVERSAL_TAGS = {"NOUN": NOUN, "VERB": VERB, "ADJ": ADJ, "ADV": ADV, "PROPN": NAME, "AUX": AUXILIARY}
_FORM, _LEMMA, _UPOS, _XPOS = 1, 2, 3, 4  # CoNLL-U's columns
_PHRASE_TAG, _PARENT, _SENTENCE_ID = 4, 5, 8  # DiMSUM's columns


def read_treebank(data: Path, split: str = "train") -> list[Document]:
    """Return documents of tagged sentences. A document's source is its id, which starts with its genre."""
    documents: list[Document] = []
    for lines in _read_sentence_blocks(data / f"modern/en_ewt-ud-{split}.conllu.xz"):
        documents += [Document(line.split()[-1]) for line in lines if line.startswith("# newdoc")]
        rows = [row for line in lines if (row := line.split("\t"))[0].isdigit()]
        is_before_to = [row[_XPOS] == "TO" for row in rows[1:]] + [False]
        tags = list(map(_convert_tag, rows, is_before_to, strict=True))
        documents[-1].sentences.append(Sentence([row[_FORM] for row in rows], None, tags))
    return documents


def list_tags(documents: list[Document]) -> list[int]:
    return [tag for document in documents for sentence in document.sentences for tag in sentence.tags or []]


def remove_tags(document: Document) -> Document:
    return Document(document.source, [Sentence(sentence.words) for sentence in document.sentences])


def read_review_phrases(data: Path) -> Iterator[tuple[list[str], list[int]]]:
    """Yield each sentence's words, and the start index of each word's phrase. Tweets lack an open license."""
    for lines in _read_sentence_blocks(data / "modern/dimsum-fit.tsv.xz"):
        rows, phrase_starts = [line.split("\t") for line in lines], []
        for index, row in enumerate(rows):
            phrase_starts.append(phrase_starts[int(row[_PARENT]) - 1] if row[_PHRASE_TAG] in "Ii" else index)
        if rows[0][_SENTENCE_ID].startswith("ewtb"):
            yield [row[_FORM] for row in rows], phrase_starts


def _read_sentence_blocks(path: Path) -> Iterator[list[str]]:
    return (list(lines) for has_text, lines in groupby(Source.from_file(path).lines(), bool) if has_text)


def _convert_tag(row: list[str], is_before_to: bool) -> int:
    tag = _UNIVERSAL_TAGS.get(row[_UPOS], OTHER)
    if row[_XPOS].startswith("NNP"):
        return NAME
    if row[_XPOS] == "RP":
        return PARTICLE
    if tag == VERB and is_before_to and (row[_LEMMA] == "have" or row[_FORM].lower() in ("going", "gon", "got")):
        return AUXILIARY
    return BASE_VERB if tag == VERB and row[_XPOS] in ("VB", "VBP") else tag
