import random

import mining_oracle
import pytest
from oracle import as_dict, ones

from vsop import Universe, Value
from vsop.kernel.mining.patterns import mine


def random_database(rng):
    names = [f"i{n}" for n in range(rng.randint(0, 10))]
    shares = [rng.choice([0.1, 0.3, 0.5, 0.8, 1]) for _ in names]
    scale = rng.choice([1, 1, 1, 2**58, 2**70])
    terms = [
        frozenset(name for name, share in zip(names, shares, strict=True) if rng.random() < share)
        for _ in range(rng.choice([0, 1, 3, 6, 12, 40]))
    ]
    least = rng.randint(0, 6) * scale + rng.randint(0, 1)
    return names, {term: rng.randint(1, 3) * scale for term in terms}, least


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
@pytest.mark.parametrize("cells_per_node", [0, 1, 128])
def test_listed_or_not_a_database_gives_the_patterns_of_brute_force(kind, cells_per_node):
    rng = random.Random(f"{kind}{cells_per_node}")
    for _ in range(25):
        names, database, least = random_database(rng)
        universe = Universe()
        universe.symbols(names)
        value = universe.from_sets(database)
        max_size = rng.choice([None, None, rng.randint(0, 6)])
        expected = mining_oracle.frequent(database, least, kind, max_size)
        for counted in (True, False):
            arguments = (
                value.root,
                least,
                kind,
                counted,
                max_size,
                cells_per_node,
                rng.choice([0, 48]),
            )
            found = Value(universe, universe.manager.apply(mine, *arguments))
            assert as_dict(found) == (expected if counted else ones(expected))
        universe.audit()
