"""The values of one column of a table, in the spelling and the order that its kind gives them."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vsop.data.arrays import Floats
from vsop.data.cells.texts import LIST_MARK, Cells
from vsop.data.column import Column, clean, fold, plain_id
from vsop.data.decisions.dates import ISO, parse_dates
from vsop.data.decisions.gaps import NOT_AVAILABLE, without_gaps
from vsop.data.decisions.kinds import decide_ranges, is_id
from vsop.data.decisions.numbers import may_use_commas, plain_numbers
from vsop.data.quantiles import range_positions
from vsop.data.schema import Ranges, value_key
from vsop.data.sheet import Sheet
from vsop.data.wording import listed, quoted
from vsop.errors import VsopError, nearest

MANY_VALUES = 1000
"""From this many distinct numbers on, a column goes into ranges without being spelt out."""

_FULL_DATE = re.compile(r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\w+[-/. ]\w+,?[-/. ]\d{4})(?:[ T].*)?$")
_TRUTHS = {"true": "1", "false": "0"}


class Attribute(NamedTuple):
    """A column, with its ranges or its order. Unless it `is_settled`, it may yet be one-hot."""

    column: Column
    ranges: Ranges | None = None
    order: tuple[str, ...] = ()
    is_settled: bool = True


def read_attribute(sheet: Sheet, position: int, name: str) -> Attribute | None:
    """One column with its final values, or None if it is an id."""
    options, cells = sheet.options, sheet.cells(position)
    order = next((v for c, v in options.order.items() if sheet.position(c) == position), None)
    is_numbers = position in map(sheet.position, options.numbers)
    if order or cells.order or position in map(sheet.position, options.categories):
        sheet.report.settle(f"{quoted(name)} keeps its values", "a clause or its type says so")
        column = without_gaps(sheet.spelt(name, cells), sheet.report).pruned().by_frequency()
        return _ordered(sheet, column, list(order or cells.order), is_told=bool(order))
    column, numbers, words = _unspelt_numbers(sheet, name, cells) or _spelt(sheet, name, cells)
    if not is_numbers and is_id(sheet, position, column, None if any(words) else numbers):
        return None
    ranges = decide_ranges(sheet, column, numbers, [*filter(None, words)], is_numbers)
    if ranges is not None:
        return Attribute(_in_ranges(sheet, column, numbers, words, ranges), ranges)
    if is_numbers and options.bins != 0:
        raise VsopError(f"column {quoted(name)} of {sheet.path} holds no numbers")
    if not column.values:
        column, numbers, words = _spelt(sheet, name, cells)
    tidy = _tidy(sheet, column) if words else _rising(sheet, column, numbers)
    return Attribute(tidy, is_settled=False)


def _spelt(sheet: Sheet, name: str, cells: Cells) -> tuple[Column, Floats, list[str]]:
    """The column, each value as a number or NaN, and the values that are no numbers."""
    column = without_gaps(sheet.spelt(name, cells), sheet.report)
    is_needed = sheet.options.bins != 0 or not sheet.options.exact
    spelt = plain_numbers(sheet, column) if is_needed else [None] * len(column.values)
    words = [value for value, text in zip(column.values, spelt, strict=True) if text is None]
    return column, np.array([float(text or "nan") for text in spelt]), words


def _unspelt_numbers(
    sheet: Sheet, name: str, cells: Cells
) -> tuple[Column, Floats, list[str]] | None:
    """The same without `values`, for very many plainly spelt numbers. A gap is the word ``."""
    options = sheet.options
    if len(cells.texts) < MANY_VALUES or options.bins == 0 or may_use_commas(sheet):
        return None
    last = cells.texts.numbers(np.unique(cells.codes[-100:]))
    if last is None or 2 * np.count_nonzero(np.isnan(last)) > len(last):
        return None
    column, used = Column.unspelt(name, cells)
    numbers = cells.texts.numbers(used) if len(used) >= MANY_VALUES else None
    if numbers is None:
        return None
    numbers[np.isinf(numbers)] = np.nan
    missing = {clean(value).casefold() for value in options.missing}
    for value in missing:
        with suppress(ValueError):
            numbers[numbers == float(value)] = np.nan
    words = list(map(clean, cells.texts.spell(used[np.isnan(numbers)])))
    words = ["" if word.casefold() in missing else word for word in words]
    if any(
        word.casefold() not in ("", *NOT_AVAILABLE) or (word and options.exact) for word in words
    ):
        return None
    return column, numbers, [""] * len(words)


def _in_ranges(
    sheet: Sheet, column: Column, numbers: Floats, words: list[str], ranges: Ranges
) -> Column:
    names, moves = ranges.names(), range_positions(ranges, numbers)
    moves[np.isnan(numbers)] = len(names) + np.arange(len(words))
    column = column.regroup(names + words, moves)
    if "none" in map(str.casefold, words) or any(words):
        first = int(column.holds([False] * len(names) + list(map(bool, words))).argmax())
        sheet.report.note(
            f"column {quoted(column.name)} holds numbers, but also {listed([*filter(None, words)])}"
            f", first on {sheet.place(first)}; missing leaves a value out"
        )
    return column.respell(column.values).pruned()


def _rising(sheet: Sheet, column: Column, numbers: Floats) -> Column:
    """Few numbers, rising and spelt as in earlier files. 1,5 is 1.5 unless commas part cells."""
    values, name = column.values, column.name
    if not sheet.options.exact:
        keeps_commas = (
            sheet.frame.separator == ","
            and not sheet.options.decimal
            and any("," in value[-3:] for value in values)
        )
        known = (item[len(name) + 1 :] for item in sheet.options.known_columns.get(name, ()))
        earlier = {value_key(value): value for value in known}
        values = [
            value if value.strip("-+0123456789.,' ") or keeps_commas else plain_id(text or "")
            for value, text in zip(values, plain_numbers(sheet, column), strict=True)
        ]
        if len(set(map(value_key, values))) == len(values):
            values = [earlier.get(value_key(value), value) for value in values]
    return column.respell(values, [values[i] for i in np.argsort(numbers).tolist()])


def _tidy(sheet: Sheet, column: Column) -> Column:
    """Values by frequency. Lists, truth values and dates are spelt alike in every format."""
    values, guess, name = column.values, sheet.report.guess, quoted(column.name)
    if column.type == "list":
        column = column.respell(", ".join(v.split(LIST_MARK)[1:-1]) or v for v in values)
    elif all(value.casefold() in _TRUTHS for value in values):
        if guess(f"{name} has 1 and 0", "SQLite has no true and false", aloud=False):
            column = replace(column.respell(_TRUTHS[v.casefold()] for v in values), type="flag")
    elif all(map((ISO if column.type else _FULL_DATE).match, values)) or sheet.options.dates:
        seconds = parse_dates(sheet, column) if not sheet.options.exact else np.array([np.nan])
        if not np.isnan(seconds).any() and guess(
            f"{name} has dates", "all its values are", aloud=False
        ):
            moments = np.round(seconds * 1e6).astype("datetime64[us]").astype(str).tolist()
            plain = (
                m.replace("T", " ").removesuffix(".000000").removesuffix(" 00:00:00")
                for m in moments
            )
            column = column.respell(plain)
    return column.by_frequency()


def _ordered(sheet: Sheet, column: Column, order: list[str], is_told: bool) -> Attribute:
    """With the values of `order` first, in the file's spelling or an earlier one's."""
    name = column.name
    known = [item[len(name) + 1 :] for item in sheet.options.known_columns.get(name, ())]
    spellings = {fold(value): value for value in (*reversed(column.values), *known)}
    ranked = [
        v if v in column.values and not known else spellings.get(fold(plain_id(clean(v))), v)
        for v in order
    ]
    if len(set(ranked)) < len(ranked):
        raise VsopError(f"the order of {quoted(name)} has a value twice")
    others = [value for value in column.values if fold(value) not in set(map(fold, ranked))]
    for value in ranked if is_told else ():
        near = nearest(value, others)
        if fold(value) not in spellings and (near or len(others) == len(column.values)):
            hint = (
                f"did you mean {quoted(near)}?" if near else f"its values are {listed(others, 20)}"
            )
            raise VsopError(
                f"no row of {sheet.path} has {quoted(value)} in column {quoted(name)}", hint
            )
    if ranked and others:
        sheet.report.note(f"the order of {quoted(name)} leaves out {listed(others)}")
    return Attribute(column.respell(column.values, ranked).pruned(), order=tuple(ranked))
