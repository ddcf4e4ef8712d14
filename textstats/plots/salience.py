"""Bar charts for the tables of sections 1.5 and 1.6."""

# Exported from nbs/internals/plots/salience.ipynb. Edit it there.

__all__ = ["distinctive_words", "phrases"]

import pandas as pd
from matplotlib.axes import Axes

from .words import word_weights


def _check(table: pd.DataFrame, column: str, maker: str, top: int) -> None:
    if not isinstance(table, pd.DataFrame) or column not in table:
        raise TypeError(f"Expected the table that ts.{maker} gives; got {type(table).__name__}.")
    if top < 1:
        raise ValueError(f"top must be at least 1; got {top}.")
    if table.empty:
        raise ValueError("The table is empty, so there is nothing to draw. Give more text.")


def phrases(table: pd.DataFrame, *, top: int = 20, ax: Axes | None = None) -> Axes:
    """Draw a bar for the count of each of the first phrases.

    Args:
        table: The result of `ts.phrases`.
        top: How many to draw.
        ax: Where to draw; by default, on a new figure.
    """
    _check(table, "npmi", "phrases", top)
    ax = word_weights(table["count"].head(top).sort_values(ascending=False, kind="stable"), ax)
    ax.set_xlabel("Occurrences")
    return ax


def distinctive_words(
    table: pd.DataFrame,
    *,
    top: int = 10,
    names: tuple[str, str] = ("a", "b"),
    ax: Axes | None = None,
) -> Axes:
    """Draw the z-scores of the words that are most typical of each of two texts.

    Args:
        table: The result of `ts.distinctive_words`.
        top: How many to draw for each text.
        names: What to call the two texts.
        ax: Where to draw; by default, on a new figure.
    """
    _check(table, "z", "distinctive_words", top)
    ends = pd.concat([table["z"].head(top), table["z"].tail(top)])
    ax = word_weights(ends[~ends.index.duplicated()], ax)
    ax.set_xlabel(f"z-score: positive for {names[0]}, negative for {names[1]}", parse_math=False)
    return ax
