"""The cells of a file in any format, before anything is known about their meaning."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from vsop.data.arrays import Ints, offsets_of, take_rows
from vsop.data.column import Column, Texts, clean
from vsop.kernel.codecs.csv_cells import Splitter

LIST_MARK = "\x1f"
"""Parts the members, and the brackets around them, of a cell that was a JSON or Parquet list."""

_STEP_BYTES = 4 << 20


@dataclass
class Grid:
    """Rows of any length, none of them blank.

    Attributes:
        texts: The distinct cells. The first is the empty one.
        offsets: Row `r` is `codes[offsets[r]:offsets[r + 1]]`.
        codes: Positions in `texts`.
        lines: Where each row is in the file, counted in `unit`s from 1.
        separator: What parted the cells, if the file was delimited text.
        names: The column names, if the format keeps them apart from the rows.
        nominal: Columns that the file declares to hold labels, even if those look like numbers.
        damage: Rows that cannot be trusted, by what is wrong with them.
    """

    texts: Texts
    offsets: Ints
    codes: Ints
    lines: Ints
    unit: str = "line"
    separator: str = ""
    names: list[str] | None = None
    nominal: frozenset[str] = frozenset()
    damage: dict[str, Ints] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        """The cells of one row."""
        codes = self.codes[self.offsets[index] : self.offsets[index + 1]]
        return [clean(self.texts[code]) for code in codes.tolist()]

    def head(self, rows: int) -> list[list[str]]:
        """The cells of the first rows."""
        return [self.row(index) for index in range(min(rows, len(self)))]

    def rows_with(self, part: str) -> Ints:
        """The rows with a cell that holds this text, once for each such cell."""
        holds = np.array([part in self.texts[code] for code in range(len(self.texts))])
        return np.searchsorted(self.offsets, np.flatnonzero(holds[self.codes]), "right") - 1

    def rows_for(self, column: Column) -> tuple[Ints, Ints]:
        """For a grid with one line per value of `column`: the offsets and codes for each cell."""
        sizes = np.zeros(len(column.values) + 1, np.int64)  # the last is for the empty cells
        sizes[self.lines - 1] = np.diff(self.offsets)
        rows = column.spread(np.arange(len(column.values)), len(column.values))
        return take_rows(offsets_of(sizes), self.codes, rows)


def grid_of_rows(rows: Iterable[Iterable[str]], unit: str) -> Grid:
    """The grid of rows that a library has already cut into cells."""
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    cells, ends = array("i"), array("q", [0])
    for row in rows:
        cells.extend(map(numbers.__getitem__, row))
        ends.append(len(cells))
    offsets, codes = np.array(ends, np.int64), np.array(cells, np.int32)
    filled = np.flatnonzero(np.diff(offsets_of(codes)[offsets]))
    return Grid(list(numbers), *take_rows(offsets, codes, filled), filled + 1, unit)


def split(
    data: bytes,
    separator: str,
    quote: str = '"',
    progress: Callable[[float], None] = lambda share: None,
) -> Grid:
    """The grid of UTF-8 text with LF line ends. A space as the separator stands for any run."""
    if not data.endswith(b"\n"):
        data += b"\n"
    line_count = cell_count = 0
    for start in range(0, len(data), _STEP_BYTES):
        part = np.frombuffer(data, np.uint8)[start : start + _STEP_BYTES]
        line_count += int(np.count_nonzero(part == ord("\n")))
        cell_count += int(np.count_nonzero(part == ord(separator)))
    codes = np.empty(cell_count + line_count, np.int32)
    offsets, lines = np.empty(line_count + 1, np.int64), np.empty(line_count + 1, np.int64)
    splitter = Splitter(data, ord(separator), ord(quote), codes, offsets, lines)
    while splitter.position < len(data):
        splitter.advance(_STEP_BYTES)
        progress(splitter.position / len(data))
    rows = splitter.rows
    grid = Grid(
        splitter,
        offsets[: rows + 1],
        codes[: offsets[rows]],
        lines[:rows],
        separator=separator,
    )
    # Tab-separated files are mostly written without quoting, so there a lone quote is just text.
    if splitter.unclosed and separator != "\t":
        grid.damage["has a quote that is never closed"] = np.array(splitter.unclosed)
    return grid
