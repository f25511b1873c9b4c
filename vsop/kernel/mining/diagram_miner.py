"""Mines a database on its diagram, without listing it: Minato's ZDD-growth.

The patterns with the top symbol are those of the high branch, and the others are those of the sum
of both branches, less any that the first ones cover. This is slow on ordinary baskets, but it takes
weights of any size, and its time follows the nodes, however many terms and patterns they hold.
"""

from __future__ import annotations

import math
import time
from typing import Any

import cython

from vsop.errors import MemoryLimitError
from vsop.kernel.ops.termwise import RELATIONS

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.draft import Wanted
    from cython.cimports.vsop.kernel.ops.filters import by_size
    from cython.cimports.vsop.kernel.ops.termwise import Rule, combine, plain
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store, new_tag
else:
    from vsop.kernel.mining._declared import Wanted
    from vsop.kernel.ops.filters import by_size
    from vsop.kernel.ops.termwise import Rule, combine, plain
    from vsop.kernel.store.buffers import Node
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store, new_tag

SUMMED = cython.declare(cython.int, new_tag())
ANY = cython.declare(cython.int, -1)  # as the room for more items


@cython.final
@cython.cclass
class DiagramMiner:
    """One job, which keeps its partial results in the store's cache from one try to the next."""

    store: Store
    database: cython.int
    least: Any
    kind: Wanted
    counted: cython.bint
    max_size: Any
    uncovered: cython.int  # the rule that takes from a family the patterns that another covers
    tag: cython.int
    deadline: cython.double
    most_nodes: cython.double

    def __init__(
        self, store: Store, f: int, least: int, kind: Wanted, counted: bool, max_size: int | None
    ) -> None:
        self.store = store
        self.database = f
        self.least = least
        self.kind = kind
        self.counted = counted
        self.max_size = max_size
        self.uncovered = Rule.FILTER + RELATIONS["!="] if kind == Wanted.CLOSED else Rule.DROP
        self.tag = store.fresh_tag()
        self.deadline = self.most_nodes = math.inf

    def run(self) -> int:
        """The patterns."""
        patterns: cython.int
        if self.max_size is None:
            patterns = self.split(self.database, ANY)
        elif self.kind == Wanted.ALL:
            patterns = self.split(self.database, self.max_size)
        else:
            # Whether a pattern is closed or maximal shows among those of one more item.
            patterns = self.split(self.database, self.max_size + 1)
            patterns = by_size(self.store, RELATIONS["<="], patterns, self.max_size)
        return patterns if self.counted else plain(self.store, patterns)

    def attempt(self, seconds: float) -> int | None:
        """The patterns, if they take only so long, and little of the store's free room."""
        self.deadline = time.perf_counter() + seconds
        self.most_nodes = self.store.used + (self.store.node_limit() - self.store.used) // 64
        try:
            return self.run()
        except (TimeoutError, RecursionError, MemoryLimitError):
            return None

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def split(self, f: cython.int, room: cython.int) -> cython.int:
        """The patterns of a database that have at most `room` items."""
        store: Store = self.store
        result: cython.int = store.cached(self.tag, f, room)
        if result >= 0:
            return result
        if store.used > self.most_nodes or time.perf_counter() > self.deadline:
            raise TimeoutError
        x: Node = store.nodes[f]
        support: cython.int = _summed(store, f)
        if store.weight(support) < self.least:
            return ZERO
        if x.symbol == LEAF or room == 0:
            return support if self.counted or self.kind == Wanted.CLOSED else ONE
        high: cython.int = self.split(x.high, max(room - 1, ANY))
        low: cython.int = self.split(combine(store, Rule.ADD, x.low, x.high), room)
        if self.kind != Wanted.ALL:
            low = combine(store, self.uncovered, low, high)
        return store.remember(self.tag, f, room, store.node(x.symbol, low, high))


@cython.cfunc
@cython.exceptval(-1, check=False)
def _summed(store: Store, f: cython.int) -> cython.int:
    """The total weight, as a leaf."""
    x: Node = store.nodes[f]
    if x.symbol == LEAF:
        return f
    result: cython.int = store.cached(SUMMED, f, 0)
    if result >= 0:
        return result
    high: cython.int = _summed(store, x.high)
    result = combine(store, Rule.ADD, high, _summed(store, x.low))
    return store.remember(SUMMED, f, 0, result)
