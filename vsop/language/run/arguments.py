"""What commands take: the kinds of argument."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from vsop.algebra.names import printable, quote
from vsop.algebra.value import Value
from vsop.errors import SLIP, VsopError, nearest, suggestion
from vsop.language.registry import COMMANDS, NEW_FILE, Clause, Command, Kind, text_kind
from vsop.language.run.expressions import Evaluator
from vsop.language.syntax.tree import Tree
from vsop.limits import MAX_CLAUSE_DIGITS
from vsop.workspace.workspace import Workspace

if TYPE_CHECKING:
    from decimal import Decimal
    from fractions import Fraction


_LITERALS = ("STRING", "WORD", "NUMBER", "AMOUNT_REGISTER")


class Argument:
    """What follows one word of a command, not yet evaluated."""

    def __init__(self, evaluator: Evaluator, command: Command, clause: Clause, node: Tree) -> None:
        self.evaluator = evaluator
        self.workspace: Workspace = evaluator.workspace
        self.command = command
        self.clause = clause
        self.node = node
        self.parts = node.children

    @property
    def source(self) -> str:
        """The argument as it was typed."""
        return self.evaluator.statement.text(self.node)

    def error(self, part: Tree | None = None) -> VsopError:
        """Says what was due in place of a part, or of the whole argument."""
        statement = self.evaluator.statement
        wanted = self.clause.kind.placeholder or "nothing"
        message = f"{self.clause.word or self.command.name} takes {wanted}"
        hint = f"usage: {self.command.usage()}"
        if part is None:
            return VsopError(message, hint)
        typed = statement.text(part)
        if part.type == "WORD":
            words = [*self.command.clauses, *self.clause.kind.choices]
            quoted = f'put it in double quotes: "{typed}"' if wanted[0] == '"' else ""
            hint = suggestion(typed, words) or (quoted if part is self.parts[0] else "") or hint
            if part is not self.parts[0] and typed.isidentifier() and "..." not in wanted:
                message = f"{self.command.name} has no clause {typed}"
                return VsopError(message, hint, statement.place(part))
        return VsopError(f"{message}, not {printable(typed)}", hint, statement.place(part))

    def each(self, *types: str) -> list[Tree]:
        """The parts, of which there must be some, all of these types."""
        if not self.parts:
            raise self.error()
        for part in self.parts:
            if part.type not in types:
                raise self.error(part)
        return self.parts

    def single(self, items: Sequence[Any]) -> Any:
        """The only one of the items that the parts gave."""
        if len(items) > 1:
            raise self.error(self.parts[1])
        return items[0]

    def texts(self) -> list[str]:
        """Texts in double quotes."""
        return [self.evaluator.text(part)[1:-1] for part in self.each("STRING")]

    def words(self) -> list[str]:
        """Words, with or without double quotes."""
        return [self.evaluator.text(part).strip('"') for part in self.each(*_LITERALS)]

    def numbers(self, *, percent: bool = False) -> list[Any]:
        """Integers and `Decimal`s; and, if allowed, percentages as `Fraction`s."""
        parts = self.each("NUMBER", "AMOUNT_REGISTER", "bracketed")
        numbers = [self.evaluator.amount(part, percent=percent) for part in parts]
        for part, number in zip(parts, numbers, strict=True):
            if abs(number) >= 10**MAX_CLAUSE_DIGITS:
                message = f"a number in a command may have {MAX_CLAUSE_DIGITS} digits"
                raise VsopError(message, "", self.evaluator.statement.place(part))
        return numbers

    def counts(self) -> list[int]:
        """Integers from 0 up."""
        numbers = self.numbers()
        for part, number in zip(self.parts, numbers, strict=True):
            if number < 0 or number != int(number):
                error = self.error(part)
                error.hint = "give a whole number, 0 or more"
                raise error
        return [int(number) for number in numbers]

    def expression(self) -> Tree:
        """The tree of an expression."""
        if not self.parts or self.parts[0].type == "STRING":
            raise self.error(self.parts[0] if self.parts else None)
        self._refuse_misspelt_clause()
        node: Tree = self.single(self.parts)
        return node

    def _refuse_misspelt_clause(self) -> None:
        # Otherwise `recommend D form F` would be the product of D, a new symbol and F.
        tokens = self.evaluator.statement.tokens[self.node.first : self.node.last + 1]
        for place, token in enumerate(tokens):
            if token.kind != "NAMES":
                continue
            following = tokens[place + 1].kind if place + 1 < len(tokens) else ""
            words = [*re.finditer(r"\w+", token.text)]
            for number, found in enumerate(words):
                word = found[0]
                if word in self.workspace.universe:
                    continue
                due = "NAMES" if number + 1 < len(words) else following
                inner = (place or number) and due in ("NAMES", "QUOTED", "BRACE_OPEN")
                if due in ("INTEGER", "REGISTER", "STRING") or (
                    inner and nearest(word, self.command.clauses, SLIP)
                ):
                    hint = suggestion(word, self.command.clauses)
                    if word in COMMANDS and COMMANDS[word].has_value:
                        hint = f"store its value first: D = {word} ..."
                    raise VsopError(
                        f"{self.command.name} has no clause {word}",
                        hint or f"usage: {self.command.usage()}",
                        token.line.place(token.column + found.start(), len(word)),
                    )

    def value(self) -> Value:
        """The value of an expression."""
        return self.evaluator.value(self.expression())

    def record(self) -> Value:
        """The value of an expression for item sets. A new item gets a note."""
        universe = self.workspace.universe
        row = re.fullmatch(r"row\s+(?:\d+|[A-Z]\w*)", self.source)
        if row and "row" not in universe:
            return self.workspace.row(self.evaluator.integer(self.parts[0].children[-1]))
        known = len(universe)
        value = self.value()
        if value.is_constant() and abs(int(value)) > 1:
            raise VsopError(
                f"{self.source} is the number {value}, not a set of items",
                "items that are named by numbers go in braces, as in {50, 9}",
            )
        for name in universe.names[known + 1 :][:5]:
            near = self.workspace.range_hint(name) or suggestion(
                quote(name), map(quote, universe.names[1 : known + 1])
            )
            self.workspace.output.note(f"{quote(name)} is a new item{near and ': '}{near}")
        self.evaluator.new_names.clear()
        return value

    def names(self) -> list[str]:
        """The declared symbols of an expression, as written, and those of columns in quotes."""
        if not self.parts:
            raise self.error()
        self._refuse_misspelt_clause()
        names: list[str] = []
        for part in self.parts:
            with self.evaluator.at(part):
                if part.type == "STRING":
                    names += self.workspace.column_items(self.evaluator.text(part)[1:-1])
                else:
                    names += self.evaluator.mentioned(part)
        return list(dict.fromkeys(names))


def _flag(argument: Argument) -> bool:
    if argument.parts:
        raise argument.error(argument.parts[0])
    return True


def _user(argument: Argument) -> str:
    part = argument.single(argument.each(*_LITERALS, "bracketed"))
    if part.type in ("AMOUNT_REGISTER", "bracketed"):
        return str(argument.numbers()[0])
    return argument.words()[0]


def _share(argument: Argument) -> int | Decimal | Fraction:
    share: int | Decimal | Fraction = argument.single(argument.numbers(percent=True))
    return share


def choice_kind(*choices: str, many: bool = False) -> Kind:
    """One of some words, in any letter case; or, with `many`, a list of them."""

    def read(argument: Argument) -> Any:
        words = [word.lower() for word in argument.words()]
        for part, word in zip(argument.parts, words, strict=True):
            if word not in choices:
                raise argument.error(part)
        return words if many else argument.single(words)

    return Kind("|".join(choices) + " ..." * many, read, choices=choices)


FLAG = Kind("", _flag)
VALUE = Kind("F", Argument.value, literal=False)
RECORD = Kind("D", Argument.record, literal=False)
ITEMS = Kind("ITEMS", Argument.names, literal=False)
SYNTAX = Kind("EXPRESSION", lambda argument: argument, literal=False)
COUNT = Kind("N", lambda argument: argument.single(argument.counts()))
COUNTS = Kind("N ...", Argument.counts)
NUMBER = Kind("X", lambda argument: argument.single(argument.numbers()))  # int or Decimal
SHARE = Kind("S", _share)  # the same, or a percentage as a Fraction
WORD = Kind("NAME", lambda argument: argument.single(argument.words()))
USER = Kind("USER", _user)
TEXT = text_kind("TEXT")
COLUMN = text_kind("COLUMN")
COLUMNS = Kind('"COLUMN" ...', Argument.texts)
FILE = Kind('"FILE"', lambda argument: argument.workspace.find(NEW_FILE.read(argument)))
