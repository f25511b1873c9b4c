"""Every operation on inputs of realistic shape, down every tuned path, against brute force."""

import pickle
import re
from collections import Counter
from decimal import Decimal
from functools import reduce
from itertools import combinations

import oracle
import pytest
from oracle import RELATIONS, as_dict, keep
from shapes import SHAPES, baskets, scaled, shuffled_universe

import vsop

PAIRWISE = {"__mul__", "__matmul__", "join", "delta"}
pytestmark = pytest.mark.usefixtures("tuned")


@pytest.fixture(params=SHAPES)
def shape(request):
    return request.param


def overlapping(rng, shape, count):
    """Two families that share terms, and parts of terms."""
    f, g = shape(rng, count), dict(shape(rng, count))
    for term in list(f)[::3]:
        g[frozenset(name for name in sorted(term) if rng.random() < 0.9)] = rng.choice([1, f[term]])
    return f, g


def test_operations_on_two_values(rng, shape):
    f, g = overlapping(rng, shape, scaled(400))
    u = shuffled_universe(rng, f, g)
    few = dict(list(g.items())[-6:])
    for name, expected in oracle.BINARY.items():
        right = few if name in PAIRWISE else g
        got = getattr(u.from_sets(f), name)(u.from_sets(right))
        assert as_dict(got) == expected(f, right), name
    for relation in RELATIONS:
        got = u.from_sets(f).compare(relation, u.from_sets(g))
        assert as_dict(got) == oracle.compare(f, relation, g)
    u.audit()


def test_a_family_too_large_to_list_against_baskets(rng):
    g = {term: 1 for term in baskets(rng, scaled(60)) if len(term) < 8}
    u = shuffled_universe(rng, g)
    inside = oracle.ones(subset for term in g for subset in oracle.power_set(term))
    assert as_dict(u.power_set().permit(u.from_sets(g))) == inside
    assert u.power_set().non_sub(u.from_sets(g)).count() == 2 ** len(u) - len(inside)


def test_weighted_terms_with_too_many_extras_to_list_against_baskets(rng):
    f, g = overlapping(rng, baskets, scaled(300))
    u = shuffled_universe(rng, f, g)
    padded = u.from_sets(f) * u.term(f"extra{n}" for n in range(30)).subsets()
    inside = padded.permit(u.from_sets(g))
    assert as_dict(inside) == oracle.BINARY["permit"](f, g)
    assert padded.non_sub(u.from_sets(g)) == padded - inside


def test_filters_and_measures(rng, shape):
    f = shape(rng, scaled(600))
    u = shuffled_universe(rng, f)
    value = u.from_sets(f)
    for name in ("__neg__", "unweighted", "minimal", "maximal", "items", "always"):
        assert as_dict(getattr(value, name)()) == oracle.UNARY[name](f), name
    assert list(value) == oracle.print_order(f, u.order)
    assert all(value[term] == weight for term, weight in f.items())
    measures = value.count(), value.total_val(), value.min_val(), value.max_val()
    assert measures == (len(f), sum(f.values()), min(f.values()), max(f.values()))
    digits = [as_dict(digit) for digit in value.digits()]
    assert oracle.total((t, w * (-2) ** k) for k, d in enumerate(digits) for t, w in d.items()) == f
    assert {weight for digit in digits for weight in digit.values()} == {1}
    cases = [int(weight) for weight in re.findall(r"^(-?\d+):", vsop.printed(value, "case"), re.M)]
    assert cases == sorted(set(f.values()), key=lambda weight: (weight < 0, -abs(weight)))
    term = rng.choice(list(f))
    for relation, holds in RELATIONS.items():
        by_size = {t: w for t, w in f.items() if holds(len(t), len(term))}
        by_weight = {t: w for t, w in f.items() if holds(w, f[term])}
        assert as_dict(value.where_size(relation, len(term))) == by_size
        assert as_dict(value.where_weight(relation, f[term])) == by_weight
    name = rng.choice(u.order)
    assert as_dict(value / u.symbol(name)) == {t - {name}: w for t, w in f.items() if name in t}
    assert as_dict(value % u.symbol(name)) == keep(f, lambda t: name not in t)
    assert as_dict(value.change(name)) == {t ^ {name}: w for t, w in f.items()}
    shorter = oracle.ones(t - {name} for t in f for name in t)
    assert as_dict(value.neighbours(delete=1)) == shorter
    u.audit()


def test_values_survive_files_pickles_and_other_orders(rng, shape):
    f = shape(rng, scaled(200))
    u = shuffled_universe(rng, f)
    value = u.from_sets(f)
    pickled, code = pickle.dumps(value), hash(value)
    calculator = vsop.Calculator(u)
    calculator.run(f"Read = ({vsop.printed(value)})")
    assert calculator["Read"] == value
    assert vsop.from_export(u, vsop.to_export(value)) == value
    assert as_dict(vsop.from_graphillion(u, vsop.to_graphillion(value))) == oracle.ones(f)
    vsop.reorder(u, rng.sample(u.order, 5))
    vsop.sift(u, effort=1e-4)
    assert as_dict(value) == f
    assert pickle.loads(pickled) == value == u.from_sets(f)
    assert hash(u.from_sets(f)) == code
    u.audit()


def priced(rng, u):
    """Gives the symbols prices in cents, of one of the usual kinds."""
    least, most = rng.choice([(50, 999), (1, 20), (-300, 300), (100, 10**7), (0, 10**30)])
    cents = {name: rng.randint(least, most) for name in u.order}
    for name, price in cents.items():
        u.set_cost(name, Decimal(f"{price}e-2"))
    return cents


def test_cost_bounds_and_rankings(rng, shape):
    f = shape(rng, scaled(600))
    u = shuffled_universe(rng, f)
    value, cents = u.from_sets(f), priced(rng, u)
    costs = {term: sum(cents[name] for name in term) for term in f}
    for relation, holds in RELATIONS.items():
        bound = rng.choice(list(costs.values()))
        expected = {term: weight for term, weight in f.items() if holds(costs[term], bound)}
        assert as_dict(value.where_cost(relation, f"{bound}e-2")) == expected
    cheapest = sorted(oracle.print_order(f, u.order), key=costs.get)[:40]
    assert [frozenset(row[1]) for row in vsop.best(value, 40, "cost", lowest=True)] == cheapest


def test_baskets_within_a_budget_from_ordinary_price_lists(rng):
    """A tight budget closes most nodes, whose steps the sweep's estimate then leaves out."""
    for _ in range(scaled(60)):
        cents = [rng.randint(50, 999) for _ in range(rng.randint(20, 60))]
        size = rng.randint(3, 7)
        u = vsop.Universe()
        choices = u.sum(u.symbol(f"p{n}", c / 100) for n, c in enumerate(cents)).choose(size)
        ways = [Counter({0: 1}), *(Counter() for _ in range(size))]
        most = sum(sorted(cents)[:size]) + 600
        for price in cents:
            for taken in range(size, 0, -1):
                ways[taken].update(
                    {c + price: n for c, n in ways[taken - 1].items() if c + price <= most}
                )
        for budget in range(most - 600, most, 40):
            expected = sum(count for cost, count in ways[size].items() if cost <= budget)
            assert choices.where_cost("<=", budget / 100).count() == expected


def symbols_of(part):
    return [part.name] * bool(part.name) + [n for child in part.children for n in symbols_of(child)]


def test_structure(rng):
    names = [f"x{n}" for n in range(12)]
    u = vsop.Universe()
    u.symbols(rng.sample(names, 12))
    parts = [
        u.from_sets(rng.sample(names[n : n + 4], rng.randint(1, 3)) for _ in range(4))
        for n in (0, 4)
    ]
    value = u.product([*parts, u.term(names[8:]).choose(2)]).unweighted()
    f = as_dict(value)
    assert as_dict(value.sym_grp()) == oracle.symmetric_classes(f)
    pairs = [pair[::way] for pair in combinations(value.support(), 2) for way in (1, -1)]
    implied = {(p, q) for p, q in pairs if all(q in term for term in f if p in term)}
    assert {(p, q) for p, qs in vsop.implications(value) for q in qs} == implied
    replaceable = {pair for pair in pairs if oracle.can_replace(f, *pair)}
    assert {(p, q) for p, qs in vsop.coimplications(value) for q in qs} == replaceable
    factors = [frozenset(symbols_of(part)) for part in vsop.decompose(value).children]
    assert len(factors) >= 3
    assert reduce(oracle.product, [oracle.ones(t & part for t in f) for part in factors]) == f


@pytest.mark.parametrize("count", [31, 33, 62, 63, 200])
def test_each_case_lists_the_terms_of_its_weight(rng, count):
    weights = rng.sample(range(1, 10**6), count)
    weights += [-weight for weight in weights]
    u = vsop.Universe()
    value = u.from_sets({(f"x{n}", side): w for n, w in enumerate(weights) for side in "ab"})
    cases = re.findall(r"^(-?\d+):([^:]*)$", vsop.printed(value, "case"), re.M)
    found = {int(weight): sorted(re.findall(r"x\d+", terms)) for weight, terms in cases}
    assert found == {weight: [f"x{n}"] * 2 for n, weight in enumerate(weights)}
