"""Reads lists of edges: delimited text, with or without a header, DIMACS and Matrix Market."""

import csv
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.names import printable
from vsop.errors import VsopError, suggestion
from vsop.families.edge_order import components

type Line = tuple[int, list[str]]  # its number, and its cells

_END_COLUMNS = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("origin", "destination"),
    ("start", "end"),
    ("tail", "head"),
]
_END_WORDS = re.compile(  # whole, or beside a number or a further word: node1, from_city
    r"(?i)(?<![a-z])(node|vertex|neighbou?r|state|country|city|"
    + "|".join(name for pair in _END_COLUMNS for name in pair)
    + ")(?![a-z]{2})"
)
_COST_COLUMNS = ("cost", "weight", "length", "distance", "probability")
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_NETWORKX_DATA = re.compile(r"\s+\{(?:'.*)?\}$")  # as in: a b {'weight': 3}
_SEPARATORS = {"tab": "\t", "space": " "}


class ListedEdge(NamedTuple):
    """Two vertex names, a cost if there is one, and a place for messages, such as `line 3`."""

    u: str
    v: str
    cost: Decimal | None
    place: str


class EdgeList(NamedTuple):
    """Edges as listed, vertices that were listed by themselves, and what was decided."""

    edges: list[ListedEdge]
    vertices: Sequence[str | int] = ()
    notes: Sequence[str] = ()


def read_edges(
    text: str,
    source: str,
    separator: str | None,
    header: bool | None,
    ends: Sequence[str] | None,
    cost: str | None,
) -> EdgeList:
    """The edges in the text of the file `source`. The other arguments are as for `load_graph`."""
    lines = [
        (number, line)
        for number, raw in enumerate(re.split("\r\n?|\n", text), 1)
        if (line := re.sub(r"\s#(\s.*)?$", "", raw).strip(" ")).strip()
        and not line.lstrip().startswith(("#", "%", "//"))
    ]
    data = [(number, line.split()) for number, line in lines if line.split()[0] != "c"]
    if data and re.fullmatch(r"p [a-z]+ [0-9]+ [0-9]+", " ".join(data[0][1])):
        return _counted(data[0][1][2], data[0][1][3], data[1:], source)
    if text.startswith("%%MatrixMarket matrix coordinate") and data and len(data[0][1]) == 3:
        return _counted(data[0][1][0], data[0][1][2], data[1:], source)
    lines = [(number, _NETWORKX_DATA.sub(_networkx_weight, line)) for number, line in lines]
    if separator is None:
        common = (
            mark for mark in "\t;," if 2 * sum(mark in line for _, line in lines) > len(lines)
        )
        separator = next(common, " ")
    separator = _SEPARATORS.get(separator, separator)
    if len(separator) != 1:
        raise VsopError('a separator is one character, "tab" or "space"')
    rows = [
        (number, _cells(line, separator, f"line {number} of {source}")) for number, line in lines
    ]
    return table_edges([row for row in rows if row[1]], source, header, ends, cost)


def _networkx_weight(data: re.Match[str]) -> str:
    weight = re.search(r"'weight': ([^,}]+)", data[0])
    return f" {weight[1]}" if weight else ""


def _cells(line: str, separator: str, place: str) -> list[str]:
    if separator == " ":
        line = re.sub(r"\s#.*", "", line).strip().replace("\t", " ")
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except (csv.Error, ValueError) as error:
        raise VsopError(f"{place} cannot be split: {error}") from None
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    if separator == " " and len(cells) > 2 and cells[1] in ("-", "--", "->"):
        del cells[1]
    return cells


def _counted(vertices: str, edges: str, rows: list[Line], source: str) -> EdgeList:
    """A file that starts with how many vertices and edges it has. Vertices count from 1."""
    if not all(re.fullmatch("[0-9]{1,15}", count) for count in (vertices, edges)):
        raise VsopError(f"{source} does not say how many vertices and edges it has")
    rows = [(n, cells[1:] if cells[0] in ("e", "a") else cells) for n, cells in rows]
    found = table_edges([row for row in rows if row[1][:1] != ["n"]], source, False, None, None)
    if int(edges) not in (len(found.edges), 2 * len(found.edges)):  # some count both directions
        raise VsopError(f"{source} announces {edges} edges, but lists {len(found.edges)}")
    return found._replace(vertices=range(1, int(vertices) + 1))


def table_edges(
    rows: list[Line], source: str, header: bool | None, ends: Sequence[str] | None, cost: str | None
) -> EdgeList:
    """The edges in rows of cells. A row of one cell is a vertex, or a title above the header."""
    full = [row for row in rows if len(row[1]) > 1]
    if not full:
        raise VsopError(
            f"{source} lists no edge", "give two vertex names a line, and perhaps a cost"
        )
    if header is None:
        header = ends is not None or cost is not None or _is_header(full, source)
    columns: list[int | None] = [0, 1, 2]
    widest, notes = 3, []
    if header:
        number, names = full[0]
        rows = [row for row in rows if row[0] > number]
        names = [*names, "column 3"] if len(names) == 2 else names
        columns, widest = _columns(names, rows, ends, cost), len(names)
        roles = zip(("", " and ", ", with costs in "), columns, strict=True)
        chosen = "".join(f'{role}"{names[at]}"' for role, at in roles if at is not None)
        notes.append(f"line {number} is a header: edges join {chosen}")
    elif ends is not None or cost is not None:
        raise VsopError("without a header, columns have no names")
    edges, vertices = [], []
    for number, cells in rows:
        place = f"line {number} of {source}"
        u, v, price = ("" if at is None or at >= len(cells) else cells[at] for at in columns)
        if len(cells) > widest:
            hint = "an edge is two vertex names, and perhaps a cost; quote a name that has spaces"
            raise VsopError(f"{place} has {len(cells)} fields", hint)
        if u and v:
            edges.append(ListedEdge(u, v, _cost(price, place), place))
        elif u and not price:
            vertices.append(u)
        else:
            raise VsopError(f"{place} lacks a vertex")
    return EdgeList(edges, vertices, notes)


def _cost(cell: str, place: str) -> Decimal | None:
    if not cell:
        return None
    if not _NUMBER.fullmatch(cell) or re.fullmatch(r"-?[1-9][0-9]{0,2},[0-9]{3}", cell):
        hint = "write a plain number; quote a name that has spaces; or add header, if there is one"
        raise VsopError(f'{place} has "{printable(cell)}" where a cost belongs', hint)
    return exact_decimal(cell.replace(",", "."))


def _numeric(rows: Sequence[Line], column: int) -> bool:
    cells = [row[column] for _, row in rows if column < len(row) and row[column]]
    return bool(cells) and all(map(_NUMBER.fullmatch, cells))


def _is_header(rows: list[Line], source: str) -> bool:
    """Whether the first row is unlike the others. Where that is in doubt, it asks."""
    (number, first), rest = rows[0], rows[1:]
    words_over_numbers = [
        at for at, cell in enumerate(first) if _numeric(rest, at) and not _NUMBER.fullmatch(cell)
    ]
    numbered = any(map(_NUMBER.fullmatch, first))  # as in the edge "s 1"
    if words_over_numbers and (words_over_numbers[-1] > 1 or not numbered):
        return True
    numbers: dict[str, int] = {}
    pairs = [
        (numbers.setdefault(row[0], len(numbers)), numbers.setdefault(row[1], len(numbers)))
        for _, row in rest
    ]
    hint = "add header to leave it out, or no_header to keep it"
    counts = re.fullmatch(rf"([0-9]{{1,15}}) {len(rest)}", " ".join(first))
    if counts and rest and int(counts[1]) >= len(numbers):
        raise VsopError(f"line {number} of {source} may count the vertices and edges", hint)
    if numbered or first[0] in numbers or first[1] in numbers:
        return False
    usual = sum(bool(_END_WORDS.search(name)) for name in first)
    if usual >= 2 and not any(map(_END_WORDS.search, numbers)):
        return True
    if len(pairs) > 2 and len(components(pairs)) == 1:
        shown = printable(" ".join(first))
        raise VsopError(f'line {number} of {source}, "{shown}", may be a header or an edge', hint)
    return False


def _columns(
    names: list[str], rows: list[Line], ends: Sequence[str] | None, cost: str | None
) -> list[int | None]:
    """The places of the two ends and of the cost: as named, or else by the usual names."""
    places = {name.lower(): place for place, name in enumerate(names)}

    def find(name: str) -> int:
        if name.lower() not in places:
            hint = suggestion(name, names) or f"there are {printable(', '.join(names))}"
            raise VsopError(f'there is no column "{printable(name)}"', hint)
        return places[name.lower()]

    if ends is None:
        ends = next((pair for pair in _END_COLUMNS if places.keys() >= set(pair)), None)
    if ends is not None and len(ends) != 2:
        raise VsopError("ends takes two columns")
    labelled = [place for place, name in enumerate(names) if name.lower() not in ("", "id")]
    u, v = map(find, ends) if ends else (labelled if len(labelled) > 1 else [0, 1])[:2]
    if cost is None:
        cost = next((name for name in _COST_COLUMNS if name in places), None)
    if cost is not None:
        return [u, v, find(cost)]
    numeric = [place for place in labelled if place not in (u, v) and _numeric(rows, place)]
    return [u, v, numeric[0] if len(numeric) == 1 else None]
