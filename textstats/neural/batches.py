"""Choose the positions in a stream of word ids that each batch will predict."""

# Exported from nbs/internals/neural/batches.ipynb. Edit it there.

__all__ = ["PADDING", "histories", "padded", "shuffled_lanes", "whole_lanes"]

import math
from itertools import pairwise

import numpy as np

from ..arrays import Ids, Mask, Offsets, ranges

PADDING = -1


def padded(positions: Offsets, *shape: int) -> Offsets:
    """`positions` as whole batches of a shape, with one more axis for the batch."""
    spare = -len(positions) % math.prod(shape)
    return np.pad(positions, (0, spare), constant_values=PADDING).reshape(-1, *shape)


def histories(stream: Ids, opens: Mask, positions: Offsets, length: int) -> Ids:
    """The `length` tokens before each position, with the sentence's opener repeated as padding."""
    at, columns = np.maximum(positions - 1, 0), []
    for _ in range(length):
        columns.append(stream[at])
        at = at - ~opens[at]
    return np.stack(columns[::-1], axis=-1)


def _by_step(lanes: Offsets, n_steps: int) -> Offsets:
    return lanes.reshape(len(lanes), -1, n_steps).transpose(1, 2, 0)


def shuffled_lanes(opens: Mask, n_lanes: int, n_steps: int, rng: np.random.Generator) -> Offsets:
    """Every predicted position, of shape (batches, steps, lanes), for training."""
    starts = np.flatnonzero(opens)
    lengths, order = np.diff(starts, append=len(opens)) - 1, rng.permutation(len(starts))
    positions = padded(ranges(starts[order] + 1, lengths[order]), n_lanes * n_steps)
    return _by_step(positions.reshape(n_lanes, -1), n_steps)


def whole_lanes(opens: Mask, n_lanes: int, n_steps: int) -> Offsets:
    """Every predicted position, of shape (batches, steps, lanes), with no sentence divided."""
    starts = np.append(np.flatnonzero(opens), len(opens))
    edges = starts[starts.searchsorted(np.linspace(0, len(opens), n_lanes + 1))]
    lanes = [start + np.flatnonzero(~opens[start:stop]) for start, stop in pairwise(edges)]
    longest = -(-max(map(len, lanes)) // n_steps) * n_steps
    table = np.full((n_lanes, longest), PADDING)
    for row, lane in zip(table, lanes, strict=True):
        row[: len(lane)] = lane
    return _by_step(table, n_steps)
