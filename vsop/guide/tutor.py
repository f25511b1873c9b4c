"""Gives a lesson: shows it up to an exercise, and goes on once some statement has the answer."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

from vsop.algebra.names import integer_text, printable
from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError, suggestion
from vsop.guide.lesson import Lesson, Passage, read_lesson, result_register, shipped_lessons
from vsop.language.run.call import Runner
from vsop.language.run.interpreter import Exit, Interpreter
from vsop.language.syntax.tree import Statement
from vsop.workspace.output import Output, QuietOutput
from vsop.workspace.overview import glimpse


def learn(calculator: Runner, kind: str, asked: str) -> None:
    """Starts a `lesson` or a `file`, or takes an `action`: hint, solution, stop, or none."""
    tutor = calculator.tutor if isinstance(calculator.tutor, Tutor) else None
    if tutor is not None and tutor.running:
        raise VsopError("a lesson cannot use learn")
    if kind != "action":
        number = _lesson_number(asked) if kind == "lesson" else None
        lesson = read_lesson(asked if number is None else shipped_lessons()[number])
        if tutor is not None:
            tutor.leave()
        Tutor(calculator, lesson, number).start()
    elif tutor is not None:
        getattr(tutor, asked or "ask")()
    elif asked:
        raise VsopError("no lesson is going on", "start one, as in learn 1")
    else:
        lessons = shipped_lessons().items()
        listed = "".join(f"{number:3}  {_title(path)}\n" for number, path in lessons)
        calculator.workspace.output.write(f'{listed}\nStart with learn 1, or learn "FILE".\n')


def _title(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.readline().strip("# \n")


def _lesson_number(asked: str) -> int:
    lessons = shipped_lessons()
    topics = {os.path.basename(path)[3:-5]: number for number, path in lessons.items()}
    number = (topics | {str(number): number for number in lessons}).get(asked.lower().lstrip("0"))
    if number is None:
        hint = f"the lessons are 1 to {len(lessons)}; a file's name goes in double quotes"
        near = suggestion(asked, [*topics, "hint", "solution", "stop"])
        raise VsopError(f"there is no lesson {printable(asked)}", near or hint)
    return number


class Tutor:
    """One lesson under way. It gives the calculator a new workspace, and the old one back after.

    Attributes:
        running: The lesson's own statements are being run, and not the student's.
    """

    def __init__(self, calculator: Runner, lesson: Lesson, number: int | None) -> None:
        self.running = False
        self._calculator = calculator
        self._lesson = lesson
        self._number = number
        self._own = calculator.workspace
        self._position = 0
        self._hints_given = 0
        self._solved: dict[str, Value] = {}  # the registers as the solution leaves them

    @property
    def _output(self) -> Output:
        return self._calculator.workspace.output

    @property
    def _step(self) -> Passage:
        return self._lesson.steps[self._position]

    def _count(self) -> str:
        questions = [bool(step.question) for step in self._lesson.steps]
        return f"{sum(questions[: self._position + 1])} of {sum(questions)}"

    def status(self) -> str:
        """Where the student is, for a status bar."""
        return f"lesson {self._number or self._lesson.title}, exercise {self._count()}"

    def start(self) -> None:
        """Shows the lesson up to its first exercise."""
        store = self._own.universe.manager.store
        workspace = Interpreter(Universe(store.max_memory, store.max_nodes), self._output).workspace
        workspace.script = self._lesson.path
        self._calculator.use_workspace(workspace)
        self._calculator.tutor = self
        with self._teaching():
            prefix = f"Lesson {self._number}: " if self._number else ""
            self._output.heading(prefix + self._lesson.title)
            self._go_on()

    def leave(self) -> None:
        """Gives the student's own workspace back."""
        self._calculator.tutor = None
        self._calculator.use_workspace(self._own)

    def stop(self) -> None:
        """`learn stop`."""
        self.leave()
        self._output.write("The lesson is over, and your own workspace is back.\n")

    def ask(self) -> None:
        """Shows the question."""
        self._output.heading(f"Exercise {self._count()}")
        self._output.write(_paragraph(self._step.question))

    def hint(self) -> None:
        """`learn hint`."""
        hints = self._step.hints[self._hints_given :]
        self._hints_given += 1
        none_left = "There are no more hints; learn solution shows an answer.\n"
        self._output.write(f"Hint: {_paragraph(hints[0])}" if hints else none_left)

    def solution(self) -> None:
        """`learn solution`."""
        with self._teaching():
            self._output.echo("\n".join(map(printable, self._step.source)))
            self._output.show(
                self._solved[self._step.register], self._calculator.workspace.universe
            )
            self._pass()

    def review(self, statement: Statement) -> None:
        """Checks the value, if any, of a statement that the student has just run."""
        if self.running:
            return
        if statement.tree.type == "print_value":
            self._output.note("print only shows; to answer, type the expression alone")
        register = result_register(statement)
        given = self._calculator.workspace.registers.get(register or "")
        if given is None:
            return
        wanted = self._solved[self._step.register]
        if given == wanted:
            with self._teaching():
                self._output.heading("Right.")
                self._pass()
        elif register in ("_", self._step.register):
            self._output.write(f"Not yet: {_shortfall(given, wanted)}.\n")

    @contextmanager
    def _teaching(self) -> Iterator[None]:
        """A lesson that fails or is interrupted ends."""
        self.running = True
        try:
            yield
        except Exit:
            self.stop()
        except BaseException:
            self.leave()
            self._output.note("the lesson is over, and your own workspace is back")
            raise
        finally:
            self.running = False

    def _pass(self) -> None:
        """Goes on from the solution's registers, whatever the student did to them."""
        for register, value in self._solved.items():
            self._calculator.workspace.registers[register] = value
        self._position += 1
        self._hints_given = 0
        self._go_on()

    def _go_on(self) -> None:
        while self._position < len(self._lesson.steps):
            step = self._step
            if any(step.text):
                self._output.write("\n" + _paragraph(step.text) + "\n" * bool(step.source))
            elif step.question or (step.text and step.source):
                self._output.write("\n")
            if step.question:
                self._solve(step)
                self.ask()
                if self._count().startswith("1 "):
                    self._output.write(
                        "(Type your answer, or learn hint, learn solution or learn stop.)\n"
                    )
                return
            if step.source and not step.silent:
                self._output.echo("\n".join(map(printable, step.source)))
            self._run(step)
            self._position += 1
        self._output.write("\n")
        self.stop()
        if self._number is not None and self._number + 1 in shipped_lessons():
            self._output.write(f"Next: learn {self._number + 1}\n")

    def _solve(self, step: Passage) -> None:
        """Runs the solution unseen, and hides what it stored."""
        workspace, output = self._calculator.workspace, self._output
        before = dict(workspace.registers)
        workspace.output = QuietOutput(io.StringIO())
        try:
            self._run(step)
        finally:
            workspace.output = output
        self._solved, workspace.registers = workspace.registers, before
        if step.register not in self._solved:
            raise VsopError(f"the solution on line {step.line} of the lesson gives no value")

    def _run(self, step: Passage) -> None:
        try:
            self._calculator.execute(step.source, self._lesson.path)
        except VsopError as error:
            if error.place and error.place.source == self._lesson.path:
                error.place = error.place._replace(number=error.place.number + step.line - 1)
            raise


def _paragraph(lines: list[str]) -> str:
    return "\n".join(lines).strip("\n") + "\n"


def _shortfall(given: Value, wanted: Value) -> str:
    """How an answer differs from the right one, with one term as a clue."""
    if wanted.is_constant():
        if not given.is_constant():
            return "the answer is a number"
        return "that is too " + ("small" if int(given) < int(wanted) else "large")
    differences = {"lacks": wanted.without(given), "should not have": given.without(wanted)}
    faults = [f"it {verb} {_some(terms)}" for verb, terms in differences.items() if terms]
    wrong = (given - wanted).unweighted()
    return ", and ".join(faults) or f"the terms are right, but not the weight of {_some(wrong)}"


def _some(terms: Value) -> str:
    first, others = glimpse(terms.unweighted(), 1), terms.count() - 1
    named = "the empty term" if first == "1" else first
    return named + (f" and {integer_text(others)} more" if others else "")
