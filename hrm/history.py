"""Who bought what, in which order. Needs NumPy only."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hrm.errors import HrmError, near_names
from hrm.ragged import Floats, Ints, distinct, owners, run_starts, starts_of, take_rows

type Name = str | int
"""Users and items are named by text; a whole number stands for its digits."""

_INDEX_ARRAYS = ("user_starts", "basket_starts", "purchases")
_LATEST_TIME = 1e30
_PART_PURCHASES = 1 << 16


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Each user's baskets, oldest first. It never changes once built.

    Attributes:
        users: The users' names. Every user has at least one basket.
        items: The items' names.
        user_starts: User `u` owns baskets `user_starts[u]` up to `user_starts[u + 1]`.
        basket_starts: Basket `b` is `purchases[basket_starts[b] : basket_starts[b + 1]]`.
        purchases: Positions in `items`, rising within a basket. No basket is empty.
        times: When each basket was bought, in any one unit, or None.
    """

    users: tuple[str, ...]
    items: tuple[str, ...]
    user_starts: Ints
    basket_starts: Ints
    purchases: Ints
    times: Floats | None = None

    def __post_init__(self) -> None:
        for kind, names in (("user", self.users), ("item", self.items)):
            if not all(map(isinstance, names, repeat(str))) or len(set(names)) < len(names):
                raise HrmError(f"{kind} names must be distinct pieces of text")
        _check_starts("basket_starts", self.basket_starts, len(self.purchases))
        _check_starts("user_starts", self.user_starts, self.basket_count)
        if len(self.user_starts) != len(self.users) + 1:
            raise HrmError("user_starts does not match the number of users")
        _check_codes("item", self.purchases, len(self.items))
        if not _within_rows(np.diff(self.purchases) > 0, self.basket_starts):
            raise HrmError("a basket's items must be distinct and in rising order")
        if self.times is not None:
            if self.times.shape != (self.basket_count,):
                raise HrmError("there must be one time for each basket")
            if not (np.abs(self.times) < _LATEST_TIME).all():
                raise HrmError("every time must be a finite number")
            if not _within_rows(np.diff(self.times) >= 0, self.user_starts):
                raise HrmError("each user's baskets must be in time order")

    @classmethod
    def from_baskets(
        cls,
        baskets: Mapping[Any, Iterable[Iterable[Name]]],
        times: Mapping[Any, Sequence[float | date]] | None = None,
    ) -> History:
        """Build from `{user: [[item, ...], ...]}`, oldest basket first unless `times` are given.

        Empty baskets, and users who have nothing else, are left out.
        """
        if not hasattr(baskets, "items"):
            raise HrmError("the baskets must be a mapping, as in {user: [[item, ...], ...]}")
        codes: dict[str, int] = {}
        purchases: list[int] = []
        sizes: list[int] = []
        counts: list[int] = []
        for user, own in baskets.items():
            before = len(sizes)
            for basket in _listed(own, user):
                names = (_item_name(item, user) for item in _listed(basket, user))
                bought = [codes.setdefault(name, len(codes)) for name in names]
                purchases += bought
                sizes.append(len(bought))
            counts.append(len(sizes) - before)
            if times is not None and len(times.get(user, ())) != counts[-1]:
                raise HrmError(f'user "{user}" needs one time for each basket')
        basket_of = np.repeat(np.arange(len(sizes)), sizes)
        when = None if times is None else [t for user in baskets for t in times.get(user, ())]
        return cls.from_arrays(
            [str(user) for user in baskets],
            list(codes),
            user=np.repeat(np.arange(len(counts)), counts)[basket_of],
            basket=basket_of,
            item=np.array(purchases, np.int64),
            time=None if when is None else np.asarray(when)[basket_of],
        )

    @classmethod
    def from_arrays(
        cls,
        users: Sequence[str],
        items: Sequence[str],
        *,
        user: ArrayLike,
        basket: ArrayLike,
        item: ArrayLike,
        time: ArrayLike | None = None,
    ) -> History:
        """Build from one row per purchase, in any order.

        Args:
            users: The users' names. Those with no rows are left out.
            items: The items' names.
            user: Each row's position in `users`.
            basket: A whole number for each row. A user's rows that share one form a basket.
            item: Each row's position in `items`. An item counts once in a basket.
            time: Each row's time, as numbers, dates or `datetime64`. Baskets go in order of their
                earliest time, and then of `basket`.
        """
        user, basket, item = _ints("user", user), _ints("basket", basket), _ints("item", item)
        when = None if time is None else as_times(time)
        if any(len(column) != len(user) for column in (basket, item, when) if column is not None):
            raise HrmError("user, basket, item and time must be equally long")
        _check_codes("user", user, len(users))
        _check_codes("item", item, len(items))
        if not len(user):
            raise HrmError("the history holds no purchases")
        rows = np.lexsort((basket, user))
        first = run_starts(user[rows]) | run_starts(basket[rows])
        basket_of, owner = np.cumsum(first) - 1, user[rows][first]
        if when is not None:
            when = np.minimum.reduceat(when[rows], np.flatnonzero(first))
            order = np.lexsort((when, owner))
            basket_of, when = np.argsort(order)[basket_of], when[order]
        basket_of, purchases = np.divmod(distinct(basket_of * len(items) + item[rows]), len(items))
        counts = np.bincount(owner)
        return cls(
            tuple(users[u] for u in np.flatnonzero(counts).tolist()),
            tuple(items),
            starts_of(counts[counts > 0]),
            starts_of(np.bincount(basket_of)),
            purchases,
            when,
        )

    def to_plain(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """The history as JSON-ready values and named arrays, which `from_plain` takes back."""
        arrays = {name: getattr(self, name) for name in _INDEX_ARRAYS}
        if self.times is not None:
            arrays["times"] = self.times
        return {"users": list(self.users), "items": list(self.items)}, arrays

    @classmethod
    def from_plain(cls, values: Any, arrays: Mapping[str, NDArray[Any]]) -> History:
        """Rebuild what `to_plain` gave, trusting none of it."""
        if not (
            isinstance(values, dict)
            and all(isinstance(values.get(key), list) for key in ("users", "items"))
            and all(name in arrays for name in _INDEX_ARRAYS)
        ):
            raise HrmError("part of the history is missing")
        user_starts, basket_starts, purchases = (_ints(n, arrays[n]) for n in _INDEX_ARRAYS)
        times = as_times(arrays["times"]) if "times" in arrays else None
        users, items = tuple(values["users"]), tuple(values["items"])
        return cls(users, items, user_starts, basket_starts, purchases, times)

    def __repr__(self) -> str:
        return (
            f"<History of {len(self.users)} users, {len(self.items)} items, "
            f"{self.basket_count} baskets>"
        )

    @property
    def basket_count(self) -> int:
        """The number of baskets of all users."""
        return len(self.basket_starts) - 1

    @cached_property
    def basket_users(self) -> Ints:
        """The user of each basket."""
        return owners(self.user_starts)

    @cached_property
    def purchase_baskets(self) -> Ints:
        """The basket of each purchase."""
        return owners(self.basket_starts)

    @cached_property
    def followed_baskets(self) -> Ints:
        """Every basket but each user's last."""
        return np.delete(np.arange(self.basket_count), self.user_starts[1:] - 1)

    @cached_property
    def item_counts(self) -> Ints:
        """How many baskets hold each item."""
        return np.bincount(self.purchases, minlength=len(self.items))

    @cached_property
    def item_index(self) -> dict[str, int]:
        """Each item's position in `items`."""
        return {name: index for index, name in enumerate(self.items)}

    @cached_property
    def _user_index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.users)}

    def find_user(self, user: Name) -> int:
        """The user's position in `users`. An unknown user is an error that suggests near ones."""
        name = str(user)
        if name not in self._user_index:
            hint = near_names(name, self.users) or f'users have ids such as "{self.users[0]}"'
            raise HrmError(f'there is no user "{name}" in the history', hint)
        return self._user_index[name]

    def baskets(self, user: Name) -> list[list[str]]:
        """The user's baskets as item names, oldest first."""
        index = self.find_user(user)
        starts = self.basket_starts[self.user_starts[index] : self.user_starts[index + 1] + 1]
        own = (self.purchases[start:stop] for start, stop in pairwise(starts.tolist()))
        return [[self.items[item] for item in basket.tolist()] for basket in own]

    def last(self, user: Name) -> list[str]:
        """The items of the user's last basket."""
        return self.baskets(user)[-1]

    def matrix(self) -> Any:
        """Baskets by items as a SciPy sparse array, with 1 where bought."""
        from scipy.sparse import csr_array

        parts = (np.ones(len(self.purchases), np.float32), self.purchases, self.basket_starts)
        return csr_array(parts, (self.basket_count, len(self.items)), copy=True)

    def of_users(self, users: Ints) -> History:
        """The history of the users at these distinct positions, over the same items."""
        baskets, user_starts = take_rows(self.user_starts, users)
        purchases, basket_starts = take_rows(self.basket_starts, baskets)
        names = tuple(self.users[user] for user in users.tolist())
        times = None if self.times is None else self.times[baskets]
        return History(
            names, self.items, user_starts, basket_starts, self.purchases[purchases], times
        )

    def without_last(self, users: Ints) -> History:
        """All but the last baskets of the users at these positions, who must each have two."""
        baskets = np.delete(np.arange(self.basket_count), self.user_starts[users + 1] - 1)
        purchases, starts = take_rows(self.basket_starts, baskets)
        return replace(
            self,
            user_starts=starts_of(np.bincount(self.basket_users[baskets])),
            basket_starts=starts,
            purchases=self.purchases[purchases],
            times=None if self.times is None else self.times[baskets],
        )

    def places_in(self, other: History) -> tuple[Ints, Ints]:
        """Where each of these users, and each of these items, is in `other`; -1 if nowhere."""
        return _places(self.users, other._user_index), _places(self.items, other.item_index)

    def share_in(self, other: History) -> float:
        """The share of these purchases that `other` has too: 1 if it goes on from this history."""
        users, items = self.places_in(other)
        buyers, bought = users[self.basket_users[self.purchase_baskets]], items[self.purchases]
        ours = np.sort((buyers * len(other.items) + bought)[(buyers >= 0) & (bought >= 0)])
        theirs = other.basket_users[other.purchase_baskets] * len(other.items) + other.purchases
        theirs.sort()
        firsts = np.flatnonzero(run_starts(ours))
        had = np.searchsorted(theirs, ours[firsts], "right") - np.searchsorted(theirs, ours[firsts])
        return int(np.minimum(had, np.diff(firsts, append=len(ours))).sum()) / len(self.purchases)

    def marked(self, items: Iterable[Name]) -> NDArray[np.bool_]:
        """For each of `self.items`, whether it is among these names."""
        places = _places(map(str, [items] if isinstance(items, str) else items), self.item_index)
        marks = np.zeros(len(self.items), np.bool_)
        marks[places[places >= 0]] = True
        return marks

    def parts(self) -> Iterator[tuple[Ints, History]]:
        """Runs of users, and their histories, each small enough to work on at once."""
        part = self.basket_starts[self.user_starts[:-1]] // _PART_PURCHASES
        for users in np.split(np.arange(len(part)), np.flatnonzero(np.diff(part)) + 1):
            yield users, self.of_users(users)

    def purchases_of(self, start: int, stop: int) -> tuple[Ints, Ints]:
        """For each purchase by users `start` up to `stop`: the user less `start`, and the item."""
        starts = self.basket_starts[self.user_starts[start : stop + 1]]
        return owners(starts), self.purchases[starts[0] : starts[-1]]

    def ending_with(self, items: Iterable[Name]) -> History:
        """The same, but every user's last basket holds the known ones of `items`, if any are."""
        known = np.flatnonzero(self.marked(items))
        if not len(known):
            return self
        # The new basket goes behind all others, and is taken from there in place of each last one.
        purchases = np.append(self.purchases, known)
        baskets = np.arange(self.basket_count)
        baskets[self.user_starts[1:] - 1] = self.basket_count
        taken, starts = take_rows(np.append(self.basket_starts, len(purchases)), baskets)
        return replace(self, basket_starts=starts, purchases=purchases[taken])

    def extended(self, later: History) -> History:
        """Both histories as one. These users and items keep their positions, and new ones follow.

        A user's baskets are merged by time; without times, or at equal ones, `later`'s come after.
        """
        require_history(later)
        if (self.times is None) != (later.times is None):
            has, lacks = ("earlier", "new") if later.times is None else ("new", "earlier")
            message = f"the {has} orders have times and the {lacks} ones have none"
            raise HrmError(message, "give times for both, or for neither")
        users, later_users = _joined(self._user_index, later.users)
        items, later_items = _joined(self.item_index, later.items)
        owner = np.append(self.basket_users, later_users[later.basket_users])
        # Renumbering upsets the order within a basket.
        keys = np.sort(later.purchase_baskets * len(items) + later_items[later.purchases])
        purchases = np.append(self.purchases, keys % len(items))
        starts = np.append(self.basket_starts, later.basket_starts[1:] + len(self.purchases))
        if self.times is None or later.times is None:
            order, times = np.argsort(owner, kind="stable"), None
        else:
            times = np.append(self.times, later.times)
            order = np.lexsort((times, owner))
            times = times[order]
        taken, starts = take_rows(starts, order)
        return History(users, items, starts_of(np.bincount(owner)), starts, purchases[taken], times)

    def keep_purchases(self, keep: NDArray[np.bool_]) -> History:
        """Only the marked purchases, and the users and items that they mention, sorted by name.

        Sorting leaves no trace of what was dropped, not even in the numbering of the items.
        """
        baskets, purchases = self.purchase_baskets[keep], self.purchases[keep]
        used = sorted(distinct(purchases).tolist(), key=self.items.__getitem__)
        item_codes = np.zeros(len(self.items), np.int64)
        item_codes[used] = np.arange(len(used))
        users = sorted(range(len(self.users)), key=self.users.__getitem__)
        return History.from_arrays(
            [self.users[user] for user in users],
            [self.items[item] for item in used],
            user=np.argsort(users)[self.basket_users[baskets]],
            basket=baskets,
            item=item_codes[purchases],
            time=None if self.times is None else self.times[baskets],
        )


def require_history(history: object) -> None:
    """Refuses plain baskets, which are the likeliest thing to be passed in place of a history."""
    if not isinstance(history, History):
        message = f"a History is needed, not a {type(history).__name__}"
        raise HrmError(message, "make one with History.from_baskets")


def _places(names: Iterable[str], index: dict[str, int]) -> Ints:
    return np.fromiter(map(index.get, names, repeat(-1)), np.int64)


def _joined(known: dict[str, int], names: Iterable[str]) -> tuple[tuple[str, ...], Ints]:
    """The known names followed by the new ones, and where each of `names` is among them."""
    index = dict(known)
    places = np.array([index.setdefault(name, len(index)) for name in names], np.int64)
    return tuple(index), places


def _listed(values: Any, user: Any) -> Any:
    if isinstance(values, str | bytes | dict) or not hasattr(values, "__iter__"):
        raise HrmError(f'user "{user}" needs a list of baskets, each a list of items')
    return values


def _item_name(item: Any, user: Any) -> str:
    """None, NaN or a list would otherwise become an item, and 7.0 another one than 7."""
    if not isinstance(item, str | int | np.integer):
        message = f'user "{user}" has the item {item!r}, which is neither text nor a whole number'
        raise HrmError(message)
    return str(item)


def _ints(name: str, values: ArrayLike) -> Ints:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise HrmError(f"{name} must be a flat array of whole numbers")
    return array.astype(np.int64, copy=False)


def as_times(values: Any) -> Floats:
    """Numbers as they are, and dates as seconds since 1970."""
    array = np.asarray(values)
    if array.dtype.kind == "O" and all(isinstance(value, date) for value in array.flat):
        array = np.array([_seconds(value) for value in array.flat])
    if array.dtype.kind == "M":
        array = (array - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    if array.ndim != 1 or array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise HrmError("every time must be a finite number")
    return array.astype(np.float64, copy=False)


def _seconds(when: date) -> float:
    """A time without a zone is taken as it stands, whatever zone this machine is in."""
    moment = when if isinstance(when, datetime) else datetime(when.year, when.month, when.day)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _check_codes(kind: str, codes: Ints, count: int) -> None:
    if len(codes) and not 0 <= codes.min() <= codes.max() < count:
        raise HrmError(f"a purchase refers to an unknown {kind}")


def _check_starts(name: str, starts: Ints, total: int) -> None:
    rising = len(starts) > 1 and (starts[1:] > starts[:-1]).all()
    if not rising or starts[0] != 0 or starts[-1] != total:
        raise HrmError(f"{name} must rise from 0 to {total}")


def _within_rows(steps: NDArray[np.bool_], starts: Ints) -> bool:
    """Whether every step between neighbours holds, apart from those that cross into a new row."""
    steps[starts[1:-1] - 1] = True
    return bool(steps.all())
