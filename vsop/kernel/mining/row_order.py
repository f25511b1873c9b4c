"""Orders rows of floats by a radix sort. Popping millions from their heap takes far longer."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.pairs import sort_pairs
    from cython.cimports.vsop.kernel.store.buffers import Longs
else:
    from vsop.kernel.mining.pairs import Pairs, sort_pairs
    from vsop.kernel.store.buffers import Longs
    from vsop.kernel.store.heap import Heap
    from vsop.kernel.store.store import Store

MAGNITUDE = cython.declare(cython.longlong, (1 << 63) - 1)  # the bits of a float but its sign
HALF = cython.declare(cython.longlong, (1 << 32) - 1)


def falling_order(store: Store, rows: Heap) -> Pairs:
    """The numbers of a heap's rows as values, greatest row first."""
    order: Pairs = Pairs(rows.size)
    place: cython.Py_ssize_t
    for place in range(rows.size):
        order.data[place].value = place + 1
    bits: Longs = Longs.over(rows.cells.view())
    _sort(store, bits, rows.width, 0, order, Pairs(rows.size), 0, rows.size)
    return order


@cython.cfunc
@cython.exceptval(-1, check=False)
def _sort(
    store: Store,
    bits: Longs,
    width: cython.Py_ssize_t,
    half: cython.Py_ssize_t,
    order: Pairs,
    spare: Pairs,
    start: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
) -> cython.int:
    """Sorts rows that agree before a half of a cell. A whole one would not fit in a key."""
    at: cython.Py_ssize_t
    for at in range(start, end):
        store.step()
        cell: cython.longlong = bits.data[order.data[at].value * width + half // 2]
        # Floats of one sign are in the order of their bits.
        negated: cython.longlong = cell & MAGNITUDE if cell < 0 else -cell
        order.data[at].key = negated & HALF if half & 1 else (negated >> 32) + HALF
    sort_pairs(order, spare, start, end, -1)
    while start < end and half + 1 < 2 * width:
        at = start + 1
        while at < end and order.data[at].key == order.data[start].key:
            at += 1
        if at - start > 1:
            _sort(store, bits, width, half + 1, order, spare, start, at)
        start = at
    return 0
