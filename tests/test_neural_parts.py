"""Batches, candidates and updates, each against the obvious version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import textstats as ts
from textstats.neural.batches import PADDING, histories, shuffled_lanes, whole_lanes
from textstats.neural.candidates import draw_candidates

pytestmark = pytest.mark.xdist_group("neural")

START = 9
sentences = st.lists(st.lists(st.integers(0, 8), max_size=12), min_size=1, max_size=10)
sizes = st.integers(1, 5)


def stream_of(sentences):
    stream = np.array([word for words in sentences for word in [START, *words, 0]], np.int32)
    return stream, stream == START


@given(sentences, sizes)
def test_histories_are_padded_with_the_opener(sentences, length):
    stream, opens = stream_of(sentences)
    expected = [
        ([START] * length + s)[i : i + length] for s in sentences for i in range(len(s) + 1)
    ]
    assert histories(stream, opens, np.flatnonzero(~opens), length).tolist() == expected


@given(sentences, sizes, sizes)
def test_lanes_hold_each_position_once_and_in_order(sentences, n_lanes, n_steps):
    _, opens = stream_of(sentences)
    whole = whole_lanes(opens, n_lanes, n_steps)
    for batches in (whole, shuffled_lanes(opens, n_lanes, n_steps, np.random.default_rng(0))):
        assert batches.shape[1:] == (n_steps, n_lanes)
        assert sorted(batches[batches != PADDING]) == list(np.flatnonzero(~opens))
        for lane in batches.reshape(-1, n_lanes).T:
            lane = lane[lane != PADDING]
            assert (opens[lane[1:] - 1] | (np.diff(lane) == 1)).all()
    first = whole[0, 0]
    assert opens[first[first != PADDING] - 1].all()


def test_the_sampled_gradient_vanishes_at_the_true_distribution():
    rng, unigram = np.random.default_rng(0), softmax(-np.log(np.arange(1, 3001)))
    corrected, uncorrected = np.zeros((2, len(unigram)))
    for _ in range(200):
        targets = rng.choice(len(unigram), 200, p=unigram).astype(np.int32)
        words, corrections, labels = draw_candidates(targets, unigram, 512, rng)
        assert np.array_equal(words[labels], targets) and len(set(words)) == 512
        corrected[words] += softmax(np.log(unigram[words]) + corrections) / 200
        uncorrected[words] += softmax(np.log(unigram[words])) / 200
    rare = slice(1000, None)
    assert corrected[rare].sum() == pytest.approx(unigram[rare].sum(), rel=0.05)
    assert uncorrected[rare].sum() < unigram[rare].sum() / 2


@pytest.mark.parametrize("optimizer", [ts.SGD(0.1), ts.Momentum(0.1), ts.Adam(0.1)])
def test_a_sparse_update_is_the_numpy_step_on_its_rows_alone(optimizer):
    from textstats.neural.backend import tf
    from textstats.neural.updates import Updater

    variable, rule, expected = tf.Variable(tf.zeros([4, 2])), optimizer.start(), np.zeros((4, 2))
    updater = Updater(optimizer, [variable], [0.5])
    for values in np.random.default_rng(0).normal(0, 0.5, (4, 3, 2)).astype(np.float32):
        updater.step([tf.IndexedSlices(tf.constant(values), tf.constant([2, 0, 2]))], 0.1)
        expected[[0, 2]] += 0.5 * rule(np.array([values[1], values[0] + values[2]]))
    assert variable.numpy() == pytest.approx(expected, abs=1e-5)
