"""`explain` for counting and for `best`: one pass from the leaves up."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from vsop.algebra.decimals import exact_sum
from vsop.algebra.value import Value
from vsop.drawing.box_drawing import terminal_lines
from vsop.drawing.graphviz import TAG_SIDE
from vsop.drawing.scene import Scene, counted, family_text, name_text, weight_text
from vsop.drawing.small_diagram import ZERO, SmallDiagram, require_few_nodes
from vsop.errors import VsopError
from vsop.explanation.page import Explanation, Panel, Step
from vsop.families.best import Measure, Score, ranked

_MOST_BEST = 5


class _Pass:
    """A value's nodes, called A1, A2, ... from the top, and the steps that put numbers on them."""

    def __init__(self, value: Value, tag: str) -> None:
        universe = value.universe
        require_few_nodes(universe, [value])
        self.value = value
        self.nodes = SmallDiagram(value.support())
        (self.root,) = self.nodes.copy_in(universe, [value])
        inner = self.nodes.inner([self.root])
        self.upwards = inner[::-1]
        self.names = {number: f"A{place}" for place, number in enumerate(inner, 1)}
        self.scene = Scene(self.nodes, [(tag, self.root)], self.names)
        self.steps: list[Step] = []
        self._labels: dict[tuple[int, int], str] = {}

    def symbol(self, number: int) -> str:
        return self.nodes.symbols[self.nodes[number].level]

    def add(self, number: int, step: Step, labels: dict[int, str]) -> None:
        """A step at a node, which labels its edges, or the edge from its tag."""
        step.focus = [f"0 n{number}", *(f"0 e{number}-{side}" for side in labels)]
        for side, label in labels.items():
            self._labels[number, side] = label
            step.marks[f"0 e{number}-{side}"] = "shown"
        self.steps.append(step)

    def explanation(self, title: str, result: Value, rule: Sequence[str], end: str) -> Explanation:
        unlabelled = {f"0 e{number}-{side}": "plain" for number, side in self._labels}
        family = family_text(self.value)
        drawn = terminal_lines(Scene(self.nodes, [("", self.root)], self.names))
        return Explanation(
            title,
            result,
            [f" {family}", *drawn, "", *rule],
            self.steps,
            [end],
            [Panel(family, self.scene, self._labels)],
            Step("start", title, "start", " ".join(rule), marks=unlabelled),
        )


def explain_count(value: Value, *, weighted: bool = False, title: str = "") -> Explanation:
    """How the terms are counted, or their weights added up, without listing any."""
    what = "total" if weighted else "count"
    work = _Pass(value, what)
    counts = {
        number: node.weight if weighted else int(number != ZERO)
        for number, node in enumerate(work.nodes)
        if node.weight is not None
    }
    for number in work.upwards:
        _, low, high, _ = work.nodes[number]
        counts[number] = counts[low] + counts[high]
        without, with_it, both = (weight_text(counts[n]) for n in (low, high, number))
        symbol, name = name_text(work.symbol(number)), work.names[number]
        detail = f"Below {name}, the terms without {symbol} have a {what} of {without}, and those "
        detail += f"with it {with_it}. Every edge that leads to {name} now stands for {both}."
        step = Step(
            "sum",
            f"{name}: {without} + {with_it} = {both}",
            f"without {symbol}, and with it",
            detail,
        )
        work.add(number, step, {0: without, 1: with_it})
    total = weight_text(counts[work.root])
    end = f"The {what} is {total}, after {counted(len(work.upwards), 'addition')}."
    work.add(work.root, Step("answer", f"{what}: {total}", "at the root", end), {TAG_SIDE: total})
    leaves = "A leaf gives its weight." if weighted else "The leaf 0 counts 0, and any other 1."
    rule = [f"{leaves} A node adds up its two edges.", "A shared node is worked out only once."]
    return work.explanation(title or what, value.universe.value(counts[work.root]), rule, end)


class _Way(NamedTuple):
    """A path from a node down to a leaf, as the edges that it takes."""

    score: Score
    edges: tuple[tuple[int, int], ...]
    weight: int


def _score_text(score: Score) -> str:
    if isinstance(score, int):
        return weight_text(score)
    return f"{score.normalize():f}" if isinstance(score, Decimal) else f"{score:g}"


def _scores_text(ways: Sequence[_Way]) -> str:
    return ", ".join(_score_text(way.score) for way in ways) or "none"


def explain_best(
    value: Value, count: int = 1, by: Measure = "weight", *, lowest: bool = False, title: str = ""
) -> Explanation:
    """How the best terms are found: each node keeps only the best ways down from it."""
    if not 1 <= count <= _MOST_BEST:
        raise VsopError(f"explain best follows from 1 to {_MOST_BEST} terms")
    work, universe = _Pass(value, "best"), value.universe
    by_weight = isinstance(by, str) and by == "weight"
    singles = universe.from_sets([name] for name in value.support())
    scores = {term.items[0]: 0 if by_weight else term.score for term in ranked(singles, by)}
    ways = {
        number: [_Way(node.weight * by_weight, (), node.weight)] if node.weight else []
        for number, node in enumerate(work.nodes)
        if node.weight is not None
    }
    best = "least" if lowest else "greatest"
    for number in work.upwards:
        symbol, name = name_text(work.symbol(number)), work.names[number]
        gain = scores[work.symbol(number)]
        node = work.nodes[number]
        low = list(_extended(number, 0, ways[node.low], 0))
        high = list(_extended(number, 1, ways[node.high], gain))
        # The sort is stable, and the terms with the symbol come first in print order.
        ways[number] = sorted(high + low, key=lambda way: way.score, reverse=not lowest)[:count]
        without, with_it, kept = map(_scores_text, (low, high, ways[number]))
        own = "" if by_weight else f", its own {_score_text(gain)} included"
        detail = f"Without {symbol}, the best below {name} is {without}; with it, {with_it}{own}. "
        detail += f"{name} keeps the {best}: {kept}."
        step = Step(
            "choice", f"{name}: {kept}", f"without {symbol}: {without}; with it: {with_it}", detail
        )
        work.add(number, step, {0: without, 1: with_it})
    found = {}
    for rank, way in enumerate(ways[work.root], 1):
        names = tuple(work.symbol(number) for number, side in way.edges if side)
        found[names] = way.weight
        term = family_text(universe.term(names))
        route = ", ".join(
            f"{work.names[number]} {('left', 'right')[side]}" for number, side in way.edges
        )
        detail = f"Going down by the edges that gave {_score_text(way.score)} spells {term}."
        lit = [f"0 e{number}-{side}" for number, side in way.edges]
        work.steps.append(
            Step("answer", f"{rank}. {term}: {_score_text(way.score)}", route, detail, focus=lit)
        )
    source = "A leaf scores its weight." if by_weight else "A 1-edge adds its symbol's score."
    kept = f"the {best}" if count == 1 else f"the {count} {best}"
    rule = [
        f"{source} A node keeps {kept} of the scores",
        "that its two edges offer. The way back down spells a term.",
    ]
    end = f"{counted(len(work.upwards), 'node')} compared, for {counted(value.count(), 'term')}."
    return work.explanation(title or "best", universe.from_sets(found), rule, end)


def _extended(number: int, side: int, ways: Sequence[_Way], gain: Score) -> Iterator[_Way]:
    for way in ways:
        parts: list[Any] = [way.score, gain]
        score = exact_sum(parts) if isinstance(gain, Decimal) else sum(parts)
        yield _Way(score, ((number, side), *way.edges), way.weight)
