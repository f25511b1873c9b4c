"""JSON and JSON Lines. Lists of records are read one record at a time, to save memory."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any

from vsop.data.cells.frame import Frame, frame_of_records, frame_of_rows
from vsop.data.cells.grid import Grid, grid_of_rows
from vsop.data.cells.texts import Coder, cell_text
from vsop.data.wording import quoted
from vsop.errors import VsopError

HISTORY_COLUMNS = ["user", "basket", "items"]
"""The columns of JSON in the form `{user: [[item, ...], ...]}`."""

type ByColumns = Callable[[dict[str, dict[str, Any]]], bool]
"""Says whether the outer keys of an object of objects name columns, and not rows."""

_NEXT = re.compile(r"\s*(\S?)")
_OUTER_LIST = re.compile(r"\s*\[\s*(?=[\[{])")
_COMMA = re.compile(r"\s*(?:,\s*|(\]))")


def read_json(path: str, text: str, are_baskets: bool, by_columns: ByColumns) -> Grid | Frame:
    """The records of a file, in any form that pandas writes and the usual others."""
    try:
        if outer := _OUTER_LIST.match(text):
            return _of_rows(path, _members(text, outer.end()))
        values = _values(text, 0)
        first = list(islice(values, 2))
        if len(first) == 1 and isinstance(first[0], dict):
            return _of_object(path, first[0], are_baskets, by_columns)
        return _of_rows(path, chain(first, values))
    except json.JSONDecodeError as error:
        raise VsopError(
            f"line {error.lineno} of {path} is not valid JSON: {error.msg} at column {error.colno}"
        ) from None
    except _RepeatedKeyError as error:
        message = f"an object in {path} has the key {quoted(str(error))} twice"
        raise VsopError(message, "join the two entries, or rename one") from None
    except RecursionError:
        raise VsopError(f"{path} is nested too deeply to be data") from None


class _RepeatedKeyError(Exception):
    """A JSON parser would keep only the last of the key's values."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise _RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return members


# Numbers come as bytes, and so keep their spelling and differ from texts.
_decode = json.JSONDecoder(
    parse_int=str.encode,
    parse_float=str.encode,
    parse_constant=lambda name: None,
    object_pairs_hook=_object,
).raw_decode


def _values(text: str, end: int) -> Iterator[Any]:
    """The values that follow one another, as in JSON Lines."""
    while (found := _NEXT.match(text, end)) and found[1]:
        value, end = _decode(text, found.start(1))
        yield value


def _members(text: str, end: int) -> Iterator[Any]:
    """The members of the list that has been opened, and of any lists after it."""
    while True:
        value, end = _decode(text, end)
        yield value
        if not (found := _COMMA.match(text, end)):
            raise json.JSONDecodeError("Expecting ',' delimiter", text, end)
        end = found.end()
        if found[1]:
            break
    for more in _values(text, end):
        yield from more if isinstance(more, list) else [None]


def _all_are(kind: type, values: Iterable[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)


def _of_rows(path: str, rows: Iterable[Any]) -> Grid | Frame:
    rows = iter(rows)
    first = list(islice(rows, 1))
    kind = dict if _all_are(dict, first) else list

    def checked() -> Iterator[Any]:
        for number, row in enumerate(chain(first, rows), 1):
            if type(row) is not kind:
                raise VsopError(
                    f"the JSON in {path} is not a list of records, as entry {number} shows",
                    "give a list of objects, a list of lists, or {user: [[item, ...], ...]}",
                )
            yield row

    if kind is dict:
        return frame_of_records(map(_flat, checked()), Coder())
    return grid_of_rows(checked(), "record", Coder())


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """With inner objects as columns such as `address.town`, and lists of objects as lists."""
    for value in record.values():
        if type(value) is dict or (type(value) is list and value and type(value[0]) is dict):
            break
    else:
        return record
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if type(value) is list and value and _all_are(dict, value):
            value = {name: [own.get(name) for own in value] for name in _keys(value)}
        inner = _flat(value) if type(value) is dict else None
        flat |= {key: value} if inner is None else {f"{key}.{k}": v for k, v in inner.items()}
    return flat


def _keys(objects: Iterable[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(objects)))


def _of_object(
    path: str, whole: dict[str, Any], are_baskets: bool, by_columns: ByColumns
) -> Grid | Frame:
    parts = list(whole.values())
    match whole:
        case {"columns": list(names), "data": list(rows)} if _all_are(list, rows):
            return _of_split(path, names, rows, whole.get("index"))
        case {"schema": {"primaryKey": list(keys)}, "data": list(rows)} if _all_are(dict, rows):
            frame = frame_of_records(rows, Coder())
            frame.index = [place for place, name in enumerate(frame.header) if name in keys]
            return frame
    lists = [part for part in parts if isinstance(part, list) and part]
    if len(lists) == 1 and (_all_are(dict, lists[0]) or not _all_are(list, parts)):
        if isinstance(lists[0][0], dict | list):  # such as {"count": 2, "rows": [...]}
            return _of_rows(path, lists[0])
    elif parts and _all_are(list, parts):
        if all(_all_are(list, part) for part in parts):
            baskets = ((u, n, basket) for u, own in whole.items() for n, basket in enumerate(own))
            return frame_of_rows(HISTORY_COLUMNS, (row for row in baskets if row[2]))
        if are_baskets and not any(isinstance(part[0], list) for part in lists):
            return _labelled(["items"], list(whole), ([part] for part in parts))
        return frame_of_rows(list(whole), zip_longest(*parts))
    elif parts and _all_are(dict, parts):
        if by_columns(whole):
            labels = _keys(parts)
            return _labelled(list(whole), labels, ([p.get(key) for p in parts] for key in labels))
        frame = frame_of_records(({"": key} | _flat(row) for key, row in whole.items()), Coder())
        frame.index = [0]
        return frame
    return _of_rows(path, [whole])


def _of_split(path: str, names: list[Any], rows: list[list[Any]], labels: Any) -> Frame:
    if any(len(row) != len(names) for row in rows):
        raise VsopError(f"a row of the data in {path} does not have a value for each column")
    header = list(map(cell_text, names))
    if isinstance(labels, list) and len(labels) == len(rows):
        return _labelled(header, labels, rows)
    return frame_of_rows(header, rows)


def _labelled(header: list[str], labels: list[Any], rows: Iterable[list[Any]]) -> Frame:
    frame = frame_of_rows(["", *header], ([a, *row] for a, row in zip(labels, rows, strict=True)))
    frame.index = [0]
    return frame
