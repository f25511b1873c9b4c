"""Data files as values. docs/data.md describes the layouts and every clause."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import numpy as np

from vsop.algebra.value import Universe, Value
from vsop.data.arrays import Flags, take_rows
from vsop.data.decisions.ranges import range_names, range_positions
from vsop.data.layouts.attributes import read_table
from vsop.data.layouts.baskets import read_baskets
from vsop.data.layouts.orders import read_orders
from vsop.data.layouts.words import read_words
from vsop.data.options import Options
from vsop.data.records import Records
from vsop.data.schema import Schema, schema_of
from vsop.data.wording import counted, quoted
from vsop.errors import VsopError
from vsop.limits import MAX_SYMBOLS
from vsop.results.writing import protect

if TYPE_CHECKING:
    from hrm.history import History

Layout = Literal["baskets", "table", "text", "orders"]
Path = str | PathLike[str]
Texts = str | float | Iterable[str | float]
"""One text or several. A number stands for its digits."""

_READERS = {"baskets": read_baskets, "table": read_table, "text": read_words, "orders": read_orders}
_READING_SHARE = 0.4  # of a load's time, roughly; the rest goes into building the diagram


class Clauses(TypedDict, total=False):
    """What every layout takes. `class_column` is the language's `class`."""

    only: Mapping[str, Texts]
    class_column: str
    want: Texts
    against: Texts
    missing: Texts
    separator: str
    encoding: str
    sheet: str
    decimal: str
    dates: str
    header: bool
    exact: bool
    skip_bad: bool


@dataclass(frozen=True, eq=False)
class Data:
    """What a file held.

    Attributes:
        path: The file.
        value: Each record as a term, weighted by how often it occurs. It has no class items.
        wanted: With `class_column`, the records of the wanted class: the language's `C_alpha`.
        others: The records that are set against them: `C_beta`.
        history: For orders with users, who bought what in which order.
        notes: What was read, and what was left out.
    """

    path: str
    value: Value
    wanted: Value | None
    others: Value | None
    history: History | None
    notes: list[str]
    records: Records = field(repr=False)

    def row(self, number: int) -> Value:
        """The file's data row of that number, from 1, as one term. For orders, that basket."""
        records = self.records
        if not 1 <= number <= records.total:
            raise VsopError(f"there is no row {number}", f"{self.path} has 1 to {records.total}")
        index = number - 1
        if records.numbers is not None:
            index = int(np.searchsorted(records.numbers, number))
            if number not in records.numbers[index : index + 1]:
                near = records.numbers[min(index, len(records) - 1)]
                raise VsopError(
                    f"row {number} of {self.path} was left out of the load", f"row {near} is in"
                )
        return self.value.universe.from_sets([records.items(index)])


def load_baskets(
    path: Path,
    universe: Universe | None = None,
    *,
    column: str | None = None,
    ignore: Texts = (),
    **clauses: Unpack[Clauses],
) -> Data:
    """One item set a line, into a universe or else a new one."""
    return load("baskets", path, universe, {"column": column, "ignore": ignore, **clauses})


def load_table(
    path: Path,
    universe: Universe | None = None,
    *,
    bins: int | None = None,
    ignore: Texts = (),
    **clauses: Unpack[Clauses],
) -> Data:
    """One record a row, with items `column=value`. The universe keeps each column's ranges."""
    return load("table", path, universe, {"bins": bins, "ignore": ignore, **clauses})


def load_text(
    path: Path,
    universe: Universe | None = None,
    *,
    column: str | None = None,
    **clauses: Unpack[Clauses],
) -> Data:
    """The lower-cased words of one column, a record for each row."""
    return load("text", path, universe, {"column": column, **clauses})


def load_orders(
    path: Path,
    universe: Universe | None = None,
    *,
    item: str | None = None,
    basket: str | None = None,
    user: str | None = None,
    time: Texts = (),
    price: str | None = None,
    quantity: str | None = None,
    **clauses: Unpack[Clauses],
) -> Data:
    """The baskets of a file with one row for each purchased item. Prices become costs."""
    columns = {"item": item, "basket": basket, "user": user, "time": time, "price": price}
    return load("orders", path, universe, {**columns, "quantity": quantity, **clauses})


def load(
    layout: Layout,
    path: Path,
    universe: Universe | None,
    clauses: Mapping[str, Any],
    progress: Callable[[float], None] = lambda done: None,
) -> Data:
    """Any layout, with its clauses by name."""
    path, universe = fspath(path), Universe() if universe is None else universe
    with universe.manager.lock, universe.journal:
        options = _options(clauses, universe, lambda done: progress(_READING_SHARE * done))
        records = _READERS[layout](path, options)
        _declare(universe, records)
        words = frozenset(records.names if layout == "text" else ())
        found = Schema(records.ranges, words, frozenset(records.flags))
        universe.attach(found.merged(schema_of(universe)))
        wanted = others = None
        notes = records.notes
        if records.classes is None:
            value = _build(universe, records, None)
        else:
            parts: list[Value] = []
            sizes: list[int] = []
            for rows in (*records.classes, ~(records.classes[0] | records.classes[1])):
                progress(_READING_SHARE + sum(sizes) / len(records) / 2)
                parts.append(_build(universe, records, rows))
                sizes.append(int(np.count_nonzero(rows)))
            value, wanted, others = universe.sum(parts), parts[0], parts[1]
            neither = f"; {sizes[2]:,} in neither" if sizes[2] else ""
            notes.append(f"C_alpha has {counted(sizes[0], 'record')}, C_beta {sizes[1]:,}{neither}")
        history = _history(records)
    protect(path)
    return Data(path, value, wanted, others, history, notes, records)


def range_item(universe: Universe, column: str, number: str) -> str:
    """The item that stands for a number in a column that was put into ranges."""
    ranges = schema_of(universe).ranges[column]
    position = range_positions(ranges, np.array([float(number)]))[0]
    return f"{column}={range_names(ranges)[position]}"


def _texts(given: Texts) -> list[str]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [str(given)]
    return list(map(str, given))


def _options(
    clauses: Mapping[str, Any], universe: Universe, progress: Callable[[float], None]
) -> Options:
    given = {name: value for name, value in clauses.items() if value is not None}
    for name in given.keys() & {"want", "against", "missing", "ignore", "time"}:
        given[name] = _texts(given[name])
    # The language gives `only` as pairs, in which a column may come again.
    only: dict[str, list[str]] = {}
    pairs = given.pop("only", ())
    for column, values in pairs.items() if isinstance(pairs, Mapping) else pairs:
        only.setdefault(column, []).extend(_texts(values))
    ranges = schema_of(universe).ranges
    columns = {name: ranges.get(name) for name in universe.groups if isinstance(name, str)}
    return Options(
        **given, only=only, known_items=universe.numbers, known_columns=columns, progress=progress
    )


def _declare(universe: Universe, records: Records) -> None:
    if len(records.names) > MAX_SYMBOLS:
        widest = max(records.groups, key=lambda name: len(records.groups[name]), default=None)
        raise VsopError(
            f"the file has {len(records.names):,} items; the limit is {MAX_SYMBOLS:,}",
            "check the separator" if widest is None else f"add ignore {quoted(widest)}",
        )
    starts = {items[0]: column for column, items in records.groups.items()}
    for name in records.names:
        if name in starts:
            universe.declare_group(starts[name], records.groups[starts[name]])
        elif name not in universe:
            universe.declare(name)
    for name, cost in records.costs.items():
        universe.set_cost(name, cost)


def _build(universe: Universe, records: Records, rows: Flags | None) -> Value:
    offsets, codes = records.offsets, records.codes
    if rows is not None:
        offsets, codes = take_rows(offsets, codes, np.flatnonzero(rows))
    return universe.from_rows(records.names, offsets, codes)


def _history(records: Records) -> History | None:
    buyers = records.buyers
    if buyers is None or not buyers.names:
        return None
    from hrm.history import History

    owned = np.flatnonzero(buyers.codes >= 0)
    offsets, items = take_rows(records.offsets, records.codes, owned)
    baskets = np.repeat(owned, np.diff(offsets))
    return History.from_arrays(
        buyers.names,
        records.names,
        user=buyers.codes[baskets],
        basket=baskets,
        item=items,
        time=None if buyers.times is None else buyers.times[baskets],
    )
