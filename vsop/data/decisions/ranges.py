"""Grouping a column's numbers into ranges that hold about equally many records."""

from __future__ import annotations

from contextlib import suppress
from itertools import pairwise

import numpy as np

from vsop.data.arrays import Floats, Ints
from vsop.data.column import Column, clean
from vsop.data.decisions.numbers import may_use_commas
from vsop.data.decisions.sheet import Sheet
from vsop.data.schema import Ranges
from vsop.data.wording import listed, quoted
from vsop.kernel.codecs.csv_cells import Splitter

DEFAULT_BINS = 4
MOST_PLAIN_NUMBERS = 6
_MANY_VALUES = 1000


def measurements(
    sheet: Sheet, position: int, name: str, ranges: dict[str, Ranges]
) -> Column | None:
    """`in_ranges` for a column of very many plainly spelt numbers, which never become text.

    Any other column gives None, and is left to the general way.
    """
    texts = sheet.grid.texts
    if not isinstance(texts, Splitter) or len(texts) < _MANY_VALUES:
        return None
    if may_use_commas(sheet) or name in sheet.grid.nominal:
        return None
    column, used = Column.unspelt(name, sheet.raw(position), len(texts))
    if len(used) < _MANY_VALUES or np.isnan([*map(texts.number, used[-100:].tolist())]).sum() > 50:
        return None
    blocks = np.array_split(used, len(used) // 100_000 + 1)
    numbers = np.concatenate([np.fromiter(map(texts.number, b.tolist()), float) for b in blocks])
    numbers[np.isinf(numbers)] = np.nan
    missing = {"?", *(clean(value).casefold() for value in sheet.options.missing)}
    for value in missing:
        with suppress(ValueError):
            numbers[numbers == float(value)] = np.nan
    words = [clean(texts[code]) for code in used[np.isnan(numbers)].tolist()]
    words = ["" if word.casefold() in missing else word for word in words]
    if any(character.isdigit() for word in words for character in word):
        return None
    return in_ranges(sheet, column, numbers, words, ranges)


def in_ranges(
    sheet: Sheet, column: Column, numbers: Floats, words: list[str], ranges: dict[str, Ranges]
) -> Column | None:
    """The column with ranges for values, or None if it is better left as it is.

    Args:
        sheet: Where the column is from.
        column: The cells.
        numbers: Each value as a number, or NaN.
        words: The values that are not numbers, such as `unknown`. They stay as they are.
        ranges: Gets the ranges that were used, under the column's name.
    """
    is_number, bins = ~np.isnan(numbers), sheet.options.bins
    distinct = len(np.unique(numbers[is_number]))
    chosen = sheet.options.schema.ranges.get(column.name) if distinct and bins is None else None
    if chosen is None:
        if bins == 0 or distinct <= MOST_PLAIN_NUMBERS or distinct < 2 * len(words):
            return None
        chosen = quantile_ranges(numbers[is_number], column.counts[is_number], bins or DEFAULT_BINS)
    ranges[column.name] = chosen
    names, moves = chosen.names(), range_positions(chosen, numbers)
    moves[~is_number] = len(names) + np.arange(len(words))
    column = column.regroup(names + words, moves)
    if any(words):
        first = int(column.holds([False] * len(names) + list(map(bool, words))).argmax())
        sheet.notes.append(
            f"column {quoted(column.name)} holds numbers, but also {listed([*filter(None, words)])}"
            f", first on {sheet.place(first)}; missing leaves a value out"
        )
    return column.respell(v if n else "" for v, n in zip(column.values, column.counts, strict=True))


def quantile_ranges(numbers: Floats, counts: Ints, bins: int) -> Ranges:
    """About `bins` ranges for numbers that occur `counts` times. Every bound is one of them.

    A number that would fill a range alone gets its own, and the others share the ranges left.
    """
    numbers, inverse = np.unique(numbers, return_inverse=True)
    weights = np.bincount(inverse, counts)
    bins = min(bins, int(weights.sum()))
    own = np.flatnonzero(weights * bins >= weights.sum())
    spare, rest = bins - len(own), weights.sum() - weights[own].sum()
    cuts: list[float] = []
    for before, after in pairwise([-1, *own.tolist(), len(numbers)]):
        below = np.cumsum(weights[before + 1 : after])
        if len(below) > 1:
            parts = min(round(spare * below[-1] / rest), len(below))
            targets = below[-1] * np.arange(1, parts) / max(parts, 1)
            # Cut in the gap between two numbers that is nearest to each quantile.
            gaps = np.searchsorted((below[:-2] + below[1:-1]) / 2, targets)
            cuts += numbers[before + 2 + np.unique(gaps)].tolist()
    return Ranges(tuple(cuts), tuple(numbers[own].tolist()))


def range_positions(ranges: Ranges, numbers: Floats) -> Ints:
    """Each number's position in `ranges.names()`."""
    starts = sorted(ranges.cuts + ranges.own)
    return np.searchsorted(starts, numbers, "right") + np.searchsorted(ranges.own, numbers, "left")
