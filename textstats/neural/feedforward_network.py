"""Join the embeddings of the last few words, and pass them through one tanh layer."""

# Exported from nbs/internals/neural/feedforward_network.ipynb. Edit it there.

__all__ = ["FeedForwardNetwork"]

import numpy as np

from ..arrays import Ids, Mask, Offsets
from .backend import Tensor, product, tf
from .batches import histories, padded
from .network import Network


class FeedForwardNetwork(Network):
    """The network of Bengio and others (2003), without its direct connections."""

    def __init__(
        self,
        n_words: int,
        rng: np.random.Generator,
        *,
        order: int,
        dim: int,
        hidden: int,
        dropout: float,
    ) -> None:
        super().__init__(n_words, dim, rng)
        self.history_length, self.dropout = order - 1, dropout
        self.hidden_weights = self.new_weights("hidden_weights", (order - 1) * dim, hidden)
        self.hidden_biases = self.new_weights("hidden_biases", hidden)
        self.add_softmax(n_words, hidden, tied=False)

    def layout(self, opens: Mask, batch_size: int, rng: np.random.Generator | None) -> Offsets:
        positions = np.flatnonzero(~opens)
        if rng is None:
            return padded(positions, max(min(batch_size, len(positions)), 1))
        return padded(rng.permutation(positions), batch_size)

    def inputs(self, stream: Ids, opens: Mask, positions: Offsets) -> Ids:
        return histories(stream, opens, positions, self.history_length)

    def features_after(self, history: Ids) -> Tensor:
        inputs = self.inputs(history, self.opens(history), np.array([len(history)]))
        return self.compiled(tf.constant(inputs), self.first_state(inputs))[0]

    def call(self, inputs: Tensor, state: Tensor, training: bool = False) -> tuple[Tensor, Tensor]:
        joined = tf.reshape(self.embed(inputs, training), [-1, self.hidden_weights.shape[0]])
        joined = self.drop(joined, self.dropout, training)
        scores = product(joined, self.hidden_weights.value, training) + self.hidden_biases.value
        return self.drop(tf.tanh(scores), self.dropout / 2, training), state
