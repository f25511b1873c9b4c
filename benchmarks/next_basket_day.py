"""A shop's day, each job beside the slow way to do it: `python benchmarks/next_basket_day.py`.

The shop is generated: 4,000 users and 4,000 products. The slow ways run on some of the users, where
the answers must be equal, and their times are scaled to all.
"""

import time
from collections.abc import Callable
from decimal import Decimal

import numpy as np
from harness import heading, require_equal, row
from scipy.optimize import Bounds, LinearConstraint, milp

import hrm
import vsop

USERS = PRODUCTS = 4000
DAYS, TOP, BUDGET, SAMPLED = 365, 5, 8, 5


def shop(users: int, products: int, visits: int = 20) -> hrm.History:
    """Sales follow Zipf's law, and half of a user's purchases are of their 20 habits."""
    random = np.random.default_rng(0)
    shares = 1 / np.arange(10, products + 10)
    owner = np.repeat(np.arange(users), visits)
    basket = np.repeat(np.arange(len(owner)), random.geometric(1 / 8, len(owner)))
    habits = random.choice(products, (users, 20), p=shares / shares.sum())
    item = np.where(
        random.random(len(basket)) < 0.5,
        habits[owner[basket], random.integers(20, size=len(basket))],
        random.choice(products, len(basket), p=shares / shares.sum()),
    )
    day = random.integers(DAYS, size=len(owner))
    names = [f"u{user}" for user in range(users)], [f"p{item}" for item in range(products)]
    return hrm.History.from_arrays(
        *names, user=owner[basket], basket=basket, item=item, time=day[basket]
    )


def timed[T](work: Callable[[], T]) -> tuple[float, T]:
    """Seconds, and the outcome."""
    start = time.perf_counter()
    outcome = work()
    return time.perf_counter() - start, outcome


def train(history: hrm.History) -> hrm.Model:
    """An update after one more day, against training afresh."""
    earlier = history.keep_purchases(history.times[history.purchase_baskets] < DAYS - 1)
    model = vsop.train_hrm(earlier)
    afresh, _ = timed(lambda: vsop.train_hrm(history))
    ours, model = timed(lambda: vsop.update_hrm(model, history))
    row("`train_hrm update`", ours, "`train_hrm`", afresh, afresh / ours, 5)
    return model


def offers(model: hrm.Model, universe: vsop.Universe) -> None:
    """Offers within a budget, against an integer program for each user."""
    items, users = model.history.items, model.history.users[:: USERS // SAMPLED]
    cents = [float(100 * universe.cost(item)) for item in items]
    limits = LinearConstraint([np.ones(len(items)), cents], ub=[TOP, 100 * BUDGET])

    def solved(user: str) -> set[str]:
        options = {"bounds": Bounds(0, 1), "integrality": 1, "options": {"mip_rel_gap": 0}}
        answer = milp(-1e6 * model.probabilities(user), constraints=limits, **options)
        return {items[item] for item in np.flatnonzero(answer.x > 0.5)}

    ours, table = timed(lambda: vsop.predict_all(model, universe, top=TOP, budget=BUDGET))
    slow, expected = timed(lambda: [solved(user) for user in users])
    require_equal("budget", [{r[2] for r in table.rows if r[0] == u} for u in users], expected)
    slow *= USERS / len(users)
    row(f"`predict all top {TOP} budget {BUDGET}`", ours, "SciPy's `milp`", slow, slow / ours, 20)


def best(name: str, model: hrm.Model, family: vsop.Value) -> None:
    """The best terms for all, against `best` for each."""
    users = model.history.users[:: USERS // SAMPLED]
    ours, table = timed(lambda: vsop.best_for_all(model, family, 3))
    slow, tables = timed(
        lambda: [vsop.best(family, 3, vsop.probabilities(model, u)) for u in users]
    )
    found = [[r[2] for r in table.rows if r[0] == user] for user in users]
    require_equal(name, found, [[r.items for r in each] for each in tables])
    slow *= USERS / len(users)
    row(f"`best 3 … for all`, {name}", ours, "a loop over `best`", slow, slow / ours, "")


def till(model: hrm.Model, universe: vsop.Universe) -> None:
    """Completing a basket of another user's."""
    history = model.history
    jobs = [(history.last(a), b) for a, b in zip(history.users, history.users[-200:], strict=False)]
    seconds, _ = timed(lambda: [vsop.complete(model, *job, universe) for job in jobs])
    row("`complete`, one basket", seconds / len(jobs), "", "", "", "")


def growth() -> None:
    """Ten times the users and products should take about ten times as long."""
    heading("Training and `predict all`", "3,000 users, s", "30,000 users, s", "Growth")
    shops = [shop(count, count, 5) for count in (3000, 30_000)]
    for name in ("top", "personal", "mc", "tifu"):
        small, large = (
            timed(lambda h=h, name=name: vsop.train_hrm(h, name).recommend_all(TOP))[0]
            for h in shops
        )
        row(f"`{name}`", small, large, large / small)


def main() -> None:
    """Prints two tables."""
    history, universe = shop(USERS, PRODUCTS), vsop.Universe()
    prices = np.random.default_rng(1).lognormal(5.5, 0.8, PRODUCTS).astype(int) + 10
    for item, cents in zip(history.items, prices.tolist(), strict=True):
        universe.symbol(item, Decimal(cents) / 100)
    heading("Work", "vsop, s", "Against", "That, s", "Times faster", "Target")
    model = train(history)
    offers(model, universe)
    baskets = universe.from_rows(
        history.items, history.basket_starts, history.purchases.astype("i")
    )
    best("4 products within a budget", model, baskets.choose(4).where_cost("<=", 6))
    best("the shop's own baskets", model, baskets)
    till(model, universe)
    print()
    growth()


if __name__ == "__main__":
    main()
