"""The kinds of argument, through commands that only record what they get."""

from decimal import Decimal

import pytest

from vsop import Calculator, VsopError
from vsop.language import registry
from vsop.language.registry import Clause, Command, Kind, operand
from vsop.language.run import arguments as kinds
from vsop.language.syntax import words


@pytest.fixture
def given(monkeypatch):
    calls = []
    clauses = [
        Clause("size", kinds.SPAN, ""),
        Clause("want", Kind("X", kinds.Argument.conditions), ""),
        Clause("effort", kinds.COLUMN_NUMBERS, ""),
        Clause("for", kinds.or_all(kinds.USER), ""),
        Clause("by", kinds.choice_kind("size", "sum(W)"), ""),
        Clause("joining", kinds.VERTICES, ""),
        Clause("after", kinds.VALUES, ""),
        Clause("at", kinds.ROW, ""),
        Clause("keep", kinds.ITEMS, ""),
    ]
    record = operand(kinds.or_all(kinds.RECORD), "", required=False)
    monkeypatch.setitem(registry.COMMANDS, "explain this probe", None)
    monkeypatch.setitem(registry.MEASURES, "sum", None)
    registry.Entry(registry.MEASURES, "sum", "W", "", "")(lambda f, _, bound, w: f * w + bound)
    Command("explain this probe", "", "", record, clauses)(calls.append)
    words.keywords.cache_clear()

    def run(text):
        Calculator().run(f"symbol a b c; N = 4; explain this probe {text}")
        call = calls.pop()
        return next(iter(call.options.values()), call.operand)

    yield run
    words.keywords.cache_clear()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("size 3", (0, 3)),
        ("size 2..3", (2, 3)),
        ("size 2 .. N", (2, 4)),
        ("size N..(N + 1)", (4, 5)),
        ("size 2..", (2, None)),
        ("size ..2", (0, 2)),
        ('want ">50K" 7', [("", ">50K"), ("", "7")]),
        ("want >=-8.5 <N", [(">=", "-8.5"), ("<", "4")]),
        (
            'want "d" >= "2011-09-01" < 2012-01-01',
            [("", "d"), (">=", "2011-09-01"), ("<", "2012-01-01")],
        ),
        ('effort "age" 3 "job" 1.5', {"age": 3, "job": Decimal("1.5")}),
        ("for all", kinds.ALL),
        ('for "all"', "all"),
        ("all", kinds.ALL),
        ("by size", "size"),
        ('joining "ca" 7 N (N + 1)', ["ca", "7", "4", "5"]),
        ('at "c-1042"', "c-1042"),
        ("at N", 4),
        ("keep a, b", ["a", "b"]),
    ],
)
def test_arguments(given, text, value):
    assert given(text) == value


def test_arguments_with_values(given):
    assert str(given("by sum(3 a + 5 b)")) == "3 a + 5 b"
    assert [(source, str(value)) for source, value in given("after a + b, N c")] == [
        ("a + b", "a + b"),
        ("N c", "4 c"),
    ]
    assert str(given("a b + c where size > 1")) == "a b"
    assert str(given("a where sum(b + (c)) <= N and size > 0")) == "a b + a c"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size 3..2", "is empty"),
        ("at N + 1", "in brackets"),
        ("..", "takes D"),
        ("keep .. a", "keep takes"),
        ("size 1..2..3", "size takes"),
        ("want >=", "want takes"),
        ("want >= > 3", "want takes"),
        ('effort "age"', "effort takes"),
        ('effort "age" 1 "age" 2', "given twice"),
        ("all tpo 3", "no clause tpo"),
        ("by sum(d)", "no item d"),
        ("by size 2", "by takes"),
    ],
)
def test_bad_arguments(given, text, message):
    with pytest.raises(VsopError, match=message):
        given(text)
