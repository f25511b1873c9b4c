"""Pairs that cannot exist: they are in no record, although chance alone would have joined them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

LEAST_EXPECTED = 5  # records with both; by chance there is none less than once in 148 times
_CELLS = 1 << 22  # pairs that are counted at once


def clashes(
    rows: Any, counts: NDArray[np.int64], is_flag: NDArray[np.bool_], groups: NDArray[np.int64]
) -> Any:
    """A symmetric sparse matrix, in which `2 i` stands for item `i` and `2 i + 1` for its absence.

    Only the absence of a one-hot column is a value of its own that can clash.

    Args:
        rows: A sparse matrix of terms by items.
        counts: How often each term occurs.
        is_flag: By item, whether it is a one-hot column.
        groups: By item, a number that only its rivals share. Those never meet anyway.
    """
    total, holders = float(counts.sum()), rows.T @ counts
    values = np.concatenate([2 * np.arange(len(holders)), 2 * np.flatnonzero(is_flag) + 1])
    items, is_absence = values // 2, values % 2
    sizes = np.where(is_absence, total - holders[items], holders[items])
    by_item = rows.T.tocsr()
    by_item.data = counts[by_item.indices].astype(float)
    # The commoner of two values that are expected together is at least this common.
    common = np.flatnonzero(sizes**2 >= LEAST_EXPECTED * total)
    pairs = [np.empty((2, 0), int)]
    for block in np.array_split(common, len(common) * len(values) // _CELLS + 1):
        both = (by_item[items[block]] @ rows).toarray()[:, items]
        both = np.where(is_absence, holders[items[block], None] - both, both)
        both = np.where(is_absence[block, None], sizes - both, both)
        is_expected = np.outer(sizes[block], sizes) >= LEAST_EXPECTED * total
        are_apart = groups[items[block], None] != groups[items]
        first, second = np.nonzero((both == 0) & is_expected & are_apart)
        pairs.append(values[np.stack([block[first], second])])
    first, second = np.concatenate(pairs, axis=1)
    half = sparse.csr_array((np.ones(len(first), bool), (first, second)), (2 * len(holders),) * 2)
    return (half + half.T).tocsr()
