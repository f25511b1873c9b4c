import itertools
from unittest import mock

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import as_dict, families

from vsop import Universe, VsopError
from vsop.kernel.ops import containment
from vsop.kernel.store.store import COMPILED

NAMES = "abcdef"
orders = st.permutations(NAMES)


def universe(order=NAMES):
    u = Universe()
    u.symbols(list(order))
    return u


@pytest.fixture(scope="module")
def all_families():
    """Every family on three symbols; on two when the kernel is uncompiled, and so is slow."""
    u = universe()
    terms = oracle.power_set("abc" if COMPILED else "ab")
    dicts = [oracle.ones(chosen) for chosen in oracle.power_set(terms)]
    return {frozenset(f): (f, u.from_sets(f)) for f in dicts}


@pytest.mark.parametrize("name", oracle.BINARY)
def test_binary_on_every_pair_of_small_families(name, all_families):
    for (f, x), (g, y) in itertools.product(all_families.values(), repeat=2):
        expected, found = oracle.BINARY[name](f, g), getattr(x, name)(y)
        known = all_families[frozenset(expected)]
        assert found == known[1] if expected == known[0] else as_dict(found) == expected


def test_division_on_every_pair_of_small_families(all_families):
    for (f, x), (g, y) in itertools.product(all_families.values(), repeat=2):
        if g:
            rests = oracle.power_set(oracle.support(f) - oracle.support(g))
            quotient = frozenset(r for r in rests if all(r | t in f for t in g))
            assert x / y == all_families[quotient][1]


@pytest.mark.parametrize("name", oracle.UNARY)
def test_unary_on_every_small_family(name, all_families):
    for f, x in all_families.values():
        assert as_dict(getattr(x, name)()) == oracle.UNARY[name](f)


@given(families(), families(), orders)
def test_operations_on_weighted_families(f, g, order):
    u = universe(order)
    x, y = u.from_sets(f), u.from_sets(g)
    for name, expected in oracle.BINARY.items():
        assert as_dict(getattr(x, name)(y)) == expected(f, g), name
        assert as_dict(getattr(x, name)(x)) == expected(f, f), name
    for name, expected in oracle.UNARY.items():
        assert as_dict(getattr(x, name)()) == expected(f), name
    for relation in oracle.RELATIONS:
        assert as_dict(x.compare(relation, y)) == oracle.compare(f, relation, g)
        assert as_dict(x.compare(relation, x)) == oracle.compare(f, relation, f)


@given(families(), families("abc", max_size=3).filter(bool), families("def"), orders)
def test_division(noise, g, factor, order):
    u = universe(order)
    f = oracle.add(oracle.product(g, factor), noise)
    x, y = u.from_sets(f), u.from_sets(g)
    assert as_dict(x / y) == oracle.quotient(f, g, order)
    assert as_dict(x % y) == oracle.remainder(f, g, order)


@given(
    families(), st.lists(families(weights=st.integers(1, 2), max_size=2).filter(bool), max_size=4)
)
def test_a_run_of_remainders(f, divisors):
    u = universe()
    found = u.from_sets(f).remainder(*map(u.from_sets, divisors))
    for g in divisors:
        f = oracle.remainder(f, g, NAMES)
    assert as_dict(found) == f


@given(families(), families(), families())
def test_select_and_many_operands(c, f, g):
    u = universe()
    values = [u.from_sets(d) for d in (c, f, g)]
    chosen = oracle.keep(f, lambda t: t in c) | oracle.keep(g, lambda t: t not in c)
    assert as_dict(values[0].select(*values[1:])) == chosen
    assert as_dict(u.sum(values)) == oracle.add(oracle.add(c, f), g)
    assert as_dict(u.product(values)) == oracle.product(oracle.product(c, f), g)


@given(families(), families())
def test_exclusive_groups(f, g):
    u = Universe()
    groups = ["abc", "ef"]
    u.declare_group(None, "a b c")
    u.declare("d")
    u.declare_group("column", ["e", "f"])
    x, y = u.from_sets(f), u.from_sets(g)
    assert as_dict(x * y) == oracle.product(f, g, groups)
    assert as_dict(x.join(y)) == oracle.BINARY["join"](f, g)
    assert as_dict(x.set("b")) == oracle.total((t - set("ac") | {"b"}, w) for t, w in f.items())
    if g:
        assert as_dict(x % y) == oracle.remainder(f, g, NAMES, groups)


@given(families(), st.integers(-1, 7) | st.sampled_from(oracle.EDGE_WEIGHTS), orders)
def test_filters_and_measures(f, k, order):
    x = universe(order).from_sets(f)
    for relation, holds in oracle.RELATIONS.items():
        assert as_dict(x.where_weight(relation, k)) == {t: w for t, w in f.items() if holds(w, k)}
        assert as_dict(x.where_size(relation, k)) == {
            t: w for t, w in f.items() if holds(len(t), k)
        }
    subsets = oracle.power_set(oracle.support(f))
    assert as_dict(x.choose(k)) == oracle.ones(t for t in subsets if len(t) == k)
    assert (x.count(), x.total_val()) == (len(f), sum(f.values()))
    assert (x.min_val(), x.max_val()) == (min(f.values(), default=0), max(f.values(), default=0))
    assert list(x) == oracle.print_order(f, order)
    assert all(x[t] == f.get(t, 0) for t in oracle.power_set(NAMES))


@given(families(), st.sampled_from(NAMES))
def test_one_symbol(f, name):
    x = universe().from_sets(f)
    assert as_dict(x.onset(name)) == oracle.keep(f, lambda t: name in t)
    assert as_dict(x.offset(name)) == oracle.keep(f, lambda t: name not in t)
    assert as_dict(x.change(name)) == {t ^ {name}: w for t, w in f.items()}


@given(families(max_size=4))
def test_digits_add_up_in_base_minus_two(f):
    digits = [as_dict(digit) for digit in universe().from_sets(f).digits()]
    assert all(set(digit.values()) <= {1} for digit in digits)
    assert oracle.total((t, (-2) ** i) for i, digit in enumerate(digits) for t in digit) == f
    assert digits[-1] or not f


def test_division_by_zero():
    a = Universe().symbol("a")
    for divide in (lambda: a / 0, lambda: a % (a - a)):
        with pytest.raises(VsopError, match="division by zero"):
            divide()


@given(families(max_size=20), families(max_size=20), orders)
def test_containment_by_listing(f, g, order):
    u = universe(order)
    x, y = u.from_sets(f), u.from_sets(g)
    with mock.patch.object(containment, "LONG_CHAIN", 0):
        assert as_dict(x.permit(y)) == oracle.BINARY["permit"](f, g)
        assert as_dict(x.non_sub(y)) == oracle.BINARY["non_sub"](f, g)
        assert as_dict(x.maximal()) == oracle.UNARY["maximal"](f)
