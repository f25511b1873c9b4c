"""Gives a lesson: shows it up to an exercise, and goes on once some statement has the answer."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from vsop.algebra.names import printable
from vsop.algebra.value import Universe
from vsop.errors import VsopError, suggestion
from vsop.guide import ACTIONS
from vsop.guide.lesson import (
    Lesson,
    Passage,
    lesson_titles,
    read_lesson,
    result_register,
    shipped_lessons,
)
from vsop.guide.marking import Solved, run_step
from vsop.language.run.call import Runner
from vsop.language.run.interpreter import Exit, Interpreter
from vsop.language.syntax.tree import Statement
from vsop.workspace.output import Output

_HARMLESS = ("learn", "help", "?", "exit", "quit")
_WRITTEN_OUT = {"NAMES", "QUOTED", "INTEGER", "SIGN", "COMMA", "COLON"}
_WRITTEN_OUT |= {"BRACE_OPEN", "BRACE_CLOSE", "BRACKET_OPEN", "BRACKET_CLOSE"}


def learn(calculator: Runner, kind: str, asked: str) -> None:
    """Starts a `lesson` or a `file`, or takes an `action`: hint, solution, stop, or none."""
    tutor = calculator.tutor if isinstance(calculator.tutor, Tutor) else None
    if calculator.tutor is not None and (tutor is None or tutor.running):
        raise VsopError("a lesson, or an answer to one, cannot use learn")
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
        listed = "".join(f"{number:3}  {title}\n" for number, title in lesson_titles().items())
        calculator.workspace.output.write(f'{listed}\nStart with learn 1, or learn "FILE".\n')


def _lesson_number(asked: str) -> int:
    lessons = shipped_lessons()
    topics = {os.path.basename(path)[3:-5]: number for number, path in lessons.items()}
    number = (topics | {str(number): number for number in lessons}).get(asked.lower().lstrip("0"))
    if number is None:
        hint = f"the lessons are 1 to {len(lessons)}; a file's name goes in double quotes"
        near = suggestion(asked, [*topics, *ACTIONS])
        raise VsopError(f"there is no lesson {printable(asked)}", near or hint)
    return number


class Tutor:
    """One lesson under way. It gives the calculator a new workspace, and the old one back after.

    Attributes:
        running: The lesson's own statements are being run, and not the student's.
        number: That of a lesson that comes with vsop.
        outcomes: Whether each exercise so far was `Solved` or `Shown`.
        finished: The lesson has come to its end.
    """

    _solved: Solved  # the present exercise

    def __init__(self, calculator: Runner, lesson: Lesson, number: int | None) -> None:
        self.running = self.finished = False
        self.outcomes: list[str] = []
        self._calculator = calculator
        self._lesson = lesson
        self.number = number
        self._own = calculator.workspace
        self._position = 0
        self._hints_given = 0

    @property
    def _output(self) -> Output:
        return self._calculator.workspace.output

    @property
    def _universe(self) -> Universe:
        return self._calculator.workspace.universe

    @property
    def _step(self) -> Passage:
        return self._lesson.steps[self._position]

    def _count(self) -> str:
        questions = [bool(step.question) for step in self._lesson.steps]
        return f"{sum(questions[: self._position + 1])} of {sum(questions)}"

    def status(self) -> str:
        """Where the student is, for a status bar."""
        return f"lesson {self.number or self._lesson.title}, exercise {self._count()}"

    def start(self) -> None:
        """Shows the lesson up to its first exercise."""
        store = self._own.universe.manager.store
        workspace = Interpreter(Universe(store.max_memory, store.max_nodes), self._output).workspace
        workspace.script = self._lesson.path
        self._calculator.use_workspace(workspace)
        self._calculator.tutor = self
        with self._teaching():
            prefix = f"Lesson {self.number}: " if self.number else ""
            self._output.heading(prefix + self._lesson.title)
            self._go_on()

    def leave(self) -> None:
        """Gives the student's own workspace back."""
        self._calculator.tutor = None
        self._calculator.use_workspace(self._own)

    def stop(self) -> None:
        """`learn stop`."""
        self.leave()
        if self.outcomes:
            self._output.write(self._summary())
        self._output.write("The lesson is over, and your own workspace is back.\n")

    def ask(self) -> None:
        """Shows the question."""
        self._output.heading(f"Exercise {self._count()}" + ": predict" * self._step.predicted)
        self._output.prose(_paragraph(self._step.question))

    def hint(self) -> None:
        """`learn hint`."""
        hints = self._step.hints[self._hints_given :]
        self._hints_given += 1
        none_left = "There are no more hints; solution shows an answer.\n"
        self._output.prose(f"Hint: {_paragraph(hints[0])}" if hints else none_left)

    def solution(self) -> None:
        """`learn solution`."""
        with self._teaching():
            self._output.echo("\n".join(map(printable, self._step.source)))
            self._output.show(self._solved.value, self._universe)
            self._pass("Shown")

    def takes(self, statement: Statement) -> bool:
        """Takes `hint` alone for `learn hint`, and holds back what would spoil a prediction."""
        if self.running:
            return False
        words = [token.text for token in statement.tokens]
        if len(words) == 1 and words[0] in ACTIONS and words[0] not in self._universe:
            getattr(self, words[0])()
            return True
        kinds = {token.kind for token in statement.tokens}
        if self._step.predicted and words[0] not in _HARMLESS and not kinds <= _WRITTEN_OUT:
            self._output.write("Work this one out yourself, and type only the answer.\n")
            return True
        return False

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
        self.running = True
        try:
            fault = self._solved.fault(given)
        finally:
            self.running = False
        if not fault:
            with self._teaching():
                self._output.heading("Right.")
                self._pass("Solved")
        elif register in ("_", self._step.register):
            self._output.prose(f"Not yet: {fault}.\n")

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

    def _pass(self, outcome: str) -> None:
        """Goes on from the solution's registers, whatever the student did to them."""
        self.outcomes.append(outcome)
        self._solved.reveal()
        self._position += 1
        self._hints_given = 0
        self._go_on()

    def _go_on(self) -> None:
        while self._position < len(self._lesson.steps):
            step = self._step
            if any(step.text):
                self._output.prose("\n" + _paragraph(step.text) + "\n" * bool(step.source))
            elif step.question or (step.text and step.source):
                self._output.write("\n")
            if step.question:
                self._solved = Solved(self._calculator, self._lesson, step)
                self.ask()
                if not self.outcomes:
                    self._output.prose("(Type your answer, or hint, solution or stop.)\n")
                return
            if step.source and not step.silent:
                self._output.echo("\n".join(map(printable, step.source)))
            run_step(self._calculator, self._lesson, step)
            self._position += 1
        self._output.write("\n")
        self.finished = True
        self.stop()
        if self.number is not None and self.number + 1 in shipped_lessons():
            self._output.write(f"Next: learn {self.number + 1}\n")

    def _summary(self) -> str:
        """Which exercises the student solved, and which were shown or not reached."""
        outcomes = dict(enumerate(self.outcomes, 1))
        total = sum(bool(step.question) for step in self._lesson.steps)
        groups: dict[str, list[str]] = {"Solved": [], "Shown": [], "Left": []}
        for number in range(1, total + 1):
            groups[outcomes.get(number, "Left")].append(str(number))
        parts = [f"{word}: {', '.join(numbers)}." for word, numbers in groups.items() if numbers]
        return f"You solved {len(groups['Solved'])} of {total} exercises. {' '.join(parts)}\n"


def _paragraph(lines: list[str]) -> str:
    return "\n".join(lines).strip("\n") + "\n"
