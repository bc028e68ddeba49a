"""Extract the visible text of Markdown.

markdown-it gives each block's lines but no offsets, so each fragment of its output is located in the source, in order.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from markdown_it.token import Token

from wordsense.inputs.blocks import read_whole_text
from wordsense.inputs.log import log_warning
from wordsense.inputs.markdown_parser import parse_markdown
from wordsense.inputs.markup_scanner import find_markup
from wordsense.inputs.offsets import BREAK, Replacement, Segments

MAX_MARKDOWN_LENGTH = 1 << 23  # characters; a document is parsed whole
DOCUMENT_SEPARATOR = "\0"  # ends one Markdown document and starts another; decoded input never contains it

_TOML_FRONT_MATTER = re.compile(r"\s*+\+\+\+ *\n(?=[\w-]+ *=|[\[#]).*?\n\+\+\+ *$", re.DOTALL | re.MULTILINE)
_YAML_FRONT_MATTER = re.compile(
    r"""\s*+---\ *\n
    (?:\#.*\n)*+
    (?: ["']?[\w.:-]+?["']?\ *: (?: \ *\n (?:\n*+-\ .*\n)*+ | [ \t].*\n )  # a key, then a list or a value
        (?: \n*+[ \t\]}].*\n (?:-\ .*\n)*+ | \n | \#.*\n )*+               # continuation lines, blanks and comments
    )++
    (?:---|\.\.\.)\ *$""",
    re.VERBOSE | re.MULTILINE,
)
# Prose such as `Note: ...` between two horizontal rules is valid YAML too, but has no key like these.
_METADATA_KEY = re.compile(r"""^["']?(?:[a-z_][\w.:-]*|Title|Authors?|Date|Tags|Description)["']? *:""", re.MULTILINE)
_FRAGMENT_BOUNDARY = re.compile(r"(?<=\n)[ \t]*|(?=\|)")


class _Fragment(NamedTuple):
    source_text: str  # at most one line, without the markers of enclosing lists and quotations
    replacement: str | None = None  # None if the text is rendered as it is


def extract_markdown_text(source_name: str, blocks: Iterable[str]) -> Segments:
    """Filter Markdown to its rendered text. HTML tags and entities are kept, for `remove_markup`.

    Raises:
        InputError: The text is longer than `MAX_MARKDOWN_LENGTH`, or too complex to parse.
    """
    text = read_whole_text(source_name, blocks, MAX_MARKDOWN_LENGTH, "Markdown")
    document_start = output_stop = code_block_count = 0
    for document in text.split(DOCUMENT_SEPARATOR):
        front_matter = _match_front_matter(document)
        if front_matter:
            log_warning("%s: skipped the front matter; --input-format text includes it", source_name)
        body, body_start = document[len(front_matter) :], document_start + len(front_matter)
        line_starts = list(accumulate((len(line) + 1 for line in body.split("\n")), initial=body_start))
        search_start = body_start
        for token in parse_markdown(body, source_name, 1 + front_matter.count("\n")):
            code_block_count += token.type in ("fence", "code_block")
            if token.type not in ("inline", "html_block") or not token.map:
                continue
            search_start, search_stop = max(search_start, line_starts[token.map[0]]), line_starts[token.map[1]]
            separator = BREAK
            for source_text, replacement in _get_fragments(token):
                if source_text and (start := text.find(source_text, search_start, search_stop)) >= 0:
                    search_start = start + len(source_text)
                    if replacement is None:
                        if separator or start > output_stop:
                            yield Replacement(separator, start - output_stop)
                        yield source_text
                        output_stop, separator = search_start, ""
                separator = separator or replacement or ""
        document_start += len(document) + len(DOCUMENT_SEPARATOR)
    if code_block_count:
        log_warning("%s: skipped code blocks (%d); --input-format text includes them", source_name, code_block_count)


def _match_front_matter(document: str) -> str:
    """Return the YAML or TOML metadata block that starts `document`, or "" if there is none."""
    if (match := _YAML_FRONT_MATTER.match(document)) and _METADATA_KEY.search(match[0]):
        return match[0]
    return match[0] if (match := _TOML_FRONT_MATTER.match(document)) else ""


def _get_fragments(block: Token) -> Iterator[_Fragment]:
    if block.type == "html_block":
        content, offset = block.content.lstrip(), 0
        for start, markup in find_markup(content, "html"):
            if markup.kind in ("comment", "raw_element"):  # these may be too long for `remove_markup`
                yield from _split_fragments(content[offset:start])
                yield from _split_fragments(markup.text, " ")
                offset = start + len(markup.text)
        yield from _split_fragments(content[offset:])
    for token in block.children or ():
        if token.type in ("softbreak", "hardbreak"):
            yield _Fragment("\n", "\n")
        elif token.type == "image":
            yield from _split_fragments(token.meta["hidden"], " ")
        elif token.type == "link_close":
            yield from _split_fragments(token.meta.get("hidden", ""), "")
        elif token.type == "code_inline":  # the parser has replaced its newlines with spaces
            for index, word in enumerate(token.content.split()):
                yield _Fragment("", " " if index else "")
                yield from _split_fragments(word)
        else:
            yield from _split_fragments(token.content)


def _split_fragments(content: str, replacement: str | None = None) -> Iterator[_Fragment]:
    """Split `content` wherever the parser may have changed it: at a line's indentation, and at a table's `\\|`."""
    return (_Fragment(part, replacement) for part in _FRAGMENT_BOUNDARY.split(content))
