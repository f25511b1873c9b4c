"""What a practitioner would use for next baskets: LightGBM on user-item features, and UP-CF@r.

Their settings were fixed beforehand and never tuned. They share no code with `hrm`, and nor do
the splits, on which `next_basket_quality.py` runs them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse

TOP, HORIZON, HEAD = 10, 28, 3000
F32 = np.float32
Array, Sparse = np.ndarray, sparse.csr_array
Lists = tuple[Array, Array]
"""For each tested user: the best items, and the best new items."""


class Data:
    """Baskets by items (`x`), sorted by user and time, with each basket's `user` and `day`."""

    def __init__(self, x: Sparse, user: Array, day: Array | None) -> None:
        self.x, self.user, self.day = x, user, day
        self.visits = np.bincount(user)
        self.last = np.cumsum(self.visits) - 1
        self.age = self.last[user] - np.arange(len(user))
        self.users, self.items = len(self.visits), x.shape[1]

    def profile(self, weights: ArrayLike) -> Sparse:
        """Users by items: the total weight of the user's baskets that hold the item."""
        parts = (np.asarray(weights, F32), np.arange(len(self.user)), np.append(0, self.last + 1))
        return sparse.csr_array(parts) @ self.x

    def sales(self, weights: ArrayLike) -> Array:
        """By item: the total weight of the baskets that hold it."""
        return self.x.T @ np.asarray(weights, F32)


@dataclass
class Split:
    """Baskets to train on, and one to test on for each of some users."""

    train: Data
    users: np.ndarray  # the tested users, as rows of `train`
    truth: sparse.csr_array  # tested users by the items known to `train`
    sizes: np.ndarray  # with the unknown items
    now: float | None  # the day of a global cut


def make_split(data: Data, keep: Array, tests: Array, now: float | None = None) -> Split:
    """Train on the baskets marked `keep`, and test on those numbered `tests`."""
    kept_users, user = np.unique(data.user[keep], return_inverse=True)
    tests = tests[np.isin(data.user[tests], kept_users)]
    x, held = data.x[np.flatnonzero(keep)], data.x[tests]
    known = np.flatnonzero(x.sum(0))
    train = Data(x[:, known], user, None if data.day is None else data.day[keep])
    ids = data.user[tests]
    users = np.searchsorted(kept_users, ids)
    return Split(train, users, held[:, known], np.diff(held.indptr), now)


def last_split(data: Data, back: int = 0) -> Split:
    """Hold out the basket `back` places before each user's last. First baskets always stay."""
    first = data.age == data.visits[data.user] - 1
    return make_split(data, (data.age > back) | first, np.flatnonzero((data.age == back) & ~first))


def time_split(data: Data, now: float) -> Split:
    """Train before a day, and test on each user's first basket in the four weeks from it."""
    soon = np.flatnonzero((data.day >= now) & (data.day < now + HORIZON))
    tests = soon[np.unique(data.user[soon], return_index=True)[1]]
    return make_split(data, data.day < now, tests, now)


def best(scores: Array, k: int = TOP) -> Array:
    """The columns of each row's best scores, best first."""
    top = np.argpartition(scores, -k, axis=1)[:, -k:]
    return np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1), 1), 1)


def rank(split: Split, scores: Callable[[Array], Array]) -> Lists:
    """The best items, and the best new items, given a function from users to rows of scores."""
    bought, every, new = split.train.profile(np.ones(len(split.train.user))), [], []
    for users in np.array_split(split.users, len(split.users) // 256 + 1):
        block = np.array(scores(users))
        every.append(best(block))
        block[bought[users].nonzero()] = -np.inf
        new.append(best(block))
    return np.vstack(every), np.vstack(new)


def trend(split: Split, half_life: float = 14) -> Array:
    """Recent sales. Without a global cut, recent means late in the user's own history."""
    data = split.train
    ages = data.age if split.now is None else (split.now - data.day) / half_life
    return data.sales(0.5**ages)


def shares(amounts: Array) -> Array:
    """Below 1, and all distinct, so that they only break ties."""
    return (np.argsort(np.argsort(amounts, kind="stable")) + 1) / (len(amounts) + 1)


def personal(split: Split) -> Lists:
    """The user's own most bought items."""
    ones = np.ones(len(split.train.user))
    own, ties = split.train.profile(ones), shares(split.train.sales(ones))
    return rank(split, lambda users: own[users].toarray() + ties)


def upcf(split: Split, asymmetry: float = 0.75, locality: int = 10) -> Lists:
    """UP-CF@r (Faggioli et al. 2020), with Li et al.'s settings for Ta-Feng or Dunnhumby."""
    data = split.train
    window = 10 if data.visits.mean() < 20 else 25
    recent = data.profile((data.age < window) / np.minimum(data.visits, window)[data.user])
    bought = data.profile(np.ones(len(data.user))).sign()
    kinds, by_item = np.diff(bought.indptr).astype(F32), bought.T.tocsr()

    def scores(users: Array) -> Array:
        near = (bought[users] @ by_item).toarray() / kinds ** (1 - asymmetry)
        nearest = np.argpartition(near, -100, axis=1)[:, -100:]  # the others weigh next to nothing
        weights = np.take_along_axis(near, nearest, 1) / kinds[users, None] ** asymmetry
        parts = (
            weights.ravel().astype(float) ** locality,
            nearest.ravel(),
            np.arange(len(users) + 1) * 100,
        )
        return (sparse.csr_array(parts, (len(users), data.users)) @ recent).toarray()

    return rank(split, scores)


def ease_weights(x: Sparse, ridge: float = 500) -> Array:
    """EASE (Steck 2019): each item regressed on the others."""
    gram = (x.T @ x).toarray()
    gram[np.diag_indices_from(gram)] += ridge
    inverse = np.triu(linalg.lapack.spotri(linalg.lapack.spotrf(gram)[0])[0])
    inverse = inverse + np.triu(inverse, 1).T
    weights = -inverse / np.diag(inverse)
    np.fill_diagonal(weights, 0)
    return np.ascontiguousarray(weights)


def candidates(split: Split, most_own: int = 120) -> tuple[Array, Array, Array]:
    """Rows of (tested user, item, features): the user's own items, and up to 45 new ones."""
    data, users, now = split.train, split.users, split.now
    ones, sizes = np.ones(len(data.user)), np.diff(data.x.indptr)
    sales, hot = data.sales(ones), trend(split)
    counts = data.profile(ones)

    # A user's purchases of one item form a run.
    basket = np.repeat(np.arange(len(sizes)), sizes)
    keys = data.user[basket] * data.items + data.x.indices
    order = np.argsort(keys, kind="stable")
    keys, basket = keys[order], basket[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    ends = np.append(starts[1:], len(keys)) - 1
    pair, first, latest, n = keys[starts], basket[starts], basket[ends], ends - starts + 1
    owner, item = np.divmod(pair, data.items)
    gap = np.where(n > 1, (latest - first) / np.maximum(n - 1, 1), np.nan)
    own = {f"decay{d}": np.add.reduceat(d ** data.age[basket], starts) for d in (0.5, 0.8, 0.95)}
    own |= {
        "count": n,
        "rate": n / data.visits[owner],
        "rate_since_first": n / (data.age[first] + 1),
        "decayed_rate": own["decay0.95"] / (1 - 0.95 ** data.visits[owner]),
        "age": data.age[latest],
        "first_age": data.age[first],
        "gap": gap,
        "due": (data.age[latest] + 1) / gap,
        "size_then": sizes[latest],
    }

    def per_item(amounts: Array, of: Array = item) -> Array:
        return np.bincount(of, amounts, data.items)

    def shrunk(successes: Array, chances: Array) -> Array:
        return (successes + 10 * successes.sum() / max(chances.sum(), 1)) / (chances + 10)

    again = np.append((np.diff(keys) == 0) & (np.diff(basket) == 1), False)
    followed = data.age[basket] > 0
    of_item = {
        "sales": sales / sales.mean(),
        "hot": hot / hot.mean(),
        "rising": shrunk(hot, sales) * sales.sum() / hot.sum(),
        "rebought": shrunk(per_item(n - 1), per_item(data.age[first])),
        "rebuyers": shrunk(per_item(n > 1), per_item(data.age[first] > 0)),
        "again": shrunk(per_item(again, keys % data.items), per_item(followed, keys % data.items)),
        "small_baskets": shrunk(data.sales(1 / sizes), sales),
    }
    bought, kinds = np.bincount(data.user, sizes), np.diff(counts.indptr)
    of_user = {
        "visits": data.visits,
        "kinds": kinds,
        "mean_size": bought / data.visits,
        "last_size": sizes[data.last],
        "loyalty": 1 - kinds / bought,
    }
    if data.day is not None:
        seen = data.day[data.last]
        today = seen if now is None else np.full(data.users, now)
        since = today[data.user] - data.day
        days = np.where(n > 1, (data.day[latest] - data.day[first]) / np.maximum(n - 1, 1), np.nan)
        own |= {"days": since[latest], "day_gap": days, "day_due": since[latest] / (days + 1)}
        own["days_decay"] = np.add.reduceat(0.5 ** (since[basket] / 30), starts)
        of_user["pace"] = (seen - data.day[data.last - data.visits + 1]) / data.visits
        if now is not None:
            week = trend(split, 3)
            of_user["away"], of_item["this_week"] = now - seen, week / week.mean()

    # New items come from the HEAD best sellers: by recent sales, EASE, and the last basket.
    head = np.sort(np.argsort(-(of_item["sales"] + of_item["hot"]))[:HEAD])
    slot = np.full(data.items, -1)
    slot[head] = np.arange(len(head))
    x, taste = data.x[:, head], data.profile(0.9**data.age)[users][:, head].sqrt()
    together = (x.T @ x).toarray() / (sales[head, None] + 20)
    np.fill_diagonal(together, 0)
    usual = sales[head] / sales[head].sum()
    together /= together.sum(1, keepdims=True) + 1e-9
    last = sparse.diags_array((1 / sizes[data.last[users]]).astype(F32)) @ x[data.last[users]]
    dense = {"ease": taste @ ease_weights(counts[:, head].sign()), "with_last": last @ together}
    dense["last_lift"] = dense["with_last"] / usual
    popular = np.tile(hot[head], (len(users), 1))
    if data.day is not None and now is None:  # this split shows the others' next weeks
        weeks = (data.day // 7).astype(int)
        weekly = (sparse.csr_array((ones, (weeks, np.arange(len(ones))))) @ x).toarray()
        lag = np.arange(len(weekly)) - np.arange(len(weekly))[:, None]
        ahead = np.where(lag >= 0, 0.8 ** np.abs(lag), 0.3 ** np.abs(lag)) @ weekly
        popular = (ahead / ahead.sum(1, keepdims=True)).astype(F32)[weeks[data.last[users]]]
        dense |= {"ahead": popular, "ahead_lift": popular / usual}
    had, picked = counts[users][:, head].nonzero(), []
    for scores, k in ((popular, 20), (dense["ease"], 15), (dense["with_last"], 10)):
        scores = scores.copy()
        scores[had] = -np.inf
        chosen = head[np.argpartition(scores, -k, axis=1)[:, -k:]]
        picked.append((users[:, None] * data.items + chosen).ravel())
    order = np.lexsort((-own["decay0.95"], owner))
    place = np.arange(len(order)) - np.searchsorted(owner, owner)
    own["place"] = place[np.argsort(order)]
    picked.append(pair[(own["place"] < most_own) & np.isin(owner, users)])

    wanted = np.sort(np.concatenate(picked))
    wanted = wanted[np.diff(wanted, prepend=-1) > 0]
    user, item = np.divmod(wanted, data.items)
    row, run = (
        np.searchsorted(users, user),
        np.minimum(np.searchsorted(pair, wanted), len(pair) - 1),
    )
    is_own = pair[run] == wanted
    columns = [np.where(is_own, values.astype(F32)[run], np.nan) for values in own.values()]
    columns += [values.astype(F32)[item] for values in of_item.values()]
    columns += [values.astype(F32)[user] for values in of_user.values()]
    columns += [np.where(slot[item] >= 0, s[row, slot[item]], np.nan) for s in dense.values()]
    return row, item, np.array(columns, F32).T


def lightgbm(split: Split, trees: int = 200) -> Lists:
    """Instacart-Kaggle style: learn on earlier cuts of the same kind as the test's."""
    import lightgbm as lgb

    data, random, parts = split.train, np.random.default_rng(0), []
    for back in range(6):
        if split.now is None:
            inner = last_split(data, back)
        else:
            inner = time_split(data, split.now - 14 * (back + 1))
        row, item, features = candidates(inner)
        label = inner.truth[row, item] > 0
        keep = label | (random.random(len(row)) < 0.25)
        parts.append((features[keep], label[keep], inner.sizes[row[keep]] ** -0.5))
        if sum(len(part[1]) for part in parts) > 400_000:
            break
    features, label, weight = map(np.concatenate, zip(*parts, strict=True))
    settings = {"objective": "binary", "learning_rate": 0.05, "num_leaves": 31, "max_bin": 63}
    settings |= {"min_data_in_leaf": 200, "lambda_l2": 20, "feature_fraction": 0.5, "seed": 0}
    settings |= {"num_threads": 1, "force_row_wise": True, "verbose": -1}
    model = lgb.train(settings, lgb.Dataset(features, label, weight=weight), trees)
    row, item, features = candidates(split)
    chances = model.predict(features, num_threads=1).astype(F32)
    scores = sparse.csr_array((chances, (split.users[row], item)), (data.users, data.items))
    ties = (1e-9 * shares(trend(split))).astype(F32)
    return rank(split, lambda users: scores[users].toarray() + ties)
