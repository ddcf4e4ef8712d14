"""Pass arrays from one stage's tasks to the next through shared files."""

# Exported from nbs/internals/cluster/scratch.ipynb. Edit it there.

__all__ = ["Scratch"]

import shutil
from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Ids
from ...files import replacing
from ...storage import SavedModel, read_model, write_model


@dataclass(frozen=True)
class Scratch:
    """A folder that the client and every worker can see."""

    folder: Path

    def path(self, name: str) -> Path:
        """Where to write a file."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def remove(self, name: str) -> None:
        """Delete the files of a stage that is over."""
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def save(self, name: str, **arrays: NDArray[Any]) -> None:
        """Write arrays that will be read together."""
        write_model(SavedModel("scratch", {}, arrays), self.path(name))

    def load(self, name: str) -> dict[str, NDArray[Any]]:
        """The arrays that were saved."""
        return read_model(self.folder / name).arrays

    def save_rows(self, name: str, rows: Ids) -> None:
        """Write a matrix, whose rows must be sorted by the column that `gather` will be given."""
        with replacing(self.path(f"{name}.npy")) as draft:
            np.save(draft, rows)

    def gather(self, stage: str, column: int, words: tuple[int, int]) -> Ids:
        """From every matrix of a stage, the rows whose `column` lies in a range."""
        parts = []
        for path in sorted((self.folder / stage).glob("*.npy")):
            rows = np.load(path, mmap_mode="r")
            start, stop = (bisect_left(rows[:, column], word) for word in words)
            parts.append(np.array(rows[start:stop]))
        return np.concatenate(parts)
