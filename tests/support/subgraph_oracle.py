"""Families of subgraphs by their definitions, and generated graphs. An edge is (symbol, u, v)."""

import math
from collections import Counter
from itertools import combinations

import vsop


def parts(edges, vertices=()):
    """The connected parts, as sets of vertices."""
    part = {v: frozenset([v]) for v in [*vertices, *(end for edge in edges for end in edge[1:])]}
    for _, u, v in edges:
        merged = part[u] | part[v]
        part.update(dict.fromkeys(merged, merged))
    return set(part.values())


def degrees(edges):
    return Counter(end for edge in edges for end in edge[1:])


def is_path(edges, start, end):
    ends = {vertex: degree for vertex, degree in degrees(edges).items() if degree != 2}
    return ends == {start: 1, end: 1} and len(parts(edges)) == 1


def is_cycle(edges):
    return set(degrees(edges).values()) == {2} and len(parts(edges)) == 1


def is_forest(edges):
    return len(edges) == len(degrees(edges)) - len(parts(edges))


def is_matching(edges):
    return set(degrees(edges).values()) <= {1}


def joins(edges, vertices):
    return sum(not part.isdisjoint(vertices) for part in parts(edges, vertices)) <= 1


def all_families(graph, start, end, group):
    """Each family as it is computed, with the test that its members pass."""
    every = set(degrees(vsop.edges(graph)))

    def spans(edges):
        return set(degrees(edges)) == every

    return {
        "paths": (vsop.paths(graph, start, end), lambda s: is_path(s, start, end)),
        "hamiltonian paths": (
            vsop.paths(graph, start, end, hamiltonian=True),
            lambda s: is_path(s, start, end) and spans(s),
        ),
        "cycles": (vsop.cycles(graph), is_cycle),
        "hamiltonian cycles": (
            vsop.cycles(graph, hamiltonian=True),
            lambda s: is_cycle(s) and spans(s),
        ),
        "trees": (vsop.trees(graph), lambda s: is_forest(s) and joins(s, every)),
        "forests": (vsop.forests(graph), is_forest),
        "matchings": (vsop.matchings(graph), is_matching),
        "perfect": (vsop.matchings(graph, perfect=True), lambda s: is_matching(s) and spans(s)),
        "connected": (vsop.connected(graph), lambda s: joins(s, every)),
        "joining": (vsop.connected(graph, group), lambda s: joins(s, group)),
    }


def edge_sets(graph):
    edges = vsop.edges(graph)
    return [chosen for size in range(len(edges) + 1) for chosen in combinations(edges, size)]


def road_map(rng, count, reach=3):
    """Random points, each joined to its nearest few and to the nearest earlier one; shuffled."""
    points = [(rng.random(), rng.random()) for _ in range(count)]
    pairs = set()
    for u, point in enumerate(points):
        near = sorted(range(count), key=lambda v, point=point: math.dist(point, points[v]))[1:]
        earlier = [v for v in near if v < u][:1]
        pairs.update((min(u, v), max(u, v)) for v in near[:reach] + earlier)
    return rng.sample(sorted(pairs), len(pairs))


def shuffled_grid(rng, rows, columns):
    """Neither the names nor the order of the edges give the grid away."""
    names = rng.sample(range(rows * columns), rows * columns)
    pairs = [
        (names[int(u) - 1], names[int(v) - 1]) for _, u, v in vsop.edges(vsop.grid(rows, columns))
    ]
    return rng.sample(pairs, len(pairs))
