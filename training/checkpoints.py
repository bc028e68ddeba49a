"""Save intermediate arrays and trained models."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from wordsense.storage.archive import write_archive

CHECKPOINT_DIRECTORY = Path.home() / ".cache/wordsense-training"


def load_or_compute(path: Path, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """Return the array saved at `path`, first computing and saving it if the file does not exist."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(partial_path := path.with_suffix(".partial.npy"), compute())
        partial_path.replace(path)
    return np.load(path)


def write_trained_archive(path: Path, header: dict[str, object], arrays: dict[str, np.ndarray]) -> None:
    """Write `arrays` with their digest in the header. A new digest invalidates the cache entries built from them."""
    digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays.values())).hexdigest()
    write_archive(path, header | {"digest": digest}, arrays.items())
    print(f"{path.name}: {path.stat().st_size / 1e6:.2f} MB")
