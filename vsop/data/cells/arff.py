"""Weka's ARFF, dense or sparse, with its escapes and comments."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vsop.data.arrays import Ints, tally
from vsop.data.cells.frame import Frame, frame_of_records
from vsop.data.cells.grid import split
from vsop.data.cells.texts import Cells, CellType, Coder, Texts
from vsop.errors import VsopError

_VALUE = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\s,{}%'"][^\s,{}%]*"""
_TOKEN = re.compile(rf"{_VALUE}|[{{}}'\"]|%.*")
_ATTRIBUTE = re.compile(rf"^[ \t]*@attribute\s+({_VALUE})\s*(\{{?)\s*({_VALUE})", re.I | re.M)
_DATA = re.compile(r"^[ \t]*@data\b.*", re.I | re.M)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_TYPES: dict[str, CellType] = {"string": "text", "date": ""}


def read_arff(path: str, text: str) -> Frame:
    """The instances. A value that a sparse one leaves out is 0, or the first of its labels."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    marker = _DATA.search(text)
    attributes = _ATTRIBUTE.findall(text, 0, marker.start()) if marker else []
    if not marker or not attributes:
        raise VsopError(f"{path} is not ARFF: it needs @attribute lines, then a @data line")
    header = [_unquoted(name) for name, _, _ in attributes]
    types: list[CellType] = [
        "category" if brace else _TYPES.get(first.lower(), "") for _, brace, first in attributes
    ]
    body = "\n" * text.count("\n", 0, marker.end()) + text[marker.end() :]
    body = re.sub(r"\n[ \t]*%.*", "\n", body)
    grid = split(body.encode(), ",", "'")
    if grid.widths == (len(header),) * 2 and not re.search(r'[\\%{"]', body):
        frame, lines = Frame(header, len(grid), grid.column), grid.lines.tolist()
    else:
        zeros = {str(n): _unquoted(own[2]) if own[1] else "0" for n, own in enumerate(attributes)}
        lines, faulty = list[int](), list[int]()
        frame = frame_of_records(_instances(body, list(zeros), lines, faulty), Coder(), zeros)
        frame.damage[f"does not fit the {len(header)} attributes"] = np.array(faulty, np.int64)

    def read(position: int) -> Cells:
        cells = frame.read(position)
        used, codes = _compacted(cells.codes, len(cells.texts))
        texts = ["" if text == "?" else text for text in cells.texts.spell(used)]
        return Cells(Texts(texts, types[position]), codes)

    return replace(frame, header=header, read=read, place=lambda row: f"line {lines[row]}")


def _compacted(codes: Ints, size: int) -> tuple[Ints, Ints]:
    """The codes in use, of which the first is 0, and each cell's position among them."""
    is_used = tally(codes, size) > 0
    is_used[0] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[codes]


def _instances(
    body: str, keys: list[str], lines: list[int], faulty: list[int]
) -> Iterator[dict[str, str]]:
    """Each instance's values by the number of their attribute. It fills `lines` and `faulty`."""
    known = set(keys)
    for number, line in enumerate(body.split("\n"), 1):
        tokens = [token for token in _TOKEN.findall(line) if token[0] != "%"]
        if not tokens:
            continue
        if len(tokens) > 3 and (tokens[-3], tokens[-1]) == ("{", "}"):  # the instance's weight
            tokens = tokens[:-3]
        is_sparse = (tokens[0], tokens[-1]) == ("{", "}")
        own, values = (tokens[1:-1:2], tokens[2:-1:2]) if is_sparse else (keys, tokens)
        fits = len(own) == len(values) and known.issuperset(own)
        if not fits or not {"'", '"', "{", "}"}.isdisjoint(values):
            faulty.append(len(lines))
            own = values = []
        lines.append(number)
        yield dict(zip(own, map(_unquoted, values), strict=True))


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return _ESCAPE.sub(
        lambda m: chr(int(m[1][1:], 16)) if len(m[1]) > 1 else _ESCAPED.get(m[1], m[1]), token[1:-1]
    )
