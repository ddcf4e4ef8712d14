"""Find the words that belong together, because they meet more often than chance allows."""

# Exported from nbs/1_introduction/5_phrases.ipynb. Edit it there.

__all__ = ["likelihood_ratio", "npmi", "phrases"]

import numpy as np
import pandas as pd
from scipy.special import xlogy

from ..arrays import Floats, Indices
from ..counts.counting import NGramCounts, check_order, count_ngrams
from ..language_model.contract import Text, as_corpus
from ..text.vocabulary import UNKNOWN_ID, Vocabulary


def npmi(together: Floats, first: Floats, second: Floats, total: int) -> Floats:
    """Normalised pointwise mutual information, from the counts of a pair and of its two parts."""
    return np.asarray(np.log(together * total / (first * second)) / np.log(total / together))


def likelihood_ratio(together: Floats, first: Floats, second: Floats, total: int) -> Floats:
    """Dunning's G², from the counts of a pair and of its two parts."""
    rest = np.maximum(total - first - second + together, 0)
    observed = np.array([together, first - together, second - together, rest], float)
    rows, columns = np.array([first, total - first]), np.array([second, total - second])
    expected = rows[[0, 0, 1, 1]] * (columns[[0, 1, 0, 1]] / total)
    return np.asarray(2 * (xlogy(observed, observed) - xlogy(observed, expected)).sum(axis=0))


_MOSTLY_INSIDE = 0.9


def _score(counted: NGramCounts, n: int, nodes: Indices, total: int) -> pd.DataFrame:
    """The weaker cut of some n-grams of length `n`, given their places in their level."""
    trie, together = counted.trie, counted.counts[n - 1][nodes].astype(float)
    words = trie.spell(nodes + trie.level(n).start, n)
    prefixes = trie.parents(nodes + trie.level(n).start) - trie.level(n - 1).start
    suffixes = counted.suffixes[n - 1][nodes]
    parts = [(prefixes, words[:, -1]), (suffixes, words[:, 0])]
    shorter, single = counted.counts[n - 2], counted.counts[0]
    cuts = [(shorter[a].astype(float), single[b].astype(float)) for a, b in parts]
    table = {"count": together.astype(int), "prefix": prefixes, "suffix": suffixes}
    table["npmi"] = np.min([npmi(together, *cut, total) for cut in cuts], axis=0)
    table["g2"] = np.min([likelihood_ratio(together, *cut, total) for cut in cuts], axis=0)
    only_words = ((words > UNKNOWN_ID) & (words < trie.vocabulary_size)).all(axis=1)
    return pd.DataFrame(table, nodes).iloc[np.flatnonzero(only_words)]


def phrases(
    text: Text, *, max_length: int = 3, min_count: int = 5, min_npmi: float = 0.5
) -> pd.DataFrame:
    """The runs of words that occur together far more than by chance, best attested first.

    The index is the phrase. The columns are its `count`; `npmi`, the strength of its bond, from 0
    for chance to 1 for inseparable words; and `g2`, the log-likelihood ratio by which it is ranked.

    Args:
        text: A `Corpus`, a string or a list of strings.
        max_length: The most words in a phrase.
        min_count: The fewest times that it must occur.
        min_npmi: The weakest bond to accept.
    """
    if check_order(max_length) < 2 or min_count < 1:
        raise ValueError("max_length must be at least 2, and min_count at least 1.")
    corpus = as_corpus(text)
    vocabulary = Vocabulary.from_corpus(corpus, min_count=1)
    counted = count_ngrams(vocabulary.stream(corpus), len(vocabulary), max_length)
    names, found = np.array(vocabulary.words, object), list[pd.DataFrame]()
    for n in range(max_length, 1, -1):
        nodes = np.flatnonzero(counted.counts[n - 1] >= min_count)
        with np.errstate(divide="ignore", invalid="ignore"):  # <s> and </s> are not in the total
            table = _score(counted, n, nodes, corpus.n_tokens)
        table = table[table["npmi"] >= min_npmi]
        for part in ("prefix", "suffix") if found else ():
            inside = found[-1].groupby(part)["count"].max().reindex(table.index, fill_value=0)
            table = table.assign(**{f"in_{part}": inside >= _MOSTLY_INSIDE * table["count"]})
        ids = counted.trie.spell(table.index.to_numpy() + counted.trie.level(n).start, n)
        found.append(table.assign(phrase=list(map(" ".join, names[ids]))))
    kept = [table[~table.filter(like="in_").any(axis=1)] for table in found]
    result = pd.concat(kept).sort_values(["g2", "phrase"], ascending=[False, True])
    return result.set_index("phrase")[["count", "npmi", "g2"]]
