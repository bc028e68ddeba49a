"""The registry of sense-tagged corpus formats, which are detected by content, and the reader of labeled inputs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple

from wordsense.errors import InputError, WordsenseError
from wordsense.inputs.paths import Inputs, as_list, resolve_sources
from wordsense.inputs.sources import Source
from wordsense.lesk.corpora.course import is_course_format
from wordsense.lesk.corpora.keys import attach_gold_keys, find_gold_source, normalize_file_name
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.storage.files import StrPath

DEFAULT_CORPUS = "sample"
_DETECTION_LENGTH = 16_384  # characters
_MARKDOWN_EXTENSIONS = (".md", ".markdown")
_XML_PROLOG = re.compile(r"\s*(?:<(?:\?[^>]*|!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?|!--.*?--)>\s*)*+(?=<\w)", re.DOTALL)
_COMPANION = re.compile(r"(readme|licen[cs]e|copying|install)(\.\w+)?|.*\.(key|key\.txt|dtd|java|class|py)")


@dataclass
class SkippedItems:
    """What was skipped while reading a corpus: notes for the report, and the ids of the dropped targets."""

    notes: list[str] = field(default_factory=list)
    target_ids: set[str] = field(default_factory=set)

    def record_dropped_targets(self, before: list[LabeledDocument], after: list[LabeledDocument], reason: str) -> None:
        """Record the targets that are in `before` and not in `after`."""
        if dropped_ids := _collect_target_ids(before) - _collect_target_ids(after):
            self.target_ids |= dropped_ids
            self.notes.append(f"{len(dropped_ids):,} targets of {reason}")


class CorpusFormat(NamedTuple):
    """How to recognize and read one format."""

    reader: str  # `module.function` in this package, imported only when a file needs it
    xml_signature: str | None = None  # a pattern that matches from the root element on
    allows_missing_keys: bool = False  # whether its key files omit some targets


CORPUS_FORMATS = {
    "course": CorpusFormat("course.read_course"),
    "marked": CorpusFormat("marked.read_marked"),
    "semcor": CorpusFormat("semcor.read_semcor", r"<contextfile[\s>]|<context[\s>].*<wf[\s>]"),
    "lexical-sample": CorpusFormat("senseval.read_lexical_sample", r"(?:<corpus[\s>].*)?<lexelt[\s>]"),
    "ufsac": CorpusFormat("ufsac.read_ufsac", r"<corpus[\s>].*<word\s[^<>]*surface_form\s*="),
    "raganato": CorpusFormat("raganato.read_raganato", r"<corpus[\s>](?>.*?<sentence[\s>]).*<(?:wf|instance)[\s>]"),
    "all-words": CorpusFormat(
        "senseval.read_all_words", r"<corpus[\s>](?>.*?<text[\s>]).*<head\s[^<>]*\bid\s*=", allows_missing_keys=True
    ),
}


def detect_corpus_format(source: Source) -> tuple[str | None, Source]:
    """Return a key of `CORPUS_FORMATS`, or None for any other file, and the source to read in place of `source`."""
    head, source = source.peek(_DETECTION_LENGTH)
    head = head[:_DETECTION_LENGTH]
    if prolog := _XML_PROLOG.match(head):
        for name, corpus_format in CORPUS_FORMATS.items():
            if corpus_format.xml_signature and re.match(corpus_format.xml_signature, head[prolog.end() :], re.DOTALL):
                return name, source
    if normalize_file_name(source.name).endswith(_MARKDOWN_EXTENSIONS):
        return None, source
    if _is_marked_text(head):
        return "marked", source
    return "course" if is_course_format(head) else None, source


def _is_marked_text(head: str) -> bool:
    """Return whether at least half of the lines have a `<WSD>` mark, and the text is neither XML nor JSON."""
    if "</WSD>" not in head or head.lstrip().startswith(("<?xml", '{"')):
        return False
    lines = [line for line in head.split("\n") if line.strip()]
    return 2 * sum("<WSD>" in line for line in lines) >= len(lines)


def is_auxiliary_file(source: Source) -> bool:
    """Return whether the file is named like one that accompanies a corpus: keys, README, license, DTD or program."""
    return bool(_COMPANION.fullmatch(normalize_file_name(source.name)))


def read_corpus(name: str, source: Source) -> Iterator[LabeledDocument]:
    """Yield the documents of a file in the corpus format `name`, splitting any that are very long.

    Raises:
        InputError: The file is invalid, or is XML with no targets.
    """
    module, function = CORPUS_FORMATS[name].reader.split(".")
    has_targets = False
    for labeled_document in getattr(import_module(f"{__package__}.{module}"), function)(source):
        has_targets |= bool(labeled_document.document.targets)
        yield from labeled_document.split_into_chunks()
    if not has_targets and CORPUS_FORMATS[name].xml_signature:
        raise InputError(source.name, None, f"marks no targets, read as XML in the {name} format")


def read_labeled_documents(
    inputs: Inputs | None, gold: StrPath | None, encoding: str, omitted: SkippedItems | None = None
) -> Iterator[LabeledDocument]:
    """Yield the documents of some corpora, with their gold keys and without duplicates.

    Args:
        inputs: Files, directories, zips or catalog names; by default `DEFAULT_CORPUS`.
        gold: The key file for the one input that has no keys of its own; by default it is found beside that input.
        encoding: The encoding of the files.
        omitted: Receives a record of the skipped files and targets.

    Raises:
        WordsenseError: A file is not a valid corpus, its keys are missing, or `gold` does not fit exactly one file.
    """
    omitted = omitted or SkippedItems()
    first_source_by_hash: dict[int, str] = {}
    is_gold_used = False
    for source, companions in _list_corpus_sources(DEFAULT_CORPUS if inputs is None else inputs, encoding, omitted):
        name, documents = _read_all_documents(source)
        if name != "course" and not any(any(keys) for _, keys in documents):
            if is_gold_used:
                raise WordsenseError("gold names the keys of one file; put each file's keys beside it instead")
            is_gold_used = gold is not None
            key_source = find_gold_source(source, companions) if gold is None else Source.from_file(gold, encoding)
            labeled = attach_gold_keys(documents, key_source, CORPUS_FORMATS[name].allows_missing_keys)
            reason = f"{source.name} have no line in {key_source.name}; they are not scored."
            omitted.record_dropped_targets(documents, labeled, reason)
            documents = labeled
        if name != "course":
            unique = [
                document
                for document in documents
                if first_source_by_hash.setdefault(_hash_content(document), source.name) == source.name
            ]
            if len(unique) < len(documents):
                reason = f"{source.name} are in an earlier file too; they count once."
                omitted.record_dropped_targets(documents, unique, reason)
            documents = unique
        yield from documents
    if gold is not None and not is_gold_used:
        raise WordsenseError("gold is for a corpus that has no keys; this input has its own")


def _list_corpus_sources(
    inputs: Inputs, encoding: str, omitted: SkippedItems
) -> Iterator[tuple[Source, Sequence[Source]]]:
    """Yield each corpus file once, with the companion files of its directory or zip."""
    seen_identities, duplicate_names = set(), []
    for item in as_list(inputs):
        sources, companions = list[Source](), list[Source]()
        for source in resolve_sources([item], encoding):
            (companions if is_auxiliary_file(source) else sources).append(source)
        if not sources:
            sources, companions = companions, []
        if skipped_names := [each.name for each in companions if ".key" not in normalize_file_name(each.name)]:
            omitted.notes.append(f"Skipped files that are not corpora: {', '.join(skipped_names)}.")
        for source in sources:
            if (identity := _get_identity(source)) in seen_identities:
                duplicate_names.append(source.name)
            else:
                seen_identities.add(identity)
                yield source, companions
    if duplicate_names:
        count, example = len(duplicate_names), duplicate_names[0]
        omitted.notes.append(f"{count:,} files, such as {example}, are given twice; they count once.")


def _get_identity(source: Source) -> object:
    """Return a value that is equal for two paths to one file."""
    if source.path is None or str(source.path) != source.name:  # standard input, or a member of a zip
        return source.name
    status = source.path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else source.path.resolve()


def _read_all_documents(source: Source) -> tuple[str, list[LabeledDocument]]:
    name, source = detect_corpus_format(source)
    if name:
        return name, list(read_corpus(name, source))
    # The file may be a corpus with no target near its start. If it is not, the reader reports the first invalid line.
    unknown_format = f"is in none of the sense-tagged formats ({', '.join(CORPUS_FORMATS)})"
    head, source = source.peek(_DETECTION_LENGTH)
    if not head.strip():
        raise InputError(source.name, None, "has no sentences")
    if "</WSD>" in head:
        return "marked", list(read_corpus("marked", source))
    if prolog := _XML_PROLOG.match(head[:_DETECTION_LENGTH]):
        if not head.startswith("<corpus", prolog.end()):
            raise InputError(source.name, None, unknown_format)
        return "raganato", list(read_corpus("raganato", source))
    try:
        return "course", list(read_corpus("course", source))
    except InputError as error:
        raise InputError(source.name, error.line, f"{error.cause}; the file {unknown_format}") from error


def _collect_target_ids(documents: list[LabeledDocument]) -> set[str]:
    return {target.id for document, _ in documents for target in document.targets}


def _hash_content(labeled_document: LabeledDocument) -> int:
    """Hash everything but the ids, which differ between a text in ALL and the same text in its own data set."""
    document, keys = labeled_document
    words = tuple(tuple(sentence.words) for sentence in document.sentences)
    return hash((words, tuple((target.sentence, target.position) for target in document.targets), tuple(keys)))
