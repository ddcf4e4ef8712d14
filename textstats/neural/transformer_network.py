"""Blocks of attention and dense layers, over a window that slides along each sentence."""

# Exported from nbs/internals/neural/transformer_network.ipynb. Edit it there.

__all__ = ["WINDOW", "TransformerNetwork"]

import numpy as np

from ..arrays import Ids, Singles
from .attention import attention_weights
from .backend import Tensor, keras, product, tf
from .network import STEPS, Network

WINDOW = STEPS
# From each query to each key: the previous batch's, then this one's.
_DISTANCES = np.arange(STEPS)[:, None] + STEPS - np.arange(2 * STEPS)
_WIDENING = 2


def _normalised(rows: Tensor) -> Tensor:
    """Each row scaled to a root mean square of 1."""
    return rows * tf.math.rsqrt(tf.reduce_mean(tf.square(rows), axis=-1, keepdims=True) + 1e-6)


class TransformerNetwork(Network):
    """A stack of transformer blocks, with the embeddings as its output weights."""

    def __init__(
        self,
        n_words: int,
        rng: np.random.Generator,
        *,
        dim: int,
        layers: int,
        heads: int,
        dropout: float,
    ) -> None:
        super().__init__(n_words, dim, rng)
        self.dim, self.heads, self.dropout = dim, heads, dropout
        penalties = keras.initializers.Constant(
            -np.outer(np.arange(WINDOW), 0.25 ** np.linspace(0, 2, heads)).ravel()
        )
        self.blocks = [
            {
                "attend": self.new_weights(f"attend_{i}", dim, 3 * dim),
                "offsets": self.new_weights(f"offsets_{i}", WINDOW * heads, initializer=penalties),
                "merge": self.new_weights(f"merge_{i}", dim, dim, initializer="zeros"),
                "widen": self.new_weights(f"widen_{i}", dim, _WIDENING * dim),
                "narrow": self.new_weights(
                    f"narrow_{i}", _WIDENING * dim, dim, initializer="zeros"
                ),
            }
            for i in range(layers)
        ]
        self.gains = self.new_weights("gains", dim, initializer=keras.initializers.Constant(0.3))
        self.add_softmax(n_words, dim, tied=True)

    def first_state(self, inputs: Ids) -> Tensor:
        """For each lane and step: a sentence number, then each block's key and value."""
        return tf.zeros([inputs.shape[1], STEPS, 1 + 2 * self.dim * len(self.blocks)])

    def _by_head(self, rows: Tensor) -> Tensor:
        shape = [-1, rows.shape[1], self.heads, self.dim // self.heads]
        return tf.transpose(tf.reshape(rows, shape), [0, 2, 1, 3])

    def run(
        self, inputs: Tensor, state: Tensor, training: bool = False
    ) -> tuple[Tensor, Tensor, list[Tensor]]:
        """The features, the next state, and each block's attention weights."""
        inputs = tf.ensure_shape(tf.transpose(inputs), [None, STEPS])
        state = tf.ensure_shape(state, [None, STEPS, 1 + 2 * self.dim * len(self.blocks)])
        sentences = tf.cumsum(tf.cast(self.opens(inputs), tf.float32), axis=1)
        same_sentence = sentences[:, :, None] == tf.concat([state[:, :, 0], sentences], 1)[:, None]
        visible = same_sentence & tf.constant((_DISTANCES >= 0) & (_DISTANCES < WINDOW))
        hiding = tf.where(visible, 0.0, -np.inf)[:, None]
        at_distance = tf.one_hot(_DISTANCES, WINDOW)

        rows = self.drop(self.embed(tf.reshape(inputs, [-1]), training), self.dropout, training)
        carried, attention = [(sentences - sentences[:, -1:])[..., None]], []
        for block, earlier in zip(
            self.blocks, tf.split(state[..., 1:], len(self.blocks), 2), strict=True
        ):
            projected = product(_normalised(rows), block["attend"].value, training)
            queries, latest = tf.split(
                tf.reshape(projected, [-1, STEPS, 3 * self.dim]), [self.dim, 2 * self.dim], 2
            )
            keys, values = map(self._by_head, tf.split(tf.concat([earlier, latest], 1), 2, 2))
            offsets = tf.einsum(
                "qkd,dh->hqk", at_distance, tf.reshape(block["offsets"].value, [WINDOW, -1])
            )
            attention.append(attention_weights(self._by_head(queries), keys, offsets + hiding))
            gathered = tf.reshape(
                tf.transpose(attention[-1] @ values, [0, 2, 1, 3]), [-1, self.dim]
            )
            rows += self.drop(
                product(gathered, block["merge"].value, training), self.dropout / 2, training
            )
            wide = tf.nn.relu(product(_normalised(rows), block["widen"].value, training))
            rows += self.drop(
                product(wide, block["narrow"].value, training), self.dropout / 2, training
            )
            carried.append(latest)
        features = self.drop(_normalised(rows) * self.gains.value, self.dropout, training)
        by_step = tf.transpose(tf.reshape(features, [-1, STEPS, self.dim]), [1, 0, 2])
        return tf.reshape(by_step, [-1, self.dim]), tf.concat(carried, 2), attention

    def call(self, inputs: Tensor, state: Tensor, training: bool = False) -> tuple[Tensor, Tensor]:
        return self.run(inputs, state, training)[:2]

    def attention(self, ids: Ids) -> Singles:
        """The weights within one short sentence, of shape (blocks, heads, queries, keys)."""
        inputs = np.resize(ids, (STEPS, 1))
        weights = np.array(self.run(tf.constant(inputs), self.first_state(inputs))[2])
        return weights[:, 0, :, : len(ids), STEPS : STEPS + len(ids)]
