"""Models to measure against: TOP, MC and NMF from the paper, and two that know about habits."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse

from hrm.cores import own_torch
from hrm.counting import Amounts, Baseline, Counting, best_cells, in_blocks, user_matrix
from hrm.history import History
from hrm.learner import Progress
from hrm.model import Model, Query, Ranking, Scorer
from hrm.ragged import Floats, Ints, owners, starts_of
from hrm.settings import Settings


class Top(Counting):
    """The most bought items, the same for everyone."""

    name = "top"
    heeds_given = False

    @cached_property
    def _background(self) -> Floats:
        return self.history.item_counts / len(self.history.purchases) + super()._background

    def _amounts(self, query: Query) -> Amounts:
        return lambda rows: sparse.csr_array((len(rows), len(self.history.items)))


class Personal(Counting):
    """The user's own most bought items. Popularity breaks ties and fills the rest."""

    name = "personal"
    heeds_given = False

    @cached_property
    def _background(self) -> Floats:
        # All of the popularity adds up to less than one purchase of the user's own.
        return self.history.item_counts / (len(self.history.purchases) + 1) + super()._background

    def _amounts(self, query: Query) -> Amounts:
        counts = user_matrix(query.past)
        return lambda rows: counts[rows]


class MarkovChain(Counting):
    """The mean, over the last basket's items, of how often each was followed by the candidate.

    Nearly everything has followed a best seller. So many users are ranked by the likely steps
    alone, with a bound on what the others could add; where that leaves doubt, by more steps.
    """

    name = "mc"
    LEAST_CHANCES = (1 / 64, 1 / 512, 1 / 4096)
    MOST_PAIRS = 100_000_000
    _SPARE_ITEMS = 10

    def _attach(self, history: History) -> None:
        super()._attach(history)
        baskets = history.matrix()
        seen, sizes = history.followed_baskets, np.diff(history.basket_starts)
        # The item-by-item matrix can be far larger than these, its two factors.
        self._before, self._after = _row_means(baskets[seen].T.tocsr()), baskets[seen + 1]
        self._pairs = min(int(sizes[seen] @ sizes[seen + 1]), len(history.items) ** 2)

    @cached_property
    def _steps(self) -> Any:
        steps = self._before @ self._after
        steps.sort_indices()
        return steps

    @cached_property
    def _step_keys(self) -> Ints:
        """A rising number for each step. SciPy's own look-up would scan whole rows."""
        keys = owners(self._steps.indptr) * len(self.history.items) + self._steps.indices
        return np.append(keys, np.iinfo(np.int64).max)

    @cached_property
    def _likely_steps(self) -> list[tuple[Any, Floats]]:
        """For each least chance: the steps that reach it, and each item's likeliest other step."""
        steps, levels = self._steps, []
        for least in self.LEAST_CHANCES:
            keep = steps.data >= least
            likely = steps.data[keep], steps.indices[keep], starts_of(keep)[steps.indptr]
            others = np.maximum.reduceat(np.append(steps.data * ~keep, 0), steps.indptr[:-1])
            levels.append((sparse.csr_array(likely, steps.shape), others * (self._step_totals > 0)))
        return [*levels, (steps, np.zeros(steps.shape[0]))]

    def _scoring_width(self) -> int:
        return max(len(self.history.items), self.history.basket_count // 8)

    def _amounts(self, query: Query) -> Amounts:
        last = _last_baskets(query.past)
        return lambda rows: last[rows] @ self._before @ self._after

    @own_torch()
    def _rank(self, query: Query, top: int) -> Ranking:
        count = len(query.users)
        if count == 1 or query.given is not None or self._pairs > self.MOST_PAIRS:
            return Model._rank(self, query, top)
        last, shortlist = _last_baskets(query.past), self._shortlist(query)
        best, scores = np.empty((count, top), np.int64), np.empty((count, top))
        is_open = np.ones(count, np.bool_)
        for likely, others in self._likely_steps:
            for rows in in_blocks(np.flatnonzero(is_open)):
                baskets = last[rows]
                items, least = shortlist(baskets @ likely, rows, 2 * top + self._SPARE_ITEMS)
                exact = self._exact_scores(baskets, items)
                order = np.argsort(-exact, 1)[:, :top]
                best[rows], scores[rows] = (np.take_along_axis(a, order, 1) for a in (items, exact))
                doubt = baskets @ others
                could_enter = least[:, -1] + doubt > scores[rows, -1]
                is_open[rows] = could_enter & (doubt > 0) & (items[:, -1] >= 0)
        totals = last @ self._step_totals + self._background_total
        return Ranking(best, scores / totals[:, None])

    @cached_property
    def _step_totals(self) -> Floats:
        totals: Floats = self._steps.sum(1)
        return totals

    def _exact_scores(self, baskets: Any, items: Ints) -> Floats:
        """The score of each of a row of items after each basket; 0 where the item is -1."""
        keys = baskets.indices[:, None] * np.int64(len(self.history.items))
        keys = keys + items[owners(baskets.indptr)]
        places = np.searchsorted(self._step_keys, keys)
        found, steps = self._step_keys[places] == keys, np.zeros(keys.shape)
        steps[found] = self._steps.data[places[found]]
        sums = np.add.reduceat(steps, baskets.indptr[:-1])
        means = sums / np.diff(baskets.indptr)[:, None]
        amounts: Floats = np.where(items >= 0, means + self._background[items], 0)
        return amounts


class Nmf(Baseline):
    """Non-negative factors of the user-by-item counts, by Lee and Seung's updates."""

    name = "nmf"
    takes = frozenset({"dim", "epochs", "seed"})
    _UPDATES_PER_EPOCH = 5
    _LEAST_FACTOR = 1e-12

    def _shapes(self, history: History) -> dict[str, tuple[int, ...]]:
        dim = self.settings.dim
        return {
            "user_vectors": (len(history.users), dim),
            "item_vectors": (len(history.items), dim),
        }

    def _defaults(self, loss: str | None) -> Settings:
        return Settings(epochs=10)

    def _learn(self, progress: Progress) -> None:
        from sklearn.decomposition import NMF
        from sklearn.exceptions import ConvergenceWarning
        from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

        counts = user_matrix(self.history).astype(float)
        dim, random = self.settings.dim, np.random.default_rng(self.settings.seed)
        scale = 2 * np.sqrt(counts.mean() / dim)
        users = scale * random.random((counts.shape[0], dim))
        items = scale * random.random((dim, counts.shape[1]))
        solver = NMF(dim, init="custom", solver="mu", max_iter=self._UPDATES_PER_EPOCH, tol=0)
        for epoch in range(self.settings.epochs):
            # The updates divide by products of factors, which would underflow if left to shrink.
            users, items = users.clip(self._LEAST_FACTOR), items.clip(self._LEAST_FACTOR)
            with (
                warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
                threadpool_limits(1),  # BLAS spins too
                np.errstate(invalid="ignore"),  # a perfect fit's squared error may round below 0
            ):
                users = solver.fit_transform(counts, W=users, H=items)
            items = solver.components_
            self.losses.append(float(np.nan_to_num(solver.reconstruction_err_)) ** 2 / counts.nnz)
            progress((epoch + 1) / self.settings.epochs)
        self._set_weights({"user_vectors": users, "item_vectors": items.T})

    def _scorer(self, query: Query) -> Scorer:
        users = self.weights["user_vectors"].cpu()[query.users]
        items = self.weights["item_vectors"].cpu()
        background = torch.from_numpy(self._background)
        return lambda start, stop: users[start:stop] @ items.T + background


class Tifu(Counting):
    """TIFU-KNN (Hu et al., SIGIR 2020): decayed item frequencies, blended with similar users'.

    In a large shop, a user is not compared with all others: only with each of their items'
    keenest buyers, and with those whose profiles are short, and so near to everyone's.
    """

    name = "tifu"
    NEIGHBOURS, BASKET_DECAY, GROUP_DECAY, OWN_SHARE, GROUPS = 300, 0.9, 0.7, 0.7, 7
    COMPARED_IN_FULL, KEENEST = 4000, 200

    def _attach(self, history: History) -> None:
        super()._attach(history)
        self._profiles = self._profiles_of(history)
        self._half_squares = self._profiles.power(2).sum(1) / 2

    def _profiles_of(self, history: History) -> Any:
        """Baskets form at most 7 near-equal groups; both older baskets and older groups decay."""
        ages = history.user_starts[history.basket_users + 1] - 1 - np.arange(history.basket_count)
        counts = np.diff(history.user_starts)[history.basket_users]
        groups = np.minimum(counts, self.GROUPS)
        group_ages = ages * groups // counts
        _, group, sizes = np.unique(
            history.basket_users * self.GROUPS + group_ages, return_inverse=True, return_counts=True
        )
        weights = self.BASKET_DECAY**ages * self.GROUP_DECAY**group_ages / (sizes[group] * groups)
        return user_matrix(history, weights)

    def _shapes(self, history: History) -> dict[str, tuple[int, ...]]:
        return {"compared_in_full": (1,)}

    def _learn(self, progress: Progress) -> None:
        self._set_weights({"compared_in_full": np.array([self.COMPARED_IN_FULL])})
        progress(1.0)

    @property
    def _is_small(self) -> bool:
        return len(self.history.users) <= float(self._array("compared_in_full")[0])

    @cached_property
    def _by_item(self) -> Any:
        """Items by the users that they may bring to a comparison."""
        buyers = self._profiles.T.tocsr()
        if not self._is_small:
            items = owners(buyers.indptr)
            order = np.lexsort((self._half_squares[buyers.indices] / buyers.data, items))
            buyers.data[order[np.arange(len(items)) - buyers.indptr[items] >= self.KEENEST]] = 0
            buyers.eliminate_zeros()
            # One more item, of which every query has a trace, brings the shortest profiles.
            shortest = np.argsort(self._half_squares, kind="stable")[None, : self.NEIGHBOURS + 1]
            buyers = sparse.vstack([buyers, _spread(shortest, 1, buyers.shape[1])], "csr")
        return buyers

    def _scoring_width(self) -> int:
        return max(len(self.history.items), len(self.history.users))

    def _amounts(self, query: Query) -> Amounts:
        profiles, everyone = self._profiles_of(query.past), len(self.history.users)
        count = min(self.NEIGHBOURS, everyone - 1)

        def amounts(rows: Ints) -> Any:
            own, users = profiles[rows], query.users[rows]
            # Euclidean distances, less a term that is the same along a row.
            if self._is_small:
                distances = self._half_squares - (own @ self._by_item).toarray()
                distances[np.arange(len(rows)), users] = np.inf
                nearest = np.argpartition(distances, count, axis=1)[:, :count]
            else:
                trace = _spread(np.zeros((len(rows), 1), np.int64), 1e-30, 1)
                near = sparse.hstack([own, trace], "csr") @ self._by_item
                near.data -= self._half_squares[near.indices]
                near.data[near.indices == np.repeat(users, np.diff(near.indptr))] = -np.inf
                nearest, _ = best_cells(near, count)
            blend = _spread(nearest, (1 - self.OWN_SHARE) / max(count, 1), everyone)
            return self.OWN_SHARE * own + blend @ self._profiles

        return amounts


def _spread(columns: Ints, amount: float, width: int) -> Any:
    """A sparse array with that amount in each row's columns."""
    rows, count = columns.shape
    cells = np.full(columns.size, amount, np.float32), columns.ravel()
    return sparse.csr_array((*cells, np.arange(rows + 1) * count), (rows, width))


def _last_baskets(history: History) -> Any:
    return _row_means(history.matrix()[history.user_starts[1:] - 1])


def _row_means(ones: Any) -> Any:
    return sparse.diags_array(1 / np.maximum(np.diff(ones.indptr), 1)) @ ones
