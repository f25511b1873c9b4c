"""A bit for each item and row, to judge the patterns that have reached the greatest size.

Whether such a pattern is closed or maximal shows from one item that nearly all its rows hold. Most
items are ruled out within a word of rows, which is far quicker than counting every row's items.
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
    """For the first word of rows, one word for each item; then the same for the next, and so on."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.words = Longs()

    def fill(self, here: Projection) -> int:
        """Takes the rows of a projection."""
        items: cython.Py_ssize_t = here.item_count
        size: cython.Py_ssize_t = items * (here.row_count // MASK_BITS + 1)
        self.worker.reserve(self.words, size)
        words: cython.p_longlong = self.words.data
        cells: cython.p_int = here.cells.data
        at: cython.Py_ssize_t
        for at in range(size):
            words[at] = 0
        row: cython.int
        for row in range(here.row_count):
            start: cython.Py_ssize_t = items * (row // MASK_BITS)
            bit: cython.longlong = 1
            bit <<= row % MASK_BITS
            at = here.rows.data[row].key
            while cells[at] != END:
                words[start + cells[at]] |= bit
                at += 1
        return 0

    def is_covered(self, here: Projection, item: cython.int, slack: cython.longlong) -> int:
        """Whether the rows with an item hold one other, but for rows that weigh `slack` in all."""
        other: cython.int
        if slack:
            for other in range(here.item_count - 1, -1, -1):
                if other != item and not self.lacks_more(here, item, other, slack):
                    return True
            self.worker.spend(here.item_count * (here.row_count // MASK_BITS + 1))
            return False
        # Without slack, the other item is in the first of those rows, as in their first word.
        row: cython.int = here.holders.data[here.holders_start.data[item]]
        words: cython.p_longlong = self.words.data
        cells: cython.p_int = here.cells.data
        start: cython.Py_ssize_t = row // MASK_BITS
        start *= here.item_count
        held: cython.longlong = words[start + item]
        at: cython.Py_ssize_t = here.rows.data[row].key
        while cells[at] != END:
            other = cells[at]
            if not held & ~words[start + other] and other != item:  # noqa: SIM102
                if not self.lacks_more(here, item, other, 0):
                    return True
            at += 1
        self.worker.spend(at - here.rows.data[row].key)
        return False

    def lacks_more(
        self, here: Projection, item: cython.int, other: cython.int, slack: cython.longlong
    ) -> bool:
        """Whether the rows that hold an item, but not the other, weigh more than `slack`."""
        words: cython.p_longlong = self.words.data
        items: cython.Py_ssize_t = here.item_count
        # Each row weighs at least 1, so their number often tells.
        lacking: cython.longlong = 0
        at: cython.Py_ssize_t
        for at in range(here.row_count // MASK_BITS + 1):
            lacking += bit_count(words[at * items + item] & ~words[at * items + other])
            if lacking > slack:
                return True
        lacking = 0
        for at in range(here.holders_start.data[item], here.holders_start.data[item + 1]):
            row: cython.int = here.holders.data[at]
            held: cython.longlong = words[row // MASK_BITS * items + other] >> (row % MASK_BITS)
            lacking += here.rows.data[row].value * (~held & 1)
        return lacking > slack
