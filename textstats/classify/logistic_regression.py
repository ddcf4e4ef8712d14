"""Logistic regression as a scikit-learn estimator."""

# Exported from nbs/internals/classify/logistic_regression.ipynb. Edit it there.

__all__ = ["LogisticRegression"]

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Literal, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from ..arrays import Floats
from ..errors import warn
from ..optim.newton import newton
from ..optim.sgd import Optimizer, descend
from ..parallel import progress
from .design import Design, Features
from .inference import LikelihoodRatioTest, covariance, likelihood_ratio
from .linear import LinearClassifier, scored_columns
from .objective import Objective

_MAX_NEWTON_STEPS = 100


class LogisticRegression(LinearClassifier):
    """Logistic regression for two classes, and multinomial logistic regression for more.

    It minimises the mean log loss plus `l2` times the sum of the squared weights, starting at zero.

    Args:
        l2: The strength of the penalty; 0 gives maximum likelihood. `"auto"` is 1 / (2N) for N
            rows: a standard normal prior on each weight, which is scikit-learn's `C=1`.
        optimizer: `SGD`, `Momentum` or `Adam`. By default Newton's method runs to convergence.
        batch_size: The rows in each of an optimizer's steps. `None` is all: plain gradient descent.
        epochs: How many times an optimizer passes over the rows.
        fit_intercept: If false, the bias stays at zero.
        tolerance: Newton's method stops once a step gains less than this.
        record_path: Keep the parameters after every `"epoch"` or every `"step"`, in `path_`.
        seed: The same seed gives the same batches.

    Attributes:
        coef_: The weights: one row for two classes, or a row for each class.
        intercept_: The bias of each row of `coef_`.
        loss_curve_: The training loss with its penalty, at the start and after each epoch or
            Newton step.
        path_: The recorded parameters from the start on, with the shape (points, rows of `coef_`,
            1 + features) and the bias first.
    """

    def __init__(
        self,
        *,
        l2: float | Literal["auto"] = "auto",
        optimizer: Optimizer | None = None,
        batch_size: int | None = None,
        epochs: int = 50,
        fit_intercept: bool = True,
        tolerance: float = 1e-10,
        record_path: Literal["epoch", "step"] | None = None,
        seed: int | None = 0,
    ) -> None:
        self.l2, self.fit_intercept, self.tolerance = l2, fit_intercept, tolerance
        self.optimizer, self.batch_size, self.epochs = optimizer, batch_size, epochs
        self.record_path, self.seed = record_path, seed

    def _check_settings(self) -> None:
        if self.l2 != "auto" and (isinstance(self.l2, str) or not 0 <= self.l2 < math.inf):
            raise ValueError(
                f"l2 must be 'auto', or a number that is not negative; got {self.l2!r}."
            )
        if self.optimizer is not None and not hasattr(self.optimizer, "start"):
            raise TypeError(f"optimizer takes, say, ts.SGD(0.01) or None; got {self.optimizer!r}.")
        if self.batch_size is not None and self.optimizer is None:
            raise ValueError("batch_size needs an optimizer, such as ts.SGD(0.01).")
        if self.epochs < 1 or (self.batch_size is not None and self.batch_size < 1):
            raise ValueError("epochs and batch_size must be at least 1.")
        if self.record_path not in (None, "epoch", "step"):
            raise ValueError(
                f"record_path must be 'epoch', 'step' or None; got {self.record_path!r}."
            )

    def _objective(self, features: Features, targets: Floats) -> Objective:
        l2 = 1 / (2 * len(targets)) if self.l2 == "auto" else self.l2
        return Objective(Design(features), scored_columns(targets), l2, self.fit_intercept)

    def _newton_steps(self, objective: Objective) -> Iterator[tuple[Floats, float]]:
        previous = latest = objective.zeros()
        steps = newton(objective, latest, self.tolerance)
        for parameters, loss in progress(islice(steps, _MAX_NEWTON_STEPS), "Newton steps"):
            previous, latest = latest, parameters
            yield parameters, loss
        if next(steps, None):
            warn("Newton's method did not converge. Try a larger l2.", ConvergenceWarning)
        elif not objective.l2 and np.abs(objective.design.times(latest - previous)).max() > 0.5:
            warn(
                "The loss has settled but some weights are still growing, so the classes are "
                "separable for some rows, and those weights are arbitrary. Set l2.",
                ConvergenceWarning,
            )

    def _steps(self, objective: Objective) -> Iterator[tuple[Floats, float | None]]:
        """The parameters after each step, with their loss if the step ends an epoch."""
        if self.optimizer is None:
            yield from self._newton_steps(objective)
            return
        n_rows = len(objective.targets)
        size = self.batch_size or n_rows
        per_epoch = math.ceil(n_rows / size)
        options = {"n_rows": n_rows, "batch_size": size, "epochs": self.epochs}
        path = descend(
            objective.gradient, objective.zeros(), self.optimizer, **options, seed=self.seed
        )
        for step, parameters in enumerate(progress(path, "Steps", per_epoch * self.epochs), 1):
            yield parameters, None if step % per_epoch else objective.loss(parameters)

    def fit(self, X: Any, y: Any) -> Self:
        """Train on dense or sparse features with a row for each document, and their labels."""
        self._check_settings()
        objective = self._objective(*self._training_data(X, y))
        parameters = objective.zeros()
        losses, path = [objective.loss(parameters)], [parameters]
        with objective.design.own_threads(), np.errstate(over="ignore", invalid="ignore"):
            for parameters, loss in self._steps(objective):
                if self.record_path == "step" or (self.record_path and loss is not None):
                    path.append(parameters)
                if loss is not None:
                    if not math.isfinite(loss):
                        raise ValueError("The weights overflowed. Use a smaller learning rate.")
                    losses.append(loss)
        self.intercept_, self.coef_ = parameters[:, 0], parameters[:, 1:]
        self.loss_curve_ = np.array(losses)
        self.path_ = np.array(path) if self.record_path else None
        return self

    def decision_function(self, X: Any) -> Floats:
        """scikit-learn's name for `log_odds`."""
        return self.log_odds(X)

    def _maximum(self, X: Any, y: Any) -> tuple[Objective, Floats]:
        """The training objective and its minimum, if this model is a maximum likelihood fit."""
        check_is_fitted(self)
        if self.l2 != 0 or self.optimizer is not None:
            raise ValueError(
                "Standard errors and tests describe the maximum of the likelihood. "
                "Fit with l2=0 and no optimizer."
            )
        features, labels = self._checked(X, y, reset=False)
        objective = self._objective(features, (labels[:, None] == self.classes_).astype(float))
        parameters = np.column_stack([self.intercept_, self.coef_])
        if not math.isclose(objective.loss(parameters), self.loss_curve_[-1], rel_tol=1e-6):
            raise ValueError("Pass the same X and y that the model was fitted on.")
        return objective, parameters

    def standard_errors(self, X: Any, y: Any) -> Floats:
        """The standard errors of a model that was fitted to `X` and `y` with `l2=0`.

        With two classes there is one row: the bias, then each weight. With more there is a row for
        each class after the first, for its difference from the first. Separable classes, redundant
        features and too few rows are refused, with the reason.
        """
        variances = covariance(*self._maximum(X, y)).diagonal().reshape(len(self.classes_) - 1, -1)
        return np.pad(np.sqrt(variances), [(0, 0), (int(not self.fit_intercept), 0)])

    def likelihood_ratio_test(
        self, X: Any, y: Any, *, features: Sequence[int] = (), bias: bool = False
    ) -> LikelihoodRatioTest:
        """Test whether some parameters are all zero, by fitting again without them.

        It is refused wherever `standard_errors` is.

        Args:
            X: The training features.
            y: The training labels.
            features: The columns of `X` whose weights to test.
            bias: Whether to test the bias.

        Returns:
            The `statistic`, its `degrees_of_freedom` and its `p_value`.
        """
        full, parameters = self._maximum(X, y)
        kept = np.ones(self.n_features_in_, bool)
        kept[list(features)] = False
        n_dropped = int((~kept).sum()) + (bias and self.fit_intercept)
        if not n_dropped:
            raise ValueError("Name a fitted parameter to test, with features= or bias=True.")
        covariance(full, parameters)
        design = Design(full.design.features[:, kept])
        restricted = replace(full, design=design, fit_bias=self.fit_intercept and not bias)
        start = np.column_stack([self.intercept_ * restricted.fit_bias, self.coef_[:, kept]])
        losses = [
            loss for _, loss in newton(restricted, np.ascontiguousarray(start), self.tolerance)
        ]
        n_rows, loss = len(full.targets), losses[-1] if losses else restricted.loss(start)
        n_restrictions = n_dropped * (len(self.classes_) - 1)
        return likelihood_ratio(
            -n_rows * float(self.loss_curve_[-1]), -n_rows * loss, n_restrictions
        )
