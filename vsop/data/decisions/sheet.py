"""A grid with named columns, and the rows of it that are to be loaded."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path

import numpy as np

from vsop.data.arrays import Flags, Ints, look_up
from vsop.data.column import NOT_AVAILABLE, Column, clean, fold, plain_id
from vsop.data.decisions.basket_header import names_item_columns, names_other_columns
from vsop.data.decisions.footer import footer_rows
from vsop.data.decisions.header import SAMPLE_ROWS, distinct_names, find_header, is_units_row
from vsop.data.grid import Grid
from vsop.data.options import RELATIONS, Options, Tests
from vsop.data.records import Records
from vsop.data.wording import counted, listed, quoted
from vsop.errors import VsopError, nearest

SKIP_HINT = "mend it, or add skip_bad to load the rest"


class Sheet:
    """The data rows of a file, less those that are damaged or that `only` rules out.

    Attributes:
        header: The header's cells as they are written.
        names: A distinct name for each column.
        rows: The grid's rows that are still in. Columns are cut from these.
        notes: What has been left out or changed so far.
    """

    def __init__(
        self, path: str | Path, grid: Grid, options: Options, ragged: bool = False
    ) -> None:
        self.path, self.grid, self.options, self.ragged = path, grid, options, ragged
        self.notes = list(grid.notes)
        self._respelt: dict[str, str] = {}
        self._labels: dict[str | int, Column] = {}
        if not len(grid):
            raise VsopError(f"{path} holds no data")
        self.header, self._first = self._ragged_header() if ragged else self._table_header()
        self.names = distinct_names(self.header)
        self.rows: Ints = np.arange(self._first, len(grid))
        self._starts = grid.offsets[self._first : -1]
        for name in options.named_columns:
            self.position(name)
        if not len(self.rows):
            raise VsopError(f"{path} has a header but no data rows")
        for fault, rows in grid.damage.items():
            self.reject(np.isin(self.rows, rows), lambda _, fault=fault: fault)  # type: ignore[misc]
        if not ragged:
            self._drop_footer()
            self._check_widths()
            self._drop_repeated_headers()
        for name, values in options.only.items():
            self.leave_out(~self.matching(name, values), f"by only {quoted(name)}")

    def _table_header(self) -> tuple[list[str], int]:
        if self.grid.names is not None:
            return [clean(name) for name in self.grid.names], 0
        rows = self.grid.head(SAMPLE_ROWS)
        index = find_header(
            rows, self.grid.lines[:SAMPLE_ROWS].tolist(), self.options.named_columns
        )
        if index is None and not self.options.header:
            self.notes.append(
                "the first row looks like a record, so the columns are called column1, column2 "
                "and so on; add header if it names them"
            )
            return [""] * len(rows[0]), 0
        index = index or 0
        if index:
            self.notes.append(f"left out what is above the header, {self._place(index)}")
        if any(row[0].startswith('{"ImportId":') for row in rows[index + 2 : index + 3]):
            self.notes.append("left out the two rows of Qualtrics labels below the header")
            return rows[index], index + 3
        if is_units_row(rows, index + 1):
            self.notes.append(f"left out {self._place(index + 1)}, which gives units")
            return rows[index], index + 2
        return rows[index], index + 1

    def _ragged_header(self) -> tuple[list[str], int]:
        if self.grid.names is not None or self.options.named_columns:
            return self._table_header()
        rows, gaps = self.grid.head(SAMPLE_ROWS), np.diff(self.grid.lines[:SAMPLE_ROWS]) > 1
        # A phrase that stands alone, above the only empty line, and never comes again.
        has_title = len(rows) > 1 and not any(rows[0][1:]) and gaps[0] and not gaps[1:].any()
        if has_title and not self.options.header:
            comes_again = np.count_nonzero(self.grid.codes == self.grid.codes[0]) > 1
            has_title = " " in rows[0][0] and len(rows) > 5 and not comes_again
        first = int(has_title)
        if has_title:
            self.notes.append(f"left out the title, {quoted(rows[0][0])}")
        if self.options.header:
            return rows[first], first + 1
        if self.options.exact:
            return [], first
        if names_item_columns(self.grid, first):
            self.notes.append(f"took {self._place(first)} for a header; exact keeps it as a basket")
            return rows[first], first + 1
        if names_other_columns(self.grid, first):
            raise VsopError(
                f"{self._place(first)} of {self.path} is a header, not a basket: "
                f"{listed(rows[first], 8)}",
                'add column "c" if one column lists the items, or header if all cells are items; '
                "load orders reads a row for each purchase, and load table a row for each record; "
                "exact keeps it as a basket",
            )
        return [], first

    def _place(self, row: int) -> str:
        return f"{self.grid.unit} {self.grid.lines[row]}"

    def place(self, index: int) -> str:
        """Where one of `rows` is in the file, such as `line 12`."""
        return self._place(self.rows[index])

    def _widths(self) -> Ints:
        if len(self.rows) == len(self.grid) - self._first:
            return np.diff(self.grid.offsets[self._first :])
        return self.grid.offsets[1:][self.rows] - self._starts

    def _check_widths(self) -> None:
        """A row needs a cell for each named column, and nothing but empty cells past the last."""
        width = len(self.header)
        needed = max((i + 1 for i, cell in enumerate(self.header) if cell), default=width)
        widths = self._widths()
        bad = widths < needed
        long = np.flatnonzero(widths > width)
        if len(long):
            starts = self._starts[long]
            bounds = np.column_stack([starts + width, starts + widths[long]]).ravel()
            bad[long] = np.maximum.reduceat(np.pad(self.grid.codes, (0, 1)), bounds)[::2] > 0
        self.reject(bad, lambda i: f"has {counted(widths[i], 'field')}, but the header has {width}")

    def _drop_footer(self) -> None:
        if self.grid.names is None and not self.options.exact:
            marked = footer_rows(self.grid, self.rows, len(self.header))
            place = self.place(int(marked.argmax()))
            self.leave_out(marked, f"of totals or remarks, first on {place}; exact keeps such rows")

    def _drop_repeated_headers(self) -> None:
        """Files that were joined end to end repeat their header."""
        above = self.grid.head(self._first)
        if len(self.header) > 1 and self.header in above:
            header = self.grid.codes[self.grid.offsets[above.index(self.header)] :]
            same = self.raw(0) == header[0]
            for position in range(1, len(self.header)):
                if same.any():
                    same &= self.raw(position) == header[position]
            self.leave_out(same, "repeating the header")

    def leave_out(self, unwanted: Flags, reason: str) -> None:
        """Drop the marked rows, with a note that ends in `reason`."""
        if count := int(np.count_nonzero(unwanted)):
            self.notes.append(f"left out {counted(count, 'row')} {reason}")
            if count == len(self.rows):
                raise VsopError(f"no row of {self.path} is left: {self.notes[-1]}")
            self.rows, self._starts = self.rows[~unwanted], self._starts[~unwanted]
            self.__dict__.pop("_narrowest", None)
            self._labels.clear()

    def reject(self, bad: Flags, fault: Callable[[int], str], hint: str = SKIP_HINT) -> None:
        """Stop at the first marked row, or drop them all under `skip_bad`.

        `fault` says what is wrong with one of them, given its position in `rows`.
        """
        if not bad.any():
            return
        first, others = int(bad.argmax()), int(np.count_nonzero(bad)) - 1
        if not self.options.skip_bad:
            more = f" (the first of {others + 1:,} such rows)" if others else ""
            raise VsopError(f"{self.place(first)} of {self.path} {fault(first)}{more}", hint)
        start = "starting with " if others else ""
        self.leave_out(bad, f"as bad: {start}{self.place(first)}, which {fault(first)}")

    def position(self, name: str) -> int:
        """Where the column of this name is, in any letter case."""
        wanted = " ".join(clean(name).split())
        for spell in (str, str.casefold):
            for names in (self.header, self.names):
                if spell(wanted) in (spelt := list(map(spell, names))):
                    return spelt.index(spell(wanted))
        near = nearest(wanted, self.names)
        columns = f"columns are {listed(self.names, 60)}"
        raise VsopError(
            f"{self.path} has no column {quoted(name)}",
            f"its {columns}" if near is None else f"did you mean {quoted(near)}? Its {columns}",
        )

    @cached_property
    def _narrowest(self) -> int:
        return int(self._widths().min())

    def raw(self, position: int) -> Ints:
        """The grid's codes for the cells of one column."""
        codes = self.grid.codes
        if position < self._narrowest:
            return look_up(codes[position:], self._starts)
        return np.where(
            position < self._widths(), codes.take(self._starts + position, mode="clip"), 0
        )

    def column(self, which: str | int) -> Column:
        """A column, by name or position. Values named by `missing` are empty."""
        position = self.position(which) if isinstance(which, str) else which
        column = Column.of(self.names[position], self.grid.texts, self.raw(position))
        return column.without(self.options.missing)

    def labels(self, which: str | int) -> Column:
        """A column of ids or categories, in which `?` is empty and `7.0` is `7`."""
        if which not in self._labels:
            column = self.column(which).without(["?"])
            self._labels[which] = column if self.options.exact else column.with_plain_ids()
        return self._labels[which]

    def keys(self, name: str) -> Column:
        """A column of ids or classes. `NULL`, `NaN` and the like are gaps, not one more of them."""
        column = self.labels(name)
        known = column.without(NOT_AVAILABLE)
        have_digits = all(any(map(str.isdigit, value)) for value in known.values[:1000])
        return known if have_digits else column.without(["null", "nan", "n/a", "#n/a"])

    def one_spelling(self, column: Column, known: Collection[str] | None = None) -> Column:
        """Merge the items that differ only in letter case, unless `exact` was asked for."""
        if self.options.exact:
            return column
        column, changed = column.merge_case(self.options.known_items if known is None else known)
        self._respelt |= changed
        return column

    def matching(self, name: str, tests: Tests) -> Flags:
        """Which rows have one of these values in a column. Each must occur."""
        values = [test for test in tests if isinstance(test, str)]
        if comparisons := [test for test in tests if not isinstance(test, str)]:
            column = self.column(name)
            passing = np.ones(len(column.values), np.bool_)
            for test in comparisons:
                kind = str if "-" in str(test.bound)[1:] else float
                cells = np.array(list(map(kind, column.values)))
                passing &= RELATIONS[test.relation](cells, kind(str(test.bound)))
            return column.holds(passing)

        def key(text: str) -> str:
            return text if self.options.exact else plain_id(fold(text).removesuffix("."))

        column = self.column(name)
        keys, wanted = list(map(key, column.values)), {key(clean(value)) for value in values}
        for value in values:
            if key(clean(value)) not in keys:
                raise VsopError(
                    f"no row of {self.path} has {quoted(value)} in column {quoted(column.name)}",
                    f"its values are {listed(column.by_frequency().values, 20)}",
                )
        return column.holds([own in wanted for own in keys])

    def classes(self) -> tuple[Flags, Flags] | None:
        """Which rows are wanted and which are set against them, if there is a class column."""
        name, want, against = self.options.class_column, self.options.want, self.options.against
        if name is None:
            return None
        labels = self.keys(name)
        if not want:
            raise VsopError(
                f"say which value of {quoted(labels.name)} is wanted",
                f"add want and one of {listed(labels.by_frequency().values, 20)}",
            )
        wanted = self.matching(name, want)
        others = self.matching(name, against) if against else ~wanted & (labels.codes >= 0)
        if (wanted & others).any():
            raise VsopError("a value cannot be in both want and against")
        return wanted, others

    def records(self, names: list[str], offsets: Ints, codes: Ints, noun: str) -> Records:
        """The records, one for each of `rows`, with their classes."""
        total = len(self.grid) - self._first
        numbers = None if len(self.rows) == total else self.rows - self._first + 1
        notes = self.summary(f"{counted(len(self.rows), noun)} of {counted(len(names), 'item')}")
        records = Records(names, offsets, codes, numbers, total, notes, self.classes())
        if self.options.id:
            ids = self.labels(self.options.id)
            records.ids = [*map([*ids.values, ""].__getitem__, ids.codes.tolist())]
        return records

    def summary(self, content: str) -> list[str]:
        """All the notes, starting with what was read."""
        notes = [f"read {content} from {self.path}", *self.notes]
        if self._respelt:
            old, new = next(iter(self._respelt.items()))
            notes.append(
                f"merged {counted(len(self._respelt), 'spelling')} by letter case, such as "
                f"{quoted(old)} into {quoted(new)}; exact keeps them apart"
            )
        return notes
