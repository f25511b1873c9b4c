"""Evaluates the expressions of one statement."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from vsop.algebra.names import integer_text, read_integer, unquote
from vsop.algebra.value import Relation, Value
from vsop.errors import VsopError, suggestion
from vsop.language.registry import COMMANDS, FUNCTIONS, MEASURES, METHODS
from vsop.language.syntax.tree import Statement, Tree
from vsop.limits import MAX_SYMBOLS, MAX_WEIGHT_BITS
from vsop.workspace.workspace import Workspace

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "@": operator.matmul,
    "|": operator.or_,
    "&": operator.and_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NAMES = ("NAMES", "QUOTED", "indexed")

# How `F >= 2` is taken, which in VSOP compares only the empty term with 2.
REFUSED, NOTED, WHOLE = "refused", "noted", "whole values"


class Evaluator:
    """Has a method for each rule of the grammar that gives a value.

    Attributes:
        comparisons: `REFUSED`, `NOTED` or `WHOLE`.
        new_names: The symbols that expressions have declared on the spot.
    """

    def __init__(self, workspace: Workspace, statement: Statement) -> None:
        self.workspace = workspace
        self.universe = workspace.universe
        self.statement = statement
        self.texts = statement.texts
        self.comparisons = REFUSED
        self.new_names: list[str] = []
        self._must_be_known = False

    def text(self, node: Tree) -> str:
        """The text of a node's first token."""
        return self.texts[node.first]

    @contextmanager
    def at(self, node: Tree) -> Iterator[None]:
        """Errors inside that have no place yet point at `node`."""
        try:
            yield
        except VsopError as error:
            error.place = error.place or self.statement.place(node)
            raise

    def value(self, node: Tree) -> Value:
        """The value of an expression."""
        try:
            return _RULES[node.type](self, node)
        except VsopError as error:
            error.place = error.place or self.statement.place(node)
            raise

    def integer(self, node: Tree) -> int:
        """The value of an expression that must be a constant."""
        value = self.value(node)
        with self.at(node):
            return int(value)

    def amount(self, node: Tree, *, percent: bool = False) -> Any:
        """An integer or a `Decimal`; or, if allowed, a percentage as a `Fraction`."""
        if node.type != "NUMBER":
            return self.integer(node)
        text = self.text(node)
        with self.at(node):
            if text.lstrip("-").isdigit() or text.lstrip("-")[1:2] in ("x", "X", "b", "B"):
                return _literal(text.lstrip("-")) * (-1 if text[0] == "-" else 1)
            from fractions import Fraction

            from vsop.algebra.decimals import exact_decimal

            if not text.endswith("%"):
                return exact_decimal(text)
            if not percent:
                raise VsopError("a percentage has no meaning here")
            return Fraction(exact_decimal(text[:-1])) / 100

    def spelt(self, node: Tree) -> list[str]:
        """The names that a run, a quoted name, an indexed name or a number in braces spells."""
        text = self.texts[node.first]
        if node.type == "QUOTED":
            if not text.isascii() and any("\udc80" <= letter <= "\udcff" for letter in text):
                from vsop.language.syntax.slips import not_utf8

                raise not_utf8(self.statement.place(node))
            return [unquote(text)]
        if node.type == "indexed":
            return [text + "_".join(integer_text(self.integer(i)) for i in node.children[2::2])]
        names = text.split()
        if len(names) > MAX_SYMBOLS:
            raise VsopError(f"this is past the limit of {MAX_SYMBOLS:,} symbols")
        return names

    def names(self, node: Tree) -> list[str]:
        """Like `spelt`, declaring the names that are new."""
        names = self.spelt(node)
        known = self.universe.numbers
        for name in names:
            if name not in known:
                with self.at(node):
                    if self._must_be_known:
                        raise self.workspace.unknown_item(name)
                    self.workspace.declare(name, bare=node.type == "NAMES")
                self.new_names.append(name)
        return names

    def mentioned(self, node: Tree) -> list[str]:
        """The symbols of an expression, all declared already: as written, where it only lists them.

        Listing is not evaluating: the product of two symbols of one exclusive group is zero.
        """
        self._must_be_known = True
        try:
            if node.type in _NAMES:
                return self.names(node)
            if node.type == "item_set":
                return self._items(node)
            signs = {self.text(sign) for sign in node.children[1::2]}
            if node.type == "product" or (node.type == "sum" and signs <= {"+", "|"}):
                parts = node.children if node.type == "product" else node.children[::2]
                return [name for part in parts for name in self.mentioned(part)]
            if node.type == "bracketed":
                return self.mentioned(node.children[1])
            if node.type == "INTEGER":
                hint = f"an item that is named by a number goes in braces: {{{self.text(node)}}}"
                raise VsopError("a number is no item", hint, self.statement.place(node))
            return list(self.value(node).support())
        finally:
            self._must_be_known = False

    def _term(self, node: Tree) -> Value:
        return self.universe.term(self.names(node))

    def _integer(self, node: Tree) -> Value:
        return self.universe.term((), _literal(self.text(node)))

    def _register(self, node: Tree) -> Value:
        name = self.texts[node.first]
        registers = self.workspace.registers
        if name in registers:
            return registers[name]
        if name == "_":
            raise VsopError("there is no last result yet")
        hint = suggestion(name, [*registers, *FUNCTIONS])
        if name in self.universe or not hint:
            hint = f"set it first with {name} = ..., or quote it as an item: '{name}'"
        if name.lower() in COMMANDS or name.lower() in ("print", "symbol"):
            hint = f"commands are in lower case: {name.lower()}"
        raise VsopError(f"there is no register {name}", hint)

    def _bracketed(self, node: Tree) -> Value:
        return self.value(node.children[1])

    def _items(self, braces: Tree) -> list[str]:
        names: list[str] = []
        for part in braces.children:
            if part.type == "BRACE_CLOSE":
                break
            if part.type in (*_NAMES, "INTEGER"):
                if part.type == "NAMES" and len(words := self.spelt(part)) > 1:
                    hint = f"write {', '.join(words)}; or '{' '.join(words)}' for one item"
                    raise VsopError("items in braces need commas", hint, self.statement.place(part))
                names += self.names(part)
        return names

    def _item_set(self, node: Tree) -> Value:
        return self.universe.term(self._items(node))

    def _no_terms(self, node: Tree) -> Value:
        return self.universe.value(0)

    def _family(self, node: Tree) -> Value:
        terms = []
        for member in node.children[1::2]:
            names = self._items(member)
            weighted = member.children[-2].type == "COLON"
            terms.append(
                self.universe.term(names, self.integer(member.children[-1]) if weighted else 1)
            )
        return self.universe.sum(terms)

    def _function(self, node: Tree) -> Value:
        literals = [
            self.text(part)[1:-1] if part.type == "STRING" else _literal(self.text(part))
            for part in node.children[2:-1]
        ]
        return cast(Value, FUNCTIONS[self.text(node)].run(self.workspace, *literals))

    def _methods(self, node: Tree) -> Value:
        value = self.value(node.children[0])
        for position, part in enumerate(node.children):
            if part.type in ("METHOD", "METHOD_CALL"):
                argument = (
                    [self.value(node.children[position + 2])] if part.type != "METHOD" else []
                )
                with self.at(part):
                    value = self.call(self.text(part)[1:], value, *argument)
        return value

    def call(self, name: str, value: Value, *argument: Value) -> Value:
        """Applies a method."""
        method = METHODS[name]
        given = [self._number_for(name, *argument)] if method.parameter == "k" else argument
        return self.universe.value(method.run(value, *given))

    def _number_for(self, method: str, argument: Value) -> int:
        """VSOP's methods take the empty term's weight of any value; the others need a number."""
        number = argument[()]
        if not argument.is_constant():
            message = f".{method} takes a number, not {argument}"
            if self.comparisons != NOTED or not method.startswith(("Terms", "PermitSym")):
                raise VsopError(message, "a register starts with a capital letter, as in K = 2")
            self.workspace.output.note(f"{message}; it counts as {integer_text(number)}")
        return number

    def _product(self, node: Tree) -> Value:
        return self._multiplied(node.children)

    def _multiplied(self, parts: list[Tree]) -> Value:
        # Names and numbers make one term, with no multiplication.
        names: list[str] = []
        weight = 1
        factors = []
        for part in parts:
            if part.type in _NAMES:
                names += self.names(part)
            elif part.type == "INTEGER" and weight == 1:
                weight = _literal(self.text(part))
            else:
                factors.append(self.value(part))
        if names or weight != 1 or len(factors) < 2:
            factors.insert(0, self.universe.term(names, weight))
        return self.universe.product(factors) if len(factors) > 1 else factors[0]

    def _prefixed(self, node: Tree) -> Value:
        value = self.value(node.children[1])
        return -value if self.text(node) == "-" else value

    def _operations(self, node: Tree) -> Value:
        """Operators of one level, left to right; a run of sums or remainders goes in one call."""
        parts = node.children
        if node.type == "signed" and set(map(self.text, parts[1::2])) == {"*"}:
            return self._multiplied(parts[::2])
        result = self.value(parts[0])
        if len(parts) == 3 and (sign := self.texts[parts[1].first]) not in "/%":
            return cast(Value, OPERATORS[sign](result, self.value(parts[2])))
        position = 1
        while position < len(parts):
            sign = self.texts[parts[position].first]
            family = ("+", "-") if sign in "+-" else ("%",) if sign == "%" else ()
            end = position + 2
            while end < len(parts) and self.text(parts[end]) in family:
                end += 2
            operands = [self.value(part) for part in parts[position + 1 : end : 2]]
            if sign in "/%" and not all(operands):
                zero = parts[position + 1 + 2 * [*map(bool, operands)].index(False)]
                raise VsopError("division by zero", "", self.statement.place(zero))
            if len(operands) == 1:
                result = OPERATORS[sign](result, operands[0])
            elif sign == "%":
                result = result.remainder(*operands)
            else:
                signed = [*zip(map(self.text, parts[position:end:2]), operands, strict=True)]
                result = self.universe.sum([result, *(f for s, f in signed if s == "+")])
                result -= self.universe.sum(f for s, f in signed if s == "-")
            position = end
        return result

    def _comparison(self, node: Tree) -> Value:
        left = self.value(node.children[0])
        for sign, part in zip(node.children[1::2], node.children[2::2], strict=True):
            right = self.value(part)
            with self.at(sign):
                left = self._compare(left, cast(Relation, self.text(sign)), right)
        return left

    def _compare(self, left: Value, relation: Relation, right: Value) -> Value:
        constants = [side for side in (left, right) if side.is_constant()]
        if self.comparisons == WHOLE:
            if relation in ("==", "!="):
                return self.universe.value(OPERATORS[relation](left, right))
            if len(constants) < 2:
                hint = "compare a measure, such as F.Count or F.MaxVal"
                raise VsopError(f"in if and assert, {relation} needs two numbers", hint)
            return self.universe.value(OPERATORS[relation](int(left), int(right)))
        if len(constants) == 1 and constants[0]:
            mirrored = relation.translate({ord("<"): ">", ord(">"): "<"})
            written = f"{relation if constants[0] is right else mirrored} {constants[0]}"
            message = f"{relation} compares only the empty term with {constants[0]}"
            hint = f"to keep terms by their weight, write F where weight {written}"
            if self.comparisons == REFUSED:
                raise VsopError(message, hint)
            self.workspace.output.note(f"{message}; {hint}")
        return left.compare(relation, right)

    def _choose(self, node: Tree) -> Value:
        condition, present, absent = [self.value(part) for part in node.children[::2]]
        return condition.select(present, absent)

    def _where(self, node: Tree) -> Value:
        value = self.value(node.children[0])
        for condition in node.children[2::2]:
            measure, sign, part = condition.children
            relation, bound = cast(Relation, self.text(sign)), self.amount(part)
            summed = [self.known_value(inner) for inner in measure.children[2:3]]
            with self.at(condition):
                value = MEASURES[self.text(measure)].run(value, relation, bound, *summed)
        return value

    def known_value(self, node: Tree) -> Value:
        """The value of an expression in which an unknown name is an error."""
        outer, self._must_be_known = self._must_be_known, True
        try:
            return self.value(node)
        finally:
            self._must_be_known = outer

    def _row(self, node: Tree) -> Value:
        return self.workspace.row(self.row_key(node.children[1]))

    def row_key(self, node: Tree) -> Any:
        """A row's number, or its id."""
        if node.type == "STRING":
            return self.text(node)[1:-1]
        if not isinstance(number := self.amount(node), int):
            raise VsopError("a row's number is whole", "", self.statement.place(node))
        return number


def _literal(digits: str) -> int:
    if len(digits) > (MAX_WEIGHT_BITS // 3 if digits.isdigit() else MAX_WEIGHT_BITS + 2):
        raise VsopError(f"this number is past the limit of {MAX_WEIGHT_BITS:,} bits")
    return read_integer(digits)


_RULES: dict[str, Callable[[Evaluator, Tree], Value]] = {
    **dict.fromkeys(_NAMES, Evaluator._term),
    **dict.fromkeys(("REGISTER", "AMOUNT_REGISTER"), Evaluator._register),
    **dict.fromkeys(("sum", "meet", "signed"), Evaluator._operations),
    "INTEGER": Evaluator._integer,
    "bracketed": Evaluator._bracketed,
    "item_set": Evaluator._item_set,
    "no_terms": Evaluator._no_terms,
    "family": Evaluator._family,
    "function": Evaluator._function,
    "methods": Evaluator._methods,
    "product": Evaluator._product,
    "prefixed": Evaluator._prefixed,
    "comparison": Evaluator._comparison,
    "row": Evaluator._row,
    "choose": Evaluator._choose,
    "where": Evaluator._where,
}
