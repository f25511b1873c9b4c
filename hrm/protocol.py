"""Preparing a history for a test: dropping rare users and items, and holding out last baskets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hrm.errors import HrmError
from hrm.history import History
from hrm.ragged import Ints, distinct, owners, take_rows


@dataclass(frozen=True)
class Split:
    """A history to train on, and the last baskets that were taken from it.

    Attributes:
        train: Every basket but the held-out ones. It does not mention items found only in those.
        users: The tested users, as positions in `train.users`.
        sizes: The size of each tested user's held-out basket, with items unknown to `train`.
        rows: For each held-out purchase of an item known to `train`, its place in `users`.
        items: That purchase's position in `train.items`.
    """

    train: History
    users: Ints
    sizes: Ints
    rows: Ints
    items: Ints

    def groups(self) -> dict[str, NDArray[np.bool_]]:
        """The paper's groups of tested users, by their baskets, the held-out one included."""
        baskets = np.diff(self.train.user_starts)[self.users] + 1
        return {
            "inactive": baskets < 5,
            "medium": (baskets >= 5) & (baskets <= 20),
            "active": baskets > 20,
        }


def hold_out(history: History) -> Split:
    """Hold out each user's last basket. A user with only one is trained on, and not tested."""
    tested = np.flatnonzero(np.diff(history.user_starts) > 1)
    if not len(tested):
        raise HrmError("no user has two baskets, so there is no last basket to test on")
    held, starts = take_rows(history.basket_starts, history.user_starts[tested + 1] - 1)
    keep = np.ones(len(history.purchases), np.bool_)
    keep[held] = False
    train = history.keep_purchases(keep)
    users = np.array([train.find_user(history.users[user]) for user in tested.tolist()])
    codes = np.array([train.item_index.get(item, -1) for item in history.items])
    items = codes[history.purchases[held]]
    return Split(train, users, np.diff(starts), owners(starts)[items >= 0], items[items >= 0])


def drop_rare(history: History, min_users: int = 1, min_items: int = 1) -> History:
    """Keep items bought by `min_users` users, and users who bought `min_items` different items.

    Dropping one makes others rare, so it repeats until both hold.
    """
    width, items = len(history.items), history.purchases
    users = history.basket_users[history.purchase_baskets]
    pair_users, pair_items = np.divmod(distinct(users * width + items), width)
    while True:
        active = np.bincount(pair_users, minlength=len(history.users)) >= min_items
        common = np.bincount(pair_items, minlength=width) >= min_users
        kept = active[pair_users] & common[pair_items]
        if not kept.any():
            message = f"min_users {min_users} and min_items {min_items} leave no purchases"
            raise HrmError(message, "lower them")
        if kept.all():
            keep = active[users] & common[items]
            return history if keep.all() else history.keep_purchases(keep)
        pair_users, pair_items = pair_users[kept], pair_items[kept]
