"""The default model: HRM that knows what each user has bought before, and what is in season."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor
from torch.linalg import vecdot
from torch.nn.functional import pad

from hrm.basket_completion import USUAL_EXPONENTS
from hrm.cores import own_torch
from hrm.learner import Learner, Progress, part_of
from hrm.losses import SHOWN_ITEMS
from hrm.model import Query
from hrm.ragged import Floats, Ints, owners, starts_of, take_rows
from hrm.rehearsal import Rehearsal, softmax_slopes
from hrm.repeat_scores import FIXED, Parts, RepeatScores, vector_trust
from hrm.seasons import fit_seasons
from hrm.settings import Settings
from hrm.training import GradientModel, Lessons, StepSizes
from hrm.transitions import Transitions

_NETWORK_RATE = 0.03
_AMPLE_PURCHASES, _MOST_DECAY = 50_000, 40  # with fewer, the vectors decay more than `l2` says
_BLOCK_ROWS = 32
_LARGE_SHOP = 2000  # users with two baskets
_WEIGHED_RANKS, _SCALE_FIRMNESS = 60, 4


class Repeat(RepeatScores):
    """The default model.

    How far a shop's vectors, biases and companions can be trusted shows only on baskets that they
    were not learnt from. So a copy is trained without some, on which those parts are then scaled,
    and chances and completion fitted. A large shop can spare them: there the copy is the model.
    """

    name = "repeat"
    _most_steps = 48

    def _defaults(self, loss: str | None) -> Settings:
        negatives = 25 if loss == "negative" else 256
        return Settings(dim=64, negatives=negatives, dropout=0.5, l2=0.3, rate=0.015, epochs=6)

    def _initial(self, name: str, shape: tuple[int, ...]) -> NDArray[Any]:
        if name == "completion_exponents":
            return USUAL_EXPONENTS
        spread = {"item_vectors": 0.05, "hidden_weights": 0.2, "output_weights": 0.05}.get(name, 0)
        mean = ({"popularity_slope": 1, "output_bias": 2} | FIXED).get(name, 0)
        return mean + spread * self._random.standard_normal(shape, np.float32)

    def _pace(self, name: str) -> StepSizes:
        if name.startswith("item"):
            scarcity = np.clip(
                (_AMPLE_PURCHASES / len(self.history.purchases)) ** 1.5, 1, _MOST_DECAY
            )
            return StepSizes(
                self.settings.rate, min(self.settings.l2 * scarcity, 1 / self.settings.rate)
            )
        # The fewer the purchases, the more the network has to be held back.
        decay = min(2, 4000 / len(self.history.purchases))
        return StepSizes(_NETWORK_RATE, decay if name.endswith("weights") else 0)

    def _learn(self, progress: Progress) -> None:
        is_large = (np.diff(self.history.user_starts) > 1).sum() >= _LARGE_SHOP
        rehearsal = Rehearsal(self.history, 4 if is_large else 2)
        if not len(rehearsal.users):
            super()._learn(progress)
            return
        copy = self._blank(rehearsal.rest)
        GradientModel._learn(copy, progress if is_large else part_of(progress, 0, 0.5))
        scales = copy._best_scales(rehearsal)
        copy._rescale(scales)
        if is_large:
            self._take_weights(copy)
        else:
            super()._learn(part_of(progress, 0.5, 0.5))
            self._rescale(scales)
        self._curve = copy._curve_on(rehearsal)
        with own_torch():
            exponents = copy._completer.fitted_exponents(rehearsal, copy._expected)
        self._set_weights({"completion_exponents": exponents})

    @own_torch()
    def _best_scales(self, rehearsal: Rehearsal) -> Floats:
        """What `_rescale` should get, by a softmax over each user's likeliest items."""
        top, blocks = self._checked_top(_WEIGHED_RANKS, 1), []
        for rows, past in self.history.of_users(rehearsal.users).parts():
            query = Query(rehearsal.users[rows], past)
            items = self._rank(query, top).items
            blocks.append((torch.from_numpy(items), *self._parts(query, items)))
        ranked, *columns = (torch.cat(column).cpu() for column in zip(*blocks, strict=True))
        parts = Parts(*columns)
        terms = torch.stack([parts.vectors, parts.lifts, parts.bias, parts.own], 2).numpy()
        rest = (parts.habit + parts.season + parts.popularity).numpy()
        choices = terms, rest, rehearsal.bought(ranked.numpy()), rehearsal.sizes
        return softmax_slopes(*choices, np.array([1.0, 1, 1, 0]), _SCALE_FIRMNESS)

    def _expected(self, users: Ints, given: list[Ints]) -> Iterator[Floats]:
        """Each user's scores, when those items tell of the season. Users may come round again."""
        cells = (
            np.ones(sum(map(len, given))),
            np.concatenate(given),
            starts_of(np.array([*map(len, given)])),
        )
        known = csr_array(cells, (len(users), len(self.history.items)))
        for rows in np.split(np.arange(len(users)), np.flatnonzero(np.diff(users) <= 0) + 1):
            scorer = self._scorer(
                Query(users[rows], self.history.of_users(users[rows]), given=known[rows])
            )
            for start in range(0, len(rows), _BLOCK_ROWS):
                yield from scorer(start, min(start + _BLOCK_ROWS, len(rows))).cpu().numpy()

    @own_torch()
    def _rescale(self, scales: Floats) -> None:
        """Multiplies the dot products, the companions and the biases, and adds to every habit."""
        vectors, lifts, biases = scales[:3].clip(0.05).tolist()
        self.weights["item_vectors"].mul_(vectors**0.5)
        self.weights["companion_share"].mul_(lifts)
        self.weights["item_biases"].mul_(biases)
        self.weights["output_bias"].add_(float(scales[3]))

    def _take_weights(self, earlier: Learner) -> None:
        super()._take_weights(earlier)
        self._curve = earlier._curve
        known = self._array("season_lifts")
        lifts, self._periods = fit_seasons(self.history, np.where(known > 0, known, 1))
        self._set_weights({"season_lifts": lifts})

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
        for name in ("season_lifts", "completion_exponents", *FIXED):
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
        listed = dots * pad(vector_trust(features), (0, len(new)), value=1)
        habits = self._habit_scores(features) + self._tensor(np.log(stands_for) * ~bought[kept])
        listed = listed + pad(habits, (0, len(new)))
        season = season.log() * pad(self._season_trust(features), (0, len(new)), value=1)
        listed = listed + offsets.index_select(0, batch.items) + season
        pooled = torch.addmm(offsets[batch.pool], hybrid, pool.T)
        pooled = pooled + (periods @ lifts[batch.pool].T).log()
        return batch.balanced_mean(self._row_losses(batch, listed, pooled), SHOWN_ITEMS)
