"""The Penn Treebank's and Universal Dependencies' tags, mapped to those of `pos.py`."""

from wordsense.text.pos import ADJ, ADV, AUXILIARY, BASE_VERB, NAME, NOUN, OTHER, PARTICLE, UNKNOWN_TAG, VERB

_NAMES = {
    NOUN: "NOUN NN NNS",
    NAME: "PROPN NNP NNPS",
    VERB: "VERB VBD VBG VBN VBZ",
    BASE_VERB: "VB VBP",
    AUXILIARY: "AUX MD",
    ADJ: "ADJ JJ JJR JJS",
    ADV: "ADV RB RBR RBS",
    PARTICLE: "RP",  # Universal PART is `to`, `not` and `'s`, and the older PRT includes those too
    OTHER: """ADP CCONJ CONJ DET INTJ NUM PART PRON PRT PUNCT SCONJ SPACE SYM X
        CC CD DT EX FW IN LS PDT POS PRP PRP$ TO UH WDT WP WP$ WRB ADD AFX GW HYPH NFP _SP
        . , : $ # `` '' ( ) -LRB- -RRB-""",
}
_TAGS = {name: tag for tag, names in _NAMES.items() for name in names.split()}
_REFINED = {(VERB, BASE_VERB), (OTHER, PARTICLE), (ADV, PARTICLE)}


def parse_tag(name: str) -> int:
    """Return the tag for a Penn or Universal tag `name` in any letter case, or UNKNOWN_TAG."""
    return _TAGS.get(name.upper(), UNKNOWN_TAG)


def merge_tags(universal: str, penn: str) -> int:
    """Combine both tags of a word: only Universal tags mark auxiliaries, only Penn's mark base verbs and particles."""
    coarse, fine = parse_tag(universal), parse_tag(penn)
    return fine if coarse == UNKNOWN_TAG or (coarse, fine) in _REFINED else coarse
