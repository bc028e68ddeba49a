"""The four parts of speech that have senses, and the tagger's tag set."""

from wordsense.errors import check_choice

NOUN, VERB, ADJ, ADV = PARTS_OF_SPEECH = range(4)
ANY_POS = -1
POS_LETTERS = "nvar"
POS_NAMES = ("noun", "verb", "adjective", "adverb")
POS_BY_NAME: dict[str, int] = {
    name: pos
    for pos, names in {NOUN: "n noun", VERB: "v verb", ADJ: "a s adj adjective", ADV: "r adv adverb"}.items()
    for name in names.split()
}

# The first four tags are the parts of speech, where VERB is an inflected verb. OTHER is a function word.
BASE_VERB, NAME, AUXILIARY, OTHER, PARTICLE = range(4, 9)
TAG_COUNT = 9
UNKNOWN_TAG = -1
POS_OF_TAG = (NOUN, VERB, ADJ, ADV, VERB, NOUN, VERB, ANY_POS, ANY_POS)


def parse_pos(name: str | None) -> int | None:
    """Return the part of speech called `name`, or None if `name` is empty."""
    if not name:
        return None
    check_choice("pos", name.lower(), POS_BY_NAME)
    return POS_BY_NAME[name.lower()]


def get_pos_probabilities(tag_probabilities: list[float]) -> tuple[float, float, float, float]:
    """Sum a token's tag probabilities by part of speech. The remainder is for function words and auxiliaries."""
    p = tag_probabilities
    return p[NOUN] + p[NAME], p[VERB] + p[BASE_VERB], p[ADJ], p[ADV]
