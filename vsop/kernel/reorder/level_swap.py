"""A working copy of some values, in which two adjacent symbols can change places."""

from __future__ import annotations

from collections.abc import Sequence

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO
else:
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store


class Levels:
    """The nodes under some roots, listed by symbol. A swap keeps what every node stands for.

    Attributes:
        order: The symbols in use, top first. `level` gives each one's place in it.
        first: By symbol, the start of the list of its nodes, which `next` links.
        width: By symbol, how many nodes it has. `size` is the sum.
        parents: By node, the edges and roots that lead to it.
        work: How many nodes the swaps have looked at.
    """

    def __init__(self, store: Store, roots: Sequence[int], order: Sequence[int]) -> None:
        diagram: Diagram = flatten(store, roots)
        self.store = store
        self.roots = diagram.roots
        self.nodes = diagram.buffer
        self.parents = Ints(diagram.size)
        self.first = Ints(store.levels.size)
        self.width = Ints(store.levels.size)
        self.level = Ints(store.levels.size)
        self.order = Ints()
        self.table = Ints()
        self.free = self.size = self.work = self.mask = 0
        self.room = store.node_limit()
        f: cython.int
        for f in range(diagram.size):
            x: Node = self.nodes.data[f]
            if x.symbol != LEAF:
                store.step()
                self.parents.data[x.low] += 1
                self.parents.data[x.high] += 1
                self.link(f)
        for f in self.roots:
            self.parents.data[f] += 1
        symbol: cython.int
        for symbol in order:
            if self.width.data[symbol]:
                self.level.data[symbol] = self.order.size
                self.order.push(symbol)

    def link(self, f: cython.int) -> int:
        """Enters a node in its symbol's list."""
        symbol: cython.int = self.nodes.data[f].symbol
        self.nodes.data[f].next = self.first.data[symbol]
        self.first.data[symbol] = f
        self.width.data[symbol] += 1
        self.size += 1
        return 0

    def slot(self, low: cython.int, high: cython.int) -> int:
        """Where `table` has the sinking symbol's node with these children, or has room for it."""
        mixed: cython.ulonglong = low
        mixed = (mixed * 0x4F1BBCDD + high) * 0x5851F42D
        slot: cython.int = (mixed >> 28) & self.mask
        while self.table.data[slot]:
            seen: Node = self.nodes.data[self.table.data[slot]]
            if seen.low == low and seen.high == high:
                break
            slot = (slot + 1) & self.mask
        return slot

    def node(self, symbol: cython.int, low: cython.int, high: cython.int) -> int:
        """Like `Store.node`, for the sinking symbol. The result gains a parent."""
        f: cython.int = low
        if high != ZERO:
            slot: cython.int = self.slot(low, high)
            f = self.table.data[slot]
            if not f:
                f = self.free
                if f:
                    self.free = self.nodes.data[f].next
                elif self.nodes.size >= self.room:
                    raise self.store.limit_error()
                else:
                    f = self.nodes.size
                    self.nodes.resize(f + 1)
                    self.parents.push(0)
                self.nodes.data[f].symbol = symbol
                self.nodes.data[f].low = low
                self.nodes.data[f].high = high
                self.parents.data[low] += 1
                self.parents.data[high] += 1
                self.link(f)
                self.table.data[slot] = f
        self.parents.data[f] += 1
        return f

    def swap(self, level: cython.int) -> int:
        """Lets the symbol at `level` sink below the next one."""
        upper: cython.int = self.order.data[level]
        lower: cython.int = self.order.data[level + 1]
        self.order.data[level], self.order.data[level + 1] = lower, upper
        self.level.data[lower], self.level.data[upper] = level, level + 1
        self.work += self.width.data[upper]
        moving: cython.int = _take_dependent(self, upper, lower)
        if not moving:
            return 0
        self.work += self.width.data[upper] + self.width.data[lower]
        while moving:
            self.store.step()
            self.work += 4
            f: cython.int = moving
            x: Node = self.nodes.data[f]
            moving = x.next
            absent: Node = _split(self, x.low, lower)
            present: Node = _split(self, x.high, lower)
            self.parents.data[x.low] -= 1
            self.parents.data[x.high] -= 1
            low: cython.int = self.node(upper, absent.low, present.low)
            high: cython.int = self.node(upper, absent.high, present.high)
            self.nodes.data[f].symbol = lower
            self.nodes.data[f].low = low
            self.nodes.data[f].high = high
            self.link(f)
        return _free_orphans(self, lower)

    def stored(self) -> list[int]:
        """Makes the values in the store, whose order must agree with `order`; gives their roots."""
        made: Ints = Ints(self.nodes.size)
        f: cython.int
        for f in range(ONE, self.nodes.size):
            if self.nodes.data[f].symbol == LEAF:
                made.data[f] = self.nodes.data[f].next
        level: cython.int
        for level in range(self.order.size - 1, -1, -1):
            f = self.first.data[self.order.data[level]]
            while f:
                self.store.step()
                x: Node = self.nodes.data[f]
                made.data[f] = self.store.node(x.symbol, made.data[x.low], made.data[x.high])
                f = x.next
        return [made.data[root] for root in self.roots]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _split(levels: Levels, f: cython.int, symbol: cython.int) -> Node:
    """As `low` and `high`, the terms of `f` without a symbol that is not below it, and with it."""
    x: Node = levels.nodes.data[f]
    if x.symbol != symbol:
        if not cython.compiled:
            x = Node()  # an element of the array is a view, not a copy
        x.low, x.high = f, ZERO
    return x


@cython.cfunc
@cython.exceptval(-1, check=False)
def _take_dependent(levels: Levels, upper: cython.int, lower: cython.int) -> cython.int:
    """Unlinks the nodes of `upper` with a child of `lower`. If any, the others go in the table."""
    f: cython.int = levels.first.data[upper]
    count: cython.longlong = levels.width.data[upper]
    taken: cython.int = 0
    levels.size -= count
    levels.first.data[upper] = levels.width.data[upper] = 0
    while f:
        levels.store.step()
        x: Node = levels.nodes.data[f]
        following: cython.int = x.next
        if levels.nodes.data[x.low].symbol == lower or levels.nodes.data[x.high].symbol == lower:
            levels.nodes.data[f].next = taken
            taken = f
        else:
            levels.link(f)
        f = following
    if taken:
        slots: cython.longlong = 4
        while slots < 2 * (2 * count - levels.width.data[upper]):
            slots *= 2
        levels.table.resize(slots)
        levels.mask = slots - 1
        for f in range(slots):
            levels.table.data[f] = 0
        f = levels.first.data[upper]
        while f:
            levels.table.data[levels.slot(levels.nodes.data[f].low, levels.nodes.data[f].high)] = f
            f = levels.nodes.data[f].next
    return taken


@cython.cfunc
@cython.exceptval(-1, check=False)
def _free_orphans(levels: Levels, symbol: cython.int) -> cython.int:
    """Frees a risen symbol's nodes that have no parent left. Their children all have others."""
    f: cython.int = levels.first.data[symbol]
    levels.size -= levels.width.data[symbol]
    levels.first.data[symbol] = levels.width.data[symbol] = 0
    while f:
        levels.store.step()
        x: Node = levels.nodes.data[f]
        following: cython.int = x.next
        if levels.parents.data[f]:
            levels.link(f)
        else:
            levels.parents.data[x.low] -= 1
            levels.parents.data[x.high] -= 1
            levels.nodes.data[f].next = levels.free
            levels.free = f
        f = following
    return 0
