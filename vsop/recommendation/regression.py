"""Logistic regression whose L2 penalty is fitted too, with the uncertainty of its coefficients.

The penalty maximises the evidence under Laplace's approximation, by the update of MacKay (1992).
Both that and the standard errors need the curvature, so the fit is by Newton's method.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

MOST_COVARYING = 500  # features; those after them are taken to be independent
FOLDS = 5
ENOUGH_HELD_OUT = 2_000  # records of each class, after which further folds tell little

_DENSE_FROM = 0.05  # the share of ones above which dense products are the quicker
_DENSE_CELLS = 1 << 18  # that are multiplied at once
_MOST_ROUNDS = 60
_GREATEST_PENALTY = 1e4  # labels that mean nothing would drive it up without end
_SETTLED_PENALTY = 0.01  # a relative change
_SETTLED_LOSS = 1e-4  # the gain that a Newton step expects, in nats


class Fit(NamedTuple):
    """Coefficients, the intercept first, and how uncertain they are.

    Attributes:
        covariance: Of the first `MOST_COVARYING` coefficients.
        variances: Of the later ones.
    """

    coefficients: Floats
    penalty: float
    covariance: Floats
    variances: Floats


class Regression:
    """Rows of 0 and 1 in a sparse matrix, whose first column is all ones, and their classes."""

    def __init__(self, rows: Any, is_wanted: NDArray[np.bool_]) -> None:
        self._rows = rows
        self._is_wanted = is_wanted
        self._leading = rows[:, :MOST_COVARYING] if rows.shape[1] > MOST_COVARYING else rows
        self._is_penalised = np.arange(rows.shape[1]) > 0

    def fit(self, counts: Floats, start: Fit | None = None) -> Fit:
        """Fits the rows, each as often as `counts` says. With `start`, its penalty is kept."""
        # A column's values add up to the intercept, so the curvature needs some penalty.
        least = max(1e-3, 1e-10 * counts.sum())
        if start is None:
            coefficients, penalty = np.zeros(self._rows.shape[1]), max(1.0, least)
        else:
            coefficients, penalty = start.coefficients, start.penalty
        is_settled = start is not None
        for _ in range(_MOST_ROUNDS):
            fit, expected_gain = self._newton_step(counts, coefficients, penalty)
            coefficients = fit.coefficients
            if is_settled and expected_gain < _SETTLED_LOSS:
                break
            if not is_settled:
                penalty = max(least, _likeliest_penalty(fit))
                is_settled = abs(math.log(penalty / fit.penalty)) < _SETTLED_PENALTY
        return fit

    def _newton_step(self, counts: Floats, start: Floats, penalty: float) -> tuple[Fit, float]:
        rows, penalties = self._rows, np.where(self._is_penalised, penalty, 0.0)
        log_odds = rows @ start
        chances = (1 + np.tanh(log_odds / 2)) / 2
        slope = rows.T @ (counts * (self._is_wanted - chances)) - penalties * start
        spread = counts * np.maximum(chances * (1 - chances), 1e-12)
        leading = self._leading.shape[1]
        curvature = _gram(self._leading, spread) + np.diag(penalties[:leading])
        covariance = np.linalg.inv(curvature)
        step, variances = covariance @ slope[:leading], np.empty(0)
        if leading < len(start):
            variances = 1 / (rows.T @ spread + penalty)[leading:]
            step = _solved(rows, spread, penalties, slope, covariance, variances)

        def loss(share: float) -> float:
            moved = log_odds + share * shift
            misfit = np.logaddexp(0, np.where(self._is_wanted, -moved, moved))
            return float(counts @ misfit + penalties @ (start + share * step) ** 2 / 2)

        # Far from the optimum a whole step can overshoot.
        shift, share = rows @ step, 1.0
        if np.abs(shift).max() > 1:
            before = loss(0)
            while share > 1e-6 and loss(share) > before:
                share /= 2
        return Fit(start + share * step, penalty, covariance, variances), float(slope @ step) / 2

    def held_out_auc(self, counts: NDArray[np.int64], fit: Fit) -> tuple[float, float]:
        """The mean area under the ROC curve over folds, and its standard error under chance."""
        random = np.random.default_rng(0)
        left, tested, areas = counts, np.zeros(2), []
        for fold in range(FOLDS):
            held = random.binomial(left, 1 / (FOLDS - fold))
            left = left - held
            sizes = np.bincount(self._is_wanted, held, 2)
            if sizes.all() and np.bincount(self._is_wanted, counts - held, 2).all():
                scores = self._rows @ self.fit((counts - held).astype(float), fit).coefficients
                areas.append(_auc(scores, held * self._is_wanted, held * ~self._is_wanted))
                tested += sizes
            if tested.min() >= ENOUGH_HELD_OUT:
                break
        # The spread of the Mann-Whitney statistic when the labels mean nothing.
        error = math.sqrt((tested.sum() + 1) / (12 * max(tested.prod(), 1)))
        return float(np.mean(areas)) if areas else 0.5, error


def _likeliest_penalty(fit: Fit) -> float:
    """The number of coefficients that the data determine, over the sum of all their squares."""
    variances = np.concatenate([fit.covariance.diagonal(), fit.variances])[1:]
    determined = float((1 - fit.penalty * variances).sum())
    squares = float(fit.coefficients[1:] @ fit.coefficients[1:])
    return determined / squares if determined < _GREATEST_PENALTY * squares else _GREATEST_PENALTY


def _gram(rows: Any, weights: Floats) -> Floats:
    """For each two columns, the sum of the weights of the rows that have both."""
    height, width = rows.shape
    if rows.nnz < _DENSE_FROM * height * width:
        sums: Floats = (rows.T @ rows.multiply(weights[:, None]).tocsr()).toarray()
        return sums
    sums, roots, tall = np.zeros((width, width)), np.sqrt(weights), _DENSE_CELLS // width + 1
    for start in range(0, height, tall):
        block = rows[start : start + tall].toarray()
        block *= roots[start : start + tall, None]
        sums += block.T @ block
    return sums


def _solved(
    rows: Any,
    spread: Floats,
    penalties: Floats,
    slope: Floats,
    covariance: Floats,
    variances: Floats,
) -> Floats:
    """Newton's step for too many features to invert: by conjugate gradients, from an estimate."""
    from scipy.sparse.linalg import LinearOperator, cg

    shape, leading = (len(slope), len(slope)), len(covariance)
    curvature = LinearOperator(shape, lambda v: rows.T @ (spread * (rows @ v)) + penalties * v)
    inverse = LinearOperator(
        shape, lambda v: np.r_[covariance @ v[:leading], variances * v[leading:]]
    )
    step: Floats = cg(curvature, slope, rtol=1e-4, maxiter=200, M=inverse)[0]
    return step


def _auc(scores: Floats, wanted: NDArray[np.int64], others: NDArray[np.int64]) -> float:
    """The chance that a wanted record outscores another, with ties as halves."""
    ranks = np.unique(scores.round(12), return_inverse=True)[1]
    above, below = np.bincount(ranks, wanted), np.bincount(ranks, others)
    return float(above @ (below.cumsum() - below / 2) / above.sum() / below.sum())
