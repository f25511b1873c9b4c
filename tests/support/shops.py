"""Small generated purchase histories."""

from random import Random


def habitual(users=40, items=30, seed=0):
    """Each user keeps to a few items, and whoever buys `p0` buys `then` next time."""
    random = Random(seed)
    names = [f"p{number}" for number in range(items)]
    shop = {}
    for user in range(users):
        habits, baskets = random.sample(names, 4), []
        for _ in range(random.randint(2, 8)):
            basket = {*random.sample(habits, 2), random.choice(names)}
            if baskets and "p0" in baskets[-1]:
                basket.add("then")
            baskets.append(sorted(basket))
        shop[f"u{user}"] = baskets
    return shop | {"once": [["p1", "p2"]]}


def weekly(shop):
    """A time for each basket."""
    return {user: [7 * week + len(user) for week in range(len(own))] for user, own in shop.items()}
