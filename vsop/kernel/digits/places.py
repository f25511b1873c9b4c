"""Terms by their place, where each has its weight in places, and the weights are digits."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import cython

from vsop.kernel.digits.arithmetic import number_of
from vsop.kernel.store.manager import Digits

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.measures import Numbers, node_sums
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import ZERO, Store
else:
    from vsop.kernel.ops.measures import Numbers, node_sums
    from vsop.kernel.store.buffers import Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import ZERO, Store


@cython.final
@cython.cclass
class DigitNumbering:
    """The twin of a weighted `Numbering`. It walks down all the digits side by side."""

    diagram: Diagram
    labels: Any  # by symbol
    symbols: list[int]  # from the top
    counts: Numbers

    def __init__(self, store: Store, f: Digits, labels: Any) -> None:
        self.diagram = flatten(store, f)
        self.labels = labels
        self.symbols = sorted(self.diagram.symbols(), key=store.symbol_levels().__getitem__)
        self.counts = node_sums(store, self.diagram, False, True)

    def count(self) -> int:
        """The number of places."""
        return self._total(self.diagram.roots)

    def terms_at(self, store: Store, places: Iterable[int]) -> dict[int, Any]:
        """The labels and the weight of the terms at some places."""
        return {place: self._term_at(store, place) for place in places}

    def _total(self, digits: list[int]) -> int:
        return number_of([self.counts.get(digit) for digit in digits])

    def _term_at(self, store: Store, place: int) -> tuple[tuple[Any, ...], int]:
        digits, chosen = self.diagram.roots, []
        symbol: cython.int
        digit: cython.int
        for symbol in self.symbols:
            store.step()
            lows, highs = [], []
            for digit in digits:
                x: Node = self.diagram.nodes[digit]
                lows.append(x.low if x.symbol == symbol else digit)
                highs.append(x.high if x.symbol == symbol else ZERO)
            with_symbol = self._total(highs)
            if place < with_symbol:
                digits = highs
                chosen.append(self.labels[symbol])
            else:
                digits, place = lows, place - with_symbol
        return tuple(chosen), self._total(digits)
