"""The bridge to `hrm`: training a next-basket model, and keeping it in step with the history."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from threading import Thread
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import hrm
from hrm.errors import HrmError
from vsop.errors import VsopError
from vsop.results.table import Chart, Table

if TYPE_CHECKING:
    from hrm import History, Model
    from hrm.settings import Loss, ModelName
    from vsop.workspace.workspace import Workspace

type Progress = Callable[[float], None]
type User = str | int

_APPEND = 'add new orders to the history with load orders "FILE" ... append'
_LEAST_KEPT = 0.5  # of a model's purchases, in a history to update it on
# For a trained model: the latest history that it was asked about, whether that goes on from its
# own, and its copy that goes by that history, if it can have one.
_followers: WeakKeyDictionary[Model, tuple[History, bool, Model | None]] = WeakKeyDictionary()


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


def update_hrm(
    model: Model,
    history: History | None,
    *,
    epochs: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """A copy of the model, trained a little more on a history that has grown.

    A history that lacks most of the model's purchases is refused, since they would be forgotten.
    """
    history = required(history)
    if (kept := model.history.share_in(history)) < _LEAST_KEPT:
        raise VsopError(
            f"the history has only {kept:.0%} of the model's purchases, and the rest would be lost",
            f"{_APPEND}; or train_hrm starts afresh",
        )
    with using_hrm():
        return copy(model).update(history, progress, epochs=epochs, seed=seed)


def loss_curve(model: Model) -> Table:
    """The training loss, as `epoch loss`."""
    if not model.losses:
        raise VsopError(f"the model {model.name} only counts, so it has no loss curve")
    table = Table(("epoch", "loss"), enumerate(model.losses, 1), title=f"Training {model.name}")
    table.chart = Chart(measures=("loss",), along="epoch")
    return table


def trained_model(workspace: Workspace) -> Model:
    """The model that `train_hrm` made last."""
    if workspace.model is None:
        start = "" if workspace.history else 'load orders "FILE" with a user column, then '
        raise VsopError("no model has been trained", f"{start}run train_hrm")
    return workspace.model


def current_model(workspace: Workspace, user: User | None = None) -> Model:
    """The trained model, going by the current history if it can. `user` is asked for next."""
    model, history = trained_model(workspace), workspace.history
    if history is None or history is model.history:
        return model
    if (known := _followers.get(model)) is None or known[0] is not history:
        alike = (history.times is None) == (model.history.times is None)
        goes_on = alike and model.history.share_in(history) == 1
        with using_hrm():
            follower = model.following(history) if goes_on and not model.has_user_vectors else None
        known = _followers[model] = history, goes_on, follower
    _, goes_on, follower = known
    if follower is not None:
        return follower
    if goes_on:
        reason = f"{model.name} has a vector for each user, so it knows only the earlier history"
        hint = "run train_hrm update; the model repeat follows new orders at once"
    else:
        reason = "the model was trained on an earlier history"
        hint = f"{_APPEND}; train_hrm would learn from the new ones alone"
    if user is not None and str(user) in history.users and str(user) not in model.history.users:
        raise VsopError(f'{reason}, which has no user "{user}"', hint)
    workspace.output.note(f"{reason}, and goes by that one: {hint}")
    return model


def required(history: History | None) -> History:
    """The history, which must be there."""
    if history is None:
        hint = 'load orders "FILE" item "COLUMN" user "COLUMN" time "COLUMN"'
        raise VsopError("there is no purchase history", hint)
    return history
