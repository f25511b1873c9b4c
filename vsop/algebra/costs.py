"""Bounds on the exact cost of a term, and on any other sum over its symbols."""

import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from vsop.algebra.decimals import exact_decimal, whole_multiples
from vsop.algebra.measured import Measured
from vsop.algebra.names import quote
from vsop.errors import VsopError
from vsop.kernel.ops.cost_bounds import by_cost
from vsop.kernel.ops.termwise import RELATIONS, Rule, combine


def where_cost[V: Measured](value: V, relation: str, bound: Decimal | float | str) -> V:
    """The terms whose cost stands in `relation` to `bound`, with their weights."""
    universe = value.universe
    used = value._symbol_numbers()
    return _bounded(value, {n: universe.cost(universe.names[n]) for n in used}, relation, bound)


def where_sum[V: Measured](
    value: V, weights: Measured, relation: str, bound: Decimal | float | str
) -> V:
    """The terms whose symbols' `weights`, summed, stand in `relation` to `bound`."""
    numbers = value.universe.numbers
    given = {numbers[name]: weight for name, weight in symbol_weights(weights).items()}
    return _bounded(value, given, relation, bound)


def symbol_weights(weights: Measured) -> dict[str, int]:
    """The weights of a sum of single symbols, such as `3 a + 5 b`, by name."""
    found = {}
    for names, weight in weights.ordered_terms():
        if len(names) != 1:
            term = " ".join(map(quote, names)) or "a constant"
            raise VsopError(f"sum takes weighted symbols, such as 3 a + 5 b, but this has {term}")
        found[names[0]] = weight
    return found


def _bounded[V: Measured](
    value: V, numbers: Mapping[int, Decimal | int], relation: str, bound: Decimal | float | str
) -> V:
    costs, unit = whole_multiples(numbers)
    units = Fraction(exact_decimal(bound)) / unit
    whole = math.floor(units)
    if relation in ("<", ">="):
        # As `<=` and `>`, these need half as many intervals of budgets.
        relation, whole = "<=" if relation == "<" else ">", math.ceil(units) - 1
    elif relation in ("==", "!=") and whole != units:
        return (
            value if relation == "!=" else value._apply(combine, Rule.DROP, value.root, value.root)
        )
    return value._apply(by_cost, value.root, RELATIONS[relation], costs, whole)
