import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import as_dict, families

from vsop import (
    Universe,
    VsopError,
    coimplications,
    decompose,
    density,
    implications,
    probability,
    substitute,
)

NAMES = "abcdef"


def universe(order=NAMES):
    u = Universe()
    u.symbols(list(order))
    return u


def structured(rng, names):
    """A family that has products, sums and symmetric symbols in it."""
    if len(names) == 1 or (len(names) < 5 and rng.random() < 0.4):
        terms = oracle.power_set(names)
        if rng.random() < 0.5:
            return oracle.ones(rng.sample(terms, rng.randint(1, len(terms))))
        prices = {name: rng.randint(1, 3) for name in names}
        return oracle.ones(t for t in terms if 0 < sum(map(prices.get, t)) <= 3)
    cut = rng.randint(1, len(names) - 1)
    combine = rng.choice([oracle.product, oracle.add])
    return combine(structured(rng, names[:cut]), structured(rng, names[cut:]))


@pytest.fixture(scope="module")
def cases():
    """Every family on three symbols, and generated ones on eight, declared at either end."""
    small = universe("abc")
    found = [(small, oracle.ones(chosen)) for chosen in oracle.power_set(oracle.power_set("abc"))]
    rng = random.Random(1)
    for _ in range(200):
        u = Universe()
        for name in rng.sample("abcdefgh", 8):
            u.declare(name, top=rng.random() < 0.5)
        found.append((u, structured(rng, list("abcdefgh"))))
    return [(f, u.from_sets(f)) for u, f in found]


def test_symmetry_and_implications(cases):
    for f, value in cases:
        used = value.support()
        assert as_dict(value.sym_grp()) == oracle.symmetric_classes(f)
        assert list(implications(value)) == [
            (p, [q for q in used if q != p and all(q in t for t in f if p in t)]) for p in used
        ]
        assert list(coimplications(value)) == [
            (p, [q for q in used if q != p and oracle.can_replace(f, p, q)]) for p in used
        ]


def names_of(part):
    return frozenset([part.name] if part.name else []).union(*map(names_of, part.children))


def splits(terms):
    """Whether some division of the symbols makes the terms a product, and a sum."""
    used = oracle.support(terms)
    sides = [side for side in oracle.power_set(used) if side and side != used]
    return (
        any(len({t & s for t in terms}) * len({t - s for t in terms}) == len(terms) for s in sides),
        any(all(t <= s or not t & s for t in terms) for s in sides),
    )


def check(part, terms):
    """The part stands for these terms, and is split as far as they can be."""
    own = [names_of(child) for child in part.children]
    assert sum(map(len, own)) == len(oracle.support(terms)) or not own
    if part.kind == "AND":
        factors = [{t & names for t in terms} for names in own]
        assert math.prod(map(len, factors)) == len(terms)
    elif part.kind == "OR":
        assert not splits(terms)[0]
        factors = [{t for t in terms if t <= names} for names in own]
        assert set().union(*factors) == terms
        for child, factor in zip(part.children, factors, strict=True):
            if child.kind != "1" and not splits(factor)[0]:
                factor.discard(frozenset())
        assert set().union(*factors) == terms
    elif part.kind == "OTHER":
        assert splits(terms) == (False, False)
        return
    else:
        assert terms == ({names_of(part)} if part.kind != "0" else set())
        return
    for child, factor in zip(part.children, factors, strict=True):
        assert child.kind != part.kind
        check(child, factor)


def test_decomposition(cases):
    for f, value in cases:
        check(decompose(value), set(f))


def test_thousands_of_symbols():
    u = Universe()
    x = u.symbols(f"x{i}" for i in range(3000))
    assert u.power_set().symmetric_classes() == [tuple(u.order)]
    assert [part.kind for part in decompose(u.power_set()).children] == ["OR"] * 3000
    pairs = u.sum(a * b for a, b in zip(x[::2], x[1::2], strict=True))
    assert pairs.sym_grp() == pairs
    assert dict(implications(pairs)) == dict(coimplications(pairs))
    assert dict(implications(pairs))["x2999"] == ["x2998"]
    assert not u.sum(a * b for a, b in itertools.pairwise(x)).sym_grp()


def test_a_tree_deeper_than_python_may_recurse():
    u = Universe()
    nested = u.value(1)
    for symbol in reversed(u.symbols(f"x{i}" for i in range(600))):
        nested = 1 + symbol * nested
    part, depth = decompose(nested), 0
    while part.children:
        part, depth = max(part.children, key=lambda child: len(child.children)), depth + 1
    assert depth == 1199


@settings(max_examples=50)
@given(families(), st.lists(st.decimals(-9, 9, places=2), min_size=6, max_size=6))
def test_substitution_is_exact(f, numbers):
    u = universe()
    points = dict(zip(NAMES, numbers, strict=True))
    expected = sum(w * math.prod(Fraction(points[name]) for name in t) for t, w in f.items())
    assert substitute(u.from_sets(f), points) == expected
    assert substitute(u.from_sets(f)) == sum(Fraction(w, 2 ** len(t)) for t, w in f.items())
    assert density(u.from_sets(f)) == Fraction(len(f), 64)


@settings(max_examples=50)
@given(families(), st.lists(st.sampled_from([0, 1, 0.5, 0.1, 0.999]), min_size=6, max_size=6))
def test_probability(f, numbers):
    chances = dict(zip(NAMES, numbers, strict=True))
    expected = sum(math.prod(p if n in t else 1 - p for n, p in chances.items()) for t in f)
    assert probability(universe().from_sets(f), chances) == pytest.approx(expected, 1e-12, 0)


def test_probability_where_floats_would_overflow():
    u = Universe()
    u.symbols(f"x{i}" for i in range(2000))
    assert probability(u.power_set(), dict.fromkeys(u.order, Decimal("0.9"))) == 1


@pytest.mark.parametrize(
    ("chances", "words"),
    [
        ({}, "a has no chance"),
        ({"a": 1.5}, "not between 0 and 1"),
        ({"a": math.nan}, "not between 0 and 1"),
        ({"a": 1, "z": 0}, "there is no symbol z"),
    ],
)
def test_bad_chances(chances, words):
    with pytest.raises(VsopError, match=words):
        probability(universe().symbol("a"), chances)


@settings(max_examples=50)
@given(families(), st.permutations(NAMES), st.integers(0, 3), st.integers(0, 3))
def test_operations_over_all_declared_symbols(f, order, add, delete):
    value = universe(order).from_sets(f)
    everything = oracle.power_set(NAMES)
    assert as_dict(~value) == oracle.ones(s for s in everything if s not in f)
    assert as_dict(value.flip_all()) == oracle.ones(frozenset(NAMES) - t for t in f)
    assert as_dict(value.neighbours(add, delete)) == oracle.ones(
        s for s in everything for t in f if (len(s - t), len(t - s)) == (add, delete)
    )
