"""The searches for many rows of scores, against brute force and an integer program."""

from decimal import Decimal
from itertools import combinations
from unittest.mock import Mock

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp

import vsop
from vsop.families import many_scores
from vsop.families.many_scores import BestOfFamily, WithinBudget


def priced(prices):
    universe = vsop.Universe()
    for number, price in enumerate(prices):
        universe.declare(f"p{number}")
        universe.set_cost(f"p{number}", price)
    return universe, universe.order


def cents(rng, count, low=20):
    return [Decimal(low + int(rng.lognormvariate(5, 1))) / 100 for _ in range(count)]


def some_scores(rng, prices):
    """Skewed as a model's are, or tied, or in step with the prices, which is the hard case."""
    draw = rng.choice(
        [
            lambda price: rng.lognormvariate(-7, 2),
            lambda price: rng.randint(0, 3) / 4,
            lambda price: abs(float(price)) / 100 + rng.random() / 1000,
        ]
    )
    return np.array([draw(price) for price in prices])


def test_a_knapsack_is_the_best_subset(rng):
    for _ in range(150):
        count, most = rng.randint(1, 9), rng.randint(1, 5)
        kinds = [
            cents(rng, count),
            cents(rng, count, -150),
            [Decimal("0.33333333333333333334")] * count,
        ]
        prices = [rng.choice(kind) for kind in rng.choices(kinds, [8, 1, 1], k=count)]
        scores = some_scores(rng, prices) * rng.choices([1, -1], [5, 1], k=count)
        budget = rng.choice([0, Decimal(rng.randint(-100, 900)) / 100, sum(prices[:3]), 10**40])
        chosen = WithinBudget(*priced(prices), most).best(scores, budget)
        sets = [s for n in range(1, most + 1) for s in combinations(np.flatnonzero(scores > 0), n)]
        fitting = [(), *(s for s in sets if sum(prices[item] for item in s) <= budget)]
        assert tuple(sorted(chosen)) in fitting
        assert scores[list(chosen)].sum() == pytest.approx(
            max(scores[list(s)].sum() for s in fitting)
        )


@pytest.mark.large
def test_a_knapsack_matches_an_integer_program(rng):
    prices = cents(rng, 300)
    rows = np.array([np.ones(300), [float(100 * price) for price in prices]])
    for most, budget in ((3, 2), (5, 8), (5, 20), (10, 15), (25, 40)):
        scores = some_scores(rng, prices)
        chosen = WithinBudget(*priced(prices), most).best(scores, budget)
        limits = LinearConstraint(rows, ub=[most, 100 * budget])
        options = {"bounds": Bounds(0, 1), "integrality": 1, "options": {"mip_rel_gap": 1e-4}}
        theirs = scores @ milp(-1e6 * scores, constraints=limits, **options).x.round()
        assert len(chosen) <= most
        assert sum(prices[item] for item in chosen) <= budget
        assert theirs * (1 - 1e-12) <= scores[list(chosen)].sum() <= theirs * (1 + 2e-4)


def some_family(rng, universe, names):
    everything = universe.from_sets([name] for name in names)
    size, budget = rng.randint(1, 4), rng.randint(2, 12)
    return rng.choice(
        [
            lambda: everything.choose(size).where_cost("<=", budget),
            lambda: everything.subsets().where_size("<=", size).where_cost("<=", budget),
            lambda: everything.choose(size).where_cost(">", budget),
            lambda: everything.choose(size).non_sup(
                universe.from_sets(combinations(names[::2], 2))
            ),
            lambda: universe.from_sets(rng.sample(names, rng.randint(0, 5)) for _ in range(40)),
        ]
    )()


@pytest.mark.parametrize("steps", [0, 3, 10**9])
def test_the_best_terms_are_those_of_a_sorted_list(rng, steps, monkeypatch):
    monkeypatch.setattr(many_scores, "STEPS_PER_SYMBOL", steps)
    for _ in range(20):
        prices = cents(rng, rng.randint(5, 11), rng.choice([20, 20, -100]))
        universe, names = priced(prices)
        family, count = some_family(rng, universe, names), rng.choice([1, 3, 20])
        search, terms = (
            BestOfFamily(family, count),
            [row.items for row in vsop.best(family.unweighted(), 10**6)],
        )
        for sign in (1, 1, -1):
            scores = dict(zip(names, (sign * some_scores(rng, prices)).tolist(), strict=True))
            found = search.best(np.array([scores[name] for name in search.names]))
            expected = sorted(terms, key=lambda term: -sum(map(scores.get, term)))[:count]
            assert [tuple(search.names[place] for place in term) for term in found] == expected


@pytest.mark.large
def test_a_family_within_a_budget_often_needs_no_full_pass(rng, monkeypatch):
    """About one row in nine does, and with some price lists half of them."""
    universe, names = priced(cents(rng, 400))
    family = universe.from_sets([name] for name in names).choose(4).where_cost("<=", 5)
    search = BestOfFamily(family, 3)
    monkeypatch.setattr(many_scores, "BestTerms", Mock(wraps=many_scores.BestTerms))
    for _ in range(20):
        scores = {name: rng.lognormvariate(-7, 2) for name in search.names}
        found = search.best(np.array(list(scores.values())))
        expected = [row.items for row in vsop.best(family, 3, scores)]
        assert [tuple(search.names[place] for place in term) for term in found] == expected
    assert many_scores.BestTerms.call_count <= 15
