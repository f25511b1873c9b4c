"""Contrasts between two classes by brute force, in exact arithmetic."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, inf


def supports(database, max_size):
    counts = Counter()
    for term, weight in database.items():
        for size in range(max_size + 1):
            for items in combinations(term, size):
                counts[frozenset(items)] += weight
    return counts


@cache
def fisher(a, b, c, d):
    """The chance of `a` or more wanted records among `a + b`."""
    ways = sum(comb(a + c, a + more) * comb(b + d, b - more) for more in range(min(b, c) + 1))
    return Fraction(ways, comb(a + b + c + d, a + b))


class Classes:
    def __init__(self, wanted, others, max_size):
        self.terms = {*wanted, *others}
        self.wanted, self.others = supports(wanted, max_size), supports(others, max_size)
        self.all_wanted, self.all_others = self.counts(frozenset())

    def counts(self, items):
        return self.wanted[items], self.others[items]

    def cover(self, items):
        return frozenset(term for term in self.terms if items <= term)

    def p(self, items, within=frozenset()):
        a, b = self.counts(items)
        return fisher(a, b, self.wanted[within] - a, self.others[within] - b)

    def measures(self, items):
        a, b = self.counts(items)
        total = self.all_wanted + self.all_others
        return {
            "growth": Fraction(a, self.all_wanted) / Fraction(b, self.all_others) if b else inf,
            "wracc": Fraction(a + b, total)
            * (Fraction(a, a + b) - Fraction(self.all_wanted, total)),
        }

    def tests(self, alpha, least):
        """Tarone's K: the least for which at most K sets could reach the level alpha / K."""
        by_support = Counter(n for items, n in (self.wanted + self.others).items() if items)
        best = Counter()
        for support, sets in by_support.items():
            wanted = min(support, self.all_wanted)
            if support >= least:
                best[fisher(wanted, 0, self.all_wanted - wanted, self.all_others)] += sets
        low, high = 1, max(best.total(), 1)
        while low < high:
            middle = (low + high) // 2
            if sum(sets for p, sets in best.items() if p <= alpha / middle) <= middle:
                high = middle
            else:
                low = middle + 1
        return low

    def sets(self, least):
        return [items for items, count in self.wanted.items() if items and count >= least]

    def findings(self, least, level, gain=1):
        """The sets that beat every subset at a level."""

        def growth(items):
            return self.measures(items)["growth"]

        return [
            items
            for items in self.sets(least)
            if all(
                self.p(items, frozenset(subset)) <= level
                and (not subset or growth(items) >= gain * growth(frozenset(subset)))
                for size in range(len(items))
                for subset in combinations(items, size)
            )
        ]
