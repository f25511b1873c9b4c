"""Operations on given symbols: single terms, and putting symbols into terms or taking them out."""

from __future__ import annotations

from collections.abc import Iterable

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.termwise import Rule, combine
    from cython.cimports.vsop.kernel.store.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store.chains import descend
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, new_tag
else:
    from vsop.kernel.ops.termwise import Rule, combine
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.chains import descend
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store, new_tag

CHANGE = cython.declare(cython.int, new_tag())
SYMBOL_SPAN = cython.declare(cython.longlong, 1 << 20)  # above the number of any symbol


@cython.cfunc
def _bottom_first(store: Store, symbols: Iterable[int]) -> list[int]:
    """The distinct symbols, sorted as integers that have the level above the symbol."""
    keys = []
    symbol: cython.longlong
    for symbol in symbols:
        keys.append(symbol - store.level[symbol] * SYMBOL_SPAN)
    keys.sort()
    ordered = []
    last: cython.longlong = 0
    for symbol in keys:
        if symbol != last:
            ordered.append(symbol & (SYMBOL_SPAN - 1))
        last = symbol
    return ordered


def term(store: Store, symbols: Iterable[int], weight: int, exclusive: cython.bint) -> int:
    """One term; or zero, if groups are `exclusive` and it holds two symbols of one."""
    result: cython.int = store.leaf(weight)
    symbol: cython.int
    for symbol in _bottom_first(store, symbols):
        group: cython.int = store.group[symbol]
        if exclusive and group and group == store.group[store.nodes[result].symbol]:
            return ZERO
        result = store.node(symbol, ZERO, result)
    return result


def singletons(store: Store, weights: dict[int, int]) -> int:
    """Each symbol as a term of its own, with its weight."""
    result: cython.int = ZERO
    for symbol in _bottom_first(store, weights):
        result = store.node(symbol, result, store.leaf(weights[symbol]))
    return result


def power_set(store: Store, symbols: Iterable[int]) -> int:
    """All subsets of the symbols."""
    result: cython.int = ONE
    for symbol in _bottom_first(store, symbols):
        result = store.node(symbol, result, result)
    return result


def weight_of(store: Store, f: cython.int, symbols: Iterable[int]) -> int:
    """The weight of one term in `f`."""
    symbol: cython.int
    for symbol in reversed(_bottom_first(store, symbols)):
        f = descend(store, f, store.level[symbol])
        f = store.nodes[f].high if store.nodes[f].symbol == symbol else ZERO
    return int(store.weight(descend(store, f, store.level[LEAF])))


def is_constant(store: Store, f: cython.int) -> bool:
    """Whether `f` has no term but the empty one."""
    return bool(store.nodes[f].symbol == LEAF)


def change(store: Store, f: cython.int, symbol: cython.int) -> int:
    """Toggles `symbol` in every term."""
    x: Node = store.nodes[f]
    if store.level[x.symbol] > store.level[symbol]:
        return store.node(symbol, ZERO, f)
    if x.symbol == symbol:
        return store.node(symbol, x.high, x.low)
    result: cython.int = store.cached(CHANGE, f, symbol)
    if result >= 0:
        return result
    high: cython.int = change(store, x.high, symbol)
    result = store.node(x.symbol, change(store, x.low, symbol), high)
    return store.remember(CHANGE, f, symbol, result)


def graft(store: Store, symbol: cython.int, low: cython.int, high: cython.int) -> int:
    """Like `Store.node`, but wherever `symbol` stands in the order: the result is always valid."""
    level: cython.int = store.level[symbol]
    if (
        level < store.level[store.nodes[low].symbol]
        and level < store.level[store.nodes[high].symbol]
    ):
        return store.node(symbol, low, high)
    return combine(store, Rule.ADD, low, change(store, high, symbol))


def ignore(store: Store, f: cython.int, symbols: Iterable[int]) -> int:
    """Takes the symbols out of every term, adding the weights of the terms that merge."""
    ignored: Ints = Ints(store.levels.size)
    lowest: cython.int = store.top_level - 1
    symbol: cython.int
    for symbol in symbols:
        ignored.data[symbol] = 1
        lowest = max(lowest, store.level[symbol])
    return _ignore(store, store.fresh_tag(), f, ignored, lowest)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _ignore(
    store: Store, tag: cython.int, f: cython.int, ignored: Ints, lowest: cython.int
) -> cython.int:
    x: Node = store.nodes[f]
    if store.level[x.symbol] > lowest:
        return f
    result: cython.int = store.cached(tag, f, 0)
    if result >= 0:
        return result
    high: cython.int = _ignore(store, tag, x.high, ignored, lowest)
    low: cython.int = _ignore(store, tag, x.low, ignored, lowest)
    if ignored.data[x.symbol]:
        result = combine(store, Rule.ADD, low, high)
    else:
        result = store.node(x.symbol, low, high)
    return store.remember(tag, f, 0, result)


def neighbours(store: Store, f: int, add: int, delete: int) -> int:
    """The sets that differ from a term of the plain `f` by just so many additions and deletions."""
    order: Ints = Ints()
    for symbol in store.order():
        order.push(symbol)
    if add + delete > order.size:
        return ZERO
    if (add + 1) * order.size > 0x7FFFFFFF:
        raise store.limit_error()
    tags: Ints = Ints()  # one for each number of deletions that are left
    for _ in range(delete + 1):
        tags.push(store.fresh_tag())
    return _neighbours(store, order, tags, f, 0, add, delete)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _neighbours(
    store: Store,
    order: Ints,
    tags: Ints,
    f: cython.int,
    place: cython.int,
    add: cython.int,
    delete: cython.int,
) -> cython.int:
    if f == ZERO or add < 0 or delete < 0 or add + delete > order.size - place:
        return ZERO
    if add + delete == 0:
        return f
    x: Node = store.nodes[f]
    if delete and x.symbol == LEAF:
        return ZERO
    if not add:
        place = 0  # only additions can go where the diagram skips a symbol
    key: cython.int = add * order.size + place
    result: cython.int = store.cached(tags.data[delete], f, key)
    if result >= 0:
        return result
    symbol: cython.int = order.data[place] if add else x.symbol
    f0: cython.int = x.low if x.symbol == symbol else f
    f1: cython.int = x.high if x.symbol == symbol else ZERO
    place += 1
    # A term may stay as it is here, lose the symbol, or gain it.
    low: cython.int = _neighbours(store, order, tags, f0, place, add, delete)
    high: cython.int = _neighbours(store, order, tags, f1, place, add, delete)
    lost: cython.int = _neighbours(store, order, tags, f1, place, add, delete - 1)
    gained: cython.int = _neighbours(store, order, tags, f0, place, add - 1, delete)
    low = combine(store, Rule.UNION, low, lost)
    result = store.node(symbol, low, combine(store, Rule.UNION, high, gained))
    return store.remember(tags.data[delete], f, key, result)
