"""A drop-in for `nltk.wsd.lesk` that needs no `nltk.download`."""

import threading
from collections.abc import Iterable
from functools import cache

from nltk.corpus.reader.wordnet import Synset

from wordsense.errors import WordsenseError
from wordsense.inventory.nltk_reader import wordnet
from wordsense.lesk.loader import LoadedPipeline, load_pipeline
from wordsense.lesk.options import MAX_K, PipelineOptions, PredictionOptions
from wordsense.lesk.types import Prediction
from wordsense.text.document import Document, Sentence, TargetQuery
from wordsense.text.pos import parse_pos
from wordsense.text.spelling import normalize_form

__all__ = ["lesk", "wordnet"]

_reader_lock = threading.Lock()  # NLTK's reader seeks in shared files
_BEST_SENSE, _ALL_SENSES = PredictionOptions(), PredictionOptions(k=MAX_K)
_SATELLITE, _SATELLITE_KEY_TYPE = "s", "%5:"


def lesk(
    context_sentence: str | Iterable[str],
    ambiguous_word: str,
    pos: str | None = None,
    synsets: Iterable[Synset] | None = None,
    lang: str = "eng",
) -> Synset | None:
    """Pick a word's synset by the extended method.

    Args:
        context_sentence: One sentence, as tokens or as a string.
        ambiguous_word: The word. Its first occurrence is used; if it has none, it is appended to the sentence.
        pos: `n`, `v`, `a`, `r`, or `s` for adjective satellites only.
        synsets: The candidates, instead of the word's own synsets.
        lang: Only `eng` is supported.

    Returns:
        The most probable synset, or None if there is no candidate or the sentence is not English.

    Raises:
        WordsenseError: `pos` or `lang` is invalid, or one of `synsets` is not from WordNet 3.0.
    """
    if lang != "eng":
        raise WordsenseError(f"only English ('eng') is supported, not {lang!r}")
    language, word = _load_pipeline().language, "_".join(ambiguous_word.split()) or "_"
    tokens = language.split_words(context_sentence) if isinstance(context_sentence, str) else context_sentence
    words, query = [str(token) for token in tokens if token], TargetQuery((word,), parse_pos(pos), particles=False)
    if synsets is not None:
        return _choose_synset([each for each in synsets if _has_pos(each, pos)], words, query)
    prediction = _predict_first(words, query, _ALL_SENSES if pos == _SATELLITE else _BEST_SENSE)
    for sense in prediction.senses if prediction else ():
        if pos != _SATELLITE or _SATELLITE_KEY_TYPE in sense.key:
            with _reader_lock:
                return wordnet().synset_from_pos_and_offset(prediction and prediction.pos, sense.offset)
    return None


def _predict_first(words: list[str], query: TargetQuery, options: PredictionOptions) -> Prediction | None:
    pipeline = _load_pipeline()

    def predict(sentence: list[str]) -> Prediction | None:
        documents = [Document("text", [Sentence(sentence)], query=query)]
        return next((prediction for _, prediction, _ in pipeline.predict(documents, options)), None)

    return predict(words) or predict([*words, *filter(None, pipeline.language.split_target(query.words[0])[1])])


def _choose_synset(synsets: list[Synset], words: list[str], query: TargetQuery) -> Synset | None:
    """A synset is scored as the word's sense in it, or else as that of its first lemma."""
    inventory, form = _load_pipeline().inventory, normalize_form(query.words[0])
    names = {form, *inventory.headwords.lemmatize([form])}
    with _reader_lock:
        by_key = {max(each.lemmas(), key=lambda lemma: lemma.name().lower() in names).key(): each for each in synsets}
    by_sense = {}
    for key, synset in by_key.items():
        if (sense := inventory.find_key(key)) < 0:
            raise WordsenseError(f"{key} is not a sense of WordNet 3.0")
        by_sense[sense] = synset
    prediction = _predict_first(words, query._replace(senses=tuple(by_sense)), _BEST_SENSE) if by_sense else None
    return by_sense[inventory.find_key(prediction.senses[0].key)] if prediction and prediction.senses else None


def _has_pos(synset: Synset, pos: str | None) -> bool:
    return synset.pos() == pos if pos == _SATELLITE else not pos or parse_pos(synset.pos()) == parse_pos(pos)


@cache
def _load_pipeline() -> LoadedPipeline:
    return load_pipeline(PipelineOptions())
