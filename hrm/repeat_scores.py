"""How the default model scores items, and why. `Repeat` adds its training."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.linalg import vecdot
from torch.nn.functional import embedding_bag, linear

from hrm.basket_completion import USUAL_EXPONENTS
from hrm.companions import companion_lifts
from hrm.cores import own_torch
from hrm.features import Features, Pasts, feature_count
from hrm.history import History, Name
from hrm.model import Query, Scorer
from hrm.ragged import Floats, Ints, owners, starts_of
from hrm.ranking import Products, exponentials
from hrm.seasons import PERIODS, next_periods, period_edges, periods_given
from hrm.training import GradientModel

_HIDDEN = 32
_COMPANION_REACH = 5.0
# Stored with the weights, but not learnt by descent, which would mistake a leak for their worth.
FIXED = {"companion_share": 0.8, "latest_share": 0.8, "season_fading": 0.5}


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


class Parts(NamedTuple):
    """For a row of items for each user, what their logits are the sum of. `own` is 1 if bought."""

    habit: Tensor
    vectors: Tensor
    lifts: Tensor
    season: Tensor
    bias: Tensor
    popularity: Tensor
    own: Tensor


class RepeatScores(GradientModel):
    """score = vector · hybrid + popularity + bias + season + habit, or else companions.

    The habit is a network's verdict on an item that the user has bought. Any other best seller
    gets its lifts with the user's items instead.

    The hybrid vector pools the last basket and the user's past items. There is no vector for a
    user's id, so users with few baskets cost nothing to overfit.
    """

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
            "completion_exponents": USUAL_EXPONENTS.shape,
        } | dict.fromkeys(FIXED, (1,))

    def _attach(self, history: History) -> None:
        super()._attach(history)
        self._features, self._period_edges = Features(history), period_edges(history)

    @cached_property
    def _companions(self) -> tuple[Ints, Tensor]:
        items, lifts = companion_lifts(self.history)
        return items, torch.from_numpy(lifts)

    def _completion_exponents(self) -> Floats:
        return self._array("completion_exponents")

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

    def _outlook(self, query: Query) -> _Outlook:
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
        return _Outlook(pasts, hybrid, habits, vector_trust(features), faded, self._tensor(periods))

    def _among_sellers(self, items: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        """Where each item is among the best sellers, and whether it is there at all."""
        sellers = self._companions[0]
        places = np.searchsorted(sellers, items).clip(max=len(sellers) - 1)
        return places, sellers[places] == items

    def _companion_scores(self, pasts: Pasts, start: int, stop: int) -> Tensor:
        """For each of some users, what their items add to each best seller."""
        own = slice(pasts.starts[start], pasts.starts[stop])
        places, known = self._among_sellers(pasts.items[own])
        starts = starts_of(known)[pasts.starts[start:stop] - own.start]
        shares = pasts.pooling[own][known] * self._array("companion_share")
        rows, firsts, weights = map(torch.from_numpy, (places[known], starts, shares))
        scores = embedding_bag(
            rows, self._companions[1], firsts, mode="sum", per_sample_weights=weights
        )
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

    def _parts(self, query: Query, items: Ints) -> Parts:
        pasts, hybrid, habits, trust, faded, periods = self._outlook(query)
        width, users = len(self.history.items), np.arange(len(items))[:, None]
        keys, wanted = owners(pasts.starts) * width + pasts.items, users * width + items
        found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        own, places, columns = map(self._tensor, (keys[found] == wanted, found, items))
        sellers, is_seller = self._among_sellers(items)
        lifts = self._companion_scores(pasts, 0, len(items)).gather(1, self._tensor(sellers))
        weights = self.weights
        return Parts(
            habits[places] * own,
            vecdot(weights["item_vectors"][columns], hybrid[:, None]) * trust[places].where(own, 1),
            lifts * (self._tensor(is_seller) & ~own),
            vecdot(weights["season_lifts"][columns], periods[:, None]).log() + faded[places] * own,
            weights["item_biases"][columns],
            weights["popularity_slope"] * self._tensor(self._log_share)[columns],
            own.float(),
        )

    @own_torch()
    def explain(
        self, user: Name, items: list[str], *, after: list[str] | None = None
    ) -> list[Reason]:
        """Why the user's next purchase might be each of these known items."""
        query = self._query(user, after)
        parts = self._parts(query, np.arange(len(self.history.items))[None])
        shared = parts.bias + parts.popularity
        logs = torch.cat([parts.habit, parts.vectors + parts.lifts, parts.season, shared]).double()
        logs[-1] -= logs.sum(0).logsumexp(0)
        pasts, baskets, reasons = self._outlook(query).pasts, query.past.baskets(user), []
        for name in items:
            item = self.history.item_index[name]
            ages = [age for age, basket in enumerate(reversed(baskets), 1) if name in basket]
            habit, company, season, sales = logs[:, item].exp().tolist()
            facts = len(ages), min(ages, default=None), self._best_companion(pasts, item)
            reasons.append(Reason(habit, company, season, sales, *facts))
        return reasons

    def _best_companion(self, pasts: Pasts, item: int) -> str | None:
        """The one of a user's other items that adds most to this one's score, if any adds."""
        vectors = self._array("item_vectors")
        pulls = (vectors[pasts.items] * vectors[item]).sum(1)
        places, known = self._among_sellers(np.append(pasts.items, item))
        if known[-1] and item not in pasts.items:
            lifts = self._companions[1].numpy()[places[-1], places[:-1]]
            pulls += lifts * known[:-1] * self._array("companion_share")
        pulls *= pasts.pooling * (pasts.items != item)
        return self.history.items[pasts.items[pulls.argmax()]] if pulls.max() > 0 else None


def vector_trust(features: Tensor) -> Tensor:
    """How much a past item's dot product counts: less with each purchase, which says more."""
    return torch.exp(-features[:, 0]) / 2
