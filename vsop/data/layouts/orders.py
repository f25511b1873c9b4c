"""`load orders`: one row for each purchased item."""

from decimal import Decimal

import numpy as np

from vsop.data.arrays import (
    Flags,
    Floats,
    Ints,
    drop_blanks,
    number_by_appearance,
    offsets_of,
    take_rows,
    tally,
)
from vsop.data.cells.json_data import HISTORY_COLUMNS
from vsop.data.column import Column
from vsop.data.decisions.gaps import NOT_AVAILABLE, one_spelling, without_gaps
from vsop.data.decisions.lists import are_lists
from vsop.data.decisions.numbers import plain_numbers
from vsop.data.decisions.order_lines import check_ids, for_whole_baskets, one_user, quantity_column
from vsop.data.layouts.baskets import column_members
from vsop.data.layouts.selection import apply_only, classes, content_of, finished
from vsop.data.layouts.times import read_times
from vsop.data.prices import PriceCounts, count_prices
from vsop.data.reading import Source, open_sheet
from vsop.data.records import Buyers, Records
from vsop.data.report import Report
from vsop.data.schema import Schema
from vsop.data.sheet import SKIP_HINT, Sheet
from vsop.data.wording import counted, listed, quoted
from vsop.errors import VsopError


def read_orders(source: Source, report: Report) -> Records:
    """The baskets that a file's purchases make up, in the order in which they first appear."""
    sheet, options = open_sheet(source, "records", report, are_all_used=False), report.options
    item, basket, user = options.item, options.basket, options.user
    if is_history := item is None and sheet.frame.header == HISTORY_COLUMNS:
        user, basket, item = HISTORY_COLUMNS
    columns = f"the columns are {listed(sheet.names, 60)}"
    if item is None:
        raise VsopError('say which column names the item bought: add item "column"', columns)
    held = sheet.members(item)  # lists that the format keeps apart are never spelt out
    is_grouped = held or basket is not None or (user and options.time)
    if not is_grouped and not are_lists(sheet.column(item), False, sheet.path, report):
        raise VsopError(
            'say what makes a basket: add basket "column", or user "column" and time "column"',
            columns,
        )
    if held:
        sheet.leave_out(np.diff(held[0]) == 0, "without an item")
    times = _keep_purchases(sheet, None if held else item, basket, user)

    ids = sheet.column(basket) if basket else None
    users = one_user(sheet, sheet.column(user), ids) if user else None
    basket_of, firsts, owners = _baskets(len(sheet), ids, users, times)
    is_alone = len(firsts) == len(sheet) and _was_alone(sheet, basket)
    if has_lists := held or are_lists(sheet.column(item), is_alone, sheet.path, report):
        offsets, items = column_members(sheet, item)
        items = without_gaps(items, report)
    else:
        offsets, items = np.arange(len(sheet) + 1), sheet.column(item)
    items = one_spelling(items, options.known_items, report).by_frequency()
    if not items.values:
        raise VsopError(f"column {quoted(item)} of {sheet.path} holds no items")
    offsets, codes = drop_blanks(offsets, items.codes)
    bounds = offsets_of(np.bincount(basket_of))
    if (basket_of[1:] < basket_of[:-1]).any():
        by_basket = np.argsort(basket_of, kind="stable")
        offsets, codes = take_rows(offsets, codes, by_basket)
        times = None if times is None else times[by_basket]

    records = Records(items.values, offsets[bounds], codes, None, len(firsts), [])
    content = content_of(records, "basket")
    if has_lists and (options.price or options.label):
        report.note("price and label were not read, as a row has several items")
    elif not has_lists:
        records.prices = _prices(sheet, options.price, items) if options.price else None
        records.schema = Schema(
            labels=_labels(sheet, options.label, items) if options.label else {}
        )
    if marks := classes(sheet):
        records.classes = _basket_classes(sheet, marks, basket_of, firsts)
    if options.id or (ids is not None and len(ids.values) == len(firsts)):
        records.ids = sheet.column(options.id or basket or "").take(firsts).texts()
    if users is not None and owners is not None:
        earliest = None if times is None else np.minimum.reduceat(times, bounds[:-1])
        records.buyers = Buyers(users.values, owners, earliest)
        content += f" and {counted(len(users.values), 'user')}"
        if nameless := int(np.count_nonzero(owners < 0)):
            report.note(f"the history lacks {counted(nameless, 'basket')} without a user")
        if times is None and not is_history:
            report.note("without time, each user's baskets are taken in the file's order")
    for name in filter(None, (item, basket, user, *options.named_columns)):
        report.use(sheet.position(name), "named")
    for position in range(len(sheet.names)):
        report.use(position, "not named")
    rows = "" if is_history else f" in {counted(len(sheet), 'row')}"
    return finished(sheet, records, content + rows)


def _was_alone(sheet: Sheet, basket: str | None) -> bool:
    """Whether baskets of one row had no other rows before `only` thinned them."""
    if not sheet.options.only or basket is None:
        return not sheet.options.only
    cells = sheet.frame.read(sheet.position(basket))
    return bool(tally(cells.codes, len(cells.texts)).max() == 1)


def _keep_purchases(
    sheet: Sheet, item: str | None, basket: str | None, user: str | None
) -> Floats | None:
    """Leaves out the rows that are no purchase, and gives the times of the others."""
    options, report = sheet.options, sheet.report
    for name in filter(None, (item, basket, user)):
        if name not in options.only:  # which may name a mark such as NA
            sheet.revise(without_gaps(sheet.column(name), report, is_key=name != item))
    described = filter(None, (*options.only, options.class_column, *options.time, options.id))
    if basket and (
        gapped := [column for name in described if (column := sheet.column(name)).blanks]
    ):
        users = sheet.column(user) if user else None
        basket_of, firsts, _ = _baskets(len(sheet), sheet.column(basket), users, None)
        for column in gapped:
            sheet.revise(for_whole_baskets(sheet, column, basket_of, firsts))
    apply_only(sheet)
    if item is not None:
        sheet.leave_out(sheet.column(item).codes < 0, "without an item")
    if quantity := quantity_column(sheet):
        _drop_returns(sheet, quantity)
    for name in filter(None, (item, basket, user)):
        check_ids(sheet, sheet.column(name))
    if key := basket or user:
        reason = "without a basket id" if basket else "without a user"
        sheet.leave_out(sheet.column(key).codes < 0, reason)
    sheet.require_rows()
    times, rows = read_times(sheet) if options.time else None, sheet.kept
    if options.price:
        _check_prices(sheet, options.price)
    sheet.require_rows()
    if times is None or sheet.kept is rows:
        return times
    return times[sheet.rows if rows is None else np.searchsorted(rows, sheet.rows)]


def _drop_returns(sheet: Sheet, name: str) -> None:
    """A row with a negative quantity is no purchase. The one that it undoes still happened."""
    column = sheet.column(name)
    sheet.report.use(sheet.position(name), "named")
    per_row = column.spread(list(map(_sign, column.values)), np.int8(1))
    sheet.leave_out(per_row < 0, f"of returns, with {quoted(column.name)} below 0")
    sheet.leave_out(per_row[per_row >= 0] == 0, f"with a {quoted(column.name)} of 0")


def _sign(quantity: str) -> int:
    """It can be told without knowing the decimal mark. A word counts as a purchase."""
    if not any(map(str.isdigit, quantity)):
        return 1
    if not quantity.strip("-+0.,"):
        return 0
    return -1 if quantity[0] in "-\u2212(" or quantity[-1] == "-" else 1


def _baskets(
    rows: int, ids: Column | None, users: Column | None, times: Floats | None
) -> tuple[Ints, Ints, Ints | None]:
    """Each row's basket, each basket's first row, and each basket's user."""
    if ids is not None:
        keys = ids.codes.astype(np.int64) + 1
    elif times is not None and users is not None:
        keys = np.unique(times, return_inverse=True)[1]
    else:
        keys = np.arange(rows)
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


def _check_prices(sheet: Sheet, name: str) -> None:
    column = sheet.column(name)
    column = sheet.revise(
        column.without([v for v in column.values if v.casefold() in NOT_AVAILABLE])
    )
    sheet.reject(
        column.holds([text is None for text in plain_numbers(sheet, column)]),
        lambda row: (
            f"has {quoted(column.cell(row))}, which is not a price, in column {quoted(column.name)}"
        ),
        f"{SKIP_HINT}; missing names values that stand for no price",
    )


def _prices(sheet: Sheet, name: str, items: Column) -> PriceCounts:
    column = sheet.column(name)
    prices, has = [Decimal(text or 0) for text in plain_numbers(sheet, column)], column.codes >= 0
    counts = count_prices("", items.values, prices, items.codes[has], column.codes[has])
    per_item = np.bincount(counts.item, minlength=len(items.values))
    if varying := int(np.count_nonzero(per_item > 1)):
        sheet.report.note(f"took the median price of {counted(varying, 'item')} with several")
    if unpriced := int(np.count_nonzero(per_item == 0)):
        sheet.report.note(f"found no price for {counted(unpriced, 'item')}")
    return counts


def _labels(sheet: Sheet, name: str, items: Column) -> dict[str, str]:
    """Each item's commonest description, since shops also note such things as `damaged` there."""
    labels = without_gaps(sheet.column(name), sheet.report, is_key=True)
    has = labels.codes >= 0
    keys = items.codes[has] * np.int64(len(labels.values)) + labels.codes[has]
    pairs, counts = np.unique(keys, return_counts=True)
    rising = pairs[np.lexsort((-pairs, counts))].tolist()
    width = len(labels.values)
    return {items.values[pair // width]: labels.values[pair % width] for pair in rising}


def _basket_classes(
    sheet: Sheet, marks: tuple[Flags, Flags], basket_of: Ints, firsts: Ints
) -> tuple[Flags, Flags]:
    wanted, others = (np.bincount(basket_of, rows) > 0 for rows in marks)
    if (mixed := wanted & others).any():
        raise VsopError(
            f"the basket that starts on {sheet.where(firsts[mixed.argmax()])} has both wanted and "
            "other rows",
            "the class column must describe whole baskets",
        )
    return wanted, others
