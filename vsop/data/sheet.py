"""Named columns, and the rows of them that are still to be loaded."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from vsop.data.arrays import Flags, Ints
from vsop.data.cells.frame import Frame
from vsop.data.cells.texts import Cells
from vsop.data.column import Column, clean
from vsop.data.report import Report
from vsop.data.wording import listed, quoted
from vsop.errors import VsopError, nearest

SKIP_HINT = "mend it, or add skip_bad to load the rest"


class Sheet:
    """A frame whose rows can only be left out through the ledger.

    Attributes:
        names: A distinct name for each column.
        kept: The frame's rows that are still in, or None for all. Columns are cut from these.
    """

    def __init__(self, path: str, frame: Frame, report: Report, kept: Ints | None = None) -> None:
        self.path, self.frame, self.report, self.options = path, frame, report, report.options
        self.names = _distinct_names(list(map(clean, frame.header)))
        self.kept = kept
        self._columns: dict[int, Column] = {}
        for fault, rows in frame.damage.items():
            if len(rows):
                self.reject(np.isin(self.rows, rows), lambda _, fault=fault: fault)  # type: ignore[misc]

    def __len__(self) -> int:
        return self.frame.length if self.kept is None else len(self.kept)

    @property
    def rows(self) -> Ints:
        """The frame's rows that are still in."""
        return np.arange(len(self)) if self.kept is None else self.kept

    def where(self, row: int) -> str:
        """Where one of `rows` is, such as `line 12 of orders.csv`."""
        place = self.frame.place(row if self.kept is None else int(self.kept[row]))
        return place if " of " in place else f"{place} of {self.path}"

    def place(self, row: int) -> str:
        """The same, without the file if there is only one."""
        where = self.where(row)
        return where if len(self.report.files) > 1 else where.partition(" of ")[0]

    def leave_out(self, unwanted: Flags, reason: str, detail: str = "", override: str = "") -> None:
        """Drops the marked rows, with a note that ends in the reason and the detail."""
        if count := int(np.count_nonzero(unwanted)):
            self.report.leave_out(count, reason, detail, override)
            self.kept = self.rows[~unwanted]
            self._columns = {at: column.take(~unwanted) for at, column in self._columns.items()}

    def require_rows(self) -> None:
        """Stops the load if no row is left."""
        if not self.frame.length or not (self.names or self.frame.ragged):
            lack = "has a header but no data rows" if self.names else "holds no data"
            raise VsopError(f"{self.path} {lack}")
        if not len(self):
            reasons = "; ".join(note for note in self.report.notes if note.startswith("left out"))
            raise VsopError(f"no row of {self.path} is left: {reasons}")

    def reject(self, bad: Flags, fault: Callable[[int], str], hint: str = SKIP_HINT) -> None:
        """Stops at the first marked row, or drops them all under `skip_bad`.

        `fault` says what is wrong with one of them, given its position in `rows`.
        """
        if not bad.any():
            return
        first, others = int(bad.argmax()), int(np.count_nonzero(bad)) - 1
        if not self.options.skip_bad:
            more = f" (the first of {others + 1:,} such rows)" if others else ""
            raise VsopError(f"{self.where(first)} {fault(first)}{more}", hint)
        start = "starting with " if others else ""
        self.leave_out(bad, f"as bad: {start}{self.place(first)}, which {fault(first)}")

    def position(self, name: str) -> int:
        """Where the column of this name is, in any letter case."""
        wanted = " ".join(clean(name).split())
        for spell in (str, str.casefold):
            for names in (self.frame.header, self.names):
                if spell(wanted) in (spelt := list(map(spell, names))):
                    return spelt.index(spell(wanted))
        near = nearest(wanted, self.names)
        columns = f"columns are {listed(self.names, 60)}"
        raise VsopError(
            f"{self.path} has no column {quoted(name)}",
            f"its {columns}" if near is None else f"did you mean {quoted(near)}? Its {columns}",
        )

    def cells(self, position: int) -> Cells:
        """The cells of one column, as the file has them."""
        cells = self.frame.read(position)
        return cells if self.kept is None else cells._replace(codes=cells.codes[self.kept])

    def spelt(self, name: str, cells: Cells) -> Column:
        """Any cells as a column, in which the values named by `missing` are empty."""
        column = Column.of(name, cells, self.options.exact)
        missing = {clean(value).casefold() for value in self.options.missing}
        return column.without(
            [v for v in column.values if v.casefold() in missing] if missing else ()
        )

    def column(self, name: str) -> Column:
        """A column that a clause names. It is kept, and follows the rows that are left out."""
        position = self.position(name)
        if position not in self._columns:
            self._columns[position] = self.spelt(self.names[position], self.cells(position))
        return self._columns[position]

    def members(self, name: str) -> tuple[Ints, Cells] | None:
        """For a column that the format holds as lists: the rows' offsets, and all the members."""
        if self.frame.separator:
            return None
        cells = self.cells(self.position(name))
        found = cells.texts.members_of(cells.codes)
        return None if found is None else (found[0], Cells(cells.texts, found[1]))

    def revise(self, column: Column) -> Column:
        """Keeps a column in place of the one of its name."""
        self._columns[self.names.index(column.name)] = column
        return column

    def head(self, rows: int) -> list[list[str]]:
        """The first rows that are still in."""
        columns = (self.frame.read(position) for position in range(len(self.names)))
        first = slice(rows) if self.kept is None else self.kept[:rows]
        texts = [Column.of("", c._replace(codes=c.codes[first])).texts() for c in columns]
        return list(map(list, zip(*texts, strict=True)))


def _distinct_names(cells: Sequence[str]) -> list[str]:
    """Names for a header: `column3` for a blank third cell, and `age_2` for a second `age`."""
    names: list[str] = []
    taken: set[str] = set()
    copies: Counter[str] = Counter()
    for position, cell in enumerate(cells, 1):
        name = stem = " ".join(cell.split()) or f"column{position}"
        while name.casefold() in taken:
            copies[stem] += 1
            name = f"{stem}_{copies[stem] + 1}"
        taken.add(name.casefold())
        names.append(name)
    return names
