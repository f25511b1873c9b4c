"""Generated families of the shapes that people load, as plain dicts."""

from collections import Counter
from itertools import accumulate

from oracle import EDGE_WEIGHTS, clean

from vsop import Universe
from vsop.kernel.store.store import COMPILED


def scaled(count):
    """Fewer for the uncompiled kernel."""
    return count if COMPILED else max(count // 12, 2)


def baskets(rng, count):
    """Sparse, with a few common items and a long tail, and now and then a very long basket."""
    names = [f"i{n}" for n in range(rng.choice([300, 5000]))]
    shares = list(accumulate(1 / (rank + 1) for rank in range(len(names))))
    sizes = (int(rng.expovariate(1 / 5)) if rng.random() < 0.99 else 120 for _ in range(count))
    return Counter(frozenset(rng.choices(names, cum_weights=shares, k=size)) for size in sizes)


def records(rng, count):
    """Dense: one value for each of a dozen columns."""
    return Counter(
        frozenset(f"c{c}={int(rng.random() ** 2 * (2 + c % 4))}" for c in range(12))
        for _ in range(count)
    )


def polynomial(rng, count):
    """Weights of both signs and of every size, over few symbols."""
    weights = [*range(-3, 4), *EDGE_WEIGHTS, *(rng.getrandbits(40) for _ in range(20))]
    names = [f"x{n}" for n in range(11)]
    return clean(
        {frozenset(rng.sample(names, rng.randrange(8))): rng.choice(weights) for _ in range(count)}
    )


SHAPES = [baskets, records, polynomial]


def shuffled_universe(rng, *families, **limits):
    """The symbols of some families, in a random order that has grown at both ends."""
    names = sorted(set().union(*(term for family in families for term in family)))
    universe = Universe(**limits)
    for name in rng.sample(names, len(names)):
        universe.declare(name, top=rng.random() < 0.3)
    return universe
