"""Generate a synonym test for the words of a corpus or a model."""

from typing import Unpack

from wordsense.storage.files import StrPath
from wordsense.synonym.builder import check_model_arguments, open_corpus, resolve_model
from wordsense.synonym.corpus.texts import Texts
from wordsense.synonym.evaluation.drawing import generate_questions, get_word_counts
from wordsense.synonym.evaluation.questions import Question
from wordsense.synonym.model import Model
from wordsense.synonym.options import FormatOptions, Options, check_option_names
from wordsense.synonym.wordnet import load_wordnet


def questions(
    corpus: Texts | None = None,
    *,
    model: Model | StrPath | None = None,
    count: int = 1000,
    choices: int = 4,
    min_count: int = 10,
    seed: int = 0,
    wordnet: StrPath | None = None,
    encoding: str = "utf-8",
    **options: Unpack[FormatOptions],
) -> list[Question]:
    """Generate multiple-choice synonym questions from WordNet.

    Args:
        corpus: The texts whose words are used, as for `build`. Default: WordNet's glosses.
        model: A model, or its path, whose vocabulary is used instead.
        count: The maximum number of questions.
        choices: The number of choices in each question.
        min_count: The minimum frequency of every word that is used.
        seed: The random seed.
        wordnet: Another wordnet. Default: WordNet 3.0.
        encoding, **options: As for `build`, but only `column`, `no_header` and `input_format`.

    Returns:
        Up to `count` questions, which `test` and `sweep` accept.

    Raises:
        InputError: A file cannot be read.
        WordsenseError: An option is invalid, or too few words occur `min_count` times.
    """
    check_option_names(options, FormatOptions)
    check_model_arguments(model, corpus, options)
    if model is not None:
        counts = get_word_counts(resolve_model(model, encoding))
    else:
        with open_corpus(corpus, Options(**options), None, encoding) as (tokenized, _):
            counts = get_word_counts(tokenized)
    return generate_questions(counts, load_wordnet(wordnet), count, choices, min_count, seed)
