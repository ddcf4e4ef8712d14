"""Train against a sample of the vocabulary, and correct for the way that it was drawn."""

# Exported from nbs/4_neural_models/3_2_sampled_softmax.ipynb. Edit it there.

__all__ = ["Candidates", "draw_candidates", "inclusion_probs"]

from typing import NamedTuple

import numpy as np

from ..arrays import Ids, Probabilities, Singles


def inclusion_probs(
    unigram: Probabilities, n_targets: int, as_noise: Probabilities
) -> Probabilities:
    """Each word's chance of being a candidate: as one of a batch's targets, or else as noise."""
    return 1 - (1 - unigram) ** n_targets * (1 - as_noise)


class Candidates(NamedTuple):
    """The words that one batch chooses among."""

    words: Ids
    corrections: Singles  # to add to each word's score
    labels: Ids  # the place of each target in `words`


_SIZE_STEP = 256  # sizes are multiples of this, since each new size needs compiling


def draw_candidates(
    targets: Ids, unigram: Probabilities, size: int, rng: np.random.Generator
) -> Candidates:
    """The targets, and noise words to make up `size` or more. `unigram` must have no zeros."""
    size = max(size, (len(np.unique(targets)) // _SIZE_STEP + 2) * _SIZE_STEP)
    if size >= len(unigram):
        everything = np.arange(len(unigram), dtype=np.int32)
        return Candidates(everything, np.zeros(len(unigram), np.float32), targets)
    weights = np.sqrt(unigram)
    tickets = rng.random(len(unigram)) / weights
    tickets[targets] = 0
    ranked = np.argpartition(tickets, size)
    words, cutoff = np.sort(ranked[:size]).astype(np.int32), tickets[ranked[size]]
    included = inclusion_probs(unigram[words], len(targets), np.minimum(cutoff * weights[words], 1))
    labels = words.searchsorted(targets).astype(np.int32)
    return Candidates(words, -np.log(included).astype(np.float32), labels)
