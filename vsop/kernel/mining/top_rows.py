"""The greatest of many rows of numbers, kept flat: millions of tuples take seconds to free."""

from __future__ import annotations

import cython

if not cython.compiled:
    from vsop.kernel.store.buffers import Floats
    from vsop.kernel.store.store import Store


class Shortlist:
    """At most `room` rows, which compare as tuples do. Row 0, at the start of `cells`, is scratch.

    Rows 1 to `size` are a heap, with the least in row 1.
    """

    def __init__(self, width: int, room: int) -> None:
        self.cells = Floats(width)
        self.width = width
        self.room = room
        self.size = 0

    def cell(self, row: cython.Py_ssize_t, column: cython.Py_ssize_t) -> float:
        """One number of a row."""
        return cython.cast(cython.double, self.cells.data[row * self.width + column])

    def admit(self) -> int:
        """Adds row 0. If there is no more room, it replaces the least row."""
        if self.size == self.room:
            self.sink(self.size)
            return 0
        self.cells.resize((self.size + 2) * self.width)
        self.size += 1
        place: cython.Py_ssize_t = self.size
        while place > 1 and self.is_less(0, place >> 1):
            self.move(place >> 1, place)
            place >>= 1
        self.move(0, place)
        return 0

    def sort(self, store: Store) -> int:
        """Puts the greatest row first. No more can be admitted."""
        last: cython.Py_ssize_t
        for last in range(self.size, 1, -1):
            store.step()
            self.move(last, 0)
            self.move(1, last)
            self.sink(last - 1)
        return 0

    def sink(self, last: cython.Py_ssize_t) -> None:
        """Replaces row 1 with row 0, in the heap that ends at `last`."""
        place: cython.Py_ssize_t = 1
        while 2 * place <= last:
            child: cython.Py_ssize_t = 2 * place
            if child < last and self.is_less(child + 1, child):
                child += 1
            if not self.is_less(child, 0):
                break
            self.move(child, place)
            place = child
        self.move(0, place)

    def is_less(self, row: cython.Py_ssize_t, other: cython.Py_ssize_t) -> bool:
        """Compares two rows."""
        column: cython.Py_ssize_t = 0
        while column < self.width - 1 and self.cell(row, column) == self.cell(other, column):
            column += 1
        return self.cell(row, column) < self.cell(other, column)

    def move(self, row: cython.Py_ssize_t, place: cython.Py_ssize_t) -> None:
        """Copies a row over another."""
        column: cython.Py_ssize_t
        for column in range(self.width):
            self.cells.data[place * self.width + column] = self.cell(row, column)
