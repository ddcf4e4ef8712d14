"""The book's colours and figure settings."""

# Exported from nbs/internals/plots/style.ipynb. Edit it there.

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PALETTE",
    "PURPLE",
    "RED",
    "SKY",
    "axes_or_new",
    "drawable",
    "use_style",
]

import matplotlib as mpl
import matplotlib.pyplot as plt
from cycler import cycler
from matplotlib.axes import Axes

BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY = "#CC79A7", "#56B4E9", "#666666"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY)


def use_style() -> None:
    """Draw all later figures in the book's style."""
    mpl.rcParams.update(
        {
            "axes.prop_cycle": cycler(color=PALETTE),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": True,
            "axes.axisbelow": True,
            "axes.titlesize": "medium",
            "grid.color": "#E6E6E6",
            "figure.figsize": (6.8, 3.8),
            "figure.dpi": 110,
            "figure.facecolor": "white",
            "figure.constrained_layout.use": True,
            "legend.frameon": False,
        }
    )


def axes_or_new(ax: Axes | None) -> Axes:
    """`ax`, or the axes of a new figure."""
    return plt.subplots(layout="constrained")[1] if ax is None else ax


def drawable(word: object, *, longest: int = 40, space: str = " ") -> str:
    """A word as a label, with `space` for each white space character."""
    shown = "".join(space if c.isspace() else c if c.isprintable() else "�" for c in str(word))
    shown = shown.strip() or "␣"
    return shown if len(shown) <= longest else f"{shown[: longest - 1]}…"
