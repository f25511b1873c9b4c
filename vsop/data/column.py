"""A run of cells, held as its distinct values and a code for each cell."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, count

import numpy as np
from numpy.typing import ArrayLike

from vsop.data.arrays import Flags, Ints, look_up, tally
from vsop.data.cells.texts import Cells, CellType

_WHOLE_WITH_POINT = re.compile(r"-?\d+\.0+")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ODD_SPACES = str.maketrans("\u00a0\u202f\u2007", "   ", "\ufeff\u200b")


def clean(text: str) -> str:
    """A cell without outer spaces, and with one spelling for its accents and spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_ODD_SPACES))
    return text.strip()


def fold(text: str) -> str:
    """The same text for spellings that differ only in letter case or in full-width letters."""
    return (text if text.isascii() else text.translate(_FULL_WIDTH)).casefold()


def plain_id(text: str) -> str:
    """`17850` for `17850.0`, which is how a column of whole numbers with gaps is often saved."""
    return text.partition(".")[0] if "." in text and _WHOLE_WITH_POINT.fullmatch(text) else text


@dataclass(frozen=True)
class Column:
    """Cells with their distinct, non-empty `values` and the `counts` of those.

    Respelling changes only the small table `lookup`, from the file's codes (`raw`) to positions in
    `values`, so the cells are visited once however many steps there are.
    """

    name: str
    values: list[str]
    counts: Ints
    lookup: Ints
    raw: Ints
    type: CellType = ""

    @classmethod
    def of(cls, name: str, cells: Cells, exact: bool = False) -> Column:
        """The column of some cells, without outer spaces and, unless `exact`, cleaned."""
        column, used = cls.unspelt(name, cells)
        texts = cells.texts.spell(used)
        is_plain = exact or all(map(str.isascii, texts))
        return column.respell(map(str.strip if is_plain else clean, texts))

    @classmethod
    def unspelt(cls, name: str, cells: Cells) -> tuple[Column, Ints]:
        """A column that still needs its `values`, and the code in `cells` of each of them."""
        counts = tally(cells.codes, len(cells.texts))
        used = np.flatnonzero(counts)
        lookup = np.full(len(counts), -1, np.int32)
        lookup[used] = np.arange(len(used))
        return cls(name, [], counts[used], lookup, cells.codes, cells.texts.type_of(used)), used

    def named(self, name: str) -> Column:
        """The same cells under another name."""
        return replace(self, name=name)

    @cached_property
    def codes(self) -> Ints:
        """Each cell's position in `values`, or -1 if it is empty."""
        return look_up(self.lookup, self.raw)

    @property
    def blanks(self) -> int:
        """How many cells are empty."""
        return len(self.raw) - int(self.counts.sum())

    def spread(self, per_value: ArrayLike, blank: ArrayLike) -> np.ndarray:
        """An array with each cell's entry of `per_value`, and `blank` for the empty cells."""
        table = np.concatenate([per_value, blank], axis=None).astype(np.asarray(blank).dtype)
        return look_up(table[self.lookup], self.raw)

    def holds(self, chosen: Sequence[bool] | Flags) -> Flags:
        """Which cells have one of the chosen values."""
        return self.spread(chosen, False)

    def respell(self, spellings: Iterable[str], order: Iterable[str] = ()) -> Column:
        """Give each value a new spelling. Equal ones merge, and empty ones become empty cells.

        The spellings listed in `order` come first, in that order.
        """
        spellings = list(spellings)
        positions = dict(zip(dict.fromkeys(chain([""], order, spellings)), count(-1)))
        moves = np.fromiter(map(positions.__getitem__, spellings), np.int32, len(spellings))
        return self.regroup(list(positions)[1:], moves)

    def regroup(self, values: list[str], moves: Ints) -> Column:
        """With these values. `moves` gives each old value's position among them, or -1."""
        counts = np.bincount(moves + 1, self.counts, len(values) + 1)[1:].astype(np.int64)
        lookup = np.concatenate([moves, [-1]]).astype(np.int32)[self.lookup]
        return Column(self.name, values, counts, lookup, self.raw, self.type)

    def take(self, rows: Flags | Ints) -> Column:
        """Only some of the cells, and the values that they have."""
        raw = self.raw[rows]
        counts = np.bincount(self.lookup + 1, tally(raw, len(self.lookup)), len(self.values) + 1)
        return replace(self, raw=raw, counts=counts[1:].astype(np.int64)).pruned()

    def pruned(self) -> Column:
        """Without the values that no cell has."""
        kept = self.counts > 0
        values = list(compress(self.values, kept.tolist()))
        return self.regroup(values, np.where(kept, np.cumsum(kept) - 1, -1))

    def with_blanks_as(self, value: str) -> Column:
        """With a further value for the empty cells."""
        lookup = np.where(self.lookup < 0, len(self.values), self.lookup)
        counts = np.append(self.counts, self.blanks)
        return replace(self, values=[*self.values, value], counts=counts, lookup=lookup)

    def cell(self, row: int) -> str:
        """The text of one cell."""
        code = self.lookup[self.raw[row]]
        return self.values[code] if code >= 0 else ""

    def texts(self) -> list[str]:
        """The text of every cell."""
        return list(map([*self.values, ""].__getitem__, self.codes.tolist()))

    def with_plain_ids(self) -> Column:
        """With `7.0` spelt `7`. If no value is written so, it is the same object."""
        spellings = (
            list(map(plain_id, self.values)) if ".0" in "".join(self.values) else self.values
        )
        return self if spellings == self.values else self.respell(spellings)

    def without(self, unwanted: Collection[str]) -> Column:
        """With the cells that hold one of these values made empty."""
        if not unwanted:
            return self
        unwanted = set(unwanted)
        return self.respell("" if value in unwanted else value for value in self.values)

    def by_frequency(self) -> Column:
        """With the commonest value first. Ties go by spelling, so row order has no effect."""
        ranked = sorted(zip((-self.counts).tolist(), self.values, strict=True))
        return self.respell(self.values, (value for _, value in ranked))
