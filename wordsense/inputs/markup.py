"""Extract the visible text of HTML and XML."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wordsense.errors import InputError
from wordsense.inputs.elements import INLINE_ELEMENTS, VOID_ELEMENTS, decode_entity, render_tag
from wordsense.inputs.html_tree import OPTIONAL_END_TAGS, OpenElements
from wordsense.inputs.markup_scanner import CDATA_END, CDATA_START, MarkupToken, scan_markup
from wordsense.inputs.offsets import BREAK, Replacement, Segments

_MAY_HIDE = re.compile("hidden|none", re.IGNORECASE)
_DISPLAY_NONE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_ALWAYS_HIDDEN = ("template", "noscript", "iframe")
_ROOT_ELEMENTS = ("html", "body")  # their end tags close nothing, and a page hides them only until its script has run

# Elements inside a sentence in TEI, DocBook, JATS and tokenized corpora. Only the first kind separates words.
_XML_PHRASES = frozenset("w wf word tok token c pc punc lb name rs term date ref xref link persname placename".split())
_XML_STYLES = (INLINE_ELEMENTS | {"hi", "emph", "emphasis", "italic", "bold"}) - {"s", "code", "time"}
_XML_BLOCKS = ("p", "para", "s", "title")


class _HiddenElement(NamedTuple):
    name: str
    depth: int  # its index in the stack of open elements
    line: int


def extract_html_text(source_name: str, blocks: Iterable[str]) -> Segments:
    """Filter HTML to the text that a browser shows.

    Raises:
        InputError: The markup is truncated, or a hidden element lacks a required end tag.
    """
    open_elements = OpenElements()
    hidden: _HiddenElement | None = None  # the outermost open one
    is_preformatted = follows_end_tag = False
    line = 1
    for token in scan_markup(source_name, blocks, "html"):
        if isinstance(token, str):
            yield Replacement("", len(token)) if hidden else token if is_preformatted else token.replace("\n", " ")
            follows_end_tag = False
            line += token.count("\n")
            continue
        if token.kind == "start_tag":
            open_elements.close_implied_by(token.name)
        elif token.kind == "end_tag":
            open_elements.close(token.name)
        if hidden and len(open_elements) <= hidden.depth:
            hidden = None
        text = "" if hidden else _render_html_token(token, follows_end_tag)
        if _opens_element(token):
            if not hidden and _is_hidden(token):
                hidden, text = _HiddenElement(token.name, len(open_elements), line), ""
            open_elements.push(token.name)
        if token.name == "pre":
            is_preformatted = token.kind == "start_tag"
        yield Replacement(text, len(token.text))
        follows_end_tag = token.kind == "end_tag"
        line += token.text.count("\n")
    if hidden and hidden.name not in OPTIONAL_END_TAGS:
        raise InputError(source_name, hidden.line, f"has a hidden <{hidden.name}> that is never closed")


def extract_xml_text(source_name: str, blocks: Iterable[str]) -> Segments:
    """Filter XML to its character data.

    An element that directly follows another starts a paragraph. An element inside running text does not.

    Raises:
        InputError: The markup is truncated, or defines entities.
    """
    follows_end_tag = False
    for token in scan_markup(source_name, blocks, "xml"):
        if isinstance(token, str):
            follows_end_tag = follows_end_tag and not token.strip()
            yield token
        elif token.kind == "cdata":
            content = token.text[len(CDATA_START) : -len(CDATA_END)]
            follows_end_tag = follows_end_tag and not content
            yield from (Replacement("", len(CDATA_START)), content, Replacement("", len(CDATA_END)))
        elif token.name:
            yield Replacement(_render_xml_tag(token, follows_end_tag), len(token.text))
            follows_end_tag = token.kind == "end_tag" or (follows_end_tag and token.is_self_closing)
        else:
            yield Replacement(_render_non_tag(token), len(token.text))


def _opens_element(token: MarkupToken) -> bool:
    is_empty = token.name in VOID_ELEMENTS or token.is_self_closing
    return token.kind == "start_tag" and not is_empty and token.name not in _ROOT_ELEMENTS


def _is_hidden(tag: MarkupToken) -> bool:
    if tag.name in _ALWAYS_HIDDEN:
        return True
    if not _MAY_HIDE.search(tag.attribute_text):
        return False
    attributes = dict(tag.parse_attributes())
    return "hidden" in attributes or bool(_DISPLAY_NONE.search(attributes.get("style", "")))


def _render_html_token(token: MarkupToken, follows_end_tag: bool) -> str:
    if token.name == "a" and token.kind == "start_tag" and follows_end_tag:
        return " "  # adjacent links, as in a menu, which a style sheet separates
    return render_tag(token.name) if token.name else _render_non_tag(token)


def _render_xml_tag(tag: MarkupToken, follows_end_tag: bool) -> str:
    local_name = tag.name.rpartition(":")[2]
    starts_sibling = follows_end_tag and tag.kind == "start_tag"
    if local_name in _XML_STYLES:
        return " " if starts_sibling else ""
    return BREAK if local_name in _XML_BLOCKS or (starts_sibling and local_name not in _XML_PHRASES) else " "


def _render_non_tag(token: MarkupToken) -> str:
    if token.kind != "entity":
        return ""
    decoded = decode_entity(token.text)
    return " " if decoded is None else decoded
