"""Stream the elements of an XML corpus, with line numbers and without entity expansion."""

import html
import re
from collections import deque
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from wordsense.errors import InputError
from wordsense.inputs.sources import Source

MAX_DEPTH = 64
_NAMED_ENTITY_OR_AMPERSAND = re.compile(r"&(?!#[0-9]+;|#x[0-9a-fA-F]+;)(?:\w+;)?")


class _ElementCollector(TreeBuilder):
    """Queues the elements that have one of `tags` as they close, and gives every element a `line` attribute."""

    def __init__(self, source: Source, tags: set[str]) -> None:
        super().__init__()
        self.source, self.tags = source, tags
        self.depth = 0
        self.skipped_line_count = 0  # leading blank lines, which are not fed to the parser
        self.completed: deque[Element] = deque()
        self.parser = DefusedXMLParser(target=self)

    def get_current_line(self) -> int:
        return self.parser.parser.CurrentLineNumber + self.skipped_line_count

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        line = self.get_current_line()
        if self.depth > MAX_DEPTH:
            raise InputError(self.source.name, line, f"elements are nested over {MAX_DEPTH} deep")
        attributes["line"] = str(line)
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        element = super().end(tag)
        if tag in self.tags:
            self.completed.append(element)
        return element


def iterate_elements(source: Source, *tags: str, sgml: bool = False) -> Iterator[Element]:
    """Yield each complete element that has one of `tags`, and clear it when the iteration resumes.

    Args:
        source: The XML file.
        tags: The element names to yield.
        sgml: Whether to accept a bare `&`, and entities that the file does not define.

    Raises:
        InputError: The XML is not well formed, defines entities, or is nested deeper than `MAX_DEPTH`.
    """
    collector = _ElementCollector(source, set(tags))
    has_started = False
    try:
        for block in map(_escape_ampersands, source.lines()) if sgml else source.blocks():
            if not has_started:  # XML forbids even a blank line before its declaration
                collector.skipped_line_count += block.count("\n", 0, len(block) - len(block.lstrip()))
                block = block.lstrip()
                has_started = bool(block)
            collector.parser.feed(block)
            while collector.completed:
                yield (element := collector.completed.popleft())
                element.clear()
        collector.parser.close()
        yield from collector.completed
    except DefusedXmlException as error:
        raise InputError(source.name, collector.get_current_line(), "XML that defines entities is refused") from error
    except ParseError as error:
        cause = f"is not well-formed XML: {str(error).partition(':')[0]}"
        raise InputError(source.name, error.position[0] + collector.skipped_line_count, cause) from error


def _escape_ampersands(line: str) -> str:
    return _NAMED_ENTITY_OR_AMPERSAND.sub(lambda match: html.escape(html.unescape(match[0])), line) + "\n"


def iterate_content(element: Element, *tags: str) -> Iterator[str | Element]:
    """Yield, in document order, the descendants that have one of `tags` and all the text outside them."""
    if element.text and not element.text.isspace():
        yield element.text
    for child in element:
        if child.tag in tags:
            yield child
        else:
            yield from iterate_content(child, *tags)
        if child.tail and not child.tail.isspace():
            yield child.tail


def get_line(element: Element) -> int:
    """Return the line number of the element's start tag."""
    return int(element.attrib["line"])


def get_words(element: Element) -> list[str]:
    """Return the words of a token element. Corpora join a multiword expression into one token; raw text does not."""
    text = (element.get("surface_form") or element.text or "").strip()
    return text.replace("_", " ").split() or [text or "_"]


def require_attribute(source: Source, element: Element, name: str) -> str:
    """Return the attribute's value. Raise `InputError` if it is missing or blank."""
    if value := element.get(name, "").strip():
        return value
    raise InputError(source.name, get_line(element), f"<{element.tag}> has no {name}")


def register_target_id(source: Source, element: Element, seen_ids: set[str]) -> str:
    """Return the element's id, with `_` for a key file's delimiters, and add it to `seen_ids`.

    Raises:
        InputError: The id is missing, or is already in `seen_ids`.
    """
    target_id = "_".join(require_attribute(source, element, "id").replace(",", " ").split())
    if target_id in seen_ids:
        raise InputError(source.name, get_line(element), f"{target_id} occurs twice")
    seen_ids.add(target_id)
    return target_id
