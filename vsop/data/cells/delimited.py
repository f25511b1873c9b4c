"""What a text file says about itself above its rows, and its cells once the separator is known."""

import re
from typing import NamedTuple

import numpy as np

from vsop.data.cells.grid import Grid, split
from vsop.data.cells.texts import Texts
from vsop.data.options import Options
from vsop.data.wording import quoted
from vsop.errors import VsopError

NO_SEPARATOR = "\n"
SEPARATOR_NAMES = {"tab": "\t", "space": " ", "comma": ",", "semicolon": ";", "none": NO_SEPARATOR}

_STAND_IN = "\x1e"  # for a separator of several bytes
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_COMMENTS = re.compile(rb"(?:(?:[#%] |@[A-Z]{4})[^\r\n]*(?:\r\n?|\n))+", re.MULTILINE)
_SPMF_NAME = re.compile(rb"^@ITEM=(\d+)=([^\r\n]*)", re.MULTILINE)
_SPMF_UTILITIES = re.compile(rb":\d[\d.]*:[-\d. ]+")


class Preamble(NamedTuple):
    """Lines that are no rows: Excel's `sep=;`, comments, and SPMF's names for numbered items."""

    lines: int
    separator: str | None
    item_names: dict[str, str]


def without_preamble(data: bytes, are_baskets: bool) -> tuple[bytes, Preamble]:
    """The rows on their own lines, and what stood above them. Only baskets have comments."""
    if declared := _SEPARATOR_LINE.match(data):
        return data[declared.end() :], Preamble(1, declared[1].decode(), {})
    if data.startswith(b"```"):  # a block copied from Markdown
        rows = data.rstrip().removesuffix(b"```").partition(b"\n")[2]
        return b"\n" + rows, Preamble(1, None, {})
    if not are_baskets or not (comments := _COMMENTS.match(data)):
        return data, Preamble(0, None, {})
    names = {number.decode(): name.decode() for number, name in _SPMF_NAME.findall(comments[0])}
    lines, rows = len(comments[0].splitlines()), data[comments.end() :]
    return b"\n" * lines + rows, Preamble(lines, None, names)


def without_utilities(data: bytes) -> bytes | None:
    """The items alone, if each line is SPMF's `items:total:utilities`."""
    lines = data[:10_000].strip().splitlines()[:20]
    fits = (
        re.fullmatch(rb"[\d ]+" + _SPMF_UTILITIES.pattern, line) for line in lines[:-1] or lines
    )
    return _SPMF_UTILITIES.sub(b"", data) if lines and b" " in lines[0] and all(fits) else None


def separator_named(name: str) -> str:
    """The separator that a clause names."""
    separator = SEPARATOR_NAMES.get(name.lower(), name.replace("\\t", "\t"))
    if not separator or '"' in separator or "\r" in separator:
        raise VsopError(f"{quoted(name)} cannot be a separator", 'try ";", "tab" or "space"')
    return separator


def read_delimited(
    data: bytes, separator: str, quote: str, options: Options, keeps_empty: bool, drops_na: bool
) -> Grid:
    """The cells of UTF-8 text."""
    if len(separator.encode()) > 1:
        data, separator = data.replace(separator.encode(), _STAND_IN.encode()), _STAND_IN
    if separator == " ":
        data = data.replace(b"\t", b" ")
    progress = options.progress
    grid = split(data, separator, quote, progress, keeps_empty=keeps_empty, drops_na=drops_na)
    if b"\0" in data:  # around a cell they are padding, and are gone
        grid.damage["holds NUL bytes, so it is damaged or in another encoding"] = grid.rows_with(
            "\0"
        )
    return grid


def name_items(grid: Grid, names: dict[str, str]) -> None:
    """Puts names in place of the numbers that stand for them."""
    texts = grid.texts.spell(np.arange(len(grid.texts)))
    grid.texts = Texts([names.get(text, text) for text in texts])
