"""Numbers, counts and renumbers the items of rows, as for `Universe.from_rows`, without NumPy."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import cython

from vsop.errors import VsopError

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs
else:
    from vsop.kernel.store.buffers import Ints, Longs


def encode(sets: Iterable[Iterable[Any]]) -> tuple[list[Any], memoryview, memoryview]:
    """The names as they are met, those of a `set` in sorted order; and the offsets and codes."""
    numbers: dict[Any, Any] = {}
    ends: Longs = Longs(1)
    codes: Ints = Ints()
    for items in sets:
        if type(items) is not list and type(items) is not tuple:
            if isinstance(items, str):
                raise VsopError(f"expected a set of names, not the text {items!r}")
            if isinstance(items, (set, frozenset)) and not numbers.keys() >= items:
                items = sorted(items, key=str)
        for name in items:
            number = numbers.get(name)
            if number is None:
                number = numbers[name] = len(numbers)
            if codes.size < codes.capacity:
                codes.data[codes.size] = number
                codes.size += 1
            else:
                codes.push(number)
        ends.push(codes.size)
        if cython.compiled:
            PyErr_CheckSignals()
    return list(numbers), ends.view(), codes.view()


def recode(offsets: Any, codes: Any, new_codes: Any) -> list[int]:
    """Puts `new_codes[code]` for each code, in place, and says how many rows hold each new code.

    A negative new code drops the item, and a row keeps only the first of equal ones.
    """
    ends: Longs = Longs.over(offsets)
    items: Ints = Ints.over(codes)
    renumbered: Ints = Ints.over(new_codes)
    counts: Longs = Longs(max(new_codes, default=-1) + 1)
    last_row: Longs = Longs(counts.size)
    start: cython.longlong = 0
    filled: cython.longlong = 0
    row: cython.longlong
    at: cython.longlong
    for row in range(1, ends.size):
        if not start <= ends.data[row] <= items.size:
            raise IndexError(f"row {row} lies outside the codes")
        for at in range(start, ends.data[row]):
            if not 0 <= items.data[at] < renumbered.size:
                raise IndexError(f"row {row} holds a code that has no new one")
            code: cython.int = renumbered.data[items.data[at]]
            if code >= 0 and last_row.data[code] != row:
                last_row.data[code] = row
                counts.data[code] += 1
                items.data[filled] = code
                filled += 1
        start, ends.data[row] = ends.data[row], filled
        if cython.compiled:
            PyErr_CheckSignals()
    return counts.view().tolist()
