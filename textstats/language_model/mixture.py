"""A weighted average of any language models."""

# Exported from nbs/internals/language_model/mixture.ipynb. Edit it there.

__all__ = ["Mixture", "mixture_weights"]

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from ..arrays import Floats, Ids, Probabilities
from ..storage import SavedModel
from ..text.vocabulary import END_ID, NO_HISTORY, START, Vocabulary
from .contract import LanguageModel, Text, require_same_events

_TOLERANCE, _MAX_ROUNDS = 1e-7, 1000


def mixture_weights(log_probs: Floats) -> Floats:
    """The likeliest weights, from log probabilities of shape (models, tokens)."""
    weights = np.full(len(log_probs), 1 / len(log_probs))
    # A token that every model rules out says nothing about the weights.
    log_probs = log_probs[:, np.isfinite(log_probs).any(axis=0)]
    if not log_probs.size:
        return weights
    probs = np.exp(log_probs - log_probs.max(axis=0))
    for _ in range(_MAX_ROUNDS):
        previous, weights = weights, weights * (probs @ (1 / (weights @ probs))) / probs.shape[1]
        if np.abs(weights - previous).max() < _TOLERANCE:
            break
    return weights


class Mixture(LanguageModel):
    """A weighted average of trained language models that share a vocabulary.

    Args:
        models: The models, which `fit` leaves as they are.
        weights: One for each model, summing to 1. They are equal until `fit` is called.
    """

    def __init__(
        self, models: Iterable[LanguageModel], weights: Sequence[float] | None = None
    ) -> None:
        self.models = list(models)
        if not self.models or not all(isinstance(model, LanguageModel) for model in self.models):
            raise TypeError("Mixture takes a list of trained language models.")
        require_same_events({f"model {i + 1}": model for i, model in enumerate(self.models)})
        first, n_models = self.models[0], len(self.models)
        super().__init__(vocabulary=first.vocabulary, unit=first.unit)
        self._reading = first.tokenizer, first.vocabulary

        self.weights = (
            np.full(n_models, 1 / n_models) if weights is None else np.array(weights, float)
        )
        valid = self.weights.shape == (n_models,) and self.weights.min() >= 0
        if not valid or not np.isclose(self.weights.sum(), 1):
            raise ValueError(f"Give {n_models} weights that are not negative and sum to 1.")
        # The same words may be numbered differently. NO_HISTORY, being -1, finds the last entry.
        words = [*first.vocabulary.words, START]
        self._renumberings = [
            np.append(model.vocabulary.ids(words), np.int32(NO_HISTORY)) for model in self.models
        ]

    def __repr__(self) -> str:
        return f"Mixture({self.models}, weights={self.weights.round(3).tolist()})"

    def fit(self, train: Text, validation: Text | None = None) -> Self:
        """Fit the weights on text that the models were not trained on, and return the mixture."""
        held_out = self.read(train if validation is None else validation)
        self._learn(self.vocabulary.stream(held_out), None, self.vocabulary)
        return self

    def _learn(self, train: Ids, validation: Ids | None, vocabulary: Vocabulary) -> None:
        self.weights = mixture_weights(self._each_log_probs(train))

    def _each_log_probs(self, stream: Ids) -> Floats:
        parts = zip(self.models, self._renumberings, strict=True)
        return np.array([model.stream_log_probs(ids[stream]) for model, ids in parts])

    def _log_weights(self, stream: Ids) -> Floats:
        """A row for each model, with a column for each token or one for them all."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.weights)[:, None])

    def stream_log_probs(self, stream: Ids) -> Floats:
        weighted = self._each_log_probs(stream) + self._log_weights(stream)
        return np.asarray(np.logaddexp.reduce(weighted))

    def probs_after(self, history: Ids) -> Probabilities:
        parts = zip(self.models, self._renumberings, strict=True)
        size = len(self.vocabulary)
        each = [model.probs_after(ids[history])[ids[:size]] for model, ids in parts]
        weights = np.exp(self._log_weights(np.append(history, np.int32(END_ID)))[:, -1])
        return np.asarray(weights @ each)

    def to_saved(self) -> SavedModel:
        parts = [model.to_saved() for model in self.models]
        return SavedModel("mixture", {"weights": self.weights.tolist()}, parts=parts)

    @classmethod
    def from_saved(cls, saved: SavedModel, parts: list[LanguageModel]) -> Self:
        """The mixture that `to_saved` described.

        :meta private:
        """
        return cls(parts, saved.settings["weights"])
