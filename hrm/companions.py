"""Which best sellers have the same buyers. Counting tells that better than short vectors can."""

import numpy as np
import torch
from scipy import sparse

from hrm.history import History
from hrm.ragged import Floats, Ints, distinct

_BEST_SELLERS = 1000
_MADE_UP_BUYERS = 2  # shrink each lift towards 1
_MOST_USERS = 20_000
_DENSE_SHARE = 0.03  # of filled cells, above which a dense product is the quicker


def companion_lifts(history: History) -> tuple[Ints, Floats]:
    """The best sellers, and the log of how much more often than by chance two share a buyer."""
    items = np.sort(np.argsort(-history.item_counts, kind="stable")[:_BEST_SELLERS])
    places = np.full(len(history.items), -1)
    places[items] = np.arange(len(items))
    users, bought = history.basket_users[history.purchase_baskets], places[history.purchases]
    stride = -(-len(history.users) // _MOST_USERS)
    counted = (bought >= 0) & (users % stride == 0)
    cells = np.divmod(distinct((users // stride * len(items) + bought)[counted]), len(items))
    shape = (-(-len(history.users) // stride), len(items))
    buyers = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape)
    if buyers.nnz > _DENSE_SHARE * shape[0] * shape[1]:
        dense = torch.from_numpy(buyers.toarray())  # PyTorch keeps to one thread here
        shared = (dense.T @ dense).numpy()
    else:
        shared = (buyers.T @ buyers).toarray(order="C")  # rows are what is looked up
    np.fill_diagonal(shared, 0)
    totals = shared.sum(1)
    by_chance = np.outer(totals, totals / max(totals.sum(), 1))
    lifts: Floats = np.log((shared + _MADE_UP_BUYERS) / (by_chance + _MADE_UP_BUYERS))
    np.fill_diagonal(lifts, 0)
    return items, lifts
