"""What commands take: the kinds of argument."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any

from vsop.algebra.names import integer_text, printable, quote
from vsop.algebra.value import Value
from vsop.errors import VsopError, suggestion
from vsop.language.registry import NEW_FILE, Clause, Command, Kind, text_kind
from vsop.language.run.expressions import Evaluator
from vsop.language.run.namer import NewName
from vsop.language.run.typos import misspelt, refuse_misspelt_clause
from vsop.language.syntax.tree import Tree
from vsop.limits import MAX_CLAUSE_DIGITS
from vsop.workspace.workspace import Workspace

if TYPE_CHECKING:
    from decimal import Decimal
    from fractions import Fraction


_COMPUTED = ("AMOUNT_REGISTER", "element", "bracketed")
_AMOUNTS = ("NUMBER", *_COMPUTED)
_LITERALS = ("STRING", "WORD", "NUMBER", "AMOUNT_REGISTER", "RANGE", "COMPARISON")


class Keyword(Enum):
    """A word that stands in place of an argument."""

    ALL = "all"


ALL = Keyword.ALL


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
        if (
            part.type == "WORD"
            and re.match(r"[-+*/%]+(?:$|\w)|[A-Z]\w*[-+*/%.(]", typed)
            and wanted[0] != '"'
        ):
            hint = "to compute a number here, put it in brackets, as in (N + 1)"
        elif part.type == "WORD":
            words = [*self.command.clauses, *self.clause.kind.choices]
            quoted = f'put it in double quotes: "{typed}"' if wanted[0] == '"' else ""
            hint = (
                suggestion(misspelt(typed, words) or typed, words)
                or (quoted if part is self.parts[0] else "")
                or hint
            )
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
        return [self._unquoted(part) for part in self.each(*_LITERALS)]

    def numbers(self, *, percent: bool = False) -> list[Any]:
        """Integers and `Decimal`s; and, if allowed, percentages as `Fraction`s."""
        return [self.number(part, percent=percent) for part in self.each(*_AMOUNTS)]

    def number(self, part: Tree, *, percent: bool = False) -> Any:
        """One part as a number."""
        if part.type not in _AMOUNTS:
            raise self.error(part)
        number = self.evaluator.amount(part, percent=percent)
        if abs(number) >= 10**MAX_CLAUSE_DIGITS:
            message = f"a number in a command may have {MAX_CLAUSE_DIGITS} digits"
            raise VsopError(message, "", self.evaluator.statement.place(part))
        return number

    def counts(self) -> list[int]:
        """Integers from 0 up."""
        return [self._count(part) for part in self.each(*_AMOUNTS)]

    def _count(self, part: Tree) -> int:
        number = self.number(part)
        if number < 0 or number != int(number):
            error = self.error(part)
            error.hint = "give a whole number, 0 or more"
            raise error
        return int(number)

    def span(self) -> tuple[int, int | None]:
        """The least and the most of `2..3`; `3` and `..3` start at 0, and `2..` has no end."""
        match [part.type == "RANGE" for part in self.each(*_AMOUNTS, "RANGE")]:
            case [False] | [True, False]:
                return 0, self._count(self.parts[-1])
            case [False, True]:
                return self._count(self.parts[0]), None
            case [False, True, False]:
                least, most = map(self._count, self.parts[::2])
                if least > most:
                    raise VsopError(f"{least}..{most} is empty", "the lesser number comes first")
                return least, most
        raise self.error(self.parts[-1])

    def label(self, part: Tree) -> str:
        """One part as text: in double quotes, a bare word, or a number as typed or computed."""
        if part.type in _COMPUTED:
            return integer_text(self.number(part))
        if part.type not in ("STRING", "NUMBER", "WORD"):
            raise self.error(part)
        return self._unquoted(part)

    def _unquoted(self, part: Tree) -> str:
        text = self.evaluator.text(part)
        return text[1:-1] if part.type == "STRING" else text

    def labels(self) -> list[str]:
        """Texts in double quotes, and numbers as text."""
        return [self.label(part) for part in self.each("STRING", *_AMOUNTS)]

    def conditions(self) -> list[tuple[str, str]]:
        """Labels, each with the comparison before it: `"a" >= 8` is `[("", "a"), (">=", "8")]`."""
        conditions = []
        relation = ""
        for part in self.each("STRING", "WORD", "COMPARISON", *_AMOUNTS):
            text = self.evaluator.text(part)
            if part.type == "COMPARISON" and not relation and part is not self.parts[-1]:
                relation = text
            elif part.type == "WORD" and not (relation and text[0].isdigit()):  # as a date does
                raise self.error(part)
            else:
                conditions.append((relation, self.label(part)))
                relation = ""
        return conditions

    def named_numbers(self) -> dict[str, Any]:
        """Texts in double quotes, each with the number after it."""
        names, numbers = self.each("STRING", *_AMOUNTS)[::2], self.parts[1::2]
        named = {}
        for place, name in enumerate(names):
            if name.type != "STRING" or place == len(numbers):
                raise self.error(name if name.type != "STRING" else None)
            if (text := self.label(name)) in named:
                raise VsopError(
                    f'"{text}" is given twice', "", self.evaluator.statement.place(name)
                )
            named[text] = self.number(numbers[place])
        return named

    def expression(self) -> Tree:
        """The tree of an expression."""
        if not self.parts or self.parts[0].type == "STRING":
            raise self.error(self.parts[0] if self.parts else None)
        self._check_expressions()
        node: Tree = self.single(self.parts)
        return node

    def _check_expressions(self) -> None:
        if stray := next((part for part in self.parts if part.type == "RANGE"), None):
            raise self.error(stray)
        refuse_misspelt_clause(self.evaluator, self.command, self.node)

    def value(self) -> Value:
        """The value of an expression."""
        return self.evaluator.value_where(NewName.CHECKED, self.expression())

    def values(self) -> list[tuple[str, Value]]:
        """The values of expressions between commas, each with its source."""
        if not self.parts:
            raise self.error()
        self._check_expressions()
        parts = [part for part in self.parts if part.type != "COMMA"]
        if text := next((part for part in parts if part.type == "STRING"), None):
            raise self.error(text)
        source, value = self.evaluator.statement.text, self.evaluator.value_where
        return [(source(part), value(NewName.CHECKED, part)) for part in parts]

    def record(self) -> Value:
        """The value of an expression for item sets. A new item gets a note."""
        evaluator, universe = self.evaluator, self.workspace.universe
        if self.source == "all":
            raise VsopError(f"{self.command.name} takes one record", "as an item, write 'all'")
        known, noted = len(universe), len(evaluator.new_names)
        value = evaluator.value_where(NewName.IN_RECORD, self.expression())
        if value.is_constant() and abs(int(value)) > 1:
            raise VsopError(
                f"{self.source} is the number {value}, not a set of items",
                "write row 7 for a row, and {50, 9} for items that are named by numbers",
            )
        new = universe.names[known + 1 :]
        if new and self.workspace.data is not None and set(value.support()) <= set(new):
            hint = (
                'a loaded record is written row 7 or row "id"; new items are declared with symbol'
            )
            raise VsopError(f"{printable(self.source)} has no item that is known", hint)
        for name in new[:5]:
            near = suggestion(quote(name), map(quote, universe.names[1 : known + 1]))
            self.workspace.output.note(f"{quote(name)} is a new item{near and ': '}{near}")
        del evaluator.new_names[noted:]
        return value

    def names(self) -> list[str]:
        """The declared symbols of an expression, as written, and those of columns in quotes."""
        if not self.parts:
            raise self.error()
        self._check_expressions()
        names: list[str] = []
        for part in self.parts:
            with self.evaluator.at(part):
                if part.type == "STRING":
                    names += self.workspace.column_items(self.evaluator.text(part)[1:-1])
                elif part.type != "COMMA":
                    names += self.evaluator.mentioned(part)
        return list(dict.fromkeys(names))


def _flag(argument: Argument) -> bool:
    if argument.parts:
        raise argument.error(argument.parts[0])
    return True


def _user(argument: Argument) -> str:
    return argument.label(argument.single(argument.each("STRING", "WORD", *_AMOUNTS)))


def _row_key(argument: Argument) -> Any:
    return argument.evaluator.row_key(argument.single(argument.each("STRING", *_AMOUNTS)))


def or_all(kind: Kind) -> Kind:
    """That kind, or the bare word `all`, which gives `ALL`."""

    def read(argument: Argument) -> Any:
        first, *others = argument.source.split() or [""]
        if (first.lower() == "all" and kind.literal) or first == "all":
            if others:
                hint = suggestion(others[0], argument.command.clauses)
                message = f"{argument.command.name} has no clause {printable(others[0])}"
                raise VsopError(message, hint or "as the name of an item, write 'all'")
            return ALL
        return kind.read(argument)

    return Kind(kind.placeholder, read, literal=kind.literal, choices=(*kind.choices, "all"))


def _share(argument: Argument) -> int | Decimal | Fraction:
    share: int | Decimal | Fraction = argument.single(argument.numbers(percent=True))
    return share


def choice_kind(*choices: str, many: bool = False) -> Kind:
    """One of some words, in any letter case; or, with `many`, a list of them.

    The choice `sum(W)` gives the value in its brackets.
    """

    def read(argument: Argument) -> Any:
        if argument.parts and argument.parts[0].type == "measure":
            return argument.evaluator.known_value(argument.single(argument.parts).children[2])
        words = [word.lower() for word in argument.words()]
        for part, word in zip(argument.parts, words, strict=True):
            if word not in choices:
                raise argument.error(part)
        return words if many else argument.single(words)

    return Kind("|".join(choices) + " ..." * many, read, choices=choices)


FLAG = Kind("", _flag)
VALUE = Kind("F", Argument.value, literal=False)
VALUES = Kind("F, ...", Argument.values, literal=False)
RECORD = Kind("D", Argument.record, literal=False)
ITEMS = Kind("ITEMS", Argument.names, literal=False)
SYNTAX = Kind("EXPRESSION", lambda argument: argument, literal=False)
COUNT = Kind("N", lambda argument: argument.single(argument.counts()))
COUNTS = Kind("N ...", Argument.counts)
SPAN = Kind("N..N", Argument.span)
ROW = Kind("N", _row_key)  # a number, or an id in double quotes
NUMBER = Kind("X", lambda argument: argument.single(argument.numbers()))  # int or Decimal
SHARE = Kind("S", _share)  # the same, or a percentage as a Fraction
WORD = Kind("NAME", lambda argument: argument.single(argument.words()))
USER = Kind("USER", _user)
VERTEX = Kind("VERTEX", lambda argument: argument.single(argument.labels()))
VERTICES = Kind("VERTEX ...", Argument.labels)
COLUMN_NUMBERS = Kind('"COLUMN" X ...', Argument.named_numbers)
TEXT = text_kind("TEXT")
COLUMN = text_kind("COLUMN")
COLUMNS = Kind('"COLUMN" ...', Argument.texts)
FILE = Kind('"FILE"', lambda argument: argument.workspace.find(NEW_FILE.read(argument)))
