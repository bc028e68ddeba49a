"""Read UFSAC (Vial, Lecouteux and Schwab, 2018): each word is an element, and a target has a `wn30_key`."""

from collections.abc import Iterator

from wordsense.inputs.sources import Source
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.corpora.markup import get_line, get_words, iterate_elements
from wordsense.lesk.corpora.tokens import build_sentence, get_dataset_name, parse_corpus_pos
from wordsense.text.document import Document, Target


def read_ufsac(source: Source) -> Iterator[LabeledDocument]:
    """Yield a document for each `<document>`, and one for any sentences after the last."""
    dataset_name, document_index = get_dataset_name(source), 0
    document, gold_keys = Document(source.name, group=dataset_name), list[str]()
    for element in iterate_elements(source, "sentence", "document", "corpus"):
        if element.tag == "sentence":
            sentence_index, words, line_by_token = len(document.sentences), list[str](), dict[int, int]()
            for token in element.iter("word"):
                token_words = get_words(token)
                if keys := token.get("wn30_key", "").strip():
                    lemma, pos = token.get("lemma") or keys.partition("%")[0], parse_corpus_pos(token.get("pos", ""))
                    target_id = token.get("id") or f"d{document_index:03}.s{sentence_index:03}.t{len(words):03}"
                    document.targets.append(Target(sentence_index, len(words), len(token_words), lemma, pos, target_id))
                    gold_keys.append(keys)
                    line_by_token[len(words)] = get_line(token)
                words += token_words
            document.sentences.append(build_sentence(words, line_by_token))
        elif document.sentences:
            yield LabeledDocument(document, gold_keys)
            document_index += 1
            document, gold_keys = Document(source.name, group=dataset_name), []
