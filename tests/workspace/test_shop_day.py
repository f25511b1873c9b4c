"""Offers, new orders and the till, as scripts ask for them."""

import io
import json
from decimal import Decimal
from itertools import combinations
from pathlib import Path

import pytest

import vsop
from vsop import Calculator, VsopError
from vsop.workspace.output import Output

COLUMNS = 'item "product" basket "order" user "customer" time "date" price "price"'
TODAY = f'load orders "examples/data/today.csv" {COLUMNS}'


class Shop(Output):
    def __init__(self, path):
        super().__init__(io.StringIO(), "json")
        self.calculator = Calculator(output=self)
        self.workspace = self.calculator.workspace
        self.universe = self.workspace.universe
        self(f'restore "{path.as_posix()}"')

    def note(self, text):
        self.notes += text + "\n"

    def __call__(self, script):
        self.stream, self.notes = io.StringIO(), ""
        self.calculator.execute(script.splitlines())
        return json.loads(self.stream.getvalue() or "[]")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "shop.workspace"
    load = f'B = load orders "examples/data/orders.csv" {COLUMNS}'
    Calculator().run(f'{load}\ntrain_hrm dim 8 epochs 2\nsave "{path.as_posix()}"')
    return path


@pytest.fixture
def shop(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shop(stored)


def by_user(rows, column="item"):
    found = {}
    for row in rows:
        found.setdefault(row["user"], []).append(row[column])
    return found


def test_offers_are_the_best_sets_within_the_bounds(shop):
    stock = shop.universe.order[::3]
    shop(f"Stock = {' + '.join(map(repr, stock))}")
    clauses = f"top 3 allow Stock forbid {stock[0]!r} budget 5.5"
    rows = shop(f"predict all {clauses}")
    assert list(rows[0]) == ["user", "rank", "item", "score", "chance"]
    sets = [s for size in range(4) for s in combinations(stock[1:], size)]
    sets = [s for s in sets if sum(map(shop.universe.cost, s)) <= Decimal("5.5")]
    offers = by_user(rows)
    for user in shop.workspace.history.users[::10]:
        scores = vsop.probabilities(shop.workspace.model, user)
        best = max(sets, key=lambda items: sum(map(scores.get, items)))
        assert offers[user] == sorted(best, key=scores.get, reverse=True)
        assert by_user(shop(f"predict {user} {clauses}")) == {user: offers[user]}


def test_each_user_may_have_a_budget_of_their_own(shop):
    model, users = shop.workspace.model, shop.workspace.history.users
    budgets = {int(user): int(user) % 7 for user in users}
    table = vsop.predict_all(model, shop.universe, budget=budgets, new=True)
    assert f"{150 - len({row.user for row in table})} of the users have no row" in table.notes[0]
    for user in (6, 7, 8):
        alone = vsop.predict(model, user, shop.universe, budget=user % 7, new=True)
        assert [row.item for row in table if row.user == str(user)] == [row.item for row in alone]
    with pytest.raises(VsopError, match=r'no budget for user "\d+" or 148 more'):
        vsop.predict_all(model, shop.universe, budget={1: 5})
    with pytest.raises(VsopError, match="budget needs prices"):
        vsop.predict_all(model, budget=5)


def test_an_item_without_a_price_is_not_offered_within_a_budget(shop):
    universe = vsop.Universe()
    universe.symbol("tea", 9)
    table = vsop.predict(shop.workspace.model, 15, universe, budget=10)
    assert [row.item for row in table] == ["tea"]
    assert "no price: 39" in table.notes[0]


@pytest.mark.parametrize("family", ["B.Choose(3) where cost <= 5", "B", "caviar tea + 1", "0"])
@pytest.mark.parametrize("order", ["", "lowest"])
def test_best_for_all_is_best_for_each(shop, family, order):
    rows = shop(f"symbol caviar\nF = {family}\nbest 3 from F {order} for all")
    for user in ("1", "15", "150"):
        own = [row for row in rows if row["user"] == user]
        alone = shop(f"best 3 from F {order} for {user}")
        assert [(r["rank"], r["items"]) for r in own] == [(r["rank"], r["items"]) for r in alone]
        assert [r["score"] for r in own] == pytest.approx([r["score"] for r in alone], rel=1e-4)
    shop(f"A = best 3 from F {order} for all\nassert A.TotalVal == {len(rows)}")


def test_labels_come_with_items(shop):
    shop('load orders "examples/data/stock.csv" item "product" basket "product" label "name"')
    for command in ("predict 15", "predict all", "complete tea", "explain predict 15"):
        assert all(row["label"].lower().startswith(row["item"]) for row in shop(command))
    assert shop("best 1 from milk tea for all")[0]["label"].count("aisle") == 2


def test_appended_orders_count_at_once_and_after_a_restore(shop):
    before, model = shop("predict 15"), shop.workspace.model
    rows = shop(f'{TODAY} append\nsave "day.workspace"\npredict all top 40')
    assert "earlier" not in shop.notes
    assert shop.workspace.model is model
    assert shop("predict 15") != before
    assert set(shop.workspace.history.last(151)) & set(by_user(rows)["151"][:2])
    assert Shop(Path("day.workspace"))("predict all top 40") == rows
    assert len(shop("complete tea for 151")) == len(shop("best 5 from B for 151")) == 5


def test_an_update_is_a_new_model_on_the_longer_history(shop):
    model, before = shop.workspace.model, shop.workspace.model.recommend(15)
    shop(f"train_hrm update\ntrain_hrm {TODAY.removeprefix('load orders')} append update epochs 3")
    assert "updated repeat on 1,365 baskets of 153 users" in shop.notes
    assert len(shop.workspace.model.losses) == 2 + 1 + 3
    assert (model.recommend(15), len(model.losses)) == (before, 2)


def test_a_day_loaded_alone_never_replaces_the_year(shop):
    shop(f"{TODAY}\npredict 15")
    assert "append" in shop.notes
    with pytest.raises(VsopError, match=r"no user \"151\".*append"):
        shop("predict 151")
    with pytest.raises(VsopError, match=r"only 2% of the model's purchases.*append"):
        shop("train_hrm update")


def test_a_model_of_user_vectors_says_what_it_cannot_do(shop):
    before = shop("train_hrm model maxmax dim 2 epochs 1\npredict 15")
    assert shop(f"{TODAY} append\npredict 15") == before
    assert "a vector for each user" in shop.notes
    with pytest.raises(VsopError, match="train_hrm update"):
        shop("predict 151")
    assert len(shop("train_hrm update\npredict 151")) == 5
    with pytest.raises(VsopError, match="needs the model repeat"):
        shop("explain predict 15")


def test_the_till(shop):
    assert list(shop("complete beer top 1")[0].values())[:2] == [1, "crisps"]
    assert shop("complete beer for 15 allow beer tea jam forbid jam")[0]["item"] == "tea"
    shop("Rest = complete pasta beer for 15 top 38\nassert Rest pasta beer == B.Choose(40)")


def test_explain_predict_explains_what_predict_offers(shop):
    rows, offers = (shop(f"{word}predict 15 budget 4 after tea") for word in ("explain ", ""))
    assert [row["item"] for row in rows] == [row["item"] for row in offers]
    for row in rows:
        factors = row["history"] * row["companions"] * row["season"] * row["popularity"]
        assert factors == pytest.approx(row["score"], rel=1e-4)


def test_evaluate_takes_a_date_and_a_task(shop):
    history = shop.workspace.history
    late = {
        user
        for user, time in zip(history.basket_users, history.times, strict=True)
        if time >= 1743465600
    }
    assert shop('evaluate models top cut "2025-04-01"')[0]["users"] == len(late)
    assert shop("evaluate models top cut 1743465600 task new")[0]["repeat_hits"] == 0
    halved = sum(len(history.last(user)) > 1 for user in history.users)
    assert shop("evaluate models top task complete")[0]["users"] == halved


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("complete tea + jam", "one basket"),
        ("complete tea for 999", "no user"),
        ("predict all top 0 budget 5", "at least 1"),
        ("predict 15 forbid postag", "postag"),
        ("train_hrm update dim 9", "own dim, 8"),
        ("train_hrm update model top", "own model, repeat"),
        ("train_hrm update epochs 0", "epochs must"),
        ('evaluate cut "1 April"', "not a date"),
        ("evaluate cut 2025-04-01", "double quotes"),
        ('evaluate cut "2030-01-01"', "after the cut"),
    ],
)
def test_mistakes_are_explained(shop, script, message):
    with pytest.raises(VsopError, match=message):
        shop(script)
