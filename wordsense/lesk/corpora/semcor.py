"""Read SemCor's tag files, as NLTK distributes them."""

from collections.abc import Iterator
from pathlib import Path

from wordsense.errors import InputError
from wordsense.inputs.sources import Source
from wordsense.inventory.readers.wndb import POS_OF_KEY
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.corpora.markup import get_line, get_words, iterate_elements, require_attribute
from wordsense.lesk.corpora.tokens import build_sentence
from wordsense.text.document import Document, Target


def read_semcor(source: Source) -> Iterator[LabeledDocument]:
    """Yield a document for each `<context>`."""
    path = Path(source.name)
    group = path.parent.parent.name if path.parent.name == "tagfiles" else ""
    for context in iterate_elements(source, "context"):
        name = context.get("filename", path.stem)
        document, gold_keys = Document(source.name, group=group), []
        for sentence_index, sentence in enumerate(context.iter("s")):
            words, line_by_token = list[str](), dict[int, int]()
            for token in sentence:
                token_words = get_words(token)
                if lexsn := token.get("lexsn"):
                    if (pos := POS_OF_KEY.get(lexsn[0])) is None:
                        raise InputError(source.name, get_line(token), f"invalid lexsn {lexsn!r}")
                    lemma = require_attribute(source, token, "lemma")
                    # A name is tagged with the lemma `person`, `group` or `location`, which is not in the text.
                    if "pn" not in token.attrib or "rdf" not in token.attrib:
                        target_id = f"{name}.s{sentence_index:03}.t{len(words):03}"
                        target = Target(sentence_index, len(words), len(token_words), lemma, pos, target_id)
                        document.targets.append(target)
                        gold_keys.append(f"{lemma}%{lexsn}")
                        line_by_token[len(words)] = get_line(token)
                words += token_words
            document.sentences.append(build_sentence(words, line_by_token))
        yield LabeledDocument(document, gold_keys)
