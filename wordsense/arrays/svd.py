"""Reduce sparse vectors to dense ones by randomized SVD (Halko, Martinsson and Tropp)."""

from typing import TYPE_CHECKING

import numpy as np

from wordsense.arrays.sparse import SparseRows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_OVERSAMPLING = 16
_POWER_ITERATIONS = 2
_ROWS_PER_BATCH = 8192  # converted to float64 at a time
_RANK_TOLERANCE = 1e-5  # relative to the largest singular value; smaller ones are rounding noise


def to_csr_array(rows: SparseRows, width: int) -> "csr_array":
    from scipy.sparse import csr_array

    return csr_array((rows.values.astype(np.float32), rows.columns, rows.offsets), shape=(len(rows), width))


def compute_projection(matrix: "csr_array", dim: int, power: float) -> np.ndarray:
    """Return the (columns, dim) matrix that maps the rows of `matrix` to U·S^power.

    Dimensions beyond the rank of `matrix` are zero.
    """
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], dim + _OVERSAMPLING), np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis, _ = _orthonormalize(matrix @ (matrix.T @ basis))
    right_vectors, singular_values = _orthonormalize(matrix.T @ basis)
    return right_vectors[:, :dim] * np.maximum(singular_values[:dim], 1e-20) ** (power - 1)


def _orthonormalize(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a tall matrix's left singular vectors and singular values. Its Gram matrix is much faster than QR."""
    gram = np.zeros((matrix.shape[1], matrix.shape[1]))
    for start in range(0, len(matrix), _ROWS_PER_BATCH):
        batch = matrix[start : start + _ROWS_PER_BATCH].astype(float)
        gram += batch.T @ batch
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    singular_values = np.sqrt(np.maximum(eigenvalues[::-1], 0))
    is_significant = singular_values > _RANK_TOLERANCE * singular_values[0]
    reciprocals = np.divide(1, singular_values, out=np.zeros_like(singular_values), where=is_significant)
    return matrix @ (eigenvectors[:, ::-1] * reciprocals).astype(np.float32), singular_values.astype(np.float32)
