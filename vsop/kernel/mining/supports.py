"""The supports of given sets, and the sets whose support is their own."""

from __future__ import annotations

import cython

from vsop.kernel.ops.termwise import RELATIONS

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.record_table import RecordTable, listed_cells
    from cython.cimports.vsop.kernel.ops.termwise import Rule, combine
    from cython.cimports.vsop.kernel.store.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store.diagram import flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ZERO, Store, new_tag
else:
    from vsop.kernel.mining.record_table import RecordTable, listed_cells
    from vsop.kernel.ops.termwise import Rule, combine
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.diagram import flatten
    from vsop.kernel.store.store import LEAF, ZERO, Store, new_tag

FREE = cython.declare(cython.int, new_tag())
KEEP_UNEQUAL = cython.declare(cython.int, Rule.FILTER + RELATIONS["!="])


def cells_to_list(store: Store, baskets: int) -> float:
    """The room that `with_supports` needs for these baskets."""
    return listed_cells(flatten(store, [baskets]))


def with_supports(store: Store, sets: int, baskets: int) -> int:
    """Each term of `sets`, weighted by the total weight of the baskets that hold it.

    `sets` must hold every subset of each of its terms. The baskets' weights must be positive, and
    their sum small enough for a leaf.
    """
    if sets == ZERO:
        return ZERO
    level_of = store.symbol_levels()
    symbols = sorted(flatten(store, [sets]).symbols(), key=level_of.__getitem__, reverse=True)
    item_of: Ints = Ints(store.levels.size)
    for item, symbol in enumerate(symbols):
        item_of.data[symbol] = item
    table: RecordTable = RecordTable(store)
    table.read(flatten(store, [baskets]), [1])
    table.arrange(symbols)
    return _counted(store, sets, table, table.whole, item_of, Ints())


@cython.cfunc
@cython.exceptval(-1, check=False)
def _counted(
    store: Store, f: cython.int, table: RecordTable, code: cython.int, item_of: Ints, chain: Ints
) -> cython.int:
    """The terms of `f`, counted in the rows that hold a code. `chain` is a stack of nodes."""
    store.step()
    start: cython.Py_ssize_t = chain.size
    while store.nodes[f].symbol != LEAF:
        chain.push(f)
        f = store.nodes[f].low
    result: cython.int = store.small_leaf(table.total(code))
    if chain.size == start:
        return result
    # The chain of low edges runs from the top symbol down, and items count from the bottom up.
    table.chosen.size = 0
    place: cython.Py_ssize_t
    for place in range(chain.size - 1, start - 1, -1):
        table.chosen.push(item_of.data[store.nodes[chain.data[place]].symbol])
    narrower: RecordTable = table.narrowed(code)
    for code in range(narrower.whole):
        chain.size -= 1
        x: Node = store.nodes[chain.data[chain.size]]
        high: cython.int = _counted(store, x.high, narrower, code, item_of, chain)
        result = store.node(x.symbol, result, high)
    return result


@cython.ccall
@cython.exceptval(-1, check=False)
def free_sets(store: Store, patterns: cython.int) -> cython.int:
    """The patterns whose count changes if any one item is left out."""
    x: Node = store.nodes[patterns]
    if x.symbol == LEAF:
        return patterns
    result: cython.int = store.cached(FREE, patterns, 0)
    if result >= 0:
        return result
    # Of those with the top symbol, the first call checks the other items, and `combine` that one.
    high: cython.int = combine(store, KEEP_UNEQUAL, free_sets(store, x.high), x.low)
    result = store.node(x.symbol, free_sets(store, x.low), high)
    return store.remember(FREE, patterns, 0, result)
