"""English as a `Language`. The protocol in `text/language.py` documents the methods."""

from collections.abc import Iterable, Iterator, Sequence

from wordsense.languages.en import analysis, content, morphology, normalization, tagger, tokenizer
from wordsense.languages.en.language_detection import mark_foreign
from wordsense.languages.en.particles import PARTICLES
from wordsense.languages.en.phrases import PhraseMatcher
from wordsense.languages.en.sentences import split_sentences
from wordsense.languages.en.vocabulary import Vocabulary
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code, fingerprint_files
from wordsense.text.document import Sentence
from wordsense.text.language import IrregularForms, LemmaCounts, NameCues, PhraseMatch, WordSlot
from wordsense.text.lexicon import Lexicon
from wordsense.text.stopwords import BUILTIN_STOPWORDS, get_builtin_stopwords
from wordsense.text.tokens import AnalyzedSentence, AnalyzedText, Token


class English:
    name = "English"

    def __init__(self, lexicon: Lexicon, headwords: Lexicon) -> None:
        self.lexicon, self._headwords = lexicon, headwords
        self.stopwords = get_builtin_stopwords()
        self._vocabulary = Vocabulary(lexicon, headwords)
        self._phrase_matcher = PhraseMatcher(headwords)

    @property
    def fingerprint(self) -> str:
        data = fingerprint_files(tagger.WEIGHTS_PATH, BUILTIN_STOPWORDS)
        return compute_fingerprint(fingerprint_code("languages.en.analysis"), data)

    @staticmethod
    def build_lexicon(counts: LemmaCounts, irregular_forms: IrregularForms) -> Lexicon:
        return morphology.build_lexicon(counts, irregular_forms)

    def list_regular_forms(self, lemma: str, pos: int) -> list[str]:
        return morphology.list_regular_forms(lemma, pos)

    def split_sentences(self, blocks: Iterable[str], split_lines: bool = False) -> Iterator[Sentence]:
        return split_sentences(blocks, split_lines)

    @staticmethod
    def split_words(text: str) -> list[str]:
        return tokenizer.split_words(str(text))  # compiled code rejects subclasses of `str`

    def normalize(self, words: list[str]) -> list[Token]:
        return self._vocabulary.normalize(words)

    def split_target(self, target: str) -> tuple[str, list[str]]:
        return normalization.split_target(target, self.lexicon, self._headwords)

    def mark_foreign(self, sentences: Sequence[Sentence]) -> list[bool]:
        return mark_foreign(sentences, self._vocabulary.is_known)

    def analyze(self, sentences: Sequence[Sentence], normalize: bool = False) -> AnalyzedText:
        return analysis.analyze(sentences, self._vocabulary, normalize)

    def is_content_word(self, tokens: list[Token], index: int) -> bool:
        return content.is_content_word(tokens, index)

    def is_particle(self, token: Token) -> bool:
        return token.lexeme.form in PARTICLES

    def find_phrases(self, sentence: AnalyzedSentence) -> list[PhraseMatch]:
        return self._phrase_matcher.find_phrases(sentence.tokens)

    def get_name_cues(self, tokens: list[Token], index: int) -> NameCues:
        return content.get_name_cues(tokens, index)

    def analyze_slot(self, before: str, word: str, after: str, lemma: str, pos: int) -> WordSlot:
        from wordsense.languages.en.slot import Slot

        return Slot.from_context(before, word, after, lemma, pos, self.lexicon)

    def get_spelling_key(self, lemma: str) -> str:
        from wordsense.languages.en.variants import get_spelling_key

        return get_spelling_key(lemma)
