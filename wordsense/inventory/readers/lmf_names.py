"""Map WN-LMF's tags, relation types, verb frames and ids to their WNDB equivalents."""

import re

from wordsense.text.pos import NOUN, POS_BY_NAME

POS_BY_LMF_TAG = POS_BY_NAME | {"e": NOUN}  # `e` is a proper noun

# Relation types without a WNDB pointer symbol are ignored.
POINTER_SYMBOLS = {
    "hypernym": "@", "instance_hypernym": "@i", "hyponym": "~", "instance_hyponym": "~i",
    "holo_member": "#m", "holo_substance": "#s", "holo_part": "#p",
    "mero_member": "%m", "mero_substance": "%s", "mero_part": "%p",
    "domain_topic": ";c", "domain_region": ";r", "exemplifies": ";u",
    "has_domain_topic": "-c", "has_domain_region": "-r", "is_exemplified_by": "-u",
    "antonym": "!", "attribute": "=", "derivation": "+", "entails": "*", "causes": ">",
    "also": "^", "similar": "&", "participle": "<", "pertainym": "\\",
}  # fmt: skip
VERB_GROUP_SYMBOL = "$"  # the symbol for `similar` between verbs
# Between senses, these label a word's usage ("British spelling") and do not apply to its synset.
USAGE_RELATIONS = ("exemplifies", "is_exemplified_by")

# WordNet's verb frames, numbered from 1. `V` abbreviates `----s`.
_FRAMES = """Something V, Somebody V, It is ----ing, Something is ----ing PP, Something V something Adjective/Noun,
    Something V Adjective/Noun, Somebody V Adjective, Somebody V something, Somebody V somebody, Something V somebody,
    Something V something, Something V to somebody, Somebody V on something, Somebody V somebody something,
    Somebody V something to somebody, Somebody V something from somebody, Somebody V somebody with something,
    Somebody V somebody of something, Somebody V something on somebody, Somebody V somebody PP,
    Somebody V something PP, Somebody V PP, Somebody's (body part) V, Somebody V somebody to INFINITIVE,
    Somebody V somebody INFINITIVE, Somebody V that CLAUSE, Somebody V to somebody, Somebody V to INFINITIVE,
    Somebody V whether INFINITIVE, Somebody V somebody into V-ing something, Somebody V something with something,
    Somebody V INFINITIVE, Somebody V VERB-ing, It V that CLAUSE, Something V INFINITIVE"""
_FRAME_NUMBERS = {frame.strip(): number for number, frame in enumerate(_FRAMES.split(","), 1)}
# Open English WordNet adds these special cases of one WordNet frame.
_FRAME_NUMBERS |= {
    f"Somebody V {phrase}": _FRAME_NUMBERS["Somebody V PP"]
    for phrase in ("at something", "for something", "on somebody", "out of somebody")
}

# The suffix of `oewn-last__5.00.00.dying.00`: ss_type, lex_filenum, lex_id, head_word and head_id. See senseidx(5).
_SENSE_KEY_PATTERN = re.compile(r"__(\d)\.(\d\d)\.(\d\d)\.(.*)\.(\d*)$")
_OFFSET_PATTERN = re.compile(r"-(\d{8})-[nvasre]$")
_ESCAPES = {
    "-ap-": "'", "-sl-": "/", "-ex-": "!", "-cm-": ",", "-cn-": ":", "-pl-": "+", "-lb-": "(", "-rb-": ")", "-sp-": "_",
}  # fmt: skip
_ESCAPE_PATTERN = re.compile("|".join(_ESCAPES))


def get_frame_bit(frame: str) -> int:
    """Return the bit of `frame` in `Synset.frames`, or 0 if WordNet has no such frame."""
    number = _FRAME_NUMBERS.get(frame.replace("----s", "V"))
    return 1 << number if number else 0


def decode_sense_key(lemma: str, sense_id: str) -> str:
    """Return the sense key encoded in `sense_id`, or else the id in lower case.

    The key's lemma is taken from `lemma`, because its escaping in ids is ambiguous and varies between editions.
    """
    if not (match := _SENSE_KEY_PATTERN.search(sense_id)):
        return sense_id.lower()
    synset_type, category, lexical_id, head, head_id = match.groups()
    head = _ESCAPE_PATTERN.sub(lambda escape: _ESCAPES[escape[0]], head)
    return f"{lemma}%{synset_type}:{category}:{lexical_id}:{head}:{head_id}".lower()


def parse_offset(synset_id: str) -> int:
    """Return the offset in an id such as `oewn-07413627-n`, or 0 if it has none."""
    return int(match[1]) if (match := _OFFSET_PATTERN.search(synset_id)) else 0
