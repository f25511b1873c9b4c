"""Delimited text: which separator it uses, and its cells."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from vsop.data.decisions.header import usual_width
from vsop.data.grid import Grid, split
from vsop.data.options import Options
from vsop.data.wording import quoted
from vsop.errors import VsopError

NO_SEPARATOR = "\n"
_SEPARATORS = "\t;|,"  # on equal evidence, the one that is least likely to be part of a cell
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_STAND_IN = "\x1e"  # for a separator of several bytes
_SAMPLE_BYTES = 1 << 18
_SAMPLE_ROWS = 200
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[,;\t]*(?=\n)', re.IGNORECASE)
_LEADING_COMMENTS = re.compile(rb"(?:(?:[#%] |@[A-Z]{4})[^\n]*\n|```\w*\n)+")


def utf8_lines(text: str) -> bytes:
    """The text in the form that `split` takes."""
    data = text.encode(errors="replace")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def read_delimited(data: bytes, suffix: str, options: Options, ragged: bool) -> Grid:
    """The cells of `utf8_lines`. `ragged` rows are baskets, whose lengths say nothing."""
    separator, notes = options.separator, []
    if declared := _SEPARATOR_LINE.match(data):
        separator, data = separator or declared[1].decode(), data[declared.end() :]
    if data.startswith(b"```"):
        data = data.rstrip().removesuffix(b"```")
    if ragged and (comments := _LEADING_COMMENTS.match(data)):
        skipped = comments[0].count(b"\n")
        data = b"\n" * skipped + data[comments.end() :]
        notes.append(f"left out the comments above line {skipped + 1}")
    if separator is None:
        sample = data[: data.find(b"\n", _SAMPLE_BYTES) + 1 or len(data)]
        if ragged:
            separator = _basket_separator(sample, data, suffix)
            if separator == " " and suffix == ".csv" and sample.strip(b"0123456789 \t\n"):
                notes.append('cut the lines at spaces; if each is one name, add separator ","')
        else:
            separator = _table_separator(sample, suffix, options.named_columns)
    separator = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if not separator or '"' in separator:
        raise VsopError(f"{quoted(separator)} cannot be a separator", 'try ";", "tab" or "space"')
    if len(separator.encode()) > 1:
        data, separator = data.replace(separator.encode(), _STAND_IN.encode()), _STAND_IN
    if separator == " ":
        data = data.replace(b"\t", b" ")
    grid = split(data, separator, progress=options.progress)
    grid.notes += notes
    if b"\0" in data:
        _check_nuls(grid, data)
    return grid


def _check_nuls(grid: Grid, data: bytes) -> None:
    """NULs around a cell are padding. Inside one, they show damage or a file that is not text."""
    if len(spoilt := grid.rows_with("\0")):
        grid.damage["holds NUL bytes, so it is damaged or in another encoding"] = spoilt
    else:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        grid.notes.append(f"ignored NUL bytes around cells, first on line {line}")


def _table_separator(sample: bytes, suffix: str, named: Sequence[str]) -> str:
    """The separator that shows the named columns, and gives most rows one number of cells."""
    wanted = {name.strip().casefold() for name in named}

    def evidence(separator: str) -> tuple[bool, float]:
        grid = split(sample, separator)
        widths = np.diff(grid.offsets[: _SAMPLE_ROWS + 1]).tolist()
        shows_names = bool(wanted) and any(
            wanted <= {cell.casefold() for cell in row} for row in grid.head(30)
        )
        if separator == NO_SEPARATOR or not widths:
            return shows_names, 0.01
        width = usual_width(widths)
        if separator == " " and widths[0] != width:  # words rather than cells
            return shows_names, 0
        if width == 1:
            return shows_names, 0.02 if widths[0] > 1 else 0
        return shows_names, widths.count(width) / len(widths) / (2 if separator == " " else 1)

    spaces = "" if suffix in (".csv", ".tsv") else " "
    found = [separator for separator in _SEPARATORS + spaces if separator.encode() in sample]
    return max([*found, NO_SEPARATOR], key=evidence)


def _basket_separator(sample: bytes, data: bytes, suffix: str) -> str:
    """The separator that cuts most lines. Spaces, which names hold too, are the last resort."""
    if not sample.strip(b"0123456789 \t\n") and (b" " in sample or b"\t" in sample):
        return " "
    unquoted = re.sub(rb'"[^"\n]*"', b"x", sample)
    lines = [line.strip() for line in unquoted.split(b"\n", 10 * _SAMPLE_ROWS)]
    cuts = {mark: sum(mark.encode() in line for line in lines) for mark in _SEPARATORS + " "}
    best = max(_SEPARATORS, key=cuts.__getitem__)
    says_commas = suffix in (".csv", ".tsv")
    if cuts[best] and (says_commas or 10 * cuts[best] >= cuts[" "]):
        return best
    if says_commas or not cuts[" "]:
        for mark in _SEPARATORS:
            if data.find(mark.encode(), len(sample)) >= 0:
                return mark
    if says_commas:  # one name a line, unless different lines share their words
        words = [word for line in set(lines) for word in set(line.split())]
        if len(set(words)) == len(words) and not all(map(bytes.isdigit, words)):
            return NO_SEPARATOR
    return " "
