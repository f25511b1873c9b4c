"""Runs scripts: the one path that the prompt, files, `-e`, pipes and Python all take."""

import io
import os
import re
import sys
from collections import ChainMap
from collections.abc import Container, Iterable
from typing import Any

from vsop.algebra.value import Universe
from vsop.errors import MemoryLimitError, VsopError
from vsop.language.run.call import Reviewer
from vsop.language.run.control import Executor
from vsop.language.run.scope import SETTING_NAME
from vsop.language.syntax.lexer import Lexer
from vsop.language.syntax.tree import Statement, Tree
from vsop.language.syntax.words import keywords
from vsop.limits import MAX_NESTING, MAX_SOURCE_DEPTH
from vsop.workspace.functions import Definition
from vsop.workspace.output import Output
from vsop.workspace.spelling import spelling_of
from vsop.workspace.workspace import Workspace

_FRAMES_PER_BRACKET = 24
_VSOP_STATEMENTS = frozenset(
    {
        "assign",
        "print_value",
        "print_to_file",
        "print_text",
        "declare",
        "symbol_switch",
        "autoexport",
    }
)
_VSOP_COMMANDS = ("source", "help", "exit", "quit")


class Exit(Exception):  # noqa: N818 - it is no error
    """The script said `exit` or `quit`."""


class Interpreter:
    """Runs the language in one workspace, with the commands that have been declared.

    Attributes:
        settings: What each `${Name}` in a text stands for.
    """

    def __init__(self, universe: Universe | None = None, output: Output | None = None) -> None:
        self.universe = Universe() if universe is None else universe
        spelling_of(self.universe).keywords = keywords()
        self.workspace = Workspace(self.universe, output or Output())
        self.tutor: Reviewer | None = None  # during a lesson
        self.settings: dict[str, str] = {}
        self.parsed_functions: dict[str, tuple[Definition, Statement, Tree, list[str]]] = {}
        self.typed: set[str] = set()  # as in `Namer`
        self._scripts: list[str] = []
        self._idle: Executor | None = None  # making one takes as long as a small statement
        self._classic = True  # only statements of VSOP's kinds have been run

    @property
    def declared(self) -> Container[str]:
        """The words that scripts have given a meaning: keywords as symbols, and functions."""
        return ChainMap[str, Any](self.workspace.declared_keywords, self.workspace.functions)

    def set(self, name: str, text: str) -> None:
        """Makes `${name}` stand for a text in the strings of later statements."""
        if not re.fullmatch(SETTING_NAME, name):
            raise VsopError(f"{name!r} cannot be set", "a name is letters, digits and _, as in Day")
        self.settings[name] = text

    def parse_definition(self, name: str, definition: Definition) -> Statement:
        """The `def` that a function's text spells."""
        lexer = Lexer(definition.source, self.declared, definition.line)
        match list(lexer.statements(definition.text.split("\n"))):
            case [statement] if statement.tree.type == "definition" and statement.texts[1] == name:
                return statement
        raise VsopError(f"the function {name} in {definition.source} is damaged")

    def use_workspace(self, workspace: Workspace) -> None:
        """Goes on in another workspace, with the same output."""
        workspace.output = self.workspace.output
        self.workspace, self.universe = workspace, workspace.universe

    def execute(self, lines: Iterable[str], source: str = "") -> None:
        """Runs each statement as soon as its lines have come. May raise `VsopError` or `Exit`."""
        if isinstance(lines, str):
            lines = io.StringIO(lines, newline=None)
        universe = self.universe
        with universe.manager.lock:
            depth = universe.journal.depth
        lexer = Lexer(source, self.declared)
        lexer.classic = self._is_classic
        try:
            for statement in lexer.statements(lines, universe.numbers):
                if self.tutor is not None and self.tutor.takes(statement):
                    continue
                self._execute(statement)
                if self.tutor is not None:
                    self.tutor.review(statement)
        except KeyboardInterrupt:
            # It may have struck just as a transaction began or ended, and left that open.
            with universe.manager.lock:
                universe.journal.unwind(depth)
            raise
        finally:
            self._idle = None  # it refers back, and so would keep a dropped calculator's memory

    def execute_file(self, path: str | os.PathLike[str]) -> None:
        """Like `execute`, for a script file in UTF-8."""
        from vsop.results.writing import protect

        name = os.fspath(path)
        real = os.path.realpath(name)
        if real in self._scripts:
            raise VsopError(f"{name} would source itself without end")
        if len(self._scripts) >= MAX_SOURCE_DEPTH:
            raise VsopError(f"scripts source one another more than {MAX_SOURCE_DEPTH} deep")
        protect(real)
        workspace = self.workspace
        outer = workspace.script
        self._scripts.append(real)
        workspace.script = name
        try:
            self.execute(script_lines(name), name)
        finally:
            workspace.script = outer
            self._scripts.pop()

    def _is_classic(self) -> bool:
        """Loading from Python is no statement of VSOP's either."""
        return self._classic and self.workspace.data is None

    def _execute(self, statement: Statement) -> None:
        if self._classic and statement.tree.type not in _VSOP_STATEMENTS:
            self._classic = statement.texts[0] in _VSOP_COMMANDS
        limit = sys.getrecursionlimit() if len(statement.texts) > 64 else 0
        try:
            if limit:
                sys.setrecursionlimit(limit + _FRAMES_PER_BRACKET * MAX_NESTING)
            with self.universe.manager.lock:
                executor, self._idle = self._idle, None
                if executor is None or executor.workspace is not self.workspace:
                    executor = Executor(self)
                executor.run(statement, self._is_classic())
                self._idle = executor
        except RecursionError:
            place = statement.place(statement.tree)
            raise VsopError("this statement nests too deeply", "", place) from None
        except ModuleNotFoundError as error:
            from vsop.workspace.libraries import missing_library

            raise missing_library(error, statement.place(statement.tree)) from None
        except MemoryError:
            place = statement.place(statement.tree)
            raise MemoryLimitError("the system has no more memory to give", "", place) from None
        finally:
            if limit:
                sys.setrecursionlimit(limit)


def script_lines(path: str) -> Iterable[str]:
    """The lines of a script file."""
    # Bytes that are not UTF-8 are harmless in a comment, and an error with a place in a name.
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            yield from file
    except OSError as error:
        raise VsopError(f"cannot read {path}: {error.strerror}") from None
