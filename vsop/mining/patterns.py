"""Frequent patterns and association rules, as tables."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.names import integer_text
from vsop.algebra.value import Value
from vsop.errors import VsopError, suggestion
from vsop.kernel.mining.rules import MEASURES, find_rules
from vsop.limits import MAX_PATTERN_ROWS, MAX_RULE_PATTERNS, MAX_SYMBOLS
from vsop.results.table import Table

Share: TypeAlias = int | float | Decimal | Fraction | str

_FEWER = "raise min, or bound the size"


def frequent_patterns(
    baskets: Value,
    min_support: Share,
    *,
    closed: bool = False,
    maximal: bool = False,
    min_size: int = 0,
    max_size: int | None = None,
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
    """
    if closed and maximal:
        raise VsopError("give closed or maximal, not both", "every maximal pattern is closed")
    kind = "closed" if closed else "maximal" if maximal else "all"
    found = baskets.frequent(_least_count(baskets, min_support), kind, max_size=max_size)
    return found.where_size(">=", min_size) if min_size else found


def patterns(
    baskets: Value,
    min_support: Share,
    *,
    closed: bool = False,
    maximal: bool = False,
    min_size: int = 0,
    max_size: int | None = None,
) -> Table:
    """`frequent_patterns` as a table of `items count support`: commonest first, then shortest."""
    found = frequent_patterns(
        baskets, min_support, closed=closed, maximal=maximal, min_size=min_size, max_size=max_size
    )
    if (count := found.count()) > MAX_PATTERN_ROWS:
        raise VsopError(
            f"there are {_grouped(count)} patterns, and a table lists at most {MAX_PATTERN_ROWS:,}",
            f"{_FEWER}, or ask for closed or maximal ones; P = patterns ... stores them unlisted",
        )
    total = baskets.total_val()
    rows = [(items, weight, weight / total) for items, weight in found.ordered_terms()]
    rows.sort(key=lambda row: len(row[0]))
    rows.sort(key=operator.itemgetter(1), reverse=True)
    notes = [] if any(row[0] for row in rows) else [_nothing("set of items", baskets, min_support)]
    return Table(("items", "count", "support"), rows, found, notes=notes)


def rules(
    baskets: Value,
    min_support: Share,
    min_confidence: Share = "60%",
    *,
    top: int | None = None,
    by: str = "lift",
    at_least: Mapping[str, float | Decimal] | None = None,
    measures: Iterable[str] = (),
    max_size: int | None = None,
    max_then: int | None = None,
) -> Table:
    """Rules that baskets with some items hold others too: `if then count support confidence lift`.

    The measures are `support`, `confidence`, `lift`, `leverage`, `conviction`, `zhangs_metric`,
    `jaccard`, `certainty`, `kulczynski`, `if_support` and `then_support`.

    Args:
        baskets: Each is weighted by how often it occurs.
        min_support: Of both sides together, as for `frequent_patterns`.
        min_confidence: The least share of the baskets with `if` that have `then`; exact.
        top: Only the first rules.
        by: The measure that orders the rules, greatest first. Ties go by confidence, then by
            count, then to the rule of fewer items.
        at_least: The least value of some measures, as in `{"lift": 1.2}`.
        measures: More columns.
        max_size: At most this many items on both sides together.
        max_then: At most this many in `then`.
    """
    confidence = _share(min_confidence, "confidence")
    extra = [measures] if isinstance(measures, str) else measures
    names = list(dict.fromkeys(["support", "confidence", "lift", *extra]))
    kinds, order = [_measure(name) for name in names], _measure(by)
    floors = {_measure(name): float(floor) for name, floor in (at_least or {}).items()}
    if any(operator.index(number or 0) < 0 for number in (top, max_then)):
        raise VsopError("top and max_then cannot be negative")
    found = frequent_patterns(baskets, min_support, max_size=max_size)
    if (count := found.count()) > MAX_RULE_PATTERNS:
        raise VsopError(
            f"there are {_grouped(count)} patterns, and rules are drawn from at most "
            f"{MAX_RULE_PATTERNS:,}",
            _FEWER,
        )
    count, rows = baskets.universe.manager.query(
        find_rules,
        found.root,
        confidence.as_integer_ratio(),
        floors,
        order,
        None if top is None or top > MAX_PATTERN_ROWS else top,
        MAX_SYMBOLS if max_then is None else min(max_then, MAX_SYMBOLS),
        MAX_PATTERN_ROWS,
        baskets.universe.names,
        kinds,
    )
    if count and not rows:
        raise VsopError(
            f"there are {count:,}{' or more' * (count >= 10 * MAX_PATTERN_ROWS)} rules, "
            f"and a table lists at most {MAX_PATTERN_ROWS:,}",
            f"add top 100, raise the confidence, {_FEWER}",
        )
    notes = []
    if not rows and top != 0:
        if found.where_size(">=", 2):
            wanted = " and ".join([f"confidence {float(100 * confidence):g}%", *(at_least or {})])
            notes.append(f"no rule with enough support has the {wanted} asked for")
        else:
            notes.append(_nothing("pair of items", baskets, min_support))
    return Table(("if", "then", "count", *names), rows, notes=notes)


def _share(number: Share, clause: str) -> Fraction:
    if isinstance(number, str) and number.endswith("%"):
        share = Fraction(exact_decimal(number[:-1])) / 100
    else:
        share = number if isinstance(number, Fraction) else Fraction(exact_decimal(number))
    if not 0 <= share <= 1:
        counted = "a whole number of baskets, or " * (clause == "min")
        raise VsopError(
            f"{clause} must be {counted}a share from 0% to 100%",
            f"a percentage needs its sign, as in {clause} 60%",
        )
    return share


def _least_count(baskets: Value, min_support: Share) -> int:
    if isinstance(min_support, float | Decimal | Fraction | str):
        return math.ceil(_share(min_support, "min") * baskets.total_val())
    if operator.index(min_support) < 0:
        raise VsopError("min cannot be negative")
    return min_support


def _measure(name: str) -> int:
    if name not in MEASURES:
        hint = suggestion(name, MEASURES) or f"use one of {', '.join(MEASURES)}"
        raise VsopError(f"there is no measure {name}", hint)
    return MEASURES.index(name)


def _grouped(count: int) -> str:
    return f"{count:,}" if count.bit_length() < 200 else f"about 10^{math.log10(count):.0f}"


def _nothing(what: str, baskets: Value, min_support: Share) -> str:
    least = integer_text(max(_least_count(baskets, min_support), 1))
    return f"no {what} was found in {least} or more of {integer_text(baskets.total_val())} baskets"
