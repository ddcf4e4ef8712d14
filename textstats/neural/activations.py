"""A unit takes a weighted sum of its inputs, and bends it with an activation function."""

# Exported from nbs/4_neural_models/1_neural_units.ipynb. Edit it there.

__all__ = ["ACTIVATIONS", "Activation", "relu"]

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..classify.logistic import sigmoid


def relu(z: Floats) -> Floats:
    """The rectified linear function: negative scores become zero."""
    return np.maximum(z, 0.0)


class Activation(NamedTuple):
    """A function h = a(z), and its derivative a'(z) written in terms of the output h."""

    function: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda h: h * (1 - h)),
    "tanh": Activation(np.tanh, lambda h: 1 - h * h),
    "relu": Activation(relu, lambda h: (h > 0).astype(float)),
    "identity": Activation(lambda z: z, np.ones_like),
}
