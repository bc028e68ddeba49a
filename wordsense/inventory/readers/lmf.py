"""Stream a wordnet in WN-LMF 1.0 to 1.5, the XML format of the Global WordNet Association."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from wordsense.errors import InputError, quote_excerpt
from wordsense.inputs.sources import Source, list_zip_sources
from wordsense.inventory.readers.lmf_builder import RecordsBuilder
from wordsense.inventory.records import Records

_LEADING_BYTES = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte-order marks and whitespace, in UTF-8 or UTF-16


def find_lmf_source(path: Path) -> Source | None:
    """Return the source of `path` if it is an XML file or a zip of one, and None otherwise."""
    if path.is_dir():
        return None
    if zipfile.is_zipfile(path):
        members = list_zip_sources(path, lambda name: name.lower().endswith(".xml") or Path(name).name == "data.noun")
        return members[0] if len(members) == 1 and members[0].name.lower().endswith(".xml") else None
    source = Source.from_file(path)
    with source.open() as stream:
        return source if stream.read(1024).lstrip(_LEADING_BYTES).startswith(b"<") else None


def read_lmf(source: Source) -> Records:
    """Parse a WN-LMF file that contains one English lexicon.

    Raises:
        InputError: The file is malformed, or its lexicon is unsupported.
    """
    builder = RecordsBuilder(source.name)
    handlers = {
        ("start", "Lexicon"): builder.start_lexicon,
        ("start", "LexiconExtension"): builder.start_lexicon,
        ("end", "Requires"): builder.add_requirement,
        ("end", "LexicalEntry"): builder.add_entry,
        ("end", "Synset"): builder.add_synset,
        ("end", "SyntacticBehaviour"): builder.add_frame,
    }
    for event, element in _iterate_events(source):
        if handler := handlers.get((event, element.tag)):
            try:
                handler(element)
            except (KeyError, ValueError) as error:
                cause = f"has no {error}" if isinstance(error, KeyError) else str(error)
                element_id = quote_excerpt(element.get("id", ""))
                raise InputError(source.name, None, f"the {element.tag} {element_id} {cause}") from error
            if element.tag in ("LexicalEntry", "Synset"):
                element.clear()
    return builder.build()


def _iterate_events(source: Source) -> Iterator[tuple[str, Element]]:
    try:
        with source.open() as stream:
            events = iterparse(stream, ("start", "end"))
            if (root_tag := next(events)[1].tag) != "LexicalResource":
                cause = f"is not a WordNet database: its root element is {quote_excerpt(root_tag)}"
                raise InputError(source.name, None, cause)
            yield from events
    except ParseError as error:
        cause = str(error).partition(":")[0]
        raise InputError(source.name, error.position[0], f"is not well-formed XML: {cause}") from error
    except DefusedXmlException as error:
        raise InputError(source.name, None, "declares XML entities, which are not supported") from error
    except (LookupError, ValueError) as error:
        raise InputError(source.name, 1, f"declares an unsupported encoding: {error}") from error
