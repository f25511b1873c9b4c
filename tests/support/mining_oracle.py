"""Patterns and rules by brute force."""

from collections import Counter
from fractions import Fraction

from oracle import power_set


def supports(database):
    counts = Counter()
    for term, weight in database.items():
        for pattern in power_set(term):
            counts[pattern] += weight
    return counts


def frequent(database, least, kind="all", max_size=None):
    counts = {p: count for p, count in supports(database).items() if count >= least}
    items = frozenset().union(*database)

    def wanted(pattern):
        larger = [counts[pattern | {x}] for x in items - pattern if pattern | {x} in counts]
        covered = {"all": False, "closed": counts[pattern] in larger, "maximal": bool(larger)}
        return not covered[kind] and (max_size is None or len(pattern) <= max_size)

    return {pattern: count for pattern, count in counts.items() if wanted(pattern)}


def rules(database, least, confidence):
    """The count of each rule, by its two sides."""
    counts = frequent(database, least)
    return {
        (left, pattern - left): count
        for pattern, count in counts.items()
        for left in power_set(pattern)
        if left and left != pattern and Fraction(count, counts[left]) >= confidence
    }
