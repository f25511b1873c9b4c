"""Finds the terms near a record: by a walk of the diagram, or in an index once that pays."""

from __future__ import annotations

import weakref
from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.kernel.near import bitmap_index, term_list, walk
from vsop.limits import MAX_ANSWER_ITEMS, MAX_ANSWERS, default_memory
from vsop.recommendation.changes import Names, given_cost

if TYPE_CHECKING:
    from decimal import Decimal

    from vsop.kernel.store.buffers import Ints

_INDEX_BYTES_PER_ITEM = 16
_TERMS_A_STEP = 300  # that the index scans in the time in which a walk meets one node
_INDEX_SHARE = 0.25  # of its cost that walks may waste before it is built
_FEW_EDITS = 7  # up to which `top` tries one more edit at a time
_FEW_TERMS = 4096  # listing so many is quicker than choosing among them on the diagram
_FEW_ALLOWED = 32  # a walk that may add only so many items is quicker than a scan of the index


class Rules(NamedTuple):
    """What makes a term an answer.

    `kept` items are not deleted, and `barred` ones not added; nor are any outside `allowed`.
    """

    add: int
    delete: int
    min_weight: int = 1
    kept: Collection[str] = ()
    barred: Collection[str] = ()
    allowed: Collection[str] | None = None
    budget: Decimal | None = None

    def may_add(self, name: str) -> bool:
        """Whether an item may be added."""
        return name not in self.barred and (self.allowed is None or name in self.allowed)


class Matches(NamedTuple):
    """The answers for one record, best first, as places in a listing."""

    listing: term_list.Listing
    places: Ints


class _Usage:
    """The walking that was done on one value under one symbol order, and its index."""

    def __init__(self, source: Value, rewrites: int) -> None:
        # The callback is all C, so Ctrl-C cannot leave an entry for another value of this id.
        self.source = weakref.ref(source, partial(_usages.pop, id(source)))
        self.rewrites = rewrites
        self.walks = self.steps = 0
        self.terms: int | None = None
        self.columns: bitmap_index.BitmapIndex | None = None
        self.too_large = False


_usages: dict[int, _Usage] = {}  # by the id of a live value, since hashing one reads all of it


def _usage(source: Value) -> _Usage:
    rewrites = source.universe.manager.rewrites
    usage = _usages.get(id(source))
    if usage is None or usage.rewrites != rewrites:
        usage = _usages[id(source)] = _Usage(source, rewrites)
    return usage


def build_index(source: Value) -> bool:
    """Indexes a value for `recommend` now, unless that takes over a quarter of the memory limit.

    `recommend` does so by itself once its walks of the value have cost a quarter as much.
    """
    manager = source.universe.manager
    room = (manager.store.max_memory or default_memory()) // 4 // _INDEX_BYTES_PER_ITEM
    with manager.lock:
        usage = _usage(source)
        if usage.terms is None:
            usage.terms = source.count()
        if usage.columns is None and not usage.too_large and usage.terms <= room:
            try:
                usage.columns = manager.query(
                    bitmap_index.BitmapIndex, source.root, room, usage.terms
                )
            except VsopError:
                usage.too_large = True
        return usage.columns is not None


def _index_if_due(source: Value, usage: _Usage) -> bitmap_index.BitmapIndex | None:
    if usage.columns is None and 4 * usage.steps > max(source.universe.manager.store.used, 1 << 14):
        if usage.terms is None:
            usage.terms = source.count()
        # Only what the walks took beyond as many scans of the index could have been saved.
        wasted = usage.steps - usage.walks * usage.terms // _TERMS_A_STEP
        if wasted > usage.terms * _INDEX_SHARE:
            build_index(source)
    return usage.columns


class Finder:
    """Answers any number of records from one value, under one set of rules.

    Records are in the symbols' order, so the caller holds the manager's lock from reading them to
    the last search. Past `most_steps` nodes, its walks raise `LongWalkError`.
    """

    def __init__(self, source: Value, rules: Rules, most_steps: int | None = None) -> None:
        self._source = source
        self._rules = rules
        self._universe = universe = source.universe
        self._usage = _usage(source)
        self._reach = walk.Reach(universe.numbers, *rules[:6])
        if most_steps is not None:
            self._reach.most_steps = most_steps

    def near(self, record: Names, edits: int) -> Value:
        """The answers of at most so many edits, however many they are."""
        before = self._reach.steps
        root = self._universe.manager.apply(
            walk.near, self._source.root, self._reach, self._numbers(record), edits
        )
        self._usage.walks += 1
        self._usage.steps += self._reach.steps - before
        found = Value(self._universe, root)
        budget = self._rules.budget
        return _within_budget(found, record, budget) if found and budget is not None else found

    def matches(self, record: Names, top: int | None = None) -> Matches | None:
        """All answers or the first `top`: fewest edits, then greatest weight, then most items."""
        most = self._reach.adds + min(self._reach.deletions, len(record))
        rules = self._rules
        few_allowed = rules.allowed is not None and len(rules.allowed) <= _FEW_ALLOWED
        indexable = rules.min_weight > 0 and rules.budget is None and not few_allowed
        index = _index_if_due(self._source, self._usage) if indexable else None
        found = (
            self._walked(record, most, top)
            if index is None
            else self._looked_up(index, record, most, top)
        )
        if found is not None and top is not None and found.places.size > top:
            found.places.resize(top)
        return found

    def contenders(self, record: Names, top: int, scores: Mapping[str, float]) -> Matches | None:
        """Answers among which are the `top` whose items have the highest sum of scores."""
        found = self.near(record, self._reach.adds + len(record))
        if found.count() > top + _FEW_TERMS:
            from vsop.families.best import best

            found = best(found, top, scores).value or found
        return self._listed(record, found)

    def rows(self, record: Names, found: Matches, heading: Names) -> list[tuple[Any, ...]]:
        """For each match: the heading, what is added and deleted, the result and its weight."""
        numbers, names = self._numbers(record), self._universe.names
        with self._universe.manager.lock:
            return found.listing.rows(found.places, self._reach, numbers, heading, names)

    def _numbers(self, record: Names) -> list[int]:
        return list(map(self._universe.numbers.__getitem__, record))

    def _looked_up(
        self, index: bitmap_index.BitmapIndex, record: Names, most: int, top: int | None
    ) -> Matches | None:
        def within(edits: int) -> Ints | None:
            query = self._universe.manager.query
            return query(bitmap_index.search, index, self._reach, self._numbers(record), edits)

        if top is not None:
            within = cache(within)
            most = _fewest_edits(lambda edits: getattr(within(edits), "size", 0), top, most)
        places = within(most)
        return None if places is None else Matches(index.listing, places)

    def _walked(self, record: Names, most: int, top: int | None) -> Matches | None:
        if top is None:
            found = self.near(record, most)
        else:
            within = cache(lambda edits: self.near(record, edits))
            most = _fewest_edits(lambda edits: within(edits).count(), top, most)
            found = within(most)
            if found.count() > top + _FEW_TERMS and top <= MAX_ANSWERS:
                nearer = within(most - 1)
                found = nearer + _first(found - nearer, top - nearer.count(), len(record) + most)
        return self._listed(record, found)

    def _listed(self, record: Names, found: Value) -> Matches | None:
        if not found:
            return None
        check_answers(found.count())
        query, numbers = self._universe.manager.query, self._numbers(record)
        return Matches(
            *query(term_list.compared, found.root, self._reach, numbers, MAX_ANSWER_ITEMS)
        )


def check_answers(count: int) -> None:
    """Refuses more answers than a table may hold."""
    if count > MAX_ANSWERS:
        raise VsopError(
            f"there are more than the limit of {MAX_ANSWERS:,} answers",
            "ask for the best with top, or lower add and del",
        )


def _fewest_edits(count: Callable[[int], int], wanted: int, most: int) -> int:
    """The least number of edits that gives enough answers, or else `most`."""
    too_few, edits = 0, 1
    while edits < most and count(edits) < wanted:
        if edits == _FEW_EDITS and count(most) < wanted:
            return most
        too_few, edits = edits, edits + 1 + edits // (_FEW_EDITS + 1)
    return bisect_left(range(min(edits, most)), wanted, min(too_few + 1, most), key=count)


def _first(terms: Value, wanted: int, longest: int) -> Value:
    """So many terms: the heaviest, of those the longest, and of those the first in print order."""
    weights = sorted(set(terms.diagram().weights().values()), reverse=True)
    last = bisect_left(weights, wanted, key=lambda weight: terms.where_weight(">=", weight).count())
    chosen, tied = terms.where_weight(">", weights[last]), terms.where_weight("==", weights[last])
    size = longest
    while (missing := wanted - chosen.count()) > 0:
        chosen += terms.universe.from_sets(
            dict(islice(tied.where_size("==", size).ordered_terms(), missing))
        )
        size -= 1
    return chosen


def _within_budget(found: Value, record: Names, budget: Decimal) -> Value:
    from vsop.algebra.decimals import exact_sum

    universe = found.universe
    for name in found.support():
        if name not in record:
            given_cost(universe, name)
    for name in record:
        if name not in universe.costs and found.offset(name):
            given_cost(universe, name)
    return found.where_cost("<=", exact_sum([budget, *map(universe.cost, record)]))
