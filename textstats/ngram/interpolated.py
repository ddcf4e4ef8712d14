"""Jelinek-Mercer smoothing: average the estimates of every order, with weights fitted by EM."""

# Exported from nbs/2_ngram_models/2_7_interpolation.ipynb. Edit it there.

__all__ = [
    "N_BUCKETS",
    "Interpolated",
    "count_bucket",
    "fit_weights",
    "interpolate",
    "responsibilities",
]

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Counts, Floats, Indices, Probabilities
from ..errors import FallbackWarning, warn
from .held_out import HeldOutCounts
from .mle import relative_frequency
from .smoothing import Estimate, Followers, HeldOut, Smoothing, Tallies


def interpolate(weight: Floats, higher: Probabilities, lower: Probabilities) -> Probabilities:
    """A weighted average of one order's estimate and the interpolated model below it."""
    return weight * higher + (1 - weight) * lower


def responsibilities(
    weights: Floats, frequencies: Floats, vocabulary_size: int
) -> tuple[Floats, Floats]:
    """The E step: the chance that each token reached each order, and that it was drawn there.

    All arrays have a row for each order and a column for each token.
    """
    probs = np.full(weights.shape[1], 1 / vocabulary_size)
    drawn_if_reached = np.empty_like(weights)
    for level in range(len(weights)):
        probs = interpolate(weights[level], frequencies[level], probs)
        drawn_if_reached[level] = weights[level] * frequencies[level] / probs
    reached = np.ones_like(weights)
    for level in range(len(weights) - 1, 0, -1):
        reached[level - 1] = reached[level] * (1 - drawn_if_reached[level])
    return reached, reached * drawn_if_reached


N_BUCKETS = 12


def count_bucket(history_count: Counts | Floats, n_buckets: int) -> Indices:
    """Group histories by count: 1, 2-3, 4-7, and so on, with the commonest in the last bucket."""
    return np.minimum(np.log2(np.maximum(history_count, 1)).astype(np.intp), n_buckets - 1)


_TOLERANCE, _MAX_ROUNDS = 1e-4, 200


def fit_weights(held_out: HeldOutCounts, n_buckets: int) -> Floats:
    """Weights of shape (orders, buckets), by EM on held-out tokens."""
    seen = held_out.history_count > 0
    frequencies = relative_frequency(held_out.count, np.maximum(held_out.history_count, 1))
    weights = np.full((len(seen), n_buckets), 0.5)
    cells = (
        count_bucket(held_out.history_count, n_buckets) + n_buckets * np.arange(len(seen))[:, None]
    )
    for _ in range(_MAX_ROUNDS):
        chances = responsibilities(
            weights.take(cells) * seen, frequencies, held_out.vocabulary_size
        )
        reached, drawn = (
            np.bincount(cells.ravel(), (chance * seen).ravel(), weights.size).reshape(weights.shape)
            for chance in chances
        )
        # One imaginary token keeps each weight below 1, and gives an empty bucket its order's mean.
        mean = (drawn.sum(axis=1, keepdims=True) + 0.5) / (reached.sum(axis=1, keepdims=True) + 1)
        previous, weights = weights, (drawn + mean) / (reached + 1)
        if np.abs(weights - previous).max() < _TOLERANCE:
            break
    return weights


@dataclass(frozen=True, repr=False)
class Interpolated(Smoothing):
    """Jelinek-Mercer smoothing: each order's relative frequency, averaged with the order below.

    The weights are fitted by EM on the `validation` text given to `fit`. Without one they are
    fitted on a tenth of the training sentences, and the model is then estimated from all of them.

    Args:
        weights: Fixed weights, one for each order from 1, each at least 0 and below 1. An order's
            entry may itself be a list, with a weight for history counts of 1, 2-3, 4-7 and so on.
        by_count: Fit a weight for each range of history counts. If false, one for each order.
    """

    weights: Sequence[float] | Sequence[Sequence[float]] | None = None
    by_count: bool = True

    def __post_init__(self) -> None:
        if self.weights is not None:
            table = np.array(self.weights, float)
            if table.ndim not in (1, 2) or not ((table >= 0) & (table < 1)).all():
                raise ValueError("Give a weight for each order, at least 0 and below 1.")
            object.__setattr__(self, "weights", table.tolist())

    def fit(self, tallies: Tallies, held_out: HeldOut) -> Self:
        order = tallies.order
        if self.weights is not None:
            if len(self.weights) != order:
                raise ValueError(f"Order {order} needs {order} weights; got {len(self.weights)}.")
            return self
        if (tokens := held_out()) is None:
            warn(
                "One sentence leaves nothing to hold out, so every weight is 0.5.", FallbackWarning
            )
            return replace(self, weights=[0.5] * order)
        weights = fit_weights(tokens, N_BUCKETS if self.by_count else 1)
        return replace(self, weights=(weights if self.by_count else weights[:, 0]).tolist())

    def estimate(self, seen: Followers) -> Estimate:
        by_bucket = np.atleast_1d(np.array(self.weights)[seen.order - 1])
        weight = by_bucket[count_bucket(seen.history_count, len(by_bucket))]
        higher = relative_frequency(seen.count, seen.history_count[seen.history])
        return Estimate(interpolate(weight[seen.history], higher, seen.lower), backoff=1 - weight)
