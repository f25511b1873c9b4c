"""Terms by their place in print order, and places by term, from the count below each node."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.measures import Numbers, node_sums
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ZERO, Store
else:
    from vsop.kernel.ops.measures import Numbers, node_sums
    from vsop.kernel.store.buffers import Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, ZERO, Store


@cython.final
@cython.cclass
class Numbering:
    """The terms of a value, numbered from 0. If `weighted`, each has its weight in places."""

    diagram: Diagram
    labels: Any  # by symbol
    counts: Numbers

    def __init__(self, store: Store, f: int, labels: Any, weighted: bool) -> None:
        self.diagram = flatten(store, [f])
        self.labels = labels
        self.counts = node_sums(store, self.diagram, weighted, True)

    def count(self) -> int:
        """The number of places."""
        return int(self.counts.get(self.diagram.root))

    def terms_at(self, store: Store, places: Iterable[int]) -> dict[int, Any]:
        """The labels and the weight of the terms at some places. Shared edges are walked once."""
        found = {}
        chosen: list[Any] = []
        turns: list[Any] = []  # for each chosen label: the low child, and its first place
        f: cython.int = self.diagram.root
        first: Any = 0
        for place in sorted(places):
            while turns and turns[len(turns) - 1][1] <= place:
                f, first = turns.pop()
                chosen.pop()
            while self.diagram.nodes[f].symbol != LEAF:
                store.step()
                x: Node = self.diagram.nodes[f]
                middle = first + self.counts.get(x.high)
                if place < middle:
                    turns.append((x.low, middle))
                    chosen.append(self.labels[x.symbol])
                    f = x.high
                else:
                    f, first = x.low, middle
            found[place] = tuple(chosen), self.diagram.weight(f)
        return found

    def place_of(self, labels: Iterable[Any]) -> int | None:
        """The place of the term with these labels; None if there is no such term."""
        wanted = set(labels)
        place: Any = 0
        f: cython.int = self.diagram.root
        while self.diagram.nodes[f].symbol != LEAF:
            x: Node = self.diagram.nodes[f]
            if self.labels[x.symbol] in wanted:
                wanted.remove(self.labels[x.symbol])
                f = x.high
            else:
                place += self.counts.get(x.high)
                f = x.low
        return None if wanted or f == ZERO else int(place)
