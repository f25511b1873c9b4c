"""Comparing models on baskets that they have not seen."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from itertools import product
from time import perf_counter
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from hrm.catalog import create
from hrm.errors import HrmError
from hrm.history import History, require_history
from hrm.learner import Progress, part_of
from hrm.metrics import is_among, margin, user_metrics
from hrm.model import Model
from hrm.protocol import Split, Task, drop_rare, hold_out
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
        chance: The mean chance that the model gave these items. If it is honest, it is near
            `precision`. None where it would take a second training.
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
    chance: float | None


def evaluate(
    history: History,
    models: ModelName | Iterable[ModelName] | None = None,
    *,
    cut: float | date | None = None,
    task: Task = "next",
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
        cut: Train on what came before this time instead, and test each user's first basket
            from then on. So no model sees other users' future.
        task: Rank all items for the `next` basket, only those that are `new` to the user, or
            those that `complete` the basket once a random half of it is given.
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
    if task not in get_args(Task.__value__):
        raise HrmError(f"there is no task {task!r}", "choose next, new or complete")
    split = hold_out(drop_rare(history, min_users, min_items), cut)
    if task != "next":
        split = split.only_new() if task == "new" else split.half_given(seed or 0)
    trial_of = partial(_Trial, split=split, task=task, top=max(cutoffs))
    members = {"all": np.ones(len(split.users), np.bool_)} | (split.groups() if groups else {})
    personal = trial_of(create("personal"), None)
    results: list[Result] = []
    for index in range(len(queue)):
        model = queue[index]
        queue[index] = personal.model  # lets go of the trained one, which may be large
        step = part_of(progress, index / len(queue), 1 / len(queue))
        trial = personal if model.name == "personal" else trial_of(model, step)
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

    def __init__(
        self, model: Model, progress: Progress | None, split: Split, task: Task, top: int
    ) -> None:
        started = perf_counter()
        model.fit(split.train, part_of(progress, 0, _TRAINING_SHARE))
        rest = part_of(progress, _TRAINING_SHARE, 1 - _TRAINING_SHARE)
        if task == "complete":
            ranked, probabilities = model.complete_all(split.users, split.given, top, rest)
        else:
            ranking = model.recommend_all(top, new=task == "new", progress=rest)
            ranked, probabilities = ranking.items[split.users], ranking.probabilities[split.users]
        self.seconds = perf_counter() - started
        self.model = model
        self.sizes: Ints = split.sizes
        self.hits = is_among(split.rows, split.items, ranked)
        tested = split.train.of_users(split.users)
        self.repeats = is_among(*tested.purchases_of(0, len(ranked)), ranked)
        self.chances = None
        if task != "complete" and model.is_calibrated:
            chances = model.chances(np.repeat(split.users, ranked.shape[1]), probabilities.ravel())
            self.chances = chances.reshape(ranked.shape) * (ranked >= 0)

    def result(self, group: str, member: NDArray[np.bool_], k: int, personal: _Trial) -> Result:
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
            chance=None
            if self.chances is None
            else float(self.chances[member, :k].sum(1).mean() / k),
            **fields,
        )
