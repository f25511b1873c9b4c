"""The best sets of moves for a record under an additive score, exactly, by branch and bound.

Slots are tried in order of the most that they can gain, so the next few bound all that a branch can
still gain. A move is chosen freely only if it helps. Where it makes a pair that cannot exist, the
other slot of the pair must move next, in any way that is allowed.

First the search looks for suggestions that reach the bar, the least burden first and then the
greatest gain. If there is none, it looks for the greatest gains.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.near.choices import Choices, Lists
    from cython.cimports.vsop.kernel.near.edited_record import EditedRecord
    from cython.cimports.vsop.kernel.store.buffers import Floats, Ints
    from cython.cimports.vsop.kernel.store.store import Store
else:
    from vsop.kernel.near.choices import Choices, Lists
    from vsop.kernel.near.edited_record import EditedRecord
    from vsop.kernel.store.buffers import Floats, Ints
    from vsop.kernel.store.store import Store

INFINITE = cython.declare(cython.double, inf)


class Goal(NamedTuple):
    """What is asked for each record.

    Attributes:
        bar: What the sum of a result's weights, less one standard error, must come to.
        budget: The most that the moves may cost.
        most_trials: Of moves for one record, past which the search raises `LongSearchError`.
    """

    adds: int
    deletions: int
    top: int
    bar: float
    budget: float
    most_trials: int


class LongSearchError(Exception):
    """A record takes more trials than the goal allows."""


class UnpricedError(Exception):
    """A move that raises the score has no known cost. The arguments are its two items."""


def search(
    store: Store, choices: Choices, goal: Goal, records: Sequence[Sequence[int]]
) -> list[tuple[float, bool, list[tuple[float, tuple[int, ...]]]]]:
    """For each record: its sum of weights, whether the bar is reached, and its suggestions.

    A suggestion is a gain and some edits. A record that reaches the bar by itself has none.
    """
    searcher: _Search = _Search(store, choices, goal)
    return [searcher.answer(record) for record in records]


@cython.final
@cython.cclass
class _Search:
    store: Store
    choices: Choices
    draft: EditedRecord
    goal: Any
    budget: cython.double
    trials_left: cython.longlong
    # The slots with a move that helps: the record's own, then from `first_open` the empty ones,
    # each by falling gain. The arrays have room for every slot, and a slot comes once.
    order: Ints
    count: cython.int
    first_open: cython.int
    positions: Ints  # by slot
    gains: Floats  # by slot, the greatest
    costs: Floats  # by slot, the least
    only_swaps: Ints  # by slot: whether each move that helps adds an item
    savings: Floats  # by position: the most that one move from there on gives back to the budget
    least_burden: cython.double  # of any move
    # One pass.
    must_reach: cython.bint
    needed: cython.double  # the gain that brings the record to the bar, but for the error
    room: cython.Py_ssize_t
    found: list[Any]  # the best so far, the best first
    chosen: list[Any]  # the edits of earlier suggestions, which no later one may contain
    worst_burden: cython.double  # what a suggestion must beat to get into `found`
    worst_gain: cython.double

    def __init__(self, store: Store, choices: Choices, goal: Goal) -> None:
        self.store = store
        self.choices = choices
        self.draft = EditedRecord(choices)
        self.goal = goal
        self.budget = goal.budget
        self.order = Ints(choices.count)
        self.positions = Ints(choices.count)
        self.only_swaps = Ints(choices.count)
        self.gains = Floats(choices.count)
        self.costs = Floats(choices.count)
        self.savings = Floats(choices.count + 1)

    @cython.cfunc
    def answer(self, record: Sequence[int]) -> Any:
        """One element of what `search` returns."""
        self.store.step()
        self.draft.begin(record, self.goal.adds, self.goal.deletions)
        before: cython.double = 0
        item: cython.int
        for item in record:
            before += self.choices.weights.data[item]
        self.needed = self.goal.bar - before
        if self.reaches(0):
            return before, True, []
        self.list_slots()
        self.trials_left = self.goal.most_trials
        reaching = self.suggestions(True)
        return before, bool(reaching), reaching or self.suggestions(False)

    @cython.cfunc
    def suggestions(self, must_reach: cython.bint) -> list[Any]:
        """The best, of which none contains a better one. Another pass replaces those that do."""
        self.must_reach = must_reach
        self.chosen = []
        suggestions: list[Any] = []
        while True:
            self.room = self.goal.top - len(suggestions)
            self.found = []
            self.worst_burden = INFINITE if must_reach else 0
            self.worst_gain = 0
            self.extend(0, 0, 0, 0)
            for _, loss, _, edits in self.found:
                if not self.contains_chosen(edits):
                    self.chosen.append(frozenset(edits))
                    suggestions.append((-loss, edits))
            if len(self.found) < self.room or len(suggestions) == self.goal.top:
                return suggestions

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def list_slots(self) -> cython.int:
        """Fills `order`, and all that the bounds need to know of its slots."""
        choices: Choices = self.choices
        self.count = self.first_open = 0
        self.least_burden = INFINITE
        at: cython.Py_ssize_t
        for at in range(self.draft.length):
            self.consider(choices.slots.data[self.draft.edits.data[at] // 2])
        self.first_open = self.count
        for at in range(choices.open_slots.size):
            if not self.draft.current.data[choices.open_slots.data[at]]:
                self.consider(choices.open_slots.data[at])
        self.store.countdown -= min(choices.open_slots.size, 1 << 20)
        self.savings.data[self.count] = 0
        for at in range(self.count - 1, -1, -1):
            slot: cython.int = self.order.data[at]
            self.positions.data[slot] = at
            self.savings.data[at] = max(self.savings.data[at + 1], -self.costs.data[slot])
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def consider(self, slot: cython.int) -> cython.int:
        """Puts a slot in its place in `order`, if it has a move that helps."""
        if self.draft.settled.data[slot]:
            return 0
        choices: Choices = self.choices
        old: cython.int = self.draft.current.data[slot]
        gain: cython.double = 0
        cost: cython.double = INFINITE
        only_swaps: cython.bint = old != 0
        at: cython.int
        for at in range(choices.options.starts.data[slot], choices.options.starts.data[slot + 1]):
            new: cython.int = choices.options.members.data[at]
            if choices.helps(slot, old, new) and self.draft.may_move(slot, old, new):
                if not choices.cost(slot, old, new) < INFINITE:
                    raise UnpricedError(old, new)
                gain = max(gain, choices.gain(old, new))
                cost = min(cost, choices.cost(slot, old, new))
                only_swaps = only_swaps and new != 0
                self.least_burden = min(self.least_burden, choices.burden(slot, old, new))
        if cost == INFINITE:
            return 0
        self.gains.data[slot] = gain
        self.costs.data[slot] = cost
        self.only_swaps.data[slot] = only_swaps
        at = self.count
        while at > self.first_open and self.gains.data[self.order.data[at - 1]] < gain:
            self.order.data[at] = self.order.data[at - 1]
            at -= 1
        self.order.data[at] = slot
        self.count += 1
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def extend(
        self, first: cython.int, gain: cython.double, cost: cython.double, burden: cython.double
    ) -> cython.int:
        """Tries each slot from position `first` on as the next one to move freely."""
        at: cython.int
        start: cython.int = first if self.draft.deletions else max(first, self.first_open)
        for at in range(start, self.count if self.draft.adds else self.first_open):
            slot: cython.int = self.order.data[at]
            if self.draft.settled.data[slot] or self.costs.data[slot] > self.spare(at + 1, cost):
                continue
            if self.is_hopeless(at, gain, cost, burden):
                break  # and the later slots offer no more
            self.branch(slot, True, False, at + 1, gain, cost, burden)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def branch(
        self,
        slot: cython.int,
        helpful: cython.bint,
        unhelpful: cython.bint,
        first: cython.int,
        gain: cython.double,
        cost: cython.double,
        burden: cython.double,
    ) -> cython.int:
        """Tries the moves of a slot, of either kind or both, and goes on from position `first`."""
        choices: Choices = self.choices
        options: Lists = choices.options
        old: cython.int = self.draft.current.data[slot]
        at: cython.int
        for at in range(options.starts.data[slot], options.starts.data[slot + 1]):
            new: cython.int = options.members.data[at]
            if not (helpful if choices.helps(slot, old, new) else unhelpful):
                continue
            if self.draft.may_move(slot, old, new):
                self.draft.move(slot, old, new)
                self.visit(
                    first,
                    gain + choices.gain(old, new),
                    cost + choices.cost(slot, old, new),
                    burden + choices.burden(slot, old, new) * self.must_reach,
                )
                self.draft.take_back(slot, old, new)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def visit(
        self, first: cython.int, gain: cython.double, cost: cython.double, burden: cython.double
    ) -> cython.int:
        """Judges the draft after a move, and tries the moves that may follow."""
        self.store.step()
        self.trials_left -= 1
        if self.trials_left < 0:
            raise LongSearchError
        if self.is_hopeless(first, gain, cost, burden):
            return 0
        slot: cython.int = self.draft.clashing_slot()
        if slot:
            if self.draft.settled.data[slot]:
                return 0
            # The helpful moves of a slot that has been passed belong to an earlier branch.
            is_ahead: cython.bint = self.positions.data[slot] >= first
            return self.branch(slot, is_ahead, True, first, gain, cost, burden)
        if self.draft.has_stranded_word():
            return 0
        if cost <= self.budget and self.beats_worst(gain, burden):
            if not self.must_reach:
                self.offer(gain, burden)
            elif self.reaches(gain):
                return self.offer(gain, burden)  # any more moves would contain these
        return self.extend(first, gain, cost, burden)

    @cython.cfunc
    @cython.exceptval(check=False)
    def reaches(self, gain: cython.double) -> cython.bint:
        """Whether the draft is one standard error above the bar."""
        margin: cython.double = gain - self.needed
        return margin >= 0 and margin * margin >= self.draft.variance()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def beats_worst(self, gain: cython.double, burden: cython.double) -> cython.bint:
        """Whether a suggestion would get into `found`. In a tie the earlier one stays."""
        return burden < self.worst_burden or (
            burden == self.worst_burden and gain > self.worst_gain
        )

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def offer(self, gain: cython.double, burden: cython.double) -> cython.int:
        """Puts the draft among the best so far."""
        made = []
        at: cython.Py_ssize_t
        for at in range(self.draft.length, self.draft.edits.size):
            made.append(self.draft.edits.data[at])
        edits = tuple(made)
        if not self.contains_chosen(edits):
            insort(self.found, (burden, -gain, -self.trials_left, edits))
            if len(self.found) >= self.room:
                del self.found[self.room :]
                worst = self.found[self.room - 1]
                self.worst_burden, self.worst_gain = worst[0], -worst[1]
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def contains_chosen(self, edits: tuple[int, ...]) -> cython.bint:
        """Whether some edits hold all those of an earlier suggestion."""
        self.store.step()
        return bool(self.chosen) and any(map(frozenset(edits).issuperset, self.chosen))

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def spare(self, first: cython.int, cost: cython.double) -> cython.double:
        """The most that can be left of the budget, with the savings from position `first` on."""
        saving: cython.double = self.savings.data[first]
        return self.budget - cost + saving * (self.draft.adds + self.draft.deletions)

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_hopeless(
        self, first: cython.int, gain: cython.double, cost: cython.double, burden: cython.double
    ) -> cython.bint:
        """Whether neither the draft, nor any with moves from position `first` on, can be found."""
        spare: cython.double = self.spare(first, cost)
        if not spare >= 0 or burden > self.worst_burden:
            return True
        moves: cython.int = self.draft.adds + self.draft.deletions
        if not self.must_reach:
            return gain + self.outlook(first, moves, spare) <= self.worst_gain
        if burden + moves * self.least_burden > self.worst_burden:
            moves = cython.cast(cython.int, (self.worst_burden - burden) / self.least_burden)
        best: cython.double = gain + self.outlook(first, moves, spare)
        needed: cython.double = self.needed + self.draft.least_error(moves)
        if best < needed:
            return True
        if self.beats_worst(best, burden + moves * self.least_burden):
            return False
        # With all those moves it could only tie on burden and lose on gain. Would fewer reach?
        return not moves or gain + self.outlook(first, moves - 1, spare) < needed

    @cython.cfunc
    @cython.exceptval(check=False)
    def outlook(self, first: cython.int, moves: cython.int, spare: cython.double) -> cython.double:
        """At least what so many moves from position `first` on can gain: the greatest, merged."""
        deletions: cython.int = self.draft.deletions
        swaps: cython.int = self.draft.adds
        adds: cython.int = self.draft.adds
        own: cython.int = first
        empty: cython.int = max(first, self.first_open)
        total: cython.double = 0
        while moves:
            has_own: cython.bint = deletions > 0 and own < self.first_open
            has_empty: cython.bint = adds > 0 and empty < self.count
            if not has_own and not has_empty:
                break
            takes_own: cython.bint = has_own and (
                not has_empty
                or self.gains.data[self.order.data[own]] >= self.gains.data[self.order.data[empty]]
            )
            slot: cython.int = self.order.data[own if takes_own else empty]
            own += takes_own
            empty += not takes_own
            if self.draft.settled.data[slot] or self.costs.data[slot] > spare:
                continue
            if swaps >= self.only_swaps.data[slot]:
                total += self.gains.data[slot]
                moves -= 1
                swaps -= self.only_swaps.data[slot]
                deletions -= takes_own
                adds -= not takes_own
        return total
