"""Split a stream of training text, for a model that has something to tune."""

# Exported from nbs/internals/language_model/validation.ipynb. Edit it there.

__all__ = ["hold_out"]

import numpy as np

from ..arrays import Ids
from ..text.corpus import random_share


def hold_out(stream: Ids, start_id: int, most: int) -> tuple[Ids, Ids] | None:
    """A stream split by sentence into a large and a small part, if it has two sentences."""
    starts = np.flatnonzero(stream == start_id)
    if len(starts) < 2:
        return None
    chosen = random_share(len(starts), min(0.1, most / len(starts)), seed=0)
    held = np.repeat(chosen, np.diff(starts, append=len(stream)))
    return stream[~held], stream[held]
