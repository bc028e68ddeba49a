"""Occurrences of words with both a method's probabilities and gold senses, for fitting and checking `lesk usage`."""

import hashlib
import json
import lzma
import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import batched, islice
from pathlib import Path
from typing import NamedTuple

from training.checkpoints import CHECKPOINT_DIRECTORY
from training.corpus import split_semcor
from wordsense.lesk import Lesk, Prediction, Query
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.corpora.registry import read_labeled_documents
from wordsense.statistics import SenseCounter, ShareEstimate
from wordsense.storage.files import DATA_DIRECTORY

TRAINED_METHODS = ("extended", "neural", "neural-large")
DEVELOPMENT_CORPORA = ("semcor", "semeval2007", "definitions")
ALL_SENSES = 1000  # the largest `k`
PASSAGE_LENGTH = 5000  # characters; about 1,000 tokens
GLOSS_BLOCK_SIZE, GLOSS_BLOCK_STEP = 40, 16  # every 16th block of 40 adjacent definitions, which share a topic
# The WordNet senses that correspond to the labels in senseval.zip (model-labelled).
SENSEVAL_KEYS = {
    "HARD1": "hard%3:00:06::",
    "HARD2": "hard%3:00:02::",
    "HARD3": "hard%3:00:01::",
    "interest_1": "interest%1:09:00::",
    "interest_2": "interest%1:07:02::",
    "interest_3": "interest%1:04:01::",
    "interest_4": "interest%1:07:01::",
    "interest_5": "interest%1:21:03::",
    "interest_6": "interest%1:21:00::",
    "cord": "line%1:06:00::",
    "division": "line%1:09:00::",
    "formation": "line%1:14:01:: line%1:14:03::",
    "phone": "line%1:06:07::",
    "product": "line%1:06:08::",
    "text": "line%1:10:02::",
    "SERVE2": "serve%2:42:03::",
    "SERVE6": "serve%2:41:00::",
    "SERVE10": "serve%2:34:00:: serve%2:34:01::",
    "SERVE12": "serve%2:33:00::",
}
SENSEVAL_STEP = 3  # every third instance leaves 790 to 1,460 uses of each word


class GoldSpan(NamedTuple):
    start: int  # character offsets
    end: int
    lemma: str
    keys: list[str]


class LabeledText(NamedTuple):
    group: str  # the document, or the lexicographer file of a definition
    text: str
    spans: list[GoldSpan]


class LabeledUse(NamedTuple):
    group: str
    text_index: int
    start: int
    word: str  # what the occurrence is counted under
    senses: list[tuple[str, str | None, float]]  # (synset, supersense, probability), most probable first
    keys: list[str]  # gold


class Observation(NamedTuple):
    """A labelled use at one level: its senses are synsets or supersenses."""

    group: str
    passage: tuple[int, int]
    probabilities: dict[str, float]
    predicted: str
    gold: str  # the predicted sense if the annotators accept it, or else their first


class LabeledShare(NamedTuple):
    """A row of a usage report, with the number of uses that the annotators gave its sense."""

    estimate: ShareEstimate
    gold_count: int


def convert_to_raw_texts(documents: Iterable[LabeledDocument]) -> Iterator[LabeledText]:
    """Join tokens with spaces and drop the tags. Unconnected sentences become separate texts."""
    for index, (document, keys) in enumerate(documents):
        texts = [" ".join(sentence.words) for sentence in document.sentences]
        spans: list[list[GoldSpan]] = [[] for _ in texts]
        for target, field in zip(document.targets, keys, strict=True):
            words = document.sentences[target.sentence].words
            start = sum(len(word) + 1 for word in words[: target.position])
            end = start + len(" ".join(words[target.position : target.position + target.length]))
            spans[target.sentence].append(GoldSpan(start, end, target.lemma.lower(), _split_keys(field)))
        sentences = [LabeledText(str(index), *pair) for pair in zip(texts, spans, strict=True)]
        yield from [_concatenate(sentences)] if document.connected else sentences


def _split_keys(field: str) -> list[str]:
    """SemCor abbreviates two keys as `have%2:40:04::;2:40:00::`."""
    keys = re.split(r"[,;\s]+", field.strip())
    lemma, separator, _ = keys[0].partition("%")
    return [key if "%" in key or not separator else f"{lemma}%{key}" for key in keys]


def _concatenate(sentences: list[LabeledText]) -> LabeledText:
    spans, offset = [], 0
    for sentence in sentences:
        spans += [span._replace(start=span.start + offset, end=span.end + offset) for span in sentence.spans]
        offset += len(sentence.text) + 1
    return LabeledText(sentences[0].group, " ".join(sentence.text for sentence in sentences), spans)


def read_tagged_definitions(data: Path) -> Iterator[LabeledText]:
    """Yield a sample of WordNet's definitions with Princeton's manual sense tags."""
    with lzma.open(data / "glosses/glosstag.jsonl.xz", "rt", encoding="utf-8") as lines:
        for block in islice(batched(lines, GLOSS_BLOCK_SIZE, strict=False), 0, None, GLOSS_BLOCK_STEP):
            yield from (text for text in map(_parse_definition, block) if text.spans)


def _parse_definition(line: str) -> LabeledText:
    gloss, text, spans = json.loads(line), "", []
    for token in gloss["tokens"]:
        if token["kind"] == ["def"] and token["action"] == "close":  # the examples that follow are training data
            break
        if form := token.get("form"):
            if token.get("tag") == "man" and token["kind"] == ["wf"] and (keys := token.get("senses")):
                spans.append(GoldSpan(len(text), len(text) + len(form), keys[0].partition("%")[0], keys))
            text += form + token.get("sep", " ")
    return LabeledText(gloss["doc_id"], text, spans)


def predict_raw_uses(lesk: Lesk, texts: Iterable[LabeledText]) -> Iterator[LabeledUse]:
    """Search raw text for each labelled word, as `lesk usage` does: the model finds lemmas, POS and phrases."""
    texts = list(texts)
    targets = [sorted({span.lemma for span in text.spans if "_" not in span.lemma}) for text in texts]
    searches = [(text, words) for text, words in zip(texts, targets, strict=True) if words]
    results = lesk.predict_batch([Query(text.text, words) for text, words in searches], k=ALL_SENSES)
    for text_index, ((text, words), predictions) in enumerate(zip(searches, results, strict=True)):
        spans = {offset: span for span in text.spans for offset in range(span.start, span.end)}
        for prediction in predictions:
            if prediction.senses and (span := spans.get(prediction.start)):
                lemmas = [span.lemma, prediction.lemma, prediction.lemma.partition("_")[0]]
                word = next((lemma for lemma in lemmas if lemma in words), prediction.lemma)
                yield LabeledUse(text.group, text_index, prediction.start, word, _list_senses(prediction), span.keys)


def predict_marked_uses(lesk: Lesk, corpus: Path) -> Iterator[LabeledUse]:
    """Score the targets that `corpus` marks, whose spans, lemmas and POS are given."""
    documents = enumerate(read_labeled_documents(corpus, None, "utf-8"))
    gold = [(index, field) for index, (_, keys) in documents for field in keys]
    for prediction, (index, field) in zip(lesk.predict_files(corpus, k=ALL_SENSES, jobs=1), gold, strict=True):
        if prediction.senses:
            word = f"{prediction.lemma}.{prediction.pos}"
            yield LabeledUse(str(index), index, prediction.start, word, _list_senses(prediction), _split_keys(field))


def predict_senseval_uses(lesk: Lesk, data: Path) -> Iterator[LabeledUse]:
    """Yield uses of `hard`, `interest`, `line` and `serve`, except in phrases, for which the corpus has no labels."""
    texts = []
    for text in islice(_read_raw_texts(data / "nltk_data/corpora/senseval.zip"), 0, None, SENSEVAL_STEP):
        spans = [span._replace(keys=SENSEVAL_KEYS[span.keys[0]].split()) for span in text.spans]
        texts.append(text._replace(spans=spans))
    for use in predict_raw_uses(lesk, texts):
        if use.senses[0][0] in {entry.synset for entry in lesk.senses(use.word)}:
            yield use


def _list_senses(prediction: Prediction) -> list[tuple[str, str | None, float]]:
    return [(sense.synset, sense.supersense, sense.score) for sense in prediction.senses]


def _read_raw_texts(corpus: Path) -> Iterator[LabeledText]:
    return convert_to_raw_texts(read_labeled_documents(corpus, None, "utf-8"))


CORPORA: dict[str, Callable[[Lesk, Path], Iterable[LabeledUse]]] = {
    "semcor": lambda lesk, data: predict_raw_uses(lesk, convert_to_raw_texts(split_semcor(data)[1])),
    "semeval2007": lambda lesk, data: predict_raw_uses(lesk, _read_raw_texts(data / "wsd/semeval2007.data.xml")),
    "definitions": lambda lesk, data: predict_raw_uses(lesk, read_tagged_definitions(data)),
    "senseval": predict_senseval_uses,
    "ALL": lambda lesk, data: predict_raw_uses(lesk, _read_raw_texts(data / "wsd/ALL.data.xml")),
    "ALL-marked": lambda lesk, data: predict_marked_uses(lesk, data / "wsd/ALL.data.xml"),
}


@cache
def load_uses(method: str, corpus: str, data: Path) -> list[LabeledUse]:
    """Return the uses in one of `CORPORA`, cached until `weights.json` changes, as it does after any training."""
    digest = hashlib.sha256((DATA_DIRECTORY / "weights.json").read_bytes()).hexdigest()[:8]
    path = CHECKPOINT_DIRECTORY / f"uses-{method}-{corpus}-{digest}.pickle"
    if not path.exists():
        uses = list(CORPORA[corpus](Lesk(method), data))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(uses))
    return pickle.loads(path.read_bytes())


@cache
def _load_dictionary() -> Lesk:
    return Lesk("classic")


@cache
def _resolve_key(key: str, level: str) -> str | None:
    """Return the synset or supersense of `key`, or None if WordNet 3.0 lacks it."""
    entries = _load_dictionary().senses(key) if "%" in key else []
    return next((entry.synset if level == "sense" else entry.supersense for entry in entries), None)


def _is_compound(key: str) -> bool:
    lemma, _, suffix = key.partition("%")
    return "_" in lemma and not suffix.startswith("2")  # 2 is a verb


@cache
def load_observations(method: str, corpus: str, level: str, data: Path) -> dict[str, list[Observation]]:
    """Return each word's observations, in text order."""
    observations = defaultdict(list)
    for use in load_uses(method, corpus, data):
        gold = [sense for key in use.keys if (sense := _resolve_key(key, level))]
        probabilities: dict[str, float] = defaultdict(float)
        for synset, supersense, probability in use.senses:
            probabilities[(level == "supersense" and supersense) or synset] += probability
        # The label of `pulmonary artery` does not say which sense `artery` has by itself.
        is_inside_compound = _is_compound(use.keys[0]) and all(
            synset != _resolve_key(use.keys[0], "sense") for synset, _, _ in use.senses
        )
        if gold and not is_inside_compound:
            predicted = max(probabilities, key=probabilities.__getitem__)
            passage = use.text_index, use.start // PASSAGE_LENGTH
            label = predicted if predicted in gold else gold[0]
            observations[use.word].append(Observation(use.group, passage, probabilities, predicted, label))
    return observations


def count_observations(observations: Iterable[Observation]) -> SenseCounter[str]:
    counter = SenseCounter[str]()
    for observation in observations:
        counter.add_use(observation.passage, observation.predicted, observation.probabilities.items())
    return counter


def list_shares(words: dict[str, list[Observation]], per_group: bool) -> list[LabeledShare]:
    """Return the rows that `lesk usage` prints for the whole corpus or, with `per_group`, for each group in it."""
    samples = defaultdict(list)
    for word, observations in words.items():
        for observation in observations:
            samples[word, observation.group if per_group else None].append(observation)
    shares = []
    for sample in samples.values():
        counter, gold_counts = count_observations(sample), Counter(observation.gold for observation in sample)
        shares += [LabeledShare(counter.estimate_share(sense), gold_counts[sense]) for sense in counter.counts]
    return shares


def list_development_shares(method: str, level: str, data: Path) -> list[LabeledShare]:
    """Each corpus counts both whole and by group, since users' texts range from mixed to single-topic."""
    corpora = [load_observations(method, corpus, level, data) for corpus in DEVELOPMENT_CORPORA]
    return [share for words in corpora for per_group in (False, True) for share in list_shares(words, per_group)]
