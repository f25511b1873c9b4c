"""What each column of a table is: an id, a one-hot flag, measurements, dates or categories.

A clause decides first, then what earlier files settled, then the format's type, then the cells.
"""

import re
from collections.abc import Sequence

import numpy as np

from vsop.data.arrays import Floats
from vsop.data.column import Column
from vsop.data.quantiles import quantile_ranges
from vsop.data.schema import Ranges
from vsop.data.sheet import Sheet
from vsop.data.wording import quoted

YES = frozenset({"1", "true", "t", "yes", "y", "x"})
NO = frozenset({"0", "false", "f", "no", "n"})
FLAG_PAIRS = ({"0", "1"}, {"false", "true"})
DEFAULT_BINS = 4
MOST_PLAIN_NUMBERS = 6

_FEWEST_COUNTED_ROWS = 20
_KEY = re.compile(r"(?i:(?:^|[\W_])(?:id|uuid|guid)$|^id[\W_])|[a-z](?:Id|ID)$")
_KEY_ENDINGS = ("id", "key", "code", "number", "num", " no", "_no", "no.", "nr", "index", "#")


def is_id(sheet: Sheet, position: int, column: Column, numbers: Floats | None) -> bool:
    """Whether a column only names the rows. `numbers` has its values, if they are plain numbers."""
    options, name, header = sheet.options, column.name, sheet.frame.header
    if name in options.known_columns or name in options.schema.flags:
        return False
    is_own = column.counts.max(initial=0) == 1 and len(column.counts) > max(len(sheet) / 2, 1)
    are_whole = numbers is not None and not (numbers % 1 > 0).any()
    if options.schema.readings.get(name) == "id":
        evidence = "an earlier file showed it"
    elif not position and any(header) and header[0] in ("", "Unnamed: 0") and (is_own or are_whole):
        evidence = "it comes first and has no name"
    elif _KEY.search(name) and len(column.counts) > max(len(sheet) / 2, 0 if is_own else 20):
        evidence = "its name says so, and most rows have their own"
    elif is_own and are_whole and len(sheet) > MOST_PLAIN_NUMBERS and _may_be_key(name.casefold()):
        evidence = "its name suggests it, and each row has its own number"
    elif not position and is_own and numbers is not None and _counts_rows(column, numbers):
        evidence = "it counts the rows"
    else:
        return False
    clause = f"{'numbers' if are_whole else 'categories'} {quoted(name)}"
    if is_taken := sheet.report.guess(f"took {quoted(name)} for an id", evidence, clause):
        sheet.report.readings[name] = "id"
    return is_taken


def _may_be_key(name: str) -> bool:
    return name.endswith(_KEY_ENDINGS) and not name.endswith(("paid", "bid", "acid", "valid"))


def _counts_rows(column: Column, numbers: Floats) -> bool:
    counted = column.spread(numbers, np.nan)
    is_long = len(counted) >= _FEWEST_COUNTED_ROWS
    return is_long and counted[0] in (0, 1) and bool((np.diff(counted) == 1).all())


def flag_columns(sheet: Sheet, columns: Sequence[Column], others: int) -> set[str]:
    """The columns that only say whether a record has the item that they are named after.

    Among other columns, `yes` and `no` are ordinary values; so are 0 and 1 beside gaps.
    `others` counts the table's columns that are known to be of another kind.
    """
    options, report = sheet.options, sheet.report
    readings = options.schema.readings
    known = {c.name for c in columns if readings.get(c.name) in ("flag", "mark")}
    known |= options.schema.flags.intersection(column.name for column in columns)
    marks = {
        column.name: own
        for column in columns
        if len(column.values) <= 12 and column.name not in options.known_columns
        if (own := {value.casefold() for value in column.values}) <= YES | NO
        if own <= set().union(*FLAG_PAIRS) or (len(own & YES) < 2 and len(own & NO) < 2)
        if not (column.blanks and own & NO)
    }
    sure = {
        c.name
        for c in columns
        if (own := marks.get(c.name, set()))
        if own in FLAG_PAIRS or c.blanks or c.type == "flag" or c.name in options.known_items
    }
    seen = set().union(*(marks[name] for name in sure))
    are_all = len(marks.keys() | known) == len(columns) + others
    for name, own in marks.items():
        decision, evidence = (
            f"{quoted(name)} is one-hot",
            f"it has only {' and '.join(sorted(own))}",
        )
        is_flag = name not in known and (are_all or name in sure or own <= seen)
        if is_flag and report.guess(decision, evidence, f"categories {quoted(name)}", aloud=False):
            known.add(name)
            has_gaps = any(column.blanks for column in columns if column.name == name)
            report.readings[name] = "mark" if has_gaps else "flag"
    return known


def decide_ranges(
    sheet: Sheet, column: Column, numbers: Floats, words: Sequence[str], is_told: bool
) -> Ranges | None:
    """How to group a column's `numbers`, which are NaN for its `words`, or None to keep them."""
    options, name, is_number = sheet.options, column.name, ~np.isnan(numbers)
    distinct, override = len(np.unique(numbers[is_number])), f"categories {quoted(name)}"
    if distinct and options.bins is None and name in options.schema.ranges:
        sheet.report.settle(f"{quoted(name)} has its earlier ranges", "a file set them", "bins N")
        return options.schema.ranges[name]
    if options.bins == 0 or distinct <= (
        0 if is_told else max(MOST_PLAIN_NUMBERS, 2 * len(words) - 1)
    ):
        return None
    evidence = "a clause says so" if is_told else f"it has {distinct:,} different numbers"
    if not is_told and (reason := _why_categories(sheet, column, numbers, words)):
        sheet.report.settle(f"{quoted(name)} keeps its values", reason, f"numbers {quoted(name)}")
        sheet.report.note(
            f"kept the numbers of {quoted(name)}, as {reason}; numbers {quoted(name)} makes ranges"
        )
        return None
    sheet.report.settle(f"{quoted(name)} goes into ranges", evidence, override)
    counts = column.counts[is_number]
    return quantile_ranges(numbers[is_number], counts, options.bins or DEFAULT_BINS)


def _why_categories(sheet: Sheet, column: Column, numbers: Floats, words: Sequence[str]) -> str:
    """Why many numbers are no measurements, if they are not."""
    options, values = sheet.options, column.values
    if options.bins is None and column.name in options.known_columns:
        return "an earlier file did"
    # One gap such as " " makes pandas keep a column of amounts as text.
    is_spoilt = (column.blanks or words) and 2 * np.count_nonzero(numbers % 1 > 0) > len(numbers)
    if column.type == "category" or (column.type == "text" and not is_spoilt):
        return "they are stored as text"
    if any(len(value) > 1 and value[0] == "0" and value.isdigit() for value in values):
        return "leading zeros mark them as codes"
    if 10 * len(words) > len(numbers) and len(words) > MOST_PLAIN_NUMBERS:
        return "many of its values have letters"
    is_postal = "zip" in column.name.casefold() or "postal" in column.name.casefold()
    if (is_postal or _KEY.search(column.name)) and not options.exact:
        return "its name marks them as codes"
    pairs = [value.split(",") for value in values if "," in value]
    are_rising = all(len(pair[0]) == len(pair[1]) < 3 and pair[0] < pair[1] for pair in pairs)
    if pairs and are_rising and sheet.frame.separator == "," and not options.decimal:
        sheet.report.doubt(
            f"{quoted(','.join(pairs[0]))} in column {quoted(column.name)} of {sheet.path} "
            "could be a number or a list",
            f'add decimal "," or categories {quoted(column.name)}',
        )
    return ""
