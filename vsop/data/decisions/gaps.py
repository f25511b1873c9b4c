"""Which words stand for a missing value, and which spellings for the same value."""

from collections.abc import Collection, Sequence
from itertools import filterfalse

import numpy as np

from vsop.data.column import Column, fold
from vsop.data.report import Report
from vsop.data.wording import counted, listed, quoted

NOT_AVAILABLE = frozenset(
    ["?", "-", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "nat", "\\n"]
)
"""How programs write a gap among numbers, in lower case."""

_NEVER_VALUES = frozenset(["?", "\\N"])
_NEVER_KEYS = frozenset(["NULL", "null", "NaN", "nan", "N/A", "n/a", "#N/A", "<NA>", "NA"])


def _is_mark(value: str) -> bool:
    return len(value) < 5 and value.casefold() in NOT_AVAILABLE


def without_gaps(column: Column, report: Report, is_key: bool = False) -> Column:
    """A column in which `7.0` is `7`, and marks such as `?` are empty.

    `NA` and its like are values too, except among numbers, and in ids and classes (`is_key`).
    """
    marks = list(filter(_is_mark, filterfalse(str.isdigit, column.values)))
    others = [value for value in column.values[:1000] if value not in marks] if marks else []
    marks = [mark for mark in marks if is_key or mark.casefold() != "none"]  # it may mean 0
    has_digits = (any(map(str.isdigit, value if is_key else value[:2])) for value in others)
    if not others or not all(has_digits):
        are_codes = bool(others) and all(len(value) == 2 and value.isupper() for value in others)
        gaps = (
            _NEVER_KEYS - ({"NA"} if are_codes else set()) if is_key and not column.type else set()
        )
        marks = [mark for mark in marks if mark in _NEVER_VALUES or mark in gaps]
    decision = f"{listed(marks)} in {quoted(column.name)}: a gap"
    if marks and report.guess(decision, "programs write gaps so", aloud=False):
        column = column.without(marks)
    plain = column.with_plain_ids()
    decision = f"7.0 is 7 in {quoted(column.name)}"
    is_same = plain is not column and report.guess(decision, "gaps make floats", aloud=False)
    return plain if is_same else column


def without_padding(items: Column, rows: Sequence[Sequence[str]], report: Report) -> Column:
    """Among the items of baskets, `NA` and its like are gaps if a row has them twice."""
    twice = {c for row in rows for c in row if c.casefold() in NOT_AVAILABLE and row.count(c) > 1}
    marks = sorted(twice | {"\\N"}.intersection(items.values))
    is_padding = marks and report.guess(f"took {listed(marks)} for a gap", "it pads the rows")
    return items.without(marks) if is_padding else items


def one_spelling(column: Column, known: Collection[str], report: Report) -> Column:
    """Merges values that differ only in case, under a `known` spelling or else the commonest."""
    keys, settled = list(map(fold, column.values)), {fold(name): name for name in known}
    if not settled and len(set(keys)) == len(keys):
        return column
    best: dict[str, str] = {}
    for index in np.argsort(-column.counts, kind="stable").tolist():
        value, key = column.values[index], keys[index]
        best.setdefault(key, value if value in known else settled.get(key, value))
    spellings = list(map(best.__getitem__, keys))
    changed = [(old, new) for old, new in zip(column.values, spellings, strict=True) if old != new]
    if not changed:
        return column
    old, new = changed[0]
    where = f" in {quoted(column.name)}" if column.name else ""
    merged = f"merged {counted(len(changed), 'spelling')}{where}"
    decision = f"{merged}, such as {quoted(old)} into {quoted(new)}"
    if report.options.ignore_case:
        report.settle(decision, "a clause says so")
        return column.respell(spellings)
    counts = dict(zip(column.values, column.counts.tolist(), strict=True))
    # In codes of a letter or two, case often counts. A slip would be rarer than its right form.
    if max(map(len, keys)) <= 2 and any(0 < counts.get(b, 0) <= 4 * counts[a] for a, b in changed):
        question = f"{quoted(old)} and {quoted(new)}{where} could be one value or two"
        report.doubt(question, "add ignore_case or exact")
    return (
        column.respell(spellings) if report.guess(decision, "only their case differs") else column
    )
