"""Carries out one statement, or one block."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any

from vsop.algebra.names import printable
from vsop.algebra.plain_format import plain_text
from vsop.algebra.value import Value
from vsop.errors import SLIP, VsopError, nearest, suggestion
from vsop.language.registry import COMMANDS, SWITCHES, command_named
from vsop.language.run.call import Call, Runner
from vsop.language.run.expressions import NOTED, REFUSED, WHOLE, Evaluator
from vsop.language.syntax.lexer import STATEMENT_WORDS
from vsop.language.syntax.tree import Statement, Tree
from vsop.limits import MAX_LOOP_ROUNDS

_COMPOUND = frozenset({"block", "loop", "branch", "timed"})


class Executor:
    """Has a method for each rule of the grammar that is a statement, under the rule's name."""

    def __init__(self, runner: Runner, statement: Statement) -> None:
        self._runner = runner
        self._workspace = runner.workspace
        self._evaluator = Evaluator(self._workspace, statement)
        self._rounds = 0

    def run(self) -> None:
        """Carries out the statement, and notes the symbols that it declared on the spot."""
        self._execute(self._evaluator.statement.tree)
        if self._evaluator.new_names:
            self._workspace.note_new_symbols(self._evaluator.new_names)
            self._note_misspelt_command()

    def _note_misspelt_command(self) -> None:
        """`recomend D add 1` and `R = rules F min 2` are valid products."""
        word, texts = self._evaluator.new_names[0], self._evaluator.texts
        if word in COMMANDS and texts[1:3] == ["=", word]:
            from vsop.language.syntax.slips import no_value

            if why := no_value(word):
                self._workspace.output.note(f"{word} is a symbol here; the command {why}")
        elif len(word) > 3 and texts[0].split()[0] == word:
            commands = {name.split()[0] for name in COMMANDS} | STATEMENT_WORDS
            if word not in commands and (command := nearest(word, commands, SLIP)):
                self._workspace.output.note(f"{word} is no command: did you mean {command}?")

    def _execute(self, node: Tree) -> None:
        """A simple statement is one transaction: if it fails, it changes nothing."""
        try:
            if node.type in _COMPOUND or (
                node.type == "run_command" and command_named(self._evaluator.text(node)).compound
            ):
                getattr(self, node.type)(*node.children)
            else:
                with self._workspace.universe.journal:
                    getattr(self, node.type)(*node.children)
        except VsopError as error:
            error.place = error.place or self._evaluator.statement.place(node)
            raise

    def _value(self, node: Tree, comparisons: str) -> Value:
        self._evaluator.comparisons = comparisons
        return self._evaluator.value(node)

    def _call(self, node: Tree, assigned: bool) -> Any:
        """Runs a command. A table gives its notes, and goes into its file if it has one."""
        self._evaluator.comparisons = REFUSED
        call = Call(self._runner, self._evaluator, node, assigned)
        if call.into is not None and call.command.has_table:
            from vsop.results.table_formats import check_table_file

            check_table_file(call.into)  # before a long computation, not after it
        result = call.command.run(call)
        if not call.command.has_table or result is None or isinstance(result, Value | str):
            return result
        if call.into is not None:
            from vsop.results.table_formats import write_table

            write_table(result, call.into)
        elif not assigned:
            call.output.show(result, self._workspace.universe)
        for note in result.notes:
            call.output.note(note)
        if not assigned and result.value is not None:
            self._workspace.assign("_", result.value)
        return result.value if assigned else None

    def _show(self, result: Any) -> None:
        if result is not None:
            self._workspace.output.show(result, self._workspace.universe)
        if isinstance(result, Value):
            self._workspace.assign("_", result)

    def show(self, expression: Tree) -> None:
        """A bare expression."""
        self._show(self._value(expression, REFUSED))

    def assign(self, register: Tree, _: Tree, expression: Tree) -> None:
        """`R = expression`."""
        self._workspace.assign(self._evaluator.text(register), self._value(expression, NOTED))

    def run_command(self, command: Tree) -> None:
        """A command."""
        self._show(self._call(command, assigned=False))

    def assign_command(self, register: Tree, _: Tree, command: Tree) -> None:
        """`R = command`."""
        self._workspace.assign(self._evaluator.text(register), self._call(command, assigned=True))

    def _switch(self, node: Tree) -> Any:
        name = self._evaluator.text(node)[1:].strip()
        if name not in SWITCHES:
            hint = suggestion(f"/{name}", [f"/{known}" for known in SWITCHES]) or "see help print"
            place = self._evaluator.statement.place(node)
            raise VsopError(f"print has no switch /{name}", hint, place)
        return SWITCHES[name]

    def _write(self, pieces: Iterable[str]) -> None:
        self._workspace.output.write_all(pieces)

    def print_value(self, _: Tree, *parts: Tree) -> None:
        """`print [/switch] expression`."""
        if len(parts) == 1:
            self._write(plain_text(self._value(parts[0], NOTED)))
            self._write(["\n"])
        else:
            self._write(self._switch(parts[0]).run(self._value(parts[1], NOTED)))

    def print_to_file(self, _: Tree, switch: Tree, file: Tree, expression: Tree) -> None:
        """`print /switch "file" expression`."""
        entry = self._switch(switch)
        if not entry.parameter:
            place = self._evaluator.statement.place(file)
            raise VsopError(f"/{entry.name} takes no file name", "", place)
        pieces = entry.run(self._value(expression, NOTED))
        self._workspace.write_file(self._evaluator.text(file)[1:-1], pieces)

    def print_text(self, _: Tree, text: Tree) -> None:
        """`print "text"`."""
        self._write([self._evaluator.text(text)[1:-1] + "\n"])

    def declare(self, _: Tree, *parts: Tree) -> None:
        """`symbol p q(3) [r s]`, or `symbol` alone to list them."""
        if not parts:
            self._list_symbols(costs=False)
        repeated: list[str] = []
        for part in parts:
            if part.type == "declaration":
                repeated += self._declare(part)[1]
            elif part.type == "group":
                members = [self._declare(m) for m in part.children if m.type == "declaration"]
                new = [name for names, _ in members for name in names]
                repeated += [name for _, names in members for name in names]
                self._workspace.universe.declare_group(None, new if len(new) > 1 else [])
        if repeated:
            self._workspace.note_symbols("declared already, and left as before:", repeated)

    def _declare(self, declaration: Tree) -> tuple[list[str], list[str]]:
        """The names that were new, and the others."""
        name, *cost = declaration.children
        universe = self._workspace.universe
        new: list[str] = []
        old: list[str] = []
        for spelt in self._evaluator.spelt(name):
            (old if spelt in universe else new).append(spelt)
            self._workspace.declare(spelt, bare=name.type == "NAMES", by_statement=True)
        if cost and new:
            universe.set_cost(new[0], self._evaluator.amount(cost[1]))
        return new, old

    def _list_symbols(self, costs: bool) -> None:
        from vsop.interop.symbol_list import symbol_list

        self._write(symbol_list(self._workspace.universe, costs))

    def symbol_switch(self, _: Tree, switch: Tree) -> None:
        """`symbol /t`, `/b` or `/v`."""
        name = self._evaluator.text(switch)[1:].strip()
        if name == "v":
            self._list_symbols(costs=True)
        elif name in ("t", "b"):
            self._workspace.new_on_top = name == "t"
        else:
            raise VsopError(f"symbol has no switch /{name}", "it has /t, /b and /v")

    def autoexport(self, _: Tree, file: Tree, register: Tree) -> None:
        """`autoexport "file" R`."""
        path, name = self._evaluator.text(file)[1:-1], self._evaluator.text(register)
        self._workspace.watch(name, path, SWITCHES["exports"].run)
        self._write([f'autoexport to "{path}" for the value {name}\n'])

    def assertion(self, _: Tree, condition: Tree) -> None:
        """`assert condition`."""
        if self._value(condition, WHOLE):
            return
        hint = ""
        if condition.type == "comparison" and len(condition.children) == 3:
            left, right = (self._evaluator.value(side) for side in condition.children[::2])
            hint = f"the left side is {left}, and the right side is {right}"
        source = printable(self._evaluator.statement.text(condition))
        raise VsopError(f"{source} does not hold", hint, self._evaluator.statement.place(condition))

    def timed(self, _: Tree, statement: Tree) -> None:
        """`time statement`."""
        start = time.perf_counter()
        self._execute(statement)
        self._workspace.output.note(f"took {time.perf_counter() - start:.3f} s")

    def block(self, *parts: Tree) -> None:
        """The statements of a loop or a branch."""
        for part in parts:
            if part.type != "SEPARATOR":
                self._execute(part)

    def loop(self, *parts: Tree) -> None:
        """`for I in first..last do block end`."""
        _, register, _, first, _, last, _, block, _ = parts
        with self._workspace.universe.journal:
            self._evaluator.comparisons = REFUSED
            start, stop = self._evaluator.integer(first), self._evaluator.integer(last) + 1
            self._rounds += max(stop - start, 0)
            if self._rounds > MAX_LOOP_ROUNDS:
                raise VsopError(f"the loops of one statement may run {MAX_LOOP_ROUNDS:,} rounds")
        name = self._evaluator.text(register)
        for number in range(start, stop):
            self._workspace.assign(name, self._workspace.universe.term((), number))
            self.block(*block.children)

    def branch(self, _: Tree, condition: Tree, *parts: Tree) -> None:
        """`if condition do block [else block] end`."""
        with self._workspace.universe.journal:
            holds = bool(self._value(condition, WHOLE))
        for block in parts[1:2] if holds else parts[3:4]:
            self.block(*block.children)
