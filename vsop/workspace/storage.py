"""Saving values, loaded rows, a history and a model in one file, and restoring them."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import hrm
from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError
from vsop.workspace.archive import Archive, DamageError, Path, read_archive, write_archive
from vsop.workspace.prediction import using_hrm
from vsop.workspace.stored_values import StoredValues, describe

if TYPE_CHECKING:
    from hrm import History, Model
    from vsop.workspace.loading import Data
    from vsop.workspace.workspace import Workspace

_REGISTER = re.compile(r"[A-Z][A-Za-z0-9_]*|_")
_MODEL = "model.hrm"
_HISTORY_TYPES = {"user_starts": "i64", "basket_starts": "i64", "purchases": "i64", "times": "f64"}


@dataclass(frozen=True, eq=False)
class Restored:
    """What a workspace file held.

    Attributes:
        universe: Where its symbols and values now are.
        registers: The values by name.
        data: The rows and the value of the last file that was loaded.
        history: The purchase history.
        model: The next-basket model, on the CPU.
        keywords: The keywords that a `symbol` statement had declared.
    """

    universe: Universe
    registers: dict[str, Value]
    data: Data | None
    history: History | None
    model: Model | None
    keywords: list[str]


def save(
    path: Path,
    registers: Mapping[str, Value],
    universe: Universe | None = None,
    *,
    data: Data | None = None,
    history: History | None = None,
    model: Model | None = None,
    keywords: Iterable[str] = (),
) -> None:
    """Writes some values, all symbols of their universe, and the rest of `Restored`, atomically."""
    for name in registers:
        if not _REGISTER.fullmatch(name):
            hint = "start it with a capital, and go on with letters, digits or _"
            raise VsopError(f"{name!r} cannot be the name of a register", hint)
    values = [*registers.values(), *([] if data is None else [data.value])]
    if universe is None:
        universe = values[0].universe if values else Universe()
    header, members = describe(universe, values)
    header |= {"registers": list(registers), "keywords": sorted(keywords)}
    header |= {"rows": None, "history": None, "model": model is not None}
    if data is not None:
        records = data.records
        header["rows"] = {"path": data.path, "total": records.total, "names": records.names}
        members |= {"rows/offsets.i64": records.offsets, "rows/codes.i32": records.codes}
        if records.numbers is not None:
            members["rows/numbers.i64"] = records.numbers
    if model is not None:
        with using_hrm(), io.BytesIO() as stream:
            model.save(stream)
            members[_MODEL] = stream.getvalue()
    if model is not None and history is model.history:
        header["history"] = "model"
    elif history is not None:
        header["history"], arrays = history.to_plain()
        members |= {_history_member(name): array for name, array in arrays.items()}
    write_archive(path, header | {"members": sorted(members)}, members)


def _history_member(name: str) -> str:
    return f"history/{name}.{_HISTORY_TYPES[name]}"


def restore(path: Path, universe: Universe | None = None) -> Restored:
    """Reads a file that `save` wrote into a universe, or else a new one. Nothing is unpickled.

    Symbols that the universe has keep their place; their costs and groups come from the file.
    """
    with read_archive(path) as archive:
        stored, header = StoredValues(archive), archive.header
        match header:
            case {"registers": list(names), "members": list(members), "model": bool(has_model)}:
                present = all(type(name) is str and name in archive.names for name in members)
                archive.require(present, "a part is missing")
            case _:
                raise DamageError(path, "its header lacks the registers")
        valid = all(type(name) is str and _REGISTER.fullmatch(name) for name in names)
        archive.require(valid, "a register's name is not valid")
        data_of = _read_rows(archive, stored)
        archive.require(len(stored.roots) == len(names) + bool(data_of), "a value is missing")
        keywords = stored.names(header.get("keywords"))
        model = _read_model(archive) if has_model else None
        history = _read_history(archive, model)
    universe = Universe() if universe is None else universe
    with _blamed_on(archive):
        values = stored.merge_into(universe)
    data = data_of(values.pop()) if data_of else None
    return Restored(universe, dict(zip(names, values, strict=True)), data, history, model, keywords)


def _read_rows(archive: Archive, stored: StoredValues) -> Callable[[Value], Data] | None:
    """The last loaded file, but for its value."""
    match archive.header.get("rows"):
        case None:
            return None
        case {"path": str(path), "total": int(total), "names": names}:
            names = stored.names(names)
        case _:
            raise DamageError(archive.path, "its header does not describe the loaded rows")
    from vsop.data.records import Records
    from vsop.workspace.loading import Data

    offsets, codes = archive.array("rows/offsets.i64"), archive.array("rows/codes.i32")
    count, numbers = len(offsets) - 1, None
    valid = count > 0 and offsets[0] == 0 and offsets[-1] == len(codes)
    valid = valid and (offsets[1:] >= offsets[:-1]).all()
    valid = valid and ((codes >= 0) & (codes < len(names))).all()
    if "rows/numbers.i64" in archive.names:
        numbers = archive.array("rows/numbers.i64")
        valid = valid and len(numbers) == count and (numbers[1:] > numbers[:-1]).all()
        valid = valid and 1 <= int(numbers[0]) <= int(numbers[-1]) <= total < 2**63
    archive.require(valid and (numbers is not None or total == count), "its rows are not valid")
    records = Records(names, offsets, codes, numbers, total, [])
    return lambda value: Data(path, value, None, None, None, [], records)


def _read_model(archive: Archive) -> Model:
    content = bytes(archive.read(_MODEL))
    with _blamed_on(archive), using_hrm():
        return hrm.load(content)


def _read_history(archive: Archive, model: Model | None) -> History | None:
    names = archive.header.get("history")
    if names is None:
        return None
    if names == "model" and model is not None:
        return model.history
    members = {name: _history_member(name) for name in _HISTORY_TYPES}
    arrays = {name: archive.array(m) for name, m in members.items() if m in archive.names}
    with _blamed_on(archive), using_hrm(models=False):
        return hrm.History.from_plain(names, arrays)


@contextmanager
def _blamed_on(archive: Archive) -> Iterator[None]:
    try:
        yield
    except VsopError as error:
        raise type(error)(f"cannot restore {archive.path}: {error.message}", error.hint) from None


def save_workspace(workspace: Workspace, path: str) -> None:
    """Saves all that a calculator holds."""
    save(
        path,
        workspace.registers,
        workspace.universe,
        data=workspace.data,
        history=workspace.history,
        model=workspace.model,
        keywords=workspace.declared_keywords,
    )
    held = _contents(workspace.registers, workspace.history, workspace.model)
    workspace.output.note(f"saved {held} in {path}")


def restore_workspace(workspace: Workspace, path: str) -> None:
    """Adds a file to a calculator. What the file has replaces its like; all else stays."""
    universe = workspace.universe
    with universe.manager.lock, universe.journal:
        costs = dict(universe.costs)
        restored = restore(path, universe)
        for part in ("data", "history", "model"):
            if getattr(restored, part) is not None:
                setattr(workspace, part, getattr(restored, part))
        for name in restored.keywords:
            universe.journal.put(workspace.declared_keywords, name, True)
        replaced = [
            name
            for name, value in restored.registers.items()
            if name != "_" and workspace.registers.get(name, value) != value
        ]
        for name, value in restored.registers.items():
            workspace.assign(name, value)
    held = _contents(restored.registers, restored.history, restored.model)
    workspace.output.note(f"restored {held} from {path}")
    if replaced:
        more = f" and {len(replaced) - 10} more" * (len(replaced) > 10)
        workspace.output.note(f"the file's values replace those of {' '.join(replaced[:10])}{more}")
    if repriced := [name for name, cost in costs.items() if universe.costs[name] != cost]:
        workspace.note_symbols("the file's costs replace those of", repriced)


def _contents(registers: Iterable[str], history: History | None, model: Model | None) -> str:
    count = sum(name != "_" for name in registers)
    parts = [f"{count:,} register{'s' * (count != 1)}"]
    parts += ["a purchase history"] * (history is not None)
    parts += [] if model is None else [f"the model {model.name}"]
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
