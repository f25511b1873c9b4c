"""The search where many items are left, so that a row is a list of them.

It is LCM's (Uno, Kiyomi and Arimura). The patterns that go on with an item are those of its
*projection*: the rows that hold it, cut to their frequent items. An item that all those rows hold
is *perfect*. If it comes later, it joins the pattern with no further search. If it was passed, no
pattern from here on is closed or maximal. Each projection that suits masks goes to `MaskSearch`.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.columns import Columns
    from cython.cimports.vsop.kernel.mining.crew import Worker
    from cython.cimports.vsop.kernel.mining.draft import PERFECT, Draft, Wanted
    from cython.cimports.vsop.kernel.mining.mask_search import MaskSearch
    from cython.cimports.vsop.kernel.mining.memo import UNKNOWN, Memo
    from cython.cimports.vsop.kernel.mining.pairs import BIT_MODULUS, MASK_BITS, Pairs
    from cython.cimports.vsop.kernel.mining.projection import Projection
    from cython.cimports.vsop.kernel.mining.projector import Projector
    from cython.cimports.vsop.kernel.store.store import ZERO
else:
    from vsop.kernel.mining._declared import BIT_MODULUS, MASK_BITS, PERFECT, UNKNOWN, Wanted
    from vsop.kernel.mining.columns import Columns
    from vsop.kernel.mining.crew import Worker
    from vsop.kernel.mining.draft import Draft
    from vsop.kernel.mining.mask_search import MaskSearch
    from vsop.kernel.mining.memo import Memo
    from vsop.kernel.mining.pairs import Pairs
    from vsop.kernel.mining.projection import Projection
    from vsop.kernel.mining.projector import Projector
    from vsop.kernel.store.store import ZERO

MOST_MASKED_ITEMS = 62
# Masks, and columns, suit rows that hold at least one item in so many.
BITS_PER_MASKED = 16
BITS_PER_COLUMNED = 64
MOST_SCREENED_ROWS = 124  # among more, few items imply another
LEAST_REMEMBERED_ITEMS = 16


@cython.final
@cython.cclass
class ListSearch:
    """One worker's search of the whole database."""

    worker: Worker
    draft: Draft
    memo: Memo
    projector: Projector
    masks: MaskSearch
    columns: Columns
    whole: Projection
    origins: Pairs  # of a projection's rows, for the memo
    layouts: cython.longlong  # of masks so far
    most_masked: cython.int
    bits_per_masked: cython.double
    bits_per_columned: cython.double
    most_screened: cython.int
    least_remembered: cython.int

    def __init__(self, draft: Draft, whole: Projection, memo_pairs: int, watches: bool) -> None:
        """For `watches`, see `MaskSearch`."""
        self.worker = draft.worker
        self.draft = draft
        self.memo = Memo(self.worker, memo_pairs)
        self.projector = Projector(self.worker, draft.kind, draft.least, whole.item_count)
        self.masks = MaskSearch(draft, self.memo, watches)
        self.columns = Columns(self.worker)
        self.whole = whole
        self.origins = Pairs()
        self.layouts = 0
        self.most_masked = min(MOST_MASKED_ITEMS, MASK_BITS)
        self.bits_per_masked, self.bits_per_columned = BITS_PER_MASKED, BITS_PER_COLUMNED
        self.most_screened, self.least_remembered = MOST_SCREENED_ROWS, LEAST_REMEMBERED_ITEMS

    def run(self) -> Draft:
        """Fills the draft with this worker's share of the patterns."""
        whole: Projection = self.whole
        below: Projection = Projection()
        if whole.room < 0:
            return self.draft
        try:
            if whole.item_count <= self.most_masked:
                self.projector.sources = whole.rows
                with cython.nogil:
                    self.draft.root = self.with_masks(whole, whole, True)
            else:
                with cython.nogil:
                    self.draft.root = self.branch(whole, below, True)
        finally:
            while below is not None:  # freeing the chain at once would recurse
                below = below.below
        return self.draft

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def branch(self, here: Projection, below: Projection, shared: cython.bint) -> cython.int:
        """The patterns of a projection, item by item. The crew shares out those of the whole."""
        first: cython.Py_ssize_t = self.draft.pending
        kind: Wanted = self.draft.kind
        by_columns: cython.bint = self.suits_columns(here)
        if by_columns:
            self.columns.push(here)
        item: cython.int
        for item in range(here.first_free, here.item_count):
            patterns: cython.int = ZERO
            if here.items.data[item].value == PERFECT:
                patterns = PERFECT
            elif not here.room or (shared and not self.worker.claims(item, here.item_count)):
                continue
            elif here.room == 1 and (by_columns or kind == Wanted.ALL):
                patterns = self.finish(here, item)
            elif not by_columns or not self.columns.implies_any(here, item, item):
                patterns = self.follow(here, item, below)
            self.draft.add_branch(here.symbols.data[item], patterns)
        if by_columns:
            self.columns.pop(here)
        if kind == Wanted.MAXIMAL and here.item_count > here.perfect_count:
            return self.draft.join(first, ZERO)
        if shared and not self.worker.leads:
            return self.draft.join(first, ZERO)
        return self.draft.join(first, self.draft.leaf(here.support))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def suits_columns(self, here: Projection) -> cython.bint:
        """Whether columns will save counting: of every item, or of those that imply another."""
        if self.draft.kind == Wanted.ALL or not here.room:
            return False
        if here.room > 1 and here.row_count > self.most_screened:
            return False
        return _is_dense(here, self.bits_per_columned)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def finish(self, here: Projection, item: cython.int) -> cython.int:
        """The pattern for which an item is the last with room, if it is wanted."""
        if self.draft.kind == Wanted.CLOSED and self.columns.implies_any(
            here, item, here.item_count
        ):
            return ZERO
        if self.draft.kind == Wanted.MAXIMAL and self.columns.extends(here, item, self.draft.least):
            return ZERO
        first: cython.Py_ssize_t = self.draft.pending
        at: cython.int
        for at in range(here.perfect_count):
            if here.perfect.data[at] > item:
                self.draft.add_branch(here.symbols.data[here.perfect.data[at]], PERFECT)
        return self.draft.join(first, self.draft.leaf(here.items.data[item].value))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def follow(self, above: Projection, item: cython.int, here: Projection) -> cython.int:
        """The patterns that go on with an item, whose projection is made `here`."""
        if not self.projector.begin(above, item, here):
            return ZERO
        free: cython.int = here.item_count - here.first_free - here.perfect_count
        here.room = min(here.room, free)
        if not here.room or (here.room == 1 and self.draft.kind == Wanted.ALL):
            return self.branch(here, here, False)  # which needs no rows
        ticket: cython.longlong = 0
        if self.draft.kind == Wanted.ALL and free >= self.least_remembered:
            ticket = self.look_up(above, here)
        patterns: cython.int = self.memo.recall(ticket)
        if patterns != UNKNOWN:
            return patterns
        if (
            here.item_count > self.most_masked >= here.item_count - here.first_free
            and not self.masks.watches
        ):
            self.projector.drop_harmless(above, here)
        if here.item_count <= self.most_masked and _is_dense(here, self.bits_per_masked):
            patterns = self.with_masks(above, here, False)
        else:
            self.projector.copy_rows(above, here)
            here.find_holders(self.worker)
            if here.below is None:
                self.deepen(here)
            patterns = self.branch(here, here.below, False)
        self.memo.remember(ticket, patterns)
        return patterns

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def look_up(self, above: Projection, here: Projection) -> cython.longlong:
        """The memo's ticket for a projection, which follows from its rows and its first item."""
        self.worker.reserve(self.origins, here.row_count)
        row: cython.int
        for row in range(here.row_count):
            holder: cython.int = above.holders.data[self.projector.first_holder + row]
            self.origins.data[row].key = above.origins.data[holder]
        # No label of masks is negative.
        return self.memo.look_up(
            self.origins,
            here.row_count,
            -here.symbols.data[0],
            2 * here.room + (here.perfect_count > 0),
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def with_masks(self, above: Projection, here: Projection, shared: cython.bint) -> cython.int:
        """The patterns of a projection, from masks in which passed items have the highest bits."""
        # The commonest items keep their bits where they can, so that the memo serves every search.
        lowest: cython.int = max(self.whole.item_count - self.most_masked, 0) + 1
        keeps_bits: cython.bint = self.draft.kind == Wanted.ALL and (
            not here.item_count or here.symbols.data[0] >= lowest
        )
        self.layouts += 1
        self.masks.layout = 0 if keeps_bits else self.layouts
        self.masks.top.free = self.masks.top.perfect = self.masks.top.passed = 0
        item: cython.int
        for item in range(here.item_count):
            passed: cython.bint = item < here.first_free
            place: cython.int = item - here.first_free + passed * here.item_count
            bit: cython.longlong = 1
            bit <<= here.symbols.data[item] - lowest if keeps_bits else place
            self.masks.symbols.data[bit % BIT_MODULUS] = here.symbols.data[item]
            if here.items.data[item].value == PERFECT:
                self.masks.top.perfect |= bit
                continue
            self.projector.codes.data[here.items.data[item].key] = bit
            if passed:
                self.masks.top.passed |= bit
            else:
                self.masks.top.free |= bit
        self.projector.mask_rows(above, here, self.masks.top.rows)
        self.masks.top.count = here.row_count
        self.masks.top.support = here.support
        self.masks.top.room = here.room
        return self.masks.start(shared)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def deepen(self, here: Projection) -> cython.int:
        """Makes the projection below another. Checking in guards the stack."""
        with cython.gil:
            here.below = Projection()
        return self.worker.check_in()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_dense(here: Projection, bits_per_held: cython.double) -> cython.bint:
    """Whether the rows hold at least one in so many of the items that are not perfect."""
    held: cython.double = 0
    item: cython.int
    for item in range(here.item_count):
        held += max(here.items.data[item].value, 0)
    return held * bits_per_held / here.support >= here.item_count - here.perfect_count
