"""Operations on given symbols: single terms, and putting symbols into terms or taking them out."""

from __future__ import annotations

from collections.abc import Iterable

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store import LEAF, ONE, ZERO, new_tag
    from cython.cimports.vsop.kernel.termwise import Rule, combine
else:
    from vsop.kernel.buffers import Ints, Node
    from vsop.kernel.store import LEAF, ONE, ZERO, Store, new_tag
    from vsop.kernel.termwise import Rule, combine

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
            ordered.append(symbol & SYMBOL_SPAN - 1)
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
        while store.level[store.nodes[f].symbol] < store.level[symbol]:
            f = store.nodes[f].low
        f = store.nodes[f].high if store.nodes[f].symbol == symbol else ZERO
    while store.nodes[f].symbol != LEAF:
        f = store.nodes[f].low
    return int(store.weight(f))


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
