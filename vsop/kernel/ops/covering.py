"""Finds which listed terms lie inside other listed terms, by bitmaps over short posting lists.

A term can only lie inside those that hold its rarest symbol. So the terms are grouped by that
symbol, and for each group its few holders become one bitmap for each symbol that the group uses.
A term is then covered if the bitmaps of all its symbols have a bit in common.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs, Node
    from cython.cimports.vsop.kernel.store.paths import Rows
    from cython.cimports.vsop.kernel.store.store import LEAF, ZERO, Store
else:
    from vsop.kernel.store.buffers import Ints, Longs, Node
    from vsop.kernel.store.paths import Rows
    from vsop.kernel.store.store import LEAF, ZERO, Store

BLOCK_WORDS = 32  # holders are taken so many words at a time, to keep the bitmaps in the cache
WORD_BITS = cython.declare(cython.int, 63)  # the sign bit stays clear


def by_cover(store: Store, wanted: bool, f: int, terms: Rows, covers: Rows) -> int:
    """The `terms` of `f` that lie inside one of `covers`; or, if not wanted, the others.

    If the two lists are one object, no term covers itself.
    """
    search: _CoverSearch = _CoverSearch(store, terms, covers)
    search.run()
    return search.chosen(f, wanted)


@cython.final
@cython.cclass
class _Groups:
    """Numbers by key: those of `key` are `members[starts[key]:starts[key + 1]]`."""

    starts: Longs
    members: Ints

    def __init__(self, sizes: Ints) -> None:
        self.starts = Longs(sizes.size + 2)
        key: cython.Py_ssize_t
        for key in range(sizes.size):
            self.starts.data[key + 2] = self.starts.data[key + 1] + sizes.data[key]
        self.members = Ints(self.starts.data[sizes.size + 1])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def add(self, key: cython.int, number: cython.int) -> cython.void:
        """Must be called just as often for each key as its size says."""
        self.members.data[self.starts.data[key + 1]] = number
        self.starts.data[key + 1] += 1


@cython.final
@cython.cclass
class _CoverSearch:
    store: Store
    terms: Rows
    covers: Rows
    holders: _Groups  # by symbol: the covers that hold it
    by_rarest: _Groups  # by symbol: the terms whose rarest it is
    covered: Ints  # by term
    bitmap_of: Ints  # by symbol, from 1; bitmap 0 takes the bits that no term asks for
    bitmaps: Longs
    next_term: cython.int

    def __init__(self, store: Store, terms: Rows, covers: Rows) -> None:
        self.store = store
        self.terms = terms
        self.covers = covers
        self.covered = Ints(terms.count)
        self.bitmap_of = Ints(store.levels.size)
        self.bitmaps = Longs()
        self.next_term = 0
        frequency: Ints = Ints(store.levels.size)
        at: cython.Py_ssize_t
        row: cython.int
        for at in range(covers.symbols.size):
            frequency.data[covers.symbols.data[at]] += 1
        self.holders = _Groups(frequency)
        for row in range(covers.count):
            store.step()
            for at in range(covers.starts.data[row], covers.starts.data[row + 1]):
                self.holders.add(covers.symbols.data[at], row)
        rarest: Ints = Ints(terms.count)
        sizes: Ints = Ints(store.levels.size)
        for row in range(terms.count):
            store.step()
            best: cython.int = LEAF
            for at in range(terms.starts.data[row], terms.starts.data[row + 1]):
                if best == LEAF or frequency.data[terms.symbols.data[at]] < frequency.data[best]:
                    best = terms.symbols.data[at]
            rarest.data[row] = best
            sizes.data[best] += 1
            if best == LEAF:  # the empty term lies inside any other
                self.covered.data[row] = covers.count > (terms is covers)
        self.by_rarest = _Groups(sizes)
        for row in range(terms.count):
            self.by_rarest.add(rarest.data[row], row)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def run(self) -> cython.int:
        block: cython.longlong = BLOCK_WORDS * WORD_BITS
        used: Ints = Ints()
        symbol: cython.int
        index: cython.Py_ssize_t
        for symbol in range(1, self.bitmap_of.size):
            first: cython.longlong = self.by_rarest.starts.data[symbol]
            end: cython.longlong = self.by_rarest.starts.data[symbol + 1]
            start: cython.longlong = self.holders.starts.data[symbol]
            while first < end and start < self.holders.starts.data[symbol + 1]:
                count: cython.int = min(block, self.holders.starts.data[symbol + 1] - start)
                self.number_symbols(first, end, used)
                self.fill_bitmaps(start, count, used.size)
                end = self.keep_uncovered(first, end, start, count)
                for index in range(used.size):
                    self.bitmap_of.data[used.data[index]] = 0
                start += count
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def number_symbols(
        self, first: cython.longlong, end: cython.longlong, used: Ints
    ) -> cython.int:
        """Gives a bitmap to each symbol of some terms."""
        used.size = 0
        index: cython.longlong
        at: cython.longlong
        for index in range(first, end):
            row: cython.int = self.by_rarest.members.data[index]
            for at in range(self.terms.starts.data[row], self.terms.starts.data[row + 1]):
                symbol: cython.int = self.terms.symbols.data[at]
                if not self.bitmap_of.data[symbol]:
                    used.push(symbol)
                    self.bitmap_of.data[symbol] = used.size
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def fill_bitmaps(
        self, start: cython.longlong, count: cython.int, symbols: cython.Py_ssize_t
    ) -> cython.int:
        """Bit `i` of a symbol's bitmap says whether holder `start + i` has that symbol."""
        words: cython.Py_ssize_t = (count + WORD_BITS - 1) // WORD_BITS
        self.bitmaps.resize((symbols + 1) * words)
        bitmaps: cython.p_longlong = self.bitmaps.data
        at: cython.longlong
        for at in range(self.bitmaps.size):
            bitmaps[at] = 0
        index: cython.int
        for index in range(count):
            self.store.step()
            row: cython.int = self.holders.members.data[start + index]
            word: cython.int = index // WORD_BITS
            bit: cython.longlong = cython.cast(cython.longlong, 1) << (index % WORD_BITS)
            for at in range(self.covers.starts.data[row], self.covers.starts.data[row + 1]):
                bitmaps[self.bitmap_of.data[self.covers.symbols.data[at]] * words + word] |= bit
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def keep_uncovered(
        self,
        first: cython.longlong,
        end: cython.longlong,
        start: cython.longlong,
        count: cython.int,
    ) -> cython.longlong:
        """Marks the terms that these holders cover, and gives the new end of the others."""
        kept: cython.longlong = first
        index: cython.longlong
        for index in range(first, end):
            self.store.step()
            row: cython.int = self.by_rarest.members.data[index]
            if self.is_covered(row, start, (count + WORD_BITS - 1) // WORD_BITS):
                self.covered.data[row] = True
            else:
                self.by_rarest.members.data[kept] = row
                kept += 1
        return kept

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_covered(
        self, row: cython.int, start: cython.longlong, words: cython.Py_ssize_t
    ) -> cython.bint:
        word: cython.Py_ssize_t
        for word in range(words):
            common: cython.longlong = -1
            at: cython.longlong = self.terms.starts.data[row + 1]
            while common and at > self.terms.starts.data[row]:
                at -= 1
                symbol: cython.int = self.terms.symbols.data[at]
                common &= self.bitmaps.data[self.bitmap_of.data[symbol] * words + word]
            holder: cython.longlong = start + word * WORD_BITS
            while common:
                if common & 1 and (
                    self.terms is not self.covers or self.holders.members.data[holder] != row
                ):
                    return True
                common >>= 1
                holder += 1
        return False

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def chosen(self, f: cython.int, wanted: cython.bint) -> cython.int:
        """Meets the terms of `f` in the order in which they were listed, and keeps some."""
        if f == ZERO:
            return ZERO
        x: Node = self.store.nodes[f]
        if x.symbol == LEAF:
            self.next_term += 1
            return f if self.covered.data[self.next_term - 1] == wanted else ZERO
        self.store.step()
        high: cython.int = self.chosen(x.high, wanted)
        low: cython.int = self.chosen(x.low, wanted)
        return f if low == x.low and high == x.high else self.store.node(x.symbol, low, high)
