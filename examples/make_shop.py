"""Generates the example data: `python examples/make_shop.py [FOLDER]`.

Nothing in it is real. The shop's customers have habits for a model to find, and the loans and the
subscribers follow known rules with noise. Only `random()` is drawn on, since its sequence for a
seed is the same in every Python release.
"""

import csv
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from math import exp
from pathlib import Path
from random import Random
from typing import TypeVar

T = TypeVar("T")

# fmt: off
PRICES = {
    "milk": "1.10", "bread": "2.20", "eggs": "2.80", "butter": "2.50", "bananas": "1.30",
    "apples": "2.10", "coffee": "5.40", "tea": "2.90", "sugar": "1.20", "jam": "2.60",
    "cereal": "3.10", "yogurt": "0.90", "orange juice": "2.40", "pasta": "1.40",
    "tomato sauce": "1.90", "parmesan": "4.30", "olive oil": "6.50", "red wine": "8.90",
    "rice": "1.80", "chicken": "6.20", "curry paste": "2.30", "coconut milk": "1.70",
    "tofu": "2.40", "spinach": "1.60", "lentils": "1.50", "oat milk": "1.90", "beer": "5.80",
    "crisps": "1.70", "pizza": "3.60", "cola": "1.50", "ice cream": "3.90", "flour": "1.00",
    "chocolate": "2.00", "nappies": "9.50", "baby wipes": "2.20", "baby food": "1.40",
    "cat food": "4.60", "cat litter": "5.20", "soap": "1.80", "toothpaste": "2.70",
}
HOUSEHOLDS = [
    ["milk", "cereal", "bananas", "nappies", "baby food", "yogurt", "apples", "bread"],
    ["pizza", "beer", "cola", "pasta", "coffee", "ice cream", "eggs"],
    ["tofu", "spinach", "lentils", "oat milk", "rice", "apples", "tea", "bananas"],
    ["pasta", "olive oil", "chicken", "red wine", "curry paste", "coffee", "spinach"],
    ["bread", "tea", "milk", "eggs", "flour", "cat food", "orange juice"],
]
BOUGHT_WITH = {
    "pasta": "tomato sauce", "bread": "butter", "beer": "crisps", "cereal": "milk",
    "nappies": "baby wipes", "curry paste": "coconut milk", "flour": "sugar",
}
BOUGHT_NEXT_TIME = {
    "tomato sauce": "parmesan", "butter": "jam", "cat food": "cat litter", "flour": "chocolate",
    "curry paste": "rice", "pizza": "ice cream",
}
# Each value of a column, and what it adds to the chance of repayment.
LOAN_EFFECTS = {
    "housing": {"rent": -0.4, "own": 0.6, "family": 0.0},
    "job": {"permanent": 1.0, "temporary": -0.7, "self-employed": 0.0},
    "savings": {"none": -1.4, "some": 0.2, "plenty": 1.6},
    "purpose": {"car": 0.2, "furniture": 0.2, "education": 0.0, "holiday": -0.8},
    "guarantor": {"no": -0.4, "yes": 1.2},
}
# Likewise for the log odds that a subscriber stays. Without internet, there is no support.
STAYING_EFFECTS = {
    "region": {"north": 0.0, "south": 0.0, "west": 0.0},
    "contract": {"monthly": -1.0, "one year": 0.4, "two years": 1.3},
    "payment": {"invoice": -0.8, "card": 0.3, "direct debit": 0.5},
    "internet": {"none": 0.6, "copper": 0.2, "fibre": -0.6},
    "support": {"basic": -0.5, "premium": 0.6},
}
# fmt: on


def pick[T](random: Random, choices: Sequence[T]) -> T:
    """One of the choices, each equally likely."""
    return choices[int(random.random() * len(choices))]


def visits(random: Random) -> Iterator[tuple[date, int, list[str]]]:
    """The day, customer and basket of every visit to the shop."""
    products = list(PRICES)
    for customer in range(1, 151):
        habits = {product: 0.1 + 0.5 * random.random() for product in pick(random, HOUSEHOLDS)}
        habits[pick(random, products)] = 0.7
        day, basket = date(2025, 1, 1), set[str]()
        for _ in range(pick(random, range(5, 14))):
            day += timedelta(pick(random, range(4, 15)))
            due = [then for first, then in BOUGHT_NEXT_TIME.items() if first in basket]
            basket = {product for product in due if random.random() < 0.6}
            basket |= {product for product, chance in habits.items() if random.random() < chance}
            if not basket or random.random() < 0.3:
                basket.add(pick(random, products))
            for first, second in BOUGHT_WITH.items():
                if first in basket and random.random() < 0.7:
                    basket.add(second)
            yield day, customer, sorted(basket)


def loans(random: Random) -> Iterator[list[object]]:
    """Loan applications, and whether each loan was repaid."""
    for _ in range(1000):
        age, months = pick(random, range(19, 70)), pick(random, [12, 24, 36, 48])
        amount = 100 * pick(random, range(5, 150))
        values = {column: pick(random, list(effects)) for column, effects in LOAN_EFFECTS.items()}
        score = 0.5 + (age - 40) / 50 - (amount - 7000) / 4000 - (months - 30) / 20
        for column, value in values.items():
            score += LOAN_EFFECTS[column][value]
        noise = 2 * (random.random() + random.random() - 1)
        yield [age, amount, months, *values.values(), "repaid" if score > noise else "default"]


def subscribers(random: Random) -> Iterator[list[object]]:
    """A phone company's customers, and whether each stayed."""
    for number in range(1, 2001):
        months = pick(random, range(1, 73))
        values = {column: pick(random, list(known)) for column, known in STAYING_EFFECTS.items()}
        if values["internet"] == "none":
            values["support"] = "no internet"
        score = months / 40 + sum(STAYING_EFFECTS[c].get(value, 0) for c, value in values.items())
        stays = random.random() < 1 / (1 + exp(-score))
        yield [f"c-{number:04}", months, *values.values(), "stayed" if stays else "left"]


def write(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Write CSV with the same bytes on every system."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def main(folder: Path) -> None:
    """Write `orders.csv`, `baskets.csv`, `loans.csv` and `subscribers.csv`."""
    folder.mkdir(parents=True, exist_ok=True)
    history = sorted(visits(Random(1)))
    purchases = [
        (order, customer, day, product, PRICES[product])
        for order, (day, customer, basket) in enumerate(history, 1)
        for product in basket
    ]
    write(folder / "orders.csv", [("order", "customer", "date", "product", "price"), *purchases])
    write(folder / "baskets.csv", [basket for _, _, basket in history])
    header = ["age", "amount", "months", *LOAN_EFFECTS, "outcome"]
    write(folder / "loans.csv", [header, *loans(Random(2))])
    header = ["customer", "months", *STAYING_EFFECTS, "status"]
    write(folder / "subscribers.csv", [header, *subscribers(Random(3))])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "data")
