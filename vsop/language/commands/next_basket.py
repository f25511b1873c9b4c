"""`train_hrm`, `predict`, `last` and `evaluate`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from vsop.errors import VsopError
from vsop.language.commands.data import ORDER_CLAUSES
from vsop.language.registry import Clause, Command, Kind, operand
from vsop.language.run.arguments import (
    COUNT,
    COUNTS,
    FILE,
    FLAG,
    NUMBER,
    RECORD,
    USER,
    WORD,
    choice_kind,
)
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from vsop.algebra.value import Value
    from vsop.results.table import Table

# Spelt out, so that help and completion need not load PyTorch.
MODEL_NAMES = (
    *("repeat", "avgavg", "maxavg", "avgmax", "maxmax", "copyitem", "copyuser"),
    *("top", "mc", "nmf", "fpmc", "personal", "tifu"),
)

_REAL = Kind("X", lambda argument: float(min(max(NUMBER.read(argument), -1), 10**9)))
_MODEL = Kind("NAME", choice_kind(*MODEL_NAMES).read, choices=MODEL_NAMES)
_MODELS = Kind("NAME ...", choice_kind(*MODEL_NAMES, many=True).read, choices=MODEL_NAMES)
_ORDERS = operand(FILE, "Orders to load first; by default the current history.", required=False)
_SHOP = '"examples/data/orders.csv" item "product" user "customer" time "date"'


def _training_clauses(size: Kind) -> list[Clause]:
    return [
        Clause("model", _MODEL, f"One of {', '.join(MODEL_NAMES)}. By default repeat."),
        Clause("loss", choice_kind("negative", "softmax"), "The paper's loss, or sampled softmax."),
        Clause("dim", size, "The length of the vectors."),
        Clause("negatives", size, "Negative samples: for each purchase, or under softmax a batch."),
        Clause("dropout", _REAL, "The share of the hybrid vector to drop at each step."),
        Clause("l2", _REAL, "The weight decay of the vectors."),
        Clause("rate", _REAL, "The first learning rate, which falls to zero."),
        Clause("epochs", COUNT, "Passes over the history."),
        Clause("seed", COUNT, "Fixes every random choice; by default 0."),
        Clause("device", WORD, 'A PyTorch device, such as cuda or "cuda:1"; by default cpu.'),
        *ORDER_CLAUSES,
    ]


def _load_orders(call: Call) -> dict[str, Any]:
    """Loads the file, if one is named, and gives the options that are not about it."""
    options = dict(call.options)
    given = [clause for clause in ORDER_CLAUSES if clause.parameter in options]
    clauses = {clause.parameter: options.pop(clause.parameter) for clause in given}
    if call.operand is not None:
        if call.workspace.load("orders", call.operand, clauses).history is None:
            raise VsopError("these orders have no users", 'name their column: user "COLUMN"')
    elif given:
        hint = f'name one first: {call.command.name} "FILE" {given[0].word} ...'
        raise VsopError(f"{given[0].word} is about a file of orders", hint)
    return options


@contextmanager
def _progress(call: Call, label: str) -> Iterator[Callable[[float], None]]:
    try:
        call.output.progress(label, 0, 1)
        yield lambda done: call.output.progress(label, min(done, 0.999), 1)
    finally:
        call.output.progress(label, 1, 1)


@Command(
    "train_hrm",
    "Trains a next-basket model on all of the history. `into` gets its loss curve.",
    f"train_hrm {_SHOP}\npredict 17 top 3",
    _ORDERS,
    _training_clauses(COUNT),
    has_table=True,
)
def train_hrm(call: Call) -> Table | None:
    """Makes a new current model."""
    from vsop.workspace.prediction import loss_curve, train_hrm

    options = _load_orders(call)
    with _progress(call, f"training {options.get('model', 'repeat')}") as progress:
        model = train_hrm(call.workspace.history, progress=progress, **options)
    curve = None if call.into is None else loss_curve(model)
    call.workspace.model = model
    if unused := sorted(options.keys() - model.takes - {"model", "device"}):
        call.output.note(f"{model.name} has no use for {', '.join(unused)}")
    history = model.history
    sizes = f"{history.basket_count:,} baskets of {len(history.users):,} users"
    call.output.note(f"trained {model.name} on {sizes}")
    return curve


@Command(
    "predict",
    "The likeliest items of a user's next basket. Its value is that basket, as one term.",
    f"train_hrm {_SHOP}\npredict 17 top 3 after pasta 'tomato sauce'",
    operand(Kind("USER", USER.read, choices=("all",)), 'An id, as "ann" or 17; or all.'),
    [
        Clause("top", COUNT, "How many items; by default 5."),
        Clause("after", RECORD, "A basket to stand in for the user's last."),
        Clause("new", FLAG, "Leaves out what the user has bought."),
    ],
    has_value=True,
    has_table=True,
)
def predict(call: Call) -> Table:
    """Asks the current model."""
    from vsop.workspace.prediction import current_model, predict, predict_all

    if call.arguments[""].source.strip().lower() == "all":
        model = current_model(call.workspace)
        with _progress(call, "predicting") as progress:
            return predict_all(model, call.universe, progress=progress, **call.options)
    model = current_model(call.workspace, call.operand)
    return predict(model, call.operand, call.universe, **call.options)


@Command(
    "last",
    "A user's last basket in the current history, as one term.",
    f"load orders {_SHOP}\nlast 17",
    operand(USER, 'An id, as "ann" or 17.'),
    has_value=True,
)
def last(call: Call) -> Value:
    """Looks up one basket."""
    from vsop.workspace.prediction import last

    return last(call.workspace.history, call.operand, call.universe)


@Command(
    "evaluate",
    "Trains models afresh without each user's last basket, and tests them on it. "
    "Several values for dim or negatives make a sweep.",
    f"evaluate {_SHOP} models repeat top",
    _ORDERS,
    [
        Clause("models", _MODELS, "By default repeat, maxmax and top; personal is always added."),
        Clause("at", COUNTS, "How many items to recommend; by default 5."),
        Clause("groups", FLAG, "Also reports on inactive, medium and active users."),
        Clause("min_users", COUNT, "First drops the items that fewer users bought."),
        Clause("min_items", COUNT, "First drops the users who bought fewer different items."),
        *_training_clauses(COUNTS),
    ],
    has_table=True,
)
def evaluate(call: Call) -> Table:
    """Compares models, and leaves the current one alone."""
    from vsop.workspace.evaluation import evaluate

    options = _load_orders(call)
    if "model" in options:
        options["models"] = [options.pop("model"), *options.get("models", ())]
    with _progress(call, "evaluating") as progress:
        return evaluate(call.workspace.history, progress=progress, **options)
