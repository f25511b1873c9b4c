"""Exact decimal numbers, for costs and thresholds."""

from decimal import Decimal, InvalidOperation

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
    return exact
