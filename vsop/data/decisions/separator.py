"""What parts the cells of a text file, and whether a bare `NA` is a gap in it."""

import re
from typing import Literal

import numpy as np

from vsop.data.cells.delimited import NO_SEPARATOR, SEPARATOR_NAMES
from vsop.data.cells.grid import split
from vsop.data.decisions.header import usual_width
from vsop.data.report import Report

type Rows = Literal["records", "texts", "baskets"]
"""What a file's rows are. Baskets have any length, and texts hold spaces and commas."""

_MARKS = "\t;|,"  # on equal evidence, the one that is least likely to be part of a cell
_SAMPLE_BYTES, _SAMPLE_ROWS = 1 << 16, 200
_QUOTED = re.compile(rb'"[^"]*"')


def decide_separator(data: bytes, suffix: str, rows: Rows, report: Report) -> str:
    """The separator of UTF-8 text."""
    sample = data[: data.find(b"\n", _SAMPLE_BYTES) + 1 or 16 * _SAMPLE_BYTES].decode(
        errors="ignore"
    )
    if rows == "baskets":
        separator, evidence = _of_baskets(sample.encode(), data, suffix)
    else:
        separator, evidence = _of_table(sample.encode(), suffix, rows, report)
    name = next((name for name, own in SEPARATOR_NAMES.items() if own == separator), separator)
    report.settle(f"separator: {name}", evidence, 'separator "X"')
    if rows == "baskets" and (separator, suffix) == (" ", ".csv") and re.search(r"[^\d\s]", sample):
        report.note('cut the lines at spaces; if each is one name, add separator ","')
    return separator


def _of_table(sample: bytes, suffix: str, rows: Rows, report: Report) -> tuple[str, str]:
    """The separator that shows the named columns, and gives most rows one number of cells."""
    wanted = {name.strip().casefold() for name in report.options.named_columns}
    is_csv = suffix in (".csv", ".tsv")

    def evidence(separator: str) -> tuple[bool, float, bool]:
        grid = split(sample, separator)
        widths = np.diff(grid.offsets[: _SAMPLE_ROWS + 1]).tolist() or [1]
        top = grid.head(30) if wanted else []
        shows_names = any(wanted <= {cell.casefold() for cell in row} for row in top)
        width = usual_width(widths)
        share = widths.count(width) / len(widths)
        if separator == NO_SEPARATOR or width == 1:
            share = 0.01 if separator == NO_SEPARATOR else 0.02 * (widths[0] > 1)
        elif separator == " " or (rows == "texts" and not is_csv):  # these may be words
            has_header = width in (widths[0], widths[0] + 1) and len(set(widths[1:])) == 1
            share = share / 2 if has_header or (rows != "texts" and width == widths[0]) else 0
        elif report.options.exact and report.options.header and widths[0] == 1:
            share = 0
        return shows_names, share, report.options.exact and separator == ","

    marks = _MARKS if is_csv or rows == "texts" else _MARKS + " "
    best = max([*(mark for mark in marks if mark.encode() in sample), NO_SEPARATOR], key=evidence)
    lack = "no mark gives the rows one number of cells"
    return best, lack if best == NO_SEPARATOR else "it gives most rows one number of cells"


def _of_baskets(sample: bytes, data: bytes, suffix: str) -> tuple[str, str]:
    """The separator that cuts most lines. Spaces, which names hold too, are the last resort."""
    if not sample.strip(b"0123456789 \t\r\n") and (b" " in sample or b"\t" in sample):
        return " ", "the lines hold only numbers and spaces"
    lines = [line.strip() for line in _QUOTED.sub(b"x", sample).splitlines()[: 10 * _SAMPLE_ROWS]]
    cuts = {mark: sum(mark.encode() in line for line in lines) for mark in _MARKS + " "}
    best, is_csv = max(_MARKS, key=cuts.__getitem__), suffix in (".csv", ".tsv")
    if cuts[best] and (is_csv or 10 * cuts[best] >= cuts[" "]):
        return best, f"it cuts {cuts[best]:,} of the first {len(lines):,} lines"
    for mark in _MARKS if is_csv or not cuts[" "] else "":
        if data.find(mark.encode(), len(sample)) >= 0:
            return mark, "it cuts a later line"
    words = [word for line in set(lines) for word in set(line.split())]
    if is_csv and len(set(words)) == len(words) and not all(map(bytes.isdigit, words)):
        return NO_SEPARATOR, "different lines share no word"
    return " ", "no other mark cuts the lines"


def has_bare_gaps(data: bytes, report: Report) -> bool:
    """Whether the file quotes all its texts but `NA`, as R does."""
    sample = data[: data.find(b"\n", _SAMPLE_BYTES) + 1 or _SAMPLE_BYTES]
    if not sample.startswith(b'"') or b"NA" not in data:
        return False
    bare = set(re.findall(rb"[A-Za-z]+", _QUOTED.sub(b"", sample)))
    if not bare <= {b"NA", b"NaN", b"Inf", b"TRUE", b"FALSE", b"e"}:
        return False
    return report.guess("NA without quotes is a gap", "all other text is in quotes", aloud=False)
