"""The model of section 4.3, and its defaults."""

# Exported from nbs/internals/neural/feedforward.ipynb. Edit it there.

__all__ = ["FeedForwardLM"]

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from textstats.neural.settings import (
    MAX_UNITS,
    Training,
    batch_size_for,
    check_share,
    check_size,
    epochs_for,
    filled,
    quick_adam,
    scaled,
)

from ..counts.counting import MAX_ORDER
from .model import NeuralLM

if TYPE_CHECKING:
    from textstats.neural.network import Network


@dataclass(frozen=True)
class _Architecture:
    order: int
    dim: int | None
    hidden: int
    dropout: float | None = field(repr=False)

    def __post_init__(self) -> None:
        check_size("order", self.order, MAX_ORDER, least=2)
        check_size("dim", self.dim, MAX_UNITS)
        check_size("hidden", self.hidden, MAX_UNITS)
        check_share("dropout", self.dropout)


class FeedForwardLM(NeuralLM):
    """Predicts each token from the embeddings of the few before it (Bengio and others, 2003).

    Args:
        order: One more than the number of tokens that it sees.
        dim: The length of an embedding: by default 30, or that of the `vectors`.
        hidden: The number of tanh units.
        dropout: The share of its inputs that the hidden layer loses in training. The output layer
            loses half that share.
        options: Those of `NeuralLM` and `Training`.
    """

    kind = "feedforward"

    def __init__(
        self,
        order: int = 5,
        *,
        dim: int | None = None,
        hidden: int = 100,
        dropout: float | None = None,
        **options: Any,
    ) -> None:
        super().__init__(_Architecture(order, dim, hidden, dropout), **options)

    def _settings_for(self, n_tokens: int) -> tuple[Any, Training]:
        training = filled(
            self.training,
            optimizer=quick_adam(scaled(n_tokens, 0.01, 0.01, 0.005)),
            epochs=epochs_for(n_tokens, 3.3e6, 12),
            batch_size=batch_size_for(n_tokens, 1024),
            weight_decay=scaled(n_tokens, 0.2, 0.05, 0.005),
        )
        # Longer embeddings have more to overfit with.
        dropout = scaled(n_tokens, 0.3, 0.1, 0) + 0.1 * max(
            np.log((self.architecture.dim or 30) / 30), 0
        )
        return filled(self.architecture, dim=30, dropout=dropout), training

    def _build(self, architecture: Any, n_words: int, rng: np.random.Generator) -> "Network":
        from textstats.neural.feedforward_network import FeedForwardNetwork

        return FeedForwardNetwork(n_words, rng, **asdict(architecture))
