"""Cells as codes for distinct texts. A text is only spelt out when it is asked for."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from math import isnan
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vsop.data.arrays import Floats, Ints, offsets_of
from vsop.kernel.codecs.csv_cells import Splitter

CellType = Literal["", "number", "flag", "text", "category", "list"]
"""What the format says that cells are. Delimited text says nothing."""

LIST_MARK = "\x1f"
"""Parts the members, and the brackets around them, of a cell that was a list."""


class Texts:
    """Distinct cells by code, of one type or each with its own. Code 0 is the empty cell."""

    def __init__(self, texts: list[str], types: CellType | list[CellType] = "") -> None:
        self._texts, self._types = texts, types

    def __len__(self) -> int:
        return len(self._texts)

    def spell(self, codes: Ints) -> list[str]:
        """The texts of some codes."""
        return list(map(self._texts.__getitem__, codes.tolist()))

    def numbers(self, codes: Ints) -> Floats | None:
        """The plain number of each code or NaN, if that is quicker to get than its text."""
        return None

    def type_of(self, codes: Ints) -> CellType:
        """The type that the cells of some rising codes have in common."""
        if isinstance(self._types, str):
            return self._types
        return _common(map(self._types.__getitem__, codes[codes > 0].tolist()))


def _common(types: Iterable[CellType]) -> CellType:
    distinct = set(types)
    return "list" if "list" in distinct else distinct.pop() if len(distinct) == 1 else ""


class SplitTexts(Texts):
    """The cells of delimited text, which stay in the file's bytes."""

    def __init__(self, splitter: Splitter) -> None:
        super().__init__([])
        self._splitter = splitter

    def __len__(self) -> int:
        return len(self._splitter)

    def spell(self, codes: Ints) -> list[str]:
        """The texts of some codes."""
        return list(map(self._splitter.__getitem__, codes.tolist()))

    def numbers(self, codes: Ints) -> Floats:
        """The plain number of each code, or NaN."""
        blocks = np.array_split(codes, len(codes) // 100_000 + 1)  # so that Ctrl-C is heard
        number = self._splitter.number
        return np.concatenate([np.fromiter(map(number, b.tolist()), float) for b in blocks])


class NumberTexts(Texts):
    """An array of distinct integers or floats, whose codes count from 1."""

    def __init__(self, numbers: NDArray[Any]) -> None:
        super().__init__([], "number")
        self._numbers = np.concatenate([np.zeros(1, numbers.dtype), numbers])

    def __len__(self) -> int:
        return len(self._numbers)

    def spell(self, codes: Ints) -> list[str]:
        """The texts of some codes."""
        numbers = self._numbers[codes]
        spell = _float_text if numbers.dtype.kind == "f" else str
        # A float of 32 bits has its shortest spelling only as NumPy's own scalar.
        texts = list(map(spell, numbers.tolist() if numbers.itemsize == 8 else numbers))
        for place in np.flatnonzero(codes == 0).tolist():
            texts[place] = ""
        return texts

    def numbers(self, codes: Ints) -> Floats:
        """The number of each code, or NaN."""
        numbers = self._numbers[codes]
        if numbers.dtype.kind == "f" and numbers.itemsize < 8:
            numbers = numbers.astype(str)
        return np.where(codes == 0, np.nan, numbers.astype(float))


class JoinedTexts(Texts):
    """The texts of several files, one after another. They are asked for by rising codes."""

    def __init__(self, parts: Sequence[Texts]) -> None:
        super().__init__([])
        self._parts = parts
        self.starts = offsets_of(np.array(list(map(len, parts))))

    def __len__(self) -> int:
        return int(self.starts[-1])

    def _shares(self, codes: Ints) -> list[tuple[Texts, Ints]]:
        shares = np.split(codes, np.searchsorted(codes, self.starts[1:-1]))
        own = zip(self._parts, shares, self.starts, strict=False)
        return [(part, share - start) for part, share, start in own]

    def spell(self, codes: Ints) -> list[str]:
        """The texts of some codes."""
        return [text for part, own in self._shares(codes) for text in part.spell(own)]

    def numbers(self, codes: Ints) -> Floats | None:
        """The plain number of each code or NaN, if every file has them at hand."""
        shares = self._shares(codes)
        found = [numbers for part, own in shares if (numbers := part.numbers(own)) is not None]
        return np.concatenate(found) if len(found) == len(shares) else None

    def type_of(self, codes: Ints) -> CellType:
        """The type that the files agree on."""
        return _common(part.type_of(own) for part, own in self._shares(codes) if own.any())


class Cells(NamedTuple):
    """A run of cells. `order` has their values from low to high, if the format ranks them."""

    texts: Texts
    codes: Ints
    order: tuple[str, ...] = ()


def joined(parts: Sequence[Cells]) -> Cells:
    """Several runs of cells as one."""
    texts = JoinedTexts([part.texts for part in parts])
    moved = [part.codes + int(start) for part, start in zip(parts, texts.starts, strict=False)]
    return Cells(texts, np.concatenate(moved), parts[0].order)


def _float_text(number: Any) -> str:
    if isnan(number):
        return ""
    return str(int(number)) if 1e16 <= abs(number) < 1e21 else str(number).removesuffix(".0")


def cell_text(value: Any) -> str:
    """A typed value as it would be written in CSV. Bytes are a number as a JSON file spelt it."""
    if isinstance(value, str):
        return value
    match value:
        case None:
            return ""
        case bytes():
            return value.decode(errors="backslashreplace")
        case list() | tuple() | set() | frozenset() | np.ndarray():
            members = [member if type(member) is str else cell_text(member) for member in value]
            return LIST_MARK.join(["[", *members, "]"]) if members else ""
        case bool() | np.bool_():
            return "true" if value else "false"
        case float() | np.floating():
            return _float_text(value)
        case Decimal():
            return f"{value:f}"
        case datetime():
            moment = value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        case date() | time():
            return value.isoformat()
        case dict():
            return json.dumps(value, ensure_ascii=False, default=cell_text)
    return str(value)


_TYPES: dict[type, CellType] = {
    **dict.fromkeys((bytes, int, float, Decimal), "number"),
    **dict.fromkeys((list, tuple, set, frozenset, np.ndarray), "list"),
    bool: "flag",
}


class Coder(dict[Any, int]):
    """Numbers the values that a library hands over one by one, and remembers their types."""

    def __init__(
        self,
        spell: Callable[[Any], str] = cell_text,
        type_of_text: Callable[[str], CellType] = lambda text: "text",
    ) -> None:
        super().__init__({"": 0, None: 0})
        self._spell, self._type_of_text = spell, type_of_text
        self._texts: list[str] = [""]
        self._types: list[CellType] = [""]
        self.texts = Texts(self._texts, self._types)

    def __missing__(self, key: Any) -> int:
        kind, value = key if type(key) is tuple else (type(key), key)
        text = self._spell(value)
        self[key] = code = len(self._texts) if text else 0
        if text:
            self._texts.append(text)
            self._types.append(self._type_of_text(text) if kind is str else _TYPES.get(kind, ""))
        return code

    def code(self, value: Any) -> int:
        """The code of any value. `coder[value]` is quicker, but takes no list or truth value."""
        kind = type(value)
        if kind is str or kind is bytes or kind is float or kind is int:
            return self[value]
        return self[kind, self._spell(value)]

    def cells(self, values: Iterable[Any]) -> Cells:
        """The cells of some values."""
        return Cells(self.texts, np.fromiter(map(self.code, values), np.int32))
