"""The bridge to `hrm`: predictions as values, and a user's probabilities as scores for terms."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from threading import Thread
from typing import TYPE_CHECKING

import hrm
from hrm.errors import HrmError
from vsop.algebra.names import quote
from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError
from vsop.limits import MAX_RANKED_TERMS
from vsop.results.table import Chart, Table

if TYPE_CHECKING:
    from hrm import History, Model
    from hrm.settings import Loss, ModelName
    from vsop.workspace.workspace import Workspace

Progress = Callable[[float], None]
User = str | int

_COLUMNS = ("user", "rank", "item", "score")
_CHART = Chart(labels=("user", "item"), measures=("score",))


@contextmanager
def using_hrm(*, models: bool = True) -> Iterator[None]:
    """Loads the models if they are wanted, and turns the package's errors into ours."""
    if models and "hrm.catalog" not in sys.modules:
        # An import of PyTorch that is cut short can never be redone, and Ctrl-C spares threads.
        loader = Thread(target=_import_models)
        loader.start()
        loader.join()
    try:
        yield
    except HrmError as error:
        raise VsopError(error.message, error.hint or "") from error
    except MemoryError:
        raise VsopError("there is not enough memory for that model", "lower dim") from None


def _import_models() -> None:
    with suppress(Exception):  # the caller's own import will raise it again
        _ = hrm.MODELS


def train_hrm(
    history: History | None,
    model: ModelName = "repeat",
    *,
    loss: Loss | None = None,
    dim: int | None = None,
    negatives: int | None = None,
    dropout: float | None = None,
    l2: float | None = None,
    rate: float | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    device: str = "cpu",
    progress: Progress | None = None,
) -> Model:
    """A model trained on all of a history, such as `load_orders(...).history`.

    `hrm.Settings` describes the settings. One that is None has the model's own default.
    """
    history = required(history)
    with using_hrm():
        return hrm.create(
            model,
            loss=loss,
            dim=dim,
            negatives=negatives,
            dropout=dropout,
            l2=l2,
            rate=rate,
            epochs=epochs,
            seed=seed,
            device=device,
        ).fit(history, progress)


def loss_curve(model: Model) -> Table:
    """The training loss, as `epoch loss`."""
    if not model.losses:
        raise VsopError(f"the model {model.name} only counts, so it has no loss curve")
    table = Table(("epoch", "loss"), enumerate(model.losses, 1), title=f"Training {model.name}")
    table.chart = Chart(measures=("loss",), along="epoch")
    return table


def predict(
    model: Model,
    user: User,
    universe: Universe | None = None,
    *,
    top: int = 5,
    after: Value | Iterable[str] | None = None,
    new: bool = False,
) -> Table:
    """The likeliest items of a user's next basket, as `user rank item score`.

    Args:
        model: A trained model.
        user: The user's id.
        universe: Where the table's value, the basket as one term, is made: by default that of
            `after`, or else a new one.
        top: How many items.
        after: One basket, in place of the user's last.
        new: Leave out what the user has bought.
    """
    basket, notes = _known_items(model, after)
    with using_hrm():
        ranked = model.recommend(user, top, after=basket, new=new)
    rows = [(str(user), rank, *pair) for rank, pair in enumerate(ranked, 1)]
    if len(rows) < top:
        notes.append(f"there are only {len(rows):,} {'new ' * new}items to choose from")
    value = _universe(universe, after).from_sets([[item for item, _ in ranked]])
    if not value:
        notes.append("two of these items exclude each other, so as a term they are 0")
    table = Table(_COLUMNS, rows, value, notes=notes)
    table.chart = _CHART
    return table


def predict_all(
    model: Model,
    universe: Universe | None = None,
    *,
    top: int = 5,
    after: Value | Iterable[str] | None = None,
    new: bool = False,
    progress: Progress | None = None,
) -> Table:
    """`predict` for every user. The value weighs each basket by the users that it is meant for."""
    import numpy as np

    basket, notes = _known_items(model, after)
    with using_hrm():
        history = model.history
        if len(history.users) * min(top, len(history.items)) > MAX_RANKED_TERMS:
            raise VsopError(f"that is over the limit of {MAX_RANKED_TERMS:,} rows", "lower top")
        items, scores = model.recommend_all(top, after=basket, new=new, progress=progress)
    users, ranks = np.nonzero(items >= 0)
    items, scores = items[users, ranks], scores[users, ranks]
    user_names, item_names = np.array(history.users, object), np.array(history.items, object)
    columns = (user_names[users], ranks + 1, item_names[items], scores)
    starts = np.searchsorted(users, np.arange(len(history.users) + 1))
    value = _universe(universe, after).from_rows(history.items, starts, items.astype(np.int32))
    rows = zip(*(column.tolist() for column in columns), strict=True)
    table = Table(_COLUMNS, rows, value, notes=notes)
    table.chart = _CHART
    return table


def last(history: History | None, user: User, universe: Universe | None = None) -> Value:
    """A user's last basket as one term, in a universe or else a new one."""
    with using_hrm(models=False):
        return _universe(universe, None).from_sets([required(history).last(user)])


def probabilities(model: Model, user: User) -> dict[str, float]:
    """Each item's chance of being the user's next purchase: scores for `best` and `recommend`."""
    with using_hrm():
        return dict(zip(model.history.items, model.probabilities(user).tolist(), strict=True))


def item_probabilities(workspace: Workspace, user: User) -> dict[str, float]:
    """`probabilities` under the current model."""
    return probabilities(current_model(workspace, user), user)


def current_model(workspace: Workspace, user: User | None = None) -> Model:
    """The model that `train_hrm` made last, from which `user` is about to be predicted."""
    model, history = workspace.model, workspace.history
    if model is None:
        start = "" if history else 'load orders "FILE" with a user column, then '
        raise VsopError("no model has been trained", f"{start}run train_hrm")
    if history is not None and history is not model.history:
        earlier = "the model was trained on an earlier history"
        if user is not None and str(user) in history.users and str(user) not in model.history.users:
            raise VsopError(f'{earlier}, which has no user "{user}"', "run train_hrm again")
        workspace.output.note(f"{earlier}, and goes by that one until train_hrm is run again")
    return model


def required(history: History | None) -> History:
    """The history, which must be there."""
    if history is None:
        hint = 'load orders "FILE" item "COLUMN" user "COLUMN" time "COLUMN"'
        raise VsopError("there is no purchase history", hint)
    return history


def _universe(universe: Universe | None, after: object) -> Universe:
    if universe is not None:
        return universe
    return after.universe if isinstance(after, Value) else Universe()


def _known_items(
    model: Model, after: Value | Iterable[str] | None
) -> tuple[list[str] | None, list[str]]:
    """The items of `after` that the model has seen, and notes on the others."""
    if after is None:
        return None, []
    if isinstance(after, Value):
        if after.count() != 1:
            hint = "join items by spaces, not by +; or pick one term, as with best 1 from F"
            raise VsopError("after takes one basket, which is a value with one term", hint)
        after = after.support()
    items = [after] if isinstance(after, str) else list(map(str, after))
    with using_hrm():
        seen = model.history.item_index
    notes = []
    if unseen := [item for item in items if item not in seen]:
        listed = " ".join(map(quote, unseen[:10])) + " ..." * (len(unseen) > 10)
        notes.append(f"left out, since the model has never seen them bought: {listed}")
    if len(unseen) == len(items):
        notes.append("that basket has no known item, so this follows the real last basket")
    return items, notes
