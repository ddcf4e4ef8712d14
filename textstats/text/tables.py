"""Find the header of a table, and the columns that hold its texts and labels."""

# Exported from nbs/internals/text/tables.ipynb. Edit it there.

__all__ = ["LABEL_NAMES", "TEXT_NAMES", "Column", "read_columns"]

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_low
from typing import Any

from .decoding import text_chunks
from .grids import SAMPLE_ROWS, Row, delimited_rows, json_rows, parquet_rows, sheets
from .sources import Source, listing

TEXT_NAMES = ("text", "review", "comment", "message", "sentence", "tweet", "body", "content")
LABEL_NAMES = ("label", "class", "category", "sentiment", "target")


def _string(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, bytes):
        return cell.decode().strip()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _key(cell: Any) -> str:
    return re.sub(r"[\W_]+", " ", _string(cell)[:500]).strip().casefold() or _string(cell)


@dataclass(frozen=True)
class Column:
    """A column that is wanted: the one `given`, or else one with any of the `usual` names."""

    option: str
    given: str | None
    usual: Sequence[str]

    def named_in(self, header: Sequence[Any]) -> list[int]:
        """The places of the given name, or of the first usual one."""
        name = self.given or self.usual[0]
        exact = [place for place, cell in enumerate(header) if _string(cell) == name]
        return exact or [place for place, cell in enumerate(header) if _key(cell) == _key(name)]

    def places(self, header: Sequence[Any]) -> list[int]:
        """Every place that could be meant."""
        others = () if self.given else self.usual
        return self.named_in(header) or [i for i, cell in enumerate(header) if _key(cell) in others]


def _choose(source: Source, header: Sequence[Any], columns: Sequence[Column]) -> list[int]:
    present = listing(repr(_string(cell)[:30]) for cell in header if _string(cell))
    chosen = []
    for column in columns:
        if len(places := column.places(header)) != 1:
            name = column.given or column.usual[0]
            fault = f"has {len(places)} columns that could be" if places else "has no column"
            raise ValueError(
                f"{source} {fault} {name!r}. Its columns are {present or 'empty'}. "
                f"Choose one with {column.option}=."
            )
        chosen += places
    if len(set(chosen)) < len(chosen):
        raise ValueError(f"The texts and the labels of {source} must be in different columns.")
    return chosen


def _width(cells: Sequence[Any]) -> int:
    return sum(bool(_string(cell)) for cell in cells)


def _find_header(rows: list[Row], columns: Sequence[Column]) -> tuple[int, int]:
    """The header's index among the first rows, and the number of columns that it names."""
    widths = [_width(cells) for _, cells in rows]
    best = (0, 0), 0
    for index, (_, cells) in enumerate(rows[:50]):
        opens_table = index == 0 or widths[index - 1] < widths[index]
        found = sum(bool(c.places(cells) if opens_table else c.named_in(cells)) for c in columns)
        best = max(best, ((found, widths[index]), -index))
    if found := best[0][0]:
        return -best[1], found
    usual = median_low([width for width in widths if width] or [0])
    return next(index for index, width in enumerate(widths) if width >= usual), 0


def _overflows(cells: Sequence[Any], header: Sequence[Any]) -> bool:
    return len(cells) > len(header) and _width(cells[len(header) :]) > 0


def _rate(rows: list[Row], columns: Sequence[Column]) -> tuple[int, ...]:
    """How well some first rows were divided. Higher is better."""
    if not rows:
        return 0, 0, 0
    index, found = _find_header(rows, columns)
    header = rows[index][1]
    fits = not any(_overflows(cells, header) for _, cells in rows[index:])
    return found, len(header) if found or fits else 0, fits


def _below_header(source: Source, rows: Iterator[Row], columns: Sequence[Column]) -> Iterator[Row]:
    if not (start := list(islice(rows, SAMPLE_ROWS))):
        return
    index, _ = _find_header(start, columns)
    header = start[index][1]
    places = _choose(source, header, columns)
    for number, cells in chain(start[index + 1 :], rows):
        # A spreadsheet's cells cannot spill, and notes beside its table are harmless.
        if _overflows(cells, header) and not source.suffix.startswith(".xls"):
            raise ValueError(
                f"{source}, row {number}: there are {len(cells)} cells under a header of "
                f"{len(header)}. Put quotation marks around a text that holds the separator."
            )
        if cells != header and any(map(_string, cells)):
            yield number, [cells[place] if place < len(cells) else None for place in places]


def _from_sheets(source: Source, columns: Sequence[Column]) -> Iterator[Row]:
    with sheets(source) as rows:
        starts = {name: list(islice(each, SAMPLE_ROWS)) for name, each in rows.items()}
        found = {name: _find_header(start, columns)[1] for name, start in starts.items() if start}
        best = [name for name in found if found[name] == max(found.values())]
        if len(best) > 1 and found[best[0]] == len(columns):
            raise ValueError(
                f"{source} has texts in several sheets: {listing(best)}. Hide the others, or save "
                "the one that you want as a file of its own."
            )
        for name in sorted(best, key=lambda name: -len(starts[name]))[:1]:
            yield from _below_header(source, chain(starts[name], rows[name]), columns)


def _rows(source: Source, columns: Sequence[Column], encoding: str | None) -> Iterable[Row]:
    if source.suffix == ".parquet":
        return parquet_rows(source, lambda header: _choose(source, header, columns))
    if source.suffix.startswith(".xls"):
        return _from_sheets(source, columns)
    chunks = text_chunks(source, encoding)
    first = next(chunks, "")
    whole = chain([first], chunks)
    if "json" in source.suffix or (source.kind != "table" and first.lstrip().startswith("{")):
        return _below_header(source, json_rows(source, whole), columns)
    rows = delimited_rows(source, whole, lambda start: _rate(start, columns))
    return _below_header(source, rows, columns)


def read_columns(
    source: Source, columns: Sequence[Column], encoding: str | None = None
) -> Iterator[tuple[int, list[str]]]:
    """The number of each row that is not blank, and its cells in the wanted columns."""
    for number, cells in _rows(source, columns, encoding):
        if any(isinstance(cell, list | dict) for cell in cells):
            raise ValueError(f"{source}, row {number}: expected one value in a cell, not several.")
        yield number, list(map(_string, cells))
