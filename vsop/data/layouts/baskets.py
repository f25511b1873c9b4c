"""`load baskets`: one item set a row."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from vsop.data.arrays import Ints, drop_blanks, take_rows
from vsop.data.cells.sources import read_grid
from vsop.data.column import Column, plain_id
from vsop.data.decisions.basket_header import id_columns
from vsop.data.decisions.header import SAMPLE_ROWS
from vsop.data.decisions.sheet import Sheet
from vsop.data.grid import LIST_MARK, grid_of_rows
from vsop.data.layouts.attributes import FLAG_PAIRS, table_records
from vsop.data.options import Options
from vsop.data.records import Records
from vsop.data.wording import listed

_FEWEST_TABLE_ROWS, _SAMPLE_ROWS = 20, 100_000
_LETTER_FLAGS = ({"no", "yes"}, {"n", "y"}, {"f", "t"}, {"x"})
_QUANTITY = re.compile(r"-?\d+(?:[.,]\d+)?")
_BRACKETED = re.compile(r"[\[{(](.*)[\]})]", re.DOTALL)
_LISTED_NAME = re.compile(r"""\s*(?:'([^']*)'|"([^"]*)"|([^,]+))""")


def read_baskets(path: str | Path, options: Options) -> Records:
    """The baskets of a file whose cells are items, or whose `column` lists them."""
    grid = read_grid(path, options, ragged=options.column is None)
    top = [grid.names, *grid.head(20)] if grid.names else grid.head(20)
    if options.column is None and (grid.nominal or _looks_one_hot(top)):
        return table_records(Sheet(path, grid, options), of_baskets=not grid.nominal)
    sheet = Sheet(path, grid, options, ragged=options.column is None)
    name = options.column or list_column(sheet)
    offsets, cells = _row_cells(sheet) if name is None else list_members(sheet.column(name))
    if name is None and options.separator is None and _are_whole_lines(offsets, cells):
        sheet.notes.append("each row has a single cell, which was cut at its commas")
        offsets, cells = list_members(cells)
    items = _item_order(offsets, sheet.one_spelling(cells.without(options.missing)))
    offsets, codes = drop_blanks(offsets, items.codes)
    if not sheet.header:
        _note_likely_header(sheet, items, codes[: offsets[1]])
    return sheet.records(items.values, offsets, codes, "basket")


def _looks_one_hot(rows: list[list[str]]) -> bool:
    """Whether the first of these rows names items, and the others say yes, no or how many."""
    if len(rows) < 2 or len({len(row) for row in rows}) > 1:
        return False
    header, *body = ([plain_id(cell).casefold() for cell in row] for row in rows)
    columns = [set(cells) - {"", "?"} for cells in zip(*body, strict=True)]
    amounts = [cell for row in body for cell in row[1:] if cell]
    has_names = len(header) > 2 and not all(map(_QUANTITY.fullmatch, header))
    is_sparse = 3 * amounts.count("0") > len(amounts)
    if has_names and is_sparse and all(map(_QUANTITY.fullmatch, amounts)):
        return True
    # Letters such as x and y may well be items, but a basket would not repeat one or leave gaps.
    is_no_basket = any(len(set(row) - {""}) < len(row) for row in body)
    for marks in (*FLAG_PAIRS, *_LETTER_FLAGS) if is_no_basket else FLAG_PAIRS:
        flags = [cells for cells in columns if cells <= marks]
        if len(flags) >= len(header) - 2 and sum(map(bool, flags)) > 1:
            return marks.isdisjoint(header) and not all(map(str.isdigit, header))
    return False


def _item_order(offsets: Ints, items: Column) -> Column:
    """Commonest first, unless the baskets are a table in disguise, as FIMI's mushroom is.

    Then each item keeps to one position in the rows, and going by position gives a diagram
    several times smaller.
    """
    items = items.by_frequency()
    sizes = np.diff(offsets[: _SAMPLE_ROWS + 1])
    if len(sizes) < _FEWEST_TABLE_ROWS or (sizes != sizes[0]).any():
        return items
    sample = items.lookup[items.raw[: sizes.sum()]].reshape(len(sizes), -1)
    places = np.full(len(items.values) + 1, sizes[0])
    places[sample] = np.arange(sizes[0])
    if ((places[sample] != np.arange(sizes[0])) & (sample >= 0)).any():
        return items
    order = np.argsort(places[:-1], kind="stable").tolist()
    return items.respell(items.values, map(items.values.__getitem__, order))


def list_column(sheet: Sheet) -> str | None:
    """The first column that JSON or Parquet gave as lists, if any did."""
    if sheet.grid.names is None:
        return None
    columns = zip(sheet.names, zip(*sheet.grid.head(100), strict=False), strict=False)
    return next((name for name, cells in columns if LIST_MARK in "".join(cells)), None)


def list_members(column: Column) -> tuple[Ints, Column]:
    """The members of the list in each cell: their offsets, by cell, and the members in one run."""
    mark = max(",;|", key="".join(column.values[:1000]).count)
    lists = grid_of_rows((_members(value, mark) for value in column.values), "row")
    offsets, raw = lists.rows_for(column)
    return offsets, Column.of(column.name, lists.texts, raw)


def _members(cell: str, mark: str) -> list[str]:
    if LIST_MARK in cell:
        return cell.split(LIST_MARK)[1:-1]
    if inner := _BRACKETED.fullmatch(cell):  # as Python and R print a list
        return ["".join(spellings) for spellings in _LISTED_NAME.findall(inner[1])]
    return cell.split(mark)


def _row_cells(sheet: Sheet) -> tuple[Ints, Column]:
    """The cells of the rows that are in, with those of named columns and of ids made empty."""
    grid, rows = sheet.grid, sheet.rows
    offsets, raw = grid.offsets, grid.codes
    if len(rows) < len(grid):
        offsets, raw = take_rows(offsets, raw, rows)
    dropped = set(map(sheet.position, sheet.options.named_columns))
    if sheet.header and not sheet.options.exact:
        below = [grid.row(row) for row in rows[:SAMPLE_ROWS].tolist()]
        if ids := [place for place in id_columns(sheet.header, below) if place not in dropped]:
            names = listed([sheet.names[place] for place in ids])
            sheet.notes.append(f"left out {names}, beside the numbered columns of items")
            dropped.update(ids)
    for position in dropped:
        raw = raw.copy() if raw is grid.codes else raw
        raw[offsets[:-1][np.diff(offsets) > position] + position] = 0
    return offsets, Column.of("", grid.texts, raw)


def _are_whole_lines(offsets: Ints, cells: Column) -> bool:
    """Whether a spreadsheet has put each line of a CSV file into one cell."""
    if len(cells.raw) != len(offsets) - 1:
        return False
    return 2 * sum("," in value for value in cells.values) > len(cells.values)


def _note_likely_header(sheet: Sheet, items: Column, first: Ints) -> None:
    others_recur = items.counts.sum() > 3 * len(items.values)
    names = [items.values[code] for code in first.tolist()]
    if others_recur and names and (items.counts[first] == 1).all() and not names[0].isdigit():
        sheet.notes.append(
            f"no other basket has any item of the first ({listed(names, 3)}); "
            "if that is a header or a title, add header"
        )
