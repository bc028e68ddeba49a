"""markdown-it, configured to preserve source text and to take time linear in its input."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from wordsense.errors import InputError

_MAX_BLOCK_DEPTH = 100  # a quotation is one level, and a list with its item two
_MAX_INLINE_DEPTH = 6  # of brackets inside a link; the time for unmatched brackets is proportional to it
_BASE_STEPS, _STEPS_PER_CHARACTER = 10_000, 4
_REMEDY = "pass --input-format text"

_InlineRule = Callable[[StateInline, bool], bool]


@dataclass
class _ParserWorkLimit:
    """The work that the block parser may still do. Lazy quotations and sparse tables can need quadratic time."""

    source_name: str
    first_line: int
    remaining_steps: int


def parse_markdown(text: str, source_name: str, first_line: int) -> Iterator[Token]:
    """Yield the block tokens of CommonMark with GitHub's tables.

    Entities are not decoded, so that each inline token's content is as in the source. The `meta["hidden"]` of an
    image or a `link_close` token is the source text that is not rendered.

    Raises:
        InputError: The blocks are nested too deeply, or need too many steps to parse.
    """
    environment = {"budget": _ParserWorkLimit(source_name, first_line, _BASE_STEPS + _STEPS_PER_CHARACTER * len(text))}
    inline_parser = _create_inline_parser()
    for token in _create_block_parser().parse(text, environment):
        if token.type == "inline":
            token.children = inline_parser.inline.parse(token.content, inline_parser, environment, [])
        yield token
        token.children = None


def _check_limits(state: StateBlock, line_index: int, stop_index: int, silent: bool) -> bool:
    """A block rule that never matches. It runs whenever the parser examines a line, and counts that as one step."""
    budget = state.env["budget"]
    budget.remaining_steps -= 1
    if state.level > _MAX_BLOCK_DEPTH:
        cause = f"has Markdown lists or quotations nested over {_MAX_BLOCK_DEPTH} levels deep; {_REMEDY}"
    elif len(state.tokens) > budget.remaining_steps:
        cause = f"has Markdown quotations or tables that are too complex to parse; {_REMEDY}"
    else:
        return False
    raise InputError(budget.source_name, budget.first_line + line_index, cause)


def _record_hidden_text(rule: _InlineRule, is_link: bool) -> _InlineRule:
    """Wrap an inline rule so that it records an image's whole source, or the source after a link's text."""

    def apply_rule(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if not rule(state, silent):
            return False
        if not silent:
            start = state.md.helpers.parseLinkLabel(state, start, True) if is_link else start
            state.tokens[-1].meta["hidden"] = state.src[start : state.pos]
        return True

    return apply_rule


class _VerbatimMarkdownIt(MarkdownIt):
    def normalizeLinkText(self, link: str) -> str:
        """Keep the text of an autolink as it is in the source."""
        return link


@cache
def _create_block_parser() -> MarkdownIt:
    # markdown-it silently drops what is nested beyond maxNesting, so `_check_limits` must raise first.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _MAX_BLOCK_DEPTH}).enable("table")
    parser.core.ruler.enableOnly(["normalize", "block"])
    parser.block.ruler.before("table", "limits", _check_limits, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


@cache
def _create_inline_parser() -> MarkdownIt:
    parser = _VerbatimMarkdownIt("commonmark", {"maxNesting": _MAX_INLINE_DEPTH})
    parser.enable("strikethrough").disable("entity")
    parser.inline.ruler.at("link", _record_hidden_text(rules_inline.link, is_link=True))
    parser.inline.ruler.at("image", _record_hidden_text(rules_inline.image, is_link=False))
    return parser
