"""Named columns of cells, each of which is only read when it is needed."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from vsop.data.arrays import Ints, offsets_of
from vsop.data.cells.texts import Cells, Coder


@dataclass
class Frame:
    """Data rows under a header.

    Attributes:
        header: The columns' names as they are written.
        length: The number of rows.
        read: Gives the cells of the column at a position.
        place: Says where a row is in its file, such as `line 12`.
        index: The positions of the columns that the format keeps as row labels.
        ragged: For baskets that may run past the header: all cells, and the offsets of the rows.
        is_matrix: It is known to have a column for each item.
        separator: What parted the cells, if the file was delimited text.
        damage: Rows that cannot be trusted, by what is wrong with them.
    """

    header: list[str]
    length: int
    read: Callable[[int], Cells]
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    index: Sequence[int] = ()
    ragged: Callable[[], tuple[Ints, Cells]] | None = None
    is_matrix: bool = False
    separator: str = ""
    damage: dict[str, Ints] = field(default_factory=dict)


def frame_of_rows(header: list[str], rows: Iterable[Sequence[Any]]) -> Frame:
    """The frame of rows that have a value for each column."""
    coder, cells = Coder(), array("i")
    for row in rows:
        cells.extend(map(coder.code, row))
    texts, codes, width = coder.texts, np.frombuffer(cells, np.int32), len(header)
    return Frame(header, len(codes) // max(width, 1), lambda at: Cells(texts, codes[at::width]))


def frame_of_records(
    records: Iterable[Mapping[str, Any]], coder: Coder, defaults: Mapping[str, Any] = {}
) -> Frame:
    """The frame of rows that name their values. Memory follows the values that are there.

    The columns are those of `defaults`, which fill the gaps, and then any others as they come.
    """
    positions: defaultdict[str, int] = defaultdict(count(len(defaults)).__next__)
    positions.update(zip(defaults, count()))
    keys, cells, sizes = array("i"), array("i"), array("i")
    for record in records:
        keys.extend(map(positions.__getitem__, record))
        cells.extend(map(coder.code, record.values()))
        sizes.append(len(record))
    by_column = np.argsort(keys, kind="stable")
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[by_column]
    codes, header = np.asarray(cells)[by_column], list(positions)
    bounds = offsets_of(np.bincount(keys, minlength=len(header)))

    texts, gaps = coder.texts, [coder.code(defaults.get(name)) for name in header]

    def read(position: int) -> Cells:
        own = slice(bounds[position], bounds[position + 1])
        column = np.full(len(sizes), gaps[position], np.int32)
        column[rows[own]] = codes[own]
        return Cells(texts, column)

    return Frame(header, len(sizes), read, lambda row: f"record {row + 1}")
