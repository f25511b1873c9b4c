"""`load baskets`: one item set a row."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from vsop.data.arrays import Ints, drop_blanks, offsets_of, take_rows
from vsop.data.cells.grid import grid_of_rows
from vsop.data.cells.texts import Cells, Coder, joined
from vsop.data.column import Column
from vsop.data.decisions.basket_rows import id_columns, is_matrix, is_total, leading_ids
from vsop.data.decisions.gaps import one_spelling, without_gaps, without_padding
from vsop.data.decisions.header import SAMPLE_ROWS
from vsop.data.decisions.kinds import NO, YES
from vsop.data.decisions.lists import are_lists, inner_mark, members
from vsop.data.decisions.numbers import plain_numbers
from vsop.data.layouts.attributes import side_by_side
from vsop.data.layouts.selection import apply_only, content_of, finished, row_records, set_aside
from vsop.data.reading import Source, open_sheet
from vsop.data.records import Records
from vsop.data.report import Report
from vsop.data.sheet import Sheet
from vsop.data.wording import listed, quoted
from vsop.errors import VsopError

_FEWEST_TABLE_ROWS, _SAMPLE_ROWS = 20, 100_000


def read_baskets(source: Source, report: Report) -> Records:
    """The baskets of rows whose cells are items, list them, or say how many there are of each."""
    options = report.options
    sheet = open_sheet(
        source, "records" if options.column else "baskets", report, not options.column
    )
    apply_only(sheet)
    free, ids = set_aside(sheet), list[int]()
    if not sheet.frame.ragged:  # whose names and cells are not lined up
        free = [at for at in free if sheet.names[at] not in options.only or options.one_hot]
    if (name := options.column or _list_column(sheet, free)) is not None:
        report.use(sheet.position(name), "as items")
        offsets, items = column_members(sheet, name)
    elif not sheet.frame.ragged and _is_matrix(sheet, free):
        return _of_matrix(sheet, free)
    else:
        offsets, items, ids = _row_cells(sheet, free)
    for position in range(len(sheet.names)):
        report.use(position, "not named")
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


def _is_matrix(sheet: Sheet, free: list[int]) -> bool:
    header, rows = sheet.frame.header, sheet.head(SAMPLE_ROWS)
    if sheet.frame.is_matrix:
        return True
    return is_matrix(
        [header[at] for at in free], [[r[at] for at in free] for r in rows], sheet.report
    )


def _of_matrix(sheet: Sheet, free: list[int]) -> Records:
    """A column of flags or quantities is an item. Any other gives `column=value`, as in a table."""
    report, header = sheet.report, sheet.frame.header
    rows = [[row[at] for at in free] for row in sheet.head(SAMPLE_ROWS)]
    ids = free[
        : leading_ids([header[at] or sheet.names[at] * (not any(header)) for at in free], rows)
    ]
    names = listed([sheet.names[at] for at in ids])
    if ids and not report.guess(f"left out {names}", "that names or dates the baskets"):
        ids = []
    columns, groups = [], {}
    for position in free:
        name = sheet.names[position]
        if position in ids or (position == free[-1] and is_total(name, report)):
            report.use(position, "as the id" if position in ids else "of totals")
            continue
        report.use(position, "as items")
        column = without_gaps(
            sheet.spelt(name, sheet.cells(position)), report, is_key=True
        ).pruned()
        marks = [value.casefold() for value in column.values]
        if set(marks) <= YES | NO:
            columns.append(column.respell(name * (mark in YES) for mark in marks))
        elif None not in (amounts := plain_numbers(sheet, column)):
            columns.append(column.respell(name * (float(text or 0) > 0) for text in amounts))
        else:
            column = column.by_frequency()
            columns.append(column.respell(f"{name}={value}" for value in column.values))
            groups[name] = columns[-1].values
            report.note(f"{quoted(name)} holds no quantities, and gave items column=value")
    if not columns:
        raise VsopError(f"no column of {sheet.path} is left to give items")
    for position in range(len(header)):
        report.use(position, "not named")
    spelling = {name.casefold(): name for name in sheet.options.known_items}
    if not sheet.options.exact:
        columns = [
            c.respell(spelling.get(v.casefold(), v) for v in c.values)
            if c.name not in groups
            else c
            for c in columns
        ]
    records = row_records(sheet, *side_by_side(columns), ids)
    records.groups = groups
    return finished(sheet, records, content_of(records, "basket"))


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
    dropped = {*range(width)} - {*free} | {*ids, *map(sheet.position, sheet.options.only)}
    for position in range(width):
        report.use(
            position,
            "as the id" if position in ids else "not named" if position in dropped else "as items",
        )
    if dropped:
        codes = cells.codes.copy()
        for position in dropped:
            codes[offsets[:-1][np.diff(offsets) > position] + position] = 0
        cells = Cells(cells.texts, codes)
    items = without_padding(sheet.spelt("", cells), rows, report)
    is_alone = all(
        sum(bool(c) for at, c in enumerate(row) if at not in dropped) < 2 for row in rows
    )
    is_cut = sheet.options.separator is None or bool(dropped)
    if (is_cut or sheet.options.inner) and are_lists(
        items, is_alone and not items.type, sheet.path, report
    ):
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
