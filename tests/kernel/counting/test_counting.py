"""Sizes, places, weighted draws, rankings and models, against brute force."""

import math
from collections import Counter
from itertools import combinations, product

import oracle
import pytest
from shapes import SHAPES, scaled, shuffled_universe

import vsop
from vsop.families import cnf
from vsop.kernel.ops import k_best


@pytest.fixture(params=SHAPES)
def family(request, rng):
    f = request.param(rng, scaled(500))
    return f, shuffled_universe(rng, f).from_sets(f)


def test_sizes_and_places(family):
    f, value = family
    assert vsop.sizes(value).rows == sorted(Counter(map(len, f)).items())
    for place, term in enumerate(oracle.print_order(f, value.universe.order), 1):
        assert dict(value.nth(place).terms()) == {term: 1}
        assert value.rank(term) == place


def test_counts_past_64_bits():
    universe = vsop.Universe()
    names = [f"x{n}" for n in range(150)]
    sets = universe.sum(universe.symbols(names)).subsets()
    assert vsop.sizes(sets).rows == [(size, math.comb(150, size)) for size in range(151)]
    assert sets.rank(names[1:]) == 2**149 + 1
    assert sets.nth(2**150) == 1
    assert vsop.sizes(sets - sets).rows == []


def test_drawing_by_weight_gives_each_term_once(family, rng):
    f, value = family
    drawn = list(vsop.shuffled(value.where_weight(">", 0), rng.getrandbits(30), by="weight"))
    assert Counter((frozenset(t), w) for t, w in drawn) == {
        (t, w): 1 for t, w in f.items() if w > 0
    }


@pytest.mark.parametrize("unit", [1, 0.125, 2**61, 2**80])
@pytest.mark.parametrize("last_first", [False, True])
def test_rankings_by_small_float_and_large_scores(family, rng, monkeypatch, unit, last_first):
    monkeypatch.setattr(k_best, "FIRST_BATCH", rng.choice([2, 4]))
    f, value = family
    scores = {name: rng.randint(-3, 3) * unit for name in value.universe.order}
    terms = oracle.print_order(f, value.universe.order)[:: -1 if last_first else 1]
    terms.sort(key=lambda term: sum(map(scores.get, term)))
    got = vsop.ranked(value, scores, lowest=True, last_first=last_first)
    assert [frozenset(term.items) for term in got] == terms


def test_models_of_random_formulas(rng):
    for _ in range(scaled(150)):
        count = rng.randint(1, 9)
        literals = [sign * variable for variable in range(1, count + 1) for sign in (1, -1)]
        sizes = rng.choices([0, 1, 2, 3, 5], [0.02, 1, 4, 8, 3], k=rng.randrange(3 * count))
        clauses = [rng.choices(literals, k=size) for size in sizes]
        universe = shuffled_universe(rng, [[f"x{n}" for n in range(count + 2)]])
        expected = {
            frozenset(f"x{literal}" for literal in model if literal > 0): 1
            for model in product(*zip(literals[::2], literals[1::2], strict=True))
            if not any(set(model).isdisjoint(clause) for clause in clauses)
        }
        assert dict(vsop.load_cnf(clauses, universe, variables=count).terms()) == expected


@pytest.mark.parametrize(
    ("side", "count"), [(6, 4), pytest.param(10, 724, marks=pytest.mark.large)]
)
def test_queens_as_a_formula(side, count):
    squares = dict(enumerate(product(range(side), repeat=2), 1))
    clauses = [range(row * side + 1, (row + 1) * side + 1) for row in range(side)]
    for (x, (r, c)), (y, (s, d)) in combinations(squares.items(), 2):
        if r == s or c == d or abs(r - s) == abs(c - d):
            clauses.append([-x, -y])
    assert vsop.load_cnf(clauses).count() == count


def test_a_long_formula_shares_its_branches():
    length = scaled(12_000)
    no_three_in_a_row = [[-n, -n - 1, -n - 2] for n in range(1, length - 1)]
    counts = [1, 2, 4]
    while len(counts) <= length:
        counts.append(sum(counts[-3:]))
    assert vsop.load_cnf(no_three_in_a_row).count() == counts[-1]


def test_a_formula_meets_the_memory_limit(rng):
    clauses = [rng.sample(range(1, 61), 3) for _ in range(100)]
    with pytest.raises(vsop.MemoryLimitError, match="entangled"):
        vsop.load_cnf(clauses, vsop.Universe(max_memory=200_000))


def test_a_scattered_formula_gets_another_order(rng, monkeypatch):
    monkeypatch.setattr(cnf, "PATIENCE", 100)
    ring = rng.sample(range(1, 91), 90)
    found = vsop.load_cnf([[-u, -v] for u, v in zip(ring, ring[1:] + ring[:1], strict=True)])
    lucas = [2, 1]
    while len(lucas) <= 90:
        lucas.append(sum(lucas[-2:]))
    assert (found.count(), found.node_count() < 1000) == (lucas[90], True)
