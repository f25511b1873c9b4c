"""Carries out one operation by its rules, and records every step."""

import ast
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from vsop.algebra.value import Operand, Value
from vsop.drawing.small_diagram import (
    ZERO,
    SmallDiagram,
    SmallNode,
    require_few_nodes,
    require_few_steps,
)
from vsop.errors import VsopError
from vsop.explanation.recursion_rules import OPERATIONS, Operation

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@"}
_SIGNS |= {ast.BitOr: "|", ast.BitAnd: "&", ast.BitXor: "^"}
_EXPLAINED = ["%", *(name for name in OPERATIONS if name != "Least")]
_MEASURED = ".Count .TotalVal"


class Event(StrEnum):
    """What happens in a step. The last four end a call that was split."""

    BASE = "base case"
    CACHE = "cache hit"
    SPLIT = "split"
    NEW = "new node"
    SHARED = "node sharing"
    SUPPRESSED = "zero suppression"
    PASSED = "passed up"


class Traced(NamedTuple):
    """The start or the end of one call.

    Attributes:
        side: The edge of the caller's node that the call works for: 0, 1, or None.
        rule: The base case, or the formulas of the split.
        level: The row of the symbol that is split on.
        parts: What `f0`, `f1`, `g0` and `g1` stand for in the split.
        children: Those of the node that the split asks for, once they are known.
    """

    kind: Event
    depth: int
    side: int | None
    operation: Operation
    operands: tuple[int, ...]
    rule: tuple[str, ...] = ()
    result: int | None = None
    level: int = 0
    parts: Mapping[str, int] = {}
    children: tuple[int, ...] = ()


class Recursion:
    """`f operation g`, worked out without the kernel's operations.

    Attributes:
        operands: The values that the steps start from, after any weights were set to 1. A product
            over exclusive groups has a third: the pairs of symbols that exclude one another.
        formula: What is computed, over `f`, `g` and `h`.
        roots: The nodes of the operands, and `root`, that of the result.
        value: The result.
    """

    def __init__(self, f: Value, operation: str, g: Operand | None = None) -> None:
        universe = f.universe
        given = [f] if g is None else [f, universe.value(g)]
        self.formula, self.operands = _plan(operation.lstrip("."), given)
        self.unweighted = self.operands[: len(given)] != given
        require_few_nodes(universe, self.operands)
        self.nodes = SmallDiagram(
            universe.in_order({n for v in self.operands for n in v.support()})
        )
        self.roots = self.nodes.copy_in(universe, self.operands)
        self.steps: list[Traced] = []
        self._cache: dict[tuple[str, tuple[int, ...]], int] = {}
        names = dict(zip("fgh", self.roots, strict=False))
        self.root = self._evaluate(_parsed(self.formula), names, 0, None)
        self.value = self.nodes.values(universe, [self.root])[0]

    def _evaluate(
        self, formula: ast.expr, names: Mapping[str, int], depth: int, side: int | None
    ) -> int:
        match formula:
            case ast.Name(name):
                return names[name]
            case ast.BinOp(left, sign, right):
                name, parts = _SIGNS[type(sign)], [left, right]
            case ast.Call(ast.Attribute(left, name), [right]):
                parts = [left, right]
            case ast.Attribute(left, name):
                parts = [left]
            case _:
                return ZERO
        operands = tuple(self._evaluate(part, names, depth, side) for part in parts)
        return self._call(Traced(Event.SPLIT, depth, side, OPERATIONS[name], operands))

    def _record(self, step: Traced) -> None:
        self.steps.append(step)
        require_few_steps(len(self.steps))

    def _call(self, step: Traced) -> int:
        """Base cases, cache look-up, children, reduction, cache store."""
        operation, operands = step.operation, step.operands
        key = operation.name, tuple(sorted(operands)) if operation.commutes else operands
        if base := self._base_case(operation, operands):
            result, rule = base
            self._record(step._replace(kind=Event.BASE, rule=rule, result=result))
            return result
        if key in self._cache:
            self._record(step._replace(kind=Event.CACHE, result=self._cache[key]))
            return self._cache[key]
        level = min(self.nodes[number].level for number in operands)
        names = self._parts(operands, level)
        rule = next(rule for part, rule in operation.splits.items() if not names.get(part))
        step = step._replace(rule=rule, level=level, parts=names)
        self._record(step)
        sides: Sequence[int | None] = (0, 1) if len(rule) == 2 else (None,)
        children: tuple[int, ...] = ()
        for formula, side in zip(rule, sides, strict=True):
            children += (self._evaluate(_parsed(formula), names, step.depth + 1, side),)
        kind, result = self._reduce(level, *children)
        self._record(step._replace(kind=kind, result=result, children=children))
        self._cache[key] = result
        return result

    def _base_case(
        self, operation: Operation, operands: tuple[int, ...]
    ) -> tuple[int, tuple[str, ...]] | None:
        """The result and the rule; or no rule, where two leaves are weighed."""
        for case in operation.bases.split(","):
            *patterns, result = case.split()
            names = {"0": 0, "1": 1}
            if all(names.setdefault(p, n) == n for p, n in zip(patterns, operands, strict=True)):
                return names[result], (f"{operation.spelt(*patterns)} = {result}",)
        f, g = self.nodes[operands[0]].weight, self.nodes[operands[-1]].weight
        if f is None or g is None:
            return None
        return self.nodes.leaf(operation.weigh(f, g)), ()

    def _parts(self, operands: tuple[int, ...], level: int) -> dict[str, int]:
        """What the formulas' names stand for. No term of a node below the level has its symbol."""
        names: dict[str, int] = {}
        for name, number in zip("fg", operands, strict=False):
            node = self.nodes[number]
            low, high = node[1:3] if node.level == level else (number, ZERO)
            names |= {name: number, f"{name}0": low, f"{name}1": high}
        return names

    def _reduce(self, level: int, low: int, high: int | None = None) -> tuple[Event, int]:
        if high is None:
            return Event.PASSED, low
        if high == ZERO:
            return Event.SUPPRESSED, low
        node = SmallNode(level, low, high)
        return Event.SHARED if node in self.nodes.numbers else Event.NEW, self.nodes.share(node)


def _parsed(formula: str) -> ast.expr:
    return ast.parse(formula, mode="eval").body


def _require_explainable(name: str) -> None:
    """Refuses an operation that has no rules here."""
    if name not in _EXPLAINED:
        spelt = [f".{known}" if known.isalpha() else known for known in [name, *_EXPLAINED]]
        raise VsopError(
            f"explain has no steps for {spelt[0]}", f"it knows {' '.join(spelt[1:])} {_MEASURED}"
        )


def _plan(name: str, operands: list[Value]) -> tuple[str, list[Value]]:
    """The formula for an operation, and the values for its `f`, `g` and `h`."""
    _require_explainable(name)
    operation = OPERATIONS["/" if name == "%" else name]
    if len(operands) != 2 - operation.unary:
        raise VsopError(f"{name} takes {'one operand' if operation.unary else 'two operands'}")
    g = operands[-1]
    if operation.name == "/" and not g:
        raise VsopError("division by zero")
    if name in ("Onset", "Offset", "Change"):
        g.onset(g)  # refuses all but a product of symbols
    operands = [
        value.unweighted() if letter in operation.as_sets else value
        for letter, value in zip("fg", operands, strict=False)
    ]
    if name not in ("*", "%"):
        return operation.spelt("f", "g"), operands
    product = "f * g" if name == "*" else "f / g * g"
    if rivals := _rivals(operands):
        product, operands = f"({product}).NonSup(h)", [*operands, rivals]
    return product if name == "*" else f"f - {product}", operands


def _rivals(operands: list[Value]) -> Value:
    """Each pair of the operands' symbols that are in one exclusive group."""
    universe = operands[0].universe
    groups: dict[str | int | None, set[str]] = {}
    for value in operands:
        for name in value.support():
            groups.setdefault(universe.group(name), set()).add(name)
    groups.pop(None, None)
    return universe.sum(universe.from_sets([names]).choose(2) for names in groups.values())
