"""A value read as a polynomial in its symbols, and the shares and chances that follow."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import reduce

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.names import quote
from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.kernel.ops.measures import polynomial

EXACT = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)
PRECISE = Context(36, Emin=MIN_EMIN, Emax=MAX_EMAX)  # rounds far below what a float can show


def density(value: Value) -> Fraction:
    """The share of all sets of declared symbols that are terms. Groups are not looked at."""
    return Fraction(value.count(), 1 << len(value.universe))


def substitute(value: Value, numbers: Mapping[str, Decimal | float] | None = None) -> Decimal:
    """The exact sum, over the terms, of the weight times the numbers of the symbols.

    A symbol that is not in `numbers` stands for its cost.
    """
    universe = value.universe
    points = {universe.numbers[name]: universe.cost(name) for name in value.support()}
    points |= {universe.number(name): exact_decimal(x) for name, x in (numbers or {}).items()}
    total: Decimal = universe.manager.query(polynomial, value.root, points, EXACT)
    return EXACT.plus(total)  # which turns -0 into 0


def probability(value: Value, chances: Mapping[str, Decimal | float]) -> float:
    """The chance that a random set is a term, if it holds each symbol with an independent chance.

    Every symbol in use needs a chance. Other symbols that have none are never in the set.
    """
    universe = value.universe
    for name in value.support():
        if name not in chances:
            raise VsopError(f"{quote(name)} has no chance", "give one for every symbol in use")
    odds: dict[int, Decimal] = {}
    misses = [Decimal(1)]
    certain = []
    for name, given in chances.items():
        if not 0 <= float(given) <= 1:
            raise VsopError(f"the chance of {quote(name)} is {given}, not between 0 and 1")
        chance = Decimal(float(given))
        if chance == 1:
            certain.append(name)
        else:
            misses.append(PRECISE.subtract(1, chance))
        odds[universe.number(name)] = chance if chance == 1 else PRECISE.divide(chance, misses[-1])
    possible = value.unweighted().restrict(universe.from_sets([certain]))
    total = universe.manager.query(polynomial, possible.root, odds, PRECISE)
    return float(reduce(PRECISE.multiply, misses, total))
