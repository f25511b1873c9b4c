"""Dates and times in the usual spellings. The order of day and month is never guessed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from math import isnan, nan

import numpy as np

from vsop.data.arrays import Floats
from vsop.data.column import Column
from vsop.data.report import DoubtError
from vsop.data.sheet import Sheet
from vsop.data.wording import quoted

ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?", re.A)
_CLOCK = re.compile(
    r"(?:^|,? +|T)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|(?<=\d)(?:st|nd|rd|th)\b", re.I)
# Formats for the fields of a date, whatever stood between them.
_CERTAIN = ["%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y"]
_CERTAIN += ["%Y %m", "%b %Y", "%m %Y"]
_ORDERS = {
    "dmy": ("%d %m %Y", "%d %m %y", "%d %m"),
    "mdy": ("%m %d %Y", "%m %d %y", "%m %d"),
    "ymd": ("%y %m %d",),
}
_ORDER_NAMES = {"dmy": "day-first", "mdy": "month-first", "ymd": "year-first"}
# Dates such as 31.01, 1.2024 and 310124 pass for numbers, but would then sort wrongly.
_DAY, _MONTH = r"(?:0?[1-9]|[12]\d|3[01])", "(?:0[1-9]|1[0-2])"
_DOTTED = re.compile(
    rf"{_DAY}\.{_MONTH}|{_MONTH}\.(?=\d\d){_DAY}|(?:{_MONTH}|[1-9])\.(?:19|20)\d\d"
)
_YEAR_LAST = re.compile(r"[0-3]?\d[0-3]\d(?:19|20)\d\d|(?:[0-3]?\d[01]|[01]?\d[0-3])\d\d\d")


def may_be_numbers(sheet: Sheet, column: Column) -> bool:
    """Whether a column of times could be counters, and not dates that are written like numbers."""
    values = column.values
    if sheet.options.dates or (not column.type and all(map(_DOTTED.fullmatch, values))):
        return False
    if all(map(_YEAR_LAST.fullmatch, values)) and (longest := max(map(len, values))) > 5:
        # Counters and year-first dates vary most in their last digits.
        starts, ends = {value[:-4] for value in values}, {value[-2:] for value in values}
        if longest > 6 or (len(ends) < len(starts) and ends != {"00"}):
            year = "%Y" if longest > 6 else "%y"
            sheet.report.doubt(
                f"column {quoted(column.name)} of {sheet.path} has dates such as "
                f"{quoted(values[0])}, which could be day-first or month-first",
                f'add dates "%d%m{year}" or dates "%m%d{year}"; exact takes them for numbers',
            )
    return True


def parse_dates(sheet: Sheet, column: Column) -> Floats:
    """Each value of a column in seconds since 1970, or NaN if it is not a date.

    A time without a zone is taken as it stands, whatever zone this machine is in.
    """
    spelling = sheet.options.dates
    if not (spelling or "").startswith("%Y-%d") and all(map(ISO.fullmatch, column.values)):
        with suppress(ValueError):  # such as 30 February, which is found below
            return np.array(column.values, "datetime64[us]").astype(np.int64) / 1e6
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
        seconds = np.array([_parse(day, [spelling, "%Y-%m-%d"]) for day in days])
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
        with suppress(ValueError, re.error):
            moment = datetime.strptime(*dated)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return nan


def _parse_days(sheet: Sheet, column: Column, days: list[str]) -> Floats:
    """Of the orders that numeric dates can have, take the one that fits the most."""
    parts = (re.findall(r"\d+|[A-Za-z]+", _WEEKDAY.sub("", day)) for day in days)
    fields = [" ".join(part if part.isdigit() else part[:3] for part in own) for own in parts]
    pairs = [(text, _parse(text, _CERTAIN)) for text in fields]
    readings = {
        order: np.array([_parse(text, formats) if isnan(sure) else sure for text, sure in pairs])
        for order, formats in _ORDERS.items()
    }
    # Nearly every 31/01/24 is a date in 2031 too, but days taken for years spread over decades.
    is_dashed = any(len(day) == 8 and day[2::3] == "--" for day in days)
    if not is_dashed and min(_ORDERS, key=lambda order: _misfit(readings[order])) != "ymd":
        del readings["ymd"]
    fewest = min(map(_misfit, readings.values()))[0]
    fitting = [order for order, seconds in readings.items() if _misfit(seconds)[0] == fewest]
    order, evidence = fitting[0], "fewer of them fit any other order"
    differing = np.flatnonzero(np.ptp(np.nan_to_num([readings[o] for o in fitting]), axis=0))
    if len(differing):
        if sheet.kept is not None and column.name in sheet.names:
            # The rows that were left out may tell. If they do, that is entered in the report.
            whole = Sheet(sheet.path, replace(sheet.frame, damage={}), sheet.report)
            parse_dates(whole, whole.column(column.name))
        known = {**sheet.options.schema.readings, **sheet.report.readings}
        order, evidence = known.get(column.name, ""), "an earlier file's were"
        if order not in fitting:
            day = days[differing[0]]
            row = int(column.holds([value.startswith(day) for value in column.values]).argmax())
            raise DoubtError(
                f"the date {quoted(day)} in column {quoted(column.name)}, on {sheet.where(row)}, "
                f"could be {' or '.join(map(_ORDER_NAMES.__getitem__, fitting))}",
                "add " + " or ".join(f'dates "{_spelling(day, order)}"' for order in fitting),
            )
    elif len(fitting) > 1:
        return readings[order]
    sheet.report.readings[column.name] = order
    decision = f"the dates of {quoted(column.name)} are {_ORDER_NAMES[order]}"
    sheet.report.settle(decision, evidence, 'dates "FORMAT"')
    return readings[order]


def _misfit(seconds: Floats) -> tuple[int, float]:
    """How many days a reading fails on, and how long a time the others span."""
    dates = seconds[~np.isnan(seconds)]
    return len(seconds) - len(dates), float(np.ptp(dates)) if len(dates) else 0.0


def _spelling(day: str, order: str) -> str:
    """The `dates` format that reads `day` with its fields in an order such as `dmy`."""
    codes = (f"%{code}" for code in order.replace("y", "Y" if re.search(r"\d{4}", day) else "y"))
    return re.sub(r"\d+", lambda digits: next(codes, digits[0]), day)
