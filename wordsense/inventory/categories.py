"""The names of WordNet's lexicographer files (supersenses), indexed by file number."""

_NOUN_CATEGORIES = """Tops act animal artifact attribute body cognition communication event feeling food group
    location motive object person phenomenon plant possession process quantity relation shape state substance time"""
_VERB_CATEGORIES = """body change cognition communication competition consumption contact creation emotion motion
    perception possession social stative weather"""

CATEGORIES = (
    "adj.all",
    "adj.pert",
    "adv.all",
    *(f"noun.{name}" for name in _NOUN_CATEGORIES.split()),
    *(f"verb.{name}" for name in _VERB_CATEGORIES.split()),
    "adj.ppl",
)
