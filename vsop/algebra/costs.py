"""Bounds on the exact cost of a term."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction

from vsop.algebra.decimals import exact_decimal, whole_multiples
from vsop.algebra.value import Relation, Value, relation_code
from vsop.kernel.costs import by_cost


def where_cost(value: Value, relation: Relation, bound: Decimal | float | str) -> Value:
    """The terms whose cost stands in `relation` to `bound`, with their weights."""
    universe = value.universe
    relation_code(relation)
    used = value.diagram().symbols()
    costs, unit = whole_multiples({n: universe.cost(universe.names[n]) for n in used})
    units = Fraction(exact_decimal(bound)) / unit
    whole = math.floor(units)
    if relation in ("<", ">="):
        # As `<=` and `>`, these need half as many intervals of budgets.
        relation, whole = "<=" if relation == "<" else ">", math.ceil(units) - 1
    elif relation in ("==", "!=") and whole != units:
        return value if relation == "!=" else universe.value(0)
    root = universe.manager.apply(by_cost, value.root, relation_code(relation), costs, whole)
    return Value(universe, root)
