"""A small transformer as a language model, and its defaults."""

# Exported from nbs/internals/neural/transformer.ipynb. Edit it there.

__all__ = ["TransformerLM"]

from collections.abc import Sequence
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

from ..arrays import Singles
from ..text.vocabulary import START, UNKNOWN
from .model import NeuralLM

if TYPE_CHECKING:
    from textstats.neural.network import Network


@dataclass(frozen=True)
class _Architecture:
    dim: int | None
    layers: int
    heads: int
    dropout: float | None = field(repr=False)

    def __post_init__(self) -> None:
        check_size("dim", self.dim, MAX_UNITS)
        check_size("layers", self.layers, 48)
        check_size("heads", self.heads, 64)
        check_share("dropout", self.dropout)
        if self.dim is not None and self.dim % self.heads:
            raise ValueError(f"heads must divide dim={self.dim}; got {self.heads}.")


class TransformerLM(NeuralLM):
    """Predicts each token by attending to the earlier tokens of its sentence.

    Each block sees 32 positions, so two blocks reach 63.

    Args:
        dim: The length of an embedding and of every later vector: by default about 128, or that
            of the `vectors`.
        layers: The number of blocks.
        heads: The number of attention heads in a block, which must divide `dim`.
        dropout: The share of embedding and output units that are dropped in training. What each
            block adds loses half that share.
        options: Those of `NeuralLM` and `Training`.
    """

    kind = "transformer"

    def __init__(
        self,
        *,
        dim: int | None = None,
        layers: int = 2,
        heads: int = 4,
        dropout: float | None = None,
        **options: Any,
    ) -> None:
        super().__init__(_Architecture(dim, layers, heads, dropout), **options)

    def _settings_for(self, n_tokens: int) -> tuple[Any, Training]:
        strength = scaled(n_tokens, 1.5, 1, 0.1) * (1 if self.unit == "word" else 0.3)
        training = filled(
            self.training,
            optimizer=quick_adam(0.006),
            epochs=epochs_for(n_tokens, 7.5e6, 20),
            batch_size=batch_size_for(n_tokens, 2048),
            weight_decay=0.15 * strength,
        )
        dim = 128 // self.architecture.heads * self.architecture.heads
        return filled(self.architecture, dim=dim, dropout=0.2 * strength), training

    def _build(self, architecture: Any, n_words: int, rng: np.random.Generator) -> "Network":
        from textstats.neural.transformer_network import TransformerNetwork

        return TransformerNetwork(n_words, rng, **asdict(architecture))

    def attention(self, prompt: str | Sequence[str]) -> tuple[list[str], Singles]:
        """The tokens of a prompt's last sentence, and the attention among them.

        The weights have the shape (blocks, heads, queries, keys). There may be up to 32 tokens.
        """
        from textstats.neural.transformer_network import WINDOW

        history = self._history(prompt)
        if len(history) > WINDOW:
            raise ValueError(f"Give at most {WINDOW - 1} tokens; got {len(history) - 1}.")
        words = [*self.vocabulary.words, START, UNKNOWN]
        return [words[word] for word in history], self.network.attention(
            np.array(history, np.int32)
        )
