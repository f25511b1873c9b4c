"""Operations that choose terms by what they contain. All but `hitting` keep the weights.

On plain families they are those of Knuth, The Art of Computer Programming, section 7.1.4.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.termwise import Outcome, Rule, combine
    from cython.cimports.vsop.kernel.store.buffers import Node
    from cython.cimports.vsop.kernel.store.chains import descend
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, new_tag
else:
    from vsop.kernel.ops.termwise import Outcome, Rule, combine
    from vsop.kernel.store.buffers import Node
    from vsop.kernel.store.chains import descend
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store, new_tag

SUPERSETS = cython.declare(cython.int, new_tag(2))
SUBSETS = cython.declare(cython.int, new_tag(2))
MINIMAL = cython.declare(cython.int, new_tag())
MAXIMAL = cython.declare(cython.int, new_tag())
HITTING = cython.declare(cython.int, new_tag())
BY_SIZE = cython.declare(cython.int, new_tag(8))


def supersets(store: Store, wanted: cython.bint, f: cython.int, g: cython.int) -> int:
    """The terms of `f` that contain some term of `g`; or, if those are not wanted, the others."""
    if f == ZERO:
        return ZERO
    x: Node = store.nodes[f]
    y: Node = store.nodes[g]
    if store.level[y.symbol] < store.level[x.symbol]:
        g = descend(store, y.low, store.level[x.symbol])  # no term of `f` has the symbols above
        y = store.nodes[g]
    if y.symbol == LEAF or f == g:
        return f if (g != ZERO) == wanted else ZERO
    result: cython.int = store.cached(SUPERSETS + wanted, f, g)
    if result >= 0:
        return result
    high: cython.int
    if x.symbol != y.symbol:
        high = supersets(store, wanted, x.high, g)
    elif store.nodes[y.high].symbol == LEAF:
        high = x.high if wanted else ZERO  # the symbol alone is a term of `g`
    else:
        # A term with the symbol may contain a term of `g` that has it, or one that lacks it.
        high = supersets(store, False, supersets(store, False, x.high, y.high), y.low)
        if wanted:
            high = combine(store, Rule.DROP, x.high, high)
    low: cython.int = supersets(store, wanted, x.low, y.low if x.symbol == y.symbol else g)
    result = f if low == x.low and high == x.high else store.node(x.symbol, low, high)
    return store.remember(SUPERSETS + wanted, f, g, result)


def subsets(store: Store, wanted: cython.bint, f: cython.int, g: cython.int) -> int:
    """The terms of `f` inside some term of `g`; or, if those are not wanted, the others."""
    x: Node = store.nodes[f]
    if g == ZERO or x.symbol == LEAF or f == g:
        return f if (g != ZERO) == wanted else ZERO
    result: cython.int = store.cached(SUBSETS + wanted, f, g)
    if result >= 0:
        return result
    y: Node = store.nodes[g]
    if store.level[y.symbol] < store.level[x.symbol]:
        # No term of `f` has this symbol, so it makes no difference which terms of `g` do.
        result = subsets(store, wanted, f, combine(store, Rule.UNION, y.low, y.high))
    else:
        high: cython.int = subsets(store, wanted, x.high, y.high if x.symbol == y.symbol else ZERO)
        low: cython.int = subsets(store, wanted, x.low, g)
        result = f if low == x.low and high == x.high else store.node(x.symbol, low, high)
    return store.remember(SUBSETS + wanted, f, g, result)


def minimal(store: Store, f: cython.int) -> int:
    """The terms that contain no other term."""
    x: Node = store.nodes[f]
    if x.symbol == LEAF:
        return f
    result: cython.int = store.cached(MINIMAL, f, 0)
    if result >= 0:
        return result
    low: cython.int = minimal(store, x.low)
    high: cython.int = supersets(store, False, minimal(store, x.high), low)
    return store.remember(MINIMAL, f, 0, store.node(x.symbol, low, high))


def maximal(store: Store, f: cython.int) -> int:
    """The terms inside no other term."""
    x: Node = store.nodes[f]
    if x.symbol == LEAF:
        return f
    result: cython.int = store.cached(MAXIMAL, f, 0)
    if result >= 0:
        return result
    high: cython.int = maximal(store, x.high)
    low: cython.int = subsets(store, False, maximal(store, x.low), high)
    return store.remember(MAXIMAL, f, 0, store.node(x.symbol, low, high))


@cython.ccall
@cython.exceptval(-1, check=False)
def hitting(store: Store, f: cython.int) -> cython.int:
    """The minimal sets that meet every term, at weight 1."""
    x: Node = store.nodes[f]
    if x.symbol == LEAF:
        return ONE if f == ZERO else ZERO
    result: cython.int = store.cached(HITTING, f, 0)
    if result >= 0:
        return result
    low: cython.int = ZERO  # a term of this symbol alone can be met in no other way
    if store.nodes[x.high].symbol != LEAF:
        low = hitting(store, combine(store, Rule.UNION, x.low, x.high))
    high: cython.int = combine(store, Rule.DROP, hitting(store, x.low), low)
    return store.remember(HITTING, f, 0, store.node(x.symbol, low, high))


def by_size(store: Store, relation: cython.int, f: cython.int, size: cython.int) -> int:
    """The terms whose number of symbols stands in `relation` to `size`."""
    x: Node = store.nodes[f]
    if size < 0:
        return f if relation & Outcome.GREATER else ZERO
    if x.symbol == LEAF:
        return f if relation & (Outcome.LESS if size else Outcome.EQUAL) else ZERO
    if size > store.bottom_level - store.level[x.symbol] + 1:  # more than there are symbols left
        return f if relation & Outcome.LESS else ZERO
    result: cython.int = store.cached(BY_SIZE + relation, f, size)
    if result >= 0:
        return result
    high: cython.int = by_size(store, relation, x.high, size - 1)
    low: cython.int = by_size(store, relation, x.low, size)
    result = f if low == x.low and high == x.high else store.node(x.symbol, low, high)
    return store.remember(BY_SIZE + relation, f, size, result)
