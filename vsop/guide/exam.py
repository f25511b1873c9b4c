"""Runs one answer to homework, confined, and reports on its registers as it sets them.

The limits cannot be lifted again, so `sit` takes over its process.
"""

import faulthandler
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import vsop.guide.commands
import vsop.language.commands  # noqa: F401 - these two fill the registry
from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError
from vsop.guide.lesson import Lesson, Passage, read_lesson
from vsop.guide.marking import Solved, run_step
from vsop.language.run.interpreter import Exit, Interpreter, script_lines
from vsop.language.syntax.tree import Statement
from vsop.workspace.output import Output, QuietOutput
from vsop.workspace.workspace import Workspace

_LIBRARY_MEMORY = 256 << 20  # beside the diagrams
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Python's audit events for whatever else changes files, or reaches beyond the process.
_BARRED = (
    "os.mkdir",
    "os.remove",
    "os.rename",
    "os.rmdir",
    "os.chmod",
    "os.utime",
    "os.link",
    "os.symlink",
    "os.truncate",
    "tempfile.",
    "subprocess.",
    "socket.connect",
)


class _Discarded(QuietOutput):
    def write(self, text: str) -> None:
        """Keeps nothing, however much an answer prints."""

    def write_all(self, pieces: object) -> None:
        """Need not even make the text."""


class _Confined(Workspace):
    """Notes the files that the lesson reads. Once it is closed, it finds no others."""

    def __init__(self, universe: Universe, output: Output) -> None:
        super().__init__(universe, output)
        self.readable: set[str] = set()
        self.closed = False

    def find(self, path: str) -> str:
        found = super().find(path)
        if not self.closed:
            self.readable.add(os.path.realpath(found))
        elif os.path.realpath(found) not in self.readable:
            raise VsopError(f"an answer cannot read {path}, which is not a file of the lesson")
        return found


class Exam:
    """A lesson that has been run, with all that its solutions left hidden again.

    Attributes:
        exercises: Those that can be marked, by number; `unmarked` has the numbers of the others.
    """

    def __init__(self, lesson: Lesson, max_memory: int) -> None:
        self._calculator = calculator = Interpreter(Universe(max_memory), _Discarded())
        workspace = _Confined(calculator.universe, _Discarded())
        calculator.use_workspace(workspace)
        calculator.tutor = self
        workspace.script = lesson.path
        self.exercises: dict[int, Solved] = {}
        self.unmarked: list[int] = []
        self._judged: dict[str, Value | None] = {}
        self._reported: set[str] = set()
        self._answering = False
        with suppress(Exit):
            self._run_lesson(lesson, workspace)
        if not self.exercises:
            hint = "end each solution with an assignment, as in Menu = ..."
            raise VsopError(f"{lesson.path} has no exercise whose solution sets a register", hint)
        workspace.closed = True

    def _run_lesson(self, lesson: Lesson, workspace: _Confined) -> None:
        hidden: dict[str, Value | None] = {"_": None}  # with what they held before the solutions
        defined: set[str] = set()
        for step in lesson.steps:
            if not step.question:
                run_step(self._calculator, lesson, step)
                continue
            given = set(workspace.readable)
            solved = Solved(self._calculator, lesson, _with_register(step))
            # A solution's data is the lesson's own; its scripts and saved values are not.
            workspace.readable = given | {p for p in workspace.readable if ".vsop" not in p[-6:]}
            for name, value in solved.registers.items():
                if value is not workspace.registers.get(name):
                    hidden.setdefault(name, workspace.registers.get(name))
            defined |= solved.functions.keys() - workspace.functions.keys()
            solved.reveal()
            self._enter(solved)
        workspace.functions = {n: f for n, f in workspace.functions.items() if n not in defined}
        registers = workspace.registers | hidden
        workspace.registers = {name: v for name, v in registers.items() if v is not None}

    def _enter(self, solved: Solved) -> None:
        number, register = len(self.exercises) + len(self.unmarked) + 1, solved.step.register
        for earlier, other in self.exercises.items():
            if other.step.register == register:
                message = f"the solutions of exercises {earlier} and {number} both set {register}"
                raise VsopError(message, "give each exercise a register of its own")
        if register == "_":
            self.unmarked.append(number)
        else:
            self.exercises[number] = solved

    def answer(self, path: str) -> None:
        """Runs a script. It goes on after an error, so that one slip costs one exercise."""
        self._answering = True
        self._judge()
        read = 0

        def counted() -> Iterator[str]:
            nonlocal read
            for line in script_lines(path):
                read += 1
                yield line

        lines = counted()
        while True:
            skipped = read
            try:
                with suppress(Exit):
                    self._calculator.execute(lines, path)
                return
            except VsopError as error:
                self._report_error(
                    error, skipped if error.place and error.place.source == path else 0
                )
                self._judge()

    def _report_error(self, error: VsopError, skipped: int) -> None:
        place = error.place
        text = f"line {place.number + skipped}: {error.message}" if place else error.message
        assigned = re.match(r"\s*(\w+)\s*=", place.line) if place else None
        for register in {"", assigned[1] if assigned else ""} - self._reported:
            self._reported.add(register)
            _report("error", register, text)

    def _judge(self) -> None:
        """Reports at once, so that what is set before the time runs out counts."""
        self._answering = False  # checks are statements too
        for solved in self.exercises.values():
            register = solved.step.register
            given = self._calculator.workspace.registers.get(register)
            if given is not None and given is not self._judged.get(register):
                self._judged[register] = given
                _report("fault", register, solved.fault(given))
        self._answering = True

    def review(self, statement: Statement) -> None:
        """Judges whatever a statement of the answer has set."""
        if self._answering:
            self._judge()

    def takes(self, statement: Statement) -> bool:
        """Lets every statement run."""
        return False

    def status(self) -> str:
        """What is going on."""
        return "homework"


def _with_register(step: Passage) -> Passage:
    """A solution such as `P = patterns B min 5; P.Count` is marked by what it sets last."""
    assigned = re.findall(r"(?:^|;)\s*([A-Z]\w*)\s*=(?!=)", step.source[0].partition("#")[0])
    unnamed = step.register == "_" and not step.checks
    return replace(step, register=assigned[-1]) if unnamed and assigned else step


def _report(kind: str, register: str, text: str) -> None:
    print(json.dumps([kind, register, text]), flush=True)


def _forbid_writing(event: str, arguments: tuple[Any, ...]) -> None:
    if event.startswith(_BARRED) or (event == "open" and arguments[2] & _WRITING):
        raise VsopError("an answer cannot write files")


def _limit_process(memory: int) -> None:
    """What the system can enforce even on libraries that bypass Python."""
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm", encoding="ascii") as sizes:
            used = int(sizes.read().split()[5]) * resource.getpagesize()
        for kind, most in (
            (resource.RLIMIT_DATA, used + memory + _LIBRARY_MEMORY),
            (resource.RLIMIT_FSIZE, 0),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError, OverflowError):  # the limit is lower already
                resource.setrlimit(kind, (most, most))


def sit(lesson: str, answer: str, seconds: str, memory: str) -> None:
    """Runs the lesson and then the answer, and writes its reports as lines of JSON."""
    exam = Exam(read_lesson(lesson), int(memory))
    # This watchdog needs no turn of the interpreter, so no long operation can hold it up.
    faulthandler.dump_traceback_later(float(seconds), exit=True)
    _limit_process(int(memory))
    sys.dont_write_bytecode = True
    sys.addaudithook(_forbid_writing)
    exam.answer(answer)
    os._exit(0)  # freeing a large diagram would count against the time
