"""Skips down long chains of low edges, which sparse data has: one link for each of its items.

Levels are cut into blocks of 64, 512, 4096 and so on, as in a skip list. The cache remembers where
a chain leaves each block.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import new_tag
else:
    from vsop.kernel.store.store import Store, new_tag

JUMP = cython.declare(cython.int, new_tag())
# A block has `2**bits` levels.
LEAST_BITS = cython.declare(cython.int, 6)
MORE_BITS = cython.declare(cython.int, 3)
MOST_BITS = cython.declare(cython.int, 21)


def descend(store: Store, f: cython.int, level: cython.int) -> int:
    """The terms of `f` that have no symbol above `level`."""
    level = min(level, store.bottom_level + 1)
    walked: cython.int = 0
    while store.level[store.nodes[f].symbol] < level:
        here: cython.int = store.level[store.nodes[f].symbol]
        if walked < store.short_chain or not _ends_before(here, LEAST_BITS, level):
            f = store.nodes[f].low
            walked += 1
            continue
        bits: cython.int = LEAST_BITS
        while bits < MOST_BITS and _ends_before(here, bits + MORE_BITS, level):
            bits += MORE_BITS
        f = _leave_block(store, f, bits)
    return f


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _ends_before(here: cython.int, bits: cython.int, level: cython.int) -> cython.bint:
    """Whether all the block that holds `here` is above `level`."""
    return (here >> bits) < (level >> bits)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _leave_block(store: Store, f: cython.int, bits: cython.int) -> cython.int:
    """The first node of the chain from `f` that is below the block of `f`."""
    result: cython.int = store.cached(JUMP, f, bits)
    if result >= 0:
        return result
    block: cython.int = store.level[store.nodes[f].symbol] >> bits
    result = f
    while (store.level[store.nodes[result].symbol] >> bits) == block:
        if bits > LEAST_BITS:
            result = _leave_block(store, result, bits - MORE_BITS)
        else:
            result = store.nodes[result].low
    return store.remember(JUMP, f, bits, result)
