"""Gradient descent over transitions, shared by every model that learns vectors that way."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding
from torch.optim.adamw import adamw

from hrm.errors import HrmError
from hrm.history import History
from hrm.learner import Progress
from hrm.losses import Candidates, negative_loss, softmax_loss
from hrm.model import Model
from hrm.ragged import Floats, Ints
from hrm.settings import ALL_SETTINGS

_POOL = 128
_SMALL_BATCH = 32
_FEWEST_STEPS = 16
_MOST_BATCH_CELLS = 1 << 27
# An update has a third of the epochs, at a third of the rate, over some of the users.
_UPDATE_SLOWER = 3
_REHEARSED, _FEW_USERS = 0.15, 300


@dataclass(frozen=True)
class Lessons:
    """What a model trains on.

    Attributes:
        epoch: Gives the numbers of the transitions that make up one epoch, shuffled.
        loss: Gives the mean loss on some of those transitions.
    """

    epoch: Callable[[], Ints]
    loss: Callable[[Ints], Tensor]


class StepSizes(NamedTuple):
    """AdamW's settings for one weight. Gradients well below `epsilon` make only small steps."""

    rate: float
    decay: float
    epsilon: float = 1e-8


class GradientModel(Model):
    """Scores are logits, learnt by AdamW at a rate that falls linearly to zero."""

    takes = ALL_SETTINGS
    _most_steps = 64

    @abstractmethod
    def _initial(self, name: str, shape: tuple[int, ...]) -> NDArray[Any]:
        """The starting value of a weight."""

    @abstractmethod
    def _lessons(self, users: Ints | None) -> Lessons:
        """Prepare the training data: of the users at these rising positions, or else of all."""

    def _pace(self, name: str) -> StepSizes:
        return StepSizes(self.settings.rate, self.settings.l2)

    def _attach(self, history: History) -> None:
        super()._attach(history)
        counts = np.maximum(history.item_counts, 0.5)
        self._log_share = np.log(counts / counts.sum()).astype(np.float32)

    def _learn(self, progress: Progress) -> None:
        self._random = np.random.default_rng(self.settings.seed)
        self._set_weights({n: self._initial(n, s) for n, s in self._shapes(self.history).items()})
        self._descend(None, self.settings.epochs, 1, progress)

    def _learn_more(
        self, changed: NDArray[np.bool_], epochs: int | None, progress: Progress
    ) -> None:
        # Each day draws other users to go with the changed ones, so that none is forgotten.
        self._random = np.random.default_rng([self.settings.seed, len(self.history.purchases)])
        able = np.diff(self.history.user_starts) > 1
        order = np.argsort(self._random.random(len(able)) - changed - 2 * able)
        count = max(int((changed & able).sum()), int(_REHEARSED * able.sum()), _FEW_USERS)
        epochs = epochs or -(-self.settings.epochs // _UPDATE_SLOWER)
        self._descend(np.sort(order[:count]), epochs, 1 / _UPDATE_SLOWER, progress)

    def _descend(self, users: Ints | None, epochs: int, speed: float, progress: Progress) -> None:
        """Some epochs over those users or all, at `speed` times the settings' rate."""
        if self.history.basket_count == len(self.history.users):
            hint = "evaluate holds one back, and so needs three; personal and top need fewer"
            raise HrmError("no user has two baskets to learn a next basket from", hint)
        self._pool = _Pool(self._pool_odds(), self._pool_size())
        lessons = self._lessons(users)
        share = 1 if users is None else len(users) / len(self.history.users)
        optimisers = [
            _AdamW(weight, self._pace(name))
            for name, weight in self.weights.items()
            if weight.requires_grad
        ]
        for epoch in range(epochs):
            order = lessons.epoch()
            steps = min(len(order), ceil(share * self._steps(int(len(order) / share))))
            total = 0.0
            for step, batch in enumerate(np.array_split(order, steps)):
                done = (epoch + step / steps) / epochs
                progress(done)
                loss = lessons.loss(batch)
                self._require_finite(loss)
                gradients = torch.autograd.grad(loss, [each.weight for each in optimisers])
                for optimiser, gradient in zip(optimisers, gradients, strict=True):
                    optimiser.step(gradient, speed * (1 - done))
                total += loss.item()
            self.losses.append(total / steps)
        progress(1.0)

    def _steps(self, transitions: int) -> int:
        """Steps per epoch. Each updates every vector, so past a point batches grow instead."""
        return min(transitions, self._most_steps, max(transitions // _SMALL_BATCH, _FEWEST_STEPS))

    def _pool_odds(self) -> Floats:
        odds: Floats = np.sqrt(np.maximum(self.history.item_counts, 0.5), dtype=np.float64)
        return odds

    def _pool_size(self) -> int:
        return self.settings.negatives if self.settings.loss == "softmax" else _POOL

    def _candidates(self, rows: Ints, count: int, items: Ints, bought: NDArray[Any]) -> Candidates:
        """Draw a pool for `count` transitions, with `items` listed for those in `rows`."""
        pool, weights = self._pool.draw(self._random)
        if max(count * len(pool), len(items) * self.settings.dim) > _MOST_BATCH_CELLS:
            raise HrmError("one batch would take too much memory", "lower negatives or dim")
        slots = np.full(len(self.history.items), -1)
        slots[pool] = np.arange(len(pool))
        slots = slots[items]
        weights = np.tile(weights, (count, 1))
        weights[rows[slots >= 0], slots[slots >= 0]] = 0
        sizes = np.bincount(rows, bought, count).astype(np.float32)
        parts: tuple[NDArray[Any], ...] = (
            rows,
            items,
            bought.astype(np.float32),
            pool,
            weights,
            sizes,
        )
        return Candidates(*map(self._tensor, parts))

    def _look_up(self, name: str, *roles: Tensor) -> tuple[Tensor, ...]:
        """A table's rows for each list of positions, in one look-up with a sparse gradient."""
        rows = embedding(torch.cat(roles), self.weights[name], sparse=True)
        return rows.split_with_sizes([len(role) for role in roles]) if len(roles) > 1 else (rows,)

    def _dropout(self, vectors: Tensor) -> Tensor:
        keep = 1 - self.settings.dropout
        if keep == 1:
            return vectors
        kept = self._random.random(tuple(vectors.shape), np.float32) < keep
        return vectors * self._tensor(kept * np.float32(1 / keep))

    def _row_losses(self, batch: Candidates, listed: Tensor, pooled: Tensor) -> Tensor:
        if self.settings.loss == "softmax":
            return softmax_loss(batch, listed, pooled)
        log_share = self._tensor(self._log_share)
        return negative_loss(batch, listed, pooled, self.settings.negatives, log_share)


class _Pool:
    """Draws about `size` distinct items, each with a chance that follows its odds."""

    def __init__(self, odds: Floats, size: int) -> None:
        chances = np.minimum(odds * (size / odds.sum()), 1) if size < len(odds) else odds * 0 + 1
        self._chances = chances.astype(np.float32)

    def draw(self, random: np.random.Generator) -> tuple[Ints, Floats]:
        """The items, and how many items each stands for."""
        while True:
            pool = np.flatnonzero(random.random(len(self._chances), np.float32) < self._chances)
            if len(pool):
                return pool, 1 / self._chances[pool]


class _AdamW:
    """One weight's optimiser. `torch.optim.AdamW` would spend a second importing the compiler."""

    def __init__(self, weight: Tensor, pace: StepSizes) -> None:
        self.weight, self._pace = weight, pace
        self._moments = [torch.zeros_like(weight)], [torch.zeros_like(weight)]
        self._gradient = torch.zeros_like(weight)
        self._steps = [torch.zeros((), device=weight.device)]

    @torch.no_grad()
    def step(self, gradient: Tensor, share_of_rate: float) -> None:
        """Move the weight against the gradient."""
        # Reusing one dense gradient is far quicker than having autograd allocate one each step.
        if gradient.is_sparse:
            self._gradient.zero_().index_add_(0, gradient._indices()[0], gradient._values())
        else:
            self._gradient.copy_(gradient)
        adamw(
            [self.weight],
            [self._gradient],
            *self._moments,
            [],
            self._steps,
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=self._pace.rate * share_of_rate,
            weight_decay=self._pace.decay,
            eps=self._pace.epsilon,
            maximize=False,
        )
