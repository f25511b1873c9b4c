"""What the terms of a plain family have in common: factors, summands and implied symbols."""

from __future__ import annotations

import cython

from vsop.errors import VsopError
from vsop.limits import MAX_LISTED_PAIRS

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store

EMPTY = cython.declare(cython.int, 1)  # the empty list; 0 stands for no list at all


def require_few_pairs(count: int) -> None:
    """Refuses to list more pairs of symbols than anyone could use."""
    if count > MAX_LISTED_PAIRS:
        raise VsopError(
            f"there are more pairs of symbols than the limit of {MAX_LISTED_PAIRS:,}",
            ".SymGrp shows classes in place of pairs, and .Ignore takes symbols out",
        )


@cython.final
@cython.cclass
class _Lists:
    """Lists by rising key, each stored once, so that equal tails are seen at a glance.

    A cell is a node of a scratch store: its symbol is the key, `low` the tail, `high` the item.
    """

    cells: Store
    shared: Ints
    left: Ints
    right: Ints
    rest_left: cython.int
    rest_right: cython.int

    def __init__(self, store: Store) -> None:
        self.cells = Store(store.max_memory)
        self.shared = Ints()
        self.left = Ints()
        self.right = Ints()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def prepend(self, heads: Ints, tail: cython.int) -> cython.int:
        """The list of the items of some cells, and then `tail`."""
        index: cython.int
        for index in range(heads.size - 1, -1, -1):
            cell: Node = self.cells.nodes[heads.data[index]]
            tail = self.cells.intern(cell.symbol, tail, cell.high)
        return tail

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def common(self, store: Store, a: cython.int, b: cython.int) -> cython.int:
        """The items of both lists. The others are left in `left`, `right` and the two rests."""
        self.shared.size = self.left.size = self.right.size = 0
        while a != b and a != EMPTY and b != EMPTY:
            store.step()
            x: Node = self.cells.nodes[a]
            y: Node = self.cells.nodes[b]
            if x.symbol == y.symbol and x.high == y.high:
                self.shared.push(a)
                a, b = x.low, y.low
            elif x.symbol <= y.symbol:
                self.left.push(a)
                a = x.low
            else:
                self.right.push(b)
                b = y.low
        self.rest_left = EMPTY if a == b else a
        self.rest_right = EMPTY if a == b else b
        return self.prepend(self.shared, a if a == b else EMPTY)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def narrow(self, store: Store, lists: Ints, index: cython.int, new: cython.int) -> cython.int:
        """Keeps in `lists[index]` only the items of `new`, or starts it as `new`."""
        old: cython.int = lists.data[index]
        lists.data[index] = self.common(store, old, new) if old else new
        return 0

    def items(self, cell: cython.int) -> list[int]:
        """The items of a list."""
        found = []
        while cell > EMPTY:
            found.append(self.cells.nodes[cell].high)
            cell = self.cells.nodes[cell].low
        return found


@cython.final
@cython.cclass
class Implied:
    """For each symbol of a family, the symbols that every term with it has too."""

    lists: _Lists
    above: Ints  # by symbol, nearest first
    below: Ints

    def __init__(self, store: Store, f: int) -> None:
        diagram: Diagram = flatten(store, [f])
        lists: _Lists = _Lists(store)
        self.lists = lists
        self.above = Ints(store.levels.size)
        self.below = Ints(store.levels.size)
        always: Ints = Ints(diagram.size)  # by node: the symbols on all paths from it, or to it
        index: cython.int
        x: Node
        for index in range(ONE, diagram.size):
            store.step()
            x = diagram.nodes[index]
            always.data[index] = EMPTY
            if x.symbol != LEAF:
                under: cython.int = always.data[x.high]
                lists.narrow(store, self.below, x.symbol, under)
                if x.low == ZERO:
                    always.data[index] = lists.cells.intern(store.level[x.symbol], under, x.symbol)
                else:
                    always.data[index] = lists.common(store, always.data[x.low], under)
        always = Ints(diagram.size)
        always.data[diagram.root] = always.data[ZERO] = always.data[ONE] = EMPTY
        for index in range(diagram.size - 1, ONE, -1):
            store.step()
            x = diagram.nodes[index]
            if x.symbol != LEAF:
                over: cython.int = always.data[index]
                lists.narrow(store, self.above, x.symbol, over)
                lists.narrow(store, always, x.low, over)
                over = lists.cells.intern(-store.level[x.symbol], over, x.symbol)
                lists.narrow(store, always, x.high, over)

    def pairs(self) -> int:
        """The sum of the lengths of all lists that `by` gives."""
        cells: Store = self.lists.cells
        lengths: Ints = Ints(cells.used)
        index: cython.int
        for index in range(EMPTY + 1, cells.used):
            lengths.data[index] = lengths.data[cells.nodes[index].low] + 1
        total: cython.longlong = 0
        for index in range(self.above.size):
            total += lengths.data[self.above.data[index]] + lengths.data[self.below.data[index]]
        return total

    def by(self, symbol: cython.int) -> list[int]:
        """The others, from the top, for a symbol in use."""
        above: list[int] = self.lists.items(self.above.data[symbol])
        return above[::-1] + self.lists.items(self.below.data[symbol])


@cython.cfunc
@cython.exceptval(-1, check=False)
def _factorise(store: Store, diagram: Diagram, lists: _Lists) -> cython.int:
    """The list of the root's prime factors, each a scratch node whose children are such lists.

    A node has the factors that its two children share, and one more that holds its symbol.
    """
    found: Ints = Ints(diagram.size)
    found.data[ONE] = EMPTY
    index: cython.int
    for index in range(ONE + 1, diagram.size):
        store.step()
        x: Node = diagram.nodes[index]
        shared: cython.int = found.data[x.high]
        low: cython.int = ZERO
        high: cython.int = EMPTY
        if x.low != ZERO:
            shared = lists.common(store, found.data[x.low], shared)
            low = lists.prepend(lists.left, lists.rest_left)
            high = lists.prepend(lists.right, lists.rest_right)
        factor: cython.int = lists.cells.intern(x.symbol, low, high)
        found.data[index] = lists.cells.intern(store.level[x.symbol], shared, factor)
    return cython.cast(cython.int, found.data[diagram.root])


@cython.cfunc
@cython.exceptval(-1, check=True)
def _claim(store: Store, cells: Store, factor: cython.int, seen: Ints, owners: Ints) -> cython.int:
    """Enters a factor as the owner of its symbols, and gives the lowest level of these."""
    lowest: cython.int = store.level[cells.nodes[factor].symbol]
    waiting: Ints = Ints()
    waiting.push(cells.nodes[factor].low)
    waiting.push(cells.nodes[factor].high)
    owners.data[cells.nodes[factor].symbol] = factor
    while waiting.size:
        waiting.size -= 1
        cell: cython.int = waiting.data[waiting.size]
        if cell > EMPTY and not seen.data[cell]:
            store.step()
            seen.data[cell] = 1
            inner: Node = cells.nodes[cells.nodes[cell].high]
            owners.data[inner.symbol] = factor
            lowest = max(lowest, store.level[inner.symbol])
            waiting.push(cells.nodes[cell].low)
            waiting.push(inner.low)
            waiting.push(inner.high)
    return lowest


@cython.cfunc
@cython.exceptval(-1, check=False)
def _project(
    store: Store, tag: cython.int, f: cython.int, owners: Ints, owner: cython.int, last: cython.int
) -> cython.int:
    """One factor of `f`. What is chosen in the others makes no difference to it."""
    x: Node = store.nodes[f]
    if store.level[x.symbol] > last:
        return ZERO if f == ZERO else ONE
    result: cython.int = store.cached(tag, f, owner)
    if result >= 0:
        return result
    result = _project(store, tag, x.high, owners, owner, last)
    if owners.data[x.symbol] == owner:
        result = store.node(x.symbol, _project(store, tag, x.low, owners, owner, last), result)
    return store.remember(tag, f, owner, result)


def factors(store: Store, f: cython.int) -> list[int]:
    """The most families on disjoint symbols whose product is `f`, which has symbols."""
    lists: _Lists = _Lists(store)
    primes = lists.items(_factorise(store, flatten(store, [f]), lists))
    if len(primes) == 1:
        return [f]
    owners: Ints = Ints(store.levels.size)
    seen: Ints = Ints(lists.cells.used)
    lowest = [_claim(store, lists.cells, prime, seen, owners) for prime in primes]
    tag: cython.int = store.fresh_tag()
    found = []
    for prime, last in zip(primes, lowest, strict=True):
        while owners.data[store.nodes[f].symbol] != prime:
            f = store.nodes[f].high  # the first term holds the top symbol of every factor
        found.append(_project(store, tag, f, owners, prime, last))
    return found


@cython.cfunc
@cython.exceptval(check=False)
def _leader(links: Ints, symbol: cython.int) -> cython.int:
    while links.data[symbol]:
        above: cython.int = links.data[symbol]
        links.data[symbol] = links.data[above] or above
        symbol = above
    return symbol


@cython.cfunc
@cython.exceptval(check=False)
def _connect(links: Ints, first: cython.int, second: cython.int) -> cython.void:
    first, second = _leader(links, first), _leader(links, second)
    if first != second and second != LEAF:
        links.data[second] = first


def summands(store: Store, f: cython.int) -> list[int]:
    """The most families on disjoint symbols whose sum is `f` without its empty term."""
    diagram: Diagram = flatten(store, [f])
    links: Ints = Ints(store.levels.size)
    inner: Ints = Ints(diagram.size)  # below a high edge, whose symbol connects all that follow
    index: cython.int
    x: Node
    for index in range(diagram.size - 1, ONE, -1):
        store.step()
        x = diagram.nodes[index]
        inner.data[x.high] = 1
        _connect(links, x.symbol, diagram.nodes[x.high].symbol)
        if inner.data[index]:
            inner.data[x.low] = 1
            _connect(links, x.symbol, diagram.nodes[x.low].symbol)
    chain: Ints = Ints()
    while store.nodes[f].symbol != LEAF:
        chain.push(f)
        f = store.nodes[f].low
    parts: dict[int, int] = {}
    for index in range(chain.size - 1, -1, -1):
        x = store.nodes[chain.data[index]]
        leader = _leader(links, x.symbol)
        parts[leader] = store.node(x.symbol, parts.get(leader, ZERO), x.high)
    return list(parts.values())


def top(store: Store, f: cython.int) -> tuple[int, bool]:
    """The topmost symbol of `f`, and whether `f` is that symbol and no more."""
    x: Node = store.nodes[f]
    return x.symbol, x.low == ZERO and x.high == ONE
