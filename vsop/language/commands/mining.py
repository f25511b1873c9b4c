"""Frequent patterns and association rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vsop.algebra.value import PatternKind, Value
from vsop.errors import VsopError
from vsop.language.commands.methods import method
from vsop.language.registry import FUNCTIONS, Clause, Command, Entry, Kind, operand
from vsop.language.run.arguments import COUNT, FLAG, ITEMS, NUMBER, SHARE, SPAN, VALUE, choice_kind
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from vsop.results.table import Table
    from vsop.workspace.workspace import Workspace

_F = "F = 3 bread jam milk + 2 bread milk + bread jam tea + 2 milk tea\n"
_BASKETS = operand(VALUE, "The baskets, each weighted by how often it occurs.")
_MIN = Clause(
    "min", SHARE, "The least support: a count, or a percentage.", "min_support", required=True
)
_SIZE = Clause("size", SPAN, "At most N items; or from M to N.")
_CONTAINING = Clause("containing", ITEMS, "Only those with all these items; of a column, any one.")
# As in the kernel, which a script of pure algebra does not load.
_MEASURES = (
    *("support", "confidence", "lift", "leverage", "conviction", "zhangs_metric", "jaccard"),
    *("certainty", "kulczynski", "if_support", "then_support"),
)


def _measure_kind(placeholder: str) -> Kind:
    choice = choice_kind(*_MEASURES, many=placeholder.endswith("..."))
    return Kind(placeholder, choice.read, choices=_MEASURES)


def _options(call: Call) -> dict[str, Any]:
    """The clauses of a call as keyword arguments."""
    options = dict(call.options)
    if "size" in options:
        options["min_size"], options["max_size"] = options.pop("size")
    return options


@Command(
    "patterns",
    "The item sets that enough baskets hold, commonest first. The value is weighted by count.",
    _F + "patterns F min 50% closed",
    _BASKETS,
    [
        _MIN,
        Clause("closed", FLAG, "Only those inside no other of equal count."),
        Clause("maximal", FLAG, "Only those inside no other."),
        _SIZE,
        _CONTAINING,
    ],
    has_value=True,
    has_table=True,
)
def patterns(call: Call) -> Table | Value:
    """Mines patterns, and lists them only if the table is wanted."""
    from vsop.mining.patterns import frequent_patterns, patterns

    find = frequent_patterns if call.assigned and call.into is None else patterns
    return find(call.operand, **_options(call))


@Command(
    "rules",
    "Rules that baskets with some items also hold some others, greatest lift first.",
    _F + "rules F min 50% confidence 80% top 3",
    _BASKETS,
    [
        _MIN,
        Clause("confidence", SHARE, "The least confidence; by default 60%.", "min_confidence"),
        Clause("lift", NUMBER, "The least lift."),
        Clause("given", ITEMS, "The if side holds one of these."),
        Clause("then", ITEMS, "The then side is among these."),
        _CONTAINING,
        Clause("nonredundant", FLAG, "No rule that a more general one matches in confidence."),
        _SIZE,
        Clause("top", COUNT, "Only the first rules."),
        Clause(
            "by",
            _measure_kind("MEASURE"),
            "The order: lift by default, confidence, support or another.",
        ),
        Clause(
            "measures", _measure_kind("MEASURE ..."), f"More columns: {', '.join(_MEASURES[3:])}."
        ),
        Clause("chart", choice_kind("scatter", "network", "bars"), "By default the first two."),
    ],
    has_table=True,
)
def rules(call: Call) -> Table:
    """Mines rules."""
    from vsop.mining.rules import rules

    options = _options(call)
    if "lift" in options:
        options["at_least"] = {"lift": options.pop("lift")}
    if "by" in options:
        options["measures"] = [*options.get("measures", ()), options["by"]]
    return rules(call.operand, **options)


@Command(
    "contrast",
    "The item sets that are significantly commoner in one class, and add to their subsets.",
    "C_alpha = 40 a b + 10 a + 10 b c\nC_beta = 5 a b + 30 a c + 25 b\ncontrast",
    clauses=[
        Clause("toward", VALUE, "The wanted records; by default C_alpha."),
        Clause("against", VALUE, "The other records; by default C_beta."),
        Clause("min", SHARE, "The fewest wanted records, or a percentage.", "min_support"),
        Clause("size", SPAN, "At most N items, by default 4; or from M to N."),
        Clause("top", COUNT, "The most sets; by default 20."),
        Clause("by", choice_kind("wracc", "growth", "p"), "The order; by default wracc."),
        Clause("alpha", SHARE, "The greatest chance of any false finding; by default 5%."),
        Clause("gain", NUMBER, "A set's least growth, over each subset's; by default 1.2."),
        Clause("ignore", ITEMS, "Items or columns to leave out."),
        Clause("all", FLAG, "The best sets, significant or not."),
    ],
    has_value=True,
    has_table=True,
)
def contrast(call: Call) -> Table:
    """Contrasts two classes."""
    from vsop.mining.contrast import contrast

    options, names = _options(call), []
    for parameter, register in (("toward", "C_alpha"), ("against", "C_beta")):
        if parameter in options:
            names.append(" ".join(call.arguments[parameter].source.split()))
        else:
            names.append(register)
            options[parameter] = call.workspace.class_named(register)
    in_file = dict(zip(("C_alpha", "C_beta"), call.workspace.class_names or (), strict=False))
    wanted, others = (in_file.get(name, name) for name in names)
    return contrast(names=(wanted, others), **options)


def _miner(suffix: str, kind: PatternKind, counted: bool, summary: str) -> None:
    def run(value: Value, least: int) -> Value:
        return value.frequent(least, kind, counted=counted)

    method(f"FreqPat{suffix}(k)", run, summary, f"{_F}F.FreqPat{suffix}(4)")


_miner("A", "all", False, "The sets that lie in terms of total weight k or more: their support.")
_miner("AV", "all", True, "The sets whose support is at least k, weighted by it.")
_miner("C", "closed", False, "The sets of FreqPatA that are inside no other of equal support.")
_miner("M", "maximal", False, "The sets of FreqPatA that are inside no other.")


@Entry(
    FUNCTIONS,
    "Lcm",
    '"MODE" "FILE" k ["ORDER"]',
    "The patterns that k or more lines of a file of numbers hold; item n is the symbol xn. MODE is "
    "F (all), C (closed) or M (maximal), and with Q after it each is weighted by its support.",
    'Lcm("CQ" "examples/numbers.dat" 2)',
)
def lcm(workspace: Workspace, *literals: str | int) -> Value:
    """Mines a file."""
    from vsop.interop.lcm import lcm

    match literals:
        case (str(mode), str(data), int(least)):
            order = None
        case (str(mode), str(data), int(least), str(order_name)):
            order = workspace.find(order_name)
        case _:
            raise VsopError(
                "Lcm takes a mode, a file, a support and perhaps an order file",
                'as in Lcm("FQ" "baskets.dat" 10)',
            )
    return lcm(workspace.universe, mode, workspace.find(data), least, order)
