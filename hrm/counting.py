"""What the baselines share: ties go by popularity, and most items need never be looked at."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse

from hrm.cores import own_torch
from hrm.history import History
from hrm.model import Model, Query, Ranking, Scorer, joined
from hrm.ragged import Floats, Ints, spans, starts_of

type Amounts = Callable[[Ints], Any]
"""Gives a sparse array of item scores for some of a query's rows."""

_TIE_BREAK = 1e-9
_BLOCK_ROWS = 256
_TRACE = 1e-300  # keeps a cell of a sparse array in being, and adds nothing to a score
_BARRED = -1e30


class Baseline(Model):
    """A model that works on the CPU, and whose ties go to the more popular item."""

    @cached_property
    def _by_popularity(self) -> Ints:
        return np.argsort(-self.history.item_counts, kind="stable")

    @cached_property
    def _background(self) -> Floats:
        """The part of the scores that all users share. It falls along `_by_popularity`."""
        return _TIE_BREAK * (1 - np.argsort(self._by_popularity) / len(self.history.items))


class Counting(Baseline):
    """Scores are the background, and amounts for a few items. Ranking looks only at those few."""

    @abstractmethod
    def _amounts(self, query: Query) -> Amounts:
        """Prepare to score the query's users."""

    def _scorer(self, query: Query) -> Scorer:
        amounts = self._amounts(query)
        return lambda start, stop: torch.from_numpy(
            amounts(np.arange(start, stop)).toarray() + self._background
        )

    @own_torch()
    def _rank(self, query: Query, top: int) -> Ranking:
        if query.given is not None:
            return super()._rank(query, top)
        amounts, shortlist, parts = self._amounts(query), self._shortlist(query), []
        for rows in in_blocks(np.arange(len(query.users))):
            block = amounts(rows)
            items, scores = shortlist(block, rows, top)
            parts.append(Ranking(items, scores / (block.sum(1)[:, None] + self._background_total)))
        return joined(parts)

    @cached_property
    def _background_total(self) -> float:
        return float(self._background.sum())

    def _shortlist(self, query: Query) -> Callable[[Any, Ints, int], tuple[Ints, Floats]]:
        """Gives the best items on offer, and their scores, from the amounts of some rows."""
        allowed, popular = query.allowed, self._by_popularity
        popular = popular if allowed is None else popular[allowed[popular]]
        barred = sparse.csr_array((len(query.users), len(self.history.items)))
        if query.new:
            barred = user_matrix(query.past) + user_matrix(self.history.of_users(query.users))

        def best(amounts: Any, rows: Ints, top: int) -> tuple[Ints, Floats]:
            own = barred[rows]
            counts = np.minimum(top + np.diff(own.indptr), len(popular))
            fill = np.full(counts.sum(), _TRACE), popular[spans(0 * counts, counts)]
            cells = amounts + sparse.csr_array((*fill, starts_of(counts)), own.shape)
            if query.new:
                cells = cells + own * _BARRED
            cells.data += self._background[cells.indices]
            if allowed is not None:
                cells.data[~allowed[cells.indices]] = _BARRED
            items, scores = best_cells(cells, top)
            return np.where(scores > 0, items, -1), scores.clip(0)

        return best


def in_blocks(rows: Ints) -> list[Ints]:
    """The rows, a few at a time."""
    return [rows[start : start + _BLOCK_ROWS] for start in range(0, len(rows), _BLOCK_ROWS)]


def best_cells(cells: Any, count: int) -> tuple[Ints, Floats]:
    """The columns and values of each sparse row's greatest cells. Missing ones are -inf."""
    sizes = np.diff(cells.indptr)
    values = np.full((len(sizes), max(sizes.max(), count)), -np.inf, cells.dtype)
    values[np.arange(values.shape[1]) < sizes[:, None]] = cells.data
    best, places = (part.numpy() for part in torch.from_numpy(values).topk(count))
    places = np.minimum(places + cells.indptr[:-1, None], cells.nnz)
    return np.append(cells.indices, -1).astype(np.int64)[places], best


def user_matrix(history: History, basket_weights: Floats | None = None) -> Any:
    """Users by items: the total weight, or the number, of the user's baskets that hold the item."""
    weights = np.ones(history.basket_count) if basket_weights is None else basket_weights
    parts = (weights.astype(np.float32), np.arange(history.basket_count), history.user_starts)
    return sparse.csr_array(parts) @ history.matrix()
