"""Association rules, drawn from a family of patterns that are weighted by their counts.

A rule splits a pattern into a left and a right side. The search starts with the whole pattern on
the left, and moves items to the right one at a time. That can only lower the confidence, so it
stops at the first rule that is too weak (Agrawal and Srikant, 1994).
"""

from __future__ import annotations

import heapq
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import cython

from vsop.kernel.mining.rule_measures import FALLING, MEASURES

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.pairs import Pairs
    from cython.cimports.vsop.kernel.mining.row_order import falling_order
    from cython.cimports.vsop.kernel.mining.rule_measures import RuleMeasures
    from cython.cimports.vsop.kernel.mining.rule_rows import RuleRows
    from cython.cimports.vsop.kernel.mining.set_tree import SetTree
    from cython.cimports.vsop.kernel.mining.top_rows import Shortlist
    from cython.cimports.vsop.kernel.store.buffers import Floats, Ints
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, Store
else:
    from vsop.kernel.mining.pairs import Pairs
    from vsop.kernel.mining.row_order import falling_order
    from vsop.kernel.mining.rule_measures import RuleMeasures
    from vsop.kernel.mining.rule_rows import RuleRows
    from vsop.kernel.mining.set_tree import SetTree
    from vsop.kernel.mining.top_rows import Shortlist
    from vsop.kernel.store.buffers import Floats, Ints
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, Store

INFINITY = cython.declare(cython.double, float("inf"))
# The columns of a kept rule. Of rules that tie in the first three, the earliest is the best.
SCORE = cython.declare(cython.int, 0)
CONFIDENCE = cython.declare(cython.int, 1)
RANK = cython.declare(cython.int, 2)
EARLINESS = cython.declare(cython.int, 3)
LEFT = cython.declare(cython.int, 4)
RIGHT = cython.declare(cython.int, 5)
# What a question says of an item, as bits.
GIVEN = cython.declare(cython.int, 1)
MAY_FOLLOW = cython.declare(cython.int, 2)
CONTAINED = cython.declare(cython.int, 4)


class RuleQuestion(NamedTuple):
    """Which rules are wanted. Items are symbols' numbers, and measures are places in `MEASURES`."""

    confidence: tuple[int, int]  # the least, as a fraction
    floors: Mapping[int, float]  # the least of other measures
    by: int
    min_size: int
    max_then: int
    given: Sequence[int] | None  # the left side holds one of these
    then: Sequence[int] | None  # the right side is among these
    containing: Sequence[Sequence[int]]  # sets of rivals, of each of which the rule holds one
    nonredundant: bool


def find_rules(
    store: Store,
    patterns: int,
    question: RuleQuestion,
    top: int | None,
    most: int,
    labels: Any,
    kinds: list[int],
) -> tuple[int, list[tuple[Any, ...]]]:
    """A count, and the `top` best rules by a measure, then by confidence, then by their count.

    `patterns` must hold every subset of each of its terms. A rule comes as the `labels` of each
    side's symbols, its count, and the measures of some `kinds`. Without `top`, none come if there
    are over `most`; the count says how many, and stops at ten times that.
    """
    search: _RuleSearch = _RuleSearch(store, patterns)
    search.ask(question)
    if top is not None:
        search.run(top, 1 << 62 if top else 0)
    elif search.run(most + 1, most + 1) > most:
        return search.run(0, 10 * most), []
    return search.found, search.listed(labels, kinds)


@cython.final
@cython.cclass
class _RuleSearch:
    """A pattern, or a side of a rule, is a node of `tree`, whose items are levels of symbols."""

    store: Store
    tree: SetTree
    rank: Ints  # by pattern: the place of its count in `measures.counts`
    measures: RuleMeasures
    symbol_at: dict[int, int]  # by level
    # The question.
    most_left: Ints  # by a rule's rank: the greatest that its left side may have
    floors: Floats  # by measure
    bounded: Ints  # the measures that have a floor
    by: cython.int
    can_prune: cython.bint  # whether a rule's score bounds those of the rules that come from it
    min_size: cython.int
    max_then: cython.int
    roles: Ints  # by level, from the top one
    top_level: cython.int
    contained: cython.int
    nonredundant: cython.bint
    # The pattern in hand.
    items: Ints
    on_right: Ints  # by place in `items`
    # The best rules so far, and what another must beat.
    found: cython.longlong
    kept: Shortlist
    kept_exactly: list[Any]  # in its place, where measures are fractions
    worst_score: cython.double
    worst_confidence: cython.double
    worst_rank: cython.int

    def __init__(self, store: Store, patterns: int) -> None:
        self.store = store
        diagram: Diagram = flatten(store, [patterns])
        weights = diagram.weights()
        counts = sorted({weights[leaf] for leaf in weights if leaf})
        self.measures = RuleMeasures(counts)
        self.symbol_at = {store.level[symbol]: symbol for symbol in diagram.symbols()}
        leaf_ranks: Ints = Ints(diagram.size)
        for leaf, weight in weights.items():
            leaf_ranks.data[leaf] = bisect_right(counts, weight) - 1
        self.tree = SetTree()
        self.rank = Ints()
        self.rank.push(diagram.root)  # until its turn, a pattern's rank is its node
        pattern: cython.int = 0
        while pattern < self.rank.size:
            store.step()
            f: cython.int = self.rank.data[pattern]
            while diagram.nodes[f].symbol != LEAF:
                self.tree.add(pattern, store.level[diagram.nodes[f].symbol])
                self.rank.push(diagram.nodes[f].high)
                f = diagram.nodes[f].low
            self.rank.data[pattern] = leaf_ranks.data[f]
            pattern += 1
        self.items = Ints()
        self.on_right = Ints(len(self.symbol_at))

    def ask(self, question: Any) -> None:
        """Takes a `RuleQuestion`."""
        over, under = question.confidence
        counts = self.measures.counts
        self.most_left = Ints()
        for count in counts:
            self.most_left.push(
                bisect_right(counts, count * under // over) - 1 if over else len(counts)
            )
        self.floors = Floats(len(MEASURES))
        self.bounded = Ints()
        for kind, floor in question.floors.items():
            self.bounded.push(kind)
            self.floors.data[kind] = floor
        self.by = question.by
        self.can_prune = question.by in FALLING and not self.measures.exact
        self.min_size, self.max_then = question.min_size, question.max_then
        self.contained = len(question.containing)
        self.nonredundant = question.nonredundant
        self.top_level = min(self.symbol_at, default=0)
        self.roles = Ints(max(self.symbol_at, default=0) - self.top_level + 1)
        self.assign(GIVEN, question.given)
        self.assign(MAY_FOLLOW, question.then)
        for rivals in question.containing:
            self.assign(CONTAINED, rivals)

    def assign(self, role: int, symbols: Sequence[int] | None) -> None:
        """Gives a role to some symbols, or to all."""
        for symbol in self.symbol_at.values() if symbols is None else symbols:
            level: cython.int = self.store.level[symbol]
            if level in self.symbol_at:
                self.roles.data[level - self.top_level] |= role

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def has_role(self, place: cython.int, role: cython.int) -> cython.bint:
        """Whether an item of the pattern in hand has a role."""
        roles: cython.int = self.roles.data[self.items.data[place] - self.top_level]
        return roles & role != 0

    def run(self, wanted: int, enough: cython.longlong) -> int:
        """Keeps the `wanted` best rules, and counts all until there are `enough`."""
        self.found = 0
        self.kept = Shortlist(RIGHT + 1, wanted)
        self.kept_exactly = []
        self.worst_score = -INFINITY
        pattern: cython.int
        place: cython.int
        for pattern in range(1, self.rank.size):
            if self.found >= enough:
                break
            self.store.step()
            if not self.has_hope(self.rank.data[pattern], self.rank.data[pattern]):
                continue  # not even with a confidence of 1
            self.tree.spell(pattern, self.items)
            given: cython.int = 0
            contained: cython.int = 0
            for place in range(self.items.size):
                given += self.has_role(place, GIVEN)
                contained += self.has_role(place, CONTAINED)
            if given and contained >= self.contained and self.items.size >= self.min_size:
                self.divide(pattern, 0, 0, 0, self.max_then, given)
        return min(self.found, enough)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def divide(
        self,
        pattern: cython.int,
        start: cython.int,
        left: cython.int,
        right: cython.int,
        room: cython.int,
        given: cython.int,
    ) -> cython.int:
        """Offers the rules that have up to `room` more items on the right, from place `start` on.

        `left` and `right` hold the items before that place. `given` counts those with that role
        which are not on the right; the last of them must stay.
        """
        tree: SetTree = self.tree
        items: cython.p_int = self.items.data
        moved: cython.int
        place: cython.int
        for moved in range(start, self.items.size if room else 0):
            still_given: cython.int = given - self.has_role(moved, GIVEN)
            if still_given and self.has_role(moved, MAY_FOLLOW):
                self.store.step()
                whole_left: cython.int = left
                for place in range(moved + 1, self.items.size):
                    whole_left = tree.child(whole_left, items[place])
                if self.has_hope(self.rank.data[pattern], self.rank.data[whole_left]):
                    whole_right: cython.int = tree.child(right, items[moved])
                    self.on_right.data[moved] = True
                    self.offer(pattern, whole_left, whole_right)
                    self.divide(pattern, moved + 1, left, whole_right, room - 1, still_given)
                    self.on_right.data[moved] = False
            left = tree.child(left, items[moved])
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def has_hope(self, both: cython.int, left: cython.int) -> cython.bint:
        """Whether a rule of these ranks, or one with less on its left, could count."""
        if left > self.most_left.data[both]:
            return False
        if not self.can_prune or self.worst_score == -INFINITY:
            return True
        # No right side is rarer than the whole pattern.
        best: cython.double = self.measures.rounded(self.by, both, left, both)
        return self.beats_worst(best, both, left)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def beats_worst(self, score: cython.double, both: cython.int, left: cython.int) -> cython.bint:
        """Whether a rule of this score and these ranks is among the best so far."""
        if score != self.worst_score:
            return score > self.worst_score
        confidence: cython.double = self.measures.confidence(both, left)
        if confidence != self.worst_confidence:
            return confidence > self.worst_confidence
        return both > self.worst_rank

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def is_redundant(
        self,
        both: cython.int,
        left: cython.int,
        place: cython.int,
        part: cython.int,
        part_rule: cython.int,
        is_less: cython.bint,
    ) -> cython.bint:
        """Whether the rule in hand, of these ranks, is no surer than one with less on its left.

        Of the items before `place`, that one has `part` on its left, and `part_rule` in all.
        `is_less` says that it has left one out.
        """
        if place == self.items.size:
            ranks: cython.p_int = self.rank.data
            return (
                is_less
                and part != 0
                and not self.measures.is_surer(both, left, ranks[part_rule], ranks[part])
            )
        self.store.step()
        item: cython.int = self.items.data[place]
        longer_rule: cython.int = self.tree.child(part_rule, item)
        if self.on_right.data[place]:
            return self.is_redundant(both, left, place + 1, part, longer_rule, is_less)
        return self.is_redundant(
            both, left, place + 1, self.tree.child(part, item), longer_rule, is_less
        ) or self.is_redundant(both, left, place + 1, part, part_rule, True)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def offer(
        self, pattern: cython.int, left_side: cython.int, right_side: cython.int
    ) -> cython.int:
        """Counts a rule that the question asks for, and keeps it if it is among the best."""
        measures: RuleMeasures = self.measures
        both: cython.int = self.rank.data[pattern]
        left: cython.int = self.rank.data[left_side]
        right: cython.int = self.rank.data[right_side]
        index: cython.int
        for index in range(self.bounded.size):
            kind: cython.int = self.bounded.data[index]
            if measures.rounded(kind, both, left, right) < self.floors.data[kind]:
                return 0
        score: cython.double = 0
        if self.kept.room:
            score = measures.rounded(self.by, both, left, right)
            if score < self.worst_score or not (
                measures.exact or self.beats_worst(score, both, left)
            ):
                return 0
        if self.nonredundant and self.is_redundant(both, left, 0, 0, 0, False):
            return 0
        self.found += 1
        if self.kept.room and measures.exact:
            self.keep_exactly(both, left_side, right_side)
        elif self.kept.room:
            self.keep(score, both, left_side, right_side)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def keep(
        self, score: cython.double, both: cython.int, left_side: cython.int, right_side: cython.int
    ) -> cython.int:
        row: cython.p_double = self.kept.cells.data
        row[SCORE], row[RANK], row[EARLINESS] = score, both, -self.found
        row[CONFIDENCE] = self.measures.confidence(both, self.rank.data[left_side])
        row[LEFT], row[RIGHT] = left_side, right_side
        self.kept.admit()
        if self.kept.size == self.kept.room:
            self.worst_score = self.kept.cell(1, SCORE)
            self.worst_confidence = self.kept.cell(1, CONFIDENCE)
            self.worst_rank = self.kept_integer(1, RANK)
        return 0

    def keep_exactly(self, both: int, left_side: int, right_side: int) -> None:
        left, right = self.rank.data[left_side], self.rank.data[right_side]
        score = self.measures.fraction(self.by, both, left, right)
        confidence = self.measures.fraction(MEASURES.index("confidence"), both, left, right)
        is_full = len(self.kept_exactly) == self.kept.room
        admit = heapq.heappushpop if is_full else heapq.heappush
        admit(self.kept_exactly, (score, confidence, both, -self.found, left_side, right_side))

    @cython.cfunc
    @cython.exceptval(check=False)
    def kept_integer(self, place: cython.Py_ssize_t, column: cython.int) -> cython.int:
        return cython.cast(cython.int, self.kept.cells.data[place * self.kept.width + column])

    def listed(self, labels: Any, kinds: list[int]) -> list[tuple[Any, ...]]:
        """The rules that were kept, best first."""
        rules: RuleRows = RuleRows(self.store, max(self.kept.size, len(self.kept_exactly)))
        order: Pairs = falling_order(self.store, self.kept)
        place: cython.Py_ssize_t
        for place in range(self.kept.size):
            rules.both.data[place] = self.kept_integer(order.data[place].value, RANK)
            rules.left.data[place] = self.kept_integer(order.data[place].value, LEFT)
            rules.right.data[place] = self.kept_integer(order.data[place].value, RIGHT)
        for place, (_, _, both, _, left, right) in enumerate(sorted(self.kept_exactly)[::-1]):
            rules.both.data[place] = both
            rules.left.data[place], rules.right.data[place] = left, right
        label_at: list[Any] = [None] * self.roles.size
        for level, symbol in self.symbol_at.items():
            label_at[level - self.top_level] = labels[symbol]
        sides = rules.sides(self.tree, label_at, self.top_level)
        return rules.rows(sides, self.rank, self.measures, kinds)
