"""Read text whose targets are marked as `<WSD>bank</WSD>`, one example per line, as in FEWS (Blevins et al., 2021)."""

import re
from collections.abc import Iterator
from itertools import accumulate, batched

from wordsense.errors import InputError
from wordsense.inputs.offsets import OffsetMap
from wordsense.inputs.sources import Source
from wordsense.inventory.loader import load_inventory
from wordsense.inventory.readers.wndb import POS_OF_KEY
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.corpora.lemmas import Phrase, infer_lemmas
from wordsense.lesk.corpora.tokens import get_dataset_name, parse_corpus_pos, tokenize_text
from wordsense.text.document import Document, Sentence, Target
from wordsense.text.pos import ANY_POS

_MARK = re.compile("(</?WSD>)")
_SENSE_KEY = re.compile(r"([^\s%,]+)%([1-5]):")  # `bank%1:14:00::`
_SENSE_NAME = re.compile(r"([^,]+?)\.([A-Za-z_]+)\.\d+(?![^\s,])")  # `bank.noun.4` or `bank.n.01`
_LEMMATIZER_BATCH_SIZE = 1000  # targets


def read_marked(source: Source) -> Iterator[LabeledDocument]:
    """Read lines of the form `TEXT`, or `TEXT<tab>KEYS`. Each mark is a target, with the keys of its line.

    Raises:
        InputError: A mark is empty, nested or not closed.
    """
    name = get_dataset_name(source)
    document, gold_keys = Document(source.name, connected=False, group=name), []
    id_prefix = re.sub(r"[\s,]", "_", name)
    for line_number, line in enumerate(source.lines(), 1):
        label_start = line.find("\t", line.rfind("</WSD>")) if "</WSD>" in line else -1
        text, label = (line, "") if label_start < 0 else (line[:label_start], line[label_start + 1 :])
        label = label.partition("\t")[0].strip()  # later fields, such as an attribution, are ignored
        words, spans = _parse_marks(source, line_number, text)
        if not words:
            continue
        sentence_index = len(document.sentences)
        document.sentences.append(Sentence(words, offset_map=OffsetMap(line_number)))
        for target_index, span in enumerate(spans):
            target_id = f"{id_prefix}.s{sentence_index:03}.t{target_index:03}"
            document.targets.append(Target(sentence_index, span.start, len(span), *_parse_label(label), target_id))
            gold_keys.append(label)
    _fill_missing_lemmas(document)
    yield LabeledDocument(document, gold_keys)


def _parse_marks(source: Source, line_number: int, text: str) -> tuple[list[str], list[range]]:
    """Return the words of `text`, and the token indices of each marked span."""
    parts = _MARK.split(text)  # text and marks alternate
    marks = parts[1::2]
    if marks != ["<WSD>", "</WSD>"] * (len(marks) // 2):
        raise InputError(source.name, line_number, "each <WSD> must be closed by </WSD>, before the next <WSD>")
    words, spans = list[str](), list[range]()
    for index, part in enumerate(parts[::2]):
        start = len(words)
        words += tokenize_text(part)
        if index % 2:
            if len(words) == start:
                raise InputError(source.name, line_number, "<WSD> marks no word")
            spans.append(range(start, len(words)))
    return words, spans


def _parse_label(label: str) -> tuple[str, int]:
    """Return the lemma and part of speech that the first key names, or `("", ANY_POS)`."""
    if match := _SENSE_KEY.match(label):
        return match[1], POS_OF_KEY[match[2]]
    if match := _SENSE_NAME.match(label):
        return match[1].replace(" ", "_"), parse_corpus_pos(match[2])
    return "", ANY_POS


def _fill_missing_lemmas(document: Document) -> None:
    missing_indices = [index for index, target in enumerate(document.targets) if not target.lemma]
    if not missing_indices:
        return
    inventory = load_inventory()
    for indices in batched(missing_indices, _LEMMATIZER_BATCH_SIZE, strict=False):
        targets = [document.targets[index] for index in indices]
        words_by_sentence = {target.sentence: document.sentences[target.sentence].words for target in targets}
        sentences = list(words_by_sentence.values())
        first_tokens = dict(zip(words_by_sentence, accumulate(map(len, sentences), initial=0), strict=False))
        starts = [first_tokens[target.sentence] + target.position for target in targets]
        phrases = [
            Phrase(start, range(start, start + target.length)) for start, target in zip(starts, targets, strict=True)
        ]
        lemmas = infer_lemmas(sentences, phrases, inventory)
        for index, target, (lemma, pos) in zip(indices, targets, lemmas, strict=True):
            if target.length > 1 and "_" not in lemma:  # a marked phrase does not get the senses of its first word
                words = words_by_sentence[target.sentence][target.position : target.position + target.length]
                lemma, pos = "_".join(words), ANY_POS
            document.targets[index] = target._replace(lemma=lemma, pos=pos)
