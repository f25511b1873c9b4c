"""`load table`: one record a row, with an item `column=value` for each cell."""

from collections.abc import Collection

import numpy as np

from vsop.data.arrays import drop_blanks
from vsop.data.column import Column, fold
from vsop.data.decisions.gaps import one_spelling
from vsop.data.decisions.kinds import NO, YES, flag_columns
from vsop.data.layouts.selection import apply_only, content_of, finished, row_records, set_aside
from vsop.data.layouts.values import Attribute, read_attribute
from vsop.data.reading import Source, open_sheet
from vsop.data.records import Records
from vsop.data.report import Report
from vsop.data.schema import Schema
from vsop.data.sheet import Sheet
from vsop.data.wording import counted, listed, quoted
from vsop.errors import VsopError

_BLOCK_CELLS, _FEWEST_ROWS = 1 << 17, 1 << 10  # filled at a time, to stay in the cache


def read_table(source: Source, report: Report) -> Records:
    """The records of a table. Items go column by column, which keeps the diagram small."""
    sheet = open_sheet(source, "records", report)
    apply_only(sheet)
    options = sheet.options
    known = {fold(name): name for name in (*options.schema.flags, *options.known_columns)}
    attributes, ids, empty = [], [], []
    for position in set_aside(sheet):
        name = known.get(fold(sheet.names[position]), sheet.names[position])
        attribute = read_attribute(sheet, position, name)
        if attribute is None:
            report.use(position, "as the id")
            ids.append(position)
        elif attribute.column.values or report.options.schema.readings.get(name) == "flag":
            report.use(position, "as items")
            attributes.append(attribute)
        else:
            report.use(position, "empty")
            empty += [name] * bool(sheet.frame.header[position])
    if empty:
        report.note(f"left out {counted(len(empty), 'empty column')}: {listed(empty, 3)}")
    if not attributes:
        raise VsopError(f"no column of {sheet.path} is left to give items")

    open_to_flags = [own.column for own in attributes if not own.is_settled]
    flags = flag_columns(sheet, open_to_flags, len(attributes) - len(open_to_flags))
    columns = [_items(sheet, own.column, own.column.name in flags) for own in attributes]
    records = row_records(sheet, *side_by_side(columns), ids)
    for column in columns:
        if members := [item for item in column.values if item != column.name]:
            records.groups[column.name] = members
    records.schema = Schema(
        {own.column.name: own.ranges for own in attributes if own.ranges is not None},
        flags=frozenset(flags.intersection(records.names)),
        orders={own.column.name: own.order for own in attributes if own.order},
    )
    _note_columns(sheet, attributes, flags)
    return finished(sheet, records, content_of(records, "record"))


def side_by_side(columns: list[Column]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The names, offsets and codes of rows that have an item or a gap in each column."""
    names: dict[str, int] = {}
    tables = []
    for column in columns:
        if clash := next((item for item in column.values if item in names), None):
            raise VsopError(f"two columns give the item {quoted(clash)}", "rename or ignore one")
        codes = [names.setdefault(item, len(names)) for item in column.values]
        tables.append(np.array([*codes, -1], np.int32)[column.lookup])
    cells = np.empty((len(columns[0].raw), len(columns)), np.int32)
    step = max(_BLOCK_CELLS // len(columns), _FEWEST_ROWS)
    for start in range(0, len(cells), step):
        rows = slice(start, start + step)
        for place, (column, table) in enumerate(zip(columns, tables, strict=True)):
            cells[rows, place] = table.take(column.raw[rows])
    return list(names), *drop_blanks(np.arange(0, cells.size + 1, len(columns)), cells.ravel())


def _items(sheet: Sheet, column: Column, is_flag: bool) -> Column:
    name, options = column.name, sheet.options
    if not is_flag:
        known = [item[len(name) + 1 :] for item in options.known_columns.get(name, ())]
        column = one_spelling(column, set(known), sheet.report)
        return column.respell(f"{name}={value}" for value in column.values)
    # A one-hot column stays one in later files. What is neither yes nor no gets its own item.
    marks = [value.casefold() for value in column.values]
    items = [
        name if mark in YES else "" if mark in NO else f"{name}={value}"
        for mark, value in zip(marks, column.values, strict=True)
    ]
    if column.blanks and options.schema.readings.get(name) == "flag":
        column, items = column.with_blanks_as("?"), [*items, f"{name}=?"]
    if others := [item for item in items if item not in ("", name)]:
        sheet.report.note(
            f"{quoted(name)} was one-hot in an earlier file; it now gives {listed(others, 3)} too"
        )
    return column.respell(items)


def _note_columns(sheet: Sheet, attributes: list[Attribute], flags: Collection[str]) -> None:
    options, note = sheet.options, sheet.report.note
    ranges = {own.column.name: own.ranges for own in attributes if own.ranges is not None}
    reused = [name for name in ranges if options.schema.ranges.get(name) == ranges[name]]
    if new := [name for name in ranges if name not in reused]:
        note(f"put the numbers of {listed(new, 8)} into ranges")
    if changed := [name for name in new if name in options.known_columns]:
        note(f"the items of {listed(changed)} now differ from those of earlier loads")
    if reused:
        note(f"used the earlier ranges of {listed(reused, 8)}; bins makes new ones")
    if flags:
        note(f"{counted(len(flags), 'one-hot column')} gave plain items")
    columns = [own.column for own in attributes if own.column.name not in flags]
    if blanks := sum(column.blanks for column in columns):
        note(f"{counted(blanks, 'missing value')} gave no item")
    if own := [column.name for column in columns if len(column.values) > max(20, len(sheet) / 2)]:
        note(f"most rows have their own value of {listed(own)}; id or ignore drops a column")
