"""Keep a memory that gates add to and erase, so that gradients last."""

# Exported from nbs/4_neural_models/4_4_lstm.ipynb. Edit it there.

__all__ = ["lstm_cell"]

from .backend import Tensor, tf


def lstm_cell(scores: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
    """The next state and memory, from the scores `W x + R h + b` of four blocks of units."""
    write, keep, content, read = tf.split(scores, 4, axis=-1)
    memory = tf.sigmoid(keep) * memory + tf.sigmoid(write) * tf.tanh(content)
    return tf.sigmoid(read) * tf.tanh(memory), memory
