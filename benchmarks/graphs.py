"""Families of subgraphs beside Graphillion, which is given our edge order, on generated graphs."""

import json
import math
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable

from harness import heading, require_equal, row

import vsop

Pairs = list[tuple[int, int]]
Job = Callable[[vsop.Value, str, str], vsop.Value]

# Ours, and Graphillion's call for the same family, where `s` and `t` are vertices and `V` all.
FAMILIES: dict[str, tuple[Job, str]] = {
    "paths": (vsop.paths, "G.paths(s, t)"),
    "cycles": (lambda g, s, t: vsop.cycles(g), "G.cycles()"),
    "Hamiltonian paths": (
        lambda g, s, t: vsop.paths(g, s, t, hamiltonian=True),
        "G.paths(s, t, is_hamilton=True)",
    ),
    "trees": (lambda g, s, t: vsop.trees(g), "G.trees(s, is_spanning=True)"),
    "forests": (lambda g, s, t: vsop.forests(g), "G.graphs(no_loop=True)"),
    "connected": (lambda g, s, t: vsop.connected(g), "G.connected_components(V)"),
    "matchings": (lambda g, s, t: vsop.matchings(g), "G.matchings()"),
    "perfect matchings": (lambda g, s, t: vsop.matchings(g, perfect=True), "G.perfect_matchings()"),
}
PEER = """
import json, sys, time
from graphillion import GraphSet as G
edges, s, t, call = json.load(sys.stdin)
G.set_universe([*map(tuple, edges)], traversal="as-is")
V = list({end for edge in edges for end in edge})
start = time.perf_counter()
family = eval(call)
made = time.perf_counter()
count = family.len()
print(json.dumps([made - start, time.perf_counter() - start, count]))
"""


def road_map(count: int, reach: int) -> Pairs:
    """Random points, from west to east, each joined to its nearest few; in shuffled order."""
    noise = random.Random(count)
    points = sorted((noise.random(), noise.random()) for _ in range(count))
    pairs = set()
    for u, point in enumerate(points):
        near = sorted(range(count), key=lambda v, point=point: math.dist(point, points[v]))[1:]
        pairs.update((min(u, v), max(u, v)) for v in near[:reach] + [v for v in near if v < u][:1])
    names = [1, *noise.sample(range(2, count), count - 2), count]
    return [(names[u], names[v]) for u, v in noise.sample(sorted(pairs), len(pairs))]


def compare(family: str, name: str, make: Callable[[], vsop.Value]) -> None:
    """One row: the time to make the family, with our search for an order; and to count it too."""
    job, call = FAMILIES[family]
    start = time.perf_counter()
    graph = make()
    loaded = time.perf_counter()
    ends = "1", max((end for edge in vsop.edges(graph) for end in edge[1:]), key=int)
    begun = time.perf_counter()
    found = job(graph, *ends)
    made = time.perf_counter()
    count = found.count()
    ours = made - begun, time.perf_counter() - begun
    edges = [edge[1:] for edge in vsop.edges(graph)]  # in the order that the search chose
    task = json.dumps([edges, *ends, call])
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # on two cores, it is slower with two
    answer = subprocess.check_output(
        [sys.executable, "-c", PEER], input=task, text=True, env=one_thread
    )
    *theirs, their_count = json.loads(answer)
    require_equal(f"{family} of {name}", count, their_count)
    ratios = [their / our for their, our in zip(theirs, ours, strict=True)]
    row(family, name, f"{found.node_count():,}", loaded - start, ours[0], theirs[0], *ratios)


def main(chosen: list[str]) -> None:
    """Prints the table; given names of families, only their rows."""
    heading(
        "Family",
        "Graph",
        "Nodes",
        "Load, s",
        "vsop, s",
        "Graphillion, s",
        "Ratio",
        "With count",
    )
    for family, side, (count, reach) in [
        ("paths", 12, (110, 5)),
        ("cycles", 12, (70, 5)),
        ("Hamiltonian paths", 13, (110, 5)),
        ("trees", 8, (80, 4)),
        ("forests", 10, (50, 5)),
        ("connected", 10, (100, 5)),
        ("matchings", 14, (150, 5)),
        ("perfect matchings", 16, (150, 5)),
    ]:
        if family in (chosen or FAMILIES):
            compare(family, f"grid {side} by {side}", lambda side=side: vsop.grid(side, side))
            pairs = road_map(count, reach)
            name = f"road map, {count} vertices, {len(pairs)} edges"
            compare(family, name, lambda pairs=pairs: vsop.load_graph(pairs))


if __name__ == "__main__":
    main(sys.argv[1:])
