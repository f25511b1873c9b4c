"""`explain recommend`: puts the search of the paper's Figure 2 into words and a picture."""

from collections.abc import Mapping
from typing import Unpack

from vsop.algebra.value import Value
from vsop.drawing.box_drawing import terminal_lines
from vsop.drawing.graphviz import TAG_SIDE
from vsop.drawing.scene import Scene, counted, family_text, name_text, visible
from vsop.drawing.small_diagram import ONE, ZERO, require_few_nodes
from vsop.errors import VsopError
from vsop.explanation.digit_search import Candidate, Cut, DigitSearch, TriedEdge, Verdict
from vsop.explanation.page import Explanation, Panel, Step
from vsop.recommendation.changes import Names
from vsop.recommendation.exact_search import Recommendations, RecommendOptions, recommend

_MOST_NAMES = 12
_METHOD = [
    "Each digit of the weights in base -2 has a root, and is searched alone.",
    "A path carries the pair (added, deleted), and is cut where it passes a limit.",
]


def explain_recommend(
    record: Value, source: Value, **options: Unpack[RecommendOptions]
) -> Explanation:
    """The search of `recommend`, edge by edge, as in Shirai et al.'s Algorithm 1 and Figure 2.

    It takes one record, and the options of `recommend`.
    """
    if not isinstance(record, Value) or record.count() > 1:
        raise VsopError("explain recommend takes one record", "choose one term")
    require_few_nodes(source.universe, [source])
    with source.universe.manager.lock:  # the record and the diagram must be in one order
        table = recommend(record, source, **options)
        (names,), source, rules = table.question
        search = DigitSearch(names, source, rules)
    wording = _Wording(search, table, options.get("top"), options.get("scores"))
    return wording.explanation(options.get("label", ""))


class _Wording:
    def __init__(
        self,
        search: DigitSearch,
        table: Recommendations,
        top: int | None,
        scores: Mapping[str, float] | None,
    ) -> None:
        self.search = search
        self.rules = search.rules
        self.table = table
        self.top = top
        self.scores = scores
        self.scene = Scene(search.nodes, list(search.roots.items()))
        self.edges = [
            *((root, TAG_SIDE) for root in search.roots.values()),
            *((node, side) for node in self.scene.inner for side in (0, 1)),
        ]

    def _names(self, names: Names) -> str:
        spelt = [name_text(self.search.universe.spell(name)) for name in names[:_MOST_NAMES]]
        return " ".join(spelt + ["…"] * (len(names) > _MOST_NAMES)) or "1"

    def _change(self, edge: TriedEdge) -> str:
        edits = ("add", edge.added), ("del", edge.deleted)
        return ", ".join(f"{verb} {self._names(names)}" for verb, names in edits if names)

    def explanation(self, label: str) -> Explanation:
        search, rules = self.search, self.rules
        verdicts = [(candidate, self._verdict(candidate)) for candidate in search.candidates]
        answers = {candidate.term: candidate.weight for candidate, why in verdicts if not why}
        value = search.universe.from_sets(answers)
        limits = f"add {rules.add} del {rules.delete} min {rules.min_weight}"
        title = f"recommend {self._names(search.record)} {limits}"
        cuts = sum(edge.cut is not None for edge in search.edges)
        summary = (
            f"{counted(len(search.edges), 'edge')} tried, {cuts:,} cut; "
            f"{counted(len(verdicts), 'term')} reached, {counted(len(answers), 'answer')}"
            + (f": {family_text(value)}" if value else "")
        )
        merge = "A term's weight is the sum of the digits whose search reached it."
        if self.scores is not None:
            merge += " Answers are ranked by their score, the sum of those of their items."
        steps = [
            *map(self._edge_step, search.edges),
            Step("merge", "merge", "", merge, marks=self._all_edges("plain")),
            *(self._merge_step(*verdict) for verdict in verdicts),
        ]
        steps[-1].detail += f" In all: {summary}."
        source = family_text(search.source)
        if label[:1].isupper():  # a register says more than the terms do
            source = f"{visible(label)} = {source}"
        room = dict.fromkeys(self.edges, "(0, 0)")
        start = Step("start", title, "start", " ".join(_METHOD), marks=self._all_edges("plain"))
        return Explanation(
            title,
            value,
            [f" {source}", *terminal_lines(self.scene), "", *_METHOD],
            steps,
            [f"{summary}."],
            [Panel(source, self.scene, room)],
            start,
        )

    def _verdict(self, candidate: Candidate) -> str:
        """Why a term is no answer; nothing if it is one."""
        verdict = self.search.verdict(candidate)
        if verdict == Verdict.ANSWER and self.top and candidate.term not in self.table.value:
            return f"not in the top {self.top}"
        return {
            Verdict.ANSWER: "",
            Verdict.RECORD: "the record itself",
            Verdict.LIGHT: f"below min {self.rules.min_weight}",
            Verdict.COSTLY: f"over budget {self.rules.budget}",
        }[verdict]

    def _all_edges(self, mark: str) -> dict[str, str]:
        return {_part(edge): mark for edge in self.edges}

    def _path(self, edge: TriedEdge) -> list[str]:
        """The parts of the picture from the tag down; the edge itself and its end come last."""
        root = edge.path[0][0] if edge.path else edge.target
        parts = [f"0 tag{root}", _part((root, TAG_SIDE))]
        for node, side in edge.path:
            parts += f"0 n{node}", _part((node, side))
        return [*parts, f"0 n{edge.target}"]

    def _edge_step(self, edge: TriedEdge) -> Step:
        pair = f"({len(edge.added)}, {len(edge.deleted)})"
        if edge.path:
            node, side = edge.path[-1]
            item = self.search.nodes.symbols[self.search.nodes[node].level]
            name, held = self._names((item,)), item in self.search.record
            kind, text, marks = "edge", f"{('without', 'with')[side]} {name}", {}
            effect = [["changes nothing", "adds it"], ["deletes it", "keeps it"]][held][side]
            details = [f"The record {'has' if held else 'lacks'} {name}: the {side}-edge {effect}."]
            branch = "".join(("│  ", "   ")[taken] for _, taken in edge.path[:-1])
            branch += ("├╌ ", "╰─ ")[side]
        else:
            kind, text, marks = "digit", f"root {edge.worth:+}", self._all_edges("faint")
            details, branch = [f"Each term under this root gets {edge.worth:+} in the merge."], ""
        reasons = [self._change(edge)]
        if edge.skipped:
            reasons[0] += f" ({self._names(edge.skipped)} skipped)"
            details.append(f"The edge skips {self._names(edge.skipped)}, which counts as deleted.")
        if ending := self._ending(edge):
            kind, reason, detail = ending
            reasons, details = [*reasons, reason], [*details, detail]
        path = self._path(edge)
        marks[path[-2]] = "cut" if edge.cut else "shown"
        return Step(
            kind,
            f"{text} {pair}",
            "; ".join(filter(None, reasons)),
            " ".join(details),
            branch,
            focus=path[:-2] if edge.cut else path,
            marks=marks,
            labels={path[-2]: pair},
        )

    def _ending(self, edge: TriedEdge) -> tuple[str, str, str] | None:
        """The kind of step, a reason and a sentence, if the path ends here."""
        if edge.cut:
            why = {
                Cut.ADDITIONS: f"more than {counted(self.rules.add, 'addition')}",
                Cut.DELETIONS: f"more than {counted(self.rules.delete, 'deletion')}",
                Cut.KEPT: "deletion of an item that is kept",
                Cut.BARRED: "addition of an item that is not allowed",
            }[edge.cut]
            return "cut", f"cut: {why}", f"The path is cut: {why}. Nothing below is looked at."
        if edge.target == ZERO:
            return "dead end", "leaf 0", "It leads to the leaf 0, so there is no such term."
        if edge.target == ONE:
            term = self._names(self.search.term(edge))
            return "found", f"found {term}", f"It leads to the leaf 1, so this digit has {term}."
        return None

    def _merge_step(self, candidate: Candidate, objection: str) -> Step:
        term, change = self._names(candidate.term), self._change(candidate.edges[0])
        digits = " ".join(f"{edge.worth:+}" for edge in candidate.edges)
        verdict = f"is no answer: it is {objection}" if objection else f"is an answer: {change}"
        score = ""
        if self.scores is not None:
            score = f", score {sum(self.scores.get(name, 0) for name in candidate.term):.4f}"
        return Step(
            "no answer" if objection else "answer",
            f"{term}: {digits} = {candidate.weight}{score}",
            objection or f"answer: {change}",
            f"The term {term} has weight {candidate.weight}{score}, and {verdict}.",
            "   ",
            focus=[part for edge in candidate.edges for part in self._path(edge)],
        )


def _part(edge: tuple[int, int]) -> str:
    return f"0 e{edge[0]}-{edge[1]}"
