"""A mixture that leans on each model where that model is at its best."""

# Exported from nbs/internals/language_model/gated_mixture.ipynb. Edit it there.

__all__ = ["GatedMixture", "fit_gate"]

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp

from ..arrays import Floats, Ids
from ..storage import SavedModel
from ..text.vocabulary import UNKNOWN_ID, Vocabulary
from .contract import LanguageModel, Text
from .mixture import Mixture


def fit_gate(clues: Floats, log_probs: Floats) -> Floats:
    """Coefficients of shape (models, clues), from arrays with a column for each token."""
    possible = np.isfinite(log_probs).any(axis=0)
    clues, log_probs = clues[:, possible], log_probs[:, possible]
    shape = len(log_probs), len(clues)

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        log_weights = log_softmax(flat.reshape(shape) @ clues, axis=0)
        mixed = logsumexp(log_weights + log_probs, axis=0)
        surplus = np.exp(log_weights + log_probs - mixed) - np.exp(log_weights)
        return flat @ flat / 2 - mixed.sum(), flat - (surplus @ clues.T).ravel()

    start = np.zeros(shape).ravel()
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x.reshape(shape)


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
        self._gate = fit_gate(self.history_clues(train), self._each_log_probs(train))
        self.weights = np.exp(self._log_weights(train)).mean(axis=1)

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
