"""The part of evaluation that carries out operators, comparisons and conditions."""

from collections.abc import Callable
from typing import Any, ClassVar, cast

from vsop.algebra.value import Relation, Value
from vsop.errors import VsopError
from vsop.language.run.namer import NAME_TYPES, Namer, NewName
from vsop.language.run.operators import ON_INTEGERS, OPERATORS
from vsop.language.run.scope import Result
from vsop.language.syntax.tree import Tree
from vsop.limits import MAX_WEIGHT_BITS

# How `F >= 2` is taken, which in VSOP compares only the empty term with 2. `NUMERIC` refuses
# it too, and compares two numbers as a condition does; a function always does the latter.
REFUSED, NOTED, NUMERIC, WHOLE = "refused", "noted", "numeric", "whole values"


class Arithmetic(Namer):
    """Finds the method for a node in `EXPRESSIONS`, to which its subclasses add the operands.

    Attributes:
        comparisons: `REFUSED`, `NOTED`, `NUMERIC` or `WHOLE`.
    """

    comparisons = REFUSED
    _compared_numbers = False  # the last comparison was of two constants

    def result(self, node: Tree) -> Result:
        """The value of an expression, which for a constant may be an integer."""
        try:
            return self.EXPRESSIONS[node.type](self, node)
        except VsopError as error:
            error.place = error.place or self.statement.place(node)
            raise

    def value(self, node: Tree) -> Value:
        """The value of an expression."""
        result = self.result(node)
        return self.universe.term((), result) if isinstance(result, int) else result

    def integer(self, node: Tree) -> int:
        """The value of an expression that must be a constant."""
        result = self.result(node)
        if isinstance(result, int):
            return result
        with self.at(node):
            return int(result)

    # Arithmetic

    def _weight(self, number: int) -> int:
        """The number, if the store would take it."""
        if number.bit_length() > MAX_WEIGHT_BITS:
            self.universe.term((), number)
        return number

    def _product(self, node: Tree) -> Result:
        return self._multiplied(node.children)

    def _multiplied(self, parts: list[Tree]) -> Result:
        # Names and numbers make one term, with no multiplication.
        names: list[str] = []
        weight = 1
        factors = []
        for part in parts:
            if part.type in NAME_TYPES:
                names += self.names(part)
            elif isinstance(factor := self.result(part), int):
                weight = self._weight(weight * factor)
            else:
                factors.append(factor)
        if not factors:
            return self.universe.term(names, weight) if names else weight
        if names or weight != 1:
            factors.insert(0, self.universe.term(names, weight))
        return self.universe.product(factors) if len(factors) > 1 else factors[0]

    def _power(self, node: Tree) -> Value:
        return self.value(node.children[0]) ** self.integer(node.children[2])

    def _prefixed(self, node: Tree) -> Result:
        result = self.result(node.children[1])
        return -result if self.texts[node.first] == "-" else result

    def _operations(self, node: Tree) -> Result:
        """Operators of one level, left to right; a run of sums or remainders goes in one call."""
        parts, texts = node.children, self.texts
        if len(parts) == 3:
            return self._operate(self.result(parts[0]), parts[1], self.result(parts[2]), parts[2])
        signs = [texts[part.first] for part in parts[1::2]]
        if signs.count("*") == len(signs):
            return self._multiplied(parts[::2])
        result = self.result(parts[0])
        start = 0
        while start < len(signs):
            sign, end = signs[start], start + 1
            alike = ("+", "-") if sign in "+-" else ("%",) if sign == "%" else ()
            while end < len(signs) and signs[end] in alike:
                end += 1
            rights = parts[2 * start + 2 : 2 * end + 2 : 2]
            operands = [self.result(part) for part in rights]
            if end > start + 1 and all(operands) and any(isinstance(f, Value) for f in operands):
                result = self._run_of(result, signs[start:end], operands)
            else:
                for place, operand in enumerate(operands, start):
                    result = self._operate(
                        result, parts[2 * place + 1], operand, parts[2 * place + 2]
                    )
            start = end
        return result

    def _run_of(self, first: Result, signs: list[str], operands: list[Result]) -> Value:
        if signs[0] == "%":
            return self.universe.value(first).remainder(*operands)
        signed = [*zip(signs, operands, strict=True)]
        total = self.universe.sum([first, *(f for sign, f in signed if sign == "+")])
        return total - self.universe.sum(f for sign, f in signed if sign == "-")

    def _operate(self, left: Result, operator: Tree, right: Result, source: Tree) -> Result:
        sign = self.texts[operator.first]
        if sign in "/%" and not right:
            raise VsopError("division by zero", "", self.statement.place(source))
        if sign == "^":
            self._refuse_power(left, operator, right)
        if isinstance(left, int):
            if isinstance(right, int) and sign in ON_INTEGERS:
                return self._weight(ON_INTEGERS[sign](left, right))
            left = self.universe.term((), left)
        return cast(Value, OPERATORS[sign](left, right))

    def _refuse_power(self, left: Result, operator: Tree, right: Result) -> None:
        """`^` ignores weights, so with a number other than 0 or 1 a power was meant."""
        base, exponent = (
            int(side) if isinstance(side, int) or side.is_constant() else None
            for side in (left, right)
        )
        if exponent is not None and not {base, exponent} <= {None, 0, 1}:
            from vsop.language.syntax.slips import power_error

            raise power_error(self.statement.place(operator))

    # Comparisons and conditions

    def _comparison(self, node: Tree) -> Result:
        parts = node.children
        if self.comparisons == WHOLE and (
            len(parts) > 3 or "comparison" in (parts[0].type, parts[2].type)
        ):
            hint = "join conditions with and, or and not, as in 1 < I and I < 9"
            raise VsopError("this compares the outcome of a comparison", hint)
        left = self.result(parts[0])
        for place in range(1, len(parts), 2):
            right = self.result(parts[place + 1])
            relation = self.texts[parts[place].first]
            if self.comparisons == WHOLE and isinstance(left, int) and isinstance(right, int):
                self._compared_numbers = True
                return 1 if OPERATORS[relation](left, right) else 0
            with self.at(parts[place]):
                sides = self.universe.value(left), self.universe.value(right)
                left = self._compare(sides[0], cast(Relation, relation), sides[1])
        return left

    def _compare(self, left: Value, relation: Relation, right: Value) -> Result:
        constants = [side for side in (left, right) if side.is_constant()]
        self._compared_numbers = len(constants) == 2
        if len(constants) == 2 and (self.comparisons in (WHOLE, NUMERIC) or self.own is not None):
            return int(OPERATORS[relation](int(left), int(right)))
        if not (left or right or self.classic) and relation in ("==", "<=", ">="):
            self.note(f"0 {relation} 0 is 0 here, as no term is compared; in a condition it holds")
        if self.comparisons == WHOLE:
            if relation in ("==", "!="):
                return int(OPERATORS[relation](left, right))
            hint = "compare a measure, such as F.Count or F.MaxVal"
            raise VsopError(f"in a condition, {relation} needs two numbers", hint)
        if len(constants) == 1 and constants[0]:
            mirrored = relation.translate({ord("<"): ">", ord(">"): "<"})
            written = f"{relation if constants[0] is right else mirrored} {constants[0]}"
            message = f"{relation} compares only the empty term with {constants[0]}"
            hint = f"to keep terms by their weight, write F where weight {written}"
            if self.comparisons != NOTED:
                raise VsopError(message, hint)
            self.note(f"{message}; {hint}")
        return left.compare(relation, right)

    def _choose(self, node: Tree) -> Value:
        self._compared_numbers = False
        condition = self.value(node.children[0])
        on_numbers = self._compared_numbers and condition == 1
        present, absent = self.value(node.children[2]), self.value(node.children[4])
        if on_numbers and not (present.is_constant() and absent.is_constant()):
            message = "? : chooses term by term, so a number chooses only the empty term"
            self.slip(VsopError(message, "to choose a whole value, write if C do ... else ... end"))
        return condition.select(present, absent)

    def holds(self, node: Tree) -> bool:
        """Whether a condition is true: whether its value is not 0."""
        outer = self.comparisons, self.new_name
        self.comparisons, self.new_name = WHOLE, NewName.CHECKED
        try:
            return bool(self.result(node))
        finally:
            self.comparisons, self.new_name = outer

    def _negated(self, node: Tree) -> int:
        return 0 if self.holds(node.children[1]) else 1

    def _joined(self, node: Tree) -> int:
        """`and` stops at the first false condition, and `or` at the first true one."""
        deciding = node.type == "either"
        for part in node.children[::2]:
            if self.holds(part) == deciding:
                return int(deciding)
        return int(not deciding)

    EXPRESSIONS: ClassVar[dict[str, Callable[[Any, Tree], Result]]] = {
        **dict.fromkeys(("sum", "meet", "signed"), _operations),
        **dict.fromkeys(("both", "either"), _joined),
        "product": _product,
        "power": _power,
        "prefixed": _prefixed,
        "comparison": _comparison,
        "choose": _choose,
        "negated": _negated,
    }
