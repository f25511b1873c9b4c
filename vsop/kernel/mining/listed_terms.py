"""Lists the terms of a value as rows, for the miner."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.crew import Worker
    from cython.cimports.vsop.kernel.mining.draft import PERFECT, Wanted
    from cython.cimports.vsop.kernel.mining.projection import END, Projection
    from cython.cimports.vsop.kernel.ops.measures import node_sums
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs
    from cython.cimports.vsop.kernel.store.diagram import Diagram
    from cython.cimports.vsop.kernel.store.paths import Paths
    from cython.cimports.vsop.kernel.store.store import Store, small_weight
else:
    from vsop.kernel.mining._declared import END, PERFECT, Wanted
    from vsop.kernel.mining.crew import Worker
    from vsop.kernel.mining.projection import Projection
    from vsop.kernel.ops.measures import node_sums
    from vsop.kernel.store.buffers import Ints, Longs
    from vsop.kernel.store.diagram import Diagram
    from vsop.kernel.store.paths import Paths
    from vsop.kernel.store.store import Store, small_weight

MOST_ROWS = 1 << 30


@cython.final
@cython.cclass
class Database:
    """The projection on the empty pattern, made in steps: `read`, choose the items, and `index`."""

    store: Store
    worker: Worker
    supports: Longs  # by the store's symbol
    whole = cython.declare(Projection, visibility="readonly")
    longest = cython.declare(cython.Py_ssize_t, visibility="readonly")  # row

    def __init__(self, store: Store, worker: Worker) -> None:
        self.store = store
        self.worker = worker
        self.supports = Longs(store.levels.size)
        self.whole = Projection()
        self.longest = 0

    def read(self, diagram: Diagram, most_cells: cython.Py_ssize_t) -> bool:
        """Lists the terms, whose total weight is small, unless they take too many cells."""
        whole: Projection = self.whole
        terms = node_sums(self.store, diagram, False, False).get(diagram.root)
        if terms > min(most_cells, MOST_ROWS):
            return False
        self.worker.reserve(whole.rows, terms)
        self.worker.reserve(whole.origins, terms)
        self.worker.reserve(whole.cells, diagram.size + terms)
        paths: Paths = Paths(diagram.buffer, diagram.root)
        row: cython.int
        at: cython.Py_ssize_t
        for row in range(terms):
            self.store.step()
            weight: cython.longlong = small_weight(diagram.nodes[paths.advance()])
            start: cython.Py_ssize_t = whole.cell_count
            length: cython.Py_ssize_t = paths.symbols.size
            whole.cell_count += length + 1
            if whole.cell_count > most_cells:
                return False
            self.worker.reserve(whole.cells, whole.cell_count)
            for at in range(length):
                whole.cells.data[start + at] = paths.symbols.data[at]
                self.supports.data[paths.symbols.data[at]] += weight
            whole.cells.data[start + length] = END
            whole.rows.data[row].key, whole.rows.data[row].value = start, weight
            whole.origins.data[row] = row
            whole.support += weight
            self.longest = max(self.longest, length)
        whole.row_count = terms
        return True

    def frequent(self, symbols: list[int], least: cython.longlong) -> list[int]:
        """Those with enough support."""
        return [symbol for symbol in symbols if self.supports.data[symbol] >= least]

    def rarest_first(self, symbols: list[int]) -> list[int]:
        """The order that keeps projections small."""
        return sorted(symbols, key=self.supports.view().__getitem__)

    def index(self, ranked: list[int], kind: Wanted, room: int) -> None:
        """Numbers the items in this order, leaves out all others, and sorts each row."""
        whole: Projection = self.whole
        whole.item_count = len(ranked)
        whole.room = room
        self.worker.reserve(whole.items, whole.item_count)
        self.worker.reserve(whole.symbols, whole.item_count)
        self.worker.reserve(whole.perfect, whole.item_count)
        has_room: cython.bint = kind != Wanted.ALL or room >= whole.item_count
        numbers: Ints = Ints(self.supports.size)  # by symbol: one more than its item's number
        item: cython.int
        symbol: cython.int
        for item, symbol in enumerate(ranked):
            whole.symbols.data[item] = item + 1
            whole.items.data[item].key = item
            if has_room and self.supports.data[symbol] == whole.support:
                whole.items.data[item].value = PERFECT
                whole.perfect.data[whole.perfect_count] = item
                whole.perfect_count += 1
            else:
                whole.items.data[item].value = self.supports.data[symbol]
                numbers.data[symbol] = item + 1
        if kind != Wanted.ALL:
            whole.room -= whole.perfect_count
        self.renumber(numbers)
        whole.find_holders(self.worker)
        self.sort_rows()

    def density(self) -> float:
        """The share of the items that a row holds."""
        held: cython.double = self.whole.cell_count - self.whole.row_count
        return held / self.whole.row_count / max(self.whole.item_count, 1)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def renumber(self, numbers: Ints) -> cython.int:
        """Puts items for symbols, in place."""
        whole: Projection = self.whole
        cells: cython.p_int = whole.cells.data
        filled: cython.Py_ssize_t = 0
        row: cython.int
        for row in range(whole.row_count):
            self.store.step()
            at: cython.Py_ssize_t = whole.rows.data[row].key
            whole.rows.data[row].key = filled
            while cells[at] != END:
                number: cython.int = numbers.data[cells[at]]
                cells[filled] = number - 1
                filled += number != 0
                at += 1
            cells[filled] = END
            filled += 1
        whole.cell_count = filled
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def sort_rows(self) -> cython.int:
        """Writes each item back into the rows that hold it, from the last item to the first."""
        whole: Projection = self.whole
        filled: Ints = Ints(whole.row_count)
        item: cython.int
        at: cython.Py_ssize_t
        for item in range(whole.item_count - 1, -1, -1):
            self.worker.spend(whole.holders_start.data[item + 1] - whole.holders_start.data[item])
            for at in range(whole.holders_start.data[item], whole.holders_start.data[item + 1]):
                row: cython.int = whole.holders.data[at]
                whole.cells.data[whole.rows.data[row].key + filled.data[row]] = item
                filled.data[row] += 1
        return 0
