"""The filters of a value: each keeps some of its terms, with their weights."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Literal, Self

from vsop.algebra.measured import Measured
from vsop.errors import VsopError
from vsop.kernel.ops import containment, filters, termwise
from vsop.kernel.ops.termwise import RELATIONS, Rule
from vsop.limits import MAX_SYMBOLS

if TYPE_CHECKING:
    from decimal import Decimal

type Relation = Literal["<", "<=", "==", "!=", ">=", ">"]


def relation_code(relation: str) -> int:
    """The kernel's code for a comparison."""
    if relation not in RELATIONS:
        raise VsopError(f"{relation!r} is not a comparison", f"use one of {' '.join(RELATIONS)}")
    return RELATIONS[relation]


class Filterable(Measured):
    """The part of a `Value` that chooses among its terms."""

    __slots__ = ()

    def _combine(self, rule: int, other: Self | int) -> Self:
        return self._apply(termwise.combine, rule, self.root, self._root(other))

    def unweighted(self) -> Self:
        """The terms at weight 1."""
        return self._apply(termwise.plain, self.root)

    def where_weight(self, relation: Relation, weight: int) -> Self:
        """The terms whose weight stands in `relation` to `weight`."""
        rule = Rule.FILTER + relation_code(relation)
        return self._apply(termwise.with_weight, rule, self.root, operator.index(weight))

    def where_size(self, relation: Relation, size: int) -> Self:
        """The terms whose number of symbols stands in `relation` to `size`."""
        size = max(-1, min(operator.index(size), MAX_SYMBOLS + 1))
        return self._apply(filters.by_size, relation_code(relation), self.root, size)

    def where_cost(self, relation: Relation, bound: Decimal | float | str) -> Self:
        """The terms whose symbols' costs, summed exactly, stand in `relation` to `bound`."""
        from vsop.algebra.costs import where_cost

        relation_code(relation)
        return where_cost(self, relation, bound)

    def permit_sym(self, size: int) -> Self:
        """The terms of at most `size` symbols; a negative size counts as 0."""
        return self.where_size("<=", max(size, 0))

    def keep(self, other: Self | int) -> Self:
        """The terms that `other` has too."""
        return self._combine(Rule.KEEP, other)

    def without(self, other: Self | int) -> Self:
        """The terms that `other` lacks."""
        return self._combine(Rule.DROP, other)

    def restrict(self, other: Self | int) -> Self:
        """The terms that contain some term of `other`."""
        return self._apply(filters.supersets, True, self.root, self._root(other))

    def non_sup(self, other: Self | int) -> Self:
        """The terms that contain no term of `other`."""
        return self._apply(filters.supersets, False, self.root, self._root(other))

    def permit(self, other: Self | int) -> Self:
        """The terms inside some term of `other`."""
        return self._apply(containment.inside, True, self.root, self._root(other))

    def non_sub(self, other: Self | int) -> Self:
        """The terms inside no term of `other`."""
        return self._apply(containment.inside, False, self.root, self._root(other))

    def minimal(self) -> Self:
        """The terms that contain no other term."""
        return self._apply(filters.minimal, self.root)

    def maximal(self) -> Self:
        """The terms inside no other term."""
        return self._apply(containment.outermost, self.root)
