"""Numbers as people write them: with decimal commas, thousands marks, currencies and units."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter

from vsop.data.column import Column
from vsop.data.decisions.sheet import Sheet
from vsop.data.wording import quoted
from vsop.errors import VsopError


def _pattern(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|\d+"
    return re.compile(
        rf"[-+]?(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d\d?)?", re.A
    )


_STYLES = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", '+"), ",": str.maketrans(",", ".", ". '+")}
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?", re.A)
_SURE_MARK = re.compile(r"-?\d+([.,])(?:\d\d?|\d{4,})")
_DEBIT = re.compile(r"([$€£¥₹]?) ?\((.+)\)|(\d[\d.,]*[.,]\d\d)-")
_WITH_UNIT = re.compile(
    r"([-+]?)([$€£¥₹]|[A-Z]{3} )? ?([-+]?[\d.,][\d.,' ]{0,99}?(?:[eE][-+]?\d+)?)"
    r"( ?[$€£¥₹%円]| [^\W\d_]{1,8}\.?)?"
)


def may_use_commas(sheet: Sheet) -> bool:
    """Whether `1.234` might be a whole number."""
    return (sheet.options.decimal or ("," if sheet.grid.separator == ";" else ".")) == ","


def plain_numbers(sheet: Sheet, column: Column) -> list[str | None]:
    """Each value of a column spelt as Python spells a number, or None if it is not one.

    The decimal mark and the unit are those of the column as a whole.
    """
    values = column.values
    is_plain = str.isdecimal if may_use_commas(sheet) else _PLAIN.fullmatch
    if all(len(value) <= 100 and is_plain(value) for value in values):
        return list(values)
    if not any(_without_unit(values[:1000])):
        return [None] * len(values)
    bare = _without_unit(values)
    mark = sheet.options.decimal or _decimal_mark(sheet, column, bare)
    fits, table = _STYLES[mark].fullmatch, _TO_PLAIN[mark]
    return [text.translate(table) if fits(text) else None for text in bare]


def _without_unit(values: list[str]) -> list[str]:
    """The values without their commonest currency or unit. Anything else gives no text."""
    matches = [_WITH_UNIT.fullmatch(_signed(value)) for value in values]
    units = [match and (match[2] or match[4] or "").strip() for match in matches]
    usual = Counter(filter(None, units)).most_common(1)
    allowed = {"", *(unit for unit, _ in usual)}
    return [
        match[1] + match[3] if match and unit in allowed else ""
        for match, unit in zip(matches, units, strict=True)
    ]


def _signed(text: str) -> str:
    """With a plain minus in front, where accounts write `(5.00)` or `5.00-`."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    if text.endswith((")", "-")) and (debit := _DEBIT.fullmatch(text)):
        return "-" + "".join(filter(None, debit.groups()))
    return text


def _decimal_mark(sheet: Sheet, column: Column, bare: list[str]) -> str:
    marked = [text for text in bare if "," in text or "." in text]
    points, commas = (sum(map(bool, map(_STYLES[mark].fullmatch, marked))) for mark in ".,")
    if points != commas or not points:
        return "," if commas > points else "."
    # Values such as 1,234 fit both ways. The file's separator or its other columns may tell.
    doubtful = next(text for text in marked if _STYLES["."].fullmatch(text))
    separator = sheet.grid.separator
    if separator == "," or (separator != ";" and "," not in doubtful):
        return "."
    cells = (cell for row in sheet.grid.head(200) for cell in row)
    seen = {match[1] for match in map(_SURE_MARK.fullmatch, cells) if match}
    if len(seen) == 1:
        return seen.pop()
    row = int(column.holds([text == doubtful for text in bare]).argmax())
    raise VsopError(
        f"{quoted(doubtful)} in column {quoted(column.name)}, on {sheet.place(row)} of "
        f"{sheet.path}, could hold a decimal mark or a thousands mark",
        'add decimal "," or decimal "."',
    )
