"""A term by its place in print order, and the place of a term. Places count from 1."""

import operator
import weakref
from collections.abc import Iterable

from vsop.algebra.measured import Measured
from vsop.algebra.names import integer_text, quote
from vsop.errors import VsopError
from vsop.kernel.counting.numbering import Numbering
from vsop.kernel.ops.termwise import plain

# Loops ask one value many times. The last is remembered while it lives and keeps its order.
_last: list[tuple[weakref.ref[Measured], int, Numbering]] = []


def _numbering(value: Measured) -> Numbering:
    manager = value.universe.manager
    with manager.lock:
        for held, rewrites, numbering in _last[:]:
            if held() is value and rewrites == manager.rewrites:
                return numbering
        root = manager.apply(plain, value.root) if value.is_in_digits() else value.root
        numbering = manager.query(Numbering, root, value.universe.names, False)
        _last[:] = [(weakref.ref(value, lambda _: _last.clear()), manager.rewrites, numbering)]
        return numbering


def nth(value: Measured, place: int) -> tuple[str, ...]:
    """The names in the term at a place."""
    numbering, place = _numbering(value), operator.index(place)
    if not 1 <= place <= numbering.count():
        last = integer_text(numbering.count())
        hint = f"places run from 1 to {last}" if value else "the value has no terms"
        raise VsopError(f"there is no term at place {integer_text(place)}", hint)
    [(names, _)] = value.universe.manager.query(numbering.terms_at, [place - 1]).values()
    return tuple(names)


def rank(value: Measured, term: Iterable[str] | Measured) -> int:
    """The place of a term, which the value must have."""
    if isinstance(term, Measured):
        if term.count() != 1:
            raise VsopError(f"expected one term, not {term}")
        term = term.support()
    names = [term] if isinstance(term, str) else list(term)
    place = _numbering(value).place_of(names)
    if place is None:
        raise VsopError(f"the value lacks the term {' '.join(map(quote, names)) or 1}")
    return place + 1
