"""Exact decimal numbers, for costs and thresholds."""

import math
from collections.abc import Iterable, Mapping
from decimal import MAX_PREC, Decimal, InvalidOperation, localcontext
from fractions import Fraction

from vsop.errors import VsopError
from vsop.limits import MAX_DECIMAL_DIGITS


def exact_decimal(number: Decimal | float | str) -> Decimal:
    """A finite decimal. A float counts as the decimal that it prints as."""
    try:
        exact = Decimal(number if isinstance(number, int) else str(number))
    except InvalidOperation:
        exact = Decimal("NaN")
    if not exact.is_finite():
        raise VsopError(f"{number} is not a number")
    if max(exact.adjusted(), -int(exact.as_tuple().exponent)) > MAX_DECIMAL_DIGITS:
        raise VsopError(f"a decimal may have {MAX_DECIMAL_DIGITS} digits on each side of the point")
    return exact or exact.copy_abs()  # -0.0 would print with its sign


def whole_multiples(numbers: Mapping[int, Decimal | float]) -> tuple[dict[int, int], Fraction]:
    """Some numbers as integers, and the greatest unit of which they are exactly those multiples."""
    ratios = {number: number.as_integer_ratio() for number in set(numbers.values())}
    scale = math.lcm(*(below for _, below in ratios.values()))
    scaled = {number: above * (scale // below) for number, (above, below) in ratios.items()}
    unit = math.gcd(*scaled.values()) or 1
    return {key: scaled[number] // unit for key, number in numbers.items()}, Fraction(unit, scale)


def exact_sum(numbers: Iterable[Decimal]) -> Decimal:
    """A sum that is never rounded."""
    with localcontext(prec=MAX_PREC):
        return sum(numbers, Decimal(0))
