"""The methods by name, and the options that each accepts. It imports no scorer, so `--help` stays fast."""

from typing import NamedTuple

from wordsense.errors import WordsenseError, check_choice
from wordsense.lesk.features.encoder.spec import MINILM, MPNET, EncoderSpec
from wordsense.lesk.options import ConfidenceThresholds, PipelineOptions

CLASSIC, DEFAULT_METHOD = "classic", "extended"


class Preset(NamedTuple):
    """A configuration of the log-linear scorer. `data/weights.json` has its weights under the method's name."""

    encoder: EncoderSpec | None = None
    thresholds: ConfidenceThresholds = ConfidenceThresholds()


_NEURAL_THRESHOLDS = ConfidenceThresholds(
    word=0.8, sentence_initial=0.8, name=0.93, title_case=0.985, compound=0.5, phrase=0.75
)
PRESETS = {
    DEFAULT_METHOD: Preset(),
    "neural": Preset(MINILM, _NEURAL_THRESHOLDS),
    "neural-large": Preset(MPNET, _NEURAL_THRESHOLDS),
}
# The options that only some methods accept.
METHOD_OPTIONS = {CLASSIC: ("context", "signature", "window", "similarity", "stopwords")} | {
    name: ("neural_base",) if preset.encoder else () for name, preset in PRESETS.items()
}
METHODS = tuple(METHOD_OPTIONS)


def resolve_method(options: PipelineOptions) -> str:
    """Return `options.method`. By default it is `extended`, or `classic` if one of that method's options is given."""
    given = [name for name, value in options._asdict().items() if value is not None]
    method = (options.method or (DEFAULT_METHOD if set(given).isdisjoint(METHOD_OPTIONS[CLASSIC]) else CLASSIC)).lower()
    check_choice("method", method, METHODS)
    for option in given:
        owners = [name for name, accepted in METHOD_OPTIONS.items() if option in accepted]
        if owners and method not in owners:
            raise WordsenseError(f"{option.replace('_', '-')} is an option of the {owners[0]} method, not of {method}")
    return method
