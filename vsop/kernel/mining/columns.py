"""A bit for each item and row of a projection, to judge a pattern without counting its rows.

That a pattern is not closed, or not maximal, shows from one more item that all its rows hold, or
enough of them. Most items are ruled out within the first word of rows.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.pairs import MASK_BITS, bit_count
    from cython.cimports.vsop.kernel.mining.projection import END
else:
    from vsop.kernel.mining._declared import END, MASK_BITS
    from vsop.kernel.mining.crew import Worker
    from vsop.kernel.mining.pairs import bit_count
    from vsop.kernel.mining.projection import Projection
    from vsop.kernel.store.buffers import Longs


class Columns:
    """A stack of tables, of which the last is in use.

    A table has one word for each item for its first rows, then the same for the next, and so on.
    """

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.words = Longs()
        self.used = 0

    def push(self, here: Projection) -> int:
        """Makes the table of a projection."""
        items: cython.Py_ssize_t = here.item_count
        table: cython.Py_ssize_t = self.used
        self.used += _size(here)
        self.worker.reserve(self.words, self.used)
        words: cython.p_longlong = self.words.data
        cells: cython.p_int = here.cells.data
        at: cython.Py_ssize_t
        for at in range(table, self.used):
            words[at] = 0
        row: cython.int
        for row in range(here.row_count):
            start: cython.Py_ssize_t = table + items * (row // MASK_BITS)
            bit: cython.longlong = 1
            bit <<= row % MASK_BITS
            at = here.rows.data[row].key
            while cells[at] != END:
                words[start + cells[at]] |= bit
                at += 1
        return 0

    def pop(self, here: Projection) -> None:
        """Drops that table."""
        self.used -= _size(here)

    def implies_any(self, here: Projection, item: cython.int, end: cython.int) -> int:
        """Whether all the rows with an item hold one other that is before `end`."""
        # The other item is in the first of those rows, and in all of their first word.
        row: cython.int = here.holders.data[here.holders_start.data[item]]
        words: cython.p_longlong = self.words.data
        cells: cython.p_int = here.cells.data
        start: cython.Py_ssize_t = row // MASK_BITS
        start = self.used - _size(here) + start * here.item_count
        held: cython.longlong = words[start + item]
        at: cython.Py_ssize_t = here.rows.data[row].key
        self.worker.spend(here.cell_count // here.row_count)
        while cells[at] != END:
            other: cython.int = cells[at]
            at += 1
            if held & ~words[start + other] or other >= end or other == item:
                continue
            if not self.lacks_more(here, item, other, 0):
                return True
        return False

    def extends(self, here: Projection, item: cython.int, least: cython.longlong) -> int:
        """Whether an item is frequent together with some other. The commonest are tried first."""
        slack: cython.longlong = here.items.data[item].value - least
        other: cython.int
        for other in range(here.item_count - 1, -1, -1):
            self.worker.spend(here.row_count // MASK_BITS + 1)
            if other != item and not self.lacks_more(here, item, other, slack):
                return True
        return False

    def lacks_more(
        self, here: Projection, item: cython.int, other: cython.int, slack: cython.longlong
    ) -> bool:
        """Whether the rows that hold an item, but not the other, weigh more than `slack`."""
        words: cython.p_longlong = self.words.data
        items: cython.Py_ssize_t = here.item_count
        table: cython.Py_ssize_t = self.used - _size(here)
        # Each row weighs at least 1, so their number often tells.
        lacking: cython.longlong = 0
        at: cython.Py_ssize_t
        for at in range(here.row_count // MASK_BITS + 1):
            start: cython.Py_ssize_t = table + at * items
            lacking += bit_count(words[start + item] & ~words[start + other])
            if lacking > slack:
                return True
        if not lacking:
            return False
        lacking = 0
        for at in range(here.holders_start.data[item], here.holders_start.data[item + 1]):
            row: cython.int = here.holders.data[at]
            start = table + row // MASK_BITS * items
            held: cython.longlong = words[start + other] >> (row % MASK_BITS)
            lacking += here.rows.data[row].value * (~held & 1)
        return lacking > slack


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _size(here: Projection) -> cython.Py_ssize_t:
    items: cython.Py_ssize_t = here.item_count
    return items * (here.row_count // MASK_BITS + 1)
