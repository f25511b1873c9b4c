"""Frequent patterns and association rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.language.commands.methods import method
from vsop.language.registry import FUNCTIONS, Entry

if TYPE_CHECKING:
    from vsop.workspace.workspace import Workspace

_F = "F = 3 bread jam milk + 2 bread milk + bread jam tea + 2 milk tea\n"


def _miner(suffix: str, kind: str, counted: bool, summary: str) -> None:
    def run(value: Value, least: int) -> Value:
        return value.frequent(least, kind, counted=counted)

    method(f"FreqPat{suffix}(k)", run, summary, f"{_F}F.FreqPat{suffix}(4)")


_miner(
    "A", "all", False, "The sets whose support, the weight of the terms that hold them, is >= k."
)
_miner("AV", "all", True, "The sets whose support is at least k, weighted by it.")
_miner("C", "closed", False, "The sets of FreqPatA that are inside no other of equal support.")
_miner("M", "maximal", False, "The sets of FreqPatA that are inside no other.")


@Entry(
    FUNCTIONS,
    "Lcm",
    '"MODE" "FILE" k ["ORDER"]',
    "The patterns that k or more lines of a file of numbers hold; item n is the symbol xn. MODE is "
    "F (all), C (closed) or M (maximal), and with Q after it each is weighted by its support.",
    "",
)
def lcm(workspace: Workspace, *literals: str | int) -> Value:
    """Mines a file."""
    from vsop.formats.lcm import lcm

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
