from collections import Counter
from fractions import Fraction
from math import inf

import mining_oracle
import pytest
from oracle import as_dict, power_set
from shapes import baskets, records, scaled, shuffled_universe

from vsop import Value, rules
from vsop.kernel.mining import rule_measures
from vsop.kernel.mining.supports import free_sets, with_supports
from vsop.mining import rule_patterns


def database(rng, shape, count):
    """Cut to at most six items a row, so that brute force can list the subsets."""
    rows = Counter()
    for term, weight in shape(rng, scaled(count)).items():
        rows[frozenset(sorted(term)[:6])] += weight
    return rows


def exact_measures(counts, left, right):
    """As the manual defines them."""
    a, b, s = (
        Fraction(counts[items], counts[frozenset()]) for items in (left, right, left | right)
    )
    c = s / a
    return {
        "support": s,
        "confidence": c,
        "lift": c / b,
        "leverage": s - a * b,
        "conviction": (1 - b) / (1 - c) if c < 1 else inf,
        "zhangs_metric": (s - a * b) / (max(s * (1 - a), a * (b - s)) or 1),
        "jaccard": s / (a + b - s),
        "certainty": (c - b) / (1 - b) if b < 1 else 0,
        "kulczynski": (s / a + s / b) / 2,
        "if_support": a,
        "then_support": b,
    }


def rounded(number):
    return float(number) if abs(number) < 2**1024 else inf if number > 0 else -inf


def sides(table):
    return [(frozenset(row[0]), frozenset(row[1])) for row in table.rows]


@pytest.mark.parametrize("by", rule_measures.MEASURES)
@pytest.mark.parametrize("wide", [False, True])
def test_rules_come_in_the_exact_order_of_their_measure(rng, by, wide):
    weights = [1, 2, 3, 2**60 + 1, 2**1100, 2**1100 + 1] if wide else [1, 1, 2, 7]
    names = [f"i{n}" for n in range(9)]
    rows = {frozenset(rng.sample(names, rng.randint(1, 4))): rng.choice(weights) for _ in range(12)}
    value = shuffled_universe(rng, rows).from_sets(rows)
    confidence, counts = Fraction(rng.randint(0, 3), 5), mining_oracle.supports(rows)
    table = rules(value, 1, confidence, by=by, measures=by)
    expected = mining_oracle.rules(rows, 1, confidence)
    assert len(table) == len(expected)
    assert dict(zip(sides(table), (row.count for row in table), strict=True)) == expected
    exact = [exact_measures(counts, *rule) for rule in sides(table)]
    keys = [(measures[by], measures["confidence"], measures["support"]) for measures in exact]
    assert keys == sorted(keys, reverse=True)
    assert [row[by] for row in table] == [rounded(key[0]) for key in keys]
    for top in (0, 1, 7, 10**30):
        assert rules(value, 1, confidence, by=by, measures=by, top=top).rows == table.rows[:top]


@pytest.mark.parametrize("threshold", [None, "MOST_SEEDS", "MOST_COUNTED", "MOST_CELLS_PER_NODE"])
@pytest.mark.parametrize("shape", [baskets, records])
def test_a_question_gets_just_its_rules(rng, monkeypatch, shape, threshold):
    if threshold:
        monkeypatch.setattr(rule_patterns, threshold, 0)
    rows = database(rng, shape, 150)
    rows = Counter({term | {"always"}: weight for term, weight in rows.items()})
    value = shuffled_universe(rng, rows).from_sets(rows)
    counts = mining_oracle.supports(rows)
    least, confidence = 2 + scaled(24) // 6, Fraction(rng.randint(1, 3), 5)
    whole = rules(value, least, confidence)
    assert set(sides(whole)) == set(mining_oracle.rules(rows, least, confidence))
    common = [name for name, _ in Counter(n for t in rows for n in sorted(t)).most_common(9)]

    def sureness(left, right):
        return Fraction(counts[left | right], counts[left])

    for _ in range(12):
        given, then = (rng.choice([None, rng.sample(common, rng.randint(1, 4))]) for _ in "ab")
        containing = rng.sample(common, rng.choice([0, 0, 1, 2]))
        fewest, most = rng.choice([(0, None), (3, None), (0, 2), (2, 3), (3, 4)])
        general, top = rng.random() < 0.5, rng.choice([None, 3])
        expected = [
            row
            for row, (left, right) in zip(whole.rows, sides(whole), strict=True)
            if (given is None or not left.isdisjoint(given))
            and (then is None or right <= set(then))
            and set(containing) <= left | right
            and fewest <= len(left | right) <= (most or inf)
            and not (
                general
                and any(
                    sureness(part, right) >= sureness(left, right)
                    for part in power_set(left)
                    if part and part != left
                )
            )
        ]
        question = {"given": given, "then": then, "containing": containing, "nonredundant": general}
        found = rules(value, least, confidence, min_size=fewest, max_size=most, top=top, **question)
        assert found.rows == expected[:top]


@pytest.mark.parametrize("shape", [baskets, records])
def test_supports_of_given_sets_and_free_sets(rng, shape):
    rows, sets = database(rng, shape, 500), database(rng, shape, 200)
    universe = shuffled_universe(rng, rows, sets)
    value, family = universe.from_sets(rows), universe.from_sets(sets).frequent(1)
    counts = mining_oracle.supports(rows)
    counted = Value(universe, universe.manager.apply(with_supports, family.root, value.root))
    assert as_dict(counted) == {items: counts[items] for items in family if counts[items]}
    patterns = value.frequent(1)
    assert as_dict(Value(universe, universe.manager.apply(free_sets, patterns.root))) == {
        items: count
        for items, count in counts.items()
        if all(counts[items - {name}] != count for name in items)
    }
