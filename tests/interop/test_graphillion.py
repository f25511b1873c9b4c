"""Each operation that Graphillion has too, against Graphillion."""

import json
import random
import subprocess
import sys
from pathlib import Path

import oracle
import pytest

import vsop

NAMES = list("fcaebd")  # Graphillion's order; ours is another
COSTS = dict(zip(NAMES, [3, -2, 5, 1, 4, 1], strict=True))
CHANCES = dict(zip(NAMES, [0.1, 0.5, 1.0, 0.9, 0.3, 0.25], strict=True))
ORDERED = "[sum(costs[e] for e in s) for s in f.{}_iter(costs)]"
TWINS = {
    "g": lambda f, g: g,
    "f | g": lambda f, g: f | g,
    "f & g": lambda f, g: f & g,
    "f - g": lambda f, g: f.without(g),
    "f ^ g": lambda f, g: f ^ g,
    "f / g": lambda f, g: f / g,
    "f % g": lambda f, g: f % g,
    "~f": lambda f, g: ~f,
    "f == g": lambda f, g: f == g,
    "f <= g": lambda f, g: f <= g,
    "f < g": lambda f, g: f < g,
    "f >= g": lambda f, g: f >= g,
    "f > g": lambda f, g: f > g,
    "f.issubset(g)": lambda f, g: f.issubset(g),
    "f.issuperset(g)": lambda f, g: f.issuperset(g),
    "f.isdisjoint(g)": lambda f, g: f.isdisjoint(g),
    "f.len()": lambda f, g: f.count(),
    "bool(f)": lambda f, g: bool(f),
    "{'a', 'b'} in f": lambda f, g: {"a", "b"} in f,
    "'a' in f": lambda f, g: "a" in f.support(),
    "f.join(g)": lambda f, g: f.join(g),
    "f.meet(g)": lambda f, g: (f @ g).unweighted(),
    "f.supersets(g)": lambda f, g: f.restrict(g),
    "f.subsets(g)": lambda f, g: f.permit(g),
    # Graphillion 2.1's non_supersets keeps too much where one set of g contains another.
    "f - f.supersets(g)": lambda f, g: f.non_sup(g),
    "f.non_supersets(g.minimal())": lambda f, g: f.non_sup(g),
    "f.non_subsets(g)": lambda f, g: f.non_sub(g),
    "f.supersets('a')": lambda f, g: f.onset("a"),
    "f.non_supersets('a')": lambda f, g: f.offset("a"),
    "f.minimal()": lambda f, g: f.minimal(),
    "f.maximal()": lambda f, g: f.maximal(),
    "g.hitting()": lambda f, g: f.universe.power_set().restrict(g.hitting()),
    "g.hitting().minimal()": lambda f, g: g.hitting(),
    "f.smaller(3)": lambda f, g: f.where_size("<", 3),
    "f.larger(3)": lambda f, g: f.where_size(">", 3),
    "f.set_size(3)": lambda f, g: f.where_size("==", 3),
    "f.cost_le(costs, 5)": lambda f, g: f.where_cost("<=", 5),
    "f.flip('a') or f": lambda f, g: f.change("a"),
    "f.flip() or f": lambda f, g: f.flip_all(),
    "f.add('a') or f": lambda f, g: f.set("a").unweighted(),
    "f.discard('a') or f": lambda f, g: f.ignore("a").unweighted(),
    "f.add_some_element()": lambda f, g: f.neighbours(add=1),
    "f.remove_some_element()": lambda f, g: f.neighbours(delete=1),
    "f.remove_add_some_elements()": lambda f, g: f.neighbours(add=1, delete=1),
    "f.probability(chances)": lambda f, g: pytest.approx(vsop.probability(f, CHANCES)),
    ORDERED.format("max"): lambda f, g: [t.score for t in vsop.ranked(f, COSTS)],
    ORDERED.format("min"): lambda f, g: [t.score for t in vsop.ranked(f, "cost", lowest=True)],
    "setset({'include': ['a'], 'exclude': ['b']})": (
        lambda f, g: f.universe.power_set().onset("a").offset("b")
    ),
}


@pytest.fixture(scope="module")
def outcomes():
    pytest.importorskip("graphillion")
    u = vsop.Universe()
    for name in sorted(NAMES):
        u.symbol(name, COSTS[name])
    rng = random.Random(3)
    sets = oracle.power_set(NAMES)
    pairs = [
        (u.from_sets(rng.sample(sets, size)), u.from_sets(rng.sample(sets[:reach], divisor)))
        for size in (0, 1, 2, 5, 12, 30, 55, 64)
        for reach, divisor in ((1, 1), (7, 1), (7, 2), (22, 2), (64, 3), (64, 20), (64, 64))
    ]
    job = {
        "universe": NAMES,
        "constants": {"costs": COSTS, "chances": CHANCES},
        "expressions": list(TWINS),
        "cases": [([*map(sorted, f)], vsop.to_graphillion(g, NAMES)) for f, g in pairs],
    }
    peer = Path(__file__).parents[1] / "support" / "graphillion_peer.py"
    answers = subprocess.check_output([sys.executable, peer], input=json.dumps(job), text=True)
    return list(zip(pairs, json.loads(answers), strict=True))


@pytest.mark.parametrize("expression", TWINS)
def test_the_answers_agree(expression, outcomes):
    for (f, g), answers in outcomes:
        ours, theirs = TWINS[expression](f, g), answers[list(TWINS).index(expression)]
        if isinstance(ours, vsop.Value):
            assert oracle.as_dict(ours) == oracle.ones(map(frozenset, theirs["sets"]))
            assert ours == vsop.from_graphillion(f.universe, theirs["dump"], NAMES)
        else:
            assert ours == theirs
