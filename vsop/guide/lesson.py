"""Reads a lesson: a script whose comments are the text, and mark the exercises."""

import os
import re
from dataclasses import dataclass, field

import vsop.guide.lessons
from vsop.algebra.names import printable
from vsop.errors import Place, VsopError
from vsop.language.registry import command_named
from vsop.language.run.interpreter import script_lines
from vsop.language.syntax.lexer import Lexer, complete_inputs
from vsop.language.syntax.tree import Statement

_MARK = re.compile(r"(exercise|predict|hint|check)\s*:\s*", re.IGNORECASE)


@dataclass
class Passage:
    """Some text, and then some input. With a question, that input is the hidden solution.

    Attributes:
        line: The number of the input's first line in the file.
        register: Where the solution leaves its value.
        silent: The input only asserts, and is not shown.
        predicted: The student must write the answer out, and may compute nothing.
        checks: If there are any, every answer that meets these conditions is right. Each has
            what to say if it fails.
    """

    text: list[str] = field(default_factory=list)
    question: list[str] = field(default_factory=list)
    hints: list[list[str]] = field(default_factory=list)
    source: list[str] = field(default_factory=list)
    line: int = 0
    register: str = "_"
    silent: bool = False
    predicted: bool = False
    checks: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Lesson:
    """A lesson's file, the first line of its text, and its steps."""

    path: str
    title: str
    steps: list[Passage]


def shipped_lessons() -> dict[int, str]:
    """The paths of the lessons that come with vsop, by number."""
    folder = vsop.guide.lessons.__path__[0]
    names = sorted(name for name in os.listdir(folder) if name.endswith(".vsop"))
    return {int(name.partition("-")[0]): os.path.join(folder, name) for name in names}


def lesson_titles() -> dict[int, str]:
    """The titles of the lessons that come with vsop, by number."""
    lessons = shipped_lessons().items()
    return {number: next(iter(script_lines(path))).strip("# \n") for number, path in lessons}


def result_register(statement: Statement) -> str | None:
    """The register that a statement leaves its value in, if it has a value."""
    kind, first = statement.tree.type, statement.tokens[0].text
    if kind in ("assign", "assign_command"):
        return first
    shows_value = kind == "show" or (kind == "run_command" and command_named(first).has_value)
    return "_" if shows_value else None


def read_lesson(path: str) -> Lesson:
    """The lesson in a file. All of it is parsed, so that no slip turns up halfway through."""
    lines = [line.rstrip("\r\n") for line in script_lines(path)]
    statements = list(Lexer(path).statements(lines))
    last_at = {statement.tokens[-1].line.number: statement for statement in statements}
    steps = [Passage()]
    paragraph = steps[0].text
    for number, source in complete_inputs(lines):
        step, line = steps[-1], source[0].strip()
        place = Place(path, number, source[0], 0, len(source[0]))
        if ends := [last_at[n] for n in range(number, number + len(source)) if n in last_at]:
            _finish(step, source, place, ends[-1])
            steps.append(Passage())
            paragraph = steps[-1].text
        elif not line.startswith("#!"):
            text = printable(line.removeprefix("#").removeprefix(" ").expandtabs())
            mark = _MARK.match(text)
            if not mark or (mark[1].lower() == "check" and not step.question):
                paragraph.append(text)
            elif mark[1].lower() == "check":
                condition, _, complaint = text[mark.end() :].partition(" # ")
                step.checks.append((condition, complaint.strip()))
            else:
                paragraph = _paragraph(step, mark[1].lower(), place)
                paragraph.append(text[mark.end() :])
    if steps[-1].question:
        raise VsopError(f"the last exercise of {path} has no solution", "put a statement after it")
    opening = steps[0].text
    while opening and not opening[0]:
        del opening[0]
    return Lesson(path, opening.pop(0) if opening else printable(os.path.basename(path)), steps)


def _paragraph(step: Passage, mark: str, place: Place) -> list[str]:
    """Where the lines of a question or of a hint go."""
    if mark != "hint":
        if step.question:
            hint = "put a statement after it"
            raise VsopError("the exercise before this one has no solution", hint, place)
        step.predicted = mark == "predict"
        return step.question
    if not step.question:
        raise VsopError("this hint has no exercise", "put it before the solution", place)
    step.hints.append([])
    return step.hints[-1]


def _finish(step: Passage, source: list[str], place: Place, last: Statement) -> None:
    step.source, step.line = source, place.number
    step.silent = source[0].lstrip().startswith("assert") and last.tree.type == "assertion"
    if step.question:
        register = result_register(last)
        if register is None:
            hint = "end it with an expression, an assignment, or a command that has a value"
            raise VsopError("this solution has no value to check answers against", hint, place)
        shown = last.texts[0] if len(last.texts) == 1 else ""  # as in `S = 0; for ... end; S`
        sets_it = re.search(rf"\b{re.escape(shown)}\s*=(?!=)", " ".join(source))
        step.register = shown if shown[:1].isupper() and sets_it else register
