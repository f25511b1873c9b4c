"""Runs a lesson's steps, and judges answers: for the tutor and for homework alike."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from vsop.algebra.names import integer_text
from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.guide.lesson import Lesson, Passage
from vsop.language.run.call import Runner
from vsop.workspace.functions import Definition
from vsop.workspace.output import QuietOutput
from vsop.workspace.overview import glimpse
from vsop.workspace.workspace import Workspace


def run_step(calculator: Runner, lesson: Lesson, step: Passage) -> None:
    """Runs a step's input. An error names its line in the lesson's file."""
    calculator.execute([""] * (step.line - 1) + step.source, lesson.path)


@contextmanager
def _aside(
    workspace: Workspace, registers: Mapping[str, Value], functions: Mapping[str, Definition]
) -> Iterator[None]:
    """Statements inside show nothing, and work on copies of some registers and functions."""
    own = workspace.output, workspace.registers, workspace.functions
    workspace.output = QuietOutput(io.StringIO())
    workspace.registers, workspace.functions = dict(registers), dict(functions)
    try:
        yield
    finally:
        workspace.output, workspace.registers, workspace.functions = own


class Solved:
    """An exercise whose solution has been run unseen.

    Attributes:
        registers: As the solution leaves them, like `functions`.
            The calculator's own are as they were.
        value: The solution's value.
    """

    def __init__(self, calculator: Runner, lesson: Lesson, step: Passage) -> None:
        self._calculator = calculator
        self.step = step
        workspace = calculator.workspace
        with _aside(workspace, workspace.registers, workspace.functions):
            run_step(calculator, lesson, step)
            self.registers, self.functions = workspace.registers, workspace.functions
        if step.register not in self.registers:
            raise VsopError(f"the solution on line {step.line} of the lesson gives no value")
        self.value = self.registers[step.register]
        if fault := self.fault(self.value):
            raise VsopError(f"the solution on line {step.line} fails its own check: {fault}")

    def reveal(self) -> None:
        """Gives the calculator what the solution has left, whatever the student did to it."""
        self._calculator.workspace.registers.update(self.registers)
        self._calculator.workspace.functions.update(self.functions)

    def fault(self, given: Value) -> str:
        """What is wrong with an answer; no text if it is right."""
        if not self.step.checks:
            return "" if given == self.value else _shortfall(given, self.value)
        with _aside(
            self._calculator.workspace, self.registers | {self.step.register: given}, self.functions
        ):
            for condition, complaint in self.step.checks:
                try:
                    self._calculator.execute([f"assert {condition}"])
                except VsopError as error:
                    return complaint or str(error)
        return ""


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
