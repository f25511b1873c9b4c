"""How many tests a search for significant sets really makes.

A set that few records hold cannot get a small p-value, whatever their labels. So only the sets
that could reach the level alpha / K count as tests, where K is the least number that is not below
their count (Tarone, 1990). As in LAMP (Terada and others, 2013), these are the sets of some least
support, which rises while they are counted. No label is looked at, only the classes' sizes.
"""

from __future__ import annotations

import math
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.levelwise import ClassTable, Levelwise
    from cython.cimports.vsop.kernel.store.buffers import Longs
    from cython.cimports.vsop.kernel.store.store import Store
else:
    from vsop.kernel.mining.levelwise import ClassTable, Levelwise
    from vsop.kernel.store.buffers import Longs
    from vsop.kernel.store.store import Store

# Past this many cells read, a bound takes the place of the count, which is only stricter.
MOST_WORK = 1 << 29
MOST_RISE = 1 << 16  # of the least support; stopping there is only stricter, too
ROUNDING = 1e-9  # a p-value that equals the level must pass, although both are rounded


def count_tests(store: Store, classes: ClassTable, alpha: float, least: int, max_size: int) -> int:
    """Tarone's K, for the sets of up to `max_size` items that `least` or more records hold."""
    counter: _TestCounter = _TestCounter(store, classes, alpha, least)
    counter.run(max_size)
    tests: Any = counter.tests
    if counter.work_left < 0:
        items = sum([support >= counter.least_total for support in classes.supports])
        longest = classes.table.longest
        in_all_records = (classes.wanted + classes.others) * _subsets(longest, max_size)
        tests = min(_subsets(items, max_size), in_all_records // counter.least_total)
    if counter.least_total > least:
        # The level must stay too strict for the sets that were not counted.
        tests = max(tests, int(counter.most_tests(counter.least_total - 1)) + 1)
    return max(int(tests), 1)


def _subsets(items: Any, max_size: Any) -> Any:
    if max_size >= items:
        return (1 << items) - 1
    return sum([math.comb(items, size) for size in range(1, max_size + 1)])


@cython.final
@cython.cclass
class _TestCounter(Levelwise):
    alpha: cython.double
    least: cython.longlong
    tests: cython.longlong  # the sets so far with a support of `least_total` or more
    allowed: cython.double  # how many there may be, before that support is too low
    by_support: Longs  # how many of them have each support, from `least` on

    def __init__(self, store: Store, classes: ClassTable, alpha: float, least: int) -> None:
        Levelwise.__init__(self, store, classes)
        self.work_left = MOST_WORK
        self.alpha = alpha
        self.least = self.least_total = least
        self.tests = 0
        self.by_support = Longs(min(MOST_RISE, max(classes.wanted - least + 1, 0)))
        self.allowed = self.most_tests(least)

    def most_tests(self, support: int) -> float:
        """Among how many tests a set of this support can still be significant."""
        wanted = min(support, self.classes.wanted)
        best = self.fisher.log_p(wanted, 0, self.classes.wanted - wanted, self.classes.others)
        return self.alpha * math.exp(min(ROUNDING - best, 700))

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def visit(
        self, parent: cython.int, item: cython.int, wanted: cython.longlong, others: cython.longlong
    ) -> cython.bint:
        self.tests += 1
        if wanted + others - self.least < self.by_support.size:
            self.by_support.data[wanted + others - self.least] += 1
        while self.tests > self.allowed and self.least_total - self.least < self.by_support.size:
            self.tests -= self.by_support.data[self.least_total - self.least]
            self.least_total += 1
            self.allowed = self.most_tests(self.least_total)
        if self.least_total > self.classes.wanted:
            # No greater support allows more tests, so no set can be significant.
            self.tests = 0
            self.least_total = self.classes.wanted + self.classes.others + 1
        return True
