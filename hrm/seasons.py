"""What sells when. A history is cut into equally busy periods, each with its own best sellers.

With times, a basket's period is known. Without, it is inferred: a user's baskets are in order, and
baskets that share an offer or a holiday share items. That is a hidden Markov model whose periods
never go back, fitted by expectation maximisation.
"""

from typing import Any

import numpy as np

from hrm.history import History
from hrm.ragged import Floats, Ints

PERIODS = 16
_ROUNDS = 12
# An item's sales are blended with this many evenly spread ones, so only strong swings count.
_EVEN_SALES = 100
_LEAST_LOG_ODDS = -15


def fit_seasons(history: History, earlier: Floats | None = None) -> tuple[Floats, Floats]:
    """Each item's lift in each period, and each basket's chance of lying in each period.

    From the `earlier` lifts of most of this history, one more round is enough.
    """
    matrix = history.matrix()
    if (edges := period_edges(history)) is not None and history.times is not None:
        periods = _known_periods(history.times, edges)
        return _lifts(matrix, periods), periods
    steps = _steps(history)
    lifts = np.ones((len(history.items), PERIODS), np.float32) if earlier is None else earlier
    for _ in range(_ROUNDS if earlier is None else 1):
        evidence = _evidence(matrix, lifts)
        # A last basket is still to be followed by one more, which rules out the very end.
        ahead = np.tile(_up_to(np.ones((1, PERIODS)))[:, ::-1], (history.basket_count, 1))
        for baskets in reversed(steps):
            ahead[baskets - 1] = _up_to((ahead[baskets] * evidence[baskets])[:, ::-1])[:, ::-1]
        periods = _shares(_so_far(evidence, steps) * ahead).astype(np.float32)
        lifts = _lifts(matrix, periods)
    return lifts, periods


def period_edges(history: History) -> Floats | None:
    """The times at which one period gives way to the next, if the history has times."""
    shares = np.arange(1, PERIODS) / PERIODS
    return None if history.times is None else np.quantile(history.times, shares)


def next_periods(past: History, lifts: Floats, edges: Floats | None, latest: float) -> Floats:
    """For each user, the chance of each period for the next basket: any after the last one.

    With times it is known that the earlier ones are over, so the last gets the share `latest`.
    """
    last = past.user_starts[1:] - 1
    if past.times is None or edges is None:
        periods = _up_to(_so_far(_evidence(past.matrix(), lifts), _steps(past))[last])
    else:
        periods = (1 - latest) * _up_to(_known_periods(past.times[last], edges))
        periods[:, -1] += latest
    return periods.astype(np.float32)


def periods_given(periods: Floats, baskets: Any, lifts: Floats) -> Floats:
    """The chances of the periods once some items of each basket are known."""
    return _shares(periods * _evidence(baskets, lifts)).astype(np.float32)


def _known_periods(times: Floats, edges: Floats) -> Floats:
    return np.eye(PERIODS, dtype=np.float32)[np.searchsorted(edges, times)]


def _lifts(baskets: Any, periods: Floats) -> Floats:
    sales = baskets.T @ periods
    busyness = (sales.sum(0) + 1) / (sales.sum() + PERIODS)
    lifts: Floats = (sales / busyness + _EVEN_SALES) / (sales.sum(1, keepdims=True) + _EVEN_SALES)
    return lifts


def _evidence(baskets: Any, lifts: Floats) -> Floats:
    """How likely each basket's items are in each period, against the likeliest."""
    logs = baskets @ np.log(lifts)
    odds: Floats = np.exp(np.maximum(logs - logs.max(1, keepdims=True), _LEAST_LOG_ODDS))
    return odds.astype(np.float64)


def _steps(history: History) -> list[Ints]:
    """Every user's second basket, then every third, and so on."""
    places = np.arange(history.basket_count) - history.user_starts[history.basket_users]
    return np.split(np.argsort(places, kind="stable"), np.cumsum(np.bincount(places))[:-1])[1:]


def _so_far(evidence: Floats, steps: list[Ints]) -> Floats:
    """Each basket's period, judged by it and the user's earlier baskets."""
    periods = _shares(evidence)
    for baskets in steps:
        periods[baskets] = _up_to(periods[baskets - 1]) * evidence[baskets]
    return periods


def _up_to(periods: Floats) -> Floats:
    """The periods that can follow: every later one, and on average half of the same one."""
    return _shares(periods.cumsum(1) - periods / 2)


def _shares(amounts: Floats) -> Floats:
    amounts = amounts + 1e-150  # long histories underflow
    shares: Floats = amounts / amounts.sum(1, keepdims=True)
    return shares
