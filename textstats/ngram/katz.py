"""Discount the seen n-grams by Good-Turing, and give what is freed to the order below."""

# Exported from nbs/2_ngram_models/2_9_katz.ipynb. Edit it there.

__all__ = ["Katz", "katz_discounts", "usable_discounts"]

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Counts, Floats
from ..errors import FallbackWarning, warn
from .estimation import leftover_weight
from .good_turing import good_turing
from .smoothing import Estimate, Followers, HeldOut, Smoothing, Tallies


def katz_discounts(n: Counts, threshold: int) -> Floats:
    """The share d_r that a count r keeps, for r from 1 to `threshold`, from counts of counts."""
    ratio = good_turing(n[: threshold + 2]) / np.arange(1, threshold + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        correction = (threshold + 1) * n[threshold + 1] / n[1]
        return np.asarray((ratio - correction) / (1 - correction))


def usable_discounts(n: Counts, threshold: int) -> Floats | None:
    """Discounts for the highest threshold, up to `threshold`, that puts them all in (0, 1]."""
    for lowered in range(threshold, 1, -1):
        discounts = katz_discounts(n, lowered)
        if ((discounts > 1e-9) & (discounts <= 1)).all():
            return discounts
    return None


@dataclass(frozen=True, repr=False)
class Katz(Smoothing):
    """Katz back-off with Good-Turing discounts.

    Three rules keep every probability above zero and every total at one. A history whose discounts
    free nothing is counted once more than it was seen. A history that was followed by every word is
    not discounted. An order whose discounts fall outside (0, 1] uses a lower threshold; if none
    works, it takes 0.5 from each count up to the threshold, with a `FallbackWarning`.

    To back off from rare n-grams as well as unseen ones, give `NGramModel` a `prune` count.

    Args:
        threshold: Counts above this are trusted, and not discounted. From 2 to 100.
        discounts: For each order, the share that the counts 1, 2, ... keep. Estimated by default.
    """

    threshold: int = 5
    discounts: Sequence[Sequence[float]] | None = None

    def __post_init__(self) -> None:
        if self.threshold not in range(2, 101):
            raise ValueError(
                f"threshold must be a whole number from 2 to 100; got {self.threshold}."
            )
        if any(not 0 < share <= 1 for shares in self.discounts or () for share in shares):
            raise ValueError("Each discount must be above 0 and at most 1.")

    def fit(self, tallies: Tallies, held_out: HeldOut) -> Self:
        order = tallies.order
        if self.discounts is not None:
            if len(self.discounts) != order:
                raise ValueError(f"Order {order} needs {order} lists of discounts.")
            return self
        by_order = [tallies.counts_of_counts(n, self.threshold + 1) for n in range(1, order + 1)]
        found = [usable_discounts(n, self.threshold) for n in by_order]
        if not by_order[0][0]:
            found[0] = np.empty(0)  # no word is unseen, so the unigrams need to free nothing
        if failed := [n for n, shares in enumerate(found, 1) if shares is None]:
            warn(
                f"The counts give no usable Good-Turing discounts at order(s) {failed}. Taking 0.5 "
                f"from each count up to {self.threshold} instead.",
                FallbackWarning,
            )
        fallback = 1 - 0.5 / np.arange(1, self.threshold + 1)
        return replace(self, discounts=[(fallback if d is None else d).tolist() for d in found])

    def estimate(self, seen: Followers) -> Estimate:
        assert self.discounts is not None
        shares = np.array([1, *self.discounts[seen.order - 1], 1])
        observed = seen.count > 0
        complete = seen.total(observed) == seen.vocabulary_size
        kept = seen.count * np.where(
            complete[seen.history], 1, shares.take(seen.count, mode="clip")
        )
        frees_nothing = (seen.total(kept) > seen.history_count - 1e-6) & ~complete
        probs = kept / (seen.history_count + frees_nothing)[seen.history]
        backoff = leftover_weight(seen, probs, observed)
        return Estimate(np.where(observed, probs, backoff[seen.history] * seen.lower), backoff)
