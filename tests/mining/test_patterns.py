import json
import math
import random
import subprocess
import sys
from fractions import Fraction

import fim
import mining_oracle
import pytest
from oracle import as_dict

from vsop import (
    Calculator,
    MemoryLimitError,
    Universe,
    VsopError,
    frequent_patterns,
    lcm,
    patterns,
    rules,
)


def random_baskets(rng, items, count):
    shares = {f"i{n}": rng.random() ** 3 * 0.7 + 0.02 for n in range(items)}
    return [[name for name in shares if rng.random() < shares[name]] for _ in range(count)]


def by_pyfim(rows, least, target):
    # One empty row more, since pyfim leaves out the items that are in every row.
    found = fim.fpgrowth([*rows, []], target=target, supp=-least, zmin=1, report="a")
    return {frozenset(items): count for items, count in found}


def without_empty(value):
    return {term: count for term, count in value.terms() if term}


@pytest.mark.parametrize(("items", "count", "least"), [(24, 60, 2), (30, 400, 12), (70, 150, 25)])
@pytest.mark.parametrize("target", "scm")
def test_patterns_are_those_of_pyfim(items, count, least, target):
    rows = random_baskets(random.Random(items), items, count)
    found = frequent_patterns(
        Universe().from_sets(rows), least, closed=target == "c", maximal=target == "m"
    )
    assert without_empty(found) == by_pyfim(rows, least, target)


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
def test_weights_of_any_size_scale_the_patterns(kind):
    baskets = Universe().from_sets(random_baskets(random.Random(5), 30, 200))
    for scale in (2**52, 2**61, 10**400):
        assert (baskets * scale).frequent(5 * scale, kind) == baskets.frequent(5, kind) * scale


@pytest.mark.parametrize(
    ("name", "least", "mode", "count"),
    [
        ("mushroom", 1, "F", 5_574_930_438),
        ("mushroom", 10, "C", 145_482),
        ("chess", 1500, "FQ", 2_076_330),
        ("retail", 10, "FQ", 189_401),
    ],
)
def test_the_known_counts_of_the_public_files(shared_data, name, least, mode, count):
    assert lcm(Universe(), mode, shared_data / "fimi" / f"{name}.dat", least).count() == count


def test_the_worst_symbol_order_gives_the_same_patterns_and_is_kept(shared_data):
    path = shared_data / "fimi" / "chess.dat"
    ranked = Universe()
    expected = as_dict(lcm(ranked, "CQ", path, 2300))
    universe = Universe()
    universe.symbols(ranked.order[::-1])
    assert as_dict(lcm(universe, "CQ", path, 2300)) == expected
    assert universe.order == ranked.order[::-1]
    universe.audit()


def test_a_database_too_large_to_list():
    universe = Universe()
    baskets = universe.term(f"s{n}" for n in range(100)).subsets()
    assert baskets.frequent(2**97).count() == sum(math.comb(100, size) for size in range(4))
    assert baskets.frequent(2, "maximal").count() == 100
    assert baskets.frequent(1, "closed", max_size=2).count() == 1 + 100 + 4950
    assert baskets.frequent(1)[{"s3", "s50"}] == 2**98


def test_long_baskets_and_many_items():
    universe = Universe()
    long = universe.term(f"a{n}" for n in range(50_000))
    assert long.frequent(1, "closed") == long
    assert long.frequent(1) == long.subsets()
    singles = universe.from_sets([f"b{n}", "common"] for n in range(70_000))
    assert singles.frequent(1, "maximal") == singles


def test_percentages_are_exact():
    baskets = Universe().from_sets({("p", "q"): 7, ("r",): 18})
    for share in ("28%", 0.28, Fraction(7, 25), 7):
        assert {"p", "q"} in frequent_patterns(baskets, share)
    assert {"p", "q"} not in frequent_patterns(baskets, "28.0000000000000000001%")
    assert Calculator().run("P = patterns 7 p q + 18 r min 28%; print P") == (
        " 7 p q + 7 p + 7 q + 18 r + 25\n"
    )


def test_the_table_of_patterns():
    baskets = Universe().from_sets([["a", "b"], ["a", "c"], ["c"]])
    assert patterns(baskets, 1, maximal=True).rows == [
        (("a", "b"), 1, 1 / 3),
        (("a", "c"), 1, 1 / 3),
    ]
    table = patterns(baskets, 1, min_size=1, max_size=1)
    assert [(row["items"], row.count) for row in table] == [(("a",), 2), (("c",), 2), (("b",), 1)]
    assert patterns(baskets, 4).notes == ["no set of items was found in 4 or more of 3 baskets"]
    assert not patterns(baskets * 0, "5%")
    assert not rules(baskets * 0, "5%")


def test_a_long_table_is_refused_but_its_value_is_stored(monkeypatch):
    calculator = Calculator()
    calculator.run("B = " + " ".join(f"i{n}" for n in range(28)))
    assert calculator.run("P = patterns B min 1; print P.Count") == f" {2**28}\n"
    with pytest.raises(VsopError, match=r"268,435,456 patterns.*P = patterns"):
        calculator.run("patterns B min 1")
    with pytest.raises(VsopError, match="268,435,456 patterns"):
        calculator.run("rules B min 1 top 3")
    monkeypatch.setattr("vsop.mining.rules.MAX_PATTERN_ROWS", 20)
    with pytest.raises(VsopError, match=r"there are 50 rules.*top"):
        calculator.run("rules a b c d min 1")
    assert len(calculator.run("rules a b c d e f min 1 top 20").splitlines()) == 21


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
def test_containing_and_sizes_are_those_of_brute_force(rng, kind):
    rows = [[*row, rng.choice(["c=1", "c=2", "d"])] for row in random_baskets(rng, 9, 40)]
    universe = Universe()
    universe.declare_group("c", ["c=1", "c=2"])
    baskets = universe.from_sets(rows)
    whole = mining_oracle.frequent(as_dict(baskets), 2, kind)
    for _ in range(20):
        names = rng.sample(
            sorted({name for row in rows for name in row} - {"c=1", "c=2"}), rng.randint(0, 2)
        )
        column = rng.choice([[], ["c"]])
        fewest, most = rng.choice([(0, 9), (2, 3), (1, 1), (3, 9)])
        found = frequent_patterns(
            baskets,
            2,
            closed=kind == "closed",
            maximal=kind == "maximal",
            min_size=fewest,
            max_size=most,
            containing=names + column,
        )
        assert as_dict(found) == {
            items: count
            for items, count in whole.items()
            if fewest <= len(items) <= most
            and items >= set(names)
            and (not column or items & {"c=1", "c=2"})
        }


def test_containing_mines_only_the_baskets_that_matter():
    universe = Universe(max_memory=1 << 20)
    baskets = universe.from_sets([*random_baskets(random.Random(2), 90, 300), ["i1", "rare"]])
    assert patterns(baskets, 1, containing="rare", min_size=2).rows == [
        (("i1", "rare"), 1, 1 / 301)
    ]


def test_size_ranges_in_a_script():
    script = "P = patterns 2 a b c + a d min 1 size 2..3 containing a b; print P"
    assert Calculator().run(script) == " 2 a b c + 2 a b\n"


def test_a_stored_table_is_written_too(tmp_path):
    path = tmp_path / "patterns.json"
    assert Calculator().run(f'P = patterns 2 a b min 2 closed into "{path}"; print P') == " 2 a b\n"
    assert json.loads(path.read_text()) == [{"items": ["a", "b"], "count": 2, "support": 1}]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("print (2 p - 2).FreqPatA(1)", "negative"),
        ("patterns a min 1 closed maximal", "not both"),
        ("patterns a min 150%", "0% to 100%"),
        ("patterns a min 2.5", "whole number"),
        ("patterns a min -1", "negative"),
        ("rules a b min 1 confidence 60", "60%"),
        ('print Lcm("F" 1)', "a mode, a file"),
        ('print Lcm("X" "f" 1)', "no mode"),
        ('print Lcm("F" "absent.dat" 1)', "no file"),
    ],
)
def test_errors_name_the_cause(script, message):
    with pytest.raises(VsopError, match=message):
        Calculator().run(script)


def test_a_support_below_one_acts_as_one():
    assert Calculator().run("print 0.FreqPatA(0); print (2 p).FreqPatAV(-3)") == " 0\n 2 p + 2\n"


@pytest.mark.parametrize(
    ("content", "printed"),
    [
        (b"7 3\n7\n", "x3 x7 + x3 + 2 x7 + 2"),
        (b"\xef\xbb\xbf 7,\t3, 007\r\n \r\n7", "x3 x7 + x3 + 2 x7 + 3"),
        (b"\n\n", "2"),
        (b"", "0"),
    ],
)
def test_lcm_reads_lines_as_they_are_saved(tmp_path, content, printed):
    (tmp_path / "data").write_bytes(content)
    assert str(lcm(Universe(), "FQ", tmp_path / "data", 1)) == printed


@pytest.mark.parametrize("word", ["milk", "2.5", "-3", "9" * 5000])
def test_lcm_refuses_what_is_no_item(tmp_path, word):
    (tmp_path / "data").write_text(f"1 2\n3 {word} 4\n")
    universe = Universe()
    with pytest.raises(VsopError, match=f"line 2 of .* holds {word[:40]},"):
        lcm(universe, "F", tmp_path / "data", 1)
    assert not len(universe)


def test_lcm_loads_no_heavy_library(tmp_path):
    (tmp_path / "data").write_text("1 2\n")
    code = """import sys, vsop
vsop.Calculator().run('F = Lcm("F" "data" 1)')
sys.exit(bool({"numpy", "duckdb", "charset_normalizer"} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


def test_the_memory_limit_holds():
    baskets = Universe(max_memory=1 << 20).from_sets(random_baskets(random.Random(2), 90, 300))
    with pytest.raises(MemoryLimitError):
        baskets.frequent(1)
    assert baskets.frequent(300)[()] == 300


@pytest.mark.parametrize("mine", [patterns, rules, frequent_patterns])
def test_rows_in_place_of_a_value_get_a_hint(mine):
    with pytest.raises(VsopError, match=r"not a list.*load_baskets"):
        mine([["tea", "milk"]], 1)
