"""An invented language with its own wordnet and scorer. This module must not import `wordsense.languages`.

`-ku` is the plural suffix, `e` is the only function word, and a sentence ends with `|`.
"""

import re

import numpy as np
from toy_wordnet import entry, lmf, synset

from wordsense.arrays.strings import StringTable
from wordsense.inputs.sources import Source
from wordsense.inventory.compiler import compile_records
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.readers.lmf import read_lmf
from wordsense.lesk.pipeline import Pipeline
from wordsense.lesk.scorers.base import Explanation, Scores
from wordsense.text.document import Sentence
from wordsense.text.language import PhraseMatch
from wordsense.text.lexicon import OPEN, Lexicon
from wordsense.text.pos import NOUN, OTHER, PARTS_OF_SPEECH, TAG_COUNT, UNKNOWN_TAG, VERB
from wordsense.text.tokens import AnalyzedSentence, AnalyzedText, Lexeme, Token

TAG_PROBABILITIES = {NOUN: 0.7, VERB: 0.2, OTHER: 0.1}  # of every token
DEFINITIONS = {
    ("tak", "n"): ["vesi ranta", "raha talo"],
    ("tak", "v"): ["panna"],
    ("vesi", "n"): ["juoma"],
    ("raha", "n"): ["kolikko"],
    ("raha tak", "n"): ["pankki"],
    ("uim", "v"): ["kellua"],
}


class ToyLanguage:
    """Implements the part of `Language` that predicting needs."""

    name = "Toy"
    stopwords = frozenset(["e"])

    def __init__(self, lexicon, headwords):
        self.lexicon, self._headwords = lexicon, headwords

    @staticmethod
    def build_lexicon(counts, irregular_forms):
        forms = [(lemma, pos, lemma) for pos in PARTS_OF_SPEECH for lemma in counts[pos]]
        forms += [(f"{lemma}ku", NOUN, lemma) for lemma in counts[NOUN]]
        words = StringTable.from_strings(form for form, _, _ in forms)
        lemmas = np.full((len(words) + 1, len(PARTS_OF_SPEECH)), -1, np.int32)
        count_table = np.zeros_like(lemmas)
        for form, pos, lemma in forms:
            lemmas[words.get_id(form), pos] = words.get_id(lemma)
            count_table[words.get_id(lemma), pos] = counts[pos][lemma] + 1
        return Lexicon(words, lemmas, count_table, np.empty((0, 3), np.int32), np.full(len(lemmas), OPEN, np.int8))

    def split_sentences(self, blocks, split_lines=False):
        for sentence in re.finditer(r"[^|]+", "".join(blocks)):
            words = list(re.finditer(r"\S+", sentence[0]))
            yield Sentence([word[0] for word in words], [sentence.start() + word.start() for word in words])

    def make_lexeme(self, word):
        headword = self._headwords.words.get_id(word)
        lemmas, headword_lemmas = (word.removesuffix("ku"),) * 4, self._headwords.get_lemmas(headword)
        return Lexeme(word, word, 0, True, False, lemmas, False, headword, headword_lemmas, UNKNOWN_TAG, ())

    def normalize(self, words):
        return [Token(self.make_lexeme(word), index) for index, word in enumerate(words)]

    def split_target(self, target):
        return target.replace(" ", "_"), target.split()

    def mark_foreign(self, sentences):
        return [any("x" in word for word in sentence.words) for sentence in sentences]  # its alphabet has no x

    def analyze(self, sentences, normalize=False):
        analyzed, tokens = [], []
        for index, sentence in enumerate(sentences):
            analyzed.append(AnalyzedSentence(self.normalize(sentence.words), index, len(tokens)))
            tokens += analyzed[-1].tokens
        for token in tokens:
            token.tag, token.lemma = NOUN, token.lexeme.lemmas[NOUN]
        logits = np.log([TAG_PROBABILITIES.get(tag, 1e-12) for tag in range(TAG_COUNT)])
        return AnalyzedText(analyzed, tokens, np.tile(logits, (len(tokens), 1)))

    def is_content_word(self, tokens, index):
        return tokens[index].lexeme.form not in self.stopwords

    def is_particle(self, token):
        return False

    def find_phrases(self, sentence):
        """A pair of words that spells a headword is that phrase with probability 1/2."""
        lemmas = [token.lemma for token in sentence.tokens]
        pairs = [self._headwords.words.get_id("_".join(lemmas[start : start + 2])) for start in range(len(lemmas) - 1)]
        return [PhraseMatch(start, start + 2, -1, lemma, NOUN, 0.0) for start, lemma in enumerate(pairs) if lemma >= 0]


class OverlapScorer:
    """A sense's probability is proportional to 1 + 2 × the number of its definition's words in the sentence."""

    are_probabilities = True

    def __init__(self, inventory):
        self._inventory = inventory

    def get_settings(self):
        return {}

    def score(self, batch):
        inventory, contexts, probabilities, overlaps = self._inventory, batch.text.list_lemmas(), [], []
        for target, sentence in enumerate(batch.sentence):
            glosses = [inventory.describe(inventory.sense_synset[sense]).gloss for sense in batch.senses[target]]
            shared = [[word for word in gloss.split() if word in contexts[sentence]] for gloss in glosses]
            weights = np.array([1 + 2 * len(words) for words in shared])
            probabilities += list(weights / weights.sum())
            overlaps += shared
        return Scores(np.array(probabilities), True, lambda candidate: Explanation(overlaps[candidate]))


def build_toy_pipeline():
    entries, synsets = [], []
    for (word, pos), definitions in DEFINITIONS.items():
        ids = [definition.replace(" ", "-") for definition in definitions]
        entries.append(entry(word, pos, *zip(ids, ids, strict=True)))
        synsets += map(synset, ids, definitions, strict=True)
    arrays = compile_records(read_lmf(Source.from_text(lmf(*entries, *synsets))), ToyLanguage.build_lexicon)
    inventory = Inventory(arrays.__getitem__, path=None, cache_name="toy", fingerprint="toy")
    return Pipeline(ToyLanguage(inventory.headwords, inventory.headwords), inventory, OverlapScorer(inventory))
