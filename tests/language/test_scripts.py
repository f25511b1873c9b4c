"""Conditions, loops, functions, indexed registers, powers, print and settings."""

import itertools
import math
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vsop
from vsop import Calculator, VsopError
from vsop.language.run import control, scope
from vsop.limits import MAX_CALL_DEPTH
from vsop.shell.diagnostics import error_text

FIB = "def Fib(N) do\n if N < 2 do return N end\n return Fib(N - 1) + Fib(N - 2)\nend\n"


def run(script):
    return Calculator().run(script).strip()


def failure(script, calculator=None):
    with pytest.raises(VsopError) as caught:
        (calculator or Calculator()).run(script)
    return caught.value


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("F = 0; if not F do print 1 end", "1"),
        ("F = a; if not F do print 1 else print 2 end", "2"),
        ("N = 0; if N != 0 and 6 / N > 1 or not N == 1 do print 1 end", "1"),
        ("F = a + b c; if F where size > 1 and size < 3 and not F.Count == 1 do print 1 end", "1"),
        ("for I in 1..3 do if I == 1 do a elif I == 2 do b else c end end", "a\n b\n c"),
        ("if 0 do a elif 0 do b end", ""),
        ("N = 1; while N < 100 do N = 3 N end; N", "243"),
        ("N = 0; while 1 do N = N + 1; if N == 5 do break end end; N", "5"),
        ("for I in 1..2 do for J in 1..9 do if J > 1 do break end; print I, J end end", "1 1\n2 1"),
        ("for I in 1..4 do if I % 2 do continue end; print I end", "2\n 4"),
        ("for I in 1..10 ** 12 do if I == 3 do break end end; I", "3"),
        ("F = 3 a b - 2 a + 5; for T in F do print T, F.Weight(T) end", "a b 3\na -2\n1 5"),
        ("F = a + b; for T in F do F = F + T c end; F", "a c + a + b c + b"),
        ("for T in 0 do print T end", ""),
        ("symbol [p q]; for T in p.Join(q) do print T end", "p q"),
        ("for T in a + b c where size > 1 do print T end", "b c"),
        ("for T in best 1 from a + 2 b do print T end", "b"),
        ("F = 1; for I in 1..99 do F = F (1 + x[I]) end; for T in F do break end; T.Count", "1"),
        ("R[1] = a; R1 = b; R = c; R[1, -1] = d; R[3 - 2] R1 R R[1, 0 - 1]", "a b c d"),
        ("R[1] = 2; R[R[1]] = a + b; R[2].Count", "2"),
        ("symbol a b; R[b a] = 7; reorder b; R[a b]", "7"),
        ("K[1] = 1; R[2] = best K[1] from a + 2 b c + 3 d where size > K[1]; R[2]", "2 b c"),
        (FIB + "Fib(15)", "610"),
        ("def Twice(F) do return 2 F end; Twice(a + b).Count", "2"),
        ("F = 3; F(a + b).Count", "6"),
        ("X = 1; def Set(K) do X = K; return X end; print Set(5), X", "5 1"),
        ("I = 7; def Sum() do for I in 1..2 do end; return I end; print Sum(), I", "2 7"),
        ("N = 4; def Up(K) do return K + N end; N = 5; Up(1)", "6"),
        ("R[1] = 1; def Own() do R[1] = 2; return R[1] end; print Own(), R[1]", "2 1"),
        ("def Grow(F) do G = F(1 + a); return G(1 + b) end; Grow(1).Count", "4"),
        ('def Say(F) do print "it is", F; return end; Say(a - 1)', "it is a - 1"),
        ("def First(F) do for T in F do while 1 do return T end end end; First(3 a + b)", "a"),
        ("def Top(F) do return best 1 from F end; Top(a + 2 b)", "2 b"),
        ("def Even(N) do return N % 2 == 0 end; print Even(4), Even(5)", "1 0"),
        ("def Zero(N) do X = N == 0 ? 5 : 6; return X end; print Zero(0), 0 == 0", "5 1"),
        ("def Max(F, G) do return F > G ? F : G end; Max(a + 3 b, 2 a)", "2 a + 3 b"),
        (
            "def Even(N) do return N == 0 or Odd(N - 1) end\n"
            "def Odd(N) do return N != 0 and Even(N - 1) end\nprint Even(10), Odd(10)",
            "1 0",
        ),
        ("def F() do return 1 end; def F() do return 2 end; F()", "2"),
        ("def In(F) do return F + 1 end" + "\n" * 60 + "G = In(2) 3\nG", "9"),
        (
            "print 2 ** 10, 2 ** 3 ** 2, -2 ** 2, 3 * 2 ** 2, 2 ** 3 a, a ** 0",
            "1024 512 -4 12 8 a 1",
        ),
        ("(a + b) ** 3", "6 a b + a + b"),
        ("a 2 ** 2 + b c ** 0", "4 a + b"),
        ("F = a + b; 2 ** F.Count", "4"),
        ('print "n =", 0, "and", -a + 2, ""', "n = 0 and - a + 2"),
        ("F = a + 1; print F ^ 1, 1 ^ 1, F^1", "a 0 a"),
        ("print while def return break not or true", "while def return break not or true"),
    ],
)
def test_forms(script, shown):
    assert run(script) == shown


def test_logic_follows_its_truth_table():
    for a, b, c in itertools.product((0, 1), repeat=3):
        script = f"A = {a} x; B = {b}; C = -{c}; if A and not (B or C) or B and C do 1 else 0 end"
        assert run(script) == str(int(bool((a and not (b or c)) or (b and c))))


@given(st.lists(st.tuples(st.sampled_from("+-*/%@|& "), st.integers(-9, 9)), max_size=6))
def test_integers_compute_as_values_do(steps):
    def outcome(suffix):
        terms = [f"{sign} ({number}{suffix})" for sign, number in steps]
        try:
            return run("print 7 " + " ".join(terms))
        except VsopError as error:
            return error.message

    assert outcome("") == outcome(" + a - a")


def test_a_value_in_several_parts_stays_on_one_line():
    assert len(run('print "all:", (a b c d e f g).Subsets').splitlines()) == 1


@pytest.mark.parametrize(
    ("script", "marked", "words"),
    [
        ("I = 3; J = 4; assert J == 4 and I != 3", "I != 3", "the left side is 3"),
        ("I = 3; J = 4; assert I != 3 and J != 4", "I != 3", "does not hold"),
        ("print 2^10", "^", "write **"),
        ("N = 3; print 2 ^ N", "^", "write **"),
        ("print (a + b) ^ 2", "^", "write **"),
        ("F = 3 x^2 y", "^", "write **"),
        ("N = 1; print 2^N a", "^", "write **"),
        ("2 ** -1", "-", "no sign"),
        ("2 ** (-1)", "2 ** (-1)", "negative"),
        ("2 ** a", "a", "expected a number"),
        ("3 ** 10 ** 9", "3 ** 10 ** 9", "exponent"),
        ("N = 3; while 1 do N = N N end", "N N", "bits"),
        ("I = 5; assert 1 < I < 3", "1 < I < 3", "1 < I and I < 9"),
        ("I = 5; assert I > 1 & I == 2", "I > 1 & I == 2", "join conditions"),
        ("if 1 && 1 do end", "&", "joined by and"),
        ("if 1 and do end", "do", "expected a value"),
        ("if 1 not 0 do end", "not", "goes before"),
        ("while 1: end", ":", "while ... do ... end"),
        ("while 1 do", "while", "has no end"),
        ("break", "break", "outside any loop"),
        ("for I in 1..2 do def F() do break end end", "break", "outside any loop"),
        ("return 1", "return", "outside any def"),
        ("def F() do def G() do end end", "def", "inside another"),
        ("def f(X) do end", "f", "capital letter"),
        ("def F(x) do end", "x", "capital letter"),
        ("def Lcm(X) do end", "Lcm", "def Name"),
        ("def F(X, X) do end", "X", "taken"),
        ("def F(X) do end; F(1, 2)", "F(1, 2)", "takes 1 argument, not 2"),
        ("def F(X) do end; G = F(1)", "F(1)", "returned no value"),
        ("def F(X) do end; F + 1", "F", "call it as F(X)"),
        ("def F(X) do end; F = 1", "F = 1", "is a function"),
        ("F = 1; def F(X) do end", "def F(X) do end", "is a register"),
        ("def F() do C_alpha = a end; F()", "C_alpha = a", "of its own"),
        ("def F() do return X end; def G(X) do return F() end; G(1)", "X", "no register X"),
        ("G = a; def F() do return G(b) end; F()", "G(b)", "G * (...)"),
        ("Fob(1, 2)", ",", "no function Fob"),
        (FIB + "Fibb(1)", "Fibb", "did you mean Fib?"),
        ("R[1] = 1; R[2]", "R[2]", "there is R[1]"),
        ("R[i] = 1", "i", "no item i"),
        ("symbol a b; R[a + b] = 1", "a + b", "a number or one term"),
        ('print "n =" 3', "3", "commas"),
        ('F = a; print "x", F > 1', ">", "only the empty term"),
    ],
)
def test_errors_mark_the_place_and_give_a_fix(script, marked, words):
    error = failure(script)
    assert error.place.line[error.place.column :][: error.place.width] == marked
    assert words in str(error)


def test_an_error_in_a_function_shows_the_calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib.vsop").write_text("def Share(F, N) do\n  return F / N\nend\n")
    script = "source lib.vsop\ndef Mean(F) do return Share(6 a, F.Count) end\nprint Mean(0)"
    assert error_text(failure(script)).splitlines() == [
        "lib.vsop:2: error: division by zero",
        "    return F / N",
        "               ^",
        "in Share(6 a, 0), called at line 2: def Mean(F) do return Share(6 a, F.Count) end",
        "in Mean(0), called at line 3: print Mean(0)",
    ]


def test_a_failed_call_changes_nothing():
    calculator = Calculator()
    failure("def Bad(F) do symbol new; G = F other; return 1 / 0 end; H = Bad(a)", calculator)
    assert (calculator.universe.order, calculator.workspace.registers) == ([], {})


def test_recursion_reaches_its_limit():
    limit = sys.getrecursionlimit()
    down = "def Down(N) do while N > 1 do return N (Down(N - 1) + 0) end; return 1 end;"
    assert run(f"{down} Down({MAX_CALL_DEPTH}) % 1000003") == str(
        math.factorial(MAX_CALL_DEPTH) % 1000003
    )
    error = failure(f"{down} Down({MAX_CALL_DEPTH + 1})")
    assert "2,000 deep" in error.message
    assert len(error_text(error).splitlines()) < 15
    assert sys.getrecursionlimit() == limit


def test_recursion_through_a_command_reaches_the_limit_too():
    assert "2,000 deep" in failure("def Top(F) do return best 1 from Top(F) end; Top(a)").message


@pytest.mark.parametrize(
    "script",
    ["while 1 do end", FIB + "Fib(40)", "for T in (a b c d e f g h i j).Subsets do print T end"],
)
def test_rounds_have_a_limit(script, monkeypatch):
    monkeypatch.setattr(control, "MAX_LOOP_ROUNDS", 1000)
    assert "1,000 rounds" in failure(script).message


def test_registers_have_a_limit(monkeypatch):
    monkeypatch.setattr(scope, "MAX_REGISTERS", 10)
    assert "10 registers" in failure("for I in 1..20 do R[I] = I end").message
    assert "10 registers" in failure("def F() do for I in 1..20 do R[I] = I end end; F()").message


def test_settings_fill_in_any_text(tmp_path):
    calculator = Calculator()
    calculator.set("Dir", str(tmp_path))
    calculator.set("Day", '"${Dir}"; exit')
    script = 'print "on ${Day}, $${Day} $5"; print /export "${Dir}/f" a; print Import("${Dir}/f")'
    assert calculator.run(script) == 'on "${Dir}"; exit, ${Day} $5\n a\n'
    assert "did you mean Day?" in failure('print "${day}"', calculator).hint
    assert "--set Day=" in failure('load table "${Day}.csv"').hint
    assert run('print "${Day}"') == "${Day}"  # as in VSOP
    with pytest.raises(VsopError, match="cannot be set"):
        calculator.set("a b", "")


def test_functions_and_indexed_registers_are_listed_saved_and_restored(tmp_path):
    calculator = Calculator()
    file = tmp_path / "work.vsopz"
    calculator.run(f"X = 1; {FIB}symbol 'b]' a; R[1, -2] = a; R[a 'b]'] = 2; save \"{file}\"")
    assert [row[0] for row in calculator.vars().rows] == ["X", "R[1, -2]", "R[a 'b]']", "Fib(N)"]
    assert run(f"restore \"{file}\"; Fib(10) R[1, -2] R['b]' a]") == "110 a"


def test_a_stored_text_that_is_more_than_a_def_is_never_run(tmp_path):
    file = tmp_path / "work.vsopz"
    vsop.save(file, {}, functions={"F": "def F() do return 1 end; print 2"})
    assert "damaged" in failure(f'restore "{file}"; F()').message


@pytest.mark.parametrize("writing", ['save "{}"', 'vars into "{}"', 'print /export "{}" a'])
@pytest.mark.parametrize("victim", ["outer.csv", "inner.csv"])
def test_a_script_is_not_overwritten(writing, victim, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scripts = {"outer.csv": f"source inner.csv\n{writing.format(victim)}\n", "inner.csv": "F = a\n"}
    for name, text in scripts.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(VsopError, match="overwritten"):
        Calculator().execute_file("outer.csv")
    assert {name: (tmp_path / name).read_text() for name in scripts} == scripts
