"""Every model by name, and reading one back from a file."""

from math import isfinite
from typing import Any

import numpy as np

from hrm.baselines import MarkovChain, Nmf, Personal, Tifu, Top
from hrm.basket_completion import USUAL_EXPONENTS
from hrm.calibration import PRIOR
from hrm.errors import HrmError, near_names
from hrm.files import File, read_model
from hrm.history import History
from hrm.learner import available
from hrm.model import Model
from hrm.paper import AvgAvg, AvgMax, CopyItem, CopyUser, Fpmc, MaxAvg, MaxMax
from hrm.repeat import Repeat
from hrm.settings import ALL_SETTINGS, Loss, ModelName, Settings

_PAPER_FORMS = (AvgAvg, MaxAvg, AvgMax, MaxMax, CopyItem, CopyUser)
_BASELINES = (Top, MarkovChain, Nmf, Fpmc, Personal, Tifu)
_ALL: tuple[type[Model], ...] = (Repeat, *_PAPER_FORMS, *_BASELINES)
MODELS: dict[str, type[Model]] = {model.name: model for model in _ALL}
# With these weights, a model of format 1 predicts what it always did.
_ADDED_IN_FORMAT_2: dict[str, dict[str, Any]] = {
    "repeat": {
        "companion_share": 0,
        "latest_share": 0,
        "season_fading": 0,
        "completion_exponents": USUAL_EXPONENTS,
    },
    "tifu": {"compared_in_full": 2**62},
}


def create(
    name: ModelName = "repeat",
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
) -> Model:
    """An unfitted model. Of the `Settings`, it takes those that it has a use for.

    A setting that is None has the model's own default.
    """
    sizes = {"dim": dim, "negatives": negatives, "epochs": epochs, "seed": seed}
    given = {"loss": loss, "dropout": dropout, "l2": l2, "rate": rate} | sizes
    settings: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if name not in MODELS:
        hint = near_names(name, MODELS) or f"the models are {', '.join(MODELS)}"
        raise HrmError(f'there is no model "{name}"', hint)
    unused = settings.keys() & (ALL_SETTINGS - MODELS[name].takes)
    Settings(**{key: settings.pop(key) for key in unused})  # even these must make sense
    return MODELS[name](device=device, **settings)


def load(file: File | bytes, device: str = "cpu") -> Model:
    """The model that `Model.save` wrote, from a path, a binary file object or bytes."""
    header, folders = read_model(file)
    try:
        match header:
            case {"model": str(name), "settings": dict(settings), "losses": list(losses)} if (
                name in MODELS and settings.keys() == MODELS[name].takes and _are_numbers(losses)
            ):
                model = MODELS[name](**settings)
            case _:
                raise HrmError("its header describes no model")
        curve = header.get("calibration")
        if curve is not None and not (_are_numbers(curve) and len(curve) == len(PRIOR)):
            raise HrmError("its calibration is not a curve")
        history = History.from_plain(header.get("history"), folders["history"])
        added = _ADDED_IN_FORMAT_2.get(name, {}) if header["version"] == 1 else {}
        as_arrays = {key: np.array(amounts, np.float32, ndmin=1) for key, amounts in added.items()}
        model.restore(history, folders["weights"] | as_arrays, curve and np.array(curve))
    except HrmError as error:
        raise HrmError(f"the model file is damaged: {error.message}") from error
    model.losses = losses
    return model.to(available(device))


def _are_numbers(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(v, float) and isfinite(v) for v in values)
