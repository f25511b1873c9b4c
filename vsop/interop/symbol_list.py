"""The list of symbols, as the `symbol` statement prints it."""

from collections.abc import Iterator
from itertools import groupby

from vsop.algebra.plain_format import GAP, wrap
from vsop.algebra.value import Universe


def symbol_list(universe: Universe, costs: bool) -> Iterator[str]:
    """The symbols from the top, with exclusive groups in brackets."""
    pieces = []
    for group, names in groupby(universe.order, universe.group):
        words = [
            universe.spell(name) + (f"({float(universe.cost(name)):g})" if costs else "")
            for name in names
        ]
        bracketed = group is not None and len(words) > 1
        pieces.append(f"[{GAP.join(words)}]{GAP}" if bracketed else GAP.join(words) + GAP)
    yield from wrap(pieces)
    yield "\n"
