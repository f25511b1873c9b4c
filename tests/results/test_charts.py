from decimal import Decimal
from xml.etree import ElementTree

import pytest

from vsop import Table, Universe, VsopError, advise, recommend, write_table
from vsop.results.table import Chart


def texts(table, folder):
    write_table(table, folder / "chart.svg")
    return [node.text for node in ElementTree.parse(folder / "chart.svg").findall(".//{*}text")]


def test_names_stay_text(tmp_path):
    names = ["<b>", "$x^{$", 'a"b', "牛乳"]
    rows = [(rank, name, Decimal(rank)) for rank, name in enumerate([*names, "\x1b[31m"])]
    drawn = texts(Table(("rank", "item", "score"), rows), tmp_path)
    assert {*names, "score"} <= set(drawn)
    assert "rank" not in drawn


def test_a_long_table_says_what_is_left_out(tmp_path):
    drawn = texts(Table(("items", "count"), [(("a", f"b{n}"), n) for n in range(1000)]), tmp_path)
    assert "a b39" in drawn
    assert "a b40" not in drawn
    assert any("the first 40 of 1,000 rows" in text for text in drawn)


def test_changes_are_drawn_as_they_are_shown(tmp_path):
    universe = Universe()
    universe.declare_group("job", ["job=none", "job=clerk"])
    none, clerk = universe.term(["job=none"]), universe.term(["job=clerk"])
    drawn = texts(recommend(none, 3 * clerk), tmp_path)
    assert {"job: none → clerk", "weight", "For 'job=none'"} <= set(drawn)
    drawn = texts(advise(none, 90 * clerk + 9 * none, 9 * clerk + 90 * none), tmp_path)
    assert {"job: none → clerk", "after"} <= set(drawn)
    assert "before" not in drawn  # on a scale of its own, it would look as high as after


def test_lines_get_a_legend(tmp_path):
    rows = [("one", 1, 0.1, 0.01), ("one", 2, 0.3, None), ("flat", None, 0.2, 0.01)]
    table = Table(("model", "dim", "f1", "f1_ci"), rows)
    table.chart = Chart(("model",), ("f1",), "dim")
    assert {"one", "flat", "dim", "f1"} <= set(texts(table, tmp_path))
    write_table(table, tmp_path / "chart.PNG")
    assert (tmp_path / "chart.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("rows", "message"),
    [([], "no rows"), ([("a", "b")], "no numbers"), ([("a", 10**400)], "large")],
)
def test_what_cannot_be_drawn_leaves_no_file(rows, message, tmp_path):
    with pytest.raises(VsopError, match=message):
        write_table(Table(("item", "weight"), rows), tmp_path / "chart.svg")
    assert not list(tmp_path.iterdir())
