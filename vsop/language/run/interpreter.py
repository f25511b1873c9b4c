"""Runs scripts: the one path that the prompt, files, `-e`, pipes and Python all take."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable

from vsop.algebra.value import Universe
from vsop.errors import MemoryLimitError, VsopError
from vsop.language.run.call import Reviewer
from vsop.language.run.statements import Executor
from vsop.language.syntax.lexer import Lexer, keywords
from vsop.language.syntax.tree import Statement
from vsop.limits import MAX_NESTING, MAX_SOURCE_DEPTH
from vsop.workspace.output import Output
from vsop.workspace.spelling import spelling_of
from vsop.workspace.workspace import Workspace

_FRAMES_PER_BRACKET = 16


class Exit(Exception):  # noqa: N818 - it is no error
    """The script said `exit` or `quit`."""


class Interpreter:
    """Runs the language in one workspace, with the commands that have been declared."""

    def __init__(self, universe: Universe | None = None, output: Output | None = None) -> None:
        self.universe = Universe() if universe is None else universe
        spelling_of(self.universe).keywords = keywords()
        self.workspace = Workspace(self.universe, output or Output())
        self.tutor: Reviewer | None = None  # during a lesson
        self._scripts: list[str] = []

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
        try:
            for statement in Lexer(source, self.workspace.declared_keywords).statements(lines):
                self._execute(statement)
                if self.tutor is not None:
                    self.tutor.review(statement)
        except KeyboardInterrupt:
            # It may have struck just as a transaction began or ended, and left that open.
            with universe.manager.lock:
                universe.journal.unwind(depth)
            raise

    def execute_file(self, path: str | os.PathLike[str]) -> None:
        """Like `execute`, for a script file in UTF-8."""
        name = os.fspath(path)
        real = os.path.realpath(name)
        if real in self._scripts:
            raise VsopError(f"{name} would source itself without end")
        if len(self._scripts) >= MAX_SOURCE_DEPTH:
            raise VsopError(f"scripts source one another more than {MAX_SOURCE_DEPTH} deep")
        workspace = self.workspace
        outer = workspace.script
        self._scripts.append(real)
        workspace.script = name
        try:
            self.execute(script_lines(name), name)
        finally:
            workspace.script = outer
            self._scripts.pop()

    def _execute(self, statement: Statement) -> None:
        limit = sys.getrecursionlimit()
        deep = len(statement.texts) > 64
        try:
            if deep:
                sys.setrecursionlimit(limit + _FRAMES_PER_BRACKET * MAX_NESTING)
            with self.universe.manager.lock:
                Executor(self, statement).run()
        except RecursionError:
            place = statement.place(statement.tree)
            raise VsopError("this statement nests too deeply", "", place) from None
        except MemoryError:
            place = statement.place(statement.tree)
            raise MemoryLimitError("the system has no more memory to give", "", place) from None
        finally:
            if deep:
                sys.setrecursionlimit(limit)


def script_lines(path: str) -> Iterable[str]:
    """The lines of a script file."""
    # Bytes that are not UTF-8 are harmless in a comment, and an error with a place in a name.
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            yield from file
    except OSError as error:
        raise VsopError(f"cannot read {path}: {error.strerror}") from None
