"""Generate multiple-choice synonym questions from WordNet, for the words of a corpus."""

import random
from collections.abc import Mapping

import numpy as np

from wordsense.errors import WordsenseError, check_range
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.usage_labels import UsageLabels
from wordsense.synonym.corpus.reading import Corpus
from wordsense.synonym.evaluation.questions import Question
from wordsense.synonym.model import Model
from wordsense.text.pos import PARTS_OF_SPEECH
from wordsense.text.stopwords import get_builtin_stopwords

COUNT, MIN_COUNT = 1000, 10
_DISTRACTOR_WINDOW = 40  # distractors are within this many frequency ranks of the answer


def _count_common_prefix(a: str, b: str) -> int:
    return next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def have_common_stem(a: str, b: str) -> bool:
    """Return whether spelling alone links the two words: `quick`/`quickly`, `till`/`until`, `grey`/`gray`."""
    prefix, suffix = _count_common_prefix(a, b), _count_common_prefix(a[::-1], b[::-1])
    return a in b or b in a or prefix >= 4 or (prefix > 0 and prefix + suffix >= max(len(a), len(b), 4) - 1)


def get_word_counts(origin: Corpus | Model) -> dict[str, int]:
    """Return the number of occurrences of each word in a corpus or in a model's vocabulary."""
    if isinstance(origin, Corpus):
        return dict(zip(origin.words, origin.counts.tolist(), strict=True))
    counts = origin.vocabulary.counts
    # Imported vectors have no counts, but by convention they are in descending order of frequency.
    counts = counts if counts.any() else np.arange(len(counts))[::-1] + MIN_COUNT
    return dict(zip(origin.words, counts.tolist(), strict=True))


def generate_questions(
    counts: Mapping[str, int],
    wordnet: Inventory,
    count: int = COUNT,
    choices: int = 4,
    min_count: int = MIN_COUNT,
    seed: int = 0,
) -> list[Question]:
    """Generate questions whose answer shares the word's first sense, and whose distractors share none of its senses."""
    check_range("count", count, 1, 1_000_000)
    check_range("choices", choices, 2, 20)
    senses = _find_usable_words(counts, wordnet, min_count)
    synsets = {word: wordnet.sense_synset[word_senses].tolist() for word, word_senses in senses.items()}
    word_pos = {word: int(wordnet.synset_pos[word_synsets[0]]) for word, word_synsets in synsets.items()}
    words_by_pos = [[word for word in synsets if word_pos[word] == pos] for pos in PARTS_OF_SPEECH]
    ranks = {word: rank for words in words_by_pos for rank, word in enumerate(words)}
    labels = UsageLabels(wordnet)

    rng = random.Random(seed)
    generated: list[Question] = []
    for word in rng.sample(list(synsets), len(synsets)):
        synonyms = wordnet.describe(synsets[word][0]).words
        answers = [
            other for other in synonyms if word_pos.get(other) == word_pos[word] and not have_common_stem(word, other)
        ]
        if not answers:
            continue
        answer, word_synsets = rng.choice(answers), set(synsets[word])
        window = slice(max(0, ranks[answer] - _DISTRACTOR_WINDOW), ranks[answer] + _DISTRACTOR_WINDOW + 1)
        distractors = words_by_pos[word_pos[word]][window]
        rng.shuffle(distractors)
        options = [answer]
        for other in distractors:
            if len(options) < choices and word_synsets.isdisjoint(synsets[other]) and not have_common_stem(word, other):
                options.append(other)
        if len(options) < choices:
            continue
        question = Question(word, answer, tuple(rng.sample(options, choices)))
        first_senses = [senses[other][0] for other in (word, *options)]
        answer_sense = senses[answer][synsets[answer].index(synsets[word][0])]
        if labels.mark_unlabeled(np.array([*first_senses, answer_sense])).all():
            generated.append(question)
        if len(generated) == count:
            break
    if not generated:
        raise WordsenseError(
            f"the corpus has too few words that occur {min_count} times to draw questions from; "
            "give a questions file or more text"
        )
    return generated


def _find_usable_words(counts: Mapping[str, int], wordnet: Inventory, min_count: int) -> dict[str, np.ndarray]:
    """Return the frequent lower-case lemmas, rarest first, each with its senses in its commonest part of speech."""
    lexicon, stopwords = wordnet.headwords, get_builtin_stopwords()
    words = [word for word, count in counts.items() if count >= min_count and len(word) > 2 and word.isalpha()]
    words = sorted((word for word in words if word not in stopwords), key=lambda word: (counts[word], word))
    ids = lexicon.words.get_ids(words)
    pos = lexicon.find_most_frequent_pos(ids)
    senses = wordnet.find_senses(np.where(lexicon.lemmas[ids, pos] == ids, ids, -1), pos)
    return {
        word: senses[i] for i, word in enumerate(words) if len(senses[i]) and not wordnet.sense_capital[senses[i][0]]
    }
