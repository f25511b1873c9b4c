"""Preparing a history for a test: dropping rare users and items, and holding out baskets."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from hrm.errors import HrmError
from hrm.history import History, as_times
from hrm.ragged import Ints, distinct, owners, run_starts, starts_of, take_rows

type Task = Literal["next", "new", "complete"]


@dataclass(frozen=True)
class Split:
    """A history to train on, and the baskets that were taken from it.

    Attributes:
        train: The baskets before the held-out ones. It does not mention items found only later.
        users: The tested users, as positions in `train.users`.
        sizes: The size of each tested user's held-out basket, with items unknown to `train`.
        rows: For each held-out purchase of an item known to `train`, its place in `users`.
        items: That purchase's position in `train.items`.
        given: For completion, a sparse array of `users` by items: the half that is not held out.
    """

    train: History
    users: Ints
    sizes: Ints
    rows: Ints
    items: Ints
    given: Any = None

    def groups(self) -> dict[str, NDArray[np.bool_]]:
        """The paper's groups of tested users, by their baskets, the held-out one included."""
        baskets = np.diff(self.train.user_starts)[self.users] + 1
        return {
            "inactive": baskets < 5,
            "medium": (baskets >= 5) & (baskets <= 20),
            "active": baskets > 20,
        }

    def only_new(self) -> Split:
        """Only the items that their user had not bought, and the users who have any."""
        width, train = len(self.train.items), self.train
        had = train.basket_users[train.purchase_baskets] * width + train.purchases
        split = self._without(np.isin(self.users[self.rows] * width + self.items, had))
        return split._of_users(split.sizes > 0, "holds an item that is new to its user")

    def half_given(self, seed: int) -> Split:
        """Of each basket of two items or more, a random half, rounded down, is given away."""
        from scipy.sparse import csr_array

        split = self._of_users(self.sizes > 1, "has two items")
        rows, starts = owners(starts_of(split.sizes)), starts_of(split.sizes)
        # A basket's known items take its first places, and the places are dealt at random.
        order = np.lexsort((np.random.default_rng(seed).random(len(rows)), rows))
        is_given = order - starts[rows] < split.sizes[rows] // 2
        places = np.arange(len(split.rows)) - np.searchsorted(split.rows, split.rows)
        known = is_given[starts[split.rows] + places]
        cells = np.ones(known.sum(), np.bool_), (split.rows[known], split.items[known])
        given = csr_array(cells, (len(split.users), len(split.train.items)))
        return replace(split._without(known), sizes=split.sizes - split.sizes // 2, given=given)

    def _without(self, purchases: NDArray[np.bool_]) -> Split:
        sizes = self.sizes - np.bincount(self.rows[purchases], minlength=len(self.sizes))
        return replace(self, sizes=sizes, rows=self.rows[~purchases], items=self.items[~purchases])

    def _of_users(self, keep: NDArray[np.bool_], condition: str) -> Split:
        if not keep.any():
            raise HrmError(f"no held-out basket {condition}, so there is nothing to test")
        kept = keep[self.rows]
        rows = (np.cumsum(keep) - 1)[self.rows[kept]]
        return Split(self.train, self.users[keep], self.sizes[keep], rows, self.items[kept])


def hold_out(history: History, cut: float | date | None = None) -> Split:
    """Hold out each user's last basket. A user with only one is trained on, and not tested.

    With `cut`, a time, all baskets from then on are hidden, and the first of them is held out.
    """
    is_first = run_starts(history.basket_users)
    if cut is None:
        hidden = np.append(is_first[1:], True) & ~is_first
        if not hidden.any():
            raise HrmError("no user has two baskets, so there is no last basket to test on")
    elif history.times is None:
        raise HrmError("cut needs a history with times", 'load the orders with time "COLUMN"')
    else:
        hidden = history.times >= as_times([cut])[0]
    baskets = np.flatnonzero(hidden & ~np.roll(hidden, 1) & ~is_first)
    if not len(baskets):
        side = "after" if not hidden.any() else "before" if hidden.all() else "on both sides of"
        raise HrmError(f"no user has baskets {side} the cut {cut}")
    tested = history.basket_users[baskets]
    held, starts = take_rows(history.basket_starts, baskets)
    keep = ~hidden[history.purchase_baskets]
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
