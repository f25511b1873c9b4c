"""Carries out the statements that hold no others."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar

from vsop.algebra.names import integer_text, printable
from vsop.algebra.plain_format import GAP, plain_pieces, plain_text, require_listable
from vsop.algebra.value import Value
from vsop.errors import VsopError, suggestion
from vsop.language.registry import SWITCHES
from vsop.language.run.arithmetic import NOTED, NUMERIC, REFUSED, WHOLE
from vsop.language.run.call import Call, Runner
from vsop.language.run.expressions import Evaluator
from vsop.language.run.scope import Result
from vsop.language.syntax.tree import Tree


def _with_line_end(pieces: Iterator[str]) -> Iterator[str]:
    """The line end joins the last piece, so that a short value is one write."""
    last = next(pieces)
    for piece in pieces:
        yield last
        last = piece
    yield last + "\n"


class Statements(Evaluator):
    """Has a method for each rule of the grammar that is a simple statement."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner.workspace, runner.settings)
        self.runner = runner
        self.new_names, self.typed = [], runner.typed

    @abstractmethod
    def call(self, node: Tree) -> Result | None:
        """Runs a function, and gives what it returns."""

    def _value(self, node: Tree, comparisons: str) -> Value:
        self.comparisons = comparisons
        return self.value(node)

    def command(self, node: Tree, assigned: bool) -> Any:
        """Runs a command. A table gives its notes, and goes into its file if it has one."""
        self.comparisons = REFUSED
        call = Call(self.runner, self, node, assigned)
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
            call.output.show(result, self.universe)
        for note in result.notes:
            call.output.note(note)
        if not assigned and result.value is not None:
            self.workspace.assign("_", result.value)
        return result.value if assigned else None

    def _show(self, result: Any) -> None:
        if result is not None:
            self.workspace.output.show(result, self.universe)
        if isinstance(result, Value):
            self.workspace.assign("_", result)

    def _show_expression(self, node: Tree) -> None:
        """A bare expression. A function that returns nothing shows nothing."""
        expression = node.children[0]
        self.comparisons = REFUSED
        if expression.type == "call":
            result = self.call(expression)
            self._show(None if result is None else self.universe.value(result))
            return
        self._show(self.value(expression))

    def _assign(self, node: Tree) -> None:
        """`R = expression`."""
        target, _, expression = node.children
        self.comparisons = NOTED
        self.write(self.register_name(target), self.result(expression))

    def _run_command(self, node: Tree) -> None:
        self._show(self.command(node.children[0], assigned=False))

    def _assign_command(self, node: Tree) -> None:
        """`R = command`."""
        target, _, command = node.children
        self.write(self.register_name(target), self.command(command, assigned=True))

    def _switch(self, node: Tree) -> Any:
        name = self.text(node)[1:].strip()
        if name not in SWITCHES:
            hint = suggestion(f"/{name}", [f"/{known}" for known in SWITCHES]) or "see help print"
            place = self.statement.place(node)
            raise VsopError(f"print has no switch /{name}", hint, place)
        return SWITCHES[name]

    def _write(self, pieces: Iterable[str]) -> None:
        self.workspace.output.write_all(pieces)

    def _print_value(self, node: Tree) -> None:
        """`print [/switch] expression`."""
        parts = node.children[1:]
        if len(parts) == 1:
            self._write(_with_line_end(plain_text(self._value(parts[0], NOTED))))
        else:
            self._write(self._switch(parts[0]).run(self._value(parts[1], NOTED)))

    def _print_to_file(self, node: Tree) -> None:
        """`print /switch "file" expression`."""
        _, switch, file, expression = node.children
        entry = self._switch(switch)
        if not entry.parameter:
            place = self.statement.place(file)
            raise VsopError(f"/{entry.name} takes no file name", "", place)
        pieces = entry.run(self._value(expression, NOTED))
        self.workspace.write_file(self.text(file)[1:-1], pieces)

    def _print_parts(self, node: Tree) -> None:
        """`print "text", expression, ...`, on one line. All are worked out before any is shown."""
        parts = [
            self.text(part)[1:-1] if part.type == "STRING" else self._printed(part)
            for part in node.children[1::2]
        ]
        require_listable(sum(part.count() for part in parts if isinstance(part, Value)))
        for place, part in enumerate(parts):
            pieces = iter([GAP + part]) if isinstance(part, str) else plain_pieces(part)
            self._write([" " * (place > 0) + next(pieces)[1:].replace(GAP, " ")])
            self._write(piece.replace(GAP, " ") for piece in pieces)
        self._write(["\n"])

    def _printed(self, node: Tree) -> Value | str:
        value = self._value(node, NUMERIC)
        return integer_text(int(value)) if value.is_constant() else value  # -4, and not - 4

    def _declare_all(self, node: Tree) -> None:
        """`symbol p q(3) [r s]`, or `symbol` alone to list them."""
        parts = node.children[1:]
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
                self.universe.declare_group(None, new if len(new) > 1 else [])
        if repeated:
            self.workspace.note_symbols("declared already, and left as before:", repeated)

    def _declare(self, declaration: Tree) -> tuple[list[str], list[str]]:
        """The names that were new, and the others."""
        name, *cost = declaration.children
        universe = self.universe
        new: list[str] = []
        old: list[str] = []
        for spelt in self.spelt(name):
            (old if spelt in universe else new).append(spelt)
            self.workspace.declare(spelt, bare=name.type == "NAMES", by_statement=True)
        self.remember_typed(new)
        if cost and new:
            universe.set_cost(new[0], self.amount(cost[1]))
        return new, old

    def _list_symbols(self, costs: bool) -> None:
        from vsop.interop.symbol_list import symbol_list

        self._write(symbol_list(self.universe, costs))

    def _symbol_switch(self, node: Tree) -> None:
        """`symbol /t`, `/b` or `/v`."""
        name = self.text(node.children[1])[1:].strip()
        if name == "v":
            self._list_symbols(costs=True)
        elif name in ("t", "b"):
            self.workspace.new_on_top = name == "t"
        else:
            raise VsopError(f"symbol has no switch /{name}", "it has /t, /b and /v")

    def _autoexport(self, node: Tree) -> None:
        """`autoexport "file" R`."""
        _, file, register = node.children
        path, name = self.text(file)[1:-1], self.text(register)
        self.workspace.watch(name, path, SWITCHES["exports"].run)
        self._write([f'autoexport to "{path}" for the value {name}\n'])

    def _assertion(self, node: Tree) -> None:
        """`assert condition`. The error names the first part of an `and` that is false."""
        whole = node.children[1]
        for condition in whole.children[::2] if whole.type == "both" else [whole]:
            if not self.holds(condition):
                break
        else:
            return
        hint = ""
        # A function may print or write, so it is not called again for the message.
        calls = any(
            t.kind == "CALL" for t in self.statement.tokens[condition.first : condition.last]
        )
        if condition.type == "comparison" and not calls:
            left, right = (self._value(side, WHOLE) for side in condition.children[::2])
            hint = f"the left side is {left}, and the right side is {right}"
        source = printable(self.statement.text(condition))
        raise VsopError(f"{source} does not hold", hint, self.statement.place(condition))

    STATEMENTS: ClassVar[dict[str, Callable[[Any, Tree], None]]] = {
        "show": _show_expression,
        "assign": _assign,
        "run_command": _run_command,
        "assign_command": _assign_command,
        "print_value": _print_value,
        "print_to_file": _print_to_file,
        "print_text": _print_parts,
        "print_parts": _print_parts,
        "declare": _declare_all,
        "symbol_switch": _symbol_switch,
        "autoexport": _autoexport,
        "assertion": _assertion,
    }
