"""Candidate generation: find the spans that a document asks for, each with its plausible lemmas and their senses."""

from functools import lru_cache

import cython

from wordsense.errors import quote_excerpt
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.matching import TargetPattern
from wordsense.lesk.spans import Hypothesis, Span
from wordsense.text.document import Document, TargetQuery
from wordsense.text.language import Language, PhraseMatch
from wordsense.text.lexicon import CLOSED_ANY_POS, OPEN, Lexicon
from wordsense.text.pos import ANY_POS, NAME, NOUN, OTHER, POS_NAMES, VERB, get_pos_probabilities
from wordsense.text.tokens import AnalyzedSentence, AnalyzedText, Token

_MIN_POS_PROBABILITY = 0.01  # a less likely part of speech is not scored; relative to the best for a requested word
_MIN_PHRASE_LOG_ODDS = -3.0
_GLOSSARY_PHRASE_LOG_ODDS = 20.0
_MAX_CACHE_SIZE = 100_000


class CandidateGenerator:
    """Holds no state but caches, so threads may share it."""

    def __init__(self, language: Language, inventory: Inventory) -> None:
        self._language, self._inventory, self._headwords = language, inventory, inventory.headwords
        self._has_glossary = inventory.glossary is not None
        self.get_pattern = lru_cache(_MAX_CACHE_SIZE)(self._compile_pattern)
        self._get_hypothesis = lru_cache(_MAX_CACHE_SIZE)(self._make_hypothesis)
        self._get_marked_hypothesis = lru_cache(_MAX_CACHE_SIZE)(self._make_marked_hypothesis)

    def generate_candidates(
        self, document: Document, sentences: list[AnalyzedSentence], text: AnalyzedText
    ) -> list[Span]:
        """Return the spans of `document`, which may overlap, in text order. `sentences` are its own in `text`."""
        query = document.query
        if query is None:
            return self._make_marked_spans(document, sentences)
        spans: list[Span] = []
        first_word: cython.Py_ssize_t = document.first_word
        previous_problem = None
        for sentence, source, problem in zip(sentences, document.sentences, self._find_problems(document), strict=True):
            if query.position is not None:
                found = self._find_at_index(text, sentence, query.position - first_word, query)
            elif query.words:
                found = self._find_words(text, sentence, query)
            elif problem:  # consecutive sentences with one problem share one empty span
                found = [] if problem == previous_problem else [Span(sentence, 0, 0, [])]
            else:
                found = self._find_content_words(text, sentence, query, _is_whole_text(document))
            if problem:
                found = [_reject_span(span, problem) for span in found if span.is_requested or span.start == span.stop]
            spans += found
            first_word += len(source.words)
            previous_problem = problem
        return spans

    def _find_problems(self, document: Document) -> list[str | None]:
        """Return why each sentence cannot be disambiguated, or None."""
        if document.problem:
            return [document.problem] * len(document.sentences)
        passages = [document.sentences] if document.connected else [[sentence] for sentence in document.sentences]
        flags = [is_foreign for passage in passages for is_foreign in self._language.mark_foreign(passage)]
        return [f"the text is not in {self._language.name}" if is_foreign else None for is_foreign in flags]

    # The four kinds of request: a corpus's targets, every content word, a word's index, and target words.

    def _make_marked_spans(self, document: Document, sentences: list[AnalyzedSentence]) -> list[Span]:
        spans = []
        for sentence, start, length, lemma, pos, target_id in document.targets:
            hypothesis = self._get_marked_hypothesis(lemma, pos)
            span = Span(sentences[sentence], start, start + length, [hypothesis], True, pos)
            span.is_fixed, span.id = True, target_id
            if not hypothesis.senses:
                span.lemma = lemma
                span.problem = f"WordNet has no {'word' if pos == ANY_POS else POS_NAMES[pos]} {quote_excerpt(lemma)}"
            spans.append(span)
        return spans

    def _find_content_words(
        self, text: AnalyzedText, sentence: AnalyzedSentence, query: TargetQuery, is_whole_text: bool
    ) -> list[Span]:
        tokens: list[Token] = sentence.tokens
        required_pos = _get_required_pos(query)
        # A text of one word gives the tagger no context, so the word counts as requested unless it looks like a name.
        is_requested = is_whole_text and _is_single_word(tokens) and required_pos == ANY_POS
        spans = []
        for index, token in enumerate(tokens):
            lemmas = _get_lemmas(token, self._headwords)
            if max(lemmas) >= 0 and (self._language.is_content_word(tokens, index) or self._has_closed_lemma(lemmas)):
                hypotheses = self._list_hypotheses(text, sentence, index, index + 1, lemmas, ANY_POS, is_requested)
                if hypotheses:
                    is_span_requested = is_requested and not (token.tag == NAME and token.lexeme.is_title)
                    spans.append(Span(sentence, index, index + 1, hypotheses, is_span_requested, required_pos))
        phrases = self._make_phrase_spans(sentence, self._find_phrases(sentence), False, required_pos)
        return _merge_spans(spans + phrases) if phrases else spans

    def _find_at_index(
        self, text: AnalyzedText, sentence: AnalyzedSentence, word_index: int, query: TargetQuery
    ) -> list[Span]:
        """Return the parts of one input word that have senses, or else its first part with the problem."""
        spans = []
        for index, token in enumerate(sentence.tokens):
            if token.word_index == word_index:
                spans.append(self._make_requested_token_span(text, sentence, index, token.lexeme.form, query))
        spans = [span for span in spans if not span.problem] or spans[:1]
        return _merge_spans(spans + self._find_phrasal_verbs(sentence, spans, query))

    def _find_words(self, text: AnalyzedText, sentence: AnalyzedSentence, query: TargetQuery) -> list[Span]:
        spans = []
        for target in query.words:
            pattern = self.get_pattern(target)
            matches = self._match_single_tokens(text, sentence, pattern, query)
            matches += self._find_phrasal_verbs(sentence, matches, query)
            if pattern.parts:
                matches += self._match_token_sequences(text, sentence, pattern, _get_required_pos(query))
            for span in matches:
                span.matched_targets = (target,)
            spans += matches
        if query.senses:
            for span in spans:
                span.hypotheses, span.is_fixed, span.problem = [Hypothesis(-1, ANY_POS, query.senses)], True, None
        return _merge_spans(spans)

    # Requested words.

    def _match_single_tokens(
        self, text: AnalyzedText, sentence: AnalyzedSentence, pattern: TargetPattern, query: TargetQuery
    ) -> list[Span]:
        word, pos, spans = pattern.single, _get_required_pos(query), []
        for index, token in enumerate(sentence.tokens):
            if token.lexeme.form == word.form:
                spans.append(self._make_requested_token_span(text, sentence, index, word.form, query))
            elif word.matches(token.lexeme) and (lemmas := word.get_inflected_lemmas(token.lexeme, pos)):
                spans.append(self._make_requested_span(text, sentence, index, index + 1, lemmas, pos, word.form))
        return spans

    def _match_token_sequences(
        self, text: AnalyzedText, sentence: AnalyzedSentence, pattern: TargetPattern, pos: int
    ) -> list[Span]:
        """Match a multiword target as adjacent tokens, or as a verb with a separated particle."""
        tokens, parts, spans = sentence.tokens, pattern.parts, []
        starts = [index for index, token in enumerate(tokens) if parts[0].matches(token.lexeme)]
        phrases = self._find_phrases(sentence) if starts else []
        # An inflected target (`took off`) is no headword, so it takes the lemma of the phrase that it spells.
        phrase_lemmas = {(phrase.start, phrase.stop): phrase.lemma for phrase in phrases}
        for start in starts:
            stop = start + len(parts)
            if stop <= len(tokens) and all([part.matches(tokens[start + i].lexeme) for i, part in enumerate(parts)]):
                headword = pattern.single.headword
                if headword < 0 or "_" not in pattern.single.form:
                    headword = phrase_lemmas.get((start, stop), headword)
                lemmas = list(self._headwords.get_lemmas(headword))
                spans.append(self._make_requested_span(text, sentence, start, stop, lemmas, pos, pattern.text))
        if len(parts) == 2 and pos in (ANY_POS, VERB):
            separated = [
                phrase
                for phrase in phrases
                if phrase.particle >= 0
                and parts[0].matches(tokens[phrase.start].lexeme)
                and parts[1].matches(tokens[phrase.particle].lexeme)
            ]
            spans += self._make_phrase_spans(sentence, separated, True, pos)
        return spans

    def _find_phrasal_verbs(self, sentence: AnalyzedSentence, words: list[Span], query: TargetQuery) -> list[Span]:
        """A requested `took` may also mean `take_off`, in `took off` and in `took it off`."""
        tokens, is_particle = sentence.tokens, self._language.is_particle
        verbs = {span.start for span in words for each in span.hypotheses if each.pos == VERB and each.senses}
        if not (query.particles and verbs and any(map(is_particle, tokens[min(verbs) :]))):
            return []
        phrasal_verbs = [
            phrase
            for phrase in self._find_phrases(sentence)
            if phrase.pos == VERB and phrase.start in verbs and phrase.stop - phrase.start <= 2
            if phrase.particle >= 0 or is_particle(tokens[phrase.stop - 1])
        ]
        return self._make_phrase_spans(sentence, phrasal_verbs, False, _get_required_pos(query))

    def _make_requested_token_span(
        self, text: AnalyzedText, sentence: AnalyzedSentence, index: int, spelling: str, query: TargetQuery
    ) -> Span:
        """Return the span of a token with all its lemmas. A function word has none, unless `query.pos` is given."""
        token, pos = sentence.tokens[index], _get_required_pos(query)
        span = self._make_requested_span(
            text, sentence, index, index + 1, _get_lemmas(token, self._headwords), pos, spelling
        )
        if pos == ANY_POS and token.tag >= OTHER and token.lexeme.form in self._language.stopwords:
            excerpt = quote_excerpt(token.lexeme.form)
            return _reject_span(span, f"{excerpt} is a function word here; give a part of speech to look it up anyway")
        return span

    def _make_requested_span(
        self,
        text: AnalyzedText,
        sentence: AnalyzedSentence,
        start: int,
        stop: int,
        lemmas: list[int],
        pos: int,
        spelling: str,
    ) -> Span:
        hypotheses = self._list_hypotheses(text, sentence, start, stop, lemmas, pos, True)
        span = Span(sentence, start, stop, hypotheses, True, pos)
        return span if hypotheses else _reject_span(span, self._describe_missing(spelling, pos))

    def _describe_missing(self, spelling: str, pos: int) -> str:
        lemmas = self._headwords.get_lemmas(self._headwords.words.get_id(spelling.replace(" ", "_")))
        available = [name for name, lemma in zip(POS_NAMES, lemmas, strict=True) if lemma >= 0]
        if pos == ANY_POS or not available:
            return f"{quote_excerpt(spelling)} is not in WordNet"
        return f"WordNet has no {POS_NAMES[pos]} {quote_excerpt(spelling)}; it has the {' and the '.join(available)}"

    # Hypotheses.

    def _list_hypotheses(
        self,
        text: AnalyzedText,
        sentence: AnalyzedSentence,
        start: int,
        stop: int,
        lemmas: list[int],
        required_pos: int,
        is_requested: bool,
    ) -> list[Hypothesis]:
        """Return a hypothesis for each part of speech that has one of `lemmas` and is plausible to the tagger."""
        probabilities = get_pos_probabilities(text.tag_probabilities[sentence.offset + start].tolist())
        allowed = [
            pos
            for pos, lemma in enumerate(lemmas)
            if lemma >= 0 and (required_pos in (ANY_POS, pos) or self._get_closure(lemma) == CLOSED_ANY_POS)
        ]
        threshold: float = _MIN_POS_PROBABILITY
        if is_requested and allowed:
            threshold *= max([probabilities[pos] for pos in allowed])
        written = sentence.tokens[start].lexeme.headword if stop - start == 1 else -1
        return [self._get_hypothesis(lemmas[pos], pos, written) for pos in allowed if probabilities[pos] >= threshold]

    def _make_hypothesis(self, lemma: int, pos: int, written: int) -> Hypothesis:
        """`written` is the headword of the token itself: `glasses` has its own senses beside those of `glass`."""
        inventory = self._inventory
        senses = list(inventory.get_senses(lemma, pos))
        if pos == NOUN and written != lemma and self._get_closure(lemma) == OPEN:
            senses += [sense for sense in inventory.get_senses(written, pos) if not inventory.sense_capital[sense]]
        return Hypothesis(lemma, pos, tuple(senses))

    def _make_marked_hypothesis(self, lemma: str, pos: int) -> Hypothesis:
        headword = self._headwords.find_word(lemma)
        return Hypothesis(headword, pos, tuple(self._inventory.get_senses(headword, pos)))

    def _find_phrases(self, sentence: AnalyzedSentence) -> list[PhraseMatch]:
        return [
            each
            for each in self._language.find_phrases(sentence)
            if not sentence.tokens[each.start].is_handle_or_hashtag
        ]

    def _make_phrase_spans(
        self, sentence: AnalyzedSentence, phrases: list[PhraseMatch], is_requested: bool, required_pos: int
    ) -> list[Span]:
        spans = []
        for start, stop, particle, lemma, pos, log_odds in phrases:
            if self._get_closure(lemma) != OPEN:
                log_odds = _GLOSSARY_PHRASE_LOG_ODDS
            if log_odds > _MIN_PHRASE_LOG_ODDS:
                hypothesis = Hypothesis(lemma, pos, tuple(self._inventory.get_senses(lemma, pos)), log_odds)
                spans.append(Span(sentence, start, stop, [hypothesis], is_requested, required_pos, particle))
        return spans

    def _compile_pattern(self, target: str) -> TargetPattern:
        return TargetPattern.compile(target, self._language, self._headwords)

    def _get_closure(self, lemma: int) -> int:
        return self._headwords.closure.item(lemma) if self._has_glossary else OPEN

    def _has_closed_lemma(self, lemmas: list[int]) -> bool:
        return self._has_glossary and any([self._get_closure(lemma) != OPEN for lemma in lemmas])


def _get_required_pos(query: TargetQuery) -> int:
    return ANY_POS if query.pos is None else query.pos


def _get_lemmas(token: Token, headwords: Lexicon) -> list[int]:
    """Return the token's headword lemma in each part of speech, or -1. A verb's base form is its own lemma."""
    lexeme = token.lexeme
    lemmas = list(lexeme.headword_lemmas)
    if token.is_base_form and lemmas[VERB] != lexeme.headword and headwords.counts.item(lexeme.headword, VERB):
        lemmas[VERB] = lexeme.headword
    return lemmas


def _is_whole_text(document: Document) -> bool:
    return len(document.sentences) == 1 and document.first_sentence == 0


def _is_single_word(tokens: list[Token]) -> bool:
    return len(tokens) <= 3 and sum([token.lexeme.text[0].isalnum() for token in tokens]) == 1


def _reject_span(span: Span, problem: str) -> Span:
    """Leave `span` with no hypothesis, and with the reason."""
    span.hypotheses, span.problem = [], problem
    span.lemma = span.sentence.tokens[span.start].lexeme.form if span.stop > span.start else ""
    return span


def _merge_spans(spans: list[Span]) -> list[Span]:
    """Sort one sentence's spans. Of those that cover the same tokens, the first takes the others' hypotheses."""
    if len(spans) < 2:
        return spans
    by_extent: dict[tuple[int, int, int], Span] = {}
    for span in spans:
        first = by_extent.setdefault((span.start, span.stop, span.particle), span)
        if first is not span:
            first.matched_targets += span.matched_targets
            first.is_requested = first.is_requested or span.is_requested
        if first is not span and span.hypotheses:
            distinct = {(each.pos, each.lemma): each for each in span.hypotheses + first.hypotheses}
            first.hypotheses, first.problem = [distinct[key] for key in sorted(distinct)], None
    return [by_extent[extent] for extent in sorted(by_extent)]
