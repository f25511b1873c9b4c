"""A copy of some values' nodes, children first, that no collection or reordering can disturb."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.paths import Paths
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, leaf_weight
else:
    from vsop.kernel.store.buffers import Ints, Node, Nodes
    from vsop.kernel.store.paths import Paths
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store, leaf_weight

SCAN_SHARE = 64  # from this share of the store on, reading all of it beats following edges
LEAST_SCANNED = 1 << 14
SPARSE_SHARE = 8  # with fewer nodes than this share of the symbols, a dict beats an array


class Diagram:
    """Nodes numbered from 0, starting with the leaves 0 and 1. A leaf has symbol 0.

    In compiled code, `nodes[index].next` is the node's id in the store when it was copied.
    """

    def __init__(self, buffer: Nodes, bigs: list[int], roots: list[int]) -> None:
        self.buffer = buffer
        self.nodes = buffer.data
        self.size = buffer.size
        self.bigs = bigs
        self.roots = roots
        self.root = roots[0] if roots else ZERO
        self.levels: Ints | None = None  # by symbol, if it came from `flatten_digits`

    def weight(self, index: cython.int) -> Any:
        """The weight of a leaf."""
        if not 0 <= index < self.size or self.nodes[index].symbol != LEAF:
            raise IndexError(f"node {index} is no leaf")
        return leaf_weight(self.nodes[index], self.bigs)

    def term_weight(self, term: Ints, leaf: cython.int) -> Any:
        """The weight of a term of the first root: in its leaf, or in the digits that follow."""
        if self.levels is None:
            return leaf_weight(self.nodes[leaf], self.bigs)
        level: cython.p_int = self.levels.data
        weight: Any = 0
        f: cython.int
        index: cython.Py_ssize_t
        for f in self.roots[:0:-1]:
            for index in range(term.size + 1):
                symbol: cython.int = term.data[index] if index < term.size else LEAF
                while level[self.nodes[f].symbol] < level[symbol]:
                    f = self.nodes[f].low
                if symbol != LEAF:
                    f = self.nodes[f].high if self.nodes[f].symbol == symbol else ZERO
            weight = f - 2 * weight
        return weight

    def weights(self) -> dict[int, int]:
        """The weight of every leaf, by its number."""
        return {
            index: self.weight(index) for index in range(self.size) if not self.nodes[index].symbol
        }

    def fields(self) -> memoryview:
        """Four integers for each node: symbol, low child, high child, and one to skip."""
        return self.buffer.view()

    def columns(self) -> tuple[memoryview, memoryview, memoryview]:
        """The symbol, low child and high child of every node. A leaf's children mean nothing."""
        fields = self.fields()
        return fields[0::4], fields[1::4], fields[2::4]

    def symbols(self) -> dict[int, int]:
        """How many nodes each symbol in use has."""
        index: cython.int
        last: cython.int = 0
        for index in range(self.size):
            last = max(last, self.nodes[index].symbol)
        if self.size < last // SPARSE_SHARE:
            found: dict[int, int] = {}
            for index in range(self.size):
                found[self.nodes[index].symbol] = found.get(self.nodes[index].symbol, 0) + 1
            del found[LEAF]
            return found
        counts: Ints = Ints(last + 1)
        for index in range(self.size):
            counts.data[self.nodes[index].symbol] += 1
        return {index: counts.data[index] for index in range(1, last + 1) if counts.data[index]}


def flatten(store: Store, roots: Sequence[int]) -> Diagram:
    """Copies all nodes under `roots`, in time that does not depend on the rest of the store."""
    if store.marks.size < store.used:
        store.marks = Ints(store.capacity)
    numbers: Ints = store.marks
    copies: Nodes = Nodes(2)
    copies.data[ONE].low = copies.data[ONE].next = numbers.data[ONE] = ONE
    path: Ints = Ints()
    enough: cython.int = max(store.used // SCAN_SHARE, LEAST_SCANNED)
    f: cython.int
    try:
        for root in roots:
            path.push(root)
            while path.size:
                f = path.data[path.size - 1]
                x: Node = store.nodes[f]
                if f == ZERO or numbers.data[f]:
                    path.size -= 1
                elif x.symbol != LEAF and not numbers.data[x.high]:
                    path.push(x.high)
                elif x.symbol != LEAF and x.low != ZERO and not numbers.data[x.low]:
                    path.push(x.low)
                else:
                    store.step()
                    copy: cython.int = copies.size
                    if copy == enough:
                        return _scan(store, roots)
                    if copy == copies.capacity:
                        copies.resize(copy + 1)
                    copies.size = copy + 1
                    copies.data[copy] = x
                    copies.data[copy].next = f
                    if x.symbol != LEAF:
                        copies.data[copy].low = numbers.data[x.low]
                        copies.data[copy].high = numbers.data[x.high]
                    numbers.data[f] = copy
                    path.size -= 1
        return Diagram(copies, store.bigs, [numbers.data[root] for root in roots])
    finally:
        for f in range(copies.size):
            numbers.data[copies.data[f].next] = 0


def stored(store: Store, f: int) -> Diagram:
    """A copy of a value for `Terms`. Unlike `flatten`, this leaves digits as they are."""
    return flatten(store, [f])


def flatten_digits(store: Store, terms: int, digits: Sequence[int]) -> Diagram:
    """A copy of some terms, whose weights `Terms` looks up in their digits."""
    diagram: Diagram = flatten(store, [terms, *digits])
    diagram.levels = Ints.over(array("i", store.symbol_levels()))
    return diagram


@cython.cfunc
def _scan(store: Store, roots: Sequence[int]) -> Diagram:
    """Flattens a large share of the store by reading it in order, not by following edges."""
    numbers: Ints = Ints(max(roots) + 1)
    f: cython.int
    for f in roots:
        numbers.data[f] = ONE
    count: cython.int = 2
    for f in range(numbers.size - 1, ONE, -1):
        if numbers.data[f]:
            store.step()
            count += 1
            if store.nodes[f].symbol != LEAF:
                numbers.data[store.nodes[f].low] = numbers.data[store.nodes[f].high] = ONE
    copies: Nodes = Nodes(count)
    numbers.data[ZERO], numbers.data[ONE] = ZERO, ONE
    count = ONE
    for f in range(ONE, numbers.size):
        if numbers.data[f]:
            store.step()
            x: Node = store.nodes[f]
            copies.data[count] = x
            copies.data[count].next = f
            if x.symbol != LEAF:
                copies.data[count].low = numbers.data[x.low]
                copies.data[count].high = numbers.data[x.high]
            numbers.data[f] = count
            count += 1
    return Diagram(copies, store.bigs, [numbers.data[root] for root in roots])


@cython.final
@cython.cclass
class Terms:
    """The terms of a diagram in print order: the labels of each one's symbols, and its weight."""

    diagram: Diagram
    labels: Any  # by symbol
    chosen: list[Any]
    paths: Paths

    def __init__(self, diagram: Diagram, labels: Any) -> None:
        self.diagram = diagram
        self.labels = labels
        self.chosen = []
        self.paths = Paths(diagram.buffer, diagram.root)

    def __iter__(self) -> Terms:
        return self

    def __next__(self) -> tuple[tuple[Any, ...], int]:
        leaf: cython.int = self.paths.advance()
        if leaf == ZERO:
            raise StopIteration
        while len(self.chosen) > self.paths.shared:
            self.chosen.pop()
        index: cython.Py_ssize_t
        for index in range(self.paths.shared, self.paths.symbols.size):
            self.chosen.append(self.labels[self.paths.symbols.data[index]])
        return tuple(self.chosen), self.diagram.term_weight(self.paths.symbols, leaf)
