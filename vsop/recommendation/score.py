"""A score that tells two classes apart: logistic regression on their items."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from vsop.data.schema import schema_of
from vsop.errors import VsopError
from vsop.kernel.near.term_list import Listing
from vsop.limits import MAX_ANSWER_ITEMS, MAX_FITTED_TERMS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from vsop.algebra.value import Universe, Value
    from vsop.kernel.store.manager import Root

INVERSE_PENALTY = 0.3
LEAST_RECORDS = 10  # with an item, for it to count
LEAST_TEXTS = 5  # with a word
LEAST_COMPANY = 2  # wanted texts with two words, for them to go together
FOLDS = 5
ENOUGH_HELD_OUT = 2_000  # records of each class, after which further folds tell little
STANDARD_ERRORS = 3  # by which the AUC must beat chance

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


class Score:
    """The log odds that a record is wanted, if both classes were equally common.

    Attributes:
        coefficients: What each common item adds to the log odds, greatest first.
        sizes: The numbers of wanted and of other records.
        auc: The area under the ROC curve, on records that were held out of a fit.
    """

    def __init__(self, wanted: Value, others: Value) -> None:
        universe = wanted.universe
        (first, first_counts), (second, second_counts) = (
            _records(wanted, "wanted"),
            _records(others, "other"),
        )
        self.sizes = int(first_counts.sum()), int(second_counts.sum())
        self._names = list(universe.names)
        self._numbers = dict(universe.numbers)
        self._holders = first.T @ first_counts, second.T @ second_counts
        is_word = np.array([name in schema_of(universe).words for name in self._names])
        least = np.where(is_word, LEAST_TEXTS, LEAST_RECORDS)
        items = sparse.vstack([first, second], format="csr")
        counts = np.concatenate([first_counts, second_counts])
        is_wanted = np.arange(len(counts)) < len(first_counts)
        self.auc = _held_out_auc(items, is_wanted, counts, least)
        slopes, self._intercept = _fit(items, is_wanted, counts, least)
        self.coefficients = {
            self._names[number]: float(slopes[number])
            for number in np.argsort(-slopes, kind="stable")
            if slopes[number]
        }
        self._texts = (first, first.tocsc(), first_counts) if is_word.any() else None
        self._company: dict[str, frozenset[str]] = {}

    def log_odds(self, names: Iterable[str]) -> float:
        """The score of a record."""
        return math.fsum([self._intercept, *(self.coefficients.get(name, 0) for name in names)])

    def holders(self, name: str) -> tuple[int, int]:
        """How many wanted records hold an item, and how many others."""
        number = self._numbers.get(name, 0)
        return int(self._holders[0][number]), int(self._holders[1][number])

    def company(self, word: str) -> frozenset[str]:
        """The items of the score that occur with a word in enough wanted records."""
        if self._texts is None or word not in self._numbers:
            return frozenset()
        if word not in self._company:
            by_text, by_word, counts = self._texts
            number = self._numbers[word]
            texts = by_word.indices[by_word.indptr[number] : by_word.indptr[number + 1]]
            together = np.flatnonzero(by_text[texts].T @ counts[texts] >= LEAST_COMPANY)
            names = map(self._names.__getitem__, together.tolist())
            self._company[word] = frozenset(filter(self.coefficients.__contains__, names))
        return self._company[word]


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


def _fit(
    items: Any, is_wanted: NDArray[np.bool_], counts: NDArray[np.int64], least: NDArray[np.int64]
) -> tuple[NDArray[np.float64], float]:
    """The coefficient of every symbol, which is 0 for a rare one, and the intercept."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    slopes = np.zeros(items.shape[1])
    common = np.flatnonzero(items.T @ counts >= least)
    sizes = np.bincount(is_wanted, counts, 2)
    if not len(common) or not sizes.all():
        return slopes, 0.0
    balanced = counts * (sizes.sum() / 2 / sizes)[is_wanted.astype(int)]
    balanced *= INVERSE_PENALTY  # the same as C, which newer scikit-learn spells otherwise
    model = LogisticRegression(tol=1e-6, max_iter=500)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(items[:, common], is_wanted, sample_weight=balanced)  # the AUC judges the fit
    slopes[common] = model.coef_[0]
    return slopes, float(model.intercept_[0])


def _held_out_auc(
    items: Any, is_wanted: NDArray[np.bool_], counts: NDArray[np.int64], least: NDArray[np.int64]
) -> float:
    """The mean AUC over folds. It is an error if chance could explain it."""
    from sklearn.metrics import roc_auc_score

    random = np.random.default_rng(0)
    left, tested, areas = counts, np.zeros(2), []
    for fold in range(FOLDS):
        held = random.binomial(left, 1 / (FOLDS - fold))
        left = left - held
        sizes = np.bincount(is_wanted, held, 2)
        if sizes.all():
            slopes, _ = _fit(items, is_wanted, counts - held, least)
            rows = np.flatnonzero(held)
            scores = items[rows] @ slopes
            areas.append(roc_auc_score(is_wanted[rows], scores, sample_weight=held[rows]))
            tested += sizes
        if tested.min() >= ENOUGH_HELD_OUT:
            break
    auc = float(np.mean(areas)) if areas else 0.5
    # The spread of the Mann-Whitney statistic when the labels mean nothing.
    error = math.sqrt((tested.sum() + 1) / (12 * max(tested.prod(), 1)))
    if auc - 0.5 < STANDARD_ERRORS * error:
        raise VsopError(
            "no advice: the items tell the classes apart no better than chance "
            f"(held-out AUC {auc:.2f}, from {int(counts.sum()):,} records)",
            f"an item counts once {LEAST_RECORDS} records have it; recommend needs no fitted score",
        )
    return auc
