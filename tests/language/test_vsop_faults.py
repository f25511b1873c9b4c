"""Faults of VSOP 1.43 that the scripts `tests/compat/fixed-*.vsop` do not show, and its syntax."""

from pathlib import Path

import pytest

from vsop import Calculator, VsopError
from vsop.shell.cli import main

SEVEN = "symbol a b c d e f g\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("print 1 + 2 ) * 3", "unexpected )"),
        ("print 7 / 0 + p", "division by zero"),
        ("print Typo + 1", "there is no register Typo"),
        ('print Import("absent")', "there is no file absent"),
        (SEVEN + "print /map 4 g", "/rmap shows only those in use"),
        (SEVEN + "print /rmap a b c d e f + 4 g", "this value uses g"),
        ('autoexport "absent/f" F', "there is no folder absent"),
        ('autoexport "." F', "it is a folder"),
    ],
)
def test_an_error_prints_nothing_and_ends_the_run(script, words, capsys):
    assert main(["-e", script + "\nprint 5"]) == 1
    output = capsys.readouterr()
    assert not output.out
    assert words in output.err


def test_the_node_limit_is_an_error(capsys):
    assert main(["-20", "-e", "print (a b c d e f g h i j k l).Choose(6).Count"]) == 1
    output = capsys.readouterr()
    assert not output.out
    assert "limit of 20 nodes" in output.err


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("print (5 p).TermsLT(2147483647)", " 5 p\n"),
        ("print (p q).PermitSym(4294967296)", " p q\n"),
        ("symbol [p q]; F = (p + q).SymGrp; print F; print F p; print F q", " p q\n 0\n 0\n"),
        ("print " + "(" * 1200 + "p" + ")" * 1200, " p\n"),
        ("print /count " + " + ".join(f"s{i}" for i in range(9000)), "   9000\n"),
        ("print \\\n/ \\\nhex \\\n255", " FF\n"),
        ("symbol \\\n/t; symbol p \\\n( \\\n- .5 \\\n) q(-0.0); symbol /v", "q(0) p(-0.5) \n"),
        ("F = row \\\n + 1; print F", " row + 1\n"),
        ("print 1 # it's \\\nprint \"it's #\" \\\n; print 2", " 1\nit's #\n 2\n"),
        ("F = time cost; print F; print if for do end", " time cost\n if for do end\n"),
        ("symbol row x[p q]; F = row 2; print F; symbol", " 2 row\nrow x [p q] \n"),
    ],
    ids=lambda text: text[:30],
)
def test_right_answers(script, shown):
    assert Calculator().run(script) == shown


def test_an_error_on_a_continued_line_has_its_own_place():
    for script, place in [
        ("F = 1 + \\\n  2 / 0 \\\n + 3", (2, "  2 / 0 \\", 6, 1)),
        ("F = 1 \\\n + 2\nF = \\\n1 $", (4, "1 $", 2, 1)),
    ]:
        with pytest.raises(VsopError) as caught:
            Calculator().run(script)
        assert caught.value.place[1:] == place


def test_a_map_leaves_out_unused_symbols_below_the_sixth():
    assert Calculator().run(SEVEN + "print /map 4 f").startswith(" a b c : d e f\n")


def test_autoexport_follows_any_number_of_registers():
    calculator = Calculator()
    for number in range(140):
        calculator.run(f'autoexport "f{number}" R{number}; R{number} = {number} p')
    assert calculator.run('print Import("f0") + Import("f139")') == " 139 p\n"


def test_cr_lf_after_the_name_of_a_source(capsys):
    Path("inner").write_bytes(b"print 1\r\n")
    Path("outer").write_bytes(b"source inner\r\nprint 2")
    assert main(["outer"]) == 0
    assert capsys.readouterr() == (" 1\n 2\n", "")
