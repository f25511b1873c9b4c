"""Cells as codes for distinct texts. A text is only spelt out when it is asked for."""

import json
from array import array
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from math import isnan
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vsop.data.arrays import Floats, Ints, offsets_of, take_rows
from vsop.kernel.codecs.csv_cells import Splitter

type CellType = Literal["", "number", "flag", "text", "category", "list"]
"""What the format says that cells are. Delimited text says nothing."""

LIST_MARK = "\x1f"
"""Parts the members, and the brackets around them, of a cell that was a list."""


class Texts:
    """Distinct cells of one type, by code. Code 0 is the empty cell."""

    def __init__(self, texts: list[str], type: CellType = "") -> None:
        self._texts, self._common_type = texts, type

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
        return self._common_type

    def members_of(self, codes: Ints) -> tuple[Ints, Ints] | None:
        """The offsets and codes of the members of some cells, if those are held as lists."""
        return None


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


_PLAIN_TYPES = {str, bytes, int, float}


class CodedTexts(Texts):
    """Values that a `Coder` has numbered. A list is held as the codes of its members.

    Attributes:
        values: By code: the value, a type and a text for a rarer one, or `list` itself.
        ends: By code, where its members end in `members`, and so where the next one's start.
    """

    def __init__(
        self, spell: Callable[[Any], str], type_of_text: Callable[[str], CellType]
    ) -> None:
        super().__init__([])
        self.values: list[Any] = [""]
        self.ends, self.members = array("i", [0]), array("i")
        self.spell_value, self._type_of_text = spell, type_of_text

    def __len__(self) -> int:
        return len(self.values)

    def _text(self, code: int) -> str:
        value = self.values[code]
        if value is list:
            members = self.members[self.ends[code - 1] : self.ends[code]]
            return LIST_MARK.join(["[", *map(self._text, members), "]"])
        return value[1] if type(value) is tuple else self.spell_value(value)

    def spell(self, codes: Ints) -> list[str]:
        """The texts of some codes."""
        return list(map(self._text, codes.tolist()))

    def _type(self, value: Any) -> CellType:
        if type(value) is str:
            return self._type_of_text(value)
        kind = value if value is list else value[0] if type(value) is tuple else type(value)
        return _TYPES.get(kind, "")

    def type_of(self, codes: Ints) -> CellType:
        """The type that the cells of some codes have in common."""
        return _common(map(self._type, map(self.values.__getitem__, codes[codes > 0].tolist())))

    def members_of(self, codes: Ints) -> tuple[Ints, Ints] | None:
        """The offsets and codes of the members of some cells, if all are lists or empty."""
        offsets = np.concatenate([[0], self.ends])
        if not codes.any() or not (np.diff(offsets)[codes] > 0)[codes > 0].all():
            return None
        return take_rows(offsets, np.asarray(self.members), codes)


class Coder(dict[Any, int]):
    """Numbers the values that a library hands over one by one."""

    def __init__(
        self,
        spell: Callable[[Any], str] = cell_text,
        type_of_text: Callable[[str], CellType] = lambda text: "text",
    ) -> None:
        super().__init__({"": 0, None: 0})
        self.texts = CodedTexts(spell, type_of_text)

    def __missing__(self, value: Any) -> int:
        if value != value:  # NaN
            return 0
        self[value] = code = self._new_code(value)
        return code

    def _new_code(self, value: Any) -> int:
        texts = self.texts
        texts.values.append(value)
        texts.ends.append(len(texts.members))
        return len(texts.values) - 1

    def code(self, value: Any) -> int:
        """The code of any value. `coder[value]` is quicker, but takes only texts and numbers."""
        kind = type(value)
        if kind in _PLAIN_TYPES or value is None:
            return self[value]
        if _TYPES.get(kind) != "list":
            text = self.texts.spell_value(value)
            return self[kind, text] if text else 0
        is_plain = _PLAIN_TYPES.issuperset(map(type, value))
        members = list(map(self.__getitem__, value if is_plain else map(cell_text, value)))
        self.texts.members.extend(members)
        return self._new_code(list) if members else 0

    def cells(self, values: Iterable[Any]) -> Cells:
        """The cells of some values."""
        return Cells(self.texts, np.fromiter(map(self.code, values), np.int32))
