"""Models to measure against: TOP, MC and NMF from the paper, and two that know about habits."""

import warnings
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor

from hrm.history import History
from hrm.model import Model, Progress, Query, Scorer
from hrm.ragged import Floats
from hrm.settings import Settings

_TIE_BREAK = 1e-9


class Baseline(Model):
    """A model that works on the CPU, and whose ties go to the more popular item."""

    def _attach(self, history: History) -> None:
        super()._attach(history)
        order = np.argsort(-history.item_counts, kind="stable")
        self._tie_breaks = _TIE_BREAK * (1 - np.argsort(order) / len(order))

    def _finish(self, amounts: NDArray[Any]) -> Tensor:
        return torch.from_numpy(amounts + self._tie_breaks)


class Top(Baseline):
    """The most bought items, the same for everyone."""

    name = "top"

    def _scorer(self, query: Query) -> Scorer:
        shares = self._finish(self.history.item_counts / len(self.history.purchases))
        return lambda start, stop: shares.repeat(stop - start, 1)


class Personal(Baseline):
    """The user's own most bought items. Popularity breaks ties and fills the rest."""

    name = "personal"

    def _scorer(self, query: Query) -> Scorer:
        # All of the popularity adds up to less than one purchase of the user's own.
        shares = self._finish(self.history.item_counts / (len(self.history.purchases) + 1))
        one = torch.ones((), dtype=shares.dtype)

        def scores(start: int, stop: int) -> Tensor:
            bought = tuple(map(torch.from_numpy, query.past.purchases_of(start, stop)))
            return shares.repeat(stop - start, 1).index_put_(bought, one, accumulate=True)

        return scores


class MarkovChain(Baseline):
    """The mean, over the last basket's items, of how often each was followed by the candidate."""

    name = "mc"

    def _attach(self, history: History) -> None:
        super()._attach(history)
        baskets = history.matrix()
        seen = history.followed_baskets
        # The item-by-item matrix is left as these two factors: it can be far larger than both.
        self._before, self._after = _row_means(baskets[seen].T.tocsr()), baskets[seen + 1]

    def _scoring_width(self) -> int:
        return max(len(self.history.items), self.history.basket_count // 8)

    def _scorer(self, query: Query) -> Scorer:
        last = _row_means(query.past.matrix()[query.past.user_starts[1:] - 1])
        return lambda start, stop: self._finish(
            (last[start:stop] @ self._before @ self._after).toarray()
        )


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

        counts = _user_matrix(self.history, np.ones(self.history.basket_count)).astype(float)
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
        return lambda start, stop: self._finish((users[start:stop] @ items.T).numpy())


class Tifu(Baseline):
    """TIFU-KNN (Hu et al., SIGIR 2020): decayed item frequencies, blended with similar users'."""

    name = "tifu"
    NEIGHBOURS, BASKET_DECAY, GROUP_DECAY, OWN_SHARE, GROUPS = 300, 0.9, 0.7, 0.7, 7

    def _attach(self, history: History) -> None:
        super()._attach(history)
        self._profiles = self._profiles_of(history)
        self._by_item = self._profiles.T.tocsr()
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
        return _user_matrix(history, weights)

    def _scoring_width(self) -> int:
        return max(len(self.history.items), len(self.history.users))

    def _scorer(self, query: Query) -> Scorer:
        own, everyone = self._profiles_of(query.past), len(self.history.users)
        count = min(self.NEIGHBOURS, everyone - 1)

        def scores(start: int, stop: int) -> Tensor:
            rows = stop - start
            # Euclidean distances, less a term that is the same along a row.
            distances = self._half_squares - (own[start:stop] @ self._by_item).toarray()
            distances[np.arange(rows), query.users[start:stop]] = np.inf
            nearest = np.argpartition(distances, count, axis=1)[:, :count].ravel()
            shares = np.full(len(nearest), (1 - self.OWN_SHARE) / max(count, 1), np.float32)
            blend = sparse.csr_array(
                (shares, nearest, np.arange(rows + 1) * count), (rows, everyone)
            )
            return self._finish(
                (self.OWN_SHARE * own[start:stop] + blend @ self._profiles).toarray()
            )

        return scores


def _user_matrix(history: History, basket_weights: Floats) -> Any:
    """Users by items: the total weight of the user's baskets that hold the item."""
    parts = (
        basket_weights.astype(np.float32),
        np.arange(history.basket_count),
        history.user_starts,
    )
    return sparse.csr_array(parts) @ history.matrix()


def _row_means(ones: Any) -> Any:
    return sparse.diags_array(1 / np.maximum(np.diff(ones.indptr), 1)) @ ones
