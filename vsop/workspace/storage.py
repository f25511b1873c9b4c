"""Saving values, loaded rows, a history and a model in one file, and restoring them."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import hrm
from vsop.algebra.value import Universe, Value
from vsop.data.schema import schema_of
from vsop.data.wording import counted, listed
from vsop.errors import VsopError
from vsop.results.writing import protect
from vsop.workspace.archive import Archive, DamageError, Path, read_archive, write_archive
from vsop.workspace.functions import Definition
from vsop.workspace.loaded import Data
from vsop.workspace.models import using_hrm
from vsop.workspace.stored_rows import describe_rows, read_rows
from vsop.workspace.stored_values import StoredValues, describe

if TYPE_CHECKING:
    from hrm import History, Model
    from vsop.workspace.workspace import Workspace

_REGISTER = re.compile(r"[A-Z][A-Za-z0-9_]*(?:\[.+\])?|_", re.DOTALL)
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
        classes_from: The file that `C_alpha` and `C_beta` were loaded from.
        class_names: What that file calls them.
        functions: The text of each `def`, by its name.
        notes: Where the file disagrees with what the universe had.
    """

    universe: Universe
    registers: dict[str, Value]
    data: Data | None
    history: History | None
    model: Model | None
    keywords: list[str]
    classes_from: str | None
    class_names: tuple[str, str] | None
    functions: dict[str, str]
    notes: list[str]


def save(
    path: Path,
    registers: Mapping[str, Value],
    universe: Universe | None = None,
    *,
    data: Data | None = None,
    history: History | None = None,
    model: Model | None = None,
    keywords: Iterable[str] = (),
    classes_from: str | None = None,
    class_names: tuple[str, str] | None = None,
    functions: Mapping[str, str] | None = None,
) -> None:
    """Writes some values, all symbols of their universe, and the rest of `Restored`, atomically.

    A file with rows, purchases or a model can be read by its owner only.
    """
    for name in registers:
        if not _REGISTER.fullmatch(name):
            hint = "start it with a capital, and go on with letters, digits or _"
            raise VsopError(f"{name!r} cannot be the name of a register", hint)
    loaded = [] if data is None else [data.value, data.wanted, data.others]
    values = [*registers.values(), *(value for value in loaded if value is not None)]
    if universe is None:
        universe = values[0].universe if values else Universe()
    header, members = describe(universe, values)
    header |= {"registers": list(registers), "keywords": sorted(keywords)}
    header |= {"classes_from": classes_from, "functions": dict(functions or {})}
    header["class_names"] = class_names
    header |= {"rows": None, "history": None, "model": model is not None}
    if data is not None:
        header["rows"], arrays = describe_rows(data.path, data.records)
        members |= arrays
    if model is not None:
        with using_hrm(), io.BytesIO() as stream:
            model.save(stream)
            members[_MODEL] = stream.getvalue()
    if model is not None and history is model.history:
        header["history"] = "model"
    elif history is not None:
        header["history"], columns = history.to_plain()
        members |= {_history_member(name): array for name, array in columns.items()}
    is_personal = any(part is not None for part in (data, history, model))
    write_archive(path, header | {"members": sorted(members)}, members, private=is_personal)


def _history_member(name: str) -> str:
    return f"history/{name}.{_HISTORY_TYPES[name]}"


def restore(path: Path, universe: Universe | None = None) -> Restored:
    """Reads a file that `save` wrote into a universe, or else a new one. Nothing is unpickled.

    Symbols that the universe has keep their place; their costs and groups come from the file.
    Ranges that it has stay. The files that the data came from are protected, as after a load.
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
        path_and_rows = read_rows(archive, stored.names)
        loaded = 0 if path_and_rows is None else 3 if path_and_rows[1].classes else 1
        archive.require(len(stored.roots) == len(names) + loaded, "a value is missing")
        classes_from = header.get("classes_from")
        archive.require(isinstance(classes_from, str | None), "its classes have no source")
        class_names: tuple[str, str] | None = None
        match header.get("class_names"):
            case [str(wanted_name), str(others_name)]:
                class_names = wanted_name, others_name
        functions = header.get("functions", {})
        valid = type(functions) is dict and all(
            _REGISTER.fullmatch(name) and type(text) is str for name, text in functions.items()
        )
        archive.require(valid, "its functions are not valid")
        keywords = stored.names(header.get("keywords"))
        model = _read_model(archive) if has_model else None
        history = _read_history(archive, model)
    universe = Universe() if universe is None else universe
    with _blamed_on(archive):
        values = stored.merge_into(universe)
    data = None
    if path_and_rows is not None:
        value, wanted, others = [*values[len(names) :], None, None][:3]
        assert value is not None
        source, records = path_and_rows
        are_orders = history is not None and set(history.items).issuperset(records.names)
        data = Data(source, value, wanted, others, history if are_orders else None, [], records)
    # As it was typed, the last file's name may still find it after its folder has moved.
    for source in (*stored.schema.sources, *([data.path] if data else [])):
        if "\0" not in source and os.path.isfile(source):
            protect(source)
    ranges, notes = schema_of(universe).ranges, []
    if differing := [name for name, own in stored.schema.ranges.items() if ranges[name] != own]:
        notes.append(
            f"kept the present ranges of {listed(differing)}; the file's items have others"
        )
    registers = dict(zip(names, values, strict=False))
    return Restored(
        universe,
        registers,
        data,
        history,
        model,
        keywords,
        classes_from,
        class_names,
        functions,
        notes,
    )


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
        classes_from=workspace.classes_from,
        class_names=workspace.class_names,
        functions={name: definition.text for name, definition in workspace.functions.items()},
    )
    personal = (workspace.data, workspace.history, workspace.model)
    readers = ", which only you can read" if any(part is not None for part in personal) else ""
    held = _contents(workspace.registers, workspace.functions, *personal)
    workspace.output.note(f"saved {held} in {path}{readers}")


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
        for name, text in restored.functions.items():
            if name in workspace.functions and workspace.functions[name].text != text:
                replaced.append(name)
            universe.journal.put(workspace.functions, name, Definition(text, path))
        for name, value in restored.registers.items():
            workspace.assign(name, value)
        if restored.classes_from is not None:
            workspace.classes_from = restored.classes_from
            workspace.class_names = restored.class_names
    held = _contents(
        restored.registers, restored.functions, restored.data, restored.history, restored.model
    )
    for note in (f"restored {held} from {path}", *restored.notes):
        workspace.output.note(note)
    if replaced:
        more = f" and {len(replaced) - 10} more" * (len(replaced) > 10)
        workspace.output.note(f"the file's values replace those of {' '.join(replaced[:10])}{more}")
    if repriced := [name for name, cost in costs.items() if universe.costs[name] != cost]:
        workspace.note_symbols("the file's costs replace those of", repriced)


def _contents(
    registers: Iterable[str],
    functions: Sized,
    data: Data | None,
    history: History | None,
    model: Model | None,
) -> str:
    count = sum(name != "_" for name in registers)
    parts = [f"{count:,} register{'s' * (count != 1)}"]
    parts += [counted(len(functions), "function")] * bool(len(functions))
    parts += [] if data is None else [f"{counted(len(data.records), 'row')} of {data.path}"]
    parts += ["a purchase history"] * (history is not None)
    parts += [] if model is None else [f"the model {model.name}"]
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
