import random
import re
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vsop import Calculator, VsopError


def run(script):
    return Calculator().run(script).strip()


def failure(script, calculator=None):
    with pytest.raises(VsopError) as caught:
        (calculator or Calculator()).run(script)
    return caught.value


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("{a, c}", "a c"),
        ("{50, 9} + {007}", "'50' '9' + '007'"),
        ("{{a, b}: 2, {c}, {}: -1 - 1}", "2 a b + c - 2"),
        ("{}", "0"),
        ("{{}}", "1"),
        ("'whole milk' 'it''s' '牛乳' 'a' a", "'whole milk' 'it''s' '牛乳' a"),
        ("'print' + 'if'", "'print' + 'if'"),
        ("'a\x1b[2J'", r"'a'\u001b'[2J'"),
        ("3 a + b c + 2 b where weight >= 2 and size <= 1", "3 a + 2 b"),
        ("K = 2; 3 a + 2 b - c where weight != K and weight > -2", "3 a - c"),
        ("(3 a + b where weight == (1 + 2)) + c", "3 a + c"),
        ("2 a + b | 3 c", "a + b + c"),
        ("a + 2 b & 3 b", "a + b"),
        ("a + b ^ b + c", "a + c"),
        ("a b.Count", "a"),
        ("(a + b).Count (a + c)", "2 a + 2 c"),
        ("F = a + b; F F; _ - F", "2 a b + a + b\n 2 a b"),
        ("I = 3; x[I] x[I, I + 1] y", "x3 x3_4 y"),
        ("(a +\n b)", "a + b"),
        ("a - b + 2 c - 3 a + b", "- 2 a + 2 c"),
        ("(a b + b c + c d + 5) % a % (b + 1) % 3", "b c + c d + 2"),
        ("F = 0; for I in 1..3 do F = F + I x[I] end; F", "x1 + 2 x2 + 3 x3"),
        ("for I in 1..2 do\n  for J in I..2 do\n print 10 I + J\n end\nend", "11\n 12\n 22"),
        ("for I in 2..1 do print I end", ""),
        ("if 0 == 0 do print 1 else print 2 end", "1"),
        ("if a + b == a do print 1 else print 2 end", "2"),
        ("if -1 < 0 do print 1 end; assert 0 == 0; assert a != b", "1"),
        ("for I in 1..2 do symbol x[I](I) end; symbol /v", "x1(1) x2(2)"),
        # New words are keywords only by context.
        ("F = time cost; print F", "time cost"),
        ("F = row + 1; print F", "row + 1"),
        ("F = row; print F", "row"),
        ("symbol row; F = row 2; print F", "2 row"),
        ("F = load x; print F", "load x"),
        ("print if for do end", "if for do end"),
        ("print where weight and size", "where weight and size"),
        ("symbol x[p q]; print x p + p q", "x p"),
        ("if 1 do print (end else) end", "end else"),
    ],
)
def test_forms(script, shown):
    assert run(script) == shown


@pytest.mark.parametrize(
    ("script", "marked", "words"),
    [
        ("print 1 + 2 ) * 3", ")", "no opening bracket"),
        ("print (1 + 2\nprint 3", "(", "never closed"),
        ("F = a +", "", "expected a value"),
        ("f = a", "=", "capital letter"),
        ("print 7 / (a - a) + p", "(a - a)", "division by zero"),
        ("Total = 1; print Totl", "Totl", "did you mean Total?"),
        ("a.Maxval", ".Maxval", "did you mean .MaxVal?"),
        ("a.Restrict b", "b", "takes an argument"),
        ("print /cuont a", "/cuont", "did you mean /count?"),
        ("1.5 a", ".", "whole numbers"),
        ("a 'b", "'", "closing quote"),
        ("a + é", "é", "single quotes"),
        ("F = a + b; F >= 2", ">=", "where weight >= 2"),
        ("F = a + b; 2 < F", "<", "where weight > 2"),
        ("if a < 1 do end", "<", "needs two numbers"),
        ("assert a + b == a", "a + b == a", "the left side is a + b"),
        ("for I in 1..a do end", "a", "expected a number"),
        ("for I in 1..3 do print I", "for", "has no end"),
        ("for I in 1..10000000000 do end", "for I in 1..10000000000 do end", "rounds"),
        ("{whole milk}", "whole milk", "need commas"),
        ("a where size < 1.5", "size < 1.5", "whole number"),
        ("a print", "print", "reserved"),
        ("(a b).Onset(a + b)", ".Onset", "expected a symbol"),
        ("''", "''", "some text"),
        ("(a b).Choose(k)", ".Choose", "takes a number, not k"),
        ("F = (a b).Digit(i + 1)", ".Digit", "takes a number"),
        ("a.TermsGE(n)", ".TermsGE", "capital letter"),
        ("a.Count()", ")", "write .Count without brackets"),
        ("a.Restrict()", ")", "takes an argument"),
        ("a.Restrict", "", "takes an argument"),
        ("{a, b,}", "}", "last comma"),
        ("F += 1", "=", "F = F + ..."),
        ("assert 2 => 1", "=", "write >="),
        ("a where size = 1", "where", "compares with =="),
        ("a where size > 1 or size < 1", "or", "joined by and"),
        ("for i in 1..2 do end", "i", "a register as its counter"),
        ('R = rules a min 5% into "r.csv"', '"r.csv"', "rules has no value"),
        ("x[1][2]", "[", "x[I, J]"),
        ("for I = 1..2 do end", "=", "for I in 1..8"),
        ("if 1 then print 1 end", "print", "if ... do ... end"),
        ('R = save "f"', "save", "no value to store"),
        ("recommend a from a top 2 limit 3", "limit", "has no clause limit"),
        ("recommend last 17", "last", "store its value first"),
        ("time time 1", "time", "given twice"),
        ("// why", "/", "starts with #"),
        ("a +\xa0b", "\xa0", "U+00A0"),
        ("\udcff\udcfea\0", "\udcff", "UTF-8"),
        ("symbol 'caf\udce9'", "'caf\udce9'", "UTF-8"),
        ("symbol a; recommend a keeps a from a", "keeps", "did you mean keep?"),
        ("N = 0x1" + "0" * 300 + "; recommend a from b add N", "N", "300 digits"),
    ],
)
def test_errors_mark_the_place_and_give_a_fix(script, marked, words):
    error = failure(script)
    assert error.place.line[error.place.column :][: error.place.width] == marked
    assert words in str(error)


def test_a_failed_statement_changes_nothing():
    calculator = Calculator()
    calculator.run("symbol a; F = a")
    failure("F = b c / 0", calculator)
    failure("symbol [d e] f(1e999)", calculator)
    failure("for I in 1..3 do G = x[I] / (I - 2) end", calculator)
    assert calculator.run("symbol; print F; print G; print d e") == "a x1 \n a\n - x1\n d e\n"


def test_notes(capsys):
    assert run("symbol a b c; F = 2abc + a; print F >= 2") == "a + abc"
    notes = capsys.readouterr().err
    assert "write a b c" in notes
    assert "where weight >= 2" in notes


@pytest.mark.parametrize(
    ("script", "note", "given"),
    [
        ("recomend a", "did you mean recommend?", True),
        ("F = a; R = rules F min 1", "the command rules has no value to store", True),
        ("symbol rules; R = rules x", "no value", False),
        ("R = row + 1", "no value", False),
        ("print 'print'", "did you mean", False),
        ("pasta sauce", "did you mean", False),
        ("symbol a d; add", "for a product", False),
        ("print (2 a).TermsEQ(n + 2)", "it counts as 2", True),
    ],
)
def test_notes_on_slips(script, note, given, capsys):
    run(script)
    assert (note in capsys.readouterr().err) == given


def test_a_command_without_a_value_is_named_where_its_clauses_end_too_early():
    assert "rules has no value" in failure("R = rules a b min 50%").hint


def test_a_hint_offers_only_what_may_follow():
    assert failure('autoexport "a" A a').hint == ""


def test_many_keywords_in_one_term_and_many_groups():
    assert run("print " + "top x min " * 5000 + "y") == "top x min y"
    groups = "\n".join(f"symbol [a{i} b{i}]" for i in range(3000))
    assert run(groups + "\nprint (a7 + b7)(a7 + b8)") == "a7 b8 + a7 + b7 b8"


def test_a_bare_value_shows_forty_terms_and_the_count():
    shown = run("".join(f"(1 + x{i})" for i in range(1, 101)))
    assert shown.count("+") == 39
    assert "(1267650600228229401496703205376 terms)" in shown


def test_print_refuses_what_could_never_be_listed():
    error = failure("print " + "".join(f"(1 + x{i})" for i in range(100)))
    assert "sample or best" in error.hint


def test_long_sums_and_deep_brackets():
    assert run("print /count " + " + ".join(f"x{i} y{i % 7}" for i in range(20_000))) == "20000"
    assert run("(" * 2000 + "1" + " + 1)" * 2000) == "2001"
    assert "nest" in failure("(" * 2001 + "1" + ")" * 2001).message
    assert "nests too deeply" in failure("- " * 50_000 + "1").message


def test_wide_and_long_values():
    calculator = Calculator()
    names = [f"x{i}" for i in range(70_000)]
    calculator.run(f"symbol {' '.join(names)}; T = {' '.join(names[:50_000])}")
    calculator["F"] = calculator.universe.from_sets([[name] for name in names])
    assert calculator.run("F.Count; (F / x69999).Count; (T / x49999).Items.Count").split() == [
        *("70000", "1", "49999")
    ]
    assert calculator.run("print F").replace("+", "").split() == names
    assert calculator.run("print T").split() == names[:50_000]


def test_a_long_literal_is_squared_and_printed():
    digits = "".join(random.Random(1).choices("123456789", k=5000))
    assert Decimal(run(f"N = {digits}; print N N")) == int(Decimal(digits)) ** 2


def test_queens_in_ten_lines():
    script = (Path(__file__).parents[2] / "examples" / "queens.vsop").read_text()
    assert run(script).split()[0] == "92"


@given(st.text(min_size=1, max_size=5))
def test_any_name_is_printed_so_that_it_reads_back(name):
    calculator = Calculator()
    calculator["F"] = calculator.universe.symbol(name)
    calculator.run(f"assert F == {calculator.run('print F')}")
    assert calculator.universe.order == [name]


def test_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / "outer.vsop").write_text("F = a\nsource inner.vsop\n")
    (tmp_path / "scripts" / "inner.vsop").write_text("print F\nsource outer.vsop\n")
    error = failure("source scripts/outer.vsop")
    assert "source itself" in error.message
    assert (Path(error.place.source).name, error.place.number) == ("inner.vsop", 2)
    for depth in range(40):
        (tmp_path / f"{depth}.vsop").write_text(f"source {depth + 1}.vsop")
    assert re.search(r"more than \d+ deep", failure("source 0.vsop").message)
