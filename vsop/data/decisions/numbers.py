"""Numbers as people write them: with decimal commas, thousands marks, currencies and units."""

import re
import unicodedata
from collections import Counter

from vsop.data.column import Column
from vsop.data.report import DoubtError
from vsop.data.sheet import Sheet
from vsop.data.wording import quoted


def _pattern(point: str, thousands: str) -> re.Pattern[str]:
    lakhs = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}" if point == "." else r"\d+"
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|{lakhs}|\d+"
    return re.compile(
        rf"[-+]?(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d\d?)?", re.A
    )


_STYLES = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", '+"), ",": str.maketrans(",", ".", ". '+")}
_PLAIN = re.compile(r"-?\d{1,99}(?:\.\d{1,99})?", re.A)
_DEBIT = re.compile(r"([$€£¥₹]?) ?\((.+)\)|(\d[\d.,]*[.,]\d\d)-")
_WITH_UNIT = re.compile(
    r"([-+]?)([$€£¥₹]|[A-Z]{3} )? ?([-+]?[\d.,][\d.,' ]{0,99}?(?:[eE][-+]?\d+)?)"
    r"( ?[$€£¥₹%円]| [^\W\d_]{1,8}\.?)?"
)


def may_use_commas(sheet: Sheet) -> bool:
    """Whether `1.234` might be a whole number."""
    return (sheet.options.decimal or ("," if sheet.frame.separator == ";" else ".")) == ","


def plain_numbers(sheet: Sheet, column: Column) -> list[str | None]:
    """Each value of a column spelt as Python spells a number, or None if it is not one.

    The decimal mark and the unit are those of the column as a whole.
    """
    values = column.values
    if column.type == "number":
        return [value if value[-1].isdigit() else None for value in values]  # but for infinity
    if all(map(_PLAIN.fullmatch, values)) and not (
        may_use_commas(sheet) and "." in "".join(values)
    ):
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
    allowed = {"", *(unit for unit, _ in Counter(filter(None, units)).most_common(1))}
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


def _lead(texts: list[str]) -> str | None:
    """The decimal mark that more of some texts fit."""
    marked = [text for text in texts if "," in text or "." in text]
    points, commas = (sum(map(bool, map(_STYLES[mark].fullmatch, marked))) for mark in ".,")
    return None if points == commas else "," if commas > points else "."


def _decimal_mark(sheet: Sheet, column: Column, bare: list[str]) -> str:
    mark, evidence = _lead(bare), "more of its numbers fit that"
    doubtful = next((t for t in bare if ("," in t or "." in t) and _STYLES["."].fullmatch(t)), None)
    if mark is None:  # values such as 1,234 fit both ways
        separator, earlier = sheet.frame.separator, sheet.options.schema.readings.get(column.name)
        if doubtful is None:
            return "."
        if earlier in _STYLES:
            mark, evidence = earlier, "an earlier file showed it"
        elif separator == "," or (separator != ";" and "," not in doubtful):
            mark, evidence = ".", "the separator suggests it"
        elif not (mark := _lead([cell for row in sheet.head(200) for cell in row])):
            row = int(column.holds([text == doubtful for text in bare]).argmax())
            raise DoubtError(
                f"{quoted(doubtful)} in column {quoted(column.name)}, on {sheet.where(row)}, "
                "could hold a decimal mark or a thousands mark",
                'add decimal "," or decimal "."',
            )
        else:
            evidence = "the other columns show it"
    sheet.report.readings[column.name] = mark
    other = "." if mark == "," else ","
    sheet.report.settle(
        f'decimal mark of {quoted(column.name)}: "{mark}"', evidence, f'decimal "{other}"'
    )
    return mark
