"""What every model promises."""

import io

import numpy as np
import pytest
import torch
from shops import habitual, weekly

import hrm
from hrm import History, HrmError

SHOP = habitual()
HISTORY = History.from_baskets(SHOP)
VARIANTS = {name: (name, {}) for name in hrm.MODELS} | {
    "repeat-timed": ("repeat", {}),
    "repeat-negative": ("repeat", {"loss": "negative"}),
    "maxmax-softmax": ("maxmax", {"loss": "softmax", "negatives": 8}),
}


@pytest.fixture(scope="module", params=VARIANTS)
def model(request):
    name, settings = VARIANTS[request.param]
    history = History.from_baskets(SHOP, weekly(SHOP)) if "timed" in request.param else HISTORY
    return hrm.create(name, dim=8, epochs=2, **settings).fit(history)


def saved(model):
    file = io.BytesIO()
    model.save(file)
    return file.getvalue()


def twin(model, **changes):
    return hrm.create(model.name, **model.settings.pick(model.takes) | changes)


def test_recommendations_are_the_likeliest_items(model):
    assert isinstance(model, torch.nn.Module)
    for user in ("u3", "once"):
        chances = dict(zip(HISTORY.items, model.probabilities(user), strict=True))
        assert sum(chances.values()) == pytest.approx(1, abs=1e-5)
        assert min(chances.values()) >= 0
        expected = sorted(chances, key=chances.get, reverse=True)[:5]
        assert model.recommend(user) == [(item, pytest.approx(chances[item])) for item in expected]


def test_all_users_at_once_get_what_each_gets_alone(model, monkeypatch):
    monkeypatch.setattr("hrm.history._PART_PURCHASES", 300)
    monkeypatch.setattr("hrm.model._BLOCK_CELLS", 1)
    for options in ({}, {"after": ["p0", "p7"], "new": True}):
        _, chances = model.recommend_all(3, **options)
        for user in (0, 17, 33, 40):
            alone = model.recommend(HISTORY.users[user], 3, **options)
            assert chances[user] == pytest.approx([chance for _, chance in alone], rel=1e-4)


def test_new_leaves_out_every_purchase(model):
    bought = {item for basket in SHOP["u3"] for item in basket} | {"p9"}
    offered = [item for item, _ in model.recommend("u3", 1000, new=True, after=["p9"])]
    assert sorted(offered) == sorted(set(HISTORY.items) - bought)


def test_after_replaces_the_last_basket(model):
    usual = model.recommend("u3")
    assert model.recommend("u3", after=[*SHOP["u3"][-1], "unheard of"]) == usual
    assert model.recommend("u3", after=["unheard of"]) == usual
    ignores_baskets = model.name in ("top", "nmf", "copyuser")
    assert (model.recommend("u3", after=["p0"]) == usual) == ignores_baskets


def test_a_saved_model_predicts_the_same(model, tmp_path):
    model.save(tmp_path / "shop.hrm")
    for file in (tmp_path / "shop.hrm", saved(model), io.BytesIO(saved(model))):
        copy = hrm.load(file)
        assert (copy.name, copy.settings, copy.losses) == (model.name, model.settings, model.losses)
        assert np.array_equal(copy.probabilities("u5"), model.probabilities("u5"))


def test_one_seed_gives_one_result(model):
    state = torch.get_rng_state()
    assert saved(twin(model).fit(model.history)) == saved(model)
    assert torch.equal(torch.get_rng_state(), state)
    if model.losses:
        assert twin(model, seed=1).fit(model.history).losses != model.losses


def test_an_interrupt_keeps_the_previous_fit(model):
    def interrupt(done):
        if done > 0.2:
            raise KeyboardInterrupt

    before = saved(model)
    with pytest.raises(KeyboardInterrupt):
        model.fit(History.from_baskets(habitual(5, seed=1)), interrupt)
    assert saved(model) == before


@pytest.mark.parametrize("times", [None, {"u": [5, 5]}])
def test_the_smallest_history_works(model, times):
    tiny = twin(model).fit(History.from_baskets({"u": [["a"], ["a"]]}, times))
    assert tiny.recommend("u") == [("a", pytest.approx(1))]
    assert tiny.recommend("u", new=True) == []


def test_misuse_is_explained(model):
    with pytest.raises(HrmError, match="not been fitted"):
        twin(model).recommend("u3")
    with pytest.raises(HrmError, match='did you mean "once"'):
        model.recommend("onc")
    with pytest.raises(HrmError, match="at least 1"):
        model.recommend("u3", 0)


@pytest.mark.parametrize(
    "mode", [torch.inference_mode, torch.no_grad, lambda: torch.autocast("cpu")]
)
def test_the_callers_mode_changes_nothing(model, mode):
    with mode():
        inside, loaded = twin(model).fit(model.history), hrm.load(saved(model))
        assert inside.recommend("u3") == loaded.recommend("u3")
    assert saved(inside) == saved(model)
    assert inside.recommend("u3") == loaded.recommend("u3") == model.recommend("u3")


def test_allow_and_forbid_only_filter_the_ranking(model):
    allow, forbid = [f"p{number}" for number in range(0, 30, 2)] + ["unheard of"], ["p2", "p4"]
    every = model.recommend_all(4, new=True, allow=allow, forbid=forbid)
    blocks = np.vstack([block for _, block in model.probability_blocks(new=True, allow=allow)])
    for user in (0, 17, 40):
        ranking = model.recommend(HISTORY.users[user], 100, new=True)
        allowed = {item: share for item, share in ranking if item in allow}
        expected = [share for item, share in allowed.items() if item not in forbid][:4]
        assert every.probabilities[user] == pytest.approx(expected, rel=1e-4)
        given = {HISTORY.items[i]: blocks[user, i] for i in np.flatnonzero(blocks[user] >= 0)}
        assert given == pytest.approx(allowed, rel=1e-4)
    assert model.recommend("u3", allow=[]) == []


@pytest.mark.parametrize("user", ["u3", None])
def test_completion_shares_out_the_other_items(model, user):
    rest = dict(model.complete(["p0", "p7", "unheard of"], user, 1000))
    assert rest.keys() == set(HISTORY.items) - {"p0", "p7"}
    assert sum(rest.values()) == pytest.approx(1, abs=1e-5)
    assert list(rest.values()) == sorted(rest.values(), reverse=True)
    offered = model.complete(["p0", "p7"], user, allow=["p0", "p1", "p2"], forbid=["p2"])
    assert offered == [("p1", pytest.approx(rest["p1"]))]
    assert model.complete(HISTORY.items, user) == []
    assert len(model.complete([], user)) == 5


def test_chances_rise_with_probabilities_and_are_stored(model):
    model = hrm.load(saved(model))
    users, probabilities = np.zeros(40, np.int64), np.geomspace(1e-6, 1, 40)
    chances = model.chances(users, probabilities)
    assert 0 < chances[0] < chances[-1] < 1
    assert (np.diff(chances) >= 0).all()
    assert (copy := hrm.load(saved(model))).is_calibrated
    assert np.array_equal(copy.chances(users, probabilities), chances)


def longer(model):
    later = {"newcomer": [["p3", "mango"], ["mango"]], "u3": [["p5", "mango"]]}
    times = None if model.history.times is None else {"newcomer": [90, 91], "u3": [90]}
    return model.history.extended(History.from_baskets(later, times))


def test_an_update_takes_in_new_users_and_items(model):
    copy = hrm.load(saved(model)).update(history := longer(model))
    assert copy.history is history
    assert hrm.load(saved(copy)).recommend("newcomer") == copy.recommend("newcomer")
    assert saved(hrm.load(saved(model)).update(history)) == saved(copy)
    if "item_vectors" in copy.weights:
        assert copy.weights["item_vectors"][history.item_index["mango"]].any()


def test_a_model_follows_a_longer_history_or_says_why_not(model):
    before = saved(model)
    if model.has_user_vectors:
        with pytest.raises(HrmError, match="a vector for each user"):
            model.following(longer(model))
        return
    follower = model.following(longer(model))
    assert saved(model) == before
    assert follower.probabilities("newcomer").sum() == pytest.approx(1)
    if model.name in ("repeat", "personal", "tifu"):
        assert follower.probabilities("newcomer")[-1] > 2 * follower.probabilities("u5")[-1]
    if not model.losses:
        assert follower.recommend("u3") == twin(model).fit(longer(model)).recommend("u3")
