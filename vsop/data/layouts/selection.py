"""What every layout does with the clauses `only`, `class` and `id`, and how it ends."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation

import numpy as np

from vsop.data.arrays import Flags, Floats, Ints
from vsop.data.column import Column, clean, fold, plain_id
from vsop.data.decisions.dates import parse_dates
from vsop.data.decisions.gaps import without_gaps
from vsop.data.decisions.numbers import plain_numbers
from vsop.data.options import RELATIONS, Comparison, Tests
from vsop.data.records import Records
from vsop.data.sheet import Sheet
from vsop.data.wording import counted, listed, quoted
from vsop.errors import VsopError

_DAY_SECONDS = 86_400


def apply_only(sheet: Sheet) -> None:
    """Leaves out the rows that `only` rules out."""
    for name, tests in sheet.options.only.items():
        sheet.leave_out(~matching(sheet, name, tests), f"by only {quoted(name)}")
        sheet.require_rows()


def matching(sheet: Sheet, name: str, tests: Tests) -> Flags:
    """Which rows have one of the values, each of which must occur, or meet all the comparisons."""

    def key(text: str) -> str:
        return text if sheet.options.exact else plain_id(fold(text).removesuffix("."))

    def having(values: Sequence[str]) -> Flags:
        keys, wanted = list(map(key, column.values)), {key(clean(value)) for value in values}
        for value in values:
            if key(clean(value)) not in keys:
                raise VsopError(
                    f"no row of {sheet.path} has {quoted(value)} in column {quoted(column.name)}",
                    f"its values are {listed(column.by_frequency().values, 20)}",
                )
        return column.holds([own in wanted for own in keys])

    def meeting(test: Comparison) -> Flags:
        known = without_gaps(column, sheet.report, is_key=True)
        if (signs := _signs(sheet, known, str(test.bound))) is not None:
            return known.holds(RELATIONS[test.relation](signs, 0) & ~np.isnan(signs))
        if test.relation in ("==", "!="):
            same = having([str(test.bound)])
            return same if test.relation == "==" else ~same & (known.codes >= 0)
        hint = 'write a number, or a date as in "2024-01-31"'
        raise VsopError(f"{quoted(str(test.bound))} is neither a number nor a date", hint)

    column = sheet.column(name)
    values = [test for test in tests if isinstance(test, str)]
    met = [meeting(test) for test in tests if isinstance(test, Comparison)]
    found = having(values) if values else np.zeros(len(sheet), np.bool_)
    return found | np.logical_and.reduce(met) if met else found


def _signs(sheet: Sheet, column: Column, bound: str) -> Floats | None:
    """Whether each value is below, at or above a number or a date; None for any other bound."""
    try:
        limit, kind = Decimal(bound), "number"
        if not limit.is_finite():
            return None
        spelt = plain_numbers(sheet, column)
        signs = np.sign(np.array([float(text or "nan") for text in spelt]) - float(limit))
        for tie in np.flatnonzero(signs == 0).tolist():  # floats cannot tell long numbers apart
            signs[tie] = float(Decimal(spelt[tie] or 0).compare(limit))
    except InvalidOperation:
        try:
            moment, kind = datetime.fromisoformat(bound), "date"
        except ValueError:
            return None
        seconds = parse_dates(sheet, column)
        if ":" not in bound:
            seconds = seconds // _DAY_SECONDS * _DAY_SECONDS
        signs = np.sign(seconds - moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    if np.isnan(signs).any() and not sheet.options.skip_bad:
        row = int(column.holds(np.isnan(signs)).argmax())
        raise VsopError(
            f"{sheet.where(row)} has {quoted(column.cell(row))} in column {quoted(column.name)}, "
            f"which is not a {kind} to compare with {bound}",
            f"if it stands for a gap, add missing {quoted(column.cell(row))}",
        )
    return np.asarray(signs, float)


def classes(sheet: Sheet) -> tuple[Flags, Flags] | None:
    """Which rows are wanted and which are set against them, if there is a class column."""
    name, want, against = sheet.options.class_column, sheet.options.want, sheet.options.against
    if name is None:
        return None
    labels = without_gaps(sheet.column(name), sheet.report, is_key=True)
    if not want:
        raise VsopError(
            f"say which value of {quoted(labels.name)} is wanted",
            f"add want and one of {listed(labels.by_frequency().values, 20)}",
        )
    wanted = matching(sheet, name, want)
    others = matching(sheet, name, against) if against else ~wanted & (labels.codes >= 0)
    if (wanted & others).any():
        raise VsopError("a value cannot be in both want and against")
    if not wanted.any():
        raise VsopError(f"no row of {sheet.path} has {labels.name} {' '.join(map(str, want))}")
    return wanted, others


def set_aside(sheet: Sheet) -> list[int]:
    """Enters the columns that give no items by a clause or as row labels, and gives the others."""
    options = sheet.options
    named = {
        "ignored": options.ignore,
        "as the class": [options.class_column],
        "as the id": [options.id],
    }
    uses = {sheet.position(name): use for use, names in named.items() for name in names if name}
    wanted = set(map(sheet.position, (*options.categories, *options.numbers, *options.order)))
    for position in set(sheet.frame.index) - wanted - uses.keys():
        uses[position] = "as the id"
        if sheet.frame.header[position]:
            sheet.report.note(f"{quoted(sheet.names[position])} is the index, and gives no items")
    for position, use in uses.items():
        sheet.report.use(position, use)
    return [position for position in range(len(sheet.names)) if position not in uses]


def id_column(sheet: Sheet, found: Sequence[int] = ()) -> Column | None:
    """The column that names the records: by a clause, as the index, or as it was `found`."""
    if sheet.options.id is not None:
        return without_gaps(sheet.column(sheet.options.id), sheet.report, is_key=True)
    columns = [_as_written(sheet, at) for at in (*reversed(found), *sheet.frame.index[:1])]
    for column in sorted(columns, key=lambda column: -len(column.values)):
        # Row numbers from 0 would only be mistaken for those of `row N`.
        is_unnamed = sheet.frame.header[sheet.names.index(column.name)] in ("", "Unnamed: 0")
        if not (is_unnamed and all(map(str.isdigit, column.values))):
            return column.with_plain_ids()
    return None


def _as_written(sheet: Sheet, position: int) -> Column:
    """A column whose values are not compared with one another, since there may be millions."""
    cells = sheet.cells(position)
    column, used = Column.unspelt(sheet.names[position], cells)
    return replace(column, values=cells.texts.spell(used))


def finished(sheet: Sheet, records: Records, content: str) -> Records:
    """The records with their notes and schema, once the ledger balances."""
    report = sheet.report
    report.balance(len(sheet), sheet.names)
    records.notes = [f"read {content} from {sheet.path}", *report.notes]
    records.path = sheet.path
    records.schema = records.schema._replace(readings=report.readings)
    return records


def row_records(
    sheet: Sheet, names: list[str], offsets: Ints, codes: Ints, found_ids: Sequence[int] = ()
) -> Records:
    """A record for each of the sheet's rows, with its class and its id."""
    assert len(offsets) - 1 == len(sheet), "the ledger counts a record for each row"
    numbers = None if sheet.kept is None else sheet.kept + 1
    records = Records(names, offsets, codes, numbers, sheet.frame.length, [], classes(sheet))
    if (ids := id_column(sheet, found_ids)) is not None:
        records.ids = ids.texts()
        if any(map(ids.values.__getitem__, np.flatnonzero(ids.counts > 1).tolist())):
            sheet.report.note(f"some rows share their {quoted(ids.name)}, which is the id")
    return records


def content_of(records: Records, noun: str) -> str:
    """Such as `4 baskets of 9 items`."""
    return f"{counted(len(records), noun)} of {counted(len(records.names), 'item')}"
