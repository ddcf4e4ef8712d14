"""Let each position look back at every earlier one, in place of a single state."""

# Exported from nbs/5_conclusion/2_1_attention.ipynb. Edit it there.

__all__ = ["attention_weights"]

from .backend import Tensor, tf


def attention_weights(queries: Tensor, keys: Tensor, offsets: Tensor) -> Tensor:
    """A distribution over the keys for each query. An offset of minus infinity hides a key."""
    return tf.nn.softmax(
        tf.matmul(queries, keys, transpose_b=True) / queries.shape[-1] ** 0.5 + offsets
    )
