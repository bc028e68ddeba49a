"""The results that callers see, and their JSON rows."""

from typing import Any, NamedTuple, NotRequired, TypedDict

from wordsense.text.document import Document, Sentence


class WordSets(NamedTuple):
    """The two sorted sets of words that the classic method compared."""

    context: list[str]
    signature: list[str]


class SenseRow(TypedDict):
    key: str
    synset: str
    offset: int
    definition: str
    lemmas: list[str]
    supersense: str | None
    hypernyms: list[str]
    ili: NotRequired[str]
    score: float
    evidence: NotRequired[list[str]]
    context: NotRequired[list[str]]
    signature: NotRequired[list[str]]


class Sense(NamedTuple):
    """One sense of a target, with its score."""

    key: str
    synset: str
    offset: int
    definition: str
    score: float
    evidence: list[str] | None = None  # with `explain`: the context words that favor it
    lemmas: tuple[str, ...] = ()  # the synset's words: this one and its synonyms
    supersense: str | None = None
    hypernyms: tuple[str, ...] = ()  # the synsets that it is directly a kind or an instance of
    ili: str | None = None  # its id in the Interlingual Index
    word_sets: WordSets | None = None  # with `explain` and the classic method

    def row(self) -> SenseRow:
        """Return the fields as `--format json` prints them."""
        return {
            "key": self.key,
            "synset": self.synset,
            "offset": self.offset,
            "definition": self.definition,
            "lemmas": list(self.lemmas),
            "supersense": self.supersense,
            "hypernyms": list(self.hypernyms),
            **({"ili": self.ili} if self.ili else {}),
            "score": self.score,
            **({} if self.evidence is None else {"evidence": self.evidence}),
            **(self.word_sets._asdict() if self.word_sets else {}),
        }


class PredictionRow(TypedDict):
    word: str
    lemma: str
    pos: str | None
    sentence: int
    index: int
    start: int
    end: int
    senses: list[SenseRow]
    candidates: int
    problem: str | None
    id: str
    source: str
    line: int | None
    row: int | None
    row_id: Any
    text: str


class Prediction(NamedTuple):
    """One target word or phrase, with its best senses or the reason that it has none."""

    word: str  # as it is written
    lemma: str
    pos: str | None
    sentence: int  # index in the text
    index: int  # of its first token in the sentence
    start: int  # character offsets in the input
    end: int
    senses: list[Sense]  # best first
    candidates: int  # how many senses there were to choose from
    problem: str | None  # why `senses` is empty
    id: str
    source: str
    context: Sentence | None
    text: str = ""  # the sentence
    text_start: int = 0  # offset of `word` in `text`
    line: int | None = None  # in a file, from 1
    row_number: int | None = None  # in a table, from 0
    row_id: Any = None

    @classmethod
    def from_problem(cls, problem: str, word: str = "") -> Prediction:
        """Return a prediction that has no position in any text."""
        return cls(word, word, None, -1, -1, -1, -1, [], 0, problem, "", "text", None)

    def row(self) -> PredictionRow:
        """Return the fields as `--format json` prints them."""
        return {
            "word": self.word,
            "lemma": self.lemma,
            "pos": self.pos,
            "sentence": self.sentence,
            "index": self.index,
            "start": self.start,
            "end": self.end,
            "senses": [sense.row() for sense in self.senses],
            "candidates": self.candidates,
            "problem": self.problem,
            "id": self.id,
            "source": self.source,
            "line": self.line,
            "row": self.row_number,
            "row_id": self.row_id,
            "text": self.text,
        }

    def split_text(self) -> tuple[str, str, str]:
        """Return the sentence before the word, the word, and the sentence after it."""
        return self.text[: self.text_start], self.word, self.text[self.text_start + len(self.word) :]


class EntryRow(TypedDict):
    lemma: str
    pos: str
    key: str
    synset: str
    offset: int
    definition: str
    examples: list[str]
    lemmas: list[str]
    supersense: str | None
    hypernyms: list[str]
    ili: NotRequired[str]
    tagged: int


class Entry(NamedTuple):
    """One dictionary sense of a word. Fields that `Sense` has too mean the same."""

    lemma: str
    pos: str
    key: str
    synset: str
    offset: int
    definition: str
    examples: tuple[str, ...]
    lemmas: tuple[str, ...]
    supersense: str | None
    hypernyms: tuple[str, ...]
    ili: str | None
    tagged: int  # how often it was sense-tagged in the inventory's corpus

    def row(self) -> EntryRow:
        """Return the fields as `--format json` prints them."""
        return {
            "lemma": self.lemma,
            "pos": self.pos,
            "key": self.key,
            "synset": self.synset,
            "offset": self.offset,
            "definition": self.definition,
            "examples": list(self.examples),
            "lemmas": list(self.lemmas),
            "supersense": self.supersense,
            "hypernyms": list(self.hypernyms),
            **({"ili": self.ili} if self.ili else {}),
            "tagged": self.tagged,
        }


class Passage(NamedTuple):
    """Consecutive sentences with their predictions, including sentences that have none."""

    document: Document
    predictions: list[Prediction]
    paragraph_starts: list[bool]  # whether each sentence starts a paragraph
    are_probabilities: bool
