"""Making blocks of scores, and finding the best few in each row."""

import torch
from torch import Tensor
from torch.nn.functional import pad

_LANES = 32
_SAFE_EXPONENT = 60  # 32-bit numbers end near exp(88), and a row still has to be summed


class Products:
    """`users @ items.T + offsets`, a block of rows at a time. Each block overwrites the last.

    Attributes:
        reach: No entry is larger in size.
    """

    def __init__(self, users: Tensor, items: Tensor, offsets: Tensor | None = None) -> None:
        self.reach = float(users.norm(dim=1).max() * items.norm(dim=1).max())
        if offsets is not None:  # as one more unit, they cost no pass of their own
            self.reach += float(offsets.abs().max())
            users, items = pad(users, (0, 1), value=1), torch.cat([items, offsets[:, None]], 1)
        self._users, self._items = users, items.T
        self._block = users.new_empty(0)

    def rows(self, start: int, stop: int) -> Tensor:
        """The entries for users `start` up to `stop`."""
        self._block.resize_(stop - start, self._items.shape[1])
        return torch.mm(self._users[start:stop], self._items, out=self._block)


def exponentials(logits: Tensor, reach: float) -> Tensor:
    """Each row's softmax, up to a factor, for logits no larger in size than `reach`. In place."""
    if reach > _SAFE_EXPONENT:
        logits -= logits.amax(1, keepdim=True)
    return logits.exp_()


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
    best_groups = scores[:, :dealt].view(rows, _LANES, groups).amax(1).topk(k).indices
    members = best_groups[:, :, None] + torch.arange(0, dealt, groups, device=scores.device)
    left_over = torch.arange(dealt, width, device=scores.device).expand(rows, -1)
    candidates = torch.cat([members.flatten(1), left_over], 1)
    values, places = scores.gather(1, candidates).topk(k)
    return values, candidates.gather(1, places)
