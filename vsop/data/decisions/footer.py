"""The totals and remarks that a report puts below its records."""

import re

import numpy as np

from vsop.data.arrays import Flags
from vsop.data.cells.grid import Grid
from vsop.data.decisions.gaps import NOT_AVAILABLE
from vsop.data.decisions.header import FIGURE
from vsop.data.report import Report

TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt(?:ergebnis)?|合計|総計) ?:?", re.I
)
_MOST_FOOTER_ROWS = 10


def footer_rows(grid: Grid, width: int, path: str, report: Report) -> Flags:
    """Which of the last rows are totals, or remarks that an empty line sets off from the table.

    A row that is labelled like an earlier one is a record. A grand total marks its subtotals too.
    """
    marked = np.zeros(len(grid), np.bool_)
    if (told := report.options.footer) is not None:
        marked[max(len(grid) - told, 0) :] = True
        return marked
    mean = None
    for index in range(len(grid) - 1, max(len(grid) - _MOST_FOOTER_ROWS, 0), -1):
        cells = grid.row(index)
        is_set_off = grid.lines[index] > grid.lines[index - 1] + 1
        label = _label(cells)
        if TOTAL.fullmatch(label) or label.casefold().strip(" :") == "average":
            labels = grid.column(cells.index(label)).codes
            if (labels[:index] == labels[index]).any() or _is_no_sum(grid, index):
                break
            if not TOTAL.fullmatch(label) and all(cells) and not is_set_off and not marked.any():
                mean = index  # it is a grade as well, unless a total stands above it
                continue
            marked[index:], mean = True, None
            if label.casefold() in ("grand total", "gesamtergebnis"):
                used = np.unique(labels)
                sums = used[[text.casefold().endswith("total") for text in grid.texts.spell(used)]]
                for row in np.flatnonzero(np.isin(labels, sums)).tolist():
                    marked[row] |= _label(grid.row(row)).casefold().endswith("total")
        elif width < 2 or any(cells[1:]):
            break
        elif " " in cells[0] and is_set_off:
            marked[index:] = True
    if mean is not None:
        question = f"{grid.place(mean)} of {path} could be a record or the average of the others"
        report.doubt(question, f"add footer 0 to keep it, or footer {len(grid) - mean}")
    evidence = "they hold only a label such as Total and figures, or a remark"
    if marked.any() and not report.guess(
        "the last rows are a footer", evidence, "footer 0", aloud=False
    ):
        marked[:] = False
    return marked


def _label(cells: list[str]) -> str:
    """The first cell with anything in it, if only figures follow."""
    label, *figures = [cell for cell in cells if cell.casefold() not in ("", *NOT_AVAILABLE)] or [
        ""
    ]
    return label if figures and all(map(FIGURE.fullmatch, figures)) else ""


def _is_no_sum(grid: Grid, index: int) -> bool:
    """Whether `Total` is a name: its row is full, and each figure is less than one above it."""
    rows = [grid.row(row) for row in range(max(index - 100, 0), index + 1)]
    try:
        figures = np.array([row[1:] for row in rows], float)
    except ValueError:
        return False
    is_less = figures.min(initial=0) >= 0 and (figures[-1] < figures.max(axis=0)).all()
    return rows[-1][0].casefold() == "total" and bool(is_less)
