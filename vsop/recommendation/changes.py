"""What `recommend` and `advise` share: which items may change, and how a change is worded."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from vsop.data.captions import captions
from vsop.data.items import Items, item_names
from vsop.data.schema import schema_of
from vsop.errors import VsopError
from vsop.results.table import Chart, Table

if TYPE_CHECKING:
    from decimal import Decimal

    from vsop.algebra.value import Universe

type Names = tuple[str, ...]

_LONGEST_SHOWN = 10  # items; a longer result would push the other columns off the screen


def protected(
    universe: Universe, keep: Items, allow: Items | None, forbid: Items
) -> tuple[set[str], set[str], set[str] | None]:
    """The items that may not be deleted, those that may not be added, and the only ones that may.

    A column that is kept whole does not change, even in a record that has no value for it.
    """
    kept, barred = set(item_names(universe, keep)), set(item_names(universe, forbid))
    if kept:
        barred.update(*_whole_columns(universe, kept))
    return kept, barred, None if allow is None else set(item_names(universe, allow))


def _whole_columns(universe: Universe, names: set[str]) -> list[Names]:
    keys = {column_of(universe, name) for name in names}
    groups = (universe.groups[key] for key in keys if key)
    return [tuple(names & schema_of(universe).flags), *filter(names.issuperset, groups)]


def check_counts(add: int, delete: int, top: int | None) -> None:
    """Refuses limits that mean nothing."""
    if min(add, delete) < 0:
        raise VsopError("the numbers of additions and deletions cannot be negative")
    if top is not None and top < 1:
        raise VsopError("top must be 1 or more")


def given_cost(universe: Universe, name: str) -> Decimal:
    """The cost of an item that a budget must account for."""
    if name not in universe.costs:
        raise missing_cost(universe, name)
    return universe.costs[name]


def missing_cost(universe: Universe, name: str) -> VsopError:
    """The error for an item that a budget cannot account for."""
    return VsopError(
        f"budget needs the cost of {universe.spell(name)}, which was given none",
        f"give it one, as in: set_cost {universe.spell(name)} to 1.20; or keep or forbid it",
    )


def record_text(universe: Universe, names: Sequence[str]) -> str:
    """A record as it is typed."""
    return " ".join(map(universe.spell, names)) or "1"


def few_text(universe: Universe, names: Collection[str]) -> str:
    """The first few of these items."""
    return record_text(universe, universe.in_order(names)[:5]) + " ..." * (len(names) > 5)


def column_of(universe: Universe, name: str) -> str | None:
    """The table column that an item is a value of."""
    key = universe.group(name)
    return key if isinstance(key, str) else None


def change_text(universe: Universe, added: Sequence[str], deleted: Sequence[str]) -> str:
    """Such as `job: none → clerk; add milk`."""
    swaps: dict[str, tuple[list[str], list[str]]] = {}
    plain: tuple[list[str], list[str]] = [], []
    for side, names in enumerate((deleted, added)):
        for name in names:
            if (column := column_of(universe, name)) is None:
                plain[side].append(name)
            else:
                swaps.setdefault(column, ([], []))[side].append(name.removeprefix(f"{column}="))
    parts = [
        f"{column}: {', '.join(old) or '(none)'} → {', '.join(new) or '(none)'}"
        for column, (old, new) in swaps.items()
    ]
    parts += [
        f"{verb} {', '.join(plain[side])}" for side, verb in ((1, "add"), (0, "del")) if plain[side]
    ]
    return "; ".join(parts)


def displayed(table: Table, universe: Universe, many: bool, chart: Chart) -> Table:
    """A table that starts with `[id] record add del result`, as people read it.

    A single record is left to the title, and an id stands for its record. Changes to table columns
    or to long records are spelt as such, without the result. The chart gets the labels that fit.
    """
    record = table.columns.index("record")
    edits = {row[record + 1 : record + 3] for row in table.rows}
    has_columns = any(column_of(universe, n) for edit in edits for ns in edit for n in ns or ())
    who = table.columns[:many]
    if not has_columns and all(len(row[record]) <= _LONGEST_SHOWN for row in table.rows):
        labels = (*who, "add", "del")
        rows = [row[:many] + row[record + 1 :] for row in table.rows]
        shown = Table(who + table.columns[record + 1 :], rows)
    else:
        labels = (*who, "change")
        text = {edit: change_text(universe, edit[0] or (), edit[1] or ()) for edit in edits}
        last = many and not record  # a long record goes to the end
        rows = [
            (*row[:record], text[row[record + 1 : record + 3]], *row[record + 4 :], *row[:last])
            for row in table.rows
        ]
        shown = Table((*who[:record], "change", *table.columns[record + 4 :], *who[:last]), rows)
    shown.chart = chart._replace(labels=labels, names=captions(universe))
    return shown


def idle_keep(universe: Universe, records: Sequence[Names], keep: Collection[str]) -> list[str]:
    """A note if `keep` names an item that it cannot protect, as when a column was meant."""
    idle = set(keep).difference(*records, *_whole_columns(universe, set(keep)))
    if not idle:
        return []
    names = few_text(universe, idle)
    return [f"keep has no effect on {names}: not in {'any' if records[1:] else 'the'} record"]
