"""When each row of orders was bought."""

from decimal import Decimal
from itertools import pairwise

import numpy as np

from vsop.data.arrays import Floats, number_by_appearance
from vsop.data.cells.texts import Cells, Texts
from vsop.data.column import Column
from vsop.data.decisions.dates import may_be_numbers, parse_dates
from vsop.data.decisions.numbers import plain_numbers
from vsop.data.sheet import SKIP_HINT, Sheet
from vsop.data.wording import quoted

_LATEST_TIME = 1e30
_EXACT_DIGITS = 15  # of a float


def read_times(sheet: Sheet) -> Floats:
    """Each row's time: dates in seconds, and numbers as they are. Rows without one are rejected."""
    column = _joined([sheet.column(name) for name in sheet.options.time])
    times = _as_numbers(sheet, column) if column.values and may_be_numbers(sheet, column) else None
    kind = "dates" if times is None else "numbers"
    sheet.report.settle(f"the times are {kind}", "most of them are written so", 'dates "FORMAT"')
    if times is None:
        times = parse_dates(sheet, column)
    per_row: Floats = column.spread(times, np.nan)

    def fault(row: int) -> str:
        cell = column.cell(row)
        found = f"{quoted(cell)}, which is not a date," if cell else "nothing"
        return f"has {found} in column {quoted(column.name)}"

    hint = f'{SKIP_HINT}; dates "%d/%m/%Y" names a format'
    if column.values and np.isnan(times).all() and column.values[0][1:3].count(":"):
        hint = 'name the column of dates too, as in time "date" "time"'
    bad = np.isnan(per_row)
    sheet.reject(bad, fault, hint)
    return per_row[~bad]


def _as_numbers(sheet: Sheet, column: Column) -> Floats | None:
    spelt = plain_numbers(sheet, column)
    numbers = np.array([float(text or "nan") for text in spelt])
    if 2 * column.counts[~np.isnan(numbers)].sum() <= column.counts.sum():
        return None
    numbers[~(np.abs(numbers) < _LATEST_TIME)] = np.nan
    if max(map(len, column.values)) > _EXACT_DIGITS:
        # Nanoseconds have more digits than a float, so later ones are moved up by its least step.
        valid = np.flatnonzero(~np.isnan(numbers)).tolist()
        rising = sorted((Decimal(spelt[place] or 0), place) for place in valid)
        for (before, earlier), (exact, place) in pairwise(rising):
            least = numbers[earlier] if exact == before else np.nextafter(numbers[earlier], np.inf)
            numbers[place] = max(numbers[place], least)
    return numbers


def _joined(columns: list[Column]) -> Column:
    """One column from several, such as a date and a time of day."""
    joined = columns[0]
    for column in columns[1:]:
        pairs = joined.codes.astype(np.int64) * (len(column.values) + 1) + column.codes
        numbers, firsts = number_by_appearance(pairs)
        parts = zip(joined.take(firsts).texts(), column.take(firsts).texts(), strict=True)
        joined = Column.of(joined.name, Cells(Texts(list(map(" ".join, parts))), numbers))
    return joined
