"""Makes the projection on an item in steps, of which the search takes only those that it needs."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.draft import PERFECT
    from cython.cimports.vsop.kernel.mining.pairs import Pair, sort_pairs
    from cython.cimports.vsop.kernel.mining.projection import END
else:
    from vsop.kernel.mining._declared import END, PERFECT, Pair, Wanted
    from vsop.kernel.mining.crew import Worker
    from vsop.kernel.mining.pairs import Pairs, sort_pairs
    from vsop.kernel.mining.projection import Projection
    from vsop.kernel.store.buffers import Ints, Longs

SCANNED_PER_CELL = 0.5


class Projector:
    """The projection in hand is made `here`, from the one `above`, by whose items the scratch goes.

    Attributes:
        item: The one that the pattern has just gained.
        floor: The items up to this one do not matter.
        sources: The rows that hold the item, which are listed above from `first_holder`.
        touched: Only keeps the compiler from leaving out some reads.
        supports: All zero between uses.
        seen: The items whose support is not zero.
        codes: One more than an item's new number, or else its bit. All zero between uses.
    """

    def __init__(self, worker: Worker, kind: Wanted, least: int, items: int) -> None:
        self.worker = worker
        self.kind = kind
        self.least = least
        self.item = self.floor = END
        self.sources = Pairs()
        self.first_holder = self.touched = 0
        self.scanned_per_cell = SCANNED_PER_CELL
        self.supports = Longs(items)
        self.seen = Ints(items + 1)  # loops without jumps write one past the last
        self.codes = Longs(items)
        self.groups = Pairs()
        self.spare = Pairs(items)

    def begin(self, above: Projection, item: cython.int, here: Projection) -> int:
        """Finds a projection's items, but not its rows. Says whether it can have any pattern."""
        first: cython.Py_ssize_t = above.holders_start.data[item]
        here.row_count = above.holders_start.data[item + 1] - first
        here.support = above.items.data[item].value
        here.room = above.room - 1
        self.item = item
        self.floor = item if self.kind == Wanted.ALL else END
        self.first_holder = first
        self.worker.reserve(self.sources, here.row_count)
        # A first look at each row, in a loop without jumps, overlaps the waits for memory.
        sources: cython.pointer[Pair] = self.sources.data
        touched: cython.int = 0
        row: cython.int
        for row in range(here.row_count):
            sources[row] = above.rows.data[above.holders.data[first + row]]
            touched ^= above.cells.data[sources[row].key]
        self.touched = touched
        # Where the rows hold more cells than there are items, a look at every item costs little.
        cells: cython.double = above.cell_count
        cells *= here.row_count * self.scanned_per_cell / above.row_count
        scans: cython.bint = cells > above.item_count - self.floor
        return self.choose_items(above, self.count(above, here, scans), here)

    def count(self, above: Projection, here: Projection, scans: cython.bint) -> int:
        """Finds the items' supports, and lists all as they are met, or the frequent by a scan."""
        cells: cython.p_int = above.cells.data
        supports: cython.p_longlong = self.supports.data
        seen: cython.p_int = self.seen.data
        floor: cython.int = self.floor
        least: cython.longlong = self.least
        count: cython.Py_ssize_t = 0
        read: cython.Py_ssize_t = 0
        row: cython.int
        item: cython.int
        for row in range(here.row_count):
            source: Pair = self.sources.data[row]
            at: cython.Py_ssize_t = source.key
            item = cells[at]
            while scans and item > floor:
                supports[item] += source.value
                at += 1
                item = cells[at]
            while item > floor:
                seen[count] = item
                count += supports[item] == 0
                supports[item] += source.value
                at += 1
                item = cells[at]
            read += at + 1 - source.key
        if scans:
            for item in range(floor + 1, above.item_count):
                seen[count] = item
                is_frequent: cython.int = supports[item] >= least
                supports[item] *= is_frequent
                count += is_frequent
        here.cell_count = read
        self.worker.spend(read + 16)
        return count

    def choose_items(self, above: Projection, seen: cython.int, here: Projection) -> int:
        """Keeps the frequent items, and the perfect ones that the draft has yet to get."""
        self.worker.reserve(here.items, seen + above.perfect_count)
        items: cython.pointer[Pair] = here.items.data
        count: cython.int = 0
        covered: cython.bint = False
        at: cython.int
        for at in range(seen):
            item: cython.int = self.seen.data[at]
            support: cython.longlong = self.supports.data[item]
            self.supports.data[item] = 0
            items[count].key, items[count].value = item, support
            count += (support >= self.least) & (item != self.item)
            covered |= (support == here.support) & (item < self.item)
        if covered:
            return False
        # Where perfect items are optional, the longest pattern must have room for them all.
        if self.kind != Wanted.ALL or here.room >= count:
            for at in range(count):
                if items[at].value == here.support:
                    items[at].value = PERFECT
                    here.room -= self.kind != Wanted.ALL
        for at in range(above.perfect_count - 1, -1, -1):
            if above.perfect.data[at] < self.item:
                break
            items[count].key, items[count].value = above.perfect.data[at], PERFECT
            count += 1
        here.item_count = count
        sort_pairs(here.items, self.spare, 0, count, -1)
        self.number_items(above, here)
        return here.room >= 0

    def number_items(self, above: Projection, here: Projection) -> int:
        """Fills in what follows from a projection's sorted items."""
        self.worker.reserve(here.symbols, here.item_count)
        self.worker.reserve(here.perfect, here.item_count)
        here.first_free = here.perfect_count = 0
        item: cython.int
        for item in range(here.item_count):
            here.symbols.data[item] = above.symbols.data[here.items.data[item].key]
            here.first_free += here.items.data[item].key < self.item
            here.perfect.data[here.perfect_count] = item
            here.perfect_count += here.items.data[item].value == PERFECT
        return 0

    def drop_harmless(self, above: Projection, here: Projection) -> int:
        """Drops the passed items that cannot become perfect. The others must fit in a mask.

        Rows with the same free items are never parted, so only the items of them all count.
        """
        item: cython.int
        for item in range(here.first_free, here.item_count):
            bit: cython.longlong = 1
            self.codes.data[here.items.data[item].key] = bit << (item - here.first_free)
        floor: cython.int = self.floor
        self.floor = self.item
        self.mask_rows(above, here, self.groups)
        self.floor = floor
        groups: cython.pointer[Pair] = self.groups.data
        row: cython.int
        for row in range(here.row_count):
            groups[row].value = row
        self.worker.reserve(self.spare, here.row_count)
        sort_pairs(self.groups, self.spare, 0, here.row_count, -1)
        # Count the passed items that are common to each group.
        for item in range(here.first_free):
            self.codes.data[here.items.data[item].key] = 1
        common: cython.p_int = self.seen.data
        supports: cython.p_longlong = self.supports.data
        count: cython.int = 0
        weight: cython.longlong = 0
        at: cython.int
        for row in range(here.row_count):
            source: Pair = self.sources.data[groups[row].value]
            if not weight:
                count = _coded(common, self.codes.data, above.cells.data, source.key)
            elif count:
                count = _intersect(common, count, above.cells.data, source.key)
            weight += source.value
            if row + 1 == here.row_count or groups[row + 1].key != groups[row].key:
                for at in range(count):
                    supports[common[at]] += weight
                weight = 0
        self.clear_codes(here)
        count = 0
        for item in range(here.item_count):
            at = here.items.data[item].key
            here.items.data[count] = here.items.data[item]
            count += (item >= here.first_free) | (supports[at] >= self.least)
            supports[at] = 0
        here.item_count = count
        return self.number_items(above, here)

    def copy_rows(self, above: Projection, here: Projection) -> int:
        """Gives a projection its rows, which are no longer than those that `count` has read."""
        self.worker.reserve(here.rows, here.row_count)
        self.worker.reserve(here.origins, here.row_count)
        self.worker.reserve(here.cells, here.cell_count)
        codes: cython.p_longlong = self.codes.data
        item: cython.int
        for item in range(here.item_count):
            if here.items.data[item].value != PERFECT:
                codes[here.items.data[item].key] = item + 1
        cells: cython.p_int = above.cells.data
        copies: cython.p_int = here.cells.data
        floor: cython.int = self.floor
        filled: cython.Py_ssize_t = 0
        row: cython.int
        for row in range(here.row_count):
            holder: cython.int = above.holders.data[self.first_holder + row]
            here.rows.data[row].key = filled
            here.rows.data[row].value = self.sources.data[row].value
            here.origins.data[row] = above.origins.data[holder]
            at: cython.Py_ssize_t = self.sources.data[row].key
            while cells[at] > floor:
                code: cython.int = codes[cells[at]]
                copies[filled] = code - 1
                filled += code != 0
                at += 1
            copies[filled] = END
            filled += 1
        here.cell_count = filled
        self.clear_codes(here)
        return 0

    def mask_rows(self, above: Projection, here: Projection, masks: Pairs) -> int:
        """Writes a projection's rows as masks of the bits in `codes`, with their weights."""
        self.worker.reserve(masks, here.row_count)
        cells: cython.p_int = above.cells.data
        codes: cython.p_longlong = self.codes.data
        floor: cython.int = self.floor
        row: cython.int
        for row in range(here.row_count):
            source: Pair = self.sources.data[row]
            at: cython.Py_ssize_t = source.key
            mask: cython.longlong = 0
            while cells[at] > floor:
                mask |= codes[cells[at]]
                at += 1
            masks.data[row].key, masks.data[row].value = mask, source.value
        self.clear_codes(here)
        return 0

    def clear_codes(self, here: Projection) -> None:
        """Zeroes the codes of a projection's items."""
        item: cython.int
        for item in range(here.item_count):
            self.codes.data[here.items.data[item].key] = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _coded(
    items: cython.p_int, codes: cython.p_longlong, cells: cython.p_int, at: cython.Py_ssize_t
) -> cython.int:
    """Lists the items of a row that have a code, and says how many."""
    count: cython.int = 0
    while cells[at] != END:
        items[count] = cells[at]
        count += codes[cells[at]] != 0
        at += 1
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _intersect(
    items: cython.p_int, count: cython.int, cells: cython.p_int, at: cython.Py_ssize_t
) -> cython.int:
    """Keeps those of some falling items that a row holds, and says how many."""
    kept: cython.int = 0
    place: cython.int
    for place in range(count):
        item: cython.int = items[place]
        while cells[at] > item:
            at += 1
        items[kept] = item
        kept += cells[at] == item
    return kept
