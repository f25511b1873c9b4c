"""The item sets that best tell the wanted records from the others, by branch and bound.

No set that holds another has more wanted records, and at best it has no others. That bounds every
measure, and so gives the least count of wanted records that is still worth extending.
"""

from __future__ import annotations

import math
from typing import Any

import cython

from vsop.kernel.mining.tarone import ROUNDING, count_tests

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.levelwise import ClassTable, Levelwise
    from cython.cimports.vsop.kernel.mining.top_rows import Shortlist
    from cython.cimports.vsop.kernel.store.buffers import Ints
    from cython.cimports.vsop.kernel.store.diagram import Diagram
    from cython.cimports.vsop.kernel.store.store import Store
else:
    from vsop.kernel.mining.levelwise import ClassTable, Levelwise
    from vsop.kernel.mining.top_rows import Shortlist
    from vsop.kernel.store.buffers import Ints
    from vsop.kernel.store.diagram import Diagram
    from vsop.kernel.store.store import Store

ORDERS = ("wracc", "growth", "p")
BY_WRACC = cython.declare(cython.int, ORDERS.index("wracc"))
BY_GROWTH = cython.declare(cython.int, ORDERS.index("growth"))
INFINITY = cython.declare(cython.double, float("inf"))
# The columns of a kept set. Of sets that tie in the first two, the earliest is the best.
SCORE = cython.declare(cython.int, 0)
TIE_BREAK = cython.declare(cython.int, 1)
EARLINESS = cython.declare(cython.int, 2)
PARENT = cython.declare(cython.int, 3)
ITEM = cython.declare(cython.int, 4)
WANTED = cython.declare(cython.int, 5)
OTHERS = cython.declare(cython.int, 6)


def find_contrasts(
    store: Store,
    diagram: Diagram,
    least: int,
    sizes: tuple[int, int],
    top: int,
    by: str,
    alpha: float | None,
    gain: float,
) -> tuple[list[tuple[Any, ...]], int]:
    """The `top` best sets in `least` or more wanted records, and the number of tests allowed for.

    The roots are the wanted records and the others.

    A set comes as its symbols, its two counts, its p-value, and the symbols of the sets that were
    left out because just the same records hold them. Without `alpha`, nothing is left out.
    """
    classes: ClassTable = ClassTable(store, diagram)
    min_size, max_size = sizes
    search: _ContrastSearch = _ContrastSearch(store, classes, least, min_size, top, by)
    tests: Any = 0
    if alpha is not None:
        tests = count_tests(store, classes, alpha, least, max_size)
        search.require(math.log(alpha) - math.log(tests) + ROUNDING, gain)
    search.run(max_size if top else 0)
    return search.listed(), tests


@cython.final
@cython.cclass
class _ContrastSearch(Levelwise):
    by: cython.int
    min_size: cython.int
    tested: cython.bint
    log_level: cython.double
    gain: cython.double
    items: Ints  # of the set in hand
    found: cython.longlong
    kept: Shortlist
    worst_score: cython.double
    worst_tie_break: cython.double
    # Sets are named by their parent and item.
    last_with_counts: dict[
        tuple[int, int], tuple[int, int] | None
    ]  # None once in `first_with_rows`
    first_with_rows: dict[bytes, tuple[int, int]]
    twins: dict[tuple[int, int], list[tuple[int, int]]]

    def __init__(
        self, store: Store, classes: ClassTable, least: int, min_size: int, top: int, by: str
    ) -> None:
        Levelwise.__init__(self, store, classes)
        self.least_wanted = least
        self.min_size = min_size
        self.by = ORDERS.index(by)
        self.tested = False
        self.items = Ints()
        self.found = 0
        self.kept = Shortlist(OTHERS + 1, top)
        self.worst_score = self.worst_tie_break = -INFINITY
        self.last_with_counts, self.first_with_rows, self.twins = {}, {}, {}

    def require(self, log_level: float, gain: float) -> None:
        """Keeps only sets that beat each of their subsets, the empty one too, at this level.

        Among very many records even a trifle is significant. So a set must also have `gain` times
        the growth of each subset that has an item.
        """
        self.tested, self.log_level, self.gain = True, log_level, gain
        self.raise_least()

    @cython.cfunc
    @cython.exceptval(check=False)
    def beats_subset(
        self, wanted: cython.longlong, others: cython.longlong, subset: cython.int
    ) -> cython.bint:
        """Whether a set with these counts stands out among the records of one of its subsets."""
        own: cython.double = wanted * self.others.data[subset]
        if subset and others and own / (others * self.wanted.data[subset]) < self.gain:
            return False
        rest_wanted: cython.longlong = self.wanted.data[subset] - wanted
        rest_others: cython.longlong = self.others.data[subset] - others
        return self.fisher.passes(wanted, others, rest_wanted, rest_others, self.log_level)

    @cython.cfunc
    @cython.exceptval(check=False)
    def can_separate(self, wanted: cython.longlong, others: cython.longlong) -> cython.bint:
        """Whether an item that parted these records perfectly would be significant."""
        return self.fisher.passes(wanted, 0, 0, others, self.log_level)

    @cython.cfunc
    @cython.exceptval(check=False)
    def beats_worst(self, wanted: cython.longlong, others: cython.longlong) -> cython.bint:
        """Whether a set with these counts is among the best so far. It fills in the scratch row."""
        row: cython.p_double = self.kept.cells.data
        all_wanted: cython.longlong = self.classes.wanted
        all_others: cython.longlong = self.classes.others
        # Both are the measure times a constant, so that equal measures give equal numbers.
        wracc: cython.double = wanted * all_others - others * all_wanted
        growth: cython.double = cython.cast(cython.double, wanted) / others if others else INFINITY
        if self.by == BY_WRACC:
            row[SCORE], row[TIE_BREAK] = wracc, growth
        elif self.by == BY_GROWTH:
            row[SCORE], row[TIE_BREAK] = growth, wracc
        else:
            row[SCORE] = -self.fisher.log_p(
                wanted, others, all_wanted - wanted, all_others - others
            )
            row[TIE_BREAK] = wracc
        score: cython.double = row[SCORE]
        tie_break: cython.double = row[TIE_BREAK]
        if score != self.worst_score:
            return score > self.worst_score
        return tie_break > self.worst_tie_break

    @cython.cfunc
    @cython.exceptval(check=False)
    def raise_least(self) -> cython.void:
        """Bisects for the fewest wanted records with which a set could still be kept."""
        enough: cython.longlong = self.classes.wanted + 1
        trial: cython.longlong = self.least_wanted  # most often, that still is enough
        while self.least_wanted < enough:
            if self.beats_worst(trial, 0) and (not self.tested or self.beats_subset(trial, 0, 0)):
                enough = trial
            else:
                self.least_wanted = trial + 1
            trial = (self.least_wanted + enough) // 2

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def visit(
        self, parent: cython.int, item: cython.int, wanted: cython.longlong, others: cython.longlong
    ) -> cython.bint:
        may_be_kept: cython.bint = self.size >= self.min_size and self.beats_worst(wanted, others)
        if not self.tested:
            if may_be_kept:
                self.keep(parent, item, wanted, others)
            return True
        if (
            may_be_kept
            and self.beats_subset(wanted, others, parent)
            and self.is_productive(parent, item, wanted, others)
            and not self.is_twin(parent, item, wanted, others)
        ):
            self.keep(parent, item, wanted, others)
        # A longer set must beat this one, and also itself without this item.
        return (
            self.size < self.max_size
            and self.can_separate(wanted, others)
            and self.can_separate(wanted, self.others.data[parent] - others)
        )

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def take_in_hand(self, parent: cython.int, item: cython.int) -> cython.int:
        self.tree.spell(parent, self.items)
        return self.items.push(item)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def is_productive(
        self, parent: cython.int, item: cython.int, wanted: cython.longlong, others: cython.longlong
    ) -> cython.bint:
        """Whether a set beats all its subsets."""
        self.take_in_hand(parent, item)
        return self.beats_subsets(wanted, others, 0, 0, self.size - 1)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def beats_subsets(
        self,
        wanted: cython.longlong,
        others: cython.longlong,
        subset: cython.int,
        start: cython.int,
        room: cython.int,
    ) -> cython.bint:
        """Whether the set in hand beats a subset, with up to `room` more items from `start` on."""
        self.store.step()
        place: cython.int
        for place in range(start, self.size if room else 0):
            longer: cython.int = self.tree.child(subset, self.items.data[place])
            # The tree lacks only those sets that no longer one can follow into the result.
            if longer < 0 or not self.beats_subsets(wanted, others, longer, place + 1, room - 1):
                return False
        return self.beats_subset(wanted, others, subset)

    def is_twin(self, parent: int, item: int, wanted: int, others: int) -> bool:
        """Whether just the same records hold a set that was kept before."""
        own = parent, item
        earlier = self.last_with_counts.setdefault((wanted, others), own)
        if earlier is own:
            return False
        if earlier is not None:
            self.first_with_rows[self.rows_of(earlier)] = earlier
            self.last_with_counts[wanted, others] = None
        first = self.first_with_rows.setdefault(self.rows_of(own), own)
        if first is not own:
            self.twins.setdefault(first, []).append(own)
        return first is not own

    def rows_of(self, name: tuple[int, int]) -> bytes:
        self.take_in_hand(name[0], name[1])
        return self.classes.table.rows_with(self.items)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def keep(
        self, parent: cython.int, item: cython.int, wanted: cython.longlong, others: cython.longlong
    ) -> cython.int:
        """Admits a set, whose measures `beats_worst` has left in the scratch row."""
        self.found += 1
        row: cython.p_double = self.kept.cells.data
        row[EARLINESS], row[PARENT], row[ITEM] = -self.found, parent, item
        row[WANTED], row[OTHERS] = wanted, others
        self.kept.admit()
        if self.kept.size == self.kept.room:
            self.worst_score = self.kept.cell(1, SCORE)
            self.worst_tie_break = self.kept.cell(1, TIE_BREAK)
            self.raise_least()
        return 0

    def symbols_of(self, name: tuple[int, int]) -> list[int]:
        self.take_in_hand(name[0], name[1])
        return [self.classes.symbols[self.items.data[place]] for place in range(self.items.size)]

    def listed(self) -> list[tuple[Any, ...]]:
        """The sets that were kept, best first."""
        self.kept.sort(self.store)
        sets = []
        for place in range(1, self.kept.size + 1):
            self.store.step()
            name = int(self.kept.cell(place, PARENT)), int(self.kept.cell(place, ITEM))
            wanted, others = int(self.kept.cell(place, WANTED)), int(self.kept.cell(place, OTHERS))
            rest_wanted, rest_others = self.classes.wanted - wanted, self.classes.others - others
            p = math.exp(min(self.fisher.log_p(wanted, others, rest_wanted, rest_others), 0))
            twins = [self.symbols_of(twin) for twin in self.twins.get(name, ())]
            sets.append((self.symbols_of(name), wanted, others, p, twins))
        return sets
