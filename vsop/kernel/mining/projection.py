"""Rows as lists of items: a whole database, or its part that holds a pattern."""

from __future__ import annotations

import cython

if not cython.compiled:
    from vsop.kernel.mining._declared import END as END
    from vsop.kernel.mining.crew import Worker
    from vsop.kernel.mining.pairs import Pairs
    from vsop.kernel.store.buffers import Ints, Longs


class Projection:
    """The rows that hold a pattern, cut to their frequent items. These are numbered, rarest first.

    Attributes:
        items: Each one's number in the projection above, and its support or `PERFECT`.
        first_free: The items before it are *passed*: the pattern can no longer gain them.
        symbols: Each item's symbol in the draft.
        perfect: The items that every row holds, and that the draft has yet to get. They are left
            out of the rows.
        support: The total weight of the rows.
        room: How many more items the pattern may gain.
        rows: Where each starts in `cells`, and its weight.
        origins: Each row's number in the whole database.
        cells: Each row's items, falling, and `END`.
        holders: For one free item after another, the rows that hold it.
        holders_start: Where each item's are, and then where the last ones end.
        below: The projection on one more item.
    """

    def __init__(self) -> None:
        self.items, self.rows = Pairs(), Pairs()
        self.symbols, self.perfect, self.origins = Ints(), Ints(), Ints()
        self.cells, self.holders, self.holders_start = Ints(), Ints(), Longs()
        self.item_count = self.first_free = self.perfect_count = self.row_count = 0
        self.support = self.room = self.cell_count = 0
        self.below: Projection = None  # type: ignore[assignment]

    def find_holders(self, worker: Worker) -> int:
        """Lists the rows that hold each item, by a counting sort: LCM's "occurrence deliver"."""
        worker.reserve(self.holders_start, self.item_count + 2)
        worker.reserve(self.holders, self.cell_count)
        cells: cython.p_int = self.cells.data
        starts: cython.p_longlong = self.holders_start.data
        at: cython.Py_ssize_t
        for at in range(self.item_count + 2):
            starts[at] = 0
        for at in range(self.cell_count):
            starts[cells[at] + 2] += 1
        for at in range(END, self.first_free):
            starts[at + 2] = 0
        for at in range(self.item_count + 1):
            starts[at + 1] += starts[at]
        row: cython.int
        for row in range(self.row_count):
            at = self.rows.data[row].key
            while cells[at] >= self.first_free:
                self.holders.data[starts[cells[at] + 1]] = row
                starts[cells[at] + 1] += 1
                at += 1
        return 0
