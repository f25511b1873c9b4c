"""Comparing models on each user's last basket."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hrm.catalog import create
from hrm.errors import HrmError
from hrm.history import History, require_history
from hrm.metrics import is_among, margin, user_metrics
from hrm.model import Model, Progress, part_of
from hrm.protocol import Split, drop_rare, hold_out
from hrm.ragged import Ints
from hrm.settings import Loss, ModelName

DEFAULT_MODELS: tuple[ModelName, ...] = ("repeat", "maxmax", "top")
_TRAINING_SHARE = 0.85


class Result(NamedTuple):
    """One model's means over one group of users, for the best `k` items.

    A field that ends in `_ci` is half the width of a 95% confidence interval.

    Attributes:
        seconds: The time to train, and to rank for all users.
        repeat_hits: The hits, per user, on items that the user had bought before.
        new_hits: The hits, per user, on other items.
        f1_gain: F1 less that of `personal`. Its interval is paired, user by user.
    """

    model: str
    group: str
    k: int
    f1: float
    hit: float
    ndcg: float
    precision: float
    recall: float
    seconds: float
    f1_ci: float | None
    hit_ci: float | None
    ndcg_ci: float | None
    precision_ci: float | None
    recall_ci: float | None
    f1_gain: float
    f1_gain_ci: float | None
    repeat_hits: float
    new_hits: float
    users: int
    dim: int | None
    negatives: int | None


def evaluate(
    history: History,
    models: ModelName | Iterable[ModelName] | None = None,
    *,
    at: int | Sequence[int] = 5,
    groups: bool = False,
    min_users: int = 1,
    min_items: int = 1,
    dim: int | Sequence[int] = (),
    negatives: int | Sequence[int] = (),
    loss: Loss | None = None,
    dropout: float | None = None,
    l2: float | None = None,
    rate: float | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    device: str = "cpu",
    progress: Progress | None = None,
) -> list[Result]:
    """Train each model, and `personal`, without each user's last basket, and test on it.

    Args:
        history: All baskets.
        models: The models' names; by default `repeat`, `maxmax` and `top`.
        at: How many items to recommend; several values share one training.
        groups: Also report on inactive, medium and active users.
        min_users: First drop the items that fewer users bought.
        min_items: First drop the users who bought fewer different items.
        dim: Several values make a sweep, for the models that have this setting.
        negatives: The same.
        loss: As in `create`.
        dropout: The same.
        l2: The same.
        rate: The same.
        epochs: The same.
        seed: The same.
        device: The same.
        progress: Told the share that is done.
    """
    require_history(history)
    cutoffs = _listed(at)
    if not cutoffs or not 1 <= min(cutoffs) <= max(cutoffs) <= 10**9:
        raise HrmError("at must be from 1 to 1,000,000,000")
    models = DEFAULT_MODELS if models is None else models
    names: list[ModelName] = [*([models] if isinstance(models, str) else models), "personal"]
    make = partial(
        create,
        loss=loss,
        dropout=dropout,
        l2=l2,
        rate=rate,
        epochs=epochs,
        seed=seed,
        device=device,
    )
    sweep = {"dim": _listed(dim), "negatives": _listed(negatives)}
    queue = [m for name in dict.fromkeys(names) for m in _variants(partial(make, name), sweep)]
    split = hold_out(drop_rare(history, min_users, min_items))
    members = {"all": np.ones(len(split.users), np.bool_)} | (split.groups() if groups else {})
    personal = _Trial(create("personal"), split, max(cutoffs), None)
    results: list[Result] = []
    for index in range(len(queue)):
        model = queue[index]
        queue[index] = personal.model  # lets go of the trained one, which may be large
        step = part_of(progress, index / len(queue), 1 / len(queue))
        trial = personal if model.name == "personal" else _Trial(model, split, max(cutoffs), step)
        for (group, member), k in product(members.items(), cutoffs):
            if member.any():
                results.append(trial.result(group, member, k, personal))
    return results


def _listed(values: int | Sequence[int]) -> list[int]:
    return list(dict.fromkeys(values)) if isinstance(values, Iterable) else [values]


def _variants(make: Callable[..., Model], sweep: dict[str, list[int]]) -> Iterator[Model]:
    """The model at each point of the sweep that makes a difference to it."""
    axes = {key: values for key, values in sweep.items() if values}
    made = set()
    for point in product(*axes.values()):
        model = make(**dict(zip(axes, point, strict=True)))
        if model.settings not in made:
            made.add(model.settings)
            yield model


class _Trial:
    """One model, trained on a split, and which of its recommendations were bought."""

    def __init__(self, model: Model, split: Split, top: int, progress: Progress | None) -> None:
        started = perf_counter()
        model.fit(split.train, part_of(progress, 0, _TRAINING_SHARE))
        rest = part_of(progress, _TRAINING_SHARE, 1 - _TRAINING_SHARE)
        ranked = model.recommend_all(top, progress=rest).items
        self.seconds = perf_counter() - started
        self.model = model
        self.sizes: Ints = split.sizes
        self.hits = is_among(split.rows, split.items, ranked[split.users])
        self.repeats = is_among(*split.train.purchases_of(0, len(ranked)), ranked)[split.users]

    def result(self, group: str, member: NDArray[np.bool_], k: int, personal: "_Trial") -> Result:
        """The means over some users."""
        hits, repeats, sizes = self.hits[member, :k], self.repeats[member, :k], self.sizes[member]
        metrics = user_metrics(hits, sizes, k)
        metrics["f1_gain"] = metrics["f1"] - user_metrics(personal.hits[member], sizes, k)["f1"]
        fields: dict[str, Any] = {}
        for name, values in metrics.items():
            fields |= {name: float(values.mean()), f"{name}_ci": margin(values)}
        settings = self.model.settings.pick(self.model.takes)
        return Result(
            model=self.model.name,
            group=group,
            k=k,
            seconds=self.seconds,
            repeat_hits=float((hits & repeats).sum() / len(sizes)),
            new_hits=float((hits & ~repeats).sum() / len(sizes)),
            users=len(sizes),
            dim=settings.get("dim"),
            negatives=settings.get("negatives"),
            **fields,
        )
