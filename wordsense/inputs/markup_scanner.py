"""The tokenizer for HTML, XML and the markup that is embedded in plain text.

Neither `html.parser` nor expat reports character offsets for a stream, and the input need not be well formed.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

from wordsense.errors import InputError
from wordsense.inputs.sources import MAX_LINE_LENGTH

# In "prose", `<` and `&` are usually text: a token must be complete, and a tag cannot contain `<`.
Dialect = Literal["html", "xml", "prose"]
TokenKind = Literal["start_tag", "end_tag", "entity", "cdata", "comment", "declaration", "raw_element", "ansi_escape"]

MAX_PROSE_TOKEN_LENGTH = 1 << 16  # characters
CDATA_START, CDATA_END = "<![CDATA[", "]]>"
_MAX_ENTITY_LENGTH = 40
_RAW_ELEMENTS = {"html": "script|style|title", "xml": "(?!)", "prose": "script|style"}  # never rendered or parsed
_ATTRIBUTE = re.compile(r"""([^\s=]+)(?:\s*+=\s*+("[^"]*"|'[^']*'|\S*))?""")


class MarkupToken(NamedTuple):
    """A span of the input that is not plain text."""

    kind: TokenKind
    text: str
    name: str = ""  # of a tag, in lowercase
    attribute_text: str = ""  # everything between a tag's name and its `>`

    @property
    def is_self_closing(self) -> bool:
        return self.attribute_text.endswith("/")

    def parse_attributes(self) -> list[tuple[str, str]]:
        """Return each attribute's lowercase name and its value, with any quotes; the value is "" if there is none."""
        return [(name.lower(), value) for name, value in _ATTRIBUTE.findall(self.attribute_text.removesuffix("/"))]


def may_have_markup(text: str) -> bool:
    """Return whether `text` has a character that can start a token. This is much faster than scanning it."""
    return "<" in text or "&" in text or "\x1b" in text


def scan_markup(source_name: str, blocks: Iterable[str], dialect: Dialect) -> Iterator[str | MarkupToken]:
    """Split a stream into markup tokens and the text between them. Together they cover the whole input.

    Raises:
        InputError: In HTML or XML, a token is unterminated or too long, or the document defines entities.
    """
    lookahead = MAX_PROSE_TOKEN_LENGTH if dialect == "prose" else _MAX_ENTITY_LENGTH
    buffer, line, retained_length = "", 1, 0
    for block in chain(blocks, [None]):
        buffer += block or ""
        if block is not None and len(buffer) < 2 * retained_length:  # do not rescan a long comment for every block
            continue
        needs_scan = may_have_markup(buffer)
        offset, stop = 0, len(buffer) - (lookahead if needs_scan and block is not None else 0)
        for match in _compile_pattern(dialect).finditer(buffer) if needs_scan else ():
            if match.start() >= stop or match["terminator"] == "":
                stop = min(stop, match.start())
                break
            if dialect != "prose" and "<!ENTITY" in (match["internal_subset"] or ""):
                line += buffer.count("\n", 0, match.start())
                raise InputError(source_name, line, "XML that defines entities is refused")
            if match.start() > offset:
                yield buffer[offset : match.start()]
            yield _create_token(match)
            offset = match.end()
        if stop > offset:
            yield buffer[offset:stop]
            offset = stop
        line += buffer.count("\n", 0, offset)
        buffer = buffer[offset:]
        retained_length = len(buffer)
        if retained_length > MAX_LINE_LENGTH:
            raise InputError(source_name, line, f"has a tag, comment or script of over {MAX_LINE_LENGTH:,} characters")
    if buffer:
        raise InputError(source_name, line, "has a tag, comment or script that is never closed; is the file truncated?")


def find_markup(text: str, dialect: Dialect) -> Iterator[tuple[int, MarkupToken]]:
    """Yield the offset and token of each complete piece of markup in a string."""
    for match in _compile_pattern(dialect).finditer(text):
        if match["terminator"] != "":
            yield match.start(), _create_token(match)


def _create_token(match: re.Match[str]) -> MarkupToken:
    if name := match["name"]:
        return MarkupToken("end_tag" if match["slash"] else "start_tag", match[0], name.lower(), match["attributes"])
    text = match[0]
    if text.startswith("&"):
        return MarkupToken("entity", text)
    if text.startswith("\x1b"):
        return MarkupToken("ansi_escape", text)
    if match["raw_name"]:
        return MarkupToken("raw_element", text)
    if match["cdata"]:
        return MarkupToken("cdata", text)
    return MarkupToken("comment" if text.startswith("<!--") else "declaration", text)


@cache
def _compile_pattern(dialect: Dialect) -> re.Pattern[str]:
    """Build a pattern that matches one token, in time linear in the input.

    In HTML and XML an unterminated token runs to the end of the input, with an empty `terminator` group. In prose it
    fails to match, at the next opening delimiter of its kind or at a length limit.
    """
    is_prose = dialect == "prose"

    def match_content(opening: str, closing: str) -> str:
        if is_prose:
            return rf"(?:(?!{opening}).){{0,{MAX_PROSE_TOKEN_LENGTH - 10_000}}}?{closing}(?=>)"
        return rf".*?(?:{closing}(?=>)|\Z)"

    excluded, repeat = ("<", "{0,8000}+") if is_prose else ("", "*+")
    attributes = rf"""(?: =\s*+"[^"{excluded}]*+"? | =\s*+'[^'{excluded}]*+'? | [^>{excluded}] ){repeat}"""
    entity = r"\#[0-9]{1,7}; | \#x[0-9a-f]{1,6}; | [a-z][a-z0-9]{1,31};"
    return re.compile(
        rf"""<(?: !-- {match_content("<!--", "--")}
                | (?P<cdata>!\[CDATA\[) {match_content(r"<!\[CDATA\[", r"\]\]")}
                | !DOCTYPE [^>\[{excluded}]{repeat} (?P<internal_subset>\[ {match_content("<!DOCTYPE", r"\]\s*+")})?
                | {r"\?xml" if is_prose else "[!?]"} [^>{excluded}]{repeat}
                | (?P<raw_name>{_RAW_ELEMENTS[dialect]}) (?=[\s>]) [^>{excluded}]{repeat} (?<!/)>
                  {match_content("<(?P=raw_name)", r"</(?P=raw_name)\s*+")}
                | (?P<slash>/)? (?P<name>[^\W\d][\w:.-]{repeat}) (?P<attributes>{attributes})
             ) (?P<terminator>{">" if is_prose else r">|\Z"})
            | &(?:{entity})
            | {r"\x1b\[[0-9;]{0,40}+m" if is_prose else r"&(?:amp|nbsp|lt|gt|quot|copy)\b"}""",
        re.VERBOSE | re.DOTALL | re.IGNORECASE,
    )
