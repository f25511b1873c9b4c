"""The best terms of one diagram under many users' scores, each found in a small part of it.

Every node knows how few and how many symbols its terms have, and the most that one costs. With
those, the relaxation bounds the score below any node. A search for the terms within some gap of the
root's bound need try only the symbols whose gain is within that gap of the best ones. The gap
doubles until it holds enough terms. The answer is exact for any family, and comes quickly where
size and cost are what limit the family; elsewhere the search gives up.
"""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappush, heappushpop
from math import inf
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.offers.relaxation import Relaxation
    from cython.cimports.vsop.kernel.store.buffers import Floats, Ints, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.offers.relaxation import Relaxation
    from vsop.kernel.store.buffers import Floats, Ints, Node
    from vsop.kernel.store.diagram import Diagram
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store

LARGEST_TERM = 64  # past this, the bound says too little, and the recursion would be deep
FIRST_GAP = 0.004  # of the root's bound
ROUNDING = 1e-13  # of the same: what a bound may be short by
NONE = cython.declare(cython.double, -inf)


@cython.final
@cython.cclass
class BoundedTerms:
    """A diagram, prepared for searching. An item is a place in `symbols`, which go from the top."""

    diagram: Diagram
    items: Ints  # by symbol; a leaf comes after every item
    least: Ints  # by node, as are the next three
    most: Ints
    dearest: Floats
    jumps: Ints  # somewhere down the low edges, so that a long run of them takes few steps
    relaxation: Relaxation
    # The state of one search:
    tried: Ints  # the items that are within the gap
    sums: Floats  # by place in `tried` and by count: the best gains from that place on
    width: cython.Py_ssize_t
    path: Ints
    found: list[Any]  # a heap of (score, steps left, items), in which later terms lose ties
    count: cython.Py_ssize_t
    needed: cython.double
    slack: cython.double
    steps: cython.longlong

    def __init__(
        self, store: Store, diagram: Diagram, symbols: Sequence[int], prices: Sequence[int]
    ) -> None:
        self.diagram = diagram
        self.items = Ints(store.levels.size)
        for item, symbol in enumerate([*symbols, LEAF]):
            self.items.data[symbol] = item
        costs: Floats = Floats(store.levels.size)
        for symbol, price in zip(symbols, prices, strict=True):
            costs.data[symbol] = float(price)
        self._measure(store, costs)
        root: cython.int = diagram.root
        self.width = self.most.data[root] + 1
        self.relaxation = Relaxation(prices, self.least.data[root], self.width - 1, NONE)
        self.tried, self.path, self.sums = Ints(), Ints(), Floats()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _measure(self, store: Store, costs: Floats) -> cython.int:
        size: cython.int = self.diagram.size
        self.least, self.most, self.jumps = Ints(size), Ints(size), Ints(size)
        self.dearest = Floats(size)
        depths: Ints = Ints(size)  # how many low edges lead to a leaf
        f: cython.int
        for f in range(ONE, size):
            store.step()
            x: Node = self.diagram.nodes[f]
            self.jumps.data[f] = f
            if x.symbol == LEAF:
                continue
            self.least.data[f] = self.least.data[x.high] + 1
            self.most.data[f] = self.most.data[x.high] + 1
            self.dearest.data[f] = self.dearest.data[x.high] + costs.data[x.symbol]
            if x.low != ZERO:
                self.least.data[f] = min(self.least.data[f], self.least.data[x.low])
                self.most.data[f] = max(self.most.data[f], self.most.data[x.low])
                self.dearest.data[f] = max(self.dearest.data[f], self.dearest.data[x.low])
            # Myers's jump pointers: two jumps of equal length join into one.
            depths.data[f] = depths.data[x.low] + 1
            once: cython.int = self.jumps.data[x.low]
            twice: cython.int = self.jumps.data[once]
            equal = depths.data[x.low] - depths.data[once] == depths.data[once] - depths.data[twice]
            self.jumps.data[f] = twice if equal else x.low
        return 0

    def best(self, store: Store, scores: Any, count: int, steps: int) -> list[Any] | None:
        """The best `count` terms as tuples of items, or None if that takes more than `steps`.

        The scores, by item, are contiguous 64-bit floats. The diagram must have so many terms.
        """
        if not 1 < self.width <= LARGEST_TERM + 1:
            return None
        relaxation: Relaxation = self.relaxation
        budget: cython.double = self.dearest.data[self.diagram.root]
        relaxation.solve(scores, budget)
        bound: cython.double = relaxation.gains + relaxation.rate * budget
        scale: cython.double = abs(relaxation.gains) + abs(relaxation.rate * budget) + 1e-300
        gap: cython.double = FIRST_GAP * scale
        self.count, self.steps, self.slack = count, steps, ROUNDING * scale
        while self.steps > 0:
            self._prepare(relaxation.entry - gap - self.slack)
            self.found, self.needed, self.path.size = [], bound - gap, 0
            self._search(store, self.diagram.root, 0, 0)
            if self.steps > 0 and len(self.found) == count:
                return [items for _, _, items in sorted(self.found, reverse=True)]
            gap *= 2
        return None

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _prepare(self, least_gain: cython.double) -> cython.int:
        """Lists the items to try, and the best sum of each number of their gains."""
        relaxation: Relaxation = self.relaxation
        self.tried.size = 0
        item: cython.int
        for item in range(relaxation.scores.size):
            if relaxation.gain(item) >= least_gain:
                self.tried.push(item)
        self.sums.resize((self.tried.size + 1) * self.width)
        self.steps -= 1 + self.sums.size // 8
        place: cython.Py_ssize_t
        count: cython.Py_ssize_t
        for count in range(self.width):
            self.sums.data[self.tried.size * self.width + count] = NONE if count else 0
        for place in range(self.tried.size - 1, -1, -1):
            gain: cython.double = relaxation.gain(self.tried.data[place])
            row: cython.Py_ssize_t = place * self.width
            below: cython.Py_ssize_t = row + self.width
            self.sums.data[row] = 0
            for count in range(1, self.width):
                taken: cython.double = gain + self.sums.data[below + count - 1]
                self.sums.data[row + count] = max(taken, self.sums.data[below + count])
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _bound(self, f: cython.int, place: cython.Py_ssize_t, taken: cython.int) -> cython.double:
        """The most that a term of `f` can score, but for the gains of its first `taken` items."""
        gains: cython.double = NONE
        count: cython.Py_ssize_t
        for count in range(max(self.least.data[f] - taken, 0), self.most.data[f] - taken + 1):
            gains = max(gains, self.sums.data[place * self.width + count])
        return cython.cast(cython.double, gains + self.relaxation.rate * self.dearest.data[f])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _skip_to(self, f: cython.int, item: cython.int) -> cython.int:
        """The terms of `f` that have no item before this one."""
        while self.items.data[self.diagram.nodes[f].symbol] < item:
            self.steps -= 1
            far: cython.int = self.jumps.data[f]
            is_short = self.items.data[self.diagram.nodes[far].symbol] <= item
            f = far if is_short else self.diagram.nodes[f].low
        return f

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _search(
        self, store: Store, f: cython.int, first: cython.Py_ssize_t, score: cython.double
    ) -> cython.int:
        """Offers, in print order, each term of `f` that is good enough after `path`."""
        relaxation: Relaxation = self.relaxation
        place: cython.Py_ssize_t
        for place in range(first, self.tried.size):
            store.step()
            self.steps -= 1
            short: cython.double = self.needed - self.slack - score
            if f == ZERO or self.steps <= 0 or self._bound(f, place, 0) < short:
                return 0
            if self.diagram.nodes[f].symbol == LEAF:
                break
            item: cython.int = self.tried.data[place]
            if relaxation.gain(item) + self._bound(f, place + 1, 1) >= short:
                f = self._skip_to(f, item)
                x: Node = self.diagram.nodes[f]
                if self.items.data[x.symbol] == item:
                    self.path.push(item)
                    self._search(store, x.high, place + 1, score + relaxation.scores.data[item])
                    self.path.size -= 1
                    f = x.low
        if self.least.data[f] == 0 and f != ZERO and score >= self.needed:
            self._offer(score)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _offer(self, score: cython.double) -> cython.int:
        self.steps -= 1
        entry = (score, self.steps, tuple(self.path.view()))
        if len(self.found) < self.count:
            heappush(self.found, entry)
        else:
            heappushpop(self.found, entry)
        if len(self.found) == self.count:
            self.needed = self.found[0][0]
        return 0
