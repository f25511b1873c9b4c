import gc
import random
import signal
import sys
import threading
from array import array
from collections import Counter

import oracle
import pytest
from oracle import as_dict

from vsop import MemoryLimitError, Universe, VsopError
from vsop.kernel.store.store import COMPILED

DEEP = 100_000 if COMPILED else 1_500


def pairs_far_apart(u, count):
    """Factors whose product needs 2**count nodes, since every a is above every b."""
    a, b = (u.symbols([f"{letter}{i}" for i in range(count)]) for letter in "ab")
    return [x + y for x, y in zip(a, b, strict=True)]


def test_no_operation_overflows_the_stack():
    u = Universe()
    names = [f"x{i}" for i in range(DEEP)]
    wide, long = u.from_sets([[name] for name in names]), u.from_sets([names])
    last = u.symbol(names[-1])
    assert (wide + wide).total_val() == 2 * DEEP
    assert (wide * last).count() == DEEP
    assert (long / last * last, long % last) == (long, 0)
    assert (wide.permit(long), long.restrict(wide)) == (wide, long)
    assert (wide.hitting(), wide.maximal(), wide.minimal()) == (long, wide, wide)
    assert (long.items(), long.always(), long @ last) == (wide, wide, last)
    assert long.ignore(wide) == 1
    assert long.subsets().count() == 2**DEEP
    assert long.choose(1) == wide
    assert list(long) == [frozenset(names)]
    u.audit()


def test_the_memory_limit_leaves_earlier_values_whole():
    u = Universe(max_memory=1 << (24 if COMPILED else 18))
    factors = pairs_far_apart(u, 40)
    before = factors[0] * factors[1]
    with pytest.raises(MemoryLimitError, match="reorder"):
        u.product(factors)
    assert before.count() == 4
    assert (before * factors[2]).count() == 8
    u.audit()


def test_garbage_does_not_count_toward_the_limit():
    u = Universe(max_nodes=300)
    factors = pairs_far_apart(u, 5)
    for weight in range(2, 40):
        assert (weight * u.product(factors)).total_val() == 32 * weight


def test_big_weights_count_toward_the_limit():
    u = Universe(max_memory=1 << 20)
    with pytest.raises(MemoryLimitError):
        u.from_sets({(f"x{i}",): (1 << 100_000) + i for i in range(200)})
    assert len(u) == 0


def test_a_weight_past_the_limit_is_refused():
    f = Universe().value(1 << 600_000)
    with pytest.raises(VsopError, match="past the limit"):
        f * f


@pytest.mark.skipif(not COMPILED, reason="needs enough garbage to start a collection")
def test_nodes_level_off_when_a_value_is_rebound():
    u = Universe()
    large = u.product(pairs_far_apart(u, 11))
    used = []
    for weight in range(2, 1002):
        value = weight * large
        used.append(u.manager.store.used)
    assert value.max_val() == 1001
    assert max(used[500:]) <= 1.1 * max(used[:500]) < 50 * large.node_count()


@pytest.mark.skipif(sys.platform == "win32" or not COMPILED, reason="needs timer signals")
@pytest.mark.parametrize("depth", [0, 20_000])
def test_a_signal_stops_a_product(depth):
    u = Universe(max_memory=2 << 30)
    above = u.term([f"x{i}" for i in range(depth)])
    factors = pairs_far_apart(u, 36)
    left, right = above * u.product(factors[:18]), above * u.product(factors[18:])
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    gc.disable()  # an interrupt that hits Hypothesis's collection callback would be dropped
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            left * right
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
        gc.enable()
    assert left.count() == 2**18
    u.audit()


def test_threads_share_a_universe():
    u = Universe()
    u.manager.store.poll_interval = 4
    rounds = 200 if COMPILED else 10
    results = {}

    def work(seed):
        rng = random.Random(seed)
        rows = [frozenset(f"x{rng.randrange(60)}" for _ in range(4)) for _ in range(rounds)]
        value = u.value(0)
        for row in rows:
            value += u.term(row)
            u.live_nodes()
        results[seed] = as_dict(value) == Counter(rows)

    threads = [threading.Thread(target=work, args=(seed,)) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == dict.fromkeys(range(4), True)
    u.audit()


@pytest.mark.parametrize(("items", "size"), [(3, 2), (300, 12), (40, 90), (255, 7)])
def test_the_bulk_builder_counts_rows(items, size):
    rng = random.Random(items)
    rows = [
        [f"x{int(items * rng.random() ** 3)}" for _ in range(rng.randint(0, size))]
        for _ in range(3000 if COMPILED else 200)
    ]
    assert as_dict(Universe().from_sets(rows)) == Counter(map(frozenset, rows))


@pytest.mark.parametrize(
    ("offsets", "codes"),
    [([0, 3], [0]), ([1, 0], [0]), ([-1, 0], [0]), ([0, 1], [1]), ([0, 1], [-1])],
)
def test_the_bulk_builder_refuses_bad_rows(offsets, codes):
    with pytest.raises(VsopError):
        Universe().from_rows(["a"], array("q", offsets), array("i", codes))


def test_the_bulk_builder_refuses_overlapping_rows():
    with pytest.raises(VsopError):
        Universe().from_rows(["a", "b"], array("q", [0, 2, 0, 2]), array("i", [0, 1]))


@pytest.mark.parametrize("node", [(1, 0, 2), (1, -1, 1), (2, 0, 1), (-1, 0, 1), (0, 0, 0)])
def test_a_damaged_diagram_is_refused(node):
    u = Universe()
    u.declare("a")
    columns = tuple(zip((0, 0, 0), (0, 0, 0), node, strict=True))
    with pytest.raises(VsopError, match="damaged"):
        u.from_nodes(columns, {0: 0, 1: 1}, [2])


@pytest.mark.parametrize("top", [False, True])
def test_filters_skip_down_long_chains(top):
    rng = random.Random(5)
    u = Universe()
    names = [f"x{i}" for i in range(5000)]
    for name in names:
        u.declare(name, top=top)
    f = oracle.ones(frozenset(rng.sample(names, rng.randint(1, 2))) for _ in range(600))
    g = oracle.ones(frozenset(rng.sample(names, 3)) | term for term in list(f)[::20])
    g |= oracle.ones(list(f)[5::40])
    x, y = u.from_sets(f), u.from_sets(g)
    for name in ("restrict", "non_sup", "keep", "without", "permit", "non_sub"):
        assert as_dict(getattr(y, name)(x)) == oracle.BINARY[name](g, f), name
        assert as_dict(getattr(x, name)(y)) == oracle.BINARY[name](f, g), name
    assert all(x[term] == 1 for term in f)
    assert as_dict((x | y).maximal()) == oracle.UNARY["maximal"](f | g)
