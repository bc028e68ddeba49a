"""HTML's elements and entities, and the text that each renders as."""

import html
from html.entities import html5

from wordsense.inputs.offsets import BREAK

BLOCK_ELEMENTS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav noscript ol optgroup option
    p pre search section select summary table tbody td textarea tfoot th thead title tr ul""".split()
)
INLINE_ELEMENTS = frozenset(
    """a abbr acronym b bdi bdo big cite code del dfn em font i ins kbd mark nobr s samp small span strike strong sub
    time tt u var wbr""".split()
)
VOID_ELEMENTS = frozenset("area base br col embed hr img input link meta source track wbr".split())
HTML_ELEMENTS = (
    BLOCK_ELEMENTS | INLINE_ELEMENTS | VOID_ELEMENTS | set("audio iframe label q script style sup svg video".split())
)


def render_tag(name: str) -> str:
    """Return the whitespace that replaces a start or end tag with this lowercase name."""
    if name in BLOCK_ELEMENTS:
        return BREAK
    if name == "br":
        return "\n"
    return "" if name in INLINE_ELEMENTS else " "


def decode_entity(reference: str) -> str | None:
    """Decode a reference such as `&amp;` or `&#38;`. Return None if HTML defines no such entity."""
    return html.unescape(reference) if reference.startswith("&#") else html5.get(reference[1:])
