"""Graphs as people give them, their symbols, and the order of those."""

import gzip
import pickle
import random
import subprocess
import sys
from decimal import Decimal

import networkx
import pandas
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from subgraph_oracle import shuffled_grid

import vsop
from vsop import Calculator, VsopError
from vsop.families import edge_order

TRIANGLE = {"a-b": None, "b-c": None, "c-a": None}
PRICED = {"a-b": Decimal("1.5"), "b-c": 2, "c-a": 3}
NUMBERED = {"1-2": None, "2-3": None, "3-1": None}


def costs(graph):
    assert set(dict(graph.terms()).values()) == {1}
    return {name: graph.universe.costs.get(name) for (name,) in graph}


@pytest.fixture
def load(tmp_path):
    def run(content, clauses=""):
        path = tmp_path / "g.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        calculator = Calculator()
        calculator.run(f'G = load graph "{path.as_posix()}" {clauses}')
        return calculator["G"]

    return run


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a b\nb c\nc a", TRIANGLE),
        ("# roads\r\n\r\n a  b # main\r\n% x\r\nb c\r\n// y\r\nc a #z\r\n", TRIANGLE),
        ("a -- b\rb -- c\rc -- a\r", TRIANGLE),
        ("\ufeffSource,Target\na, b\nb,c\n,\nc,a\n", TRIANGLE),
        ("Roads,\nnode1,node2\na,b\nb,c\nc,a\n", TRIANGLE),
        ("source,target\na,b\nb,c\nc,a\n".encode("utf-16"), TRIANGLE),
        (gzip.compress(b"a\tb\nb\tc\nc\ta\n", mtime=0), TRIANGLE),
        ("a b\nb a\nb c\nc b\nc a\na c\n", TRIANGLE),
        ("a\nb\na b\nb c\nc a\n", TRIANGLE),
        ("a b {}\nb c {}\nc a {}\n", TRIANGLE),
        ("a b 1.5\nb c 2\nc a 3e0\n", PRICED),
        ("x;y;km\na;b;1,5\nb;c;2\nc;a;3\n", PRICED),
        ("a b {'weight': 1.5, 'k': 1}\nb c {'weight': 2}\nc a {'weight': 3}\n", PRICED),
        (",p,q,km\n0,a,b,1.5\n1,b,c,2\n2,c,a,3\n", PRICED),
        ("Id,Target,Source,Type,Weight\n7,b,a,U,1.5\n8,c,b,U,2\n9,a,c,U,3\n", PRICED),
        ("u v\n1 2\n2 3\n3 1\n", NUMBERED),
        ("c a triangle\np edge 3 3\nn 1 5\ne 1 2\ne 2 3\ne 3 1\n", NUMBERED),
        ("p tw 3 3\n1 2\n2 3\n3 1\n", NUMBERED),
        ("p sp 2 2\na 1 2 7\na 2 1 7\n", {"1-2": 7}),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 3\n1 2\n2 3\n3 1\n", NUMBERED),
        ('"New York" Bern 2\nBern Bern\n', {"New York-Bern": 2, "Bern-Bern": None}),
        ("Aix-en-P,Gate #4\n", {'"Aix-en-P"-"Gate #4"': None}),
        ("s 1\n1 2\n2 t\n", {"s-1": None, "1-2": None, "2-t": None}),
        ("From_City,To_City,Road\nBoston,Toronto,x\n", {"Boston-Toronto": None}),
        ("a b\nc d\n", {"a-b": None, "c-d": None}),
        ("node1 node2\nnode3 node4\n", {"node1-node2": None, "node3-node4": None}),
    ],
)
def test_files_as_people_save_them(load, content, expected):
    assert costs(load(content)) == expected


@pytest.mark.parametrize(
    ("content", "problem", "clauses", "expected"),
    [
        ("a b\nb c\nc a\nb a\n", "line 4 .* repeats .*line 1", "repeats merge", TRIANGLE),
        ("a b 1\nb a 2\n", "at another cost", "repeats parallel", {"a-b": 1, "b-a#2": 2}),
        ("a b\nb c\nc a\nd\n", 'vertex "d" has no edge', "drop_isolated", TRIANGLE),
        ("p edge 9 1\ne 1 2\n", 'vertex "3" has no edge', "drop_isolated", {"1-2": None}),
        ("von nach\na b\nb c\nc a\n", "may be a header or an edge", "header", TRIANGLE),
        ("x y\na b\nb c\nc a\n", "may be a header", "no_header", TRIANGLE | {"x-y": None}),
        ("3 3\n1 2\n2 3\n3 1\n", "may count the vertices", "header", NUMBERED),
        ("4 1\n1 2 7\n", "may count the vertices", "header", {"1-2": 7}),
        ("a|b\nb|c\nc|a\n", "lists no edge", 'separator "|"', TRIANGLE),
        (
            "東 京\n".encode("shift_jis") + b"\x81\x40\n",
            "UTF-8",
            'encoding "shift_jis"',
            {"東-京": None},
        ),
    ],
)
def test_a_doubt_is_a_question_that_a_clause_answers(load, content, problem, clauses, expected):
    with pytest.raises(VsopError, match=problem):
        load(content)
    assert costs(load(content, clauses)) == expected


def test_columns_by_name(load):
    content = "t,km,p,q\n9,1.5,a,b\n9,2,b,c\n9,3,c,a\n"
    assert costs(load(content, 'ends "p" "q" cost "KM"')) == PRICED
    with pytest.raises(VsopError, match=r'no column "kms" .*did you mean km'):
        load(content, 'cost "kms"')


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "lists no edge"),
        ("New York Bern\nLos Angeles Rome\n", 'line 1 of .* has "Bern" where a cost belongs'),
        ("a b\nb c 1 2\n", "line 2 of .* has 4 fields"),
        ("a b 1\nb c 2\nNew York c\n", 'line 3 of .* has "c" where a cost belongs'),
        ("a b 1\nb c nan\n", "where a cost belongs"),
        ("a;b;1,234\n", "where a cost belongs"),
        ("a,b\nb,c\n,c\n", "line 3 of .* lacks a vertex"),
        ("p edge 3 3\ne 1 2\ne 2 3\n", "announces 3 edges, but lists 2"),
    ],
)
def test_damaged_files(load, content, problem):
    with pytest.raises(VsopError, match=problem):
        load(content)


def test_sources_in_python():
    rows = [("a", "b", 1.5), ("b", "c", 2), ("c", "a", 3)]
    assert costs(vsop.load_graph(iter(rows))) == PRICED
    assert costs(vsop.load_graph(pandas.DataFrame(rows, columns=["p", "q", "km"]))) == PRICED
    assert (
        costs(vsop.load_graph(pyarrow.table([*zip(*rows, strict=True)], ["p", "q", "km"])))
        == PRICED
    )
    doubled = networkx.MultiGraph([(1, 2, {"km": 4}), (1, 2, {"km": 5})])
    assert costs(vsop.load_graph(doubled, cost="km")) == {"1-2": 4, "1-2#2": 5}
    lattice = vsop.load_graph(networkx.grid_2d_graph(3, 3))
    assert vsop.paths(lattice, (0, 0), (2, 2)).count() == 12
    for source, problem in [
        (networkx.DiGraph([(1, 2)]), "directed"),
        (networkx.empty_graph(2), "has no edge"),
        ([(1, 2), ("1", 3)], "print alike"),
        (["ab"], "edge 1 is not two vertices"),
    ]:
        with pytest.raises(VsopError, match=problem):
            vsop.load_graph(source)


@given(st.lists(st.tuples(*[st.text('ab-#"2 \n', min_size=1, max_size=4)] * 2), max_size=6))
def test_any_vertex_names_read_back_from_the_symbols(pairs):
    edges = vsop.edges(vsop.load_graph(pairs, repeats="parallel"))
    assert sorted(sorted(edge[1:]) for edge in edges) == sorted(map(sorted, pairs))


def test_a_graph_survives_saving_and_pickling(tmp_path):
    graph = vsop.load_graph([("a-b", "c"), ("a", "b-c"), ("a", "c"), ("a-b", "b-c")])
    vsop.save(tmp_path / "g.vsopz", {"G": graph})
    assert vsop.paths(vsop.restore(tmp_path / "g.vsopz").registers["G"], "a-b", "a").count() == 2
    program = "import pickle, sys, vsop; print(vsop.trees(pickle.load(sys.stdin.buffer)).count())"
    assert subprocess.check_output(
        [sys.executable, "-c", program], input=pickle.dumps(graph)
    ).split() == [b"4"]


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("paths G from 1 to 10", 'no vertex "10"'),
        ('connected G joining 1 "x"', 'no vertex "x"'),
        ("incident G at 0", 'no vertex "0"'),
        ("paths G from 2 to 2", "two different vertices"),
        ("trees G + a", "a is no edge"),
        ("trees 3", "is a number, not a graph"),
        ("trees G - '2-1'", "'2-1' has weight -1"),
        ("trees G + '1-2'", "'1-2' has weight 2"),
        ("grid 1 by 1", "has no edge"),
        ("grid 1000 by 1000", "more edges than the limit"),
    ],
)
def test_errors(script, problem):
    with pytest.raises(VsopError, match=problem):
        Calculator().run(f"G = grid 3 by 3\n{script}")


def test_parts_of_a_graph():
    graph = vsop.grid(2, 3)
    assert vsop.incident(graph, 1, 4).support() == ("1-2", "1-4", "4-5")
    square = graph - vsop.incident(graph, 3, 6)
    assert set(vsop.ends(square)) == {frozenset(pair) for pair in ("12", "14", "25", "45")}
    assert vsop.trees(square) == square.choose(3)


def test_symbols_that_exist_in_a_poor_order_are_put_in_a_good_one():
    universe = vsop.Universe()
    names = [f"{u}-{v}" for u, v in shuffled_grid(random.Random(1), 8, 8)]
    symbols = universe.symbols(["x", *names, "y"])
    graph, other = universe.sum(symbols[1:-1]), universe.sum(symbols[::9]) ** 2
    before = dict(other.terms())
    tilings = vsop.matchings(graph, perfect=True)
    assert (tilings.count(), tilings.node_count() < 5_000) == (12_988_816, True)
    assert dict(other.terms()) == before
    universe.audit()


def test_grids_that_share_symbols_leave_earlier_families_as_they_are():
    universe = vsop.Universe()
    made = []
    for side in (7, 9, 8):
        family = vsop.trees(vsop.grid(side, side, universe))
        assert family.node_count() == vsop.trees(vsop.grid(side, side)).node_count()
        made.append((family, family.node_count()))
    assert all(family.node_count() == nodes for family, nodes in made)


def test_a_large_value_may_forbid_the_best_order(monkeypatch):
    monkeypatch.setattr(edge_order, "SPARE_NODES", 1000)
    universe = vsop.Universe(max_memory=20 << 20)
    wide = vsop.paths(vsop.grid(4, 30, universe), 1, 120)
    nodes, tall = wide.node_count(), vsop.grid(30, 4, universe)
    with pytest.raises(vsop.MemoryLimitError, match="holds them in a poor order"):
        vsop.paths(tall, 1, 120)
    assert wide.node_count() == nodes
    count = wide.count()
    del wide
    assert vsop.paths(tall, 1, 120).count() == count


def test_graphs_and_formulas_need_no_numpy():
    script = 'G = load graph "examples/data/borders.csv"; T = trees G; sizes T; probability T'
    script += '; load cnf "examples/data/party.cnf"; sample from _ by weight'
    program = f"import sys, vsop; vsop.Calculator().run({script!r}); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"False"]


def test_a_register_that_is_being_replaced_holds_no_order(monkeypatch):
    monkeypatch.setattr(edge_order, "SPARE_NODES", 1000)
    calculator = Calculator(vsop.Universe(max_memory=20 << 20))
    wide = "G = grid 4 by 30; P = paths G from 1 to 120; P.Count; P.Nodes"
    count, nodes = calculator.run(wide).split()
    with pytest.raises(vsop.MemoryLimitError):
        calculator.run("G = grid 30 by 20; P = trees G")
    assert calculator.run("P.Count; P.Nodes").split() == [count, nodes]
    assert calculator.run("G = grid 30 by 4; P = paths G from 1 to 120; P.Count").split() == [count]
