"""Frequent patterns, as a value or as a table."""

import operator
from collections.abc import Iterable, Sequence

from vsop.algebra.value import PatternKind, Universe, Value
from vsop.data.items import Items, item_names
from vsop.errors import VsopError
from vsop.limits import MAX_PATTERN_ROWS
from vsop.mining.descriptions import described
from vsop.mining.thresholds import (
    Share,
    check_positive,
    checked_sizes,
    count_text,
    least_count,
    universe_of,
)
from vsop.results.table import Chart, Table

FEWER = "raise min, or bound the size"


def frequent_patterns(
    baskets: Value,
    min_support: Share,
    *,
    closed: bool = False,
    maximal: bool = False,
    min_size: int = 0,
    max_size: int | None = None,
    containing: Items = (),
) -> Value:
    """The item sets that enough baskets hold, weighted by that count. They are never listed.

    The empty set, which every basket holds, is a pattern like any other.

    Args:
        baskets: Each is weighted by how often it occurs.
        min_support: An integer is a count. Any other number, or text such as `"0.5%"`, is an
            exact share of the baskets.
        closed: Only the patterns that are inside no other of equal count.
        maximal: Only those inside no other.
        min_size: Leaves out those of fewer items.
        max_size: Leaves out those of more items.
        containing: Only those that hold all these items; of a column's values, any one.
    """
    if closed and maximal:
        raise VsopError("give closed or maximal, not both", "every maximal pattern is closed")
    kind: PatternKind = "closed" if closed else "maximal" if maximal else "all"
    universe = universe_of(baskets)
    fewest, most = checked_sizes(min_size, max_size)
    least = least_count(min_support, baskets)

    def mined(part: Value, taken: int) -> Value:
        # A short basket holds no long pattern, so it changes no count that is asked for.
        long = part.where_size(">=", fewest - taken) if fewest > taken else part
        found = long.frequent(least, kind, max_size=None if max_size is None else most - taken)
        return found.where_size(">=", fewest - taken) if fewest > taken else found

    if not (required := rival_groups(universe, containing)):
        return mined(baskets, 0)
    check_positive(baskets)
    # Whatever holds a pattern with these items holds them too, so only their baskets matter.
    seeds = seeds_in(baskets, required, least) if len(required) <= most else []
    return universe.sum(mined(rest, len(required)).change(seed) for seed, rest in seeds)


def patterns(
    baskets: Value,
    min_support: Share,
    *,
    closed: bool = False,
    maximal: bool = False,
    min_size: int = 0,
    max_size: int | None = None,
    containing: Items = (),
) -> Table:
    """`frequent_patterns` as a table of `items count support`: commonest first, then shortest."""
    found = frequent_patterns(
        baskets,
        min_support,
        closed=closed,
        maximal=maximal,
        min_size=min_size,
        max_size=max_size,
        containing=containing,
    )
    if (count := found.count()) > MAX_PATTERN_ROWS:
        raise VsopError(
            f"there are {count_text(count)} patterns, "
            f"and a table lists at most {MAX_PATTERN_ROWS:,}",
            f"{FEWER}, or ask for closed or maximal ones; P = patterns ... stores them unlisted",
        )
    total = baskets.total_val()
    rows = [(items, weight, weight / total) for items, weight in found.ordered_terms()]
    rows.sort(key=lambda row: len(row[0]))
    rows.sort(key=operator.itemgetter(1), reverse=True)
    table = Table(("items", "count", "support"), rows, found)
    if not any(row[0] for row in rows):
        what = "such set of items" if containing or min_size > 1 else "set of items"
        table.notes.append(nothing_found(what, baskets, min_support))
    return described(table, baskets.universe, Chart(("items",), ("count",)))


def rival_groups(universe: Universe, items: Items) -> list[list[str]]:
    """Some items, with those that exclude each other in one list."""
    groups: dict[object, list[str]] = {}
    for name in dict.fromkeys(item_names(universe, items)):
        group = universe.group(name)
        groups.setdefault((name,) if group is None else group, []).append(name)
    return list(groups.values())


def seeds_in(
    baskets: Value, groups: Sequence[Iterable[str]], least: int
) -> list[tuple[Value, Value]]:
    """Each frequent set of one item from every group, with the rest of the baskets that hold it."""
    universe = universe_of(baskets)
    seeds: list[tuple[list[str], Value]] = [([], baskets)]
    for group in groups:
        seeds = [
            ([*names, name], rest)
            for names, part in seeds
            for name in group
            if (rest := part / universe.term([name])).total_val() >= least
        ]
    return [(universe.from_sets([names]), rest) for names, rest in seeds]


def nothing_found(what: str, baskets: Value, min_support: Share) -> str:
    """The note of an empty table."""
    least, total = least_count(min_support, baskets), baskets.total_val()
    return f"no {what} was found in {count_text(least)} or more of {count_text(total)} baskets"
