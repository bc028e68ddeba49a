"""Pack windows of word pieces into rows of equal length, so that training needs almost no padding."""

from typing import NamedTuple

import numpy as np
import torch

from training.encoder.device import to_device
from wordsense.arrays.ragged import Ragged
from wordsense.lesk.features.encoder.windows import MAX_WINDOW_LENGTH

ROW_LENGTH, ROWS_PER_STEP = MAX_WINDOW_LENGTH + 2, 16

type Rows = list[list[int]]  # the windows in each row


class PackedBatch(NamedTuple):
    """One step's input. The tensors are [ROWS_PER_STEP, ROW_LENGTH]."""

    pieces: torch.Tensor
    positions: torch.Tensor  # each piece's index in its window
    windows: torch.Tensor  # each piece's window, or -1 for padding
    window_ids: np.ndarray  # the windows in this batch
    window_offsets: np.ndarray  # for each of them: the index of its first content piece in the flattened rows


def pack_windows(windows: Ragged, rng: np.random.Generator) -> list[Rows]:
    """Return the rows of each step, in random order. Packing is best fit, with long windows first."""
    rows: Rows = []
    rows_by_free_length: list[list[int]] = [[] for _ in range(ROW_LENGTH + 1)]
    lengths = (windows.lengths + 2).tolist()
    for window in sorted(rng.permutation(len(windows)).tolist(), key=lambda window: -lengths[window] // 32):
        free_length = next((n for n in range(lengths[window], ROW_LENGTH) if rows_by_free_length[n]), ROW_LENGTH)
        if free_length == ROW_LENGTH:
            rows_by_free_length[ROW_LENGTH].append(len(rows))
            rows.append([])
        rows[row := rows_by_free_length[free_length].pop()].append(window)
        rows_by_free_length[free_length - lengths[window]].append(row)
    shuffled = [rows[row] for row in rng.permutation(len(rows))]
    return [shuffled[start : start + ROWS_PER_STEP] for start in range(0, len(rows), ROWS_PER_STEP)]


def make_packed_batch(windows: Ragged, rows: Rows, boundary_ids: tuple[int, ...]) -> PackedBatch:
    """`boundary_ids` are the special pieces that open and close a window."""
    opening_id, closing_id = boundary_ids
    pieces, positions, piece_windows = (np.full(ROWS_PER_STEP * ROW_LENGTH, value) for value in (0, 0, -1))
    window_ids, window_offsets = [], []
    for row_index, row in enumerate(rows):
        offset = row_index * ROW_LENGTH
        for window in row:
            content = [opening_id, *windows[window], closing_id]
            span = slice(offset, offset + len(content))
            pieces[span], positions[span], piece_windows[span] = content, range(len(content)), window
            window_ids.append(window)
            window_offsets.append(offset + 1)
            offset += len(content)
    tensors = [to_device(array.reshape(ROWS_PER_STEP, ROW_LENGTH)) for array in (pieces, positions, piece_windows)]
    return PackedBatch(tensors[0], tensors[1], tensors[2], np.array(window_ids), np.array(window_offsets))
