"""The hierarchical representation model of Wang et al. (SIGIR 2015), in each of its forms."""

from typing import Any, ClassVar, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag, softplus

from hrm.history import History
from hrm.losses import Candidates
from hrm.model import Query, Scorer
from hrm.ragged import Floats, Ints, owners, take_rows
from hrm.ranking import Products, exponentials
from hrm.settings import ALL_SETTINGS, Settings
from hrm.training import GradientModel, Lessons, StepSizes

_SMALL_HISTORY = 30_000  # purchases


class Hrm(GradientModel):
    """Pools the last basket's item vectors, pools that with the user's, and scores by dot product.

    Each score also gets the item's log popularity, which the dot product need not learn.
    """

    basket_pooling: ClassVar[Literal["mean", "max", "copy"]]
    hybrid_pooling: ClassVar[Literal["mean", "max", "basket", "user"]]

    @property
    def _uses_softmax(self) -> bool:
        return "loss" in self.takes and self.settings.loss == "softmax"

    def _defaults(self, loss: str | None) -> Settings:
        if loss == "softmax":
            return Settings("softmax", negatives=256, l2=0.45, rate=0.03, epochs=15)
        return Settings("negative", negatives=25, dropout=0.5, l2=0.05, rate=0.04, epochs=15)

    def _shapes(self, history: History) -> dict[str, tuple[int, ...]]:
        dim = self.settings.dim
        shapes: dict[str, tuple[int, ...]] = {"item_vectors": (len(history.items), dim)}
        if self.hybrid_pooling != "basket":
            shapes["user_vectors"] = (len(history.users), dim)
        return shapes

    def _initial(self, name: str, shape: tuple[int, ...]) -> NDArray[Any]:
        return self._random.standard_normal(shape, np.float32) * 0.05

    def _pace(self, name: str) -> StepSizes:
        pace = super()._pace(name)
        if self.settings.loss == "softmax":
            return pace
        # As under the paper's plain SGD, a vector moves little on the word of a few purchases.
        # In a small history a few purchases are all that there is, so they count for more.
        purchases = len(self.history.purchases)
        batch = purchases / self._steps(len(self.history.followed_baskets))
        return pace._replace(epsilon=0.5 * min(1, purchases / _SMALL_HISTORY) / batch)

    def _hybrid(self, users: Ints, starts: Ints, vectors: Tensor) -> Tensor:
        """The hybrid vectors of users whose last baskets' item vectors are split at `starts`."""
        if self.hybrid_pooling != "basket":
            (user,) = self._look_up("user_vectors", self._tensor(users))
            if self.hybrid_pooling == "user":
                return user
        mode = "max" if self.basket_pooling == "max" else "mean"
        rows = torch.arange(len(vectors), device=self.device)
        basket = embedding_bag(rows, vectors, self._tensor(starts[:-1]), mode=mode)
        if self.hybrid_pooling == "basket":
            return basket
        if self.hybrid_pooling == "max":
            hybrid = user + (basket - user).relu()  # quicker to differentiate than `maximum`
        else:
            hybrid = (user + basket) / 2
        # A maximum is positive in nearly every unit, which would drown what tells users apart.
        return (
            hybrid - hybrid.mean(1, keepdim=True)
            if "max" in (mode, self.hybrid_pooling)
            else hybrid
        )

    def _lessons(self, users: Ints | None) -> Lessons:
        seen = self.history.followed_baskets
        if users is not None:
            seen = seen[np.isin(self.history.basket_users[seen], users)]
        return Lessons(lambda: self._random.permutation(seen), self._loss)

    def _loss(self, seen: Ints) -> Tensor:
        history = self.history
        if self.basket_pooling == "copy":
            starts = history.basket_starts
            last = self._random.integers(starts[seen], starts[seen + 1])
            last_starts = np.arange(len(seen) + 1)
        else:
            last, last_starts = take_rows(history.basket_starts, seen)
        bought, starts = take_rows(history.basket_starts, seen + 1)
        batch = self._candidates(
            owners(starts), len(seen), history.purchases[bought], np.ones(len(bought))
        )
        roles = (self._tensor(history.purchases[last]), batch.items, batch.pool)
        inputs, targets, pool = self._look_up("item_vectors", *roles)
        hybrid = self._dropout(self._hybrid(history.basket_users[seen], last_starts, inputs))
        offsets = self._tensor(self._log_share)
        listed = (hybrid.index_select(0, batch.rows) * targets).sum(1) + offsets[batch.items]
        pooled = torch.addmm(offsets[batch.pool], hybrid, pool.T)
        losses = self._row_losses(batch, listed, pooled)
        return batch.balanced_mean(losses) if self._uses_softmax else losses.sum() / len(bought)

    def _scorer(self, query: Query) -> Scorer:
        past, vectors, offsets = (
            query.past,
            self.weights["item_vectors"],
            self._tensor(self._log_share),
        )
        last, starts = take_rows(past.basket_starts, past.user_starts[1:] - 1)
        hybrid = self._hybrid(query.users, starts, vectors[self._tensor(past.purchases[last])])
        logits = Products(hybrid, vectors, offsets)
        return lambda start, stop: exponentials(logits.rows(start, stop), logits.reach)


class AvgAvg(Hrm):
    """Average pooling at both levels."""

    name, basket_pooling, hybrid_pooling = "avgavg", "mean", "mean"


class MaxAvg(Hrm):
    """Max pooling over the basket, then the average with the user."""

    name, basket_pooling, hybrid_pooling = "maxavg", "max", "mean"


class AvgMax(Hrm):
    """The basket's average, then max pooling with the user."""

    name, basket_pooling, hybrid_pooling = "avgmax", "mean", "max"


class MaxMax(Hrm):
    """Max pooling at both levels."""

    name, basket_pooling, hybrid_pooling = "maxmax", "max", "max"


class CopyItem(Hrm):
    """One random item of the last basket, and no user: a factorised Markov chain.

    A prediction takes the mean over the basket, so that it does not depend on a draw.
    """

    name, basket_pooling, hybrid_pooling = "copyitem", "copy", "basket"


class CopyUser(Hrm):
    """The user's vector alone: matrix factorisation."""

    name, basket_pooling, hybrid_pooling = "copyuser", "copy", "user"


class Fpmc(Hrm):
    """Factorised personalised Markov chains, as in equations 2 and 3 of the HRM paper.

    That is AvgAvg trained to rank each bought item above uniformly drawn others (BPR).
    """

    name, basket_pooling, hybrid_pooling = "fpmc", "mean", "mean"
    takes = ALL_SETTINGS - {"loss"}

    def _defaults(self, loss: str | None) -> Settings:
        return Settings(negatives=32, l2=0.3, rate=0.02, epochs=15)

    def _pool_odds(self) -> Floats:
        return np.ones(len(self.history.items))

    def _row_losses(self, batch: Candidates, listed: Tensor, pooled: Tensor) -> Tensor:
        wrong_order = softplus(pooled.index_select(0, batch.rows) - listed[:, None])
        weights = batch.pool_weights[batch.rows] / len(self.history.items)
        return batch.sum_rows((wrong_order * weights).sum(1))
