"""Baskets with a column for each item, whose cells are flags or quantities."""

from vsop.data.column import Column
from vsop.data.decisions.basket_rows import MATRIX_ROWS, is_matrix, is_total, leading_ids
from vsop.data.decisions.gaps import without_gaps
from vsop.data.decisions.kinds import NO, YES
from vsop.data.decisions.numbers import plain_numbers
from vsop.data.layouts.attributes import side_by_side
from vsop.data.layouts.selection import content_of, finished, row_records
from vsop.data.records import Records
from vsop.data.sheet import Sheet
from vsop.data.wording import listed, quoted
from vsop.errors import VsopError


def read_matrix(sheet: Sheet, free: list[int]) -> Records | None:
    """The baskets of the `free` columns, or None if those are no matrix."""
    report, written = sheet.report, sheet.frame.header
    header = [(written if any(written) else sheet.names)[at] for at in free]
    rows = [[row[at] for at in free] for row in sheet.head(MATRIX_ROWS)]
    if not sheet.frame.is_matrix and not is_matrix(header, rows, report):
        return None
    ids = free[: leading_ids(header, rows)]
    names = listed([sheet.names[at] for at in ids])
    if ids and not report.guess(f"left out {names}", "that names or dates the baskets"):
        ids = []
    known = {} if sheet.options.exact else {n.casefold(): n for n in sheet.options.known_items}
    columns = []
    for position in free:
        name = sheet.names[position]
        if position in ids:
            report.use(position, "as the id")
        elif position == free[-1] and is_total(name, report):
            report.use(position, "of totals")
        else:
            report.use(position, "as items")
            columns.append(_items(sheet, position, known.get(name.casefold(), name)))
    if not columns:
        raise VsopError(f"no column of {sheet.path} is left to give items")
    records = row_records(sheet, *side_by_side(columns), ids)
    records.groups = {c.name: c.values for c in columns if c.values not in ([], [c.name])}
    return finished(sheet, records, content_of(records, "basket"))


def _items(sheet: Sheet, position: int, name: str) -> Column:
    """The item where it was bought. Any other column gives `column=value`, as in a table."""
    column = without_gaps(sheet.spelt(name, sheet.cells(position)), sheet.report, is_key=True)
    marks = [value.casefold() for value in column.values]
    if set(marks) <= YES | NO:
        return column.respell(name if mark in YES else "" for mark in marks)
    if None not in (amounts := plain_numbers(sheet, column)):
        return column.respell(name if float(text or 0) > 0 else "" for text in amounts)
    sheet.report.note(f"{quoted(name)} holds no quantities, and gave items column=value")
    column = column.by_frequency()
    return column.respell(f"{name}={value}" for value in column.values)
