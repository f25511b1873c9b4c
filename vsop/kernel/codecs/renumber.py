"""Counts and renumbers the items of rows, given as for `Universe.from_rows`, without NumPy."""

from __future__ import annotations

from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs
else:
    from vsop.kernel.store.buffers import Ints, Longs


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
        for at in range(start, ends.data[row]):
            code: cython.int = renumbered.data[items.data[at]]
            if code >= 0 and last_row.data[code] != row:
                last_row.data[code] = row
                counts.data[code] += 1
                items.data[filled] = code
                filled += 1
        start, ends.data[row] = ends.data[row], filled
    return counts.view().tolist()
