"""The terms of a value side by side, and their comparison with a record as rows of a table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython

from vsop.errors import VsopError
from vsop.kernel.ops.from_rows import build

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.cpython.ref import Py_INCREF
    from cython.cimports.cpython.tuple import PyTuple_New, PyTuple_SET_ITEM
    from cython.cimports.vsop.kernel.near.walk import Reach, first_above
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.paths import Paths
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.near.walk import Reach, first_above
    from vsop.kernel.store.buffers import Ints, Longs
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.paths import Paths
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store

MOST_SYMBOLS = 1 << 30  # of a listing, so that sums of its places fit in 32 bits
_USUAL_SIZE = 16  # of a term, at most


class Listing:
    """The terms of `f` of the least weight or more. It holds no node ids.

    Terms are numbered in print order. Their places put the longest first, then the heaviest.

    Attributes:
        symbols: Those of term `t`, top first, are `symbols[starts[t]:starts[t + 1]]`.
        ranks: By term, the index of its weight in `weights`, which fall.
        order: By place, the term.
        run_ends: Where each run of places with one size and weight ends.
    """

    def __init__(self, store: Store, f: int, least: int, most_symbols: int, terms: int = 0) -> None:
        # Room for the `terms` that are expected costs nothing until it is used, and saves copies.
        self.symbols = Ints(min(_USUAL_SIZE * terms, most_symbols))
        self.starts = Ints(terms + 1)
        self.ranks = Ints(terms)
        self.symbols.size = self.ranks.size = 0
        self.starts.size = 1
        self.read(store, f, least, min(most_symbols, MOST_SYMBOLS))
        self.count = self.ranks.size
        self.sort(store)

    def read(self, store: Store, f: cython.int, least: Any, most_symbols: cython.Py_ssize_t) -> int:
        """Follows every path of a flat copy, whose nodes lie closer together than the store's."""
        diagram: Diagram = flatten(store, [f])
        leaves = {leaf: weight for leaf, weight in diagram.weights().items() if weight >= least}
        self.weights = sorted(leaves.values(), reverse=True)
        ranks = {weight: rank for rank, weight in enumerate(self.weights)}
        marks: Ints = Ints(diagram.size)  # for a leaf that is heavy enough, its rank plus 1
        for number, weight in leaves.items():
            marks.data[number] = ranks[weight] + 1
        paths: Paths = Paths(diagram.buffer, _pruned(diagram, marks))
        index: cython.Py_ssize_t
        leaf: cython.int = paths.advance()
        while leaf != ZERO:
            store.step()
            if self.symbols.size + paths.symbols.size > most_symbols:
                raise VsopError(f"the terms hold more than {most_symbols:,} items in all")
            for index in range(paths.symbols.size):
                self.symbols.push(paths.symbols.data[index])
            self.starts.push(self.symbols.size)
            self.ranks.push(marks.data[leaf] - 1)
            leaf = paths.advance()
        return 0

    def sort(self, store: Store) -> int:
        """Gives the terms their places."""
        shortfalls: Ints = Ints(self.count)
        longest: cython.int = 0
        term: cython.int
        for term in range(self.count):
            longest = max(longest, self.starts.data[term + 1] - self.starts.data[term])
        for term in range(self.count):
            shortfalls.data[term] = longest - self.starts.data[term + 1] + self.starts.data[term]
        self.order = _sorted(store, _sorted(store, _upto(self.count), self.ranks), shortfalls)
        self.run_ends = Ints()
        place: cython.int
        for place in range(1, self.count):
            term = self.order.data[place]
            last: cython.int = self.order.data[place - 1]
            if (
                shortfalls.data[term] != shortfalls.data[last]
                or self.ranks.data[term] != self.ranks.data[last]
            ):
                self.run_ends.push(place)
        self.run_ends.push(self.count)
        return 0

    def arrays(self) -> tuple[memoryview, memoryview, memoryview, list[int]]:
        """`symbols`, `starts`, `ranks` and `weights`, for NumPy."""
        return self.symbols.view(), self.starts.view(), self.ranks.view(), self.weights

    def size_at(self, place: cython.int) -> int:
        """The number of symbols of the term at a place."""
        term: cython.int = self.order.data[place]
        return cython.cast(cython.int, self.starts.data[term + 1] - self.starts.data[term])

    def ranked(self, store: Store, places: Ints, edits: Ints) -> Ints:
        """Rising places, put in order of their edits and then of falling weight."""
        ranks: Ints = Ints(places.size)
        run_end: cython.int = 0
        rank: cython.int = 0
        index: cython.Py_ssize_t
        for index in range(places.size):
            if places.data[index] >= run_end:  # one look-up a run, as each misses the CPU's cache
                rank = self.ranks.data[self.order.data[places.data[index]]]
                run_end = first_above(self.run_ends, places.data[index])
            ranks.data[index] = rank
        ranked: Ints = _sorted(store, _sorted(store, _upto(places.size), ranks), edits)
        for index in range(places.size):
            ranked.data[index] = places.data[ranked.data[index]]
        return ranked

    def rows(
        self, places: Ints, reach: Reach, record: Sequence[int], heading: Any, names: list[str]
    ) -> list[tuple[Any, ...]]:
        """For each place: the heading, the names added and deleted, the term and its weight."""
        rows = []
        added: Ints = Ints()
        deleted: Ints = Ints()
        held: Ints = Ints()
        for number in record:
            held.push(number)
        reach.hold(record, True)
        seen: Ints = Ints(reach.marks.size)  # by symbol: the last row, from 1, that had it
        index: cython.Py_ssize_t
        at: cython.Py_ssize_t
        symbol: cython.int
        try:
            for index in range(places.size):
                if cython.compiled and (index & 1023) == 1023:
                    PyErr_CheckSignals()
                term: cython.int = self.order.data[places.data[index]]
                start: cython.int = self.starts.data[term]
                added.size = deleted.size = 0
                for at in range(start, self.starts.data[term + 1]):
                    symbol = self.symbols.data[at]
                    if symbol >= len(names):
                        raise VsopError("the answers hold a symbol that has been taken back")
                    seen.data[symbol] = index + 1
                    if not reach.is_held(symbol):
                        added.push(symbol)
                for at in range(held.size):
                    if seen.data[held.data[at]] != index + 1:
                        deleted.push(held.data[at])
                row = (
                    heading,
                    _named(added, 0, added.size, names),
                    _named(deleted, 0, deleted.size, names),
                    _named(self.symbols, start, self.starts.data[term + 1] - start, names),
                    self.weights[self.ranks.data[term]],
                )
                rows.append(_untracked(row))
        finally:
            reach.hold(record, False)
        return rows


def compared(
    store: Store, f: int, reach: Reach, record: Sequence[int], most_symbols: int
) -> tuple[Listing, Ints]:
    """A listing of `f`, and all its places in order of their distance from a record."""
    listing: Listing = Listing(store, f, reach.least, most_symbols)
    edits: Ints = Ints(listing.count)
    size: cython.int = len(record)
    place: cython.int
    at: cython.int
    reach.hold(record, True)
    for place in range(listing.count):
        term: cython.int = listing.order.data[place]
        edits.data[place] = size
        for at in range(listing.starts.data[term], listing.starts.data[term + 1]):
            edits.data[place] += -1 if reach.is_held(listing.symbols.data[at]) else 1
    reach.hold(record, False)
    return listing, listing.ranked(store, _upto(listing.count), edits)


def summed(store: Store, chosen: Sequence[tuple[Listing, Ints]]) -> int:
    """The sum of the terms at some places of some listings, with their weights."""
    code_of: Ints = Ints(store.levels.size)  # from 1
    offsets: Longs = Longs(1)
    codes: Ints = Ints()
    symbols: list[int] = []
    weights = []
    listing: Listing
    places: Ints
    index: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for listing, places in chosen:
        for index in range(places.size):
            store.step()
            term: cython.int = listing.order.data[places.data[index]]
            for at in range(listing.starts.data[term], listing.starts.data[term + 1]):
                symbol: cython.int = listing.symbols.data[at]
                if not code_of.data[symbol]:
                    symbols.append(symbol)
                    code_of.data[symbol] = len(symbols)
                codes.push(code_of.data[symbol] - 1)
            offsets.push(codes.size)
            weights.append(listing.weights[listing.ranks.data[term]])
    return build(store, symbols, offsets.view(), codes.view(), weights)


@cython.cfunc
def _named(
    symbols: Ints, start: cython.Py_ssize_t, count: cython.Py_ssize_t, names: list[str]
) -> tuple[str, ...]:
    at: cython.Py_ssize_t
    if cython.compiled:
        named = PyTuple_New(count)
        for at in range(count):
            name = names[symbols.data[start + at]]
            Py_INCREF(name)
            PyTuple_SET_ITEM(named, at, name)
    else:
        named = tuple([names[symbols.data[start + at]] for at in range(count)])
    return _untracked(named)


@cython.cfunc
@cython.inline
def _untracked(cells: tuple[Any, ...]) -> tuple[Any, ...]:
    """Spares Python's collector a tuple that can be in no cycle."""
    if cython.compiled and cells:
        PyObject_GC_UnTrack(cells)  # noqa: F821 - term_list.pxd declares it
    return cells


@cython.cfunc
def _pruned(diagram: Diagram, marks: Ints) -> cython.int:
    """Cuts the paths to unmarked leaves out of a copy, and gives its new root."""
    stands_for: Ints = Ints(diagram.size)
    index: cython.int
    for index in range(ONE, diagram.size):
        if diagram.nodes[index].symbol == LEAF:
            stands_for.data[index] = index if marks.data[index] else ZERO
            continue
        low: cython.int = stands_for.data[diagram.nodes[index].low]
        high: cython.int = stands_for.data[diagram.nodes[index].high]
        diagram.nodes[index].low, diagram.nodes[index].high = low, high
        stands_for.data[index] = index if high != ZERO else low
    return cython.cast(cython.int, stands_for.data[diagram.root])


@cython.cfunc
def _upto(count: cython.int) -> Ints:
    numbers: Ints = Ints(count)
    number: cython.int
    for number in range(count):
        numbers.data[number] = number
    return numbers


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _byte(key: cython.int, shift: cython.int) -> cython.int:
    return (key >> shift) & 255


@cython.cfunc
def _sorted(store: Store, numbers: Ints, keys: Ints) -> Ints:
    """A stable radix sort of `numbers` by `keys[number]`, which passes over bytes that agree."""
    varying: cython.int = 0
    index: cython.Py_ssize_t
    for index in range(keys.size):
        varying |= keys.data[index] ^ keys.data[0]
    shift: cython.int
    digit: cython.int
    for shift in range(0, 32, 8):
        if not _byte(varying, shift):
            continue
        starts: Ints = Ints(257)
        for index in range(keys.size):
            starts.data[_byte(keys.data[index], shift) + 1] += 1
        for digit in range(256):
            starts.data[digit + 1] += starts.data[digit]
        moved: Ints = Ints(numbers.size)
        for index in range(numbers.size):
            if (index & 0xFFFFF) == 0xFFFFF:
                store.poll()
            digit = _byte(keys.data[numbers.data[index]], shift)
            moved.data[starts.data[digit]] = numbers.data[index]
            starts.data[digit] += 1
        numbers = moved
    return numbers
