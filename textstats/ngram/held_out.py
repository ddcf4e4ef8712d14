"""What the training counts say about each token of another text."""

# Exported from nbs/internals/ngram/held_out.ipynb. Edit it there.

__all__ = ["HeldOutCounts", "look_up"]

from dataclasses import dataclass

import numpy as np

from ..arrays import Counts, Ids, Indices
from ..counts.counting import NGramCounts
from ..counts.trie import ABSENT


@dataclass(frozen=True, eq=False)
class HeldOutCounts:
    """Training counts, with a row for each order and a column for each predicted token."""

    count: Counts  # of the n-gram that ends in the token
    history_count: Counts  # of that n-gram without the token
    history_length: Indices  # how many tokens of the sentence, with <s>, come before
    vocabulary_size: int


def look_up(counts: NGramCounts, stream: Ids) -> HeldOutCounts:
    """The training counts for each predicted token of a stream of whole sentences."""
    trie = counts.trie
    found = np.zeros((trie.order, len(stream)), np.int64)
    for level, nodes in enumerate(trie.locate(stream)):
        seen = nodes != ABSENT
        found[level, seen] = counts.counts[level][nodes[seen] - trie.level_offsets[level]]

    opens = stream == trie.vocabulary_size
    predicted = np.flatnonzero(~opens)
    total = np.full(len(predicted), counts.predicted(1).sum())
    history_count = np.vstack([total, found[:-1, predicted - 1]])
    history_length = predicted - np.flatnonzero(opens)[opens.cumsum()[predicted] - 1]
    return HeldOutCounts(found[:, predicted], history_count, history_length, trie.vocabulary_size)
