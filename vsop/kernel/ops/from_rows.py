"""Builds a value from many rows at once: sorts them, then makes each node exactly once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython

from vsop.errors import VsopError

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs
    from cython.cimports.vsop.kernel.store.store import ZERO, Store
else:
    from vsop.kernel.store.buffers import Ints, Longs
    from vsop.kernel.store.store import ZERO, Store

FETCHED_ROWS = 256
SHORT_ROW = 32  # items, and
SHORT_RUN = 32  # keys, for which insertion sort is the quickest


def build(
    store: Store, symbols: Sequence[int], offsets: Any, codes: Any, weights: Sequence[int] | None
) -> int:
    """The sum of the rows `codes[offsets[i]:offsets[i + 1]]`, whose codes index `symbols`."""
    builder: _Builder = _Builder(store, symbols, weights)
    builder.read(Longs.over(offsets), Ints.over(codes))
    return builder.sort_and_build(0, builder.keys.size, 0)


@cython.cfunc
@cython.exceptval(check=False)
def _insertion_sort(keys: Longs, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
    index: cython.Py_ssize_t
    for index in range(start + 1, end):
        key: cython.longlong = keys.data[index]
        place: cython.Py_ssize_t = index
        while place > start and keys.data[place - 1] > key:
            keys.data[place] = keys.data[place - 1]
            place -= 1
        keys.data[place] = key


@cython.final
@cython.cclass
class _Builder:
    """Rows as rising ranks, where rank 1 is the topmost symbol and 0 ends a row.

    A key packs the next few ranks of a row above the row's number, so most of the sorting and
    building reads one array from end to end.
    """

    store: Store
    weights: Any
    small_weights: Longs  # the same, if they came as a view of integers below 2**62
    symbol_at: Ints
    rank_of: Ints
    offsets: Longs
    ranks: Ints
    keys: Longs
    spare: Longs
    counts: Longs
    longest: cython.Py_ssize_t
    rank_bits: cython.int
    row_bits: cython.int
    per_key: cython.int
    short_run: cython.Py_ssize_t
    fetched_rows: cython.Py_ssize_t
    fetched: cython.Py_ssize_t
    touched: cython.int  # only so that the compiler keeps the reads of `fetch`

    def __init__(self, store: Store, symbols: Sequence[int], weights: Sequence[int] | None) -> None:
        self.store = store
        self.weights = weights
        self.small_weights = Longs.over(weights) if isinstance(weights, memoryview) else Longs()
        levels = store.symbol_levels()
        ordered = sorted(set(symbols), key=levels.__getitem__)
        ranks = {symbol: rank for rank, symbol in enumerate(ordered, 1)}
        self.symbol_at = Ints(1)
        self.rank_of = Ints()
        for symbol in ordered:
            self.symbol_at.push(symbol)
        for symbol in symbols:
            self.rank_of.push(ranks[symbol])
        self.rank_bits = max(1, len(ordered).bit_length())
        self.counts = Longs(257)
        self.short_run, self.fetched_rows = SHORT_RUN, FETCHED_ROWS
        self.fetched = self.touched = 0

    @cython.cfunc
    def read(self, offsets: Longs, codes: Ints) -> cython.int:
        """Ranks and sorts the items of each row, dropping repeats."""
        rows: cython.Py_ssize_t = max(offsets.size - 1, 0)
        if self.weights is not None and len(self.weights) != rows:
            raise VsopError(f"there are {rows} rows and {len(self.weights)} weights")
        self.row_bits = int(rows).bit_length()
        self.per_key = (64 - self.row_bits) // self.rank_bits
        self.offsets = Longs(rows + 1)
        self.ranks = Ints(codes.size)
        self.keys = Longs(rows)
        self.spare = Longs(rows)
        self.longest = 0
        items: Longs = Longs()
        short_row: cython.Py_ssize_t = SHORT_ROW
        filled: cython.Py_ssize_t = 0
        row: cython.Py_ssize_t
        index: cython.Py_ssize_t
        for row in range(rows):
            self.store.step()
            start: cython.Py_ssize_t = offsets.data[row]
            end: cython.Py_ssize_t = offsets.data[row + 1]
            if not filled <= start <= end <= codes.size:  # so `ranks` has room for this row
                raise VsopError(f"the offsets of row {row} lie outside the codes")
            size: cython.Py_ssize_t = end - start
            if 2 * size > items.size:
                items.resize(2 * size)
            for index in range(size):
                code: cython.int = codes.data[start + index]
                if not 0 <= code < self.rank_of.size:
                    raise VsopError(f"code {code} in row {row} names no item")
                items.data[index] = self.rank_of.data[code]
            if size <= short_row:
                _insertion_sort(items, 0, size)
            else:
                self.sort_long_row(items, size)
            for index in range(size):
                if index == 0 or items.data[index] != items.data[index - 1]:
                    self.ranks.data[filled] = items.data[index]
                    filled += 1
            self.offsets.data[row + 1] = filled
            self.longest = max(self.longest, filled - self.offsets.data[row])
            self.keys.data[row] = row
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def sort_long_row(self, items: Longs, size: cython.Py_ssize_t) -> cython.void:
        """A radix sort from the lowest digit, through as much room again after the ranks."""
        ranks: cython.p_longlong = items.data
        starts: cython.p_longlong = self.counts.data
        index: cython.Py_ssize_t
        shift: cython.int
        for shift in range(0, self.rank_bits, 6):
            for index in range(65):
                starts[index] = 0
            for index in range(size):
                ranks[size + index] = ranks[index]
                starts[((ranks[index] >> shift) & 63) + 1] += 1
            for index in range(64):
                starts[index + 1] += starts[index]
            for index in range(size, 2 * size):
                digit: cython.Py_ssize_t = (ranks[index] >> shift) & 63
                ranks[starts[digit]] = ranks[index]
                starts[digit] += 1

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def field(self, index: cython.Py_ssize_t, shift: cython.int, bits: cython.int) -> cython.int:
        """Some bits of a key."""
        one: cython.longlong = 1
        return cython.cast(cython.int, (self.keys.data[index] >> shift) & ((one << bits) - 1))

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def sort_and_build(
        self, start: cython.Py_ssize_t, end: cython.Py_ssize_t, depth: cython.Py_ssize_t
    ) -> cython.int:
        """The rest of some rows that agree on their first `depth` items."""
        slots: cython.int = min(self.per_key, self.longest - depth)
        if slots <= 0:
            return self.leaf(start, end)
        if end - start == 1:
            return self.chain(start, depth)
        index: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for index in range(start, end):
            self.store.step()
            row: cython.int = self.field(index, 0, self.row_bits)
            first: cython.Py_ssize_t = self.offsets.data[row] + depth
            key: cython.ulonglong = 0
            for at in range(first, first + slots):
                rank: cython.uint = self.ranks.data[at] if at < self.offsets.data[row + 1] else 0
                key = (key << self.rank_bits) | rank
            key = (key << self.row_bits) | row
            if not cython.compiled:
                key -= (key >> 63) << 64  # C wraps it by itself
            self.keys.data[index] = key
        self.sort(start, end, self.row_bits + slots * self.rank_bits)
        return self.branch(start, end, depth, slots)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def chain(self, index: cython.Py_ssize_t, depth: cython.Py_ssize_t) -> cython.int:
        """The rest of a row that shares its first `depth` items with no other."""
        row: cython.int = self.field(index, 0, self.row_bits)
        result: cython.int = self.leaf(index, index + 1)
        at: cython.Py_ssize_t
        self.store.step()
        for at in range(self.offsets.data[row + 1] - 1, self.offsets.data[row] + depth - 1, -1):
            result = self.store.node(self.symbol_at.data[self.ranks.data[at]], ZERO, result)
        return result

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def sort(
        self, start: cython.Py_ssize_t, end: cython.Py_ssize_t, bits: cython.int
    ) -> cython.int:
        """Sorts keys that agree above their lowest `bits` bits, a byte at a time from the top."""
        if bits <= self.row_bits:
            return 0
        if end - start <= self.short_run and bits < 64:  # the top bit would be taken for a sign
            _insertion_sort(self.keys, start, end)
            return 0
        width: cython.int = min(8, bits - self.row_bits)
        shift: cython.int = bits - width
        index: cython.Py_ssize_t
        digit: cython.int
        for digit in range(257):
            self.counts.data[digit] = 0
        self.counts.data[0] = start
        for index in range(start, end):
            self.counts.data[self.field(index, shift, width) + 1] += 1
        for digit in range(256):
            self.counts.data[digit + 1] += self.counts.data[digit]
        for index in range(start, end):
            digit = self.field(index, shift, width)
            self.spare.data[self.counts.data[digit]] = self.keys.data[index]
            self.counts.data[digit] += 1
        for index in range(start, end):
            self.keys.data[index] = self.spare.data[index]
        while start < end:
            self.store.step()
            index = self.run_start(start, end, shift, width)
            if end - index > 1:
                self.sort(index, end, shift)
            end = index
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def run_start(
        self, start: cython.Py_ssize_t, end: cython.Py_ssize_t, shift: cython.int, bits: cython.int
    ) -> cython.Py_ssize_t:
        """Where the keys start that have the same field as the last one."""
        last: cython.int = self.field(end - 1, shift, bits)
        end -= 1
        while end > start and self.field(end - 1, shift, bits) == last:
            end -= 1
        return end

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def branch(
        self,
        start: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
        depth: cython.Py_ssize_t,
        slots: cython.int,
    ) -> cython.int:
        """Like `sort_and_build`, for sorted keys that still hold `slots` unread ranks."""
        if slots == 0:
            if (
                depth < self.longest
                and not self.fetched < start <= self.fetched + self.fetched_rows
            ):
                self.fetch(start, depth)
            return self.sort_and_build(start, end, depth)
        shift: cython.int = self.row_bits + (slots - 1) * self.rank_bits
        result: cython.int = ZERO
        stop: cython.Py_ssize_t = start
        while stop < end and self.field(stop, shift, self.rank_bits) == 0:
            stop += 1
        if stop > start:
            result = self.leaf(start, stop)
        while stop < end:
            self.store.step()
            run: cython.Py_ssize_t = self.run_start(stop, end, shift, self.rank_bits)
            symbol: cython.int = self.symbol_at.data[self.field(run, shift, self.rank_bits)]
            result = self.store.node(symbol, result, self.branch(run, end, depth + 1, slots - 1))
            end = run
        return result

    @cython.cfunc
    @cython.exceptval(check=False)
    def fetch(self, end: cython.Py_ssize_t, depth: cython.Py_ssize_t) -> cython.void:
        """Touches the rows that come next. In one loop, the waits for memory overlap."""
        self.fetched = end - self.fetched_rows
        index: cython.Py_ssize_t
        for index in range(max(self.fetched, 0), end):
            at: cython.Py_ssize_t = self.offsets.data[self.field(index, 0, self.row_bits)] + depth
            self.touched ^= self.ranks.data[min(at, self.ranks.size - 1)]

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def leaf(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        """The total weight of some equal rows."""
        if self.weights is None:
            return self.store.small_leaf(end - start)
        index: cython.Py_ssize_t
        if end - start == 1 and self.small_weights.size:
            return self.store.small_leaf(
                self.small_weights.data[self.field(start, 0, self.row_bits)]
            )
        weight: Any = 0
        for index in range(start, end):
            weight += self.weights[self.field(index, 0, self.row_bits)]
        return self.store.leaf(weight)
