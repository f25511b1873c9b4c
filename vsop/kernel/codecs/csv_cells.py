"""Cuts delimited text into rows of numbered cells, in one pass and without Python objects.

Equal cells get equal numbers, so the readers work on arrays and look at each distinct text once.
"""

from __future__ import annotations

from math import nan
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs
else:
    from vsop.kernel.store.buffers import Ints, Longs

NEWLINE = cython.declare(cython.int, 10)
RETURN = cython.declare(cython.int, 13)
SPACE = cython.declare(cython.int, 32)
TAB = cython.declare(cython.int, 9)
MINUS = cython.declare(cython.int, 45)
POINT = cython.declare(cython.int, 46)
ZERO = cython.declare(cython.int, 48)
NINE = cython.declare(cython.int, 57)
UNDERSCORE = cython.declare(cython.int, 95)
# Up to this many bytes, a cell's key tells it from all others.
SHORT = cython.declare(cython.int, 7)
NA_KEY = cython.declare(cython.ulonglong, (257 + 78) * 257 + 65)
LONG_BIT = cython.declare(cython.ulonglong, 0x4000000000000000)
GOLDEN = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


@cython.final
@cython.cclass
class Splitter:
    """Splits `data`, whose lines end in LF, CR LF or CR; the last one in LF.

    Spaces, tabs and NULs around a cell are dropped, and so are rows with nothing else. A cell in
    quotes may hold separators and line ends. The caller gives the arrays to fill: `codes`, with
    room for one cell per separator and line end, and `offsets` and `lines`, with room for one row
    per line and one more. Row `r` starts on line `lines[r]` and has the cells
    `codes[offsets[r]:offsets[r + 1]]`. Code 0 is the empty cell.

    With `keeps_empty`, only lines without any byte are dropped. With `drops_na`, an `NA` that
    stands outside quotes is an empty cell. A `quote` of -1 turns quoting off.
    """

    source: bytes
    data: cython.p_uchar
    separator: cython.int
    quote: cython.int
    codes: Ints
    offsets: Longs
    lines: Longs
    line: cython.longlong
    keeps_empty: cython.bint
    gap_key: cython.ulonglong
    # The distinct cells: where each was first seen, and an open-addressed table of their codes.
    starts: Longs
    ends: Longs
    keys: Longs
    slots: Ints

    position = cython.declare(cython.longlong, visibility="readonly")
    rows = cython.declare(cython.longlong, visibility="readonly")
    blank_rows = cython.declare(cython.longlong, visibility="readonly")
    unclosed = cython.declare(list, visibility="readonly")  # rows with a quote that never ends

    def __init__(
        self,
        data: bytes,
        separator: int,
        quote: int,
        codes: Any,
        offsets: Any,
        lines: Any,
        keeps_empty: bool = False,
        drops_na: bool = False,
    ) -> None:
        if not data.endswith(b"\n"):
            raise ValueError("the last line must end in LF")
        self.source = data
        self.data = self.source
        self.separator, self.quote = separator, quote
        self.codes = Ints.over(codes)
        self.offsets, self.lines = Longs.over(offsets), Longs.over(lines)
        self.offsets.data[0] = self.position = self.rows = self.blank_rows = 0
        self.keeps_empty, self.gap_key = keeps_empty, NA_KEY if drops_na else 0
        self.line = 1
        self.unclosed = []
        self.starts, self.ends, self.keys, self.slots = Longs(1), Longs(1), Longs(1), Ints(4096)

    def __len__(self) -> int:
        return self.keys.size

    def __getitem__(self, code: cython.int) -> str:
        if not 0 <= code < self.keys.size:
            raise IndexError(code)
        text: str = self.source[self.starts.data[code] : self.ends.data[code]].decode()
        if len(text) > 2 and ord(text[0]) == self.quote == ord(text[len(text) - 1]):
            mark, inner = text[0], text[1 : len(text) - 1]
            if mark not in inner.replace(mark * 2, ""):
                return inner.replace(mark * 2, mark)
        return text

    def number(self, code: cython.int) -> float:
        """The value of a cell such as `-12.5` or `3e-7`. NaN for any other, `007` included."""
        if not 0 < code < self.keys.size:
            return nan
        start: cython.longlong = self.starts.data[code]
        end: cython.longlong = self.ends.data[code]
        first: cython.longlong = start + (self.data[start] == MINUS)
        is_code: cython.bint = self.data[first] == ZERO and ZERO <= self.data[first + 1] <= NINE
        if is_code or not ZERO <= self.data[first] <= NINE or not 0 < end - start <= 40:
            return nan
        # Up to 15 digits and their power of ten are exact, so one division rounds rightly.
        digits: cython.double = 0
        scale: cython.double = 0
        at: cython.longlong = first
        while at < end and (
            ZERO <= self.data[at] <= NINE or (self.data[at] == POINT and not scale)
        ):
            if self.data[at] == POINT:
                scale = 1
            else:
                digits, scale = 10 * digits + (self.data[at] - ZERO), 10 * scale
            at += 1
        if at == end and end - first <= 15:
            return (-digits if first > start else digits) / max(scale, 1.0)
        try:
            return nan if self._holds(UNDERSCORE, start, end) else float(self.source[start:end])
        except ValueError:
            return nan

    def advance(self, amount: cython.longlong) -> None:
        """Split the rows that start in the next `amount` bytes."""
        stop: cython.longlong = min(self.position + amount, len(self.source))
        while self.position < stop:
            self._split_row()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _is_blank(self, byte: cython.int) -> cython.bint:
        return byte <= SPACE and (byte == SPACE or byte == 0 or (byte == TAB != self.separator))

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _ends_cell(self, byte: cython.int) -> cython.bint:
        return byte == self.separator or byte == NEWLINE or byte == RETURN

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _split_row(self) -> cython.int:
        data: cython.p_uchar = self.data
        first: cython.longlong = self.position
        at: cython.longlong = first
        cell: cython.longlong = self.offsets.data[self.rows]
        separator: cython.int = self.separator
        quote: cython.int = self.quote
        filled: cython.int = 0
        code: cython.int
        if self.rows + 2 > min(self.offsets.size, self.lines.size):
            raise ValueError("there is no room for another row")
        self.lines.data[self.rows] = self.line
        while True:
            # Most cells have no blanks or quotes, and get their key while their end is sought.
            start: cython.longlong = at
            key: cython.ulonglong = 1
            while data[at] > SPACE and data[at] != separator and data[at] != quote:
                key = (key * 257 + data[at]) & (LONG_BIT - 1)
                at += 1
            if at > start and self._ends_cell(data[at]):
                is_gap: cython.bint = key == self.gap_key and at - start == 2
                code = 0 if is_gap else self._code(key, start, at)
            else:
                at = start
                while self._is_blank(data[at]):
                    at += 1
                if separator == SPACE and self._ends_cell(data[at]):
                    break
                code = self._loose_cell(at)
                at = self.position
            if cell >= self.codes.size:
                raise ValueError("there is no room for another cell")
            self.codes.data[cell] = code
            filled |= code
            cell += 1
            if data[at] == NEWLINE or data[at] == RETURN:
                break
            at += 1
        self.position = at + (2 if data[at] == RETURN and data[at + 1] == NEWLINE else 1)
        self.line += 1
        if filled or (self.keeps_empty and at > first):
            self.rows += 1
            self.offsets.data[self.rows] = cell
        elif at > first:
            self.blank_rows += 1
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _loose_cell(self, start: cython.longlong) -> cython.int:
        """The code of a cell that may be empty, quoted or padded. `position` moves to its end."""
        end: cython.longlong = self._quoted_end(start) if self.data[start] == self.quote else 0
        at: cython.longlong = max(start, end)
        while not self._ends_cell(self.data[at]):
            at += 1
        self.position = at
        if not end:
            end = at
        elif not self._holds(self.quote, start + 1, end - 1):  # else `__getitem__` unquotes it
            start, end = start + 1, end - 1
            while start < end and self._is_blank(self.data[start]):
                start += 1
        while end > start and self._is_blank(self.data[end - 1]):
            end -= 1
        key: cython.ulonglong = 1
        for at in range(start, end):
            key = (key * 257 + self.data[at]) & (LONG_BIT - 1)
        return self._code(key, start, end) if end > start else 0

    @cython.cfunc
    def _quoted_end(self, start: cython.longlong) -> cython.longlong:
        """Just past the quote that closes the cell, or 0 if the opening quote is plain text."""
        at: cython.longlong = start + 1
        size: cython.longlong = len(self.source)
        breaks: cython.longlong = 0
        while at < size:
            if self.data[at] == self.quote:
                if self.data[at + 1] != self.quote:
                    break
                at += 1
            elif self.data[at] == NEWLINE or (
                self.data[at] == RETURN and self.data[at + 1] != NEWLINE
            ):
                breaks += 1
            at += 1
        if at < size:
            after: cython.longlong = at + 1
            while self.data[after] != self.separator and self._is_blank(self.data[after]):
                after += 1
            if self._ends_cell(self.data[after]):
                self.line += breaks
                return at + 1
        if breaks:
            self.unclosed.append(self.rows)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _holds(self, byte: cython.int, start: cython.longlong, end: cython.longlong) -> cython.bint:
        while start < end and self.data[start] != byte:
            start += 1
        return start < end

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def _code(
        self, key: cython.ulonglong, start: cython.longlong, end: cython.longlong
    ) -> cython.int:
        if end - start > SHORT:
            key |= LONG_BIT
        slot: cython.longlong = self._first_slot(key)
        code: cython.int = self.slots.data[slot]
        while code:
            if self.keys.data[code] == cython.cast(cython.longlong, key) and (
                end - start <= SHORT or self._spells(code, start, end)
            ):
                return code
            slot = (slot + 1) & (self.slots.size - 1)
            code = self.slots.data[slot]
        code = self.slots.data[slot] = self.keys.size
        self.starts.push(start)
        self.ends.push(end)
        self.keys.push(key)
        if 2 * self.keys.size > self.slots.size:
            self._grow()
        return code

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _first_slot(self, key: cython.ulonglong) -> cython.longlong:
        return ((key ^ key >> 29) * GOLDEN >> 32) & (self.slots.size - 1)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _spells(self, code: cython.int, at: cython.longlong, end: cython.longlong) -> cython.bint:
        shift: cython.longlong = self.starts.data[code] - at
        if self.ends.data[code] != end + shift:
            return False
        while at < end and self.data[at] == self.data[at + shift]:
            at += 1
        return at == end

    @cython.cfunc
    def _grow(self) -> cython.void:
        self.slots = Ints(2 * self.slots.size)
        code: cython.int
        for code in range(1, self.keys.size):
            slot: cython.longlong = self._first_slot(self.keys.data[code])
            while self.slots.data[slot]:
                slot = (slot + 1) & (self.slots.size - 1)
            self.slots.data[slot] = code
