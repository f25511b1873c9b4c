"""Completion, colours and the loop of the prompt, without a terminal."""

import io
import sys
import time
from importlib import import_module

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prompt_toolkit.completion import CompleteEvent, get_common_complete_suffix
from prompt_toolkit.document import Document

from vsop.language.registry import METHODS
from vsop.shell import typed
from vsop.shell.calculator import Calculator
from vsop.shell.completion import MOST_OFFERED, Completer
from vsop.shell.highlighting import highlighted
from vsop.shell.prompt import run_prompt
from vsop.shell.status import status_text

LOANS = 'load table "examples/data/loans.csv"'


@pytest.fixture(scope="module")
def calculator():
    calculator = Calculator()
    calculator.run(f"""
        {LOANS} class "outcome" want "repaid"
        load orders "examples/data/orders.csv" item "product" user "customer" time "date"
        Fruit = 'it''s' + 'Zebra' + 'top' + 'e'\\u001b'sc'
        Shelf[1] = 1; def Twice(F) do return 2 F end
    """)
    return calculator


def completions(calculator, text):
    before, _, after = text.partition("¦")
    document = Document(before + after, len(before))
    return Completer(calculator).get_completions(document, CompleteEvent())


def offers(calculator, text):
    return [completion.text for completion in completions(calculator, text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("plo", ["plot"]),
        ("F = a; asse", ["assert"]),
        ("time vars; time plo", ["plot"]),
        ("F = plo", []),
        ("a + plo", []),
        ("load t", ["table", "text"]),
        ("F = load ba", ["baskets"]),
        (f"{LOANS} cl", ["class"]),
        (f'{LOANS} class "outcome" cl', []),
        ("plot a in", ["into"]),
        ("plot (a int", []),
        ("plot /d", ["/digits"]),
        ("print /cou", ["/count"]),
        ("symbol /", ["/b", "/t", "/v"]),
        ("Fruit /Fr", ["Fruit"]),
        ("Fruit.Rest", [".Restrict("]),
        ("Fruit.hit", [".Hitting"]),
        ("C_", ["C_alpha", "C_beta"]),
        ("Fruit whe", ["where"]),
        ("Fruit where ", ["cost", "size", "sum(", "weight"]),
        ("Fruit where size > 1 and we", ["weight"]),
        ("for I in 1..Fr", ["Fruit"]),
        ("for I in 1..3 do\n  print I\nen", ["end"]),
        ("for I in 1..3 do print I sep", []),
        ("en", []),
        ("if Fruit an", ["and"]),
        ("while no", ["not"]),
        ("print Fruit an", []),
        ("if 1 do eli", ["elif"]),
        ("while 1 do if 1 do conti", ["continue"]),
        ("conti", []),
        ("def F(Size) do retu", ["return"]),
        ("def F(Size) do return Siz", ["Size"]),
        ("def F(Size) do return sampl", ["sample"]),
        ("for T in sampl", ["sample"]),
        ("def Down(N) do return Dow", ["Down("]),
        ("1 + Twi", ["Twice("]),
        ("Shel", ["Shelf["]),
        ("best from Fruit by su", ["sum("]),
        ("best from Fruit by sum(Fr", ["Fruit"]),
        ("banan", ["bananas"]),
        ("'ORANGE", ["'orange juice'"]),
        ("'orange¦' + a", ["'orange juice"]),
        ("1 + juice", ["'orange juice'"]),
        ("'it''", ["'it''s'"]),
        ("Zeb", ["'Zebra'"]),
        ("'housing=", ["'housing=family'", "'housing=own'", "'housing=rent'"]),
        ("'e\x1b", ["'e'\\u001b'sc'"]),
        ('plot a over "hou', ['"housing"']),
        (f'{LOANS} ignore "age" "OUT', ['"outcome"']),
        (f'{LOANS} class "outcome" want "', ['"default"', '"repaid"']),
        (f'{LOANS} only "guarantor" "', ['"no"', '"yes"']),
        ('load table "no such file" class "', []),
        ('predict "15', ['"15"', '"150"']),
        ("recommend a for 15", ['"15"', '"150"']),
        ("train_hrm model maxm", ["maxmax"]),
        ('recommend a keep "hou', ['"housing"']),
        ("F = reco", ["recommend"]),
        ("help load ta", ["table"]),
        ("help .Restr", [".Restrict"]),
        ("learn h", ["hint"]),
        ("# plo", []),
    ],
)
def test_what_is_offered(calculator, text, expected):
    assert offers(calculator, text) == expected


def test_paths(calculator, tmp_path, monkeypatch):
    (tmp_path / "my data").mkdir()
    for name in ("my data/a.csv", "run.vsop", ".hidden"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    assert offers(calculator, 'load table "') == ['"my data/', '"run.vsop"']
    assert offers(calculator, 'load table "my data/') == ['"my data/a.csv"']
    assert offers(calculator, "source ru") == ["run.vsop"]
    assert offers(calculator, 'learn "r') == offers(calculator, 'autoexport "r') == ['"run.vsop"']


def test_among_many_items_tab_adds_only_what_all_share():
    calculator = Calculator()
    for number in range(50_000):
        calculator.universe.declare(f"item {number:05}")
    found = completions(calculator, "'it")
    assert len(found) == MOST_OFFERED
    assert get_common_complete_suffix(Document("'it"), found) == "em "
    assert offers(calculator, "'49999") == ["'item 49999'"]


def styles(text):
    return [(s[6:], piece) for line in highlighted(text) for s, piece in line if s and piece]


def test_a_function_is_coloured_and_keeps_the_prompt_open():
    text = "def F(X) do if not X do return F(X ** 2) end"
    assert [piece for style, piece in styles(text) if style == "keyword"] == [
        *("def", "do", "if", "not", "do", "return", "end")
    ]
    assert [piece for style, piece in styles(text) if style == "method"] == ["F", "F"]
    assert (typed.is_complete(text), typed.is_complete(text + "\nend")) == (False, True)


def test_a_word_is_coloured_only_where_it_is_a_keyword():
    assert styles("F = time into") == [("register", "F")]
    assert styles("time plot /bdd 'x' into \"f\" # 'y") == [
        ("keyword", "time"),
        ("keyword", "plot"),
        ("clause", "/bdd"),
        ("quoted", "'x'"),
        ("clause", "into"),
        ("string", '"f"'),
        ("comment", "# 'y"),
    ]
    assert styles("2 'not # closed") == [("number", "2"), ("quoted", "'not # closed")]


PIECES = "load table plot help source for in do end if print symbol where size and into F a"
SCRAPS = st.sampled_from([*PIECES.split(), *" \n;#'\"(){}[]=?./\\<1é\0", " ", " ", ".Count"])


@settings(max_examples=100)
@given(st.lists(SCRAPS, max_size=9), st.sampled_from(["", " "]))
def test_half_typed_input_is_shown_as_it_is_and_never_raises(calculator, scraps, gap):
    text = gap.join(scraps)
    assert "\n".join("".join(piece for _, piece in line) for line in highlighted(text)) == text
    assert all(-len(text) <= found.start_position <= 0 for found in completions(calculator, text))
    assert status_text(calculator, text).isprintable()
    assert typed.is_complete(text + "\n\n")


def test_without_a_terminal_the_loop_outlives_any_error(monkeypatch, capsys):
    monkeypatch.setattr(METHODS["Count"], "run", lambda value: [][0])
    monkeypatch.setattr(sys, "stdin", io.StringIO("1 / 0\n2.Count\n(3 +\n4)\nexit\n5\n"))
    run_prompt(Calculator())
    shown = capsys.readouterr()
    assert shown.out == " 7\n"
    assert "division by zero" in shown.err
    assert "error: IndexError" in shown.err
    assert "Traceback" not in shown.err


def test_ctrl_c_waits_for_an_import_to_end(tmp_path, monkeypatch, capsys):
    def load_and_work(value):
        import_module("slow_library")
        for _ in range(3000):
            time.sleep(0.01)

    source = "import signal, time; signal.raise_signal(2); time.sleep(0.2); whole = True"
    (tmp_path / "slow_library.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(METHODS["Count"], "run", load_and_work)
    monkeypatch.setattr(sys, "stdin", io.StringIO("2.Count\n5\n"))
    run_prompt(Calculator())
    assert sys.modules.pop("slow_library").whole
    notes = "note: stopping as soon as a library has loaded\n\ninterrupted\n"
    assert capsys.readouterr() == (" 5\n", notes)
