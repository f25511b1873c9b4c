"""The terms within a few additions and deletions of a record, by a pruned walk of the diagram.

This is Algorithm 1 of Shirai et al. (2012), with two changes. An item of the record that an edge
skips is a deletion too. And results are cached and form a diagram, so the time follows the nodes
that are met, not the paths.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import cython

from vsop.errors import VsopError

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store.store import BIG, LEAF, ZERO, Store, small_weight
else:
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.store import BIG, LEAF, ZERO, Store, small_weight

KEPT = cython.declare(cython.int, 1)
BARRED = cython.declare(cython.int, 2)
HELD = cython.declare(cython.int, 4)


class Reach:
    """The edits that may be made to any record, and the least weight of a result.

    Attributes:
        steps: The nodes that walks under these rules have met so far.
    """

    def __init__(
        self, numbers: dict[str, int], adds: int, deletions: int, least: int, kept: Any, barred: Any
    ) -> None:
        symbols = len(numbers)
        self.adds = min(adds, symbols)
        self.deletions = min(deletions, symbols)
        self.least = least
        self.least_small = max(-(1 << 62), min(least, 1 << 62))
        self.guarded = bool(barred)
        self.steps = 0
        self.marks = Ints(symbols + 1)
        for name in kept:
            self.marks.data[numbers[name]] |= KEPT
        for name in barred:
            self.marks.data[numbers[name]] |= BARRED

    def is_heavy(self, store: Store, leaf: cython.int) -> bool:
        """Whether a leaf has the least weight or more."""
        if store.nodes[leaf].low == BIG:
            return bool(store.weight(leaf) >= self.least)
        return leaf != ZERO and small_weight(store.nodes[leaf]) >= self.least_small

    def is_kept(self, symbol: cython.int) -> bool:
        """Whether a symbol may not be deleted."""
        return cython.cast(cython.bint, self.marks.data[symbol] & KEPT != 0)

    def is_barred(self, symbol: cython.int) -> bool:
        """Whether a symbol may not be added."""
        return cython.cast(cython.bint, self.marks.data[symbol] & BARRED != 0)

    def is_held(self, symbol: cython.int) -> bool:
        """Whether a symbol is in the record that was given to `hold`."""
        return cython.cast(cython.bint, self.marks.data[symbol] & HELD != 0)

    def hold(self, record: Iterable[int], held: cython.bint) -> int:
        """Marks the symbols of a record, or clears those marks."""
        symbol: cython.int
        for symbol in record:
            self.marks.data[symbol] = self.marks.data[symbol] & ~HELD | HELD * held
        return 0


def near(store: Store, f: int, reach: Reach, record: Sequence[int], edits: int) -> int:
    """The terms of `f` that are 1 to `edits` allowed edits from a record, which is top first."""
    walk: _Walk = _Walk(store, reach, record, edits)
    return walk.visit(f, 0, 0, 0)


def only_term(store: Store, f: cython.int, names: list[str]) -> tuple[str, ...] | None:
    """The names of the term of `f`, top first, if it has exactly one."""
    found = []
    while store.nodes[f].symbol != LEAF:
        if store.nodes[f].low != ZERO:
            return None
        found.append(names[store.nodes[f].symbol])
        f = store.nodes[f].high
    return None if f == ZERO else tuple(found)


@cython.final
@cython.cclass
class _Walk:
    """One walk. A count that no limit can stop is held at 1, so that more paths share a state."""

    store: Store
    reach: Reach
    record: Ints  # ends with the symbol of leaves, whose level is below all others
    taken: Ints  # the symbol and the result of each high edge whose node is still to be made
    tag: cython.int
    last_few: cython.int  # from here on, with nothing to add, walking is quicker than the cache
    edits: cython.int
    adds: cython.int
    deletions: cython.int
    counts_adds: cython.bint
    counts_deletions: cython.bint

    def __init__(self, store: Store, reach: Reach, record: Sequence[int], edits: int) -> None:
        self.store = store
        self.reach = reach
        self.record = Ints(len(record) + 1)
        for place, symbol in enumerate(record):
            self.record.data[place] = symbol
        self.taken = Ints(64)
        self.taken.size = 0
        self.tag = store.fresh_tag()
        self.last_few = len(record) - 4
        outside: cython.int = reach.marks.size - self.record.size
        self.adds = min(reach.adds, edits, outside)
        self.deletions = min(reach.deletions, edits, len(record))
        self.edits = min(edits, self.adds + self.deletions)
        loose: cython.bint = self.edits == self.adds + self.deletions
        self.counts_adds = not loose or self.adds < outside
        self.counts_deletions = not loose or self.deletions < len(record)
        if not self.counts_adds:
            self.adds = 2
        if not self.counts_deletions:
            self.deletions = 2
        if loose:
            self.edits = self.adds + self.deletions
        if (self.adds + 1.0) * (self.deletions + 1.0) >= 2.0**31:
            raise VsopError("add times del must be below two billion")

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def visit(
        self, f: cython.int, place: cython.int, added: cython.int, deleted: cython.int
    ) -> cython.int:
        """The answers under `f`, for a path that has dealt with the record before `place`."""
        level: cython.p_int = self.store.level
        first: cython.int = f
        first_state: cython.int = -1
        start: cython.Py_ssize_t = self.taken.size
        result: cython.int = ZERO
        high: cython.int
        steps: cython.int = 0
        while f != ZERO:
            x: Node = self.store.nodes[f]
            steps += 1
            awaited: cython.int = self.record.data[place]
            if level[awaited] < level[x.symbol]:
                if deleted == self.deletions or added + deleted == self.edits:
                    break
                if self.reach.is_kept(awaited):
                    break
                deleted = deleted + 1 if self.counts_deletions else 1
                place += 1
                continue
            if x.symbol == LEAF:
                if added + deleted and self.reach.is_heavy(self.store, f):
                    result = f
                break
            # Paths can join a long chain of low edges anywhere, so it is cached in stretches.
            starts_stretch: cython.bint = x.symbol & 63 == 0
            if f == first and (starts_stretch or added < self.adds or place < self.last_few):
                state: cython.int = added * (self.deletions + 1) + deleted
                known: cython.int = self.store.cached(self.tag, f, state)
                if known >= 0:
                    result = known
                    break
                first_state = state
            elif starts_stretch:
                result = self.visit(f, place, added, deleted)
                break
            high = ZERO
            if x.symbol == awaited:
                high = self.visit(x.high, place + 1, added, deleted)
            elif added < self.adds and added + deleted < self.edits:  # noqa: SIM102
                if not self.reach.is_barred(x.symbol):
                    high = self.visit(x.high, place, added + 1 if self.counts_adds else 1, deleted)
            if high != ZERO:
                self.taken.push(x.symbol)
                self.taken.push(high)
            f = x.low
        self.reach.steps += steps
        while self.taken.size > start:
            self.taken.size -= 2
            high = self.taken.data[self.taken.size + 1]
            result = self.store.node(self.taken.data[self.taken.size], result, high)
        if first_state >= 0:
            self.store.remember(self.tag, first, first_state, result)
        return result
