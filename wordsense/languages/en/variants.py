"""Spelling variants: British and American, and open, hyphenated or closed compounds."""

import re

_REWRITE_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"(?<=..)our": "or",
        r"(?<=...)an(?=t$|ce$|cy$)": "en",
        r"(?<=..)(en|ti)ce": r"\1se",
        r"(?<=...)ine$": "in",
        r"(?<=...)ah$": "a",
        r"(?<=..[iy])s(?=e|ing|ation|able)": "z",
        r"(?<=[^aeiou])re(?=s?$)": "er",
        r"[ao]e(?=.)": "e",
        r"ogue$": "og",
        r"mme$": "m",
        r"e(?=ment|able|ing)": "",
        r"^[ei](?=[nm][bcdfpqt])": "i",
        r"ph": "f",
        r"(?<=...)ey$": "y",
        r"(?<=..)(.)\1": r"\1",
    }.items()
]
_VARIANT_PAIRS = """grey gray, plough plow, mould mold, moult molt, smoulder smolder, sceptic skeptic, cheque check,
    chequer checker, tyre tire, kerb curb, gaol jail, draught draft, disc disk, axe ax, cosy cozy, pyjama pajama,
    aluminium aluminum, aeroplane airplane, moustache mustache, jewellery jewelry, okay ok, okeh ok, okey ok,
    advisor adviser, artefact artifact, despatch dispatch, doughnut donut, manoeuvre maneuver, speciality specialty,
    blonde blond, though tho, through thru, allright alright, towards toward, wards ward, tonne ton, racquet racket,
    omelette omelet, cigarette cigaret, yoghurt yogurt, barbeque barbecue, exion ection, shew show,
    baulk balk, forego forgo, reenforce reinforce, supercede supersede, spacial spatial, negociate negotiate,
    goodbye goodby, embassador ambassador, serjeant sergeant, cocoanut coconut, alinement alignment, duffle duffel"""
_STANDARD_SPELLINGS = dict(map(str.split, _VARIANT_PAIRS.split(",")))
_VARIANT_PATTERN = re.compile("|".join(_STANDARD_SPELLINGS))


def get_spelling_key(lemma: str) -> str:
    """Return a key that is equal for variants such as `colour` and `color`. The key need not be a word."""
    key = _VARIANT_PATTERN.sub(lambda match: _STANDARD_SPELLINGS[match[0]], re.sub(r"[-_ .']", "", lemma.lower()))
    for pattern, replacement in _REWRITE_RULES:
        key = pattern.sub(replacement, key)
    return key
