"""What the two classes say of each answer of `recommend`."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from vsop.errors import VsopError

if TYPE_CHECKING:
    from vsop.algebra.value import Value
    from vsop.recommendation.changes import Names

LEVEL = 0.05  # of the one-sided binomial test of each answer


class Evidence:
    """Counts the records that equal a result, and tests their share of wanted ones."""

    COLUMNS = ("wanted", "others", "significant")

    def __init__(self, wanted: Value, others: Value) -> None:
        self._classes = wanted, others
        self._known: dict[Names, tuple[int, int, bool]] = {}

    @cached_property
    def base_rate(self) -> float:
        """The share of all records that are wanted."""
        if any(value and value.min_val() < 0 for value in self._classes):
            raise VsopError("a class has a negative weight", "weights must count records")
        wanted, others = (value.total_val() for value in self._classes)
        return wanted / (wanted + others or 1)

    def cells(self, result: Names) -> tuple[int, int, bool]:
        """A row's cells under `COLUMNS`."""
        if result not in self._known:
            from scipy.special import betainc

            wanted, others = (value[result] for value in self._classes)
            # The chance of so many wanted records or more, at the base rate.
            is_above = wanted > 0 and betainc(wanted, others + 1, self.base_rate) < LEVEL
            self._known[result] = wanted, others, bool(is_above)
        return self._known[result]

    def note(self) -> str:
        """What the columns mean."""
        return (
            f"significant: more often wanted than the {self.base_rate:.0%} of all records, "
            f"at p < {LEVEL}"
        )
