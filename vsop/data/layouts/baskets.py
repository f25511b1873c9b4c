"""`load baskets`: one item set a row."""

from itertools import pairwise

import numpy as np

from vsop.data.arrays import Ints, drop_blanks, offsets_of, take_rows
from vsop.data.cells.grid import grid_of_rows
from vsop.data.cells.texts import Cells, Coder, joined
from vsop.data.column import Column
from vsop.data.decisions.basket_rows import id_columns
from vsop.data.decisions.gaps import one_spelling, without_padding
from vsop.data.decisions.header import SAMPLE_ROWS
from vsop.data.decisions.lists import are_lists, inner_mark, members
from vsop.data.decisions.separator import Rows
from vsop.data.layouts.matrix import read_matrix
from vsop.data.layouts.selection import apply_only, content_of, finished, row_records, set_aside
from vsop.data.reading import Source, open_sheet
from vsop.data.records import Records
from vsop.data.report import Report
from vsop.data.sheet import Sheet
from vsop.data.wording import listed, quoted

_FEWEST_TABLE_ROWS, _SAMPLE_ROWS = 20, 100_000


def read_baskets(source: Source, report: Report) -> Records:
    """The baskets of rows whose cells are items, list them, or say how many there are of each."""
    options = report.options
    rows: Rows = "records" if options.column else "baskets"
    sheet = open_sheet(source, rows, report, are_all_used=not options.column)
    apply_only(sheet)
    filters = set(map(sheet.position, options.only))
    free, ids = [at for at in set_aside(sheet) if at not in filters], list[int]()
    name = options.column or _list_column(sheet, free)
    if name is not None:
        report.use(sheet.position(name), "as items")
    for position in filters if name is None else range(len(sheet.names)):
        report.use(position, "for only" if position in filters else "not named")
    if name is not None:
        offsets, items = column_members(sheet, name)
    elif not sheet.frame.ragged and (records := read_matrix(sheet, free)) is not None:
        return records
    else:
        offsets, items, ids = _row_cells(sheet, free)
    items = _item_order(offsets, one_spelling(items, options.known_items, report))
    offsets, codes = drop_blanks(offsets, items.codes)
    if not any(sheet.frame.header) and not options.no_header:
        _note_likely_header(report, items, codes[: offsets[1]])
    records = row_records(sheet, items.values, offsets, codes, ids[:1] if sheet.names else ())
    return finished(sheet, records, content_of(records, "basket"))


def _list_column(sheet: Sheet, free: list[int]) -> str | None:
    """The first column that the format keeps as lists, if any is."""
    for position in [] if sheet.frame.ragged or sheet.frame.separator else free:
        cells = sheet.cells(position)
        if cells.texts.type_of(np.unique(cells.codes[cells.codes > 0][:SAMPLE_ROWS])) == "list":
            name = sheet.names[position]
            sheet.report.settle(f"{quoted(name)} lists the items", "it has lists", 'column "c"')
            return name
    return None


def column_members(sheet: Sheet, name: str) -> tuple[Ints, Column]:
    """The members of the list in each row: their offsets, by row, and the members in one run."""
    if held := sheet.members(name):
        return held[0], sheet.spelt(name, held[1])
    return _members(sheet, sheet.column(name))


def _members(sheet: Sheet, column: Column) -> tuple[Ints, Column]:
    mark = inner_mark(column, sheet.path, sheet.report)
    lists = grid_of_rows((members(value, mark) for value in column.values), "", Coder(), True)
    offsets, cells = lists.rows_for(column.codes, len(column.values))
    return offsets, sheet.spelt(column.name, cells)


def _row_cells(sheet: Sheet, free: list[int]) -> tuple[Ints, Column, list[int]]:
    """Each row's cells as items, but for named columns and ids; and where those ids are."""
    report, width = sheet.report, len(sheet.names)
    if sheet.frame.ragged:
        offsets, cells = sheet.frame.ragged()
        if sheet.kept is not None:
            offsets, codes = take_rows(offsets, cells.codes, sheet.kept)
            cells = cells._replace(codes=codes)
    else:
        cells = joined([sheet.cells(position) for position in range(width)])
        cells = cells._replace(codes=cells.codes.reshape(width, -1).T.ravel())
        offsets = offsets_of(np.full(len(sheet), width))
    first = offsets[: SAMPLE_ROWS + 1]
    texts = Column.of("", cells._replace(codes=cells.codes[: first[-1]])).texts()
    rows = [texts[start:stop] for start, stop in pairwise(first.tolist())]
    ids = [] if sheet.options.id else id_columns(sheet.frame.header, rows, sheet.path, report)
    dropped = set(range(width)).difference(free).union(ids)
    for position in free:
        report.use(position, "as the id" if position in ids else "as items")
    if dropped:
        codes = cells.codes.copy()
        for position in dropped:
            codes[offsets[:-1][np.diff(offsets) > position] + position] = 0
        cells = Cells(cells.texts, codes)
    items = without_padding(sheet.spelt("", cells), rows, report)
    sizes = (sum(bool(cell) for at, cell in enumerate(row) if at not in dropped) for row in rows)
    # A spreadsheet may have put each whole line into one cell.
    is_alone = max(sizes) < 2 and not items.type and bool(dropped or not sheet.options.separator)
    if are_lists(items, is_alone, sheet.path, report):
        inner, items = _members(sheet, items)
        offsets = inner[offsets]
    return offsets, items, ids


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


def _note_likely_header(report: Report, items: Column, first: Ints) -> None:
    others_recur = items.counts.sum() > 3 * len(items.values)
    names = [items.values[code] for code in first.tolist()]
    if others_recur and names and (items.counts[first] == 1).all() and not names[0].isdigit():
        report.note(
            f"no other basket has any item of the first ({listed(names, 3)}); "
            "if that is a header or a title, add header"
        )
