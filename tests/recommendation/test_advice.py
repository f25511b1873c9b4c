import csv
import math
import pickle
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from vsop import Calculator, Universe, VsopError, advise, load_table, load_text
from vsop.recommendation import moves, regression
from vsop.recommendation.score import Score, fitted_score

COLUMNS = {
    "job": ["job=a", "job=b", "job=c", "job=d", "job=unknown"],
    "home": ["home=a", "home=b", "home=c"],
}
RIVALS = ["p", "q"]  # an exclusive group that is no column
PLAIN = list("stuvwx")
NAMES = [*COLUMNS["job"], *COLUMNS["home"], *RIVALS, *PLAIN]
TOY = "C_alpha = 40 a b + 30 b c + 5 a; C_beta = 30 a d + 40 c d + 20 c\n"


def labelled(draw, effects, count, chance):
    classes = Counter(), Counter()
    for _ in range(count):
        record = frozenset(draw())
        odds = math.exp(sum(effects[name] for name in record))
        classes[chance.random() > odds / (1 + odds)][record] += 1
    return classes


@pytest.fixture(scope="module")
def shop():
    chance, universe = random.Random(3), Universe()
    for column, names in COLUMNS.items():
        universe.declare_group(column, names)
    universe.declare_group(None, RIVALS)
    for name in NAMES:
        universe.symbol(name, chance.choice([-1, 0, 1, 2, 3, 5]))
    effects = {name: chance.gauss(0, 0.8) for name in NAMES} | {"job=unknown": 3}

    def draw():
        grouped = [chance.choice(names) for names in (*COLUMNS.values(), RIVALS)]
        return [*grouped, *chance.sample(PLAIN, 3)]

    return [universe.from_sets(records) for records in labelled(draw, effects, 2000, chance)]


def test_a_worker_process_gives_the_same_advice_on_texts():
    titles = Path(__file__).parents[2] / "examples" / "data" / "titles.csv"
    data = load_text(titles, column="title", class_column="reviews", want="many")
    question = data.others, data.wanted, data.others
    worker = (
        "import pickle, sys, vsop; table = vsop.advise(*pickle.load(sys.stdin.buffer)); "
        "pickle.dump(table, sys.stdout.buffer)"
    )
    sent = pickle.dumps(question)
    there = pickle.loads(subprocess.check_output([sys.executable, "-c", worker], input=sent))
    here = advise(*question)
    assert [row[:4] for row in there] == [row[:4] for row in here]
    assert (there.value, there.notes) == (here.value, here.notes)


def test_advice_while_another_thread_reorders(shop, busy_reordering):
    def results(record):
        return [set(row.result) for row in advise(shop[0].universe.term(record), *shop)]

    records = [term for term, _ in shop[1].terms()][:12]
    expected = [*map(results, records)]
    with busy_reordering(shop[0].universe):
        assert [*map(results, records)] == expected


@pytest.mark.parametrize(("covarying", "dense_from"), [(1000, 0), (1000, 2), (5, 0)])
def test_the_fit_equals_that_of_scikit_learn(shop, monkeypatch, covarying, dense_from):
    from sklearn.linear_model import LogisticRegression

    monkeypatch.setattr(regression, "MOST_COVARYING", covarying)
    monkeypatch.setattr(regression, "_DENSE_FROM", dense_from)
    score = Score(*shop)
    x, y = design(shop)
    model = LogisticRegression(alpha=score.fit.penalty, tol=1e-9).fit(x, y)
    expected = dict(zip(NAMES, model.coef_[0], strict=True))
    assert score.coefficients == pytest.approx(expected, abs=1e-3)
    assert score.log_odds(()) == pytest.approx(model.intercept_[0], abs=1e-3)
    assert score.holders("s") == tuple(value.onset("s").total_val() for value in shop)
    assert fitted_score(*shop) is fitted_score(shop[0] + 0, shop[1] + 0)


def design(classes):
    rows = [(t, y) for y in (0, 1) for t, n in classes[1 - y].terms() for _ in range(n)]
    x = np.array([[name in term for name in NAMES] for term, _ in rows], float)
    return x, np.array([y for _, y in rows])


def test_the_penalty_has_the_greatest_evidence_and_the_covariance_is_laplaces(shop):
    from sklearn.linear_model import LogisticRegression

    x, y = design(shop)

    def laplace(penalty):
        model = LogisticRegression(alpha=penalty, tol=1e-9).fit(x, y)
        p, full = model.predict_proba(x)[:, 1], np.c_[np.ones(len(x)), x]
        curvature = full.T * (p * (1 - p)) @ full + np.diag([0] + [penalty] * len(NAMES))
        evidence = np.log(np.where(y, p, 1 - p)).sum() - penalty / 2 * (model.coef_**2).sum()
        evidence += (len(NAMES) * np.log(penalty) - np.linalg.slogdet(curvature)[1]) / 2
        return evidence, np.linalg.inv(curvature)

    score = fitted_score(*shop)
    lower, (best, covariance), higher = (laplace(score.fit.penalty * k) for k in (0.7, 1, 1.4))
    assert best > max(lower[0], higher[0])
    places = [["", *NAMES].index(name) for name in score.items]
    full = np.c_[np.ones(50), x[::40]]
    ours = full[:, places] @ score.fit.covariance @ full[:, places].T
    assert ours == pytest.approx(full @ covariance @ full.T, abs=1e-3)
    # A record that leaves out every column is as certain as one that has them.
    assert score.fit.covariance[0, 0] < covariance[0, 0] - 2 / 5 / score.fit.penalty


def test_the_auc_equals_that_of_scikit_learn(rng):
    from sklearn.metrics import roc_auc_score

    scores, counts, y = (np.array([rng.randrange(n) for _ in range(99)]) for n in (9, 4, 2))
    expected = roc_auc_score(y, scores, sample_weight=counts)
    assert regression._auc(scores / 2, counts * y, counts * (1 - y)) == pytest.approx(expected)


@pytest.mark.parametrize(("times", "target"), [(1, 0.75), (4, None)])
def test_chances_are_at_the_real_rates_and_the_bar_is_the_stricter(times, target):
    a, b = Universe().symbols("a b")
    wanted, others = times * (600 * a + 100 * b), 400 * a + 1900 * b
    table = advise(a + b, wanted, others)
    real = [600 * times / (600 * times + 400), 100 * times / (100 * times + 1900)]
    assert [row.before for row in table][:2] == pytest.approx(real, abs=0.01)
    assert table.target == pytest.approx(target or 3 * 2800 / (3 * 2800 + 2300))
    assert advise(b, wanted, others, target=0.5)[0].reached
    assert not advise(b, wanted, others, target=real[0] - 0.002)[0].reached


@pytest.mark.parametrize("seed", range(3))
def test_labels_that_mean_nothing_are_refused(seed):
    chance, names = random.Random(seed), [f"i{number}" for number in range(60)]
    classes = labelled(lambda: chance.sample(names, 6), dict.fromkeys(names, 0), 600, chance)
    universe = Universe()
    with pytest.raises(VsopError, match="no better than chance"):
        advise(universe.term(names[:3]), *map(universe.from_sets, classes))


def test_command_shows_evidence_and_caveats(capsys):
    lines = Calculator().run(TOY + "advise c d").splitlines()
    assert lines[1].split() == ["add", "del", "result", "before", "after", "reached", "evidence"]
    assert lines[2].startswith(" b    d    b c ")
    assert lines[2].endswith("yes      d 0:70; b 70:0")
    notes = capsys.readouterr().err
    assert "held-out AUC" in notes
    assert "association, not cause" in notes


@pytest.mark.parametrize(
    ("command", "note"),
    [
        ("advise a b", "no advice is needed"),
        ("advise c d add 0 del 0", "no allowed edit"),
        ("advise c d z", "the score ignores z"),
        ("advise c d keep d", "falls short"),
        ("advise a b + c d", "of 2 records, 1 already"),
        ("advise c d toward C_beta against C_alpha", "no advice is needed"),
    ],
)
def test_notes(capsys, command, note):
    Calculator().run(TOY + command)
    assert note in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("advise c toward 0", "wanted class is empty"),
        ("advise c against C_beta - C_alpha", "negative weight"),
        ("advise c toward a + b against c", "no better than chance"),
        ("advise c d toward C_beta", "the same records"),
        ("advise c d target 80", "between 0 and 1"),
        ("advise c up d", "d is in no column"),
        ('advise c d effort "d" (-1)', "cannot be negative"),
        ("advise all", "no file has been loaded"),
        ("advise c d budget 3", "budget needs the cost of"),
        ("advise c toward C_alpha * 100000000000000000000", "past the limit"),
    ],
)
def test_errors(command, message):
    with pytest.raises(VsopError, match=message):
        Calculator().run(TOY + command)


def test_a_search_past_its_limit_is_refused(shop, monkeypatch):
    monkeypatch.setattr(moves, "MAX_ADVICE_TRIALS", 3)
    with pytest.raises(VsopError, match="limit of 3 trials"):
        advise(shop[1], *shop)


def test_linked_columns_change_together(tmp_path):
    counts = {"fast,off": (8, 30), "fast,on": (12, 15), "none,no net": (30, 2)}
    lines = [f"{k},yes\n" * yes + f"{k},no\n" * no for k, (yes, no) in counts.items()]
    (tmp_path / "t.csv").write_text("net,backup,stays\n" + "".join(lines))
    data = load_table(tmp_path / "t.csv", class_column="stays", want="yes")
    for add in (1, 2):
        table = advise(data.others, data.wanted, data.others, add=add, top=9)
        assert table.value
        assert table.value.issubset(data.value)


@pytest.fixture
def school(tmp_path):
    """A script that loads pupils whose chance of a pass rises with both level and hours."""
    chance, lines = random.Random(5), ["name,level,hours,town,pass"]
    for number in range(3000):
        level, hours = chance.randrange(5), chance.randrange(40)
        passes = chance.random() < 1 / (1 + math.exp(5 - 2.2 * level - hours / 20))
        lines.append(f"p{number},{'edcba'[level]},{hours},{chance.choice('xy')},{'ny'[passes]}")
    (tmp_path / "t.csv").write_text("\n".join(lines))
    order = 'order "level" "e" "d" "c" "b" "a"'
    return f'load table "{tmp_path / "t.csv"}" class "pass" want "y" id "name" {order}\n'


def answers(script, tmp_path):
    Calculator().run(f'{script} into "{tmp_path / "out.csv"}"')
    with open(tmp_path / "out.csv", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("clauses", "added"),
    [
        ('allow "level" top 2', ["b", "a"]),
        ('allow "level" steps 2 top 1', ["c"]),
        ('allow "level" target 30% top 1', ["c"]),
        ('allow "level" down "level"', []),
        ('allow "level" up "level" top 1', ["b"]),
        ('effort "level" 5 effort "town" 9 "hours" 9 budget 4', []),
    ],
)
def test_clauses_on_ordered_columns(school, tmp_path, clauses, added):
    rows = answers(f"{school} advise 'level=e' 'hours=22' 'town=x' {clauses}", tmp_path)
    assert [row["add"].strip("'").removeprefix("level=") for row in rows] == added


def test_a_column_without_an_order_has_no_direction(school):
    with pytest.raises(VsopError, match='"town" has no order'):
        Calculator().run(school + 'advise row 1 up "town"')
    with pytest.raises(VsopError, match="budget needs the cost") as caught:
        Calculator().run(school + "advise 'level=e' budget 3")
    assert 'effort "level"' in caught.value.hint


@pytest.mark.parametrize("command", ["advise", "recommend"])
def test_all_answers_each_unwanted_row_as_if_it_were_alone(school, tmp_path, command):
    with open(tmp_path / "t.csv") as file:
        failed = [row["name"] for row in csv.DictReader(file) if row["pass"] == "n"]
    rows = answers(f"{school} {command} all top 1", tmp_path)
    assert [next(iter(row.items())) for row in rows] == [("id", name) for name in failed]
    row = next(row for row in rows[500:] if row["add"])
    (alone,) = answers(f'{school} {command} row "{row.pop("id")}" top 1', tmp_path)
    assert alone == row


@pytest.mark.parametrize("command", ["advise", "recommend"])
def test_the_heading_names_the_file_of_the_classes_after_another_load(school, tmp_path, command):
    (tmp_path / "new.csv").write_text("level,hours,town\nc,3,x\nc,3,x\nd,30,y\n")
    script = f'{school}load table "{tmp_path / "new.csv"}"\n{command}'
    assert f"of {tmp_path / 't.csv'}, for" in Calculator().run(f"{script} row 1").splitlines()[0]
    assert [row["id"] for row in answers(f"{script} all top 1", tmp_path)] == ["1", "2", "3"]


def test_records_with_ids_from_python(school, tmp_path):
    data = load_table(tmp_path / "t.csv", class_column="pass", want="y", ignore="name")
    table = advise({7: ["hours=22", "level=e"]}, data.wanted, data.others, effort={"level": 2.5})
    assert (table[0].id, table[0].effort, len(table[0].record)) == ("7", 2.5, 2)
    assert table.score.holders(table[0].record[1]) != (0, 0)
    assert pickle.loads(pickle.dumps(table)).display.rows == table.display.rows
    with pytest.raises(VsopError, match="a record must be a value"):
        advise(["level=e"], data.wanted, data.others)


@pytest.fixture(scope="module")
def borrowers():
    path = Path(__file__).parents[2] / "examples/data/loans.csv"
    return load_table(path, class_column="outcome", want="repaid")


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ({"a": ["age=20"], "b": ["age=20", "age=70"]}, "record b has .* exclude each other"),
        ({"age": 40, "savings": "none"}, "a record must be a value"),
        ({"a": {"age": 40}}, "a record must be a value"),
    ],
)
def test_impossible_records_with_ids_are_refused(borrowers, records, message):
    with pytest.raises(VsopError, match=message):
        advise(records, borrowers.wanted, borrowers.others)


def test_a_target_may_be_a_percentage(borrowers):
    for target in ("80%", "0.8", 0.8):
        table = advise(borrowers.row(7), borrowers.wanted, borrowers.others, target=target)
        assert table.target == pytest.approx(0.8)


def test_a_load_without_classes_is_named_as_the_cause(borrowers):
    with pytest.raises(VsopError, match="no classes"):
        advise(borrowers.row(7), None, None)
