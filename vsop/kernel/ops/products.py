"""Operations on every pair of terms: product, meet, join and delta; and division.

Write `f` as `f0 + s f1`, where `s` is the top symbol of both operands. Since `s s` is `s`, the
product is `f0 g0 + s (f1 (g0 + g1) + f0 g1)`. Division is Minato's weak division (1993).
"""

from __future__ import annotations

from itertools import pairwise

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.filters import supersets
    from cython.cimports.vsop.kernel.ops.termwise import Rule, broadcast, combine, plain
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store, new_tag
else:
    from vsop.kernel.ops.filters import supersets
    from vsop.kernel.ops.termwise import Rule, broadcast, combine, plain
    from vsop.kernel.store.buffers import Node
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store, new_tag

PRODUCT = cython.declare(cython.int, new_tag())
EXCLUSIVE_PRODUCT = cython.declare(cython.int, new_tag())
JOIN = cython.declare(cython.int, new_tag())
MEET = cython.declare(cython.int, new_tag())
DELTA = cython.declare(cython.int, new_tag())
QUOTIENT = cython.declare(cython.int, new_tag())


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _outside(store: Store, group: cython.int, f: cython.int) -> cython.int:
    """The terms of `f` with no symbol of a group that `f` does not start above."""
    while store.group[store.nodes[f].symbol] == group:
        f = store.nodes[f].low
    return f


@cython.cfunc
@cython.exceptval(-1, check=False)
def _unions(store: Store, tag: cython.int, f: cython.int, g: cython.int) -> cython.int:
    """The union of each pair of terms. `tag` says whether weights and groups count."""
    if f == ZERO or g == ZERO:
        return ZERO
    if store.level[store.nodes[f].symbol] > store.level[store.nodes[g].symbol] or (
        f > g and store.nodes[f].symbol == store.nodes[g].symbol
    ):
        f, g = g, f  # `f` starts no lower, and both orders share one entry of the cache
    x: Node = store.nodes[f]
    y: Node = store.nodes[g]
    if y.symbol == LEAF and (tag != EXCLUSIVE_PRODUCT or x.symbol == LEAF):
        return f if g == ONE else broadcast(store, Rule.MULTIPLY, f, g)
    result: cython.int = store.cached(tag, f, g)
    if result >= 0:
        return result
    shared: cython.bint = x.symbol == y.symbol
    f0: cython.int = x.low
    f1: cython.int = x.high
    g0: cython.int = y.low if shared else g
    g1: cython.int = y.high if shared else ZERO
    low: cython.int = _unions(store, tag, f0, g0)
    group: cython.int = store.group[x.symbol] if tag == EXCLUSIVE_PRODUCT else 0
    if group:  # a term that gets this symbol can have no other of its group
        f1 = _outside(store, group, f1)
        g0 = _outside(store, group, g0)
        if shared:
            f0 = _outside(store, group, f0)
            g1 = _outside(store, group, g1)
    high: cython.int
    if shared:
        add: cython.int = Rule.UNION if tag == JOIN else Rule.ADD
        high = _unions(store, tag, f1, combine(store, add, g0, g1))
        high = combine(store, add, high, _unions(store, tag, f0, g1))
    else:
        high = _unions(store, tag, f1, g0)
    result = f if low == x.low and high == x.high else store.node(x.symbol, low, high)
    return store.remember(tag, f, g, result)


@cython.ccall
@cython.exceptval(-1, check=False)
def product(store: Store, f: cython.int, g: cython.int) -> cython.int:
    """Each pair of terms adds the product of its weights to its union, unless a group forbids."""
    return _unions(store, EXCLUSIVE_PRODUCT if store.grouped else PRODUCT, f, g)


def product_of(store: Store, factors: list[int]) -> int:
    """The product of many values: from the right if they run down the order, which is linear."""
    levels = [store.level[store.nodes[f].symbol] for f in factors if store.nodes[f].symbol != LEAF]
    if all([above < below for above, below in pairwise(levels)]):
        factors = factors[::-1]
    result: cython.int = factors[0] if factors else ONE
    for factor in factors[1:]:
        result = product(store, result, factor)
    return result


def join(store: Store, f: int, g: int) -> int:
    """The union of each pair of terms, at weight 1."""
    return _unions(store, JOIN, plain(store, f), plain(store, g))


@cython.ccall
@cython.exceptval(-1, check=False)
def meet(store: Store, f: cython.int, g: cython.int) -> cython.int:
    """Each pair of terms adds the product of its weights to its intersection."""
    if f == ZERO or g == ZERO:
        return ZERO
    if store.level[store.nodes[f].symbol] > store.level[store.nodes[g].symbol]:
        f, g = g, f
    x: Node = store.nodes[f]
    y: Node = store.nodes[g]
    if x.symbol == LEAF:
        return broadcast(store, Rule.MULTIPLY, f, g)
    result: cython.int = store.cached(MEET, f, g)
    if result >= 0:
        return result
    if x.symbol == y.symbol:
        low: cython.int = meet(store, x.low, combine(store, Rule.ADD, y.low, y.high))
        low = combine(store, Rule.ADD, low, meet(store, x.high, y.low))
        result = store.node(x.symbol, low, meet(store, x.high, y.high))
    else:
        result = combine(store, Rule.ADD, meet(store, x.low, g), meet(store, x.high, g))
    return store.remember(MEET, f, g, result)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _delta(store: Store, f: cython.int, g: cython.int) -> cython.int:
    if f == ZERO or g == ZERO:
        return ZERO
    if store.level[store.nodes[f].symbol] > store.level[store.nodes[g].symbol]:
        f, g = g, f
    if g == ONE:
        return f
    result: cython.int = store.cached(DELTA, f, g)
    if result >= 0:
        return result
    x: Node = store.nodes[f]
    y: Node = store.nodes[g]
    g0: cython.int = y.low if x.symbol == y.symbol else g
    g1: cython.int = y.high if x.symbol == y.symbol else ZERO
    low: cython.int = combine(
        store, Rule.UNION, _delta(store, x.low, g0), _delta(store, x.high, g1)
    )
    high: cython.int = combine(
        store, Rule.UNION, _delta(store, x.high, g0), _delta(store, x.low, g1)
    )
    return store.remember(DELTA, f, g, store.node(x.symbol, low, high))


def delta(store: Store, f: int, g: int) -> int:
    """The symmetric difference of each pair of terms, at weight 1."""
    return _delta(store, plain(store, f), plain(store, g))


@cython.ccall
@cython.exceptval(-1, check=False)
def quotient(store: Store, f: cython.int, g: cython.int) -> cython.int:
    """Of the quotients by each term of `g`, which is not zero, the least in magnitude."""
    x: Node = store.nodes[f]
    y: Node = store.nodes[g]
    if y.symbol == LEAF:
        return broadcast(store, Rule.DIVIDE, f, g)
    if store.level[x.symbol] > store.level[y.symbol]:
        return ZERO  # some term of `g` has a symbol that is in no term of `f`
    result: cython.int = store.cached(QUOTIENT, f, g)
    if result >= 0:
        return result
    if x.symbol != y.symbol:
        result = store.node(x.symbol, quotient(store, x.low, g), quotient(store, x.high, g))
    else:
        result = quotient(store, x.high, y.high)
        if result != ZERO and y.low != ZERO:
            result = combine(store, Rule.LEAST, result, quotient(store, x.low, y.low))
    return store.remember(QUOTIENT, f, g, result)


@cython.cfunc
@cython.exceptval(check=False)
def _is_unit_term(store: Store, f: cython.int) -> cython.bint:
    while store.nodes[f].symbol != LEAF and store.nodes[f].low == ZERO:
        f = store.nodes[f].high
    return f == ONE


def remainder(store: Store, f: cython.int, divisors: list[int]) -> int:
    """`f % g % h ...`, where no divisor is zero and `f % g` is `f - (f / g) g`."""
    # Dividing by one term removes the terms that contain it, so a run of those is one filter.
    run: cython.int = ZERO
    for g in divisors:
        if _is_unit_term(store, g) and not store.grouped:
            run = combine(store, Rule.UNION, run, g)
        else:
            f = supersets(store, False, f, run)
            run = ZERO
            f = combine(store, Rule.SUBTRACT, f, product(store, quotient(store, f, g), g))
    return supersets(store, False, f, run)
