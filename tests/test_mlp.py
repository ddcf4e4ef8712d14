import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

import textstats as ts
from textstats.classify.linear import one_hot
from textstats.classify.logistic import log_loss
from textstats.neural.activations import ACTIVATIONS
from textstats.neural.backprop import backpropagate, initial_parameters
from textstats.neural.forward import count_parameters, forward, unpack


def sine_data(n, seed=0):
    points = np.random.default_rng(seed).uniform((-5, -2), (5, 2), (n, 2))
    return points, (points[:, 1] >= np.sin(points[:, 0])).astype(int)


def test_both_passes_by_hand():
    layers = unpack(np.array([1, 1, 1, -1, -1, 0, 1, 2, 0.5, -1, 0, 1]), (2, 2, 2))
    inputs, relu = np.array([[1.0, 2.0]]), ACTIVATIONS["relu"]
    assert np.vstack(forward(layers, relu, inputs)).tolist() == [[1, 2], [2, 0], [2, 2]]
    gradient = backpropagate(layers, relu, inputs, np.array([[0.0, 1.0]]))
    assert gradient == pytest.approx([0.25, 0.5, 0, 0, 0.25, 0, 1, 0, -1, 0, 0.5, -0.5])


@settings(max_examples=60, deadline=None)
@given(
    name=st.sampled_from(list(ACTIVATIONS)),
    widths=st.lists(st.integers(1, 4), min_size=1, max_size=4),
    n_classes=st.integers(2, 4),
    n_rows=st.integers(1, 5),
    seed=st.integers(0, 999),
)
def test_gradient_agrees_with_finite_differences(name, widths, n_classes, n_rows, seed):
    rng, sizes, activation = np.random.default_rng(seed), (*widths, n_classes), ACTIVATIONS[name]
    at, inputs = rng.normal(size=count_parameters(sizes)), rng.normal(size=(n_rows, sizes[0]))
    targets, layers = one_hot(rng.integers(n_classes, size=n_rows), n_classes), unpack(at, sizes)
    # A difference that straddles ReLU's corner is no derivative.
    scores = [forward(layers[:depth], activation, inputs)[-1] for depth in range(1, len(layers))]
    assume(all(np.abs(z).min() > 1e-3 for z in scores))

    def loss(parameters):
        return log_loss(forward(unpack(parameters, sizes), activation, inputs)[-1], targets)

    measured = [(loss(at + e) - loss(at - e)) / 2e-6 for e in 1e-6 * np.eye(len(at))]
    assert backpropagate(layers, activation, inputs, targets) == pytest.approx(measured, abs=1e-6)


def test_first_weights_have_glorots_variance():
    sizes = (100, 300, 50)
    for weights, biases in unpack(initial_parameters(sizes, np.random.default_rng(0)), sizes):
        assert weights.var() == pytest.approx(2 / sum(weights.shape), rel=0.05)
        assert not biases.any()


def test_scikit_learns_estimator_checks():
    results = check_estimator(ts.MLP((8,), optimizer=ts.Adam(0.05), epochs=10), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 45


@pytest.mark.parametrize(
    ("hidden", "expected"), [((), 6), ((4,), 22), ((4, 4), 42), ([16], 82), ((16, 16), 354)]
)
def test_parameter_counts(hidden, expected):
    assert ts.MLP(hidden, epochs=1).fit(*sine_data(20)).n_parameters == expected


@pytest.mark.parametrize("optimizer", [ts.SGD(0.2), ts.Momentum(0.03), ts.Adam(0.01)], ids=repr)
def test_each_optimizer_learns_a_curved_boundary(optimizer):
    model = ts.MLP(optimizer=optimizer, epochs=60).fit(*sine_data(500))
    assert model.score(*sine_data(2000, seed=1)) > 0.92


def test_without_hidden_layers_it_is_logistic_regression():
    points, labels = sine_data(100)
    ours = ts.MLP((), optimizer=ts.Momentum(0.2), batch_size=None, epochs=400).fit(points, labels)
    exact = ts.LogisticRegression(l2=0).fit(points, labels)
    assert ours.log_odds(points) == pytest.approx(exact.log_odds(points), abs=1e-4)


@pytest.mark.parametrize("batch_size", [1, 7, 50, 1000, None])
def test_the_loss_curve_ends_at_the_fitted_model(batch_size):
    points, labels = sine_data(50)
    model = ts.MLP(batch_size=batch_size, epochs=3).fit(points, labels)
    surprises = -model.predict_log_proba(points)[np.arange(50), labels]
    assert len(model.loss_curve_) == 4
    assert model.loss_curve_[-1] == pytest.approx(surprises.mean())


def test_the_seed_fixes_the_result_for_dense_and_sparse_features():
    points, labels = sine_data(50)
    dense = ts.MLP(epochs=3, seed=1).fit(points, labels).log_odds(points)
    for form in (np.asarray, sparse.csr_array, sparse.csc_matrix):
        model = ts.MLP(epochs=3, seed=1).fit(form(points), labels)
        assert model.log_odds(form(points)) == pytest.approx(dense)
    assert ts.MLP(epochs=3, seed=2).fit(points, labels).log_odds(points) != pytest.approx(dense)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("hidden", 16),
        ("hidden", (4, 0)),
        ("hidden", (2.5,)),
        ("hidden", "16"),
        ("activation", "softmax"),
        ("activation", np.tanh),
        ("optimizer", "adam"),
        ("optimizer", ts.Adam),
        ("epochs", 0),
        ("epochs", 1.5),
        ("batch_size", 0),
    ],
)
def test_a_bad_option_is_named(option, value):
    with pytest.raises((ValueError, TypeError), match=f"^{option} "):
        ts.MLP(**{option: value}).fit(*sine_data(20))


def test_overflow_names_the_remedy_and_leaves_the_model_unfitted():
    model = ts.MLP(activation="identity", optimizer=ts.SGD(1e6))
    with pytest.raises(ValueError, match="smaller learning rate"):
        model.fit(*sine_data(100))
    with pytest.raises(NotFittedError):
        model.predict([[0, 0]])


def test_it_does_not_load_tensorflow():
    code = "import sys, textstats; textstats.MLP; sys.exit('tensorflow' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
