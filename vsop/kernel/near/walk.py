"""The terms within a few additions and deletions of a record, by a pruned walk of the diagram.

This is Algorithm 1 of Shirai et al. (2012), with two changes. An item of the record that an edge
skips is a deletion too. And results are cached and form a diagram, so the time follows the nodes
that are met, not the paths.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

import cython

from vsop.errors import VsopError

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store.chains import descend
    from cython.cimports.vsop.kernel.store.store import BIG, LEAF, ZERO, Store, small_weight
else:
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.chains import descend
    from vsop.kernel.store.store import BIG, LEAF, ZERO, Store, small_weight

# Paths can join a long chain of low edges anywhere, so a chain is cached in stretches. One starts
# at each symbol whose number is a multiple of this power of two.
STRETCH = 64
# With nothing left to add, a path through so few items of the record is quicker than the cache.
UNCACHED_ITEMS = 4

KEPT = cython.declare(cython.int, 1)
BARRED = cython.declare(cython.int, 2)
ALLOWED = cython.declare(cython.int, 4)
HELD = cython.declare(cython.int, 8)


class LongWalkError(Exception):
    """The walks under one `Reach` have met more nodes than its `most_steps`."""


class Reach:
    """The edits that may be made to any record, and the least weight of a result.

    It serves values and records over the symbols that `numbers` has now.

    Attributes:
        steps: The nodes that walks under these rules have met so far.
        most_steps: Past so many, a walk raises `LongWalkError`.
    """

    def __init__(
        self,
        numbers: dict[str, int],
        adds: int,
        deletions: int,
        least: int,
        kept: Collection[str],
        barred: Collection[str],
        allowed: Collection[str] | None,
    ) -> None:
        symbols = len(numbers)
        self.adds = min(adds, symbols)
        self.deletions = min(deletions, symbols)
        self.least = least
        self.least_small = max(-(1 << 62), min(least, 1 << 62))
        self.guarded = bool(barred) or allowed is not None
        self.steps = 0
        self.most_steps = 1 << 62
        self.marks = Ints(symbols + 1)
        for name in kept:
            self.marks.data[numbers[name]] |= KEPT
        for name in barred:
            self.marks.data[numbers[name]] |= BARRED
        self.allowed = None
        if allowed is not None:
            self.allowed = [numbers[name] for name in allowed if name not in barred]
            for symbol in self.allowed:
                self.marks.data[symbol] |= ALLOWED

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
        if self.allowed is not None:
            return not self.marks.data[symbol] & ALLOWED
        return cython.cast(cython.bint, self.marks.data[symbol] & BARRED != 0)

    def is_held(self, symbol: cython.int) -> bool:
        """Whether a symbol is in the record that was given to `hold`."""
        return cython.cast(cython.bint, self.marks.data[symbol] & HELD != 0)

    def hold(self, record: Iterable[int], held: cython.bint) -> int:
        """Marks the symbols of a record, or clears those marks."""
        symbol: cython.int
        for symbol in record:
            self.marks.data[symbol] = (self.marks.data[symbol] & ~HELD) | (HELD if held else 0)
        return 0


def first_above(rising: Ints, number: cython.int) -> int:
    """The first of some rising numbers that is greater than `number`. The last must be."""
    low: cython.Py_ssize_t = 0
    high: cython.Py_ssize_t = rising.size - 1
    while low < high:
        middle: cython.Py_ssize_t = (low + high) // 2
        if rising.data[middle] <= number:
            low = middle + 1
        else:
            high = middle
    return cython.cast(cython.int, rising.data[low])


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
    """One walk. Its state is a node, and the numbers of additions and deletions so far.

    A count that no limit can stop is held at 1, under a limit of 2, so that more paths share a
    state. It still tells the record itself from an answer.
    """

    store: Store
    reach: Reach
    record: Ints  # ends with the symbol of leaves, whose level is below all others
    allowed_levels: Ints  # rising, and then that of leaves; None if no symbols were listed
    taken: Ints  # the symbol and the result of each high edge whose node is still to be made
    tag: cython.int
    stretch_mask: cython.int
    uncached_from: cython.int  # a place in the record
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
        self.allowed_levels = None  # type: ignore[assignment]
        if reach.allowed is not None:
            self.allowed_levels = Ints()
            for level in sorted([store.level[symbol] for symbol in (*reach.allowed, LEAF)]):
                self.allowed_levels.push(level)
        self.taken = Ints(64)
        self.taken.size = 0
        self.tag = store.fresh_tag()
        self.stretch_mask = STRETCH - 1
        self.uncached_from = len(record) - UNCACHED_ITEMS
        outside: cython.int = reach.marks.size - self.record.size
        self.adds = min(reach.adds, edits, outside)
        self.deletions = min(reach.deletions, edits, len(record))
        self.edits = min(edits, self.adds + self.deletions)
        counts_edits: cython.bint = self.edits < self.adds + self.deletions
        self.counts_adds = counts_edits or self.adds < outside
        self.counts_deletions = counts_edits or self.deletions < len(record)
        if not self.counts_adds:
            self.adds = 2
        if not self.counts_deletions:
            self.deletions = 2
        if not counts_edits:
            self.edits = self.adds + self.deletions
        if (self.adds + 1.0) * (self.deletions + 1.0) >= 2.0**31:  # a state must fit in an int
            raise VsopError("add times del must be below two billion")

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def visit(
        self, f: cython.int, place: cython.int, added: cython.int, deleted: cython.int
    ) -> cython.int:
        """The answers under `f`, for a path that has dealt with the record before `place`.

        It loops down the low edges, and recurses only into the high ones.
        """
        level: cython.p_int = self.store.level
        first: cython.int = f
        first_state: cython.int = -1  # what to remember the result under, if anything
        start: cython.Py_ssize_t = self.taken.size
        result: cython.int = ZERO
        steps: cython.int = 0
        while f != ZERO:
            x: Node = self.store.nodes[f]
            steps += 1
            awaited: cython.int = self.record.data[place]
            may_edit: cython.bint = added + deleted < self.edits

            # The path has passed an item of the record, which is thus deleted.
            if level[awaited] < level[x.symbol]:
                if deleted == self.deletions or not may_edit or self.reach.is_kept(awaited):
                    break
                deleted = deleted + 1 if self.counts_deletions else 1
                place += 1
                continue

            # Base case: a leaf. With no edit, the path is the record itself.
            if x.symbol == LEAF:
                if added + deleted and self.reach.is_heavy(self.store, f):
                    result = f
                break

            # Ask the cache, at the top of a chain. A later stretch is a visit of its own.
            starts_stretch: cython.bint = (x.symbol & self.stretch_mask) == 0
            if f == first and (starts_stretch or added < self.adds or place < self.uncached_from):
                state: cython.int = added * (self.deletions + 1) + deleted
                known: cython.int = self.store.cached(self.tag, f, state)
                if known >= 0:
                    result = known
                    break
                first_state = state
            elif starts_stretch:
                result = self.visit(f, place, added, deleted)
                break

            # The high edge keeps an item of the record, or else adds one.
            high: cython.int = ZERO
            if x.symbol == awaited:
                high = self.visit(x.high, place + 1, added, deleted)
            elif self.allowed_levels is not None and self.reach.is_barred(x.symbol):
                allowed: cython.int = first_above(self.allowed_levels, level[x.symbol])
                f = descend(self.store, f, min(level[awaited], allowed))
                continue
            elif added < self.adds and may_edit and not self.reach.is_barred(x.symbol):
                high = self.visit(x.high, place, added + 1 if self.counts_adds else 1, deleted)
            if high != ZERO:
                self.taken.push(x.symbol)
                self.taken.push(high)
            f = x.low

        self.reach.steps += steps
        if self.reach.steps > self.reach.most_steps:
            raise LongWalkError
        # Make the chain's nodes from the bottom up, and fill the cache.
        while self.taken.size > start:
            self.taken.size -= 2
            high = self.taken.data[self.taken.size + 1]
            result = self.store.node(self.taken.data[self.taken.size], result, high)
        if first_state >= 0:
            self.store.remember(self.tag, first, first_state, result)
        return result
