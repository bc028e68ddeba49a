"""Read key files, which hold gold keys or a system's answers: a target's id and its keys on each line."""

import os
import re
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wordsense.errors import InputError, quote_excerpt
from wordsense.inputs.sources import Source
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.storage.catalog import GOLD_SUFFIX
from wordsense.storage.downloads import SUFFIX as DOWNLOAD_SUFFIX

_STORAGE_EXTENSIONS = (".gz", ".bz2", ".xz", ".zst", DOWNLOAD_SUFFIX)
_DELIMITER = re.compile("[ ,]+")


class KeyLine(NamedTuple):
    """One line of a key file."""

    number: int
    id: str
    keys: str  # not split, since a glossary's sense id may contain a delimiter


def read_keys(source: Source, ids: Container[str] | None = None) -> list[KeyLine]:
    """Parse lines of the form `ID KEY...`, or Senseval's `ITEM ID KEY... !! comment`.

    Raises:
        InputError: `ids` is given, and a line has none of them.
    """
    key_lines = []
    for line_number, line in enumerate(source.lines(), 1):
        target_id, keys = _split_first_field(line.partition("!!")[0])
        if not target_id or target_id.startswith("#"):
            continue
        if ids is not None and target_id not in ids:
            target_id, keys = _split_first_field(keys)
            if target_id not in ids:
                raise InputError(source.name, line_number, f"{quote_excerpt(line)} has no id of a target in the data")
        key_lines.append(KeyLine(line_number, target_id, keys))
    return key_lines


def _split_first_field(text: str) -> tuple[str, str]:
    first, *rest = _DELIMITER.split(" ".join(text.split()).strip(", "), maxsplit=1)
    return first, "".join(rest)


def normalize_file_name(path: str) -> str:
    """Return the last component of `path` in lowercase, without a compression or download extension."""
    name = os.path.basename(path).lower()  # noqa: PTH119 - `Path` is much slower, and this runs for every file
    return name.rpartition(".")[0] if name.endswith(_STORAGE_EXTENSIONS) else name


def find_gold_source(source: Source, companions: Sequence[Source] = ()) -> Source:
    """Find `NAME.gold.key.txt` or `NAME.key` for `NAME.data.xml` or `NAME.xml`, in `companions` or else on disk.

    Raises:
        InputError: Neither file is in the directory of `source`.
    """
    path = Path(source.name)
    stem = normalize_file_name(source.name).removesuffix(".xml").removesuffix(".data")
    names = (stem + GOLD_SUFFIX, f"{stem}.key")
    for companion in companions:
        if Path(companion.name).parent == path.parent and normalize_file_name(companion.name) in names:
            return companion
    for sibling in sorted(path.parent.iterdir()) if source.path == path else []:
        if normalize_file_name(sibling.name) in names:
            return Source.from_file(sibling, source.encoding)
    raise InputError(source.name, None, f"has no {' or '.join(names)} beside it; pass the key file as --gold")


def attach_gold_keys(
    documents: list[LabeledDocument], source: Source, allow_missing: bool = False
) -> list[LabeledDocument]:
    """Return `documents` with the keys from the key file `source`.

    Args:
        documents: The documents of one corpus file.
        source: Its key file.
        allow_missing: Whether to drop a target that has no line in the file, instead of raising.

    Raises:
        InputError: A line has no key, a duplicate id or an unknown id, or a target has no line.
    """
    line_by_id: dict[str, KeyLine] = {}
    for line in read_keys(source, {target.id for document, _ in documents for target in document.targets}):
        if not line.keys:
            raise InputError(source.name, line.number, f"{line.id} has no sense key")
        if (first_line := line_by_id.setdefault(line.id, line)) is not line:
            raise InputError(source.name, line.number, f"{line.id} is also on line {first_line.number}")
    labeled_documents = []
    for document, _ in documents:
        missing_ids = [target.id for target in document.targets if target.id not in line_by_id]
        if missing_ids and not (allow_missing and line_by_id):
            raise InputError(source.name, None, f"has no line for {missing_ids[0]} of {document.source}")
        targets = [target for target in document.targets if target.id in line_by_id]
        keys = [line_by_id[target.id].keys for target in targets]
        labeled_documents.append(LabeledDocument(replace(document, targets=targets), keys))
    return labeled_documents
