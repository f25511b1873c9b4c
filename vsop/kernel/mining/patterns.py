"""Frequent patterns of a value whose weights count its terms' occurrences.

The patterns with the top symbol are those of the high branch, and the others are those of the sum
of both branches. That recursion runs on the diagram while the database is too large to list, and
leaves each part that can be listed to `RowMiner`.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import cython

from vsop.errors import VsopError
from vsop.kernel.mining.row_miner import RowMiner
from vsop.kernel.ops.from_nodes import assemble
from vsop.kernel.ops.measures import symbol_sums
from vsop.kernel.ops.termwise import RELATIONS
from vsop.kernel.reorder.sifting import from_terms
from vsop.kernel.store.store import SMALL_BITS

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.filters import by_size
    from cython.cimports.vsop.kernel.ops.measures import node_sums
    from cython.cimports.vsop.kernel.ops.termwise import Rule, combine, plain
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, Store, new_tag
else:
    from vsop.kernel.ops.filters import by_size
    from vsop.kernel.ops.measures import node_sums
    from vsop.kernel.ops.termwise import Rule, combine, plain
    from vsop.kernel.store.buffers import Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, Store, new_tag

# By kind of pattern: the rule that takes from a family those that one more item covers.
KINDS = {"all": 0, "closed": Rule.FILTER + RELATIONS["!="], "maximal": Rule.DROP}
CELLS_PER_NODE = 128
PATIENCE = 48
# Converting a result from another order takes as long as counting so many cells for each node
# that mining made. Few of those nodes are in a family of maximal patterns.
CREDITS = {"all": 300, "closed": 100, "maximal": 0}

SUMMED = cython.declare(cython.int, new_tag(2))


def mine(
    store: Store,
    f: int,
    least: int,
    kind: str,
    counted: bool,
    max_size: int | None,
    cells_per_node: int = CELLS_PER_NODE,
    patience: int = PATIENCE,
) -> int:
    """The patterns of a kind with a support of `least` or more, weighted by it if `counted`.

    A database is listed if that takes at most `cells_per_node` times the room of its diagram. If
    mining then takes more than `patience` passes over it, and makes few nodes for that work, it
    starts again in the best order.
    """
    job = (max(least, 1), kind, counted, max_size, cells_per_node)
    try:
        return _mine_in_order(store, f, *job, patience)
    except _PoorOrderError as error:
        better = error.args[0]
    order = store.order()
    try:
        store.set_order([*better, *set(order).difference(better)])
        result = _mine_in_order(store, _in_order(store, f, cells_per_node), *job, None)
    finally:
        store.set_order(order)
    return _in_order(store, result, cells_per_node)


class _PoorOrderError(Exception):
    """Holds the symbols in use, rarest first: the order that keeps projections small."""


def _check_order(store: Store, f: int, symbols: list[int], least: int) -> None:
    supports = symbol_sums(store, f, True)
    frequent = [supports[symbol] for symbol in symbols if supports[symbol] >= least]
    if frequent != sorted(frequent):
        raise _PoorOrderError(sorted(symbols, key=supports.__getitem__))


def _in_order(store: Store, f: int, cells_per_node: int) -> int:
    """A value that was made in another order."""
    made: int = from_terms(store, f, cells_per_node)
    if made >= 0:
        return made
    diagram: Diagram = flatten(store, [f])
    return assemble(store, diagram.columns(), diagram.weights(), [diagram.root])[0]


def _mine_in_order(
    store: Store,
    f: int,
    least: int,
    kind: str,
    counted: bool,
    max_size: int | None,
    cells_per_node: int,
    patience: int | None,
) -> int:
    diagram: Diagram = flatten(store, [f])
    if min(diagram.weights().values()) < 0:
        raise VsopError(
            "patterns are counted in positive weights, and this value has negative ones",
            "keep the other terms with: where weight > 0",
        )
    total = node_sums(store, diagram, True, False).get(diagram.root)
    if total < least:
        return ZERO
    symbols = sorted(diagram.symbols(), key=store.symbol_levels().__getitem__)
    weighted = counted or kind == "closed"
    rows = RowMiner(store, symbols, least, KINDS[kind], weighted, total.bit_length() > SMALL_BITS)
    if patience is not None:
        rows.watch(partial(_check_order, store, f, symbols, least), patience, CREDITS[kind])
    # Whether a pattern is closed or maximal shows among those of one more item.
    room = len(symbols) if max_size is None else min(max_size + (kind != "all"), len(symbols))
    budget = cells_per_node * diagram.size
    # Another order does not change how many cells there are, so what was listed is listed again.
    result: cython.int = rows.mine(f, room, budget if patience is not None else 1 << 62)
    if result < 0:
        rows = RowMiner(store, symbols, least, KINDS[kind], weighted, False)
        miner: _Miner = _Miner(store, rows, least, KINDS[kind], weighted)
        miner.most_terms = diagram.size
        miner.budget = budget
        result = miner.split(f, room if room < len(symbols) else -1)
    if max_size is not None and kind != "all":
        result = by_size(store, RELATIONS["<="], result, min(max_size, room))
    return plain(store, result) if weighted and not counted else result


@cython.cfunc
@cython.exceptval(-1, check=False)
def _summed(store: Store, weighted: cython.bint, f: cython.int) -> cython.int:
    """The total weight, or the number of terms, as a leaf."""
    x: Node = store.nodes[f]
    if x.symbol == LEAF:
        return f if weighted or f == ZERO else ONE
    result: cython.int = store.cached(SUMMED + weighted, f, 0)
    if result >= 0:
        return result
    high: cython.int = _summed(store, weighted, x.high)
    result = combine(store, Rule.ADD, high, _summed(store, weighted, x.low))
    return store.remember(SUMMED + weighted, f, 0, result)


@cython.final
@cython.cclass
class _Miner:
    """The recursion on the diagram. `room` is how many items a pattern may gain; -1 is any."""

    store: Store
    rows: Any
    least: Any
    rule: cython.int
    weighted: cython.bint
    tag: cython.int
    most_terms: cython.longlong
    budget: cython.longlong

    def __init__(self, store: Store, rows: RowMiner, least: int, rule: int, weighted: bool) -> None:
        self.store = store
        self.rows = rows
        self.least = least
        self.rule = rule
        self.weighted = weighted
        self.tag = store.fresh_tag()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def split(self, f: cython.int, room: cython.int) -> cython.int:
        store: Store = self.store
        result: cython.int = store.cached(self.tag, f, room)
        if result >= 0:
            return result
        x: Node = store.nodes[f]
        total: cython.int = _summed(store, True, f)
        support = store.weight(total)
        if support < self.least:
            return ZERO
        if x.symbol == LEAF or room == 0:
            return total if self.weighted else ONE
        small: cython.bint = store.nodes[total].low != BIG
        if small and store.weight(_summed(store, False, f)) <= self.most_terms:
            result = self.rows.mine(f, store.levels.size if room < 0 else room, self.budget)
        if result < 0:
            high: cython.int = self.split(x.high, max(room - 1, -1))
            low: cython.int = self.split(combine(store, Rule.ADD, x.low, x.high), room)
            if self.rule:
                low = combine(store, self.rule, low, high)
            result = store.node(x.symbol, low, high)
        return store.remember(self.tag, f, room, result)
