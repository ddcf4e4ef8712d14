"""Carry a state from word to word, so that the history has no fixed length."""

# Exported from nbs/4_neural_models/4_0_recurrent_networks.ipynb. Edit it there.

__all__ = ["elman_cell"]

from .backend import Tensor, tf


def elman_cell(scores: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
    """The next state, from the scores `W x + R h`. This cell leaves its `memory` unused."""
    return tf.sigmoid(scores), memory
