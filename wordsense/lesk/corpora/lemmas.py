"""Infer the lemma and part of speech of targets, for the corpus formats that give neither."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_language
from wordsense.text.document import Sentence
from wordsense.text.pos import ANY_POS, POS_OF_TAG


class Phrase(NamedTuple):
    """The tokens of one target, as indices into the concatenated sentences."""

    head: int
    tokens: Sequence[int]  # in order, including the head


def infer_lemmas(
    sentences: list[list[str]], phrases: Iterable[Phrase], inventory: Inventory
) -> Iterator[tuple[str, int]]:
    """Yield each phrase's `(lemma, pos)`: the first candidate that `inventory` has, or else its head as written.

    The candidates are the whole phrase, then the head with its predicted part of speech, then the head with any.
    """
    analyzed = load_language(inventory).analyze([Sentence(words) for words in sentences]).tokens
    forms, lemmas = [token.lexeme.form for token in analyzed], [token.lemma for token in analyzed]

    def has_senses(candidate: tuple[str, int]) -> bool:
        lemma, pos = candidate
        return bool(inventory.get_senses(inventory.headwords.words.get_id(lemma), pos))

    for head, tokens in phrases:
        spellings = [
            [lemmas[index] if index == head else forms[index] for index in tokens],
            [forms[index] for index in tokens],
            [lemmas[index] for index in tokens],
        ]
        candidates = [("_".join(spelling), ANY_POS) for spelling in spellings if len(tokens) > 1]
        candidates += [(lemmas[head], POS_OF_TAG[analyzed[head].tag]), (lemmas[head], ANY_POS), (forms[head], ANY_POS)]
        yield next(filter(has_senses, candidates), candidates[-1])
