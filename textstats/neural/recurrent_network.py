"""Embeddings, one Elman or LSTM layer, and the three kinds of dropout that they need."""

# Exported from nbs/internals/neural/recurrent_network.ipynb. Edit it there.

__all__ = ["RecurrentNetwork"]

import numpy as np

from ..arrays import Ids
from .backend import Tensor, keras, product, tf
from .elman import elman_cell
from .lstm import lstm_cell
from .network import Network
from .recurrence import recur


class RecurrentNetwork(Network):
    """A recurrent layer, whose state is cleared wherever a sentence opens."""

    def __init__(
        self,
        n_words: int,
        rng: np.random.Generator,
        *,
        cell: str,
        dim: int,
        hidden: int,
        dropout: float,
        word_dropout: float,
        weight_dropout: float,
        tie_embeddings: bool,
        learn_first_state: bool,
        n_outputs: int | None = None,
    ) -> None:
        super().__init__(n_words, dim, rng)
        gated, self.hidden = cell == "lstm", hidden
        self.cell, n_scores = (lstm_cell, 4 * hidden) if gated else (elman_cell, hidden)
        self.dropout, self.word_dropout, self.weight_dropout = dropout, word_dropout, weight_dropout
        self.input_weights = self.biases = self.first = self.projection = None
        if gated or dim != hidden:
            self.input_weights = self.new_weights("input_weights", dim, n_scores)
        orthogonal = keras.initializers.Orthogonal(seed=self.seeds)
        self.recurrent = self.new_weights("recurrent", hidden, n_scores, initializer=orthogonal)
        if gated:
            self.biases = self.new_weights("biases", n_scores)
            self.biases.assign(np.repeat([0, 1, 0, 0], hidden))
        if learn_first_state:
            self.first = self.new_weights("first_state", hidden)
        if tie_embeddings and dim != hidden:
            self.projection = self.new_weights("projection", hidden, dim)
        self.add_softmax(n_outputs or n_words, hidden, tied=tie_embeddings)

    def first_state(self, inputs: Ids) -> Tensor:
        return tf.zeros([2, inputs.shape[1], self.hidden])

    def run(self, inputs: Tensor, state: Tensor, training: bool = False) -> tuple[Tensor, Tensor]:
        """The state and the memory after each of the `inputs`, of shape (steps, lanes)."""
        n_steps, n_lanes = tf.unstack(tf.shape(inputs))
        opens = tf.cast(self.opens(inputs), tf.float32)[..., None]
        drives = self.drop(
            self.embed(inputs, training), self.word_dropout, training, [None, None, 1]
        )
        drives = self.drop(drives, self.dropout, training, [1, None, None])
        if self.input_weights is not None:
            flat = tf.reshape(drives, [-1, self.input_weights.shape[0]])
            flat = product(flat, self.input_weights.value, training)
            drives = tf.reshape(flat, [n_steps, n_lanes, self.input_weights.shape[1]])
        if self.biases is not None:
            drives += self.biases.value
        recurrent = self.drop(self.recurrent.value, self.weight_dropout, training)
        if self.first is not None:
            drives += opens * tf.matmul(self.first.value[None], recurrent)
        return recur(self.cell, drives, recurrent, 1 - opens, state, training)

    def call(self, inputs: Tensor, state: Tensor, training: bool = False) -> tuple[Tensor, Tensor]:
        states, memories = self.run(inputs, state, training)
        dropped = self.drop(states, self.dropout, training, [1, None, None])
        features = tf.reshape(dropped, [-1, self.hidden])
        if self.projection is not None:
            features = product(features, self.projection.value, training)
        return features, tf.stack([states[-1], memories[-1]])
