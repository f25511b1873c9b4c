"""Bounds on the exact cost of a term."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

from vsop.algebra.decimals import exact_decimal, whole_multiples
from vsop.algebra.measured import Measured
from vsop.kernel.ops.cost_bounds import by_cost
from vsop.kernel.ops.termwise import RELATIONS, Rule, combine

V = TypeVar("V", bound=Measured)


def where_cost(value: V, relation: str, bound: Decimal | float | str) -> V:
    """The terms whose cost stands in `relation` to `bound`, with their weights."""
    universe = value.universe
    used = value.diagram().symbols()
    costs, unit = whole_multiples({n: universe.cost(universe.names[n]) for n in used})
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
