"""What the items that are in a basket already say about the rest of it.

An item's score is a product of powers: of its chance before the basket was seen, of how it goes
with the given items in the whole shop, and of how it goes with them in the user's own baskets.
The exponents are a conditional logit, fitted once on the second last baskets of three shops.
"""

import numpy as np

from hrm.history import History
from hrm.ragged import Floats, Ints, owners, take_rows

# The more items are given, the less the expectation counts.
_EXPECTED, _EXPECTED_PER_LOG_SIZE, _LEAST_EXPECTED = 0.77, 0.12, 0.2
_POPULAR, _POPULAR_FOR_GUESTS = 0.19, 0.6
_MEAN_LIFT, _BEST_LIFT, _JOINT_LIFT = 0.72, 0.45, 0.42
_BOUGHT_BEFORE, _OWN_PAIRS, _OWN_SIZES = 0.38, 1.3, 0.6
# Each lift is shrunk towards 1 by this many made-up pairs.
_MEAN_PRIOR, _BEST_PRIOR, _JOINT_PRIOR = 300, 0.3, 2
_BASKET_DECAY = 0.95
_MOST_KEPT_PAIRS = 10_000_000


class Completer:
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

    def for_guest(self, given: Ints) -> Floats:
        """Scores in proportion to the chance of being the next item to go into the basket."""
        return _amounts(_POPULAR_FOR_GUESTS * self._log_sales + self._log_lifts(given), given)

    def for_user(self, given: Ints, user: int, expected: Floats) -> Floats:
        """The same for the user at that position, to whom a model gave the scores `expected`."""
        trust = _EXPECTED - _EXPECTED_PER_LOG_SIZE * np.log(max(len(given), 1))
        logs = np.log(np.maximum(expected, 1e-30), dtype=np.float32)
        logs *= max(trust, _LEAST_EXPECTED)
        logs += _POPULAR * self._log_sales + self._log_lifts(given)
        items, own_lifts = self._own_log_lifts(given, user)
        logs[items] += own_lifts
        return _amounts(logs, given)

    def _log_lifts(self, given: Ints) -> Floats:
        """The mean, the greatest and the product of the lifts that the given items give."""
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
        logs: Floats = _MEAN_LIFT * np.log(mean / self._shares + unsure) + _BEST_LIFT * np.log(best)
        logs += _JOINT_LIFT / max(len(given), 1) ** 0.5 * joint
        return logs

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

    def _own_log_lifts(self, given: Ints, user: int) -> tuple[Ints, Floats]:
        """The user's items, raised by past baskets that held the given ones or were as large."""
        history, count = self._history, max(len(given), 1)
        first, last = history.user_starts[user : user + 2]
        starts = history.basket_starts[first : last + 1]
        items, bought = np.unique(history.purchases[starts[0] : starts[-1]], return_inverse=True)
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
        return items, _BOUGHT_BEFORE + _OWN_PAIRS * pairs + _OWN_SIZES * size


def _amounts(logs: Floats, given: Ints) -> Floats:
    logs[given] = logs.min()  # an item goes best of all with itself
    amounts: Floats = np.exp(logs - logs.max())
    return amounts
