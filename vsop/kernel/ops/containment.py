"""Finds the terms that lie inside other terms, in a way that suits the data.

`filters.subsets` drops the symbols of `g` one at a time, merging the two branches each time. On
baskets, with thousands of items side by side, that is quadratic. So where `g` is hardly smaller
than the list of its terms, its nodes are swept in order of level, and merged only where needed.
"""

from __future__ import annotations

import cython

from vsop.kernel.ops.measures import summed

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.filters import maximal, subsets
    from cython.cimports.vsop.kernel.ops.termwise import Rule, combine
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs, Node
    from cython.cimports.vsop.kernel.store.diagram import flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ZERO, Store, new_tag
else:
    from vsop.kernel.ops.filters import maximal, subsets
    from vsop.kernel.ops.termwise import Rule, combine
    from vsop.kernel.store.buffers import Ints, Longs, Node
    from vsop.kernel.store.diagram import flatten
    from vsop.kernel.store.store import LEAF, ZERO, Store, new_tag

INSIDE = cython.declare(cython.int, new_tag())
OUTSIDE = cython.declare(cython.int, new_tag())
MAXIMAL = cython.declare(cython.int, new_tag())
NODE_SPAN = cython.declare(cython.longlong, 1 << 31)
LONG_CHAIN = 100


@cython.cfunc
def _suits_a_sweep(store: Store, g: cython.int) -> cython.bint:
    link: cython.int = g
    for _ in range(LONG_CHAIN):
        if store.nodes[link].symbol == LEAF:
            return False
        link = store.nodes[link].low
    return bool(summed(store, g, False) <= 4 * flatten(store, [g]).size)


def inside(store: Store, wanted: bool, f: int, g: int) -> int:
    """The terms of `f` inside some term of `g`; or, if those are not wanted, the others."""
    if _suits_a_sweep(store, g):
        return _Sweep(store, INSIDE if wanted else OUTSIDE).choose(f, g)
    return subsets(store, wanted, f, g)


def outermost(store: Store, f: int) -> int:
    """The terms inside no other term."""
    return _Sweep(store, MAXIMAL).choose(f, ZERO) if _suits_a_sweep(store, f) else maximal(store, f)


@cython.final
@cython.cclass
class _Sweep:
    """Each call keeps a heap of nodes, topmost first, above the heaps of its callers."""

    store: Store
    tag: cython.int
    heaps: Longs
    stack: Ints

    def __init__(self, store: Store, tag: int) -> None:
        self.store = store
        self.tag = tag
        self.heaps = Longs()
        self.stack = Ints()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def choose(self, f: cython.int, g: cython.int) -> cython.int:
        """The terms of `f` inside or outside those of `g`; for `MAXIMAL`, outside each other."""
        store: Store = self.store
        if store.nodes[f].symbol == LEAF or (g == ZERO and self.tag != MAXIMAL):
            return f if (g != ZERO) == (self.tag == INSIDE) else ZERO
        result: cython.int = store.cached(self.tag, f, g)
        if result >= 0:
            return result
        base: cython.Py_ssize_t = self.heaps.size
        first: cython.Py_ssize_t = self.stack.size
        self.push(base, g)
        link: cython.int = f
        while store.nodes[link].symbol != LEAF:
            x: Node = store.nodes[link]
            high: cython.int = self.choose(x.high, self.after(base, x.symbol))
            self.stack.push(x.symbol)
            self.stack.push(high)
            if self.tag == MAXIMAL:
                self.push(base, x.high)
            link = x.low
        self.heaps.size = base
        result = link if self.tag == INSIDE else ZERO
        while self.stack.size > first:
            self.stack.size -= 2
            at: cython.Py_ssize_t = self.stack.size
            result = store.node(self.stack.data[at], result, self.stack.data[at + 1])
        return store.remember(self.tag, f, g, result)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def after(self, base: cython.Py_ssize_t, symbol: cython.int) -> cython.int:
        """Sweeps the heap past `symbol`, and gives what follows it in the terms that hold it."""
        store: Store = self.store
        first: cython.Py_ssize_t = self.stack.size
        last: cython.int = ZERO
        while self.heaps.size > base:
            store.step()
            g: cython.int = self.heaps.data[base] & NODE_SPAN - 1
            y: Node = store.nodes[g]
            if store.level[y.symbol] > store.level[symbol]:
                break
            self.pop(base)
            if g != last:
                self.push(base, y.low)
                self.push(base, y.high)
                if y.symbol == symbol:
                    self.stack.push(y.high)
            last = g
        # Unions in pairs, as a queue, so that no long chain is walked often.
        at: cython.Py_ssize_t = first
        while at + 1 < self.stack.size:
            self.stack.push(
                combine(store, Rule.UNION, self.stack.data[at], self.stack.data[at + 1])
            )
            at += 2
        union: cython.int = self.stack.data[at] if at < self.stack.size else ZERO
        self.stack.size = first
        return union

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def push(self, base: cython.Py_ssize_t, g: cython.int) -> cython.int:
        """Puts a node on the heap, unless it is a leaf."""
        symbol: cython.int = self.store.nodes[g].symbol
        if symbol == LEAF:
            return 0
        key: cython.longlong = self.store.level[symbol] * NODE_SPAN + g
        at: cython.Py_ssize_t = self.heaps.size - base
        self.heaps.push(key)
        while at and self.heaps.data[base + (at - 1) // 2] > key:
            self.heaps.data[base + at] = self.heaps.data[base + (at - 1) // 2]
            at = (at - 1) // 2
        self.heaps.data[base + at] = key
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def pop(self, base: cython.Py_ssize_t) -> cython.void:
        """Takes the topmost node off the heap."""
        self.heaps.size -= 1
        key: cython.longlong = self.heaps.data[self.heaps.size]
        at: cython.Py_ssize_t = base
        child: cython.Py_ssize_t = base + 1
        while child < self.heaps.size:
            if child + 1 < self.heaps.size and self.heaps.data[child + 1] < self.heaps.data[child]:
                child += 1
            if self.heaps.data[child] >= key:
                break
            self.heaps.data[at] = self.heaps.data[child]
            at = child
            child = 2 * at - base + 1
        self.heaps.data[at] = key
