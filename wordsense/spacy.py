"""A spaCy component: `nlp.add_pipe("wordsense")`.

spaCy imports this module for every pipeline that is created, so the rest of wordsense is imported on first use.
"""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from wordsense.errors import WordsenseError, check_choice

if TYPE_CHECKING:
    from wordsense.lesk import Lesk, Prediction, Sense
    from wordsense.text.document import Document, Sentence

SPANS_KEY = "wordsense"
_DATA_EXTENSION = "wordsense_data"  # the extension that holds a token's senses, as plain values that msgpack can save
# The entities that are names, unlike dates, amounts, nationalities and a user's own labels.
_NAME_LABELS = frozenset("PERSON PER ORG GPE LOC FAC PRODUCT EVENT WORK_OF_ART LAW".split())


@Language.factory(
    "wordsense",
    default_config={"method": None, "k": 1, "glossary": None, "wordnet": None, "min_score": 0.0},
    assigns=[f"token._.{_DATA_EXTENSION}", "doc.spans"],
)
def make_wordsense(
    nlp: Language, name: str, method: str | None, k: int, glossary: str | None, wordnet: str | None, min_score: float
) -> "Wordsense":
    if nlp.lang not in ("en", "xx"):
        raise WordsenseError(f"wordsense reads English, and this pipeline's language is {nlp.lang!r}")
    return Wordsense(method, k=k, glossary=glossary, wordnet=wordnet, min_score=min_score)


class Wordsense:
    """Annotates each content word and phrase of a Doc with its senses. docs/spacy.md lists the settings."""

    def __init__(
        self, method: str | None, *, k: int, glossary: str | None, wordnet: str | None, min_score: float
    ) -> None:
        from wordsense.lesk.options import PredictionOptions
        from wordsense.lesk.scorers.registry import METHODS

        if method:
            check_choice("method", method.lower(), METHODS)
        self.method, self.wordnet, self.options = method, wordnet, PredictionOptions(k, min_score=min_score)
        self.glossary = None if glossary is None else Path(glossary).absolute()

    @cached_property
    def lesk(self) -> "Lesk":
        """Loaded on first use, since `from_disk` or `from_bytes` may replace the glossary."""
        from wordsense.lesk import Lesk

        return Lesk(self.method, glossary=self.glossary, wordnet=self.wordnet)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """The settings are in the pipeline's config. The glossary is copied, so that the directory can be moved."""
        if self.glossary and (copy := Path(path).absolute() / self.glossary.name) != self.glossary:
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(self.glossary, copy)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "Wordsense":
        if self.glossary and (copy := Path(path).absolute() / self.glossary.name).exists():
            self.glossary = copy
            self.__dict__.pop("lesk", None)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Return the glossary's content. The settings are in the pipeline's config."""
        return self.glossary.read_bytes() if self.glossary else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Wordsense":
        if self.glossary and data:
            self._glossary_directory = tempfile.TemporaryDirectory()  # removed with this component
            (Path(self._glossary_directory.name) / self.glossary.name).write_bytes(data)
            self.from_disk(self._glossary_directory.name)
        return self

    def __getstate__(self) -> tuple[dict[str, Any], bytes]:
        """A glossary that `from_bytes` restored is in a temporary directory, so a pickle holds its content."""
        state = {name: value for name, value in vars(self).items() if name not in ("lesk", "_glossary_directory")}
        return state, self.to_bytes() if hasattr(self, "_glossary_directory") else b""

    def __setstate__(self, state: tuple[dict[str, Any], bytes]) -> None:
        vars(self).update(state[0])
        self.from_bytes(state[1])

    def _annotate(self, docs: list[Doc]) -> None:
        answers: list[list[Prediction]] = [[] for _ in docs]
        documents = (document for number, doc in enumerate(docs) for document in self._read_documents(doc, number))
        for document, prediction, _ in self.lesk.pipeline.predict(documents, self.options):
            if prediction.senses:
                answers[document.number].append(prediction)
        for doc, predictions in zip(docs, answers, strict=True):
            _store_predictions(doc, predictions)

    def _read_documents(self, doc: Doc, number: int) -> Iterator["Document"]:
        from wordsense.lesk.documents import split_into_passages
        from wordsense.text.document import Document, TargetQuery

        spans = doc.sents if doc.has_annotation("SENT_START") else self._split_sentences(doc)
        sentences = (sentence for sentence in map(_convert_sentence, spans) if sentence.words)
        return split_into_passages(sentences, Document("spacy", query=TargetQuery(), number=number))

    def _split_sentences(self, doc: Doc) -> Iterator[Span]:
        """Split a Doc that has no sentence boundaries, with wordsense's own rules."""
        sentences = self.lesk.pipeline.language.split_sentences([doc.text])
        starts = {sentence.get_text_offsets()[0] for sentence in sentences}
        bounds = [token.i for token in doc if token.i == 0 or token.idx in starts]
        return (doc[start:stop] for start, stop in pairwise([*bounds, len(doc)]))


def _convert_sentence(span: Span) -> "Sentence":
    from wordsense.text.document import Sentence
    from wordsense.text.pos import NAME, OTHER, UNKNOWN_TAG
    from wordsense.text.tagsets import merge_tags

    def get_tag(word: list[Token]) -> int:
        given = merge_tags(word[0].pos_, word[0].tag_) if len(word) == 1 else UNKNOWN_TAG
        is_name = word[0].ent_type_ in _NAME_LABELS and not word[0].is_stop and given != OTHER
        return NAME if is_name else given

    words = _group_words(span)
    spellings = ["".join(token.text for token in word) for word in words]
    return Sentence(spellings, [word[0].idx for word in words], list(map(get_tag, words)))


def _group_words(span: Span) -> list[list[Token]]:
    """Group the tokens of each word: spaCy splits `x-ray` and `#tbt`, whose parts mean something else alone."""
    words: list[list[Token]] = []
    for token in (token for token in span if not token.is_space):
        if words and _are_joined(words[-1][-1], token):
            words[-1].append(token)
        else:
            words.append([token])
    return words


def _are_joined(left: Token, right: Token) -> bool:
    are_adjacent = left.idx + len(left) == right.idx
    return are_adjacent and (left.text in ("-", "#") or (right.text == "-" and left.text[-1].isalnum()))


def _store_predictions(doc: Doc, predictions: list["Prediction"]) -> None:
    for earlier in doc.spans.get(SPANS_KEY, []):
        for token in earlier:
            token._.set(_DATA_EXTENSION, None)
    names = {token.i: name for name in _iterate_names(doc) for token in name}
    spans = {}  # by their tokens: of several words in one token, such as `bank/shore`, the last is kept
    for prediction in predictions:
        span = doc.char_span(
            prediction.start, prediction.end, label=prediction.senses[0].synset, alignment_mode="expand"
        )
        # `Washington` in `Denzel Washington` is not the entity that WordNet has.
        if span is not None and len(span) >= len(names.get(span.start, span)):
            spans[span.start, span.end] = span
            stored = [sense._asdict() for sense in prediction.senses]
            for token in span:
                token._.set(_DATA_EXTENSION, stored)
    doc.spans[SPANS_KEY] = list(spans.values())


def _iterate_names(doc: Doc) -> Iterator[Span]:
    """Yield the entities that are names, without the `the` and `'s` that spaCy includes in them."""
    for entity in doc.ents:
        if entity.label_ in _NAME_LABELS:
            start, end = entity.start + (entity[0].lower_ == "the"), entity.end - (entity[-1].norm_ == "'s")
            yield doc[start:end]


def _get_token_senses(token: Token) -> list["Sense"]:
    from wordsense.lesk import Sense

    def restore(value: Any) -> Any:
        return tuple(value) if isinstance(value, list) else value  # JSON has no tuples

    return [
        Sense(**{name: restore(value) for name, value in each.items()}) for each in token._.get(_DATA_EXTENSION) or ()
    ]


def _get_span_senses(span: Span) -> list["Sense"]:
    """Return the senses of the word or phrase that `span` is; otherwise, in a parsed Doc, those of its root."""
    if len(span) and all(token._.get(_DATA_EXTENSION) == span[0]._.get(_DATA_EXTENSION) for token in span):
        return _get_token_senses(span[0])
    return _get_token_senses(span.root) if len(span) and span.doc.has_annotation("DEP") else []


def _get_best_sense(owner: Token | Span) -> "Sense | None":
    return next(iter(owner._.wordsenses), None)


Token.set_extension(_DATA_EXTENSION, default=None, force=True)
Token.set_extension("wordsenses", getter=_get_token_senses, force=True)
Token.set_extension("wordsense", getter=_get_best_sense, force=True)
Span.set_extension("wordsenses", getter=_get_span_senses, force=True)
Span.set_extension("wordsense", getter=_get_best_sense, force=True)
