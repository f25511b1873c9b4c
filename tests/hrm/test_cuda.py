"""Every job of every model on a GPU, against the CPU."""

from io import BytesIO

import numpy as np
import pytest
import torch
from shops import habitual, weekly

import hrm
from hrm import History

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")

SHOP = habitual(users=200)
HISTORY = History.from_baskets(SHOP, weekly(SHOP))
GROWN = SHOP | {"u3": [*SHOP["u3"], ["p1", "novelty"]], "newcomer": [["p1"], ["p2", "p3"]]}
LONGER = History.from_baskets(GROWN, weekly(GROWN))
JOBS = {
    "recommend": lambda model: model.recommend("u3"),
    "new": lambda model: model.recommend("u3", new=True, after=["p0"], forbid=["p1"]),
    "all": lambda model: model.recommend_all(allow=["p1", "p2", "p3"]),
    "blocks": lambda model: [shares for _, shares in model.probability_blocks(new=True)],
    "complete": lambda model: model.complete(["p0"], "u3"),
    "guest": lambda model: model.complete(["p0"]),
}


def on_the_cpu(model):
    file = BytesIO()
    model.save(file)
    return hrm.load(file.getvalue())


def numbers(answer):
    """The scores alone, since items with equal ones may change places."""
    if hasattr(answer, "probabilities"):
        return answer.probabilities
    return np.array([row[1] if isinstance(row, tuple) else row for row in answer])


@pytest.fixture(scope="module", params=hrm.MODELS)
def model(request):
    return hrm.create(request.param, device="cuda").fit(HISTORY)


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_the_same_weights_give_the_same_answers(model, job):
    assert numbers(job(model)) == pytest.approx(numbers(job(on_the_cpu(model))), abs=1e-5)


def test_an_update_takes_in_new_users_and_items(model):
    updated = on_the_cpu(model).to("cuda").update(LONGER)
    assert updated.device.type == "cuda"
    assert "novelty" in dict(updated.recommend("u3", 100))
    assert updated.probabilities("newcomer").sum() == pytest.approx(1, abs=1e-5)


def test_chances_rise_with_probabilities(model):
    low, high = model.chances(np.array([3, 3]), np.array([0.01, 0.2]))
    assert 0 < low <= high < 1


def test_the_reasons_are_the_same():
    model = hrm.create(device="cuda").fit(HISTORY)
    reasons = [m.explain("u3", ["p0", "then"]) for m in (model, on_the_cpu(model))]
    for ours, theirs in zip(*reasons, strict=True):
        assert ours[:4] == pytest.approx(theirs[:4], rel=1e-4)


@pytest.mark.parametrize("task", ["next", "new", "complete"])
def test_training_is_as_good(task):
    runs = [hrm.evaluate(HISTORY, list(hrm.MODELS), task=task, device=d) for d in ("cpu", "cuda")]
    for on_cpu, on_gpu in zip(*runs, strict=True):
        assert on_gpu.ndcg == pytest.approx(on_cpu.ndcg, abs=0.04), on_cpu.model


@pytest.mark.parametrize("loss", ["softmax", "negative"])
def test_both_losses_fall(loss):
    losses = hrm.create("maxmax", device="cuda", loss=loss).fit(HISTORY).losses
    assert losses[-1] < losses[0]
