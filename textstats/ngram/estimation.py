"""Apply a smoothing method to every level of the store, and prune rare n-grams."""

# Exported from nbs/internals/ngram/estimation.ipynb. Edit it there.

__all__ = [
    "as_logs",
    "estimate",
    "frequent_nodes",
    "leftover_weight",
    "lower_probs",
    "smooth",
    "unigram_probs",
]

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Counts, Floats, Ids, Mask, Probabilities, Singles
from ..counts.counting import NGramCounts
from ..parallel import progress, thread_map
from .smoothing import Estimate, Followers, Smoothing
from .table import NGramTable


def leftover_weight(seen: Followers, probs: Probabilities, kept: Mask) -> Floats:
    """The back-off weight that gives the other words whatever the `kept` ones leave over."""
    left = np.maximum(1 - seen.total(probs * kept), 0)
    lower_left = 1 - seen.total(seen.lower * kept)
    some_word_left = (seen.total(kept) < seen.vocabulary_size) & (lower_left > 0)
    return np.divide(left, lower_left, out=np.ones_like(left), where=some_word_left)


_BLOCK_NGRAMS = 1 << 16


def as_logs(values: Floats) -> Singles:
    """Probabilities or weights as a table stores them."""
    with np.errstate(divide="ignore"):
        return np.log(values).astype(np.float32)


def unigram_probs(smoothing: Smoothing, counts: Counts) -> Probabilities:
    """The probability of each word from its count, and then a zero for `<s>`."""
    size = len(counts)
    unigrams = Followers(1, counts, np.zeros(size, int), np.full(size, 1 / size), 1, size)
    return np.append(smoothing.estimate(unigrams).probs, 0)


def lower_probs(
    smoothing: Smoothing, level_below: Probabilities, suffixes: Ids, vocabulary_size: int
) -> Probabilities:
    """Each n-gram's probability under the distribution that the method falls back on."""
    if smoothing.backs_off:
        return level_below.take(suffixes)
    return np.full(len(suffixes), 1 / vocabulary_size)


def smooth(smoothing: Smoothing, seen: Followers, kept: Mask | None) -> Estimate:
    """A method's estimate, with weights that allow for pruning all but the `kept` n-grams."""
    result = smoothing.estimate(seen)
    if kept is None:
        return result
    return Estimate(result.probs, leftover_weight(seen, result.probs, kept))


def _estimate_level(
    counts: NGramCounts,
    smoothing: Smoothing,
    n: int,
    lower: Probabilities,
    kept: Mask | None,
    logs: tuple[Singles, Singles],
    workers: int | None,
) -> Probabilities:
    """Write the `logs` of the n-grams' probabilities and their histories' weights."""
    trie, size = counts.trie, counts.trie.vocabulary_size
    level, histories = trie.level(n), trie.level(n - 1)
    first_child = trie.first_child[histories.start : histories.stop + 1]
    log_prob, log_backoff = logs[0], logs[1][histories]
    probs = np.empty(level.stop - level.start if n < trie.order else 0)

    def estimate_block(bounds: tuple[int, int]) -> None:
        starts = first_child[bounds[0] : bounds[1] + 1]
        nodes = slice(int(starts[0]), int(starts[-1]))
        local = slice(nodes.start - level.start, nodes.stop - level.start)
        followed = np.flatnonzero(starts[1:] > starts[:-1])
        history = np.zeros(nodes.stop - nodes.start, np.intp)
        history[starts[followed[1:]] - nodes.start] = 1
        below = lower_probs(smoothing, lower, counts.suffixes[n - 1][local], size)
        count = counts.counts[n - 1][local]
        seen = Followers(n, count, history.cumsum(), below, len(followed), size)
        result = smooth(smoothing, seen, None if kept is None else kept[nodes])
        log_prob[nodes], log_backoff[bounds[0] + followed] = map(as_logs, result)
        if len(probs):
            probs[local] = result.probs

    cuts = first_child.searchsorted(
        np.arange(level.start, level.stop, _BLOCK_NGRAMS, dtype=np.int32)
    )
    edges = np.unique(np.append(cuts, len(first_child) - 1)).tolist()
    list(thread_map(estimate_block, list(pairwise(edges)), "Smoothing", workers))
    return probs


def estimate(
    counts: NGramCounts, smoothing: Smoothing, kept: Mask | None, workers: int | None
) -> NGramTable:
    """The model that a fitted method gives, with only the `kept` nodes if they are given."""
    trie = counts.trie
    log_prob = np.empty(len(trie.words), np.float32)
    log_backoff = np.zeros(len(trie.first_child) - 1, np.float32)

    probs = unigram_probs(smoothing, counts.predicted(1))
    log_prob[trie.level(1)] = as_logs(probs)
    for n in progress(range(2, trie.order + 1), "Smoothing"):
        probs = _estimate_level(counts, smoothing, n, probs, kept, (log_prob, log_backoff), workers)
    if kept is not None:
        trie, log_prob = trie.subset(kept), log_prob[kept]
        log_backoff = log_backoff[kept[: len(log_backoff)]]
    return NGramTable(trie, log_prob, log_backoff, smoothing.backs_off)


def frequent_nodes(counts: NGramCounts, thresholds: Sequence[int]) -> Mask | None:
    """The unigrams, and the n-grams above their order's threshold. `None` if all are kept."""
    if not any(thresholds):
        return None
    kept = np.concatenate([c > limit for c, limit in zip(counts.counts, thresholds, strict=True)])
    kept[counts.trie.level(1)] = True
    return kept
