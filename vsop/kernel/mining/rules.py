"""Association rules, drawn from all the frequent patterns of a database with their counts."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.top_rows import Shortlist
    from cython.cimports.vsop.kernel.store.buffers import Floats, Ints
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, Store
else:
    from vsop.kernel.mining.top_rows import Shortlist
    from vsop.kernel.store.buffers import Floats, Ints
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, Store

MEASURES = (
    *("support", "confidence", "lift", "leverage", "conviction", "zhangs_metric", "jaccard"),
    *("certainty", "kulczynski", "if_support", "then_support"),
)
LAST_FALLING = cython.declare(cython.int, 4)  # up to it, none rises with the count of a side
INFINITY = cython.declare(cython.double, float("inf"))


@cython.cfunc
@cython.exceptval(check=False)
def measure(
    kind: cython.int,
    total: cython.double,
    both: cython.double,
    left: cython.double,
    right: cython.double,
) -> cython.double:
    """`MEASURES[kind]`, from the counts of all baskets, of a rule, and of its two sides.

    Each is one division of whole numbers, so equal ratios give equal results.
    """
    excess: cython.double = both * total - left * right
    over: cython.double = excess
    under: cython.double = total
    if kind == 0:
        over = both
    elif kind == 1:
        over, under = both, left
    elif kind == 2:
        over, under = both * total, left * right
    elif kind == 3:
        under = total * total
    elif kind == 4:
        if both == left:
            return INFINITY
        over, under = left * (total - right), total * (left - both)
    elif kind == 5:
        under = max(both * (total - left), left * (right - both))
    elif kind == 6:
        over, under = both, left + right - both
    elif kind == 7:
        under = left * (total - right)
    elif kind == 8:
        over, under = both * (left + right), 2 * left * right
    else:
        over = left if kind == 9 else right
    return over / under if under else 0.0


def find_rules(
    store: Store,
    patterns: int,
    confidence: tuple[int, int],
    floors: dict[int, float],
    by: int,
    top: int | None,
    max_then: int,
    most: int,
    labels: Any,
    kinds: list[int],
) -> tuple[int, list[tuple[Any, ...]]]:
    """A count, and the `top` best rules by a measure, then by confidence, then by their count.

    A rule needs a confidence, given as a fraction, and some measures' `floors`. It comes as the
    `labels` of each side's symbols, its count, and the measures of some `kinds`. Without `top`,
    none come if there are over `most`; the count says how many, and stops at ten times that.
    """
    search: _Search = _Search(store, patterns)
    search.require(confidence, floors, by, max_then)
    if top is None:
        top = search.run(0, 10 * most)
        if top > most:
            return top, []
    search.run(top, 1 << 62 if top else 0)
    return search.found, search.listed(labels, kinds)


@cython.final
@cython.cclass
class _Search:
    """The patterns as a tree, numbered by size and then in print order, and a search over it."""

    store: Store
    symbol: Ints  # by pattern: its last symbol
    parent: Ints  # the pattern without that
    first: Ints  # the first of those whose parent it is; the next pattern's ends them
    rank: Ints  # the index of its count in `counts`, which rise
    counts: list[Any]
    amounts: Floats  # the counts, scaled alike
    most_left: Ints  # by a rule's rank: the greatest that its left side may have
    floors: Floats  # by measure
    bounded: Ints  # the measures that have a floor
    by: cython.int
    max_then: cython.int
    items: Ints  # of the pattern in hand
    size: cython.int
    found: cython.longlong
    kept: Shortlist  # score, confidence, rank, earliness, left, right
    # What a rule must beat to be among the best so far.
    worst_score: cython.double
    worst_confidence: cython.double
    worst_rank: cython.int

    def __init__(self, store: Store, patterns: int) -> None:
        self.store = store
        diagram: Diagram = flatten(store, [patterns])
        weights = diagram.weights()
        self.counts = sorted(set(weights.values()))
        ranks: Ints = Ints(diagram.size)
        for leaf, weight in weights.items():
            ranks.data[leaf] = bisect_right(self.counts, weight) - 1
        self.symbol, self.parent, self.first, self.rank = Ints(1), Ints(1), Ints(), Ints(1)
        self.rank.data[0] = diagram.root  # until its turn, a pattern's rank is its node
        while self.first.size < self.symbol.size:
            store.step()
            pattern: cython.int = self.first.size
            f: cython.int = self.rank.data[pattern]
            self.first.push(self.symbol.size)
            while diagram.nodes[f].symbol != LEAF:
                self.symbol.push(diagram.nodes[f].symbol)
                self.parent.push(pattern)
                self.rank.push(diagram.nodes[f].high)
                f = diagram.nodes[f].low
            self.rank.data[pattern] = ranks.data[f]
        self.first.push(self.symbol.size)
        total = self.counts[self.rank.data[0]]
        scale = 1 << max(total.bit_length() - 500, 0)  # products of two must fit a double
        self.amounts = Floats(len(self.counts))
        for rank, count in enumerate(self.counts):
            self.amounts.data[rank] = count / scale
        self.items = Ints(store.levels.size)

    def require(
        self, confidence: tuple[int, int], floors: dict[int, float], by: int, max_then: int
    ) -> None:
        """Says which rules are wanted. Confidence is compared exactly."""
        over, under = confidence
        self.most_left = Ints()
        for count in self.counts:
            most = count * under // over if over else max(self.counts[self.rank.data[0]], count)
            self.most_left.push(bisect_right(self.counts, most) - 1)
        self.floors = Floats(len(MEASURES))
        self.bounded = Ints()
        for kind, floor in floors.items():
            self.bounded.push(kind)
            self.floors.data[kind] = floor
        self.by = by
        self.max_then = max_then

    def run(self, wanted: int, enough: cython.longlong) -> int:
        """Keeps the `wanted` best rules, and counts all until there are `enough`."""
        self.found = 0
        self.kept = Shortlist(6, wanted)
        self.worst_score = -INFINITY if wanted else INFINITY
        self.worst_confidence, self.worst_rank = 2, 0
        pattern: cython.int
        for pattern in range(1, self.symbol.size):
            if self.found >= enough:
                break
            self.spell(pattern)
            self.divide(pattern, 0, 0, 0, self.max_then)
        return min(self.found, enough)

    @cython.cfunc
    @cython.exceptval(check=False)
    def spell(self, pattern: cython.int) -> cython.void:
        """Puts a pattern's symbols in `items`, from the bottom."""
        self.size = 0
        while pattern:
            self.items.data[self.size] = self.symbol.data[pattern]
            self.size += 1
            pattern = self.parent.data[pattern]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def extended(self, pattern: cython.int, item: cython.int) -> cython.int:
        """A pattern with one more of `items`, counted from the top."""
        level: cython.int = self.store.level[self.items.data[self.size - 1 - item]]
        start: cython.int = self.first.data[pattern]
        span: cython.int = self.first.data[pattern + 1] - start
        while span > 1:
            half: cython.int = span >> 1
            if self.store.level[self.symbol.data[start + half]] <= level:
                start += half
            span -= half
        return start

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def divide(
        self,
        pattern: cython.int,
        start: cython.int,
        left: cython.int,
        right: cython.int,
        room: cython.int,
    ) -> cython.int:
        """Moves each item from `start` on to the right side, which can only lower confidence."""
        most: cython.int = self.most_left.data[self.rank.data[pattern]]
        moved: cython.int
        item: cython.int
        for moved in range(start, self.size if room else 0):
            self.store.step()
            whole_left: cython.int = left
            for item in range(moved + 1, self.size):
                whole_left = self.extended(whole_left, item)
            if (
                whole_left
                and self.rank.data[whole_left] <= most
                and self.has_hope(pattern, whole_left)
            ):
                whole_right: cython.int = self.extended(right, moved)
                self.offer(pattern, whole_left, whole_right)
                self.divide(pattern, moved + 1, left, whole_right, room - 1)
            left = self.extended(left, moved)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def beats_worst(
        self, score: cython.double, confidence: cython.double, rank: cython.int
    ) -> cython.bint:
        """Whether such a rule is among the best so far. Of equals, the first wins."""
        if score != self.worst_score:
            return score > self.worst_score
        if confidence != self.worst_confidence:
            return confidence > self.worst_confidence
        return rank > self.worst_rank

    @cython.cfunc
    @cython.exceptval(check=False)
    def has_hope(self, pattern: cython.int, left: cython.int) -> cython.bint:
        """Whether a rule with this left side, or part of it, could be kept or must be counted."""
        if not self.kept.room or self.by > LAST_FALLING:
            return True
        rank: cython.int = self.rank.data[pattern]
        total: cython.double = self.amounts.data[self.rank.data[0]]
        both: cython.double = self.amounts.data[rank]
        a: cython.double = self.amounts.data[self.rank.data[left]]
        best: cython.double = measure(self.by, total, both, a, both)
        return self.beats_worst(best, measure(1, total, both, a, both), rank)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def offer(self, pattern: cython.int, left: cython.int, right: cython.int) -> cython.int:
        """Counts a rule, and keeps it if it may be among the best."""
        rank: cython.int = self.rank.data[pattern]
        total: cython.double = self.amounts.data[self.rank.data[0]]
        both: cython.double = self.amounts.data[rank]
        a: cython.double = self.amounts.data[self.rank.data[left]]
        b: cython.double = self.amounts.data[self.rank.data[right]]
        index: cython.int
        for index in range(self.bounded.size):
            kind: cython.int = self.bounded.data[index]
            if measure(kind, total, both, a, b) < self.floors.data[kind]:
                return 0
        self.found += 1
        score: cython.double = measure(self.by, total, both, a, b)
        confidence: cython.double = measure(1, total, both, a, b)
        if not self.beats_worst(score, confidence, rank):
            return 0
        row: cython.p_double = self.kept.cells.data
        row[0], row[1], row[2] = score, confidence, rank
        row[3], row[4], row[5] = -self.found, left, right
        self.kept.admit()
        if self.kept.size == self.kept.room:
            self.worst_score, self.worst_confidence = self.kept.cell(1, 0), self.kept.cell(1, 1)
            self.worst_rank = cython.cast(cython.int, self.kept.cell(1, 2))
        return 0

    def listed(self, labels: Any, kinds: list[int]) -> list[tuple[Any, ...]]:
        """The rules that were kept."""
        self.kept.sort(self.store)
        sides: dict[Any, tuple[Any, ...]] = {}
        rules = []
        total: cython.double = self.amounts.data[self.rank.data[0]]
        place: cython.Py_ssize_t
        for place in range(1, self.kept.size + 1):
            self.store.step()
            rank: cython.int = cython.cast(cython.int, self.kept.cell(place, 2))
            left: cython.int = cython.cast(cython.int, self.kept.cell(place, 4))
            right: cython.int = cython.cast(cython.int, self.kept.cell(place, 5))
            for side in (left, right):
                if side not in sides:
                    self.spell(side)
                    names = [labels[self.items.data[index]] for index in range(self.size)]
                    sides[side] = tuple(names[::-1])
            both: cython.double = self.amounts.data[rank]
            a: cython.double = self.amounts.data[self.rank.data[left]]
            b: cython.double = self.amounts.data[self.rank.data[right]]
            scores = [measure(kind, total, both, a, b) for kind in kinds]
            rules.append((sides[left], sides[right], self.counts[rank], *scores))
        return rules
