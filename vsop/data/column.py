"""A run of cells, held as its distinct values and a code for each cell."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from vsop.data.arrays import Flags, Ints, look_up, tally

NOT_AVAILABLE = ("?", "-", "na", "n/a", "#n/a", "nan", "null", "none", "nat", "\\n")
"""How programs write a gap in a column of numbers or ids."""

_WHOLE_WITH_POINT = re.compile(r"-?\d+\.0+")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ODD_SPACES = str.maketrans("\u00a0\u202f\u2007", "   ", "\ufeff\u200b")


class Texts(Protocol):
    """The distinct cells of a file, by code."""

    def __len__(self) -> int: ...
    def __getitem__(self, code: int, /) -> str: ...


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

    @classmethod
    def of(cls, name: str, texts: Texts, raw: Ints) -> Column:
        """The column whose cells are `texts[code]` for each code in `raw`, cleaned."""
        column, used = cls.unspelt(name, raw, len(texts))
        return column.respell(map(clean, map(texts.__getitem__, used.tolist())))

    @classmethod
    def unspelt(cls, name: str, raw: Ints, size: int) -> tuple[Column, Ints]:
        """A column that still needs its `values`, and the code in `raw` of each of them."""
        counts = tally(raw, size)
        used = np.flatnonzero(counts)
        lookup = np.full(size, -1, np.int32)
        lookup[used] = np.arange(len(used))
        return cls(name, [], counts[used], lookup, raw), used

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
        positions = {"": -1}
        for spelling in order:
            positions.setdefault(spelling, len(positions) - 1)
        moved = [positions.setdefault(spelling, len(positions) - 1) for spelling in spellings]
        return self.regroup(list(positions)[1:], np.array(moved, np.int32))

    def regroup(self, values: list[str], moves: Ints) -> Column:
        """With these values. `moves` gives each old value's position among them, or -1."""
        counts = np.bincount(moves + 1, self.counts, len(values) + 1)[1:].astype(np.int64)
        lookup = np.concatenate([moves, [-1]]).astype(np.int32)[self.lookup]
        return Column(self.name, values, counts, lookup, self.raw)

    def with_plain_ids(self) -> Column:
        """With `7.0` spelt `7`."""
        spellings = list(map(plain_id, self.values))
        return self if spellings == self.values else self.respell(spellings)

    def without(self, unwanted: Iterable[str]) -> Column:
        """With the cells that hold one of these values, in any letter case, made empty."""
        folded = {clean(value).casefold() for value in unwanted}
        if not folded or folded.isdisjoint(map(str.casefold, self.values)):
            return self
        return self.respell("" if value.casefold() in folded else value for value in self.values)

    def by_frequency(self) -> Column:
        """With the commonest value first. Ties go by spelling, so row order has no effect."""
        ranked = sorted(zip((-self.counts).tolist(), self.values, strict=True))
        return self.respell(self.values, (value for _, value in ranked))

    def merge_case(self, known: Collection[str]) -> tuple[Column, dict[str, str]]:
        """Spell alike the values that differ only in case, and say which ones were changed.

        A spelling in `known` wins, and otherwise the commonest.
        """
        keys = list(map(fold, self.values))
        settled = {fold(name): name for name in known}
        best: dict[str, str] = {}
        for index in np.argsort(-self.counts, kind="stable").tolist():
            value, key = self.values[index], keys[index]
            best.setdefault(key, value if value in known else settled.get(key, value))
        changed = {v: best[key] for v, key in zip(self.values, keys, strict=True) if best[key] != v}
        return (self.respell(changed.get(v, v) for v in self.values) if changed else self), changed
