"""Dates and times in the usual spellings. The order of day and month is never guessed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from math import isnan, nan

import numpy as np

from vsop.data.arrays import Floats
from vsop.data.column import Column
from vsop.data.decisions.sheet import Sheet
from vsop.data.wording import quoted
from vsop.errors import VsopError

_CLOCK = re.compile(
    r"(?:^|,? +|T)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|(?<=\d)(?:st|nd|rd|th)\b", re.I)
_FIELD = re.compile(r"\d+|[a-z]+", re.IGNORECASE)
# Formats for the fields of a date, whatever stood between them.
_CERTAIN = (
    "%Y %m %d",
    "%d %b %Y",
    "%b %d %Y",
    "%Y %b %d",
    "%d %b %y",
    "%b %d %y",
    "%Y %m",
    "%b %Y",
    "%m %Y",
)
_DAY_FIRST = ("%d %m %Y", "%d %m %y", "%d %m")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y", "%m %d")
_YEAR_FIRST = ("%y %m %d",)


def parse_dates(sheet: Sheet, column: Column) -> Floats:
    """Each value of a column in seconds since 1970, or NaN if it is not a date.

    A time without a zone is taken as it stands, whatever zone this machine is in.
    """
    spelling = sheet.options.dates
    if spelling is not None and re.search("%[HIcXT]", spelling):
        return np.array([_parse(value, [spelling]) for value in column.values])
    # There are far fewer days than moments, so the clock is cut off and each day is parsed once.
    days: dict[str, int] = {}
    positions, clocks = [], []
    for value in column.values:
        clock = _CLOCK.search(value) if ":" in value else None
        positions.append(days.setdefault(value[: clock.start()] if clock else value, len(days)))
        clocks.append(_clock_seconds(clock) if clock else 0.0)
    if spelling is not None:
        seconds = np.array([_parse(day, [spelling]) for day in days])
    else:
        seconds = _parse_days(sheet, column, list(days))
    return np.asarray(seconds[positions] + clocks)


def _clock_seconds(clock: re.Match[str]) -> float:
    hour, minute, second, half, sign, zone_hours, zone_minutes = clock.groups()
    hours = int(hour) % 12 + 12 * (half in "pP") if half else int(hour)
    zone = int(sign + "1") * (60 * int(zone_hours) + int(zone_minutes or 0)) if sign else 0
    return 60 * (60 * hours + int(minute) - zone) + float(second or 0)


def _parse(text: str, spellings: Sequence[str]) -> float:
    for spelling in spellings:
        # A leap year stands in for a missing one, so that 29 February is a date.
        has_year = re.search("%[YyGcx]", spelling)
        dated = (text, spelling) if has_year else (f"2000 {text}", f"%Y {spelling}")
        try:
            moment = datetime.strptime(*dated)
        except (ValueError, re.error):
            continue
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return nan


def _parse_days(sheet: Sheet, column: Column, days: list[str]) -> Floats:
    """Of the orders that numeric dates can have, take the one that fits the most."""
    fields = [
        " ".join(f if f.isdigit() else f[:3] for f in _FIELD.findall(_WEEKDAY.sub("", day)))
        for day in days
    ]
    certain = [_parse(text, _CERTAIN) for text in fields]
    *readings, year_first = [
        np.array(
            [_parse(f, order) if isnan(s) else s for f, s in zip(fields, certain, strict=True)]
        )
        for order in (_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST)
    ]
    # Nearly every 31/01/24 is a date in 2031 too, but days taken for years spread over decades.
    may_start_with_year = any(re.fullmatch(r"\d\d-\d\d-\d\d", day) for day in days) or (
        _misfit(year_first) < min(map(_misfit, readings))
    )
    if may_start_with_year:
        readings.append(year_first)
    readings.sort(key=lambda seconds: int(np.isnan(seconds).sum()))
    best, second = readings[:2]
    differing = np.flatnonzero(np.nan_to_num(best) != np.nan_to_num(second))
    if len(differing) and np.isnan(best).sum() == np.isnan(second).sum():
        day = days[differing[0]]
        row = int(column.holds([value.startswith(day) for value in column.values]).argmax())
        orders = {"day-first": "dmy", "month-first": "mdy"}
        if any(reading is year_first for reading in (best, second)):
            orders["year-first"] = "ymd"
        raise VsopError(
            f"the date {quoted(day)} in column {quoted(column.name)}, on {sheet.place(row)} of "
            f"{sheet.path}, could be {' or '.join(orders)}",
            "add " + " or ".join(f'dates "{_spelling(day, order)}"' for order in orders.values()),
        )
    return best


def _misfit(seconds: Floats) -> tuple[int, float]:
    """How many days a reading fails on, and how long a time the others span."""
    dates = seconds[~np.isnan(seconds)]
    return len(seconds) - len(dates), float(np.ptp(dates)) if len(dates) else 0.0


def _spelling(day: str, order: str) -> str:
    """The `dates` format that reads `day` with its fields in an order such as `dmy`."""
    codes = (f"%{code}" for code in order.replace("y", "Y" if re.search(r"\d{4}", day) else "y"))
    return re.sub(r"\d+", lambda digits: next(codes, digits[0]), day)
