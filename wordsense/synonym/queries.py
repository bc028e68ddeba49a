"""Query a model or a corpus about one word: rank choices, or list nearest neighbors."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

from wordsense.report import Report
from wordsense.storage.files import StrPath
from wordsense.synonym.builder import open_model
from wordsense.synonym.corpus.texts import Texts
from wordsense.synonym.model import Model
from wordsense.synonym.options import HANDOUT_METHOD, RECOMMENDED_METHOD, Options

_COUNTS_NOTE = f"Raw counts favor frequent words; --method {RECOMMENDED_METHOD} gives much better neighbors."


class ChoiceRow(TypedDict):
    choice: str
    score: float | None


class NeighborRow(TypedDict):
    word: str
    score: float


def ask(
    word: str,
    choices: Sequence[str],
    *,
    model: Model | StrPath | None = None,
    corpus: Texts | None = None,
    similarity: str = "cosine",
    method: str | None = None,
    jobs: int | None = None,
    encoding: str = "utf-8",
    **options: Unpack[Options],
) -> Report:
    """Rank choices by their similarity to a word.

    Args:
        word: The word or phrase to find a synonym of.
        choices: The candidates.
        model: A `Model`, or the path of a saved model or of word2vec or GloVe vectors.
        corpus: Texts to learn from instead, as for `build`. Default: WordNet's glosses.
        similarity: `cosine`, `euclidean` or `euclidean-norm`.
        method, jobs, encoding, **options: As for `build`, but the default method is `ppmi`.

    Returns:
        A report with a `ChoiceRow` for each choice, best first.

    Raises:
        WordsenseError: `word` or every choice has no vector, or an input or option is invalid.
    """
    with open_model(
        model, corpus, method, options, default_method=RECOMMENDED_METHOD, jobs=jobs, encoding=encoding
    ) as opened:
        rows = [ChoiceRow(choice=choice, score=score) for choice, score in opened.model.rank(word, choices, similarity)]
    settings = {"word": word, "similarity": similarity} | opened.report_settings
    notes = [f"{row['choice']!r} is not in the model, so it ranks last." for row in rows if row["score"] is None]
    return Report(settings, [dict(row) for row in rows], opened.model.notes + notes)


def neighbors(
    word: str,
    *,
    model: Model | StrPath | None = None,
    corpus: Texts | None = None,
    k: int = 10,
    synonyms: bool = False,
    similarity: str = "cosine",
    method: str | None = None,
    jobs: int | None = None,
    encoding: str = "utf-8",
    **options: Unpack[Options],
) -> Report:
    """List the words that are most similar to a word.

    Args:
        word: The query word or phrase.
        model, corpus, similarity: As for `ask`.
        k: The number of neighbors.
        synonyms: Keep only plausible synonyms, as `Model.neighbors` does.
        method, jobs, encoding, **options: As for `build`, but the default method is `ppmi`.

    Returns:
        A report with a `NeighborRow` for each neighbor, best first.

    Raises:
        WordsenseError: `word` has no vector, or an input or option is invalid.
    """
    with open_model(
        model, corpus, method, options, default_method=RECOMMENDED_METHOD, jobs=jobs, encoding=encoding
    ) as opened:
        nearest = opened.model.neighbors(word, k, similarity, synonyms=synonyms)
    rows = [NeighborRow(word=neighbor, score=score) for neighbor, score in nearest]
    settings = {"word": word, "similarity": similarity, "synonyms": synonyms} | opened.report_settings
    notes = [_COUNTS_NOTE] if opened.model.settings.method == HANDOUT_METHOD else []
    return Report(settings, [dict(row) for row in rows], opened.model.notes + notes)
