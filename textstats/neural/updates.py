"""The book's three optimisers in TensorFlow, with sparse updates, weight decay and averaging."""

# Exported from nbs/internals/neural/updates.ipynb. Edit it there.

__all__ = ["Updater"]

from collections.abc import Sequence

from ..optim.accelerated import Adam, Momentum
from ..optim.sgd import SGD
from .backend import Tensor, tf


def _direction(
    optimizer: SGD | Momentum | Adam, gradient: Tensor, memory: list[Tensor], t: Tensor
) -> tuple[Tensor, list[Tensor]]:
    """What step `t`, counted from 1, subtracts per unit of rate; and what it remembers."""
    if isinstance(optimizer, SGD):
        return gradient / (1 + optimizer.decay * (t - 1)) ** optimizer.power, []
    if isinstance(optimizer, Momentum):
        velocity = optimizer.momentum * memory[0] + gradient
        return velocity, [velocity]
    mean = optimizer.beta1 * memory[0] + (1 - optimizer.beta1) * gradient
    square = optimizer.beta2 * memory[1] + (1 - optimizer.beta2) * tf.square(gradient)
    # The corrections for bias are moved on to scalars.
    root = tf.sqrt(1 - optimizer.beta2**t)
    direction = mean / (tf.sqrt(square) + optimizer.epsilon * root)
    return direction * (root / (1 - optimizer.beta1**t)), [mean, square]


def _summed_by_row(gradient: Tensor) -> Tensor:
    if not isinstance(gradient, tf.IndexedSlices):
        return gradient
    rows, places = tf.unique(gradient.indices)
    sums = tf.math.unsorted_segment_sum(gradient.values, places, tf.size(rows))
    return tf.IndexedSlices(sums, rows)


_MEMORY_SIZES = {SGD: 0, Momentum: 1, Adam: 2}
_LONGEST_GRADIENT = 5.0
_AVERAGING_SPEED = 8


class Updater:
    """One run of an optimiser on some variables, each with its own multiple of the rate."""

    def __init__(
        self,
        optimizer: SGD | Momentum | Adam,
        variables: Sequence[Tensor],
        multiples: Sequence[float],
    ) -> None:
        self.optimizer, self.variables, self.multiples = optimizer, variables, multiples
        self.memories = [
            [tf.Variable(tf.zeros_like(variable)) for _ in range(_MEMORY_SIZES[type(optimizer)])]
            for variable in variables
        ]
        self.averages = [tf.Variable(variable) for variable in variables]
        self.t, self.n_settled = tf.Variable(0.0), tf.Variable(0.0)

    def step(self, gradients: Sequence[Tensor], rate: Tensor) -> None:
        """Move the variables against their gradients, which are first limited in length."""
        t = self.t.assign_add(1.0)
        limited, _ = tf.clip_by_global_norm(list(map(_summed_by_row, gradients)), _LONGEST_GRADIENT)
        for variable, gradient, memory, multiple in zip(
            self.variables, limited, self.memories, self.multiples, strict=True
        ):
            if isinstance(gradient, tf.IndexedSlices):
                rows = gradient.indices
                used = [tf.gather(kept, rows) for kept in memory]
                direction, remembered = _direction(self.optimizer, gradient.values, used, t)
                variable.scatter_sub(tf.IndexedSlices(multiple * rate * direction, rows))
                for kept, values in zip(memory, remembered, strict=True):
                    kept.scatter_update(tf.IndexedSlices(values, rows))
            else:
                direction, remembered = _direction(self.optimizer, gradient, memory, t)
                variable.assign_sub(multiple * rate * direction)
                for kept, values in zip(memory, remembered, strict=True):
                    kept.assign(values)

    def settle(self, decay: Tensor) -> None:
        """Shrink all but the biases by a factor of `exp(-decay)`, and update the averages."""
        share = _AVERAGING_SPEED / (self.n_settled.assign_add(1.0) + _AVERAGING_SPEED - 1)
        for variable, average, multiple in zip(
            self.variables, self.averages, self.multiples, strict=True
        ):
            if len(variable.shape) > 1:
                variable.assign(variable * tf.exp(-multiple * decay))
            average.assign_add(share * (variable - average))
