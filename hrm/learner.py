"""The half of a model that is trained and stored. `Model` adds what it can be asked."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self, Unpack

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from hrm.cores import own_torch
from hrm.errors import HrmError
from hrm.files import File, write_model
from hrm.history import History, require_history
from hrm.ragged import Floats
from hrm.settings import ModelName, Settings, SomeSettings

type Progress = Callable[[float], None]
"""Called often during a long job with the share of it that is done."""

_MOST_WEIGHTS = 1 << 28
_USER_TABLES = ("user_vectors",)
_ITEM_TABLES = ("item_vectors", "item_biases", "season_lifts")


class Learner(nn.Module):
    """Settings, weights, and the history that they were fitted on.

    Args:
        device: A PyTorch device, such as `cpu` or `cuda`.
        **settings: Any of the model's `takes`; `Settings` describes them.

    Attributes:
        losses: The mean training loss of each epoch; empty for a model that only counts.
    """

    name: ClassVar[ModelName]
    takes: ClassVar[frozenset[str]] = frozenset({"seed"})

    def __init__(self, *, device: str = "cpu", **settings: Unpack[SomeSettings]) -> None:
        super().__init__()
        if unknown := sorted(settings.keys() - self.takes):
            hint = f"it takes {', '.join(sorted(self.takes))}"
            raise HrmError(f"the model {self.name} has no setting {unknown[0]}", hint)
        self.settings = replace(self._defaults(settings.get("loss")), **settings)
        self.losses: list[float] = []
        self.weights = nn.ParameterDict()
        self.register_buffer("_anchor", torch.empty(0, device=available(device)), persistent=False)
        self._history: History | None = None
        self._curve: Floats | None = None  # from probabilities to chances, once it is known

    @property
    def device(self) -> torch.device:
        """Where the weights are. It follows `to`."""
        return self.get_buffer("_anchor").device

    @property
    def history(self) -> History:
        """What the model was fitted on."""
        if self._history is None:
            raise HrmError("the model has not been fitted", "call fit(history) first")
        return self._history

    @property
    def has_user_vectors(self) -> bool:
        """Whether it learns each user by name, and so cannot follow a history without training."""
        return "user_vectors" in self.weights

    @own_torch(gradients=True)
    def fit(self, history: History, progress: Progress | None = None) -> Self:
        """Train afresh on all of `history`. An error or an interrupt leaves the model as it was."""
        fresh = self._blank(history)
        return self._become(fresh, lambda: fresh._learn(progress or (lambda _: None)))

    @own_torch(gradients=True)
    def update(
        self,
        history: History,
        progress: Progress | None = None,
        *,
        epochs: int | None = None,
        seed: int | None = None,
    ) -> Self:
        """Go on training, briefly, on a history that has grown. It takes in new users and items.

        `epochs` is by default a third of the settings'. They pass over the users who have new
        baskets, and some others. An error or an interrupt leaves the model as it was.
        """
        if epochs is not None:
            Settings(epochs=epochs)
        fresh = self._blank(history)
        if seed is not None:
            fresh.settings = replace(self.settings, seed=seed)
        fresh._take_weights(self)
        users, _ = history.places_in(self._taught)
        before = np.append(np.diff(self._taught.user_starts), 0)[users]
        changed = np.diff(history.user_starts) != before
        step = progress or (lambda _: None)
        return self._become(fresh, lambda: fresh._learn_more(changed, epochs, step))

    @own_torch()
    def following(self, history: History) -> Self:
        """A copy that goes by a longer history, with no training: its new users and baskets too.

        A new item has its purchases to speak for it, but no vector until `update`.
        """
        if self.has_user_vectors:
            message = f"{self.name} has a vector for each user, so it must train on new baskets"
            raise HrmError(message, "update it, or use the model repeat")
        fresh = self._blank(history)
        fresh._take_weights(self)
        fresh._taught = self._taught
        return fresh

    def save(self, file: File) -> None:
        """Write the model and its history to a path, atomically, or to a binary file object."""
        values, arrays = self.history.to_plain()
        weights = {name: self._array(name) for name in self.weights}
        header = {
            "model": self.name,
            "settings": self.settings.pick(self.takes),
            "losses": self.losses,
            "calibration": None if self._curve is None else self._curve.tolist(),
            "history": values,
        }
        write_model(file, header, {"history": arrays, "weights": weights})

    @own_torch()
    def restore(
        self, history: History, weights: dict[str, NDArray[Any]], curve: Floats | None = None
    ) -> None:
        """Take on stored weights, after checking them against the history and the settings."""
        if {name: array.shape for name, array in weights.items()} != self._shapes(history):
            raise HrmError("the weights do not fit the history and the settings")
        if not all(a.dtype == np.float32 and np.isfinite(a).all() for a in weights.values()):
            raise HrmError("the weights are not all finite 32-bit numbers")
        self._attach(history)
        self._set_weights(weights)
        self._curve = curve

    def _defaults(self, loss: str | None) -> Settings:
        """The settings that suit this model under the chosen loss."""
        return Settings()

    def _shapes(self, history: History) -> dict[str, tuple[int, ...]]:
        """The name and shape of each learnt array."""
        return {}

    def _attach(self, history: History) -> None:
        """Work out whatever follows from the history alone, and so is never stored."""
        self._history = self._taught = history

    def _learn(self, progress: Progress) -> None:
        """Find the weights."""
        progress(1.0)

    def _learn_more(
        self, changed: NDArray[np.bool_], epochs: int | None, progress: Progress
    ) -> None:
        """Improve the weights, given which users have new baskets."""
        self._learn(progress)

    def _take_weights(self, earlier: Learner) -> None:
        """Start from the weights for another history. New users and items have rows of zeros."""
        if (self.history.times is None) != (earlier.history.times is None):
            message = "only one of this history and the model's has times"
            raise HrmError(message, "give times for both, or train afresh")
        users, items = self.history.places_in(earlier.history)
        places = dict.fromkeys(_USER_TABLES, users) | dict.fromkeys(_ITEM_TABLES, items)
        for name in earlier.weights:
            array = earlier._array(name)
            if name in places:
                array = np.concatenate([array, np.zeros_like(array[:1])])[places[name]]
            self._set_weights({name: array})
        self.losses = list(earlier.losses)

    def _blank(self, history: History) -> Self:
        """A model with these settings and that history, which has no weights yet."""
        require_history(history)
        fresh = type(self)(device=str(self.device), **self.settings.pick(self.takes))
        shapes = fresh._shapes(history)
        if (size := sum(int(np.prod(shape)) for shape in shapes.values())) > _MOST_WEIGHTS:
            raise HrmError(f"the model would have {size:,} weights", "choose a smaller dim")
        fresh._attach(history)
        return fresh

    def _become(self, fresh: Self, train: Callable[[], None]) -> Self:
        try:
            train()
        except torch.OutOfMemoryError as error:
            raise HrmError(f"{self.device} ran out of memory", "lower dim or negatives") from error
        for weight in fresh.parameters():
            fresh._require_finite(weight)
        self.__dict__ = fresh.__dict__
        return self

    def _set_weights(self, arrays: dict[str, NDArray[Any]]) -> None:
        for name, array in arrays.items():
            self.weights[name] = nn.Parameter(self._tensor(np.array(array, np.float32, order="C")))

    def _array(self, name: str) -> NDArray[np.float32]:
        array: NDArray[np.float32] = self.weights[name].detach().cpu().numpy()
        return array

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def _require_finite(self, numbers: Tensor) -> None:
        if not numbers.isfinite().all():
            raise HrmError(f"the model {self.name} diverged to NaN", "train at a lower rate")


def part_of(progress: Progress | None, done: float, share: float) -> Progress:
    """The progress of a step that starts at `done` and makes up `share` of the whole job."""
    return lambda fraction: progress(done + share * fraction) if progress else None


def available(device: str) -> torch.device:
    """The device of that name, which must work on this computer."""
    try:
        probe = torch.zeros(1, device=device)
        probe.cpu()
    # PyTorch signals a missing back end in all of these ways.
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        hint = "use cpu, or install a PyTorch build for a GPU that this computer has"
        raise HrmError(f'the device "{device}" is not available', hint) from error
    return probe.device
