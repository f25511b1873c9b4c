"""Other symbol orders: a given one, or a smaller one found by sifting. For `Manager.rewrite`."""

from __future__ import annotations

from collections.abc import Sequence

import cython

from vsop.kernel.ops.from_rows import build
from vsop.kernel.ops.measures import symbol_sums
from vsop.kernel.store.diagram import Terms

if cython.compiled:
    from cython.cimports.vsop.kernel.reorder.level_swap import Levels
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, Store
else:
    from vsop.kernel.reorder.level_swap import Levels
    from vsop.kernel.store.buffers import Ints, Longs, Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, ONE, Store

LISTED_PER_NODE = 32  # with no more symbols in its terms than this, a value is made from its terms
MOST_GROWTH = 1.2
LEAST_PATIENCE = 2


def rebuild(store: Store, roots: list[int], order: list[int]) -> list[int]:
    """Gives the store another order, and makes the same values in it.

    Data, whose terms share few nodes, is sorted anew. Other values move by swaps.
    """
    old = store.order()
    store.set_order(order)
    try:
        made = {root: from_terms(store, root, LISTED_PER_NODE) for root in dict.fromkeys(roots)}
        others = [root for root in made if made[root] < 0]
        levels: Levels = Levels(store, others, old)
        symbol: cython.int
        level: cython.int
        for place, symbol in enumerate([n for n in order if levels.width.data[n]]):
            for level in range(levels.level.data[symbol] - 1, place - 1, -1):
                levels.swap(level)
        made.update(zip(others, levels.stored(), strict=True))
    except BaseException:
        store.set_order(old)  # the operation may be run again
        raise
    return [made[root] for root in roots]


def from_terms(store: Store, f: int, per_node: int) -> int:
    """A value in the store's new order; or -1 if its terms hold over `per_node` symbols a node."""
    diagram: Diagram = flatten(store, [f])
    if _in_order(store, diagram):
        return f
    sums = symbol_sums(store, f, False)
    if sum(sums.values()) > per_node * diagram.size:
        return -1
    offsets: Longs = Longs(1)
    codes: Ints = Ints()
    weights = []
    shared: dict[object, int] = {}  # one object for each weight, since rows are read out of order
    for term, weight in Terms(diagram, {symbol: code for code, symbol in enumerate(sums)}):
        for code in term:
            store.step()
            codes.push(code)
        offsets.push(codes.size)
        weights.append(shared.setdefault(weight, weight))
    return build(store, list(sums), offsets.view(), codes.view(), weights)


@cython.cfunc
def _in_order(store: Store, diagram: Diagram) -> cython.bint:
    index: cython.int
    for index in range(ONE, diagram.size):
        x: Node = diagram.nodes[index]
        if x.symbol != LEAF and store.level[x.symbol] > min(
            store.level[diagram.nodes[x.low].symbol], store.level[diagram.nodes[x.high].symbol]
        ):
            return False
    return True


def sift(store: Store, roots: list[int], effort: int) -> list[int]:
    """Moves each exclusive group, and each symbol within its group, to its best place.

    Rounds go on until one gains nothing, or until swaps have looked at about `effort` nodes.
    """
    old = store.order()
    levels: Levels = Levels(store, roots, old)
    size = levels.size
    if not _Sifter(levels, effort).run() < size:
        return roots
    store.set_order(_with_unused(store, old, levels.order.view().tolist()))
    try:
        return levels.stored()
    except BaseException:
        store.set_order(old)  # the operation may be run again
        raise


def _blocks(store: Store, symbols: Sequence[int]) -> dict[int, list[int]]:
    """Some symbols by their group; one that has none, by its negated number."""
    blocks: dict[int, list[int]] = {}
    symbol: cython.int
    for symbol in symbols:
        blocks.setdefault(store.group[symbol] or -symbol, []).append(symbol)
    return blocks


def _with_unused(store: Store, old: list[int], used: list[int]) -> list[int]:
    """A whole order in which the symbols in use have taken one another's places."""
    blocks, sifted = _blocks(store, old), _blocks(store, used)
    following = iter(sifted)
    order: list[int] = []
    for key in blocks:
        placed = next(following) if key in sifted else key
        order += dict.fromkeys(sifted.get(placed, []) + blocks[placed])
    return order


@cython.final
@cython.cclass
class _Sifter:
    """Rudell's sifting, which moves either a symbol's whole group or the symbol inside it."""

    levels: Levels
    effort: cython.longlong
    symbol: cython.int
    whole: cython.bint

    def __init__(self, levels: Levels, effort: int) -> None:
        self.levels = levels
        self.effort = effort

    def run(self) -> int:
        """Sifts the widest first, and gives the number of nodes that are left."""
        levels: Levels = self.levels
        before: cython.int = levels.size + 1
        while levels.size < before and levels.work < self.effort:
            before = levels.size
            widths = levels.width.view().tolist()
            blocks = list(_blocks(levels.store, levels.order.view().tolist()).values())
            moves = [(sum([widths[n] for n in block]), True, block[0]) for block in blocks]
            moves += [(widths[n], False, n) for block in blocks if len(block) > 1 for n in block]
            for _, self.whole, self.symbol in sorted(moves, reverse=True):
                if levels.work < self.effort:
                    self.settle()
        return int(levels.size)

    @cython.cfunc
    def settle(self) -> cython.int:
        """Tries places on both sides, the nearer end first, and goes to the best."""
        levels: Levels = self.levels
        # Moving every symbol one place looks at each node some ten times: leave room for a round.
        patience: cython.longlong = (self.effort - levels.work) // levels.size // 40
        patience = max(patience, LEAST_PATIENCE)
        least: cython.int = levels.size
        best: cython.int = 0
        place: cython.int = 0
        way: cython.int = 1 if 2 * levels.level.data[self.symbol] > levels.order.size else -1
        for _ in range(2):
            while place:
                self.move(way, True)
                place += way
            gained_at: cython.int = 0
            while (
                abs(place - gained_at) < patience
                and levels.size <= min(MOST_GROWTH * least + 8, 0.7 * levels.room + 0.3 * least)
                and self.move(way, False)
            ):
                place += way
                if levels.size < least:
                    least, best, gained_at = levels.size, place, place
            way = -way
        way = 1 if best > place else -1
        for _ in range(abs(best - place)):
            self.move(way, True)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def group_at(self, level: cython.int) -> cython.int:
        """The group at a level: 0 for none, and -1 beyond the ends."""
        if not 0 <= level < self.levels.order.size:
            return -1
        return cython.cast(cython.int, self.levels.store.group[self.levels.order.data[level]])

    @cython.cfunc
    @cython.exceptval(check=False)
    def end(self, level: cython.int, way: cython.int) -> cython.int:
        """The last level, going one way, of what moves with the symbol at `level`."""
        group: cython.int = self.group_at(level) if self.whole else 0
        while group and self.group_at(level + way) == group:
            level += way
        return level

    @cython.cfunc
    @cython.exceptval(check=False)
    def nodes_between(self, top: cython.int, bottom: cython.int) -> cython.longlong:
        count: cython.longlong = 0
        level: cython.int
        for level in range(top, bottom):
            count += self.levels.width.data[self.levels.order.data[level]]
        return count

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def move(self, way: cython.int, needed: cython.bint) -> cython.int:
        """Passes the neighbour above (-1) or below (1), if there is one and effort is left."""
        levels: Levels = self.levels
        here: cython.int = levels.level.data[self.symbol]
        beside: cython.int = self.end(here, way) + way
        if self.group_at(beside) < 0 or (
            not self.whole and self.group_at(beside) != self.group_at(here)
        ):
            return False
        top: cython.int = self.end(min(here, beside), -1)
        middle: cython.int = self.end(top, 1) + 1
        bottom: cython.int = self.end(middle, 1) + 1
        price: cython.longlong = self.nodes_between(top, middle) * (bottom - middle)
        price += self.nodes_between(middle, bottom) * (middle - top)
        if not needed and levels.work + 2 * price > self.effort:
            return False
        rising: cython.int
        level: cython.int
        for rising in range(middle, bottom):
            for level in range(rising - 1, top + rising - middle - 1, -1):
                levels.swap(level)
        return True
