"""Array steps that the readers share. Rows are `codes[offsets[r]:offsets[r + 1]]`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.signedinteger[Any]]
type Flags = NDArray[np.bool_]
type Floats = NDArray[np.float64]

# NumPy widens 32-bit indices before it uses them. In blocks, that copy stays in the cache, and
# Ctrl-C is heard between two of them.
_BLOCK = 1 << 18


def _blocks(length: int, size: int = _BLOCK) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, length, size))


def tally(codes: Ints, size: int) -> Ints:
    """How often each of `range(size)` occurs."""
    counts = np.zeros(size, np.int64)
    for block in _blocks(len(codes), max(_BLOCK, size)):
        counts += np.bincount(codes[block], minlength=size)
    return counts


def look_up(table: NDArray[Any], codes: Ints) -> NDArray[Any]:
    """`table[codes]`, without a wide copy of the codes."""
    found = np.empty(len(codes), table.dtype)
    for block in _blocks(len(codes)):
        table.take(codes[block], out=found[block], mode="wrap")
    return found


def offsets_of(sizes: Ints) -> Ints:
    """The offsets of rows that have these sizes."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def take_rows(offsets: Ints, codes: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The offsets and codes of these rows, in this order."""
    starts = offsets[rows]
    sizes = offsets[1:][rows] - starts
    new_offsets = offsets_of(sizes)
    taken = np.empty(new_offsets[-1], codes.dtype)
    for block in _blocks(len(rows)):
        firsts = new_offsets[:-1][block]
        cells = np.repeat(starts[block] - firsts, sizes[block])
        cells += np.arange(firsts[0], firsts[0] + len(cells))
        taken[firsts[0] : firsts[0] + len(cells)] = codes[cells]
    return new_offsets, taken


def drop_blanks(offsets: Ints, codes: Ints) -> tuple[Ints, Ints]:
    """The same rows without their negative codes."""
    if codes.min(initial=0) >= 0:
        return offsets, codes
    filled = codes >= 0
    kept = codes[filled]
    # Only the rarer kind of cell is looked up: the items of a one-hot table, the gaps of any other.
    if 2 * len(kept) < len(codes):
        return np.searchsorted(np.flatnonzero(filled), offsets), kept
    return offsets - np.searchsorted(np.flatnonzero(~filled), offsets), kept


def number_by_appearance(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys as they first appear: each key's number, and each first place."""
    # Equal keys mostly stand together, so only the first of each run is sorted.
    heads = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    _, firsts, inverse = np.unique(keys[heads], return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    numbers = np.empty_like(order)
    numbers[order] = np.arange(len(order))
    return np.repeat(numbers[inverse], np.diff(heads, append=len(keys))), heads[firsts[order]]
