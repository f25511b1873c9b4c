import json
import math
import pickle
import subprocess
import sys
from typing import get_args

import pytest

from vsop import Calculator, Universe, VsopError, load_table, rules
from vsop.kernel.mining.rule_measures import MEASURES
from vsop.language.commands import mining
from vsop.mining.rules import Measure


def test_the_measures_have_the_same_names_everywhere():
    assert MEASURES == get_args(Measure.__value__) == mining._MEASURES
    with pytest.raises(VsopError, match="did you mean leverage"):
        rules(Universe().value(1), 1, by="leverge")


@pytest.mark.parametrize("scale", [1, 2**1100])
def test_least_measures_and_short_right_sides(scale):
    rows = {("a", "b", "c"): 11, ("a", "d"): 9, ("b",): 9, ("b", "c", "d"): 2, (): 13}
    baskets = Universe().from_sets(rows) * scale
    whole = rules(baskets, 1, 0)
    short = rules(baskets, 1, 0, max_then=1, at_least={"lift": 1.1})
    assert short.rows == [row for row in whole if len(row.then) == 1 and row.lift >= 1.1]
    assert (("a",), ("b",)) in [row[:2] for row in short]  # its lift is just 1.1
    assert pickle.loads(pickle.dumps(short)).rows == short.rows


def test_the_strongest_rule_is_first_beside_huge_weights():
    baskets = Universe().from_sets({("a", "b"): 1, ("c", "d"): 2**40, ("e", "f"): 2**1100})
    table = rules(baskets, 1)
    assert [row["if"] for row in table][::2] in ([("b",), ("d",), ("f",)], [("a",), ("c",), ("e",)])
    assert [row.lift for row in table][::2] == [math.inf, math.inf, 1.0]


def test_a_question_in_a_script(tmp_path):
    path = tmp_path / "rules.json"
    Calculator().run(
        "F = 4 tea jam bun + 4 tea bun + 2 tea + 3 jam milk bun + 5 jam\n"
        "rules F min 2 given tea jam then bun nonredundant size 2..3 by leverage measures jaccard"
        f' into "{path}"'
    )
    found = json.loads(path.read_text())
    assert [set(rule["if"]) for rule in found] == [{"tea"}, {"tea", "jam"}]
    assert list(found[0])[-2:] == ["jaccard", "leverage"]


def test_a_class_can_be_then(tmp_path):
    path = tmp_path / "customers.csv"
    path.write_text("plan,churn\n" + "month,yes\n" * 3 + "month,no\n" + "year,no\n" * 4)
    table = rules(load_table(path).value, 2, then="churn")
    assert [row[:3] for row in table] == [
        (("plan=month",), ("churn=yes",), 3),
        (("plan=year",), ("churn=no",), 4),
    ]


def test_a_question_is_answered_where_all_patterns_are_too_many():
    universe = Universe()
    names = [f"i{n}" for n in range(40)]
    baskets = universe.from_sets({(*names, "goal"): 5, ("i0", "i1", "rare"): 2, ("i0",): 3})
    with pytest.raises(VsopError, match="patterns"):
        rules(baskets, 2, top=3)
    assert [row[:3] for row in rules(baskets, 2, "25%", then="rare", nonredundant=True)] == [
        (("i1",), ("rare",), 2)
    ]
    assert len(rules(baskets, 2, given="rare")) == 5
    assert len(rules(baskets, 2, containing="rare")) == 5
    assert len(rules(baskets, 2, then="goal", nonredundant=True)) == 39


def test_an_empty_table_says_why():
    baskets = Universe().from_sets([["a", "b"], ["a", "c"], ["a"]])
    assert "no such set of items" in rules(baskets, 1, given="b", then="c").notes[0]
    assert "confidence 60%" in rules(baskets, 1, given="a").notes[0]
    assert not rules(baskets, 1, then=[])
    with pytest.raises(VsopError, match="no item or column 'd'"):
        rules(baskets, 1, given="d")
    with pytest.raises(VsopError, match="negative"):
        rules(-baskets, 1, given="a")


def test_mining_loads_no_heavy_library():
    code = """import sys, vsop
run = vsop.Calculator().run
run("F = 9 a b + c; patterns F min 1 containing a; rules F min 1 then b")
run("contrast toward F against 9 c")
sys.exit(bool({"numpy", "scipy", "duckdb"} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_measure_too_far_below_zero_keeps_its_sign():
    baskets = Universe().from_sets({("a",): 1, ("a", "b"): 1, ("b",): 2**1100})
    assert rules(baskets, 1, "50%", measures="certainty")[0].certainty == -math.inf
