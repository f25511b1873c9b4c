"""The patterns that one worker has found, as a zero-suppressed diagram outside the store.

Its symbols are the items' ranks, from 1 at the top. It has no unique table,
only a cache of recent nodes: the store merges the few equal ones that this misses.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO
else:
    from vsop.kernel.mining._declared import PERFECT
    from vsop.kernel.mining._declared import Wanted as Wanted
    from vsop.kernel.mining.crew import Worker
    from vsop.kernel.mining.pairs import Pairs
    from vsop.kernel.store.buffers import Node, Nodes
    from vsop.kernel.store.store import LEAF, ONE, ZERO

NODES_PER_RECENT = cython.declare(cython.int, 16)


class Draft:
    """Patterns of a `kind` with a support of `least` or more, which is their weight if `weighted`.

    A search adds a branch for each item from the top down, and then joins them from the bottom up.
    """

    def __init__(self, worker: Worker, kind: Wanted, least: int, weighted: bool) -> None:
        self.worker = worker
        self.kind = kind
        self.least = least
        self.weighted = weighted
        self.enough = 1 << 62 if weighted else least  # more weight in a row would change nothing
        self.nodes = Nodes(256)
        self.nodes.data[ONE].low = 1
        self.used = 2
        self.root = ZERO
        self.recent = Nodes(256)  # by hash: a copy of a node, with its number in `next`
        self.branches = Pairs()
        self.pending = 0

    def leaf(self, support: cython.longlong) -> int:
        """The empty pattern."""
        if not self.weighted or support == 1:
            return ONE
        return self.node(LEAF, support & 0x7FFFFFFF, support >> 31)

    def node(self, symbol: cython.int, low: cython.int, high: cython.int) -> int:
        """A node with these fields: a recent one, or else a new one."""
        mixed: cython.longlong = symbol
        mixed = (mixed * 0x2545F491 + low) & 0x7FFFFFFF
        mixed = (mixed * 0x4F1BBCDD + high) & 0x7FFFFFFF
        slot: cython.Py_ssize_t = ((mixed * 0x5851F42D) >> 24) & (self.recent.size - 1)
        seen: Node = self.recent.data[slot]
        if (seen.symbol == symbol) & (seen.low == low) & (seen.high == high):
            return seen.next
        if self.used == self.nodes.size:
            self.grow()
        made: cython.int = self.used
        self.used += 1
        seen.symbol, seen.low, seen.high, seen.next = symbol, low, high, made
        self.nodes.data[made] = self.recent.data[slot] = seen
        return made

    def grow(self) -> int:
        """Doubles the room for nodes, and the cache with it."""
        if self.used >= 1 << 30:
            with cython.gil:
                self.worker.crew.refuse()
        self.worker.reserve(self.nodes, self.used + 1)
        self.worker.reserve(self.recent, self.used // NODES_PER_RECENT)
        return 0

    def add_branch(self, symbol: cython.int, patterns: cython.int) -> int:
        """Notes the patterns that follow an item, or that it is `PERFECT`."""
        if self.pending == self.branches.size:
            self.worker.reserve(self.branches, self.pending + 1)
        self.branches.data[self.pending].key = symbol
        self.branches.data[self.pending].value = patterns
        self.pending += patterns != ZERO
        return 0

    def join(self, first: cython.Py_ssize_t, patterns: cython.int) -> int:
        """Puts the pending branches from the `first` on above some patterns of later items."""
        while self.pending > first:
            self.pending -= 1
            symbol: cython.int = self.branches.data[self.pending].key
            high: cython.int = self.branches.data[self.pending].value
            if high != PERFECT:
                patterns = self.node(symbol, patterns, high)
            elif patterns != ZERO:
                # A perfect item changes no support, so a pattern without it is not closed.
                patterns = self.node(
                    symbol, patterns if self.kind == Wanted.ALL else ZERO, patterns
                )
        return patterns
