"""Fine-tune a pretrained transformer to classify texts, without erasing what it knows."""

# Exported from nbs/5_conclusion/2_4_transfer.ipynb. Edit it there.

__all__ = ["FineTuner", "head_and_tail", "masked_losses", "warm_up_and_decay"]

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import softmax

from textstats.pretrained.hub import (
    DISTILBERT,
    Layer,
    Tokens,
    keras,
    load_backbone,
    load_tokenizer,
    padded,
    token_ids,
)

from ..arrays import Floats
from .contextual import MaskedWordHead, framed


def head_and_tail(tokens: Tokens, size: int) -> list[int]:
    """At most `size` tokens: a quarter of them from the start, and the rest from the end."""
    if len(tokens) <= size:
        return list(tokens)
    head = size // 4
    return [*tokens[:head], *tokens[len(tokens) - (size - head) :]]


def warm_up_and_decay(peak: float, n_steps: int) -> Floats:
    """The rate at each step: up to `peak` over the first tenth, and then down towards zero."""
    t, warm_up = np.arange(1, n_steps + 1), np.ceil(n_steps / 10)
    return np.asarray(peak * np.minimum(t / warm_up, (n_steps + 1 - t) / (n_steps + 1 - warm_up)))


class FineTuner:
    """A pretrained DistilBERT with a new softmax layer on its `[CLS]` vector.

    Args:
        n_classes: Labels are whole numbers from 0 up to, but not including, this.
        length: The most tokens to read from a text, counting the two markers.
        seed: For the head, dropout and the order of the texts. It also sets Keras's global seed.
        name: The model's name on Hugging Face.
    """

    def __init__(
        self, n_classes: int = 2, *, length: int = 128, seed: int = 0, name: str = DISTILBERT
    ) -> None:
        if not 3 <= length <= 512:
            raise ValueError(f"length must be from 3 to 512; got {length}.")
        keras.utils.set_random_seed(seed)
        self.n_classes, self.length, self.rng = n_classes, length, np.random.default_rng(seed)
        self.tokenizer, self.backbone = load_tokenizer(name), load_backbone(name, rough=True)
        self.backbone.embeddings.trainable = False
        head = keras.layers.Dense(
            n_classes, kernel_initializer=keras.initializers.RandomNormal(stddev=0.02)
        )
        self.network = keras.Model(self.backbone.input, head(self.backbone.output[:, 0]))

    def rows(self, texts: Sequence[str]) -> list[list[int]]:
        """The tokens that the network reads of each text."""
        cut = (head_and_tail(row, self.length - 2) for row in token_ids(self.tokenizer, texts))
        return [framed(self.tokenizer, row) for row in cut]

    def steps(
        self,
        texts: Sequence[str],
        labels: Sequence[int],
        *,
        rate: float = 5e-5,
        epochs: int = 2,
        batch_size: int = 8,
    ) -> Iterator[float]:
        """Train, yielding the loss of each batch. Nothing is learnt until you iterate."""
        rows, targets = self.rows(texts), np.asarray(labels)
        if len(rows) != len(targets) or not set(targets) <= set(range(self.n_classes)):
            raise ValueError(f"Give each text one label, from 0 to {self.n_classes - 1}.")
        orders = [self.rng.permutation(len(rows)) for _ in range(epochs)]
        starts = range(0, len(rows), batch_size)
        batches = [order[start : start + batch_size] for order in orders for start in starts]
        optimizer = keras.optimizers.Adam(global_clipnorm=1.0)
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        # Building a graph takes about as long as ten steps.
        self.network.compile(optimizer, loss, jit_compile=False, run_eagerly=len(batches) < 10)
        for batch, eta in zip(batches, warm_up_and_decay(rate, len(batches)), strict=True):
            optimizer.learning_rate = eta
            self.network.reset_metrics()
            yield float(
                self.network.train_on_batch(padded([rows[i] for i in batch]), targets[batch])
            )

    def predict_proba(self, texts: Sequence[str]) -> Floats:
        """A row of class probabilities for each text."""
        scores = self.network.predict(padded(self.rows(texts)), batch_size=16, verbose=0)
        return np.asarray(softmax(scores, axis=1))


def masked_losses(
    backbone: Layer, tokenizer: Layer, head: MaskedWordHead, texts: Sequence[str], seed: int = 0
) -> Floats:
    """The loss at each hidden token, when a random 15% of the tokens of short texts are hidden."""
    batch = padded([framed(tokenizer, row) for row in token_ids(tokenizer, texts)])
    ids = batch["token_ids"]
    is_word = (batch["padding_mask"] == 1) & ~np.isin(ids, framed(tokenizer, []))
    hidden = is_word & (np.random.default_rng(seed).random(ids.shape) < 0.15)
    vectors = backbone(batch | {"token_ids": np.where(hidden, tokenizer.mask_token_id, ids)})
    log_probs = head.log_probs(np.asarray(vectors, np.float32)[hidden])
    return np.asarray(-log_probs[range(len(log_probs)), ids[hidden]])
