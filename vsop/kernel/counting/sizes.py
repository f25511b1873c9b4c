"""How many terms a value has of each size."""

from __future__ import annotations

from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.measures import node_sums
    from cython.cimports.vsop.kernel.store.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.ops.measures import node_sums
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store


def size_counts(store: Store, f: int) -> dict[int, int]:
    """By size, from the least, the number of terms; sizes that have none are left out.

    A node's counts are the digits of one integer, from its least size up, in a base so large
    that none can carry. One addition then adds them all.
    """
    diagram: Diagram = flatten(store, [f])
    digit_bytes = node_sums(store, diagram, False, False).get(diagram.root).bit_length() // 8 + 1
    digit_bits: cython.longlong = 8 * digit_bytes
    least: Ints = Ints(diagram.size)
    parents: Ints = Ints(diagram.size)  # those that still need the node's counts
    index: cython.int
    x: Node
    for index in range(diagram.size):
        x = diagram.nodes[index]
        if x.symbol != LEAF:
            parents.data[x.low] += 1
            parents.data[x.high] += 1
    packed: list[Any] = [1] * diagram.size
    packed[ZERO] = 0
    for index in range(ONE, diagram.size):
        x = diagram.nodes[index]
        if x.symbol == LEAF:
            continue
        store.step()
        gap: cython.int = least.data[x.high] + 1 - least.data[x.low]
        if x.low == ZERO:
            packed[index] = packed[x.high]
        elif gap >= 0:
            packed[index] = packed[x.low] + (packed[x.high] << (gap * digit_bits))
        else:
            packed[index] = packed[x.high] + (packed[x.low] << (-gap * digit_bits))
        least.data[index] = (
            least.data[x.high] + 1 if x.low == ZERO or gap < 0 else least.data[x.low]
        )
        store.countdown -= min(digit_bits // 8, 1 << 12)  # long integers take longer
        parents.data[x.low] -= 1
        parents.data[x.high] -= 1
        if not parents.data[x.low]:
            packed[x.low] = None
        if not parents.data[x.high]:
            packed[x.high] = None
    whole = packed[diagram.root]
    digits = whole.to_bytes(whole.bit_length() // 8 + 1, "little")
    starts = range(0, len(digits), digit_bytes)
    counts = [int.from_bytes(digits[at : at + digit_bytes], "little") for at in starts]
    return {size: count for size, count in enumerate(counts, least.data[diagram.root]) if count}
