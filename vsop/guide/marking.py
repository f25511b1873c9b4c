"""Runs a lesson's steps, and judges answers: for the tutor and for homework alike."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from vsop.algebra.names import integer_text
from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.guide.lesson import Lesson, Passage
from vsop.language.run.call import Runner
from vsop.workspace.output import QuietOutput
from vsop.workspace.overview import glimpse


def run_step(calculator: Runner, lesson: Lesson, step: Passage) -> None:
    """Runs a step's input. An error names its line in the lesson's file."""
    calculator.execute([""] * (step.line - 1) + step.source, lesson.path)


@contextmanager
def _aside(calculator: Runner, registers: Mapping[str, Value]) -> Iterator[dict[str, Value]]:
    """Statements inside show nothing, and work on a copy of some registers."""
    workspace = calculator.workspace
    own = workspace.output, workspace.registers
    workspace.output, workspace.registers = QuietOutput(io.StringIO()), dict(registers)
    try:
        yield workspace.registers
    finally:
        workspace.output, workspace.registers = own


class Solved:
    """An exercise whose solution has been run unseen.

    Attributes:
        registers: As the solution leaves them. The calculator's own are as they were.
        value: The solution's value.
    """

    def __init__(self, calculator: Runner, lesson: Lesson, step: Passage) -> None:
        self._calculator = calculator
        self.step = step
        with _aside(calculator, calculator.workspace.registers) as self.registers:
            run_step(calculator, lesson, step)
        if step.register not in self.registers:
            raise VsopError(f"the solution on line {step.line} of the lesson gives no value")
        self.value = self.registers[step.register]
        if fault := self.fault(self.value):
            raise VsopError(f"the solution on line {step.line} fails its own check: {fault}")

    def fault(self, given: Value) -> str:
        """What is wrong with an answer; no text if it is right."""
        if not self.step.checks:
            return "" if given == self.value else _shortfall(given, self.value)
        with _aside(self._calculator, self.registers | {self.step.register: given}):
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
