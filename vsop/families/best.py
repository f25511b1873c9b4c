"""The best terms of a value, and random ones. The value is never listed."""

import math
import numbers
import operator
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from itertools import islice, repeat
from random import Random
from typing import Any, Literal, NamedTuple

from vsop.algebra.costs import symbol_weights
from vsop.algebra.decimals import exact_sum, whole_multiples
from vsop.algebra.names import quote
from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.kernel.counting.numbering import Numbering
from vsop.kernel.ops.k_best import BestTerms
from vsop.limits import MAX_RANKED_TERMS
from vsop.results.table import Table

type Score = int | float | Decimal
type Measure = Literal["weight", "cost", "size"] | Mapping[str, Score] | Value
type Drawn = tuple[tuple[str, ...], int]
_LARGEST_BATCH = 1 << 16
_FIRST_PART = 16


class Ranked(NamedTuple):
    """A term's names from the top, its weight, and its score."""

    items: tuple[str, ...]
    weight: int
    score: Score


def ranked(
    value: Value, by: Measure = "weight", *, lowest: bool = False, last_first: bool = False
) -> Iterator[Ranked]:
    """All terms, lazily, from the best down. Sums are exact, unless some score is a float.

    Args:
        value: The terms.
        by: A term scores its weight, the sum of its symbols' costs, its number of symbols, or
            the sum of some scores by name, where a name that is left out scores 0. A value such as
            `3 * a + 5 * b` gives those scores too.
        lowest: The least score is the best, not the greatest.
        last_first: Of terms that tie, the last in print order comes first, not the first.
    """
    if isinstance(by, Value):
        by = symbol_weights(value.universe.value(by))
    rank = _ranked_in_digits if value.is_in_digits() else _ranked_in_leaves
    return rank(value, by, lowest, last_first)


def _ranked_in_digits(
    value: Value, by: Measure, lowest: bool, last_first: bool
) -> Iterator[Ranked]:
    """Only a few of the weights at a time are put back in leaves."""
    if by != "weight":
        terms = _ranked_in_leaves(value.unweighted(), by, lowest, last_first)
        yield from (term._replace(weight=value[term.items]) for term in terms)
        return
    count = _FIRST_PART
    while value:
        part = value.keep(_heaviest(value, count, lowest))
        yield from _ranked_in_leaves(part, by, lowest, last_first)
        value, count = value.without(part), _FIRST_PART * count


def _heaviest(value: Value, count: int, lowest: bool) -> Value:
    """So many terms of greatest or least weight, and all that tie with them, digit by digit."""
    chosen, undecided = value.universe.value(0), value.unweighted()
    for place, digit in reversed(list(enumerate(value.digits()))):
        negative = place % 2 == 1
        better = undecided.keep(digit) if negative == lowest else undecided.without(digit)
        if (chosen + better).count() >= count:
            undecided = better
        else:
            chosen, undecided = chosen + better, undecided - better
    return chosen + undecided


def _ranked_in_leaves(
    value: Value, by: Measure, lowest: bool, last_first: bool
) -> Iterator[Ranked]:
    universe = value.universe
    with universe.manager.lock:
        diagram = value.diagram()
        used = {number: universe.names[number] for number in diagram.symbols()}
        scores: dict[str, Any] = {}
        if by == "cost":
            scores = {name: universe.cost(name) for name in used.values()}
        elif by == "size":
            scores = dict.fromkeys(used.values(), 1)
        elif isinstance(by, Mapping):
            scores = {name: _checked(name, by.get(name, 0)) for name in used.values()}
        elif by != "weight":
            raise VsopError(f"cannot rank by {by!r}", "use weight, cost, size, or scores by name")
        kinds = set(map(type, scores.values()))
        keys = {universe.numbers[name]: score for name, score in scores.items()}
        total: Callable[[Any], Score] = sum
        if float in kinds:
            keys, total = {number: float(score) for number, score in keys.items()}, math.fsum
            if math.isinf(2 * sum(map(abs, keys.values()))):
                raise VsopError("the scores are too large to add as floats")
        elif Decimal in kinds or by == "cost":
            keys, total = whole_multiples(keys)[0], exact_sum
        keys[0] = int(by == "weight")
        signed = keys if lowest else {number: -score for number, score in keys.items()}
        terms = universe.manager.query(BestTerms, diagram, used, signed, last_first)
    if by == "weight":
        return (Ranked(items, weight, weight) for items, weight in terms)
    return (Ranked(items, weight, total(map(scores.get, items))) for items, weight in terms)


def _checked(name: str, score: Any) -> Score:
    if type(score) is float and math.isfinite(score):  # abstract classes are slow to test for
        return score
    if isinstance(score, numbers.Integral):
        return int(score)
    if not isinstance(score, numbers.Real | Decimal) or not math.isfinite(score):
        raise VsopError(f"the score of {quote(name)} is {score!r}, not a finite number")
    return score if isinstance(score, Decimal) else float(score)


def best(
    value: Value,
    count: int = 1,
    by: Measure = "weight",
    *,
    lowest: bool = False,
    last_first: bool = False,
) -> Table:
    """The first `count` terms of `ranked`, as `rank items score`. Its value has their weights."""
    terms = islice(ranked(value, by, lowest=lowest, last_first=last_first), _rows(value, count))
    rows, weights = [], {}
    for rank, (items, weight, score) in enumerate(terms, 1):
        rows.append((rank, items, score))
        weights[items] = weight
    found = value.universe.from_sets(weights)
    return Table(("rank", "items", "score"), rows, found, notes=_shortfall(len(rows), count))


def shuffled(
    value: Value, seed: int | None = None, *, by: Literal["weight"] | None = None
) -> Iterator[Drawn]:
    """All terms and their weights, lazily, in an order drawn uniformly from all orders.

    By weight, each next term is drawn from those that are left, in proportion to its weight.
    """
    if by is None and value.is_in_digits():
        return ((items, value[items]) for items, _ in shuffled(value.unweighted(), seed))
    if by is None:
        numbering = _numbering(value, weighted=False)
        return _terms_at(value, numbering, _permutation(numbering.count(), Random(seed)))
    if by != "weight":
        raise VsopError(f"cannot draw by {by!r}", "only by weight")
    if value.min_val() < 0:
        raise VsopError("a negative weight is no chance", "first take: where weight > 0")
    return _by_weight(value, Random(seed))


def _numbering(value: Value, weighted: bool) -> Numbering:
    return value.universe.manager.query(Numbering, value.root, value.universe.names, weighted)


def _terms_at(value: Value, numbering: Numbering, places: Iterator[int]) -> Iterator[Drawn]:
    size = 1
    while batch := list(islice(places, size)):
        terms = value.universe.manager.query(numbering.terms_at, batch)
        yield from map(terms.__getitem__, batch)
        size = min(2 * size, _LARGEST_BATCH)


def _by_weight(value: Value, random: Random) -> Iterator[Drawn]:
    """Draws again on meeting a term twice, until half of the weight has gone; then starts anew."""
    while value:
        numbering = _numbering(value, weighted=True)
        total = left = numbering.count()
        drawn: set[tuple[str, ...]] = set()
        for items, weight in _terms_at(value, numbering, map(random.randrange, repeat(total))):
            if items not in drawn:
                drawn.add(items)
                yield items, weight
                left -= weight
                if 2 * left < total:
                    break
        value = value.without(value.universe.from_sets(drawn))


def _permutation(count: int, random: Random) -> Iterator[int]:
    """The Fisher-Yates shuffle, keeping only the places that have changed."""
    moved: dict[int, int] = {}
    for last in range(count - 1, -1, -1):
        place = random.randrange(last + 1)
        yield moved.get(place, place)
        moved[place] = moved.pop(last, last)


def sample(
    value: Value, count: int = 1, seed: int | None = None, *, by: Literal["weight"] | None = None
) -> Table:
    """The first `count` terms of `shuffled`, all different, as `items weight`."""
    rows = list(islice(shuffled(value, seed, by=by), _rows(value, count)))
    found = value.universe.from_sets(dict(rows))
    return Table(("items", "weight"), rows, found, notes=_shortfall(len(rows), count))


def _rows(value: Value, count: int) -> int:
    if operator.index(count) < 0:
        raise VsopError(f"cannot give {count} terms")
    if count > MAX_RANKED_TERMS and value.count() > MAX_RANKED_TERMS:
        raise VsopError(f"that is more than the limit of {MAX_RANKED_TERMS:,} terms in one table")
    return min(count, MAX_RANKED_TERMS)


def _shortfall(found: int, wanted: int) -> list[str]:
    if found == wanted:
        return []
    amount = {0: "no terms", 1: "only 1 term"}.get(found, f"only {found:,} terms")
    return [f"the value has {amount}"]
