"""Resolution of an input argument (a file, directory, zip, `-` or catalog name) to sources."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

from wordsense.errors import InputError, WordsenseError
from wordsense.inputs.sources import STDIN_NAME, Source, list_zip_sources
from wordsense.storage.catalog import CATALOG, fetch_dataset
from wordsense.storage.files import BUNDLED_WORDNET, DATA_DIRECTORY, StrPath

Inputs = StrPath | Iterable[StrPath]

_SYSTEM_FILE_NAMES = ("Thumbs.db", "desktop.ini", "__MACOSX")


def as_list(items: Inputs) -> list[Any]:
    """Return a single name or path, or an iterable of them, as a list."""
    return [items] if isinstance(items, str | os.PathLike) else list(items)


def is_catalog_name(item: StrPath) -> bool:
    """Return whether `item` names a catalog data set. An existing path takes precedence."""
    return isinstance(item, str) and item in CATALOG and not Path(item).exists()


def resolve_sources(inputs: Inputs, encoding: str = "utf-8", prose: bool = False) -> list[Source]:
    """Return the files that `inputs` refer to.

    Args:
        inputs: Files, directories, zips, catalog names, or `-` for standard input.
        encoding: The encoding of the files. Catalog data sets declare their own.
        prose: Whether to convert annotated catalog data sets to plain text.

    Raises:
        WordsenseError: An input does not exist or has no files, or `-` is given twice.
    """
    sources: list[Source] = []
    for item in as_list(inputs):
        if is_catalog_name(item):
            item_sources = _resolve_catalog_name(item, prose)
        elif str(item) == "-" or (str(item) and Path(item).exists()):
            item_sources = _expand_path(item, encoding)
        else:
            raise InputError(item, None, "no such file or directory, and not a name from 'wordsense data list'")
        if not item_sources:
            raise InputError(item, None, "contains no files")
        sources += item_sources
    if not sources:
        raise WordsenseError("no input was given")
    if sum(source.name == STDIN_NAME for source in sources) > 1:
        raise WordsenseError("standard input can be read only once")
    return sources


def resolve_text_sources(inputs: Inputs, encoding: str = "utf-8") -> list[Source]:
    """Call `resolve_sources` with `prose=True`."""
    return resolve_sources(inputs, encoding, prose=True)


def _expand_path(item: StrPath, encoding: str, member_pattern: str = "") -> list[Source]:
    path, name_filter = Path(item), re.compile(member_pattern).search
    if str(item) != "-" and path.is_dir():
        return [Source.from_file(file, encoding) for file in _walk_files(path) if name_filter(file.as_posix())]
    if path.name.lower().endswith((".zip", ".zip.download")):
        return list_zip_sources(path, name_filter, encoding)
    return [Source.from_file(item, encoding)]


def _walk_files(directory: Path) -> Iterator[Path]:
    """Yield the files under `directory` in name order, except hidden and system files."""
    with os.scandir(directory) as scan:
        entries = sorted(scan, key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.startswith(".") or entry.name in _SYSTEM_FILE_NAMES:
            continue
        if not entry.is_dir():
            yield Path(entry.path)
        elif not directory.resolve().is_relative_to(Path(entry.path).resolve()):  # a link to an ancestor would loop
            yield from _walk_files(Path(entry.path))


def _resolve_catalog_name(name: str, prose: bool) -> list[Source]:
    if name == "sample":
        return [replace(Source.from_file(DATA_DIRECTORY / "sample.txt"), name="sample")]
    if name == "glosses":
        return [replace(Source.from_text(".\n".join(_read_bundled_glosses()), "glosses"), is_prose=True)]
    entry = CATALOG[name]
    if not entry.is_text:
        raise InputError(name, None, "is a wordnet, not a text: pass it as --wordnet")
    sources = [source for path in fetch_dataset(name) for source in _expand_path(path, entry.encoding, entry.members)]
    if not prose:
        return sources
    if entry.to_prose:
        sources = [_convert_source(source, entry.to_prose) for source in sources]
    return [replace(source, is_prose=True) for source in sources]


def _convert_source(source: Source, convert: Callable[[str], str]) -> Source:
    return Source(source.name, lambda: BytesIO(convert("".join(source.blocks())).encode()), path=source.path)


def _read_bundled_glosses() -> list[str]:
    """Return the glosses of the bundled WordNet. In its data files, a gloss follows the `|` on each line."""
    files = {Path(source.name).name: source for source in list_zip_sources(BUNDLED_WORDNET, bool)}
    text = "".join(block for pos in ("noun", "verb", "adj", "adv") for block in files[f"data.{pos}"].blocks())
    return [gloss.strip() for gloss in re.findall(r"\|(.*)", text)]
