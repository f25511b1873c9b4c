"""One use of a command: how its syntax becomes the values that its function gets."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from vsop.errors import VsopError
from vsop.language.registry import Clause, command_named
from vsop.language.run.arguments import FLAG, Argument
from vsop.language.run.expressions import Evaluator
from vsop.language.syntax.tree import Statement, Tree
from vsop.workspace.functions import Definition
from vsop.workspace.workspace import Workspace


class Reviewer(Protocol):
    """Follows the statements that are run, as a tutor does."""

    def takes(self, statement: Statement) -> bool:
        """Whether it has dealt with a statement itself, which is then not run."""

    def review(self, statement: Statement) -> None:
        """Looks at a statement that has just run."""

    def status(self) -> str:
        """A few words for a status bar."""


class Runner(Protocol):
    """The `Interpreter`, as the statements that it runs see it."""

    workspace: Workspace
    tutor: Reviewer | None
    settings: dict[str, str]
    typed: set[str]
    parsed_functions: dict[str, tuple[Definition, Statement, Tree, list[str]]]

    def parse_definition(self, name: str, definition: Definition) -> Statement:
        """The `def` that a function's text spells."""

    def execute(self, lines: Iterable[str], source: str = "") -> None:
        """Runs some statements."""

    def execute_file(self, path: str) -> None:
        """Runs a script."""

    def use_workspace(self, workspace: Workspace) -> None:
        """Goes on in another workspace."""


class Call:
    """One use of a command, with its arguments checked and evaluated.

    Attributes:
        operand: The value of the operand, or None.
        options: The values of the clauses that were given, by `Clause.parameter`.
        arguments: Their syntax, by the same keys; the operand's is under "".
        switches: The names of the switches that were given.
        into: The file for the table that the command returns, or None.
        assigned: It stands after `R =`, so only its value is wanted, unless there is `into`.
    """

    def __init__(self, runner: Runner, evaluator: Evaluator, node: Tree, assigned: bool) -> None:
        self.runner = runner
        self.workspace = runner.workspace
        self.universe = self.workspace.universe
        self.output = self.workspace.output
        self.assigned = assigned
        self.command = command_named(evaluator.text(node))
        self.switches: set[str] = set()
        self.operand: Any = None
        self.options: dict[str, Any] = {}
        self.arguments: dict[str, Argument] = {}
        self._evaluator = evaluator
        for part in node.children[1:]:
            with evaluator.at(part if part.first >= 0 else node):
                self._read(part)
        for clause in self.command.clauses.values():
            if clause.required and clause.parameter not in self.options:
                raise VsopError(f"{self.command.name} needs {clause.usage()}", self._usage())
        self.into: str | None = self.options.pop("into", None)

    def _usage(self) -> str:
        return f"usage: {self.command.usage()}"

    def _read(self, part: Tree) -> None:
        command, evaluator = self.command, self._evaluator
        if part.type == "SWITCH":
            switch = evaluator.text(part)[1:].strip()
            if switch not in command.switches:
                raise VsopError(f"{command.name} has no switch /{switch}", self._usage())
            self.switches.add(switch)
        elif part.type == "argument":
            clause = command.operand or Clause("", FLAG, "")
            if part.children or clause.required:
                self.arguments[""] = Argument(evaluator, command, clause, part)
                self.operand = clause.kind.read(self.arguments[""])
        else:
            clause = command.clauses[evaluator.text(part.children[0])]
            if clause.parameter in self.options and not clause.repeats:
                raise VsopError(f"{clause.word} is given twice")
            argument = Argument(evaluator, command, clause, part.children[1])
            self.arguments[clause.parameter] = argument
            value = clause.kind.read(argument)
            earlier = self.options.get(clause.parameter, [])
            self.options[clause.parameter] = [*earlier, value] if clause.repeats else value

    @contextmanager
    def at(self, parameter: str) -> Iterator[None]:
        """Errors inside point at one argument: a clause's parameter, or "" for the operand."""
        with self._evaluator.at(self.arguments[parameter].node):
            yield
