"""What a reader gives back: item sets as arrays, and what else the file said about them."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal

from vsop.data.arrays import Flags, Floats, Ints
from vsop.data.schema import Ranges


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
        groups: The items of each column, of which a record has at most one.
        flags: The items that are one-hot columns.
        ranges: How the numbers of a column were grouped.
        costs: The items' prices.
        buyers: The users, if the records are their purchases.
    """

    names: list[str]
    offsets: Ints
    codes: Ints
    numbers: Ints | None
    total: int
    notes: list[str]
    classes: tuple[Flags, Flags] | None = None
    groups: dict[str, list[str]] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    ranges: dict[str, Ranges] = field(default_factory=dict)
    costs: dict[str, Decimal] = field(default_factory=dict)
    buyers: Buyers | None = None

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def items(self, record: int) -> list[str]:
        """The distinct items of one record, in the order of `names`."""
        codes = self.codes[self.offsets[record] : self.offsets[record + 1]]
        return [self.names[code] for code in sorted(set(codes.tolist()))]
