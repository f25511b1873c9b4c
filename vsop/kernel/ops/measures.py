"""Numbers that describe a value, each from one pass over its flattened diagram."""

from __future__ import annotations

from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import BIG, LEAF, ONE, Store, small_weight
else:
    from vsop.kernel.store.buffers import Ints, Longs, Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import BIG, LEAF, ONE, Store, small_weight

SMALL = cython.declare(cython.longlong, 1 << 62)
KEPT_BITS = 1024  # larger sums are freed after their last use
SMALL_FACTOR = cython.declare(cython.longlong, 1 << 30)
MODULUS = (1 << 31) - 1
PRIME = cython.declare(cython.longlong, MODULUS)


class Numbers:
    """Integers of any size by index, which take no Python object while they are small."""

    def __init__(self, size: int) -> None:
        self.small = Longs(size)
        self.large: dict[int, Any] = {}

    def get(self, index: cython.int) -> Any:
        """One number."""
        return self.large[index] if self.small.data[index] == SMALL else self.small.data[index]

    def put(self, index: cython.int, number: Any) -> int:
        """Sets one number. Where it is large, `small` holds 2**62."""
        if -SMALL < number < SMALL:
            self.small.data[index] = number
        else:
            self.small.data[index] = SMALL
            self.large[index] = number
        return 0

    def put_sum(self, index: cython.int, first: cython.int, second: cython.int) -> int:
        """Sets one number to the sum of two others."""
        a: cython.longlong = self.small.data[first]
        b: cython.longlong = self.small.data[second]
        if a != SMALL and b != SMALL and -SMALL < a + b < SMALL:
            self.small.data[index] = a + b
            return 0
        return self.put(index, self.get(first) + self.get(second))


@cython.cfunc
def _last_parents(diagram: Diagram) -> Ints:
    parents: Ints = Ints(diagram.size)
    index: cython.int
    for index in range(diagram.size):
        if diagram.nodes[index].symbol != LEAF:
            parents.data[diagram.nodes[index].low] = index
            parents.data[diagram.nodes[index].high] = index
    return parents


def node_sums(store: Store, diagram: Diagram, weighted: cython.bint, keep: cython.bint) -> Numbers:
    """Each node's number of terms, or total weight. Unless kept, large ones go once used."""
    sums: Numbers = Numbers(diagram.size)
    last_parents: Ints = Ints()
    index: cython.int
    for index in range(ONE, diagram.size):
        x: Node = diagram.nodes[index]
        if x.symbol != LEAF:
            sums.put_sum(index, x.low, x.high)
            if sums.small.data[index] == SMALL:
                store.step()
                if not keep and sums.large[index].bit_length() > KEPT_BITS:
                    if not last_parents.size:
                        last_parents = _last_parents(diagram)
                    for child in (x.low, x.high):
                        if last_parents.data[child] == index:
                            sums.large.pop(child, None)
        elif weighted and x.low == BIG:
            sums.put(index, diagram.weight(index))
        else:
            sums.small.data[index] = small_weight(x) if weighted else 1
    return sums


def summed(store: Store, f: int, weighted: bool) -> int:
    """The number of terms, or the sum of their weights."""
    diagram: Diagram = flatten(store, [f])
    if weighted:
        return int(node_sums(store, diagram, True, False).get(diagram.root))
    return int(_term_count(store, diagram))


@cython.cfunc
def _term_count(store: Store, diagram: Diagram) -> Any:
    """Long addition: each pass finds the next 62 bits of every node's count, and keeps a carry."""
    parts: Longs = Longs(diagram.size)
    carries: Ints = Ints(diagram.size)
    index: cython.int
    for index in range(ONE, diagram.size):
        carries.data[index] = diagram.nodes[index].symbol == LEAF
    count: Any = 0
    shift: Any = 0
    first: cython.int = ONE  # the counts of earlier nodes have no more bits
    while first < diagram.size:
        store.countdown -= (diagram.size - first) // 16
        store.step()
        for index in range(first, diagram.size):
            x: Node = diagram.nodes[index]
            part: cython.longlong = carries.data[index]
            if x.symbol != LEAF:
                part += parts.data[x.low] + parts.data[x.high]
            parts.data[index] = part & (SMALL - 1)
            carries.data[index] = part >> 62
        bits: Any = parts.data[diagram.root]
        count += bits << shift
        shift += 62
        while first < diagram.size and not carries.data[first]:
            parts.data[first] = 0
            first += 1
    return count


def weight_range(store: Store, f: int) -> tuple[int, int]:
    """The least and the greatest weight of a term; zeros if there is no term."""
    diagram: Diagram = flatten(store, [f])
    has_one: cython.bint = diagram.root == ONE
    least: cython.longlong = SMALL
    greatest: cython.longlong = -SMALL
    weights = []
    index: cython.int
    for index in range(ONE + 1, diagram.size):
        x: Node = diagram.nodes[index]
        if x.symbol != LEAF:
            has_one = has_one or x.low == ONE or x.high == ONE
        elif x.low == BIG:
            weights.append(diagram.weight(index))
        else:
            least = min(least, small_weight(x))
            greatest = max(greatest, small_weight(x))
    weights += ([1] if has_one else []) + ([least, greatest] if least <= greatest else [])
    return min(weights, default=0), max(weights, default=0)


def symbol_sums(store: Store, f: int, weighted: bool) -> dict[int, Any]:
    """For each symbol in use, the number or the total weight of the terms that hold it."""
    diagram: Diagram = flatten(store, [f])
    below: Numbers = node_sums(store, diagram, weighted, True)
    paths: Numbers = Numbers(diagram.size)
    paths.put(diagram.root, 1)
    sums: Numbers = Numbers(store.levels.size + 1)
    through: cython.int = store.levels.size
    index: cython.int
    for index in range(diagram.size - 1, ONE, -1):
        x: Node = diagram.nodes[index]
        if x.symbol != LEAF:
            store.step()
            paths.put_sum(x.low, x.low, index)
            paths.put_sum(x.high, x.high, index)
            # Each path to this node goes on in each term below its high edge.
            above: cython.longlong = paths.small.data[index]
            under: cython.longlong = below.small.data[x.high]
            if above < SMALL_FACTOR and -SMALL_FACTOR < under < SMALL_FACTOR:
                sums.small.data[through] = above * under
            else:
                sums.put(through, paths.get(index) * below.get(x.high))
                paths.large.pop(index, None)
            sums.put_sum(x.symbol, x.symbol, through)
    return {symbol: sums.get(symbol) for symbol in diagram.symbols()}


def fingerprint(store: Store, f: int) -> int:
    """A hash that no reordering changes: the value as a polynomial, at one point, mod a prime."""
    diagram: Diagram = flatten(store, [f])
    hashes: Longs = Longs(diagram.size)
    index: cython.int
    for index in range(ONE, diagram.size):
        x: Node = diagram.nodes[index]
        if x.symbol == LEAF:
            hashes.data[index] = diagram.weight(index) % MODULUS
        else:
            point: cython.longlong = x.symbol
            point = (point * 1103515245 + 12345) % PRIME
            point = point * point % PRIME * point % PRIME
            hashes.data[index] = (hashes.data[x.low] + point * hashes.data[x.high]) % PRIME
    return int(hashes.data[diagram.root])


def polynomial(store: Store, f: int, points: dict[int, Any], context: Any) -> Any:
    """The sum over the terms of weight times their symbols' points, in a `decimal` context."""
    diagram: Diagram = flatten(store, [f])
    last_parents: Ints = _last_parents(diagram)
    values: list[Any] = [None] * diagram.size
    multiply_add = context.fma
    index: cython.int
    for index in range(diagram.size):
        store.step()
        x: Node = diagram.nodes[index]
        if x.symbol == LEAF:
            values[index] = context.create_decimal(diagram.weight(index))
            continue
        values[index] = multiply_add(points[x.symbol], values[x.high], values[x.low])
        store.countdown -= 16  # exact decimals grow long
        if last_parents.data[x.low] == index:
            values[x.low] = None
        if last_parents.data[x.high] == index:
            values[x.high] = None
    return values[diagram.root]
