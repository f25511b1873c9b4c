"""From a reader's records to values, a history and the schema of a universe."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from vsop.algebra.value import Universe, Value
from vsop.data.arrays import Flags, take_rows
from vsop.data.layouts.attributes import read_table
from vsop.data.layouts.baskets import read_baskets
from vsop.data.layouts.orders import read_orders
from vsop.data.layouts.words import read_words
from vsop.data.options import Comparison, Options
from vsop.data.prices import PriceCounts, pooled
from vsop.data.reading import Source as Source
from vsop.data.records import Records
from vsop.data.report import Decision, DoubtError, Report
from vsop.data.schema import schema_of
from vsop.data.wording import counted, quoted
from vsop.errors import VsopError
from vsop.limits import MAX_SYMBOLS
from vsop.results.table import Table
from vsop.results.writing import protect
from vsop.workspace.loaded import Data
from vsop.workspace.purchases import extended, history_of

if TYPE_CHECKING:
    from hrm.history import History

type Layout = Literal["baskets", "table", "text", "orders"]

_READERS = {"baskets": read_baskets, "table": read_table, "text": read_words, "orders": read_orders}
_READING_SHARE = 0.4  # of a load's time, roughly; the rest goes into building the diagram
_AND_MORE = " with what was appended"
_LISTS = {"want", "against", "missing", "ignore", "time", "categories", "numbers"}


def load(
    layout: Layout,
    source: Source,
    universe: Universe,
    clauses: Mapping[str, Any],
    earlier: Data | None = None,
    history: History | None = None,
    progress: Callable[[float], None] = lambda done: None,
) -> Data:
    """Any layout, with its clauses by name. It adds to `earlier`, and to `history` or its own."""
    if earlier is not None and earlier.value.universe is not universe:
        raise VsopError("the data to append to is in another universe")
    history = history or (earlier.history if earlier else None)
    with universe.manager.lock, universe.journal:
        options = options_of(clauses, universe)
        options = replace(
            options,
            known_users=history.users if history else (),
            progress=lambda done: progress(_READING_SHARE * done),
        )
        report = Report(options)
        records = _READERS[layout](source, report)
        files = [os.path.abspath(os.path.expanduser(file)) for file in report.files]
        records.schema = records.schema._replace(sources=frozenset(files))
        _declare(universe, records)
        universe.attach(records.schema.merged(schema_of(universe)))
        if records.prices is not None:
            # The same rows of the same files count once. Appended ones and frames always count.
            is_more = not files or earlier is not None or history is not None
            rows = "" if is_more else repr((*files, options.sheet, options.query, options.only))
            _set_costs(universe, replace(records.prices, source=rows), records.notes)
        data = _built(universe, records, progress)
        if history is not None and data.history is not None:
            data = replace(data, history=extended(history, data.history, data.path, data.notes))
        if earlier is not None:
            data = _appended(earlier, data)
    for file in records.schema.sources:
        protect(file)
    return data


def explain(
    layout: Layout, source: Source, universe: Universe, clauses: Mapping[str, Any]
) -> Table:
    """The decisions of a load and its ledger. One that would stop in doubt ends in the question."""
    with universe.manager.lock:
        report, open_questions = Report(options_of(clauses, universe)), []
        try:
            title = _READERS[layout](source, report).notes[0].replace("read", "would read", 1)
        except DoubtError as doubt:
            title, open_questions = "would stop", [Decision("in doubt", doubt.message, doubt.hint)]
    return Table(Decision._fields, map(tuple, [*report.entries, *open_questions]), title=title)


def options_of(clauses: Mapping[str, Any], universe: Universe) -> Options:
    """The clauses as a reader takes them, with what the universe knows."""
    given = {name: value for name, value in clauses.items() if value is not None}
    for name in given.keys() & _LISTS:
        given[name] = _listed(given[name])
    for name in given.keys() & {"only", "order"}:
        # The language gives pairs, in which a column may come again.
        pairs, given[name] = given[name], {}
        for column, values in pairs.items() if isinstance(pairs, Mapping) else pairs:
            given[name].setdefault(str(column), []).extend(_listed(values))
    columns = {name: items for name, items in universe.groups.items() if isinstance(name, str)}
    schema = schema_of(universe)
    return Options(**given, schema=schema, known_items=universe.numbers, known_columns=columns)


def _listed(given: object) -> list[str | Comparison]:
    values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [value if isinstance(value, Comparison) else str(value) for value in values]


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


def _set_costs(universe: Universe, prices: PriceCounts, notes: list[str]) -> None:
    """A cost is the median price in all rows loaded."""
    schema = schema_of(universe)
    by_source = {counts.source: counts for counts in schema.prices}
    source = prices.source
    earlier = [by_source[source]] if not source and source in by_source else []
    by_source[source] = pooled([*earlier, prices])
    universe.attach(schema._replace(prices=tuple(by_source.values())))
    medians = pooled(list(by_source.values())).medians()
    changed = 0
    for name in filter(medians.__contains__, prices.items):
        changed += universe.costs.get(name, medians[name]) != medians[name]
        universe.set_cost(name, medians[name])
    if changed:
        notes.append(f"changed the cost of {counted(changed, 'item')} to the median of all rows")


def _built(universe: Universe, records: Records, progress: Callable[[float], None]) -> Data:
    wanted = others = None
    notes = records.notes
    if records.classes is None:
        value = _value(universe, records, None)
    else:
        parts: list[Value] = []
        sizes: list[int] = []
        for rows in (*records.classes, ~(records.classes[0] | records.classes[1])):
            progress(_READING_SHARE + sum(sizes) / len(records) / 2)
            parts.append(_value(universe, records, rows))
            sizes.append(int(np.count_nonzero(rows)))
        value, wanted, others = universe.sum(parts), parts[0], parts[1]
        neither = f"; {sizes[2]:,} in neither" if sizes[2] else ""
        notes.append(f"C_alpha has {counted(sizes[0], 'record')}, C_beta {sizes[1]:,}{neither}")
    return Data(records.path, value, wanted, others, history_of(records), notes, records)


def _value(universe: Universe, records: Records, rows: Flags | None) -> Value:
    offsets, codes = records.offsets, records.codes
    if rows is not None:
        offsets, codes = take_rows(offsets, codes, np.flatnonzero(rows))
    return universe.from_rows(records.names, offsets, codes)


def _appended(earlier: Data, later: Data) -> Data:
    def both(first: Value | None, second: Value | None) -> Value | None:
        return second if first is None else first if second is None else first + second

    records = earlier.records.followed_by(later.records)
    later.notes.append(
        f"appended them to {counted(len(earlier.records), 'record')}, "
        f"as rows {earlier.records.total + 1:,} to {records.total:,}"
    )
    return Data(
        f"{earlier.path.removesuffix(_AND_MORE)}{_AND_MORE}",
        earlier.value + later.value,
        both(earlier.wanted, later.wanted),
        both(earlier.others, later.others),
        later.history or earlier.history,
        later.notes,
        records,
    )
