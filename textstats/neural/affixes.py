"""Train each embedding as its own vector plus those of the word's beginning and endings."""

# Exported from nbs/internals/neural/affixes.ipynb. Edit it there.

__all__ = ["Affixes"]

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from .backend import Tensor, tf

_SHORTEST_WORD = 4


def _affixes(word: str) -> list[str]:
    return [f"{word[:4]}-", f"-{word[-2:]}", f"-{word[-3:]}"]


class Affixes:
    """A vector for each beginning or ending that two of the `words` share."""

    def __init__(self, words: Sequence[str], embeddings: Tensor) -> None:
        spelled = {
            row: _affixes(word) for row, word in enumerate(words) if len(word) >= _SHORTEST_WORD
        }
        counts = Counter(affix for affixes in spelled.values() for affix in affixes)
        numbers = {affix: i for i, affix in enumerate(a for a in counts if counts[a] > 1)}
        ids = np.full((embeddings.shape[0], 3), -1, np.int32)
        for row, affixes in spelled.items():
            ids[row] = [numbers.get(affix, -1) for affix in affixes]
        self.embeddings, self.ids = embeddings, tf.constant(ids)
        self.vectors = tf.Variable(tf.zeros([max(len(numbers), 1), embeddings.shape[1]]))

    def part_of(self, words: Tensor) -> Tensor:
        """What the affixes add to the embeddings of an array of word ids."""
        ids = tf.gather(self.ids, tf.reshape(words, [-1]))
        present = tf.where(ids >= 0)
        vectors = tf.gather(self.vectors, tf.gather_nd(ids, present))
        sums = tf.math.unsorted_segment_sum(vectors, present[:, 0], tf.size(words))
        return tf.reshape(sums, tf.concat([tf.shape(words), self.vectors.shape[1:]], 0))

    def fold(self) -> None:
        """Add every word's affixes to its embedding."""
        self.embeddings.assign_add(self.part_of(tf.range(self.embeddings.shape[0])))

    @contextmanager
    def folded(self) -> Iterator[None]:
        """Fold, and then undo it."""
        before = self.embeddings.numpy()
        try:
            self.fold()
            yield
        finally:
            self.embeddings.assign(before)
