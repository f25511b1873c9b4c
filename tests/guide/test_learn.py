"""The lessons, and the tutor that gives them."""

import re

import pytest

from vsop import Calculator, VsopError
from vsop.guide.lesson import read_lesson, shipped_lessons

LESSON = """\
# Pairs
#
# Two choices.
symbol a b c
F = a + 2 b
assert F.Count == 2

# Exercise: Store F times c
# in G.
# Hint: Multiply.
# hint: Side by side.
G = F c

# Exercise: How many terms has it?
G.Count

# The end.
"""


@pytest.fixture
def start(tmp_path):
    def start(text=LESSON, calculator=None):
        (tmp_path / "own.vsop").write_text(text, encoding="utf-8")
        calculator = calculator or Calculator()
        return calculator, calculator.run(f'learn "{tmp_path / "own.vsop"}"')

    return start


@pytest.mark.parametrize("number", shipped_lessons())
def test_a_student_can_finish_each_lesson_in_any_folder(number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exercises = [step for step in read_lesson(shipped_lessons()[number]).steps if step.question]
    assert len(exercises) >= 2
    steps = read_lesson(shipped_lessons()[number]).steps
    prose = [line for step in steps for line in step.text + step.question]
    prose += [f"Hint: {hint[0]}" for step in steps for hint in step.hints]
    assert [line for line in prose if len(line) > 80] == []
    calculator = Calculator()
    shown = calculator.run(f"learn {number}")
    for exercise in exercises:
        assert "Not yet" in calculator.run("-1")
        assert calculator.run("learn hint").startswith("Hint: ")
        shown = calculator.run("\n".join(exercise.source))
        assert "Right.\n" in shown
    assert "The lesson is over" in shown
    assert not list(tmp_path.iterdir())


def test_the_list_has_every_lesson():
    listed = Calculator().run("learn")
    assert re.findall(r"(?m)^ *(\d+)  \w", listed) == [str(n) for n in range(1, 15)]
    assert Calculator().run("learn queens") == Calculator().run("learn 8")
    with pytest.raises(VsopError, match="the lessons are 1 to 14"):
        Calculator().run("learn 15")


def test_a_lesson_is_an_ordinary_script():
    assert Calculator().run(LESSON) == " 2\n"


def test_it_stops_at_an_exercise_and_hides_the_solution(start):
    calculator, shown = start()
    assert shown.startswith(
        "Pairs\n\nTwo choices.\n\nvsop> symbol a b c\nvsop> F = a + 2 b\n\n"
        "Exercise 1 of 2\nStore F times c\nin G.\n"
    )
    assert "F c" not in shown
    assert set(calculator.workspace.registers) == {"F"}
    assert calculator.run("learn hint; learn hint") == "Hint: Multiply.\nHint: Side by side.\n"
    assert "no more hints" in calculator.run("learn hint")
    assert calculator.run("learn solution").startswith("vsop> G = F c\n a c + 2 b c\n")


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("2 c b + c a", "Right."),
        ("H = c (b + a + b)", "Right."),
        ("G = a c", "Not yet: it lacks b c."),
        ("F c + 1 + a", "Not yet: it should not have a and 1 more."),
        ("a c + b c", "Not yet: the terms are right, but not the weight of b c."),
        ("H = a", ""),
        ("vars", ""),
    ],
)
def test_answers_are_checked_by_value(start, answer, verdict):
    calculator, _ = start()
    assert "".join(re.findall("(?m)^(?:Right|Not yet).*", calculator.run(answer))) == verdict


def test_a_student_cannot_spoil_the_lesson_nor_the_lesson_a_workspace(start):
    calculator = Calculator()
    calculator.run("F = c + mine")
    start(calculator=calculator)
    assert "Right." in calculator.run("F = 0; a c + 2 b c")
    assert "too large" in calculator.run("3")
    assert "The end." in calculator.run("G.Count")
    assert calculator.run("F; symbol") == " c + mine\nc mine \n"
    assert calculator.run("learn 1; learn 2; learn stop; F").endswith("back.\n c + mine\n")


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ("# T\n# Exercise: x\n1\n\n1 / 0\n# Exercise: y\n2", None, 5),
        ("# T\n\n1 / 0", "division by zero", 3),
        ("# T\n# Exercise: x\n1\na + ", "ends too early", 4),
        ("# T\n# Hint: x\n1", "hint has no exercise", 2),
        ("# Exercise: x\n# Exercise: y\n1", "has no solution", 2),
        ("# Exercise: x\nprint 1", "no value", 2),
        ("# T\nlearn 1", "cannot use learn", 2),
    ],
)
def test_a_faulty_lesson_names_its_line_and_ends(start, text, message, line):
    calculator = Calculator()
    calculator["Mine"] = 7
    with pytest.raises(VsopError, match=message) as raised:
        start(text, calculator)
        calculator.run("1")
    assert (raised.value.place.source[-8:], raised.value.place.number) == ("own.vsop", line)
    assert calculator.run("Mine") == " 7\n"


def test_a_lessons_text_cannot_steer_the_terminal(start):
    assert "\x1b" not in start("# \x1b[2J\n# \x1b[2J\n1 # \x1b\n# Exercise: \x1b\n2")[1]


def test_hint_alone_asks_for_a_hint_only_in_a_lesson(start):
    calculator, _ = start()
    assert calculator.run("hint") == "Hint: Multiply.\n" and "hint" not in calculator.universe
    assert calculator.run("solution").startswith("vsop> G = F c")
    assert "You solved 0 of 2 exercises. Shown: 1. Left: 2." in calculator.run("stop")
    assert calculator.run("hint") == " hint\n"


def test_a_finished_lesson_says_what_was_solved_and_what_was_shown(start):
    calculator, _ = start()
    assert "You solved 1 of 2 exercises. Solved: 2. Shown: 1." in calculator.run("solution; 2")


def test_a_prediction_cannot_be_computed(start):
    calculator, _ = start("# T\nF = a + b\n# Predict: How many terms?\n2")
    for spoiler in ("F.Count", "F", "plot F", "print F.Count", "for T in F do T end"):
        assert calculator.run(spoiler).startswith("Work this one out")
    assert "too large" in calculator.run("3") and "Right." in calculator.run("2")


def test_any_answer_that_meets_the_checks_is_right(start):
    checks = "# Check: G.Count == N # too few\n# Check: G.Nodes == 1\n"
    calculator, _ = start(f"# T\nN = 2\n# Exercise: x\n{checks}G = a + 1")
    assert calculator.run("N = 1; G = b") == "Not yet: too few.\n"
    assert "G.Nodes == 1 does not hold" in calculator.run("b + c")
    assert "Right." in calculator.run("b + 1")


def test_a_solutions_function_is_hidden_until_it_is_solved(start):
    solution = "def Twice(X) do return 2 X end; G = Twice(a)"
    calculator, _ = start(f"# T\n# Exercise: x\n{solution}\n# Exercise: y\nTwice(b)")
    assert not calculator.workspace.functions
    assert "Right." in calculator.run("2 a") and "Right." in calculator.run("Twice(b)")
