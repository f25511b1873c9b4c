"""Makes values from the nodes of a flat diagram, which may be in another order."""

from __future__ import annotations

from collections.abc import Sequence

import cython

from vsop.errors import VsopError

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.terms import graft
    from cython.cimports.vsop.kernel.store.buffers import Ints
    from cython.cimports.vsop.kernel.store.store import LEAF, Store
else:
    from vsop.kernel.ops.terms import graft
    from vsop.kernel.store.buffers import Ints
    from vsop.kernel.store.store import LEAF, Store


def assemble(
    store: Store,
    columns: tuple[Sequence[int], Sequence[int], Sequence[int]],
    weights: dict[int, int],
    roots: Sequence[int],
) -> list[int]:
    """The nodes described as by `Diagram.columns` and `weights`, in the store's own order.

    The description may come from a damaged file: it is refused, or gives valid nodes.
    """
    made: Ints = Ints()
    try:
        for symbol, low, high in zip(*columns, strict=True):
            store.step()
            if symbol == LEAF:
                made.push(store.leaf(weights[made.size]))
            elif 0 < symbol < store.levels.size and 0 <= low < made.size and 0 <= high < made.size:
                made.push(graft(store, symbol, made.data[low], made.data[high]))
            else:
                raise ValueError
        if not all([0 <= root < made.size for root in roots]):
            raise ValueError
    except (KeyError, ValueError):
        raise VsopError(f"node {made.size} of the diagram is damaged") from None
    return [made.data[root] for root in roots]
