"""A table as an Excel workbook, in which text stays text: never a formula, a number or a link."""

from collections.abc import Sequence
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from vsop.errors import VsopError

_MOST_ROWS, _LONGEST_CELL = 1_048_575, 32_767  # Excel's limits
_NARROWEST, _WIDEST = 8, 60

type Cell = str | float | bool | None


def write_workbook(path: Path, names: Sequence[str], columns: Sequence[Sequence[Cell]]) -> None:
    """One sheet, with a header that stays in view."""
    if (rows := max(map(len, columns), default=0)) > _MOST_ROWS:
        message = f"the table has {rows:,} rows, and a sheet holds {_MOST_ROWS:,}"
        raise VsopError(message, "write it as .csv or .parquet")
    try:
        with Workbook(path, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            bold = book.add_format({"bold": True})
            for place, (name, cells) in enumerate(zip(names, columns, strict=True)):
                lengths = [len(cell) for cell in (name, *cells) if isinstance(cell, str)]
                if max(lengths) > _LONGEST_CELL:
                    message = f"a cell of {name} has more than Excel's {_LONGEST_CELL:,} characters"
                    raise VsopError(message, "write the table as .csv or .parquet")
                sheet.set_column(place, place, min(max(_NARROWEST, *lengths), _WIDEST) + 2)
                sheet.write_string(0, place, name, bold)
            writers = {
                str: sheet.write_string,
                float: sheet.write_number,
                bool: sheet.write_boolean,
            }
            for number, row in enumerate(zip(*columns, strict=True), 1):
                for place, cell in enumerate(row):
                    if cell is not None:
                        writers[type(cell)](number, place, cell)
    except FileCreateError as error:
        raise OSError(str(error)) from None
