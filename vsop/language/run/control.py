"""Carries out blocks: loops, branches, and the functions that scripts define."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import Any, ClassVar

from vsop.algebra.names import printable
from vsop.algebra.value import Value
from vsop.errors import VsopError, suggestion
from vsop.language.registry import command_named
from vsop.language.run.arithmetic import REFUSED
from vsop.language.run.namer import NewName
from vsop.language.run.scope import Result
from vsop.language.run.statements import Statements
from vsop.language.syntax.tree import Statement, Tree
from vsop.limits import MAX_CALL_DEPTH, MAX_LOOP_ROUNDS
from vsop.workspace.functions import Definition

_COUNTING = "to count, write for I in 1..N"
_FRAMES_PER_CALL = 50
_OF_SEVERAL = frozenset({"branch", "repetition", "loop", "term_loop", "definition", "timed"})
_CALLS_SHOWN = 3  # at each end of a long chain


class Jump(Enum):
    """How a block was left early. The names are the kinds of the tokens."""

    BREAK = auto()
    CONTINUE = auto()
    RETURN = auto()


class Executor(Statements):
    """Runs the statements of a script, one at a time. A block is one statement."""

    _depth = 0  # of calls
    _returned: Result | None = None

    def run(self, statement: Statement, classic: bool) -> None:
        """Carries out a statement, and notes the symbols that it declared on the spot."""
        self.statement, self.texts, self.classic = statement, statement.texts, classic
        self.rounds, self.words_checked = 0, bool(statement.doubts)  # one note is enough
        self._noted.clear()
        for doubt in statement.doubts:
            self.slip(doubt)
        # A simple statement is checked when it comes to a new name, if no data could hide one.
        if statement.tree.type in _OF_SEVERAL or self.workspace.data is not None:
            self.check_words()
        self._execute(statement.tree)
        if self.new_names:
            self.workspace.note_new_symbols(self.new_names)
            self.new_names = []

    def _execute(self, node: Tree) -> Jump | None:
        """A simple statement is one transaction: if it fails, it changes nothing."""
        try:
            if node.type in self.BLOCKS:
                return self.BLOCKS[node.type](self, node)
            if self._depth or (
                node.type == "run_command" and command_named(self.text(node)).compound
            ):
                self.STATEMENTS[node.type](self, node)  # a call is within its caller's
            else:
                with self.universe.journal:
                    self.STATEMENTS[node.type](self, node)
        except VsopError as error:
            error.place = error.place or self.statement.place(node)
            raise
        return None

    def _block(self, node: Tree) -> Jump | None:
        for part in node.children:
            if part.type != "SEPARATOR" and (jump := self._execute(part)):
                return jump
        return None

    def _timed(self, node: Tree) -> Jump | None:
        start = time.perf_counter()
        jump = self._execute(node.children[1])
        self.workspace.output.note(f"took {time.perf_counter() - start:.3f} s")
        return jump

    def _test(self, condition: Tree) -> bool:
        if self._depth:
            return self.holds(condition)
        with self.universe.journal:
            return self.holds(condition)

    def _branch(self, node: Tree) -> Jump | None:
        """`if C do ... elif C do ... else ... end`."""
        parts = node.children
        for place in range(0, len(parts) - 1, 4):
            if parts[place].type == "ELSE":
                return self._block(parts[place + 1])
            if self._test(parts[place + 1]):
                return self._block(parts[place + 3])
        return None

    # Loops

    def _count_rounds(self, rounds: int) -> None:
        self.rounds += rounds
        if self.rounds > MAX_LOOP_ROUNDS:
            message = f"one statement may run {MAX_LOOP_ROUNDS:,} rounds of loops and calls"
            raise VsopError(message)

    def _repetition(self, node: Tree) -> Jump | None:
        """`while C do ... end`."""
        _, condition, _, block, _ = node.children
        while self._test(condition):
            self._count_rounds(1)
            jump = self._block(block)
            if jump and jump is not Jump.CONTINUE:
                return jump if jump is Jump.RETURN else None
        return None

    def _loop(self, node: Tree) -> Jump | None:
        """`for I in first..last do ... end`."""
        self.comparisons = REFUSED
        with self.universe.journal:
            start, stop = self._bound(node.children[3]), self._bound(node.children[5]) + 1
        return self._for_each(node, range(start, stop), max(stop - start, 0))

    def _bound(self, node: Tree) -> int:
        with self.at(node):
            return int(self.value_where(NewName.CHECKED, node))

    def _term_loop(self, node: Tree) -> Jump | None:
        """`for T in F do ... end`."""
        source = node.children[3]
        if source.type == "item_set" and {part.type for part in source.children[1::2]} == {
            "INTEGER"
        }:
            raise VsopError(
                "this is one term, and no list of numbers", _COUNTING, self.statement.place(source)
            )
        self.comparisons = REFUSED
        with self.universe.journal:
            if source.type == "command":
                family = self.command(source, assigned=True)
            else:
                family = self.value_where(NewName.CHECKED, source)
        if family.is_constant() and abs(int(family)) > 1:
            self.note(f"the number {family} has one term; {_COUNTING}")
        return self._for_each(node, self._terms(family), family.count())

    def _terms(self, family: Value) -> Iterator[Value]:
        for names, _ in family.ordered_terms():
            # A product would drop a term with two symbols of one exclusive group.
            yield self.universe.term(names) or self.universe.from_sets([names])

    def _for_each(self, node: Tree, results: Iterable[Result], count: int) -> Jump | None:
        name, block = self.text(node.children[1]), node.children[-2]
        if self.rounds + count > MAX_LOOP_ROUNDS and not self._may_leave(block):
            self._count_rounds(count)  # so as not to run for long, only to fail
        outer, self.counters = self.counters, (*self.counters, name)
        try:
            for result in results:
                self._count_rounds(1)
                self.write(name, result)
                jump = self._block(block)
                if jump and jump is not Jump.CONTINUE:
                    return jump if jump is Jump.RETURN else None
        finally:
            self.counters = outer
        return None

    def _may_leave(self, block: Tree) -> bool:
        return not {"break", "return", "exit", "quit"}.isdisjoint(
            self.texts[block.first : block.last + 1]
        )

    # Functions

    def _define(self, node: Tree) -> None:
        """`def Name(F, K) do ... end`."""
        name, parameters = self.text(node.children[1]), self._parameters(self.statement, node)
        if name in self.workspace.registers or name == "_":
            raise VsopError(f"{name} is a register", "give the function another name")
        for place, parameter in enumerate(parameters):
            if parameter in parameters[:place] or parameter in ("C_alpha", "C_beta", "_"):
                with self.at(node.children[3 + 2 * place]):
                    raise VsopError(f"{parameter} is taken", "give the parameter another name")
        line = self.statement.place(node)
        definition = Definition(self.statement.lines(node), line.source, line.number)
        self.universe.journal.put(self.workspace.functions, name, definition)
        self.runner.parsed_functions[name] = (definition, self.statement, node, parameters)

    @staticmethod
    def _parameters(statement: Statement, node: Tree) -> list[str]:
        return [statement.texts[part.first] for part in node.children if part.type == "REGISTER"]

    def _function_named(self, name: str) -> tuple[Definition, Statement, Tree, list[str]]:
        definition = self.workspace.functions.get(name)
        if definition is None:
            hint = suggestion(name, self.workspace.functions) or f"define it: def {name}(...) do"
            if name in self.workspace.registers or name in (self.own or ()):
                hint = f"for a product with the register, write {name} * (...)"
            raise VsopError(f"there is no function {name}", hint)
        parsed = self.runner.parsed_functions.get(name)
        if parsed is None or parsed[0] is not definition:  # it comes from a workspace file
            statement = self.runner.parse_definition(name, definition)
            node = statement.tree
            parsed = (definition, statement, node, self._parameters(statement, node))
            self.runner.parsed_functions[name] = parsed
        return parsed

    def _call(self, node: Tree) -> Result:
        result = self.call(node)
        if result is None:
            raise VsopError(f"{self.text(node)} returned no value", "end it with return ...")
        return result

    def call(self, node: Tree) -> Result | None:
        """Runs a function, and gives what it returns."""
        name = self.texts[node.first]
        definition, statement, tree, parameters = self._function_named(name)
        arguments = [self.result(part) for part in node.children[2:-1:2]]
        if len(arguments) != len(parameters):
            wanted = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
            raise VsopError(f"{name} takes {wanted}, not {len(arguments)}", definition.usage)
        if self._depth >= MAX_CALL_DEPTH:
            hint = "end the recursion with if: C ? F : G works out both F and G"
            raise VsopError(f"functions call one another more than {MAX_CALL_DEPTH:,} deep", hint)
        self._count_rounds(1)
        caller, own, borrowed, counters = self.statement, self.own, self.borrowed, self.counters
        modes, limit = (self.comparisons, self.new_name), 0
        try:
            self._depth += 1
            self.statement, self.texts = statement, statement.texts
            self.own = dict(zip(parameters, arguments))  # noqa: B905 - counted above
            self.borrowed, self.counters, self.new_name = set(), (), NewName.DECLARED
            if self._depth == 1:
                limit = sys.getrecursionlimit()
                sys.setrecursionlimit(limit + _FRAMES_PER_CALL * MAX_CALL_DEPTH)
            return self._returned if self._block(tree.children[-2]) else None
        except VsopError as error:
            _note_call(error, name, arguments, caller, node, self._depth)
            raise
        finally:
            self._depth -= 1
            self.statement, self.texts, self.own = caller, caller.texts, own
            self.borrowed, self.counters, self._returned = borrowed, counters, None
            self.comparisons, self.new_name = modes
            if limit:
                sys.setrecursionlimit(limit)

    def _leave(self, node: Tree) -> Jump:
        """`return`, perhaps with an expression or a command."""
        self.comparisons = REFUSED
        part = node.children[-1]
        if part.type == "command":
            self._returned = self.command(part, assigned=True)
        else:
            self._returned = None if part.type == "RETURN" else self.result(part)
        return Jump.RETURN

    EXPRESSIONS: ClassVar = {**Statements.EXPRESSIONS, "call": _call}
    STATEMENTS: ClassVar = {**Statements.STATEMENTS, "definition": _define}
    BLOCKS: ClassVar[dict[str, Callable[[Any, Tree], Jump | None]]] = {
        "timed": _timed,
        "branch": _branch,
        "repetition": _repetition,
        "loop": _loop,
        "term_loop": _term_loop,
        "leaving": _leave,
        "BREAK": lambda self, node: Jump.BREAK,
        "CONTINUE": lambda self, node: Jump.CONTINUE,
    }


def _note_call(
    error: VsopError, name: str, arguments: list[Result], caller: Statement, node: Tree, depth: int
) -> None:
    """Adds a call that an error passes through to its notes."""
    told = len(getattr(error, "__notes__", ()))
    if told < _CALLS_SHOWN or depth <= _CALLS_SHOWN:
        from vsop.workspace.overview import glimpse

        shown = [glimpse(f) if isinstance(f, Value) else _short(f) for f in arguments]
        place = caller.place(node)
        where = f"{place.source}:{place.number}" if place.source else f"line {place.number}"
        line = place.line.strip()[:100]
        error.add_note(printable(f"in {name}({', '.join(shown)}), called at {where}: {line}"))
    elif told == _CALLS_SHOWN:
        error.add_note(f"in {depth - _CALLS_SHOWN:,} more")


def _short(number: int) -> str:
    return str(number) if number.bit_length() < 128 else "..."
