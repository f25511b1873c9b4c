"""A binary heap of rows of numbers, kept flat: millions of tuples take seconds to free."""

from __future__ import annotations

import cython

if not cython.compiled:
    from vsop.kernel.store.buffers import Floats


class Heap:
    """Rows 1 to `size`, which compare as tuples do, with the least in row 1.

    Row 0, at the start of `cells`, is where the caller writes a row that is to go in.
    """

    def __init__(self, width: int) -> None:
        self.cells = Floats(width)
        self.width = width
        self.size = 0

    def cell(self, row: cython.Py_ssize_t, column: cython.Py_ssize_t) -> float:
        """One number of a row."""
        return cython.cast(cython.double, self.cells.data[row * self.width + column])

    def push(self) -> int:
        """Adds row 0."""
        if (self.size + 2) * self.width > self.cells.size:
            self.cells.resize(2 * (self.size + 1) * self.width)
        self.size += 1
        cells: cython.p_double = self.cells.data
        place: cython.Py_ssize_t = self.size
        while place > 1 and _is_less(cells, self.width, 0, place >> 1):
            _copy(cells, self.width, place >> 1, place)
            place >>= 1
        _copy(cells, self.width, 0, place)
        return 0

    def replace_least(self) -> None:
        """Puts row 0 in place of the least row."""
        cells: cython.p_double = self.cells.data
        place: cython.Py_ssize_t = 1
        while 2 * place <= self.size:
            child: cython.Py_ssize_t = 2 * place
            if child < self.size and _is_less(cells, self.width, child + 1, child):
                child += 1
            if not _is_less(cells, self.width, child, 0):
                break
            _copy(cells, self.width, child, place)
            place = child
        _copy(cells, self.width, 0, place)

    def pop(self) -> None:
        """Takes the least row out. It then lies just past the others, in row `size + 1`."""
        _copy(self.cells.data, self.width, self.size, 0)
        _copy(self.cells.data, self.width, 1, self.size)
        self.size -= 1
        if self.size:
            self.replace_least()


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_less(
    cells: cython.p_double,
    width: cython.Py_ssize_t,
    row: cython.Py_ssize_t,
    other: cython.Py_ssize_t,
) -> cython.bint:
    at: cython.Py_ssize_t = 0
    while at < width - 1 and cells[row * width + at] == cells[other * width + at]:
        at += 1
    return cython.cast(cython.bint, cells[row * width + at] < cells[other * width + at])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _copy(
    cells: cython.p_double,
    width: cython.Py_ssize_t,
    row: cython.Py_ssize_t,
    place: cython.Py_ssize_t,
) -> cython.void:
    at: cython.Py_ssize_t
    for at in range(width):
        cells[place * width + at] = cells[row * width + at]
