"""Finding the totals and remarks that a report puts below its records."""

from __future__ import annotations

import re

import numpy as np

from vsop.data.arrays import Flags, Ints
from vsop.data.column import NOT_AVAILABLE
from vsop.data.grid import Grid

_MOST_FOOTER_ROWS = 10
_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|average|summe|gesamt(?:ergebnis)?|合計|総計) ?:?", re.I
)
_SUBTOTAL = re.compile(r"(?:.* )?(?:sub-?)?total", re.IGNORECASE)
_FIGURE = re.compile(r"\W*\d[\d\W]*")


def footer_rows(grid: Grid, rows: Ints, width: int) -> Flags:
    """Which of the last rows are totals, or remarks that an empty line sets off from the table.

    A row that is labelled like an earlier one is a record. A grand total marks its subtotals too.
    """
    marked = np.zeros(len(rows), np.bool_)
    for index in range(len(rows) - 1, max(len(rows) - _MOST_FOOTER_ROWS, 0), -1):
        row = int(rows[index])
        cells = grid.row(row)
        if (position := _total_label(cells, _TOTAL)) is not None:
            starts = grid.offsets[rows[:index]] + position
            labels = grid.codes.take(starts, mode="clip")
            if cells[position].casefold() in ("grand total", "gesamtergebnis"):
                _mark_subtotals(grid, rows, labels, marked)
            recurs = (labels == grid.codes[grid.offsets[row] + position]).any()
            if recurs or _is_no_sum(cells, [grid.row(above) for above in rows[:index][-100:]]):
                break
            marked[index:] = True
        elif width < 2 or any(cells[1:]):
            break
        elif " " in cells[0] and grid.lines[row] > grid.lines[row - 1] + 1:
            marked[index:] = True
    return marked


def _total_label(cells: list[str], label: re.Pattern[str]) -> int | None:
    """Where the label is, if the row is that label and then only figures."""
    filled = [i for i, cell in enumerate(cells) if cell.casefold() not in ("", *NOT_AVAILABLE)]
    has_figures = len(filled) > 1 and all(_FIGURE.fullmatch(cells[i]) for i in filled[1:])
    return filled[0] if has_figures and label.fullmatch(cells[filled[0]]) else None


def _is_no_sum(cells: list[str], above: list[list[str]]) -> bool:
    """Whether `Total` is a name: its row is full, and each figure is less than one above it."""
    try:
        figures = np.array([row[1:] for row in (*above, cells)], float)
    except ValueError:
        return False
    is_less = figures.min(initial=0) >= 0 and (figures[-1] < figures.max(axis=0)).all()
    return cells[0].casefold() == "total" and bool(is_less)


def _mark_subtotals(grid: Grid, rows: Ints, labels: Ints, marked: Flags) -> None:
    codes = [code for code in np.unique(labels).tolist() if _SUBTOTAL.fullmatch(grid.texts[code])]
    for index in np.flatnonzero(np.isin(labels, codes)).tolist():
        marked[index] |= _total_label(grid.row(rows[index]), _SUBTOTAL) is not None
