"""Telling a header from a first basket. Any doubt makes it a basket."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np

from vsop.data.decisions.header import (
    SAMPLE_ROWS,
    count_numbers,
    filled_cells,
    is_word_over_numbers,
)
from vsop.data.grid import Grid

_FEWEST_TABLE_ROWS, _FEWEST_TABLE_COLUMNS = 10, 5
_NUMBERED = re.compile(r"(\D*)\d+")
_OF_ITEMS = re.compile(
    r"(?:item|product|article|col|column)s?(?:[ _]?(?:name|description|list)s?)?", re.IGNORECASE
)
_OF_BASKETS = re.compile(
    r"(?:transaction|basket|order|invoice|receipt|customer|member|user)s?"
    r"(?:[ _]?(?:id|no|number))?|t?id|date|time",
    re.IGNORECASE,
)


def names_item_columns(grid: Grid, first: int) -> bool:
    """Whether a row is `Item 1, Item 2, ...`, perhaps beside ids, or only a word like `Items`."""
    row, *below = grid.head(first + SAMPLE_ROWS)[first:]
    if not below or not _reads_like_item_columns(row, below):
        return False
    # Below a blank first cell, pandas numbers the rows as it does the columns.
    return not row[0] or _is_unique(grid, first)  # last, since it reads the whole file


def _reads_like_item_columns(row: list[str], below: list[list[str]]) -> bool:
    if not any(row[1:]):
        return bool(_OF_ITEMS.fullmatch(row[0]))
    stem, places = _numbered(row)
    cells = filled_cells(below, places)
    if not cells or max(map(len, below)) > len(row) or stem in map(_stem, cells):
        return False
    return bool(_OF_ITEMS.fullmatch(stem)) or len(cells) > 2 * len(set(cells))


def names_other_columns(grid: Grid, first: int) -> bool:
    """Whether a row is the header of a table, in which not every cell is an item."""
    rows = grid.head(first + SAMPLE_ROWS)[first:]
    row = rows[0]
    if len(rows) < 2 or len(row) < 2 or count_numbers(row):
        return False
    if len(rows) >= _FEWEST_TABLE_ROWS and all(len(other) == len(row) for other in rows):
        # A few of a table's names may be values too, as with bruises and no under bruises.
        cells = filled_cells(rows[1:], list(range(len(row))))
        is_new = len(set(row).difference(cells)) >= max(0.9 * len(row), _FEWEST_TABLE_COLUMNS)
        if (is_new and len(cells) > 10 * len(set(cells))) or is_word_over_numbers(rows, 0):
            return True
    known = [cell for cell in row if _OF_ITEMS.fullmatch(cell) or _OF_BASKETS.fullmatch(cell)]
    return len(known) > 1 and _is_unique(grid, first)


def id_columns(header: list[str], below: list[list[str]]) -> list[int]:
    """The columns beside `Item 1, Item 2, ...` that number, date or count the baskets."""
    _, places = _numbered(header)
    if not places:
        return []
    has_names = not count_numbers(filled_cells(below, places))
    return [
        place
        for place, name in enumerate(header)
        if place not in places and (cells := filled_cells(below, [place]))
        if _OF_BASKETS.fullmatch(name) or (has_names and count_numbers(cells) == len(cells))
    ]


def _is_unique(grid: Grid, row: int) -> bool:
    """Whether no cell of the row comes again in the file."""
    end = grid.offsets[row + 1]
    own = grid.codes[grid.offsets[row] : end]
    return not np.isin(grid.codes[end:], own[own > 0]).any()


def _stem(cell: str) -> str | None:
    match = _NUMBERED.fullmatch(cell)
    return match[1].rstrip(" _.#-").casefold() if match else None


def _numbered(row: list[str]) -> tuple[str, list[int]]:
    """The name that several columns share, and their places, if they count up from 0 or 1."""
    stems = list(map(_stem, row))
    for stem, count in Counter(stem for stem in stems if stem is not None).most_common(1):
        places = [place for place, own in enumerate(stems) if own == stem]
        numbers = [float(re.findall(r"\d+", row[place])[0]) for place in places]
        if count > 1 and numbers in (list(range(count)), list(range(1, count + 1))):
            return stem, places
    return "", []
