"""Remove the tags, entities and ANSI color codes that scraped reviews, mail and logs often contain.

Ambiguous input is kept as text: `a < b`, `<ann@example.org>`, `vector<int>`, `<refund order=12>` and `R&D;`.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from wordsense.inputs.elements import HTML_ELEMENTS, decode_entity, render_tag
from wordsense.inputs.markup_scanner import MAX_PROSE_TOKEN_LENGTH, MarkupToken, scan_markup
from wordsense.inputs.offsets import Replacement, Segments

_ATTRIBUTE_NAME = re.compile(r"[\w:.-]+")
_BOOLEAN_ATTRIBUTES = frozenset(
    """allowfullscreen alt async autofocus autoplay checked controls crossorigin defer disabled download hidden
    itemscope loop multiple muted noshade novalidate nowrap open playsinline readonly required reversed
    selected""".split()
)
# Element names that are not English words. Others, such as `<address>` and `<time>`, may be a template's placeholders.
_UNAMBIGUOUS_ELEMENTS = frozenset(
    """a abbr b bdi bdo blockquote br dd del dfn div dl dt em fieldset figcaption h1 h2 h3 h4 h5 h6 hr html i iframe img
    kbd li nav nobr noscript ol optgroup p pre q s samp span svg tbody td textarea tfoot th thead tr tt u ul
    wbr""".split()
)


def remove_markup(blocks: Iterable[str]) -> Segments:
    """Filter unambiguous markup out of plain text, and decode its entities once."""
    for token, has_end_tag in _look_ahead_for_end_tags(scan_markup("the text", blocks, "prose")):
        if isinstance(token, str):
            yield token
        elif (text := _render_token(token, has_end_tag)) is not None:
            yield Replacement(text, len(token.text))
        else:  # it is text, but may contain entities
            yield token.text[0]
            yield from remove_markup([token.text[1:]])


def _look_ahead_for_end_tags(tokens: Iterable[str | MarkupToken]) -> Iterator[tuple[str | MarkupToken, bool]]:
    """Yield each token, and whether an end tag with its name starts within `MAX_PROSE_TOKEN_LENGTH` characters."""
    window: deque[tuple[int, str | MarkupToken]] = deque()
    end_tag_counts = Counter[str]()

    def pop_first() -> tuple[str | MarkupToken, bool]:
        _, first = window.popleft()
        if isinstance(first, str):
            return first, False
        end_tag_counts[first.name] -= first.kind == "end_tag"
        return first, end_tag_counts[first.name] > 0

    offset = 0
    for token in tokens:
        window.append((offset, token))
        if isinstance(token, str):
            offset += len(token)
        else:
            offset += len(token.text)
            end_tag_counts[token.name] += token.kind == "end_tag"
        while window and offset - window[0][0] > MAX_PROSE_TOKEN_LENGTH:
            yield pop_first()
    while window:
        yield pop_first()


def _render_token(token: MarkupToken, has_end_tag: bool) -> str | None:
    """Return the replacement text, or None if the token is to be kept as text."""
    match token.kind:
        case "entity":
            return decode_entity(token.text)
        case "start_tag":
            return render_tag(token.name) if _is_start_tag(token, has_end_tag) else None
        case "end_tag":
            return None if token.attribute_text.strip() else render_tag(token.name)
        case "cdata":
            return None
        case "ansi_escape":
            return ""
        case _:
            return " "


def _is_start_tag(token: MarkupToken, has_end_tag: bool) -> bool:
    """Distinguish a start tag from prose in angle brackets."""
    if token.attribute_text not in ("", "/") and not token.attribute_text[0].isspace():  # `<ann@example.org>`
        return False
    attributes = token.parse_attributes()
    if not all(_ATTRIBUTE_NAME.fullmatch(name) for name, _ in attributes):
        return False
    if any(not value and name not in _BOOLEAN_ATTRIBUTES and "-" not in name for name, value in attributes):
        return False
    if has_end_tag or token.is_self_closing:
        return True
    values = [value for _, value in attributes if value]
    if not values:
        return token.name in _UNAMBIGUOUS_ELEMENTS
    return token.name in HTML_ELEMENTS or all(value.startswith(('"', "'")) for value in values)
