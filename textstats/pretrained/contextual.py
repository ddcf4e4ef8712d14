"""Give a word a new vector in every sentence, with a pretrained transformer."""

# Exported from nbs/5_conclusion/2_3_contextual_embeddings.ipynb. Edit it there.

__all__ = ["MaskedWordHead", "framed", "layer_outputs", "vectors_in_context"]

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax, ndtr

from ..arrays import Floats
from .hub import DISTILBERT, Layer, Tokens, padded, read_weights, token_ids


def framed(tokenizer: Layer, tokens: Tokens) -> list[int]:
    """The tokens between `[CLS]` and `[SEP]`, as DistilBERT expects them."""
    return [tokenizer.cls_token_id, *tokens, tokenizer.sep_token_id]


def layer_outputs(backbone: Layer, rows: Sequence[Tokens]) -> Floats:
    """DistilBERT's vectors, of shape (layers + 1, rows, positions, 768). Layer 0 is the input."""
    batch = padded(rows)
    outputs = [backbone.embeddings_layer_norm(backbone.embeddings(batch["token_ids"]))]
    for layer in backbone.transformer_layers:
        outputs.append(layer(outputs[-1], padding_mask=batch["padding_mask"]))
    return np.array(outputs, np.float32)


class MaskedWordHead:
    """The layers with which a pretrained DistilBERT names a hidden token."""

    def __init__(self, name: str = DISTILBERT) -> None:
        self.weights = read_weights(name, "vocab_")
        self.embeddings = read_weights(name, "distilbert.embeddings.word_embeddings.")["weight"]

    def log_probs(self, vectors: Floats) -> Floats:
        """The log probability of every token, for each of the last layer's `vectors`."""
        weights = self.weights
        z = vectors @ weights["transform.weight"].T + weights["transform.bias"]
        h = z * ndtr(z)
        h = (h - h.mean(axis=-1, keepdims=True)) / h.std(axis=-1, keepdims=True)
        h = h * weights["layer_norm.weight"] + weights["layer_norm.bias"]
        return np.asarray(log_softmax(h @ self.embeddings.T + weights["projector.bias"], axis=-1))


def vectors_in_context(
    backbone: Layer, tokenizer: Layer, lefts: Sequence[str], word: str, rights: Sequence[str]
) -> Floats:
    """The vectors of `word` between each left and right context, of shape (layers + 1, uses, 768).

    A word of several pieces is represented by its first. The word may be `[MASK]`.
    """
    middle = [tokenizer.mask_token_id] if word == "[MASK]" else token_ids(tokenizer, [word])[0]
    if not (middle and len(lefts)):
        raise ValueError("Give a word, and at least one context for it.")
    pairs = list(zip(token_ids(tokenizer, lefts), token_ids(tokenizer, rights), strict=True))
    vectors = []
    for start in range(0, len(pairs), 32):
        batch = pairs[start : start + 32]
        rows = [framed(tokenizer, left + middle + right) for left, right in batch]
        places = [1 + len(left) for left, _ in batch]
        vectors.append(layer_outputs(backbone, rows)[:, range(len(batch)), places])
    return np.concatenate(vectors, axis=1)
