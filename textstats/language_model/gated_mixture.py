"""A mixture that leans on each model where that model is at its best."""

# Exported from nbs/internals/language_model/gated_mixture.ipynb. Edit it there.

__all__ = ["GatedMixture", "fit_gate"]

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from ..arrays import Floats, Ids
from ..storage import SavedModel
from ..text.vocabulary import UNKNOWN_ID, Vocabulary
from .contract import LanguageModel, Text
from .mixture import Mixture

_USUAL_CURVATURE = 0.05  # of a token's loss in its gate's score; it affects only the speed


def fit_gate(clues: Floats, log_probs: Floats) -> Floats:
    """Coefficients of shape (models, clues), from arrays with a column for each token."""
    possible = np.isfinite(log_probs).any(axis=0)
    clues, log_probs = clues[:, possible], log_probs[:, possible]
    probs = np.exp(log_probs - log_probs.max(axis=0))
    # The clues are strongly correlated. In axes that undo this, far fewer steps are needed.
    curvatures, axes = np.linalg.eigh(_USUAL_CURVATURE * clues @ clues.T + np.eye(len(clues)))
    to_gate = (axes / np.sqrt(curvatures)).T
    shape = len(probs), len(clues)

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        gate = flat.reshape(shape) @ to_gate
        weights = softmax(gate @ clues, axis=0)
        mixed = np.maximum((weights * probs).sum(axis=0), np.finfo(float).tiny)
        gradient = gate - (weights * (probs / mixed - 1)) @ clues.T
        return np.vdot(gate, gate) / 2 - np.log(mixed).sum(), (gradient @ to_gate.T).ravel()

    found = minimize(loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B")
    return np.asarray(found.x.reshape(shape) @ to_gate)


class GatedMixture(Mixture):
    """A `Mixture` whose weights depend on the history, and on what its n-gram models saw of it.

    Args:
        models: Trained models that share a vocabulary. `fit` leaves them as they are.

    Attributes:
        weights: Each model's mean weight on the text given to `fit`.
    """

    def __init__(self, models: Iterable[LanguageModel]) -> None:
        super().__init__(models)
        self._gate: Floats | None = None

    def __repr__(self) -> str:
        return f"GatedMixture({self.models})"

    def history_clues(self, stream: Ids) -> Floats:
        opens = self.vocabulary.opens(stream)
        before = np.flatnonzero(~opens) - 1
        own = [np.ones(len(before)), opens[before], stream[before] == UNKNOWN_ID]
        parts = zip(self.models, self._renumberings, strict=True)
        return np.vstack([own, *(model.history_clues(ids[stream]) for model, ids in parts)])

    def _learn(self, train: Ids, validation: Ids | None, vocabulary: Vocabulary) -> None:
        clues = self.history_clues(train)
        self._gate = fit_gate(clues, self._each_log_probs(train))
        self.weights = softmax(self._gate @ clues, axis=0).mean(axis=1)

    def _log_weights(self, stream: Ids) -> Floats:
        if self._gate is None:
            return super()._log_weights(stream)
        return log_softmax(self._gate @ self.history_clues(stream), axis=0)

    def token_weights(self, text: Text) -> Floats:
        """The weights, of shape (models, tokens), at each token that `log_probs` would score."""
        stream = self.vocabulary.stream(self.read(text))
        n_tokens = self.vocabulary.predicted_offsets(stream)[-1]
        return np.exp(self._log_weights(stream)) * np.ones(n_tokens)

    def to_saved(self) -> SavedModel:
        arrays = {} if self._gate is None else {"gate": self._gate}
        return replace(super().to_saved(), kind="gated_mixture", arrays=arrays)

    @classmethod
    def from_saved(cls, saved: SavedModel, parts: list[LanguageModel]) -> Self:
        """The mixture that `to_saved` described.

        :meta private:
        """
        model = cls(parts)
        model.weights, model._gate = np.array(saved.settings["weights"]), saved.arrays.get("gate")
        return model
