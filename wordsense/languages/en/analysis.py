"""Tag and lemmatize sentences."""

from collections.abc import Sequence

import cython

from wordsense.languages.en.tagger import compute_tag_logits
from wordsense.languages.en.vocabulary import Vocabulary
from wordsense.text.document import Sentence
from wordsense.text.pos import ANY_POS, BASE_VERB, OTHER, POS_OF_TAG, UNKNOWN_TAG, VERB
from wordsense.text.tokens import AnalyzedSentence, AnalyzedText, Token

_BEFORE_BASE_VERB = frozenset("to will would can could shall should may might must 'll".split())
# WordNet has most of these as something else: Ur the city, `ha` the hour angle, `cant` the jargon.
_CHAT_WORDS = frozenset(
    """ur ya yo yr ha hah haha aw ah eh hi hey oh um em da de el la le na nah wo nt im ive dont cant wont aint
    didnt isnt wasnt thats whats hes shes theres youre lol omg af tho thru cuz cos coz pls plz thx btw wanna gonna
    gotta gon wan wow yay woo xx xxx ugh hmm meh nope yep yup ie eg ect http https www""".split()
)
# What anonymization leaves in place of a link or a name.
_PLACEHOLDERS = frozenset(["URL", "HTTPURL", "USER", "NUMBER", "EMAIL"])
_DETERMINERS = frozenset("a an the this that each every any no my your his her its our their".split())
_BASE_FORM_MARGIN = cython.declare(cython.int, 2)  # the lead in logits from which a verb counts as uninflected
_FORCED_TAG_MARGIN = 16  # the lead in logits of a tag that is known


def analyze(sentences: Sequence[Sentence], vocabulary: Vocabulary, normalize: bool) -> AnalyzedText:
    """See `Language.analyze`."""
    make_tokens = vocabulary.normalize if normalize else vocabulary.make_tokens
    analyzed: list[AnalyzedSentence] = []
    all_tokens: list[Token] = []
    for sentence in sentences:
        tokens = make_tokens(sentence.words)
        analyzed.append(AnalyzedSentence(tokens, len(analyzed), len(all_tokens)))
        all_tokens += tokens
    text = AnalyzedText(analyzed, all_tokens, compute_tag_logits(analyzed))
    logits: cython.float[:, ::1] = text.tag_logits.data
    for sentence, analyzed_sentence in zip(sentences, analyzed, strict=True):
        _assign_tags(analyzed_sentence.tokens, sentence.tags, logits, analyzed_sentence.offset)
    return text


@cython.cfunc
def _assign_tags(
    tokens: list[Token], input_tags: list[int] | None, logits: cython.float[:, ::1], offset: cython.Py_ssize_t
) -> None:
    """Set the tag and lemma of each token. `logits[offset:]` are theirs, and are changed where a tag is known."""
    placeholders: set[int] = _find_placeholders(tokens)
    verb: cython.int = VERB
    base_verb: cython.int = BASE_VERB
    chat_words: frozenset[str] = _CHAT_WORDS
    before_base_verb: frozenset[str] = _BEFORE_BASE_VERB
    previous_form = ""
    index: cython.Py_ssize_t
    for index, token in enumerate(tokens):
        lexeme = token.lexeme
        row: cython.Py_ssize_t = offset + index
        form: str = lexeme.form
        is_chat_word = form in chat_words and lexeme.text.lower() == form and not lexeme.text.isupper()  # not `LA`
        if is_chat_word or (placeholders and index in placeholders):
            _force_tag(logits, row, OTHER)
        known_tag = OTHER if token.is_handle_or_hashtag else lexeme.glossary_tag
        if known_tag == UNKNOWN_TAG and input_tags and not _is_split_word(tokens, index):
            known_tag = input_tags[token.word_index]
        if known_tag != UNKNOWN_TAG:
            _force_tag(logits, row, known_tag)

        tag: cython.int = _find_best_tag(logits, row)
        token.tag = tag
        token.is_base_form = is_base_form = (
            previous_form in before_base_verb or logits[row, base_verb] > logits[row, verb] + _BASE_FORM_MARGIN
        )
        pos = POS_OF_TAG[tag]
        # `found` after `will` is the verb `found`, not the past tense of `find`.
        is_own_lemma = pos == ANY_POS or (pos == VERB and is_base_form and lexeme.is_verb_lemma)
        token.lemma = form if is_own_lemma else lexeme.lemmas[pos]
        previous_form = form


@cython.cfunc
def _find_best_tag(logits: cython.float[:, ::1], row: cython.Py_ssize_t) -> cython.int:
    best: cython.int = 0
    tag: cython.int
    for tag in range(1, logits.shape[1]):
        if logits[row, tag] > logits[row, best]:
            best = tag
    return best


@cython.cfunc
def _force_tag(logits: cython.float[:, ::1], row: cython.Py_ssize_t, tag: cython.int) -> None:
    logits[row, tag] = logits[row, _find_best_tag(logits, row)] + _FORCED_TAG_MARGIN


def _find_placeholders(tokens: list[Token]) -> set[int]:
    """`the URL` is a noun, and so is `URL` in a sentence that is all in capitals."""
    indices = {index for index, token in enumerate(tokens) if token.lexeme.text in _PLACEHOLDERS}
    if not indices or not any([token.lexeme.is_lower for token in tokens]):
        return set()
    determiners = {index for index, token in enumerate(tokens) if token.lexeme.form in _DETERMINERS}
    return {index for index in indices if index - 1 not in determiners and index - 2 not in determiners}


def _is_split_word(tokens: list[Token], index: int) -> bool:
    """Return whether the token's input word became several words, so that its tag applies to none of them."""
    token = tokens[index]
    if not (token.leading_length or token.trailing_length):
        return False
    nearby = tokens[max(index - token.leading_length, 0) : index + token.trailing_length + 1]
    return sum([other.word_index == token.word_index and other.lexeme.text[0].isalnum() for other in nearby]) > 1
