"""The interface between the pipeline and a language. `wordsense.languages` has the implementations."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from wordsense.text.document import Sentence
from wordsense.text.lexicon import Lexicon
from wordsense.text.tokens import AnalyzedSentence, AnalyzedText, Token

LemmaCounts = Sequence[Mapping[str, int]]  # for each part of speech: how often each lemma was sense-tagged
IrregularForms = Sequence[Mapping[str, list[str]]]  # for each part of speech: the lemmas of each irregular form


class PhraseMatch(NamedTuple):
    """Tokens of a sentence that spell a multiword headword. Matches may overlap."""

    start: int
    stop: int
    particle: int  # index of a separated particle, in which case the span is only its verb; otherwise -1
    lemma: int  # among the inventory's headwords
    pos: int
    log_odds: float  # that the phrase is meant, as against its literal words


class NameCues(NamedTuple):
    """The context of a token, as evidence about which entity it names."""

    is_part_of_name: bool  # next to another name, or after a title
    follows_locative: bool  # after a word such as `in` or `from`


class WordSlot(Protocol):
    """The inflection and letter case of a word in a sentence, for writing another word in its place."""

    @property
    def replaced_text(self) -> str:
        """The word as it is written, with any particle."""

    @property
    def target_spellings(self) -> tuple[str, ...]:
        """Words that would only repeat it."""

    def inflect_lemma(self, lemma: str) -> str: ...


class Language(Hashable, Protocol):
    """Tokenization, tagging, lemmatization and phrase matching for one language and one inventory's headwords."""

    name: str
    lexicon: Lexicon  # the language's own words, whatever the inventory has
    stopwords: frozenset[str]

    def __init__(self, lexicon: Lexicon, headwords: Lexicon) -> None: ...

    @property
    def fingerprint(self) -> str:
        """Changes with the code or data that affect `analyze`."""

    @staticmethod
    def build_lexicon(counts: LemmaCounts, irregular_forms: IrregularForms) -> Lexicon:
        """Return a lexicon with every inflected form of the lemmas in `counts`."""

    def list_regular_forms(self, lemma: str, pos: int) -> list[str]:
        """Return the regular inflections of `lemma`."""

    def split_sentences(self, blocks: Iterable[str], split_lines: bool = False) -> Iterator[Sentence]:
        """Split and tokenize a text that arrives in `blocks`."""

    @staticmethod
    def split_words(text: str) -> list[str]:
        """Tokenize `text` as one sentence."""

    def normalize(self, words: list[str]) -> list[Token]:
        """Return a sentence's untagged tokens. A word may be respelled or split, to match the lexicon."""

    def split_target(self, target: str) -> tuple[str, list[str]]:
        """Return the headword that a caller's `target` asks for, and the forms of its tokens in running text."""

    def mark_foreign(self, sentences: Sequence[Sentence]) -> list[bool]:
        """Return whether each sentence of a passage is in another language."""

    def analyze(self, sentences: Sequence[Sentence], normalize: bool = False) -> AnalyzedText:
        """Tag and lemmatize `sentences`. With `normalize`, their words go through that method first."""

    def is_content_word(self, tokens: list[Token], index: int) -> bool:
        """Return whether `tokens[index]` is a kind of word that can have a sense."""

    def is_particle(self, token: Token) -> bool:
        """Return whether `token` can be the particle of a phrasal verb."""

    def find_phrases(self, sentence: AnalyzedSentence) -> list[PhraseMatch]:
        """Return every match of a multiword headword in `sentence`."""

    def get_name_cues(self, tokens: list[Token], index: int) -> NameCues: ...

    def analyze_slot(self, before: str, word: str, after: str, lemma: str, pos: int) -> WordSlot:
        """Return the slot of `word`, a form of `lemma`, in the sentence `before + word + after`."""

    def get_spelling_key(self, lemma: str) -> str:
        """Return a string that is equal for variant spellings of one word."""
