"""Brings the workers' drafts into the store, whose order need not be theirs.

Drafts in the store's order are copied node by node. Others are listed and sorted in that order, so
that each node is made once: as masks if there are few items, and else as rows.
"""

from __future__ import annotations

import cython

from vsop.kernel.ops.from_rows import build
from vsop.kernel.ops.termwise import total

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.crew import Worker
    from cython.cimports.vsop.kernel.mining.draft import Draft
    from cython.cimports.vsop.kernel.mining.pairs import (
        BIT_MODULUS,
        MASK_BITS,
        Pairs,
        highest_bit,
        sort_pairs,
    )
    from cython.cimports.vsop.kernel.ops.terms import graft
    from cython.cimports.vsop.kernel.store.buffers import Floats, Ints, Longs, Node
    from cython.cimports.vsop.kernel.store.paths import Paths
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store, small_weight
else:
    from vsop.kernel.mining._declared import BIT_MODULUS, MASK_BITS
    from vsop.kernel.mining.crew import Worker
    from vsop.kernel.mining.draft import Draft
    from vsop.kernel.mining.pairs import Pairs, highest_bit, sort_pairs
    from vsop.kernel.ops.terms import graft
    from vsop.kernel.store.buffers import Floats, Ints, Longs, Node
    from vsop.kernel.store.paths import Paths
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store, small_weight

MOST_WORDS = 4  # of a pattern as masks


def by_copying(store: Store, drafts: list[Draft], ranked: list[int]) -> int:
    """The patterns of drafts whose symbols count through `ranked` from 1. Slow in another order."""
    return total(store, [_copy(store, draft, ranked) for draft in drafts])


def by_sorting(
    store: Store, worker: Worker, drafts: list[Draft], ranked: list[int], per_node: int
) -> int | None:
    """The same, in any order; or None if they are over `per_node` times as many as their nodes."""
    patterns = sum([_count(store, draft) for draft in drafts])
    if patterns > per_node * sum([_size(draft) for draft in drafts]):
        return None
    if len(ranked) > MOST_WORDS * MASK_BITS:
        return _from_rows(store, worker, drafts, ranked)
    sorter: _MaskSorter = _MaskSorter(store, worker, ranked, int(patterns))
    for draft in drafts:
        sorter.read(draft)
    return sorter.sort_and_build(0, sorter.count, 0)


@cython.cfunc
def _size(draft: Draft) -> cython.int:
    return draft.used


@cython.cfunc
def _count(store: Store, draft: Draft) -> cython.double:
    """How many patterns a draft has: exactly, if they are few enough to list."""
    counts: Floats = Floats(draft.used)
    index: cython.int
    for index in range(ONE, draft.used):
        store.step()
        x: Node = draft.nodes.data[index]
        counts.data[index] = 1 if x.symbol == LEAF else counts.data[x.low] + counts.data[x.high]
    return cython.cast(cython.double, counts.data[draft.root])


@cython.cfunc
@cython.exceptval(-1, check=False)
def _copy(store: Store, draft: Draft, ranked: list[int]) -> cython.int:
    """Makes a draft's nodes in the store. Each one's `next` is its copy."""
    symbols: Ints = Ints(1)
    for symbol in ranked:
        symbols.push(symbol)
    nodes: cython.pointer[Node] = draft.nodes.data
    nodes[ZERO].next = ZERO
    index: cython.int
    for index in range(ONE, draft.used):
        store.step()
        x: Node = nodes[index]
        if x.symbol == LEAF:
            nodes[index].next = store.small_leaf(small_weight(x))
        else:
            low: cython.int = nodes[x.low].next
            nodes[index].next = graft(store, symbols.data[x.symbol], low, nodes[x.high].next)
    return cython.cast(cython.int, nodes[draft.root].next)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _from_rows(store: Store, worker: Worker, drafts: list[Draft], ranked: list[int]) -> cython.int:
    codes: Ints = Ints()
    offsets: Longs = Longs(1)
    weights: Longs = Longs()
    filled: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    draft: Draft
    for draft in drafts:
        paths: Paths = Paths(draft.nodes, draft.root)
        leaf: cython.int = paths.advance()
        while leaf != ZERO:
            store.step()
            worker.reserve(codes, filled + paths.symbols.size)
            for at in range(paths.symbols.size):
                codes.data[filled + at] = paths.symbols.data[at] - 1
            filled += paths.symbols.size
            offsets.push(filled)
            weights.push(small_weight(draft.nodes.data[leaf]))
            leaf = paths.advance()
    return cython.cast(
        cython.int, build(store, ranked, offsets.view(), codes.view()[:filled], weights.view())
    )


@cython.final
@cython.cclass
class _MaskSorter:
    """Patterns as a few words each, in which the store's top symbol has the first highest bit.

    They are sorted by their first word, and those that agree in it by the next, and so on.
    """

    store: Store
    width: cython.int  # words of a pattern
    word_of: Ints  # by a draft's symbol
    bit_of: Longs
    symbols: Ints  # by word and bit
    count: cython.Py_ssize_t
    keys: Pairs  # a pattern's word in hand, and its weight; or its number, until its last word
    spare: Pairs
    rest: Longs  # for each pattern of several words: its weight, and the words after its first
    position: cython.Py_ssize_t  # of the next key to build from

    def __init__(self, store: Store, worker: Worker, ranked: list[int], patterns: int) -> None:
        self.store = store
        self.width = len(ranked) // MASK_BITS + 1
        self.word_of, self.bit_of = Ints(1), Longs(1)
        self.symbols = Ints(self.width * BIT_MODULUS)
        ordered = sorted(ranked, key=store.symbol_levels().__getitem__)
        places = {symbol: place for place, symbol in enumerate(ordered)}
        for symbol in ranked:
            word, place = divmod(places[symbol], MASK_BITS)
            bit = 1 << (MASK_BITS - 1 - place)
            self.word_of.push(word)
            self.bit_of.push(bit)
            self.symbols.data[word * BIT_MODULUS + bit % BIT_MODULUS] = symbol
        self.count = self.position = 0
        self.keys, self.spare, self.rest = Pairs(), Pairs(), Longs()
        worker.reserve(self.keys, patterns)
        worker.reserve(self.spare, patterns)
        worker.reserve(self.rest, patterns * self.width if self.width > 1 else 0)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def read(self, draft: Draft) -> cython.int:
        """Lists a draft's patterns."""
        width: cython.int = self.width
        prefixes: Longs = Longs((self.word_of.size + 1) * width)  # by length: the path's words
        paths: Paths = Paths(draft.nodes, draft.root)
        at: cython.Py_ssize_t
        word: cython.int
        leaf: cython.int = paths.advance()
        while leaf != ZERO:
            self.store.step()
            for at in range(paths.shared, paths.symbols.size):
                symbol: cython.int = paths.symbols.data[at]
                for word in range(width):
                    prefixes.data[(at + 1) * width + word] = prefixes.data[at * width + word]
                prefixes.data[(at + 1) * width + self.word_of.data[symbol]] |= self.bit_of.data[
                    symbol
                ]
            at = paths.symbols.size * width
            weight: cython.longlong = small_weight(draft.nodes.data[leaf])
            self.keys.data[self.count].key = prefixes.data[at]
            self.keys.data[self.count].value = weight if width == 1 else self.count * width
            if width > 1:
                self.rest.data[self.count * width] = weight
            for word in range(1, width):
                self.rest.data[self.count * width + word] = prefixes.data[at + word]
            self.count += 1
            leaf = paths.advance()
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def sort_and_build(
        self, start: cython.Py_ssize_t, end: cython.Py_ssize_t, word: cython.int
    ) -> cython.int:
        """The rest of some patterns that agree before a word."""
        if word == self.width:
            weight: cython.longlong = self.keys.data[start].value
            return self.store.small_leaf(weight if word == 1 else self.rest.data[weight])
        at: cython.Py_ssize_t
        for at in range(start, end if word else start):
            self.keys.data[at].key = self.rest.data[self.keys.data[at].value + word]
        sort_pairs(self.keys, self.spare, start, end, -1)
        self.position = start
        above: cython.longlong = 1
        return self.branch(end, word, 0, above << MASK_BITS)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def branch(
        self,
        end: cython.Py_ssize_t,
        word: cython.int,
        prefix: cython.longlong,
        bit: cython.longlong,
    ) -> cython.int:
        """The rest of the next keys that are a prefix and bits below `bit`, from the bottom."""
        result: cython.int = ZERO
        start: cython.Py_ssize_t = self.position
        stop: cython.Py_ssize_t = start
        while stop < end and self.keys.data[stop].key == prefix:
            stop += 1
        if stop > start:
            self.store.step()
            result = self.sort_and_build(start, stop, word + 1)
            self.position = stop
        while self.position < end and self.keys.data[self.position].key < prefix + bit:
            top: cython.longlong = highest_bit(self.keys.data[self.position].key - prefix)
            symbol: cython.int = self.symbols.data[word * BIT_MODULUS + top % BIT_MODULUS]
            result = self.store.node(symbol, result, self.branch(end, word, prefix + top, top))
        return result
