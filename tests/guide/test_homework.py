"""Marking homework, and what an answer may not do."""

import json
import os

import pytest

from vsop import Calculator, VsopError
from vsop.guide.homework import check_homework
from vsop.shell.cli import main

LESSON = """\
# Homework
symbol a b c
F = a + 2 b
Broken = a b

# Exercise: Store F times c in G.
G = F c; G.Count

# Exercise: Add c to Broken.
Broken = Broken + c

# Exercise: Store any family of two sets in Two.
# Check: Two.Count == 2 # it needs two sets
Two = 0; for I in 1..2 do Two = Two + x[I] end; Two
"""
RIGHT = "G = a c + 2 b c\nBroken = Broken + c\nTwo = a + b\n"


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """Gives each answer's remarks, which are empty just where it has passed."""
    monkeypatch.chdir(tmp_path)

    def mark(*answers, lesson=LESSON, **limits):
        (tmp_path / "homework.vsop").write_text(lesson)
        (tmp_path / "answers").mkdir(exist_ok=True)
        for number, text in enumerate(answers):
            (tmp_path / "answers" / f"{number}.vsop").write_text(text)
        remarks = {}
        for row in check_homework("homework.vsop", "answers", **limits):
            assert row.passed == (not row.remark)
            remarks.setdefault(row.file, []).append(row.remark)
        return list(remarks.values())

    return mark


def test_answers_are_marked_by_value(mark):
    own_order = "symbol c b a\nF = 2 b + a\n" + RIGHT + "print F\nexit\nG = 0"
    right, wrong = mark(own_order, "G = a c\nTwo = a")
    assert right == ["", "", ""]
    assert wrong == ["it lacks b c", "it lacks c", "it needs two sets"]


def test_the_solutions_are_hidden_and_one_slip_costs_one_exercise(mark):
    (remarks,) = mark("# Mine\nG = G\nBroken = Broken + c\n\nTwo = a $ b\n")
    assert remarks[:2] == ["G is not set; line 2: there is no register G", ""]
    assert remarks[2].startswith("Two is not set; line 5: ")


def test_a_runaway_answer_keeps_what_it_had_and_spoils_no_other(mark):
    looping = "G = F c\nfor I in 1..9000000 do Two = (F + I)(F + I) end\n"
    (stopped,) = mark(looping, max_time=1)
    assert stopped[:2] == ["", "it lacks c; stopped at the time limit of 1 s"]
    pairs = range(1, 41)
    greedy = f"symbol {' '.join(f'{letter}{i}' for letter in 'pq' for i in pairs)}\n"
    greedy += f"G = {''.join(f'(p{i} + q{i})' for i in pairs)}\n"
    failed, right = mark(greedy, RIGHT, max_time=60, max_memory=16 << 20)
    assert "memory" in failed[0] and right == ["", "", ""]


def test_an_answer_writes_no_file(mark, tmp_path):
    (tmp_path / "kept.csv").write_text("mine")
    attempts = ['save "w.vsopz"', 'vars into "kept.csv"', 'plot F into "f.dot"']
    attempts += ['print /export "answers/1.vsop" F', 'autoexport "e.txt" Two; Two = a + b']
    for remarks in mark("\n".join(attempts), attempts[1], max_time=60):
        assert remarks[0] == "G is not set; line 1: an answer cannot write files"
    assert sorted(os.listdir()) == ["answers", "homework.vsop", "kept.csv"]
    assert (tmp_path / "kept.csv").read_text() == "mine"
    assert (tmp_path / "answers" / "1.vsop").read_text() == attempts[1]


def test_an_answer_reads_only_the_lessons_own_data(mark, tmp_path):
    (tmp_path / "own.dat").write_text("1 2\n2 3\n")
    (tmp_path / "other.dat").write_text("1 2\n2 3\n")
    (tmp_path / "key.vsop").write_text("K = 5")
    Calculator().run('K = 5; save "key.vsopz"')
    lesson = (
        '# T\n# Exercise: x\nB = Lcm("F" "own.dat" 1)\n# Exercise: y\nsource "key.vsop"; K = K\n'
    )
    stealing = ['source "homework.vsop"', 'source "key.vsop"', 'restore "key.vsopz"']
    stealing += ['learn "homework.vsop"; learn solution', 'B = Lcm("F" "other.dat" 1)']
    stealing += ['source "answers/0.vsop"', 'B = load baskets "other.dat"']
    honest, thief, loader = mark(
        'B = Lcm("F" "own.dat" 1); K = 5', "\n".join(stealing), stealing[-1], lesson=lesson
    )
    assert honest == ["", ""]
    assert thief[0].startswith("B is not set; line 5: an answer cannot read other.dat")
    assert thief[1].startswith("K is not set; line 1: an answer cannot read homework.vsop")
    assert "cannot read other.dat" in loader[0]


def test_a_link_is_not_followed(mark, tmp_path):
    (tmp_path / "answers").mkdir()
    (tmp_path / "answers" / "link.vsop").symlink_to(tmp_path / "homework.vsop")
    assert all("is a link" in remark for remark in mark()[0])


@pytest.mark.parametrize(
    ("lesson", "message"),
    [
        ("# T\n# Exercise: x\n1 + 1", "no exercise whose solution sets a register"),
        ("# T\n# Exercise: x\nA = 1\n# Exercise: y\nA = 2", "1 and 2 both set A"),
        ("# T\n# Exercise: x\nA = 1 / 0", "division by zero"),
        ("# T\n# Exercise: x\n# Check: A == 2\nA = 1", "fails its own check"),
    ],
)
def test_a_faulty_lesson_fails_no_student(mark, lesson, message):
    with pytest.raises(VsopError, match=message):
        mark(RIGHT, lesson=lesson)


def test_the_command_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "h.vsop").write_text("# T\n# Exercise: x\n1\n# Exercise: y\nA = 2")
    (tmp_path / "ann.vsop").write_bytes(b"\xef\xbb\xbfA = 2 # caf\xe9\r\n")
    assert main(["--check", "h.vsop", "--format", "json", "ann.vsop"]) == 0
    shown = capsys.readouterr()
    row = {"file": "ann.vsop", "exercise": 2, "passed": True, "remark": ""}
    assert json.loads(shown.out) == [row] and "exercise 1 is not marked" in shown.err
    assert main(["--check", "h.vsop", "nobody.vsop"]) == 1
    for arguments in (["--check", "h.vsop"], ["h.vsop", "ann.vsop"]):
        with pytest.raises(SystemExit):
            main(arguments)
