"""The counting models' sparse rankings, against their own dense scores."""

from random import Random

import numpy as np
import pytest

import hrm
from hrm import History


@pytest.fixture(scope="module")
def history():
    random = Random(0)

    def basket():
        return [int(random.paretovariate(0.3)) % 400 for _ in range(random.randint(1, 6))]

    return History.from_baskets({u: [basket() for _ in range(2 + u % 6)] for u in range(400)})


def assert_ranks_as_dense(model):
    for options in ({}, {"new": True}, {"allow": model.history.items[::7], "after": [1, 2]}):
        dense = np.vstack([block for _, block in model.probability_blocks(**options)])
        items, probabilities = model.recommend_all(6, **options)
        assert probabilities == pytest.approx(-np.sort(-dense, 1)[:, :6], rel=1e-5)
        assert np.take_along_axis(dense, items, 1) == pytest.approx(probabilities, rel=1e-5)


@pytest.mark.parametrize("name", ["top", "personal", "mc", "tifu"])
def test_sparse_ranking_is_exact(name, history):
    assert_ranks_as_dense(hrm.create(name).fit(history))


@pytest.mark.parametrize(
    ("name", "value"), [("LEAST_CHANCES", (0.5, 0.1, 0.03)), ("MOST_PAIRS", 0)]
)
def test_each_of_the_chains_paths_is_exact(name, value, history, monkeypatch):
    monkeypatch.setattr(hrm.MODELS["mc"], name, value)
    assert_ranks_as_dense(hrm.create("mc").fit(history))


@pytest.mark.parametrize(("keenest", "error"), [(1000, 0.001), (100, 0.1)])
def test_tifus_search_in_a_large_shop_is_near_the_full_one(keenest, error, history, monkeypatch):
    monkeypatch.setattr(hrm.MODELS["tifu"], "NEIGHBOURS", 20)
    full = hrm.create("tifu").fit(history).recommend_all(3).probabilities
    monkeypatch.setattr(hrm.MODELS["tifu"], "COMPARED_IN_FULL", 0)
    monkeypatch.setattr(hrm.MODELS["tifu"], "KEENEST", keenest)
    near = hrm.create("tifu").fit(history).recommend_all(3).probabilities
    assert np.abs(near / full - 1).mean() < error
