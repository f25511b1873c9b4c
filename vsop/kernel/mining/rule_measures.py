"""How strong an association rule is, from the counts of its baskets."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import cython

if not cython.compiled:
    from vsop.kernel.store.buffers import Floats

    Amount = Any  # compiled, a double or a Python number

MEASURES = (
    *("support", "confidence", "lift", "leverage", "conviction", "zhangs_metric", "jaccard"),
    *("certainty", "kulczynski", "if_support", "then_support"),
)
SUPPORT = cython.declare(cython.int, MEASURES.index("support"))
CONFIDENCE = cython.declare(cython.int, MEASURES.index("confidence"))
LIFT = cython.declare(cython.int, MEASURES.index("lift"))
LEVERAGE = cython.declare(cython.int, MEASURES.index("leverage"))
CONVICTION = cython.declare(cython.int, MEASURES.index("conviction"))
ZHANGS_METRIC = cython.declare(cython.int, MEASURES.index("zhangs_metric"))
JACCARD = cython.declare(cython.int, MEASURES.index("jaccard"))
CERTAINTY = cython.declare(cython.int, MEASURES.index("certainty"))
KULCZYNSKI = cython.declare(cython.int, MEASURES.index("kulczynski"))
IF_SUPPORT = cython.declare(cython.int, MEASURES.index("if_support"))
INFINITY = cython.declare(cython.double, float("inf"))

# For one pattern, these never rise with the count of either side.
FALLING = (SUPPORT, CONFIDENCE, LIFT, LEVERAGE, CONVICTION, JACCARD, KULCZYNSKI)
# From this many baskets on, rounding could change the order of rules, so measures are fractions.
LEAST_EXACT_TOTAL = 1 << 32


@cython.cfunc
@cython.inline
def _measure(kind: cython.int, total: Amount, both: Amount, left: Amount, right: Amount) -> Amount:
    """From the counts of all baskets, of those with the whole rule, and of those with each side.

    Each is one division of whole numbers, so equal ratios give equal results.
    """
    if kind == SUPPORT:
        return both / total
    if kind == CONFIDENCE:
        return both / left
    if kind == LIFT:
        return both * total / (left * right)
    # By how much the sides meet more often than independent ones would, times the total.
    excess: Amount = both * total - left * right
    if kind == LEVERAGE:
        return excess / (total * total)
    if kind == CONVICTION:
        return left * (total - right) / (total * (left - both)) if both != left else INFINITY
    if kind == ZHANGS_METRIC:
        return excess / max(both * (total - left), left * (right - both)) if excess else excess
    if kind == JACCARD:
        return both / (left + right - both)
    if kind == CERTAINTY:
        return excess / (left * (total - right)) if excess else excess
    if kind == KULCZYNSKI:
        return both * (left + right) / (2 * left * right)
    return (left if kind == IF_SUPPORT else right) / total


class RuleMeasures:
    """The measures of rules, whose counts are given by their places in the rising `counts`.

    The last count is that of all baskets. A `kind` is a place in `MEASURES`.
    """

    def __init__(self, counts: list[int]) -> None:
        self.counts = counts
        self.exact = max(counts) >= LEAST_EXACT_TOTAL
        self.amounts = Floats(len(counts))
        if not self.exact:
            for place, count in enumerate(counts):
                self.amounts.data[place] = count
        self.total = self.amounts.data[len(counts) - 1]

    def rounded(
        self, kind: cython.int, both: cython.int, left: cython.int, right: cython.int
    ) -> float:
        """A measure, or an infinity if it is too large for a float."""
        if self.exact:
            fraction = self.fraction(kind, both, left, right)
            try:
                return float(fraction)
            except OverflowError:
                return INFINITY if fraction > 0 else -INFINITY
        amounts: cython.p_double = self.amounts.data
        result: cython.double = _measure(
            kind, self.total, amounts[both], amounts[left], amounts[right]
        )
        return result

    def fraction(
        self, kind: cython.int, both: cython.int, left: cython.int, right: cython.int
    ) -> Any:
        """A measure, exactly."""
        counts = self.counts
        total = counts[len(counts) - 1]
        return _measure(
            kind, Fraction(total), Fraction(counts[both]), Fraction(counts[left]), counts[right]
        )

    def confidence(self, both: cython.int, left: cython.int) -> float:
        """The measure that breaks ties."""
        return self.rounded(CONFIDENCE, both, left, both)

    def is_surer(
        self, both: cython.int, left: cython.int, other_both: cython.int, other_left: cython.int
    ) -> bool:
        """Whether one rule has a greater confidence than another, exactly."""
        own: cython.double = self.confidence(both, left)
        other: cython.double = self.confidence(other_both, other_left)
        if own != other or (left == other_left and both == other_both):
            return own > other
        counts = self.counts
        return counts[both] * counts[other_left] > counts[other_both] * counts[left]
