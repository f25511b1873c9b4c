import math
import threading
from collections import Counter

import mining_oracle
import pytest
from oracle import as_dict, ones
from shapes import baskets, records, scaled, shuffled_universe

from vsop import MemoryLimitError, Universe
from vsop.kernel.mining import crew, list_search, mask_search, patterns, projector, transfer

KINDS = ["all", "closed", "maximal"]
ALWAYS = 1 << 24
# Each forces a path.
PATHS = {
    "shipped": {},
    "lists": {(list_search, "MOST_MASKED_ITEMS"): 0, (list_search, "LEAST_REMEMBERED_ITEMS"): 0},
    "few masks": {
        (list_search, "MOST_MASKED_ITEMS"): 5,
        (mask_search, "LEAST_REMEMBERED_ITEMS"): 0,
    },
    "sparse masks": {(list_search, "BITS_PER_MASKED"): ALWAYS, (patterns, "MEMO_PAIRS"): 300},
    "columns": {
        (list_search, "MOST_MASKED_ITEMS"): 2,
        (list_search, "BITS_PER_COLUMNED"): ALWAYS,
        (list_search, "MOST_SCREENED_ROWS"): ALWAYS,
    },
    "counts": {(list_search, "MOST_MASKED_ITEMS"): 2, (list_search, "BITS_PER_COLUMNED"): 0},
    "sifted": {(list_search, "MOST_MASKED_ITEMS"): 7, (patterns, "DENSE"): 0},
    "watched": {(list_search, "MOST_MASKED_ITEMS"): 7, (patterns, "DENSE"): 2},
    "scans": {(list_search, "MOST_MASKED_ITEMS"): 3, (projector, "SCANNED_PER_CELL"): ALWAYS},
    "no scans": {(list_search, "MOST_MASKED_ITEMS"): 3, (projector, "SCANNED_PER_CELL"): 0},
    "threads": {
        (crew, "THREADS"): 3,
        (crew, "CELLS_PER_STEP"): 0.01,
        (transfer, "MOST_WORDS"): 0,
        (mask_search, "MOST_UNSORTED_ROWS"): 0,
    },
    "repeated": {(mask_search, "MOST_UNSORTED_ROWS"): ALWAYS, (patterns, "SORTED_NOT_REPEATED"): 0},
    "grafts": {
        (list_search, "MOST_MASKED_ITEMS"): 4,
        (patterns, "DENSE"): 0,
        (patterns, "SORTED_NOT_COPIED"): 0,
        (patterns, "MEMO_PAIRS"): 0,
    },
    "race": {(patterns, "HEAD_START"): 0, (crew, "CELLS_PER_STEP"): 0.01},
    "diagram": {(patterns, "CELLS_PER_NODE"): 0},
    "diagram at times": {(patterns, "CELLS_PER_NODE"): 2},
}


@pytest.fixture(params=PATHS)
def path(request, monkeypatch):
    monkeypatch.setattr(patterns, "HEAD_START", math.inf)
    for (module, name), value in PATHS[request.param].items():
        monkeypatch.setattr(module, name, value)
    return request.param


def by_row_sets(database, least, max_size=None):
    """Each kind of pattern, level by level, from the set of rows that holds each item."""
    holders = {}
    rows = [term for term, weight in database.items() for _ in range(weight)]
    for row, term in enumerate(rows):
        for item in term:
            holders[item] = holders.get(item, 0) | 1 << row
    found = {kind: {} for kind in KINDS}
    level = {frozenset(): ((1 << len(rows)) - 1, list(holders))} if len(rows) >= least else {}
    while level:
        pattern, (held, items) = level.popitem()
        counts = {item: (held & holders[item]).bit_count() for item in items if item not in pattern}
        items = [item for item, count in counts.items() if count >= least]
        support = found["all"][pattern] = held.bit_count()
        if support not in counts.values():
            found["closed"][pattern] = support
        if not items:
            found["maximal"][pattern] = support
        for item in items if len(pattern) != max_size else ():
            if item > max(pattern, default=""):
                level[pattern | {item}] = (held & holders[item], items)
    return found


def tiny_database(rng):
    names = [f"i{n}" for n in range(rng.randint(0, 10))]
    shares = [rng.choice([0.1, 0.3, 0.5, 0.8, 1]) for _ in names]
    scale = rng.choice([1, 1, 1, 2**55, 2**58, 2**70])
    terms = [
        frozenset(name for name, share in zip(names, shares, strict=True) if rng.random() < share)
        for _ in range(rng.choice([0, 1, 3, 6, 12, 40]))
    ]
    odd = rng.choice([0, 0, 1])
    least = rng.randint(0, 6) * scale + rng.randint(0, 1)
    return {term: rng.randint(1, 3) * scale + odd for term in terms}, least


@pytest.mark.parametrize("kind", KINDS)
def test_tiny_databases_give_the_patterns_of_brute_force(kind, path, rng):
    for _ in range(scaled(36)):
        database, least = tiny_database(rng)
        universe = shuffled_universe(rng, database)
        value = universe.from_sets(database)
        max_size = rng.choice([None, None, rng.randint(0, 6)])
        expected = mining_oracle.frequent(database, least, kind, max_size)
        assert as_dict(value.frequent(least, kind, max_size=max_size)) == expected
        plain = value.frequent(least, kind, counted=False, max_size=max_size)
        assert as_dict(plain) == ones(expected)
        universe.audit()


def shop(rng):
    return baskets(rng, scaled(1200)), max(scaled(18), 7), None


def table(rng):
    return records(rng, scaled(600)), max(scaled(40), 10), None


def invoices(rng):
    """Long rows, in which some items always come together, and some are in every row."""
    bundles = [
        [f"b{n}.{k}" for k in range(rng.choice([1, 1, 2]))] for n in range(max(scaled(150), 50))
    ]
    rows = (
        ["bag", *(item for bundle in bundles if rng.random() < share for item in bundle)]
        for share in rng.choices([0.03, 0.1, 0.25], k=max(scaled(120), 40))
    )
    return Counter(map(frozenset, rows)), max(scaled(7), 4), None


def wide(rng):
    """Far too many patterns, but for the bound on their size."""
    names = [f"w{n}" for n in range(max(scaled(100), 30))]
    rows = (rng.sample(names, len(names) // 2) for _ in range(rng.choice([12, 40])))
    return Counter(map(frozenset, rows)), rng.choice([1, 3, 5]), 2


@pytest.mark.parametrize(
    "shape", [shop, table, *(pytest.param(s, marks=pytest.mark.large) for s in (invoices, wide))]
)
def test_real_shapes_give_the_patterns_of_row_sets(shape, path, rng):
    database, least, max_size = shape(rng)
    if path.startswith("diagram"):
        database = dict(list(database.items())[: 14 if shape is wide else 4 * least])
    max_size = max_size or rng.choice([None, None, 3])
    expected = by_row_sets(database, least, max_size)
    supports = Counter()
    for term, weight in database.items():
        supports.update(dict.fromkeys(term, weight))
    rarest_first = Universe()
    rarest_first.symbols(sorted(sorted(supports), key=supports.get))
    for universe in (shuffled_universe(rng, database), rarest_first):
        value = universe.from_sets(database)
        for kind in KINDS:
            found = value.frequent(least, kind, max_size=max_size)
            assert found == universe.from_sets(expected[kind])
            plain = value.frequent(least, kind, counted=False, max_size=max_size)
            assert plain == universe.from_sets(ones(expected[kind]))
        universe.audit()


@pytest.mark.large
def test_a_few_regular_rows_with_more_patterns_than_a_search_could_visit():
    names = [f"s{n}" for n in range(80)]
    value = Universe().from_sets(set(names) - {name} for name in names)
    assert value.frequent(1, "closed").count() == 2**80 - 1
    assert value.frequent(40, "maximal").count() == math.comb(80, 40)
    assert value.frequent(1)[names[:30]] == 50


@pytest.mark.large
def test_nested_rows(monkeypatch):
    """Each row holds one more item than the last."""
    monkeypatch.setattr(patterns, "CELLS_PER_NODE", ALWAYS)
    monkeypatch.setattr(patterns, "HEAD_START", math.inf)
    names = [f"s{n}" for n in range(150)]
    value = Universe().from_sets(names[:n] for n in range(1, 151))
    assert value.frequent(1, "closed", counted=False) == value
    assert value.frequent(1)[names[5:100]] == 51


@pytest.mark.parametrize("kind", KINDS)
def test_an_interrupt_at_any_point_stops_every_thread(kind, monkeypatch, rng):
    monkeypatch.setattr(crew, "THREADS", 3)
    monkeypatch.setattr(crew, "CELLS_PER_STEP", 1)
    database = records(rng, scaled(600))
    universe = shuffled_universe(rng, database)
    value = universe.from_sets(database)
    expected = value.frequent(scaled(60), kind)
    store, threads = universe.manager.store, threading.active_count()
    store.poll_interval = 200
    polls = allowed = 0

    def poll():
        nonlocal polls
        polls += 1
        if polls > allowed:
            raise KeyboardInterrupt

    store.on_poll = poll
    while True:
        try:
            found = value.frequent(scaled(60), kind)
            break
        except KeyboardInterrupt:
            polls, allowed = 0, 2 * allowed + 1
        assert threading.active_count() == threads
    store.on_poll = None
    assert allowed and found == expected
    universe.audit()


@pytest.mark.large
@pytest.mark.parametrize("threads", [1, 3])
def test_the_memory_limit_holds_in_every_thread(threads, monkeypatch, rng):
    monkeypatch.setattr(crew, "THREADS", threads)
    names = [f"i{n}" for n in range(90)]
    value = Universe(max_memory=4 << 20).from_sets(rng.sample(names, 45) for _ in range(300))
    for kind in KINDS:
        with pytest.raises(MemoryLimitError, match="mining needs more memory"):
            value.frequent(8, kind)
    assert value.frequent(300)[()] == 300


def test_a_system_without_threads(monkeypatch, rng):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(crew, "THREADS", 3)
    monkeypatch.setattr(crew, "CELLS_PER_STEP", 0.01)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    database = records(rng, 40)
    found = Universe().from_sets(database).frequent(8, "closed")
    assert as_dict(found) == by_row_sets(database, 8)["closed"]
