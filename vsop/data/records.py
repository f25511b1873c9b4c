"""What a reader gives back: item sets as arrays, and what else the file said about them."""

from dataclasses import dataclass, field

import numpy as np

from vsop.data.arrays import Flags, Floats, Ints
from vsop.data.prices import PriceCounts
from vsop.data.schema import Schema


@dataclass(frozen=True)
class Buyers:
    """Whose each record is: a position in `names`, or -1, and when it was bought, if known."""

    names: list[str]
    codes: Ints
    times: Floats | None


@dataclass
class Records:
    """One item set for each record of a file.

    Attributes:
        names: The items, in the order in which to declare them.
        offsets: Record `r` is `codes[offsets[r]:offsets[r + 1]]`, in any order, perhaps repeated.
        codes: Positions in `names`.
        numbers: Each record's place among the file's data rows, from 1; None if all are here.
        total: How many data rows the file has, those left out included.
        notes: What was read and what was left out.
        classes: Which records are wanted, and which are set against them.
        ids: What the file calls each record, if it names them. A name may be empty.
        groups: The items of each column, of which a record has at most one.
        schema: What the file settles for later ones.
        prices: What the items cost.
        buyers: The users, if the records are their purchases.
        path: What messages call the source.
    """

    names: list[str]
    offsets: Ints
    codes: Ints
    numbers: Ints | None
    total: int
    notes: list[str]
    classes: tuple[Flags, Flags] | None = None
    ids: list[str] | None = None
    groups: dict[str, list[str]] = field(default_factory=dict)
    schema: Schema = field(default_factory=Schema)
    prices: PriceCounts | None = None
    buyers: Buyers | None = None
    path: str = ""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def items(self, record: int) -> list[str]:
        """The distinct items of one record, in the order of `names`."""
        codes = self.codes[self.offsets[record] : self.offsets[record + 1]]
        return [self.names[code] for code in sorted(set(codes.tolist()))]

    def row_numbers(self) -> Ints:
        """Each record's place among the data rows, from 1."""
        return np.arange(1, len(self) + 1) if self.numbers is None else self.numbers

    def followed_by(self, later: Records) -> Records:
        """The item sets, ids and classes of both. The later ones are numbered on from these."""
        places = {name: place for place, name in enumerate(self.names)}
        moves = np.array([places.setdefault(name, len(places)) for name in later.names], np.int32)
        parts = (self, later)
        joined = Records(
            list(places),
            np.concatenate([self.offsets, later.offsets[1:] + self.offsets[-1]]),
            np.concatenate([self.codes, moves[later.codes]]),
            None,
            self.total + later.total,
            later.notes,
        )
        if joined.total != len(joined):
            joined.numbers = np.concatenate([self.row_numbers(), later.row_numbers() + self.total])
        if self.ids or later.ids:
            joined.ids = [name for part in parts for name in part.ids or [""] * len(part)]
        if self.classes or later.classes:
            marks = [part.classes or np.zeros((2, len(part)), np.bool_) for part in parts]
            wanted, others = np.hstack(marks)
            joined.classes = wanted, others
        return joined
