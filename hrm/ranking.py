"""The best few columns of each row of scores."""

import torch
from torch import Tensor

_LANES = 32


def top_k(scores: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """Like `scores.topk(k)`, but a few times quicker on long rows.

    Columns are dealt into groups, whose maxima take one vectorised pass. The k best scores lie in
    the k groups with the best maxima, so only those are searched.
    """
    rows, width = scores.shape
    groups = width // _LANES
    if groups < 4 * k:
        values, columns = scores.topk(k)
        return values, columns
    dealt = groups * _LANES
    best_groups = scores[:, :dealt].unflatten(1, (_LANES, groups)).amax(1).topk(k).indices
    members = best_groups[:, :, None] + torch.arange(0, dealt, groups, device=scores.device)
    left_over = torch.arange(dealt, width, device=scores.device).expand(rows, -1)
    candidates = torch.cat([members.flatten(1), left_over], 1)
    values, places = scores.gather(1, candidates).topk(k)
    return values, candidates.gather(1, places)
