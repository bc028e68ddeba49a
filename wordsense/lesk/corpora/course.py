"""The Lesk handout's format: a sentence, the number of its targets, then a line for each."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import cython

from wordsense.errors import InputError, quote_excerpt
from wordsense.inputs.offsets import OffsetMap
from wordsense.inputs.sources import Source
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.text.document import Document, Sentence, Target
from wordsense.text.pos import ANY_POS, POS_BY_NAME

_INDEX = re.compile(r"\s*#\s*([0-9]{1,9})\s+")
_FIELDS = re.compile(r"(\S+)\s+([^\s%]+)(?:\s+(\S.*)|\s*)$")
_COUNT = re.compile("[0-9]{1,9}")
_WHOLE_KEY = re.compile(r"[%;]\d:\d\d:\d\d:(?::|[^:]+:\d\d)$")
_KEY_START = re.compile(r"\S%[1-5]:")
_PARTIAL_KEY = re.compile(r"%\d|[a-z]%$")  # WordNet's, even truncated; a glossary's ids have no fixed form
_TAGS = (*POS_BY_NAME, "adp", "conj", "det", "num", "pron", "prt", "x")


def is_course_format(head: str) -> bool:
    """Return whether `head` starts in this format, or is mostly in it, so that an error can name the bad line."""
    lines = [line for line in map(str.strip, head.split("\n")) if line]
    for sentence, count, following in zip(lines[::2], lines[1::2], lines[2::2], strict=False):
        if count != "0":
            if _COUNT.fullmatch(count) and _is_target_line(following, sentence):
                return True
            break
    keyed_count = sum(map(_has_keys, lines))
    return keyed_count > 0 and 2 * (keyed_count + sum(map(str.isdigit, lines))) >= len(lines)


def _has_keys(line: str) -> bool:
    return bool(_INDEX.match(line) and _KEY_START.search(line))


def _is_target_line(line: str, sentence: str) -> bool:
    """A target with no keys resembles the Markdown heading `# 1 Getting started`, so it needs a valid tag and index."""
    if not ((index := _INDEX.match(line)) and (fields := _FIELDS.match(line, index.end()))):
        return False
    is_tag = fields[2].lower() in _TAGS
    return _has_keys(line) or (is_tag and int(index[1]) < len(sentence.split()))


def read_course(source: Source) -> Iterator[LabeledDocument]:
    # The format does not say that its sentences are running text, so each is its own context.
    document, gold_keys = Document(source.name, connected=False), []
    stem = Path(source.name).name.partition(".")[0].replace(" ", "_")
    lines = iter([(number, line) for number, line in enumerate(source.lines(), 1) if line and not line.isspace()])
    for number, line in lines:
        if "%" in line and _parse_target(line):
            raise InputError(source.name, number, "a target where a sentence should be: is the count too low?")
        words, sentence = line.split(), len(document.sentences)
        document.sentences.append(Sentence(words, None, None, OffsetMap(number)))
        count_number, count = next(lines, (number, ""))
        if not _COUNT.fullmatch(count := count.strip()):
            raise InputError(
                source.name, count_number, f"expected the number of targets, found {_describe_line(count)}"
            )
        id_prefix = f"{stem}.s{sentence:03}.t"
        target_index: cython.int
        for target_index in range(int(count)):
            number, line = next(lines, (count_number, ""))
            if not (parsed := _parse_target(line)):
                expected = f"target {target_index + 1} of {int(count)} as '#INDEX LEMMA POS KEYS'"
                raise InputError(source.name, number, f"expected {expected}, found {_describe_line(line)}")
            index, (lemma, pos, keys, truncated_key) = parsed
            if index >= len(words):
                cause = f"index {index} is past the sentence, whose last token is {len(words) - 1}"
                raise InputError(source.name, number, cause)
            if truncated_key:
                raise InputError(source.name, number, f"{quote_excerpt(truncated_key)} is not a whole sense key")
            document.targets.append(Target(sentence, index, 1, lemma, pos, f"{id_prefix}{target_index:03}"))
            gold_keys.append(keys)
    yield LabeledDocument(document, gold_keys)


def _parse_target(line: str) -> tuple[int, tuple[str, int, str, str]] | None:
    match = _INDEX.match(line)
    fields = match and _parse_fields(line[match.end() :])
    return (int(match[1]), fields) if match and fields else None


@lru_cache(maxsize=1 << 15)  # a lemma's line is nearly the same in every sentence
def _parse_fields(text: str) -> tuple[str, int, str, str] | None:
    """Return a target's lemma, part of speech and keys, and its last key if that is truncated."""
    if not (match := _FIELDS.match(text)):
        return None
    lemma, tag, field = match[1], match[2].lower(), " ".join((match[3] or "").split())
    keys = field.replace(",", " ").split()
    if keys and tag not in _TAGS and "%" not in keys[0]:  # the fields are shifted, as after a lemma with a space
        return None
    is_truncated = keys and _PARTIAL_KEY.search(keys[-1]) and not _WHOLE_KEY.search(keys[-1])
    return lemma, POS_BY_NAME.get(tag, ANY_POS), field, keys[-1] if is_truncated else ""


def _describe_line(line: str) -> str:
    return quote_excerpt(line) if line else "the end of the file"
