"""The best item sets under each of many rows of scores, such as one row for each customer."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from vsop.algebra.decimals import whole_multiples
from vsop.algebra.value import Universe, Value
from vsop.kernel.offers.bounded_terms import BoundedTerms
from vsop.kernel.offers.knapsack import Knapsack
from vsop.kernel.ops.k_best import BestTerms

# The bounded search may take about as long as the full pass that follows if it gives up.
STEPS_PER_NODE, STEPS_PER_SYMBOL = 0.25, 10
PATIENCE = 20  # failures after which it is tried no more; each success makes up for three


class WithinBudget:
    """At most `most` of these priced items. A row is one contiguous 64-bit float for each."""

    def __init__(self, universe: Universe, names: Sequence[str], most: int) -> None:
        self._manager = universe.manager
        prices, self._unit = _whole_costs(universe, names)
        self._enough = sum(map(abs, prices))
        self._knapsack = Knapsack(prices, min(most, len(names)))

    def best(self, row: Any, budget: Decimal | Fraction) -> tuple[int, ...]:
        """The places of the items of greatest total score. Those that score 0 or less are out."""
        units = min(math.floor(Fraction(budget) / self._unit), self._enough)
        return self._manager.query(self._knapsack.best, row, max(units, -self._enough - 1))


class BestOfFamily:
    """The best `count` terms of a value. A row is one contiguous 64-bit float for each of `names`.

    Attributes:
        names: The value's symbols, from the top.
        count: How many terms each row gets: fewer than were asked for, if the value has no more.
    """

    def __init__(self, value: Value, count: int) -> None:
        universe = value.universe
        self._manager = universe.manager
        with self._manager.lock:
            self._diagram = value.diagram()
            self.names = universe.in_order(universe.names[n] for n in self._diagram.symbols())
            self._symbols = [universe.numbers[name] for name in self.names]
            prices, _ = _whole_costs(universe, self.names)
            self._bounded = self._manager.query(BoundedTerms, self._diagram, self._symbols, prices)
        self._places = {symbol: place for place, symbol in enumerate(self._symbols)}
        self.count = min(count, value.count())
        self._steps = int(STEPS_PER_NODE * self._diagram.size + STEPS_PER_SYMBOL * len(self.names))
        self._patience = PATIENCE

    def best(self, row: Any) -> list[tuple[int, ...]]:
        """Each term as places in `names`, best first. Ties go by print order."""
        if not self.count:
            return []
        if self._patience:
            found = self._manager.query(self._bounded.best, row, self.count, self._steps)
            self._patience += -1 if found is None else 3
            if found is not None:
                return found
        losses = dict(zip(self._symbols, (-row).tolist(), strict=True))
        terms = self._manager.query(BestTerms, self._diagram, self._places, losses, False)
        return [places for places, _ in islice(terms, self.count)]


def _whole_costs(universe: Universe, names: Sequence[str]) -> tuple[list[int], Fraction]:
    costs, unit = whole_multiples(dict(enumerate(map(universe.cost, names))))
    return list(costs.values()), unit
