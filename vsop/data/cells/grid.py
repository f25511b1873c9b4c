"""Rows of cells from a format that does not name its columns: delimited text or a worksheet."""

from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from vsop.data.arrays import Ints, look_up, offsets_of, take_rows
from vsop.data.cells.texts import Cells, Coder, SplitTexts, Texts
from vsop.kernel.codecs.csv_cells import Splitter

_STEP_BYTES, _STEP_ROWS = 4 << 20, 1 << 16


@dataclass
class Grid:
    """Rows of any length.

    Attributes:
        texts: The distinct cells.
        offsets: Row `r` is `codes[offsets[r]:offsets[r + 1]]`.
        codes: Positions in `texts`.
        lines: Where each row is in the file, counted in `unit`s from 1.
        separator: What parted the cells, if the file was delimited text.
        blank_rows: How many rows of empty cells are not among these.
        damage: Rows that cannot be trusted, by what is wrong with them.
    """

    texts: Texts
    offsets: Ints
    codes: Ints
    lines: Ints
    unit: str = "line"
    separator: str = ""
    blank_rows: int = 0
    damage: dict[str, Ints] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        """The cells of one row."""
        codes = self.codes[self.offsets[index] : self.offsets[index + 1]]
        return list(map(str.strip, self.texts.spell(codes)))

    def head(self, rows: int) -> list[list[str]]:
        """The cells of the first rows."""
        return [self.row(index) for index in range(min(rows, len(self)))]

    def place(self, row: int) -> str:
        """Where a row is in the file, such as `line 12`."""
        return f"{self.unit} {self.lines[row]}"

    def between(self, start: int, stop: int | None = None) -> Grid:
        """Some of the rows, which share the cells of these."""
        stop = len(self) if stop is None else max(stop, start)
        if (start, stop) == (0, len(self)):
            return self
        damage = {
            fault: rows[(rows >= start) & (rows < stop)] for fault, rows in self.damage.items()
        }
        offsets, lines = self.offsets[start : stop + 1], self.lines[start:stop]
        moved = {fault: rows - start for fault, rows in damage.items()}
        return Grid(self.texts, offsets, self.codes, lines, self.unit, self.separator, 0, moved)

    def rows_with(self, part: str) -> Ints:
        """The rows with a cell that holds this text, once for each such cell."""
        holds = np.array([part in text for text in self.texts.spell(np.arange(len(self.texts)))])
        return np.searchsorted(self.offsets, np.flatnonzero(holds[self.codes]), "right") - 1

    @cached_property
    def widths(self) -> tuple[int, int]:
        """The least and the greatest number of cells in a row."""
        steps = range(0, len(self), _STEP_ROWS)
        blocks = (np.diff(self.offsets[start : start + _STEP_ROWS + 1]) for start in steps)
        extremes = [int(size) for sizes in blocks for size in (sizes.min(), sizes.max())]
        return min(extremes, default=0), max(extremes, default=0)

    def column(self, position: int) -> Cells:
        """The cells at one position. A row that ends before it gives an empty one."""
        narrowest, widest = self.widths
        starts = self.offsets[:-1]
        if position >= narrowest:
            found = self.codes.take(starts + position, mode="clip")
            return Cells(self.texts, np.where(position < np.diff(self.offsets), found, 0))
        if narrowest == widest:
            return Cells(self.texts, self.codes[starts[0] + position : self.offsets[-1] : widest])
        return Cells(self.texts, look_up(self.codes[position:], starts))

    def rows_for(self, lines: Ints, count: int) -> tuple[Ints, Cells]:
        """The offsets and cells of some of the `count` lines, from 0. Line -1 has no cells."""
        sizes = np.zeros(count + 1, np.int64)
        sizes[self.lines - 1] = np.diff(self.offsets)
        offsets, codes = take_rows(offsets_of(sizes), self.codes, np.where(lines < 0, count, lines))
        return offsets, Cells(self.texts, codes)


def grid_of_rows(
    rows: Iterable[Iterable[Any]], unit: str, coder: Coder, are_texts: bool = False
) -> Grid:
    """The grid of rows that a library has already cut into values."""
    cells, ends = array("i"), array("q", [0])
    code = coder.__getitem__ if are_texts else coder.code
    for row in rows:
        cells.extend(map(code, row))
        ends.append(len(cells))
    offsets: Ints = np.array(ends, np.int64)
    codes: Ints = np.array(cells, np.int32)
    filled = np.flatnonzero(np.diff(offsets_of(codes)[offsets]))
    blank_rows = len(offsets) - 1 - len(filled)
    if blank_rows:
        offsets, codes = take_rows(offsets, codes, filled)
    return Grid(coder.texts, offsets, codes, filled + 1, unit, blank_rows=blank_rows)


def split(
    data: bytes,
    separator: str,
    quote: str = '"',
    progress: Callable[[float], None] = lambda share: None,
    *,
    keeps_empty: bool = False,
    drops_na: bool = False,
) -> Grid:
    """The grid of UTF-8 text, cut by `Splitter`. A space as the separator stands for any run."""
    if not data.endswith(b"\n"):
        data += b"\n"
    line_count = cell_count = 0
    for start in range(0, len(data), _STEP_BYTES >> 4):
        part = np.frombuffer(data, np.uint8)[start : start + (_STEP_BYTES >> 4)]
        line_count += int(np.count_nonzero(part <= ord("\r")))  # at least the line ends
        cell_count += int(np.count_nonzero(part == ord(separator)))
    codes = np.empty(cell_count + line_count, np.int32)
    offsets, lines = np.empty(line_count + 1, np.int64), np.empty(line_count + 1, np.int64)
    mark = ord(quote) if quote else -1
    splitter = Splitter(data, ord(separator), mark, codes, offsets, lines, keeps_empty, drops_na)
    while splitter.position < len(data):
        splitter.advance(_STEP_BYTES)
        progress(splitter.position / len(data))
    rows = splitter.rows
    grid = Grid(SplitTexts(splitter), offsets[: rows + 1], codes[: offsets[rows]], lines[:rows])
    grid.separator, grid.blank_rows = separator, splitter.blank_rows
    # Tab-separated files are mostly written without quoting, so there a lone quote is just text.
    if splitter.unclosed and separator != "\t":
        grid.damage["has a quote that is never closed"] = np.array(splitter.unclosed)
    return grid
