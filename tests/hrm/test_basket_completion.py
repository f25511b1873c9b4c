from random import Random

import pytest

import hrm
from hrm import History

PAIRS = {f"dish{number}": f"sauce{number}" for number in range(10)}


@pytest.fixture(scope="module")
def history():
    """Each dish goes with its sauce, but for ann, who has ketchup with dish0, and jam with tea."""
    random, shop = Random(0), {}
    for user in range(150):
        dishes = [random.choice(list(PAIRS)) for _ in range(6)]
        shop[user] = [[dish, PAIRS[dish], f"other{random.randrange(20)}"] for dish in dishes]
    return History.from_baskets(shop | {"ann": [["dish0", "ketchup"], ["tea", "jam"]] * 6})


@pytest.fixture(scope="module")
def model(history):
    return hrm.create(dim=8, epochs=2).fit(history)


@pytest.mark.parametrize("user", [None, 3])
def test_an_item_brings_what_goes_with_it(model, user):
    assert {dish: model.complete([dish], user, 1)[0][0] for dish in PAIRS} == PAIRS


def test_a_users_own_baskets_count_most(history):
    model = hrm.create("tifu").fit(history)  # repeat would learn that here they mostly do not
    assert model.complete(["dish0"], "ann", 1)[0][0] == "ketchup"
    assert model.complete(["tea"], "ann", 1)[0][0] == "jam"


def test_forgetting_counted_pairs_changes_nothing(model, history, monkeypatch):
    monkeypatch.setattr("hrm.basket_completion._MOST_KEPT_PAIRS", 0)
    assert model.following(history).complete(PAIRS) == model.complete(PAIRS)


def test_evaluation_shows_the_gain(history):
    ours, personal = hrm.evaluate(history, "repeat", task="complete", at=2, dim=8, epochs=2)
    assert ours.recall > 1.5 * personal.recall
