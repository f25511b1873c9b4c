import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import as_dict, families, product

from vsop import Universe, reorder, sift
from vsop.kernel.reorder import sifting

NAMES = "abcdefg"
VALUES = st.lists(families(NAMES, max_size=20), min_size=1, max_size=3)


def nodes(universe, values):
    return sum(universe.flatten(values).symbols().values())


@pytest.mark.parametrize("listed_per_node", [0, 10**6], ids=["by swaps", "from terms"])
@settings(max_examples=40)
@given(VALUES, st.permutations(NAMES))
def test_a_given_order_keeps_every_value(listed_per_node, fs, order):
    universe = Universe()
    universe.symbols(list(NAMES))
    values = [universe.from_sets(f) for f in fs]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sifting, "LISTED_PER_NODE", listed_per_node)
        reorder(universe, order)
    universe.audit()
    assert universe.order == order
    assert [as_dict(value) for value in values] == fs
    assert values == [universe.from_sets(f) for f in fs]


@settings(max_examples=40)
@given(VALUES)
def test_sifting_keeps_values_and_groups_and_never_adds_nodes(fs):
    universe = Universe()
    groups = [["a", "unused", "b"], ["d", "e", "f"]]
    for group in groups:
        universe.declare_group(None, group)
    values = [universe.from_sets(f) for f in fs]
    names, before = sorted(universe.order), nodes(universe, values)
    sift(universe)
    universe.audit()
    assert nodes(universe, values) <= before
    assert sorted(universe.order) == names
    assert [as_dict(value) for value in values] == fs
    for group in groups:
        places = [universe.order.index(name) for name in group]
        assert max(places) - min(places) == 2
    assert as_dict(values[0] * values[-1]) == product(fs[0], fs[-1], groups)
