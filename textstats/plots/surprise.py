"""Draw a text with each token coloured by how much it surprised a language model."""

# Exported from nbs/internals/plots/surprise.ipynb. Edit it there.

__all__ = ["MAX_TOKENS", "surprise"]

import math
import unicodedata
from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgb
from matplotlib.patches import Patch, Rectangle
from matplotlib.typing import ColorType

from ..language_model.contract import LanguageModel, Text
from .style import BLUE, drawable

MAX_TOKENS = 500
_COLUMNS, _LONGEST_LABEL = 64, 30


def _width(label: str) -> int:
    """The columns that a label takes, with one more for its margins."""
    spacing = (c for c in label if not unicodedata.combining(c))
    return 1 + sum(2 if unicodedata.east_asian_width(c) in ("W", "F") else 1 for c in spacing)


def _wrap(widths: Iterable[int]) -> list[tuple[int, int]]:
    """The column and the row at which each box starts."""
    places, column, row = [], 0, 0
    for width in widths:
        if column + width > _COLUMNS:
            column, row = 0, row + 1
        places.append((column, row))
        column += width
    return places


_FONT_SIZE, _KEY_ROWS = 12, 3
_COLUMN_WIDTH, _ROW_HEIGHT = 0.61, 1.9  # as multiples of the font size


def _grid(ax: Axes | None, rows: int) -> tuple[Axes, float]:
    """Blank axes measured in columns and rows, and the size of type that fits them."""
    width, height = _COLUMNS * _COLUMN_WIDTH / 72, (rows + _KEY_ROWS) * _ROW_HEIGHT / 72
    if ax is None:
        figsize = width * _FONT_SIZE + 0.2, height * _FONT_SIZE + 0.1
        ax = plt.subplots(figsize=figsize, layout="constrained")[1]
        ax.set_axis_off()
        ax.figure.canvas.draw()  # lets the layout give the axes their final size
    across, down = ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi
    size = float(min(across / width, down / height, _FONT_SIZE))
    ax.set(xlim=(0, _COLUMNS), ylim=(down * 72 / (size * _ROW_HEIGHT), 0))
    ax.set_axis_off()
    return ax, size


def _outline(known: bool) -> dict[str, Any]:
    return {"linewidth": 0} if known else {"edgecolor": BLUE, "linestyle": "--", "linewidth": 1.5}


def _ink(background: ColorType) -> str:
    """Black or white, whichever reads better on `background`."""
    red, green, blue = to_rgb(background)
    return "black" if 0.299 * red + 0.587 * green + 0.114 * blue > 0.5 else "white"


def _draw_key(ax: Axes, scale: ScalarMappable, marks: list[Patch], row: int, size: float) -> None:
    """A colour bar, and a legend for any special tokens, under the text."""
    strip = ax.inset_axes((0.5, row + 0.5, _COLUMNS / 2, 0.45), transform=ax.transData)
    bar = ax.figure.colorbar(scale, cax=strip, orientation="horizontal", extend="max")
    bar.set_label("Surprise (nats)", fontsize=0.8 * size)
    strip.tick_params(labelsize=0.8 * size)
    if marks:
        ax.legend(
            handles=marks,
            loc="upper right",
            bbox_to_anchor=(_COLUMNS, row),
            bbox_transform=ax.transData,
            fontsize=0.8 * size,
            frameon=False,
        )


def surprise(model: LanguageModel, text: Text, ax: Axes | None = None) -> Axes:
    """Draw the tokens of `text`, each coloured by its surprise, -log P, and return the axes.

    Unknown words have a dashed outline, and tokens of probability zero are black. Models that share
    a vocabulary share a colour scale. For a script that matplotlib's own font lacks, name a font
    that has it in `rcParams["font.family"]`.

    Args:
        model: A trained language model, of words or of characters.
        text: A passage of at most 500 tokens, counting each sentence's `</s>`.
        ax: Where to draw. By default, on a new figure that is as tall as the text needs.
    """
    if not isinstance(model, LanguageModel):
        raise TypeError("surprise takes a trained model and then a text: surprise(model, text).")
    scores = model.token_scores(text)
    if not 0 < len(scores) <= MAX_TOKENS:
        raise ValueError(
            f"surprise draws from 1 to {MAX_TOKENS} tokens, and this text has {len(scores):,}. "
            "Give it a short passage, or use model.token_scores(text) for a table of any length."
        )
    labels = [drawable(token, longest=_LONGEST_LABEL, space="␣") for token in scores["token"]]
    places = _wrap(map(_width, labels))
    rows = places[-1][1] + 1
    ax, size = _grid(ax, rows)
    scale = ScalarMappable(Normalize(0, math.ceil(1.5 * math.log(len(model.vocabulary)))), "YlOrBr")
    fonts = ["monospace", *mpl.rcParams["font.family"]]

    surprises = -scores["log_prob"].to_numpy()
    tokens = zip(labels, places, surprises, scores["known"], strict=True)
    for label, (column, row), nats, known in tokens:
        colour: ColorType = "black" if nats == math.inf else tuple(scale.to_rgba(nats))
        corner, width = (column + 0.15, row + 0.1), _width(label)
        ax.add_patch(Rectangle(corner, width - 0.3, 0.8, facecolor=colour, **_outline(known)))
        ax.text(
            column + width / 2,
            row + 0.67,
            label,
            color=_ink(colour),
            family=fonts,
            size=size,
            horizontalalignment="center",
            parse_math=False,
            usetex=False,
        )

    marks = []
    if not scores["known"].all():
        marks.append(Patch(facecolor="white", label="unknown to the model", **_outline(False)))
    if math.inf in surprises:
        marks.append(Patch(facecolor="black", label="probability zero"))
    _draw_key(ax, scale, marks, rows, size)
    return ax
