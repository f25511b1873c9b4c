"""Setting some last baskets aside. A model is too sure of those that it was trained on."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from hrm.history import History
from hrm.losses import SHOWN_ITEMS, basket_weights
from hrm.metrics import is_among
from hrm.ragged import Floats, Ints, owners, take_rows

_MOST_USERS = 1200
_NEWTON_STEPS = 12


class Rehearsal:
    """A history without the last basket of at most one user in `one_in`.

    Attributes:
        users: Those users' positions. There are none if under two users have two baskets.
        rest: What is left to train on, with the same users and items.
        sizes: The sizes of the baskets that were set aside.
    """

    def __init__(self, history: History, one_in: int) -> None:
        able = np.flatnonzero(np.diff(history.user_starts) > 1)
        self.users = able[1 :: max(one_in, -(-len(able) // _MOST_USERS))]
        self.rest = history.without_last(self.users)
        last, starts = take_rows(history.basket_starts, history.user_starts[self.users + 1] - 1)
        self.sizes = np.diff(starts)
        self._starts, self._items = starts, history.purchases[last]

    def basket(self, row: int) -> Ints:
        """The items that were set aside for one of `users`."""
        return self._items[self._starts[row] : self._starts[row + 1]]

    def bought(self, items: Ints) -> NDArray[np.bool_]:
        """For a row of items for each user, which of them were in that user's basket."""
        return is_among(owners(self._starts), self._items, items) & (items >= 0)


def softmax_slopes(
    terms: Floats,
    rest: Floats,
    bought: NDArray[np.bool_],
    sizes: Ints,
    prior: Floats,
    firmness: float,
) -> Floats:
    """The slopes for which `rest + terms @ slopes`, by basket and item, best tell `bought`."""
    weights = basket_weights(torch.from_numpy(sizes), SHOWN_ITEMS).numpy()
    purchases = torch.from_numpy(bought * weights[:, None] / np.average(weights, weights=sizes))
    logs, offsets = torch.from_numpy(terms).double(), torch.from_numpy(rest)

    def slopes(point: Floats) -> tuple[Floats, Floats]:
        shares = (offsets + logs @ torch.from_numpy(point)).softmax(1)
        centred = (logs - shares[:, None] @ logs).flatten(0, 1)
        expected = (shares * purchases.sum(1, keepdim=True)).flatten()
        gradient = purchases.flatten().double() @ centred
        return gradient.numpy(), (centred.T * expected @ centred).numpy()

    return likeliest(prior, firmness, slopes)


def likeliest(
    prior: Floats, firmness: float, slopes: Callable[[Floats], tuple[Any, Any]]
) -> Floats:
    """The peak of a concave log likelihood under a normal prior, by Newton's method.

    `slopes` gives the likelihood's gradient at a point, and its curvature as a positive matrix.
    """
    point = prior.astype(np.float64)
    for _ in range(_NEWTON_STEPS):
        gradient, curvature = slopes(point)
        pull = gradient + firmness * (prior - point)
        step = np.linalg.solve(curvature + firmness * np.eye(len(point)), pull)
        point += step / max(1, np.abs(step).max())  # a full step overshoots from far off
        if np.abs(step).max() < 1e-3:
            break
    return point
