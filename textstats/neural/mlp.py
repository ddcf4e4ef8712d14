"""A small feedforward network in NumPy, as a scikit-learn classifier."""

# Exported from nbs/internals/neural/mlp.ipynb. Edit it there.

__all__ = ["MLP"]

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..arrays import Floats, Offsets
from ..checks import check_count
from ..classify.linear import MatrixClassifier
from ..classify.logistic import log_loss
from ..optim.accelerated import Adam
from ..optim.sgd import Optimizer, descend
from ..parallel import progress
from .activations import ACTIVATIONS
from .backprop import backpropagate, initial_parameters
from .forward import forward, unpack


class MLP(MatrixClassifier):
    """A feedforward network with a softmax output, trained to minimise the cross-entropy.

    It takes dense or sparse features, and learns best when they are of about unit size.

    Args:
        hidden: The number of units in each hidden layer. `()` gives logistic regression.
        activation: That of the hidden units: `"relu"`, `"tanh"`, `"sigmoid"` or `"identity"`.
        optimizer: `SGD`, `Momentum` or `Adam`. By default it is `Adam()`.
        batch_size: The rows in each step. `None` is all of them.
        epochs: How many times to pass over the rows.
        seed: The same seed gives the same first weights and the same batches.

    Attributes:
        layers_: The weights and biases of each layer. The weights have a row for each unit, and
            the last layer has a unit for each class, even when there are only two.
        loss_curve_: The training loss at the start and after each epoch.
    """

    def __init__(
        self,
        hidden: Sequence[int] = (16, 16),
        *,
        activation: str = "relu",
        optimizer: Optimizer | None = None,
        batch_size: int | None = 32,
        epochs: int = 200,
        seed: int | None = 0,
    ) -> None:
        self.hidden, self.activation = hidden, activation
        self.optimizer, self.batch_size, self.epochs = optimizer, batch_size, epochs
        self.seed = seed

    def _check_settings(self) -> None:
        if not isinstance(self.hidden, Sequence):
            raise ValueError(
                f"hidden takes a size for each layer, such as (16,); got {self.hidden!r}."
            )
        for size in self.hidden:
            check_count("hidden units", size)
        if not (isinstance(self.activation, str) and self.activation in ACTIVATIONS):
            names = ", ".join(map(repr, ACTIVATIONS))
            raise ValueError(f"activation must be one of {names}; got {self.activation!r}.")
        if not (self.optimizer is None or isinstance(self.optimizer, Optimizer)):
            raise TypeError(f"optimizer takes, say, ts.Adam(0.01) or None; got {self.optimizer!r}.")
        check_count("epochs", self.epochs)
        if self.batch_size is not None:
            check_count("batch_size", self.batch_size)

    def _epochs(self, sizes: Sequence[int], inputs: Floats, targets: Floats) -> Iterator[Floats]:
        """The parameters at the start and after each epoch."""
        activation, rng = ACTIVATIONS[self.activation], np.random.default_rng(self.seed)

        def gradient(parameters: Floats, rows: Offsets) -> Floats:
            return backpropagate(unpack(parameters, sizes), activation, inputs[rows], targets[rows])

        start, n_rows = initial_parameters(sizes, rng), len(targets)
        size = self.batch_size or n_rows
        per_epoch = math.ceil(n_rows / size)
        options = {"n_rows": n_rows, "batch_size": size, "epochs": self.epochs}
        path = descend(
            gradient, start, self.optimizer or Adam(), **options, seed=int(rng.integers(2**63))
        )
        steps = progress(path, "Steps", per_epoch * self.epochs)
        return islice(chain([start], steps), 0, None, per_epoch)

    def fit(self, X: Any, y: Any) -> Self:
        """Train on features with a row for each example, and their labels."""
        self._check_settings()
        inputs, targets = self._training_data(X, y)
        sizes, losses = (inputs.shape[1], *self.hidden, len(self.classes_)), []
        with np.errstate(over="ignore", invalid="ignore"):
            for parameters in self._epochs(sizes, inputs, targets):
                layers = unpack(parameters, sizes)
                scores = forward(layers, ACTIVATIONS[self.activation], inputs)[-1]
                losses.append(log_loss(scores, targets))
                if not (math.isfinite(losses[-1]) and np.isfinite(parameters).all()):
                    raise ValueError(
                        "Training overflowed. Use a smaller learning rate, or scale the features."
                    )
        self.layers_, self.loss_curve_ = layers, np.array(losses)
        return self

    @property
    def n_parameters(self) -> int:
        """The number of weights and biases in the fitted network."""
        check_is_fitted(self, "layers_")
        return sum(weights.size + biases.size for weights, biases in self.layers_)

    def log_odds(self, X: Any) -> Floats:
        """With two classes, the log odds of the second. With more, a score for each class."""
        check_is_fitted(self, "layers_")
        inputs = self._checked(X, reset=False)
        scores = forward(self.layers_, ACTIVATIONS[self.activation], inputs)[-1]
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def decision_function(self, X: Any) -> Floats:
        """scikit-learn's name for `log_odds`."""
        return self.log_odds(X)
