"""Generates one more day of the example shop: `python examples/make_shop_day.py [FOLDER]`.

Nothing in it is real. Some customers come back, three are new, and so are mangoes and postage.
"""

import runpy
import sys
from pathlib import Path
from random import Random

SHOP = runpy.run_path(str(Path(__file__).with_name("make_shop.py")))
PRICES = SHOP["PRICES"] | {"mango": "1.60", "postage": "0.50"}
SOLD_OUT = ("eggs", "coffee", "tofu")
DAY, FIRST_ORDER = "2025-05-18", 2001


def main(folder: Path) -> None:
    """Write `today.csv` and `stock.csv`."""
    random = Random(4)
    # Those who come back buy much of their last basket again.
    earlier = {customer: basket for _, customer, basket in SHOP["visits"](Random(1))}
    baskets = {customer: earlier[customer] for customer in range(5, 151, 5)}
    baskets |= {151 + number: SHOP["HOUSEHOLDS"][number][:4] for number in range(3)}
    rows = []
    for order, (customer, usual) in enumerate(baskets.items(), FIRST_ORDER):
        basket = [product for product in usual if random.random() < 0.8] or usual
        basket += ["mango"] * ("bananas" in basket) + ["postage"] * (random.random() < 0.6)
        rows += [(order, customer, DAY, product, PRICES[product]) for product in basket]
    SHOP["write"](folder / "today.csv", [("order", "customer", "date", "product", "price"), *rows])
    stock = [
        (
            product,
            f"{product.capitalize()} (aisle {len(product) % 5 + 1})",
            0 if product in SOLD_OUT else 24,
        )
        for product in PRICES
    ]
    SHOP["write"](folder / "stock.csv", [("product", "name", "units"), *stock])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "data")
