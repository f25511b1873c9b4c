"""The training objectives. Negatives are drawn once per batch and shared by its transitions."""

from dataclasses import dataclass, replace
from math import inf, log

import torch
from torch import Tensor
from torch.nn.functional import softplus

SHOWN_ITEMS = 10  # a usual list of offers


@dataclass(frozen=True)
class Candidates:
    """The items that one batch of transitions is scored on.

    Some are listed for each transition: all of its next basket, and whatever else the model wants
    scored exactly. A pool of drawn items stands for all the rest.

    Attributes:
        rows: The transition of each listed item.
        items: The listed items.
        bought: 1 where a listed item is in the next basket, else 0.
        pool: The drawn items, distinct.
        pool_weights: For each transition, how many items each drawn one stands for: one over its
            chance of being drawn, or 0 where it is already listed.
        sizes: The size of each next basket.
    """

    rows: Tensor
    items: Tensor
    bought: Tensor
    pool: Tensor
    pool_weights: Tensor
    sizes: Tensor

    def among(self, listed: Tensor) -> Candidates:
        """Only the listed items at these places. The pool does not stand for the others."""
        rows, items, bought = (
            a.index_select(0, listed) for a in (self.rows, self.items, self.bought)
        )
        return replace(self, rows=rows, items=items, bought=bought)

    def balanced_mean(self, losses: Tensor, up_to: float = inf) -> Tensor:
        """The loss per purchase, under the `basket_weights`."""
        weights = basket_weights(self.sizes, up_to)
        return losses @ weights / (self.sizes @ weights)

    def sum_rows(self, listed: Tensor) -> Tensor:
        """Each transition's total of a number given for every listed item."""
        return torch.zeros_like(self.sizes).index_add(0, self.rows, listed)


def basket_weights(sizes: Tensor, up_to: float) -> Tensor:
    """A purchase counts less in a larger basket, as it does in NDCG, `up_to` some size."""
    return sizes.clamp(max=up_to) ** -0.75


def softmax_loss(batch: Candidates, listed: Tensor, pooled: Tensor) -> Tensor:
    """Each transition's -Σ log p(item), with the softmax's denominator estimated from the pool."""
    shift = pooled.detach().amax(1).scatter_reduce(0, batch.rows, listed.detach(), "amax")
    listed = listed - shift.index_select(0, batch.rows)
    rest = ((pooled - shift[:, None]).exp() * batch.pool_weights).sum(1)
    total = batch.sum_rows(listed.exp()) + rest
    return batch.sizes * total.log() - batch.sum_rows(listed * batch.bought)


def negative_loss(
    batch: Candidates, listed: Tensor, pooled: Tensor, k: int, log_share: Tensor
) -> Tensor:
    """The paper's objective: -Σ (log sigmoid(x) + k E[log sigmoid(-x')]), x' by popularity.

    Its optimum is x = PMI - log k, under which the rarest items come first. So x is taken as the
    score less log(k popularity). The best score is then a log probability, which is what ranks.
    """
    listed_noise, pool_noise = log_share[batch.items] + log(k), log_share[batch.pool] + log(k)
    listed = listed - listed_noise
    noise = batch.sum_rows(softplus(listed) * listed_noise.exp())
    noise = noise + (softplus(pooled - pool_noise) * batch.pool_weights) @ pool_noise.exp()
    return batch.sum_rows(softplus(-listed) * batch.bought) + batch.sizes * noise
