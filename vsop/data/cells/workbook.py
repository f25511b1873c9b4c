"""One sheet of an xlsx, xls or ods workbook."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from vsop.data.cells.grid import Grid, grid_of_rows
from vsop.data.cells.texts import Coder, cell_text
from vsop.data.files import check_size
from vsop.data.wording import listed, quoted
from vsop.errors import VsopError

_CELL_BYTES = 32  # that calamine takes for each cell of a sheet's rectangle, empty or not
_SMALL_AREA, _SMALL_XML = 1 << 20, 1 << 20
_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
_ADDRESS = re.compile(rb"""( r=["']| ref=["']|(?<=\d):)([A-Z]{0,3})(\d{1,7})(?=["':])""")


def read_workbook(path: str, content: bytes, wanted: str | None) -> tuple[Grid, str, list[str]]:
    """The named sheet, or the first visible one with any cells; its name; and all the names."""
    try:
        content, numbers = _without_voids(path, content) if content[:2] == b"PK" else (content, [])
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        names = [about.name for about in sheets]
        if wanted is None:
            chosen = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
        else:
            chosen = [name for name in names if name.casefold() == wanted.casefold()]
        if not chosen:
            lack = "visible sheet" if wanted is None else f"sheet {quoted(wanted)}"
            raise VsopError(f"{path} has no {lack}", f"its sheets are {listed(names, 30)}")
        has_merges = b"opendocument" not in content[:200]  # calamine cannot list those of ods
        for name in chosen:
            sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
            if sheet.start is not None:
                break
        merges = sheet.merged_cell_ranges if has_merges else []
        # Digits that were entered as text are a code; other text may still be a price or a date.
        coder = Coder(_shown, lambda text: "text" if text.isdigit() else "")
        grid = grid_of_rows(_rows(sheet, merges), "row", coder)
    except (CalamineError, BadZipFile, ZlibError, RuntimeError) as error:
        raise VsopError(
            f"{path} cannot be read as a workbook: {error}", "if it is a zip archive, unpack it"
        ) from None
    if numbers:
        grid.lines = np.array(numbers)[grid.lines - 1]
    return grid, name, names


def _shown(value: Any) -> str:
    """A spreadsheet shows 15 digits; the rest is the noise of its sums."""
    return cell_text(float(f"{value:.15g}") if type(value) is float and value % 1 else value)


def _rows(sheet: Any, merges: list[Any]) -> Iterator[list[Any]]:
    """A cell merged downward, such as an order's number, belongs to each of its rows."""
    if sheet.start is None:
        return
    indent = sheet.start[1]
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in merges:
        if left == right and 0 <= left - indent < sheet.width:
            starting.setdefault(top, []).append((left - indent, bottom))
    carried: list[tuple[int, int, Any]] = []
    for number, row in enumerate(sheet.iter_rows()):
        if starting:
            carried = [entry for entry in carried if entry[1] >= number]
            carried += [(place, bottom, row[place]) for place, bottom in starting.get(number, ())]
            for place, _, value in carried:
                row[place] = value
        yield row


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _column_letters(number: int) -> bytes:
    return _column_letters((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""


def _without_voids(path: str, content: bytes) -> tuple[bytes, list[int]]:
    """If a stray cell makes a sheet vast: the workbook without its unused rows and columns.

    The list then has the first number of each row that is left.
    """
    with ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        check_size(path, sum(member.file_size for member in members))
        sheets = [m for m in members if re.fullmatch(r"xl/worksheets/[^/]+\.xml", m.filename)]
        if not any(_is_vast(archive, member) for member in sheets):
            return content, []
        rows: set[int] = set()
        columns = {0}
        for member in sheets:
            for found in _ADDRESS.finditer(archive.read(member)):
                columns.add(_column_number(found[2]))
                rows.add(int(found[3]))
        # One empty row stays for each gap, since gaps set off titles and remarks.
        numbers = sorted(rows | {row - 1 for row in rows if row > 1})
        check_size(path, _CELL_BYTES * len(numbers) * len(columns))
        new_row = {row: b"%d" % place for place, row in enumerate(numbers, 1)}
        new_column = {_column_letters(c): _column_letters(n) for n, c in enumerate(sorted(columns))}
        packed = io.BytesIO()
        with ZipFile(packed, "w") as compact:
            for member in members:
                part = archive.read(member)
                if member in sheets:
                    part = _ADDRESS.sub(
                        lambda m: m[1] + new_column[m[2]] + new_row[int(m[3])], part
                    )
                compact.writestr(member.filename, part)
    return packed.getvalue(), numbers


def _is_vast(archive: ZipFile, member: Any) -> bool:
    """Whether a sheet's rectangle has more cells than its XML has bytes."""
    with archive.open(member) as stream:
        xml = stream.read(_SMALL_XML)
        # Only a large sheet is taken at its word, which saves unpacking it twice.
        corners = _DIMENSION.findall(xml) if member.file_size > _SMALL_XML else []
        corners = corners or [found[1:] for found in _ADDRESS.findall(xml + stream.read())]
    width = max(map(_column_number, {letters for letters, _ in corners}), default=0)
    height = max((int(row) for _, row in corners), default=0)
    return bool(width * height > max(_SMALL_AREA, member.file_size))
