"""Figures. Each function draws on `ax`, or on a new figure, and returns the axes."""

from textstats.plots.frequencies import heaps, zipf
from textstats.plots.maps import word_map
from textstats.plots.paths import descent
from textstats.plots.salience import distinctive_words, phrases
from textstats.plots.style import PALETTE, use_style
from textstats.plots.surprise import surprise
from textstats.plots.words import word_cloud, word_weights

__all__ = [
    "PALETTE",
    "descent",
    "distinctive_words",
    "heaps",
    "phrases",
    "surprise",
    "use_style",
    "word_cloud",
    "word_map",
    "word_weights",
    "zipf",
]
