"""Keeps the terms whose cost stands in some relation to a bound.

Below a node, the answer depends on the budget that is left, and stays the same over whole intervals
of budgets. `_IntervalSearch` finds just the intervals that it needs, one at a time, with integers
of any size. `_StepSweep` finds all that may be needed, by merging sorted arrays, at a far lower
price each.
"""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

import cython

from vsop.errors import MemoryLimitError
from vsop.kernel.ops.k_best import BestTerms
from vsop.kernel.store.store import NODE_BYTES
from vsop.limits import default_memory

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.measures import Numbers
    from cython.cimports.vsop.kernel.ops.termwise import Outcome
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.ops.measures import Numbers
    from vsop.kernel.ops.termwise import Outcome
    from vsop.kernel.store.buffers import Ints, Longs, Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store

FAR = cython.declare(cython.longlong, 1 << 61)
MANY = cython.declare(cython.longlong, 1 << 30)
RUN_LENGTH = 256
NODES_PER_INTERVAL = 6  # the memory that `_IntervalSearch` takes for one, in nodes
MOST_WASTE = 16  # the sweep may make this many steps for each that can be of use
TRIAL_SHARE = 256  # the search first gets this fraction of the sweep's steps


@cython.final
@cython.cclass
class _Problem:
    """A diagram, its symbols' costs, and the range of costs below each node."""

    store: Store
    diagram: Diagram
    relation: cython.int
    costs: Numbers
    least: Numbers
    negated_most: Numbers
    room: cython.longlong  # how many steps fit in memory
    slack: cython.int  # 1 if a cost that equals the budget fares as a lower one does

    def __init__(self, store: Store, diagram: Diagram, relation: int, costs: Any) -> None:
        self.store = store
        self.diagram = diagram
        self.relation = relation
        self.room = min((store.max_memory or default_memory()) // NODE_BYTES, FAR)
        self.slack = bool(relation & Outcome.EQUAL) == bool(relation & Outcome.LESS)
        self.costs = Numbers(store.levels.size)
        for symbol, cost in costs.items():
            self.costs.put(symbol, cost)
        negated = {symbol: -cost for symbol, cost in costs.items()}
        self.least = BestTerms(store, diagram, None, costs, False).least
        self.negated_most = BestTerms(store, diagram, None, negated, False).least

    @cython.cfunc
    @cython.exceptval(check=False)
    def whole(self, index: cython.int, outcome: cython.int) -> cython.int:
        """The answer for a node all of whose costs compare with the budget in this way."""
        return self.diagram.nodes[index].next if self.relation & outcome else ZERO


def _too_many_budgets(store: Store) -> MemoryLimitError:
    hint = "costs with fewer digits, or a tighter bound, need less; or raise --max-memory"
    return MemoryLimitError(store.limit_error().message, hint)


class _ExhaustedError(Exception):
    """The search has made as many intervals as it may."""


@cython.final
@cython.cclass
class _Intervals:
    """Disjoint intervals with their answers, sorted, in runs that are short enough to insert in."""

    borders: list[Any]  # the first start of each run but the first
    starts: list[list[Any]]
    entries: list[list[Any]]  # (start, end, answer)

    def __init__(self) -> None:
        self.borders, self.starts, self.entries = [], [[]], [[]]

    @cython.cfunc
    def find(self, budget: Any) -> Any:
        run: cython.Py_ssize_t = bisect_right(self.borders, budget) if self.borders else 0
        place: cython.Py_ssize_t = bisect_right(self.starts[run], budget)
        entry = self.entries[run][place - 1] if place else None
        return entry if place and budget <= entry[1] else None  # type: ignore[index]

    @cython.cfunc
    def add(self, entry: Any) -> None:
        run: cython.Py_ssize_t = bisect_right(self.borders, entry[0]) if self.borders else 0
        place: cython.Py_ssize_t = bisect_right(self.starts[run], entry[0])
        self.starts[run].insert(place, entry[0])
        self.entries[run].insert(place, entry)
        if len(self.starts[run]) == 2 * RUN_LENGTH:
            self.borders.insert(run, self.starts[run][RUN_LENGTH])
            for runs in (self.starts, self.entries):
                runs[run : run + 1] = runs[run][:RUN_LENGTH], runs[run][RUN_LENGTH:]


@cython.final
@cython.cclass
class _IntervalSearch:
    """Depth first, remembering each answer with the interval of budgets for which it holds."""

    problem: _Problem
    allowance: cython.longlong
    known: dict[int, Any]  # by node
    far: Any  # beyond every budget
    start: Any  # the interval of the last answer, both ends included
    end: Any

    def __init__(self, problem: _Problem, far: Any, allowance: int) -> None:
        self.problem = problem
        self.allowance = allowance
        self.known = {}
        self.far = far

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def answer(self, index: cython.int, budget: Any) -> cython.int:
        problem: _Problem = self.problem
        least = problem.least.get(index)
        if budget < least:
            self.start, self.end = -self.far, least - 1
            return problem.whole(index, Outcome.GREATER)
        ample = 1 - problem.slack - problem.negated_most.get(index)
        if budget >= ample:
            self.start, self.end = ample, self.far
            return problem.whole(index, Outcome.LESS)
        x: Node = problem.diagram.nodes[index]
        if x.symbol == LEAF:
            self.start = self.end = budget
            return problem.whole(index, Outcome.EQUAL)
        if index not in self.known:
            self.known[index] = _Intervals()
        known: _Intervals = self.known[index]
        entry = known.find(budget)
        if entry is not None:
            self.start, self.end, found = entry
            return int(found)
        problem.store.step()
        self.allowance -= 1
        if self.allowance < 0:
            raise _ExhaustedError
        cost = problem.costs.get(x.symbol)
        high: cython.int = self.answer(x.high, budget - cost)
        start, end = self.start + cost, self.end + cost
        low: cython.int = ZERO
        if x.low != ZERO:
            low = self.answer(x.low, budget)
            start, end = max(start, self.start), min(end, self.end)
        result: cython.int = problem.store.node(x.symbol, low, high)
        known.add((start, end, result))
        self.start, self.end = start, end
        return result


@cython.final
@cython.cclass
class _StepSweep:
    """Bottom up, each node's answer as a step function, over the budgets that can reach it."""

    problem: _Problem
    lowest: Longs  # by node: the range of those budgets; if there are none, lowest > highest
    highest: Longs
    first: Longs  # by node: where its steps begin in `starts` and `answers`
    starts: Longs  # the first of a node's steps reaches down, and the last up, without end
    answers: Ints
    steps: cython.longlong  # about this many will be made: an estimate, and no bound
    wanted: cython.longlong  # and about this many of them are of use

    def __init__(self, problem: _Problem, budget: int) -> None:
        self.problem = problem
        diagram: Diagram = problem.diagram
        self.lowest = Longs(diagram.size)
        self.highest = Longs(diagram.size)
        paths: Ints = Ints(diagram.size)
        index: cython.int
        for index in range(diagram.size):
            self.lowest.data[index] = FAR
            self.highest.data[index] = -FAR
        self.lowest.data[diagram.root] = self.highest.data[diagram.root] = budget
        paths.data[diagram.root] = 1
        for index in range(diagram.size - 1, ONE, -1):
            problem.store.step()
            x: Node = diagram.nodes[index]
            if x.symbol != LEAF and self.open_from(index) <= self.open_to(index):
                self.reach(index, x.low, 0, paths)
                self.reach(index, x.high, problem.costs.small.data[x.symbol], paths)
        steps: Ints = Ints(diagram.size)
        self.steps = self.wanted = 0
        for index in range(ONE, diagram.size):
            x = diagram.nodes[index]
            most: cython.longlong = 2
            if x.symbol != LEAF:
                most = cython.cast(cython.longlong, steps.data[x.low]) + steps.data[x.high]
            most = min(most, max(self.open_to(index) - self.open_from(index) + 3, 0), MANY)
            steps.data[index] = most
            self.steps += most
            self.wanted += min(most, paths.data[index])

    @cython.cfunc
    @cython.exceptval(check=False)
    def open_from(self, index: cython.int) -> cython.longlong:
        """The least budget that can reach a node, and that leaves its answer open."""
        least: cython.longlong = self.problem.least.small.data[index]
        lowest: cython.longlong = self.lowest.data[index]
        return max(lowest, least)

    @cython.cfunc
    @cython.exceptval(check=False)
    def open_to(self, index: cython.int) -> cython.longlong:
        """The greatest such budget."""
        most: cython.longlong = -self.problem.negated_most.small.data[index]
        highest: cython.longlong = self.highest.data[index]
        return min(highest, most - self.problem.slack)

    @cython.cfunc
    @cython.exceptval(check=False)
    def reach(
        self, index: cython.int, child: cython.int, cost: cython.longlong, paths: Ints
    ) -> cython.void:
        self.lowest.data[child] = min(self.lowest.data[child], self.open_from(index) - cost)
        self.highest.data[child] = max(self.highest.data[child], self.open_to(index) - cost)
        count: cython.longlong = paths.data[index]
        paths.data[child] = min(count + paths.data[child], MANY)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def answer(self) -> cython.int:
        problem: _Problem = self.problem
        self.first = Longs(problem.diagram.size + 1)
        self.starts = Longs(self.steps + 2 * self.first.size)  # untouched room costs nothing
        self.answers = Ints(self.starts.size)
        self.starts.size = self.answers.size = 1
        self.first.data[ONE] = 1
        index: cython.int
        for index in range(ONE, problem.diagram.size):
            problem.store.step()
            least: cython.longlong = problem.least.small.data[index]
            ample: cython.longlong = 1 - problem.slack - problem.negated_most.small.data[index]
            if self.lowest.data[index] < least:
                self.add(index, self.lowest.data[index], problem.whole(index, Outcome.GREATER))
            if self.open_from(index) <= self.open_to(index):
                if problem.diagram.nodes[index].symbol == LEAF:
                    self.add(index, 0, problem.whole(index, Outcome.EQUAL))
                else:
                    self.merge(index)
            if self.highest.data[index] >= ample:
                self.add(index, ample, problem.whole(index, Outcome.LESS))
            self.first.data[index + 1] = self.starts.size
        return cython.cast(cython.int, self.answers.data[self.first.data[problem.diagram.root]])

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def add(self, index: cython.int, start: cython.longlong, answer: cython.int) -> cython.int:
        size: cython.Py_ssize_t = self.starts.size
        if size == self.first.data[index] or self.answers.data[size - 1] != answer:
            if size == self.starts.capacity and size > self.problem.room:
                raise _too_many_budgets(self.problem.store)
            self.starts.push(start)
            self.answers.push(answer)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def step_at(self, index: cython.int, budget: cython.longlong) -> cython.longlong:
        step: cython.longlong = self.first.data[index]
        beyond: cython.longlong = self.first.data[index + 1]
        while beyond - step > 1:
            middle: cython.longlong = (step + beyond) // 2
            if self.starts.data[middle] <= budget:
                step = middle
            else:
                beyond = middle
        return step

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def merge(self, index: cython.int) -> cython.int:
        """Makes a node's steps from those of its children."""
        store: Store = self.problem.store
        x: Node = self.problem.diagram.nodes[index]
        cost: cython.longlong = self.problem.costs.small.data[x.symbol]
        budget: cython.longlong = self.open_from(index)
        last: cython.longlong = self.open_to(index)
        low: cython.longlong = self.step_at(x.low, budget)
        high: cython.longlong = self.step_at(x.high, budget - cost)
        low_end: cython.longlong = self.first.data[x.low + 1] - 1
        high_end: cython.longlong = self.first.data[x.high + 1] - 1
        while budget <= last:
            store.step()
            made: cython.int = store.node(x.symbol, self.answers.data[low], self.answers.data[high])
            self.add(index, budget, made)
            next_low: cython.longlong = self.starts.data[low + 1] if low < low_end else FAR
            next_high: cython.longlong = FAR
            if high < high_end:
                next_high = self.starts.data[high + 1] + cost
            budget = min(next_low, next_high)
            low += next_low == budget
            high += next_high == budget
        return 0


def by_cost(store: Store, f: int, relation: int, costs: Any, bound: Any) -> int:
    """The terms whose summed integer `costs` stand in `relation` to `bound`, with their weights."""
    if f == ZERO:
        return ZERO
    problem: _Problem = _Problem(store, flatten(store, [f]), relation, costs)
    far = sum(map(abs, costs.values())) + abs(bound) + 2
    sweep: _StepSweep
    sweeps: cython.bint = 4 * far < FAR
    if sweeps:
        sweep = _StepSweep(problem, bound)
        sweeps = sweep.steps <= min(problem.room, MOST_WASTE * sweep.wanted)
    allowance = sweep.steps // TRIAL_SHARE if sweeps else problem.room // NODES_PER_INTERVAL
    search: _IntervalSearch = _IntervalSearch(problem, 2 * far, allowance)
    try:
        return search.answer(problem.diagram.root, bound)
    except _ExhaustedError:
        if not sweeps:
            raise _too_many_budgets(store) from None
    return sweep.answer()
