"""Cuts delimited text into rows of numbered cells, in one pass and without Python objects.

Equal cells get equal numbers, so the readers work on arrays and look at each distinct text once.
"""

from array import array

import cython

NEWLINE = cython.declare(cython.int, 10)
SPACE = cython.declare(cython.int, 32)
TAB = cython.declare(cython.int, 9)


@cython.final
@cython.cclass
class Splitter:
    """Splits `data`, whose lines all end in LF, the last one too.

    Spaces, tabs and NULs around a cell are dropped, and so are rows with nothing else. A cell in
    quotes may hold separators and line ends. The caller gives the arrays to fill: `codes`, with
    room for one cell per separator and line end, and `offsets` and `lines`, with room for one row
    per line and one more. Row `r` starts on line `lines[r]` and has the cells
    `codes[offsets[r]:offsets[r + 1]]`. Code 0 is the empty cell.
    """

    source: bytes
    data: cython.const[cython.uchar][::1]
    separator: cython.int
    quote: cython.int
    is_blank: cython.uchar[::1]
    codes: cython.int[::1]
    offsets: cython.longlong[::1]
    lines: cython.longlong[::1]
    line: cython.longlong
    # The distinct cells: where each was first seen, and an open-addressed table of their codes.
    starts: cython.longlong[::1]
    ends: cython.longlong[::1]
    hashes: cython.uint[::1]
    slots: cython.int[::1]

    position = cython.declare(cython.longlong, visibility="readonly")
    rows = cython.declare(cython.longlong, visibility="readonly")
    distinct = cython.declare(cython.int, visibility="readonly")
    unclosed = cython.declare(list, visibility="readonly")  # rows with a quote that never ends

    def __init__(
        self, data: bytes, separator: int, quote: int, codes: object, offsets: object, lines: object
    ) -> None:
        if not data.endswith(b"\n"):
            raise ValueError("the last line must end in LF")
        self.source = self.data = data
        self.separator, self.quote = separator, quote
        blanks = {0, SPACE} if separator == TAB else {0, SPACE, TAB}
        self.is_blank = bytearray([byte in blanks for byte in range(256)])
        self.codes, self.offsets, self.lines = codes, offsets, lines
        self.offsets[0] = self.position = self.rows = 0
        self.line = self.distinct = 1
        self.unclosed = []
        self.starts, self.ends, self.hashes = array("q", [0]), array("q", [0]), array("I", [0])
        self._grow(1024)

    def __len__(self) -> int:
        return self.distinct

    def __getitem__(self, code: cython.int) -> str:
        if not 0 <= code < self.distinct:
            raise IndexError(code)
        text: str = self.source[self.starts[code] : self.ends[code]].decode()
        if len(text) > 2 and ord(text[0]) == self.quote == ord(text[len(text) - 1]):
            mark, inner = text[0], text[1 : len(text) - 1]
            if mark not in inner.replace(mark * 2, ""):
                return inner.replace(mark * 2, mark)
        return text

    def advance(self, amount: cython.longlong) -> None:
        """Split the rows that start in the next `amount` bytes."""
        stop: cython.longlong = min(self.position + amount, len(self.data))
        while self.position < stop:
            self._split_row()

    @cython.cfunc
    def _split_row(self) -> cython.void:
        at: cython.longlong = self.position
        cell: cython.longlong = self.offsets[self.rows]
        separator: cython.int = self.separator
        filled: cython.int = 0
        start: cython.longlong
        end: cython.longlong
        self.lines[self.rows] = self.line
        while True:
            while self.is_blank[self.data[at]]:
                at += 1
            if separator == SPACE and self.data[at] == NEWLINE:
                break
            start = at
            end = self._quoted_end(at) if self.data[at] == self.quote else 0
            at = max(start, end)
            while self.data[at] != separator and self.data[at] != NEWLINE:
                at += 1
            if not end:
                end = at
            elif not self._holds_quote(start + 1, end - 1):  # else `__getitem__` unquotes it
                start, end = start + 1, end - 1
                while start < end and self.is_blank[self.data[start]]:
                    start += 1
            while end > start and self.is_blank[self.data[end - 1]]:
                end -= 1
            self.codes[cell] = self._code(start, end) if end > start else 0
            filled |= self.codes[cell]
            cell += 1
            if self.data[at] == NEWLINE:
                break
            at += 1
        self.position = at + 1
        self.line += 1
        if filled:
            self.rows += 1
            self.offsets[self.rows] = cell

    @cython.cfunc
    def _quoted_end(self, start: cython.longlong) -> cython.longlong:
        """Just past the quote that closes the cell, or 0 if the opening quote is plain text."""
        at: cython.longlong = start + 1
        size: cython.longlong = len(self.data)
        breaks: cython.longlong = 0
        while at < size:
            if self.data[at] == self.quote:
                if self.data[at + 1] != self.quote:
                    break
                at += 1
            elif self.data[at] == NEWLINE:
                breaks += 1
            at += 1
        if at < size:
            after: cython.longlong = at + 1
            while self.data[after] != self.separator and self.is_blank[self.data[after]]:
                after += 1
            if self.data[after] == self.separator or self.data[after] == NEWLINE:
                self.line += breaks
                return at + 1
        if breaks:
            self.unclosed.append(self.rows)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _holds_quote(self, start: cython.longlong, end: cython.longlong) -> cython.bint:
        while start < end and self.data[start] != self.quote:
            start += 1
        return start < end

    @cython.cfunc
    @cython.inline
    def _code(self, start: cython.longlong, end: cython.longlong) -> cython.int:
        mixed: cython.ulonglong = 2166136261
        at: cython.longlong
        for at in range(start, end):
            mixed = ((mixed ^ self.data[at]) * 16777619) & cython.cast(cython.uint, 0xFFFFFFFF)
        digest: cython.uint = cython.cast(cython.uint, mixed ^ (mixed >> 15))
        mask: cython.longlong = len(self.slots) - 1
        slot: cython.longlong = digest & mask
        code: cython.int = self.slots[slot]
        while code:
            if self.hashes[code] == digest and self._spells(code, start, end):
                return code
            slot = (slot + 1) & mask
            code = self.slots[slot]
        code = self.slots[slot] = self.distinct
        self.starts[code], self.ends[code], self.hashes[code] = start, end, digest
        self.distinct += 1
        if self.distinct == len(self.starts):
            self._grow(2 * len(self.starts))
        return code

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _spells(self, code: cython.int, at: cython.longlong, end: cython.longlong) -> cython.bint:
        shift: cython.longlong = self.starts[code] - at
        if self.ends[code] != end + shift:
            return False
        while at < end and self.data[at] == self.data[at + shift]:
            at += 1
        return at == end

    @cython.cfunc
    def _grow(self, room: cython.longlong) -> cython.void:
        starts: cython.longlong[::1] = array("q", [0]) * room
        ends: cython.longlong[::1] = array("q", [0]) * room
        hashes: cython.uint[::1] = array("I", [0]) * room
        self.slots = array("i", [0]) * (2 * room)
        mask: cython.longlong = 2 * room - 1
        code: cython.int
        for code in range(1, self.distinct):
            starts[code], ends[code] = self.starts[code], self.ends[code]
            hashes[code] = self.hashes[code]
            slot: cython.longlong = hashes[code] & mask
            while self.slots[slot]:
                slot = (slot + 1) & mask
            self.slots[slot] = code
        self.starts, self.ends, self.hashes = starts, ends, hashes
