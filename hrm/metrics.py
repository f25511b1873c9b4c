"""How well a ranking matches the baskets that were really bought."""

import numpy as np
from numpy.typing import NDArray

from hrm.ragged import Floats, Ints


def user_metrics(hits: NDArray[np.bool_], sizes: Ints, k: int) -> dict[str, Floats]:
    """Each user's F1, hit, NDCG, precision and recall at `k`.

    Args:
        hits: A row for each user: whether the item at each rank was bought.
        sizes: The size of each user's real basket.
        k: How many ranks count.
    """
    hits = hits[:, :k]
    found = hits.sum(1)
    gains = 1 / np.log2(np.arange(max(hits.shape[1], sizes.max())) + 2)
    ideal = np.cumsum(gains)[np.minimum(sizes, k) - 1]
    return {
        "f1": 2 * found / (k + sizes),
        "hit": (found > 0).astype(np.float64),
        "ndcg": hits @ gains[: hits.shape[1]] / ideal,
        "precision": found / k,
        "recall": found / sizes,
    }


def margin(values: Floats) -> float | None:
    """Half the width of the 95% confidence interval of the mean (Student's t), given two values."""
    from scipy.special import stdtrit

    count = len(values)
    if count < 2:
        return None
    return float(stdtrit(count - 1, 0.975) * values.std(ddof=1) / np.sqrt(count))


def is_among(rows: Ints, items: Ints, ranked: Ints) -> NDArray[np.bool_]:
    """Whether each `ranked[row, rank]` is one of the pairs `(rows[i], items[i])`."""
    width = max(items.max(initial=0), ranked.max()) + 1
    return np.isin(np.arange(len(ranked))[:, None] * width + ranked, rows * width + items)
