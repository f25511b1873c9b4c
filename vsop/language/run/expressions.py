"""Evaluates the expressions of one statement."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, cast

from vsop.algebra.names import integer_text, quote, read_integer
from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.language.registry import FUNCTIONS, MEASURES, METHODS
from vsop.language.run.arithmetic import Arithmetic
from vsop.language.run.namer import NAME_TYPES, NewName
from vsop.language.run.scope import Result
from vsop.language.syntax.scanner import sum_words
from vsop.language.syntax.tree import Tree
from vsop.limits import MAX_WEIGHT_BITS

_VSOP_METHODS = ("Terms", "PermitSym", "FreqPat")  # how those start that take a number


@cache
def _sum_builder() -> Callable[..., int]:
    from vsop.kernel.codecs.plain_sums import written_sum

    return written_sum


class Evaluator(Arithmetic):
    """Has a method for each rule of the grammar that gives a value."""

    def amount(self, node: Tree, *, percent: bool = False) -> Any:
        """An integer or a `Decimal`; or, if allowed, a percentage as a `Fraction`."""
        if node.type != "NUMBER":
            return self.integer(node)
        text = self.text(node)
        with self.at(node):
            if text.lstrip("-").isdigit() or text.lstrip("-")[1:2] in ("x", "X", "b", "B"):
                return self._literal(text.lstrip("-")) * (-1 if text[0] == "-" else 1)
            from fractions import Fraction

            from vsop.algebra.decimals import exact_decimal

            if not text.endswith("%"):
                return exact_decimal(text)
            if not percent:
                raise VsopError("a percentage has no meaning here")
            return Fraction(exact_decimal(text[:-1])) / 100

    def register_name(self, node: Tree) -> str:
        """Such as `F`, or `R[1, 2]` with its indexes worked out."""
        name = self.texts[node.first]
        if node.type != "element":
            return name
        return f"{name}[{', '.join([self._index(part) for part in node.children[2::2]])}]"

    def _index(self, node: Tree) -> str:
        outer, self.new_name = self.new_name, NewName.REFUSED
        try:
            index = self.result(node)
        finally:
            self.new_name = outer
        if isinstance(index, int) or index.is_constant():
            return integer_text(int(index))
        if index.count() != 1 or index.total_val() != 1:
            message = f"an index is a number or one term, not {index}"
            raise VsopError(message, "", self.statement.place(node))
        return " ".join(map(quote, sorted(index.support())))  # whatever the symbols' order

    # Atoms

    def _term(self, node: Tree) -> Value:
        return self.universe.term(self.names(node))

    def _written_sum(self, node: Tree) -> Value:
        universe, words = self.universe, sum_words(self.texts[node.first])
        written_sum = _sum_builder()
        try:
            root = universe.manager.apply(written_sum, words, universe.numbers)
        except KeyError:
            for word in words:
                if word[0].islower() and word not in universe:
                    self.new_symbol(word, node)
            root = universe.manager.apply(written_sum, words, universe.numbers)
        return Value(universe, root)

    def _integer(self, node: Tree) -> int:
        text = self.texts[node.first]
        return int(text) if len(text) < 3 else self._literal(text)

    def _literal(self, digits: str) -> int:
        if len(digits) > (MAX_WEIGHT_BITS // 3 if digits.isdigit() else MAX_WEIGHT_BITS + 2):
            raise VsopError(f"this number is past the limit of {MAX_WEIGHT_BITS:,} bits")
        return self._weight(read_integer(digits))

    def _register(self, node: Tree) -> Result:
        return self.read(self.texts[node.first])

    def _element(self, node: Tree) -> Result:
        return self.read(self.register_name(node))

    def _bracketed(self, node: Tree) -> Result:
        return self.result(node.children[1])

    def _item_set(self, node: Tree) -> Value:
        return self.universe.term(self.items(node))

    def _family(self, node: Tree) -> Value:
        terms = []
        for member in node.children[1::2]:
            names = self.items(member)
            weight = self.integer(member.children[-1]) if member.children[-2].type == "COLON" else 1
            terms.append(self.universe.term(names, weight))
        return self.universe.sum(terms)

    def _function(self, node: Tree) -> Value:
        literals = [
            self.text(part)[1:-1] if part.type == "STRING" else self._integer(part)
            for part in node.children[2:-1]
        ]
        return cast(Value, FUNCTIONS[self.text(node)].run(self.workspace, *literals))

    def _row(self, node: Tree) -> Value:
        return self.workspace.row(self.row_key(node.children[1]))

    def row_key(self, node: Tree) -> int | str:
        """A row's number, or its id."""
        if node.type == "STRING":
            return self.text(node)[1:-1]
        if not isinstance(number := self.amount(node), int):
            raise VsopError("a row's number is whole", "", self.statement.place(node))
        return number

    # Methods and filters

    def _methods(self, node: Tree) -> Result:
        parts = node.children
        result = self.result(parts[0])
        for position, part in enumerate(parts):
            if part.type not in ("METHOD", "METHOD_CALL"):
                continue
            method = METHODS[self.texts[part.first][1:]]
            try:
                arguments: list[Result] = [self.universe.value(result)]
                if method.parameter == "k":
                    arguments.append(self._number_for(method.name, parts[position + 2]))
                elif method.parameter:
                    arguments.append(self.value_where(NewName.CHECKED, parts[position + 2]))
                result = method.run(*arguments)
            except VsopError as error:
                error.place = error.place or self.statement.place(part)
                raise
        return result

    def _number_for(self, method: str, node: Tree) -> int:
        """VSOP's methods take the empty term's weight of any value; the others need a number."""
        known = len(self.new_names)
        argument = self.result(node)
        if isinstance(argument, int) or argument.is_constant():
            return int(argument)
        number = argument[()]
        message = f".{method} takes a number, not {argument}"
        deliberate = number and len(self.new_names) == known
        if not (method.startswith(_VSOP_METHODS) and (self.classic or deliberate)):
            raise VsopError(message, "a register starts with a capital letter, as in K = 2")
        self.note(f"{message}; it counts as {integer_text(number)}")
        return number

    def _where(self, node: Tree) -> Value:
        value = self.value(node.children[0])
        for condition in node.children[2::2]:
            measure, sign, part = condition.children
            summed = [self.known_value(inner) for inner in measure.children[2:3]]
            relation, bound = self.text(sign), self.amount(part)
            with self.at(condition):
                value = MEASURES[self.text(measure)].run(value, relation, bound, *summed)
        return value

    EXPRESSIONS: ClassVar = {
        **Arithmetic.EXPRESSIONS,
        **dict.fromkeys(NAME_TYPES, _term),
        **dict.fromkeys(("REGISTER", "AMOUNT_REGISTER"), _register),
        "INTEGER": _integer,
        "SUM": _written_sum,
        "element": _element,
        "bracketed": _bracketed,
        "item_set": _item_set,
        "no_terms": lambda self, node: 0,
        "family": _family,
        "function": _function,
        "row": _row,
        "methods": _methods,
        "where": _where,
    }
