"""The patterns that the rules of one question are drawn from, without mining the others."""

import math
from collections.abc import Sequence

from vsop.algebra.value import Value
from vsop.kernel.mining.supports import cells_to_list, free_sets, with_supports
from vsop.kernel.store.store import SMALL_BITS
from vsop.limits import MAX_RULE_PATTERNS
from vsop.mining.patterns import seeds_in
from vsop.mining.thresholds import check_positive

MOST_SEEDS = 32  # that are each mined on their own
MOST_COUNTED = 2_000_000  # sets, past which mining shares work that counting each would repeat
MOST_CELLS_PER_NODE = 1024  # of baskets that can be listed


def rule_patterns(
    baskets: Value,
    least: int,
    max_size: int | None,
    groups: Sequence[Sequence[str]],
    sides: Sequence[Sequence[str]],
    general_of: Sequence[str] | None,
) -> Value:
    """The frequent patterns that could make a rule, and all their subsets, weighted by count.

    Args:
        baskets: Of positive weights.
        least: The least count.
        max_size: The most items.
        groups: A rule holds an item of each; no two of them share one.
        sides: One side of a rule holds an item of each.
        general_of: The items of right sides, if no redundant rule is wanted.
    """
    universe = baskets.universe
    holding = baskets
    for names in (*groups, *sides):
        holding = holding.restrict(universe.from_sets([name] for name in names))
    anchors = _anchors(groups, sides)
    if holding == baskets and not anchors:
        found = baskets.frequent(least, max_size=max_size)
    else:
        check_positive(baskets)
        sets = _subsets_of_rules(holding, least, max_size, anchors)
        if general_of is None and sets.count() > MAX_RULE_PATTERNS:
            return sets  # too many to be of use, so they need no counts
        found = _counted(sets, baskets, least, max_size)
    return found if general_of is None else _general(found, general_of)


def _anchors(
    groups: Sequence[Sequence[str]], sides: Sequence[Sequence[str]]
) -> list[Sequence[str]]:
    """Some of these, with no item in common, and with few ways to take one item from each."""
    anchors: list[Sequence[str]] = []
    for names in sorted((*groups, *sides), key=len):
        ways = len(names) * math.prod(map(len, anchors))
        if ways <= MOST_SEEDS and all(map(set(names).isdisjoint, anchors)):
            anchors.append(names)
    return anchors


def _subsets_of_rules(
    holding: Value, least: int, max_size: int | None, anchors: Sequence[Sequence[str]]
) -> Value:
    sets = holding.universe.value(0)
    room = None if max_size is None else max_size - len(anchors)
    if room is None or room >= 0:
        for seed, rest in seeds_in(holding, anchors, least):
            sets |= rest.frequent(least, counted=False, max_size=room).join(seed.subsets())
    return sets


def _counted(sets: Value, baskets: Value, least: int, max_size: int | None) -> Value:
    """The sets, weighted by their counts in all the baskets."""
    universe = baskets.universe
    manager = universe.manager
    if (
        sets.count() <= MOST_COUNTED
        and baskets.total_val().bit_length() <= SMALL_BITS
        and manager.query(cells_to_list, baskets.root) <= MOST_CELLS_PER_NODE * baskets.node_count()
    ):
        return Value(universe, manager.apply(with_supports, sets.root, baskets.root))
    unused = baskets.items().without(sets)
    return baskets.ignore(unused).frequent(least, max_size=max_size).keep(sets)


def _general(found: Value, then: Sequence[str]) -> Value:
    """Without the patterns whose left side must have an item that changes no count."""
    universe = found.universe
    free = Value(universe, universe.manager.apply(free_sets, found.root))
    # A single item has no more general rule, even if it is in every basket.
    lefts = free | found.where_size("==", 1)
    return found.keep(lefts.join(universe.from_sets([name] for name in then).subsets()))
