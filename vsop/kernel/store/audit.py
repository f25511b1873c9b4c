"""Checks the store's tables, for tests of collection, reordering, limits and interrupts."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.store.buffers import Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, Store


def audit(store: Store, roots: list[int]) -> list[int]:
    """Raises `AssertionError` at the first broken invariant; otherwise returns `roots`."""
    used: cython.int = store.used
    f: cython.int
    x: Node
    for f in range(ONE + 1, used):
        x = store.nodes[f]
        if x.symbol != LEAF:
            _require(ZERO <= x.low < f and ZERO < x.high < f, "has a bad child", f)
            _require(store.node(x.symbol, x.low, x.high) == f, "is not the only one of its kind", f)
        else:
            _require(store.intern(LEAF, x.low, x.high) == f, "is not the only one of its kind", f)
            _require(x.low != BIG or x.high < len(store.bigs), "has lost its weight", f)
            _require(store.weighted and store.leaf(store.weight(f)) == f, "is a stray leaf", f)
    for f in range(store.marks.size):
        _require(store.marks.data[f] == 0, "is still marked", f)
    for f in range(store.cache_buffer.size):
        _require(store.cache[f].result < used, "is cached but gone", store.cache[f].result)
    # Garbage may be out of order after a reordering; live nodes may not.
    live: Diagram = flatten(store, roots)
    for f in range(live.size):
        x = live.nodes[f]
        if x.symbol != LEAF:
            _require(x.symbol < store.levels.size, "has an unknown symbol", x.next)
            below = min(
                store.level[live.nodes[x.low].symbol], store.level[live.nodes[x.high].symbol]
            )
            _require(store.level[x.symbol] < below, "is out of order", x.next)
    return roots


@cython.cfunc
def _require(condition: cython.bint, fault: str, f: cython.int) -> cython.int:
    if not condition:
        raise AssertionError(f"node {f} {fault}")
    return 0
