"""An index of a value's terms by symbol, which compares a record with 64 terms at a time.

Terms of one size lie side by side. For such a term, the number of the record's items that it lacks
settles the number that it adds. So only the record's own items are read, each as a bitmap of the
terms that hold it, and the misses are counted for all terms at once, as in the k-mismatch automaton
of Wu and Manber (1992).
"""

from __future__ import annotations

from collections.abc import Sequence

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.near.term_list import Listing
    from cython.cimports.vsop.kernel.near.walk import Reach
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs
    from cython.cimports.vsop.kernel.store.store import Store
else:
    from vsop.kernel.near.term_list import Listing
    from vsop.kernel.near.walk import Reach
    from vsop.kernel.store.buffers import Ints, Longs
    from vsop.kernel.store.store import Store

BLOCK_WORDS = 64  # of a bitmap, that are worked on, and given up, together
COMMON_FROM = 0.5  # terms for each word of a bitmap, above which a symbol gets one


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _bit(place: cython.int) -> cython.longlong:
    """The bit of a place within its word."""
    one: cython.ulonglong = 1
    if not cython.compiled and (place & 63) == 63:
        return -(one << 63)  # C wraps it by itself
    return one << (place & 63)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _lowest(word: cython.longlong) -> cython.int:
    """The place of the lowest 1 of a word that is not zero."""
    bits: cython.ulonglong = word  # negating the least signed word would overflow
    alone: cython.ulonglong = bits & (~bits + 1)
    # A binary search without branches: in which half, in which quarter of that, and so on.
    place: cython.int = 32 * ((alone >> 32) != 0)
    place += 16 * ((alone >> place) > 0xFFFF)
    part: cython.uint = alone >> place
    place += 8 * (part > 0xFF) + 4 * ((part & 0xF0F0) != 0)
    return place + 2 * ((part & 0xCCCC) != 0) + ((part & 0xAAAA) != 0)


@cython.final
@cython.cclass
class BitmapIndex:
    """For each symbol, the places in a listing of the terms that hold it.

    A common symbol has a bit for every place, and a rare one a list of places, so the memory
    follows the number of items in the terms.
    """

    listing = cython.declare(Listing, visibility="readonly")
    words: cython.Py_ssize_t
    bits: Longs
    bits_start: Longs  # by symbol; -1 for a rare one
    places: Ints
    places_start: Ints  # by symbol, and one more
    scan: _Scan  # kept for its buffers, which would take longer to make than a small search does

    def __init__(self, store: Store, f: int, most_symbols: int, terms: int) -> None:
        listing: Listing = Listing(store, f, 1, most_symbols, terms)
        self.listing = listing
        self.scan = _Scan()
        self.words = (listing.count + 63) // 64
        symbols: cython.int = store.levels.size
        filled: Ints = Ints(symbols)  # first the terms of each symbol, then its next free place
        at: cython.Py_ssize_t
        for at in range(listing.symbols.size):
            filled.data[listing.symbols.data[at]] += 1
        self.bits_start = Longs(symbols)
        self.places_start = Ints(symbols + 1)
        least_common: cython.double = COMMON_FROM * self.words
        common: cython.int = 0
        symbol: cython.int
        for symbol in range(symbols):
            is_common: cython.bint = filled.data[symbol] > least_common
            self.bits_start.data[symbol] = common * self.words if is_common else -1
            common += is_common
            start: cython.int = self.places_start.data[symbol]
            self.places_start.data[symbol + 1] = start + (0 if is_common else filled.data[symbol])
            filled.data[symbol] = start
        self.bits = Longs(common * self.words)
        self.places = Ints(self.places_start.data[symbols])
        place: cython.int
        for place in range(listing.count):
            store.step()
            term: cython.int = listing.order.data[place]
            for at in range(listing.starts.data[term], listing.starts.data[term + 1]):
                symbol = listing.symbols.data[at]
                if self.bits_start.data[symbol] >= 0:
                    self.bits.data[self.bits_start.data[symbol] + (place >> 6)] |= _bit(place)
                else:
                    self.places.data[filled.data[symbol]] = place
                    filled.data[symbol] += 1


def search(
    store: Store, columns: BitmapIndex, reach: Reach, record: Sequence[int], edits: int
) -> Ints | None:
    """The places of the terms that `walk.near` finds, if any, as `compared` orders them."""
    scan: _Scan = columns.scan
    listing: Listing = columns.listing
    length: cython.int = len(record)
    most: cython.int = min(edits, reach.adds + reach.deletions)
    start: cython.int = _first_within(listing, length + min(reach.adds, most))
    try:
        scan.begin(store, columns, reach, record)
        while start < listing.count:
            # A term that is `growth` longer and lacks d items adds growth + d: growth + 2 d edits.
            growth: cython.int = listing.size_at(start) - length
            deletions: cython.int = min(reach.deletions, reach.adds - growth, (most - growth) // 2)
            if -growth > min(deletions, length):
                break  # this size and all later ones are too short
            end: cython.int = _first_within(listing, length + growth - 1)
            scan.run(start, _first_lighter(listing, start, end, reach), growth, deletions)
            start = end
    finally:
        reach.hold(record, False)
        scan.columns = None  # type: ignore[assignment]  # a cycle would keep the index alive
    return listing.ranked(store, scan.places, scan.edits) if scan.places.size else None


@cython.cfunc
@cython.exceptval(check=False)
def _first_within(listing: Listing, size: cython.int) -> cython.int:
    """The first place whose term has at most `size` symbols."""
    low: cython.int = 0
    high: cython.int = listing.count
    while low < high:
        middle: cython.int = low + (high - low) // 2
        if listing.size_at(middle) > size:
            low = middle + 1
        else:
            high = middle
    return low


@cython.cfunc
@cython.exceptval(-1, check=False)
def _first_lighter(listing: Listing, low: cython.int, high: cython.int, reach: Reach) -> cython.int:
    """The first place, among terms of one size, whose weight is too small."""
    while low < high:
        middle: cython.int = low + (high - low) // 2
        if listing.weights[listing.ranks.data[listing.order.data[middle]]] >= reach.least:
            low = middle + 1
        else:
            high = middle
    return low


@cython.final
@cython.cclass
class _Scan:
    """One record against the columns. Plane `k` marks the terms that lack at most `k` items."""

    store: Store
    columns: BitmapIndex
    reach: Reach
    record: Ints
    cursors: Ints  # by item of the record: how far its list of places has been read
    planes: Longs  # before plane 0, a spare block, as for the bits of a rare symbol
    block: cython.int  # the words of a plane
    places: Ints
    edits: Ints

    def __init__(self) -> None:
        self.record = Ints()
        self.cursors = Ints()
        self.planes = Longs()
        self.places = Ints()
        self.edits = Ints()

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def begin(
        self, store: Store, columns: BitmapIndex, reach: Reach, record: Sequence[int]
    ) -> cython.int:
        """Takes up a record."""
        self.store = store
        self.columns = columns
        self.reach = reach
        self.record.size = self.cursors.size = self.places.size = self.edits.size = 0
        reach.hold(record, True)
        symbol: cython.int
        for symbol in record:
            self.record.push(symbol)
            self.cursors.push(columns.places_start.data[self.known(symbol)])
        self.block = BLOCK_WORDS
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def known(self, symbol: cython.int) -> cython.int:
        """A symbol that is newer than the index is in no term, like that of the leaves."""
        return symbol if symbol < self.columns.bits_start.size else 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def run(
        self, start: cython.int, end: cython.int, growth: cython.int, deletions: cython.int
    ) -> cython.int:
        """Finds the answers at some places, whose terms are `growth` longer than the record."""
        deletions = min(deletions, self.record.size)
        self.planes.resize((deletions + 2) * self.block)
        index: cython.Py_ssize_t
        while start < end:
            first: cython.int = start >> 6
            words: cython.int = min(self.block, ((end + 63) >> 6) - first)
            stop: cython.int = min(end, (first + words) << 6)
            _fill(self.plane(0), (deletions + 1) * self.block, -1)
            for index in range(self.record.size):
                self.require(index, self.column(index, start, stop, words), words, deletions)
                if index >= deletions and _is_empty(self.plane(deletions), words):
                    break
            else:
                self.collect(start, stop, words, growth, deletions)
            # A block is worth many steps, so that Ctrl-C is heard as soon.
            self.store.countdown -= min(self.record.size * deletions, 1 << 20)
            self.store.step()
            start = stop
        return 0

    @cython.cfunc
    @cython.inline
    def plane(self, lacking: cython.Py_ssize_t) -> cython.p_longlong:
        """The words of one plane."""
        return _after(self.planes, (lacking + 1) * self.block)

    @cython.cfunc
    def column(
        self, index: cython.int, start: cython.int, stop: cython.int, words: cython.int
    ) -> cython.p_longlong:
        """The bits of one item of the record, from the word that holds `start`."""
        columns: BitmapIndex = self.columns
        symbol: cython.int = self.known(self.record.data[index])
        if columns.bits_start.data[symbol] >= 0:
            return _after(columns.bits, columns.bits_start.data[symbol] + (start >> 6))
        bits: cython.p_longlong = self.plane(-1)
        _fill(bits, words, 0)
        at: cython.int = self.cursors.data[index]
        while at < columns.places_start.data[symbol + 1] and columns.places.data[at] < stop:
            place: cython.int = columns.places.data[at]
            if place >= start:
                bits[(place >> 6) - (start >> 6)] |= _bit(place)
            at += 1
        self.cursors.data[index] = at
        return bits

    @cython.cfunc
    @cython.exceptval(check=False)
    def require(
        self, index: cython.int, bits: cython.p_longlong, words: cython.int, deletions: cython.int
    ) -> cython.void:
        """Moves the terms that lack an item up one plane, or drops them if it is kept."""
        kept: cython.bint = self.reach.is_kept(self.record.data[index])
        lacking: cython.int
        word: cython.int
        # No term lacks more items than have been read, so the higher planes stay full.
        for lacking in range(deletions if kept else min(deletions, index), -1, -1):
            plane: cython.p_longlong = self.plane(lacking)
            if kept or lacking == 0:
                for word in range(words):
                    plane[word] &= bits[word]
            else:
                below: cython.p_longlong = self.plane(lacking - 1)
                for word in range(words):
                    plane[word] = (plane[word] & bits[word]) | below[word]

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def collect(
        self,
        start: cython.int,
        stop: cython.int,
        words: cython.int,
        growth: cython.int,
        deletions: cython.int,
    ) -> cython.int:
        """Notes the place and the edits of every term that is left in the last plane."""
        planes: cython.p_longlong = self.plane(0)
        last: cython.p_longlong = self.plane(deletions)
        # The words that hold a term are listed first, without a branch that would be mispredicted.
        filled: cython.p_longlong = self.plane(-1)
        count: cython.int = 0
        word: cython.int
        for word in range(words):
            filled[count] = word
            count += last[word] != 0
        found: cython.Py_ssize_t = self.places.size
        self.places.resize(found + 64 * count)
        self.edits.resize(found + 64 * count)
        index: cython.int
        lacking: cython.int
        for index in range(count):
            word = filled[index]
            left: cython.longlong = last[word]
            while left:
                place: cython.int = (start & ~63) + 64 * word + _lowest(left)
                left ^= _bit(place)
                edits: cython.int = growth
                for lacking in range(deletions):
                    edits += 2 * ((planes[lacking * self.block + word] & _bit(place)) == 0)
                if start <= place < stop and edits and not self.adds_barred(place):
                    self.places.data[found] = place
                    self.edits.data[found] = edits
                    found += 1
        self.places.size = self.edits.size = found
        self.store.countdown -= words
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def adds_barred(self, place: cython.int) -> cython.bint:
        """Whether the term at a place has a symbol that may not be added to the record."""
        if not self.reach.guarded:
            return False
        listing: Listing = self.columns.listing
        term: cython.int = listing.order.data[place]
        at: cython.int
        for at in range(listing.starts.data[term], listing.starts.data[term + 1]):
            symbol: cython.int = listing.symbols.data[at]
            if self.reach.is_barred(symbol) and not self.reach.is_held(symbol):
                return True
        return False


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _after(words: Longs, skipped: cython.Py_ssize_t) -> cython.p_longlong:
    return words.data + skipped if cython.compiled else words.data[skipped:]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_empty(words: cython.p_longlong, count: cython.int) -> cython.bint:
    word: cython.int = 0
    while word < count and not words[word]:
        word += 1
    return word == count


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fill(words: cython.p_longlong, count: cython.int, bits: cython.longlong) -> cython.void:
    word: cython.int
    for word in range(count):
        words[word] = bits
