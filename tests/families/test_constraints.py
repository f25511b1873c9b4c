"""`sum(W)`, places, weighted draws, `probability` and `load cnf`, as users call them."""

import math
from collections import Counter
from fractions import Fraction
from itertools import islice, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import RELATIONS, as_dict, families

import vsop
from vsop import Calculator, Universe, VsopError

NAMES = "abcdef"
WEIGHTS = st.dictionaries(st.sampled_from(NAMES), st.integers(-4, 4) | st.just(2**70))


def made(f):
    universe = Universe()
    universe.symbols(list(NAMES))
    return universe.from_sets(f)


@given(families(NAMES), WEIGHTS, st.sampled_from(list(RELATIONS)), st.integers(-9, 9))
def test_sums_bound_and_rank(f, weights, relation, halves):
    value = made(f)
    w = value.universe.from_sets({(name,): weight for name, weight in weights.items()})
    sums = {term: sum(weights.get(name, 0) for name in term) for term in f}
    expected = {term: f[term] for term in f if RELATIONS[relation](2 * sums[term], halves)}
    assert as_dict(value.where_sum(w, relation, halves / 2)) == expected
    assert [term.score for term in vsop.ranked(value, w)] == sorted(sums.values(), reverse=True)


@given(families(NAMES), st.lists(st.integers(0, 10), min_size=6, max_size=6))
def test_probability_by_costs(f, tenths):
    value = made(f)
    chances = {name: Fraction(tenth, 10) for name, tenth in zip(NAMES, tenths, strict=True)}
    for name, chance in chances.items():
        value.universe.set_cost(name, float(chance))
    for over in (None, list(NAMES)):
        drawn = over or value.support()
        terms = (math.prod(chances[n] if n in t else 1 - chances[n] for n in drawn) for t in f)
        assert vsop.probability(value, over=over) == pytest.approx(
            float(sum(terms)), rel=1e-14, abs=0
        )


def test_draws_by_weight_follow_the_weights_that_are_left():
    weights = {"a": 1, "b": 3, "c": 6}
    value = made({(name,): weight for name, weight in weights.items()})
    draws = (islice(vsop.shuffled(value, seed, by="weight"), 2) for seed in range(2000))
    seen = Counter(tuple(items[0] for items, _ in pair) for pair in draws)
    for first, second in permutations(weights, 2):
        expected = 2000 * weights[first] / 10 * weights[second] / (10 - weights[first])
        assert abs(seen[first, second] - expected) < 4 * math.sqrt(expected)


def test_places_follow_a_new_order():
    value = made({("a",): 1, ("b",): 2})
    assert value.rank("a") == 1
    vsop.reorder(value.universe, "b")
    assert (value.rank("a"), str(value.nth(1))) == (2, "b")


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        ("(a + b + c).Subsets where sum(a + b + c) == 1", "a + b + c"),
        ("R = best from (a + b + c).Choose(2) by sum(3 a + 5 b) lowest; R", "a c"),
        ("F = 3 a + 2 b + 7; F.Nth(2); F.Rank(1); F.Weight(b); F.Weight(a b)", "b 3 2 0"),
        ("sizes 5 a b - a c + 1", "size count 0 1 2 2"),
        ("probability a b each 0.001%", "probability 0.0000000001"),
        ("F = a + b; probability a each 0.25 over F", "probability 0.1875"),
        ("R = sample from 1000000 a + b by weight seed 1; R", "1000000 a"),
    ],
)
def test_in_the_language(script, printed):
    assert Calculator().run(script).split() == printed.split()


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("F where sum(a b) < 1", "this has a b"),
        ("best from F by sum(a + 1)", "this has a constant"),
        ("F.Nth(0)", "no term at place 0 .*from 1 to 2"),
        ("F.Nth(3)", "no term at place 3"),
        ("F.Rank(a b)", "lacks the term a b"),
        ("F.Rank(F)", "expected one term"),
        ("sample from a - b by weight", "negative weight"),
        ("probability F each 2", "between 0 and 1"),
        ("set_cost a to 3; probability F", "the chance of a is 3"),
        ("probability F over a", "over leaves out b"),
    ],
)
def test_errors(script, problem):
    with pytest.raises(VsopError, match=problem):
        Calculator().run(f"F = a + b\n{script}")


@pytest.mark.parametrize(
    ("content", "models"),
    [
        ("c x\r\np cnf 3  2\r\n1 -2 0 2\r\n0\r\n%\r\n0\r\n", "x1 x2 x3 + x1 x2"),
        ("p cnf 2 1\n-1 -2", "x1 + x2 + 1"),
        ("1 0\n-2 0\n", "x1"),
        ("p cnf 1 0\n", "x1 + 1"),
        ("p cnf 0 0\n", "1"),
        ("p cnf 1 1\n0\n", "0"),
    ],
)
def test_dimacs_files(tmp_path, content, models):
    (tmp_path / "f.cnf").write_bytes(content.encode())
    assert str(vsop.load_cnf(tmp_path / "f.cnf")) == models


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "no DIMACS formula"),
        ("1 2\n3 4\n", "no DIMACS formula"),
        ("p cnf 2 1\n1 x 0\n", 'line 2 of .* has "x"'),
        ("p cnf 2 1\n1 -3 0\n", "line 2 of .* has -3"),
        ("p cnf 2 3\n1 0\n", "announces 3 clauses, but has 1"),
        ("p cnf 99999999999 0\n", "more variables than the limit"),
    ],
)
def test_damaged_dimacs_files(tmp_path, content, problem):
    (tmp_path / "f.cnf").write_text(content)
    with pytest.raises(VsopError, match=problem):
        vsop.load_cnf(tmp_path / "f.cnf")
