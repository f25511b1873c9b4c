from xml.etree import ElementTree

import pytest

import vsop
from vsop import Calculator, VsopError


def test_a_grid_is_drawn_as_it_lies():
    script = "Other = grid 4 by 4; G = grid 2 by 3; P = paths G - '2-3' from 1 to 6"
    assert Calculator().run(f"{script}; plot /graph P.Nth(1)").splitlines() == [
        " 1━━━2 · 3",
        " ·   ┃   ·",
        " 4 · 5━━━6",
        "6 vertices, 7 edges, 3 marked",
    ]


def test_another_graph_is_drawn_as_neighbours():
    graph = vsop.load_graph([("a", "b"), ("b", "c\x1b"), ("a", "a")])
    assert str(vsop.plot_graph(graph.nth(1))).splitlines()[:3] == [
        " a   ━ b  · a",
        " b   ━ a  · c\\u001b",
        " c\\u001b  · b",
    ]
    assert vsop.plot_graph(graph).caption == "3 vertices, 3 edges, 0 marked"


def test_names_stay_text_in_a_picture():
    names = ['<b>"&amp;', "\\N x", "a-b"]
    graph = vsop.load_graph(zip(names, names[1:] + names[:1], strict=True))
    picture = ElementTree.fromstring(vsop.plot_graph(vsop.trees(graph).nth(1)).svg())
    assert sorted(text.text for text in picture.findall(".//{*}text")) == sorted(names)
    widths = [path.get("stroke-width") for path in picture.findall(".//{*}path")]
    assert sorted(widths) == ["1.2", "4", "4"]


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("T = trees G; plot /graph T", "expected one term to mark, but there are 192"),
        ("plot /graph a", "a is no edge"),
        ("H = grid 2 by 2; plot /graph '1-2'", "several graphs have these edges"),
        ("plot /graph '1-2' over '2-3'", "over leaves out '1-2'"),
        ('G = grid 30 by 30; plot /graph G into "g.svg"', "at most 400 vertices"),
    ],
)
def test_errors(script, problem):
    with pytest.raises(VsopError, match=problem):
        Calculator().run(f"G = grid 3 by 3; {script}")
