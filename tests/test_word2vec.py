import hashlib
import heapq
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

import textstats as ts
from textstats.embeddings.huffman import huffman_paths
from textstats.embeddings.lanes import aligned_zeros
from textstats.embeddings.noise import keep_probabilities, noise_distribution
from textstats.embeddings.step import apply_step, workspace
from textstats.embeddings.windows import BOUNDARY, RANGE, Task, alias_table, train_piece
from textstats.embeddings.word2vec import node_paces

MODES = pytest.mark.parametrize(
    "mode",
    [
        {"architecture": a, "objective": o}
        for a in ("skipgram", "cbow")
        for o in ("negative", "hierarchical")
    ],
    ids=lambda mode: " ".join(mode.values()),
)
counts_of_words = st.lists(st.integers(1, 1000), min_size=2, max_size=40).map(np.array)


def two_topics(n_sentences=1500):
    """Sentences that each draw all their words from one of two sets."""
    rng = np.random.default_rng(0)
    return [
        [f"{topic}{i}" for i in rng.integers(10, size=8)]
        for topic in rng.choice(["a", "b"], n_sentences)
    ]


@given(st.integers(1, 12), st.integers(1, 6), st.integers(1, 40), st.integers(0, 99))
def test_the_kernels_step_follows_the_gradient(n_inputs, n_outputs, dim, seed):
    rng = np.random.default_rng(seed)
    vectors, signs = (
        rng.normal(size=(n_inputs + n_outputs, dim)) / dim**0.4,
        rng.choice([-1, 0, 1], n_outputs),
    )

    def loss(flat):
        inputs, outputs = np.split(flat.reshape(vectors.shape), [n_inputs])
        return -(special.log_expit(signs * (inputs @ outputs.T)) * abs(signs)).sum()

    *stepped, reported = apply_step(vectors[:n_inputs], vectors[n_inputs:], signs, 0.1)
    expected = vectors.ravel() - 0.1 * optimize.approx_fprime(vectors.ravel(), loss, 1e-7)
    assert np.vstack(stepped).ravel() == pytest.approx(expected, abs=2e-5)
    assert reported == pytest.approx(loss(vectors), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("cbow", [False, True])
def test_a_pass_over_text_agrees_with_the_obvious_loop(cbow):
    """With hierarchical softmax, a fixed window and no subsampling, nothing is random."""
    sentences, counts = [[0, 1, 2, 3, 4, 5], [6], [7, 0, 3]], 2 ** np.arange(8)
    paths, table = huffman_paths(counts), aligned_zeros(18, 5)
    table[:16, :5] = np.random.default_rng(0).normal(size=(16, 5)) / 2
    paces = np.linspace(0.5, 2, 7, dtype=np.float32)
    expected, expected_loss = table[:, :5].astype(float), 0
    for sentence in sentences:
        for position, word in enumerate(sentence):
            context = (
                sentence[max(position - 2, 0) : position] + sentence[position + 1 : position + 3]
            )
            path = np.arange(paths.offsets[word], paths.offsets[word + 1])
            if not context:
                continue
            before = expected[context].mean(axis=0, keepdims=True) if cbow else expected[context]
            inputs = before.copy()
            for group in np.split(path, [6]):
                rows, signs = 8 + paths.nodes[group], paths.signs[group]
                right = special.expit(signs * (inputs @ expected[rows].T))
                g, expected_loss = 0.1 * signs * (1 - right), expected_loss - np.log(right).sum()
                inputs, expected[rows] = (
                    inputs + g @ expected[rows],
                    expected[rows] + paces[paths.nodes[group], None] * g.T @ inputs,
                )
            expected[context] += inputs - before

    text = np.array([w for sentence in sentences for w in [*sentence, BOUNDARY]][:-1], np.int32)
    task = Task(text, np.full(8, RANGE), alias_table(np.ones(1)), paths, paces, 0, 2, 2, cbow)
    start, touched = table.copy(), np.zeros(len(table), bool)
    loss, n_predictions = train_piece(table, task, 0, len(text), 0.1, 0, 12, workspace(4), touched)
    assert touched[:16][(table != start).any(axis=1)[:16]].all()
    assert table[:16, :5] == pytest.approx(expected[:16], abs=1e-4)
    assert (loss, n_predictions) == (pytest.approx(expected_loss, rel=1e-4), 9 if cbow else 24)


def test_a_node_slows_with_the_square_root_of_its_visits():
    uses = np.array([50, 50, 35_900, 108_000])
    paces = node_paces(huffman_paths(uses), uses.astype(float))
    assert paces == pytest.approx([6, 1, 0.5])  # after 100, 36,000 and 144,000 visits


def test_noise_words_subsampling_and_windows_are_drawn_as_stated():
    """With zero outputs and a tiny rate, each output's change counts how often it was drawn."""
    noise, length = np.array([0, 0.6, 0.3, 0.1]), 200_000
    table, keep = aligned_zeros(10, 1), np.full(4, RANGE // 4)
    table[0, 0] = 1
    task = Task(
        np.zeros(length, np.int32),
        keep,
        alias_table(noise),
        huffman_paths(keep),
        np.ones(3, np.float32),
        7,
        3,
        1,
        False,
    )
    _, n_pairs = train_piece(table, task, 0, length, 1e-9, 0, 12, workspace(6), np.zeros(10, bool))
    assert n_pairs == pytest.approx(length / 4 * 2 * np.mean([1, 2, 3]), rel=0.02)
    assert table[4:8, 0] / (0.5e-9 * n_pairs) == pytest.approx([1, *(-7 * noise[1:])], rel=0.02)


@given(counts_of_words)
def test_the_alias_table_holds_the_noise_distribution(counts):
    own, alias = alias_table(noise_distribution(counts)).T
    shares = own / RANGE + np.bincount(alias, 1 - own / RANGE, len(counts))
    assert shares / len(counts) == pytest.approx(counts**0.75 / np.sum(counts**0.75), abs=1e-8)


def test_subsampling_by_hand():
    assert keep_probabilities(np.array([400, 599, 1]), 0.1)[[0, 2]] == pytest.approx([0.75, 1])


@given(counts_of_words)
def test_huffman_paths_are_a_shortest_complete_code(counts):
    paths = huffman_paths(counts)
    scores = np.random.default_rng(0).normal(size=len(counts))[paths.nodes]
    assert np.multiply.reduceat(
        special.expit(paths.signs * scores), paths.offsets[:-1]
    ).sum() == pytest.approx(1)
    heap, cost = sorted(counts), 0
    while len(heap) > 1:
        heapq.heappush(heap, merged := heapq.heappop(heap) + heapq.heappop(heap))
        cost += merged
    assert np.diff(paths.offsets) @ counts == cost


@MODES
@pytest.mark.parametrize("workers", [1, 2, 8])
def test_every_mode_separates_two_topics(mode, workers):
    model = ts.Word2Vec(dim=10, subsample=0, workers=workers, **mode).fit(two_topics())
    assert isinstance(model.vectors, KeyedVectors) and len(model.vectors) == 20
    for word in model.vectors.index_to_key:
        assert {other[0] for other, _ in model.vectors.most_similar(word, topn=9)} == {word[0]}
    assert len(model.losses) == 5 and 0 < model.losses[-1] < model.losses[0]


def test_the_loss_is_a_mean_per_prediction():
    for size in (100, 10_000):
        model = ts.Word2Vec(negative=8, learning_rate=1e-12, epochs=2, objective="negative")
        words = [
            [f"w{i % 1000}" for i in range(start, start + 50)] for start in range(0, 50 * size, 50)
        ]
        assert model.fit(words).losses == pytest.approx([9 * np.log(2)] * 2, rel=3e-3)


def test_a_new_process_gives_identical_vectors():
    train = "ts.Word2Vec(workers=3, seed={}).fit(ts.datasets.news()).vectors.vectors"
    code = f"import hashlib, textstats as ts; print(hashlib.sha256({train.format(1)}).hexdigest())"
    theirs = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    same, other = (ts.Word2Vec(workers=3, seed=seed).fit(ts.datasets.news()) for seed in (1, 2))
    assert hashlib.sha256(same.vectors.vectors).hexdigest() == theirs
    assert not np.array_equal(same.vectors.vectors, other.vectors.vectors)


def test_every_token_of_a_long_sentence_is_trained_on():
    model = ts.Word2Vec(dim=4, min_count=1, subsample=0, epochs=1, negative=1, noise_power=50)
    model.fit([["noise"] * 9, [f"w{i}" for i in range(30_001)]])
    assert np.abs(model.vectors_as("context").vectors).max(axis=1).all()


@pytest.mark.parametrize("objective", ["negative", "hierarchical"])
def test_a_very_wide_window_is_stable(objective):
    articles = ts.datasets.news().documents.values()
    text = [[word for sentence in article for word in sentence] for article in articles]
    narrow, wide = (ts.Word2Vec(dim=16, window=w, objective=objective, epochs=2) for w in (5, 300))
    assert wide.fit(text).losses[-1] < 1.05 * narrow.fit(text).losses[-1]


def test_outputs_and_initial_vectors():
    model = ts.Word2Vec(dim=7, output="concatenate").fit(two_topics())
    target, context = (model.vectors_as(kind).vectors for kind in ("target", "context"))
    assert np.array_equal(model.vectors.vectors, np.hstack([target, context]))
    assert np.array_equal(model.vectors_as("sum").vectors, target + context)
    initial = model.vectors_as("target")
    tuned = (
        ts.Word2Vec(dim=7, initial=initial, learning_rate=1e-9).fit([["a1", "new"]] * 900).vectors
    )
    assert tuned["a1"] == pytest.approx(initial["a1"]) and "new" in tuned
    assert np.array_equal(initial.vectors, target)


@pytest.mark.parametrize(("name", "binary"), [("v.txt", False), ("v.bin.gz", True)])
def test_files(tmp_path, name, binary):
    vectors = ts.Word2Vec(dim=5).fit(two_topics(200)).vectors
    vectors.save_word2vec_format(tmp_path / name, binary=binary)
    read = KeyedVectors.load_word2vec_format(tmp_path / name, binary=binary)
    assert read.index_to_key == vectors.index_to_key and np.array_equal(
        read.vectors, vectors.vectors
    )
    spaced = ts.Word2Vec(subsample=0).fit([["new york", "city"]] * 5).vectors
    with pytest.raises(ValueError, match="new york"):
        spaced.save_word2vec_format(tmp_path / "spaced.txt")
    assert [path.name for path in tmp_path.iterdir()] == [name]
    spaced.save(str(tmp_path / "spaced.kv"))
    assert "new york" in KeyedVectors.load(str(tmp_path / "spaced.kv"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ts.Word2Vec().fit("Too little text."), "min_count"),
        (lambda: ts.Word2Vec().fit("Go go go go go on."), "min_count"),
        (lambda: ts.Word2Vec().fit([["a"], ["b"]] * 9), "No window"),
        (lambda: ts.Word2Vec(learning_rate=1e6, subsample=0).fit(two_topics()), "learning_rate"),
        (lambda: ts.Word2Vec().vectors, "fit"),
        (lambda: ts.Word2Vec(dim=0), "dim"),
        (lambda: ts.Word2Vec(architecture="glove"), "architecture"),
        (lambda: ts.Word2Vec(objective="hierarchical", output="sum"), "no context vectors"),
        (lambda: ts.Word2Vec(initial=KeyedVectors(3)), "dim=3"),
        (lambda: ts.Word2Vec(dim=3, initial=KeyedVectors(3)).fit(two_topics()), "cover none"),
    ],
)
def test_mistakes_are_explained(make, message):
    with pytest.raises(ValueError, match=message):
        make()
