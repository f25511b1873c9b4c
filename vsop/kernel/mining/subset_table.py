"""The miner's work on a few items: a table of the supports of all their subsets."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.termwise import Rule
    from cython.cimports.vsop.kernel.store.store import ONE, ZERO
else:
    from vsop.kernel.ops.termwise import Rule
    from vsop.kernel.store.buffers import Ints, Longs
    from vsop.kernel.store.store import ONE, ZERO, Store


class SubsetTable:
    """The caller clears it, adds each row's weight to `supports` at its items' `bits`, and mines.

    A perfect item, which is in every row, has no bit. `least`, `rule` and `weighted` are those
    of `RowMiner`.
    """

    def __init__(
        self, store: Store, most_items: int, least: int, rule: int, weighted: bool
    ) -> None:
        self.store = store
        self.least = least
        self.rule = rule
        self.weighted = weighted
        self.items = 0
        self.symbols = Ints(most_items)
        self.bits = Ints(most_items)
        self.supports = Longs()

    def clear(self, cells: cython.p_longlong, start: cython.longlong, items: cython.int) -> int:
        """Starts on the symbols from `cells[start]`: top first, and negated if perfect."""
        self.items = items
        size: cython.int = 1
        index: cython.int
        for index in range(items - 1, -1, -1):
            self.symbols.data[index] = abs(cells[start + index])
            self.bits.data[index] = size if cells[start + index] > 0 else 0
            size += self.bits.data[index]
        self.supports.resize(size)
        supports: cython.p_longlong = self.supports.data
        for index in range(size):
            supports[index] = 0
        return 0

    def mine(self, room: cython.int) -> int:
        """Adds to each subset the weights of its supersets, and gives the patterns."""
        supports: cython.p_longlong = self.supports.data
        size: cython.Py_ssize_t = self.supports.size
        bit: cython.Py_ssize_t = 1
        index: cython.Py_ssize_t
        while bit < size:
            start: cython.Py_ssize_t = 0
            while start < size:
                for index in range(start, start + bit):
                    supports[index] += supports[index + bit]
                start += 2 * bit
            bit *= 2
        return self.extend(0, 0, room)

    def extend(self, subset: cython.int, below: cython.int, room: cython.int) -> int:
        """The ways to go on from a frequent subset with up to `room` items from `below` on."""
        supports: cython.p_longlong = self.supports.data
        bits: cython.p_int = self.bits.data
        items: cython.int = self.items
        support: cython.longlong = supports[subset]
        covered: cython.bint = False
        index: cython.int
        if self.rule and room:
            enough: cython.longlong = self.least if self.rule == Rule.DROP else support
            for index in range(items):
                if bits[index] & ~subset and supports[subset | bits[index]] >= enough:
                    passed_over: cython.bint = index < below and room > items - below
                    if passed_over and supports[subset | bits[index]] == support:
                        return ZERO  # that item covers all that follow, too
                    covered = True
        result: cython.int = ZERO
        if not covered:
            result = self.store.small_leaf(support) if self.weighted else ONE
        for index in range(items - 1, below - 1 if room else items, -1):
            extended: cython.longlong = supports[subset | bits[index]]
            if extended < self.least:
                continue
            symbol: cython.int = self.symbols.data[index]
            if not bits[index] or (extended == support and not self.rule and room >= items - index):
                result = self.store.node(symbol, ZERO if self.rule else result, result)
            else:
                self.store.step()
                high: cython.int = self.extend(subset | bits[index], index + 1, room - 1)
                result = self.store.node(symbol, result, high)
        return result
