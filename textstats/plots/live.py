"""Pair a still figure with a Plotly figure that takes its place on the site."""

# Exported from nbs/internals/plots/live.ipynb. Edit it there.

__all__ = ["PLOTLY", "LiveFigure", "slider"]

import base64
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

PLOTLY = "application/vnd.plotly.v1+json"


def _plain(array: Any) -> Any:
    """An array as lists, with no more digits than a figure can show."""
    values = np.asarray(array)
    return (values.astype(float).round(4) if values.dtype.kind == "f" else values).tolist()


@dataclass
class LiveFigure:
    """A notebook shows `still`, unless it can draw Plotly's `traces` and `layout`."""

    still: Figure
    traces: Sequence[Mapping[str, Any]]
    layout: Mapping[str, Any]

    def _repr_mimebundle_(self, **ignored: Any) -> dict[str, Any]:
        picture = io.BytesIO()
        self.still.savefig(picture, format="png", bbox_inches="tight")
        plt.close(self.still)
        layout = {"height": 460, "margin": {"l": 55, "r": 10, "t": 40, "b": 45}, **self.layout}
        figure = json.dumps({"data": self.traces, "layout": layout}, default=_plain)
        return {
            "image/png": base64.b64encode(picture.getvalue()).decode(),
            PLOTLY: json.loads(figure),
        }

    def __repr__(self) -> str:
        return "LiveFigure"


def slider(
    label: str, settings: Mapping[str, Mapping[str, Any]], active: str, traces: Sequence[int] = ()
) -> dict[str, Any]:
    """A Plotly slider. Each named setting gives new attributes to some `traces`, or to all."""
    chosen = [list(traces)] if traces else []
    return {
        "steps": [
            {"label": name, "method": "restyle", "args": [new, *chosen]}
            for name, new in settings.items()
        ],
        "active": list(settings).index(active),
        "currentvalue": {"prefix": f"{label}: "},
        "pad": {"t": 55},
    }
