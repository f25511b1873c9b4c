import io
import json
from math import log2

import numpy as np
import pytest
from shops import habitual, weekly

import hrm
import vsop
from hrm import History, HrmError
from hrm.metrics import is_among, margin, user_metrics


def test_metrics_worked_by_hand():
    hits = np.array([[0, 1, 0, 1, 1], [1, 0, 0, 0, 0], [0, 0, 0, 1, 0]], bool)
    metrics = user_metrics(hits, np.array([8, 1, 2]), 3)
    assert metrics["precision"] == pytest.approx([1 / 3, 1 / 3, 0])
    assert metrics["recall"] == pytest.approx([1 / 8, 1, 0])
    assert metrics["f1"] == pytest.approx([2 / 11, 1 / 2, 0])
    assert metrics["hit"] == pytest.approx([1, 1, 0])
    assert metrics["ndcg"] == pytest.approx([1 / log2(3) / (1.5 + 1 / log2(3)), 1, 0])


def test_the_interval_is_students():
    assert margin(np.array([1.0, 2, 3])) == pytest.approx(4.3027 / 3**0.5, abs=1e-4)
    assert margin(np.array([1.0])) is None


def test_an_evaluation_worked_by_hand():
    shop = {
        "ann": [["a", "b"], ["b"], ["b", "c", "only in the test"]],
        "bob": [["c"], ["a", "c"], ["c"], ["c"], ["b"]],
        "cy": [["a"]],
    }
    # Trained on a 3, b 2, c 4 times: top offers c a; personal offers ann b a, and bob c a.
    results = hrm.evaluate(History.from_baskets(shop), ["top"], at=[2, 50], groups=True)
    rows = {(result.model, result.group, result.k): result for result in results}
    assert {group for _, group, _ in rows} == {"all", "inactive", "medium"}
    top, personal = rows["top", "all", 2], rows["personal", "all", 2]
    assert (top.users, top.f1, top.hit, top.recall) == pytest.approx((2, 0.2, 0.5, 1 / 6))
    assert (top.repeat_hits, top.new_hits, top.f1_gain) == (0, 0.5, 0)
    assert (personal.repeat_hits, personal.new_hits) == (0.5, 0)
    assert rows["top", "inactive", 50].recall == pytest.approx(2 / 3)
    assert rows["top", "inactive", 50].precision == pytest.approx(2 / 50)
    assert rows["top", "medium", 2].f1 == 0


def test_the_groups_are_the_papers():
    split = hrm.hold_out(History.from_baskets({f"{n:02}": [["a"]] * n for n in (4, 5, 20, 21)}))
    groups = {name: member.tolist() for name, member in split.groups().items()}
    assert groups == {"inactive": [1, 0, 0, 0], "medium": [0, 1, 1, 0], "active": [0, 0, 0, 1]}


@pytest.mark.parametrize("timed", [False, True])
def test_held_out_baskets_cannot_change_what_is_trained(timed, monkeypatch):
    trained, fit = [], hrm.Model.fit

    def recording_fit(model, *arguments):
        fit(model, *arguments).save(file := io.BytesIO())
        trained[-1][model.name] = file.getvalue()

    monkeypatch.setattr(hrm.Model, "fit", recording_fit)
    shop = habitual(12)
    del shop["once"]
    changed = {user: [*own[:-1], ["p29", f"new {user}", "p3"]] for user, own in shop.items()}
    later = {user: [*own[:-1], 1e6] for user, own in weekly(shop).items()}
    scores = []
    for baskets, times in ((shop, weekly(shop)), (changed, later)):
        trained.append({})
        history = History.from_baskets(baskets, times if timed else None)
        scores.append(hrm.evaluate(history, hrm.MODELS, dim=4, epochs=1)[0].f1)
    assert trained[0].keys() == hrm.MODELS.keys()
    assert trained[0] == trained[1]
    assert scores[0] != scores[1]


def test_dropping_the_rare_repeats_until_nothing_changes():
    shop = {"u": [["a", "b"]], "v": [["a"], ["b", "c"]], "w": [["c", "d"], ["d"]]}
    shop["x"] = [["a"], ["a"]]  # two purchases, but only one item
    kept = hrm.drop_rare(History.from_baskets(shop), min_users=2, min_items=2)
    assert {user: kept.baskets(user) for user in kept.users} == {
        "u": [["a", "b"]],
        "v": [["a"], ["b"]],
    }
    with pytest.raises(HrmError, match="leave no purchases"):
        hrm.drop_rare(kept, min_users=3)


def test_the_three_core_of_t_mall(shared_data):
    columns = {"item": "brand_id", "user": "user_id", "time": "visit_datetime"}
    path = shared_data / "histories" / "t_alibaba_data.csv"
    orders = vsop.load_orders(path, **columns, dates="%m-%d", only={"type": "1"})
    core = hrm.drop_rare(orders.history, 3, 3)
    assert (len(core.users), len(core.items), core.basket_count) == (326, 347, 1822)


def test_a_sweep_repeats_only_the_models_that_it_changes():
    history = History.from_baskets(habitual(8))
    results = hrm.evaluate(history, ["maxmax", "nmf"], dim=[2, 3], negatives=[1, 5], epochs=1)
    assert [(result.model, result.dim, result.negatives) for result in results] == [
        *(("maxmax", dim, negatives) for dim in (2, 3) for negatives in (1, 5)),
        ("nmf", 2, None),
        ("nmf", 3, None),
        ("personal", None, None),
    ]


def test_the_default_model_beats_personal_on_real_data(shared_data):
    shop = json.loads((shared_data / "histories" / "tafeng_merged.json").read_text())
    history = History.from_baskets(dict(list(shop.items())[::14]))
    repeat, personal = hrm.evaluate(history, "repeat")
    assert repeat.f1 > personal.f1 + repeat.f1_gain_ci


TIMED = {
    "ann": {1: "ab", 2: "b", 5: "bcz", 9: "a"},
    "bob": {3: "c", 4: "bc", 6: "c"},
    "gone": {1: "b"},
    "late": {7: "aaa", 8: "a"},
}


def timed(shop):
    baskets = {user: [list(basket) for basket in own.values()] for user, own in shop.items()}
    return History.from_baskets(baskets, {user: list(own) for user, own in shop.items()})


def test_a_cut_hides_everyones_future():
    split = hrm.hold_out(timed(TIMED), cut=5)
    assert split.train.users == ("ann", "bob", "gone")
    assert split.train.times.max() == 4
    assert (split.users.tolist(), split.sizes.tolist()) == ([0, 1], [3, 1])
    # Trained on b 4, c 2, a 1 times: personal offers ann b a, and bob c b.
    (result,) = hrm.evaluate(timed(TIMED), [], cut=5, at=2)
    assert (result.users, result.recall) == (2, pytest.approx((1 / 3 + 1) / 2))


def test_the_task_new_counts_only_new_items():
    # Only ann bought any: c, which is all that is left to offer her, and the unknown z.
    (result,) = hrm.evaluate(timed(TIMED), [], cut=5, task="new", at=1)
    assert (result.users, result.precision, result.recall, result.repeat_hits) == (1, 1, 0.5, 0)


def test_half_of_each_basket_is_given_at_random():
    whole = hrm.hold_out(History.from_baskets({u: [[*"abcde"], [*"abcdz"]] for u in range(300)}))
    split = whole.half_given(0)
    assert set(split.sizes) == {3}
    held = np.zeros((300, 5), int)
    held[split.rows, split.items] = 1
    assert ((held + split.given.toarray()) == [1, 1, 1, 1, 0]).all()
    assert split.given.toarray().mean(0)[:4] == pytest.approx([0.4] * 4, abs=0.09)
    assert set(split.given.sum(1)) == {1, 2}  # the unknown z is given too, sometimes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cut": 99}, "no user has baskets after the cut"),
        ({"cut": 0}, "no user has baskets before the cut"),
        ({"cut": 9, "task": "new"}, "new to its user"),
        ({"cut": 9, "task": "complete"}, "two items"),
        ({"task": "rest"}, "no task"),
    ],
)
def test_an_empty_test_is_refused(options, message):
    with pytest.raises(HrmError, match=message):
        hrm.evaluate(timed(TIMED), [], **options)


@pytest.mark.parametrize("name", ["repeat", "mc"])
def test_chances_match_baskets_that_were_not_trained_on(name):
    split = hrm.hold_out(History.from_baskets(habitual(700, 200)))
    model = hrm.create(name, dim=16, epochs=4).fit(split.train)
    items, probabilities = (column[split.users] for column in model.recommend_all(4))
    chances = model.chances(np.repeat(split.users, 4), probabilities.ravel())
    bought = is_among(split.rows, split.items, items).mean()
    assert chances.mean() == pytest.approx(bought, rel=0.2, abs=0.01)
