"""Compare some n-gram models, and show what the best finds surprising and what it writes."""

# Exported from nbs/internals/reporting/models.ipynb. Edit it there.

__all__ = ["LanguageModels"]

import warnings
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import FallbackWarning
from ..language_model.comparison import compare
from ..ngram.add_alpha import AddAlpha
from ..ngram.model import NGramModel
from ..text.corpus import Corpus
from ..text.vocabulary import Vocabulary
from .blocks import Block, TooSmall
from .words import require_words


class _Trial(NamedTuple):
    models: dict[str, NGramModel]
    test: Corpus


_TRIGRAM = "Two words (Kneser-Ney trigram)"


class LanguageModels:
    """Models of a corpus, trained when the first part asks for them."""

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self.corpus, self.seed = corpus, seed

    @cached_property
    def _trial(self) -> _Trial:
        require_words(self.corpus, 2000)
        if len(self.corpus) < 100:
            raise TooSmall(f"It needs 100 sentences, and has {len(self.corpus):,}.")
        train, test = self.corpus.split(test_size=0.25, seed=self.seed)
        if np.count_nonzero(train.word_counts() >= 2) < 4:
            raise TooSmall("It needs more words that occur twice.")
        vocabulary = Vocabulary.from_corpus(train)
        models = {
            "None (unigram)": NGramModel(1, AddAlpha(1), vocabulary=vocabulary),
            "One word (Kneser-Ney bigram)": NGramModel(2, vocabulary=vocabulary),
            _TRIGRAM: NGramModel(3, vocabulary=vocabulary),
            "Four words (Kneser-Ney 5-gram)": NGramModel(5, vocabulary=vocabulary),
        }
        with warnings.catch_warnings(action="ignore", category=FallbackWarning):
            return _Trial({name: model.fit(train) for name, model in models.items()}, test)

    def comparison(self) -> list[Block]:
        """Each model's perplexity, with an interval."""
        models, test = self._trial
        table: pd.DataFrame = compare(models, test, seed=self.seed)
        rows = [
            (str(name), f"{row.perplexity:,.1f}", f"{row.low:,.1f} to {row.high:,.1f}")
            for name, row in table.iterrows()
        ]
        title = (
            f"Tested on {len(test):,} held-out sentences, in which "
            f"{table['unknown_rate'].iloc[0]:.1%} of the words were unknown"
        )
        return [Block(title, ["History used", "Perplexity", "95% interval"], rows, wide=True)]

    def surprises(self) -> list[Block]:
        """The held-out sentences with the highest and the lowest perplexity."""
        models, test = self._trial
        model, lengths = models[_TRIGRAM], test.sentence_lengths
        known = np.array([word in model.vocabulary for word in test.words])[test.tokens]
        usable = np.logical_and.reduceat(known, test.sentence_offsets[:-1])
        usable &= (lengths >= 6) & (lengths <= 40)
        scores = np.exp(-model.sentence_log_probs(test) / (lengths + 1))
        ranked = [i for i in np.argsort(-scores, kind="stable").tolist() if usable[i]]
        distinct = list({tuple(test[i]): i for i in ranked}.values())
        if (n := min(len(distinct) // 2, 5)) < 2:
            raise TooSmall("It needs more sentences of 6 to 40 words, all of them seen before.")
        ends = {"Most surprising": distinct[:n], "Least surprising": distinct[::-1][:n]}
        return [
            Block(title, quotes=[(test.wording(i)[:400], f"{scores[i]:,.0f}") for i in chosen])
            for title, chosen in ends.items()
        ]

    def samples(self) -> list[Block]:
        """The first few sentences that the model draws."""
        model, rng = self._trial.models[_TRIGRAM], np.random.default_rng(self.seed)
        drawn = (model.generate(seed=rng, temperature=0.9, max_tokens=30) for _ in range(50))
        # The sort is stable, so these are the first few that are long enough to judge.
        chosen = sorted(drawn, key=lambda text: len(text.split()) < 7)[:6]
        return [Block(quotes=[(text, "") for text in chosen], wide=True)]
