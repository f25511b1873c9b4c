"""A model's answers as tables and values: next baskets, the rest of a basket, and reasons."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from vsop.algebra.names import quote
from vsop.algebra.value import Universe, Value
from vsop.data.schema import schema_of
from vsop.errors import VsopError
from vsop.limits import MAX_RANKED_TERMS
from vsop.results.table import Chart, Table
from vsop.workspace.models import Progress, User, current_model, required, using_hrm
from vsop.workspace.offers import Money, priced_items, within_budget

if TYPE_CHECKING:
    from hrm import History, Model
    from hrm.ragged import Floats, Ints
    from vsop.workspace.workspace import Workspace

type Items = Value | Iterable[str]
"""Names, or the symbols of a value."""

_COLUMNS = ("user", "rank", "item", "score", "chance")
_FACTORS = ("history", "companions", "season", "popularity")


def predict(
    model: Model,
    user: User,
    universe: Universe | None = None,
    *,
    top: int = 5,
    after: Items | None = None,
    new: bool = False,
    allow: Items | None = None,
    forbid: Items = (),
    budget: Money | None = None,
) -> Table:
    """The likeliest items of a user's next basket, as `user rank item score chance`.

    `score` is the chance of being the next purchase, and `chance` that of being in the basket.

    Args:
        model: A trained model.
        user: The user's id.
        universe: Where prices and labels come from, and where the table's value, the basket as
            one term, is made: by default that of a value among the options, or else a new one.
        top: How many items, at most.
        after: One basket, in place of the user's last.
        new: Leave out what the user has bought.
        allow: The only items that may be offered.
        forbid: Items that are never offered.
        budget: The most that the items may cost. They then have the greatest total score.
    """
    universe = _universe(universe, after, allow, forbid)
    table = _predicted(model, user, universe, top, after, new, allow, forbid, budget, None)
    if len(table) < top and budget is None:
        table.notes.append(f"there are only {len(table):,} {'new ' * new}items to choose from")
    elif not table.rows:
        table.notes.append(f"no item on offer costs {budget} or less")
    if not table.value:
        table.notes.append("two of these items exclude each other, so as a term they are 0")
    return table


def predict_all(
    model: Model,
    universe: Universe | None = None,
    *,
    top: int = 5,
    after: Items | None = None,
    new: bool = False,
    allow: Items | None = None,
    forbid: Items = (),
    budget: Money | Mapping[Any, Money] | None = None,
    progress: Progress | None = None,
) -> Table:
    """`predict` for every user. The value weighs each basket by the users that it is meant for.

    `budget` may give each user's own, by id.
    """
    with using_hrm():
        history = model.history
    if len(history.users) * min(top, len(history.items)) > MAX_RANKED_TERMS:
        raise VsopError(f"that is over the limit of {MAX_RANKED_TERMS:,} rows", "lower top")
    universe = _universe(universe, after, allow, forbid)
    return _predicted(model, None, universe, top, after, new, allow, forbid, budget, progress)


def _predicted(
    model: Model,
    user: User | None,
    universe: Universe,
    top: int,
    after: Items | None,
    new: bool,
    allow: Items | None,
    forbid: Items,
    budget: Money | Mapping[Any, Money] | None,
    progress: Progress | None,
) -> Table:
    """The table for one user, or for None all."""
    import numpy as np

    notes: list[str] = []
    with using_hrm():
        history = model.history
        basket = None if after is None else _basket(history, after, "after", notes)
        if basket == []:
            notes.append("that basket has no known item, so this follows the real last basket")
        offered = _on_offer(history, allow, forbid, notes)
        users = (
            np.arange(len(history.users)) if user is None else np.array([history.find_user(user)])
        )
        if budget is not None:
            offered = priced_items(universe, history.items if offered is None else offered, notes)
            blocks = model.probability_blocks(user, after=basket, new=new, allow=offered)
            ranking = within_budget(
                history, users, blocks, universe, offered, top, budget, progress
            )
        elif user is None:
            ranking = model.recommend_all(
                top, after=basket, new=new, allow=offered, progress=progress
            )
        else:
            pairs = model.recommend(user, top, after=basket, new=new, allow=offered)
            items = np.array([[history.item_index[item] for item, _ in pairs]], np.int64)
            ranking = items, np.array([[score for _, score in pairs]])
        if user is None and (unserved := np.count_nonzero((ranking[0] < 0).all(1))):
            notes.append(f"{unserved:,} of the users have no row: nothing on offer suits them")
        return _basket_table(model, universe, users, *ranking, notes)


def _basket_table(
    model: Model, universe: Universe, users: Ints, items: Ints, scores: Floats, notes: list[str]
) -> Table:
    import numpy as np

    rows, ranks = np.nonzero(items >= 0)
    items, scores, history = items[rows, ranks], scores[rows, ranks], model.history
    used, codes = np.unique(items, return_inverse=True)
    names = [history.items[item] for item in used.tolist()]
    user_names = np.array([history.users[user] for user in users.tolist()], object)
    chances = model.chances(users[rows], scores)
    columns = (user_names[rows], ranks + 1, np.array(names, object)[codes], scores, chances)
    starts = np.searchsorted(rows, np.arange(len(users) + 1))
    value = universe.from_rows(names, starts, codes.astype(np.int32))
    cells = zip(*(column.tolist() for column in columns), strict=True)
    return _labelled(Table(_COLUMNS, cells, value, notes=notes), universe, ("user", "item"))


def complete(
    model: Model,
    basket: Items,
    user: User | None = None,
    universe: Universe | None = None,
    *,
    top: int = 5,
    allow: Items | None = None,
    forbid: Items = (),
) -> Table:
    """What else goes into a half-filled basket, as `rank item score`: a user's, or else a guest's.

    `score` is the chance of being the next item to go in. The value is these items, as one term.
    The options are as for `predict`.
    """
    notes: list[str] = []
    universe = _universe(universe, basket, allow, forbid)
    with using_hrm():
        given = _basket(model.history, basket, "complete", notes)
        pairs = model.complete(
            given, user, top, allow=_on_offer(model.history, allow, forbid, notes)
        )
    if not model.heeds_given:
        notes.append(
            f"the model {model.name} only counts, so it just leaves out the basket's items"
        )
    if len(pairs) < top:
        notes.append(f"there are only {len(pairs):,} items to choose from")
    rows = [(rank, *pair) for rank, pair in enumerate(pairs, 1)]
    value = universe.from_sets([[item for item, _ in pairs]])
    return _labelled(
        Table(("rank", "item", "score"), rows, value, notes=notes), universe, ("item",)
    )


def explain_predict(
    model: Model,
    user: User,
    universe: Universe | None = None,
    *,
    top: int = 5,
    after: Items | None = None,
    new: bool = False,
    allow: Items | None = None,
    forbid: Items = (),
    budget: Money | None = None,
) -> Table:
    """Why `predict` offers each item. Its score is history * companions * season * popularity.

    The last columns say how many of the user's baskets held it, how many baskets `ago` the
    latest was, and which of the user's items speaks most for it.
    """
    from hrm.repeat import Repeat

    if not isinstance(model, Repeat):
        message = f"the scores of {model.name} do not split into history, companions and season"
        raise VsopError(message, "explain predict needs the model repeat")
    universe = _universe(universe, after, allow, forbid)
    offer = predict(
        model,
        user,
        universe,
        top=top,
        after=after,
        new=new,
        allow=allow,
        forbid=forbid,
        budget=budget,
    )
    with using_hrm():
        basket = None if after is None else _basket(model.history, after, "after", [])
        reasons = model.explain(user, [row.item for row in offer], after=basket)
    columns = (*_COLUMNS[1:], *_FACTORS, "bought", "ago", "companion")
    rows = [(*row[1 : len(_COLUMNS)], *why) for row, why in zip(offer.rows, reasons, strict=True)]
    title = f"For user {user}, score = {' * '.join(_FACTORS)}:"
    table = _labelled(Table(columns, rows, offer.value, title, offer.notes), universe, ("item",))
    table.chart = Chart(labels=("item",), measures=_FACTORS)
    return table


def last(history: History | None, user: User, universe: Universe | None = None) -> Value:
    """A user's last basket as one term, in a universe or else a new one."""
    with using_hrm(models=False):
        return _universe(universe).from_sets([required(history).last(user)])


def probabilities(model: Model, user: User) -> dict[str, float]:
    """Each item's chance of being the user's next purchase: scores for `best` and `recommend`."""
    with using_hrm():
        return dict(zip(model.history.items, model.probabilities(user).tolist(), strict=True))


def item_probabilities(workspace: Workspace, user: User) -> dict[str, float]:
    """`probabilities` under the current model."""
    return probabilities(current_model(workspace, user), user)


def _universe(universe: Universe | None, *options: object) -> Universe:
    if universe is not None:
        return universe
    values = [option for option in options if isinstance(option, Value)]
    return values[0].universe if values else Universe()


def _labelled(table: Table, universe: Universe, bars: tuple[str, ...]) -> Table:
    """The table with its chart, and with a last column `label` if any items have descriptions."""
    table.chart = Chart(labels=bars, measures=("score",))
    if labels := schema_of(universe).labels:
        item = table.columns.index("item")
        table.columns += ("label",)
        table.rows = [(*row, labels.get(row[item])) for row in table.rows]
    return table


def _names(items: Items) -> list[str]:
    if isinstance(items, Value):
        return list(items.support())
    return [items] if isinstance(items, str) else list(map(str, items))


def _seen(history: History, names: Sequence[str], notes: list[str]) -> list[str]:
    """The names that the model knows. The others get a note."""
    if unseen := [name for name in names if name not in history.item_index]:
        listed = " ".join(map(quote, unseen[:10])) + " ..." * (len(unseen) > 10)
        notes.append(f"left out, since the model has never seen them bought: {listed}")
    return [name for name in names if name in history.item_index]


def _basket(history: History, basket: Items, word: str, notes: list[str]) -> list[str]:
    if isinstance(basket, Value) and basket.count() != 1:
        hint = "join items by spaces, not by +; or pick one term, as with best 1 from F"
        raise VsopError(f"{word} takes one basket, which is a value with one term", hint)
    return _seen(history, _names(basket), notes)


def _on_offer(
    history: History, allow: Items | None, forbid: Items, notes: list[str]
) -> Sequence[str] | None:
    """The known items that `allow` and `forbid` leave; None for all."""
    forbidden = dict.fromkeys(_names(forbid))
    if allow is None and not forbidden:
        return None
    if unknown := [name for name in forbidden if name not in history.item_index]:
        notes.append(f"forbid has items that were never bought, such as {quote(unknown[0])}")
    allowed = history.items if allow is None else _seen(history, _names(allow), notes)
    return [name for name in dict.fromkeys(allowed) if name not in forbidden]
