"""A bound on the score of any set within a budget, by Lagrangian relaxation.

Charge a `rate` of score for each unit of money, and call an item's score less that charge its
gain. No set within the budget scores more than the best gains plus the charge for the whole
budget. That holds at any rate, and is tightest where the items of best gain just fit.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython

if not cython.compiled:
    from vsop.kernel.mining.top_rows import Shortlist
    from vsop.kernel.store.buffers import Floats, Ints

HALVINGS = 16
MOST_DOUBLINGS = 40


class Relaxation:
    """For sets of `least` to `most` items, none of which scores below `floor`.

    Attributes:
        contenders: The items that fewer than `most` others beat on both score and price. Any
            other could be swapped for one of those.
        gains: The sum of the best gains.
        entry: The gain that an item needs to be among the best.
    """

    def __init__(self, prices: Sequence[int], least: int, most: int, floor: float) -> None:
        self.prices, self.scores = Floats(len(prices)), Floats(len(prices))
        self.by_price, self.contenders = Ints(), Ints()
        for item in sorted(range(len(prices)), key=prices.__getitem__):
            self.prices.data[item] = float(prices[item])
            self.by_price.push(item)
        self.least, self.most, self.floor = least, most, floor
        self.best = Shortlist(2, most)

    def solve(self, scores: Any, budget: float) -> int:
        """Finds the rate for one user's scores, which are contiguous 64-bit floats."""
        self.scores.memory[:] = memoryview(scores).cast("B")
        self._find_contenders()
        if self._choose(0) <= budget:
            return 0
        low: cython.double = 0
        high: cython.double = (abs(self.gains) + 1e-300) / (abs(budget) + 1)
        for _ in range(MOST_DOUBLINGS):
            if self._choose(high) <= budget:
                break
            low, high = high, 2 * high
        for _ in range(HALVINGS):
            if self._choose((low + high) / 2) <= budget:
                high = self.rate
            else:
                low = self.rate
        self._choose(high)
        return 0

    def gain(self, item: cython.int) -> float:
        """An item's score less the charge for its price."""
        return cython.cast(
            cython.double, self.scores.data[item] - self.rate * self.prices.data[item]
        )

    def _find_contenders(self) -> int:
        """Going up in price, an item contends if it is among the best so far."""
        best: Shortlist = self.best
        best.size = self.contenders.size = 0
        needed: cython.double = self.floor
        place: cython.Py_ssize_t
        for place in range(self.by_price.size):
            item: cython.int = self.by_price.data[place]
            if self.scores.data[item] > needed:
                self.contenders.push(item)
                best.cells.data[0] = self.scores.data[item]
                best.admit()
                if best.size == self.most:
                    needed = best.cell(1, 0)
        return 0

    def _choose(self, rate: float) -> float:
        """Takes the items of best gain at a rate, and gives what they cost."""
        best: Shortlist = self.best
        best.size, self.rate = 0, rate
        place: cython.Py_ssize_t
        for place in range(self.contenders.size):
            item: cython.int = self.contenders.data[place]
            if best.size < self.most or self.gain(item) > best.cell(1, 0):
                best.cells.data[0], best.cells.data[1] = self.gain(item), self.prices.data[item]
                best.admit()
        while best.size > self.least and best.cell(1, 0) <= 0:
            best.pop()
        self.entry = best.cell(1, 0) if best.size else 0.0
        if best.size < self.most:
            self.entry = min(self.entry, 0)
        cost: cython.double = 0
        self.gains = 0.0
        for place in range(1, best.size + 1):
            self.gains += best.cell(place, 0)
            cost += best.cell(place, 1)
        return cost
