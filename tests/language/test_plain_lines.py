"""The short cut for long scripts does just what the lexer does."""

import pytest

from vsop import Calculator, VsopError
from vsop.language.syntax import lexer, plain_lines

START = "symbol a b [p q] x1; A = a + 2 p; B = 3; def Inc(F) do return F + 1 end\n"
OPERANDS = ["a", "b", "p", "q", "x1", "new", "A", "B", "2", "0", "07", "3 a", "a b", "p q", "-a"]
JOINTS = [
    " + ",
    " + ",
    " + ",
    "+",
    " - ",
    " - ",
    "-",
    " ",
    " * ",
    " / ",
    " % ",
    " @ ",
    " == ",
    " > ",
]
ODD = [
    *"()()';#\\=?^|\t_",
    "'a'",
    "0x1f",
    "1x1f",
    "0b1",
    "0b2",
    "2a",
    ".Count",
    ".Restrict(a + b)",
    "Inc(a + b)",
    "Z",
]
ODD += ["row", "not", "print", "Lcm", "**", '"t"', "9" * 40, "; B = ", "é", "[1]", ","]
HEADS = ["A = A + ", "A = A - ", "A = A + ", "A = ", "B=B+", "print ", "? /count ", "", "symbol "]


def random_line(rng):
    pieces = [rng.choice(OPERANDS)]
    for _ in range(rng.randrange(6)):
        pieces += [rng.choice(JOINTS[: rng.choice([6, 99])]), rng.choice(OPERANDS)]
    if rng.random() < 0.4:
        start, end = sorted(2 * rng.randrange(len(pieces) // 2 + 1) for _ in range(2))
        pieces[start], pieces[end] = "(" + pieces[start], pieces[end] + ")"
    if rng.random() < 0.25:
        pieces.insert(rng.randrange(len(pieces) + 1), rng.choice(ODD))
    return rng.choice(HEADS) + "".join(pieces)


def outcome(script, capsys):
    calculator, failure = Calculator(), None
    try:
        calculator.execute(script)
    except VsopError as error:
        failure = error.message, error.place.number
    registers = {name: str(value) for name, value in calculator.workspace.registers.items()}
    return capsys.readouterr().out, failure, registers, calculator.universe.order


def test_random_scripts(rng, monkeypatch, capsys):
    monkeypatch.setattr(plain_lines, "MOST_HELD", 2)
    for _ in range(700):
        script = START + "\n".join(random_line(rng) for _ in range(4))
        monkeypatch.setattr(lexer, "SHORT_SCRIPT", 100)
        expected = outcome(script, capsys)
        monkeypatch.setattr(lexer, "SHORT_SCRIPT", 0)
        assert outcome(script, capsys) == expected, script


def test_a_sum_is_one_token_and_a_run_of_additions_one_statement():
    line = "F = F (1 + 2 a b) + c - d; print /count F  # so"
    first, second = plain_lines.plain_statements("", 1, line, (), lambda name: False)
    assert first.texts == ("F", "=", "F", "(", "1 + 2 a b", ")", "+", "c - d")
    assert second.texts == ("print", "/count", "F")
    statements = list(lexer.Lexer("").statements(["A = A + a b"] * 500, {"a", "b"}))
    assert len(statements) == lexer.SHORT_SCRIPT + 1


@pytest.mark.parametrize(
    ("line", "marked"), [("A = A +  B + 1", "B"), ("A = 1; A = a + b; A = A / (a - a)", "(a - a)")]
)
def test_an_error_late_in_a_long_script_has_its_place(line, marked):
    with pytest.raises(VsopError) as caught:
        Calculator().run("A = 0\n" + "A = A + a b\n" * 100 + line)
    place = caught.value.place
    assert (place.number, place.column, place.width) == (102, line.index(marked), len(marked))


def test_lines_that_differ_in_their_digits_alone_may_still_read_differently():
    lines = "print 1b1\nprint 0b1\nprint 0b2\nprint 2b3"
    assert Calculator().run("\n" * 60 + lines) == " b1\n 1\n 0\n 2 b3\n"
