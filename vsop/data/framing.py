"""From a grid of cells to a sheet of named columns, by the decisions about its rows."""

from dataclasses import replace

import numpy as np

from vsop.data.arrays import Ints
from vsop.data.cells.frame import Frame
from vsop.data.cells.grid import Grid
from vsop.data.cells.texts import Cells
from vsop.data.decisions import basket_rows
from vsop.data.decisions.footer import footer_rows
from vsop.data.decisions.header import is_header, label_rows, lacks_corner, table_start
from vsop.data.decisions.separator import Rows
from vsop.data.report import Report
from vsop.data.sheet import Sheet
from vsop.data.wording import counted


def framed(path: str, grid: Grid, rows: Rows, report: Report) -> Sheet:
    """The sheet of a grid, less its titles, header, footer and damaged rows."""
    options = report.options
    report.rows_read += len(grid) + grid.blank_rows
    report.leave_out(grid.blank_rows, "of empty cells", aloud=False)
    if options.skip:
        skipped = int(np.count_nonzero(grid.lines <= options.skip))
        report.leave_out(skipped, "by skip")
        grid = grid.between(skipped)
    if not len(grid):
        return Sheet(path, _frame([], grid), report)
    if rows != "baskets":
        return _table(path, _below_titles(grid, table_start(grid, report), report), rows, report)
    # A table may lie below titles, but looking for those must decide nothing about plain baskets.
    header, *body = grid.between(table_start(grid, Report(options))).head(
        basket_rows.MATRIX_ROWS + 1
    )
    if basket_rows.is_matrix(header, body, report):
        grid = _below_titles(grid, table_start(grid, report), report)
        sheet = _table(path, grid, rows, report, has_header=not options.no_header)
        sheet.frame.is_matrix = True
        return sheet
    if (
        any(name.casefold() != "column1" for name in options.named_columns)
        and not options.no_header
    ):
        grid, has_header = _below_titles(grid, table_start(grid, report), report), True
    else:
        grid = _below_titles(grid, int(basket_rows.has_title(grid, report)), report)
        has_header = not options.named_columns or options.header
        has_header = has_header and basket_rows.has_header(grid, path, report)
    report.leave_out(has_header, "as the header", aloud=False)
    header = grid.row(0) if has_header else [""] * grid.widths[1] * bool(options.named_columns)
    data = grid.between(int(has_header))

    def ragged() -> tuple[Ints, Cells]:
        start = data.offsets[0]
        return data.offsets - start if start else data.offsets, Cells(
            data.texts, data.codes[start:]
        )

    sheet = Sheet(path, replace(_frame(header, data), ragged=ragged), report)
    if options.footer:
        sheet.leave_out(sheet.rows >= len(data) - options.footer, "by footer")
    return sheet


def _frame(header: list[str], data: Grid) -> Frame:
    frame = Frame(header, len(data), data.column, data.place, separator=data.separator)
    frame.damage = data.damage
    return frame


def _below_titles(grid: Grid, start: int, report: Report) -> Grid:
    report.leave_out(start, "of titles", f", above {grid.place(start)}", "skip 0")
    return grid.between(start)


def _table(
    path: str, grid: Grid, rows: Rows, report: Report, has_header: bool | None = None
) -> Sheet:
    if has_header is None:
        has_header = is_header(grid, path, report, rows == "texts")
    header, data = [""] * len(grid.row(0)), grid
    if has_header:
        labels = label_rows(grid.between(1), report)
        report.leave_out(1, "as the header", aloud=False)
        report.leave_out(labels, "of units or labels", ", below the header", "exact")
        header, data = grid.row(0), grid.between(1 + labels)
        header = [""] * lacks_corner(header, data, report) + header
    footer = footer_rows(data, len(header), path, report)
    sheet = Sheet(path, _frame(header, data), report)
    if footer.any():
        first = f", first on {data.place(int(footer.argmax()))}"
        sheet.leave_out(footer[sheet.rows], "of totals or remarks", first, "footer 0")
    if len(data):
        _check_widths(sheet, data)
    if has_header and len(header) > 1:
        _drop_repeated_headers(sheet, grid.codes[grid.offsets[0] : grid.offsets[1]])
    return sheet


def _check_widths(sheet: Sheet, data: Grid) -> None:
    """A row needs a cell for each named column, and nothing but empty cells past the last."""
    header = sheet.frame.header
    needed = max((i + 1 for i, cell in enumerate(header) if cell), default=len(header))
    if needed <= data.widths[0] and data.widths[1] <= len(header):
        return
    starts, widths = data.offsets[sheet.rows], np.diff(data.offsets)[sheet.rows]
    bad, long = widths < needed, np.flatnonzero(widths > len(header))
    if len(long):
        bounds = np.column_stack([starts[long] + len(header), starts[long] + widths[long]]).ravel()
        bad[long] = np.maximum.reduceat(np.pad(data.codes, (0, 1)), bounds)[::2] > 0
    fields = f"but the header has {len(header)}"
    sheet.reject(bad, lambda row: f"has {counted(widths[row], 'field')}, {fields}")


def _drop_repeated_headers(sheet: Sheet, header: Ints) -> None:
    """Files that were joined end to end repeat their header."""
    same = sheet.cells(1).codes == header[1]
    for position, code in enumerate(header.tolist()):
        if not same.any():
            return
        same &= sheet.cells(position).codes == code
    evidence = "each of their cells is the column's name"
    if same.any() and sheet.report.guess("some rows repeat the header", evidence, aloud=False):
        sheet.leave_out(same, "repeating the header")
