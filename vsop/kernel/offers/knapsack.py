"""The few items of greatest total score within a budget: a knapsack with a limit on the count.

Items are taken in turn. For each count, only the sets that no other beats on both cost and score
are kept (Nemhauser and Ullmann), and of those only the ones that the relaxation's bound allows to
pass the best so far. Costs are Python's integers, so no price is ever rounded.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.offers.relaxation import Relaxation
    from cython.cimports.vsop.kernel.store.store import Store
else:
    from vsop.kernel.offers.relaxation import Relaxation
    from vsop.kernel.store.store import Store


@cython.final
@cython.cclass
class Knapsack:
    """Sets of at most `most` items with these prices. An item must score above 0 to be chosen.

    While searching, a set is its cost, its score negated, and its items, so that a sorted list
    has the cheapest first, and of equally cheap ones the best.
    """

    prices: list[int]
    most: cython.int
    refunds: Any  # the most that items of negative price can give back
    relaxation: Relaxation

    def __init__(self, prices: Sequence[int], most: int) -> None:
        self.prices, self.most = list(prices), most
        self.refunds = -sum(sorted(price for price in prices if price < 0)[:most])
        self.relaxation = Relaxation(prices, 0, most, 0)

    def best(self, store: Store, scores: Any, budget: Any) -> tuple[int, ...]:
        """The items for one user's scores, which are contiguous 64-bit floats."""
        relaxation: Relaxation = self.relaxation
        relaxation.solve(scores, float(budget))
        losses = sorted([(-relaxation.gain(item), item) for item in relaxation.contenders.view()])
        items = [item for _, item in losses]
        gains = [0.0, *accumulate([max(-loss, 0.0) for loss, _ in losses])]
        record: cython.double
        record, best = self._greedy(items, budget)
        fronts: dict[int, list[Any]] = {0: [(0, 0.0, ())]}  # by count
        room = budget + self.refunds
        place: cython.int
        count: cython.int
        for place, item in enumerate(items):
            price = self.prices[item]
            score: cython.double = relaxation.scores.data[item]
            grown: dict[int, list[Any]] = {}
            for count, front in fronts.items():
                grown.setdefault(count, []).extend(front)
                larger = grown.setdefault(count + 1, [])
                for cost, lack, chosen in front:
                    store.step()
                    if cost + price <= room:
                        larger.append((cost + price, lack - score, (*chosen, item)))
                    if cost + price <= budget and score - lack > record:
                        record, best = score - lack, (*chosen, item)
            fronts = {}
            for count, front in grown.items():
                if count < self.most:
                    last: cython.int = min(place + 1 + self.most - count, len(items))
                    needed: cython.double = record - (gains[last] - gains[place + 1])
                    if hopeful := _hopeful(front, budget, relaxation.rate, needed):
                        fronts[count] = hopeful
            if not fronts:
                break
        return best

    @cython.cfunc
    def _greedy(self, items: list[int], budget: Any) -> tuple[Any, tuple[int, ...]]:
        """A good set to start from, after its score: each item in turn that still fits."""
        chosen: list[int] = []
        score: cython.double = 0
        for item in items:
            if len(chosen) < self.most and self.prices[item] <= budget:
                chosen.append(item)
                budget -= self.prices[item]
                score += self.relaxation.scores.data[item]
        return score, tuple(chosen)


@cython.cfunc
def _hopeful(sets: list[Any], budget: Any, rate: cython.double, needed: cython.double) -> list[Any]:
    """The sets that no other beats, and whose score with the charge for their change is enough."""
    kept = []
    record: cython.double = -1
    sets.sort()
    for entry in sets:
        score: cython.double = -entry[1]
        if score > record:
            record = score
            if score + rate * float(budget - entry[0]) > needed:
                kept.append(entry)
    return kept
