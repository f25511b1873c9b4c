"""The search where few items are left, so that a row is one word with a bit for each.

The rarest item has the lowest bit, and the rows are sorted. Taking that item out then leaves equal
rows side by side, where they merge, so the rows dwindle as in Borgelt's "split and merge".

As in LCM (Uno, Kiyomi and Arimura), a merged row keeps the *passed* items, those that the pattern
can no longer gain, that all its parts held. If every row holds one, no pattern from here on is
closed. A pattern is maximal if no free item extends it and it is inside none of those found
before, of which each projection lists the ones that hold its pattern (Gouda and Zaki's GenMax).
Where those lists cannot tell, a passed item is *watched*: it keeps rows apart, and is counted.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.draft import PERFECT, Wanted
    from cython.cimports.vsop.kernel.mining.memo import UNKNOWN
    from cython.cimports.vsop.kernel.mining.pairs import BIT_MODULUS, Pair, bit_count, sort_pairs
    from cython.cimports.vsop.kernel.store.store import ZERO
else:
    from vsop.kernel.mining._declared import BIT_MODULUS, PERFECT, UNKNOWN, Pair, Wanted
    from vsop.kernel.mining.draft import Draft
    from vsop.kernel.mining.memo import Memo
    from vsop.kernel.mining.pairs import Pairs, bit_count, sort_pairs
    from vsop.kernel.store.buffers import Ints, Longs
    from vsop.kernel.store.store import ZERO

LEAST_REMEMBERED_ITEMS = 3
MOST_UNSORTED_ROWS = 16


class Masks:
    """A projection: the rows that hold a pattern, each a mask with a weight.

    Attributes:
        support: Their total weight.
        free: The frequent items that the pattern may gain.
        perfect: Those that every row holds, and that the draft has yet to get.
        passed: The other items that are worth keeping in the rows.
        room: How many more items the pattern may gain.
        known: The maximal patterns so far that hold this one.
        below: The projection on one more item.
    """

    def __init__(self) -> None:
        self.rows = Pairs()
        self.known = Longs()
        self.count = self.known_count = self.support = self.room = 0
        self.pattern = self.free = self.perfect = self.passed = 0
        self.below: Masks = None  # type: ignore[assignment]


class MaskSearch:
    """The caller fills `top`, and `symbols` by bit. Equal `layout` numbers mean equal `symbols`."""

    def __init__(self, draft: Draft, memo: Memo, watches: bool) -> None:
        """Unless it `watches`, maximal patterns come with some that are inside another search's."""
        self.watches = watches
        self.worker = draft.worker
        self.draft = draft
        self.memo = memo
        self.top = Masks()
        self.spare = Pairs()
        self.symbols = Ints(BIT_MODULUS)
        self.layout = self.watched = 0
        self.keeps_known = False
        self.least_remembered, self.most_unsorted = LEAST_REMEMBERED_ITEMS, MOST_UNSORTED_ROWS

    def start(self, shared: cython.bint) -> int:
        """The patterns of `top`, or if it is `shared` by the crew, this worker's part of them."""
        self.top.pattern = self.top.perfect
        self.top.known_count = 0
        self.watched = 0
        # A pattern that is too long is never known, nor any with an item passed before this search.
        if self.draft.kind == Wanted.MAXIMAL:
            self.keeps_known = self.top.room >= bit_count(self.top.free)
        if self.watches:
            self.watched = self.top.passed if self.keeps_known else -1
        self.worker.reserve(self.spare, self.top.count)  # no projection below has more rows
        self.sort(self.top)
        return self.branch(self.top, shared and not self.keeps_known)

    def sort(self, masks: Masks) -> None:
        """Sorts the rows, and merges the equal ones."""
        compared: cython.longlong = masks.free | (masks.passed & self.watched)
        sort_pairs(masks.rows, self.spare, 0, masks.count, compared)
        _merge(masks, masks.free | masks.passed, compared, self.draft.enough)

    def extend(self, masks: Masks, tail: cython.longlong) -> int:
        """The patterns of a new projection, which may gain items of the `tail`."""
        rows: cython.pointer[Pair] = masks.rows.data
        support: cython.longlong = 0
        common: cython.longlong = -1
        present: cython.longlong = 0
        at: cython.Py_ssize_t
        for at in range(masks.count):
            support += rows[at].value
            common &= rows[at].key
            present |= rows[at].key
        if common & ~tail:
            return ZERO
        masks.support = support
        if self.draft.kind != Wanted.ALL:
            masks.room -= bit_count(common)
            if masks.room < 0:
                return ZERO
        # Count the items that matter, and drop those that are too rare.
        counted: cython.longlong = present & ~common & (tail | self.watched)
        self.worker.spend(masks.count * 8 + 16)
        rare: cython.longlong = 0
        while counted:
            item: cython.longlong = counted & -counted
            counted ^= item
            if _support(masks, item) < self.draft.least:
                rare |= item
        present ^= rare
        if self.draft.kind == Wanted.ALL and masks.room < bit_count(present):
            common = 0  # there is no room to add them to every pattern
        masks.pattern |= common
        masks.perfect |= common
        masks.free = present & ~common & tail
        masks.passed = present & ~tail
        if masks.count > self.most_unsorted and 0 < (masks.free & -masks.free) < rare:
            self.sort(masks)  # equal rows may now lie apart
        if self.draft.kind != Wanted.ALL or bit_count(masks.free) < self.least_remembered:
            return self.branch(masks, False)
        _merge(masks, masks.free, masks.free, self.draft.enough)
        room: cython.int = min(masks.room, bit_count(masks.free))
        ticket: cython.longlong = self.memo.look_up(
            masks.rows, masks.count, masks.perfect, self.layout * 64 + room
        )
        patterns: cython.int = self.memo.recall(ticket)
        if patterns == UNKNOWN:
            patterns = self.branch(masks, False)
            self.memo.remember(ticket, patterns)
        return patterns

    def branch(self, masks: Masks, shared: cython.bint) -> int:
        """Follows each free item in turn, which is then passed."""
        first: cython.Py_ssize_t = self.draft.pending
        stands_alone: cython.bint = self.draft.kind != Wanted.MAXIMAL or not masks.free
        items: cython.longlong = masks.perfect | (masks.free if masks.room else 0)
        turn: cython.int = 0
        while items:
            item: cython.longlong = items & -items
            items ^= item
            patterns: cython.int = ZERO
            if item & masks.perfect:
                masks.perfect ^= item
                patterns = PERFECT
            elif item & masks.free:
                if not shared or self.worker.claims(turn, 0):
                    patterns = self.follow(masks, item)
                else:
                    masks.free ^= item
                    masks.passed |= item if self.draft.kind != Wanted.ALL else 0
                turn += 1
            self.draft.add_branch(self.symbols.data[item % BIT_MODULUS], patterns)
        if stands_alone and (not shared or self.worker.leads):
            return self.draft.join(first, self.finish(masks))
        return self.draft.join(first, ZERO)

    def finish(self, masks: Masks) -> int:
        """The pattern that gains no more items, if it is wanted."""
        if self.draft.kind == Wanted.MAXIMAL:
            if masks.known_count:
                return ZERO
            if self.keeps_known:
                self.worker.reserve(masks.known, 1)
                masks.known.data[0] = masks.pattern
                masks.known_count = 1
            if masks.passed & self.watched:
                return ZERO
        return self.draft.leaf(masks.support)

    def follow(self, masks: Masks, item: cython.longlong) -> int:
        """The patterns that go on with the lowest free item, which is then taken out."""
        if masks.below is None:
            self.deepen(masks)
        tail: cython.longlong = masks.free ^ item
        needed: cython.longlong = item
        masks.free = tail
        masks.below.known_count = 0
        if self.keeps_known:
            self.worker.reserve(masks.below.known, masks.known_count)
            self.worker.spend(masks.known_count)
            if _focus(masks, item):
                masks.free = 0
                return ZERO
        if (
            self.draft.kind == Wanted.MAXIMAL
            and tail
            and _support(masks, item | tail) >= self.draft.least
        ):
            needed |= tail  # all that is left is frequent, and holds every other pattern from here
            masks.free = masks.below.known_count = 0
        inherited: cython.Py_ssize_t = masks.below.known_count
        self.worker.reserve(masks.below.rows, masks.count)
        _select(masks, needed, tail | masks.passed)
        masks.below.pattern = masks.pattern | item
        masks.below.perfect = masks.perfect
        masks.below.room = masks.room - 1
        if self.draft.kind != Wanted.ALL:
            masks.passed |= item
        if masks.free and masks.count > 4:
            _merge(
                masks, tail | masks.passed, tail | (masks.passed & self.watched), self.draft.enough
            )
        patterns: cython.int = self.extend(masks.below, tail)
        if masks.below.known_count > inherited:
            found: cython.Py_ssize_t = masks.below.known_count - inherited
            self.worker.reserve(masks.known, masks.known_count + found)
            at: cython.Py_ssize_t
            for at in range(found):
                masks.known.data[masks.known_count + at] = masks.below.known.data[inherited + at]
            masks.known_count += found
        return patterns

    def deepen(self, masks: Masks) -> int:
        """Makes the projection below another."""
        with cython.gil:
            masks.below = Masks()
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _support(masks: Masks, items: cython.longlong) -> cython.longlong:
    """The weight of the rows that hold all these items."""
    rows: cython.pointer[Pair] = masks.rows.data
    support: cython.longlong = 0
    at: cython.Py_ssize_t
    for at in range(masks.count):
        support += rows[at].value * ((rows[at].key & items) == items)
    return support


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _select(masks: Masks, needed: cython.longlong, kept: cython.longlong) -> cython.void:
    """Copies the rows with the needed items to the projection below, which has room for all."""
    rows: cython.pointer[Pair] = masks.rows.data
    copies: cython.pointer[Pair] = masks.below.rows.data
    count: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(masks.count):
        # Writing each row and keeping some is quicker than a jump that cannot be foreseen.
        key: cython.longlong = rows[at].key
        copies[count].key, copies[count].value = key & kept, rows[at].value
        count += (key & needed) == needed
    masks.below.count = count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _merge(
    masks: Masks, kept: cython.longlong, compared: cython.longlong, enough: cython.longlong
) -> cython.void:
    """Cuts the rows to the kept items, and merges neighbours that agree on the compared ones."""
    rows: cython.pointer[Pair] = masks.rows.data
    last: cython.Py_ssize_t = 0
    key: cython.longlong = rows[0].key & kept
    weight: cython.longlong = 0
    at: cython.Py_ssize_t
    for at in range(masks.count):
        row: cython.longlong = rows[at].key & kept
        differs: cython.longlong = ((row ^ key) & compared) != 0
        last += differs
        key = row & (key | -differs)
        weight = min(rows[at].value + (weight & (differs - 1)), enough)
        rows[last].key, rows[last].value = key, weight
    masks.count = last + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _focus(masks: Masks, item: cython.longlong) -> cython.bint:
    """Hands down the known patterns with an item. Says whether one holds all the free ones too."""
    known: cython.p_longlong = masks.known.data
    copies: cython.p_longlong = masks.below.known.data
    rest: cython.longlong = masks.free | item
    count: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(masks.known_count - 1, -1, -1):
        pattern: cython.longlong = known[at]
        if (pattern & rest) == rest:
            return True
        copies[count] = pattern
        count += (pattern & item) != 0
    masks.below.known_count = count
    return False
