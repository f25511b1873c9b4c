"""The rows of the last load in a workspace file. docs/workspace-files.md gives the layout."""

from collections.abc import Callable
from typing import Any

from vsop.data.records import Records
from vsop.workspace.archive import Archive, DamageError, Member

_WANTED, _OTHERS = 1, 2


def describe_rows(path: str, records: Records) -> tuple[dict[str, Any], dict[str, Member]]:
    """The header's entry for some records, and their members."""
    members: dict[str, Member] = {
        "rows/offsets.i64": records.offsets,
        "rows/codes.i32": records.codes,
    }
    if records.numbers is not None:
        members["rows/numbers.i64"] = records.numbers
    if records.classes is not None:
        members["rows/classes.i32"] = _WANTED * records.classes[0] + _OTHERS * records.classes[1]
    entry = {"path": path, "total": records.total, "names": records.names, "ids": records.ids}
    return entry, members


def read_rows(archive: Archive, symbols: Callable[[Any], list[str]]) -> tuple[str, Records] | None:
    """What `describe_rows` was given, if the file has rows. `symbols` checks a list of names."""
    match archive.header.get("rows"):
        case None:
            return None
        case {"path": str(path), "total": int(total), "names": names} as entry:
            names, ids = symbols(names), entry.get("ids")
        case _:
            raise DamageError(archive.path, "its header does not describe the loaded rows")
    offsets, codes = archive.array("rows/offsets.i64"), archive.array("rows/codes.i32")
    count, numbers, classes = len(offsets) - 1, None, None
    valid = count > 0 and offsets[0] == 0 and offsets[-1] == len(codes)
    valid = valid and (offsets[1:] >= offsets[:-1]).all()
    valid = valid and ((codes >= 0) & (codes < len(names))).all()
    if "rows/numbers.i64" in archive.names:
        numbers = archive.array("rows/numbers.i64")
        valid = valid and len(numbers) == count and (numbers[1:] > numbers[:-1]).all()
        valid = valid and 1 <= int(numbers[0]) <= int(numbers[-1]) <= total < 2**63
    if "rows/classes.i32" in archive.names:
        marks = archive.array("rows/classes.i32")
        valid, classes = valid and len(marks) == count, (marks == _WANTED, marks == _OTHERS)
    if ids is not None:
        valid = valid and type(ids) is list and len(ids) == count
        valid = valid and all(type(name) is str for name in ids)
    archive.require(valid and (numbers is not None or total == count), "its rows are not valid")
    return path, Records(names, offsets, codes, numbers, total, [], classes, ids)
