"""Batch texts of similar length, and train a recurrent network on their labels."""

# Exported from nbs/internals/neural/whole_texts.ipynb. Edit it there.

__all__ = ["Documents", "Reader", "labelling_problem"]

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Ids, Indices, Mask, Offsets, offsets_of
from ..classify.logistic import log_softmax
from ..parallel import blocks, progress
from ..text.corpus import Corpus, random_share
from ..text.vocabulary import UNKNOWN_ID, Vocabulary
from .backend import Tensor, tf, traced
from .recurrent_network import RecurrentNetwork
from .training import Batch, Problem

_LENGTH_STEP = 64


@dataclass(frozen=True)
class Documents:
    """Texts as runs of an array of word ids."""

    ids: Ids
    stops: Offsets
    lengths: Offsets
    start_id: int

    @classmethod
    def of(cls, corpus: Corpus, vocabulary: Vocabulary, max_tokens: int) -> Self:
        """The end of each document, short enough to follow a `<s>` in `max_tokens` steps."""
        edges = corpus.sentence_offsets[corpus.document_offsets]
        # The extra id gives an empty corpus something to index.
        ids = np.append(vocabulary.ids(corpus.words)[corpus.tokens], np.int32(UNKNOWN_ID))
        lengths = np.minimum(np.diff(edges), max(max_tokens - 1, 1))
        return cls(ids, edges[1:], lengths, vocabulary.start_id)

    def select(self, rows: Indices) -> Self:
        """Some of the texts."""
        return replace(self, stops=self.stops[rows], lengths=self.lengths[rows])

    def have_known_words(self) -> Mask:
        """Which texts give the network something to go on."""
        known = offsets_of((self.ids != UNKNOWN_ID).view(np.uint8))
        return np.asarray(known[self.stops] > known[self.stops - self.lengths])

    def matrix(self, rows: Indices, n_lanes: int) -> Ids:
        """A column for each of some texts, padded above with `<s>`, repeated up to `n_lanes`."""
        rows = np.resize(rows, n_lanes)
        back = np.arange((self.lengths[rows].max() // _LENGTH_STEP + 1) * _LENGTH_STEP, 0, -1)[
            :, None
        ]
        words = self.ids[np.maximum(self.stops[rows] - back, 0)]
        return np.where(back <= self.lengths[rows], words, np.int32(self.start_id))


_LONGEST_FIRST_MEMORY = 200


class Reader(RecurrentNetwork):
    """A recurrent network with one prediction for each text."""

    def __init__(self, n_words: int, rng: np.random.Generator, **architecture: Any) -> None:
        super().__init__(n_words, rng, **architecture)
        if self.biases is not None:
            keep = np.log(rng.uniform(1, _LONGEST_FIRST_MEMORY, self.hidden))
            self.biases.assign(np.concatenate([-keep, keep, 0 * keep, 0 * keep]))

    def final_scores(self, inputs: Tensor, training: bool = False) -> Tensor:
        """Each class's score for each column of `inputs`."""
        states, _ = self.run(inputs, tf.zeros([2, tf.shape(inputs)[1], self.hidden]), training)
        return self.scores(self.drop(states[-1], self.dropout, training))

    @cached_property
    def _compiled_scores(self) -> Tensor:
        return traced(self.final_scores, tf.TensorSpec([None, None], tf.int32))

    def class_scores(self, documents: Documents) -> Floats:
        """Each class's score for each text."""
        order = np.argsort(documents.lengths)
        scores, n_lanes = np.empty((len(order), self.n_outputs)), 64 if len(order) > 4 else 1
        for block in progress(blocks(len(order), n_lanes), "Classifying"):
            rows = order[block]
            scores[rows] = self._compiled_scores(
                tf.constant(documents.matrix(rows, n_lanes))
            ).numpy()[: len(rows)]
        return scores


_CHECKED_TEXTS = 1000


def labelling_problem(
    reader: Reader, documents: Documents, labels: Indices, batch_size: int, rng: np.random.Generator
) -> Problem:
    """The problem of predicting the labels, with some texts held out."""
    held = random_share(len(labels), min(0.1, _CHECKED_TEXTS / len(labels)), seed=0)
    train, validation = np.flatnonzero(~held), np.flatnonzero(held)
    sample, batches = rng.permutation(train)[:_CHECKED_TEXTS], blocks(len(train), batch_size)

    def epoch() -> Iterator[Batch]:
        shuffled = rng.permutation(train)
        by_length = shuffled[np.argsort(documents.lengths[shuffled] // _LENGTH_STEP, kind="stable")]
        for batch in rng.permutation(len(batches)):
            rows = by_length[batches[batch]]
            yield (
                documents.matrix(rows, batch_size),
                np.resize(labels[rows], batch_size).astype(np.int32),
            )

    def loss(inputs: Tensor, right: Tensor) -> Tensor:
        scores = reader.final_scores(inputs, training=True)
        return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(right, scores))

    def exact_loss(rows: Offsets) -> float:
        log_probs = log_softmax(reader.class_scores(documents.select(rows)))
        return float(-log_probs[np.arange(len(rows)), labels[rows]].mean())

    return Problem(
        reader.parameters,
        len(batches),
        epoch,
        [tf.TensorSpec([None, batch_size], tf.int32), tf.TensorSpec([batch_size], tf.int32)],
        loss,
        lambda: (exact_loss(sample), exact_loss(validation)),
        lambda: reader.output_biases.assign(np.log(np.bincount(labels) / len(labels))),
    )
