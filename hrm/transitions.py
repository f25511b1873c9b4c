"""What `repeat` learns from: users' steps from one basket to the next."""

import numpy as np
import torch
from numpy.typing import NDArray

from hrm.cores import shared_out
from hrm.features import Features, Habits, Pasts, feature_count
from hrm.history import History
from hrm.ragged import Floats, Ints, owners, starts_of

_EPOCH_TRANSITIONS = 28_000
_MOST_LISTED_ITEMS = 3_000_000
_DRAWN_ITEMS = 40


class Transitions:
    """Each user's latest steps, as many as a memory budget allows.

    Args:
        history: The users to learn from.
        features: Those of the whole shop.
        periods: Each basket's chance of lying in each period.
        share: The part of the shop's users that these are.

    Attributes:
        seen: The basket that each step starts from.
        odds: The step's chance of being in an epoch, which falls with its age.
        pasts: What the user had bought until then.
        item_odds: Each of those items' chance of being scored when the step is. A long past is
            mostly items that were bought once, long ago, for which a few can stand.
        new_starts: Splits `new_items` by basket.
        new_items: The items that each basket's user was buying for the first time.
    """

    def __init__(
        self, history: History, features: Features, periods: Floats, share: float = 1
    ) -> None:
        self.periods = periods
        parts = list(history.parts())
        is_new = np.concatenate(list(shared_out(_first_purchases, (part for _, part in parts))))
        self.new_items = history.purchases[is_new]
        self.new_starts = starts_of(is_new)[history.basket_starts]

        seen = history.followed_baskets
        users = history.basket_users[seen]
        ages = history.user_starts[users + 1] - 2 - seen
        # Recent steps matter most. The fewer the users, the further back an epoch has to reach.
        decay = np.clip(1 - len(history.users) / share / _EPOCH_TRANSITIONS, 0.5, 0.95)
        listed = self.new_starts[seen + 1] - self.new_starts[history.user_starts[users]]
        room = share * _MOST_LISTED_ITEMS
        affordable = np.searchsorted(np.cumsum(np.bincount(ages, listed)), room)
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
        self.item_odds = np.empty(starts[-1], np.float32)

        def describe(run: tuple[Ints, History]) -> None:
            users, part = run
            opening = history.user_starts[users[0]]
            first, last = np.searchsorted(self.seen, [opening, opening + part.basket_count])
            if first < last:
                self._enter(features.at(part, self.seen[first:last] - opening), starts[first])

        list(shared_out(describe, parts))

    def _enter(self, pasts: Pasts, start: int) -> None:
        place = slice(start, start + len(pasts.items))
        for name in ("items", "features", "pooling", "bought_next"):
            room = getattr(self.pasts, name)[place]
            # PyTorch makes 16-bit numbers several times as fast as NumPy.
            torch.from_numpy(room).copy_(torch.from_numpy(getattr(pasts, name)))
        odds = np.sqrt(pasts.pooling) + 1e-3
        scale = _DRAWN_ITEMS / np.add.reduceat(odds, pasts.starts[:-1])
        scaled = odds * scale[owners(pasts.starts)]
        self.item_odds[place] = np.minimum(scaled, 1)


def _first_purchases(history: History) -> NDArray[np.bool_]:
    habits = Habits(history)
    is_new = np.empty(len(history.purchases), np.bool_)
    is_new[habits.order] = habits.is_first
    return is_new
