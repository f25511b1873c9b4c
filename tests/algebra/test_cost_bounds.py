import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import RELATIONS, as_dict, families, keep

from vsop import Calculator, MemoryLimitError, Universe, VsopError

NAMES = "abcdef"
PRICES = st.integers(-30, 30).map(lambda tenths: Decimal(tenths) / 10)
EXTREMES = st.sampled_from(["1e40", "-1e40", "1e-30", "0", "1", str(2**58), str(2**62)]).map(
    Decimal
)


def priced(costs, **limits):
    universe = Universe(**limits)
    return universe.sum(universe.symbol(f"x{i}", cost) for i, cost in enumerate(costs))


def counts_by_cost(costs):
    counts = Counter({0: 1})
    for cost in costs:
        counts += Counter({total + cost: count for total, count in counts.items()})
    return counts


@pytest.mark.parametrize("numbers", [PRICES, PRICES | EXTREMES])
@given(f=families(max_size=40), data=st.data())
def test_every_comparison_against_brute_force(numbers, f, data):
    universe = Universe()
    costs = {name: data.draw(numbers) for name in NAMES}
    for name, cost in costs.items():
        universe.symbol(name, cost)
    value, bound = universe.from_sets(f), data.draw(numbers)
    totals = {term: sum(Fraction(costs[name]) for name in term) for term in f}
    for relation, test in RELATIONS.items():
        passing = {term for term in f if test(totals[term], bound)}
        assert as_dict(value.where_cost(relation, bound)) == keep(f, passing.__contains__)
    universe.audit()


@pytest.mark.parametrize("relation", RELATIONS)
@pytest.mark.parametrize("extra", [[], [10**30]], ids=["small", "past 64 bits"])
def test_subsets_of_100_items_against_counting(relation, extra):
    costs = extra + random.Random(1).choices(range(-5, 30), k=100)
    right = sum(n for total, n in counts_by_cost(costs).items() if RELATIONS[relation](total, 500))
    assert priced(costs).subsets().where_cost(relation, 500).count() == right


def test_work_follows_the_answer_and_not_the_number_of_sums():
    noise = random.Random(2)
    family = priced(
        [10**9 + noise.randrange(10**6) for _ in range(100)], max_nodes=20_000
    ).subsets()
    found = family.where_cost("<=", 505 * 10**8)
    assert found.count() == sum(comb(100, size) for size in range(51))


def test_a_hard_bound_meets_the_memory_limit():
    noise = random.Random(3)
    family = priced([noise.randrange(10**15) for _ in range(60)], max_memory=4 << 20).subsets()
    with pytest.raises(MemoryLimitError):
        family.where_cost("==", 15 * 10**15)
    assert family.count() == 2**60


@pytest.mark.large
@pytest.mark.parametrize("cost", [1, 10**30])
def test_deep_diagrams(cost):
    items = priced([cost + i % 7 for i in range(20_000)])
    assert items.where_cost("<", cost + 1).count() == 2858


def test_costs_are_exact_decimals():
    script = "symbol a(1.1) b(2.2) c\nprint 2 a b + a b c + c where cost "
    assert Calculator().run(script + "<= 3.3") == " 2 a b + c\n"
    assert Calculator().run(script + "== 0.5") == " c\n"
    assert Calculator().run(script + "> 3.3") == " a b c\n"
    assert priced([0.1, 0.2]).subsets().where_cost("==", 0.3).count() == 1
    with pytest.raises(VsopError):
        priced([1]).where_cost("=<", 1)


def test_a_price_list_with_more_steps_than_were_estimated():
    script = Path(__file__).with_name("cost-bound.vsop").read_text()
    assert Calculator().run(script).split() == ["37"]
