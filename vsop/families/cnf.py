"""The models of a formula in conjunctive normal form, from a DIMACS file or from lists."""

import operator
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, chain, combinations, pairwise

from vsop.algebra.names import printable
from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError
from vsop.families.edge_order import arrange, narrow_order
from vsop.kernel.counting.cnf_models import OutOfPatienceError, models
from vsop.limits import MAX_SYMBOLS

PATIENCE = 50_000  # formulas that the search may meet before it looks for another order
SHORT_CLAUSE = 6  # a longer one links only each variable to the next
MOST_WIDTH = 0.85  # of the present order's; the numbering often knows what a graph cannot tell


def load_cnf(
    source: str | os.PathLike[str] | Iterable[Iterable[int]],
    universe: Universe | None = None,
    *,
    variables: int = 0,
    note: Callable[[str], object] = lambda text: None,
) -> Value:
    """The models of a formula, each as the set of its true variables `x1`, `x2`, ..., at weight 1.

    The variables keep their order, unless the search is long and another is far narrower.

    Args:
        source: A DIMACS file; or clauses, where 3 is `x3` and -3 its negation.
        universe: By default, a new one.
        variables: How many there are at least. One that is in no clause is free.
        note: Is told what was read.
    """
    if isinstance(source, str | os.PathLike):
        from vsop.data.files import decode, read_bytes

        path = os.fspath(source)
        announced, clauses = _read_dimacs(decode(read_bytes(path), path), path)
    else:
        announced, clauses = 0, [[*map(operator.index, clause)] for clause in source]
        if any(0 in clause for clause in clauses):
            raise VsopError("0 is no literal", "variables count from 1")
    count = max(variables, announced, *(abs(literal) for clause in clauses for literal in clause))
    if count > MAX_SYMBOLS:
        raise VsopError(f"the formula has more variables than the limit of {MAX_SYMBOLS:,} symbols")
    universe = Universe() if universe is None else universe
    with universe.manager.lock, universe.journal:
        names = [f"x{variable}" for variable in range(1, count + 1)]
        new = [name for name in names if name not in universe]
        for name in new:
            universe.declare(name)
        found = None
        with suppress(OutOfPatienceError):
            found = _models(universe, names, clauses, PATIENCE + 4 * count)
        if found is None:
            if order := _narrower(universe.in_order(names), clauses):
                arrange(universe, order, new)
            found = _models(universe, names, clauses, 0)
    note(f"read {len(clauses):,} clauses over {count:,} variables")
    return found


def _places(order: Sequence[str]) -> dict[int, int]:
    return {int(name[1:]): place for place, name in enumerate(order)}


def _models(universe: Universe, names: list[str], clauses: list[list[int]], patience: int) -> Value:
    order = universe.in_order(names)
    place = _places(order)
    coded = [[2 * place[abs(n)] + (n > 0) for n in set(clause)] for clause in clauses]
    symbols = [universe.numbers[name] for name in order]
    return Value(universe, universe.manager.apply(models, symbols, coded, patience))


def _narrower(order: Sequence[str], clauses: list[list[int]]) -> list[str]:
    """An order in which variables that share a clause lie much closer together, if one is found."""
    place = _places(order)
    linked: set[tuple[int, int]] = set()
    for clause in clauses:
        places = sorted({place[abs(literal)] for literal in clause})
        linked.update(combinations(places, 2) if len(places) <= SHORT_CLAUSE else pairwise(places))
    pairs = sorted(linked, key=lambda pair: pair[::-1])
    own = range(len(order))
    found = list(dict.fromkeys(chain(*(pairs[at] for at in narrow_order(pairs, True)), own)))
    narrower = _width(pairs, found) <= MOST_WIDTH * _width(pairs, own)
    return [order[at] for at in found] if narrower else []


def _width(pairs: list[tuple[int, int]], order: Sequence[int]) -> int:
    """The most variables, at any one place, that are decided and linked to one that is not."""
    place = {variable: place for place, variable in enumerate(order)}
    last = list(range(len(order)))
    for pair in pairs:
        first, second = sorted(map(place.__getitem__, pair))
        last[first] = max(last[first], second)
    closing = Counter(last)
    return max(accumulate(1 - closing[at] for at in range(len(order))))


def _read_dimacs(text: str, path: str) -> tuple[int, list[list[int]]]:
    """The number of variables that the file announces, and its clauses."""
    announced: list[int] = []
    clauses: list[list[int]] = [[]]
    for number, line in enumerate(re.split("\r\n?|\n", text), 1):
        words = line.split()
        if words == ["%"]:
            break  # the files of SATLIB end so
        if not words or words[0][0] in "c#":
            continue
        if not announced and (
            header := re.fullmatch(r"p cnf (\d{1,18}) (\d{1,18})", " ".join(words))
        ):
            announced = [int(count) for count in header.groups()]
            continue
        for word in words:
            if not re.fullmatch(r"[-+]?[0-9]{1,18}", word):
                raise VsopError(
                    f'line {number} of {path} has "{printable(word[:40])}" where a literal belongs',
                    "after p cnf VARIABLES CLAUSES, a clause is written as 1 -3 4 0",
                )
            if announced and abs(int(word)) > announced[0]:
                raise VsopError(
                    f"line {number} of {path} has {word}, but announces {announced[0]} variables"
                )
            if int(word):
                clauses[-1].append(int(word))
            else:
                clauses.append([])
    if not announced and (clauses[-1] or len(clauses) == 1):
        raise VsopError(f"{path} is no DIMACS formula", "end each clause with 0, as in 1 -3 4 0")
    if not clauses[-1]:
        clauses.pop()
    if announced and announced[1] != len(clauses):
        hint = "each clause ends with 0; if the file is whole, correct its p line"
        raise VsopError(f"{path} announces {announced[1]} clauses, but has {len(clauses)}", hint)
    return announced[0] if announced else 0, clauses
