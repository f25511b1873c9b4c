"""The models of a formula in conjunctive normal form, by Huang and Darwiche's DPLL with a trace.

Variables are decided from the top. Unit propagation cuts off dead branches early, and branches
that leave the same formula share one node. Variable `v`, counted from 0, has the literals `2 v`,
for false, and `2 v + 1`, for true.
"""

from __future__ import annotations

from collections.abc import Sequence

import cython

from vsop.errors import MemoryLimitError
from vsop.limits import default_memory

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints
    from cython.cimports.vsop.kernel.store.store import ONE, ZERO, Store
else:
    from vsop.kernel.store.buffers import Ints
    from vsop.kernel.store.store import ONE, ZERO, Store

ENTRY_BYTES = 130  # of one remembered formula, beside its key


class OutOfPatienceError(Exception):
    """The search has met as many formulas as it may."""


@cython.final
@cython.cclass
class _Lists:
    """Lists of integers, laid end to end: list `n` runs from `first[n]` to `first[n + 1]`."""

    first: Ints
    items: Ints

    def __init__(self, lists: Sequence[Sequence[int]]) -> None:
        self.first, self.items = Ints(1), Ints()
        for items in lists:
            for item in items:
                self.items.push(item)
            self.first.push(self.items.size)


@cython.final
@cython.cclass
class _Solver:
    """A formula under a partial assignment."""

    store: Store
    symbols: Ints  # by variable
    literals: _Lists  # by clause
    clauses: _Lists  # by literal: those that hold it
    ending: _Lists  # by variable: the clauses of three or more literals whose last it is
    farthest: Ints  # by variable: the last that shares a clause with it
    true: Ints  # by literal
    satisfied: Ints  # by clause: how many of its literals are true
    falsified: Ints  # and how many are false
    trail: Ints  # the true literals, oldest first
    counted: cython.int  # how many of those the clauses have counted
    key: Ints
    known: dict[bytes, int]
    room: cython.longlong
    patience: cython.Py_ssize_t

    def __init__(self, store: Store, symbols: Sequence[int], clauses: list[list[int]]) -> None:
        self.store = store
        self.symbols, self.farthest = Ints(), Ints(len(symbols))
        for symbol in symbols:
            self.symbols.push(symbol)
        holding: list[list[int]] = [[] for _ in range(2 * len(symbols))]
        ending: list[list[int]] = [[] for _ in symbols]
        literal: cython.int
        for number, clause in enumerate(clauses):
            store.step()
            last: cython.int = max(clause) // 2
            if len(clause) > 2:
                ending[last].append(number)
            for literal in clause:
                holding[literal].append(number)
                self.farthest.data[literal // 2] = max(self.farthest.data[literal // 2], last)
        self.literals, self.clauses, self.ending = _Lists(clauses), _Lists(holding), _Lists(ending)
        self.true, self.trail, self.key = Ints(2 * len(symbols)), Ints(), Ints()
        self.satisfied, self.falsified = Ints(len(clauses)), Ints(len(clauses))
        self.counted = 0
        self.known = {}
        self.room = (store.max_memory or default_memory()) // 2  # the rest is for the nodes

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def assume(self, literal: cython.int) -> cython.int:
        """Makes a literal true, and all that it forces; gives 0 if they contradict the formula."""
        if self.true.data[literal] or self.true.data[literal ^ 1]:
            return cython.cast(cython.int, self.true.data[literal])
        self.true.data[literal] = 1
        self.trail.push(literal)
        possible: cython.bint = True
        index: cython.int
        while possible and self.counted < self.trail.size:
            literal = self.trail.data[self.counted]
            self.counted += 1
            self.tally(literal, 1)
            first: cython.p_int = self.clauses.first.data
            for index in range(first[literal ^ 1], first[(literal ^ 1) + 1]):
                clause: cython.int = self.clauses.items.data[index]
                if possible and not self.satisfied.data[clause]:
                    possible = self.force(clause)
        return possible

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def force(self, clause: cython.int) -> cython.bint:
        """If a clause has only one literal left, makes that true. False if it has none."""
        start: cython.int = self.literals.first.data[clause]
        end: cython.int = self.literals.first.data[clause + 1]
        if end - start - self.falsified.data[clause] > 1:
            return True
        index: cython.int
        for index in range(start, end):
            literal: cython.int = self.literals.items.data[index]
            if not self.true.data[literal ^ 1]:
                if not self.true.data[literal]:
                    self.true.data[literal] = 1
                    self.trail.push(literal)
                return True
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def tally(self, literal: cython.int, change: cython.int) -> cython.void:
        """Counts a true literal into its clauses and those of its negation, or out of them."""
        first: cython.p_int = self.clauses.first.data
        index: cython.int
        for index in range(first[literal], first[literal + 1]):
            self.satisfied.data[self.clauses.items.data[index]] += change
        for index in range(first[literal ^ 1], first[(literal ^ 1) + 1]):
            self.falsified.data[self.clauses.items.data[index]] += change

    @cython.cfunc
    @cython.exceptval(check=False)
    def retract(self, kept: cython.int) -> cython.void:
        """Takes back all but the first literals of the trail."""
        while self.trail.size > kept:
            self.trail.size -= 1
            literal: cython.int = self.trail.data[self.trail.size]
            self.true.data[literal] = 0
            if self.trail.size < self.counted:
                self.tally(literal, -1)
        self.counted = kept

    @cython.cfunc
    def remainder(self, variable: cython.int, reach: cython.int) -> bytes:
        """What tells apart the formulas that can be left at a variable.

        That is the literals forced below it, and the clauses that have lost a literal and are not
        yet satisfied. No assignment so far has touched anything beyond the variable `reach`.
        """
        self.key.size = 0
        self.key.push(variable)
        index: cython.int
        below: cython.int
        self.store.countdown -= max(reach - variable, 0) // 8
        for below in range(variable, reach + 1):
            if self.true.data[2 * below] or self.true.data[2 * below + 1]:
                self.key.push(2 * below + self.true.data[2 * below + 1])
            for index in range(self.ending.first.data[below], self.ending.first.data[below + 1]):
                clause: cython.int = self.ending.items.data[index]
                if self.falsified.data[clause] and not self.satisfied.data[clause]:
                    self.key.push(-1 - clause)
        return bytes(self.key.memory[: 4 * self.key.size])

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def models(self, variable: cython.int, reach: cython.int) -> cython.int:
        """The sets of true variables, from this one down, that complete the assignment."""
        if variable == self.symbols.size:
            return ONE
        self.store.step()
        symbol: cython.int = self.symbols.data[variable]
        if self.true.data[2 * variable]:
            return self.models(variable + 1, reach)
        if self.true.data[2 * variable + 1]:
            return self.store.node(symbol, ZERO, self.models(variable + 1, reach))
        key = self.remainder(variable, reach)
        found = self.known.get(key)
        if found is None:
            low: cython.int = self.branch(2 * variable, reach)
            high: cython.int = self.branch(2 * variable + 1, reach)
            found = self.known[key] = self.store.node(symbol, low, high)
            self.room -= ENTRY_BYTES + len(key)
            if len(self.known) == self.patience:
                raise OutOfPatienceError
            if self.room < 0:
                hint = "the formula's variables are too entangled; or raise --max-memory"
                raise MemoryLimitError(self.store.limit_error().message, hint)
        return cython.cast(cython.int, found)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def branch(self, literal: cython.int, reach: cython.int) -> cython.int:
        """The models below a variable, given one of its literals."""
        kept: cython.int = self.trail.size
        result: cython.int = ZERO
        index: cython.int
        if self.assume(literal):
            for index in range(kept, self.trail.size):
                reach = max(reach, self.farthest.data[self.trail.data[index] // 2])
            result = self.models(literal // 2 + 1, reach)
        self.retract(kept)
        return result


def models(store: Store, symbols: Sequence[int], clauses: list[list[int]], patience: int) -> int:
    """The sets of `symbols`, given top first, that satisfy all clauses of different literals.

    Unless `patience` is 0, it gives up on meeting so many different formulas.
    """
    if not all(clauses):
        return ZERO
    solver: _Solver = _Solver(store, symbols, clauses)
    solver.patience = patience
    for clause in clauses:
        if len(clause) == 1 and not solver.assume(clause[0]):
            return ZERO
    # What the unit clauses force is the same in every branch, so it tells none apart.
    return solver.models(0, -1)
