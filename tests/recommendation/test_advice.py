import math
import pickle
import random
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import power_set

from vsop import Calculator, Universe, VsopError, advise, load_text
from vsop.recommendation import score as score_module

COLUMNS = {
    "job": ["job=a", "job=b", "job=c", "job=d", "job=unknown"],
    "home": ["home=a", "home=b", "home=c"],
}
RIVALS = ["p", "q"]  # an exclusive group that is no column
PLAIN = list("stuvwx")
NAMES = [*COLUMNS["job"], *COLUMNS["home"], *RIVALS, *PLAIN]
WORDS = list("abcdefghi")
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


def best_by_brute_force(score, record, results, top):
    """The numbers of edits and the scores of the suggestions, best first."""
    scored = [(result ^ record, score.log_odds(result)) for result in results]
    good = [pair for pair in scored if pair[1] >= math.log(3)]
    good.sort(key=lambda pair: (len(pair[0]), -pair[1]))
    if not good:
        good = [pair for pair in scored if pair[1] > score.log_odds(record)]
        good.sort(key=lambda pair: -pair[1])
    chosen = []
    for edits, after in good:
        if not any(better <= edits for better, _ in chosen):
            chosen.append((edits, after))
    chosen = [] if score.log_odds(record) >= math.log(3) else chosen
    return [(len(edits), pytest.approx(1 / (1 + math.exp(-x)))) for edits, x in chosen[:top]]


def outcome(table):
    assert all(set(row.result) == set(row.record) - set(row["del"]) | set(row.add) for row in table)
    assert all(row.reached == (row.after >= 0.75) for row in table)
    return [(len(row.add + row["del"]), row.after) for row in table]


def one_of(names):
    return st.frozensets(st.sampled_from(names), max_size=1)


@settings(max_examples=80)
@given(
    st.tuples(*map(one_of, (*COLUMNS.values(), RIVALS)), st.frozensets(st.sampled_from(PLAIN))),
    st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(1, 3)),
    st.tuples(one_of(NAMES), one_of(NAMES), st.none() | st.integers(-2, 4)),
)
def test_advice_equals_brute_force(shop, parts, counts, rules):
    universe, record = shop[0].universe, frozenset().union(*parts)
    (add, delete, top), (keep, forbid, budget) = counts, rules
    options = [
        [part, *({name} for name in names if part and name not in {"job=unknown", *part})]
        for part, names in zip(parts, COLUMNS.values(), strict=False)
    ]
    results = [
        result
        for chosen in product(*options, [(), "p", "q"], power_set(PLAIN))
        for result in [frozenset().union(*chosen)]
        for added, deleted in [(result - record, record - result)]
        if len(added) <= add and len(deleted) <= delete and not (deleted & keep or added & forbid)
        if budget is None
        or sum(map(universe.cost, added)) - sum(map(universe.cost, deleted)) <= budget
    ]
    table = advise(
        universe.term(record),
        *shop,
        add=add,
        delete=delete,
        top=top,
        keep=keep,
        forbid=forbid,
        budget=budget,
    )
    assert all(frozenset(row.result) in results for row in table)
    assert outcome(table) == best_by_brute_force(table.score, record, results, top)


def test_text_keeps_half_its_words_and_adds_only_their_company(tmp_path):
    chance = random.Random(4)
    effects = dict(zip(WORDS, [-2, -1.5, -1, -0.5, 0.2, 0.5, 1, 1.5, 2], strict=True))
    topics = ["abeh", "acfi", "bdgi", "cdeh"]
    wanted, others = labelled(lambda: chance.sample(chance.choice(topics), 2), effects, 300, chance)
    lines = [
        f"{' '.join(sorted(words))},{label}\n"
        for label, texts in (("yes", wanted), ("no", others))
        for words in texts.elements()
    ]
    (tmp_path / "t.csv").write_text("title,sold\n" + "".join(lines))
    data = load_text(tmp_path / "t.csv", column="title", class_column="sold", want="yes")
    company = Counter(pair for words in wanted.elements() for pair in product(words, words))
    for record in power_set("abcdf"):
        results = [
            result
            for result in power_set(WORDS)
            if len(result - record) <= 2 and len(record - result) <= min(2, len(record) // 2)
            if all(
                any(company[new, old] >= 2 for old in result & record) for new in result - record
            )
        ]
        table = advise(data.value.universe.term(record), data.wanted, data.others, top=2)
        assert outcome(table) == best_by_brute_force(table.score, record, results, 2)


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

    records = [term for term, _ in shop[1].terms()][:30]
    expected = [*map(results, records)]
    with busy_reordering(shop[0].universe):
        assert [*map(results, records)] == expected


def test_score_equals_a_regression_on_the_listed_records(shop):
    from sklearn.linear_model import LogisticRegression

    rows = [(t, label) for label in (0, 1) for t, n in shop[1 - label].terms() for _ in range(n)]
    model = LogisticRegression(C=0.3, class_weight="balanced", tol=1e-8)
    model.fit([[name in term for name in NAMES] for term, _ in rows], [y for _, y in rows])
    score = score_module.fitted_score(*shop)
    assert score.coefficients == pytest.approx(
        dict(zip(NAMES, model.coef_[0], strict=True)), abs=0.01
    )
    assert score.holders("s") == tuple(value.onset("s").total_val() for value in shop)
    assert score is score_module.fitted_score(shop[0] + 0, shop[1] + 0)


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
        ("advise c d budget 3", "budget needs the cost of"),
        ("advise c toward C_alpha * 100000000000000000000", "past the limit"),
    ],
)
def test_errors(command, message):
    with pytest.raises(VsopError, match=message):
        Calculator().run(TOY + command)
