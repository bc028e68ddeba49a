"""Read SemEval's all-words XML, and the unified form of Raganato, Camacho-Collados and Navigli (2017)."""

from collections.abc import Iterator

from wordsense.inputs.sources import Source
from wordsense.lesk.corpora.labeled import LabeledDocument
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


def read_raganato(source: Source) -> Iterator[LabeledDocument]:
    """Yield a document for each `<text>`. Its keys are empty, since they are in a separate file."""
    seen_ids: set[str] = set()
    for text in iterate_elements(source, "text"):
        id_prefix, dot, _ = text.get("id", "").rpartition(".")
        document = Document(source.name, group=id_prefix if dot else get_dataset_name(source))
        for sentence_index, sentence in enumerate(text.iter("sentence")):
            words, line_by_token = list[str](), dict[int, int]()
            for node in iterate_content(sentence, "wf", "instance"):
                if isinstance(node, str):
                    words += tokenize_text(node)
                    continue
                node_words = get_words(node)
                if node.tag == "instance":
                    target_id = register_target_id(source, node, seen_ids)
                    lemma, pos = require_attribute(source, node, "lemma"), parse_corpus_pos(node.get("pos", ""))
                    document.targets.append(Target(sentence_index, len(words), len(node_words), lemma, pos, target_id))
                    line_by_token[len(words)] = get_line(node)
                words += node_words
            document.sentences.append(build_sentence(words, line_by_token))
        yield LabeledDocument(document, [""] * len(document.targets))
