"""Ask a language model to classify a text, by showing it examples and changing no weight."""

# Exported from nbs/5_conclusion/2_5_prompting.ipynb. Edit it there.

__all__ = ["Prompter", "calibrated", "question", "solved"]

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import log_softmax

from ..arrays import Floats
from .hub import GPT2, Tokens, load_backbone, load_tokenizer, padded, token_ids


def question(text: str) -> str:
    """A review laid out so that its label is the next word."""
    return f"Review: {text}\nSentiment:"


def solved(examples: Iterable[tuple[str, str]]) -> str:
    """The start of a prompt: an instruction, and each (review, label) pair laid out in turn."""
    shots = "".join(f"{question(text)} {label}\n\n" for text, label in examples)
    return f"Is each film review positive or negative?\n\n{shots}"


class Prompter:
    """A pretrained GPT-2, by its name on Hugging Face, that scores what might come next."""

    def __init__(self, name: str = GPT2) -> None:
        self.tokenizer, self.backbone = load_tokenizer(name), load_backbone(name)
        self.embeddings = self.backbone.token_embedding.embeddings.numpy()

    def _predict(self, vectors: Floats) -> Floats:
        return np.asarray(log_softmax(vectors @ self.embeddings.T, axis=-1))

    def _check_length(self, length: int) -> None:
        if length > (limit := self.backbone.max_sequence_length):
            raise ValueError(f"The model reads {limit:,} tokens at most; this needs {length:,}.")

    def _read(self, rows: Sequence[Tokens], past: list[Floats]) -> tuple[Floats, list[Floats]]:
        """The vectors of rows that follow the cached `past`, and the first row's new cache."""
        net, ids = self.backbone, padded(rows)["token_ids"]
        start, cache = past[0].shape[2], []
        self._check_length(start + ids.shape[1])
        x = net.token_embedding(ids)
        x += net.position_embedding(x, start_index=start)
        for layer, known in zip(net.transformer_layers, past, strict=True):
            room = np.zeros((len(ids), 2, start + ids.shape[1], *known.shape[3:]), np.float32)
            room[:, :, :start] = known
            x, room = layer(x, self_attention_cache=room, self_attention_cache_update_index=start)
            cache.append(np.array(room[:1]))
        return np.asarray(net.layer_norm(x)), cache

    def next_log_probs(self, start: str, endings: Sequence[str], words: Sequence[str]) -> Floats:
        """The log probability of each word (columns) after `start` and each ending (rows)."""
        labels = token_ids(self.tokenizer, [f" {word}" for word in words])
        if any(len(label) != 1 for label in labels):
            raise ValueError(f"Each word must be a single token; got {list(words)}.")
        # A token can span the join, so we cut the whole prompts where their tokens first differ.
        rows = [self.tokens(start + ending) for ending in endings]
        shared = min(len(self.tokens(start)), *map(len, rows)) - 1
        while any(row[:shared] != rows[0][:shared] for row in rows):
            shared -= 1
        net = self.backbone
        shape = 1, 2, 0, net.num_heads, net.hidden_dim // net.num_heads
        past: list[Floats] = [np.zeros(shape)] * net.num_layers
        if shared:
            _, past = self._read([rows[0][:shared]], past)
        result = np.empty((len(rows), len(words)))
        by_length = np.argsort([len(row) for row in rows], kind="stable")
        for batch in np.array_split(by_length, -(-len(rows) // 16)):
            rest = [rows[i][shared:] for i in batch]
            last = self._read(rest, past)[0][range(len(rest)), [len(row) - 1 for row in rest]]
            result[batch] = self._predict(last)[:, np.ravel(labels)]
        return result

    def tokens(self, text: str) -> list[int]:
        """The text's token numbers, after the marker that separates GPT-2's documents."""
        return [self.tokenizer.end_token_id, *token_ids(self.tokenizer, [text])[0]]

    def log_probs(self, tokens: Tokens) -> Floats:
        """Row `i` has the log probability of every token that could follow `tokens[: i + 1]`."""
        self._check_length(len(tokens))
        return self._predict(np.asarray(self.backbone(padded([tokens])))[0])


def calibrated(log_odds: Floats, empty_log_odds: Floats) -> Floats:
    """Log odds, shifted so that texts with no content get even odds on average."""
    positive = np.mean(1 / (1 + np.exp(-empty_log_odds)))
    return np.asarray(log_odds - np.log(positive / (1 - positive)))
