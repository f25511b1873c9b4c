import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import families

from vsop import Calculator, Universe, VsopError, explain, explain_recommend, recommend
from vsop.explanation.recursion_rules import OPERATIONS
from vsop.language.registry import METHODS
from vsop.language.run.operators import OPERATORS

PAPER = "C_alpha = a b c + 2 b c + c + 2 d e + 3 e; C_beta = a c + a b d; D = a c\n"
ON_SYMBOLS = ("Onset", "Offset", "Change")
names = st.frozensets(st.sampled_from("abcde"))


def universe_of(groups=()):
    universe = Universe()
    universe.symbols("a b c d e")
    for group in groups:
        universe.declare_group(None, group)
    return universe


def kinds(explanation):
    return [str(step.kind) for step in explanation.steps]


@pytest.mark.parametrize("name", ["%", *(name for name in OPERATIONS if name != "Least")])
@settings(max_examples=20)
@given(families("abcde", max_size=6), families("abcde", max_size=6), names, st.booleans())
def test_the_steps_arrive_at_the_kernels_result(name, left, right, symbols, grouped):
    universe = universe_of(["bcd"] if grouped else [])
    f, g = universe.from_sets(left), universe.from_sets(right)
    if name in ON_SYMBOLS:
        g = universe.from_sets([symbols or ["a"]])
    elif name in ("/", "%"):
        g = g or universe.value(3)
        f += g * universe.term(symbols)  # so that the quotient is seldom 0
    kernel = METHODS[name].run if name.isalpha() else OPERATORS[name]
    operands = [g] if name not in METHODS or METHODS[name].parameter else []
    assert explain(f, name, *operands).value == kernel(f, *operands)


def test_both_reduction_rules_and_the_cache_are_shown():
    a, b, c = Universe().symbols("a b c")
    explanation = explain((1 + a) * (b + c), "&", (1 + a) * c)
    assert [(step.text, step.reason) for step in explanation.steps] == [
        ("A1 & B1", "split on a: f0 & g0, f1 & g1"),
        ("A2 & A3", "split on b: f0 & g0, f1 & g1"),
        ("A3 & A3 = A3", "f & f = f"),
        ("1 & 0 = 0", "f & 0 = 0"),
        ("A3 = c", "zero suppression: (b, A3, 0) is A3"),
        ("A2 & A3 = A3", "cache hit"),
        ("B1 = a c + c", "node sharing: (a, A3, A3) exists"),
    ]


@pytest.mark.parametrize(
    "source",
    [
        "F + G - a",
        "((F G))",
        "2 F G",
        "a b c",
        "-F",
        "F * -G",
        "F / a * G",
        "F @ G & a",
        "F.Join(G).Minimal",
        "F.Terms.Restrict(G + b)",
        "0 + 1",
        "1 + a",
    ],
)
def test_the_last_operation_of_an_expression_is_explained(source):
    run = Calculator().run
    run("F = a b + 2 b c + c; G = a + 3 c + 1")
    assert run(f"explain {source}")
    assert run("_") == run(source)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("explain a", "needs a sum, a product or a set operation"),
        ("explain a + b where size > 0", "needs a sum"),
        ("explain (a + b).Nodes", r"no steps for \.Nodes"),
        ("explain a / 0", "division by zero"),
        ("explain a.Onset(a + b)", "expected a symbol"),
        ('explain a + b into "f.svg"', r"\.html or \.txt"),
        ("explain recommend a + b from a b", "one record"),
        ("explain recommend 0 from a b", "no record"),
        ("explain recommend a from a b keep c", "no item c"),
    ],
)
def test_what_cannot_be_explained_is_refused(source, message):
    with pytest.raises(VsopError, match=message):
        Calculator().run(source)


def test_the_limits():
    universe = Universe()
    symbols = universe.symbols(f"x{i}" for i in range(121))
    with pytest.raises(VsopError, match="121 nodes"):
        explain(universe.sum(symbols), "+", 1)
    with pytest.raises(VsopError, match="2,000 steps"):
        explain(universe.sum(symbols[:18]).choose(3), "*", universe.sum(symbols[:18]).choose(3))
    with pytest.raises(VsopError, match="2,000 steps"):
        explain_recommend(symbols[0], universe.sum(symbols[:20]).subsets(), add=9)
    deepest = universe.sum(symbols[:120]) + 1
    assert explain(deepest, "@", 1).value == 121


@settings(max_examples=100)
@given(
    families("abcd", st.integers(-6, 9)),
    names,
    st.fixed_dictionaries(
        {"add": st.integers(0, 3), "delete": st.integers(0, 3), "min_weight": st.integers(-2, 3)},
        optional={
            **dict.fromkeys(("keep", "allow", "forbid", "ignore"), names),
            "top": st.integers(1, 3),
            "budget": st.sampled_from(["-0.1", "0", "1.1", "3.3"]),
        },
    ),
)
def test_the_search_arrives_at_the_kernels_answers(family, record, options):
    universe = universe_of()
    for name, cost in zip("abcde", ["1.1", "2.2", "0.1", "1", "3"], strict=True):
        universe.set_cost(name, cost)
    question = universe.term(record), universe.from_sets(family)
    assert explain_recommend(*question, **options).value == recommend(*question, **options).value


def test_the_papers_search():
    text = Calculator().run(PAPER + "explain recommend D add 1 del 1 min 2")
    lines = [" ".join(line.strip("│├╰╌─ ").split()) for line in text.splitlines()]
    assert [line for line in lines if line.startswith("root")] == [
        "root +1 (0, 0)",
        "root -2 (0, 0)",
        "root +4 (0, 1) del a (a skipped)",
    ]
    assert "without c (0, 2) del a c; cut: more than 1 deletion" in lines
    assert lines[lines.index("merge") + 1 : -2] == [
        "c: +1 = 1 below min 2",
        "a c: +1 -2 = -1 the record itself",
        "a b c: +1 = 1 below min 2",
        "b c: -2 +4 = 2 answer: add b, del a",
    ]


def test_an_item_that_an_edge_skips_is_a_deletion():
    a, b, c, d = Universe().symbols("a b c d")
    explanation = explain_recommend(a, b + a * c * d, add=2, delete=1, keep="a")
    assert explanation.value == a * c * d and "cut" in kinds(explanation)
    assert explain_recommend(a * d, b, add=1, delete=1).value == 0
    assert explain_recommend(a * d, b, add=1, delete=2).value == b


def test_the_text_goes_into_a_file(tmp_path):
    run = Calculator().run
    assert run(f'explain a + b into "{tmp_path}/steps.txt"') == ""
    assert (tmp_path / "steps.txt").read_text(encoding="utf-8") == run("explain a + b")


def test_the_search_for_a_user_shows_the_scores_that_top_goes_by(tmp_path):
    (tmp_path / "h.json").write_text('{"u": [["a", "b"], ["c"], ["c"]], "v": [["b"], ["a"]]}')
    calculator = Calculator()
    calculator.run(f'B = load orders "{tmp_path.as_posix()}/h.json"; train_hrm model personal')
    question = 'recommend a from 5 a b + 2 a c for "u"'
    scores = [row.split()[-1] for row in calculator.run(question).splitlines()[-2:]]
    text = " ".join(calculator.run(f"explain {question} top 1").split())
    assert f"= 2, score {scores[0]} answer: add c" in text
    assert f"= 5, score {scores[1]} not in the top 1" in text
    assert str(calculator["_"]) == "2 a c"


def test_long_terms_are_cut_short():
    universe = Universe()
    every = universe.sum(universe.symbols(f"x{i}" for i in range(40))).subsets()
    last = explain(every, "+", every).steps[-1].text
    assert last.startswith("R40 = 2 x0 x1 ") and last.endswith(f" … ({2**40:,} terms)")
    assert len(last) < 160
