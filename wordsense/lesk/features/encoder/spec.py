"""The pretrained base models of the neural methods. The package ships only weight deltas relative to them."""

from pathlib import Path
from typing import NamedTuple

from wordsense.errors import InputError

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"


class EncoderSpec(NamedTuple):
    """A base model, pinned to one revision of a Hugging Face repository."""

    name: str  # of the method
    repository: str
    revision: str
    sha256: str  # of the WEIGHTS file
    license: str

    @property
    def trained(self) -> str:
        """The name of the file in data/ that has the weight deltas."""
        return f"{self.name}.npz"

    def fetch_base_file(self, name: str, directory: Path | None = None) -> Path:
        """Return the path of the base model's file `name`, in `directory` or else from the Hugging Face Hub.

        Raises:
            WordsenseError: `directory` lacks the file, or the download failed.
        """
        if directory is not None:
            if not (path := directory / name).is_file():
                raise InputError(directory, None, f"has no {name}; it should be a copy of {self.repository}")
            return path
        from wordsense.storage.hub import fetch_model_file

        remedy = (
            f"retry with 'wordsense data fetch {self.name}', "
            f"or pass --neural-base with a directory that contains {WEIGHTS} and {TOKENIZER}"
        )
        return fetch_model_file(self.repository, self.revision, name, remedy)


MINILM = EncoderSpec(
    "neural",
    "sentence-transformers/all-MiniLM-L12-v2",
    "a50ef00143b4d5391434df20ae11632588ac25be",
    "d2d541e5f101695ae495eacd867a8d025ecfe8f9674fb23aa6cf93cdb60a5542",
    "Apache 2.0",
)
MPNET = EncoderSpec(
    "neural-large",
    "sentence-transformers/all-mpnet-base-v2",
    "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
    "Apache 2.0",
)
ENCODERS = {spec.name: spec for spec in [MINILM, MPNET]}
