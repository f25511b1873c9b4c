"""The rows that a command finds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    import pandas

    from vsop.algebra.value import Value


class Row(tuple[Any, ...]):
    """One row. Cells are read by position, by `row["del"]`, or as attributes: `row.weight`."""

    columns: tuple[str, ...]

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self.as_dict()[key]
        return super().__getitem__(key)

    def __getattr__(self, column: str) -> Any:
        if column == "columns" or column not in self.columns:
            raise AttributeError(column)
        return self[column]

    @property
    def count(self) -> Any:
        """The column of that name, which a tuple's method would hide."""
        return self.__getattr__("count")

    def as_dict(self) -> dict[str, Any]:
        """The cells by column."""
        return dict(zip(self.columns, self, strict=True))


class Chart(NamedTuple):
    """Which columns name a table's bars or lines, which are drawn, and what lines run along."""

    labels: tuple[str, ...] = ()
    measures: tuple[str, ...] = ()
    along: str | None = None
    kind: Literal["bars", "paired", "change", "rules", "scatter", "network"] = "bars"
    totals: tuple[int, ...] = ()  # paired: what each measure is a share of
    legend: tuple[str, ...] = ()  # what to call the measures, if not by their columns
    target: float | None = None  # change: a line at the value to reach
    names: Mapping[str, str] = {}  # what to call some items


class Table(Sequence[Row]):
    """A sequence of rows.

    Attributes:
        columns: The names of the columns.
        rows: Plain tuples. A cell is a number, text, a truth value, None, or an item set as a
            tuple of names.
        value: What `R = command` stores, if the command has a value.
        title: A line to show above the rows.
        notes: What the reader should know, such as why there are no rows.
        display: A friendlier form of the same rows, for the terminal, and for charts if it has one.
        chart: How to draw it, where the kinds of its cells would not tell.
    """

    chart: Chart | None = None

    def __init__(
        self,
        columns: Iterable[str],
        rows: Iterable[tuple[Any, ...]],
        value: Value | None = None,
        title: str = "",
        notes: Iterable[str] = (),
        display: Table | None = None,
    ) -> None:
        self.columns = tuple(columns)
        self.rows = list(rows)
        self.value = value
        self.title = title
        self.notes = list(notes)
        self.display = display

    def _row(self, cells: tuple[Any, ...]) -> Row:
        row = Row(cells)
        row.columns = self.columns
        return row

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        found = self.rows[index]
        return [*map(self._row, found)] if isinstance(index, slice) else self._row(found)

    def __iter__(self) -> Iterator[Row]:
        return map(self._row, self.rows)

    def __repr__(self) -> str:
        shown = "".join(f"\n  {row}" for row in self.rows[:20])
        return f"<Table of {len(self)} rows: {' '.join(self.columns)}{shown}>"

    def to_pandas(self) -> pandas.DataFrame:
        """The rows as a data frame."""
        import pandas

        return pandas.DataFrame(self.rows, columns=list(self.columns))
