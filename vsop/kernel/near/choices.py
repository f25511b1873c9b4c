"""The moves that `advise` can make, and what each gains, costs and asks of the one who makes it.

A record has at most one item in each slot. A slot is a column, another exclusive group, or a single
item, and has the number of one of its items. A move puts another item, or none, into a slot. Item 0
stands for none. An edit is half a move: `2 i` adds item `i`, and `2 i + 1` deletes it.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import cython

if not cython.compiled:
    from vsop.kernel.store.buffers import Floats, Ints

KEPT, WORD = 1, 2
FREE = 1 << 30  # steps, for a column with no limit
_FREE = cython.declare(cython.int, FREE)
_KEPT = cython.declare(cython.int, KEPT)
_WORD = cython.declare(cython.int, WORD)


class Arrays(NamedTuple):
    """What `Choices` are made of: arrays of 32-bit integers or doubles, by item or by slot.

    Attributes:
        slots: The slot of each item.
        marks: `KEPT` and `WORD`, as bits.
        weights: What an item adds to the log odds. That of item 0 is 0.
        prices: What an item costs; NaN if that is not known.
        places: An item's place in its column's order, or -1.
        least_steps: By slot, how far down it may move, as a number below 0.
        most_steps: By slot, how far up.
        efforts: By slot, what a move costs beyond the prices.
        open_slots: Those that are worth filling, by falling gain.
        options: For each slot, what may be put there, by falling weight.
        clashes: For each edit, the edits whose outcome cannot exist beside its own.
        company: For each word, the words that may be added beside it, rising.
        covariances: Of the weights of the first `covarying` items, row by row. Item 0 is the
            intercept here.
        variances: Of the weights of the later items, and 0 for the first.
        edit_burden: More than all the steps of a suggestion can add up to.
        effort_burden: More than the burden of all its edits and steps.
    """

    slots: Any
    marks: Any
    weights: Any
    prices: Any
    places: Any
    least_steps: Any
    most_steps: Any
    efforts: Any
    open_slots: Any
    options: Lists
    clashes: Lists
    company: Lists
    covariances: Any
    covarying: int
    variances: Any
    edit_burden: float
    effort_burden: float


class Lists:
    """A list of integers for each key: `members[starts[key]:starts[key + 1]]`."""

    def __init__(self, starts: Any, members: Any) -> None:
        self.starts = Ints.over(starts)
        self.members = Ints.over(members)

    def has(self, key: cython.int, member: cython.int) -> bool:
        """Whether a list, which must rise, has a member."""
        low: cython.int = self.starts.data[key]
        high: cython.int = self.starts.data[key + 1]
        while low < high:
            middle: cython.int = low + (high - low) // 2
            if self.members.data[middle] == member:
                return True
            if self.members.data[middle] < member:
                low = middle + 1
            else:
                high = middle
        return False


class Choices:
    """`Arrays`, as the search reads them."""

    def __init__(self, arrays: Arrays) -> None:
        self.count = len(arrays.slots)
        self.slots = Ints.over(arrays.slots)
        self.marks = Ints.over(arrays.marks)
        self.places = Ints.over(arrays.places)
        self.least_steps = Ints.over(arrays.least_steps)
        self.most_steps = Ints.over(arrays.most_steps)
        self.open_slots = Ints.over(arrays.open_slots)
        self.weights = Floats.over(arrays.weights)
        self.prices = Floats.over(arrays.prices)
        self.efforts = Floats.over(arrays.efforts)
        self.variances = Floats.over(arrays.variances)
        self.covariances = Floats.over(arrays.covariances)
        self.covarying = arrays.covarying
        self.edit_burden = arrays.edit_burden
        self.effort_burden = arrays.effort_burden
        self.options = arrays.options
        self.clashes = arrays.clashes
        self.company = arrays.company

    def is_kept(self, item: cython.int) -> bool:
        """Whether an item may not be deleted."""
        return cython.cast(cython.bint, (self.marks.data[item] & _KEPT) != 0)

    def is_word(self, item: cython.int) -> bool:
        """Whether an item is a word of a text."""
        return cython.cast(cython.bint, (self.marks.data[item] & _WORD) != 0)

    def may_step(self, slot: cython.int, old: cython.int, new: cython.int) -> bool:
        """Whether a move keeps to its column's direction and number of steps."""
        least: cython.int = self.least_steps.data[slot]
        most: cython.int = self.most_steps.data[slot]
        if self.places.data[old] < 0 or self.places.data[new] < 0:
            return least == -_FREE and most == _FREE  # its direction is not known
        step: cython.int = self.places.data[new] - self.places.data[old]
        return least <= step <= most

    def gain(self, old: cython.int, new: cython.int) -> float:
        """What a move adds to the log odds."""
        return cython.cast(cython.double, self.weights.data[new] - self.weights.data[old])

    def cost(self, slot: cython.int, old: cython.int, new: cython.int) -> float:
        """What a move takes from the budget."""
        dearer: cython.double = self.prices.data[new] - self.prices.data[old]
        return cython.cast(cython.double, dearer + self.efforts.data[slot])

    def helps(self, slot: cython.int, old: cython.int, new: cython.int) -> bool:
        """Whether a move raises the score, or leaves more of the budget for others."""
        return self.gain(old, new) > 0 or self.cost(slot, old, new) < 0

    def burden(self, slot: cython.int, old: cython.int, new: cython.int) -> float:
        """A move's effort, edits and steps as the digits of one number, so that sums compare."""
        steps: cython.int = 1
        if self.places.data[old] >= 0 and self.places.data[new] >= 0:
            steps = max(1, abs(self.places.data[new] - self.places.data[old]))
        edits: cython.int = (old != 0) + (new != 0)
        effort: cython.double = self.efforts.data[slot]
        return effort * self.effort_burden + edits * self.edit_burden + steps

    def covariance(self, first: cython.int, second: cython.int) -> float:
        """How the errors in the weights of two items go together."""
        covariance: cython.double = self.variances.data[first] if first == second else 0
        if first < self.covarying and second < self.covarying:
            covariance = self.covariances.data[first * self.covarying + second]
        return covariance
