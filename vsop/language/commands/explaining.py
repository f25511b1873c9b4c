"""Commands that show the steps of an operation or a search."""

from __future__ import annotations

from typing import TYPE_CHECKING

import vsop.language.commands.search  # noqa: F401 - it declares best
from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.language.commands.families import frontier_search
from vsop.language.commands.recommendation import RECOMMEND_CLAUSES, recommend_options
from vsop.language.registry import COMMANDS, NEW_FILE, Clause, Command, operand
from vsop.language.run.arguments import RECORD, SYNTAX
from vsop.language.run.call import Call
from vsop.language.syntax.tree import Tree

if TYPE_CHECKING:
    from vsop.explanation.page import Explanation
    from vsop.families.subgraphs import Family
    from vsop.language.run.expressions import Evaluator

_INTO = Clause("into", NEW_FILE, "Writes an .html page to step through, or the text as .txt.")


@Command(
    "explain",
    "Shows the recursion of an expression's last operation: rules, cache hits and reductions.",
    example="explain (a b + c) | (a + c)",
    operand=operand(SYNTAX, "Such as F + G, F G, F | G, F.Restrict(G) or F.Count."),
    clauses=[_INTO],
)
def explain(call: Call) -> Explanation | None:
    """Explains the operation that an expression carries out last."""
    from vsop.explanation.operation_steps import explain

    argument = call.operand
    with call.at(""):
        f, operation, g = _last_operation(argument.evaluator, argument.expression())
        explanation = explain(f, operation, g, title=argument.source)
    return _deliver(call, explanation)


@Command(
    "explain recommend",
    "Shows the search of recommend: each digit's root, the pair (added, deleted) on each edge, "
    "where a path is cut, and the merge.",
    example="explain recommend a c from a b c + 2 b c + c - a c add 1 del 1",
    operand=operand(RECORD, "The record to change."),
    clauses=[*RECOMMEND_CLAUSES, _INTO],
)
def explain_recommend(call: Call) -> Explanation | None:
    """Explains the search from one record."""
    from vsop.explanation.search_steps import explain_recommend

    return _deliver(call, explain_recommend(call.operand, **recommend_options(call)))


@Command(
    "explain best",
    "Shows how best compares scores from the leaves up, and then spells the term on the way down.",
    example="symbol a(2) b(3) c(4)\nexplain best from a b + a c + b by cost",
    operand=COMMANDS["best"].operand,
    clauses=[*(COMMANDS["best"].clauses[word] for word in ("from", "by", "lowest")), _INTO],
)
def explain_best(call: Call) -> Explanation | None:
    """Explains a ranking."""
    from vsop.explanation.measure_steps import explain_best

    count = 1 if call.operand is None else call.operand
    return _deliver(call, explain_best(count=count, **call.options))


def _explain_subgraphs(family: Family) -> None:
    searched = COMMANDS[family]
    ends = " from 1 to 4" * (family == "paths")

    @Command(
        f"explain {family}",
        f"Shows the states of the frontier search for {family}.",
        f"G = grid 2 by 2\nexplain {family} G{ends}",
        searched.operand,
        [*searched.clauses.values(), _INTO],
    )
    def run(call: Call) -> Explanation | None:
        from vsop.explanation.frontier_steps import explain_frontier

        return _deliver(call, explain_frontier(frontier_search(family, call), title=family))


for _family in ("paths", "cycles", "trees", "forests", "matchings", "connected"):
    _explain_subgraphs(_family)


def _deliver(call: Call, explanation: Explanation) -> Explanation | None:
    if call.into is None:
        call.workspace.assign("_", explanation.value)
        return explanation
    explanation.save(call.into)
    return None


def _last_operation(evaluator: Evaluator, node: Tree) -> tuple[Value, str, Value | None]:
    """Its left operand, its name, and its right operand if it has one."""
    while node.type == "bracketed":
        node = node.children[1]
    parts, universe = node.children, evaluator.universe

    def without_last(count: int) -> Value:
        return evaluator.value(Tree(node.type, parts[:-count]))

    if node.type in ("sum", "meet", "signed"):
        return without_last(2), evaluator.text(parts[-2]), evaluator.value(parts[-1])
    if node.type == "prefixed":
        return universe.value(0), evaluator.text(node), evaluator.value(parts[1])
    if node.type == "product":
        return without_last(1), "*", evaluator.value(parts[-1])
    if node.type == "methods" and parts[-1].type == "METHOD":
        return without_last(1), evaluator.text(parts[-1]), None
    if node.type == "methods":
        return without_last(4), evaluator.text(parts[-4]), evaluator.value(parts[-2])
    if node.type == "NAMES" and len(names := evaluator.names(node)) > 1:
        return universe.term(names[:-1]), "*", universe.term(names[-1:])
    raise VsopError(
        "explain needs a sum, a product or a set operation",
        "such as explain F + G, explain F G or explain F.Restrict(G); plot F draws a value",
    )
