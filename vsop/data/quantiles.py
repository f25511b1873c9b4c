"""Grouping a column's numbers into ranges that hold about equally many records."""

from itertools import pairwise

import numpy as np

from vsop.data.arrays import Floats, Ints
from vsop.data.schema import Ranges


def quantile_ranges(numbers: Floats, counts: Ints, bins: int) -> Ranges:
    """About `bins` ranges for numbers that occur `counts` times. Every bound is one of them.

    A number that would fill a range alone gets its own, and the others share the ranges left.
    """
    numbers, inverse = np.unique(numbers, return_inverse=True)
    weights = np.bincount(inverse, counts)
    bins = min(bins, int(weights.sum()))
    own = np.flatnonzero(weights * bins >= weights.sum())
    spare, rest = bins - len(own), weights.sum() - weights[own].sum()
    cuts: list[float] = []
    for before, after in pairwise([-1, *own.tolist(), len(numbers)]):
        below = np.cumsum(weights[before + 1 : after])
        if len(below) > 1:
            parts = min(round(spare * below[-1] / rest), len(below))
            targets = below[-1] * np.arange(1, parts) / max(parts, 1)
            # Cut in the gap between two numbers that is nearest to each quantile.
            gaps = np.searchsorted((below[:-2] + below[1:-1]) / 2, targets)
            cuts += numbers[before + 2 + np.unique(gaps)].tolist()
    return Ranges(tuple(cuts), tuple(numbers[own].tolist()))


def range_positions(ranges: Ranges, numbers: Floats) -> Ints:
    """Each number's position in `ranges.names()`."""
    starts = sorted(ranges.cuts + ranges.own)
    return np.searchsorted(starts, numbers, "right") + np.searchsorted(ranges.own, numbers, "left")
