"""Meets the item sets of two classes of records, smallest first, with their counts in both."""

from __future__ import annotations

import cython

from vsop.errors import MemoryLimitError
from vsop.limits import default_memory

if not cython.compiled:
    from vsop.kernel.mining.fisher import FisherTest
    from vsop.kernel.mining.record_table import RecordTable
    from vsop.kernel.mining.set_tree import SetTree
    from vsop.kernel.store.buffers import Ints
    from vsop.kernel.store.diagram import Diagram
    from vsop.kernel.store.store import Store

# A row's weight is its wanted records times 2^32, plus its others, so one sum counts both.
HALF_BITS = cython.declare(cython.int, 32)
LOW_HALF = cython.declare(cython.longlong, 0xFFFFFFFF)
BYTES_PER_SET = 64  # with the room that growing buffers take
WORK_PER_SET = cython.declare(cython.int, 64)  # in cells read


class ClassTable:
    """The two roots of a diagram as one table. Each has positive weights, under 2^31 in all.

    Attributes:
        symbols: By item, its symbol. The commonest come first, so a set grows by ever commoner
            items, and the many rows of a common item have few cells to read.
        supports: By item, the records of both classes that hold it.
        wanted: How many records the first class has.
        others: The same for the second.
    """

    def __init__(self, store: Store, diagram: Diagram) -> None:
        self.table = RecordTable(store)
        self.table.read(diagram, [LOW_HALF + 1, 1])
        ranking = []
        symbol: cython.int
        for symbol in range(self.table.whole):
            both: cython.longlong = self.table.total(symbol)
            if both:
                support: cython.longlong = (both >> HALF_BITS) + (both & LOW_HALF)
                ranking.append((-support, store.level[symbol], symbol))
        ranking.sort()
        self.symbols = [entry[2] for entry in ranking]
        self.supports = [-entry[0] for entry in ranking]
        self.table.arrange(self.symbols)
        both = self.table.total(self.table.whole)
        self.wanted, self.others = both >> HALF_BITS, both & LOW_HALF
        self.fisher = FisherTest(self.wanted + self.others)


class Levelwise:
    """A search that makes one pass for each size of set. A subclass says what to do in `visit`.

    The sets that may be extended are kept in `tree`, with their counts in `wanted` and `others`.
    A set is visited only if its counts reach `least_wanted` and `least_total`, which may rise at
    any time. A path in the tree adds items in falling order.
    """

    def __init__(self, store: Store, classes: ClassTable) -> None:
        self.store = store
        self.classes = classes
        self.fisher = classes.fisher
        self.tree = SetTree()
        self.wanted, self.others = Ints(), Ints()
        self.wanted.push(classes.wanted)
        self.others.push(classes.others)
        self.fertile = Ints()  # by set: whether the last pass kept it, or a set that comes from it
        self.fertile.push(True)
        self.least_wanted = self.least_total = 0
        self.work_left = 1 << 62
        self.most_nodes = min((store.max_memory or default_memory()) // BYTES_PER_SET, 1 << 30)
        self.size = self.max_size = 0

    def run(self, max_size: cython.int) -> int:
        """Visits the sets of up to `max_size` items, unless `work_left` falls below zero."""
        self.max_size = max_size
        table: RecordTable = self.classes.table
        while self.size < max_size and self.fertile.data[0]:
            self.size += 1
            self.fertile.data[0] = self.descend(0, 0, table, table.whole)
        return 0

    def has_hope(self, wanted: cython.longlong, others: cython.longlong) -> bool:
        """Whether a set with these counts, or any set that holds it, could matter."""
        return wanted >= self.least_wanted and wanted + others >= self.least_total

    def descend(
        self, node: cython.int, depth: cython.int, table: RecordTable, code: cython.int
    ) -> bool:
        """Visits the sets of this pass below one of `depth` items. Says whether any was kept.

        The records of that set are the rows of the table that hold the code.
        """
        if depth + 1 == self.size:
            return self.extend(node, table, code)
        first: cython.int = self.tree.children_start(node)
        end: cython.int = self.tree.children_start(node + 1)
        child: cython.int
        table.chosen.size = 0
        for child in range(first, end):
            if self.has_hope(self.wanted.data[child], self.others.data[child]):
                table.chosen.push(self.tree.item.data[child])
        if table.chosen.size < self.size - depth:
            return False
        narrower: RecordTable = table.narrowed(code)
        any_kept: cython.bint = False
        for code in range(narrower.whole):
            child = self.tree.child(node, narrower.items.data[code])
            is_due: cython.bint = self.fertile.data[child] and self.work_left >= 0
            if is_due and self.has_hope(self.wanted.data[child], self.others.data[child]):
                is_fertile: cython.bint = self.descend(child, depth + 1, narrower, code)
                self.fertile.data[child] = is_fertile
                any_kept |= is_fertile
        return any_kept

    def extend(self, node: cython.int, table: RecordTable, code: cython.int) -> bool:
        """Visits a set with each lower item in turn. Says whether any was kept."""
        self.work_left -= table.count(code) + WORK_PER_SET * table.met.size
        nodes: cython.Py_ssize_t = self.fertile.size
        index: cython.int
        for index in range(table.met.size):
            code = table.met.data[index]
            wanted: cython.longlong = table.sums.data[code] >> HALF_BITS
            others: cython.longlong = table.sums.data[code] & LOW_HALF
            item: cython.int = table.items.data[code]
            is_kept: cython.bint = self.has_hope(wanted, others) and self.visit(
                node, item, wanted, others
            )
            if is_kept and self.size < self.max_size:
                self.tree.add(node, item)
                self.wanted.push(wanted)
                self.others.push(others)
                self.fertile.push(True)
        if self.fertile.size > self.most_nodes:
            raise MemoryLimitError(
                "the search needs more memory than the limit", "lower size, or raise min"
            )
        return self.fertile.size > nodes

    def visit(
        self, parent: cython.int, item: cython.int, wanted: cython.longlong, others: cython.longlong
    ) -> bool:
        """Looks at a set of the tree with one more item. Says whether to extend that, too."""
        raise NotImplementedError
