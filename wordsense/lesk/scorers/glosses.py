"""Every gloss of an inventory, tagged and lemmatized once and kept in the cache."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import batched

import numpy as np

from wordsense.arrays.ragged import Ragged, compute_offsets
from wordsense.arrays.strings import StringTable, merge_sorted_strings
from wordsense.inventory.glossary.glossary import Glossary
from wordsense.inventory.glossary.texts import make_glossary_documents
from wordsense.inventory.inventory import Inventory
from wordsense.progress import track
from wordsense.storage.archive import NamedArrays
from wordsense.storage.cache import load_or_build
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code
from wordsense.text.document import Sentence
from wordsense.text.language import Language
from wordsense.text.pos import ANY_POS, POS_OF_TAG
from wordsense.text.spelling import is_punctuation

_CLAUSE_BOUNDARY = re.compile(r'(?<=[;"])(?=[^;"])')
_SYNSETS_PER_BATCH = 2000

type ArrayGetter = Callable[[str], np.ndarray]


class AnalyzedGlosses:
    """Each synset's whole gloss, examples included, as ids into `words`."""

    def __init__(self, get_array: ArrayGetter) -> None:
        self.words = StringTable(get_array("words"))
        self.is_punctuation = get_array("is_punctuation")  # for each of `words`
        self._lemmas = Ragged(get_array("lemmas"), get_array("offsets"))
        self._forms = self._lemmas.with_values(get_array("forms"))
        self._is_content = self._lemmas.with_values(get_array("is_content"))  # a noun, verb, adjective or adverb

    def select_signatures(self, synsets: np.ndarray, signature: str, is_stopword: np.ndarray) -> Ragged:
        """Return each synset's sorted set of lemmas for the `signature` option. `is_stopword` is indexed by word."""
        lemmas = self._lemmas.take(synsets)
        if signature == "no-stopwords":
            lemmas = lemmas.filter_values(~(is_stopword[lemmas.values] | is_stopword[self._forms.take(synsets).values]))
        elif signature == "pos":
            lemmas = lemmas.filter_values(self._is_content.take(synsets).values)
        return lemmas.unique_rows()


def load_glosses(inventory: Inventory, base_language: Language) -> AnalyzedGlosses:
    """`base_language` is set up for `inventory.base`, so that a glossary cannot affect the wordnet's cache entry."""
    base = inventory.base
    fingerprint = compute_fingerprint(
        fingerprint_code("lesk.scorers.glosses"), base_language.fingerprint, base.fingerprint
    )
    arrays = load_or_build(
        f"glosses-{base.cache_name}",
        fingerprint,
        lambda: _analyze_glosses(_split_glosses(base, base_language), base_language),
    )
    if (glossary := inventory.glossary) is None:
        return AnalyzedGlosses(arrays.__getitem__)
    added = glossary.load_derived(
        "glosses", fingerprint, lambda: _analyze_glosses(_list_glossary_texts(glossary, inventory), base_language)
    )
    return AnalyzedGlosses(_concatenate(arrays.__getitem__, added.__getitem__).__getitem__)


def _split_glosses(inventory: Inventory, language: Language) -> Iterator[list[list[str]]]:
    """Yield each synset's clauses. The tagger sees each definition and each example as a sentence."""
    for description in track(inventory.list_descriptions(), "Analyzing glosses (once)", len(inventory)):
        yield [language.split_words(clause) for clause in _CLAUSE_BOUNDARY.split(description.gloss)]


def _list_glossary_texts(glossary: Glossary, inventory: Inventory) -> list[list[list[str]]]:
    """Return the glossary's texts for each synset. A definition loses the word and comma that precede it."""
    clauses: list[list[list[str]]] = [[] for _ in range(len(inventory))]
    documents = make_glossary_documents(glossary, np.arange(len(glossary.text_rows)), inventory)
    texts = (pair for document in documents for pair in zip(document.sentences, document.targets, strict=True))
    synsets = inventory.sense_synset[glossary.entry_senses[glossary.text_entries]].tolist()
    for (sentence, target), synset, row in zip(texts, synsets, glossary.text_rows.tolist(), strict=True):
        clauses[synset].append(sentence.words[target.length + 1 :] if row < 0 else sentence.words)
    return clauses


def _analyze_glosses(clauses_by_synset: Iterable[list[list[str]]], language: Language) -> NamedArrays:
    lemmas, forms, is_content, lengths = [], [], [], []
    for synsets in batched(clauses_by_synset, _SYNSETS_PER_BATCH, strict=False):
        tokens = language.analyze([Sentence(words) for clauses in synsets for words in clauses]).tokens
        lemmas += [token.lemma for token in tokens]
        forms += [token.lexeme.form for token in tokens]
        is_content += [POS_OF_TAG[token.tag] != ANY_POS for token in tokens]
        lengths += [sum(map(len, clauses)) for clauses in synsets]
    words = StringTable.from_strings({*lemmas, *forms})
    yield "words", words.array
    yield "offsets", compute_offsets(lengths)
    yield "lemmas", words.get_ids(lemmas).astype(np.int32)
    yield "forms", words.get_ids(forms).astype(np.int32)
    yield "is_content", np.array(is_content, bool)
    yield "is_punctuation", np.array(list(map(is_punctuation, words.get_strings(np.arange(len(words))))), bool)


def _concatenate(base: ArrayGetter, added: ArrayGetter) -> dict[str, np.ndarray]:
    """Return each synset's own gloss followed by the texts that a glossary adds."""
    words, base_ids, added_ids = merge_sorted_strings(base("words"), added("words"))
    is_mark = np.empty(len(words), bool)
    is_mark[base_ids], is_mark[added_ids] = base("is_punctuation"), added("is_punctuation")
    base_count = len(base("lemmas"))
    base_offsets = np.pad(base("offsets"), (0, len(added("offsets")) - len(base("offsets"))), "edge")
    added_tokens = Ragged(base_count + np.arange(len(added("lemmas"))), added("offsets"))
    tokens = Ragged(np.arange(base_count), base_offsets).concatenate_rows(added_tokens)
    columns = {name: [base_ids[base(name)], added_ids[added(name)]] for name in ("lemmas", "forms")}
    columns["is_content"] = [base("is_content"), added("is_content")]
    arrays = {name: np.concatenate(parts)[tokens.values] for name, parts in columns.items()}
    return arrays | {"words": words, "offsets": tokens.offsets, "is_punctuation": is_mark}
