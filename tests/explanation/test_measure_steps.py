"""Counting and ranking, as explain shows them, against the real thing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import families

from vsop import Calculator, Universe, VsopError, best, explain
from vsop.explanation.measure_steps import explain_best

FAMILIES = families("abcde", st.integers(-3, 3), max_size=12)


def value_of(family):
    universe = Universe()
    universe.symbols("a b c d e")
    for name, cost in zip("abcde", ("0.1", "0.2", "0.3", "-1", "0"), strict=True):
        universe.set_cost(name, cost)
    return universe.from_sets(family)


@given(FAMILIES)
def test_counting_takes_one_step_a_node(family):
    value = value_of(family)
    counting = explain(value, "Count")
    assert counting.value == len(family) and len(counting.steps) == value.node_count() + 1
    assert explain(value, "TotalVal").value == sum(family.values())


@given(FAMILIES, st.integers(1, 5), st.sampled_from(["weight", "cost", "size"]), st.booleans())
def test_the_explained_best_are_the_best_with_the_same_ties(family, count, by, lowest):
    value = value_of(family)
    steps, table = (
        explain_best(value, count, by, lowest=lowest),
        best(value, count, by, lowest=lowest),
    )
    assert steps.value == table.value
    shown = [step.text.split(": ")[1] for step in steps.steps if step.kind == "answer"]
    assert [*map(float, shown)] == [float(row.score) for row in table]


def test_in_the_language():
    run = Calculator().run
    assert " A1: 2 + 2 = 4" in run("F = (a + b)(c + d); explain F.Count")
    assert " 1. a d: 2" in run("explain best from F by sum(a + d)")
    assert run("_") == " a d\n"
    with pytest.raises(VsopError, match="from 1 to 5"):
        run("explain best 6 from F")
