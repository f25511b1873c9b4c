import math
import pickle
import random

import pytest
from scipy.stats import fisher_exact

from vsop import Calculator, Universe, VsopError, contrast, load_table, load_text


def classes_of(rows, labels):
    universe = Universe()
    pairs = list(zip(rows, labels, strict=True))
    return [universe.from_sets(row for row, label in pairs if label == c) for c in (True, False)]


def noise(rng, count):
    return [[f"i{n}" for n in range(25) if rng.random() < 0.3] for _ in range(count)]


def test_planted_sets_are_found_once_each():
    rng = random.Random(1)
    rows = noise(rng, 4000)
    labels = [rng.random() < (0.8 if {"i1", "i2"} <= set(r) or "i3" in r else 0.2) for r in rows]
    found = [set(row["items"]) for row in contrast(*classes_of(rows, labels))]
    assert sorted(found, key=sorted) == [{"i1"}, {"i1", "i2"}, {"i2"}, {"i3"}]


def test_shuffled_labels_give_nothing():
    rng = random.Random(2)
    rows = noise(rng, 400)
    labels = [n < 150 for n in range(400)]
    tables = [contrast(*classes_of(rows, rng.sample(labels, 400))) for _ in range(100)]
    assert sum(map(bool, tables)) <= 5
    assert "no set is significant" in next(table for table in tables if not table).notes[0]
    assert len(contrast(*classes_of(rows, labels), all=True)) == 20


@pytest.mark.parametrize("scale", [1, 30, 20_000])
def test_the_columns_are_those_of_scipy(scale):
    universe = Universe()
    wanted = universe.from_sets({("a", "b"): 30 * scale + 5, ("b",): 20 * scale, ("c",): 1})
    others = universe.from_sets({("a", "b"): 60 * scale, ("b",): 40 * scale, (): 3})
    totals = wanted.total_val(), others.total_val()
    table = contrast(wanted, others, all=True)
    assert len(table) == 4
    for items, a, b, growth, wracc, p in table:
        assert (a, b) == tuple(
            c.restrict(universe.term(items)).total_val() for c in (wanted, others)
        )
        test = fisher_exact([[a, b], [totals[0] - a, totals[1] - b]], alternative="greater")
        assert p == pytest.approx(test.pvalue, rel=1e-6)
        assert growth == pytest.approx((a / totals[0]) / (b / totals[1]) if b else math.inf)
        assert wracc == pytest.approx(
            (a + b) / sum(totals) * (a / (a + b) - totals[0] / sum(totals))
        )
    assert pickle.loads(pickle.dumps(table)).rows == table.rows


def test_a_script_with_every_clause():
    run = Calculator().run
    run("C_alpha = 40 a b + 10 a + 10 b c; C_beta = 5 a b + 30 a c + 25 b")
    assert run("S = contrast alpha 0.1%; print S") == " a b + b\n"
    assert run("S = contrast toward C_beta against C_alpha; print S") == " a c + c\n"
    assert run("S = contrast all size 2..2 min 10% top 5 by growth; print S") == " a b + b c\n"
    assert run("S = contrast ignore a c; print S") == " b\n"
    assert run("S = contrast all size 1 min 11 by p; print S") == " a + b\n"


def test_sets_with_the_same_records_are_one_finding():
    universe = Universe()
    wanted = universe.from_sets({("a", "b"): 40, ("c",): 40, (): 20})
    others = universe.from_sets({("a", "b"): 5, ("c",): 5, (): 90})
    table = contrast(wanted, others)
    assert [row["items"] for row in table] == [("a",), ("c",)]
    assert table.notes == ["the records with a are just those with b"]


def test_a_trifling_addition_is_no_finding_of_its_own():
    run = Calculator().run
    run("C_alpha = 90000 a b + 10000 a + 9000 b + 1000")
    run("C_beta = 8500 a b + 1500 a + 91500 b + 8500")
    assert run("S = contrast; print S") == " a\n"
    assert run("S = contrast gain 1; print S") == " a b + a\n"


def test_text(tmp_path):
    rng = random.Random(3)
    lines = ["text,stars"]
    for _ in range(600):
        words = rng.sample(["not", "good", "soup", "very", "bread", "today", "service"], 3)
        lines.append(f"{' '.join(words)},{'low' if {'not', 'good'} <= set(words) else 'high'}")
    (tmp_path / "reviews.csv").write_text("\n".join(lines))
    data = load_text(tmp_path / "reviews.csv", column="text", class_column="stars", want="low")
    best = contrast(data.wanted, data.others)[0]
    assert (set(best["items"]), best.others) == ({"not", "good"}, 0)


def test_the_top_of_a_public_table_has_different_findings(shared_data):
    data = load_table(
        shared_data / "labelled" / "telco.csv",
        class_column="Churn",
        want="No",
        ignore=["customerID"],
    )
    table = contrast(data.wanted, data.others)
    assert table[0][:3] == (("Contract=Two year",), 1647, 48)
    assert len({row[1:3] for row in table}) == 20


def test_long_records_with_many_ties():
    universe = Universe()
    wanted = universe.term(f"w{n}" for n in range(20_000))
    assert len(contrast(wanted, universe.term(["other"]), all=True)) == 20
    assert not contrast(wanted, universe.term(["other"]))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("contrast", "no register C_alpha"),
        ("contrast toward a against 0", "against is empty"),
        ("contrast toward a - b against b", "negative"),
        ("contrast toward 10000000000 a against b", "the limit is 2,147,483,647"),
        ("contrast toward a against b alpha 5", "5%"),
        ("contrast toward a against b alpha 0", "above 0%"),
        ("contrast toward a against b by lift", "wracc"),
    ],
)
def test_errors_name_the_cause(script, message):
    with pytest.raises(VsopError, match=message):
        Calculator().run(script)


def test_classes_and_items_are_called_as_in_the_file(tmp_path):
    lines = [f"{n},{'A1,Green tea,yes' if n % 2 else 'B2,Jam,no'}" for n in range(40)]
    path = tmp_path / "orders.csv"
    path.write_text("\n".join(["order,code,name,back", *lines]))
    run = Calculator().run
    run(f'load orders "{path}" item "code" basket "order" label "name" class "back" want "yes"')
    title, header, row = run("contrast toward C_beta against C_alpha").splitlines()
    assert title.startswith("Commoner in back ≠ yes (20) than in back = yes (20)")
    assert (header.split()[-1], row.split()[-1]) == ("label", "Jam")


def test_a_note_says_how_to_find_the_0_of_a_one_hot_column(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("plan,active,left\n" + "a,0,yes\nb,0,yes\na,1,no\nb,1,no\n" * 30)
    data = load_table(path, class_column="left", want="yes")
    assert 'categories "active"' in contrast(data.wanted, data.others).notes[-1]
    data = load_table(path, class_column="left", want="yes", categories=["active"])
    table = contrast(data.wanted, data.others)
    assert ([row["items"] for row in table], table.notes) == ([("active=0",)], [])
    data = load_table(path)
    with pytest.raises(VsopError, match="no classes"):
        contrast(data.wanted, data.others)
