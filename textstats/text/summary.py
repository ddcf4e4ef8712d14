"""The figures that `textstats stats` prints, and with which a report opens."""

# Exported from nbs/internals/text/summary.ipynb. Edit it there.

__all__ = ["Summary", "summarise"]

import heapq
from collections.abc import Callable
from typing import NamedTuple

from .corpus import Corpus
from .heaps import HeapsFit, fit_heaps
from .zipf import ZipfFit, fit_zipf


class Summary(NamedTuple):
    """The size and vocabulary of a corpus. An exponent is `None` if the text is too short."""

    documents: int
    sentences: int
    words: int
    distinct_words: int
    words_seen_once: int
    zipf_exponent: float | None
    heaps_exponent: float | None
    commonest: list[tuple[str, int]]

    def rows(self) -> list[tuple[str, str]]:
        """The name of each figure, and its value as text."""
        exponents = {"Zipf exponent": self.zipf_exponent, "Heaps exponent": self.heaps_exponent}
        return [
            *((name.replace("_", " "), f"{getattr(self, name):,}") for name in self._fields[:5]),
            *((name, f"{value:.2f}") for name, value in exponents.items() if value is not None),
        ]


def _exponent(fit: Callable[[Corpus], ZipfFit | HeapsFit], corpus: Corpus) -> float | None:
    try:
        return fit(corpus).exponent
    except ValueError:
        return None


def summarise(corpus: Corpus, n_commonest: int) -> Summary:
    """Count a corpus, and fit the two laws to it."""
    counts = corpus.word_counts()
    ranked = heapq.nsmallest(n_commonest, zip((-counts).tolist(), corpus.words, strict=True))
    return Summary(
        len(corpus.names),
        len(corpus),
        corpus.n_tokens,
        len(corpus.words),
        int((counts == 1).sum()),
        _exponent(fit_zipf, corpus),
        _exponent(fit_heaps, corpus),
        [(word, -count) for count, word in ranked],
    )
