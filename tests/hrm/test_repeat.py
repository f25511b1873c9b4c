"""What only the default model does."""

import io

import numpy as np
import pytest
from shops import habitual, weekly

import hrm
from hrm import History
from hrm.companions import companion_lifts
from hrm.rehearsal import Rehearsal, likeliest

SHOP = habitual(120, 60)


@pytest.fixture(scope="module")
def model():
    return hrm.create(dim=8, epochs=3).fit(History.from_baskets(SHOP, weekly(SHOP)))


def test_the_reasons_multiply_to_the_probability(model):
    items = list(model.history.items)
    for user, after in (("u3", None), ("once", ["p0"])):
        reasons = model.explain(user, items, after=after)
        products = [np.prod(reason[:4]) for reason in reasons]
        assert products == pytest.approx(model.probabilities(user, after=after), rel=1e-4)
    for item, reason in zip(items, model.explain("u3", items), strict=True):
        held = [item in basket for basket in SHOP["u3"][::-1]]
        assert (reason.bought, reason.ago) == (
            sum(held),
            held.index(True) + 1 if any(held) else None,
        )
        assert (reason.history == 1) == (not any(held))
        assert reason.companion in {None, *np.concatenate(SHOP["u3"])} - {item}


@pytest.mark.parametrize("dense_share", [0, 1])
def test_companions_are_shrunk_lifts_of_shared_buyers(dense_share, monkeypatch):
    monkeypatch.setattr("hrm.companions._DENSE_SHARE", dense_share)
    monkeypatch.setattr("hrm.companions._BEST_SELLERS", 3)
    history = History.from_baskets({"u": [["a", "b"], ["a"]], "v": [[*"abc"]], "w": [["c"], ["d"]]})
    items, lifts = companion_lifts(history)
    # a and b share 2 buyers, and each shares 1 with c: so 3, 3 and 2 of 8 in all.
    assert [history.items[item] for item in items] == ["a", "b", "c"]
    assert np.exp(lifts[0]) == pytest.approx([1, 4 / (2 + 9 / 8), 3 / (2 + 6 / 8)])


def test_a_large_shops_model_is_its_rehearsal_with_all_baskets(model, monkeypatch):
    monkeypatch.setattr("hrm.repeat._LARGE_SHOP", 0)
    large = hrm.create(dim=8, epochs=3).fit(model.history)
    assert large.history is model.history
    assert large.is_calibrated
    large.save(file := io.BytesIO())
    assert hrm.load(file.getvalue()).recommend("u3") == large.recommend("u3")
    assert np.corrcoef(large.probabilities("u3"), model.probabilities("u3"))[0, 1] > 0.9


def test_a_rehearsal_sets_aside_some_last_baskets():
    history = History.from_baskets(SHOP)
    rehearsal = Rehearsal(history, 4)
    names = [history.users[user] for user in rehearsal.users]
    assert len(names) == 30
    for user in history.users:
        baskets = history.baskets(user)
        assert rehearsal.rest.baskets(user) == (baskets[:-1] if user in names else baskets)
    bought = rehearsal.bought(np.tile(np.arange(len(history.items)), (30, 1)))
    assert np.array_equal(bought, [history.marked(history.last(user)) for user in names])


def test_newton_finds_the_mean_under_a_prior():
    peak = likeliest(np.array([0.0]), 1, lambda point: (3 * (4 - point), np.array([[3.0]])))
    assert peak == pytest.approx([3])


def test_an_update_rehearses_some_users_and_all_the_changed(model, monkeypatch):
    monkeypatch.setattr("hrm.training._FEW_USERS", 1)
    taught, lessons = [], type(model)._lessons
    monkeypatch.setattr(type(model), "_lessons", lambda m, u: taught.extend(u) or lessons(m, u))
    later = History.from_baskets({"u7": [["p1"]], "u9": [["p2"]]}, {"u7": [99], "u9": [99]})
    history = model.history.extended(later)
    model.following(history).update(history)
    assert len(taught) == 18
    assert {7, 9} < set(taught)


def test_following_does_not_depend_on_how_names_are_numbered(model):
    backwards = {user: [basket[::-1] for basket in own] for user, own in reversed(SHOP.items())}
    follower = model.following(History.from_baskets(backwards, weekly(SHOP)))
    assert dict(follower.recommend("u3")) == pytest.approx(dict(model.recommend("u3")), rel=1e-4)
