"""Turn input words into tokens. Everything that depends only on a word type is computed once, here."""

import cython

from wordsense.languages.en.normalization import is_handle_or_hashtag, normalize_word, restore_dropped_g
from wordsense.languages.en.tagger import compute_attributes
from wordsense.text.lexicon import CLOSED_ANY_POS, Lexicon
from wordsense.text.pos import UNKNOWN_TAG, VERB
from wordsense.text.spelling import get_shape, normalize_form
from wordsense.text.stopwords import get_builtin_stopwords
from wordsense.text.tokens import Lexeme, Token

_MAX_CACHE_SIZE = 100_000  # word types; a long novel has about 20,000


class Vocabulary:
    """A cache of lexemes. Threads may share it: a race only computes an entry twice."""

    def __init__(self, lexicon: Lexicon, headwords: Lexicon) -> None:
        """`lexicon` has the words of English, and `headwords` those of the inventory."""
        self._lexicon, self._headwords = lexicon, headwords
        glossary_lemmas = [] if headwords is lexicon else headwords.words.get_strings(headwords.closure.nonzero()[0])
        # Known words that need not be headwords: stopwords, and the words of a glossary's phrases.
        self._extra_words = get_builtin_stopwords().union(*[lemma.split("_") for lemma in glossary_lemmas])
        self._lexemes: dict[str, Lexeme] = {}
        self._segments: dict[str, list[tuple[Lexeme, int, int, bool]]] = {}

    def make_tokens(self, words: list[str]) -> list[Token]:
        """Return one token for each word, as it is written."""
        lexemes: dict[str, Lexeme] = self._lexemes
        return [Token(lexemes.get(word) or self._add_lexeme(word), index) for index, word in enumerate(words)]

    def normalize(self, words: list[str]) -> list[Token]:
        """Return one or more tokens for each word: see `normalization.py`."""
        cached: dict[str, list[tuple[Lexeme, int, int, bool]]] = self._segments
        tokens: list[Token] = []
        index: cython.Py_ssize_t
        for index, word in enumerate(words):
            if word.endswith(("in", "IN")) and index + 1 < len(words) and words[index + 1] in ("'", "’"):
                word = restore_dropped_g(word, self._lexicon)
            for lexeme, leading_length, trailing_length, in_label in cached.get(word) or self._add_segments(word):
                tokens.append(Token(lexeme, index, leading_length, trailing_length, in_label))
        return tokens

    def is_known(self, word: str) -> bool:
        """Return whether English or the inventory has `word`, in any letter case."""
        lexeme = self._lexemes.get(word) or self._add_lexeme(word)
        return lexeme.headword >= 0 or lexeme.form in self._extra_words or self._lexicon.words.get_id(lexeme.form) >= 0

    def _get_lexeme(self, text: str) -> Lexeme:
        return self._lexemes.get(text) or self._add_lexeme(text)

    def _add_segments(self, word: str) -> list[tuple[Lexeme, int, int, bool]]:
        if len(self._segments) >= _MAX_CACHE_SIZE:
            self._segments.clear()
        segments = self._segments[word] = [
            (self._get_lexeme(text), leading_length, trailing_length, is_handle_or_hashtag(word))
            for text, leading_length, trailing_length in normalize_word(word, self._lexicon)
        ]
        return segments

    def _add_lexeme(self, text: str) -> Lexeme:
        lexicon, headwords = self._lexicon, self._headwords
        form, shape = normalize_form(text), get_shape(text)
        word = lexicon.words.get_id(form)
        lemma_ids = lexicon.get_lemmas(word)
        counts = lexicon.get_lemma_counts(lemma_ids)
        if headwords is lexicon:
            headword, headword_lemmas, glossary_tag = word, lemma_ids, UNKNOWN_TAG
        else:
            headword = headwords.find_word(text)
            headword_lemmas = headwords.get_lemmas(headword)
            glossary_tag = _get_glossary_tag(headword_lemmas, headwords)

        # In a part of speech that the word lacks, its lemma is that of its most frequent one.
        default_lemma = lemma_ids[counts.index(max(counts))]
        context_ids = [lemma if lemma >= 0 else default_lemma for lemma in lemma_ids]
        lemmas = tuple([form if lemma in (word, -1) else lexicon.words.get_string(lemma) for lemma in context_ids])
        is_verb_lemma = lemma_ids[VERB] >= 0 and lexicon.counts.item(word, VERB) > 0
        is_inflected_verb = lemma_ids[VERB] != word and counts[VERB] > 0
        attributes = compute_attributes(text, form, shape, counts, is_inflected_verb)

        if len(self._lexemes) >= _MAX_CACHE_SIZE:
            self._lexemes.clear()
        lexeme = self._lexemes[text] = Lexeme(
            text, form, shape, text.islower(), text.istitle(), lemmas, is_verb_lemma,
            headword, headword_lemmas, glossary_tag, attributes,
        )  # fmt: skip
        return lexeme


def _get_glossary_tag(lemmas: tuple[int, ...], headwords: Lexicon) -> int:
    """A word whose only lemmas are a glossary's, of any part of speech, takes the tag that they are filed under."""
    parts_of_speech = [pos for pos, lemma in enumerate(lemmas) if lemma >= 0]
    is_closed = [headwords.closure.item(lemmas[pos]) == CLOSED_ANY_POS for pos in parts_of_speech]
    return parts_of_speech[0] if parts_of_speech and all(is_closed) else UNKNOWN_TAG
