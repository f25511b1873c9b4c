"""A score that tells two classes apart: logistic regression on their items."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from vsop.data.schema import schema_of
from vsop.errors import VsopError
from vsop.kernel.near.term_list import Listing
from vsop.limits import MAX_ANSWER_ITEMS, MAX_FITTED_TERMS
from vsop.recommendation.clashes import LEAST_EXPECTED, clashes
from vsop.recommendation.regression import Floats, Regression

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from vsop.algebra.value import Universe, Value
    from vsop.kernel.store.manager import Root

LEAST_RECORDS = 10  # with an item, for it to count
LEAST_TEXTS = 5  # with a word
LEAST_COMPANY = 2  # wanted texts with two words, for them to go together
STANDARD_ERRORS = 3  # by which the AUC must beat chance

# Coefficients are multiples of this. So their sums are exact in any order, and items that always
# occur together tie.
_GRAIN = 2.0**-30
_PAIRS_AT_ONCE = 1 << 22
_REMEMBERED_PAIRS = 2
_fitted: WeakKeyDictionary[Universe, dict[str, list[tuple[Root, Root, Score]]]] = (
    WeakKeyDictionary()
)


def fitted_score(wanted: Value, others: Value) -> Score:
    """The score of two classes, fitted once for as long as they stay in use."""
    universe = wanted.universe
    others = universe.value(others)
    entry = _fitted.setdefault(universe, {"pairs": []})
    for first, second, score in entry["pairs"]:
        if first.same(wanted.root) and second.same(others.root):
            return score
    score = Score(wanted, others)
    # Through the journal, since a failed statement takes back the symbols under these roots.
    pairs = [(wanted.root, others.root, score), *entry["pairs"]]
    universe.journal.put(entry, "pairs", pairs[:_REMEMBERED_PAIRS])
    return score


def chance(log_odds: float) -> float:
    """The chance at some log odds."""
    return (1 + math.tanh(log_odds / 2)) / 2


class Score:
    """The log odds that a record is wanted, where the classes are as common as in the data.

    Attributes:
        coefficients: What each common item adds to the log odds, greatest first.
        sizes: The numbers of wanted and of other records.
        auc: The area under the ROC curve, on records that were held out of a fit.
        items: The empty name, for the intercept; those with a coefficient, the commonest first;
            and then the rarer ones that can clash. The fit numbers them so.
        fit: The regression, with its penalty and covariance.
        clashes: The pairs of `items` that cannot exist, as `clashes` gives them.
    """

    def __init__(self, wanted: Value, others: Value) -> None:
        universe, schema = wanted.universe, schema_of(wanted.universe)
        first, first_counts = _records(wanted, "wanted")
        second, second_counts = _records(others, "other")
        self.sizes = int(first_counts.sum()), int(second_counts.sum())
        counts = np.concatenate([first_counts, second_counts])
        both = np.stack([first.T @ first_counts, second.T @ second_counts], 1).astype(np.int64)
        self._holders = {n: (a, b) for n, (a, b) in zip(universe.names, both.tolist(), strict=True)}
        totals = {name: a + b for name, (a, b) in self._holders.items() if a + b >= LEAST_EXPECTED}
        scored = {
            name
            for name, total in totals.items()
            if total >= (LEAST_TEXTS if name in schema.words else LEAST_RECORDS)
        }
        # This order is the same under any order of the symbols, and in any process.
        self.items = ["", *sorted(totals, key=lambda n: (n not in scored, -totals[n], n))]
        numbers = [universe.numbers.get(name, 0) for name in self.items]
        rows = sparse.vstack([first, second], format="csr")[:, numbers]

        ones = sparse.csr_array(np.ones((len(counts), 1)))
        features = sparse.hstack([ones, rows[:, 1 : len(scored) + 1]], format="csr")
        regression = Regression(features, np.arange(len(counts)) < len(first_counts))
        fit = regression.fit(counts.astype(float))
        self.auc, error = regression.held_out_auc(counts, fit)
        if self.auc - 0.5 < STANDARD_ERRORS * error:
            raise VsopError(
                "no advice: the items tell the classes apart no better than chance "
                f"(held-out AUC {self.auc:.2f}, from {sum(self.sizes):,} records)",
                f"an item counts once {LEAST_RECORDS} records have it; "
                "recommend needs no fitted score",
            )
        groups = np.array(
            [universe.numbers.get(universe.group_members(n)[0], 0) for n in self.items]
        )
        leading = len(fit.covariance)
        holders = np.array([totals.get(name, 0) for name in self.items[:leading]])
        self.fit = fit._replace(
            coefficients=np.round(fit.coefficients / _GRAIN) * _GRAIN,
            covariance=_centred(fit.covariance, groups[:leading], holders, sum(self.sizes)),
        )
        self._intercept, *slopes = self.fit.coefficients.tolist()
        pairs = zip(self.items[1:], slopes, strict=False)
        self.coefficients = dict(sorted(pairs, key=lambda pair: -pair[1]))

        is_flag = np.array([name in schema.flags for name in self.items])
        self.clashes = clashes(rows, counts, is_flag, groups)
        self._texts = None
        if not schema.words.isdisjoint(scored):
            by_word = first.T.tocsr()
            by_word.data = first_counts[by_word.indices].astype(float)
            self._texts = dict(universe.numbers), by_word, rows[: len(first_counts)]

    def log_odds(self, names: Iterable[str]) -> float:
        """The score of a record."""
        return math.fsum([self._intercept, *(self.coefficients.get(name, 0) for name in names)])

    def holders(self, name: str) -> tuple[int, int]:
        """How many wanted records hold an item, and how many others."""
        return self._holders.get(name, (0, 0))

    def company(self, words: Sequence[str], candidates: NDArray[np.int64]) -> Any:
        """A sparse matrix: for each word, the candidates that enough wanted texts have beside it.

        Candidates are numbers of `items`, and the matrix has a column for each.
        """
        if self._texts is None:
            return sparse.csr_array((len(words), len(candidates)), dtype=bool)
        numbers, by_word, texts = self._texts
        rows, texts = np.array([numbers.get(word, 0) for word in words]), texts[:, candidates]
        blocks = np.array_split(rows, len(words) * len(candidates) // _PAIRS_AT_ONCE + 1)
        return sparse.vstack([by_word[block] @ texts >= LEAST_COMPANY for block in blocks], "csr")


def _centred(covariance: Floats, groups: Any, holders: Any, records: int) -> Floats:
    """The covariance once the mean weight of each full column has moved into the intercept.

    The data cannot tell that mean from the intercept, and the fit makes it 0. So no record of
    the data is scored otherwise, but one that leaves such a column out is not held in doubt for it.
    """
    change = np.eye(len(covariance))
    for group in np.flatnonzero(np.bincount(groups, holders) == records):
        members = np.flatnonzero(groups == group)
        change[np.ix_(members, members)] -= 1 / len(members)
        change[0, members] = 1 / len(members)
    changed: Floats = change @ covariance @ change.T
    return changed


def _records(value: Value, label: str) -> tuple[Any, NDArray[np.int64]]:
    """A class as a matrix of terms by symbols, and how often each term occurs."""
    if not value:
        raise VsopError(f"the {label} class is empty, so there is nothing to learn from")
    if value.min_val() < 0:
        raise VsopError(f"the {label} class has a negative weight", "weights must count records")
    if value.count() > MAX_FITTED_TERMS or value.total_val() > 2**53:
        raise VsopError(
            f"the {label} class is past the limit of {MAX_FITTED_TERMS:,} terms and 2^53 records",
            "draw some with sample",
        )
    listing = value.universe.manager.query(Listing, value.root, 1, MAX_ANSWER_ITEMS)
    symbols, starts, ranks, weights = listing.arrays()
    matrix = sparse.csr_array(
        (np.ones(len(symbols)), np.asarray(symbols), np.asarray(starts)),
        shape=(listing.count, len(value.universe.names)),
    )
    return matrix, np.array(weights, np.int64)[np.asarray(ranks)]
