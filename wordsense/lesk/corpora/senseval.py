"""Read Senseval's two formats. In both a target is a `<head>` in running text with no sentence boundaries."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from wordsense.errors import InputError
from wordsense.inputs.sources import Source
from wordsense.inventory.loader import load_inventory
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.corpora.lemmas import Phrase, infer_lemmas
from wordsense.lesk.corpora.markup import (
    get_line,
    get_words,
    iterate_content,
    iterate_elements,
    register_target_id,
    require_attribute,
)
from wordsense.lesk.corpora.tokens import build_sentence, get_dataset_name, parse_corpus_pos, tokenize_text
from wordsense.text.document import Document, Target

_LEXELT_ITEM = re.compile(r"(.+?)(?:[.-]([nvarj])(?:\.[nvarj])*)?$")  # `art.n`, `hard-a`, `bar.n.v` or `art`
_TRACE = re.compile(r"\*(?:[A-Z?]+\*)?(?:-[0-9]+)?")  # the Penn Treebank's empty elements, such as `*T*-1`
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
_SENTENCE_TERMINATORS = frozenset(".!?")
_TRAILING_PUNCTUATION = _SENTENCE_TERMINATORS | {"''", "”", ")"}


class _Head(NamedTuple):
    id: str
    line: int
    tokens: range  # indices into the running text
    satellite_ids: list[str]  # the other words of its phrase


def read_lexical_sample(source: Source) -> Iterator[LabeledDocument]:
    """Yield a document for each `<instance>`. Its first `<head>` is the target."""
    seen_ids: set[str] = set()
    for lexelt in iterate_elements(source, "lexelt", sgml=True):
        item = require_attribute(source, lexelt, "item")
        lemma, pos_letter = _LEXELT_ITEM.findall(item)[0]
        pos = parse_corpus_pos(pos_letter or lexelt.get("pos", ""))
        for instance in lexelt.iter("instance"):
            words, heads = list[str](), list[tuple[int, int, int]]()
            for context in instance.iter("context"):
                for node in iterate_content(context, "head", "wf"):
                    node_words = _collect_words(node)
                    if node_words and not isinstance(node, str) and node.tag == "head":
                        heads.append((len(words), len(node_words), get_line(node)))
                    words += node_words
            if not heads:
                raise InputError(source.name, get_line(instance), "<instance> has no <context> with a word in <head>")
            position, length, line = heads[0]
            target = Target(0, position, length, lemma, pos, register_target_id(source, instance, seen_ids))
            keys = [require_attribute(source, answer, "senseid") for answer in instance.iter("answer")]
            yield LabeledDocument(_build_document(source, item, words, [target], [line]), [",".join(keys)])


def read_all_words(source: Source) -> Iterator[LabeledDocument]:
    """Yield a document for each `<text>`. The format has no lemmas or parts of speech, so they are inferred."""
    seen_ids: set[str] = set()
    inventory = load_inventory()
    for text in iterate_elements(source, "text", sgml=True):
        words, heads, tokens_by_id = list[str](), list[_Head](), dict[str, range]()
        for node in iterate_content(text, "head", "sat"):
            if isinstance(node, str):
                words += [_BRACKETS.get(word, word) for word in node.split() if not _TRACE.fullmatch(word)]
                continue
            node_words = get_words(node)
            tokens_by_id[node.get("id", "")] = tokens = range(len(words), len(words) + len(node_words))
            if node.tag == "head":
                target_id = register_target_id(source, node, seen_ids)
                heads.append(_Head(target_id, get_line(node), tokens, node.get("sats", "").split()))
            words += node_words
        phrases = [_get_phrase(head, tokens_by_id) for head in heads]
        lemmas = infer_lemmas(_split_sentences(words), phrases, inventory) if heads else []
        targets = [
            Target(0, head.tokens.start, len(head.tokens), lemma, pos, head.id)
            for head, (lemma, pos) in zip(heads, lemmas, strict=True)
        ]
        document = _build_document(source, get_dataset_name(source), words, targets, [head.line for head in heads])
        yield LabeledDocument(document, [""] * len(heads))


def _collect_words(node: str | Element) -> list[str]:
    if isinstance(node, str):
        return tokenize_text(node)
    if node.tag == "wf":
        return get_words(node)
    return [word for child in iterate_content(node, "wf") for word in _collect_words(child)]


def _get_phrase(head: _Head, tokens_by_id: dict[str, range]) -> Phrase:
    satellites = (index for satellite_id in head.satellite_ids for index in tokens_by_id.get(satellite_id, ()))
    return Phrase(head.tokens.start, sorted({*head.tokens, *satellites}))


def _find_sentence_boundaries(words: list[str]) -> list[int]:
    """Return the index of each sentence's first token, followed by `len(words)`."""
    boundaries, follows_terminator = [0], False
    for index, word in enumerate(words):
        if follows_terminator and word not in _TRAILING_PUNCTUATION:
            boundaries.append(index)
        follows_terminator = word in (_TRAILING_PUNCTUATION if follows_terminator else _SENTENCE_TERMINATORS)
    return [*boundaries, len(words)]


def _split_sentences(words: list[str]) -> list[list[str]]:
    return [words[start:stop] for start, stop in pairwise(_find_sentence_boundaries(words))]


def _build_document(source: Source, group: str, words: list[str], targets: list[Target], lines: list[int]) -> Document:
    """Split running text into sentences. Each target's `position` is an index into `words`; `lines` has its line."""
    document = Document(source.name, group=group)
    boundaries = _find_sentence_boundaries(words)
    lines_by_sentence: list[dict[int, int]] = [{} for _ in boundaries[1:]]
    for target, line in zip(targets, lines, strict=True):
        sentence_index = bisect_right(boundaries, target.position) - 1
        position = target.position - boundaries[sentence_index]
        length = min(target.length, boundaries[sentence_index + 1] - target.position)
        document.targets.append(target._replace(sentence=sentence_index, position=position, length=length))
        lines_by_sentence[sentence_index][position] = line
    document.sentences = list(map(build_sentence, _split_sentences(words), lines_by_sentence, strict=True))
    return document
