"""The public API: `Lesk`, a facade over one pipeline, and `evaluate`, which compares several systems."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordsense.inputs.offsets import OffsetMap
from wordsense.inputs.paths import Inputs
from wordsense.lesk import predicting
from wordsense.lesk.annotating import annotate_documents
from wordsense.lesk.documents import read_file_documents, read_text_documents
from wordsense.lesk.loader import load_pipeline
from wordsense.lesk.options import PAGE_K, ExecutionOptions, InputOptions, PipelineOptions, PredictionOptions
from wordsense.lesk.queries import Text, make_target_query
from wordsense.lesk.types import Entry, Passage, Prediction
from wordsense.report import Report
from wordsense.storage.files import StrPath
from wordsense.text.document import Document
from wordsense.text.stopwords import Stopwords, load_stopwords

if TYPE_CHECKING:  # these modules are imported on first use, to keep start-up fast
    from wordsense.lesk.substitutes import Substitute
    from wordsense.lesk.usage import Usage

type Targets = str | Sequence[str] | None


class Lesk:
    """Picks WordNet senses in context. It is immutable, so threads may share it, and it pickles as its settings.

    Args:
        method: `extended` (the default), `classic`, `neural` or `neural-large`.
        context: For `classic`: `all`, `no-stopwords`, `window` or `pos`. This and the next four select `classic`.
        signature: For `classic`: which words of a gloss are compared.
        window: For `classic`: the odd size of the context window.
        similarity: For `classic`: `jaccard`, `cosine` or `overlap`.
        stopwords: For `classic`: words, a file of them, `builtin` or `none`.
        scope: A target's context: `sentence`, `document`, or `auto` to let the input's format decide.
        wordnet: Another wordnet's file or directory, or `oewn`. The default is the bundled WordNet 3.0.
        glossary: The user's own senses and examples: a UTF-8 file, a pandas or Polars frame, or dictionaries.
        neural_base: A directory with a local copy of a neural method's base model.
        encoding: The encoding of input files and of a stopword file.

    Raises:
        WordsenseError: An option is invalid, a file is missing or malformed, or an extra is not installed.
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        context: str | None = None,
        signature: str | None = None,
        window: int | None = None,
        similarity: str | None = None,
        stopwords: Stopwords | None = None,
        scope: str = "auto",
        wordnet: StrPath | None = None,
        glossary: Any = None,
        neural_base: StrPath | None = None,
        encoding: str = "utf-8",
    ) -> None:
        options = PipelineOptions(
            method=method,
            context=context,
            signature=signature,
            window=window,
            similarity=similarity,
            stopwords=None if stopwords is None else load_stopwords(stopwords, encoding),
            scope=scope,
            wordnet=wordnet,
            glossary=glossary,
            neural_base=None if neural_base is None else Path(neural_base).absolute(),
            encoding=encoding,
        )
        self.pipeline = load_pipeline(options)
        self.name, self.inventory, self._encoding = self.pipeline.method, self.pipeline.inventory, encoding

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Lesk, **self.pipeline.options._asdict()), ()

    @property
    def settings(self) -> dict[str, Any]:
        """The method, its options and the inventory, as a report shows them."""
        return self.pipeline.get_settings()

    def predict(
        self,
        text: Text,
        target: Targets = None,
        *,
        index: int | None = None,
        pos: str | None = None,
        k: int = 1,
        explain: bool = False,
        level: str = "sense",
        min_score: float = 0,
        split_lines: bool = False,
    ) -> list[Prediction]:
        """Rank the senses of some words of a text.

        Args:
            text: A string, one sentence's tokens, or its (word, tag) pairs with Penn or Universal tags.
            target: A word or phrase, or several, found in any case or inflection. The default is every content word.
            index: The index of the token to disambiguate, instead of `target`.
            pos: The part of speech: `noun`, `verb`, `adj` or `adv`, or its letter.
            k: The number of senses for each target.
            explain: Whether each sense has the context words that favor it.
            level: `sense`, or `supersense` to sum the senses of each lexicographer file.
            min_score: Senses that score less are dropped.
            split_lines: Whether each line is a separate text.

        Returns:
            A prediction for each target, in text order.

        Raises:
            WordsenseError: An argument is invalid, no target occurs, no target has senses, or the text is not English.
        """
        query, options = make_target_query(target, pos, index), PredictionOptions(k, explain, level, min_score)
        predictions = _NotebookPredictions(predicting.predict_text(self.pipeline, text, query, options, split_lines))
        predictions.settings = lambda: self.settings | {"level": level}
        predictions.annotate = lambda: self.annotate(
            text, target, index=index, pos=pos, k=max(k, PAGE_K), explain=explain, level=level, min_score=min_score,
            split_lines=split_lines,
        )  # fmt: skip
        return predictions

    def predict_batch(
        self, queries: Iterable[Any], *, k: int = 1, explain: bool = False, level: str = "sense", min_score: float = 0
    ) -> list[list[Prediction]]:
        """Run `predict` on many texts, faster than a loop. The keyword arguments are those of `predict`.

        Args:
            queries: Each is a text, `(text, target)`, `(text, target, pos)` or a `Query`.

        Returns:
            The predictions of each query. Where `predict` would raise, that is one prediction with a `problem`.

        Raises:
            WordsenseError: An option is invalid, or `queries` is a string or a table.
        """
        return predicting.predict_queries(self.pipeline, queries, PredictionOptions(k, explain, level, min_score))

    def predict_files(
        self,
        paths: Inputs,
        target: Targets = None,
        *,
        index: int | None = None,
        pos: str | None = None,
        k: int = 1,
        explain: bool = False,
        level: str = "sense",
        min_score: float = 0,
        split_lines: bool = False,
        input_format: str | None = None,
        column: str | None = None,
        id_column: str | None = None,
        no_header: bool = False,
        keep_boilerplate: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        transform: Callable[[Iterable[Prediction]], Iterable[Any]] = iter,
    ) -> Generator[Any]:
        """Stream predictions for files, in bounded memory. Arguments that are not listed are those of `predict`.

        Args:
            paths: Files, directories, zips or `-`. A sense-tagged corpus gives predictions for its marked targets.
            input_format: The format, if the extension and the content do not show it.
            column: A table's text column.
            id_column: A table's column to copy to `row_id`.
            no_header: Whether a CSV or TSV file starts with data.
            keep_boilerplate: Whether to keep Project Gutenberg's header and license.
            jobs: The number of processes. The default is one for each core if the input is long.
            scheduler: The address of a Dask scheduler to run on.
            transform: Maps each chunk's predictions to the items to yield. It runs in the workers, so it must pickle.

        Yields:
            Each `Prediction` in text order, or what `transform` makes of them.

        Raises:
            InputError: A file is missing or malformed.
            WordsenseError: An option is invalid, or no target occurs.
        """
        query, options = make_target_query(target, pos, index), PredictionOptions(k, explain, level, min_score)
        inputs = InputOptions(self._encoding, input_format, column, id_column, no_header, split_lines, keep_boilerplate)
        execution = ExecutionOptions(jobs, scheduler)
        return predicting.predict_files(self.pipeline, paths, query, inputs, options, execution, transform)

    def predict_table(
        self,
        rows: Any,
        column: str | None = None,
        target: Targets = None,
        *,
        id_column: str | None = None,
        pos: str | None = None,
        k: int = 1,
        explain: bool = False,
        level: str = "sense",
        min_score: float = 0,
    ) -> Any:
        """Run `predict` on a table's text column. Arguments that are not listed are those of `predict`.

        Args:
            rows: A pandas or Polars frame, or dictionaries.
            column: The text column. It is detected by default.
            id_column: The column to copy to `row_id`.

        Returns:
            A table of the same kind, with a flat row for each sense of each target.

        Raises:
            WordsenseError: An option is invalid, or the text column is missing or ambiguous.
        """
        from wordsense.lesk.frames import predict_table

        query, options = make_target_query(target, pos, None), PredictionOptions(k, explain, level, min_score)
        return predict_table(self.pipeline, rows, column, id_column, query, options)

    def annotate(
        self,
        text: Text,
        target: Targets = None,
        *,
        index: int | None = None,
        pos: str | None = None,
        k: int = PAGE_K,
        explain: bool = False,
        level: str = "sense",
        min_score: float = 0,
        split_lines: bool = False,
    ) -> Iterator[Passage]:
        """Like `predict`, but yield the whole text in passages, each with its predictions, for rendering."""
        query, options = make_target_query(target, pos, index), PredictionOptions(k, explain, level, min_score)
        lines = OffsetMap(1, [match.end() for match in re.finditer("\n", text)]) if isinstance(text, str) else None
        documents = read_text_documents(text, Document("text", query=query), self.pipeline.language, split_lines)
        return annotate_documents(self.pipeline, documents, query, options, lines)

    def annotate_files(
        self,
        paths: Inputs,
        target: Targets = None,
        *,
        index: int | None = None,
        pos: str | None = None,
        k: int = PAGE_K,
        explain: bool = False,
        level: str = "sense",
        min_score: float = 0,
        split_lines: bool = False,
        input_format: str | None = None,
        column: str | None = None,
        id_column: str | None = None,
        no_header: bool = False,
        keep_boilerplate: bool = False,
    ) -> Iterator[Passage]:
        """Like `predict_files`, but yield the whole text in passages, as `annotate` does, in one process."""
        query, options = make_target_query(target, pos, index), PredictionOptions(k, explain, level, min_score)
        inputs = InputOptions(self._encoding, input_format, column, id_column, no_header, split_lines, keep_boilerplate)
        documents = read_file_documents(paths, query, self.pipeline.language, inputs)
        return annotate_documents(self.pipeline, documents, query, options)

    def senses(self, word: str, pos: str | None = None) -> list[Entry]:
        """Look a word up.

        Args:
            word: A word or phrase in any inflection; or a sense key, a synset's name or an offset id.
            pos: The only part of speech to list.

        Returns:
            Every sense, by part of speech and then frequency. The list is empty for an unknown word.

        Raises:
            WordsenseError: `word` is empty, or `pos` is invalid.
        """
        from wordsense.lesk.dictionary import look_up_entries

        return look_up_entries(self.inventory, word, pos)

    def synonyms(
        self,
        text: str | Sequence[str],
        target: str | None = None,
        *,
        index: int | None = None,
        pos: str | None = None,
        k: int = 10,
    ) -> list[Substitute]:
        """List the words that could replace one word of a text. The arguments are those of `predict`.

        Returns:
            Up to `k` substitutes, best first, inflected to fit.

        Raises:
            WordsenseError: Neither `target` nor `index` is given, or the word does not occur or has no senses.
        """
        from wordsense.lesk.substitutes import find_substitutes

        query = make_target_query(target, pos, index)
        predict = partial(predicting.predict_text, self.pipeline, text, query)
        return find_substitutes(self.inventory, self.pipeline.language, predict, query, k)

    def usage(
        self,
        words: str | Sequence[str],
        inputs: Inputs,
        *,
        against: Inputs | None = None,
        pos: str | None = None,
        level: str = "sense",
        examples: int = 5,
        split_lines: bool = False,
        input_format: str | None = None,
        column: str | None = None,
        no_header: bool = False,
        keep_boilerplate: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Usage:
        """Count the senses of some words in files. Arguments that are not listed are those of `predict_files`.

        Args:
            words: The words or phrases to count, in any inflection.
            inputs: The files to count in.
            against: Other files to compare with.
            examples: The number of concordance lines for each sense.

        Returns:
            A report with a row for each sense: its count, its share with an interval, and its lines.

        Raises:
            WordsenseError: An option is invalid, a file is malformed, or no word occurs with a sense.
        """
        from wordsense.lesk.usage import count_usage

        input_options = InputOptions(
            self._encoding, input_format, column, None, no_header, split_lines, keep_boilerplate
        )
        query, execution = make_target_query(words, pos, None), ExecutionOptions(jobs, scheduler)
        return count_usage(self.pipeline, query, inputs, against, input_options, level, examples, execution)

    def evaluate(
        self,
        paths: Inputs | None = None,
        *,
        k: int = 1,
        gold: StrPath | None = None,
        per_file: bool = False,
        breakdown: bool = False,
        errors: bool = False,
    ) -> Report:
        """Score this method as `evaluate` does. With a glossary and no `paths`, cross-validate its examples."""
        if self.inventory.glossary and not paths and gold is None:
            from wordsense.lesk.evaluation.cross_validation import cross_validate
            from wordsense.lesk.evaluation.evaluator import ReportOptions

            return cross_validate(self.pipeline, self.inventory.glossary, ReportOptions(k, per_file, breakdown, errors))
        return evaluate(self, paths, k=k, gold=gold, per_file=per_file, breakdown=breakdown, errors=errors)


def evaluate(
    systems: Lesk | StrPath | Sequence[Lesk | StrPath],
    paths: Inputs | None = None,
    *,
    k: int = 1,
    gold: StrPath | None = None,
    per_file: bool = False,
    breakdown: bool = False,
    errors: bool = False,
) -> Report:
    """Score systems on a sense-tagged corpus.

    Args:
        systems: One or several. Each is a `Lesk`, or the path of another system's `id key` file.
        paths: Corpus files, directories or catalog names. The default is the bundled sample.
        k: The number of senses that a system may give for each target.
        gold: The key file of an XML corpus, if it is not beside that.
        per_file: Whether to add a row for each file.
        breakdown: Whether to add rows by part of speech, sense rank and data set.
        errors: Whether each system's row lists its wrong answers.

    Returns:
        A row for each system, then one for the first-sense baseline. With several systems, each row after the first
        has a `p_value` against the first.

    Raises:
        InputError: A corpus or an answer file is missing or malformed.
        WordsenseError: An option is invalid, or the systems have different inventories.
    """
    from wordsense.lesk.evaluation.evaluator import ReportOptions
    from wordsense.lesk.evaluation.systems import compare_systems

    listed = [systems] if isinstance(systems, Lesk | str | PathLike) else systems
    unwrapped = [system.pipeline if isinstance(system, Lesk) else system for system in listed]
    return compare_systems(unwrapped, paths, gold, ReportOptions(k, per_file, breakdown, errors))


class _NotebookPredictions(list[Prediction]):
    """A list that a notebook shows as its annotated text. A copy or a pickle of it is a plain list."""

    settings: Callable[[], dict[str, Any]]
    annotate: Callable[[], Iterator[Passage]]  # scores the text again, since the list may lack the runners-up

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def _repr_html_(self) -> str:
        from wordsense.output.text_page import render_text_frame

        return render_text_frame(self.annotate(), self.settings())
