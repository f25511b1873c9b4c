"""`load table`: one record a row, with an item `column=value` for each cell."""

from __future__ import annotations

import re
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from vsop.data.arrays import drop_blanks, tally
from vsop.data.cells.sources import read_grid
from vsop.data.column import Column, plain_id
from vsop.data.decisions.dates import parse_dates
from vsop.data.decisions.numbers import plain_numbers
from vsop.data.decisions.ranges import in_ranges, measurements
from vsop.data.decisions.sheet import Sheet
from vsop.data.grid import LIST_MARK
from vsop.data.options import Options
from vsop.data.records import Records
from vsop.data.schema import Ranges, Schema
from vsop.data.wording import counted, listed, quoted
from vsop.errors import VsopError

_YES = frozenset({"1", "true", "t", "yes", "y", "x"})
_NO = frozenset({"0", "false", "f", "no", "n"})
FLAG_PAIRS = ({"0", "1"}, {"false", "true"})
_CODE = re.compile(r"0\d+")
_FULL_DATE = re.compile(r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\w+[-/. ]\w+,?[-/. ]\d{4})(?:[ T].*)?")


def read_table(path: str | Path, options: Options) -> Records:
    """The records of a file with a header."""
    return table_records(Sheet(path, read_grid(path, options), options))


def table_records(sheet: Sheet, of_baskets: bool = False) -> Records:
    """The records of a sheet. Items go column by column, which keeps the diagram small.

    In a sheet `of_baskets`, numbers are quantities, and a first column of ids gives no items.
    """
    options = sheet.options
    dropped = {sheet.position(n) for n in (*options.ignore, options.class_column, options.id) if n}
    positions = [position for position in range(len(sheet.names)) if position not in dropped]
    known_names = {name.casefold(): name for name in options.known_columns}
    known_items = defaultdict(set)
    for name in options.known_items:
        known_items[name.partition("=")[0].casefold()].add(name)

    columns, empty = [], []
    ranges: dict[str, Ranges] = {}
    for position in positions:
        name = known_names.get(sheet.names[position].casefold(), sheet.names[position])
        if position == 0 and _has_row_index(sheet):
            sheet.notes.append("left out the first column, which has no name and numbers the rows")
            continue
        if not of_baskets:
            column = measurements(sheet, position, name, ranges) or sheet.labels(position)
        elif position == 0 and _are_ids(sheet.labels(0)):
            sheet.notes.append(f"left out {quoted(name)}, which names the baskets")
            continue
        else:
            column = _bought(sheet, sheet.labels(position))
        column = column.named(name)
        if column.values:
            columns.append(column)
        elif sheet.header[position]:
            empty.append(name)
    if empty:
        sheet.notes.append(f"left out {counted(len(empty), 'empty column')}: {listed(empty, 3)}")
    if not columns:
        raise VsopError(f"no column of {sheet.path} is left to give items")

    one_hot = _one_hot_names(sheet, columns)
    names: dict[str, int] = {}
    groups: dict[str, list[str]] = {}
    cells = np.empty((len(sheet.rows), len(columns)), np.int32)
    for index, column in enumerate(columns):
        name = column.name
        if name in one_hot:
            items = column.respell(name if v.casefold() in _YES else "" for v in column.values)
        else:
            if name not in ranges:
                column = _tidy_values(sheet, column, ranges)
            items = column.respell(f"{name}={value}" for value in column.values)
        items = sheet.one_spelling(items, known_items[name.partition("=")[0].casefold()])
        if name not in one_hot:
            groups[name] = items.values
        if clash := next((item for item in items.values if item in names), None):
            raise VsopError(f"two columns give the item {quoted(clash)}", "rename or ignore one")
        codes = [names.setdefault(item, len(names)) for item in items.values]
        cells[:, index] = items.spread(codes, np.int32(-1))

    _note_columns(sheet, columns, groups, ranges)
    offsets, codes_in_rows = drop_blanks(np.arange(0, cells.size + 1, len(columns)), cells.ravel())
    records = sheet.records(list(names), offsets, codes_in_rows, "record")
    records.groups = groups
    orders = {sheet.names[sheet.position(c)]: tuple(v) for c, v in options.order.items()}
    records.schema = Schema(ranges, orders=orders)
    if not of_baskets:
        grouped = set().union(*groups.values())
        records.schema = records.schema._replace(flags=frozenset(names.keys() - grouped))
    return records


def _are_ids(column: Column) -> bool:
    is_flag = {value.casefold() for value in column.values} <= _YES | _NO
    return len(column.values) == len(column.raw) and not is_flag


def _bought(sheet: Sheet, column: Column) -> Column:
    """A column of quantities as 0 and 1. Any other column as it is."""
    spelt = plain_numbers(sheet, column)
    if None in spelt:
        return column
    return column.respell("1" if float(text or 0) > 0 else "0" for text in spelt)


def _has_row_index(sheet: Sheet) -> bool:
    if not any(sheet.header) or sheet.header[0] not in ("", "Unnamed: 0"):
        return False
    raw, texts = sheet.raw(0), sheet.grid.texts
    return tally(raw, len(texts)).max() == 1 and all(texts[c].isdigit() for c in raw[:100].tolist())


def _one_hot_names(sheet: Sheet, columns: list[Column]) -> set[str]:
    """The columns that only say whether a record has the item that they are named after.

    Among other columns, `yes` and `no` are ordinary values. Earlier loads are followed.
    """
    options = sheet.options
    flags = {
        column.name: (marks, column.blanks)
        for column in columns
        if len(column.values) <= 12 and column.name not in options.known_columns
        if (marks := {value.casefold() for value in column.values}) <= _YES | _NO
        if marks <= set().union(*FLAG_PAIRS) or (len(marks & _YES) < 2 and len(marks & _NO) < 2)
    }
    sure = {
        name
        for name, (marks, blanks) in flags.items()
        if marks in FLAG_PAIRS or (blanks and marks <= _YES) or name in options.known_items
    }
    if len(flags) == len(columns):
        return set(flags)
    seen = set().union(*(flags[name][0] for name in sure))
    return sure | {name for name, (marks, _) in flags.items() if marks <= seen}


def _tidy_values(sheet: Sheet, column: Column, ranges: dict[str, Ranges]) -> Column:
    """Numbers in rising order, as ranges if there are many; anything else by frequency."""
    values = column.values
    if any(LIST_MARK in value for value in values[:100]):
        return column.respell(", ".join(v.split(LIST_MARK)[1:-1]) or v for v in values)
    may_be_numbers = column.name not in sheet.grid.nominal and not any(map(_CODE.fullmatch, values))
    if may_be_numbers or sheet.options.schema.ranges.get(column.name):
        spelt = plain_numbers(sheet, column)
        numbers = np.array([float(text or "nan") for text in spelt])
        words = [value for value, text in zip(values, spelt, strict=True) if text is None]
        if grouped := in_ranges(sheet, column, numbers, words, ranges):
            return grouped
        if not words:
            if not sheet.options.exact:  # 1,5 is 1.5, but 5 kg keeps its unit
                values = [
                    plain_id(text or "") if re.fullmatch(r"[-+\d.,' ]+", value) else value
                    for value, text in zip(values, spelt, strict=True)
                ]
            return column.respell(values, [values[i] for i in np.argsort(numbers).tolist()])
    return _iso_dates(sheet, column).by_frequency()


def _iso_dates(sheet: Sheet, column: Column) -> Column:
    """A column of dates in one spelling, year first. Any other column as it is."""
    if sheet.options.exact or not (
        sheet.options.dates or all(map(_FULL_DATE.fullmatch, column.values))
    ):
        return column
    seconds = parse_dates(sheet, column)
    if np.isnan(seconds).any():
        return column
    moments = (datetime(1970, 1, 1) + timedelta(seconds=second) for second in seconds.tolist())
    return column.respell(str(m.replace(tzinfo=None)).removesuffix(" 00:00:00") for m in moments)


def _note_columns(
    sheet: Sheet, columns: list[Column], groups: dict[str, list[str]], ranges: dict[str, Ranges]
) -> None:
    known, notes = sheet.options.schema.ranges, sheet.notes
    reused = [name for name in ranges if known.get(name) == ranges[name]]
    if new := [name for name in ranges if name not in reused]:
        notes.append(f"put the numbers of {listed(new, 8)} into ranges")
    if changed := [name for name in new if name in known]:
        notes.append(f"the items of {listed(changed)} now differ from those of earlier loads")
    if reused:
        notes.append(f"used the earlier ranges of {listed(reused, 8)}; bins makes new ones")
    if one_hot := len(columns) - len(groups):
        notes.append(f"{counted(one_hot, 'one-hot column')} gave plain items")
    if blanks := sum(column.blanks for column in columns if column.name in groups):
        notes.append(f"{counted(blanks, 'missing value')} gave no item")
    if ids := [name for name, items in groups.items() if len(items) > max(20, len(sheet.rows) / 2)]:
        notes.append(f"most rows have their own value of {listed(ids)}; ignore drops a column")
