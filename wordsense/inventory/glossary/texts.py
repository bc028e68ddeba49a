"""A glossary's definitions and examples as documents with marked targets."""

import numpy as np

from wordsense.arrays.strings import unpack_lines
from wordsense.inventory.glossary.glossary import Glossary
from wordsense.inventory.inventory import Inventory
from wordsense.text.document import Document, Sentence, Target
from wordsense.text.pos import ANY_POS

_TEXTS_PER_DOCUMENT = 100


def make_glossary_documents(glossary: Glossary, texts: np.ndarray, inventory: Inventory) -> list[Document]:
    """Return the glossary's `texts` as unconnected sentences, each with its word as the one target."""
    lines, senses = unpack_lines(glossary.arrays["texts"]), glossary.entry_senses[glossary.text_entries[texts]]
    starts, stops = (glossary.arrays[name][texts].tolist() for name in ("text_start", "text_stop"))
    sense_pos = np.where(inventory.is_closed(senses), ANY_POS, inventory.synset_pos[inventory.sense_synset[senses]])
    documents: list[Document] = []
    rows = zip(texts, starts, stops, inventory.get_lemmas(senses), sense_pos.tolist(), strict=True)
    for text, start, stop, lemma, pos in rows:
        if not documents or len(documents[-1].sentences) == _TEXTS_PER_DOCUMENT:
            documents.append(Document(glossary.label, connected=False))
        document = documents[-1]
        document.targets.append(Target(len(document.sentences), start, stop - start, lemma, pos, f"text{text}"))
        document.sentences.append(Sentence(lines[text].split(" ")))
    return documents
