"""Evaluate a model on multiple-choice synonym questions."""

import math
from collections.abc import Sequence
from itertools import islice
from os import PathLike
from typing import Any, NotRequired, TypedDict, Unpack

from wordsense.errors import WordsenseError, check_choice, quote_excerpt
from wordsense.inputs.paths import as_list
from wordsense.inputs.sources import Source
from wordsense.report import Report, compute_wilson_interval
from wordsense.storage.files import StrPath
from wordsense.synonym.builder import open_model
from wordsense.synonym.corpus.reading import Corpus
from wordsense.synonym.corpus.texts import Texts
from wordsense.synonym.corpus.words import find_words
from wordsense.synonym.evaluation.questions import Question, read_questions
from wordsense.synonym.measures import MEASURES, Measure, find_best_index
from wordsense.synonym.model import DotProducts, Model
from wordsense.synonym.options import HANDOUT_METHOD, IMPORTED_METHOD, Options
from wordsense.synonym.wordnet import load_wordnet

Questions = StrPath | Sequence[Question]


class QuestionResult(TypedDict):
    word: str
    answer: str
    guess: str  # the choice with the highest score
    correct: bool
    guessed: bool  # whether that choice has no vector, or won a tie by its position
    scores: dict[str, float | None]


class AccuracyRow(TypedDict):
    """Accuracies and the 95% Wilson interval are percentages. Counts are fractional if they are means of repeats."""

    similarity: str
    accuracy: float
    correct: float
    total: int
    covered: float
    ci_low: float
    ci_high: float
    guessed: float
    accuracy_without_guesses: float
    details: NotRequired[list[QuestionResult]]


def test(
    questions: Questions | None = None,
    *,
    model: Model | StrPath | None = None,
    corpus: Texts | None = None,
    similarity: str | Sequence[str] = "cosine",
    answer_first: bool = False,
    unknown_score: float | None = None,
    details: bool = False,
    seed: int = 0,
    wordnet: StrPath | None = None,
    method: str | None = None,
    jobs: int | None = None,
    encoding: str = "utf-8",
    **options: Unpack[Options],
) -> Report:
    """Measure accuracy on multiple-choice synonym questions.

    Args:
        questions: A file of questions, or `Question` tuples. Default: generated from WordNet.
        model: A `Model`, or the path of a saved model or of word2vec or GloVe vectors.
        corpus: Texts to learn from instead, as for `build`. Default: WordNet's glosses.
        similarity: One or more of `cosine`, `euclidean` and `euclidean-norm`.
        answer_first: Each line of the file has the word, the answer and only the wrong choices.
        unknown_score: The score of a choice that cannot be compared. Default: it ranks last.
        details: Include a `QuestionResult` for each question.
        seed: The seed for generated questions.
        wordnet: The wordnet for generated questions. Default: WordNet 3.0.
        method, jobs, encoding, **options: As for `build`.

    Returns:
        A report with an `AccuracyRow` for each similarity.

    Raises:
        InputError: A file cannot be read or is malformed.
        WordsenseError: An option is invalid, or both `model` and `corpus` are given.
    """
    measures = validate_measures(similarity, unknown_score)
    question_list, notes = load_questions(questions, encoding, answer_first)
    with open_model(
        model, corpus, method, options, default_method=HANDOUT_METHOD, jobs=jobs, encoding=encoding, test_set=questions
    ) as opened:
        question_list, settings = resolve_questions(question_list, questions, opened.origin, wordnet, seed)
        # Imported vectors may be case-sensitive.
        if isinstance(questions, str | PathLike) and opened.model.settings.method != IMPORTED_METHOD:
            question_list = [question.normalize() for question in question_list]
        rows = evaluate_questions(opened.model, question_list, measures, unknown_score, details)
    settings |= opened.report_settings | {"unknown_score": unknown_score}
    notes = opened.model.notes + notes + format_notes(question_list, rows[0])
    return Report(settings, [dict(row) for row in rows], notes)


vars(test)["__test__"] = False  # otherwise pytest collects it from the modules that import it


def validate_measures(similarity: str | Sequence[str], unknown_score: float | None) -> list[str]:
    """Return the distinct measure names in `similarity`."""
    measures = list(dict.fromkeys(as_list(similarity)))
    for name in measures or [None]:
        check_choice("similarity", name, MEASURES)
    if unknown_score is not None and not math.isfinite(unknown_score):
        raise WordsenseError(f"unknown-score must be a finite number, not {unknown_score}")
    return measures


def load_questions(
    questions: Questions | None, encoding: str, answer_first: bool
) -> tuple[list[Question] | None, list[str]]:
    """Return the caller's questions, if any, and notes. Call it before reading the corpus, to report errors early."""
    notes: list[str] = []
    if isinstance(questions, str | PathLike):
        return read_questions(Source.from_file(str(questions), encoding), answer_first, notes), notes
    if answer_first:
        raise WordsenseError("answer-first describes the layout of a questions file, but no file was given")
    if questions is None:
        return None, notes
    question_list = [Question(word, answer, tuple(choices)) for word, answer, choices in questions]
    if not question_list or any(question.answer not in question.choices for question in question_list):
        raise WordsenseError("questions must not be empty, and each answer must be among its question's choices")
    return question_list, notes


def resolve_questions(
    loaded: list[Question] | None,
    argument: Questions | None,
    origin: Corpus | Model,
    wordnet: StrPath | None,
    seed: int,
) -> tuple[list[Question], dict[str, Any]]:
    """Return the `loaded` questions, or else generated ones, with the report settings that name their source."""
    if loaded is not None:
        return loaded, {"questions": str(argument) if isinstance(argument, str | PathLike) else "given"}
    from wordsense.synonym.evaluation.drawing import generate_questions, get_word_counts

    inventory = load_wordnet(wordnet)
    generated = generate_questions(get_word_counts(origin), inventory, seed=seed)
    return generated, {"questions": "drawn from WordNet", "wordnet": inventory.version, "seed": seed}


def format_notes(questions: Sequence[Question], row: AccuracyRow) -> list[str]:
    """Return notes about phrases among the questions and about guessed answers."""
    notes = []
    terms = (term for question in questions for term in (question.word, *question.choices))
    if phrases := [term for term in terms if len(find_words(term)) > 1]:
        notes.append(
            f"Phrases such as {quote_excerpt(phrases[0])} ({len(phrases)} in all) are scored as the sum of their words."
        )
    if row["guessed"]:
        notes.append(
            f"{row['guessed']:g} of the {row['total']} answers were guessed, because of a missing vector or a tie. "
            f"Counting those as wrong, as --fail-under does, accuracy is {row['accuracy_without_guesses']:.1f}."
        )
    return notes


def evaluate_questions(
    model: Model,
    questions: Sequence[Question],
    measures: Sequence[str],
    unknown_score: float | None,
    details: bool = False,
) -> list[AccuracyRow]:
    """Return a row for each measure. The dot products are computed once for all of them."""
    pairs = ((question.word, choice) for question in questions for choice in question.choices)
    all_dots = iter(model.compute_dot_products(pairs))
    dots_by_question = [list(islice(all_dots, len(question.choices))) for question in questions]
    covered = sum(all(dots) for dots in dots_by_question)
    rows = []
    for name in measures:
        results = [
            _answer_question(question, dots, MEASURES[name], unknown_score)
            for question, dots in zip(questions, dots_by_question, strict=True)
        ]
        correct_without_guesses = sum(result["correct"] and not result["guessed"] for result in results)
        row = create_accuracy_row(
            name,
            total=len(questions),
            correct=sum(result["correct"] for result in results),
            covered=covered,
            guessed=sum(result["guessed"] for result in results),
            accuracy_without_guesses=100 * correct_without_guesses / len(questions),
        )
        if details:
            row["details"] = results
        rows.append(row)
    return rows


def _answer_question(
    question: Question, dots_by_choice: list[DotProducts | None], measure: Measure, unknown_score: float | None
) -> QuestionResult:
    scores = [measure(*dots) if dots else unknown_score for dots in dots_by_choice]
    best_index = find_best_index(scores)
    tied = {choice for choice, score in zip(question.choices, scores, strict=True) if score == scores[best_index]}
    return {
        "word": question.word,
        "answer": question.answer,
        "guess": question.choices[best_index],
        "correct": question.choices[best_index] == question.answer,
        "guessed": dots_by_choice[best_index] is None or len(tied) > 1,
        "scores": dict(zip(question.choices, scores, strict=True)),
    }


def create_accuracy_row(
    similarity: str, *, total: int, correct: float, covered: float, guessed: float, accuracy_without_guesses: float
) -> AccuracyRow:
    ci_low, ci_high = compute_wilson_interval(correct, total)
    return {
        "similarity": similarity,
        "accuracy": 100 * correct / total,
        "correct": correct,
        "total": total,
        "covered": covered,
        "ci_low": ci_low,
        "ci_high": ci_high,
        "guessed": guessed,
        "accuracy_without_guesses": accuracy_without_guesses,
    }
