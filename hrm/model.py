"""The interface that every model shares: fit, recommend, save and load."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self, Unpack

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from hrm.cores import own_torch, shared_out
from hrm.errors import HrmError
from hrm.files import File, write_model
from hrm.history import History, Name, require_history
from hrm.ragged import Floats, Ints
from hrm.ranking import top_k
from hrm.settings import Choices, ModelName, Settings

Progress = Callable[[float], None]
"""Called often during a long job with the share of it that is done."""

Scorer = Callable[[int, int], Tensor]
"""Gives rows of item scores, which may be overwritten, for a query's users `start` to `stop`."""

# Scores are made a block at a time: small enough for the processor's cache, whatever the shop.
_BLOCK_CELLS = 1 << 20
_LEAST_BLOCK_ROWS = 32
_MOST_WEIGHTS = 1 << 28
_MOST_RANKED = 100_000_000


@dataclass(frozen=True)
class Query:
    """Users to predict for: their positions in the model's history, and the baskets to go by."""

    users: Ints
    past: History


class Ranking(NamedTuple):
    """A row for each user, best first. Where a user's candidates run out, the item is -1."""

    items: Ints
    probabilities: Floats


class Model(nn.Module, ABC):
    """A next-basket model. It keeps the history that it was fitted on.

    Args:
        device: A PyTorch device, such as `cpu` or `cuda`.
        **settings: Any of the model's `takes`; `Settings` describes them.

    Attributes:
        losses: The mean training loss of each epoch; empty for a model that only counts.
    """

    name: ClassVar[ModelName]
    takes: ClassVar[frozenset[str]] = frozenset({"seed"})

    def __init__(self, *, device: str = "cpu", **settings: Unpack[Choices]) -> None:
        super().__init__()
        if unknown := sorted(settings.keys() - self.takes):
            hint = f"it takes {', '.join(sorted(self.takes))}"
            raise HrmError(f"the model {self.name} has no setting {unknown[0]}", hint)
        self.settings = replace(self._defaults(settings.get("loss")), **settings)
        self.losses: list[float] = []
        self.weights = nn.ParameterDict()
        self.register_buffer("_anchor", torch.empty(0, device=available(device)), persistent=False)
        self._history: History | None = None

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

    @own_torch(gradients=True)
    def fit(self, history: History, progress: Progress | None = None) -> Self:
        """Train afresh on all of `history`. An error or an interrupt leaves the model as it was."""
        require_history(history)
        fresh = type(self)(device=str(self.device), **self.settings.pick(self.takes))
        shapes = fresh._shapes(history)
        if (size := sum(int(np.prod(shape)) for shape in shapes.values())) > _MOST_WEIGHTS:
            raise HrmError(f"the model would have {size:,} weights", "choose a smaller dim")
        fresh._attach(history)
        try:
            fresh._learn(progress or (lambda _: None))
        except torch.OutOfMemoryError as error:
            raise HrmError(f"{self.device} ran out of memory", "lower dim or negatives") from error
        for weight in fresh.parameters():
            fresh._require_finite(weight)
        self.__dict__.update(fresh.__dict__)
        return self

    def recommend(
        self, user: Name, top: int = 5, *, after: Iterable[Name] | None = None, new: bool = False
    ) -> list[tuple[str, float]]:
        """The `top` likeliest items of the user's next basket, each with its probability.

        `after` stands in for the user's last basket; items that the model has not seen are left
        out, and if that is all of them it is ignored. `new` leaves out whatever the user has
        bought, and the items of `after`.
        """
        items, chances = self._rank(self._query(user, after), top, new)
        ranked = zip(items[0].tolist(), chances[0].tolist(), strict=True)
        return [(self.history.items[item], chance) for item, chance in ranked if item >= 0]

    def recommend_all(
        self,
        top: int = 5,
        *,
        after: Collection[Name] | None = None,
        new: bool = False,
        progress: Progress | None = None,
    ) -> Ranking:
        """What `recommend` gives, for every user in the order of `history.users`."""
        if len(self.history.users) * min(top, len(self.history.items)) > _MOST_RANKED:
            raise HrmError(f"that is over {_MOST_RANKED:,} recommendations", "ask for fewer")
        queries = (
            Query(users, past if after is None else past.ending_with(after))
            for users, past in self.history.parts()
        )
        parts = []
        for part in shared_out(lambda query: self._rank(query, top, new), queries):
            parts.append(part)
            if progress:
                progress(sum(len(part.items) for part in parts) / len(self.history.users))
        return Ranking(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    @own_torch()
    def probabilities(self, user: Name, *, after: Iterable[Name] | None = None) -> Floats:
        """For each of `history.items`, the chance that the user's next purchase is that item."""
        scores = self._scorer(self._query(user, after))(0, 1)
        chances = scores / scores.sum()
        self._require_finite(chances)
        return chances[0].cpu().numpy().astype(np.float64)

    def save(self, file: File) -> None:
        """Write the model and its history to a path, atomically, or to a binary file object."""
        values, arrays = self.history.to_plain()
        weights = {name: weight.detach().cpu().numpy() for name, weight in self.weights.items()}
        header = {
            "model": self.name,
            "settings": self.settings.pick(self.takes),
            "losses": self.losses,
            "history": values,
        }
        write_model(file, header, {"history": arrays, "weights": weights})

    @own_torch()
    def restore(self, history: History, weights: dict[str, NDArray[Any]]) -> None:
        """Take on stored weights, after checking them against the history and the settings."""
        if {name: array.shape for name, array in weights.items()} != self._shapes(history):
            raise HrmError("the weights do not fit the history and the settings")
        if not all(a.dtype == np.float32 and np.isfinite(a).all() for a in weights.values()):
            raise HrmError("the weights are not all finite 32-bit numbers")
        self._attach(history)
        self._set_weights(weights)

    def _defaults(self, loss: str | None) -> Settings:
        """The settings that suit this model under the chosen loss."""
        return Settings()

    def _shapes(self, history: History) -> dict[str, tuple[int, ...]]:
        """The name and shape of each learnt array."""
        return {}

    def _attach(self, history: History) -> None:
        """Work out whatever follows from the history alone, and so is never stored."""
        self._history = history

    def _learn(self, progress: Progress) -> None:
        """Find the weights."""
        progress(1.0)

    @abstractmethod
    def _scorer(self, query: Query) -> Scorer:
        """Prepare to score the query's users. Scores are in proportion to probabilities."""

    def _scoring_width(self) -> int:
        """How many numbers scoring one user takes."""
        return len(self.history.items)

    def _set_weights(self, arrays: dict[str, NDArray[Any]]) -> None:
        for name, array in arrays.items():
            self.weights[name] = nn.Parameter(self._tensor(np.array(array, np.float32, order="C")))

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def _require_finite(self, numbers: Tensor) -> None:
        if not numbers.isfinite().all():
            raise HrmError(f"the model {self.name} diverged to NaN", "train at a lower rate")

    def _query(self, user: Name, after: Iterable[Name] | None) -> Query:
        users = np.array([self.history.find_user(user)])
        past = self.history.of_users(users)
        return Query(users, past if after is None else past.ending_with(after))

    @own_torch()
    def _rank(self, query: Query, top: int, new: bool) -> Ranking:
        if top < 1:
            raise HrmError("top must be at least 1")
        top, count = min(top, len(self.history.items)), len(query.users)
        scorer = self._scorer(query)
        bought = (query.past, self.history.of_users(query.users)) if new else ()
        step = max(_LEAST_BLOCK_ROWS, _BLOCK_CELLS // self._scoring_width())
        ranking = Ranking(np.empty((count, top), np.int64), np.empty((count, top)))
        for start in range(0, count, step):
            stop = min(start + step, count)
            scores = scorer(start, stop)
            totals = scores.sum(1, keepdim=True)
            self._require_finite(totals)
            for history in bought:
                scores[history.purchases_of(start, stop)] = -1
            best, items = top_k(scores, top)
            ranking.items[start:stop] = items.where(best >= 0, -1).cpu().numpy()
            ranking.probabilities[start:stop] = (best.clamp_(min=0) / totals).cpu().numpy()
        return ranking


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
