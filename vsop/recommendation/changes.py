"""What `recommend` and `advise` share: which items may change, and how a change is worded."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from vsop.algebra.value import Value
from vsop.data.schema import schema_of
from vsop.errors import VsopError, suggestion
from vsop.kernel.near.walk import only_term
from vsop.limits import MAX_ANSWERS
from vsop.results.table import Chart, Table

if TYPE_CHECKING:
    from decimal import Decimal

    from vsop.algebra.value import Universe

Names: TypeAlias = tuple[str, ...]
Items: TypeAlias = Value | str | Iterable[str]  # a value's symbols, or names of items and columns

_CHARTED = ("weight", "score", "after")
_LONGEST_SHOWN = 10  # items; a longer result would push the other columns off the screen


def item_names(universe: Universe, items: Items) -> list[str]:
    """The names that `items` stands for. An unknown one is an error."""
    if isinstance(items, Value):
        return list(universe.value(items).support())
    names: list[str] = []
    for name in [items] if isinstance(items, str) else items:
        if name in universe:
            names.append(name)
        elif (members := column_items(universe, name)) is not None:
            names += members
        else:
            known = [*universe.numbers, *(key for key in universe.groups if isinstance(key, str))]
            raise VsopError(f"there is no item or column {name!r}", suggestion(name, known))
    return names


def column_items(universe: Universe, column: str) -> Names | None:
    """The items of a column, named in any letter case. A one-hot column is its own item."""
    wanted = column.strip().casefold()
    keys = (key for key in (*universe.groups, *schema_of(universe).flags) if isinstance(key, str))
    matches = sorted(key for key in keys if key.casefold() == wanted)
    if not matches:
        return None
    key = column if column in matches else matches[0]
    return universe.groups.get(key, (key,))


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


def universe_of(record: Value) -> Universe:
    """The universe of a record, which must be a value."""
    if not isinstance(record, Value):
        raise VsopError("a record must be a value", "make one with Universe.term")
    return record.universe


def records_of(value: Value) -> list[Names]:
    """The terms of a value that stands for one record or many."""
    universe = value.universe
    if (names := universe.manager.query(only_term, value.root, universe.names)) is not None:
        return [names]
    count = value.count()
    if not count:
        raise VsopError("there is no record: the value is 0", "the record of no items is 1")
    if count > MAX_ANSWERS:
        raise VsopError(f"there are more than the limit of {MAX_ANSWERS:,} records")
    return [names for names, _ in value.ordered_terms()]


def given_cost(universe: Universe, name: str) -> Decimal:
    """The cost of an item that a budget must account for."""
    if name not in universe.costs:
        raise VsopError(
            f"budget needs the cost of {universe.spell(name)}, which was given none",
            f"give it one, as in: set_cost {universe.spell(name)} to 1.20; or keep or forbid it",
        )
    return universe.costs[name]


def record_text(universe: Universe, names: Sequence[str]) -> str:
    """A record as it is typed."""
    return " ".join(map(universe.spell, names)) or "1"


def few_text(universe: Universe, names: Collection[str]) -> str:
    """The first few of these items."""
    return record_text(universe, universe.in_order(names)[:5]) + " ..." * (len(names) > 5)


def records_text(universe: Universe, records: Sequence[Names]) -> str:
    """The only record as it is typed, or how many there are."""
    return record_text(universe, records[0]) if len(records) == 1 else f"{len(records):,} records"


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
                plain[side].append(universe.spell(name))
            else:
                swaps.setdefault(column, ([], []))[side].append(name.removeprefix(f"{column}="))
    parts = [
        f"{column}: {', '.join(old) or '(none)'} → {', '.join(new) or '(none)'}"
        for column, (old, new) in swaps.items()
    ]
    parts += [
        f"{verb} {' '.join(plain[side])}" for side, verb in ((1, "add"), (0, "del")) if plain[side]
    ]
    return "; ".join(parts)


def displayed(table: Table, universe: Universe, many: bool) -> Table:
    """A table that starts with `record add del result`, as people read it.

    A single record is left to the title. Changes to table columns or to long records are spelt
    as such, without the result.
    """
    edited = {name for row in table.rows for names in row[1:3] for name in names or ()}
    is_long = any(len(row[0]) > _LONGEST_SHOWN for row in table.rows)
    labels: Names
    if not is_long and not any(column_of(universe, name) for name in edited):
        start, labels = 0 if many else 1, ("add", "del")
        shown = Table(table.columns[start:], [row[start:] for row in table.rows])
    else:
        end, labels = None if many else -1, ("change",)
        rows = [
            (change_text(universe, row[1] or (), row[2] or ()), *row[4:], row[0])[:end]
            for row in table.rows
        ]
        shown = Table(("change", *table.columns[4:], "record")[:end], rows)
    measures = tuple(name for name in table.columns if name in _CHARTED)
    shown.chart = Chart(("record",) * many + labels, measures)
    return shown


def idle_keep(universe: Universe, records: Sequence[Names], keep: Collection[str]) -> list[str]:
    """A note if `keep` names an item that it cannot protect, as when a column was meant."""
    idle = set(keep).difference(*records, *_whole_columns(universe, set(keep)))
    if not idle:
        return []
    names = few_text(universe, idle)
    return [f"keep has no effect on {names}: not in {'any' if records[1:] else 'the'} record"]
