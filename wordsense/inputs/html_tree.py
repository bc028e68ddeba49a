"""Track which HTML elements are open, including those whose end tags are optional."""

from collections import defaultdict

from wordsense.inputs.elements import BLOCK_ELEMENTS

_SCOPE = "caption iframe noscript object table td template th"
_TABLE_SCOPE = "table template"
_TABLE_SECTIONS = "caption colgroup tbody tfoot thead"
_LIST_SCOPE = f"{_SCOPE} article aside blockquote details dl fieldset figure footer form header menu nav ol section ul"
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_ALLOWED_IN_PARAGRAPH = frozenset("body button head html noscript optgroup option select textarea title".split())

# Each rule is (start tags, elements, boundaries): one of the start tags closes the open elements, unless one of the
# boundaries is open inside them.
_IMPLIED_END_RULES = [
    (frozenset(start_tags.split()), elements.split(), boundaries.split())
    for start_tags, elements, boundaries in [
        (" ".join(BLOCK_ELEMENTS - _ALLOWED_IN_PARAGRAPH), "p", f"{_SCOPE} button select"),
        ("li", "li", _LIST_SCOPE),
        ("dd dt", "dd dt", _LIST_SCOPE),
        ("option", "option", "datalist select"),
        ("optgroup hr", "optgroup option", "datalist select"),
        ("rp rt", "rp rt", "ruby"),
        ("td th", "caption colgroup td th", _TABLE_SCOPE),
        ("tr", "caption colgroup td th tr", _TABLE_SCOPE),
        (_TABLE_SECTIONS, f"{_TABLE_SECTIONS} td th tr", _TABLE_SCOPE),
    ]
]
OPTIONAL_END_TAGS = frozenset(name for _, elements, _ in _IMPLIED_END_RULES for name in elements)


class OpenElements:
    """The stack of open elements. Each operation takes amortized constant time, whatever the nesting depth."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._depths_by_name: defaultdict[str, list[int]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._names)

    def push(self, name: str) -> None:
        self._depths_by_name[name].append(len(self._names))
        self._names.append(name)

    def close_implied_by(self, start_tag: str) -> None:
        """Close the elements whose end tags may be omitted before `start_tag`."""
        for start_tags, elements, boundaries in _IMPLIED_END_RULES:
            if start_tag not in start_tags:
                continue
            for name in elements:
                depth = self._find_innermost(name)
                if depth >= 0 and depth >= max(map(self._find_innermost, boundaries)):
                    self._truncate(depth)

    def close(self, end_tag: str) -> None:
        """Close the innermost element that `end_tag` matches, if any, and every element inside it."""
        is_heading = end_tag in _HEADINGS  # `</h2>` also closes `<h1>`
        depth = max(map(self._find_innermost, _HEADINGS)) if is_heading else self._find_innermost(end_tag)
        if depth >= 0:
            self._truncate(depth)

    def _find_innermost(self, name: str) -> int:
        """Return the index in the stack of the innermost element with this name, or -1 if none is open."""
        depths = self._depths_by_name.get(name)
        return depths[-1] if depths else -1

    def _truncate(self, depth: int) -> None:
        while len(self._names) > depth:
            self._depths_by_name[self._names.pop()].pop()
