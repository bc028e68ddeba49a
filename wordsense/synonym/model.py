"""A vocabulary with its vectors, and the similarity queries on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from wordsense.errors import WordsenseError, check_choice, check_range, quote_excerpt
from wordsense.storage.access import FilePermissions
from wordsense.synonym.corpus.vocabulary import Vocabulary
from wordsense.synonym.corpus.words import find_words, fold_case, normalize_term, strip_term
from wordsense.synonym.measures import MEASURES, find_best_index
from wordsense.synonym.options import Settings
from wordsense.synonym.vectors.stores import Vectors
from wordsense.synonym.wordnet import Lemmatizer, load_lemmatizer, load_wordnet

_MAX_SUGGESTION_CANDIDATES = 100_000  # the most frequent words are searched for spelling suggestions
DotProducts = tuple[float, float, float]  # u·v, u·u, v·v


class BackingFile(Protocol):
    """The file that a model was loaded from. `serialization.ModelFile` implements it."""

    @property
    def path(self) -> Path: ...

    def is_unchanged(self) -> bool: ...

    def reload(self, expected_summary: dict[str, Any]) -> Model: ...


@dataclass(eq=False, repr=False)
class Model:
    """Word vectors, as returned by `build` and `load`. Query terms are normalized in the same way as the corpus."""

    vocabulary: Vocabulary
    vectors: Vectors
    settings: Settings
    sentence_count: int
    permissions: FilePermissions = field(default_factory=FilePermissions)  # the most restrictive of its inputs'
    notes: list[str] = field(default_factory=list)  # messages for the user about how the corpus was read
    file: BackingFile | None = None

    @property
    def words(self) -> list[str]:
        """The vocabulary, most frequent first."""
        return self.vocabulary.words

    def __repr__(self) -> str:
        return f"<Model: {self.settings.method}, {len(self.words):,} words>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the file's path, or the vectors if there is no file or it has changed since loading."""
        if self.file and self.file.is_unchanged():
            return self.file.reload, (self.summarize(),)
        vectors = self.vectors.materialize()
        return type(self), (self.vocabulary, vectors, self.settings, self.sentence_count, self.permissions, self.notes)

    def __contains__(self, term: str) -> bool:
        return bool(self.find_word_ids(term))

    def summarize(self) -> dict[str, Any]:
        """Return the settings and the sizes, for a report."""
        token_count = int(self.vocabulary.counts.sum())
        sizes = {"vocabulary": len(self.words), "tokens": token_count, "sentences": self.sentence_count}
        return self.settings.summarize() | sizes

    def find_word_ids(self, term: str) -> tuple[int, ...]:
        """Return the ids of the words whose vectors sum to the vector of `term`, or () if it is unknown.

        There are several only for a phrase that is not in the vocabulary as a whole.
        """
        word_ids = self._word_ids
        if term in word_ids:
            return (word_ids[term],)
        stripped, parts = strip_term(term), find_words(term)
        cased = (stripped, stripped.replace(" ", "_"))  # imported vectors may distinguish `Turkey` from `turkey`
        for spelling in (*cased, fold_case(term), normalize_term(term), "_".join(parts), "-".join(parts)):
            if spelling in word_ids:
                return (word_ids[spelling],)
        parts = [part for part in parts if part not in self.settings.stopwords]
        if self.settings.lemmatize:
            lemmas = self._lemmatizer(parts)
            parts = [part if part in word_ids else lemma for part, lemma in zip(parts, lemmas, strict=True)]
        return tuple(word_ids[part] for part in parts) if all(part in word_ids for part in parts) else ()

    def compute_dot_products(self, pairs: Iterable[tuple[str, str]]) -> list[DotProducts | None]:
        """Return the dot products of each pair of terms, or None if either is unknown or has a zero vector."""
        pairs = list(pairs)
        ids_by_term = {term: self.find_word_ids(term) for pair in pairs for term in pair}
        word_ids = sorted({word_id for ids in ids_by_term.values() for word_id in ids})
        row_by_id = {word_id: row for row, word_id in enumerate(word_ids)}
        rows_by_term = {term: [row_by_id[word_id] for word_id in ids] for term, ids in ids_by_term.items()}

        # The dot product of two phrases is the sum over all pairs of their words.
        row_pairs_by_terms = {
            (first, second): list(product(rows_by_term[first], rows_by_term[second]))
            for u, v in pairs
            for first, second in ((u, v), (u, u), (v, v))
        }
        row_pairs = sorted(set().union(*row_pairs_by_terms.values()))
        block = self.vectors.get_rows(np.array(word_ids, int))
        row_dots = dict(zip(row_pairs, block.compute_pair_dots(row_pairs, self.vectors.width), strict=True))
        dots = {terms: sum(row_dots[pair] for pair in rows) for terms, rows in row_pairs_by_terms.items()}
        return [(dots[u, v], dots[u, u], dots[v, v]) if dots[u, u] > 0 and dots[v, v] > 0 else None for u, v in pairs]

    def similarities(self, pairs: Iterable[tuple[str, str]], similarity: str = "cosine") -> list[float | None]:
        """Score several pairs of terms at once.

        Args:
            pairs: Pairs of words or phrases.
            similarity: `cosine`, `euclidean` or `euclidean-norm`.

        Returns:
            A score for each pair, or None where a term has no vector.

        Raises:
            WordsenseError: `similarity` is not a known measure.
        """
        check_choice("similarity", similarity, MEASURES)
        measure = MEASURES[similarity]
        return [measure(*dots) if dots else None for dots in self.compute_dot_products(pairs)]

    def similarity(self, first: str, second: str, similarity: str = "cosine") -> float | None:
        """Score one pair of terms.

        Args:
            first, second: Words or phrases.
            similarity: As for `similarities`.

        Returns:
            The score, or None if a term has no vector.

        Raises:
            WordsenseError: `similarity` is not a known measure.
        """
        return self.similarities([(first, second)], similarity)[0]

    def rank(self, word: str, choices: Sequence[str], similarity: str = "cosine") -> list[tuple[str, float | None]]:
        """Rank choices by their similarity to a word.

        Args:
            word: A word or phrase.
            choices: The candidates. The first wins a tie.
            similarity: As for `similarities`.

        Returns:
            `(choice, score)` pairs, best first. Choices with no vector come last, with None.

        Raises:
            WordsenseError: `word` or every choice has no vector, or an argument is invalid.
        """
        if isinstance(choices, str):
            raise WordsenseError(f"choices must be a list of words, not the string {quote_excerpt(choices)}")
        self._require_word_ids(word)
        scores = self.similarities([(word, choice) for choice in choices], similarity)
        if all(score is None for score in scores):
            raise WordsenseError(f"none of the choices can be compared with {quote_excerpt(word)} in this model")
        remaining = list(zip(choices, scores, strict=True))
        return [remaining.pop(find_best_index([score for _, score in remaining])) for _ in choices]

    def ask(self, word: str, choices: Sequence[str], similarity: str = "cosine") -> str:
        """Pick the best synonym of a word.

        Args:
            word, choices, similarity: As for `rank`.

        Returns:
            The choice that is most similar to `word`.

        Raises:
            WordsenseError: As for `rank`.
        """
        return self.rank(word, choices, similarity)[0][0]

    def neighbors(
        self, word: str, k: int = 10, similarity: str = "cosine", *, synonyms: bool = False
    ) -> list[tuple[str, float]]:
        """Find the words that are most similar to a word.

        Args:
            word: A word or phrase.
            k: The number of neighbors.
            similarity: As for `similarities`.
            synonyms: Keep only WordNet synonyms, and words of the same part of speech that are not antonyms.

        Returns:
            Up to `k` `(word, score)` pairs, best first.

        Raises:
            WordsenseError: `word` has no vector, or is not in WordNet with `synonyms`, or an argument is invalid.
        """
        check_choice("similarity", similarity, MEASURES)
        check_range("k", k, 1, 1_000_000)
        word_ids = self._require_word_ids(word)
        query = np.sum([self.vectors.get_vector(word_id) for word_id in word_ids], axis=0)
        query_norm = (query @ query).item()  # squared, like `norms`
        if not query_norm:
            raise WordsenseError(f"{quote_excerpt(word)} never occurs with another word, so it has no neighbors")
        dots, norms = self.vectors.compute_dots_and_squared_norms(query)
        is_candidate = norms > 0
        is_candidate[list(word_ids)] = False
        if "" in self._word_ids:  # some vector files have an entry for whitespace
            is_candidate[self._word_ids[""]] = False
        if synonyms:
            from wordsense.synonym.candidates import mark_possible_synonyms

            is_candidate &= mark_possible_synonyms(word, self.words, load_wordnet())
        candidates = np.flatnonzero(is_candidate)
        dots, norms = dots[candidates], norms[candidates]
        # Selecting the top k needs only a value that decreases monotonically with the measure.
        distances = norms - 2 * dots if similarity == "euclidean" else -dots / np.sqrt(norms)
        nearest = np.argpartition(distances, k)[:k] if k < len(candidates) else np.arange(len(candidates))
        measure = MEASURES[similarity]
        scored = [
            (self.words[candidates[index]], measure(dots[index].item(), query_norm, norms[index].item()))
            for index in np.sort(nearest)
        ]
        return sorted(scored, key=lambda pair: -pair[1])

    def _require_word_ids(self, word: str) -> tuple[int, ...]:
        if word_ids := self.find_word_ids(word):
            return word_ids
        from difflib import get_close_matches

        query = word.lower()[:40]
        matches = get_close_matches(query, self.words[:_MAX_SUGGESTION_CANDIDATES], n=50, cutoff=0.75)
        matches.sort(key=lambda match: sorted(match) != sorted(query))  # difflib ranks transpositions too low
        hint = f"; close spellings: {', '.join(matches[:5])}" if matches else ""
        raise WordsenseError(f"{quote_excerpt(word)} is not in the model's vocabulary{hint}")

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        """Duplicate words map to the first. A form overrides an equal lemma: `thought` was counted as `think`."""
        word_ids = dict(zip(reversed(self.words), range(len(self.words) - 1, -1, -1), strict=True))
        word_ids.update(self.vocabulary.forms)
        return word_ids

    @cached_property
    def _lemmatizer(self) -> Lemmatizer:
        return load_lemmatizer()
