"""The synonym handout's five functions, on plain dictionaries, and its two other similarity measures."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from wordsense.arrays.ragged import Ragged, compute_offsets, intern_items
from wordsense.errors import WordsenseError
from wordsense.inputs.gutenberg import strip_boilerplate
from wordsense.inputs.paths import resolve_text_sources
from wordsense.inputs.sources import Source
from wordsense.parallel import Executor, open_thread_executor
from wordsense.storage.files import StrPath
from wordsense.synonym.corpus.reading import tokenize_corpus
from wordsense.synonym.corpus.remapping import remap_sentences
from wordsense.synonym.corpus.tokenizer import FILE_END
from wordsense.synonym.corpus.vocabulary import encode_corpus
from wordsense.synonym.corpus.words import find_words
from wordsense.synonym.evaluation.questions import read_questions
from wordsense.synonym.measures import compute_cosine, compute_euclidean, compute_normalized_euclidean, find_best_index
from wordsense.synonym.options import HANDOUT_METHOD, METHODS
from wordsense.synonym.vectors.stores import CooccurrenceVectors

Vector = Mapping[str, float]
Descriptors = Mapping[str, Vector]
SimilarityFunction = Callable[[Vector, Vector], float]
UNKNOWN_SCORE = -1.0  # the handout's score for a pair that cannot be compared


def cosine_similarity(vec1: Vector, vec2: Vector) -> float:
    """Compute the cosine of two sparse vectors.

    Args:
        vec1, vec2: Mappings from words to counts.

    Returns:
        The cosine, or -1 if either vector is zero.
    """
    uv, uu, vv = _compute_dot_products(vec1, vec2)
    return compute_cosine(uv, uu, vv) if uu and vv else UNKNOWN_SCORE


def euclidean_similarity(vec1: Vector, vec2: Vector) -> float:
    """Compute the Euclidean similarity of two sparse vectors.

    Args:
        vec1, vec2: Mappings from words to counts.

    Returns:
        The negated distance.
    """
    return compute_euclidean(*_compute_dot_products(vec1, vec2))


def euclidean_norm_similarity(vec1: Vector, vec2: Vector) -> float:
    """Compute the Euclidean similarity of two sparse vectors after scaling them to unit length.

    Args:
        vec1, vec2: Mappings from words to counts.

    Returns:
        The negated distance, or -1 if either vector is zero.
    """
    uv, uu, vv = _compute_dot_products(vec1, vec2)
    return compute_normalized_euclidean(uv, uu, vv) if uu and vv else UNKNOWN_SCORE


def build_semantic_descriptors(sentences: Iterable[Sequence[str]]) -> dict[str, dict[str, int]]:
    """Count sentence co-occurrences in tokenized text.

    Args:
        sentences: Lists of words, which are used without normalization.

    Returns:
        For each word, the number of sentences that it shares with each other word.
    """
    sentences = [list(sentence) for sentence in sentences]
    words, tokens = intern_items(list(chain.from_iterable(sentences)))
    chunk = Ragged(tokens, compute_offsets([len(sentence) for sentence in sentences]))
    return _count_descriptors(words, [remap_sentences(chunk, np.arange(len(words)), deduplicate=True)])


def build_semantic_descriptors_from_files(filenames: Iterable[StrPath]) -> dict[str, dict[str, int]]:
    """Count sentence co-occurrences in text files.

    Args:
        filenames: UTF-8 files. They are read as plain text whatever their extension, and only `.!?` end a sentence.

    Returns:
        For each word, the number of sentences that it shares with each other word.

    Raises:
        InputError: A file cannot be read, or there are no words.
    """
    sources = resolve_text_sources(filenames)
    blocks = (block for source in sources for block in chain(strip_boilerplate(source.blocks()), [FILE_END]))
    with open_thread_executor() as executor:
        corpus = tokenize_corpus(blocks, [source.name for source in sources], executor)
    vocabulary, chunks = encode_corpus(corpus, METHODS[HANDOUT_METHOD])
    return _count_descriptors(vocabulary.words, chunks)


def most_similar_word(
    word: str, choices: Sequence[str], semantic_descriptors: Descriptors, similarity_fn: SimilarityFunction
) -> str:
    """Pick the best synonym of a word.

    Args:
        word: A word or phrase.
        choices: The candidates. One that cannot be compared scores -1, and the first wins a tie.
        semantic_descriptors: The result of `build_semantic_descriptors`.
        similarity_fn: A function of two descriptors, such as `cosine_similarity`.

    Returns:
        The choice with the highest score.

    Raises:
        WordsenseError: `choices` is empty.
    """
    if not choices:
        raise WordsenseError("choices must not be empty")
    query, *candidates = (_get_descriptor(term, semantic_descriptors) for term in (word, *choices))
    scores = [similarity_fn(query, candidate) if query and candidate else UNKNOWN_SCORE for candidate in candidates]
    return choices[find_best_index(scores)]


def run_similarity_test(
    filename: StrPath, semantic_descriptors: Descriptors, similarity_fn: SimilarityFunction
) -> float:
    """Answer a file of questions with `most_similar_word`.

    Args:
        filename: A file with lines of `word answer choice choice ...`.
        semantic_descriptors, similarity_fn: As for `most_similar_word`.

    Returns:
        The percentage of correct answers.

    Raises:
        InputError: The file cannot be read or has a malformed question.
    """
    questions = [question.normalize() for question in read_questions(Source.from_file(filename))]
    correct_count = sum(
        most_similar_word(word, choices, semantic_descriptors, similarity_fn) == answer
        for word, answer, choices in questions
    )
    return 100 * correct_count / len(questions)


def _compute_dot_products(u: Vector, v: Vector) -> tuple[float, float, float]:
    shorter, longer = sorted((u, v), key=len)
    uv = sum(value * longer[key] for key, value in shorter.items() if key in longer)
    return uv, sum(x * x for x in u.values()), sum(x * x for x in v.values())


def _get_descriptor(term: str, descriptors: Descriptors) -> Vector:
    """As in the commands, case is ignored and a phrase is the sum of its words."""
    if term in descriptors:
        return descriptors[term]
    total: dict[str, float] = {}
    if all(word in descriptors for word in find_words(term)):
        for word in find_words(term):
            total |= {key: total.get(key, 0) + count for key, count in descriptors[word].items()}
    return total


def _count_descriptors(words: list[str], chunks: Iterable[Ragged]) -> dict[str, dict[str, int]]:
    vectors = CooccurrenceVectors(chunks, len(words), METHODS[HANDOUT_METHOD], Executor())
    word_array, descriptors = np.array(words, object), []
    for block in vectors.iter_blocks():
        contexts, counts = block.to_ragged(word_array[block.columns]), block.to_ragged(block.values)
        descriptors += [dict(zip(contexts[i].tolist(), counts[i].tolist(), strict=True)) for i in range(len(block))]
    return dict(zip(words, descriptors, strict=True))
