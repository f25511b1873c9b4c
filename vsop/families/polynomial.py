"""A value read as a polynomial in its symbols, and the counts, shares and chances that follow."""

from collections.abc import Iterable, Mapping
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import reduce

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.names import quote
from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.kernel.counting.sizes import size_counts
from vsop.kernel.ops.measures import polynomial
from vsop.results.table import Table

type Chance = Decimal | Fraction | float

EXACT = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)
PRECISE = Context(36, Emin=MIN_EMIN, Emax=MAX_EMAX)  # rounds far below what a float can show


def sizes(value: Value) -> Table:
    """How many terms there are of each size, whatever their weights, as `size count`."""
    counts = value.universe.manager.query(size_counts, value.unweighted().root)
    return Table(("size", "count"), counts.items())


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


def probability(
    value: Value,
    chances: Mapping[str, Chance] | Chance | None = None,
    *,
    over: Value | Iterable[str] | None = None,
) -> float:
    """The chance that a random set is a term, if it holds each symbol with an independent chance.

    Args:
        value: The terms, whatever their weights.
        chances: By name, for every symbol in use; or one for all; or by default their costs.
        over: The symbols that are drawn: by default those in use, and those in `chances`.
    """
    universe = value.universe
    used = value.support()
    if over is not None:
        drawn = dict.fromkeys(over.support() if isinstance(over, Value) else over)
        if missing := [name for name in used if name not in drawn]:
            raise VsopError(f"over leaves out {quote(missing[0])}, which the value uses")
    else:
        drawn = dict.fromkeys([*used, *(chances if isinstance(chances, Mapping) else ())])
    if not isinstance(chances, Mapping):
        if chances is not None and not 0 <= float(chances) <= 1:
            raise VsopError(f"a chance is between 0 and 1, not {float(chances):g}")
        chances = {name: universe.cost(name) if chances is None else chances for name in drawn}
    if missing := [name for name in drawn if name not in chances]:
        raise VsopError(f"{quote(missing[0])} has no chance", "give one for every symbol in use")
    return _probability(value, {name: chances[name] for name in drawn})


def _probability(value: Value, chances: Mapping[str, Chance]) -> float:
    """The chance of the empty set, times the value at each symbol's odds."""
    universe = value.universe
    odds: dict[int, Decimal] = {}
    misses = [Decimal(1)]
    certain = []
    for name, given in chances.items():
        if not 0 <= float(given) <= 1:
            raise VsopError(f"the chance of {quote(name)} is {given}, not between 0 and 1")
        chance = Decimal(repr(float(given)))
        if chance == 1:
            certain.append(name)
        else:
            misses.append(PRECISE.subtract(1, chance))
        odds[universe.number(name)] = chance if chance == 1 else PRECISE.divide(chance, misses[-1])
    possible = value.unweighted().restrict(universe.from_sets([certain]))
    total = universe.manager.query(polynomial, possible.root, odds, PRECISE)
    return float(reduce(PRECISE.multiply, misses, total))
