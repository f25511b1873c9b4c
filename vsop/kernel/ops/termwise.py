"""Operations in which a term's new weight follows from its old weights alone."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.chains import descend
    from cython.cimports.vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, new_tag, small_weight
else:
    from vsop.kernel._declared import Rule
    from vsop.kernel.store.buffers import Node
    from vsop.kernel.store.chains import descend
    from vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, Store, new_tag, small_weight

# A relation is the set of outcomes that it accepts: 1 for less, 2 for equal, 4 for greater.
RELATIONS = {"<": 1, "==": 2, "<=": 3, ">": 4, "!=": 5, ">=": 6}

COMBINE_TAG = cython.declare(cython.int, new_tag(32))
BROADCAST_TAG = cython.declare(cython.int, new_tag(32))
SMALL = cython.declare(cython.longlong, 1 << 62)


def holds(relation: cython.int, sign: cython.int) -> bool:
    """Whether a relation accepts a difference of this sign (-1, 0 or 1)."""
    return relation >> (sign + 1) & 1 == 1


def negabinary(weight: int) -> int:
    """The number whose binary digits are the digits of `weight` in base -2."""
    odd_places: int = (4 << (weight.bit_length() | 1) + 1) // 3 * 2
    return (weight + odd_places) ^ odd_places


@cython.cfunc
@cython.exceptval(-1, check=False)
def _weigh(store: Store, rule: cython.int, f: cython.int, g: cython.int) -> cython.int:
    """Applies a rule to two leaves."""
    if rule == Rule.KEEP or rule == Rule.UNION:
        return f
    if rule == Rule.PRESENT:
        return ONE
    if rule == Rule.DROP or rule == Rule.EXCLUSIVE:
        return ZERO
    if store.nodes[f].low == BIG or store.nodes[g].low == BIG or rule == Rule.DIGIT:
        return _weigh_big(store, rule, f, g)
    a: cython.longlong = small_weight(store.nodes[f])
    b: cython.longlong = small_weight(store.nodes[g])
    if rule >= Rule.COMPARE:
        return _judge(rule, f, (a > b) - (a < b))
    if rule == Rule.LEAST:
        return f if abs(a) < abs(b) else g
    if rule == Rule.DIVIDE:
        return store.small_leaf(abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1))
    if rule == Rule.MULTIPLY:
        if abs(cython.cast(cython.double, a) * b) < 4.6e18:
            return store.small_leaf(a * b)
    else:
        a += b if rule == Rule.ADD else -b
        if -SMALL < a < SMALL:
            return store.small_leaf(a)
    return _weigh_big(store, rule, f, g)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _weigh_big(store: Store, rule: cython.int, f: cython.int, g: cython.int) -> cython.int:
    a = store.weight(f)
    b = store.weight(g)
    if rule >= Rule.COMPARE:
        return _judge(rule, f, (a > b) - (a < b))
    if rule == Rule.LEAST:
        return f if abs(a) < abs(b) else g
    if rule == Rule.DIVIDE:
        return store.leaf(abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1))
    if rule == Rule.DIGIT:
        return ONE if negabinary(a) >> b & 1 else ZERO
    return store.leaf(a * b if rule == Rule.MULTIPLY else a + b if rule == Rule.ADD else a - b)


@cython.cfunc
@cython.exceptval(check=False)
def _judge(rule: cython.int, f: cython.int, sign: cython.int) -> cython.int:
    if not holds(rule & 7, sign):
        return ZERO
    return f if rule >= Rule.FILTER else ONE


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _shortcut(rule: cython.int, f: cython.int, g: cython.int) -> cython.int:
    """The result, or -1, where an operand is zero or both are the same."""
    if f == g:
        if f == ZERO or rule in (Rule.SUBTRACT, Rule.DROP, Rule.EXCLUSIVE):
            return ZERO
        if rule in (Rule.UNION, Rule.KEEP, Rule.LEAST):
            return f
        return ZERO if rule >= Rule.COMPARE and not holds(rule & 7, 0) else -1
    if rule in (Rule.KEEP, Rule.LEAST, Rule.COMPARE + 2):
        return ZERO
    if rule == Rule.FILTER + 5:
        return f
    if rule >= Rule.COMPARE:
        return -1
    if g == ZERO:
        return f
    return ZERO if rule == Rule.DROP else -1 if rule == Rule.SUBTRACT else g


def combine(store: Store, rule: cython.int, f: cython.int, g: cython.int) -> int:
    """Applies a rule to the two weights of every term of `f` or `g`."""
    result: cython.int
    if f == ZERO or g == ZERO or f == g:
        result = _shortcut(rule, f, g)
        if result >= 0:
            return result
    if f > g and rule in (Rule.ADD, Rule.UNION):
        f, g = g, f
    x: Node = store.nodes[f]
    y: Node = store.nodes[g]
    if x.symbol == LEAF and y.symbol == LEAF:
        return _weigh(store, rule, f, g)
    if x.symbol != y.symbol and (rule in (Rule.KEEP, Rule.DROP, Rule.LEAST) or rule >= Rule.FILTER):
        if store.level[y.symbol] < store.level[x.symbol]:
            return combine(store, rule, f, descend(store, y.low, store.level[x.symbol]))
        if rule in (Rule.KEEP, Rule.LEAST):
            return combine(store, rule, descend(store, x.low, store.level[y.symbol]), g)
    result = store.cached(COMBINE_TAG + rule, f, g)
    if result >= 0:
        return result
    symbol: cython.int = x.symbol
    low: cython.int
    high: cython.int
    if symbol == y.symbol:
        high = combine(store, rule, x.high, y.high)
        low = combine(store, rule, x.low, y.low)
    elif store.level[symbol] < store.level[y.symbol]:
        high = x.high if rule == Rule.ADD else combine(store, rule, x.high, ZERO)
        low = combine(store, rule, x.low, g)
    else:
        symbol = y.symbol
        high = y.high if rule == Rule.ADD else combine(store, rule, ZERO, y.high)
        low = combine(store, rule, f, y.low)
    if symbol == x.symbol and low == x.low and high == x.high:
        result = f
    else:
        result = store.node(symbol, low, high)
    return store.remember(COMBINE_TAG + rule, f, g, result)


def broadcast(store: Store, rule: cython.int, f: cython.int, leaf: cython.int) -> int:
    """Applies a rule to the weight of every term of `f` and the weight of `leaf`."""
    if f == ZERO or (leaf == ONE and rule in (Rule.MULTIPLY, Rule.DIVIDE)):
        return f
    x: Node = store.nodes[f]
    if x.symbol == LEAF:
        return _weigh(store, rule, f, leaf)
    result: cython.int = store.cached(BROADCAST_TAG + rule, f, leaf)
    if result >= 0:
        return result
    high: cython.int = broadcast(store, rule, x.high, leaf)
    low: cython.int = broadcast(store, rule, x.low, leaf)
    result = f if low == x.low and high == x.high else store.node(x.symbol, low, high)
    return store.remember(BROADCAST_TAG + rule, f, leaf, result)


def plain(store: Store, f: cython.int) -> int:
    """The terms of `f` at weight 1."""
    return broadcast(store, Rule.PRESENT, f, ONE) if store.weighted else f


def with_weight(store: Store, rule: int, f: int, weight: int) -> int:
    """`broadcast`, given a weight in place of its leaf."""
    return broadcast(store, rule, f, store.leaf(weight))


def as_sets(store: Store, rule: int, f: int, g: int) -> int:
    """`combine`, with the result at weight 1."""
    return plain(store, combine(store, rule, f, g))


def select(store: Store, condition: int, f: int, g: int) -> int:
    """The weights of `f` on the terms of `condition`, and those of `g` on all others."""
    chosen = combine(store, Rule.KEEP, f, condition)
    return combine(store, Rule.ADD, chosen, combine(store, Rule.DROP, g, condition))


def total(store: Store, addends: list[int]) -> int:
    """The sum of many values, taken in pairs so that no long partial sum is walked often."""
    sums = addends or [ZERO]
    while len(sums) > 1:
        odd = sums[len(sums) // 2 * 2 :]
        sums = [
            combine(store, Rule.ADD, sums[i - 1], sums[i]) for i in range(1, len(sums), 2)
        ] + odd
    return cython.cast(cython.int, sums[0])
