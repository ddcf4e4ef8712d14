"""The cross-entropy of a softmax layer and its three gradients, in one compiled function."""

# Exported from nbs/internals/neural/softmax.ipynb. Edit it there.

__all__ = ["cross_entropy"]

from .backend import TRAINING_DTYPE, Tensor, product, tf


def _loss_and_gradients(
    features: Tensor, rows: Tensor, biases: Tensor, labels: Tensor, weights: Tensor
) -> tuple[Tensor, list[Tensor]]:
    scores = product(features, rows, True, transpose_b=True) + biases
    shifted = scores - tf.reduce_max(scores, axis=1, keepdims=True)
    odds = tf.exp(shifted)
    total = tf.reduce_sum(odds, axis=1)
    loss = tf.reduce_sum(weights * (tf.math.log(total) - tf.gather(shifted, labels, batch_dims=1)))
    errors = (odds / total[:, None] - tf.one_hot(labels, tf.shape(rows)[0])) * weights[:, None]
    errors = tf.cast(errors, TRAINING_DTYPE)
    for_biases = product(tf.ones_like(weights)[None], errors, True)[0]
    for_rows = product(errors, features, True, transpose_a=True)
    return loss, [product(errors, rows, True), for_rows, for_biases]


_compiled = tf.function(
    _loss_and_gradients,
    input_signature=[
        *[tf.TensorSpec([None, None])] * 2,
        tf.TensorSpec([None]),
        tf.TensorSpec([None], tf.int32),
        tf.TensorSpec([None]),
    ],
    jit_compile=True,
    autograph=False,
)


def cross_entropy(
    features: Tensor, rows: Tensor, biases: Tensor, labels: Tensor, weights: Tensor
) -> Tensor:
    """The weighted sum of the losses of `softmax(features @ rows.T + biases)`, for training."""

    def with_gradient(*inputs: Tensor) -> tuple[Tensor, Tensor]:
        loss, gradients = _compiled(*inputs, labels, weights)
        return loss, lambda upstream: [upstream * gradient for gradient in gradients]

    return tf.custom_gradient(with_gradient)(features, rows, biases)
