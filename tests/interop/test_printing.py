import re
from decimal import Decimal

import pygraphviz
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import families

from vsop import Calculator, Universe, VsopError, printed
from vsop.interop.printing import FORMATS, general
from vsop.language.registry import SWITCHES


def test_python_has_every_switch():
    calculator = Calculator()
    calculator.run("F = 30 a b - 2 a c - 2 b + 1")
    assert set(FORMATS) - {""} == set(SWITCHES) - {"plot"}
    for name in FORMATS:
        switch = name and f"/{name}"
        assert printed(calculator["F"], switch) == calculator.run(f"print {switch} F")
    with pytest.raises(VsopError, match="did you mean case"):
        printed(calculator["F"], "cases")


@settings(max_examples=30)
@given(families(max_size=20))
def test_cases_and_bits_add_up_to_the_value(f):
    calculator = Calculator()
    value = calculator["F"] = calculator.universe.from_sets(f)
    cases = re.findall(r"(-?\d+): (.*)", printed(value, "case").replace("\n  ", " "))
    weights = sorted(set(f.values()), key=lambda weight: (weight < 0, -abs(weight)))
    assert [int(weight) for weight, _ in cases] == weights
    calculator.run("assert F == 0" + "".join(f" + {w} ({terms})" for w, terms in cases))
    text = printed(value, "bit")
    digits = re.split(r"(?m)^ *\d+:", text)[1:] or text.replace("\n  ", " ").splitlines()
    parts = [f"({(-2) ** place}) ({digit})" for place, digit in enumerate(reversed(digits))]
    calculator.run("assert F == " + " + ".join(parts))


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_general_is_the_format_of_c(number):
    assert general(Decimal(number)) == f"{number:g}"


def test_numbers_beyond_floats():
    u = Universe()
    term = u.term(f"x{i}" for i in range(2000))
    assert printed(term, "density") == printed(term, "value") == "   8.70981e-603\n"
    assert printed(u.value(-(10**400)), "value") == "   -1e+400\n"
    assert printed(10**30 * (2 * u.symbol("x0") - 1) + 1, "value") == "   1\n"


@pytest.mark.parametrize("switch", ["", "hex", "bit", "case"])
def test_what_could_never_be_listed_is_refused(switch):
    with pytest.raises(VsopError, match="sample or best"):
        printed(Universe().term(map(str, range(100))).subsets(), switch)


@pytest.mark.parametrize("switch", ["imply", "coimply", "coimply2"])
def test_too_many_pairs_are_refused_before_any_is_printed(switch):
    with pytest.raises(VsopError, match="more pairs"):
        next(iter(FORMATS[switch](Universe().term(map(str, range(5001))))))


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("print /decomp 5", "OR( 0 1 )"),
        ("print /decomp (p q + q r + p r)(s + 1) + t", "OR( AND( [ p q r ] OR( s 1 ) ) t )"),
        ("print /decomp (p + 1)(q + 1) + r", "OR( AND( OR( p 1 ) OR( q 1 ) ) r )"),
        ("symbol p q; symbol /t; print /decomp a q + b p", "OR( AND( q a ) AND( p b ) )"),
        ("print /maxcost 0", "<No cover.>"),
        ("print /mincover 0", "  0"),
        ("print /size a b + a", "   2 (4)"),
        ("print /imply 'a b' c", "'a b'->c; c->'a b'; "),
    ],
)
def test_corners(script, shown):
    assert Calculator().run(script) == shown + "\n"


def test_names_stay_text_in_a_graph():
    names = ["node", 'a"b', "c\\", "&lt;", "plain"]
    graph = pygraphviz.AGraph(string=printed(Universe().term(names) + 1, "decompd"))
    labels = [node.attr["label"] for node in graph]
    assert labels == ["OR", "AND", "node", "'a\"b'", "'c\\\\'", "'&amp;lt;'", "plain", "1"]
    assert len(graph.edges()) == 7
