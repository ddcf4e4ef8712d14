"""Train a network on a stream with a sampled softmax, and score with the exact one."""

# Exported from nbs/internals/neural/next_word.ipynb. Edit it there.

__all__ = ["log_probs", "next_word_problem", "probs_after"]

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial

import numpy as np

from ..arrays import Floats, Ids, Probabilities
from ..classify.logistic import log_softmax
from ..parallel import blocks, progress
from .backend import Tensor, tf
from .batches import PADDING
from .candidates import draw_candidates
from .network import Network
from .softmax import cross_entropy
from .training import Batch, Problem

_SCORES_AT_ONCE = 1 << 22


def log_probs(network: Network, stream: Ids) -> Floats:
    """The exact log probability of each predicted token of a stream."""
    found = np.zeros(len(stream))
    for positions, features in progress(network.read(stream), "Scoring"):
        for rows in blocks(len(positions), max(_SCORES_AT_ONCE // network.n_outputs, 256)):
            at = positions[rows]
            found[at] = -network.exact_losses(tf.constant(features[rows]), tf.constant(stream[at]))
    return np.asarray(found[~network.opens(stream)])


def probs_after(network: Network, history: Ids) -> Probabilities:
    """The distribution of the word that follows one unfinished sentence."""
    scores = network.scores(network.features_after(history)).numpy()
    return np.asarray(np.exp(log_softmax(scores.astype(float))[0]))


def next_word_problem(
    network: Network,
    train: Ids,
    checked: tuple[Ids, Ids],
    batch_size: int,
    n_candidates: int,
    rng: np.random.Generator,
) -> Problem:
    """The problem of predicting `train`, with losses recorded on the two `checked` streams."""
    opens = train == network.start_id
    counts = np.bincount(train[~opens], minlength=network.n_outputs) + 1
    unigram = counts / counts.sum()
    example = network.layout(opens, batch_size, rng)
    first_inputs = network.inputs(train, opens, example[0])
    state = tf.Variable(network.first_state(first_inputs))

    def epoch() -> Iterator[Batch]:
        for positions in network.layout(opens, batch_size, rng):
            flat = positions.ravel()
            weights = np.where(flat == PADDING, np.float32(0), np.float32(1 / len(flat)))
            candidates = draw_candidates(train[flat], unigram, n_candidates, rng)
            yield network.inputs(train, opens, positions), weights, *candidates

    def loss(inputs: Tensor, weights: Tensor, *candidates: Tensor) -> Tensor:
        words, corrections, labels = candidates
        features, last = network.call(inputs, state.read_value(), training=True)
        state.assign(last)
        rows, biases = network.softmax_weights(words)
        return cross_entropy(features, rows, biases + corrections, labels, weights)

    def exact_losses() -> tuple[float, float]:
        with network.affixes.folded() if network.affixes else nullcontext():
            train_loss, validation_loss = (-log_probs(network, part).mean() for part in checked)
        return train_loss, validation_loss

    dtypes = tf.float32, tf.int32, tf.float32, tf.int32
    signature = [tf.TensorSpec(first_inputs.shape, tf.int32)]
    signature += [tf.TensorSpec([None], dtype) for dtype in dtypes]
    head_start = partial(network.output_biases.assign, np.log(unigram))
    variables = network.parameters | (
        {"affixes": network.affixes.vectors} if network.affixes else {}
    )
    return Problem(variables, len(example), epoch, signature, loss, exact_losses, head_start)
