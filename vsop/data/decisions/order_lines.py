"""What orders say beyond their cells: quantities, users' spellings, and values of whole baskets."""

import re

import numpy as np

from vsop.data.arrays import Ints
from vsop.data.column import Column, fold
from vsop.data.sheet import Sheet
from vsop.data.wording import quoted

_QUANTITY = re.compile(r"(?:\w+[ _])?(?:quantity|qty)(?:[ _]?(?:ordered|sold))?", re.IGNORECASE)
_ROUNDED = re.compile(r"\d(?:[.,]\d{1,5})?E\+\d\d")


def quantity_column(sheet: Sheet) -> str | None:
    """The column that says how many were bought, if any does."""
    name = next(filter(_QUANTITY.fullmatch, sheet.names), None)
    if sheet.options.quantity is not None or name is None:
        return sheet.options.quantity
    is_taken = sheet.report.guess(f"{quoted(name)} has the quantities", "of its name", aloud=False)
    return name if is_taken else None


def check_ids(sheet: Sheet, column: Column) -> None:
    """A spreadsheet saves long ids as `1.23457E+11`, which makes different ones equal."""
    if "E+" in "".join(column.values) and not sheet.options.exact:
        sheet.reject(
            column.holds([bool(_ROUNDED.fullmatch(value)) for value in column.values]),
            lambda row: (
                f"has {quoted(column.cell(row))} in column {quoted(column.name)}, "
                "an id whose last digits a spreadsheet has dropped"
            ),
            "save it again with that column formatted as text; exact takes such ids as they are",
        )


def for_whole_baskets(sheet: Sheet, column: Column, basket_of: Ints, firsts: Ints) -> Column:
    """Shops often give an order's status, buyer or time on its first row only. It holds for all."""
    filled = column.codes >= 0
    if len(firsts) == len(basket_of) or np.count_nonzero(filled) != np.count_nonzero(
        filled[firsts]
    ):
        return column
    decision = f"spread {quoted(column.name)} over each basket"
    is_spread = filled.any() and sheet.report.guess(decision, "only first rows have it")
    return column.take(firsts[basket_of]) if is_spread else column


def one_user(sheet: Sheet, users: Column, baskets: Column | None) -> Column:
    """Ids may differ by case alone, so users are merged only if they share a basket's id."""
    keys = list(map(fold, users.values))
    known = {fold(name): name for name in sheet.options.known_users if sheet.options.ignore_case}
    if len(set(keys)) == len(keys) and not known:
        return users
    spelling = dict(reversed([(fold(name), name) for name in users.by_frequency().values])) | known
    merged = users.respell(map(spelling.__getitem__, keys))
    if sheet.options.ignore_case:
        return merged
    decision = f"merged the spellings of {quoted(users.name)}"
    if baskets is not None:
        split, whole = (
            len(np.unique(baskets.codes * np.int64(len(keys) + 1) + c.codes))
            for c in (users, merged)
        )
        is_shared = split - whole > whole - len(baskets.values)  # unless ids start again by user
        if is_shared and sheet.report.guess(decision, "they differ in case within a basket"):
            return merged
    if not sheet.options.exact:
        sheet.report.note(
            f"some users in {quoted(users.name)} differ only in case; ignore_case merges them"
        )
    return users
