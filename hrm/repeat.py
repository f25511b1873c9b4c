"""The default model: HRM that knows what each user has bought before, and what is in season."""

from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.linalg import vecdot
from torch.nn.functional import embedding_bag, linear, pad

from hrm.companions import companion_lifts
from hrm.cores import own_torch
from hrm.features import Features, Pasts, feature_count
from hrm.history import History, Name
from hrm.learner import Learner, Progress
from hrm.model import Query, Scorer
from hrm.ragged import Ints, owners, starts_of, take_rows
from hrm.ranking import Products, exponentials
from hrm.seasons import PERIODS, fit_seasons, next_periods, period_edges, periods_given
from hrm.settings import Settings
from hrm.training import GradientModel, Lessons, Pace
from hrm.transitions import Transitions

_HIDDEN = 32
_NETWORK_RATE = 0.03
_SHOWN_ITEMS = 10  # larger baskets are not weighed down further
_COMPANION_REACH = 5.0
_LARGE_SHOP, _HELD_OUT_ONE_IN = 2000, 4  # users with two baskets; how few of them calibrate
# These are kept with the weights, but not learnt: training cannot tell them apart from a leak.
_FIXED = {"companion_share": 0.8, "latest_share": 0.8, "season_fading": 0.5}


class Repeat(GradientModel):
    """score = vector · hybrid + popularity + bias + season + habit, or else companions.

    The habit is a network's verdict on an item that the user has bought. Any other best seller
    gets its lifts with the user's items instead.

    The hybrid vector pools the last basket and the user's past items. There is no vector for a
    user's id, so users with few baskets cost nothing to overfit.
    """

    name = "repeat"
    _most_steps = 48

    def _defaults(self, loss: str | None) -> Settings:
        negatives = 25 if loss == "negative" else 256
        return Settings(dim=64, negatives=negatives, dropout=0.5, l2=0.3, rate=0.015, epochs=6)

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
        } | dict.fromkeys(_FIXED, (1,))

    def _initial(self, name: str, shape: tuple[int, ...]) -> NDArray[Any]:
        spread = {"item_vectors": 0.05, "hidden_weights": 0.2, "output_weights": 0.05}.get(name, 0)
        mean = ({"popularity_slope": 1, "output_bias": 2} | _FIXED).get(name, 0)
        return mean + spread * self._random.standard_normal(shape, np.float32)

    def _pace(self, name: str) -> Pace:
        if name.startswith("item"):
            return super()._pace(name)
        # The fewer the purchases, the more the network has to be held back.
        decay = min(2, 4000 / len(self.history.purchases))
        return Pace(_NETWORK_RATE, decay if name.endswith("weights") else 0)

    def _attach(self, history: History) -> None:
        super()._attach(history)
        self._features, self._period_edges = Features(history), period_edges(history)

    def _learn(self, progress: Progress) -> None:
        """A large shop can spare a few baskets, so there the calibrating copy is the model."""
        if not _is_large(self.history):
            self._learn_alone(progress)
            return
        copy, curve = self._rehearse(_HELD_OUT_ONE_IN, progress)
        self._take_weights(copy)
        self._curve = curve

    def _learn_alone(self, progress: Progress) -> None:
        super()._learn(progress)

    def _take_weights(self, earlier: Learner) -> None:
        super()._take_weights(earlier)
        if _is_large(earlier.history):
            self._curve = earlier._curve
        lifts = self._array("season_lifts")
        lifts, self._periods = fit_seasons(self.history, np.where(lifts > 0, lifts, 1))
        self._set_weights({"season_lifts": lifts})

    @cached_property
    def _companions(self) -> tuple[Ints, Tensor]:
        items, lifts = companion_lifts(self.history)
        return items, torch.from_numpy(lifts)

    def _habit_scores(self, features: Tensor) -> Tensor:
        """What having bought an item adds. Untrained, it follows the count, like `personal`."""
        weights = self.weights
        hidden = linear(features, weights["hidden_weights"], weights["hidden_biases"]).relu_()
        return torch.addmv(
            features[:, 0] + weights["output_bias"], hidden, weights["output_weights"]
        )

    def _season_trust(self, features: Tensor) -> Tensor:
        """How much a past item's season counts: a habit goes on all year."""
        return torch.exp(-self.weights["season_fading"] * features[:, 0])

    def _offsets(self) -> Tensor:
        slope, biases = self.weights["popularity_slope"], self.weights["item_biases"]
        return torch.addcmul(biases, slope, self._tensor(self._log_share))

    def _lessons(self, users: Ints | None) -> Lessons:
        history = self.history
        if users is None:
            lifts, periods = fit_seasons(history)
            self._set_weights({"season_lifts": lifts})
            data = Transitions(history, self._features, periods)
        else:
            periods = self._periods[take_rows(history.user_starts, users)[0]]
            share = len(users) / len(history.users)
            data = Transitions(history.of_users(users), self._features, periods, share)
        for name in ("season_lifts", *_FIXED):
            self.weights[name].requires_grad_(False)

        def epoch() -> Ints:
            drawn = self._random.random(len(data.odds)) < data.odds
            return self._random.permutation(np.flatnonzero(drawn))

        return Lessons(epoch, partial(self._loss, data))

    def _loss(self, data: Transitions, moments: Ints) -> Tensor:
        pasts, following = data.pasts, data.seen[moments] + 1
        old, old_starts = take_rows(pasts.starts, moments)
        new, new_starts = take_rows(data.new_starts, following)
        bought = pasts.bought_next[old]
        batch = self._candidates(
            np.concatenate([owners(old_starts), owners(new_starts)]),
            len(moments),
            np.concatenate([pasts.items[old], data.new_items[new]]),
            np.concatenate([bought, np.ones(len(new), np.bool_)]),
        )
        odds = data.item_odds[old]
        drawn = self._random.random(len(old), np.float32) < odds
        kept = np.flatnonzero(drawn | bought)
        batch = batch.among(self._tensor(np.append(kept, len(old) + np.arange(len(new)))))
        old, stands_for = old[kept], 1 / odds[kept]
        vectors, pool = self._look_up("item_vectors", batch.items, batch.pool)
        lifts, periods = self.weights["season_lifts"], self._tensor(data.periods[following])
        offsets = self._offsets()
        features = self._tensor(pasts.features.take(old, 0)).float()
        pooling = self._tensor(np.pad(pasts.pooling[old] * drawn[kept] * stands_for, (0, len(new))))
        hybrid = pool.new_zeros(len(moments), pool.shape[1])
        hybrid = self._dropout(hybrid.index_add(0, batch.rows, vectors * pooling[:, None]))
        season = vecdot(lifts.index_select(0, batch.items), periods.index_select(0, batch.rows))
        dots = vecdot(vectors, hybrid.index_select(0, batch.rows))
        listed = dots * pad(_trust(features), (0, len(new)), value=1)
        habits = self._habit_scores(features) + self._tensor(np.log(stands_for) * ~bought[kept])
        listed = listed + pad(habits, (0, len(new)))
        season = season.log() * pad(self._season_trust(features), (0, len(new)), value=1)
        listed = listed + offsets.index_select(0, batch.items) + season
        pooled = torch.addmm(offsets[batch.pool], hybrid, pool.T)
        pooled = pooled + (periods @ lifts[batch.pool].T).log()
        return batch.balanced_mean(self._row_losses(batch, listed, pooled), _SHOWN_ITEMS)

    def _outlook(self, query: Query) -> "_Outlook":
        pasts = self._features.at(query.past, query.past.user_starts[1:] - 1)
        items, pooling = self._tensor(pasts.items), self._tensor(pasts.pooling)
        starts, vectors = self._tensor(pasts.starts[:-1]), self.weights["item_vectors"]
        hybrid = embedding_bag(items, vectors, starts, mode="sum", per_sample_weights=pooling)
        lifts, latest = self._array("season_lifts"), float(self.weights["latest_share"])
        periods = next_periods(query.past, lifts, self._period_edges, latest)
        if query.given is not None:
            periods = periods_given(periods, query.given, lifts)
        features = self._tensor(pasts.features)
        seasons = np.einsum("ij,ij->i", lifts[pasts.items], periods[owners(pasts.starts)])
        faded = self._tensor(seasons).log() * (self._season_trust(features) - 1)
        habits = self._habit_scores(features)
        return _Outlook(pasts, hybrid, habits, _trust(features), faded, self._tensor(periods))

    def _companion_scores(self, pasts: Pasts, start: int, stop: int) -> Tensor:
        """For each of some users, what their items add to each best seller."""
        sellers, lifts = self._companions
        own = slice(pasts.starts[start], pasts.starts[stop])
        places = np.searchsorted(sellers, pasts.items[own]).clip(max=len(sellers) - 1)
        known = sellers[places] == pasts.items[own]
        starts = starts_of(known)[pasts.starts[start:stop] - own.start]
        shares = pasts.pooling[own][known] * self._array("companion_share")
        rows, firsts, weights = map(torch.from_numpy, (places[known], starts, shares))
        scores = embedding_bag(rows, lifts, firsts, mode="sum", per_sample_weights=weights)
        return scores.clamp_(-_COMPANION_REACH, _COMPANION_REACH).to(self.device)

    def _scorer(self, query: Query) -> Scorer:
        pasts, hybrid, habits, trust, faded, periods = self._outlook(query)
        rows, items = self._tensor(owners(pasts.starts)), self._tensor(pasts.items)
        offsets, sellers = self._offsets(), self._tensor(self._companions[0])
        habits += faded + offsets[items] * (1 - trust)  # only the dot product is to be scaled
        logits = Products(hybrid, self.weights["item_vectors"], offsets)
        seasons = Products(periods, self.weights["season_lifts"])
        reach = logits.reach + max(float(habits.abs().max()), _COMPANION_REACH)

        def scores(start: int, stop: int) -> Tensor:
            block, own = logits.rows(start, stop), slice(pasts.starts[start], pasts.starts[stop])
            cells = (rows[own] - start, items[own])
            repeats = block[cells] * trust[own] + habits[own]
            companions = self._companion_scores(pasts, start, stop)
            block.scatter_add_(1, sellers.expand_as(companions), companions)
            block[cells] = repeats
            return exponentials(block, reach).mul_(seasons.rows(start, stop))

        return scores

    @own_torch()
    def explain(
        self, user: Name, items: list[str], *, after: list[str] | None = None
    ) -> list["Reason"]:
        """Why the user's next purchase might be each of these known items."""
        query = self._query(user, after)
        pasts, hybrid, habits, trust, faded, periods = self._outlook(query)
        own, vectors = self._tensor(pasts.items), self.weights["item_vectors"]
        sellers, lifts = self._companions
        dots = vectors @ hybrid[0]
        companions = dots.index_add(
            0, self._tensor(sellers), self._companion_scores(pasts, 0, 1)[0]
        )
        companions[own] = dots[own] * trust
        history = torch.zeros_like(dots).index_put_((own,), habits)
        season = (self.weights["season_lifts"] @ periods[0]).log().index_add(0, own, faded)
        logs = torch.stack([history, companions, season, self._offsets()]).double()
        logs[-1] -= logs.sum(0).logsumexp(0)
        baskets, reasons = query.past.baskets(user), []
        for name in items:
            item = self.history.item_index[name]
            ages = [age for age, basket in enumerate(reversed(baskets), 1) if name in basket]
            pulls = (vectors[own] @ vectors[item]).cpu().numpy()
            if not ages and item in sellers:
                among = np.isin(pasts.items, sellers)
                row = lifts[np.searchsorted(sellers, item)].numpy() * self._array("companion_share")
                pulls[among] += row[np.searchsorted(sellers, pasts.items[among])]
            pulls *= pasts.pooling * (pasts.items != item)
            best = self.history.items[pasts.items[pulls.argmax()]] if pulls.max() > 0 else None
            habit, company, time, sales = logs[:, item].exp().tolist()
            ago = min(ages, default=None)
            reasons.append(Reason(habit, company, time, sales, len(ages), ago, best))
        return reasons


class Reason(NamedTuple):
    """Four factors whose product is an item's probability, and the facts behind them.

    Attributes:
        history: From the user's own purchases of it; 1 if there are none.
        companions: From how it goes with the user's items.
        season: From its sales at this time.
        popularity: What the probability would be without the other three.
        bought: How many of the user's baskets held it.
        ago: The latest of those, counting back from 1 for the last basket.
        companion: The user's item that speaks most for it.
    """

    history: float
    companions: float
    season: float
    popularity: float
    bought: int
    ago: int | None
    companion: str | None


class _Outlook(NamedTuple):
    """Some users just after their last baskets.

    `habits`, `trust` and `faded` (what a habit takes off the season) go with `pasts.items`.
    """

    pasts: Pasts
    hybrid: Tensor
    habits: Tensor
    trust: Tensor
    faded: Tensor
    periods: Tensor


def _is_large(history: History) -> bool:
    return int((np.diff(history.user_starts) > 1).sum()) >= _LARGE_SHOP


def _trust(features: Tensor) -> Tensor:
    """How much a past item's dot product counts: less with each purchase, which says more."""
    return torch.exp(-features[:, 0]) / 2
