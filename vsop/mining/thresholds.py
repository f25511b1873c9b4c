"""The numbers that bound a search: shares, least counts and sizes."""

import math
import operator
from decimal import Decimal
from fractions import Fraction
from typing import SupportsIndex

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError
from vsop.kernel.mining.record_table import record_totals
from vsop.limits import MAX_SYMBOLS

type Share = int | float | Decimal | Fraction | str


def exact_share(number: Share, clause: str) -> Fraction:
    """A number from 0 to 1, or text such as `"5%"`. `clause` names it in an error."""
    if isinstance(number, str) and number.endswith("%"):
        share = Fraction(exact_decimal(number[:-1])) / 100
    else:
        share = number if isinstance(number, Fraction) else Fraction(exact_decimal(number))
    if not 0 <= share <= 1:
        counted = "a whole number, or " * (clause == "min")
        raise VsopError(
            f"{clause} must be {counted}a share from 0% to 100%",
            f"a percentage needs its sign, as in {clause} {60 if clause == 'confidence' else 5}%",
        )
    return share


def universe_of(records: object) -> Universe:
    """The universe of what should be a value. Other miners take rows or frames here."""
    if not isinstance(records, Value):
        hint = "pass the .value of load_baskets(frame) or load_table(frame), or use from_one_hot"
        raise VsopError(f"expected a value, not a {type(records).__name__}", hint)
    return records.universe


def check_positive(records: Value) -> None:
    """Refuses negative weights, which a search of only some records might not meet."""
    records.universe.manager.query(record_totals, records.diagram())


def least_count(min_support: Share, records: Value) -> int:
    """The count that a support stands for, at least 1: an integer is one, and others are shares."""
    if not isinstance(min_support, SupportsIndex):
        return max(math.ceil(exact_share(min_support, "min") * records.total_val()), 1)
    if operator.index(min_support) < 0:
        raise VsopError("min cannot be negative")
    return max(operator.index(min_support), 1)


def checked_sizes(min_size: int, max_size: int | None) -> tuple[int, int]:
    """The least and the most items, each small enough for the kernel."""
    least = operator.index(min_size)
    most = max(least, MAX_SYMBOLS) if max_size is None else operator.index(max_size)
    if min(least, most) < 0:
        raise VsopError("a size cannot be negative")
    if least > most:
        raise VsopError(f"the least size, {least}, is above the greatest, {most}")
    return min(least, MAX_SYMBOLS + 1), min(most, MAX_SYMBOLS)


def count_text(count: int) -> str:
    """A count of any size, for a message."""
    return f"{count:,}" if count.bit_length() < 200 else f"about 10^{math.log10(count):.0f}"
