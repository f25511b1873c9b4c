import random
from decimal import Decimal
from itertools import combinations
from xml.etree import ElementTree

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from vsop import (
    Table,
    Universe,
    VsopError,
    advise,
    contrast,
    load_table,
    patterns,
    recommend,
    rules,
    write_table,
)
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
    assert "a, b39" in drawn
    assert "a, b40" not in drawn
    assert any("the first 40 of 1,000 rows" in text for text in drawn)


def test_changes_are_drawn_as_they_are_shown(tmp_path):
    universe = Universe()
    universe.declare_group("job", ["job=none", "job=clerk"])
    none, clerk = universe.term(["job=none"]), universe.term(["job=clerk"])
    drawn = texts(recommend(none, 3 * clerk), tmp_path)
    assert {"job: none → clerk", "weight", "For job=none"} <= set(drawn)
    drawn = texts(advise(none, 90 * clerk + 9 * none, 9 * clerk + 90 * none), tmp_path)
    assert {"job: none → clerk", "before", "after"} <= set(drawn)


def test_descriptions_and_sizes_name_their_bars(tmp_path):
    table = Table(("item", "score", "label"), [("85123A", 0.5, "White heart"), ("7", 0.1, None)])
    table.chart = Chart(("item",), ("score",))
    assert {"White heart", "7"} <= set(texts(table, tmp_path))
    assert "size 2" in texts(Table(("size", "count"), [(1, 5), (2, 9)]), tmp_path)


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


def long_shop(rng):
    names = [f"{word} with a rather long description no. {n}" for n, word in enumerate("abcdefghi")]
    rows = [[name for name in names if rng.random() < 0.4] for _ in range(60)]
    return Universe().from_sets(rows)


def drawn_boxes(monkeypatch):
    """Collects the boxes of all texts of the next figure, as it is saved."""
    boxes, save = [], Figure.savefig

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            boxes.append((text.get_text(), Text.get_window_extent(text, renderer)))

    def saved(figure, *arguments, **options):
        save(figure, *arguments, **options)
        draw = Text.draw
        with monkeypatch.context() as patch:
            patch.setattr(Text, "draw", lambda text, to: (draw(text, to), record(text, to)))
            figure.set_layout_engine("none")
            FigureCanvasAgg(figure).draw()

    monkeypatch.setattr(Figure, "savefig", saved)
    return boxes


@pytest.mark.parametrize("kind", [None, "scatter", "network", "bars", "paired", "change"])
def test_no_labels_overlap(kind, tmp_path, monkeypatch):
    baskets = long_shop(random.Random(1))
    if kind == "paired":
        table = contrast(baskets.where_size(">", 3), baskets, min_size=3, all=True, top=8)
    elif kind == "change":
        rows = [
            ("; ".join(row[0]), 0.1 * n, 0.12 * n, n > 4)
            for n, row in enumerate(patterns(baskets, 9, min_size=2)[:8])
        ]
        table = Table(("change", "before", "after", "reached"), rows)
        table.chart = Chart(("change",), ("before", "after"), kind="change", target=0.75)
    else:
        table = rules(baskets, 3, chart=kind, top=14)
    boxes = drawn_boxes(monkeypatch)
    write_table(table, tmp_path / "chart.png")
    assert len(boxes) > 20
    assert not [(a[0], b[0]) for a, b in combinations(boxes, 2) if a[1].padded(-1).overlaps(b[1])]


def test_rules_have_arrows_and_plain_names(tmp_path):
    baskets = Universe().from_sets({("whole milk", "it's"): 3, ("tea",): 2})
    both = texts(rules(baskets, 1), tmp_path)
    assert {"whole milk → it's", "whole milk", "it's", "confidence", "lift"} <= set(both)
    assert "confidence" not in texts(rules(baskets, 1, chart="network"), tmp_path)
    assert "whole milk" not in texts(rules(baskets, 1, chart="scatter"), tmp_path)
    assert "it's → whole milk" in texts(rules(baskets, 1, chart="bars"), tmp_path)


def test_infinite_measures_are_drawn(tmp_path):
    baskets = Universe().from_sets({("a", "b"): 1, ("c", "d"): 2**1100})
    assert "∞" in texts(rules(baskets, 1, chart="bars", measures="conviction"), tmp_path)
    assert "a → b" in texts(rules(baskets, 1), tmp_path)


def test_the_empty_set_has_no_bar(tmp_path):
    baskets = Universe().from_sets({("a",): 123, (): 654})
    assert {"-", "777"}.isdisjoint(texts(patterns(baskets, 1), tmp_path))
    with pytest.raises(VsopError, match="no rows"):
        texts(patterns(baskets, 200), tmp_path)


def test_a_contrast_shows_shares_and_ranges(tmp_path):
    lines = [f"{age},{'yes' if age < 30 else 'no'}" for age in range(10, 90)] * 3
    (tmp_path / "people.csv").write_text("\n".join(["age,left", *lines]))
    data = load_table(tmp_path / "people.csv", class_column="left", want="yes")
    drawn = texts(contrast(data.wanted, data.others, names=("left", "stayed")), tmp_path)
    assert {"age < 30", "100.0% (60)", "0.0% (0)", "left", "stayed"} <= {t.strip() for t in drawn}


def test_many_records_show_how_their_chances_move(tmp_path):
    rows = [(str(n // 2), "x", 0.2, 0.8 if n < 60 else None) for n in range(100)]
    table = Table(("id", "change", "before", "after"), rows)
    table.chart = Chart(("id", "change"), ("before", "after"), kind="change", target=0.75)
    drawn = texts(table, tmp_path)
    assert {"before", "after", "target, 75%"} <= set(drawn)
    assert any("30 of 50 records" in text for text in drawn)


def test_long_records_leave_room_for_their_changes(tmp_path):
    records = [tuple(f"item {n} of {who}" for n in range(30)) for who in "aab"]
    rows = [
        (record, f"add 'x {n}' 'y z'; age: <9 → >=56", 0.2, 0.8) for n, record in enumerate(records)
    ]
    table = Table(("record", "change", "before", "after"), rows)
    table.chart = Chart(("record", "change"), ("before", "after"), kind="change")
    assert "record 2: add x 2, y z; age: <9 → ≥56" in texts(table, tmp_path)


def test_predictions_for_many_users_are_counted_by_item(tmp_path):
    rows = [(f"u{n}", item, 0.5) for n in range(33) for item in ("milk", f"rare {n % 3}")]
    table = Table(("user", "item", "score"), rows)
    table.chart = Chart(("user", "item"), ("score",))
    assert {"milk", "33", "rare 2", "11", "users"} <= set(texts(table, tmp_path))
    table.rows = rows[:2]
    assert {"For user u0", "milk", "rare 0", "score"} <= set(texts(table, tmp_path))


def test_changes_spell_out_their_ranges(tmp_path):
    (tmp_path / "t.csv").write_text("age\n" + "".join(f"{n}\n" for n in range(40)) * 2)
    data = load_table(tmp_path / "t.csv")
    drawn = texts(recommend(data.row(15), data.value), tmp_path)
    assert {"For 10 ≤ age < 20", "age: 10 to <20 → ≥30"} <= set(drawn)
