"""Finding the row that names the columns, below any titles."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from vsop.data.column import NOT_AVAILABLE, clean

SAMPLE_ROWS = 100
_MOST_TITLE_ROWS = 30
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def usual_width(widths: list[int]) -> int:
    """The commonest number of cells in a row, not counting titles. A tie goes to the earliest."""
    titles = next((i for i, width in enumerate(widths[:_MOST_TITLE_ROWS]) if width > 1), 0)
    width, rows = Counter(widths[titles:]).most_common(1)[0]
    return width if rows > 1 or len(widths) - titles > 1 else widths[0]


def find_header(rows: list[list[str]], lines: Sequence[int], named: Sequence[str]) -> int | None:
    """Which of a file's first rows is the header, or None if the first is a record.

    It is the first that holds all the `named` columns. Failing that, it is the first that is as
    wide as the table and leaves no column in use without a name.
    """
    top = rows[:_MOST_TITLE_ROWS]
    width = usual_width(list(map(len, rows)))
    used = {i for row in rows if len(row) >= width for i, cell in enumerate(row[:width]) if cell}
    filled = [{i for i, cell in enumerate(row) if cell} for row in top]
    wanted = {clean(name).casefold() for name in named}
    if wanted:
        showing = [i for i, row in enumerate(top) if wanted <= {cell.casefold() for cell in row}]
        for index in showing:
            if 2 * len(filled[index]) > len(used):
                return index
    broad = [index for index, own in enumerate(filled) if 2 * len(own) > len(used)] or [0]
    first = broad[0]
    # Details of the export, such as "Made on, 2024-01-31", can be as wide as a narrow table.
    has_details = any(cell[:1].isdigit() or cell.endswith(":") for cell in rows[first])
    after_gaps = [index for index in broad[1:9] if lines[index] > lines[index - 1] + 1]
    if has_details or not used <= filled[first]:
        for index in after_gaps[:1] if used <= filled[first] else broad[1:5]:
            if used <= filled[index] and _recurring(rows, index) == 0 == count_numbers(rows[index]):
                return index if _stands_out(rows, index) else first
    if 2 * _recurring(rows, first) > len(filled[first]) and not _stands_out(rows, first):
        return None
    return None if len(used) > 1 and _is_measured(rows[first]) else first


def _recurring(rows: list[list[str]], index: int) -> int:
    """How many cells of a row come again lower in their columns, in rows that are no copy of it."""
    row = rows[index]
    others = [other for other in rows[index + 1 :] if other != row]
    return sum(
        bool(cell) and any(other[i : i + 1] == [cell] for other in others)
        for i, cell in enumerate(row)
    )


def filled_cells(rows: list[list[str]], places: Sequence[int]) -> list[str]:
    """The cells of some columns that are not empty. A row may end before them."""
    return [row[place] for row in rows for place in places if place < len(row) and row[place]]


def count_numbers(cells: Sequence[str]) -> int:
    """How many of the cells are written like numbers."""
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)


def _is_measured(row: list[str]) -> bool:
    """Whether most cells are fractions, which no one takes for column names."""
    return 2 * count_numbers([cell for cell in row if "." in cell]) > len(row)


def _stands_out(rows: list[list[str]], index: int) -> bool:
    """Whether a row has a word where the rows below have only numbers, or those repeat theirs."""
    repeats = len(rows) > index + 2 and _recurring(rows, index) == 0 < _recurring(rows, index + 1)
    return repeats or is_word_over_numbers(rows, index)


def is_word_over_numbers(rows: list[list[str]], index: int) -> bool:
    """Whether a row has a word in a column where the rows below have only numbers."""
    for i, cell in enumerate(rows[index]):
        cells = filled_cells(rows[index + 1 :], [i])
        if cells and cell and not count_numbers([cell]) and count_numbers(cells) == len(cells):
            return True
    return False


def is_units_row(rows: list[list[str]], index: int) -> bool:
    """Whether a row has no digits, and is filled only in columns that hold numbers below it."""
    row, below = rows[index] if index < len(rows) else [], rows[index + 1 :]
    numeric = set()
    for i in range(len(row)):
        cells = filled_cells(below, [i])
        if len(cells) > 2 and count_numbers(cells) == len(cells):
            numeric.add(i)
    no_unit = ("", "unknown", "missing", *NOT_AVAILABLE)
    units = {i for i, cell in enumerate(row) if cell.casefold() not in no_unit}
    return set() < units <= numeric and not any(re.search(r"\b\d", row[i]) for i in units)


def distinct_names(cells: Sequence[str]) -> list[str]:
    """Names for a header: `column3` for a blank third cell, and `age_2` for a second `age`."""
    names: list[str] = []
    taken: set[str] = set()
    copies: Counter[str] = Counter()
    for position, cell in enumerate(cells, 1):
        name = stem = " ".join(cell.split()) or f"column{position}"
        while name.casefold() in taken:
            copies[stem] += 1
            name = f"{stem}_{copies[stem] + 1}"
        taken.add(name.casefold())
        names.append(name)
    return names
