"""The walk, the listing and the bitmap index, each forced down every path, against a scan."""

from collections import Counter

import pytest
from near_oracle import scan
from oracle import as_dict

from vsop import Universe, VsopError, build_index, recommend
from vsop.kernel.near import bitmap_index, term_list, walk
from vsop.recommendation import neighbours

SIZES = [300, pytest.param(10_000, marks=pytest.mark.large)]


def shop(rng, count):
    """Baskets with a few common items and many rare ones, in a shuffled order of symbols."""
    names = [f"i{number}" for number in range(count // 50 + 80)]
    odds = [1 / (rank + 1) for rank in range(len(names))]
    sizes = [0, 1, 2, 4, 4, 4, 5, 5, 9]
    f = Counter(frozenset(rng.choices(names, odds, k=rng.choice(sizes))) for _ in range(count))
    for term in rng.sample(list(f), len(f) // 3):
        f[term] = rng.choice([-2, -1, 2**62, 2**70, -(2**70), rng.randint(1, 1000)])
    universe = Universe()
    universe.symbols(rng.sample(names, len(names)))
    return universe, names, f


def check(rng, universe, names, f, source):
    for record in rng.sample(list(f), 8):
        rare = {
            "min_weight": rng.choice([-1, 2, 500, 2**63]),
            "top": rng.randint(1, 20),
            "keep": rng.sample(names[:8], 2),
            "forbid": rng.sample(names[:8], 2),
            "allow": names[:4] + rng.sample(names, rng.choice([0, 5, 50])),
        }
        options = dict(rng.sample(list(rare.items()), rng.randint(0, 2)))
        options |= {"add": rng.choice([0, 1, 2, 3, 999]), "delete": rng.choice([0, 1, 2, 3, 99])}
        expected = scan(universe.order, record, f, **options)
        table = recommend(universe.term(record), source, **options)
        assert table.rows == expected
        assert as_dict(table.value) == {frozenset(row[3]): row[4] for row in expected}


@pytest.mark.parametrize("count", SIZES)
@pytest.mark.parametrize(("stretch", "uncached"), [(1, 0), (4, 99), (64, 4)])
def test_the_walk(rng, monkeypatch, count, stretch, uncached):
    monkeypatch.setattr(walk, "STRETCH", stretch)
    monkeypatch.setattr(walk, "UNCACHED_ITEMS", uncached)
    monkeypatch.setattr(neighbours, "_FEW_EDITS", stretch)
    monkeypatch.setattr(neighbours, "_index_if_due", lambda *_: None)
    universe, names, f = shop(rng, count)
    source = universe.from_sets(f)
    check(rng, universe, names, f, source)


@pytest.mark.parametrize("count", SIZES)
@pytest.mark.parametrize(("block", "common"), [(1, 0), (3, 1e9), (64, 0.5)])
def test_the_index(rng, monkeypatch, count, block, common):
    monkeypatch.setattr(bitmap_index, "BLOCK_WORDS", block)
    monkeypatch.setattr(bitmap_index, "COMMON_FROM", common)
    monkeypatch.setattr(neighbours, "_FEW_ALLOWED", -1)
    universe, names, f = shop(rng, count)
    source = universe.from_sets(f)
    assert build_index(source)
    check(rng, universe, names, f, source)


@pytest.mark.parametrize("place", [0, 31, 32, 62, 63, 64, 127])
def test_an_answer_alone_in_any_bit_of_a_word(place):
    universe = Universe()
    pairs = [(f"a{number}", f"b{number}") for number in range(130)]
    source = universe.from_sets(pairs)
    assert build_index(source)
    assert [row.result for row in recommend(universe.term(pairs[place][0]), source)] == [
        pairs[place]
    ]


def test_a_listing_stops_at_its_room(monkeypatch):
    monkeypatch.setattr(term_list, "MOST_SYMBOLS", 5)
    universe = Universe()
    source = universe.from_sets([["a", "b", "c"], ["a", "d", "e"]])
    assert not build_index(source)
    with pytest.raises(VsopError, match="more than 5 items"):
        recommend(universe.term("a"), source, add=2)
