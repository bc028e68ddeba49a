"""Fast JSON encoding of predictions: the output of `json.dumps(prediction.row())`, with repeated parts cached."""

import json
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring_ascii as quote
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # importing these would load numpy at start-up
    from wordsense.lesk.types import Prediction, Sense

encode_json = json.JSONEncoder(check_circular=False).encode
_MAX_CACHED_SENSES = 50_000


def encode_predictions(predictions: Iterable[Prediction], suffix: str, sense_prefixes: dict[str, str]) -> Iterator[str]:
    """Yield a JSON object for each prediction.

    Args:
        predictions: The predictions to encode.
        suffix: The end of each object: any extra fields, then the closing brace.
        sense_prefixes: A cache that the caller keeps between calls. It maps a sense key to the sense's JSON up to
            the value of `score`, which is the last field unless the sense has evidence.
    """

    def encode_sense(sense: Sense) -> str:
        if sense.evidence is not None:
            return encode_json(sense.row())
        if not (prefix := sense_prefixes.get(sense.key)):
            if len(sense_prefixes) > _MAX_CACHED_SENSES:
                sense_prefixes.clear()
            prefix = sense_prefixes[sense.key] = encode_json(sense.row()).rpartition(" ")[0]
        return f"{prefix} {sense.score!r}}}"

    context, source, sentence_fields = None, "", ""
    for prediction in predictions:
        if prediction.context is None or prediction.context is not context:
            context, source = prediction.context, quote(prediction.source)
            row = "null" if prediction.row_number is None else prediction.row_number
            row_id = "null" if prediction.row_id is None else encode_json(prediction.row_id)
            sentence_fields = f'"row": {row}, "row_id": {row_id}, "text": {quote(prediction.text)}{suffix}'
        yield (
            f'{{"word": {quote(prediction.word)}, "lemma": {quote(prediction.lemma)}, '
            f'"pos": {quote(prediction.pos) if prediction.pos else "null"}, '
            f'"sentence": {prediction.sentence}, "index": {prediction.index}, '
            f'"start": {prediction.start}, "end": {prediction.end}, '
            f'"senses": [{", ".join(map(encode_sense, prediction.senses))}], "candidates": {prediction.candidates}, '
            f'"problem": {quote(prediction.problem) if prediction.problem else "null"}, '
            f'"id": {quote(prediction.id)}, "source": {source}, "line": {prediction.line or "null"}, {sentence_fields}'
        )
