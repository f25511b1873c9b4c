"""The quotient of two values, of which at least one is held as digits."""

from __future__ import annotations

import cython

from vsop.kernel.digits.arithmetic import Either, as_digits, divided, least, number_of, trimmed
from vsop.kernel.ops import filters, products, terms
from vsop.kernel.store.manager import Digits

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store

_Pair = tuple[Digits, Digits]  # a dividend and a divisor


def quotient(store: Store, f: Either, g: Either) -> Digits:
    """As `products.quotient`: both are split on the divisor's symbols, until it is a number."""
    whole = (as_digits(store, f), as_digits(store, g))
    known: dict[_Pair, Digits] = {}
    waiting = [whole]  # in place of a recursion, whose frames would be large
    while waiting:
        store.step()
        pair = waiting.pop()
        found = _step(store, pair[0], pair[1], known)
        if isinstance(found, Digits):
            known[pair] = found
        else:
            waiting += [pair, found]
    return known[whole]


def _step(store: Store, f: Digits, g: Digits, known: dict[_Pair, Digits]) -> Digits | _Pair:
    """The quotient; or a pair whose quotient must be known first."""
    if not f or f == g:
        return Digits([ONE] if f else [])
    symbol = _top_symbol(store, g)
    if symbol == LEAF:
        divisor = number_of([int(digit != ZERO) for digit in g])
        return f if divisor == 1 else divided(store, f, divisor)
    offers = []
    for pair in zip(_split(store, f, symbol), _split(store, g, symbol), strict=True):
        if pair[1]:
            if not known.get(pair):
                return known.get(pair, pair)
            offers.append(known[pair])
    low, high = offers[0], offers[len(offers) - 1]
    return high if low == high else least(store, high, low)


def _top_symbol(store: Store, f: Digits) -> int:
    top: cython.int = LEAF
    digit: cython.int
    for digit in f:
        symbol: cython.int = store.nodes[digit].symbol
        if store.level[symbol] < store.level[top]:
            top = symbol
    return top


def _split(store: Store, f: Digits, symbol: int) -> tuple[Digits, Digits]:
    """The terms without a symbol; and those with it, which lose it."""
    alone = terms.term(store, [symbol], 1, False)
    return (
        trimmed([filters.supersets(store, False, digit, alone) for digit in f]),
        trimmed([products.quotient(store, digit, alone) for digit in f]),
    )
