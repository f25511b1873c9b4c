"""From the chance of one purchase to the chance of being in the next basket."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from hrm.history import History
from hrm.ragged import Floats
from hrm.rehearsal import likeliest

_KNOTS = np.array([-np.inf, -6, -4, -2, -1, np.inf])
_SIZE_DECAY = 0.9
_LEAST_PROBABILITY = 1e-30
# Until purchases say otherwise, the odds are the probability times the size of the basket.
PRIOR = np.array([1.0, 1, 1, 1, 1, 0, 0])
_PRIOR_WEIGHT = 2


def usual_sizes(history: History) -> Floats:
    """The log of the size of each user's baskets. Recent ones count most."""
    ages = history.user_starts[history.basket_users + 1] - 1 - np.arange(history.basket_count)
    weights, logs = _SIZE_DECAY**ages, np.log(np.diff(history.basket_starts))
    totals, counts = (np.bincount(history.basket_users, w) for w in (weights * logs, weights))
    return totals / counts


def fit_curve(probabilities: Floats, sizes: Floats, bought: NDArray[np.bool_]) -> Floats:
    """A logistic curve in log(probability times basket size), made of a few straight pieces.

    Args:
        probabilities: What a model gave some items, for baskets that it had not seen.
        sizes: The `usual_sizes` of their users.
        bought: Whether each was in that basket.
    """
    terms = _terms(probabilities, sizes)

    def slopes(curve: Floats) -> tuple[Floats, Floats]:
        chances = expit((terms * curve).sum(1))  # no BLAS, whose threads spin
        spread = np.einsum("ni,nj->ij", terms * (chances * (1 - chances))[:, None], terms)
        return np.einsum("ni,n->i", terms, bought - chances), spread

    curve = likeliest(PRIOR, _PRIOR_WEIGHT, slopes)
    # A likelier item never gets a lower chance.
    curve[: len(_KNOTS) - 1] = curve[: len(_KNOTS) - 1].clip(0)
    return curve


def on_curve(curve: Floats, probabilities: Floats, sizes: Floats) -> Floats:
    """The chance of being in the basket, for each probability and its user's usual size."""
    chances: Floats = expit((_terms(probabilities, sizes) * curve).sum(1))
    return chances


def _terms(probabilities: Floats, sizes: Floats) -> Floats:
    expected = np.log(np.maximum(probabilities, _LEAST_PROBABILITY)) + sizes
    lows, highs = _KNOTS[:-1], _KNOTS[1:]
    origins = np.append(0, lows[1:])
    pieces = expected[:, None].clip(lows, highs) - origins
    return np.column_stack([pieces, sizes, np.ones(len(sizes))])
