"""`train_hrm`, `predict`, `complete`, `last` and `evaluate`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from vsop.errors import VsopError
from vsop.language.commands.data import ORDER_CLAUSES
from vsop.language.registry import Clause, Command, Kind, operand
from vsop.language.run.arguments import (
    ALL,
    COUNT,
    COUNTS,
    FILE,
    FLAG,
    ITEMS,
    NUMBER,
    RECORD,
    USER,
    WORD,
    Argument,
    choice_kind,
    or_all,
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
_USER = 'An id, as "ann" or 17'
_CHOICE = [
    Clause("top", COUNT, "How many items; by default 5."),
    Clause("allow", ITEMS, "The only items to offer, such as those in stock."),
    Clause("forbid", ITEMS, "Items that are never offered."),
]
_PREDICTION = [
    *_CHOICE,
    Clause("budget", NUMBER, "The most that the items may cost. They have the best total score."),
    Clause("after", RECORD, "A basket to stand in for the user's last."),
    Clause("new", FLAG, "Leaves out what the user has bought."),
]


def _time(argument: Argument) -> str | float:
    if argument.parts and argument.parts[0].type == "STRING":
        return str(argument.single(argument.texts()))
    if argument.source.count("-") > 1 or "/" in argument.source:
        raise VsopError("a date goes in double quotes", 'as in cut "2011-11-01"')
    return float(NUMBER.read(argument))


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
def progress_of(call: Call, label: str) -> Iterator[Callable[[float], None]]:
    """Shows a long job, given the share of it that is done."""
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
    [
        Clause("update", FLAG, "Goes on from the current model, briefly, to take in new orders."),
        *_training_clauses(COUNT),
    ],
    has_table=True,
)
def train_hrm(call: Call) -> Table | None:
    """Makes a new current model."""
    from vsop.workspace.models import loss_curve, train_hrm

    options = _load_orders(call)
    if is_update := options.pop("update", False):
        model = _updated(call, options)
    else:
        with progress_of(call, f"training {options.get('model', 'repeat')}") as progress:
            model = train_hrm(call.workspace.history, progress=progress, **options)
    curve = None if call.into is None else loss_curve(model)
    call.workspace.model = model
    if unused := sorted(options.keys() - model.takes - {"model", "device"}):
        call.output.note(f"{model.name} has no use for {', '.join(unused)}")
    history = model.history
    sizes = f"{history.basket_count:,} baskets of {len(history.users):,} users"
    call.output.note(f"{'updated' if is_update else 'trained'} {model.name} on {sizes}")
    return curve


def _updated(call: Call, options: dict[str, Any]) -> Any:
    from vsop.workspace.models import trained_model, update_hrm

    model = trained_model(call.workspace)
    own = {"model": model.name, "device": str(model.device), **model.settings.pick(model.takes)}
    free = {name: options[name] for name in ("epochs", "seed") if name in options}
    for name, value in options.items():
        if name not in free and own.get(name, value) != value:
            hint = "leave it out, or train afresh without update"
            raise VsopError(f"update goes on with the model's own {name}, {own[name]}", hint)
    with progress_of(call, f"training {model.name}") as progress:
        return update_hrm(model, call.workspace.history, progress=progress, **free)


@Command(
    "predict",
    "The likeliest items of a user's next basket. Its value is that basket, as one term.",
    f"train_hrm {_SHOP}\npredict 17 top 3 after pasta 'tomato sauce'",
    operand(or_all(USER), f"{_USER}; or all."),
    _PREDICTION,
    has_value=True,
    has_table=True,
)
def predict(call: Call) -> Table:
    """Asks the current model."""
    from vsop.workspace.models import current_model
    from vsop.workspace.prediction import predict, predict_all

    if call.operand is ALL:
        model = current_model(call.workspace)
        with progress_of(call, "predicting") as progress:
            return predict_all(model, call.universe, progress=progress, **call.options)
    model = current_model(call.workspace, call.operand)
    return predict(model, call.operand, call.universe, **call.options)


@Command(
    "explain predict",
    "Why predict offers each item: the user's own history, companions, season and popularity.",
    f"train_hrm {_SHOP}\nexplain predict 17 top 3",
    operand(USER, f"{_USER}."),
    _PREDICTION,
    has_value=True,
    has_table=True,
)
def explain_predict(call: Call) -> Table:
    """Splits the current model's scores."""
    from vsop.workspace.models import current_model
    from vsop.workspace.prediction import explain_predict

    model = current_model(call.workspace, call.operand)
    return explain_predict(model, call.operand, call.universe, **call.options)


@Command(
    "complete",
    "What else goes into a half-filled basket. Its value is those items, as one term.",
    f"train_hrm {_SHOP}\ncomplete pasta beer for 17 top 3",
    operand(RECORD, "What is in the basket."),
    [Clause("for", USER, "Whose basket it is; by default a guest's.", "user"), *_CHOICE],
    has_value=True,
    has_table=True,
)
def complete(call: Call) -> Table:
    """Asks the current model."""
    from vsop.workspace.models import current_model
    from vsop.workspace.prediction import complete

    model = current_model(call.workspace, call.options.get("user"))
    return complete(model, call.operand, universe=call.universe, **call.options)


def best_for_all(call: Call, count: int) -> Table:
    """`best ... for all`."""
    from vsop.workspace.models import current_model
    from vsop.workspace.offers import best_for_all

    model, lowest = current_model(call.workspace), "lowest" in call.options
    with progress_of(call, "choosing") as progress:
        return best_for_all(model, call.options["value"], count, lowest=lowest, progress=progress)


@Command(
    "last",
    "A user's last basket in the current history, as one term.",
    f"load orders {_SHOP}\nlast 17",
    operand(USER, f"{_USER}."),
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
        Clause(
            "cut",
            Kind('"DATE"', _time),
            "Trains on what came before this time, and tests each user's next basket.",
        ),
        Clause(
            "task",
            choice_kind("next", "new", "complete"),
            "Ranks all items, those new to the user, or the rest once half the basket is given.",
        ),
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
    with progress_of(call, "evaluating") as progress:
        return evaluate(call.workspace.history, progress=progress, **options)
