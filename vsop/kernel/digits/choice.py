"""Chooses the form of a value: by trying the other one, on a budget, when this one looks poor.

Leaves are the usual form, and many times quicker. But if each subset of `n` symbols is weighted by
its sum, there are `2**n` leaves, while the digits have about the square root of that many nodes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import cython

from vsop.errors import MemoryLimitError
from vsop.kernel.digits.arithmetic import Either, as_digits, as_leaves, carried, places_of
from vsop.kernel.digits.twins import TWINS, Operation
from vsop.kernel.mining.patterns import mine
from vsop.kernel.ops import products, terms, termwise
from vsop.kernel.ops.measures import weight_range
from vsop.kernel.store.diagram import flatten
from vsop.kernel.store.manager import Digits
from vsop.limits import MAX_UNPACKED_NODES

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import ZERO, Store
else:
    from vsop.kernel.store.store import ZERO, Store

FEW_DIGITS = 8  # so few give at most 256 leaves
FEW_NODES = 1 << 12  # a result that takes no more in leaves goes back to them
LONG_HAND_NODES = 1 << 19  # a long multiplication or division is done in leaves, up to so many
MINED_NODES = 1 << 20  # the same for the value whose patterns are mined
# The nodes that a trial in digits may make, for each that the operation has made in leaves.
# Digits nearly always tame a sum that explodes, and seldom a product of weights.
SUM_ALLOWANCE = 32.0
PRODUCT_ALLOWANCE = 0.25
STEPS_PER_NODE = 64

# The operations that can multiply the leaves, and which of their arguments are values.
_SUMS: dict[Operation, Any] = {
    termwise.combine: slice(1, 3),
    termwise.total: 0,
    terms.ignore: slice(1),
}
_PRODUCTS: dict[Operation, Any] = {
    products.product: slice(2),
    products.product_of: 0,
    products.meet: slice(2),
}


class _SpentError(Exception):
    """A trial has used up its budget."""


def _within(store: Store, nodes: float, steps: float, work: Callable[[], Any]) -> Any:
    """The result of some work; or None if it needs many more nodes or steps than these."""
    usual, most, left = store.on_poll, store.used + nodes, [steps]

    def check() -> None:
        left[0] -= store.poll_interval
        if usual is not None:
            usual()
        if store.used > most or left[0] < 0:
            raise _SpentError(check)

    store.on_poll = check
    try:
        return work()
    except _SpentError as error:
        if error.args[0] is not check:
            raise  # that of a trial around this one
        return None
    finally:
        store.on_poll = usual


def _if_cheap(store: Store, nodes: int, work: Callable[[], Any]) -> Any:
    """Like `_within`, for work in leaves, which must leave room to do it in digits after all."""
    nodes = min(nodes, (store.node_limit() - store.used) // 4)
    return _within(store, nodes, STEPS_PER_NODE * nodes, work) if nodes > 0 else None


def settled(store: Store, f: Any) -> Any:
    """A result in the form that suits it: in leaves, if that is cheap."""
    if type(f) is not Digits:
        return f
    if len(f) <= FEW_DIGITS:
        return as_leaves(store, f)
    leaves = _if_cheap(store, FEW_NODES, partial(as_leaves, store, f))
    return f if leaves is None else leaves


def from_columns(store: Store, columns: list[int]) -> Any:
    """The sum of each column times a power of -2."""
    return settled(store, carried(store, columns))


def in_digits(operation: Operation, store: Store, *arguments: Any) -> Any:
    """Runs an operation, of whose arguments some may be digits."""
    if _is_slow_in_digits(operation, store, arguments):
        work = partial(_in_leaves, operation, store, arguments)
        if (result := _if_cheap(store, LONG_HAND_NODES, work)) is not None:
            return result
    if operation is mine:  # its twin finds every support, however low, so it comes second
        leaves = _if_cheap(store, MINED_NODES, partial(as_leaves, store, arguments[0]))
        if leaves is not None:
            return mine(store, leaves, *arguments[1:])
    if operation in TWINS:
        return settled(store, TWINS[operation](store, *arguments))
    return _in_leaves(operation, store, arguments)


def _is_slow_in_digits(operation: Operation, store: Store, arguments: Sequence[Any]) -> bool:
    """Whether it is a long multiplication or division, with some operand in digits."""
    if operation in (products.product, products.meet, products.quotient):
        values = list(arguments)
    elif operation in (products.product_of, products.remainder):
        values = [*arguments[:-1], *arguments[len(arguments) - 1]]
    else:
        return False
    long = [f for f in values if type(f) is Digits or places_of(store, f) > FEW_DIGITS]
    return len(long) > 1 and Digits in map(type, long)


def _in_leaves(operation: Operation, store: Store, arguments: Sequence[Any]) -> Any:
    return operation(store, *[_unpacked(store, argument) for argument in arguments])


def _unpacked(store: Store, argument: Any) -> Any:
    if type(argument) is list and Digits in map(type, argument):
        return [_unpacked(store, element) for element in argument]
    if type(argument) is not Digits:
        return argument
    work = partial(as_leaves, store, argument)
    if (leaves := _within(store, MAX_UNPACKED_NODES, float("inf"), work)) is None:
        raise MemoryLimitError(
            "this needs a leaf for each distinct weight, and they would take over the limit of "
            f"{MAX_UNPACKED_NODES:,} nodes",
            "narrow the value down with where, or drop its weights with .Terms",
        )
    return leaves


def may_gain(operation: Operation) -> bool:
    """Whether an operation that makes very many leaves might do better in digits."""
    return operation in _SUMS or operation in _PRODUCTS


def trial(operation: Operation, made: int, store: Store, *arguments: Any) -> Either | None:
    """The result of an operation that has made so many nodes in leaves, if digits are better."""
    values = arguments[(_SUMS | _PRODUCTS)[operation]]
    work = partial(in_digits, operation, store, *arguments)
    size = flatten(store, values).size
    result: Either | None
    if 4 * size >= made:  # the growth is gradual, so the operands show which form is better
        result = work() if _are_smaller_as_digits(store, values, size) else None
    else:
        weighted = [f for f in values if _has_weights(store, f)] if operation in _PRODUCTS else []
        nodes = made * (PRODUCT_ALLOWANCE if len(weighted) > 1 else SUM_ALLOWANCE)
        result = _within(store, nodes, STEPS_PER_NODE * nodes, work)
    return result


def _has_weights(store: Store, f: int) -> bool:
    return not terms.is_constant(store, f) and max(map(abs, weight_range(store, f))) > 1


def _are_smaller_as_digits(store: Store, values: Sequence[int], size: int) -> bool:
    """One digit in the middle is enough to rule out weights that follow no rule."""
    places = max([places_of(store, f) for f in values])

    def middle() -> list[int]:
        return [termwise.with_weight(store, termwise.Rule.DIGIT, f, places // 2) for f in values]

    def every() -> list[int]:
        return [digit for f in values for digit in as_digits(store, f)]

    for digits, nodes in [(middle, size / max(places, 1)), (every, size)]:
        roots = _within(store, nodes, 4 * size * places, digits)
        if roots is None or flatten(store, [ZERO, *roots]).size > nodes:
            return False
    return True
