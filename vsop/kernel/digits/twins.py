"""For each operation that has one, its twin for values that are held as digits.

A twin takes the same arguments, with any value in either form. An operation without a twin gets
its values with their weights put back in leaves.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import cython

from vsop.kernel.counting.numbering import Numbering
from vsop.kernel.digits import arithmetic
from vsop.kernel.digits.arithmetic import Either, as_digits, as_leaves, masked, number_of, terms_of
from vsop.kernel.digits.division import quotient
from vsop.kernel.digits.places import DigitNumbering
from vsop.kernel.mining.patterns import mine
from vsop.kernel.ops import containment, cost_bounds, filters, measures, products, terms, termwise
from vsop.kernel.ops.termwise import Outcome, Rule
from vsop.kernel.store import diagram, manager
from vsop.kernel.store.manager import Digits

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import ZERO, Store
else:
    from vsop.kernel.store.store import ZERO, Store

Operation = Callable[..., Any]


def _weightless(operation: Operation, store: Store, *arguments: Any) -> Any:
    """An operation that looks at no weight."""
    return operation(store, *[terms_of(store, a) if type(a) is Digits else a for a in arguments])


def _filter(operation: Operation, place: int, store: Store, *arguments: Any) -> Either:
    """An operation that chooses among the terms of the argument at `place`."""
    chosen: int = _weightless(operation, store, *arguments)
    f = arguments[place]
    return masked(store, Rule.KEEP, f, chosen) if type(f) is Digits else chosen


def _linear(operation: Operation, store: Store, f: Either, *arguments: Any) -> Digits:
    """An operation that moves terms, and adds the weights of those that meet."""
    columns = arithmetic.columns_of(store, f)
    return arithmetic.carried(store, [operation(store, column, *arguments) for column in columns])


def _combine(store: Store, rule: int, f: Either, g: Either) -> Either:
    if rule == Rule.ADD:
        return arithmetic.added(store, [f, g])
    if rule == Rule.SUBTRACT:
        return arithmetic.subtracted(store, f, g)
    if rule in (Rule.KEEP, Rule.DROP):
        return _filter(termwise.combine, 1, store, rule, f, g)
    if rule >= Rule.FILTER:
        return masked(store, Rule.KEEP, f, arithmetic.compared(store, rule - Rule.FILTER, f, g))
    if rule >= Rule.COMPARE:
        return arithmetic.compared(store, rule - Rule.COMPARE, f, g)
    return termwise.combine(store, rule, as_leaves(store, f), as_leaves(store, g))


def _with_weight(store: Store, rule: int, f: Digits, weight: int) -> Either:
    if rule == Rule.DIGIT:
        return f[weight] if weight < len(f) else ZERO
    if rule == Rule.MULTIPLY:
        return _product(store, f, store.leaf(weight))
    return _combine(store, rule, f, arithmetic.spread(store, terms_of(store, f), weight))


def _select(store: Store, condition: Either, f: Either, g: Either) -> Digits:
    chosen = terms_of(store, condition)
    return arithmetic.selected(store, chosen, f, g)


def _product(store: Store, f: Either, g: Either) -> Digits:
    return arithmetic.multiplied(store, products.product, f, g)


def _product_of(store: Store, factors: list[Either]) -> Either:
    return reduce(partial(_product, store), factors)


def _remainder(store: Store, f: Either, divisors: list[Either]) -> Either:
    for g in divisors:
        f = arithmetic.subtracted(store, f, _product(store, quotient(store, f, g), g))
    return f


def _summed(store: Store, f: Digits, weighted: bool) -> int:
    if not weighted:
        return measures.summed(store, terms_of(store, f), False)
    return number_of([measures.summed(store, digit, False) for digit in f])


def _symbol_sums(store: Store, f: Digits, weighted: bool) -> dict[int, int]:
    counts = measures.symbol_sums(store, terms_of(store, f), False)
    if not weighted:
        return counts
    sums = [measures.symbol_sums(store, digit, False) for digit in f]
    return {symbol: number_of([digit.get(symbol, 0) for digit in sums]) for symbol in counts}


def _weight_range(store: Store, f: Digits) -> tuple[int, int]:
    return arithmetic.extreme(store, f, False), arithmetic.extreme(store, f, True)


def _weight_of(store: Store, f: Digits, symbols: list[int]) -> int:
    return number_of([terms.weight_of(store, digit, symbols) for digit in f])


def _fingerprint(store: Store, f: Digits) -> int:
    return number_of([measures.fingerprint(store, digit) for digit in f]) % measures.MODULUS


def _polynomial(store: Store, f: Digits, points: dict[int, Any], context: Any) -> Any:
    result = context.create_decimal(0)
    for digit in f[::-1]:
        result = context.fma(result, -2, measures.polynomial(store, digit, points, context))
    return result


def _stored(store: Store, f: Digits) -> diagram.Diagram:
    return diagram.flatten_digits(store, terms_of(store, f), f)


def _numbering(store: Store, f: Digits, labels: Any, weighted: bool) -> Any:
    """Unweighted, it only numbers the terms: their weights have to be looked up."""
    if weighted:
        return DigitNumbering(store, f, labels)
    return Numbering(store, terms_of(store, f), labels, False)


def _heavier(store: Store, f: Digits, weight: int) -> int:
    """The terms whose weight is above this one."""
    bound = arithmetic.spread(store, terms_of(store, f), weight)
    return arithmetic.compared(store, Outcome.GREATER, f, bound)


def _supports(store: Store, f: Digits, enough: int | None) -> Digits:
    """Symbol by symbol, each set gives its weight to that without it, counting up to `enough`."""
    for symbol in sorted(
        diagram.flatten(store, f).symbols(), key=store.symbol_levels().__getitem__
    ):
        f = arithmetic.added(store, [f, quotient(store, f, terms.term(store, [symbol], 1, False))])
        if enough is not None:
            full = _heavier(store, f, enough)
            f = _select(store, full, arithmetic.spread(store, full, enough), f)
    return f


def _mine(
    store: Store, f: Digits, least: int, kind: str, counted: bool, max_size: int | None
) -> Either:
    """From the supports of all sets. Which of them are closed depends on no weight."""
    if (lightest := arithmetic.extreme(store, f, False)) < 0:
        return mine(store, store.leaf(lightest), least, kind, counted, max_size)  # which refuses it
    supports = _supports(store, f, None if counted else max(least, 1))
    found = _heavier(store, supports, max(least, 1) - 1)
    if kind == "maximal":
        found = containment.outermost(store, found)
    elif kind == "closed":
        closed = mine(store, terms_of(store, f), 1, kind, False, None)
        found = termwise.combine(store, Rule.KEEP, closed, found)
    if max_size is not None:
        found = filters.by_size(store, Outcome.LESS, found, max_size + 1)
    return masked(store, Rule.KEEP, supports, terms_of(store, found)) if counted else found


def _identical(store: Store, f: Either, g: Either) -> bool:
    return terms_of(store, f) == terms_of(store, g) and as_digits(store, f) == as_digits(store, g)


TWINS: dict[Operation, Operation] = {
    termwise.combine: _combine,
    termwise.with_weight: _with_weight,
    termwise.plain: terms_of,
    termwise.select: _select,
    termwise.total: arithmetic.added,
    products.product: _product,
    products.product_of: _product_of,
    products.meet: lambda store, f, g: arithmetic.multiplied(store, products.meet, f, g),
    products.quotient: quotient,
    products.remainder: _remainder,
    measures.summed: _summed,
    measures.symbol_sums: _symbol_sums,
    measures.weight_range: _weight_range,
    measures.fingerprint: _fingerprint,
    measures.polynomial: _polynomial,
    terms.weight_of: _weight_of,
    terms.change: partial(_linear, terms.change),
    terms.ignore: partial(_linear, terms.ignore),
    diagram.stored: _stored,
    Numbering: _numbering,
    mine: _mine,
    manager.identical: _identical,
    filters.minimal: partial(_filter, filters.minimal, 0),
    containment.outermost: partial(_filter, containment.outermost, 0),
    cost_bounds.by_cost: partial(_filter, cost_bounds.by_cost, 0),
    filters.by_size: partial(_filter, filters.by_size, 1),
    filters.supersets: partial(_filter, filters.supersets, 1),
    containment.inside: partial(_filter, containment.inside, 1),
    termwise.as_sets: partial(_weightless, termwise.as_sets),
    products.join: partial(_weightless, products.join),
    products.delta: partial(_weightless, products.delta),
    filters.hitting: partial(_weightless, filters.hitting),
    terms.is_constant: partial(_weightless, terms.is_constant),
}
