"""Weighted records as rows, for counting the records that hold each of many sets.

To count the extensions of a set, take the rows that hold it, keep the items that matter, and merge
the rows that become equal. These are the occurrence delivery and the database reduction of LCM
(Uno, Kiyomi and Arimura, 2004).
"""

from __future__ import annotations

from collections.abc import Sequence

import cython

from vsop.errors import MemoryLimitError, VsopError
from vsop.limits import MAX_MINED_ITEMS, default_memory

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.set_tree import place_of
    from cython.cimports.vsop.kernel.ops.measures import Numbers, node_sums
    from cython.cimports.vsop.kernel.store.buffers import Floats, Node
    from cython.cimports.vsop.kernel.store.paths import Paths
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, small_weight
else:
    from vsop.kernel.mining.set_tree import place_of
    from vsop.kernel.ops.measures import Numbers, node_sums
    from vsop.kernel.store.buffers import Floats, Ints, Longs, Node
    from vsop.kernel.store.diagram import Diagram
    from vsop.kernel.store.paths import Paths
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store, small_weight

BYTES_PER_CELL = 24  # with its holder, and those of the narrower tables
# With more codes than this for each row, `count` collects those that it met, and scans no others.
SCANNED_PER_ROW = 256
STEP_MASK = cython.declare(cython.int, 255)  # a step for every 256 rows
DROPPED = cython.declare(cython.int, -1)


def record_totals(store: Store, diagram: Diagram) -> list[int]:
    """How many records each root stands for."""
    if min(diagram.weights().values()) < 0:
        raise VsopError(
            "records are counted in positive weights, and this value has negative ones",
            "keep the other terms with: where weight > 0",
        )
    sums: Numbers = node_sums(store, diagram, True, len(diagram.roots) > 1)
    return [sums.get(root) for root in diagram.roots]


def listed_cells(diagram: Diagram) -> float:
    """How many cells the terms of all roots take as rows. It is exact up to 2^53."""
    terms: Floats = Floats(diagram.size)
    cells: Floats = Floats(diagram.size)
    index: cython.int
    for index in range(ONE, diagram.size):
        x: Node = diagram.nodes[index]
        if x.symbol == LEAF:
            terms.data[index] = cells.data[index] = 1
        else:
            terms.data[index] = terms.data[x.low] + terms.data[x.high]
            cells.data[index] = cells.data[x.low] + cells.data[x.high] + terms.data[x.high]
    return float(sum([cells.data[root] for root in diagram.roots]))


class RecordTable:
    """Rows of rising codes. Each row ends in the code `whole`, which so stands for all records.

    Attributes:
        items: By code, what it stands for; they rise too.
        cells: Row `r` starts at `cells[starts[r]]`, and has the positive `weights[r]`.
        longest: The most symbols of a term that was read.
        holders: The rows that hold `code` start at `holders[holder_starts[code]]`.
        sums: By code, the weight that `count` found; it is zero but for the codes in `met`.
        chosen: The items that `narrowed` is to keep, rising.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.whole = self.longest = 0
        self.items, self.cells, self.starts, self.weights = Ints(), Ints(), Ints(), Longs()
        self.holders, self.holder_starts = Ints(), Ints()
        self.sums, self.met = Longs(), Ints()
        self.chosen, self.recoded, self.slots = Ints(), Ints(), Ints()
        self.narrower: RecordTable | None = None
        self.scanned_per_row = SCANNED_PER_ROW

    def read(self, diagram: Diagram, scales: Sequence[int]) -> int:
        """Lists the terms of each root, weights times its scale. Codes are symbols, unsorted.

        The sum of all weights must fit 63 bits. Call `arrange` next.
        """
        cells: cython.double = listed_cells(diagram)
        if cells > MAX_MINED_ITEMS:
            raise VsopError(f"the records hold more than the limit of {MAX_MINED_ITEMS:,} items")
        if cells * BYTES_PER_CELL > (self.store.max_memory or default_memory()):
            raise MemoryLimitError(
                "the records need more memory than the limit", "see --max-memory"
            )
        self.whole = self.store.levels.size
        self.cells.resize(int(cells))
        end: cython.int = 0
        place: cython.int
        scale: cython.longlong
        for root, scale in zip(diagram.roots, scales, strict=True):
            paths: Paths = Paths(diagram.buffer, root)
            leaf: cython.int = paths.advance()
            while leaf != ZERO:
                self.store.step()
                self.starts.push(end)
                self.weights.push(small_weight(diagram.nodes[leaf]) * scale)
                for place in range(paths.symbols.size):
                    self.cells.data[end + place] = paths.symbols.data[place]
                self.longest = max(self.longest, paths.symbols.size)
                end += paths.symbols.size + 1
                self.cells.data[end - 1] = self.whole
                leaf = paths.advance()
        return self.index()

    def arrange(self, symbols: Sequence[int]) -> int:
        """Keeps these symbols. The place of each in the list is its code, and its item."""
        ends: Ints = Ints(self.starts.size)
        row: cython.int
        for row in range(self.starts.size):
            ends.data[row] = self.starts.data[row]
        code: cython.int
        symbol: cython.int
        at: cython.int
        # Dealing out the codes in order sorts every row.
        for code, symbol in enumerate([*symbols, self.whole]):
            self.store.step()
            for at in range(self.holder_starts.data[symbol], self.holder_starts.data[symbol + 1]):
                row = self.holders.data[at]
                self.cells.data[ends.data[row]] = code
                ends.data[row] += 1
        self.whole = len(symbols)
        for code in range(self.whole):
            self.items.push(code)
        return self.index()

    def index(self) -> int:
        """Finds the holders of every code."""
        whole: cython.int = self.whole
        self.holder_starts.resize(whole + 3)
        self.holders.resize(self.cells.size)
        cells: cython.p_int = self.cells.data
        holders: cython.p_int = self.holders.data
        # A counting sort. Code `c` is counted at `c + 2`, and its start then moves up at `c + 1`.
        bounds: cython.p_int = self.holder_starts.data
        code: cython.int
        row: cython.int
        at: cython.int
        for code in range(whole + 3):
            bounds[code] = 0
        for row in range(self.starts.size):
            at = self.starts.data[row]
            while cells[at] != whole:
                bounds[cells[at] + 2] += 1
                at += 1
        for code in range(whole + 1):
            bounds[code + 1] += bounds[code]
        for row in range(self.starts.size):
            if (row & STEP_MASK) == 0:
                self.store.step()
            at = self.starts.data[row]
            code = DROPPED
            while code != whole:
                code = cells[at]
                holders[bounds[code + 1]] = row
                bounds[code + 1] += 1
                at += 1
        return 0

    def total(self, code: cython.int) -> int:
        """The weight of the rows that hold a code."""
        total: cython.longlong = 0
        at: cython.int
        for at in range(self.holder_starts.data[code], self.holder_starts.data[code + 1]):
            total += self.weights.data[self.holders.data[at]]
        return total

    def count(self, code: cython.int) -> int:
        """Sets `sums` and `met` for the lower codes in the rows with a code. Gives its work."""
        index: cython.int
        for index in range(self.met.size):
            self.sums.data[self.met.data[index]] = 0
        self.met.size = 0
        self.sums.resize(max(self.sums.size, code))
        sums: cython.p_longlong = self.sums.data
        cells: cython.p_int = self.cells.data
        first: cython.int = self.holder_starts.data[code]
        end: cython.int = self.holder_starts.data[code + 1]
        work: cython.Py_ssize_t = end - first
        at: cython.int
        for index in range(first, end):
            if ((index - first) & STEP_MASK) == 0:
                self.store.step()
            row: cython.int = self.holders.data[index]
            weight: cython.longlong = self.weights.data[row]
            at = self.starts.data[row]
            while cells[at] != code:
                sums[cells[at]] += weight
                at += 1
            work += at - self.starts.data[row]
        if code <= self.scanned_per_row * (end - first):
            for index in range(code):
                if sums[index]:
                    self.met.push(index)
            return work
        met = set()
        for index in range(first, end):
            at = self.starts.data[self.holders.data[index]]
            while cells[at] != code:
                met.add(cells[at])
                at += 1
        for index in sorted(met):
            self.met.push(index)
        return work

    def narrowed(self, code: cython.int) -> RecordTable:
        """The rows that hold a code, cut to the `chosen` items, which must be of lower codes.

        Each item's new code is its place in `chosen`. The next call overwrites the result.
        """
        if self.narrower is None:
            self.narrower = RecordTable(self.store)
        table: RecordTable = self.narrower
        first: cython.int = self.holder_starts.data[code]
        last: cython.int = self.holder_starts.data[code + 1]
        table.whole = self.chosen.size
        table.items.resize(table.whole)
        while self.recoded.size < code:
            self.recoded.push(DROPPED)
        recoded: cython.p_int = self.recoded.data
        index: cython.int
        for index in range(table.whole):
            table.items.data[index] = self.chosen.data[index]
            old: cython.int = place_of(self.items.data, 0, code, self.chosen.data[index])
            if old < 0:
                raise ValueError("a chosen item is not in the table")
            recoded[old] = index
        slots: cython.Py_ssize_t = 2
        while slots < 2 * (last - first):
            slots *= 2
        table.slots.resize(slots)
        slot: cython.Py_ssize_t
        for slot in range(slots):
            table.slots.data[slot] = DROPPED
        table.starts.size = table.weights.size = 0
        table.cells.resize(self.cells.size)  # no row grows
        cells: cython.p_int = self.cells.data
        copies: cython.p_int = table.cells.data
        start: cython.int = 0
        for index in range(first, last):
            if ((index - first) & STEP_MASK) == 0:
                self.store.step()
            row: cython.int = self.holders.data[index]
            at: cython.int = self.starts.data[row]
            end: cython.int = start
            while cells[at] != code:
                copies[end] = recoded[cells[at]]
                end += copies[end] != DROPPED
                at += 1
            copies[end] = table.whole
            start = table.merge(start, end + 1, self.weights.data[row])
        table.cells.size = start
        for index in range(table.whole):
            recoded[place_of(self.items.data, 0, code, self.chosen.data[index])] = DROPPED
        table.index()
        return table

    def merge(self, start: cython.int, end: cython.int, weight: cython.longlong) -> int:
        """Makes the last cells a row, or adds to an equal one. Gives the new end of the cells."""
        cells: cython.p_int = self.cells.data
        mixed: cython.longlong = 0
        at: cython.int
        for at in range(start, end):
            mixed = ((mixed + cells[at] + 1) * 0x2C1B3C6D) & 0x7FFFFFFF
        mask: cython.Py_ssize_t = self.slots.size - 1
        slot: cython.Py_ssize_t = (mixed ^ (mixed >> 15)) & mask
        while self.slots.data[slot] != DROPPED:
            row: cython.int = self.slots.data[slot]
            offset: cython.int = self.starts.data[row] - start
            at = start
            while at < end and cells[at] == cells[at + offset]:
                at += 1
            if at == end:
                self.weights.data[row] += weight
                return start
            slot = (slot + 1) & mask
        self.slots.data[slot] = self.starts.size
        self.starts.push(start)
        self.weights.push(weight)
        return end

    def rows_with(self, codes: Ints) -> bytes:
        """Which rows hold all of some falling codes, as a key for comparison."""
        rows: Ints = Ints()
        cells: cython.p_int = self.cells.data
        code: cython.int = codes.data[0]
        index: cython.int
        for index in range(self.holder_starts.data[code], self.holder_starts.data[code + 1]):
            self.store.step()
            at: cython.int = self.starts.data[self.holders.data[index]]
            missing: cython.int = codes.size - 1  # the place of the lowest that is yet to be met
            while cells[at] != code:
                missing -= cells[at] == codes.data[missing]
                at += 1
            if not missing:
                rows.push(self.holders.data[index])
        return bytes(rows.view())
