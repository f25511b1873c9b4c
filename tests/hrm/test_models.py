"""Each model against its definition, worked by hand or by brute force."""

from collections import Counter
from math import exp, log
from random import Random

import numpy as np
import pytest
import torch
from shops import habitual

import hrm
from hrm import History, HrmError
from hrm.features import Features
from hrm.losses import Candidates, negative_loss, softmax_loss
from hrm.ranking import top_k
from hrm.seasons import PERIODS, fit_seasons

SMALL = History.from_baskets(
    {
        "ann": [["a", "b"], ["a", "c"], ["a", "b"]],
        "bob": [["a"], ["d"], ["d", "c"], ["c"]],
        "cy": [["c"], ["a"]],
    }
)
SHOP = habitual()
HISTORY = History.from_baskets(SHOP)


def ranking(name, user):
    return "".join(item for item, _ in hrm.create(name).fit(SMALL).recommend(user))


def test_top_and_personal():
    assert ranking("top", "bob") == "acbd"
    assert ranking("personal", "bob") == "cdab"
    assert ranking("personal", "ann") == "abcd"


def test_markov_chain():
    # After a (3 times) came a 2, b 1, c 1, d 1; after b (once) came a 1, c 1.
    amounts = np.array([2 / 3 + 1, 1 / 3, 1 / 3 + 1, 1 / 3])
    assert hrm.create("mc").fit(SMALL).probabilities("ann") == pytest.approx(amounts / (11 / 3))


def test_tifu_blends_decayed_frequencies_with_the_nearest_users(monkeypatch):
    shop = {user: own[:7] for user, own in SHOP.items()}
    history = History.from_baskets(shop)
    profiles = {
        user: sum(np.isin(history.items, b) * 0.63**age for age, b in enumerate(own[::-1]))
        / len(own)
        for user, own in shop.items()
    }
    own = profiles.pop("u3")
    nearest = sorted(profiles.values(), key=lambda other: np.linalg.norm(other - own))[:4]
    expected = 0.7 * own + 0.3 * np.mean(nearest, 0)
    monkeypatch.setattr(hrm.MODELS["tifu"], "NEIGHBOURS", 4)
    chances = hrm.create("tifu").fit(history).probabilities("u3")
    assert chances == pytest.approx(expected / expected.sum(), abs=1e-6)


def test_nmf_recovers_counts_of_low_rank():
    history = History.from_baskets({"u": [["a", "b"], ["a"]], "v": [["c"]], "w": [["c"], ["c"]]})
    model = hrm.create("nmf", dim=2, epochs=20).fit(history)
    assert model.probabilities("u") == pytest.approx([2 / 3, 1 / 3, 0], abs=0.01)


@pytest.mark.parametrize("name", ["avgavg", "maxavg", "avgmax", "maxmax", "copyitem", "copyuser"])
def test_the_papers_forms_pool_as_defined(name):
    model = hrm.create(name, dim=4, epochs=3).fit(SMALL)
    items = model.weights["item_vectors"].detach().numpy()
    pool = {"avg": np.mean, "max": np.max}
    if name == "copyitem":
        hybrid = items[:2].mean(0)
    else:
        hybrid = model.weights["user_vectors"].detach().numpy()[0]
        if name != "copyuser":
            hybrid = pool[name[3:]]([hybrid, pool[name[:3]](items[:2], 0)], 0)
    if "max" in name:
        hybrid = hybrid - hybrid.mean()
    amounts = np.exp(items @ hybrid) * [5, 2, 4, 2]
    assert model.probabilities("ann") == pytest.approx(amounts / amounts.sum(), rel=1e-4)


def test_the_losses_are_exact_when_the_pool_is_everything():
    scores, shares, k = [0.3, -1.0, 2.0], [0.5, 0.3, 0.2], 4
    tensor = torch.tensor
    listed, pool = tensor([0, 1]), tensor([0, 1, 2])
    batch = Candidates(
        tensor([0, 0]), listed, tensor([1.0, 0]), pool, tensor([[0, 0, 1.0]]), tensor([1.0])
    )
    logits = (tensor(scores[:2]), tensor([scores]))
    expected = -log(exp(scores[0]) / sum(map(exp, scores)))
    assert softmax_loss(batch, *logits).item() == pytest.approx(expected)
    x = [score - log(k * share) for score, share in zip(scores, shares, strict=True)]
    expected = log(1 + exp(-x[0])) + k * sum(shares[i] * log(1 + exp(x[i])) for i in range(3))
    assert negative_loss(batch, *logits, k, tensor(shares).log()).item() == pytest.approx(expected)


@pytest.mark.parametrize("name", ["repeat", "maxmax", "avgavg", "fpmc", "copyitem"])
def test_models_learn_what_follows_what(name):
    model = hrm.create(name, dim=16, epochs=6).fit(History.from_baskets(habitual(200, 12)))
    then = model.history.item_index["then"]
    chances = [model.probabilities("once", after=[item])[then] for item in ("p0", "p5")]
    assert chances[0] > 1.2 * chances[1]
    assert model.losses[-1] < model.losses[0]


def test_features_are_those_of_the_past_alone():
    features = Features(HISTORY)
    pasts = features.at(HISTORY, HISTORY.followed_baskets)
    moments = [(own[:cut], own[cut]) for own in SHOP.values() for cut in range(1, len(own))]
    for moment, (past, following) in enumerate(moments):
        row = slice(*pasts.starts[moment : moment + 2])
        items = [HISTORY.items[item] for item in pasts.items[row]]
        counts = Counter(item for basket in past for item in basket)
        assert dict(zip(items, np.exp(pasts.features[row, 0]).round(), strict=True)) == counts
        assert pasts.bought_next[row].tolist() == [item in following for item in items]
        taste = np.array([sum(0.95**a for a, b in enumerate(past[::-1]) if i in b) for i in items])
        last = np.isin(items, past[-1]) / len(past[-1])
        assert pasts.pooling[row] == pytest.approx((last + taste / taste.sum() ** 0.5) / 2, 1e-5)
    cut_short = History.from_baskets(SHOP | {"u0": SHOP["u0"][:1]})
    alone = Features(cut_short).at(cut_short, np.array([0]))
    assert alone.features == pytest.approx(pasts.features[: pasts.starts[1]], abs=0.05)


def test_seasons_are_found_without_times():
    random = np.random.default_rng(0)
    names = np.array(["spring", "summer", "autumn", "winter"])
    shop = {
        u: [[name, "milk"] for name in names[np.sort(random.integers(4, size=5))]]
        for u in range(800)
    }
    history = History.from_baskets(shop)
    lifts, _ = fit_seasons(history)
    peaks = [lifts[history.item_index[name]].argmax() for name in names]
    assert peaks == sorted(set(peaks))
    assert lifts[history.item_index["milk"]] == pytest.approx(np.ones(PERIODS), abs=0.01)


@pytest.mark.parametrize("width", [5, 640, 1001])
def test_top_k_agrees_with_torch(width):
    scores = torch.randn(50, width, generator=torch.Generator().manual_seed(width))
    scores[0, -1] = 9
    assert all(map(torch.equal, top_k(scores, 5), scores.topk(5), strict=True))


@pytest.mark.parametrize("name", ["repeat", "avgavg"])
def test_huge_vectors_do_not_overflow(name):
    model = hrm.create(name, dim=4, epochs=1).fit(SMALL).requires_grad_(False)
    model.weights["item_vectors"].mul_(1000)
    assert model.probabilities("ann").max() == pytest.approx(1)


def test_scores_are_made_a_block_at_a_time(monkeypatch):
    shapes = []
    monkeypatch.setattr("hrm.model.top_k", lambda s, k: shapes.append(s.shape) or top_k(s, k))
    history = History.from_baskets({user: [[user], [user + 1]] for user in range(3000)})
    items, _ = hrm.create("avgavg", dim=2, epochs=1).fit(history).recommend_all()
    assert items.shape == (3000, 5)
    assert max(rows * columns for rows, columns in shapes) <= 1 << 20


def test_divergence_is_an_error():
    with pytest.raises(HrmError, match="NaN"):
        hrm.create("avgavg", loss="softmax", rate=9e5, l2=0, negatives=8).fit(HISTORY)


@pytest.mark.parametrize(
    "settings",
    [{"dim": 0}, {"dim": 2.5}, {"dropout": 1}, {"rate": float("nan")}, {"l2": 1e5}, {"loss": "x"}],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(HrmError, match=next(iter(settings))):
        hrm.create(**settings)


@pytest.mark.parametrize("device", ["cuda:99", "gpu", "meta", "xla", ""])
def test_a_missing_device_is_an_error(device):
    with pytest.raises(HrmError, match="not available"):
        hrm.create(device=device)


def test_single_baskets_teach_no_transitions():
    with pytest.raises(HrmError, match="no user has two baskets"):
        hrm.create().fit(History.from_baskets({"u": [["a"]], "v": [["b"]]}))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [5, 6, 8])
def test_nmf_stays_finite_where_most_items_are_rare(seed):
    random = Random(seed)
    shop = {
        user: [[int(random.paretovariate(0.4)) % 300] for _ in range(random.randint(2, 5))]
        for user in range(150)
    }
    history = History.from_baskets(shop)
    for dim in (5, 10):
        assert hrm.create("nmf", dim=dim).fit(history).probabilities(0).sum() == pytest.approx(1)
