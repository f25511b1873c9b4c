"""`load orders`: one row for each purchased item."""

from __future__ import annotations

import re
from decimal import Decimal
from pathlib import Path

import numpy as np

from vsop.data.arrays import (
    Flags,
    Floats,
    Ints,
    drop_blanks,
    number_by_appearance,
    offsets_of,
    take_rows,
)
from vsop.data.cells.sources import HISTORY_COLUMNS, read_grid
from vsop.data.column import NOT_AVAILABLE, Column
from vsop.data.decisions.dates import parse_dates
from vsop.data.decisions.numbers import plain_numbers
from vsop.data.decisions.sheet import SKIP_HINT, Sheet
from vsop.data.layouts.baskets import list_column, list_members
from vsop.data.options import Options
from vsop.data.prices import PriceCounts, count_prices
from vsop.data.records import Buyers, Records
from vsop.data.schema import Schema
from vsop.data.wording import counted, listed, quoted
from vsop.errors import VsopError

_LATEST_TIME = 1e30
_QUANTITY = re.compile(r"(?:\w+[ _])?(?:quantity|qty)(?:[ _]?(?:ordered|sold))?", re.IGNORECASE)
_NEGATIVE = re.compile(r"[-\u2212(][0.,]*[1-9]")
_ROUNDED = re.compile(r"\d(?:[.,]\d{1,5})?E\+\d\d")
# Dates such as 31.01, 1.2024 and 310124 pass for numbers, but would then sort wrongly.
_DAY, _MONTH = r"(?:0?[1-9]|[12]\d|3[01])", "(?:0[1-9]|1[0-2])"
_DOTTED = re.compile(
    rf"{_DAY}\.{_MONTH}|{_MONTH}\.(?=\d\d){_DAY}|(?:{_MONTH}|[1-9])\.(?:19|20)\d\d"
)
_YEAR_LAST = re.compile(r"[0-3]?\d[0-3]\d(?:19|20)\d\d")
_SHORT_YEAR_LAST = re.compile(r"(?:[0-3]?\d[01]|[01]?\d[0-3])\d\d\d")


def read_orders(path: str | Path, options: Options) -> Records:
    """The baskets that a file's purchases make up, in the order in which they first appear."""
    sheet = Sheet(path, read_grid(path, options), options)
    item, basket, user = options.item, options.basket, options.user
    is_history = sheet.grid.names is HISTORY_COLUMNS
    if is_history:
        user, basket, item = HISTORY_COLUMNS
    columns = f"the columns are {listed(sheet.names, 60)}"
    if item is None:
        raise VsopError('say which column names the item bought: add item "column"', columns)
    has_lists = sheet.names[sheet.position(item)] == list_column(sheet)
    if basket is None and not (user and options.time) and not has_lists:
        raise VsopError(
            'say what makes a basket: add basket "column", or user "column" and time "column"',
            columns,
        )

    sheet.leave_out(sheet.labels(item).codes < 0, "without an item")
    _drop_returns(sheet)
    for name in filter(None, (item, basket, user)):
        _check_ids(sheet, name)
    if key := basket or user:
        reason = "without a basket id" if basket else "without a user"
        sheet.leave_out(sheet.keys(key).codes < 0, reason)
    times = _times(sheet) if options.time else None
    if options.price:
        rows = sheet.rows
        _check_prices(sheet, options.price)
        times = None if times is None else times[np.isin(rows, sheet.rows)]

    users = sheet.keys(user) if user else None
    basket_of, firsts, owners = _baskets(
        sheet, sheet.keys(basket) if basket else None, users, times
    )
    if has_lists:
        offsets, items = list_members(sheet.column(item))
        items = items.without(options.missing)
        items = items if options.exact else items.with_plain_ids()
    else:
        offsets, items = np.arange(len(sheet.rows) + 1), sheet.labels(item)
    items = sheet.one_spelling(items).by_frequency()
    by_basket = np.argsort(basket_of, kind="stable")
    offsets, codes = take_rows(*drop_blanks(offsets, items.codes), by_basket)
    bounds = offsets_of(np.bincount(basket_of))

    content = f"{counted(len(firsts), 'basket')} of {counted(len(items.values), 'item')}"
    records = Records(items.values, offsets[bounds], codes, None, len(firsts), [])
    if options.price and not has_lists:
        records.prices = _median_prices(sheet, options.price, items)
    if options.label and not has_lists:
        labels = sheet.column(options.label)
        pairs = zip(items.codes.tolist(), labels.codes.tolist(), strict=True)
        found = {items.values[i]: labels.values[n] for i, n in pairs if min(i, n) >= 0}
        records.schema = Schema(labels=found)
    if classes := sheet.classes():
        records.classes = _basket_classes(sheet, classes, basket_of, firsts)
    if users is not None and owners is not None:
        earliest = None if times is None else np.minimum.reduceat(times[by_basket], bounds[:-1])
        records.buyers = Buyers(users.values, owners, earliest)
        content += f" and {counted(len(users.values), 'user')}"
        if nameless := int(np.count_nonzero(owners < 0)):
            sheet.notes.append(f"the history lacks {counted(nameless, 'basket')} without a user")
        if times is None and not is_history:
            sheet.notes.append("without time, each user's baskets are taken in the file's order")
    records.notes = sheet.summary(
        content if is_history else f"{content} in {counted(len(sheet.rows), 'row')}"
    )
    return records


def _drop_returns(sheet: Sheet) -> None:
    """A row with a negative quantity is no purchase. The one that it undoes still happened."""
    name = sheet.options.quantity
    if name is None and not sheet.options.exact:
        name = next(filter(_QUANTITY.fullmatch, sheet.names), None)
    if name is not None:
        column = sheet.column(name)
        sheet.leave_out(
            column.holds([bool(_NEGATIVE.match(value)) for value in column.values]),
            f"of returns, with {quoted(column.name)} below 0",
        )


def _check_ids(sheet: Sheet, name: str) -> None:
    """A spreadsheet saves long ids as `1.23457E+11`, which makes different ones equal."""
    column = sheet.labels(name)
    if not sheet.options.exact and "E+" in "".join(column.values):
        sheet.reject(
            column.holds([bool(_ROUNDED.fullmatch(value)) for value in column.values]),
            lambda row: (
                f"has {quoted(column.values[column.codes[row]])} in column {quoted(column.name)}, "
                "an id whose last digits a spreadsheet has dropped"
            ),
            "save it again with that column formatted as text; exact takes such ids as they are",
        )


def _baskets(
    sheet: Sheet, ids: Column | None, users: Column | None, times: Floats | None
) -> tuple[Ints, Ints, Ints | None]:
    """Each row's basket, each basket's first row, and each basket's user."""
    if ids is not None:
        keys = ids.codes.astype(np.int64)
    elif times is not None:
        keys = np.unique(times, return_inverse=True)[1]
    else:
        keys = np.arange(len(sheet.rows))
    if users is None:
        return *number_by_appearance(keys), None
    owners = users.codes
    if users.blanks:  # a row without a user goes with the only user of its basket, if there is one
        highest, lowest = np.full(keys.max() + 1, -1), np.full(keys.max() + 1, len(users.values))
        np.maximum.at(highest, keys, owners)
        np.minimum.at(lowest, keys[owners >= 0], owners[owners >= 0])
        owners = np.where((highest == lowest)[keys], highest[keys], owners)
    # Ids may start again for each user.
    basket_of, firsts = number_by_appearance(keys * (len(users.values) + 1) + owners + 1)
    return basket_of, firsts, owners[firsts]


def _times(sheet: Sheet) -> Floats:
    """Each row's time: dates in seconds, and numbers as they are. Rows without one are rejected."""
    column = _joined([sheet.column(name) for name in sheet.options.time])
    times = None
    if sheet.options.dates is None and not all(map(_DOTTED.fullmatch, column.values)):
        if year := _closing_year(column.values):
            raise VsopError(
                f"column {quoted(column.name)} of {sheet.path} has dates such as "
                f"{quoted(column.values[0])}, which could be day-first or month-first",
                f'add dates "%d%m{year}" or dates "%m%d{year}"',
            )
        numbers = np.array([float(text or "nan") for text in plain_numbers(sheet, column)])
        if 2 * column.counts[~np.isnan(numbers)].sum() > column.counts.sum():
            times = np.where(np.abs(numbers) < _LATEST_TIME, numbers, np.nan)
    if times is None:
        times = parse_dates(sheet, column)
    per_row: Floats = column.spread(times, np.nan)

    def fault(row: int) -> str:
        code = column.codes[row]
        found = "nothing" if code < 0 else f"{quoted(column.values[code])}, which is not a date,"
        return f"has {found} in column {quoted(column.name)}"

    hint = f'{SKIP_HINT}; dates "%d/%m/%Y" names a format'
    if column.values and np.isnan(times).all() and column.values[0][1:3].count(":"):
        hint = 'name the column of dates too, as in time "date" "time"'
    bad = np.isnan(per_row)
    sheet.reject(bad, fault, hint)
    return per_row[~bad]


def _closing_year(values: list[str]) -> str | None:
    """The code of the year, if these are such as 31012024 or 310124."""
    if values and all(map(_YEAR_LAST.fullmatch, values)):
        return "%Y"
    # Counters and year-first dates vary most in their last digits.
    if all(map(_SHORT_YEAR_LAST.fullmatch, values)) and any(len(value) == 6 for value in values):
        starts, ends = {value[:-4] for value in values}, {value[-2:] for value in values}
        if len(ends) < len(starts) and ends != {"00"}:
            return "%y"
    return None


def _joined(columns: list[Column]) -> Column:
    """One column from several, such as a date and a time of day."""
    joined = columns[0]
    for column in columns[1:]:
        pairs = joined.codes.astype(np.int64) * (len(column.values) + 1) + column.codes
        numbers, firsts = number_by_appearance(pairs)
        left, right = [*joined.values, ""], [*column.values, ""]
        parts = zip(joined.codes[firsts].tolist(), column.codes[firsts].tolist(), strict=True)
        joined = Column.of(joined.name, [f"{left[a]} {right[b]}" for a, b in parts], numbers)
    return joined


def _check_prices(sheet: Sheet, name: str) -> None:
    column = sheet.column(name).without(NOT_AVAILABLE)
    sheet.reject(
        column.holds([text is None for text in plain_numbers(sheet, column)]),
        lambda row: (
            f"has {quoted(column.values[column.codes[row]])}, which is not a price, "
            f"in column {quoted(column.name)}"
        ),
        f"{SKIP_HINT}; missing names values that stand for no price",
    )


def _median_prices(sheet: Sheet, name: str, items: Column) -> PriceCounts:
    """Each item's middle price, which returns and one-off discounts do not move."""
    column = sheet.column(name).without(NOT_AVAILABLE)
    prices = [Decimal(text or 0) for text in plain_numbers(sheet, column)]
    has = column.codes >= 0
    return count_prices(str(sheet.path), items.values, prices, items.codes[has], column.codes[has])


def _basket_classes(
    sheet: Sheet, classes: tuple[Flags, Flags], basket_of: Ints, firsts: Ints
) -> tuple[Flags, Flags]:
    wanted, others = (np.bincount(basket_of, rows) > 0 for rows in classes)
    if (mixed := wanted & others).any():
        raise VsopError(
            f"the basket that starts on {sheet.place(firsts[mixed.argmax()])} of {sheet.path} has "
            "both wanted and other rows",
            "the class column must describe whole baskets",
        )
    return wanted, others
