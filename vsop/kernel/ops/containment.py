"""Finds the terms that lie inside other terms, in a way that suits the data.

`filters.subsets` drops the symbols of `g` one at a time, merging the two branches each time. On
baskets, with thousands of items side by side, that is quadratic. So where both values are hardly
smaller than the lists of their terms, `covering` compares those lists. Where only `g` is, its nodes
are swept in order of level, and merged only where needed.
"""

from __future__ import annotations

import cython

from vsop.kernel.ops.covering import by_cover

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.filters import maximal, subsets
    from cython.cimports.vsop.kernel.ops.termwise import Rule, combine
    from cython.cimports.vsop.kernel.store.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store.diagram import flatten
    from cython.cimports.vsop.kernel.store.heap import Heap
    from cython.cimports.vsop.kernel.store.paths import Rows, list_rows
    from cython.cimports.vsop.kernel.store.store import LEAF, ZERO, Store, new_tag
else:
    from vsop.kernel.ops.filters import maximal, subsets
    from vsop.kernel.ops.termwise import Rule, combine
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.diagram import flatten
    from vsop.kernel.store.heap import Heap
    from vsop.kernel.store.paths import Rows, list_rows
    from vsop.kernel.store.store import LEAF, ZERO, Store, new_tag

INSIDE = cython.declare(cython.int, new_tag())
OUTSIDE = cython.declare(cython.int, new_tag())
NODE_SPAN = cython.declare(cython.longlong, 1 << 31)
LONG_CHAIN = 100  # of low edges from the root
LISTED_PER_NODE = 64  # symbols in the terms, with which a value still counts as a list


@cython.cfunc
def _is_sparse(store: Store, g: cython.int) -> cython.bint:
    link: cython.int = g
    for _ in range(LONG_CHAIN):
        if store.nodes[link].symbol == LEAF:
            return False
        link = store.nodes[link].low
    return True


@cython.cfunc
def _listed(store: Store, f: cython.int) -> Rows | None:
    """The terms, unless they take far more room than their diagram."""
    return list_rows(store, f, LISTED_PER_NODE * flatten(store, [f]).size)


def inside(store: Store, wanted: bool, f: int, g: int) -> int:
    """The terms of `f` inside some term of `g`; or, if those are not wanted, the others."""
    if not _is_sparse(store, g) or (covers := _listed(store, g)) is None:
        return subsets(store, wanted, f, g)
    if (terms := _listed(store, f)) is None:
        return _LevelSweep(store, wanted).choose(f, g, 0)
    return by_cover(store, wanted, f, terms, covers)


def outermost(store: Store, f: int) -> int:
    """The terms inside no other term."""
    if not _is_sparse(store, f) or (terms := _listed(store, f)) is None:
        return maximal(store, f)
    return by_cover(store, False, f, terms, terms)


@cython.final
@cython.cclass
class _LevelSweep:
    """Each call keeps a heap of the nodes of `g` that it has yet to pass, topmost first."""

    store: Store
    tag: cython.int
    heaps: list[Heap]  # by depth of the call
    stack: Ints

    def __init__(self, store: Store, wanted: bool) -> None:
        self.store = store
        self.tag = INSIDE if wanted else OUTSIDE
        self.heaps = []
        self.stack = Ints()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def choose(self, f: cython.int, g: cython.int, depth: cython.int) -> cython.int:
        """The terms of `f` inside or outside those of `g`."""
        store: Store = self.store
        if store.nodes[f].symbol == LEAF or g == ZERO:
            return f if (g != ZERO) == (self.tag == INSIDE) else ZERO
        result: cython.int = store.cached(self.tag, f, g)
        if result >= 0:
            return result
        if depth == len(self.heaps):
            self.heaps.append(Heap(1))
        waiting: Heap = self.heaps[depth]
        waiting.size = 0
        first: cython.Py_ssize_t = self.stack.size
        self.wait(waiting, g)
        link: cython.int = f
        while store.nodes[link].symbol != LEAF:
            x: Node = store.nodes[link]
            high: cython.int = self.choose(x.high, self.after(waiting, x.symbol), depth + 1)
            self.stack.push(x.symbol)
            self.stack.push(high)
            link = x.low
        result = link if self.tag == INSIDE else ZERO
        while self.stack.size > first:
            self.stack.size -= 2
            at: cython.Py_ssize_t = self.stack.size
            result = store.node(self.stack.data[at], result, self.stack.data[at + 1])
        return store.remember(self.tag, f, g, result)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def after(self, waiting: Heap, symbol: cython.int) -> cython.int:
        """Sweeps the heap past `symbol`, and gives what follows it in the terms that hold it."""
        store: Store = self.store
        first: cython.Py_ssize_t = self.stack.size
        last: cython.int = ZERO
        while waiting.size:
            store.step()
            g: cython.int = cython.cast(cython.longlong, waiting.cell(1, 0)) & (NODE_SPAN - 1)
            y: Node = store.nodes[g]
            if store.level[y.symbol] > store.level[symbol]:
                break
            waiting.pop()
            if g != last:
                self.wait(waiting, y.low)
                self.wait(waiting, y.high)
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
    @cython.inline
    @cython.exceptval(-1, check=False)
    def wait(self, waiting: Heap, g: cython.int) -> cython.int:
        """Puts a node on a heap, unless it is a leaf. Its key is its level, and then its id."""
        symbol: cython.int = self.store.nodes[g].symbol
        if symbol != LEAF:
            waiting.cells.data[0] = self.store.level[symbol] * NODE_SPAN + g
            waiting.push()
        return 0
