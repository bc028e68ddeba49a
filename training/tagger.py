"""Fit the part-of-speech tagger on older and modern text, and write data/tagger.npz."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from training.corpus import list_semcor_sources, make_argument_parser, read_usage_examples
from training.hashed import HashedExamples, fit_hashed, quantize_int8
from training.modern import read_modern_examples
from training.treebank import list_tags, read_treebank
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory, load_language
from wordsense.inventory.readers.wndb import POS_OF_KEY
from wordsense.languages.en.tagger import HASH_BITS, WEIGHT_SCALE, WEIGHTS_PATH, extract_features
from wordsense.languages.en.vocabulary import Vocabulary
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.corpora.markup import get_words, iterate_elements
from wordsense.storage.archive import write_archive
from wordsense.text.document import Sentence
from wordsense.text.pos import ADJ, ADV, AUXILIARY, BASE_VERB, NAME, NOUN, OTHER, TAG_COUNT, UNKNOWN_TAG, VERB
from wordsense.text.stopwords import get_builtin_stopwords
from wordsense.text.tokens import AnalyzedSentence

EPOCHS, LEARNING_RATE, FEATURE_DROPOUT = 4, 0.08, 0.2
PENN_PREFIX_TAGS = {"NN": NOUN, "VB": VERB, "JJ": ADJ, "RB": ADV, "MD": AUXILIARY}
# The loss weight of a token from each source. The treebank's is 1.
SEMCOR_WEIGHT, AUTOMATIC_TAG_WEIGHT, USAGE_WEIGHT, MODERN_WEIGHT, AUGMENTED_WEIGHT = 0.3, 0.06, 0.3, 1.5, 0.5
DROP_ARTICLES_PROBABILITY, RECASE_PROBABILITY = 0.4, 0.3
MAX_TITLE_LENGTH = 12  # words; only a sentence this short is recased as a title


class TaggedSentence(NamedTuple):
    words: list[str]
    tags: list[int]
    loss_weights: list[float]


def get_verb_tag(word: str, lemma: str) -> int:
    return BASE_VERB if word.lower() == lemma.partition("_")[0] else VERB


def convert_semcor_tags(token: Element, words: list[str]) -> list[int]:
    """Return a tag for each word of a SemCor token. In a phrase, only the head's tag is known."""
    penn_tag, first_word = token.get("pos", ""), words[0].lower()
    if penn_tag == "RP":
        return [UNKNOWN_TAG] * len(words)
    if "pn" in token.attrib or penn_tag.startswith("NNP"):
        return [NAME if word[0].isupper() else UNKNOWN_TAG for word in words]
    if "lexsn" in token.attrib:
        tag = POS_OF_KEY[token.attrib["lexsn"][0]]
        tag = get_verb_tag(first_word, token.attrib["lemma"]) if tag == VERB else tag
    else:
        tag = PENN_PREFIX_TAGS.get(penn_tag[:2], OTHER)
        if first_word in get_builtin_stopwords():
            tag = AUXILIARY if tag in (VERB, AUXILIARY) else OTHER if token.get("cmd") == "done" else tag
        elif tag == VERB:
            tag = UNKNOWN_TAG
    other_tags = [UNKNOWN_TAG] * (len(words) - 1)
    if not other_tags or tag in (VERB, BASE_VERB):
        return [tag, *other_tags]
    return [*other_tags, NOUN if tag == NOUN else UNKNOWN_TAG]


def read_semcor_sentences(data: Path) -> Iterator[TaggedSentence]:
    for source in list_semcor_sources(data):
        for element in iterate_elements(source, "s"):
            sentence = TaggedSentence([], [], [])
            for token in element:
                sentence.words.extend(words := get_words(token))
                sentence.tags.extend(convert_semcor_tags(token, words))
                # cmd="tag" marks a word whose part of speech comes from an automatic tagger, unchecked.
                loss_weight = AUTOMATIC_TAG_WEIGHT if token.get("cmd") == "tag" else SEMCOR_WEIGHT
                sentence.loss_weights.extend([loss_weight] * len(words))
            yield sentence


def convert_examples(examples: LabeledDocument, loss_weight: float) -> Iterator[TaggedSentence]:
    """Yield sentences in which only the target has a tag."""
    for sentence, target in zip(examples.document.sentences, examples.document.targets, strict=True):
        tags, word = [UNKNOWN_TAG] * len(sentence.words), sentence.words[target.position]
        if target.length == 1 and target.lemma not in get_builtin_stopwords():
            tags[target.position] = get_verb_tag(word, target.lemma) if target.pos == VERB else target.pos
        yield TaggedSentence(sentence.words, tags, [loss_weight] * len(tags))


def read_treebank_sentences(data: Path) -> Iterator[TaggedSentence]:
    """Yield each sentence, followed by an augmented copy."""
    rng = random.Random(0)
    for document in read_treebank(data):
        for words, _, tags, _ in document.sentences:
            assert tags
            yield TaggedSentence(words, tags, [1] * len(words))
            yield augment_sentence(words, tags, rng)


def augment_sentence(words: list[str], tags: list[int], rng: random.Random) -> TaggedSentence:
    """Imitate informal text and ticket titles: change the case, and drop the final period and sometimes articles."""
    pairs = [(word.lower().replace("n't", "nt"), tag) for word, tag in zip(words, tags, strict=True)]
    if len(pairs) > 1 and pairs[-1][0] == ".":
        pairs.pop()
    if rng.random() < DROP_ARTICLES_PROBABILITY:
        pairs = [pair for pair in pairs if pair[0] not in ("a", "an", "the")]
    if len(pairs) <= MAX_TITLE_LENGTH and rng.random() < RECASE_PROBABILITY:
        change_case = rng.choice([str.capitalize, str.upper])
        pairs = [(change_case(word), tag) for word, tag in pairs]
    return TaggedSentence([word for word, _ in pairs], [tag for _, tag in pairs], [AUGMENTED_WEIGHT] * len(pairs))


def fit_tagger(sentences: list[TaggedSentence], inventory: Inventory) -> np.ndarray:
    """Return the [row, tag] int8 weights."""
    vocabulary = Vocabulary(inventory.headwords, inventory.headwords)
    # `extract_features` reads only the tokens, not a sentence's index or offset.
    features = extract_features([AnalyzedSentence(vocabulary.make_tokens(each.words), 0, 0) for each in sentences])
    tags = np.array([tag for sentence in sentences for tag in sentence.tags])
    loss_weights = np.array([weight for sentence in sentences for weight in sentence.loss_weights], np.float32)
    is_labeled = tags != UNKNOWN_TAG
    one_hot_tags = np.eye(TAG_COUNT, dtype=np.float32)[tags[is_labeled]]
    examples = HashedExamples(features.T[is_labeled].astype(np.int32), one_hot_tags, loss_weights[is_labeled])
    return quantize_int8(fit_hashed(examples, HASH_BITS, EPOCHS, LEARNING_RATE, FEATURE_DROPOUT), WEIGHT_SCALE)


def main() -> None:
    data, inventory = make_argument_parser(__doc__).parse_args().data, load_inventory()
    sentences = [
        *read_semcor_sentences(data),
        *read_treebank_sentences(data),
        *convert_examples(read_usage_examples(inventory), USAGE_WEIGHT),
        *convert_examples(read_modern_examples(inventory), MODERN_WEIGHT),
    ]
    write_archive(WEIGHTS_PATH, {}, [("weights", fit_tagger(sentences, inventory))])
    held_out = read_treebank(data, "dev")
    text = load_language(inventory).analyze(
        [Sentence(each.words) for document in held_out for each in document.sentences]
    )
    accuracy = np.mean(np.array([token.tag for token in text.tokens]) == list_tags(held_out))
    print(f"accuracy on the treebank's dev split: {100 * accuracy:.2f}")


if __name__ == "__main__":
    main()
