"""The interface of the MLP and the encoders: each embeds targets and senses in one vector space."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

import numpy as np

from wordsense.lesk.batch import Batch


class Embeddings(NamedTuple):
    """An embedder's output for each target."""

    vectors: np.ndarray  # of unit length
    tag_logits: np.ndarray  # [target, tag]
    phrase_log_odds: np.ndarray  # that its words are meant as one phrase
    modernity: np.ndarray | None = None  # the probability that its text is present-day writing; only the MLP has it


# For a target: each content word of its context, with the vector that the target would have without that word.
type Ablation = Callable[[int], dict[str, np.ndarray]]
type EmbeddingsByName = Mapping[str, Embeddings]


class Embedder(Protocol):
    name: str
    synsets: np.ndarray  # the bundled WordNet's synsets that have a vector: those with an ambiguous lemma
    synset_vectors: np.ndarray  # their unit vectors

    @property
    def fingerprint(self) -> str:
        """Changes with anything that changes the vectors."""

    def embed(self, batch: Batch) -> Embeddings: ...

    def prepare_ablation(self, batch: Batch) -> Ablation: ...
