"""Operations in which a term's new weight follows from its old weights alone.

`combine` is the apply of Bryant (1986), on the zero-suppressed diagrams of Minato (1993): a term
that lacks a symbol follows the low edge, so a value that starts below a symbol has no high branch.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.chains import descend
    from cython.cimports.vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, new_tag, small_weight
else:
    from vsop.kernel._declared import Outcome, Rule
    from vsop.kernel.store.buffers import Node
    from vsop.kernel.store.chains import descend
    from vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, Store, new_tag, small_weight

# A relation is the set of outcomes that it accepts.
RELATIONS = {
    "<": int(Outcome.LESS),
    "<=": Outcome.LESS | Outcome.EQUAL,
    "==": int(Outcome.EQUAL),
    "!=": Outcome.LESS | Outcome.GREATER,
    ">=": Outcome.GREATER | Outcome.EQUAL,
    ">": int(Outcome.GREATER),
}

COMBINE_TAG = cython.declare(cython.int, new_tag(32))
BROADCAST_TAG = cython.declare(cython.int, new_tag(32))
SMALL = cython.declare(cython.longlong, 1 << 62)
ODD_PLACES = cython.declare(cython.ulonglong, 0xAAAAAAAAAAAAAAAA)
UNKNOWN = cython.declare(cython.int, -1)


def negabinary(weight: int) -> int:
    """The number whose binary digits are the digits of `weight` in base -2."""
    # The odd places count negatively: adding 0b...1010 and flipping those bits accounts for that.
    places = (weight.bit_length() | 1) + 3
    odd_places: int = (1 << places) // 3 * 2
    return (weight + odd_places) ^ odd_places


@cython.cfunc
@cython.exceptval(-1, check=False)
def _weigh(store: Store, rule: cython.int, f: cython.int, g: cython.int) -> cython.int:
    """Applies a rule to two leaves, in machine integers as long as they suffice."""
    if rule == Rule.KEEP or rule == Rule.UNION:
        return f
    if rule == Rule.PRESENT:
        return ONE
    if rule == Rule.DROP or rule == Rule.EXCLUSIVE:
        return ZERO
    if store.nodes[f].low == BIG or store.nodes[g].low == BIG or rule == Rule.FLOOR:
        return _weigh_big(store, rule, f, g)
    a: cython.longlong = small_weight(store.nodes[f])
    b: cython.longlong = small_weight(store.nodes[g])
    if rule >= Rule.COMPARE:
        return _judge(rule, f, a < b, a > b)
    if rule == Rule.LEAST:
        return f if abs(a) < abs(b) else g
    if rule == Rule.DIVIDE:
        return store.small_leaf(abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1))
    if rule == Rule.DIGIT:
        return ONE if b < 64 and ((a + ODD_PLACES) ^ ODD_PLACES) >> b & 1 else ZERO
    if rule == Rule.CARRY:
        return store.small_leaf(-(a >> 1))
    if rule == Rule.MULTIPLY:
        if abs(cython.cast(cython.double, a) * b) < 4.6e18:  # just below `SMALL`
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
        return _judge(rule, f, a < b, a > b)
    if rule == Rule.LEAST:
        return f if abs(a) < abs(b) else g
    if rule == Rule.DIVIDE:
        return store.leaf(abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1))
    if rule == Rule.DIGIT:
        return ONE if negabinary(a) >> b & 1 else ZERO
    if rule == Rule.CARRY:
        return store.leaf(-(a >> 1))
    if rule == Rule.FLOOR:
        return store.leaf(a // b)
    return store.leaf(a * b if rule == Rule.MULTIPLY else a + b if rule == Rule.ADD else a - b)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _accepts(rule: cython.int, outcome: cython.int) -> cython.bint:
    """Whether the relation that was added to `COMPARE` or `FILTER` accepts an outcome."""
    return (rule & outcome) != 0


@cython.cfunc
@cython.exceptval(check=False)
def _judge(rule: cython.int, f: cython.int, less: cython.bint, greater: cython.bint) -> cython.int:
    if not _accepts(rule, Outcome.LESS if less else Outcome.GREATER if greater else Outcome.EQUAL):
        return ZERO
    return f if rule >= Rule.FILTER else ONE


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _with_itself(rule: cython.int, f: cython.int) -> cython.int:
    """The result where every term has equal weights in both operands, or `UNKNOWN`."""
    if f == ZERO or rule in (Rule.SUBTRACT, Rule.DROP, Rule.EXCLUSIVE):
        return ZERO
    if rule in (Rule.UNION, Rule.KEEP, Rule.LEAST):
        return f
    if rule >= Rule.COMPARE and not _accepts(rule, Outcome.EQUAL):
        return ZERO
    return UNKNOWN


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _with_zero(rule: cython.int, f: cython.int, g: cython.int) -> cython.int:
    """The result where just one operand is zero, so that no two weights are equal; or `UNKNOWN`."""
    if rule in (Rule.KEEP, Rule.LEAST, Rule.COMPARE + Outcome.EQUAL):
        return ZERO
    if rule == Rule.FILTER + Outcome.LESS + Outcome.GREATER:
        return f
    if rule >= Rule.COMPARE:
        return UNKNOWN  # it depends on the signs
    if g == ZERO:
        return f
    if rule == Rule.SUBTRACT:
        return UNKNOWN  # every weight changes its sign
    return ZERO if rule == Rule.DROP else g


def combine(store: Store, rule: cython.int, f: cython.int, g: cython.int) -> int:
    """Applies a rule to the two weights of every term of `f` or `g`."""
    # Base cases.
    result: cython.int
    if f == ZERO or g == ZERO or f == g:
        result = _with_itself(rule, f) if f == g else _with_zero(rule, f, g)
        if result != UNKNOWN:
            return result
    if f > g and rule in (Rule.ADD, Rule.UNION):
        f, g = g, f  # these commute, so both orders share one entry of the cache
    x: Node = store.nodes[f]
    y: Node = store.nodes[g]
    if x.symbol == LEAF and y.symbol == LEAF:
        return _weigh(store, rule, f, g)

    # These rules give only terms of `f`, so the terms of `g` with a symbol above it do not matter.
    if x.symbol != y.symbol and (rule in (Rule.KEEP, Rule.DROP, Rule.LEAST) or rule >= Rule.FILTER):
        if store.level[y.symbol] < store.level[x.symbol]:
            return combine(store, rule, f, descend(store, y.low, store.level[x.symbol]))
        if rule in (Rule.KEEP, Rule.LEAST):  # and these only terms of both
            return combine(store, rule, descend(store, x.low, store.level[y.symbol]), g)

    # The cache.
    result = store.cached(COMBINE_TAG + rule, f, g)
    if result >= 0:
        return result

    # The children: the terms with the top symbol, and those without. Adding zero needs no call.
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

    # Reduction. If nothing changed, the node is `f`, and need not be looked up.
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
