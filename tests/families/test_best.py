from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import as_dict, families, print_order

from vsop import Calculator, Universe, VsopError, best, ranked, sample, shuffled

NAMES = "abcdef"
EIGHTHS = st.integers(-20, 20).map(lambda n: n / 8)
COSTS = st.sampled_from(["0", "1", "1.1", "2.2", "3.3", "-1.1", "1e40", "1e-30", str(2**62 - 1)])


def made(f):
    universe = Universe()
    universe.symbols(list(NAMES))
    return universe.from_sets(f)


def expected(f, score, lowest, last_first):
    terms = print_order(f, NAMES)[:: -1 if last_first else 1]
    return [(t, f[t], score(t)) for t in sorted(terms, key=score, reverse=not lowest)]


def listed(*arguments, **options):
    return [(frozenset(t), w, Fraction(s)) for t, w, s in ranked(*arguments, **options)]


@given(families(max_size=40), st.lists(COSTS, min_size=6, max_size=6), st.booleans(), st.booleans())
def test_ranking_is_sorting(f, costs, lowest, last_first):
    value = made(f)
    for name, cost in zip(NAMES, costs, strict=True):
        value.universe.set_cost(name, cost)
    exact = dict(zip(NAMES, map(Fraction, costs), strict=True))
    scores = {"weight": f.get, "size": len, "cost": lambda t: sum(exact[x] for x in t)}
    for by, score in scores.items():
        found = listed(value, by, lowest=lowest, last_first=last_first)
        assert found == expected(f, score, lowest, last_first)


@given(families(max_size=30), st.dictionaries(st.sampled_from(NAMES), EIGHTHS))
def test_float_scores(f, scores):
    right = expected(f, lambda t: sum(Fraction(scores.get(x, 0)) for x in t), False, False)
    assert listed(made(f), scores) == [(t, w, float(score)) for t, w, score in right]


def test_a_huge_penalty_does_not_hide_small_scores():
    value = made({("a",): 1, ("b",): 1, ("c",): 1, ("d",): 1})
    table = best(value, 4, {"a": -1e30, "b": 1e-9, "c": 3e-9, "d": 2e-9})
    assert [row.items[0] for row in table] == ["c", "d", "b", "a"]


@pytest.mark.parametrize("step", [1, -1, 37])
def test_long_chains_are_ranked_whole(step):
    weights = {(f"x{i}",): 1 + i * step % 301 // 2 for i in range(300)}
    found = [(term.items, term.weight) for term in ranked(Universe().from_sets(weights))]
    assert found == sorted(weights.items(), key=lambda pair: -pair[1])


def test_best_of_a_family_too_large_to_list():
    universe = Universe()
    family = universe.sum(
        universe.symbol(f"x{i}", Decimal(i) / 10) for i in range(1, 101)
    ).subsets()
    table = best(family, 5, "cost", lowest=True)
    assert [row.items for row in table] == [(), ("x1",), ("x2",), ("x1", "x2"), ("x3",)]
    assert best(family, 2, "cost")[1].score == Decimal("504.9")
    with pytest.raises(VsopError, match="limit"):
        best(family, 10**30)


def test_bad_scores_are_refused():
    value = made({("a",): 1})
    for by in ("price", {"a": float("nan")}, {"a": "1"}):
        with pytest.raises(VsopError):
            best(value, 1, by)


@given(families(max_size=30), st.integers(0, 99))
def test_shuffling_gives_each_term_once(f, seed):
    terms = [(frozenset(items), weight) for items, weight in shuffled(made(f), seed)]
    assert len(terms) == len(f)
    assert dict(terms) == f
    assert as_dict(sample(made(f), 3, seed).value) == dict(terms[:3])


def test_samples_are_uniform_whatever_the_weights():
    value = made({(): 1, ("a",): 900, ("a", "b"): -1, ("a", "b", "c"): 1})
    pairs = Counter(tuple(islice(shuffled(value, seed), 2)) for seed in range(2400))
    assert len(pairs) == 12
    assert sum((n - 200) ** 2 / 200 for n in pairs.values()) < 31.3  # chi-squared at 0.1%


def test_samples_past_64_bits_use_every_symbol_evenly():
    universe = Universe()
    family = universe.sum(universe.symbols(f"x{i}" for i in range(200))).subsets()
    table = sample(family, 400, seed=5)
    counts = Counter(name for row in table for name in row.items)
    assert len(counts) == 200
    assert all(150 < count < 250 for count in counts.values())
    assert table.rows == sample(family, 400, seed=5).rows != sample(family, 400, seed=6).rows


@pytest.mark.parametrize("command", ["best", "sample"])
@pytest.mark.parametrize("value", ["0", "1", "a + 1", "2 a b - 3 c"])
def test_the_empty_term_is_a_term_like_any_other(command, value):
    assert Calculator().run(f"R = {command} 5 from {value}\nprint R") == f" {value}\n"


def test_the_clauses_of_best():
    script = "symbol a(3) b(1) c(1)\nF = 5 a + 2 b c + b\n"
    for clauses, answer in [("", "5 a"), ("by size", "2 b c"), ("by cost lowest", "b")]:
        assert Calculator().run(f"{script}R = best from F {clauses}\nprint R") == f" {answer}\n"
    with pytest.raises(VsopError, match="not both"):
        Calculator().run(f'{script}best 1 from F by cost for "1"')
