"""The interpreter with all its commands, as the front ends and Python programs use it."""

from __future__ import annotations

import io
from contextlib import suppress
from typing import TYPE_CHECKING

import vsop.guide.commands
import vsop.language.commands  # noqa: F401 - these two fill the registry
from vsop.algebra.value import Value
from vsop.language.run.interpreter import Exit, Interpreter

if TYPE_CHECKING:
    from vsop.results.table import Table


class Calculator(Interpreter):
    """Runs the language in one workspace. `calculator["F"]` reads or sets a register."""

    def __getitem__(self, register: str) -> Value:
        return self.workspace.registers[register]

    def __setitem__(self, register: str, value: Value | int) -> None:
        self.workspace.assign(register, self.universe.value(value))

    def vars(self) -> Table:
        """Each register, with its numbers of terms and nodes, and the start of its value."""
        from vsop.workspace.overview import register_table

        return register_table(self.workspace)

    def stats(self) -> Table:
        """One row: the numbers of symbols, registers and live nodes, the memory, the model."""
        from vsop.workspace.overview import statistics

        return statistics(self.workspace)

    def run(self, text: str) -> str:
        """Runs a script, and returns what it prints. Its first error is raised as `VsopError`."""
        with self.universe.manager.lock:
            output = self.workspace.output
            stream, output.stream = output.stream, io.StringIO()
            try:
                with suppress(Exit):
                    self.execute(text)
                return output.stream.getvalue()
            finally:
                output.stream = stream
