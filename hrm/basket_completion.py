"""What the items that are in a basket already say about the rest of it.

An item's score is a product of powers: of its chance before the basket was seen, of how it goes
with the given items in the whole shop, and of how it goes with them in the user's own baskets.
The usual exponents were fitted on the second last baskets of three shops; a model may adjust them
to its own.
"""

from collections.abc import Callable, Iterable
from math import log
from typing import Any

import numpy as np

from hrm.history import History
from hrm.ragged import Floats, Ints, owners, take_rows
from hrm.rehearsal import Rehearsal, softmax_slopes

_FOR_USERS = {
    "expected": 0.77,
    "expected, by the log of the number given": -0.12,
    "sales": 0.19,
    "mean lift": 0.72,
    "best lift": 0.45,
    "joint lift": 0.42,
    "bought before": 0.38,
    "in own baskets with the given": 1.3,
    "in own baskets of this size": 0.6,
}
_FOR_GUESTS = {"sales": 0.9, "mean lift": 0.72, "best lift": 0.45, "joint lift": 0.42}
USUAL_EXPONENTS = np.array([*_FOR_USERS.values(), *_FOR_GUESTS.values()], np.float32)
_USERS, _GUESTS = slice(len(_FOR_USERS)), slice(len(_FOR_USERS), None)  # of the exponents
_SHOP_TERMS = slice(2, 6)  # of a user's terms: those that a guest has too
_MANY_GIVEN = 64
_FITTED_BASKETS, _MOST_DRAWS = 300, 4  # where baskets are few, each is halved in several ways
_FITTED_RANKS, _FIRMNESS = 60, 10
# Each lift is shrunk towards 1 by this many made-up pairs.
_MEAN_PRIOR, _BEST_PRIOR, _JOINT_PRIOR = 300, 0.3, 2
_BASKET_DECAY = 0.95
_MOST_KEPT_PAIRS = 10_000_000


class BasketCompleter:
    """Scores the rest of a basket. An item's pairs are counted when it is first given."""

    def __init__(self, history: History) -> None:
        self._history, self._by_item = history, history.matrix().tocsc()
        others = np.diff(history.basket_starts) - 1
        self._weights = 1 / np.sqrt(np.maximum(others, 1))  # a pair says less in a large basket
        self._totals = self._by_item.T @ (self._weights * others)
        self._shares = ((self._totals + 0.5) / max(self._totals.sum(), 1)).astype(np.float32)
        self._log_sales = np.log(np.maximum(history.item_counts, 0.5), dtype=np.float32)
        self._pairs: dict[int, tuple[Ints, Floats]] = {}
        self._kept = 0

    def for_guest(self, given: Ints, exponents: Floats) -> Floats:
        """Scores in proportion to the chance of being the next item to go into the basket."""
        return _amounts(exponents[_GUESTS], self._shop_terms(given), given)

    def for_user(self, given: Ints, user: int, expected: Floats, exponents: Floats) -> Floats:
        """The same for the user at that position, to whom a model gave the scores `expected`."""
        return _amounts(exponents[_USERS], self._terms(given, user, expected), given)

    def fitted_exponents(
        self, rehearsal: Rehearsal, expected: Callable[[Ints, list[Ints]], Iterable[Floats]]
    ) -> Floats:
        """The exponents under which half of an unseen basket best tells the rest.

        `expected` gives a model's scores for some users' positions, and the items given by each.
        """
        random, users, halves = np.random.default_rng(0), [], []
        drawn = np.tile(np.flatnonzero(rehearsal.sizes > 1), _MOST_DRAWS)[:_FITTED_BASKETS]
        for row in drawn.tolist():
            one, other = np.array_split(random.permutation(rehearsal.basket(row)), 2)
            users.append(int(rehearsal.users[row]))
            halves.append((np.sort(other), one))
        if not users:
            return USUAL_EXPONENTS
        as_user, as_guest = [], []
        rows = expected(np.array(users), [given for given, _ in halves])
        for user, (given, rest), scores in zip(users, halves, rows, strict=True):
            terms = self._terms(given, user, scores)
            as_user.append(_choice(USUAL_EXPONENTS[_USERS], terms, given, rest))
            as_guest.append(_choice(USUAL_EXPONENTS[_GUESTS], terms[_SHOP_TERMS], given, rest))
        sizes, fitted = np.array([len(rest) for _, rest in halves]), []
        for choices, part in ((as_user, _USERS), (as_guest, _GUESTS)):
            terms, offsets, bought = map(np.array, zip(*choices, strict=True))
            usual = USUAL_EXPONENTS[part]
            fitted.append(softmax_slopes(terms, offsets, bought, sizes, usual, _FIRMNESS))
        return np.concatenate(fitted)

    def _terms(self, given: Ints, user: int, expected: Floats) -> Floats:
        """A row of logs for each of a user's exponents."""
        terms = np.zeros((len(_FOR_USERS), len(expected)), np.float32)
        terms[0] = np.log(np.maximum(expected, 1e-30))
        terms[1] = terms[0] * log(min(max(len(given), 1), _MANY_GIVEN))
        terms[_SHOP_TERMS] = self._shop_terms(given)
        items, *own = self._own_terms(given, user)
        terms[6, items] = 1
        terms[7:, items] = own
        return terms

    def _shop_terms(self, given: Ints) -> Floats:
        """The sales; and the mean, the greatest and the product of the given items' lifts."""
        mean, best, joint = (np.full_like(self._shares, start) for start in (0, 1, 0))
        unsure = 0.1
        for item in given.tolist():
            others, counts = self._pairs_of(item)
            total = float(self._totals[item])
            by_chance = total * self._shares
            mean[others] += counts / (total + _MEAN_PRIOR)
            unsure += _MEAN_PRIOR / (total + _MEAN_PRIOR)
            lifts = (counts + _BEST_PRIOR) / (by_chance[others] + _BEST_PRIOR)
            best[others] = np.maximum(best[others], lifts)
            joint -= np.log(by_chance / _JOINT_PRIOR + 1)
            joint[others] += np.log1p(counts / _JOINT_PRIOR)
        joint /= max(len(given), 1) ** 0.5
        return np.array(
            [self._log_sales, np.log(mean / self._shares + unsure), np.log(best), joint]
        )

    def _pairs_of(self, item: int) -> tuple[Ints, Floats]:
        """The items that have shared a basket with this one, and the weight of those baskets."""
        if (pairs := self._pairs.get(item)) is None:
            history = self._history
            baskets = self._by_item.indices[slice(*self._by_item.indptr[item : item + 2])]
            purchases, starts = take_rows(history.basket_starts, baskets)
            weights = np.repeat(self._weights[baskets], np.diff(starts))
            counts = np.bincount(history.purchases[purchases], weights)
            others = np.flatnonzero(counts)
            if self._kept > _MOST_KEPT_PAIRS:
                self._pairs, self._kept = {}, 0
            pairs = self._pairs[item] = others, counts[others].astype(np.float32)
            self._kept += len(others)
        return pairs

    def _own_terms(self, given: Ints, user: int) -> tuple[Ints, Floats, Floats]:
        """The user's items, raised by past baskets that held the given ones or were as large."""
        history, count = self._history, max(len(given), 1)
        first, last = history.user_starts[user : user + 2]
        starts = history.basket_starts[first : last + 1]
        purchases = history.purchases[starts.item(0) : starts.item(-1)]
        items, bought = np.unique(purchases, return_inverse=True)
        baskets, sizes = owners(starts), np.diff(starts)
        recency = _BASKET_DECAY ** np.arange(len(sizes))[::-1]

        def by_item(of_basket: Floats) -> Floats:
            return np.bincount(bought, (recency * of_basket)[baskets]).astype(np.float64)

        often = by_item(np.ones(len(sizes)))
        clues = np.isin(items, given) / (often + 0.5)  # an item that is always there tells little
        alike = np.bincount(baskets, clues[bought]) / np.sqrt(sizes)
        as_large = np.exp(-np.abs(np.log(sizes / (2 * count + 0.5))))
        usual = often * np.average(as_large, weights=recency)
        pairs = np.log1p(3 * by_item(alike) / count**0.5)
        size = np.log((by_item(as_large) + 0.3) / (usual + 0.3))
        return items, pairs, size


def _choice(exponents: Floats, terms: Floats, given: Ints, rest: Ints) -> tuple[Any, Any, Any]:
    """Of the likeliest items: their terms, -inf if given, and whether they are among the rest."""
    amounts = _amounts(exponents, terms, given)
    count = min(_FITTED_RANKS, len(amounts))
    best = np.argpartition(-amounts, count - 1)[:count]
    return terms[:, best].T, np.where(amounts[best] > 0, 0, -np.inf), np.isin(best, rest)


def _amounts(exponents: Floats, terms: Floats, given: Ints) -> Floats:
    logs = np.einsum("t,ti->i", exponents, terms)
    logs[given] = logs.min()  # an item goes best of all with itself
    amounts: Floats = np.exp(logs - logs.max())
    amounts[given] = 0
    return amounts
