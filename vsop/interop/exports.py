"""VSOP's export files and Graphillion's dumps. Both hold levels, not names."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from vsop.algebra.names import printable, quote
from vsop.algebra.value import Universe, Value
from vsop.errors import MemoryLimitError, VsopError
from vsop.kernel.codecs.node_files import EMPTY_TERM, link, node_lines, scan, with_complement_edges
from vsop.limits import MAX_SYMBOLS, MAX_WEIGHT_BITS

_HEADER = re.compile(r"\s*+_i\s++(\d{1,18})\s++_o\s++(\d{1,18})\s++_n\s++(\d{1,18})(?!\S)", re.A)
_FIELDS_AT_A_TIME = 4 * 4096


def _level_array(universe: Universe, levels: Iterable[tuple[str, int]]) -> array[int]:
    """By symbol, the levels of some names."""
    by_symbol = array("i", [0]) * len(universe.names)
    for name, level in levels:
        by_symbol[universe.numbers[name]] = level
    return by_symbol


def export_pieces(value: Value, names: bool = False) -> Iterator[str]:
    """The text of `to_export`, in pieces."""
    universe = value.universe
    order = universe.order
    levels = _level_array(universe, zip(reversed(order), count(1)))
    digits = [digit.root for digit in value.digits()]
    nodes, roots = universe.manager.query(with_complement_edges, digits)
    if names:
        yield "".join(f"{universe.spell(name)} " for name in order) + "\n"
    highest = max((levels[nodes[4 * (root // 2 - 1)]] for root in roots if root > 1), default=0)
    yield f"_i {highest}\n_o {len(roots)}\n_n {len(nodes) // 4}\n"
    for start in range(0, len(nodes), _FIELDS_AT_A_TIME):
        yield node_lines(nodes[start : start + _FIELDS_AT_A_TIME], 2 + start // 2, 2, levels, "F")
    yield "".join(f"{root if root > 1 else 'FT'[root]}\n" for root in roots)


def to_export(value: Value, *, names: bool = False) -> str:
    """The text of a VSOP export file; with `names`, below a line that lists the symbols."""
    return "".join(export_pieces(value, names))


@contextmanager
def _reading(universe: Universe, problem: str) -> Iterator[None]:
    """A transaction, whose errors start by saying what could not be read."""
    try:
        with universe.manager.lock, universe.journal:
            yield
    except MemoryLimitError:
        raise
    except VsopError as error:
        raise VsopError(f"{problem}: {error.message}", error.hint) from None


def _numbers(universe: Universe, text: str, start: int, no_terms: str) -> memoryview:
    """The words from one place on as integers, with the kernel's references for the leaves."""
    rest = text[start:].encode("ascii", "replace")
    numbers, bad = universe.manager.query(scan, rest, ord(no_terms))
    if bad >= 0:
        word = printable(re.split(r"(?a)\s", text[start + bad : start + bad + 40])[0])
        line = text.count("\n", 0, start + bad) + 1
        raise VsopError(f"line {line} has {word} where a number, {no_terms} or T is due")
    return numbers


def _levels(universe: Universe, highest: int) -> list[int]:
    """The symbols of the levels from 1 up. Missing ones are declared at the top."""
    if highest > MAX_SYMBOLS:
        raise VsopError(f"it has more levels than the limit of {MAX_SYMBOLS:,} symbols")
    free = (name for number in count(1) if (name := f"x{number}") not in universe)
    while len(universe) < highest:
        universe.declare(next(free), top=True)
    return universe.manager.store.order()[::-1][:highest]


def from_export(universe: Universe, text: str, source: str = "this text") -> Value:
    """The value in the text of a VSOP export file, with or without its line of names.

    Level 1 is the bottom symbol. Missing levels are declared at the top, as `x1`, `x2`, ...
    """
    with _reading(universe, f"cannot import {source}"):
        header = _HEADER.match(text) or _HEADER.match(text, text.find("\n") + 1)
        if header is None:
            raise VsopError(
                "it does not start with _i, _o and _n", "print /export writes such files"
            )
        highest, places, size = map(int, header.groups())
        if not 0 < places <= MAX_WEIGHT_BITS + 2:
            raise VsopError(f"it has {places:,} digits, not 1 to {MAX_WEIGHT_BITS + 2:,}")
        words = _numbers(universe, text, header.end(), "F")
        if len(words) != 4 * size + places:
            fault = "is cut short" if len(words) < 4 * size + places else "goes on after its end"
            raise VsopError(f"it {fault}", f"its header gives _o {places} and _n {size}")
        lines, symbols = words[: 4 * size], _levels(universe, highest)
        roots = universe.manager.apply_many(link, lines, symbols, words[4 * size :], True)
        return universe.from_digits(Value(universe, root) for root in roots)


def _elements(universe: Universe, names: Sequence[str] | None) -> Sequence[str]:
    if names is None:
        return universe.order
    if isinstance(names, str) or len(set(names)) < len(names):
        raise VsopError("expected a list of different names, as in Graphillion's universe")
    return names


def to_graphillion(value: Value, names: Sequence[str] | None = None) -> str:
    """The terms as text for Graphillion's `loads`, which knows no weights.

    `names` is Graphillion's universe, in its order; by default all symbols from the top.
    """
    names = _elements(value.universe, names)
    levels = {name: level for level, name in enumerate(names, 1)}
    used = value.support()
    if missing := [name for name in used if name not in levels]:
        raise VsopError(f"{quote(missing[0])} is in use, and not among the names")
    if not used:
        return "T\n.\n" if value else "B\n.\n"
    diagram = value.unweighted().diagram()
    level_of = {0: 0} | {value.universe.numbers[name]: levels[name] for name in used}
    if list(used) != sorted(used, key=levels.__getitem__):
        other = Universe(value.universe.manager.store.max_memory)
        for name in names:
            other.declare(name)
        symbols, lows, highs = diagram.columns()
        columns = ([level_of[symbol] for symbol in symbols], lows, highs)
        return to_graphillion(other.from_nodes(columns, diagram.weights(), [diagram.root])[0])
    by_symbol = _level_array(value.universe, ((name, levels[name]) for name in used))
    return node_lines(diagram.fields(), 0, 1, by_symbol, "B") + ".\n"


def from_graphillion(universe: Universe, text: str, names: Sequence[str] | None = None) -> Value:
    """The sets in the text of Graphillion's `dumps`, at weight 1.

    `names` is Graphillion's universe, in its order, and new ones are declared; by default it is
    all symbols from the top.
    """
    with _reading(universe, "cannot read this Graphillion dump"):
        symbols = [universe.declare(name) for name in _elements(universe, names)]
        body, dot, rest = text.partition(".")
        if not dot or rest.strip():
            raise VsopError("it goes on after its dot" if dot else "it does not end with a dot")
        words = _numbers(universe, body, 0, "B")
        if len(words) == 1 and words[0] < 0:
            return universe.value(int(words[0] == EMPTY_TERM))
        if not words or len(words) % 4:
            raise VsopError("it must have four words to a node: id, element, low and high")
        roots = universe.manager.apply_many(link, words, symbols, [words[-4]], False)
        return Value(universe, roots[0])
