"""`explain`: puts the recursion of one operation into words and pictures."""

import re
from collections import Counter

from vsop.algebra.value import Operand, Value
from vsop.drawing.box_drawing import side_by_side, terminal_lines
from vsop.drawing.graphviz import TAG_SIDE
from vsop.drawing.scene import Scene, counted, family_text, name_text, weight_text
from vsop.explanation import recursion
from vsop.explanation.measure_steps import explain_count
from vsop.explanation.page import Explanation, Panel, Step, node_parts
from vsop.explanation.recursion import Event, Recursion

_PARTS = "A split on x takes each operand apart as f0 + x f1, with no x in f0 or f1."
_BRANCHES = {0: "├╌ ", 1: "├─ ", None: "├  "}  # by the edge that a call works for
_COUNTED = {
    Event.SPLIT: "split",
    Event.BASE: "base case",
    Event.CACHE: "cache hit",
    Event.NEW: "new node",
    Event.SHARED: "shared node",
    Event.SUPPRESSED: "suppressed node",
}


def explain(f: Value, operation: str, g: Operand | None = None, *, title: str = "") -> Explanation:
    """The recursion of one operation, with its base cases, cache hits and reductions.

    Args:
        f: The left operand.
        operation: An operator such as `"+"`, or a method as the language spells it: `"Restrict"`.
            `"Count"` and `"TotalVal"` show one pass from the leaves up.
        g: The right operand, or the method's argument.
        title: What the page is called.
    """
    if operation.lstrip(".") in ("Count", "TotalVal") and g is None:
        return explain_count(f, weighted=operation.endswith("TotalVal"), title=title)
    return _Wording(Recursion(f, operation, g)).explanation(title)


def _lead(depth: int, branch: str) -> str:
    return "│  " * (depth - 1) + branch if depth else ""


class _Wording:
    """The nodes of the operands are called A1, A2, ... and B1, B2, ...; new ones R1, R2, ..."""

    def __init__(self, run: Recursion) -> None:
        self.run = run
        self.nodes = nodes = run.nodes
        self.names: dict[int, str] = {}
        for letter, root in zip("ABC", run.roots, strict=False):
            self._name(letter, nodes.inner([root]))
        self._name("R", [number for number in range(len(nodes)) if not nodes.is_leaf(number)])
        values = nodes.values(run.value.universe, range(len(nodes)))
        self.families = [family_text(value) for value in values]
        results = [step.result for step in run.steps if step.result is not None]
        work = Scene(nodes, [("result", run.root), *(("", root) for root in results)], self.names)
        self.scenes = [*map(self._scene, run.roots), work]
        titles = [*map(self._equation, run.roots), "Results so far"]
        self.panels = [*map(Panel, titles, self.scenes, strict=True)]
        self.work = len(run.roots)  # the number of the last panel
        self.revealed: set[int] = set()

    def _name(self, letter: str, numbers: list[int]) -> None:
        new = [number for number in numbers if number not in self.names]
        self.names |= {number: f"{letter}{count}" for count, number in enumerate(new, 1)}

    def _scene(self, root: int) -> Scene:
        return Scene(self.nodes, [("", root)], self.names)

    def name(self, number: int) -> str:
        weight = self.nodes[number].weight
        return self.names[number] if weight is None else weight_text(weight)

    def _equation(self, number: int) -> str:
        family = self.families[number]
        return f"{self.names[number]} = {family}" if number in self.names else family

    def _drawn(self, root: int) -> list[str]:
        return [f" {self._equation(root)}", *terminal_lines(self._scene(root))]

    def _parts(self, numbers: list[int], mark: str) -> dict[str, str]:
        """The same mark for some nodes of the last panel, and their edges."""
        return {f"{self.work} {part}": mark for n in numbers for part in node_parts(n)}

    def explanation(self, title: str) -> Explanation:
        run, everything = self.run, self.scenes[-1].shown
        roots = dict(zip("fgh", run.roots, strict=False))
        formula = re.sub(r"\b[fgh]\b", lambda match: self.name(roots[match[0]]), run.formula)
        remarks = [_PARTS]
        if run.unweighted:
            remarks.append("Weights play no part here, so they were set to 1.")
        if "h" in roots:
            remarks.append(f"{self.name(roots['h'])} holds the pairs that exclude one another.")
        if any(step.operation.name == "Least" for step in run.steps):
            remarks.append("Least keeps the terms of both sides, at the weight nearer to 0.")
        steps = [self._step(step) for step in run.steps]
        tag = f"{self.work} tag{run.root}", f"{self.work} e{run.root}-{TAG_SIDE}"
        kept = self.nodes.under([run.root])
        steps[-1].marks |= self._parts([n for n in everything if n not in kept], "faint")
        steps[-1].marks |= dict.fromkeys(tag, "shown")
        kinds = Counter(step.kind for step in run.steps)
        summary = (
            ", ".join(counted(kinds[kind], noun) for kind, noun in _COUNTED.items() if kinds[kind])
            + "."
        )
        steps[-1].detail += f" That is the result. In all: {summary}"
        hidden = self._parts(everything, "hidden") | dict.fromkeys(tag, "hidden")
        return Explanation(
            title or formula,
            run.value,
            [*side_by_side([self._drawn(root) for root in run.roots]), "", *remarks],
            steps,
            [*self._drawn(run.root), summary],
            self.panels,
            Step("start", formula, "start", " ".join(remarks), marks=hidden),
        )

    def _step(self, step: recursion.Traced) -> Step:
        text = step.operation.spelt(*map(self.name, step.operands))
        reason, detail = self._reasons(step)
        shown = Step(step.kind, text, reason, detail, _lead(step.depth, _BRANCHES[step.side]))
        shown.focus = [self._place(number, hint) for hint, number in enumerate(step.operands)]
        if step.result is None:
            return shown
        if step.children:
            shown.lead, shown.text = _lead(step.depth + 1, "╰  "), self._equation(step.result)
        else:
            shown.text += f" = {self.name(step.result)}"
        shown.focus.append(f"{self.work} n{step.result}")
        new = [n for n in self.nodes.under([step.result]) if n not in self.revealed]
        self.revealed.update(new)
        shown.marks = self._parts(new, "shown")
        return shown

    def _place(self, number: int, usual: int) -> str:
        """A node in its usual panel, or else in the first that has it."""
        panels = (usual, *range(self.work + 1))
        return f"{next((p for p in panels if number in self.scenes[p].shown), 0)} n{number}"

    def _reasons(self, step: recursion.Traced) -> tuple[str, str]:
        """The rule of a step in a few words, and in sentences."""
        call = step.operation.spelt(*map(self.name, step.operands))
        if step.kind == Event.BASE and step.rule:
            return step.rule[0], f"The rule {step.rule[0]} answers this call at once."
        if step.kind == Event.BASE:
            return "only leaves", "There are only leaves left, so their weights give the answer."
        if step.kind == Event.CACHE:
            return "cache hit", "This call was worked out before, and the cache has its answer."
        symbol = name_text(self.nodes.symbols[step.level])
        if step.kind == Event.SPLIT:
            parts = ", ".join(f"{n} = {self.name(step.parts[n])}" for n in step.parts if n[1:])
            plan = "the 0-edge gets {}, and the 1-edge {}" if step.rule[1:] else "the answer is {}"
            detail = f"Without and with the top symbol, {symbol}, the parts are {parts}. "
            detail += f"Then {plan.format(*step.rule)}."
            return f"split on {symbol}: {', '.join(step.rule)}", detail
        if step.kind == Event.PASSED:
            return f"no node for {symbol}", f"No term of {call} has {symbol}, so it needs no node."
        low, high = map(self.name, step.children)
        node = f"({symbol}, {low}, {high})"
        asked = (
            f"{call} asks for a node for {symbol} with its 0-edge to {low} and 1-edge to {high}."
        )
        if step.kind == Event.SUPPRESSED:
            why = f"No term would have {symbol}, so the node is left out and {low} takes its place."
            return f"zero suppression: {node} is {low}", f"{asked} {why}"
        if step.kind == Event.SHARED:
            return f"node sharing: {node} exists", f"{asked} That node exists, and is used again."
        return f"new node {node}", f"{asked} There is none yet, so it is made."
