"""What every model can be asked: next baskets, the rest of a basket, and chances."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from hrm.basket_completion import USUAL_EXPONENTS, BasketCompleter
from hrm.calibration import PRIOR, fit_curve, on_curve, usual_sizes
from hrm.cores import own_torch, shared_out
from hrm.errors import HrmError
from hrm.history import History, Name
from hrm.learner import Learner, Progress
from hrm.ragged import Floats, Ints
from hrm.ranking import top_k
from hrm.rehearsal import Rehearsal

type Scorer = Callable[[int, int], Tensor]
"""Gives rows of item scores, which may be overwritten, for a query's users `start` to `stop`."""

# Scores are made a block at a time: small enough for the processor's cache, whatever the shop.
_BLOCK_CELLS = 1 << 20
_LEAST_BLOCK_ROWS = 32
_MOST_RANKED = 100_000_000
_CALIBRATING_RANKS = 10


@dataclass(frozen=True)
class Query:
    """Users to predict for.

    Attributes:
        users: Their positions in the model's history.
        past: The baskets to go by.
        new: Whether their purchases are left out.
        allowed: The items that may be offered, if not all.
        given: Users by items, as a sparse array: what is in their next baskets already.
    """

    users: Ints
    past: History
    new: bool = False
    allowed: NDArray[np.bool_] | None = None
    given: Any = None


class Ranking(NamedTuple):
    """A row for each user, best first. Where a user's candidates run out, the item is -1."""

    items: Ints
    probabilities: Floats


class Model(Learner, ABC):
    """A next-basket model. `Learner` has its settings, `fit`, `update`, `following` and `save`."""

    heeds_given: ClassVar[bool] = True  # whether `complete` does more than leave out the given

    def recommend(
        self,
        user: Name,
        top: int = 5,
        *,
        after: Iterable[Name] | None = None,
        new: bool = False,
        allow: Iterable[Name] | None = None,
        forbid: Iterable[Name] = (),
    ) -> list[tuple[str, float]]:
        """The `top` likeliest items of the user's next basket, each with its probability.

        `after` stands in for the user's last basket; items that the model has not seen are left
        out, and if that is all of them it is ignored. `new` leaves out whatever the user has
        bought, and the items of `after`. Only items in `allow` and not in `forbid` are offered.
        """
        query = replace(self._query(user, after), new=new, allowed=self._allowed(allow, forbid))
        return self._named(self._rank(query, self._checked_top(top, 1)))

    def recommend_all(
        self,
        top: int = 5,
        *,
        after: Iterable[Name] | None = None,
        new: bool = False,
        allow: Iterable[Name] | None = None,
        forbid: Iterable[Name] = (),
        progress: Progress | None = None,
    ) -> Ranking:
        """What `recommend` gives, for every user in the order of `history.users`."""
        top = self._checked_top(top, len(self.history.users))
        queries = self._queries(after, new, self._allowed(allow, forbid))
        return self._rank_all(queries, top, len(self.history.users), progress)

    def probability_blocks(
        self,
        user: Name | None = None,
        *,
        after: Iterable[Name] | None = None,
        new: bool = False,
        allow: Iterable[Name] | None = None,
        forbid: Iterable[Name] = (),
    ) -> Iterator[tuple[Ints, Floats]]:
        """The `probabilities` of one user, or of all, a few rows at a time, with users' positions.

        An item that `recommend` would not offer has a negative number.
        """
        allowed = self._allowed(allow, forbid)
        if user is None:
            queries = self._queries(after, new, allowed)
        else:
            queries = iter([replace(self._query(user, after), new=new, allowed=allowed)])
        for query in queries:
            blocks = self._blocks(query)
            while True:
                with own_torch():  # not across the yield, where it would bind the caller
                    if (block := next(blocks, None)) is None:
                        break
                    rows, scores, totals = block
                    shares = (scores / totals).double().cpu().numpy()
                yield query.users[rows], shares

    def complete(
        self,
        basket: Iterable[Name],
        user: Name | None = None,
        top: int = 5,
        *,
        allow: Iterable[Name] | None = None,
        forbid: Iterable[Name] = (),
    ) -> list[tuple[str, float]]:
        """What else goes into a half-filled basket: a user's next one, or else a guest's.

        Each item has its chance of being the next to go in. Unknown items of `basket` are ignored.
        """
        marks, top = self.history.marked(basket), self._checked_top(top, 1)
        allowed = self._allowed(allow, forbid)
        if user is not None:
            query = replace(self._query(user, None), allowed=allowed, given=csr_array([marks]))
            return self._named(self._rank(query, top))
        scores: Floats = self.history.item_counts.astype(np.float32)
        if self.heeds_given:
            scores = self._completer.for_guest(np.flatnonzero(marks), self._completion_exponents())
        scores[marks] = 0
        total = max(float(scores.sum()), 1e-30)
        scores[marks if allowed is None else marks | ~allowed] = -1
        with own_torch():
            return self._named(_best(torch.from_numpy(scores)[None], total, top))

    def complete_all(
        self, users: Ints, given: Any, top: int = 5, progress: Progress | None = None
    ) -> Ranking:
        """`complete` for the users at these positions, given a sparse array of them by items."""
        top = self._checked_top(top, len(users))
        queries = (
            Query(users[rows], past, given=given[rows])
            for rows, past in self.history.of_users(users).parts()
        )
        return self._rank_all(queries, top, len(users), progress)

    @property
    def is_calibrated(self) -> bool:
        """Whether `chances` can answer without training a copy of the model first."""
        return self._curve is not None

    def chances(self, users: Ints, probabilities: Floats) -> Floats:
        """For some users' positions and items' probabilities: the chance of being in the basket.

        A model is too sure of the baskets that it was trained on. So the curve between the two
        comes from a copy that is trained without some, unless training has found it already.
        """
        if self._curve is None:
            self._curve = self._rehearsed_curve()
        return on_curve(self._curve, probabilities, self._usual_sizes[users])

    @own_torch()
    def probabilities(self, user: Name, *, after: Iterable[Name] | None = None) -> Floats:
        """For each of `history.items`, the chance that the user's next purchase is that item."""
        scores = self._scorer(self._query(user, after))(0, 1)
        chances = scores / scores.sum()
        self._require_finite(chances)
        return chances[0].cpu().numpy().astype(np.float64)

    @abstractmethod
    def _scorer(self, query: Query) -> Scorer:
        """Prepare to score the query's users. Scores are in proportion to probabilities."""

    def _scoring_width(self) -> int:
        """How many numbers scoring one user takes."""
        return len(self.history.items)

    def _query(self, user: Name, after: Iterable[Name] | None) -> Query:
        users = np.array([self.history.find_user(user)])
        past = self.history.of_users(users)
        return Query(users, past if after is None else past.ending_with(after))

    def _queries(
        self, after: Iterable[Name] | None, new: bool, allowed: NDArray[np.bool_] | None
    ) -> Iterator[Query]:
        basket = after if after is None or isinstance(after, str) else list(after)
        for users, past in self.history.parts():
            yield Query(users, past if basket is None else past.ending_with(basket), new, allowed)

    def _allowed(
        self, allow: Iterable[Name] | None, forbid: Iterable[Name]
    ) -> NDArray[np.bool_] | None:
        allowed = ~self.history.marked(forbid)
        if allow is not None:
            allowed &= self.history.marked(allow)
        return None if allowed.all() else allowed

    def _checked_top(self, top: int, users: int) -> int:
        if top < 1:
            raise HrmError("top must be at least 1")
        top = min(top, len(self.history.items))
        if users * top > _MOST_RANKED:
            raise HrmError(f"that is over {_MOST_RANKED:,} recommendations", "ask for fewer")
        return top

    def _named(self, ranking: Ranking) -> list[tuple[str, float]]:
        ranked = zip(ranking.items[0].tolist(), ranking.probabilities[0].tolist(), strict=True)
        return [(self.history.items[item], share) for item, share in ranked if item >= 0]

    def _blocks(self, query: Query) -> Iterator[tuple[slice, Tensor, Tensor]]:
        """Some of the query's rows, their scores and their totals. What is not on offer has -1."""
        scorer = self._scorer(query)
        bought = (query.past, self.history.of_users(query.users)) if query.new else ()
        step = max(_LEAST_BLOCK_ROWS, _BLOCK_CELLS // self._scoring_width())
        for start in range(0, len(query.users), step):
            rows = slice(start, min(start + step, len(query.users)))
            scores = scorer(rows.start, rows.stop)
            if query.given is not None:
                scores = self._completed(scores.cpu(), query.users[rows], query.given[rows])
            totals = scores.sum(1, keepdim=True)
            self._require_finite(totals)
            if query.given is not None:
                scores[query.given[rows].nonzero()] = -1
            for history in bought:
                scores[history.purchases_of(rows.start, rows.stop)] = -1
            if query.allowed is not None:
                scores.masked_fill_(torch.from_numpy(~query.allowed).to(scores.device), -1)
            yield rows, scores, totals

    def _completion_exponents(self) -> Floats:
        return USUAL_EXPONENTS

    def _completed(self, scores: Tensor, users: Ints, given: Any) -> Tensor:
        for row, user, items in zip(
            scores.numpy(), users, np.split(given.indices, given.indptr[1:-1]), strict=True
        ):
            if self.heeds_given:
                row[:] = self._completer.for_user(items, user, row, self._completion_exponents())
            row[items] = 0
        return scores

    @own_torch()
    def _rank(self, query: Query, top: int) -> Ranking:
        return joined(_best(scores, totals, top) for _, scores, totals in self._blocks(query))

    def _rank_all(
        self, queries: Iterator[Query], top: int, count: int, progress: Progress | None
    ) -> Ranking:
        parts, done = [], 0
        for part in shared_out(lambda query: self._rank(query, top), queries):
            parts.append(part)
            done += len(part.items)
            if progress:
                progress(done / count)
        return joined(parts)

    @cached_property
    def _completer(self) -> BasketCompleter:
        return BasketCompleter(self.history)

    @cached_property
    def _usual_sizes(self) -> Floats:
        return usual_sizes(self.history)

    @own_torch(gradients=True)
    def _rehearsed_curve(self) -> Floats:
        rehearsal = Rehearsal(self.history, 2)
        if not len(rehearsal.users):
            return PRIOR
        copy = self._blank(rehearsal.rest)
        copy._learn(lambda _: None)
        return copy._curve_on(rehearsal)

    def _curve_on(self, rehearsal: Rehearsal) -> Floats:
        """The curve of a model that was trained on the rehearsal's rest, by the best items."""
        past, top = self.history.of_users(rehearsal.users), self._checked_top(_CALIBRATING_RANKS, 1)
        lists = []
        for new in (False, True):
            queries = (Query(rehearsal.users[rows], part, new) for rows, part in past.parts())
            lists.append(self._rank_all(queries, top, len(past.users), None))
        items, probabilities = map(np.hstack, zip(*lists, strict=True))
        cells = np.nonzero(items >= 0)
        sizes = usual_sizes(past)[cells[0]]
        return fit_curve(probabilities[cells], sizes, rehearsal.bought(items)[cells])


def joined(parts: Iterable[Ranking]) -> Ranking:
    """The rows of some rankings, one after another."""
    return Ranking(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _best(scores: Tensor, totals: Tensor | float, top: int) -> Ranking:
    best, items = top_k(scores, top)
    items = items.where(best >= 0, -1)
    return Ranking(items.cpu().numpy(), (best.clamp_(min=0) / totals).double().cpu().numpy())
