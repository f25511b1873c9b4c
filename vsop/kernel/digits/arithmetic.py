"""Arithmetic on digits in base -2, as in Minato's VSOP (2005). No sign needs to be stored.

Digit `k` is the family of the terms whose weight has a 1 there, and counts `(-2)**k`. Sums and
products are first made in *columns*, which count the same but may have any small weights, and are
then carried, as on paper.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import zip_longest

import cython

from vsop.errors import VsopError
from vsop.kernel.ops.classes import digits_of
from vsop.kernel.ops.measures import weight_range
from vsop.kernel.ops.termwise import (
    Outcome,
    Rule,
    broadcast,
    combine,
    negabinary,
    plain,
    total,
    with_weight,
)
from vsop.kernel.store.manager import Digits
from vsop.limits import MAX_WEIGHT_BITS

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import ONE, ZERO, Store
else:
    from vsop.kernel.store.store import ONE, ZERO, Store

Either = Digits | int  # a value as digits, or as the node of a diagram with weights in its leaves
LARGEST_IN_COLUMN = 16
LARGEST_SHORT_DIVISOR = 1 << 12


def number_of(digits: Iterable[int]) -> int:
    """What a measure that is linear in the weights comes to, from that of each digit."""
    return reduce(lambda high, digit: digit - 2 * high, list(digits)[::-1], 0)


def places_of(store: Store, f: int) -> int:
    """How many digits the weights in the leaves of `f` need."""
    return max([negabinary(weight).bit_length() for weight in weight_range(store, f)])


def as_digits(store: Store, f: Either) -> Digits:
    """The digits of a value in either form."""
    return f if isinstance(f, Digits) else Digits(digits_of(store, f))


def as_leaves(store: Store, f: Either) -> int:
    """A value in either form, with its weights in its leaves."""
    if not isinstance(f, Digits):
        return f
    scaled = []
    unit: int = 1
    for digit in f:
        scaled.append(broadcast(store, Rule.MULTIPLY, digit, store.leaf(unit)) if digit else ZERO)
        unit *= -2
    return total(store, scaled)


def terms_of(store: Store, f: Either) -> int:
    """The terms at weight 1."""
    if not isinstance(f, Digits):
        return plain(store, f)
    terms = ZERO
    for digit in f:
        terms = combine(store, Rule.UNION, terms, digit)
    return terms


def columns_of(store: Store, f: Either) -> Sequence[int]:
    """A value as columns. One with small weights is a single column as it is."""
    if not isinstance(f, Digits) and max(map(abs, weight_range(store, f))) <= LARGEST_IN_COLUMN:
        return [f]
    return as_digits(store, f)


def carried(store: Store, columns: Sequence[int]) -> Digits:
    """The digits of some columns: each keeps its weights' last digits, and passes on the rest."""
    digits: list[int] = []
    carry = ZERO
    while carry != ZERO or len(digits) < len(columns):
        if len(digits) < len(columns):
            carry = combine(store, Rule.ADD, carry, columns[len(digits)])
        digits.append(broadcast(store, Rule.DIGIT, carry, ZERO))
        carry = broadcast(store, Rule.CARRY, carry, ONE)
    return trimmed(digits)


def trimmed(digits: list[int]) -> Digits:
    """Some digits without their leading zeros, so that equal values have equal digits."""
    while digits and digits[len(digits) - 1] == ZERO:
        digits.pop()
    if len(digits) > MAX_WEIGHT_BITS + 2:
        raise VsopError(f"a weight is past the limit of {MAX_WEIGHT_BITS:,} bits")
    return Digits(digits)


def added(store: Store, addends: Iterable[Either]) -> Digits:
    """The sum of many values, carried once."""
    columns = zip_longest(*[columns_of(store, f) for f in addends], fillvalue=ZERO)
    return carried(store, [total(store, list(column)) for column in columns])


def subtracted(store: Store, f: Either, g: Either) -> Digits:
    """`f - g`."""
    pairs = zip_longest(columns_of(store, f), columns_of(store, g), fillvalue=ZERO)
    return carried(store, [combine(store, Rule.SUBTRACT, left, right) for left, right in pairs])


def multiplied(store: Store, times: Callable[..., int], f: Either, g: Either) -> Digits:
    """Long multiplication, for a product or a meet: `times` multiplies two columns."""
    left, right = columns_of(store, f), columns_of(store, g)
    columns: list[list[int]] = [[] for _ in range(len(left) + len(right))]
    filled = [(place, column) for place, column in enumerate(right) if column != ZERO]
    for place, column in enumerate(left):
        for shift, other in filled if column != ZERO else ():
            store.step()
            columns[place + shift].append(times(store, column, other))
    return carried(store, [total(store, column) for column in columns])


def spread(store: Store, terms: int, weight: int) -> Digits:
    """Some plain terms, each at this weight."""
    bits = bin(negabinary(weight))[:1:-1]
    return trimmed([terms if bit == "1" else ZERO for bit in bits])


def masked(store: Store, rule: int, f: Either, terms: int) -> Digits:
    """With `KEEP`, the terms of `f` that are among `terms`; with `DROP`, the others."""
    return trimmed([combine(store, rule, digit, terms) for digit in as_digits(store, f)])


def selected(store: Store, terms: int, f: Either, g: Either) -> Digits:
    """The weights of `f` on these terms, and those of `g` on all others."""
    inside, outside = masked(store, Rule.KEEP, f, terms), masked(store, Rule.DROP, g, terms)
    pairs = zip_longest(inside, outside, fillvalue=ZERO)
    return trimmed([combine(store, Rule.UNION, left, right) for left, right in pairs])


def by_sign(store: Store, f: Digits) -> tuple[int, int]:
    """The terms of positive weight, and those of negative. The leading digit decides."""
    signs = [ZERO, ZERO]
    for place, digit in enumerate(f):
        own, other = place & 1, 1 - (place & 1)
        signs[own] = combine(store, Rule.UNION, signs[own], digit)
        signs[other] = combine(store, Rule.DROP, signs[other], digit)
    return signs[0], signs[1]


def compared(store: Store, relation: int, f: Either, g: Either) -> int:
    """The terms of either value whose two weights stand in a relation."""
    greater, less = by_sign(store, subtracted(store, f, g))
    found = ZERO
    if relation & Outcome.EQUAL:
        different = combine(store, Rule.UNION, greater, less)
        found = combine(store, Rule.DROP, terms_of(store, f), different)
    if relation & Outcome.GREATER:
        found = combine(store, Rule.UNION, found, greater)
    return combine(store, Rule.UNION, found, less) if relation & Outcome.LESS else found


def extreme(store: Store, f: Digits, greatest: bool) -> int:
    """The greatest or the least weight of a term, settled digit by digit from the top."""
    candidates = terms_of(store, f)
    weight: int = 0
    for place in range(len(f) - 1, -1, -1):
        wanted = greatest == (place % 2 == 0)
        better = combine(store, Rule.KEEP if wanted else Rule.DROP, candidates, f[place])
        weight = -2 * weight + (wanted == (better != ZERO))
        candidates = better or candidates
    return weight


def magnitudes(store: Store, f: Digits) -> tuple[Digits, int]:
    """The value with all its weights made positive, and the terms of those that were not."""
    negative = by_sign(store, f)[1]
    return selected(store, negative, subtracted(store, ZERO, f), f), negative


def divided(store: Store, f: Digits, divisor: int) -> Digits:
    """Each weight divided by a number, toward zero."""
    if not f:
        return f
    if abs(divisor) <= LARGEST_SHORT_DIVISOR:
        return _short_division(store, f, divisor)
    return _long_division(store, f, divisor)


def _short_division(store: Store, f: Digits, divisor: int) -> Digits:
    """From the top digit down, with remainders that are few enough to be leaves."""
    size, columns, rest = abs(divisor), [], ZERO
    for digit in f[::-1]:
        rest = combine(store, Rule.ADD, with_weight(store, Rule.MULTIPLY, rest, -2), digit)
        # Rounding down leaves a remainder that depends on the digits so far, not on their signs.
        column = with_weight(store, Rule.FLOOR, rest, size)
        rest = combine(store, Rule.SUBTRACT, rest, with_weight(store, Rule.MULTIPLY, column, size))
        columns.append(column)
    rounded_away = combine(store, Rule.KEEP, by_sign(store, f)[1], rest)
    columns = [combine(store, Rule.ADD, columns.pop(), rounded_away), *columns[::-1]]
    return carried(store, [with_weight(store, Rule.MULTIPLY, c, size // divisor) for c in columns])


def _long_division(store: Store, f: Digits, divisor: int) -> Digits:
    """Takes the divisor times each power of two from all the weights that it fits in."""
    rest, negative = magnitudes(store, f)
    terms, parts = terms_of(store, f), []
    unit = 1 << (extreme(store, rest, True) // abs(divisor)).bit_length()
    while unit := unit >> 1:
        less = subtracted(store, rest, spread(store, terms, unit * abs(divisor)))
        fits = combine(store, Rule.DROP, terms, by_sign(store, less)[1])
        rest = selected(store, fits, less, rest)
        parts.append(spread(store, fits, unit if divisor > 0 else -unit))
    quotient = added(store, parts)
    return selected(store, negative, subtracted(store, ZERO, quotient), quotient)


def least(store: Store, f: Digits, g: Digits) -> Digits:
    """For each term of both values, the weight of smaller magnitude; that of `g` on a tie."""
    smaller = compared(store, Outcome.LESS, magnitudes(store, f)[0], magnitudes(store, g)[0])
    return selected(store, smaller, f, g)
