"""The miner's work on a database that is small enough to list.

The patterns that start with an item are those of its *projection*: the rows that hold it, cut to
the frequent items below it, with equal rows merged. A projection that was seen before is not mined
again, and one with few items is mined from a table of the supports of all their subsets. An item
that is in every row is *perfect*: it changes no support, so it is taken out of the rows.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import cython

from vsop.errors import MemoryLimitError
from vsop.limits import default_memory

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.subset_table import SubsetTable
    from cython.cimports.vsop.kernel.ops.termwise import Rule, combine
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs, Node
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store, small_weight
else:
    from vsop.kernel.mining.subset_table import SubsetTable
    from vsop.kernel.ops.termwise import Rule, combine
    from vsop.kernel.store.buffers import Ints, Longs, Node
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store, small_weight

END = cython.declare(cython.int, -1)
HEADER = cython.declare(cython.int, 3)
SMALL = cython.declare(cython.longlong, 1 << 62)
FREQUENT = cython.declare(cython.int, 2)  # stands for a big count that is enough
TABLE_BITS = cython.declare(cython.int, 16)
TABLE_ENTRIES_PER_ROW = cython.declare(cython.int, 16)
MEMO_CELLS = cython.declare(cython.longlong, 1 << 22)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _mix(digest: cython.longlong, number: cython.longlong) -> cython.longlong:
    mixed: cython.longlong = ((digest ^ number) & 0x7FFFFFFF) * 0x4F1BBCDD + 0x2545F491
    return (mixed ^ mixed >> 29) & 0x7FFFFFFF


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _row_digest(cells: cython.p_longlong, row: cython.longlong) -> cython.longlong:
    digest: cython.longlong = 0
    row += 2
    while cells[row] != END:
        digest = (digest * 1000003 + cells[row] + 1) & 0x7FFFFFFF
        row += 1
    return _mix(digest, 0)


@cython.final
@cython.cclass
class RowMiner:
    """Mines the parts of one database. All the projections in hand lie on one stack.

    A projection is a header (room for more items, total weight, number of items), the symbol of
    each item from the top (negated if perfect), and rows. A row is a link to another row, a weight,
    its items' indexes, rising, and `END`.

    If the total weight is `big`, too large for a cell, each weight is the id of its leaf.
    """

    store: Store
    big: cython.bint
    exact_least: Any
    least: cython.longlong
    rule: cython.int  # takes from a family the patterns that those with one more item cover; or 0
    weighted: cython.bint
    cap: cython.longlong  # more weight in one row would change nothing
    stack: Longs
    base: cython.longlong  # where the stack is free, after the list of all symbols
    place: Ints  # by symbol: its index in that list
    # Scratch that is spent before the next projection is begun.
    counts: Longs
    seen: Ints
    codes: Ints
    slots: Longs
    slot_mask: cython.longlong
    table: SubsetTable
    branch_of: Ints
    total: cython.longlong  # to compare with `counts`
    support: cython.longlong  # the same, as a weight
    rows: cython.longlong
    cells: cython.longlong
    digest: cython.longlong
    full_weight: cython.longlong
    # Copies of projections, each after its result and its length, and their places by digest.
    memo: Longs
    known: dict[int, int]
    patience: cython.longlong  # cells to count before `on_slow` is called
    credit: cython.longlong  # more of them for each node in the store
    on_slow: Callable[[], object] | None

    def __init__(
        self, store: Store, symbols: list[int], least: int, rule: int, weighted: bool, big: bool
    ) -> None:
        """`symbols` are all that the database uses, from the top."""
        self.store = store
        self.big = big
        self.exact_least = least
        self.least = FREQUENT if big else min(least, SMALL)
        self.rule = rule
        self.weighted = weighted
        self.cap = SMALL if weighted or big else self.least
        self.stack = Longs(HEADER)
        self.stack.data[2] = len(symbols)
        self.place = Ints(max(symbols, default=0) + 1)
        for index, symbol in enumerate(symbols):
            self.stack.push(symbol)
            self.place.data[symbol] = index
        self.stack.push(END)
        self.base = self.stack.size
        self.branch_of = Ints(self.place.size)
        self.counts = Longs(len(symbols))
        self.seen = Ints(len(symbols) + 1)
        self.codes = Ints(len(symbols))
        self.slots = Longs()
        self.table = SubsetTable(store, len(symbols), self.least, rule, weighted)
        self.memo = Longs()
        self.known = {}
        self.watch(None, 0, 0)

    def watch(self, on_slow: Callable[[], object] | None, rounds: int, credit: int) -> None:
        """Calls `on_slow` after `rounds` passes over the rows, and `credit` cells a new node."""
        self.on_slow = on_slow
        self.credit = credit
        self.patience = SMALL if on_slow is None else rounds

    def mine(self, f: cython.int, room: cython.int, budget: cython.longlong) -> int:
        """The patterns of `f`, which has some; or -1 if its rows take over `budget` cells."""
        path: Ints = Ints()
        first: cython.longlong = 0
        index: cython.int
        self.stack.size = self.base
        while f != ZERO or path.size:
            if f == ZERO:
                path.size -= 1
                f = self.store.nodes[path.data[path.size]].low
                continue
            self.store.step()
            while self.store.nodes[f].symbol != LEAF:
                path.push(f)
                f = self.store.nodes[f].high
            weight: cython.longlong = f if self.big else small_weight(self.store.nodes[f])
            budget -= path.size
            if budget < 0:
                return -1
            row: cython.longlong = self.take(path.size + 3)
            cells: cython.p_longlong = self.stack.data
            cells[row], cells[row + 1], cells[row + 2 + path.size] = first, weight, END
            for index in range(path.size):
                cells[row + 2 + index] = self.place.data[self.store.nodes[path.data[index]].symbol]
            first = row
            f = ZERO
        if self.on_slow is not None:
            self.patience *= max(self.stack.size, 1 << 14)
            self.patience -= self.credit * self.store.used
        return self.project(first, 0, 0, self.base - 1, room)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def take(self, count: cython.longlong) -> cython.longlong:
        """Puts `count` cells on the stack, which may move, and says where they start."""
        start: cython.longlong = self.stack.size
        if start + count > self.stack.capacity:
            if 8 * (start + count) > (self.store.max_memory or default_memory()):
                raise MemoryLimitError(
                    "mining needs more memory than the limit", "raise the support, or --max-memory"
                )
            self.stack.resize(start + count)
        self.stack.size = start + count
        return start

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def leaf(self, support: cython.longlong) -> cython.int:
        """The empty pattern."""
        if not self.weighted:
            return ONE
        return support if self.big else self.store.small_leaf(support)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def with_perfect(self, symbol: cython.int, patterns: cython.int) -> cython.int:
        """The patterns, given one more item that is in every row."""
        return self.store.node(symbol, ZERO if self.rule else patterns, patterns)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def all_perfect(self, frame: cython.longlong, support: cython.longlong) -> cython.int:
        """The patterns of a projection that is as good as one row."""
        result: cython.int = self.leaf(support)
        index: cython.int
        for index in range(self.stack.data[frame + 2] - 1, -1, -1):
            result = self.with_perfect(abs(self.stack.data[frame + HEADER + index]), result)
        return result

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def project(
        self,
        first: cython.longlong,
        parent: cython.longlong,
        below: cython.int,
        perfect: cython.longlong,
        room: cython.int,
    ) -> cython.int:
        """The patterns of the rows linked from `first`, whose items are `parent`'s from `below`.

        The parent's perfect items among those are listed at `perfect`.
        """
        touched: cython.int = self.count_big(first) if self.big else self.count(first)
        while self.stack.data[perfect] != END:
            self.seen.data[touched] = self.stack.data[perfect]
            self.counts.data[self.stack.data[perfect]] = self.total
            touched += 1
            perfect += 1
        self.patience -= self.cells
        if self.patience + self.credit * self.store.used < 0 and self.on_slow is not None:
            self.on_slow()
            self.watch(None, 0, 0)
        frequent: cython.int = self.select(touched, below, self.stack.data[parent + 2])
        frame: cython.longlong = self.take(HEADER + frequent)
        cells: cython.p_longlong = self.stack.data
        room = min(room, frequent)
        cells[frame], cells[frame + 1], cells[frame + 2] = room, self.support, frequent
        free: cython.int = 0
        index: cython.int
        for index in range(frequent):
            item: cython.int = self.seen.data[index]
            symbol: cython.int = abs(cells[parent + HEADER + item])
            if room == frequent and self.counts.data[item] == self.total:
                symbol = -symbol
            else:
                free += 1
                self.codes.data[item] = index
            cells[frame + HEADER + index] = symbol
            self.counts.data[item] = 0
        result: cython.int
        if room == 0:
            result = self.leaf(self.support)
        elif free == 0:
            result = self.all_perfect(frame, self.support)
        elif (
            free <= (0 if self.big else TABLE_BITS)
            and 1 << free <= TABLE_ENTRIES_PER_ROW * self.rows
        ):
            result = self.tabulate(first, frame)
        else:
            self.merge(first, frame, free)
            result = self.recall(frame)
        self.stack.size = frame
        return result

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def count(self, row: cython.longlong) -> cython.int:
        """Finds the support of each item. Lists the items in `seen`, and says how many."""
        cells: cython.p_longlong = self.stack.data
        counts: cython.p_longlong = self.counts.data
        seen: cython.p_int = self.seen.data
        touched: cython.int = 0
        self.total = self.rows = self.cells = 0
        following: cython.longlong = cells[row]
        while row:
            self.store.step()
            after: cython.longlong = cells[following]  # fetches the next row during this one
            weight: cython.longlong = cells[row + 1]
            at: cython.longlong = row + 2
            item: cython.longlong = cells[at]
            while item != END:
                seen[touched] = item
                touched += counts[item] == 0
                counts[item] += weight
                at += 1
                item = cells[at]
            self.total += weight
            self.rows += 1
            self.cells += at + 1 - row
            row, following = following, after
        self.support = self.total
        return touched

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def count_big(self, row: cython.longlong) -> cython.int:
        """Like `count`, but a count only tells whether the item is frequent, or even perfect."""
        cells: cython.p_longlong = self.stack.data
        supports: dict[Any, Any] = {}
        total: Any = 0
        self.rows = self.cells = 0
        while row:
            self.store.step()
            weight = self.store.weight(cells[row + 1])
            at: cython.longlong = row + 2
            while cells[at] != END:
                item: Any = cells[at]
                supports[item] = supports.get(item, 0) + weight
                at += 1
            total += weight
            self.rows += 1
            self.cells += at + 1 - row
            row = cells[row]
        index: cython.int
        for index, (item, support) in enumerate(supports.items()):
            self.seen.data[index] = item
            self.counts.data[item] = 1 + (support >= self.exact_least) + (support == total)
        self.total = FREQUENT + 1
        self.support = self.store.leaf(total)
        return len(supports)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def select(self, touched: cython.int, below: cython.int, items: cython.int) -> cython.int:
        """Leaves in `seen`, rising, only the frequent items, and says how many."""
        counts: cython.p_longlong = self.counts.data
        seen: cython.p_int = self.seen.data
        least: cython.longlong = self.least
        frequent: cython.int = 0
        index: cython.int
        item: cython.int
        for index in range(touched):
            item = seen[index]
            self.codes.data[item] = END
            seen[frequent] = item
            frequent += counts[item] >= least
            counts[item] *= counts[item] >= least
        if frequent > 1 and items - below > 64 * frequent:
            for index, item in enumerate(sorted([seen[index] for index in range(frequent)])):
                seen[index] = item
        elif frequent > 1:
            index = 0
            for item in range(below, items):
                seen[index] = item
                index += counts[item] != 0
        return frequent

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def tabulate(self, row: cython.longlong, frame: cython.longlong) -> cython.int:
        """The patterns of a projection, found from a table in place of its rows."""
        cells: cython.p_longlong = self.stack.data
        codes: cython.p_int = self.codes.data
        self.table.clear(cells, frame + HEADER, cells[frame + 2])
        index: cython.int
        for index in range(cells[frame + 2]):
            codes[self.seen.data[index]] = self.table.bits.data[index]
        weights: cython.p_longlong = self.table.supports.data
        while row:
            subset: cython.int = 0
            at: cython.longlong = row + 2
            while cells[at] != END:
                subset |= max(codes[cells[at]], 0)
                at += 1
            weights[subset] += cells[row + 1]
            row = cells[row]
        return self.table.mine(cells[frame])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def find(
        self, source: cython.p_longlong, row: cython.longlong, digest: cython.longlong
    ) -> cython.longlong:
        """The row of the projection just merged that has the items of a row of `source`, or 0."""
        cells: cython.p_longlong = self.stack.data
        other: cython.longlong = self.slots.data[digest & self.slot_mask]
        while other:
            at: cython.longlong = 2
            while cells[other + at] == source[row + at]:
                if cells[other + at] == END:
                    return other
                at += 1
            other = cells[other]
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def merge(self, row: cython.longlong, frame: cython.longlong, free: cython.int) -> cython.int:
        """Writes the rows of a projection, and a digest that does not depend on their order."""
        out: cython.longlong = self.take(self.cells)
        size: cython.longlong = 16
        while size < self.rows:
            size *= 2
        self.slots.resize(size)
        self.slot_mask = size - 1
        cells: cython.p_longlong = self.stack.data
        codes: cython.p_int = self.codes.data
        slots: cython.p_longlong = self.slots.data
        at: cython.longlong
        for at in range(size):
            slots[at] = 0
        self.digest = self.full_weight = 0
        while row:
            self.store.step()
            end: cython.longlong = out + 2
            at = row + 2
            while cells[at] != END:
                code: cython.int = codes[cells[at]]
                cells[end] = code
                end += code != END
                at += 1
            if end > out + 2:
                cells[end] = END
                if end - out - 2 == free and not self.big:
                    self.full_weight += cells[row + 1]
                digest: cython.longlong = _row_digest(cells, out)
                same: cython.longlong = self.find(cells, out, digest)
                if not same:
                    same, out = out, end + 1
                    cells[same], cells[same + 1] = slots[digest & size - 1], 0
                    slots[digest & size - 1] = same
                gain: cython.longlong = min(cells[row + 1], self.cap - cells[same + 1])
                if self.big:
                    gain = combine(self.store, Rule.ADD, cells[same + 1], gain) - cells[same + 1]
                cells[same + 1] += gain
                self.digest = (self.digest + digest * (gain & 0x7FFFFFFF)) & 0x7FFFFFFF
            row = cells[row]
        self.stack.size = out
        cells[frame + 1] = min(cells[frame + 1], self.cap)
        for at in range(frame, frame + HEADER + cells[frame + 2]):
            self.digest = _mix(self.digest, cells[at])
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def recall(self, frame: cython.longlong) -> cython.int:
        """The patterns of the projection just merged: evident, remembered, or else mined."""
        cells: cython.p_longlong = self.stack.data
        result: cython.int
        at: cython.longlong
        only_longest: cython.bint = self.rule == Rule.DROP or not self.weighted
        if only_longest and self.full_weight >= self.least and cells[frame] == cells[frame + 2]:
            return self.all_perfect(frame, self.full_weight)
        length: cython.longlong = self.stack.size - frame
        if length > MEMO_CELLS // 64:
            return self.branch(frame)
        digest = self.digest
        copy: cython.longlong = self.known.get(digest, 0)
        if copy and self.memo.data[copy - 1] == length and self.matches(frame, copy):
            return cython.cast(cython.int, self.memo.data[copy - 2])
        if self.memo.size + length + 2 > MEMO_CELLS:
            self.memo.size = 0
            self.known = {}
        known = self.known
        copy = self.memo.size + 2
        self.memo.resize(copy + length)
        memo: cython.p_longlong = self.memo.data
        memo[copy - 1] = length
        for at in range(length):
            memo[copy + at] = cells[frame + at]
        result = self.branch(frame)
        if known is self.known:
            self.memo.data[copy - 2] = result
            known[digest] = copy
        return result

    @cython.cfunc
    @cython.exceptval(check=False)
    def matches(self, frame: cython.longlong, copy: cython.longlong) -> cython.bint:
        """Whether the projection just merged is the same as a copy of equal length."""
        cells: cython.p_longlong = self.stack.data
        memo: cython.p_longlong = self.memo.data
        at: cython.longlong
        for at in range(HEADER + cells[frame + 2]):
            if cells[frame + at] != memo[copy + at]:
                return False
        at = copy + HEADER + cells[frame + 2]
        while at < copy + memo[copy - 1]:
            same: cython.longlong = self.find(memo, at, _row_digest(memo, at))
            if not same or cells[same + 1] != memo[at + 1]:
                return False
            while memo[at + 2] != END:
                at += 1
            at += 3
        return True

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def advance(self, row: cython.longlong, lists: cython.longlong) -> cython.void:
        """Takes the first item off a row, which then starts one cell later in that item's list."""
        cells: cython.p_longlong = self.stack.data
        item: cython.longlong = cells[row + 2]
        if item != END:
            cells[row + 2] = cells[row + 1]
            cells[row + 1] = cells[lists + item]
            cells[lists + item] = row + 1

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def branch(self, frame: cython.longlong) -> cython.int:
        """Mines a projection item by item. Each item's list of rows gives way to its patterns."""
        items: cython.int = self.stack.data[frame + 2]
        lists: cython.longlong = self.take(2 * items + 1)
        cells: cython.p_longlong = self.stack.data
        perfect: cython.longlong = lists + items
        at: cython.longlong = perfect
        index: cython.int
        for index in range(items):
            cells[lists + index] = 0
            cells[at] = index
            at += cells[frame + HEADER + index] < 0
        cells[at] = END
        row: cython.longlong = frame + HEADER + items
        while row < lists:
            at = row + 3
            while cells[at] != END:
                at += 1
            self.advance(row, lists)
            row = at + 1
        for index in range(items):
            if cells[frame + HEADER + index] < 0:
                perfect += 1
                continue
            row = cells[lists + index]
            patterns: cython.int = self.project(row, frame, index + 1, perfect, cells[frame] - 1)
            cells = self.stack.data
            cells[lists + index] = patterns
            while row:
                at = cells[row]
                self.advance(row, lists)
                row = at
        result: cython.int = self.leaf(cells[frame + 1])
        if self.rule:
            result = self.uncover(frame, lists, result)
        for index in range(items - 1, -1, -1):
            symbol: cython.int = cells[frame + HEADER + index]
            if symbol < 0:
                result = self.with_perfect(-symbol, result)
            else:
                result = self.store.node(symbol, result, cells[lists + index])
        return result

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def uncover(
        self, frame: cython.longlong, branches: cython.longlong, empty: cython.int
    ) -> cython.int:
        """Takes from each item's patterns, and from `empty`, those that an earlier item covers."""
        cells: cython.p_longlong = self.stack.data
        index: cython.int
        for index in range(cells[frame + 2]):
            self.branch_of.data[abs(cells[frame + HEADER + index])] = index
        for index in range(cells[frame + 2] - 1, -1, -1):
            f: cython.int = cells[branches + index]
            while self.store.nodes[f].symbol != LEAF:
                x: Node = self.store.nodes[f]
                later: cython.int = self.branch_of.data[x.symbol]
                if cells[frame + HEADER + later] < 0:
                    f = x.high
                else:
                    branch: cython.int = cells[branches + later]
                    cells[branches + later] = combine(self.store, self.rule, branch, x.high)
                    f = x.low
            empty = combine(self.store, self.rule, empty, f)
        return empty
