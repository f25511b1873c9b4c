import csv
import gzip
import pickle
import random
from collections import Counter
from decimal import Decimal
from itertools import accumulate, combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from near_oracle import scan
from oracle import BINARY, RELATIONS, as_dict, families

from vsop import Calculator, Universe, VsopError, build_index, explain_recommend, recommend
from vsop.recommendation import neighbours, shortfall

NAMES = "abcdefg"
SETS = st.frozensets(st.sampled_from(NAMES))
FEW = st.frozensets(st.sampled_from(NAMES), max_size=2)
PAPER = "C_alpha = a b c + 2 b c + c + 2 d e + 3 e; C_beta = a c + a b d\n"


def universe_of(names):
    universe = Universe()
    universe.symbols(list(names))
    return universe


def notes(capsys, script):
    Calculator().run(script)
    return capsys.readouterr().err


OPTIONS = st.fixed_dictionaries(
    {"add": st.integers(0, 8), "delete": st.integers(0, 8)},
    optional={
        "min_weight": st.integers(-3, 3) | st.sampled_from([2**62, 2**70, -(2**70)]),
        "top": st.integers(1, 6),
        "keep": FEW,
        "allow": SETS,
        "forbid": FEW,
    },
)


@settings(max_examples=200)
@given(st.permutations(NAMES), SETS, families(NAMES, max_size=30), OPTIONS)
def test_walk_and_index_equal_a_scan(order, record, f, options):
    universe = universe_of(order)
    source, expected = universe.from_sets(f), scan(order, record, f, **options)
    for _ in ("walk", "index"):
        table = recommend(universe.term(record), source, **options)
        assert len(table) == len(expected)
        assert table.rows == expected
        assert as_dict(table.value) == {frozenset(row[3]): row[4] for row in expected}
        assert expected or any(note.startswith("no answer") for note in table.notes)
        assert build_index(source)


@given(st.sets(SETS, min_size=2, max_size=4), families(NAMES, max_size=20), FEW)
def test_many_records_with_ignored_items(records, f, ignored):
    universe = universe_of(NAMES)
    many, merged = universe.from_sets(records), BINARY["ignore"](f, {ignored: 1})
    expected = []
    for names, _ in many.ordered_terms():
        rows = scan(NAMES, frozenset(names) - ignored, merged, add=2)
        expected += [(names, *row[1:]) for row in rows] or [(names, None, None, None, None)]
    table = recommend(many, universe.from_sets(f), add=2, ignore=ignored)
    assert table.rows == expected
    assert as_dict(table.value) == {frozenset(r[3]): r[4] for r in expected if r[4]}


def test_index_is_built_only_when_it_pays_and_follows_the_order():
    names = [f"i{number}" for number in range(30)]
    f = dict.fromkeys(map(frozenset, random.Random(2).sample([*combinations(names, 4)], 4000)), 1)
    universe = universe_of(names)
    source, record = universe.from_sets(f), frozenset(names[20:24])
    recommend(universe.term(record), source, add=3, delete=3)
    assert neighbours._usage(source).columns is None
    for _ in range(30):
        recommend(universe.term(record), source, add=3, delete=3)
    assert neighbours._usage(source).columns is not None
    record |= {"new"}
    assert recommend(universe.term(record), source, delete=2).rows == scan(
        [*names, "new"], record, f, delete=2
    )
    universe.set_order(universe.order[::-1])
    assert recommend(universe.term(record), source, delete=2).rows == scan(
        universe.order, record, f, delete=2
    )
    key = id(source)
    del source
    assert key not in neighbours._usages


@given(SETS, families(NAMES, st.integers(1, 3), max_size=40), st.integers(1, 8))
def test_top_chosen_on_the_diagram_equals_a_scan(record, f, top):
    universe = universe_of(NAMES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "_FEW_TERMS", 0)
        table = recommend(universe.term(record), universe.from_sets(f), add=7, delete=7, top=top)
    assert table.rows == scan(NAMES, record, f, add=7, delete=7, top=top)


def test_huge_families_are_answered_or_refused():
    universe = Universe()
    symbols = universe.symbols(f"x{number}" for number in range(100))
    everything, record = universe.sum(symbols).subsets(), universe.product(symbols[:3])
    assert len(recommend(record, everything)) == 97 + 3 + 97 * 3
    with pytest.raises(VsopError, match="limit of 5,000,000 answers"):
        recommend(record, everything, add=50)
    halves = everything.where_size("==", 50)
    assert [len(row.add) for row in recommend(record, halves, add=99, top=2)] == [47, 47]
    assert "the nearest needs add 47 del 0" in recommend(record, halves, add=40).notes[0]
    assert not build_index(everything)
    scores = {f"x{number}": float(number) for number in range(100)}
    (richest,) = recommend(record, halves, add=99, delete=3, top=1, scores=scores)
    assert richest.score == sum(range(50, 100))


@given(SETS, families(NAMES, max_size=10), FEW, FEW)
def test_a_note_that_gives_up_its_walk_names_a_term_as_near(record, f, keep, forbid):
    universe = universe_of(NAMES)
    options = {"add": 0, "delete": 0, "keep": keep, "forbid": forbid}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortfall, "_MOST_STEPS", 0)
        said = " ".join(recommend(universe.term(record), universe.from_sets(f), **options).notes)
    rows = scan(NAMES, record, f, add=7, delete=7, keep=keep, forbid=forbid)
    edits = [(len(row[1]), len(row[2])) for row in rows]
    nearest = [f"needs add {a} del {d}" for a, d in edits if a + d == sum(edits[0])]
    assert any(words in said for words in nearest) if rows else "needs" not in said


def test_the_note_on_the_subsets_within_a_budget():
    chance, universe = random.Random(1), Universe()
    prices = [chance.randint(1, 20) for _ in range(300)]
    symbols = [universe.symbol(f"x{at}", price) for at, price in enumerate(prices)]
    affordable = universe.sum(symbols).subsets().where_cost("<=", 100)
    kept = sum(total <= 100 for total in accumulate(sorted(prices[:100])))
    note = recommend(universe.product(symbols[:100]), affordable).notes[0]
    assert note.endswith(f"the nearest needs add 0 del {100 - kept}")


def test_a_table_is_read_after_a_reorder_and_pickles():
    universe = universe_of("abcde")
    a, b, c, d, e = universe.symbols("a b c d e")
    source = a * b * c * d + 2 * a * c * e

    def ask():
        return [recommend(a * b * c, source, **options) for options in ({}, {"add": 0})]

    def parts(table):
        return table.rows, table.value, table.title, table.notes, table.display.rows

    expected, unread = [*map(parts, ask())], ask()
    universe.set_order(universe.order[::-1])
    assert [*map(parts, unread)] == expected
    assert [parts(pickle.loads(pickle.dumps(table))) for table in unread] == expected
    assert "the nearest needs add 1 del 0" in unread[1].notes[0]


def test_answers_while_another_thread_reorders(rng, busy_reordering):
    names = [f"i{number}" for number in range(12)]
    f = Counter(frozenset(rng.sample(names, 4)) for _ in range(200))
    universe = universe_of(names)
    source = universe.from_sets(f)
    with busy_reordering(universe):
        for record in list(f)[:100]:
            table = recommend(universe.term(record), source)
            assert as_dict(table.value) == {frozenset(r[3]): r[4] for r in scan(names, record, f)}
            assert all(set(row.result) ^ record == {*row.add, *row["del"]} for row in table)


def test_explain_recommend_while_another_thread_reorders(busy_reordering):
    universe = universe_of("abcde")
    a, b, c, d, e = universe.symbols("a b c d e")
    source = a * b * c * d + 2 * a * c * e + b * d
    with busy_reordering(universe):
        for _ in range(20):
            assert explain_recommend(a * b * c, source).value == source - b * d


def test_deep_diagrams():
    universe = Universe()
    names = [f"x{number}" for number in range(50_000)]
    long = universe.term(names)
    assert [row["del"] for row in recommend(long, universe.term(names[:-1]))] == [("x49999",)]
    assert len(recommend(universe.term(["x7"]), long.subsets(), delete=0)) == 49_999
    assert "add 49999 del 0" in recommend(universe.term(["x7"]), long).notes[0]


def test_first_example_of_the_paper_counts_an_item_that_no_pattern_has():
    universe = Universe()
    a, b, c, d, f = universe.symbols("a b c d f")
    alpha = 2 * a * b * c + a * b * d + 3 * b * c * d
    assert recommend(a * b * f, alpha, min_weight=2).rows == [
        (("a", "b", "f"), ("c",), ("f",), ("a", "b", "c"), 2)
    ]
    assert not recommend(a * b * f, alpha, delete=0)


def test_second_example_of_the_paper():
    assert Calculator().run(PAPER + "recommend a c\nrecommend a c add 1 del 1 min 2") == (
        "From C_alpha - C_beta, for a c:\n"
        " add  del  result  weight\n"
        " b    -    a b c        1\n"
        " -    a    c            1\n"
        " b    a    b c          2\n"
        "From C_alpha - C_beta, for a c:\n"
        " add  del  result  weight\n"
        " b    a    b c          2\n"
    )


def test_a_kept_item_that_an_edge_skips():
    script = "R = recommend a from b + a c d add 2 del 1 keep a; print R"
    assert Calculator().run(script) == " a c d\n"


@pytest.mark.parametrize(
    ("command", "note"),
    [
        ("recommend a b d add 0", "the nearest needs add 1 del 1"),
        ("recommend a c min 2 keep a", "keep blocks an answer that deletes a"),
        ("recommend a c min 2 forbid b", "allow or forbid blocks an answer that adds b"),
        ("recommend a d keep a d", "every item is kept"),
        ("recommend a c min 9", "no term of C_alpha - C_beta has weight 9 or more"),
        ("recommend a c min 9", "advise"),
        ("recommend a c top 9", "there are only 3 answers"),
        ("recommend b c", "already qualifies: its weight in C_alpha - C_beta is 2"),
        ("symbol z(2); recommend a from a z budget 1.5", "over budget 1.5"),
        ("recommend a c keep a e", "keep has no effect on e: not in the record"),
        ("recommend a from 0", "0 has no terms"),
        ("C_alpha = 0; recommend a", "C_alpha is empty"),
        ("recommend a c + a b d min 2", "1 of 2 records have no answer"),
    ],
)
def test_notes(capsys, command, note):
    assert note in notes(capsys, PAPER + command)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("recommend 0", "no record"),
        ("recommend a top 0", "top must be"),
        ("recommend a keep age", "no item age"),
    ],
)
def test_errors(command, message):
    with pytest.raises(VsopError, match=message):
        Calculator().run(PAPER + command)


def test_unknown_item_in_python():
    universe = Universe()
    (milk,) = universe.symbols("milk")
    with pytest.raises(VsopError, match="did you mean milk"):
        recommend(milk, milk + 1, keep="mlik")


def test_scores_order_the_answers_before_top_cuts_them():
    a, b, c, d = Universe().symbols("a b c d")
    table = recommend(a, 5 * a * b + a * c + d, scores={"a": 0.25, "c": 0.125, "d": 0.5}, top=2)
    assert [(row.result, row.score) for row in table] == [(("d",), 0.5), (("a", "c"), 0.375)]
    assert table.value == d + a * c


@given(SETS, families(NAMES, max_size=30), st.integers(-30, 30), st.none() | st.integers(1, 3))
def test_budget_equals_a_scan(record, f, tenths, top):
    universe, budget = Universe(), Decimal(tenths) / 10
    costs = dict(
        zip(NAMES, map(Decimal, ["1.1", "2.2", "3.3", "0", "-0.5", "0.1", "1"]), strict=True)
    )
    for name, cost in costs.items():
        universe.symbol(name, cost)
    limit = budget + sum(map(costs.get, record))
    cheap = {term: weight for term, weight in f.items() if sum(map(costs.get, term)) <= limit}
    options = {"add": 3, "delete": 3, "top": top}
    table = recommend(universe.term(record), universe.from_sets(f), budget=budget, **options)
    assert table.rows == scan(NAMES, record, cheap, **options)


@pytest.mark.parametrize("terms", ["a b c", "b"])
def test_budget_needs_the_cost_of_what_changes(terms):
    script = f"symbol b(1); recommend a b from {terms} budget 5"
    with pytest.raises(VsopError, match=r"budget needs the cost of [ac]"):
        Calculator().run(script)
    assert Calculator().run("symbol b(1); R = recommend a from a b budget 1; print R") == " b a\n"


def test_columns_read_as_changes_and_a_kept_one_gains_no_value(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("job,home,ok\nnone,,no\nclerk,,yes\nnone,own,yes\n")
    load = f'load table "{path}" class "ok" want "yes"\nD = row 1\n'
    assert Calculator().run(load + "recommend D").splitlines()[1:] == [
        " change              weight  wanted  others  significant",
        " home: (none) → own       1       1       0  no",
        " job: none → clerk        1       1       0  no",
    ]
    assert "own" not in Calculator().run(load + 'recommend D keep "home"')


def test_the_order_for_a_user_is_that_of_the_model(monkeypatch):
    chances = {"17": {"a": 0.5, "b": 0.125}}
    monkeypatch.setattr(
        "vsop.workspace.prediction.item_probabilities", lambda _, user: chances[user]
    )
    lines = Calculator().run(PAPER + 'recommend a c for "17"').splitlines()
    assert [line.split()[-1] for line in lines[1:]] == ["score", "0.6250", "0.1250", "0.0000"]


def test_adult_equals_a_plain_scan_of_the_file(shared_data, tmp_path):
    path = shared_data / "labelled" / "adult.csv.gz"
    calculator = Calculator()
    calculator.run(
        f'load table "{path}" class "income" want ">50K" ignore "fnlwgt"\n'
        'D = row 1\nR = recommend D add 3 del 3 keep "sex" "race"'
    )
    universe = calculator.workspace.universe
    with gzip.open(path, "rt") as file:
        rows = list(csv.DictReader(file))

    def item(column, cell):
        if f"{column}={cell}" in universe:
            return f"{column}={cell}"
        (name,) = (n for n in universe.groups[column] if in_range(n[len(column) + 1 :], cell))
        return name

    items = {
        (column, cell): item(column, cell.strip())
        for column in universe.groups
        for cell in {row[column] for row in rows} - {"?"}
    }
    terms = [frozenset(items[pair] for pair in row.items() if pair in items) for row in rows]
    f = Counter()
    for term, row in zip(terms, rows, strict=True):
        f[term] += 1 if row["income"] == ">50K" else -1
    keep = [*universe.groups["sex"], *universe.groups["race"]]
    expected = scan(universe.order, terms[0], f, add=3, delete=3, keep=keep)
    assert expected
    assert as_dict(calculator.workspace.registers["R"]) == {
        frozenset(row[3]): row[4] for row in expected
    }


def in_range(name, cell):
    """Whether a number lies in a range such as `<28`, `[28,40)` or `>=48`."""
    number = Decimal(cell)
    if name[0] in "[(":
        low, high = map(Decimal, name[1:-1].split(","))
        return low < number < high or (number == low and name[0] == "[")
    relation = name.rstrip("0123456789.")
    return RELATIONS[relation or "=="](number, Decimal(name[len(relation) :]))


def test_evidence_counts_the_classes_and_equals_scipys_test(rng):
    from scipy.stats import binomtest

    universe = universe_of(NAMES)
    wanted = Counter(frozenset(rng.choices(NAMES, range(1, 8), k=3)) for _ in range(300))
    others = Counter(frozenset(rng.choices(NAMES, range(7, 0, -1), k=3)) for _ in range(700))
    classes = universe.from_sets(wanted), universe.from_sets(others)
    options = {"add": 3, "min_weight": -99, "ignore": ["d"]}
    table = recommend(universe.term("a"), classes[0] - classes[1], classes=classes, **options)
    plain = recommend(universe.term("a"), classes[0] - classes[1], **options)
    assert [row[:5] for row in table] == plain.rows
    assert {row.significant for row in table} == {True, False}
    for row in table:
        yes, no = (
            f[frozenset(row.result)] + f[frozenset({*row.result, "d"})] for f in (wanted, others)
        )
        assert (row.wanted, row.others) == (yes, no)
        assert row.significant == (binomtest(yes, yes + no, 0.3, "greater").pvalue < 0.05)
