"""Read a database in WNDB, WordNet's native format, from a directory, tar or zip. See wndb(5) and senseidx(5)."""

import io
import re
import tarfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from wordsense.errors import InputError
from wordsense.inputs.sources import Source, list_zip_sources
from wordsense.inventory.records import Description, Records, Sense, Synset
from wordsense.text.language import IrregularForms
from wordsense.text.pos import ADJ, ADV, NOUN, POS_LETTERS, VERB

_POS_FILE_NAMES = ("noun", "verb", "adj", "adv")
_REQUIRED_FILES = (
    "index.sense",
    *(f"data.{pos_name}" for pos_name in _POS_FILE_NAMES),
    *(f"{pos_name}.exc" for pos_name in _POS_FILE_NAMES),
)
POS_OF_KEY = {"1": NOUN, "2": VERB, "3": ADJ, "4": ADV, "5": ADJ}  # by the ss_type digit of a sense key
_POS_BY_SYNSET_TYPE = {"n": NOUN, "v": VERB, "a": ADJ, "r": ADV, "s": ADJ}


class _DataLine(NamedTuple):
    offset: str
    synset_type: str  # a part-of-speech letter, or `s` for a satellite adjective
    category: int
    words: list[str]
    pointers: list[str]  # four fields each: symbol, offset, synset type, word numbers
    frames: int
    gloss: str


def read_wndb(path: Path) -> Records:
    """Parse the WNDB database at `path`.

    Raises:
        InputError: A file is missing or malformed.
    """
    files = open_database_files(path)
    lines = [line for pos_name in _POS_FILE_NAMES for line in _parse_lines(files[f"data.{pos_name}"], _parse_data_line)]
    synset_indices = {
        line.offset + letter: index
        for index, line in enumerate(lines)
        for letter in (
            "as" if line.synset_type in "as" else line.synset_type
        )  # a pointer may use either letter for an adjective
    }

    def parse_sense(line: str) -> Sense:
        key, offset, rank, tag_count = line.split()
        lemma, _, rest = key.rpartition("%")
        pos = POS_OF_KEY[rest[0]]
        return Sense(lemma, pos, int(rank) - 1, synset_indices[offset + POS_LETTERS[pos]], key, int(tag_count))

    def build_synset(line: _DataLine, name: str) -> Synset:
        symbols, offsets, synset_types = (line.pointers[field::4] for field in range(3))
        relatives = [
            synset_indices[offset + synset_type] for offset, synset_type in zip(offsets, synset_types, strict=True)
        ]
        description, pos = Description(name, line.words, line.gloss), _POS_BY_SYNSET_TYPE[line.synset_type]
        return Synset(description, pos, symbols, relatives, int(line.offset), line.category, line.frames)

    if not (senses := sorted(_parse_lines(files["index.sense"], parse_sense))):
        raise InputError(files["index.sense"].name, None, "is empty")
    try:
        synsets = list(map(build_synset, lines, _generate_synset_names(lines, senses), strict=True))
    except KeyError as error:
        raise InputError(path, None, f"refers to the undefined synset {error}") from error
    return Records(_parse_version(next(files["data.noun"].blocks())), synsets, senses, read_irregular_forms(files))


def _parse_version(license_header: str) -> str:
    """Return the first version in the license header. Open English WordNet's header also names Princeton's."""
    if not (match := re.search(r"(English )?WordNet (\d[\w.+]*) Copyright", license_header, re.IGNORECASE)):
        return "unknown"
    return f"oewn {match[2]}" if match[1] else match[2]


def read_irregular_forms(files: dict[str, Source]) -> IrregularForms:
    """Parse the exception lists among `files`, as returned by `open_database_files`."""
    irregular: list[dict[str, list[str]]] = [defaultdict(list) for _ in _POS_FILE_NAMES]
    for pos, pos_name in enumerate(_POS_FILE_NAMES):
        for form, *lemmas in _parse_lines(files[f"{pos_name}.exc"], str.split):
            irregular[pos][form] += lemmas
    return irregular


def _parse_lines[T](source: Source, parse: Callable[[str], T]) -> Iterator[T]:
    for line_number, line in enumerate(source.lines(), 1):
        if line and not line.startswith(" "):  # the license header is indented
            try:
                yield parse(line)
            except (ValueError, IndexError, KeyError) as error:
                raise InputError(source.name, line_number, "is not a valid WNDB line") from error


def _parse_data_line(line: str) -> _DataLine:
    head, _, gloss = line.partition("|")
    offset, category, synset_type, word_count, *fields = head.split()
    words_end = 2 * int(word_count, 16)
    pointers_end = words_end + 1 + 4 * int(fields[words_end])
    words = [word.partition("(")[0] if word.endswith(")") else word for word in fields[:words_end:2]]
    frames = sum({1 << int(frame) for frame in fields[pointers_end + 2 :: 3]})
    return _DataLine(
        offset, synset_type, int(category), words, fields[words_end + 1 : pointers_end], frames, gloss.strip()
    )


def _generate_synset_names(lines: list[_DataLine], senses: list[Sense]) -> Iterator[str]:
    """Yield NLTK-style synset names: the first lemma and its sense number. Satellites are numbered separately."""
    sense_numbers: dict[tuple[str, int], int] = {}
    satellite_counts: Counter[str] = Counter()
    for sense in senses:
        if is_satellite := lines[sense.synset].synset_type == "s":
            satellite_counts[sense.lemma] += 1
        sense_numbers[sense.lemma, sense.synset] = satellite_counts[sense.lemma] if is_satellite else sense.rank + 1
    for synset, line in enumerate(lines):
        head = line.words[0].lower()
        yield f"{head}.{line.synset_type}.{sense_numbers[head, synset]:02}"


def list_database_paths(path: Path) -> list[Path]:
    """Return `path` if it is a file, or else the WNDB files in it or in its `dict/` subdirectory."""
    if not path.exists():
        raise InputError(path, None, "no such file or directory")
    if not path.is_dir():
        return [path]
    directory = path / "dict" if (path / "dict").is_dir() else path
    return [directory / name for name in _REQUIRED_FILES if (directory / name).is_file()]


def open_database_files(path: Path) -> dict[str, Source]:
    """Return the required WNDB files in the directory, tar or zip at `path`, by file name."""
    if path.is_dir():
        sources = [Source.from_file(file) for file in list_database_paths(path)]
    elif zipfile.is_zipfile(path):
        sources = list_zip_sources(path, lambda name: Path(name).name in _REQUIRED_FILES)
    else:
        sources = _list_tar_sources(path)
    files = {Path(source.name).name: source for source in sources}
    if missing := [name for name in _REQUIRED_FILES if name not in files]:
        raise InputError(path, None, f"is not a WordNet database: it has no {missing[0]}")
    return files


def _list_tar_sources(path: Path) -> list[Source]:
    def make_source(name: str, content: bytes) -> Source:
        return Source(f"{path}/{name}", lambda: io.BytesIO(content))

    try:
        with tarfile.open(path) as archive:
            return [
                make_source(member.name, file.read())
                for member in archive
                if Path(member.name).name in _REQUIRED_FILES and (file := archive.extractfile(member))
            ]
    except (tarfile.TarError, EOFError, OSError) as error:
        raise InputError(
            path, None, "is not a WordNet database: expected WN-LMF, or a WNDB directory, tar or zip"
        ) from error
