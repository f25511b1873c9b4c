"""Rows of unequal length, kept as one flat array and the offsets at which the rows start."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.int64]
type Floats = NDArray[np.floating[Any]]


def starts_of(sizes: NDArray[Any]) -> Ints:
    """The offsets of rows with these sizes, followed by their total."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def owners(starts: Ints) -> Ints:
    """The row of each flat position."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def spans(first: Ints, sizes: Ints) -> Ints:
    """The ranges `first[i] .. first[i] + sizes[i]`, joined."""
    starts = starts_of(sizes)
    return np.repeat(first - starts[:-1], sizes) + np.arange(starts[-1])


def take_rows(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The flat positions of `rows`, and the offsets of those rows once they are joined."""
    sizes = starts[rows + 1] - starts[rows]
    return spans(starts[rows], sizes), starts_of(sizes)


def distinct(keys: Ints) -> Ints:
    """The distinct keys in rising order; sorting is several times quicker than `np.unique`."""
    keys = np.sort(keys)
    return keys[run_starts(keys)]


def run_starts(keys: NDArray[Any]) -> NDArray[np.bool_]:
    """True where a key differs from the one before it."""
    first = np.ones(len(keys), np.bool_)
    first[1:] = keys[1:] != keys[:-1]
    return first
