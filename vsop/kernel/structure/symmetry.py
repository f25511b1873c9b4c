"""Which symbols of a plain family can replace which others.

`q` can replace `p` if every term with `p` and without `q` is still a term once it has. That is
transitive, and `q` is then in at least as many terms; in equally many just if the two are
symmetric. Drawn terms rule out most other pairs, and each pair that is left is checked exactly.
"""

from __future__ import annotations

import cython

from vsop.kernel.ops.measures import symbol_sums
from vsop.kernel.structure.decomposition import Implied, require_few_pairs

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store

FRUITLESS_DRAWS = 4
UNCACHED_STEPS = 32  # a low edge is cheaper to follow than to look up


@cython.final
@cython.cclass
class _Buckets:
    """The places of some keys, by key: those of `key` start at `starts[key]` in `places`."""

    starts: Ints
    places: Ints

    def __init__(self, keys: Ints, count: cython.int) -> None:
        self.starts = Ints(count + 2)
        self.places = Ints(keys.size)
        index: cython.int
        for index in range(keys.size):
            self.starts.data[keys.data[index] + 2] += 1
        for index in range(count + 1):
            self.starts.data[index + 1] += self.starts.data[index]
        for index in range(keys.size):
            self.places.data[self.starts.data[keys.data[index] + 1]] = index
            self.starts.data[keys.data[index] + 1] += 1


@cython.final
@cython.cclass
class _Swaps:
    """A flat diagram that can be walked in both directions, and entered at any symbol."""

    store: Store
    diagram: Diagram
    nodes_of: _Buckets
    edges_to: _Buckets  # an edge is twice its node, and 1 more if it is the high one
    term: Ints  # the drawn term, from the top and closed by LEAF
    state: Ints  # by symbol: 1 while a candidate is in doubt
    seed: cython.longlong
    tag: cython.int
    subset_tag: cython.int
    uncached_steps: cython.int

    def __init__(self, store: Store, f: int) -> None:
        self.store = store
        self.diagram = flatten(store, [f])
        symbols: Ints = Ints(self.diagram.size)
        ends: Ints = Ints(2 * self.diagram.size)
        index: cython.int
        for index in range(ONE + 1, self.diagram.size):
            symbols.data[index] = self.diagram.nodes[index].symbol
            ends.data[2 * index] = self.diagram.nodes[index].low
            ends.data[2 * index + 1] = self.diagram.nodes[index].high
        self.nodes_of = _Buckets(symbols, store.levels.size)
        self.edges_to = _Buckets(ends, self.diagram.size)
        self.term = Ints()
        self.state = Ints(store.levels.size)
        self.seed = 1
        self.uncached_steps = UNCACHED_STEPS
        self.subset_tag = store.fresh_tag()

    @cython.cfunc
    @cython.exceptval(check=False)
    def level(self, f: cython.int) -> cython.int:
        return cython.cast(cython.int, self.store.level[self.diagram.nodes[f].symbol])

    @cython.cfunc
    @cython.exceptval(check=False)
    def random(self, count: cython.int) -> cython.int:
        """A number below `count`, from the minimal standard generator of Park and Miller."""
        self.seed = self.seed * 48271 % 0x7FFFFFFF
        return (self.seed * count) >> 31

    @cython.cfunc
    @cython.exceptval(check=False)
    def pick(self, buckets: _Buckets, key: cython.int) -> cython.int:
        start: cython.int = buckets.starts.data[key]
        start += self.random(buckets.starts.data[key + 1] - start)
        return cython.cast(cython.int, buckets.places.data[start])

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def draw(self, p: cython.int) -> cython.int:
        """Sets `term` to some term with `p`, less `p` itself."""
        term: Ints = self.term
        term.size = 0
        start: cython.int = self.pick(self.nodes_of, p)
        f: cython.int = start
        while f != self.diagram.root:
            edge: cython.int = self.pick(self.edges_to, f)
            f = edge >> 1
            if edge & 1:
                term.push(self.diagram.nodes[f].symbol)
        index: cython.int
        for index in range(term.size // 2):
            mirror: cython.int = term.size - 1 - index
            term.data[index], term.data[mirror] = term.data[mirror], term.data[index]
        f = self.diagram.nodes[start].high
        while f > ONE:
            x: Node = self.diagram.nodes[f]
            f = x.low
            if f == ZERO or self.random(2):
                term.push(x.symbol)
                f = x.high
        return term.push(LEAF)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def has_rest(self, f: cython.int, position: cython.int) -> cython.int:
        """Whether `f` has the drawn term from this position on."""
        symbol: cython.int = self.term.data[position]
        skipped: cython.int = 0
        while skipped < self.uncached_steps and self.level(f) < self.store.level[symbol]:
            f = self.diagram.nodes[f].low
            skipped += 1
        if f <= ONE or self.level(f) > self.store.level[symbol]:
            return f == ONE and symbol == LEAF
        result: cython.int = self.store.cached(self.tag, f, position)
        if result >= 0:
            return result
        x: Node = self.diagram.nodes[f]
        if x.symbol == symbol:
            result = self.has_rest(x.high, position + 1)
        else:
            result = self.has_rest(x.low, position)
        return self.store.remember(self.tag, f, position, result)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def sieve(self, p: cython.int, candidates: Ints) -> cython.int:
        """Drops the candidates that cannot replace `p` in some drawn term."""
        fruitless: cython.int = 0
        index: cython.int
        while candidates.size and fruitless < FRUITLESS_DRAWS:
            self.draw(p)
            self.tag = self.store.fresh_tag()
            for index in range(candidates.size):
                self.state.data[candidates.data[index]] = 1
            for index in range(self.term.size):
                self.state.data[self.term.data[index]] = 0
            f: cython.int = self.diagram.root
            index = 0
            while f > ONE and self.level(f) <= self.store.level[self.term.data[index]]:
                self.store.step()
                x: Node = self.diagram.nodes[f]
                f = x.low
                if x.symbol == self.term.data[index]:
                    f = x.high
                    index += 1
                elif self.state.data[x.symbol] and self.has_rest(x.high, index):
                    self.state.data[x.symbol] = 0
            kept: cython.int = 0
            for index in range(candidates.size):
                q: cython.int = candidates.data[index]
                if not self.state.data[q]:
                    candidates.data[kept] = q
                    kept += 1
                self.state.data[q] = 0
            self.store.countdown -= candidates.size // 16
            fruitless = fruitless + 1 if kept == candidates.size else 0
            candidates.size = kept
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def inside(
        self, f: cython.int, g: cython.int, symbol: cython.int, held: cython.bint
    ) -> cython.int:
        """Whether `g` has, with `symbol` toggled, each term of `f` that holds it, or lacks it.

        With `LEAF` for the symbol: whether `g` has every term of `f`.
        """
        if f == ZERO or (symbol == LEAF and (f == g or g == ZERO)):
            return f == ZERO or f == g
        x: Node = self.diagram.nodes[f]
        y: Node = self.diagram.nodes[g]
        top: cython.int = min(self.level(f), self.level(g))
        if symbol != LEAF and top >= self.store.level[symbol]:
            f, g = _branch(x, f, symbol, held), _branch(y, g, symbol, not held)
            return self.inside(f, g, LEAF, False)
        tag: cython.int = self.subset_tag if symbol == LEAF else self.tag
        result: cython.int = self.store.cached(tag, f, g)
        if result >= 0:
            return result
        s: cython.int = x.symbol if top == self.level(f) else y.symbol
        result = self.inside(_branch(x, f, s, True), _branch(y, g, s, True), symbol, held)
        if result:
            result = self.inside(_branch(x, f, s, False), _branch(y, g, s, False), symbol, held)
        return self.store.remember(tag, f, g, result)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def rises(self, f: cython.int, p: cython.int, q: cython.int) -> cython.int:
        """Whether `q`, which is above `p`, can replace it in `f`."""
        x: Node = self.diagram.nodes[f]
        if self.level(f) >= self.store.level[q]:
            return self.inside(_branch(x, f, q, False), _branch(x, f, q, True), p, True)
        result: cython.int = self.store.cached(self.tag, f, -1)
        if result >= 0:
            return result
        result = self.rises(x.high, p, q) and self.rises(x.low, p, q)
        return self.store.remember(self.tag, f, -1, result)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def replaces(self, p: cython.int, q: cython.int) -> cython.int:
        """Whether `q` can replace `p`."""
        self.tag = self.store.fresh_tag()
        if self.store.level[q] < self.store.level[p]:
            return self.rises(self.diagram.root, p, q)
        index: cython.int
        for index in range(self.nodes_of.starts.data[p], self.nodes_of.starts.data[p + 1]):
            x: Node = self.diagram.nodes[self.nodes_of.places.data[index]]
            if not self.inside(x.high, x.low, q, False):
                return 0
        return 1

    def classes(self, f: int) -> list[list[list[int]]]:
        """The classes of symmetric symbols, each from the top, in tiers by falling frequency."""
        counts = symbol_sums(self.store, f, False)
        tiers: dict[int, list[int]] = {}
        for symbol in sorted(counts, key=self.store.symbol_levels().__getitem__):
            tiers.setdefault(counts[symbol], []).append(symbol)
        return [self.split(tiers[count]) for count in sorted(tiers, reverse=True)]

    def split(self, symbols: list[int]) -> list[list[int]]:
        """The classes among symbols of equal frequency, which are given from the top."""
        free: Ints = Ints()  # a symbol gives way to LEAF once it is in a class
        for symbol in symbols:
            free.push(symbol)
        places = {symbol: place for place, symbol in enumerate(symbols)}
        candidates: Ints = Ints(free.size)
        found = []
        first: cython.int
        index: cython.int
        for first in range(free.size):
            last: cython.int = free.data[first]
            if last == LEAF:
                continue
            candidates.size = 0
            for index in range(first + 1, free.size):
                candidates.data[candidates.size] = free.data[index]
                candidates.size += free.data[index] != LEAF
            self.sieve(last, candidates)
            members = [last]
            for index in range(candidates.size):
                if self.replaces(last, candidates.data[index]):
                    last = candidates.data[index]  # the nearer two are, the less lies between
                    members.append(last)
                    free.data[cython.cast(cython.int, places[last])] = LEAF
            found.append(members)
        return found


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _branch(x: Node, f: cython.int, symbol: cython.int, held: cython.bint) -> cython.int:
    """The terms of `f`, whose node is `x`, with or without a symbol that is not below its top."""
    if x.symbol == symbol:
        return x.high if held else x.low
    return ZERO if held else f


def symmetric_classes(store: Store, f: int) -> list[list[int]]:
    """The classes of two or more symmetric symbols, each from the top, by their top symbols."""
    levels = store.symbol_levels()
    found = {levels[c[0]]: c for tier in _Swaps(store, f).classes(f) for c in tier if len(c) > 1}
    return [found[level] for level in sorted(found)]


def replacements(store: Store, f: int) -> tuple[dict[int, list[int]], dict[int, set[int]]]:
    """All classes by their top symbols, and for each the other classes that can replace it."""
    swaps: _Swaps = _Swaps(store, f)
    implied = Implied(store, f)
    classes = {}
    better: dict[int, set[int]] = {}
    pairs = 0
    commoner: Ints = Ints()
    candidates: Ints = Ints(store.levels.size)
    index: cython.int
    for tier in swaps.classes(f):
        for members in tier:
            p = members[0]
            classes[p] = members
            candidates.size = commoner.size
            for index in range(commoner.size):
                candidates.data[index] = commoner.data[index]
            swaps.sieve(p, candidates)
            certain = set(implied.by(p)) if candidates.size else set()
            found = better[p] = set()
            for index in range(candidates.size - 1, -1, -1):
                store.step()
                q = candidates.data[index]
                if q not in found and (q in certain or swaps.replaces(p, q)):
                    found.add(q)
                    found.update(better[q])
            pairs += len(members) * (len(members) - 1 + sum([len(classes[c]) for c in found]))
            require_few_pairs(pairs)
        for members in tier:
            commoner.push(members[0])
    return classes, better
