"""`explain paths` and the like: the states of a frontier search, edge by edge."""

from collections.abc import Iterator

from vsop.drawing.box_drawing import terminal_lines
from vsop.drawing.graph_plot import GraphDrawing
from vsop.drawing.scene import Scene, counted, name_text, visible
from vsop.drawing.small_diagram import ONE, ZERO, SmallDiagram, SmallNode
from vsop.explanation.page import Explanation, Panel, Step, node_parts
from vsop.families.edges import numbered
from vsop.families.subgraphs import Answer, FrontierSearch

_RULE = [
    "The edges are decided in order. The frontier is the vertices with both decided",
    "and open edges. A state is what is known of them; equal states share one node.",
]
_WORDS = {
    "~": "a~b is a piece of a route from a to b, and a~end one to an end of the path.",
    " full": "A full vertex takes no further edge.",
    "(": "The vertices in one bracket are connected; with *, also to a vertex to join.",
}
_ANSWERS = {"reject": "it fails", "accept": "it is done", "any": "it is done, whatever follows"}


def explain_frontier(search: FrontierSearch, *, title: str = "") -> Explanation:
    """The states of a search, where each decision leads, and which states turn out to be equal."""
    return _States(search).explanation(title or "frontier search")


class _States:
    """The diagram as the search makes it, before any reduction. States are called S1, S2, ..."""

    def __init__(self, search: FrontierSearch) -> None:
        self.search = search
        self.levels = search.levels()
        self.nodes = SmallDiagram([level.edge.symbol for level in self.levels])
        self.numbers: dict[tuple[int, int], int] = {}  # by level and place
        for depth, level in reversed(list(enumerate(self.levels))):
            for place, state in enumerate(level.states):
                children = [self._child(depth, child) for child in state[1:]]
                self.nodes.append(SmallNode(depth, *children))
                self.numbers[depth, place] = len(self.nodes) - 1
        self.names = {self.numbers[key]: f"S{n}" for n, key in enumerate(sorted(self.numbers), 1)}
        self.reached: set[int] = set()

    def _child(self, depth: int, child: int | Answer) -> int:
        if isinstance(child, int):
            return self.numbers[depth + 1, child]
        number = ZERO if child == "reject" else ONE
        for below in range(len(self.levels) - 1, depth, -1) if child == "any" else ():
            number = self.nodes.share(SmallNode(below, number, number))
        return number

    def _steps(self, depth: int) -> Iterator[Step]:
        level = self.levels[depth]
        edge, frontier = name_text(level.edge.symbol), visible(" ".join(level.frontier)) or "empty"
        detail = f"Now {edge} is left out or taken, in {counted(len(level.states), 'state')}. "
        vertices, _ = numbered(self.search.edges)
        lit = [f"0 edge{depth}", *(f"0 v{vertices[name]}" for name in level.frontier)]
        detail += f"The frontier is {frontier}."
        yield Step("edge", f"edge {edge}", f"frontier: {frontier}", detail, focus=lit)
        for place, state in enumerate(level.states):
            number, words = self.numbers[depth, place], visible(", ".join(state.words))
            shown = [f"n{number}"]
            short, long = [], []
            for side, (verb, child) in enumerate(zip(("without", "with"), state[1:], strict=True)):
                target = self.nodes[number][1 + side]
                assert target is not None
                shown += [f"n{target}", f"e{number}-{side}", f"end{number}-{side}"]
                if isinstance(child, int):
                    merged, name = target in self.reached, self.names[target]
                    self.reached.add(target)
                    short.append(f"{verb}: {name}" + " again" * merged)
                    known = "equals the known state" if merged else "is the new state"
                    long.append(f"{verb.title()} {edge}, what is left {known} {name}.")
                else:
                    short.append(f"{verb}: {child}")
                    long.append(f"{verb.title()} {edge}, {_ANSWERS[child]}.")
                    shown += [p for n in self.nodes.under([target]) for p in node_parts(n)]
            yield Step(
                "merge" if any(part.endswith(" again") for part in short) else "state",
                f"{self.names[number]}: {words or 'nothing to note'}",
                "; ".join(short),
                " ".join(long),
                "╰  " if place == len(level.states) - 1 else "├  ",
                [*lit, f"1 e{number}-0", f"1 e{number}-1", f"1 n{number}"],
                {f"1 {part}": "shown" for part in shown},
            )

    def _dead(self) -> list[int]:
        """The states from which no way leads to the leaf 1."""
        alive = {ONE}
        for number, node in enumerate(self.nodes):
            if node.weight is None and alive & {node.low, node.high}:
                alive.add(number)
        return [number for number in self.names if number not in alive]

    def explanation(self, title: str) -> Explanation:
        value = self.search.family()
        root = self.numbers.get((0, 0), ONE if value else ZERO)
        scene = Scene(self.nodes, [("", root)], self.names)
        steps = [step for depth in range(len(self.levels)) for step in self._steps(depth)]
        spelt = " ".join(w for level in self.levels for s in level.states for w in s.words)
        rule = [*_RULE, *(meaning for sign, meaning in _WORDS.items() if sign in spelt)]
        dead = self._dead()
        end = f"{counted(len(self.names), 'state')}, {len(dead):,} of them dead, reduce to "
        end += f"{counted(value.node_count(), 'node')} for {counted(value.count(), 'edge set')}."
        faint = {f"1 {part}": "faint" for number in dead for part in node_parts(number)}
        steps.append(Step("answer", "reduce", "from the bottom up", end, marks=faint))
        hidden = {f"1 {part}": "hidden" for n in scene.shown for part in node_parts(n)}
        graph = GraphDrawing(self.search.edges, ())
        result = SmallDiagram(value.support())
        roots = [("", result.copy_in(value.universe, [value])[0])]
        return Explanation(
            title,
            value,
            [*str(graph).split("\n")[:-1], "", *rule],
            steps,
            [*terminal_lines(Scene(result, roots)), end],
            [Panel("The graph", graph), Panel("The states", scene)],
            Step("start", title, "start", " ".join(rule), marks=hidden | {f"1 n{root}": "shown"}),
        )
