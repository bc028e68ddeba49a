"""Build a model from texts, and resolve the `model` and `corpus` arguments of the other public functions."""

from collections.abc import Generator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from wordsense.errors import WordsenseError
from wordsense.inputs.sources import Source
from wordsense.parallel import Executor, open_thread_executor
from wordsense.storage.access import FilePermissions
from wordsense.storage.files import STANDARD_OUTPUT, StrPath, check_output
from wordsense.synonym.corpus.reading import Corpus
from wordsense.synonym.corpus.texts import Texts, resolve_texts
from wordsense.synonym.corpus.vocabulary import encode_corpus
from wordsense.synonym.model import Model
from wordsense.synonym.options import HANDOUT_METHOD, Options, Settings, check_option_names, resolve_settings
from wordsense.synonym.serialization import MODEL_OUTPUT, load, save
from wordsense.synonym.vectors.stores import create_lazy_vectors


def build(
    texts: Texts,
    output: StrPath | None = None,
    *,
    method: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    encoding: str = "utf-8",
    force: bool = False,
    **options: Unpack[Options],
) -> Model:
    """Learn word vectors from a corpus.

    Args:
        texts: Files, directories, `-`, catalog names, or sentences as strings or token lists.
        output: The file to write. The model is streamed to it, so it does not have to fit in memory.
        method: `counts` (the default), `ppmi` or `svd`.
        jobs: The number of threads. Default: one per core, up to 8.
        scheduler: The address of a Dask scheduler to run on instead.
        encoding: The encoding of the input files.
        force: Overwrite `output` even if it is not a model.
        **options: Build options such as `window` and `column`; see `wordsense.synonym.options.Options`.

    Returns:
        The model: backed by `output` if that is a file, and otherwise in memory.

    Raises:
        InputError: An input cannot be read or has no words.
        WordsenseError: An option is invalid, the vocabulary is empty, or `output` must not be overwritten.
    """
    settings = resolve_settings(method or HANDOUT_METHOD, options, encoding)
    corpus_input = resolve_texts(texts, encoding)
    input_paths = [source.path for source in corpus_input.sources if source.path]
    if isinstance(stopwords := options.get("stopwords"), str | PathLike):
        input_paths.append(Path(str(stopwords)))
    if output is not None:
        check_output(output, input_paths, MODEL_OUTPUT, force)
    with open_thread_executor(jobs, scheduler) as executor:
        model = create_lazy_model(corpus_input.read(options, executor), settings, executor)
        check_vocabulary(model)
        model.permissions = FilePermissions.from_paths(input_paths, from_pipe=any(map(_is_pipe, corpus_input.sources)))
        if output is not None and output != STANDARD_OUTPUT:
            save(model, output, force=force)
            return replace(load(output), notes=model.notes)
        model.vectors = model.vectors.materialize()
    if output is not None:
        save(model, output, force=force)
    return model


def _is_pipe(source: Source) -> bool:
    return not source.path.is_file() if source.path else source.size is None


@contextmanager
def open_corpus(
    texts: Texts | None, options: Options, jobs: int | None, encoding: str, test_set: object = None
) -> Generator[tuple[Corpus, Executor]]:
    """Read a corpus, and yield it with the executor to process it on. If `test_set` is a path, it is excluded."""
    corpus_input = resolve_texts(texts, encoding)
    if isinstance(test_set, str | PathLike):
        corpus_input = corpus_input.exclude_test_file(str(test_set))
    with open_thread_executor(jobs) as executor:
        yield corpus_input.read(options, executor), executor


def create_lazy_model(corpus: Corpus, settings: Settings, executor: Executor) -> Model:
    """Return a model whose vectors are computed on demand."""
    vocabulary, chunks = encode_corpus(corpus, settings)
    vectors = create_lazy_vectors(chunks, len(vocabulary.words), settings, executor)
    return Model(vocabulary, vectors, settings, corpus.sentence_count, notes=corpus.notes)


def check_vocabulary(model: Model) -> None:
    if not model.words:
        raise WordsenseError(
            f"the vocabulary is empty after dropping stopwords and words that occur under {model.settings.min_count} "
            "times; lower --min-count or use a larger corpus"
        )


def resolve_model(model: Model | StrPath, encoding: str = "utf-8") -> Model:
    """Return `model`, after loading it if it is a path."""
    return model if isinstance(model, Model) else load(model, encoding)


def check_model_arguments(model: object, corpus: object, options: Mapping[str, object]) -> None:
    """Reject a `model` that is combined with a corpus or with build options."""
    if model is None:
        return
    if corpus is not None:
        raise WordsenseError("pass a model or a corpus, not both")
    for name, value in options.items():
        if value is not None:
            flag = name.replace("_", "-")
            raise WordsenseError(f"{flag} applies only to a corpus; a model keeps the settings it was built with")


class OpenedModel(NamedTuple):
    model: Model
    origin: Corpus | Model  # the corpus if one was read, and otherwise the model
    report_settings: dict[str, Any]


@contextmanager
def open_model(
    model: Model | StrPath | None,
    corpus: Texts | None,
    method: str | None,
    options: Options,
    *,
    default_method: str,
    jobs: int | None,
    encoding: str,
    test_set: object = None,
) -> Generator[OpenedModel]:
    """Yield `model` if there is one, and otherwise a lazy model of `corpus`."""
    check_option_names(options)
    check_model_arguments(model, corpus, {"method": method, **options})
    if model is not None:
        loaded = resolve_model(model, encoding)
        yield OpenedModel(loaded, loaded, {"model": str(model)} | loaded.summarize())
        return
    settings = resolve_settings(method or default_method, options, encoding)
    with open_corpus(corpus, options, jobs, encoding, test_set) as (tokenized, executor):
        built = create_lazy_model(tokenized, settings, executor)
        check_vocabulary(built)
        yield OpenedModel(built, tokenized, tokenized.report_settings | built.summarize())
