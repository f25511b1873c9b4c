"""The default model: HRM that knows what each user has bought before, and what is in season."""

from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.linalg import vecdot
from torch.nn.functional import embedding_bag, linear, pad

from hrm.features import Features, Habits, Pasts, feature_count
from hrm.history import History
from hrm.model import Query, Scorer
from hrm.ragged import Floats, Ints, owners, starts_of, take_rows
from hrm.ranking import Products, exponentials
from hrm.seasons import PERIODS, fit_seasons, next_periods
from hrm.settings import Settings
from hrm.training import GradientModel, Lessons, Pace

_HIDDEN = 32
_NETWORK_RATE = 0.01
_EPOCH_TRANSITIONS = 28_000
_MOST_LISTED_ITEMS = 3_000_000


class Repeat(GradientModel):
    """score = vector · hybrid + popularity + bias + season + [bought before] network(features).

    The hybrid vector pools the last basket and the user's past items. There is no vector for a
    user's id, so users with few baskets cost nothing to overfit.
    """

    name = "repeat"
    _most_steps = 128

    def _defaults(self, loss: str | None) -> Settings:
        negatives = 25 if loss == "negative" else 256
        return Settings(dim=64, negatives=negatives, dropout=0.5, l2=1.5, rate=0.005, epochs=6)

    def _shapes(self, history: History) -> dict[str, tuple[int, ...]]:
        items = len(history.items)
        return {
            "item_vectors": (items, self.settings.dim),
            "item_biases": (items,),
            "popularity_slope": (1,),
            "hidden_weights": (_HIDDEN, feature_count(history)),
            "hidden_biases": (_HIDDEN,),
            "output_weights": (_HIDDEN,),
            "output_bias": (1,),
            "season_lifts": (items, PERIODS),
        }

    def _initial(self, name: str, shape: tuple[int, ...]) -> NDArray[Any]:
        spread = {"item_vectors": 0.05, "hidden_weights": 0.2, "output_weights": 0.05}.get(name, 0)
        mean = {"popularity_slope": 1, "output_bias": 2}.get(name, 0)
        return mean + spread * self._random.standard_normal(shape, np.float32)

    def _pace(self, name: str) -> Pace:
        if name.startswith("item"):
            return super()._pace(name)
        # The fewer the purchases, the more the network has to be held back.
        decay = min(2, 4000 / len(self.history.purchases))
        return Pace(_NETWORK_RATE, decay if name.endswith("weights") else 0)

    def _attach(self, history: History) -> None:
        super()._attach(history)
        self._features = Features(history)

    def _habit_scores(self, features: Tensor) -> Tensor:
        """What having bought an item adds. Untrained, it follows the count, like `personal`."""
        weights = self.weights
        hidden = linear(features, weights["hidden_weights"], weights["hidden_biases"]).relu_()
        return torch.addmv(
            features[:, 0] + weights["output_bias"], hidden, weights["output_weights"]
        )

    def _offsets(self) -> Tensor:
        slope, biases = self.weights["popularity_slope"], self.weights["item_biases"]
        return torch.addcmul(biases, slope, self._tensor(self._log_share))

    def _lessons(self) -> Lessons:
        lifts, periods = fit_seasons(self.history)
        self.weights["season_lifts"].requires_grad_(False).copy_(self._tensor(lifts))
        data = _Transitions(self.history, self._features, periods)

        def epoch() -> Ints:
            drawn = self._random.random(len(data.odds)) < data.odds
            return self._random.permutation(np.flatnonzero(drawn))

        return Lessons(epoch, partial(self._loss, data))

    def _loss(self, data: "_Transitions", moments: Ints) -> Tensor:
        pasts, following = data.pasts, data.seen[moments] + 1
        old, old_starts = take_rows(pasts.starts, moments)
        new, new_starts = take_rows(data.new_starts, following)
        batch = self._candidates(
            np.concatenate([owners(old_starts), owners(new_starts)]),
            len(moments),
            np.concatenate([pasts.items[old], data.new_items[new]]),
            np.concatenate([pasts.bought_next[old], np.ones(len(new), np.bool_)]),
        )
        vectors, pool = self._look_up("item_vectors", batch.items, batch.pool)
        lifts, periods = self.weights["season_lifts"], self._tensor(data.periods[following])
        offsets = self._offsets()
        features = self._tensor(pasts.features.take(old, 0)).float()
        pooling = self._tensor(np.pad(pasts.pooling[old], (0, len(new))))
        hybrid = pool.new_zeros(len(moments), pool.shape[1])
        hybrid = self._dropout(hybrid.index_add(0, batch.rows, vectors * pooling[:, None]))
        season = vecdot(lifts.index_select(0, batch.items), periods.index_select(0, batch.rows))
        dots = vecdot(vectors, hybrid.index_select(0, batch.rows))
        listed = dots * pad(_trust(features), (0, len(new)), value=1)
        listed = listed + pad(self._habit_scores(features), (0, len(new)))
        listed = listed + offsets.index_select(0, batch.items) + season.log()
        pooled = torch.addmm(offsets[batch.pool], hybrid, pool.T)
        pooled = pooled + (periods @ lifts[batch.pool].T).log()
        return batch.balanced_mean(self._row_losses(batch, listed, pooled))

    def _scorer(self, query: Query) -> Scorer:
        vectors, lifts = self.weights["item_vectors"], self.weights["season_lifts"]
        pasts = self._features.at(query.past, query.past.user_starts[1:] - 1)
        rows, items = self._tensor(owners(pasts.starts)), self._tensor(pasts.items)
        starts, pooling = self._tensor(pasts.starts[:-1]), self._tensor(pasts.pooling)
        hybrid = embedding_bag(items, vectors, starts, mode="sum", per_sample_weights=pooling)
        features, offsets = self._tensor(pasts.features), self._offsets()
        habits, trust = self._habit_scores(features), _trust(features)
        habits += offsets[items] * (1 - trust)  # only the dot product is to be scaled
        periods = next_periods(query.past, lifts.detach().cpu().numpy(), self.history.times)
        logits, seasons = Products(hybrid, vectors, offsets), Products(self._tensor(periods), lifts)
        reach = logits.reach + float(habits.abs().max())

        def scores(start: int, stop: int) -> Tensor:
            block, own = logits.rows(start, stop), slice(pasts.starts[start], pasts.starts[stop])
            cells = (rows[own] - start, items[own])
            block[cells] = block[cells] * trust[own] + habits[own]
            return exponentials(block, reach).mul_(seasons.rows(start, stop))

        return scores


class _Transitions:
    """Each user's latest steps from one basket to the next, as many as a memory budget allows.

    Attributes:
        seen: The basket that each step starts from.
        odds: The step's chance of being in an epoch, which falls with its age.
        pasts: What the user had bought until then.
        new_starts: Splits `new_items` by basket.
        new_items: The items that each basket's user was buying for the first time.
        periods: Each basket's chance of lying in each period.
    """

    def __init__(self, history: History, features: Features, periods: Floats) -> None:
        self.periods = periods
        is_new = np.concatenate([_first_purchases(part) for _, part in history.parts()])
        self.new_items = history.purchases[is_new]
        self.new_starts = starts_of(is_new)[history.basket_starts]

        seen = history.followed_baskets
        users = history.basket_users[seen]
        ages = history.user_starts[users + 1] - 2 - seen
        # Recent steps matter most. The fewer the users, the further back an epoch has to reach.
        decay = np.clip(1 - len(history.users) / _EPOCH_TRANSITIONS, 0.5, 0.95)
        listed = self.new_starts[seen + 1] - self.new_starts[history.user_starts[users]]
        affordable = np.searchsorted(np.cumsum(np.bincount(ages, listed)), _MOST_LISTED_ITEMS)
        keep = (ages < max(int(affordable), 1)) & (decay**ages > 0.005)
        self.seen, self.odds = seen[keep], decay ** ages[keep]

        starts = starts_of(listed[keep])
        self.pasts = Pasts(
            starts,
            np.empty(starts[-1], np.int64),
            np.empty((starts[-1], feature_count(history)), np.float16),
            np.empty(starts[-1], np.float32),
            np.empty(starts[-1], np.bool_),
        )
        for users, part in history.parts():
            opening = history.user_starts[users[0]]
            first, last = np.searchsorted(self.seen, [opening, opening + part.basket_count])
            if first < last:
                pasts = features.at(part, self.seen[first:last] - opening)
                for name in ("items", "features", "pooling", "bought_next"):
                    room = getattr(self.pasts, name)[starts[first] : starts[last]]
                    torch.from_numpy(room).copy_(torch.from_numpy(getattr(pasts, name)))


def _trust(features: Tensor) -> Tensor:
    """How much a past item's dot product counts: less with each purchase, which says more."""
    return torch.exp(-features[:, 0]) / 2


def _first_purchases(history: History) -> NDArray[np.bool_]:
    habits = Habits(history)
    is_new = np.empty(len(history.purchases), np.bool_)
    is_new[habits.order] = habits.is_first
    return is_new
