import math
from collections import Counter
from fractions import Fraction

import pytest
from contrast_oracle import Classes, fisher
from oracle import power_set
from shapes import baskets, records, scaled, shuffled_universe

from vsop import MemoryLimitError, Universe, contrast
from vsop.kernel.mining import fisher as fisher_module
from vsop.kernel.mining import record_table, tarone
from vsop.kernel.mining.contrast_sets import find_contrasts


def labelled(rng, shape, count):
    """Two classes, where some items and pairs matter and one item is the twin of another."""
    terms = [term for term in shape(rng, count).elements() if len(term) < 14]
    names = Counter(name for term in terms for name in sorted(term))
    common = [name for name, _ in names.most_common(14)]
    effects = {frozenset(rng.sample(common, size)): rng.uniform(2, 6) for size in (1, 1, 2, 2, 3)}
    twin = min(next(iter(effects)))
    classes = Counter({frozenset(): 1}), Counter({frozenset(): 1})
    for term in terms:
        odds = math.exp(sum(effect for items, effect in effects.items() if items <= term) - 3)
        term |= {"twin"} if twin in term else set()
        classes[rng.random() > odds / (1 + odds)][term] += rng.choice([1, 1, 1, 2, 5])
    return classes


def search(rng, classes, least, sizes, top, by, alpha, gain=1):
    universe = shuffled_universe(rng, *classes)
    diagram = universe.flatten([universe.from_sets(terms) for terms in classes])
    found, tests = universe.manager.query(
        find_contrasts, diagram, least, sizes, top, by, alpha, gain
    )
    return [(frozenset(universe.names[n] for n in row[0]), *row[1:4]) for row in found], tests


def key(oracle, by):
    def of(items):
        measures = oracle.measures(items)
        tie_break = measures["growth" if by == "wracc" else "wracc"]
        return -oracle.p(items) if by == "p" else measures[by], tie_break, -len(items)

    return of


@pytest.fixture(params=["shipped", "forced"])
def paths(request, monkeypatch):
    if request.param == "forced":
        monkeypatch.setattr(record_table, "SCANNED_PER_ROW", 0)
        monkeypatch.setattr(fisher_module, "MOST_REMEMBERED", 3)


@pytest.mark.parametrize("by", ["wracc", "growth", "p"])
@pytest.mark.parametrize("shape", [baskets, records])
def test_the_findings_are_those_of_brute_force(rng, paths, shape, by):
    classes = labelled(rng, shape, scaled(250))
    size, least, alpha = (
        rng.randint(2, 3),
        rng.choice([1, 1, 12]),
        Fraction(rng.choice([1, 5, 30]), 100),
    )
    oracle = Classes(*classes, size)
    least = min(least, oracle.all_wanted)
    found, tests = search(rng, classes, least, (1, size), 10**6, by, float(alpha))
    assert tests == oracle.tests(alpha, least)
    expected = oracle.findings(least, alpha / tests)
    assert {row[0] for row in found} <= set(expected)
    shortest = {oracle.cover(items): items for items in sorted(expected, key=len, reverse=True)}
    assert {oracle.cover(row[0]) for row in found} == set(shortest)
    order = key(oracle, by)
    assert [order(row[0]) for row in found] == sorted(map(order, shortest.values()), reverse=True)
    for items, wanted, others, p in found:
        assert (wanted, others) == oracle.counts(items)
        assert p == pytest.approx(oracle.p(items), rel=1e-9, abs=1e-300)
    first, _ = search(rng, classes, least, (1, size), 2, by, float(alpha))
    assert [order(row[0]) for row in first] == [order(row[0]) for row in found[:2]]


@pytest.mark.parametrize("by", ["wracc", "growth", "p"])
@pytest.mark.parametrize("shape", [baskets, records])
def test_pruning_keeps_the_best_of_all_sets(rng, paths, shape, by):
    classes = labelled(rng, shape, scaled(80))
    sizes, least, top = (
        (rng.randint(0, 2), rng.randint(2, 4)),
        rng.choice([1, 4]),
        rng.choice([1, 20]),
    )
    oracle = Classes(*classes, sizes[1])
    found, _ = search(rng, classes, least, sizes, top, by, None)
    order = key(oracle, by)
    expected = sorted((order(s) for s in oracle.sets(least) if len(s) >= sizes[0]), reverse=True)
    assert [order(row[0]) for row in found] == expected[:top]
    assert len({row[0] for row in found}) == len(found)


def test_a_long_set_must_beat_every_subset(rng):
    sizes = set()
    for _ in range(12):
        terms = sorted(power_set("abcde"), key=sorted)
        classes = [{term: rng.choice([1, 2, 40]) for term in terms} for _ in "ab"]
        oracle, alpha = Classes(*classes, 5), Fraction(1, 20)
        gain = rng.choice([1, Fraction(6, 5), 2])
        found, tests = search(rng, classes, 1, (1, 5), 99, "wracc", float(alpha), float(gain))
        assert {row[0] for row in found} == set(oracle.findings(1, alpha / tests, gain))
        sizes |= {len(row[0]) for row in found}
    assert max(sizes) >= 3


def test_tiny_classes_meet_the_level_exactly(rng):
    for _ in range(scaled(300)):
        classes = [
            Counter(
                frozenset(rng.sample(names, rng.randint(0, 2))) for _ in range(rng.randint(1, 9))
            )
            for names in ("abc", "cde")
        ]
        alpha = Fraction(1, rng.choice([3, 10, 20]))
        oracle = Classes(*classes, 2)
        found, tests = search(rng, classes, 1, (1, 2), 99, "p", float(alpha))
        assert tests == oracle.tests(alpha, 1)
        expected = oracle.findings(1, alpha / tests)
        assert {oracle.cover(row[0]) for row in found} == set(map(oracle.cover, expected))


@pytest.mark.parametrize(("threshold", "forced"), [("MOST_WORK", 500), ("MOST_RISE", 1)])
def test_a_count_that_is_cut_short_is_only_stricter(rng, monkeypatch, threshold, forced):
    classes = labelled(rng, records, scaled(200))
    oracle, alpha = Classes(*classes, 3), Fraction(1, 20)
    monkeypatch.setattr(tarone, threshold, forced)
    found, tests = search(rng, classes, 1, (1, 3), 99, "wracc", float(alpha))
    assert tests >= oracle.tests(alpha, 1)
    expected = oracle.findings(1, alpha / tests)
    assert {oracle.cover(row[0]) for row in found} == set(map(oracle.cover, expected))


def test_fishers_test_on_both_sides_of_the_mean(rng):
    test = fisher_module.FisherTest(400)
    for _ in range(300):
        counts = [rng.choice([0, 1, rng.randrange(100)]) for _ in range(4)]
        assert math.exp(test.log_p(*counts)) == pytest.approx(fisher(*counts), rel=1e-9, abs=0)


@pytest.mark.large
def test_the_memory_limit_holds(rng):
    names = [f"i{n}" for n in range(90)]
    universe = Universe(max_memory=1 << 20)
    wanted, others = (universe.from_sets(rng.sample(names, 45) for _ in range(90)) for _ in "ab")
    with pytest.raises(MemoryLimitError, match="lower size"):
        contrast(wanted * 50, others * 50, max_size=5)
    with pytest.raises(MemoryLimitError, match="records"):
        contrast(universe.term(names[:20]).subsets(), others)
