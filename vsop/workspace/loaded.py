"""What a load gave: its value, its classes and history, and each of its rows."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from vsop.algebra.value import Value
from vsop.data.arrays import take_rows
from vsop.data.records import Records
from vsop.data.wording import quoted
from vsop.errors import VsopError

if TYPE_CHECKING:
    from hrm.history import History


@dataclass(frozen=True, eq=False)
class Data:
    """What a file held.

    Attributes:
        path: The file, pattern or folder; or `the data frame`.
        value: Each record as a term, weighted by how often it occurs. It has no class items.
        wanted: With `class_column`, the records of the wanted class: the language's `C_alpha`.
        others: The records that are set against them: `C_beta`.
        history: For orders with users, who bought what in which order.
        notes: What was read, and what was left out.
        records: The rows as arrays, each with its class.
    """

    path: str
    value: Value
    wanted: Value | None
    others: Value | None
    history: History | None
    notes: list[str]
    records: Records = field(repr=False)

    @cached_property
    def ids(self) -> list[str]:
        """What each of `records` is called: its `id`, or else its row's number."""
        numbers, names = map(str, self.records.row_numbers().tolist()), self.records.ids
        if names is None:
            return list(numbers)
        return [name or number for name, number in zip(names, numbers, strict=True)]

    def unwanted_rows(self) -> list[tuple[str, tuple[str, ...]]]:
        """The id and items of each row of `others`, in order; without classes, of every row."""
        records = self.records
        rows = (
            np.arange(len(records)) if records.classes is None else records.classes[1].nonzero()[0]
        )
        offsets, codes = take_rows(records.offsets, records.codes, rows)
        names = np.array(records.names, object)[codes].tolist()
        return [
            (self.ids[row], tuple(dict.fromkeys(names[start:stop])))
            for row, (start, stop) in zip(rows.tolist(), pairwise(offsets.tolist()), strict=True)
        ]

    def row(self, key: int | str) -> Value:
        """A data row as one term, by its number from 1 or by its id. For orders, that basket."""
        index = self._named(key) if isinstance(key, str) else self._numbered(key)
        return self.value.universe.from_sets([self.records.items(index)])

    def _numbered(self, number: int) -> int:
        records = self.records
        if not 1 <= number <= records.total:
            as_id = f'; an id goes in double quotes: row "{number}"' if records.ids else ""
            hint = f"{self.path} has 1 to {records.total}{as_id}"
            raise VsopError(f"there is no row {number}", hint)
        if records.numbers is None:
            return number - 1
        index = int(np.searchsorted(records.numbers, number))
        if number not in records.numbers[index : index + 1]:
            near = records.numbers[min(index, len(records) - 1)]
            raise VsopError(
                f"row {number} of {self.path} was left out of the load", f"row {near} is in"
            )
        return index

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.ids)}

    def _named(self, name: str) -> int:
        if name in self._places and len(self._places) == len(self.ids):
            return self._places[name]
        places = [place for place, own in enumerate(self.ids) if own == name]
        places = places or [
            p for p, own in enumerate(self.ids) if own.casefold() == name.casefold()
        ]
        if len(places) > 1:
            numbers = ", ".join(map(str, self.records.row_numbers()[places[:5]]))
            message = f"{len(places):,} rows of {self.path} have the id {quoted(name)}"
            raise VsopError(message, f"give one by its number: {numbers}")
        if not places:
            hint = f"its ids are such as {quoted(self.ids[0])}"
            if self.records.ids is None:
                hint = 'its rows have no names; load it with id "column"'
            raise VsopError(f"no row of {self.path} has the id {quoted(name)}", hint)
        return places[0]
