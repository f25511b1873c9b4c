"""Each row of the table of `GraphSet` calls in docs/python.md, against Graphillion."""

import json
import random
import subprocess
import sys

import pytest
from subgraph_oracle import road_map

import vsop

# `V` is all vertices, `F` the cycles, and `s`, `t` and `v` are vertices.
ROWS = {
    "G({})": "g.subsets()",
    "G.paths(s, t)": "paths(g, s, t)",
    "G.paths(s, t, is_hamilton=True)": "paths(g, s, t, hamiltonian=True)",
    "G.cycles()": "cycles(g)",
    "G.cycles(is_hamilton=True)": "cycles(g, hamiltonian=True)",
    "G.trees(s, is_spanning=True)": "trees(g)",
    "G.graphs(no_loop=True)": "forests(g)",
    "G.forests([s, t], is_spanning=True)": (
        "forests(g).where_size('==', len(V) - 2).without(connected(g, [s, t]))"
    ),
    "G.matchings()": "matchings(g)",
    "G.perfect_matchings()": "matchings(g, perfect=True)",
    "G.connected_components(V)": "connected(g)",
    "G.steiner_trees([s, t, v]).minimal()": "connected(g, [s, t, v]).minimal()",
    "G.graphs(degree_constraints={v: 2})": "g.subsets().where_sum(incident(g, v), '==', 2)",
    "F.including(v)": "f.restrict(incident(g, v))",
    "F.excluding(v)": "f.non_sup(incident(g, v))",
    "F.graph_size(5)": "f.where_size('==', 5)",
    "G.reliability(dict.fromkeys(edges, 0.8), [s, t])": "probability(connected(g, [s, t]), 0.8)",
}
# It runs as a program, since Graphillion may exit.
PEER = """
import json, sys
from graphillion import GraphSet as G
edges, (s, t, v), calls = json.load(sys.stdin)
edges = [*map(tuple, edges)]
G.set_universe(edges, traversal="as-is")
V, F = list({end for edge in edges for end in edge}), G.cycles()
answers = [eval(call) for call in calls]
json.dump([a.dumps() if isinstance(a, G) else a for a in answers], sys.stdout)
"""


@pytest.mark.parametrize("seed", range(4))
def test_the_same_families_as_graphillion(seed):
    pytest.importorskip("graphillion")
    rng = random.Random(seed)
    g = vsop.load_graph(road_map(rng, 14 + 2 * seed, reach=4)) if seed else vsop.grid(4, 5)
    edges = vsop.edges(g)
    vertices = sorted({end for edge in edges for end in edge[1:]})
    s, t, v = rng.sample(vertices, 3)
    task = json.dumps([[edge[1:] for edge in edges], [s, t, v], list(ROWS)])
    theirs = json.loads(
        subprocess.check_output([sys.executable, "-c", PEER], input=task, text=True)
    )
    scope = {
        name: getattr(vsop, name)
        for name in (
            "paths",
            "cycles",
            "trees",
            "forests",
            "matchings",
            "connected",
            "probability",
            "incident",
        )
    }
    scope |= {
        "g": g,
        "f": vsop.cycles(g),
        "V": vertices,
        "s": s,
        "t": t,
        "v": v,
    }
    for call, answer in zip(ROWS.values(), theirs, strict=True):
        if isinstance(answer, str):
            expected = vsop.from_graphillion(g.universe, answer, [edge.symbol for edge in edges])
        else:
            expected = pytest.approx(answer)
        assert eval(call, scope) == expected, call
