"""Association rules, as a table."""

import operator
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Literal

from vsop.algebra.value import Value
from vsop.data.items import Items, item_names
from vsop.errors import VsopError, suggestion
from vsop.kernel.mining.rule_measures import MEASURES
from vsop.kernel.mining.rules import RuleQuestion, find_rules
from vsop.limits import MAX_PATTERN_ROWS, MAX_RULE_PATTERNS, MAX_SYMBOLS
from vsop.mining.descriptions import described
from vsop.mining.patterns import FEWER, nothing_found, rival_groups
from vsop.mining.rule_patterns import rule_patterns
from vsop.mining.thresholds import (
    Share,
    checked_sizes,
    count_text,
    exact_share,
    least_count,
    universe_of,
)
from vsop.results.table import Chart, Table

type Measure = Literal[
    "support",
    "confidence",
    "lift",
    "leverage",
    "conviction",
    "zhangs_metric",
    "jaccard",
    "certainty",
    "kulczynski",
    "if_support",
    "then_support",
]
_MOST_PANELS = 5
_SHOWN: tuple[Measure, ...] = ("support", "confidence", "lift")


def rules(
    baskets: Value,
    min_support: Share,
    min_confidence: Share = "60%",
    *,
    top: int | None = None,
    by: Measure = "lift",
    at_least: Mapping[Measure, float | Decimal] | None = None,
    measures: Iterable[Measure] | Measure = (),
    min_size: int = 0,
    max_size: int | None = None,
    max_then: int | None = None,
    given: Items | None = None,
    then: Items | None = None,
    containing: Items = (),
    nonredundant: bool = False,
    chart: Literal["scatter", "network", "bars"] | None = None,
) -> Table:
    """Rules that baskets with some items hold others too: `if then count support confidence lift`.

    Args:
        baskets: Each is weighted by how often it occurs.
        min_support: Of both sides together, as for `frequent_patterns`.
        min_confidence: The least share of the baskets with `if` that have `then`; exact.
        top: Only the first rules.
        by: The measure that orders the rules, greatest first. Ties go by confidence, then by
            count, then to the rule of fewer items.
        at_least: The least value of some measures, as in `{"lift": 1.2}`.
        measures: More columns.
        min_size: At least this many items on both sides together.
        max_size: At most this many.
        max_then: At most this many in `then`.
        given: The `if` side holds one of these items, or a value of one of these columns.
        then: The `then` side is among these.
        containing: The two sides together hold all of these; of a column's values, any one.
        nonredundant: Leaves out a rule if one with only some of its `if` items has the same
            `then` and no less confidence, whether or not that one is asked for.
        chart: How `write_table` draws it; by default as a scatter plot above a network.
    """
    universe = universe_of(baskets)
    confidence = exact_share(min_confidence, "confidence")
    names = list(dict.fromkeys([*_SHOWN, *([measures] if isinstance(measures, str) else measures)]))
    kinds = [_measure(name) for name in names]
    if any(operator.index(number or 0) < 0 for number in (top, max_then)):
        raise VsopError("top and max_then cannot be negative")
    if chart not in (None, "scatter", "network", "bars"):
        raise VsopError(f"there is no chart {chart}", "use scatter, network or bars")
    left, right = (None if side is None else item_names(universe, side) for side in (given, then))
    groups = rival_groups(universe, containing)

    def numbers(items: Iterable[str] | None) -> list[int] | None:
        return None if items is None else [universe.number(name) for name in items]

    question = RuleQuestion(
        confidence=confidence.as_integer_ratio(),
        floors={_measure(name): float(floor) for name, floor in (at_least or {}).items()},
        by=_measure(by),
        min_size=checked_sizes(min_size, max_size)[0],
        max_then=MAX_SYMBOLS if max_then is None else min(max_then, MAX_SYMBOLS),
        given=numbers(left),
        then=numbers(right),
        containing=[numbers(group) or [] for group in groups],
        nonredundant=nonredundant,
    )
    least = least_count(min_support, baskets)
    sides = [side for side in (left, right) if side is not None]
    found = rule_patterns(baskets, least, max_size, groups, sides, right if nonredundant else None)
    table = Table(("if", "then", "count", *names), _rows(found, question, top, kinds))
    if not table.rows and top != 0:
        such = "such " * bool(groups or sides or min_size > 2)
        if found.where_size(">=", max(question.min_size, 2)):
            wanted = " and ".join([f"confidence {float(100 * confidence):g}%", *(at_least or {})])
            table.notes.append(f"no {such}rule with enough support has the {wanted} asked for")
        else:
            table.notes.append(
                nothing_found(f"{such}{'set' if such else 'pair'} of items", baskets, min_support)
            )
    drawn = names[:_MOST_PANELS] if chart == "bars" else _SHOWN
    return described(table, universe, Chart(("if", "then"), tuple(drawn), kind=chart or "rules"))


def _rows(
    found: Value, question: RuleQuestion, top: int | None, kinds: list[int]
) -> list[tuple[object, ...]]:
    if not found:
        return []
    if (count := found.count()) > MAX_RULE_PATTERNS:
        raise VsopError(
            f"there are {count_text(count)} patterns, and rules are drawn from at most "
            f"{MAX_RULE_PATTERNS:,}",
            FEWER,
        )
    top = None if top is None or top > MAX_PATTERN_ROWS else top
    names = found.universe.names
    count, rows = found.universe.manager.query(
        find_rules, found.root, question, top, MAX_PATTERN_ROWS, names, kinds
    )
    if count and not rows:
        raise VsopError(
            f"there are {count:,}{' or more' * (count >= 10 * MAX_PATTERN_ROWS)} rules, "
            f"and a table lists at most {MAX_PATTERN_ROWS:,}",
            f"add top 100, raise the confidence, {FEWER}",
        )
    return rows


def _measure(name: str) -> int:
    if name not in MEASURES:
        hint = suggestion(name, MEASURES) or f"use one of {', '.join(MEASURES)}"
        raise VsopError(f"there is no measure {name}", hint)
    return MEASURES.index(name)
