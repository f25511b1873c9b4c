import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import families, power_set, total
from pygraphviz import AGraph

from vsop import Calculator, Universe, VsopError, plot

PAPER = "F = a b c + 2 b c + c + 2 d e + 3 e - a c - a b d\n"
HOSTILE = ["=1+1", "[red]x", "<b>", 'a"b', "\\N\\", "&amp;", "</svg><script>", "x\x1b[2J", "\uffff"]
WAYS = {"│": "ud", "╎": "ud", "─": "lr", "╌": "lr", "╭": "dr", "╮": "dl", "╰": "ur", "╯": "ul"}
WAYS |= {"├": "udr", "┤": "udl", "┬": "dlr", "┴": "ulr", "┼": "udlr"}


def value_of(family, names="abcdef"):
    universe = Universe()
    universe.symbols(list(names))
    return universe.from_sets(family)


def read_back(text):
    """The family under each tag, found as a reader would: by following the lines."""
    assert not re.search(r"\)─+[┬┼]╌+\(", text), "that looks like an edge between siblings"
    rows = [row.ljust(200) for row in text.splitlines()[:-1]]

    def token(y, x):
        found = re.finditer(r"\(\w\)|\[.*?\]", rows[y])
        return next((match for match in found if match.start() <= x < match.end()), None)

    def follow(y, x, step):
        while not (found := token(y, x)):
            ways = WAYS[rows[y][x]]
            if "d" in ways and not (step and ways == "ud"):
                step = 0
            elif ways in ("ur", "ul"):
                step = 1 if ways == "ur" else -1
            elif ways == "ulr" and not step:
                right = re.match("[─╌│╎┴]*(.)", rows[y][x:])[1]
                step = 1 if right in "┤┼┬╮" else -1
            y, x = y + (not step), x + step
        if found[0][0] == "[":
            return total([(frozenset(), int(found[0][1:-1]))])
        assert (rows[y][found.start() - 1], rows[y][found.end()]) == ("╌", "─")
        low, high = follow(y, found.start() - 1, -1), follow(y, found.end(), 1)
        return low | {term | {found[0][1]}: weight for term, weight in high.items()}

    if root := re.search(r"[(\[]", rows[0]):
        return {1: follow(0, root.start(), 0)}
    return {
        int(worth): follow(1, tag.start() + len(tag[0]) // 2, 0)
        for tag in re.finditer(r"[-+]\d+(, [-+]\d+)*", rows[0])
        for worth in tag[0].split(",")
    }


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@settings(max_examples=150)
@given(families("abcde", st.sampled_from([1, 1, 1, 2, -1, 30]), max_size=14))
def test_following_the_lines_gives_the_value(family):
    assert read_back(str(plot(value_of(family)))) == {1: family}


@given(families("abcd", st.integers(-5, 5)))
def test_the_drawn_digits_add_up_to_the_value(family):
    digits = read_back(str(plot(value_of(family), digits=True)))
    assert all(weight == 1 for digit in digits.values() for weight in digit.values())
    assert total((term, worth) for worth, digit in digits.items() for term in digit) == family


@settings(max_examples=50)
@given(families("abd", max_size=6))
def test_the_bdd_has_a_node_for_each_subfunction_that_depends_on_its_symbol(family):
    expected = {}
    for level, name in enumerate("abcde"):
        below = power_set("abcde"[level + 1 :])
        pairs = {
            tuple(tuple(family.get(above | x | t, 0) for t in below) for x in (set(), {name}))
            for above in power_set("abcde"[:level])
        }
        expected[name] = sum(low != high for low, high in pairs)
    drawing = plot(value_of(family, "abcde"), bdd=True)
    assert drawing.levels == {name: count for name, count in expected.items() if count}


def test_the_bdd_is_compared_with_the_zdd():
    run = Calculator().run
    assert run("symbol a b c d; plot /bdd a").endswith("BDD over 4 symbols: 4 nodes. ZDD: 1.\n")
    assert run("plot /bdd 1 + a over a") == " [1]\nBDD over 1 symbol: 0 nodes. ZDD: 1.\n"
    with pytest.raises(VsopError, match="over leaves out b"):
        run("plot /bdd a b over a")


def test_the_papers_digits():
    drawn = read_back(Calculator().run(PAPER + "plot /digits F"))
    spelt = {worth: {"".join(sorted(term)) for term in terms} for worth, terms in drawn.items()}
    assert spelt == {
        1: {"abc", "abd", "ac", "c", "e"},
        -2: {"abd", "ac", "bc", "de", "e"},
        4: {"bc", "de", "e"},
    }


@pytest.mark.parametrize(
    ("source", "text", "labels"),
    [
        ("0", " [0]\n0 nodes, 0 terms\n", ["0"]),
        ("1", " [1]\n0 nodes, 1 term\n", ["1"]),
        ("1 + a", "  ╭╌(a)─╮\n [1]   [1]\n1 node, 2 terms\n", ["1", "a"]),
    ],
)
def test_the_empty_term_is_a_term_like_any_other(source, text, labels, tmp_path, capfd):
    run = Calculator().run
    assert run(f"symbol a; plot {source}") == run(f"print /plot {source}") == text
    for name in ("f.svg", "f.PNG", "f.dot"):
        assert run(f'plot {source} into "{tmp_path / name}"') == ""
    assert sorted(texts((tmp_path / "f.svg").read_text())) == labels
    assert (tmp_path / "f.PNG").read_bytes().startswith(b"\x89PNG")
    assert len(AGraph(tmp_path / "f.dot")) == len(labels)
    assert capfd.readouterr().err == ""


def test_a_picture_has_one_row_a_symbol_and_dashed_zero_edges():
    a, b, c, d = Universe().symbols("a b c d")
    graph = AGraph(string=plot(a * d + b * c + a * b + 2 * c).dot())
    graph.layout("dot")
    heights = {(node.attr["label"], float(node.attr["pos"].split(",")[1])) for node in graph}
    assert "".join(label for label, _ in sorted(heights, key=lambda h: (-h[1], h[0]))) == "abcd012"
    for node in graph:
        styles = sorted(edge.attr["style"] for edge in graph.out_edges(node))
        assert [s for s in styles if s != "invis"] == ["", "dashed"] * node.attr["label"].isalpha()


def test_hostile_names_stay_text():
    universe = Universe()
    drawing = plot(universe.sum(universe.symbols(HOSTILE)))
    shown = [*HOSTILE[:-2], "x\\u001b[2J", "\\uffff"]
    assert set(texts(drawing.svg())) == {*shown, "0", "1"}
    assert [line.split()[0] for line in str(drawing).splitlines()[:-1:2]] == shown


def test_a_large_diagram_gives_its_nodes_per_level(tmp_path):
    universe = Universe()
    value = universe.sum(universe.symbols(f"x{i}" for i in range(50))).choose(25)
    drawing = plot(value)
    assert drawing.levels == {f"x{i}": min(i + 1, 50 - i) for i in range(50)}
    assert "Too large to read" in str(drawing) and f" x24  25 {'▇' * 25}\n" in str(drawing)
    assert drawing._repr_svg_() is None
    with pytest.raises(VsopError, match="650 nodes"):
        drawing.save(tmp_path / "f.svg")
    assert not list(tmp_path.iterdir())


def test_very_many_levels_are_shown_in_runs():
    value = Universe().term(f"x{i}" for i in range(50_000))
    lines = str(plot(value)).splitlines()
    assert len(lines) == 102 and lines[2].split()[:4] == ["x0", "..", "x499", "500"]


def test_long_weights_are_shortened():
    value = Universe().value(10**5000)
    assert "[100000…000 (5001 digits)]" in str(plot(value))
    with pytest.raises(VsopError, match="64 digits"):
        plot(value, digits=True)


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(VsopError, match=r"\.svg, \.png, \.pdf, \.tex or \.dot"):
        Calculator().run(f'plot a into "{tmp_path}/f.jpg"')


def test_the_readmes_picture_is_current(tmp_path):
    """To renew it, run the same script into the stored file."""
    stored = Path(__file__).parents[2] / "docs" / "images" / "difference.svg"
    Calculator().run(f'{PAPER}plot F into "{tmp_path}/f.svg"')
    assert sorted(texts(stored.read_text())) == sorted(texts((tmp_path / "f.svg").read_text()))


def test_a_larger_picture_repeats_its_leaves_and_leaves_out_zero():
    universe = Universe()
    names = [f"x{i}" for i in range(21)]
    labels = texts(plot(universe.sum(universe.symbols(names))).svg())
    assert sorted(labels) == sorted([*names, *"1" * 21, "Edges to 0 are left out."])


def test_siblings_with_one_child_do_not_seem_joined():
    drawn = Calculator().run("symbol a b c d; plot /bdd a + b")
    assert "╭╌(b)─╮   ╭╌(b)─╮\n [0]    ╰─┬╌╯" in drawn


@settings(max_examples=25)
@given(families("abcde", st.sampled_from([1, 1, 2]), max_size=10))
def test_in_a_picture_the_zero_edge_leaves_on_the_left(family):
    graph = AGraph(string=plot(value_of(family)).dot())
    graph.layout("dot")
    for edge in graph.edges():
        if edge.attr["style"] != "invis":
            start, middle = (float(part.attr["pos"].split(",")[0]) for part in (edge, edge[0]))
            assert (start < middle) == (edge.attr["style"] == "dashed")


@given(*[families("abcd", st.integers(1, 2))] * 2)
def test_several_values_share_one_diagram(first, second):
    f = value_of(first)
    g = f.universe.from_sets(second)
    assert read_back(str(plot({"+1": f, "+2": g}))) == {1: first, 2: second}


def test_the_roots_are_named_as_they_were_typed():
    run = Calculator().run
    drawn = run("F = a c + d; plot F, b c + d").splitlines()
    assert drawn[0].split() == ["F", "b", "c", "+", "d"]
    assert drawn[-1] == "5 nodes together, 3 + 3 apart"
    assert re.findall(r"\S \S\S", run("plot /digits F, 1").splitlines()[0]) == ["F +1", "1 +1"]
    assert run("plot /bdd F, c").endswith("BDD over 4 symbols: 7 nodes. ZDD: 3.\n")


def test_pdf_and_tikz(tmp_path):
    Calculator().run(f'{PAPER}plot F into "{tmp_path}/f.pdf"; plot F into "{tmp_path}/f.tex"')
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")
    tikz = (tmp_path / "f.tex").read_text()
    assert [tikz.count(f"[{s}") for s in ("symbol", "zero]", "one]", "leaf")] == [11, 11, 11, 12]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex")
def test_tikz_compiles_alone_and_in_a_document_and_names_stay_text(tmp_path):
    universe = Universe()
    names = [*HOSTILE, r"\undefined", "50% $x_1^^2 #{ ~", "a--b}"]
    plot(universe.sum(universe.symbols(names))).save(tmp_path / "f.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}\begin{document}\input{f}\end{document}"
    )
    for name in ("f", "paper"):
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", name]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        assert (tmp_path / f"{name}.pdf").exists()


def test_a_graph_in_the_language(tmp_path):
    run = Calculator().run
    assert run("G = grid 1 by 3; plot /graph '1-2'").startswith(" 1━━━2 · 3\n")
    assert run("plot /graph G").startswith(" 1 · 2 · 3\n")
    run(f"plot /graph '1-2' into \"{tmp_path}/g.tex\"")
    assert (tmp_path / "g.tex").read_text().count(r"\draw[marked]") == 1
    with pytest.raises(VsopError, match="one term"):
        run("plot /graph /bdd G")
