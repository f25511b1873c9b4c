import random

import pytest

from vsop import Calculator, MemoryLimitError, Universe, VsopError, reorder, sift


def pairs(count):
    universe = Universe()
    a, b = (universe.symbols(f"{letter}{i}" for i in range(count)) for letter in "ab")
    return universe.product(x + y for x, y in zip(a, b, strict=True))


@pytest.mark.large
def test_sifting_pairs_the_symbols_of_a_product():
    value = pairs(16)
    assert value.node_count() > 100_000
    sift(value.universe)
    assert (value.node_count(), value.count()) == (32, 2**16)
    assert value[[f"{'ab'[i % 2]}{i}" for i in range(16)]] == 1


def test_sifting_moves_whole_groups():
    universe = Universe()
    for column in [f"{letter}{i}" for letter in "ab" for i in range(5)]:
        universe.declare_group(column, [f"{column}={n}" for n in range(3)])
    equal = universe.product(
        universe.from_sets([f"a{i}={n}", f"b{i}={n}"] for n in range(3)) for i in range(5)
    )
    sift(universe)
    assert equal.node_count() == 30


def test_effort_bounds_the_work_on_thousands_of_symbols():
    noise, universe = random.Random(1), Universe()
    rows = [[f"x{noise.randrange(3000)}" for _ in range(4)] for _ in range(5000)]
    value = universe.from_sets(rows)
    before, polls = value.node_count(), []
    universe.manager.store.on_poll = lambda: polls.append(1)
    sift(universe, effort=0.01)
    assert len(polls) * universe.manager.store.poll_interval < 3_000_000
    assert value.node_count() < before
    assert value == universe.from_sets(rows)


@pytest.mark.large
def test_reversing_long_values_makes_few_nodes():
    universe = Universe(max_nodes=400_000)
    names = [f"x{i}" for i in range(30_000)]
    singles, long = universe.from_sets([name] for name in names), universe.term(names)
    fives = universe.sum(universe.symbols(names[:300])).choose(5)
    reorder(universe, names[::-1])
    assert singles.support() == long.support() == tuple(names[::-1])
    assert fives == universe.sum(universe.symbols(names[:300])).choose(5)


def test_an_order_past_the_memory_limit_changes_nothing():
    universe = Universe(max_nodes=20_000)
    value = universe.product(universe.sum(universe.symbols(f"a{i} b{i}")) for i in range(30))
    order = universe.order
    with pytest.raises(MemoryLimitError):
        reorder(universe, sorted(order))
    universe.audit()
    assert (universe.order, value.count()) == (order, 2**30)


@pytest.mark.parametrize("change", [sift, lambda u: reorder(u, u.order[::-1])])
def test_an_interrupt_at_any_point_changes_nothing(change):
    value = pairs(9)
    universe, terms = value.universe, dict(value.terms())
    store, order = universe.manager.store, universe.order
    store.poll_interval = 16
    for _ in range(10):  # runs down the steps that are left of the old interval
        value.count()
    for polls in (int(1.5**n) for n in range(99)):
        countdown = iter(range(polls))

        def interrupt(countdown=countdown):
            if next(countdown, None) is None:
                raise KeyboardInterrupt

        store.on_poll = interrupt
        try:
            change(universe)
            break
        except KeyboardInterrupt:
            assert universe.order == order
        finally:
            store.on_poll = None
            universe.audit()
            assert dict(value.terms()) == terms
    assert polls > 20
    assert universe.order != order


def test_named_symbols_go_to_the_top_with_their_groups():
    calculator = Calculator()
    calculator.run("symbol a b [p q r] c\nF = a q + 2 c")
    assert calculator.run("reorder c q p b\nsymbol\nprint F") == "c [q p r] b a \n 2 c + q a\n"
    with pytest.raises(VsopError, match="splits"):
        calculator.run("reorder p a q")
    with pytest.raises(VsopError, match="no item"):
        calculator.run("reorder a z")
    assert calculator.run("symbol") == "c [q p r] b a \n"


def test_there_may_be_nothing_to_sift():
    assert Calculator().run("reorder\nF = 3\nreorder\nG = a\nreorder\nprint F G") == " 3 a\n"
