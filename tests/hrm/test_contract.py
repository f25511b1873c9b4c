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
