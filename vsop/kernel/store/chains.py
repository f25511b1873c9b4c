"""Skips down long chains of low edges, which sparse data has: one link for each of its items."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import new_tag
else:
    from vsop.kernel.store.store import Store, new_tag

JUMP = cython.declare(cython.int, new_tag())


def descend(store: Store, f: cython.int, level: cython.int) -> int:
    """The terms of `f` that have no symbol above `level`."""
    level = min(level, store.bottom_level + 1)
    walked: cython.int = 0
    while store.level[store.nodes[f].symbol] < level:
        here: cython.int = store.level[store.nodes[f].symbol]
        bits: cython.int = 0
        while walked >= 12 and here >> bits + 3 < level >> bits + 3 and bits < 21:
            bits += 3
        f = _jump(store, f, bits) if bits > 3 else store.nodes[f].low
        walked += 1
    return f


@cython.cfunc
@cython.exceptval(-1, check=False)
def _jump(store: Store, f: cython.int, bits: cython.int) -> cython.int:
    """Descends to the next level that is a multiple of `2**bits`, remembering the way."""
    result: cython.int = store.cached(JUMP, f, bits)
    if result >= 0:
        return result
    block: cython.int = store.level[store.nodes[f].symbol] >> bits
    result = f
    while store.level[store.nodes[result].symbol] >> bits == block:
        result = _jump(store, result, bits - 3) if bits > 6 else store.nodes[result].low
    return store.remember(JUMP, f, bits, result)
