"""Sorts the terms of a value into classes by their weights, all in one pass.

A class is a plain family, such as one digit or the terms of one weight. Each node is visited only
for the classes that have terms below it, which are few where most weights are small.
"""

from __future__ import annotations

from typing import Any

import cython

from vsop.kernel.ops.termwise import negabinary

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.store.buffers import Ints, Longs, Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store

AT_ONCE = 62  # classes, each a bit of one word


def digits_of(store: Store, f: int) -> list[int]:
    """The digits in base -2, from digit 0 up to the highest that has a term."""
    diagram: Diagram = flatten(store, [f])
    bits = {leaf: negabinary(weight) for leaf, weight in diagram.weights().items()}
    digits: list[int] = []
    for first in range(0, max(bits.values()).bit_length(), AT_ONCE):
        masks = {leaf: (word >> first) % (1 << AT_ONCE) for leaf, word in bits.items()}
        digits += _classes(store, diagram, masks, AT_ONCE)
    while digits and digits[len(digits) - 1] == ZERO:
        digits.pop()
    return digits


def of_weights(store: Store, f: int, weights: list[int]) -> list[int]:
    """For each of some weights, at most `AT_ONCE`, the terms that have it."""
    diagram: Diagram = flatten(store, [f])
    bits = {weight: 1 << int(place) for place, weight in enumerate(weights)}  # not C's 32 bits
    masks = {leaf: bits.get(weight, 0) for leaf, weight in diagram.weights().items()}
    return _classes(store, diagram, masks, len(weights))


@cython.cfunc
def _classes(store: Store, diagram: Diagram, leaf_masks: dict[int, int], count: int) -> list[int]:
    """Bit `k` of a leaf's mask puts its terms in class `k`."""
    masks: Longs = Longs(diagram.size)  # by node: the classes that have terms below it
    starts: Longs = Longs(diagram.size)  # by node: where its part of each of those is in `parts`
    parts: Ints = Ints()
    index: cython.int
    for index in range(ONE, diagram.size):
        store.step()
        x: Node = diagram.nodes[index]
        starts.data[index] = parts.size
        if x.symbol == LEAF:
            masks.data[index] = leaf_masks[index]
            for _ in range(leaf_masks[index].bit_count()):
                parts.push(ONE)
            continue
        low_mask: cython.longlong = masks.data[x.low]
        high_mask: cython.longlong = masks.data[x.high]
        low_at: cython.longlong = starts.data[x.low]
        high_at: cython.longlong = starts.data[x.high]
        left: cython.longlong = low_mask | high_mask
        masks.data[index] = left
        while left:
            bit: cython.longlong = left & -left
            left ^= bit
            low: cython.int = parts.data[low_at] if low_mask & bit else ZERO
            high: cython.int = parts.data[high_at] if high_mask & bit else ZERO
            low_at += low != ZERO
            high_at += high != ZERO
            same: cython.bint = (
                low == diagram.nodes[x.low].next and high == diagram.nodes[x.high].next
            )
            parts.push(x.next if same else store.node(x.symbol, low, high))
    found = iter(parts.view()[starts.data[diagram.root] :])
    mask: Any = masks.data[diagram.root]
    return [next(found) if (mask >> place) & 1 else ZERO for place in range(count)]
