"""Frequent patterns and association rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.language.commands.methods import method
from vsop.language.registry import FUNCTIONS, Clause, Command, Entry, operand
from vsop.language.run.arguments import COUNT, FLAG, NUMBER, SHARE, VALUE, choice_kind
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from vsop.results.table import Table
    from vsop.workspace.workspace import Workspace

_F = "F = 3 bread jam milk + 2 bread milk + bread jam tea + 2 milk tea\n"
_BASKETS = operand(VALUE, "The baskets, each weighted by how often it occurs.")
_MIN = Clause(
    "min", SHARE, "The least support: a count, or a percentage.", "min_support", required=True
)
_SIZE = Clause("size", COUNT, "At most this many items.", "max_size")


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
    ],
    has_value=True,
    has_table=True,
)
def patterns(call: Call) -> Table | Value:
    """Mines patterns, and lists them only if the table is wanted."""
    from vsop.mining.patterns import frequent_patterns, patterns

    find = frequent_patterns if call.assigned and call.into is None else patterns
    return find(call.operand, **call.options)


@Command(
    "rules",
    "Rules that baskets with some items also hold some others, greatest lift first.",
    _F + "rules F min 50% confidence 80% top 3",
    _BASKETS,
    [
        _MIN,
        Clause("confidence", SHARE, "The least confidence; by default 60%.", "min_confidence"),
        Clause("lift", NUMBER, "The least lift."),
        Clause("top", COUNT, "Only the first rules."),
        Clause("by", choice_kind("lift", "confidence", "support"), "The order; by default lift."),
        _SIZE,
    ],
    has_table=True,
)
def rules(call: Call) -> Table:
    """Mines rules."""
    from vsop.mining.patterns import rules

    options = dict(call.options)
    at_least = {"lift": options.pop("lift")} if "lift" in options else {}
    return rules(call.operand, at_least=at_least, **options)


def _miner(suffix: str, kind: str, counted: bool, summary: str) -> None:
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
