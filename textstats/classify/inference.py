"""Find out how precise a logistic regression's weights are, and which of them are needed."""

# Exported from nbs/3_word_embeddings/4_1_comparing_classifiers.ipynb. Edit it there.

__all__ = ["MAX_PARAMETERS", "LikelihoodRatioTest", "covariance", "likelihood_ratio"]

from typing import NamedTuple

import numpy as np
from scipy import linalg, stats

from ..arrays import Floats
from .objective import Objective, log_loss_hessian

MAX_PARAMETERS = 10_000


def _inverse(matrix: Floats) -> Floats | None:
    """The inverse of a symmetric matrix, or `None` unless it is clearly positive definite."""
    scale = np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
    if not scale.all():
        return None
    try:
        factor = linalg.cho_factor(matrix / scale)
    except linalg.LinAlgError:
        return None
    if factor[0].diagonal().min() < 1e-6:
        return None
    return np.asarray(linalg.cho_solve(factor, np.eye(len(matrix))) / scale)


def covariance(objective: Objective, parameters: Floats) -> Floats:
    """The inverse of the observed information at the maximum likelihood `parameters`.

    With several classes it describes each later class's parameters minus the first class's.
    Raises `ValueError`, with the reason, if the theory behind it does not apply.
    """
    design, (n_rows, n_columns) = objective.design, objective.design.shape
    later = slice(int(len(parameters) > 1), None)
    fitted = np.ones(parameters[later].shape, bool)
    fitted[:, 0] = objective.fit_bias
    if fitted[0].sum() >= n_rows:
        raise ValueError(
            f"{n_rows:,} rows are too few to estimate {n_columns - 1:,} features' weights."
        )
    if fitted.size > MAX_PARAMETERS:
        raise ValueError(f"Standard errors and tests take at most {MAX_PARAMETERS:,} parameters.")
    if _inverse(design.gram(np.ones(n_rows))[np.ix_(fitted[0], fitted[0])]) is None:
        raise ValueError("Some feature is constant or a combination of others. Remove it.")

    information = n_rows * log_loss_hessian(design, objective.probs(parameters)[:, later])
    inverse = _inverse(information[np.ix_(fitted.ravel(), fitted.ravel())])
    if inverse is not None:
        # At a true maximum another Newton step goes nowhere. With separable data it never shrinks.
        step = np.zeros(fitted.shape)
        step[fitted] = n_rows * inverse @ objective.gradient(parameters)[later][fitted]
        if np.abs(design.times(step)).max() < 0.05:
            return inverse
    raise ValueError(
        "The classes are separable, wholly or for some rows, as when a word occurs in one class "
        "only. The likelihood then has no maximum. Use fewer features, or more data."
    )


class LikelihoodRatioTest(NamedTuple):
    """Twice the log likelihood that a restriction costs, and how surprising that is."""

    statistic: float
    degrees_of_freedom: int
    p_value: float


def likelihood_ratio(full: float, restricted: float, n_restrictions: int) -> LikelihoodRatioTest:
    """Test a restriction, from the maximum log likelihoods without it and with it."""
    statistic = max(2 * (full - restricted), 0.0)
    p_value = float(stats.chi2.sf(statistic, n_restrictions))
    return LikelihoodRatioTest(statistic, n_restrictions, p_value)
