"""What a user's past says about each item that they have bought before."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hrm.history import History
from hrm.ragged import Floats, Ints, owners, run_starts, spans, starts_of

_DECAYS = (0.5, 0.8, 0.95)
_TIME_DECAY = 0.8
_PLAIN_FEATURES, _TIME_FEATURES = 21, 5


def feature_count(history: History) -> int:
    """How many numbers describe a user's past with one item."""
    return _PLAIN_FEATURES + (0 if history.times is None else _TIME_FEATURES)


class Habits:
    """A history's purchases, reordered so that one user's purchases of one item form a run.

    Each attribute has an entry for every purchase.
    """

    def __init__(self, history: History) -> None:
        keys = history.basket_users[history.purchase_baskets] * len(history.items)
        keys += history.purchases
        self.order = np.argsort(keys, kind="stable")
        self.items = history.purchases[self.order]
        self.baskets = history.purchase_baskets[self.order]
        self.users = history.basket_users[self.baskets]
        self.is_first = run_starts(keys[self.order])
        self.is_last = np.append(self.is_first[1:], True)
        self.runs = np.cumsum(self.is_first) - 1
        self.first = np.flatnonzero(self.is_first)[self.runs]
        self.counts = np.arange(len(keys)) - self.first + 1
        self.user_ends = history.user_starts[self.users + 1]
        self.next_baskets = np.where(self.is_last, self.user_ends, np.roll(self.baskets, -1))

    def mean_gaps(self, clock: NDArray[Any]) -> Floats:
        """The mean time between the run's purchases so far, given each basket's time."""
        when = clock[self.baskets]
        gaps: Floats = (when - when[self.first]) / np.maximum(self.counts - 1, 1)
        return gaps.astype(np.float32)

    def decayed_counts(self, clock: NDArray[Any], decay: float) -> Floats:
        """The run's purchases so far, each worth `decay` ** its age, summed by doubling."""
        totals, when = np.ones(len(self.items), np.float32), clock[self.baskets]
        reach, later = 1, np.flatnonzero(self.counts > 1)
        while len(later):
            totals[later] += totals[later - reach] * decay ** (when[later] - when[later - reach])
            reach *= 2
            later = later[self.counts[later] > reach]
        return totals

    def tallies(self) -> Iterator[NDArray[Any]]:
        """Amounts whose totals over an item's purchases say how it is bought.

        After the purchases themselves come pairs of successes and chances: bought again in any
        later basket, in the very next basket, a second time; and how recent the purchases are.
        """
        later = self.user_ends - self.baskets - 1
        yield np.ones(len(later))
        yield from (~self.is_first, self.is_first * later)
        yield from (~self.is_last & (self.next_baskets == self.baskets + 1), later > 0)
        yield from (self.counts == 2, self.is_first & (later > 0))
        yield from (0.5**later, np.ones(len(later)))


@dataclass(frozen=True)
class Pasts:
    """A row for each of some moments, listing the items that its user had bought until then.

    Attributes:
        starts: Where each moment's row starts in the other arrays.
        items: The items.
        features: Numbers of about unit size, a row for each listed item. The first is the log of
            how often it was bought.
        pooling: The item's weight in the user's hybrid vector.
        bought_next: Whether the item is in the basket that follows, if one does.
    """

    starts: Ints
    items: Ints
    features: Floats
    pooling: Floats
    bought_next: NDArray[np.bool_]


class Features:
    """Describes users' pasts in the light of a whole shop's history."""

    def __init__(self, history: History) -> None:
        self._totals = np.zeros((9, len(history.items)))
        for _, part in history.parts():
            habits = Habits(part)
            for total, tally in zip(self._totals, habits.tallies(), strict=True):
                total += np.bincount(habits.items, tally, len(total))
        self._usual_gap = 1.0
        if history.times is not None:
            gaps = np.diff(history.times)[history.followed_baskets]
            self._usual_gap = max(float(gaps.sum()), 1e-9) / max(int(np.count_nonzero(gaps)), 1)

    def at(self, past: History, seen: Ints) -> Pasts:
        """The pasts just after each of the baskets `seen`, which are in rising order."""
        habits = Habits(past)
        # A purchase is its item's latest at every moment until the item is bought again.
        moments_before = starts_of(np.bincount(seen, minlength=past.basket_count))
        first = moments_before[habits.baskets]
        lengths = moments_before[habits.next_baskets] - first
        moment = spans(first, lengths)
        order = np.argsort(moment, kind="stable")
        moment, latest = moment[order], owners(starts_of(lengths))[order]
        starts = starts_of(np.bincount(moment, minlength=len(seen)))

        opening = past.user_starts[past.basket_users[seen]]
        visits = (seen - opening + 1).astype(np.float32)
        sizes = np.diff(past.basket_starts).astype(np.float32)
        age = (seen[moment] - habits.baskets[latest]).astype(np.float32)
        clock = np.arange(past.basket_count)
        decayed = [
            habits.decayed_counts(clock, decay)[latest] * np.exp(age * np.float32(np.log(decay)))
            for decay in _DECAYS
        ]
        counts = habits.counts.astype(np.float32)[latest]
        columns = [np.log(counts), counts > 1, counts / visits[moment], np.log1p(age), age == 0]
        for amount, decay in zip(decayed, _DECAYS, strict=True):
            share = amount * ((1 - decay) / (1 - decay**visits))[moment]
            columns.append(2 * np.sqrt(share) - 1)
        of_purchase = [
            np.log1p(habits.mean_gaps(clock)),
            np.log(sizes)[habits.baskets] - 2,
            np.log1p(habits.baskets - past.user_starts[habits.users], dtype=np.float32) - 1,
            *self._of_items(habits),
        ]
        purchases, kinds = (
            past.basket_starts[seen + 1] - past.basket_starts[opening],
            np.diff(starts),
        )
        of_moment: list[Floats] = [
            np.log(visits) - 1.5,
            np.log(kinds) - 3,
            np.log(purchases / visits) - 2,
            np.log(sizes[seen]) - 1.5,
            np.log((purchases - kinds + 1) / (purchases - sizes[opening] + 10)) + 2,
        ]
        if past.times is not None:
            times = (past.times - past.times[past.user_starts[past.basket_users]]) / self._usual_gap
            since = (times[seen][moment] - times[habits.baskets][latest]).astype(np.float32)
            recent = habits.decayed_counts(times, _TIME_DECAY)[latest] * _TIME_DECAY**since
            columns += [np.log1p(since), np.exp(-4 * since), np.log1p(recent)]
            of_purchase.append(np.log1p(habits.mean_gaps(times)))
            of_moment.append(np.log((times[seen] + 1) / visits))
        columns += [column[latest] for column in of_purchase]
        columns += [column.astype(np.float32)[moment] for column in of_moment]

        in_last_basket = (age == 0) / sizes[seen][moment]
        taste = decayed[-1] / np.sqrt(np.add.reduceat(decayed[-1], starts[:-1]))[moment]
        bought_next = (habits.next_baskets[latest] == seen[moment] + 1) & ~habits.is_last[latest]
        features = np.array(columns, np.float32).T
        return Pasts(
            starts, habits.items[latest], features, (in_last_basket + taste) / 2, bought_next
        )

    def _of_items(self, habits: Habits) -> list[Floats]:
        """How the other users buy each purchase's item. The user's own would give answers away."""
        own = np.array([np.bincount(habits.runs, tally) for tally in habits.tallies()])
        others = np.maximum(self._totals[:, habits.items[habits.is_first]] - own, 0)
        overall = self._totals.sum(1, keepdims=True) + 1
        # Each rate is taken against the shop's, and shrunk towards it by one made-up success.
        lifts = (others[1::2] + 1) / (others[2::2] * overall[1::2] / overall[2::2] + 1)
        columns = [np.log1p(others[0]) / 2 - 1.5, *np.log(lifts)]
        return [column.astype(np.float32)[habits.runs] for column in columns]
