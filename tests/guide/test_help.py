"""`help`, `vars` and `stats`."""

import json
import os

import pytest

from vsop import Calculator, VsopError
from vsop.guide.topics import sections
from vsop.language.registry import COMMANDS, FUNCTIONS, METHODS, SWITCHES
from vsop.language.run.operators import OPERATORS
from vsop.language.syntax.words import BLOCK_WORDS, STATEMENT_WORDS
from vsop.workspace.output import Output


def helped(topic):
    return Calculator().run(f"help {topic}")


def test_everything_that_can_be_typed_has_a_topic():
    names = {name for topics in sections().values() for topic in topics for name in topic.names}
    declared = [*COMMANDS, *FUNCTIONS, *(f".{m}" for m in METHODS), *(f"/{s}" for s in SWITCHES)]
    assert names >= {*declared, *OPERATORS, *STATEMENT_WORDS, *BLOCK_WORDS, "where"}


@pytest.mark.parametrize("section", ["statements", "forms", "operators", "methods", "switches"])
def test_each_topic_is_found_and_its_example_has_output(section):
    for topic in sections()[section]:
        text = helped(topic.names[0])
        assert text.startswith(topic.usage)
        assert not text.splitlines()[-1].startswith("vsop> "), text


def test_the_overview_names_every_command_and_fits_a_screen():
    text = Calculator().run("?")
    assert set(text.split()) >= {name.split()[0] for name in COMMANDS}
    assert len(text.splitlines()) < 24
    assert max(map(len, text.splitlines())) < 80


def test_an_example_is_computed(monkeypatch):
    assert helped("%").endswith("vsop> (a c + b c + a d) % (a + b)\n a d\n")
    monkeypatch.setattr(METHODS["Count"], "run", lambda value: 1234)
    assert helped(".Count").endswith("vsop> F.Count\n 1234\n")


@pytest.mark.parametrize("spelling", ["Restrict", "restrict", "F.Restrict(G)", ".Restrict("])
def test_any_spelling_of_a_method(spelling):
    assert helped(spelling) == helped(".Restrict")


def test_forms_clauses_and_near_names():
    assert "load orders" in helped("load")
    assert 'load table ... want "VALUE"' in helped("want")
    assert "base -2" in helped("/digits")
    assert helped("print /count") == helped("/count")
    with pytest.raises(VsopError, match=r"no help on plto.*did you mean plot"):
        helped("plto")


def test_help_works_in_any_folder_and_leaves_no_trace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calculator = Calculator()
    assert calculator.run("help autoexport").endswith(" a b + 2 c\n")
    assert calculator.run("help load table").endswith(" 660\n")
    assert (os.listdir(), len(calculator.universe), calculator.workspace.registers) == ([], 0, {})


def test_vars_and_stats():
    calculator = Calculator(output=Output(table_format="json"))
    calculator.run("F = 2 a + b\nG = 1; for I in 1..70 do G = G (1 + x[I]) end\nF G\n0")
    assert calculator.vars()[0] == ("F", 2, 2, "2 a + b")
    _, big, _ = json.loads(calculator.run("vars"))
    assert (big["terms"], big["nodes"], big["value"][-4:]) == (2**70, 70, " ...")
    (totals,) = json.loads(calculator.run("stats"))
    # 72 nodes, and the leaves 0, 1, 2 and 70.
    assert (totals["symbols"], totals["registers"], totals["nodes"]) == (72, 3, 76)
