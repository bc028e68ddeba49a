"""Read strings, table rows and files as `Document`s of bounded size."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, groupby
from operator import itemgetter
from typing import Any

from wordsense.arrays.ragged import batch_by_cost
from wordsense.errors import InputError, WordsenseError
from wordsense.inputs import registry
from wordsense.inputs.columns import Cell
from wordsense.inputs.lines import has_sentence_per_line
from wordsense.inputs.log import log_warning
from wordsense.inputs.offsets import OffsetMap, OffsetTracker
from wordsense.inputs.paths import Inputs, as_list, is_catalog_name, resolve_sources, resolve_text_sources
from wordsense.inputs.sources import Source
from wordsense.lesk.corpora.registry import detect_corpus_format, is_auxiliary_file, read_corpus
from wordsense.lesk.options import InputOptions
from wordsense.lesk.queries import parse_tokens
from wordsense.text.document import Document, Sentence, TargetQuery
from wordsense.text.language import Language
from wordsense.text.tagsets import merge_tags

PASSAGE_TOKENS = 1000  # of running text, which is a target's widest context
MAX_TOKEN_LENGTH = 1000  # characters; a longer token is truncated, since a batch is bounded only by its token count


def read_text_documents(
    text: Any, template: Document, language: Language, split_lines: bool = False, line: int | None = None
) -> Iterator[Document]:
    """Yield the passages of a string or of one sentence's tokens. Their other fields are those of `template`."""
    if not isinstance(text, str):
        sentence = parse_tokens(text)._replace(offset_map=OffsetMap(line))
        return split_into_passages([sentence] if sentence.words else [], template)
    if split_lines or has_sentence_per_line(text):
        split_lines, template = True, replace(template, connected=False)
    tracker = OffsetTracker(line)
    blocks = tracker.apply_filters(registry.get_string_filters(text), [str(text)])
    return _make_documents(_attach_offset_maps(language.split_sentences(blocks, split_lines), tracker), template)


def read_row_documents(cell: Cell, template: Document, language: Language, split_lines: bool = False) -> list[Document]:
    """Return the passages of a table's cell. An unreadable cell gets a `problem`, so that other rows go on."""
    template = replace(template, row=cell.row, row_id=cell.id)
    content = str(cell.content) if isinstance(cell.content, int | float) else cell.content
    try:
        if isinstance(content, dict):
            raise WordsenseError("the cell holds an object, not a text")
        return list(read_text_documents(content, template, language, split_lines, cell.line))
    except WordsenseError as error:
        return [replace(template, sentences=[Sentence([" "], offset_map=OffsetMap(cell.line))], problem=str(error))]


def read_file_documents(
    paths: Inputs, query: TargetQuery, language: Language, options: InputOptions
) -> Iterator[Document]:
    text_numbers = count()  # each file is one text, or else each of its rows is
    for source in _list_sources(paths, options.encoding):
        yield from read_source_documents(source, query, language, options, text_numbers)


def read_source_documents(
    source: Source, query: TargetQuery, language: Language, options: InputOptions, text_numbers: Iterator[int]
) -> Iterator[Document]:
    if registry.may_be_corpus(source, options.input_format):
        corpus_format, source = detect_corpus_format(source)
        if corpus_format:
            if query != TargetQuery():
                raise InputError(source.name, None, "marks its own targets, so target, index and pos do not apply")
            next(text_numbers)
            yield from (labeled.document for labeled in read_corpus(corpus_format, source))
            return
    name, source = registry.detect_format(source, options.input_format, options.column, options.id_column)
    templates = (Document(source.name, query=query, number=number) for number in text_numbers)
    documents = _READERS[registry.FORMATS[name].shape](name, source, templates, language, options)
    if (first := next(documents, None)) is None:
        registry.warn_no_text(source, name)
    else:
        yield from chain([first], documents)


def split_into_passages(sentences: Iterable[Sentence], template: Document) -> Iterator[Document]:
    """Yield `sentences` in passages. Their other fields are those of `template`."""
    return _make_documents(_group_sentences(sentences), template)


def _list_sources(paths: Inputs, encoding: str) -> Iterator[Source]:
    """Key files, a README and a license are skipped where they accompany a sense-tagged corpus."""
    for path in as_list(paths):
        files = resolve_sources([path], encoding)
        is_collection = len(files) > 1 or is_catalog_name(path)  # so not a pipe, which cannot be read twice
        if is_collection and any(file.extension == ".xml" and detect_corpus_format(file)[0] for file in files):
            if skipped := [file.name for file in files if is_auxiliary_file(file)]:
                log_warning("%s: skipped the files beside a corpus (%d), such as %s", path, len(skipped), skipped[0])
            yield from (file for file in files if not is_auxiliary_file(file))
        else:
            yield from resolve_text_sources([path], encoding) if is_catalog_name(path) else files


def _read_prose(
    name: str, source: Source, templates: Iterator[Document], language: Language, options: InputOptions
) -> Iterator[Document]:
    tracker, split_lines = OffsetTracker(1), options.split_lines
    filters = registry.get_prose_filters(name, source, options.keep_boilerplate)
    blocks: Iterable[str] = tracker.apply_filters(filters, tracker.track_lines(source.name, source.blocks()))
    if not split_lines:
        split_lines, blocks = registry.detect_sentence_per_line(name, source, blocks, options.input_format)
    passages = _attach_offset_maps(language.split_sentences(blocks, split_lines), tracker)
    return _make_documents(passages, replace(next(templates), connected=not split_lines))


def _read_table(
    name: str, source: Source, templates: Iterator[Document], language: Language, options: InputOptions
) -> Iterator[Document]:
    for cell in registry.read_format_cells(
        name, source, options.column, options.id_column, no_header=options.no_header
    ):
        yield from read_row_documents(cell, next(templates), language, options.split_lines)


def _read_tagged(
    name: str, source: Source, templates: Iterator[Document], language: Language, options: InputOptions
) -> Iterator[Document]:
    def make_sentence(tokens: list[Any]) -> Sentence:
        words, tags = [token.word for token in tokens], [merge_tags(token.upos, token.xpos) for token in tokens]
        return Sentence(words, None, tags, OffsetMap.from_words(words, [token.line for token in tokens]))

    for _, text in groupby(registry.FORMATS[name].read(source), itemgetter(0)):
        template = replace(next(templates), connected=not options.split_lines)
        yield from split_into_passages((make_sentence(tokens) for _, tokens in text), template)


_READERS = {"prose": _read_prose, "table": _read_table, "tagged": _read_tagged}


def _group_sentences(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    return batch_by_cost(map(_truncate_long_tokens, sentences), lambda sentence: len(sentence.words), PASSAGE_TOKENS)


def _truncate_long_tokens(sentence: Sentence) -> Sentence:
    """Pre-tokenized words stay whole, since their lengths determine their offsets."""
    words, starts = sentence.words, sentence.starts
    if not starts or starts[-1] + len(words[-1]) - starts[0] <= MAX_TOKEN_LENGTH:
        return sentence
    return sentence._replace(words=[w if len(w) <= MAX_TOKEN_LENGTH else w[:MAX_TOKEN_LENGTH] + "…" for w in words])


def _attach_offset_maps(sentences: Iterable[Sentence], tracker: OffsetTracker) -> Iterator[list[Sentence]]:
    """Yield passages whose sentences have the offset map of their part of the file."""
    for passage in _group_sentences(sentences):
        offset_map = tracker.pop_offset_map(passage[-1].get_text_offsets()[-1] + len(passage[-1].words[-1]))
        yield [Sentence(words, starts, tags, offset_map) for words, starts, tags, _ in passage]


def _make_documents(passages: Iterable[list[Sentence]], template: Document) -> Iterator[Document]:
    first_sentence = first_word = 0
    for sentences in passages:
        document = replace(template, sentences=sentences, first_sentence=first_sentence, first_word=first_word)
        yield document
        first_sentence += len(sentences)
        first_word += document.count_words()
