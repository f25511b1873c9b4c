"""The frontier search against brute force, Kirchhoff's theorem and published counts."""

from fractions import Fraction

import pytest
from shapes import scaled
from subgraph_oracle import all_families, degrees, edge_sets, road_map, shuffled_grid

import vsop
from vsop.families import edge_order
from vsop.families.edges import numbered
from vsop.kernel.frontier import level, level_search

# OEIS A007764: the paths between opposite corners of a grid of 2, 3, ... vertices a side.
CORNER_PATHS = [2, 12, 184, 8512, 1262816, 575780564, 789360053252, 3266598486981642]
CORNER_PATHS += [41044208702632496804, 1568758030464750013214100]


def width(graph):
    return max(level_search.frontier_widths(numbered(vsop.edges(graph))[1]))


@pytest.mark.parametrize("reordered", [False, True])
def test_graphs_with_loops_parallel_edges_and_several_parts(rng, monkeypatch, reordered):
    if reordered:
        monkeypatch.setattr(edge_order, "FEW_STATES", 0)
        monkeypatch.setattr(edge_order, "FEW_STATES_PER_EDGE", 0)
        monkeypatch.setattr(edge_order, "STATES_PER_MOVE", 0.1)
    for _ in range(scaled(40)):
        size = rng.randint(2, 7)
        pairs = [rng.choices(range(size), k=2) for _ in range(rng.randint(0, 8))]
        graph = vsop.load_graph([*pairs, (0, 1)], repeats="parallel")
        vertices = sorted(degrees(vsop.edges(graph)))
        group = rng.sample(vertices, rng.randint(0, len(vertices)))
        subsets = edge_sets(graph)
        for name, (got, holds) in all_families(graph, *rng.sample(vertices, 2), group).items():
            expected = {frozenset(edge[0] for edge in s): 1 for s in subsets if holds(s)}
            assert dict(got.terms()) == expected, (name, graph)
        graph.universe.audit()


def test_one_vertex_with_loops():
    graph = vsop.load_graph([("a", "a")] * 2, repeats="parallel")
    assert vsop.cycles(graph) == vsop.cycles(graph, hamiltonian=True) == graph
    assert vsop.trees(graph) == vsop.matchings(graph) == 1
    assert vsop.connected(graph) == graph.subsets()


@pytest.mark.parametrize(
    "side", [*range(2, 7), *(pytest.param(side, marks=pytest.mark.large) for side in range(7, 12))]
)
def test_paths_across_a_grid(side):
    assert vsop.paths(vsop.grid(side, side), 1, side * side).count() == CORNER_PATHS[side - 2]


def kirchhoff(pairs, count):
    """The determinant of the Laplacian without its last row and column."""
    rows = [[Fraction(0)] * count for _ in range(count)]
    for pair in pairs:
        for u, v in (pair, pair[::-1]):
            rows[u][u] += 1
            rows[u][v] -= 1
    determinant = 1
    for at, pivot in enumerate(rows[:-1]):
        determinant *= pivot[at]
        for row in rows[at + 1 :]:
            if factor := row[at] / pivot[at]:
                row[:] = [x - factor * y for x, y in zip(row, pivot, strict=True)]
    return determinant


def test_spanning_trees_of_road_maps(rng):
    count = scaled(36) + 10
    pairs = road_map(rng, count, reach=4)
    graph = vsop.load_graph(pairs)
    assert vsop.trees(graph).count() == kirchhoff(pairs, count)
    assert vsop.forests(graph).where_size("==", count - 1) == vsop.trees(graph)
    assert vsop.connected(graph).minimal() == vsop.trees(graph)


@pytest.mark.large
def test_states_of_several_words():
    complete = vsop.load_graph([(u, v) for u in range(18) for v in range(u)])
    assert vsop.matchings(complete, perfect=True).count() == 17 * 15 * 13 * 11 * 9 * 7 * 5 * 3


def test_the_order_does_not_depend_on_the_list(rng):
    assert width(vsop.load_graph(shuffled_grid(rng, 5, 12))) <= 7
    tree = [(vertex // 2, vertex) for vertex in rng.sample(range(2, 256), 254)]
    assert width(vsop.load_graph(tree)) <= 8


@pytest.mark.large
def test_a_search_that_cannot_fit_is_refused_long_before_it_fills_the_memory(monkeypatch):
    graph = vsop.grid(20, 20, vsop.Universe(max_memory=1 << 29))
    polls = []
    graph.universe.manager.store.on_poll = lambda: polls.append(1)
    counts = []
    for start in (level_search.FORECAST_FROM, 1 << 40):
        monkeypatch.setattr(level_search, "FORECAST_FROM", start)
        with pytest.raises(vsop.MemoryLimitError, match=r"21 vertices wide.*512 MB"):
            vsop.paths(graph, 1, 400)
        counts.append(len(polls) - sum(counts))
    assert 0 < 10 * counts[0] < counts[1]


def test_a_small_memory_limit():
    with pytest.raises(vsop.MemoryLimitError, match="too wide for the limit of 0 MB"):
        vsop.trees(vsop.grid(6, 6, vsop.Universe(max_memory=50_000)))


@pytest.mark.large
def test_the_widest_frontier():
    with pytest.raises(vsop.MemoryLimitError, match="too wide for the limit of 120 vertices"):
        vsop.trees(vsop.load_graph([(u, v) for u in range(122) for v in range(u)]))


@pytest.mark.parametrize(
    "family", ["paths", "cycles", "trees", "forests", "matchings", "connected"]
)
def test_the_levels_are_a_diagram_of_the_family(family):
    found = vsop.FrontierSearch(
        family, vsop.grid(3, 3), [1, 9] if family in ("paths", "connected") else None
    )
    levels = found.levels()
    below = []
    for left, step in enumerate(reversed(levels)):
        counts = {"reject": 0, "accept": 1, "any": 2**left, **dict(enumerate(below))}
        below = [counts[state.low] + counts[state.high] for state in step.states]
        assert len({state.words for state in step.states}) == len(step.states)
    assert below == [found.family().count()]


def test_states_in_words():
    step = vsop.FrontierSearch("paths", vsop.grid(2, 3), [1, 6]).levels()[2]
    assert (step.edge.symbol, step.frontier) == ("2-3", ("2", "4"))
    assert [state.words for state in step.states] == [("4~end",), ("2~end", "4 full")]
    with pytest.raises(vsop.VsopError, match="more than the 2,000 states"):
        vsop.FrontierSearch("trees", vsop.grid(6, 6)).levels()


def test_batches_of_any_size(rng, monkeypatch):
    monkeypatch.setattr(level, "BATCH", 2 * rng.randint(1, 9))
    assert vsop.paths(vsop.grid(5, 5), 1, 25).count() == CORNER_PATHS[3]
