"""The item sets that set one class of records apart from another."""

import math
import operator
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from vsop.algebra.value import Universe, Value
from vsop.data.items import Items, item_names
from vsop.data.schema import schema_of
from vsop.errors import VsopError
from vsop.kernel.mining.contrast_sets import ORDERS, find_contrasts
from vsop.kernel.mining.record_table import record_totals
from vsop.limits import MAX_CONTRAST_RECORDS, MAX_PATTERN_ROWS
from vsop.mining.descriptions import described
from vsop.mining.thresholds import Share, checked_sizes, count_text, exact_share, least_count
from vsop.results.table import Chart, Table

COLUMNS = ("items", "wanted", "others", "growth", "wracc", "p")
_MOST_NAMED = 3  # in the notes on sets that were left out


def contrast(
    toward: Value,
    against: Value,
    *,
    min_support: Share = 1,
    min_size: int = 0,
    max_size: int | None = 4,
    top: int | None = 20,
    by: Literal["wracc", "growth", "p"] = "wracc",
    alpha: Share = "5%",
    gain: float | Decimal = 1.2,
    ignore: Items = (),
    all: bool = False,
    names: tuple[str, str] = ("wanted", "others"),
) -> Table:
    """The item sets that are most typical of one class: `items wanted others growth wracc p`.

    `wanted` and `others` count the records of each class that hold the items. `growth` is the
    ratio of those shares, `wracc` the weighted relative accuracy, and `p` that of Fisher's exact
    test, one-sided and uncorrected. The search is exact. The value is the sets, at weight 1.

    A set is listed only if it is significant after Tarone's correction for the search: among all
    records, and among those of each of its subsets, on which it must also `gain`. Of sets that
    just the same records hold, only one is listed.

    Args:
        toward: The wanted records, weighted by how often each occurs.
        against: The other records.
        min_support: The fewest wanted records: a count, or a share of them such as `"2%"`.
        min_size: The fewest items.
        max_size: The most items.
        top: The most rows.
        by: The order. Ties go by `wracc` or else `growth`, and then to the smaller set.
        alpha: The greatest chance that any listed set is a false finding.
        gain: How many times the `growth` of each of its subsets a set needs.
        ignore: Items or columns to take out of every record first.
        all: Lists the best sets, significant or not.
        names: What the title and the chart call the two classes.
    """
    if toward is None or against is None:  # as a load without classes gives them
        raise VsopError("there are no classes to contrast", "load with class_column and want")
    universe = toward.universe
    against = universe.value(against)
    if ignored := universe.from_sets([name] for name in item_names(universe, ignore)):
        toward, against = toward.ignore(ignored), against.ignore(ignored)
    level = None if all else float(exact_share(alpha, "alpha"))
    _check_options(level, by, top)
    diagram = universe.flatten([toward, against])
    totals = tuple(universe.manager.query(record_totals, diagram))
    _check_totals(totals)
    least = least_count(min_support, toward)
    room = MAX_PATTERN_ROWS + 1 if top is None else min(top, MAX_PATTERN_ROWS + 1)
    job = (
        min(least, totals[0] + 1),
        checked_sizes(min_size, max_size),
        room,
        by,
        level,
        float(gain),
    )
    found, tests = universe.manager.query(find_contrasts, diagram, *job)
    if len(found) > MAX_PATTERN_ROWS:
        raise VsopError(f"a table lists at most {MAX_PATTERN_ROWS:,} sets", "lower top")
    rows = [
        (_items(universe, symbols), wanted, others, *_measures(wanted, others, *totals), p)
        for symbols, wanted, others, p, _ in found
    ]
    bar = "" if level is None else f"p ≤ {Decimal(level) / tests:.1e}"
    first, second = (f"{name} ({total:,})" for name, total in zip(names, totals, strict=True))
    title = f"Commoner in {first} than in {second}{bar and ', at '}{bar}:"
    notes = [_twins(universe, row[0], row[-1]) for row in found if row[-1]][:_MOST_NAMED]
    if toward == against:
        notes.append("toward and against are the same records; name both classes")
    elif not rows and top != 0:
        notes.append(
            f"no such set of items is in {count_text(least)} or more of the wanted records"
            if all or least > totals[0]
            else f"no set is significant: allowing for the search, that takes {bar}; "
            "add all to see the best sets anyway"
        )
    notes += _unset_flags(toward, against)
    table = Table(COLUMNS, rows, universe.from_sets(row[0] for row in rows), title, notes)
    chart = Chart(("items",), COLUMNS[1:3], kind="paired", totals=totals, legend=names)
    return described(table, universe, chart)


def _check_options(level: float | None, by: str, top: int | None) -> None:
    if level == 0:
        raise VsopError("alpha must be above 0%")
    if by not in ORDERS:
        raise VsopError(f"there is no measure {by}", f"use one of {', '.join(ORDERS)}")
    if operator.index(top or 0) < 0:
        raise VsopError("top cannot be negative")


def _check_totals(totals: Iterable[int]) -> None:
    for clause, total in zip(("toward", "against"), totals, strict=True):
        if not total:
            raise VsopError(f"there are no records to contrast: {clause} is empty")
        if total > MAX_CONTRAST_RECORDS:
            limit = f"the limit is {MAX_CONTRAST_RECORDS:,}"
            raise VsopError(f"{clause} has {count_text(total)} records, and {limit}")


def _items(universe: Universe, symbols: Iterable[int]) -> tuple[str, ...]:
    return universe.in_order([universe.names[symbol] for symbol in symbols])


def _twins(universe: Universe, listed: list[int], twins: list[list[int]]) -> str:
    """The note on the sets that a listed one stands for."""
    own, *same = (
        " ".join(map(universe.spell, _items(universe, symbols)))
        for symbols in (listed, *twins[:_MOST_NAMED])
    )
    more = f" and {len(twins) - len(same):,} more" * (len(twins) > len(same))
    return f"the records with {own} are just those with {', '.join(same)}{more}"


def _unset_flags(toward: Value, against: Value) -> list[str]:
    """A note if a table has one-hot columns among others, since their 0 is no item to be found."""
    universe = toward.universe
    if not (flags := schema_of(universe).flags):
        return []
    held = {*toward.support(), *against.support()}
    if not (own := universe.in_order(held & flags)) or not any(map(universe.group, held)):
        return []
    columns = " ".join(f'"{name}"' for name in own[:_MOST_NAMED]) + " ..." * bool(own[_MOST_NAMED:])
    return [f"the 0 of a one-hot column is not searched; for that, load with categories {columns}"]


def _measures(wanted: int, others: int, all_wanted: int, all_others: int) -> tuple[float, float]:
    growth = wanted * all_others / (others * all_wanted) if others else math.inf
    return growth, (wanted * all_others - others * all_wanted) / (all_wanted + all_others) ** 2
