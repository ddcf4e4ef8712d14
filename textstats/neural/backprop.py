"""Find the gradient for every weight of a network in one backward sweep."""

# Exported from nbs/4_neural_models/2_2_backpropagation.ipynb. Edit it there.

__all__ = ["backpropagate", "initial_parameters"]

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..classify.logistic import predicted_probs
from .activations import Activation
from .forward import Layer, count_parameters, forward, unpack


def backpropagate(
    layers: Sequence[Layer], activation: Activation, inputs: Floats, targets: Floats
) -> Floats:
    """The gradient of the mean cross-entropy, as one vector in the order that `unpack` reads."""
    *outputs, scores = forward(layers, activation, inputs)
    errors = (predicted_probs(scores) - targets) / len(targets)
    pieces: list[Floats] = []
    for weights, _ in reversed(layers):
        below = outputs.pop()
        pieces += errors.sum(axis=0), (errors.T @ below).ravel()
        if outputs:  # the inputs need no errors
            errors = errors.dot(weights) * activation.slope(below)
    return np.concatenate(pieces[::-1])


def initial_parameters(sizes: Sequence[int], rng: np.random.Generator) -> Floats:
    """Zero biases, and uniform random weights at the scale of Glorot and Bengio (2010)."""
    parameters = np.zeros(count_parameters(sizes))
    for weights, _ in unpack(parameters, sizes):
        limit = np.sqrt(6 / sum(weights.shape))
        weights[:] = rng.uniform(-limit, limit, weights.shape)
    return parameters
