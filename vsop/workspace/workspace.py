"""All state of one calculator."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from vsop.algebra.names import quote
from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError, nearest
from vsop.workspace.functions import Definition
from vsop.workspace.output import Output
from vsop.workspace.spelling import spelling_of

if TYPE_CHECKING:
    from hrm.history import History
    from hrm.model import Model
    from vsop.workspace.building import Layout, Source
    from vsop.workspace.loaded import Data

type Export = Callable[[Value], Iterable[str]]


class Workspace:
    """Symbols, registers, data and model.

    Setting an attribute is undone if the statement fails, so replace what an attribute holds;
    never change it in place.

    Attributes:
        new_on_top: Where new symbols go.
        declared_keywords: The keywords that a `symbol` statement has declared.
        script: The path of the running script, if any.
        data: The last file that was loaded.
        classes_from: The file that `C_alpha` and `C_beta` came from, until either is set anew.
        class_names: What that file calls the two classes, such as `Churn = No`.
        frames: Gives the data frame of a name, for `load` in a notebook.
        history: The current purchase history.
        model: The current next-basket model, which keeps the history that it was trained on.
    """

    def __init__(self, universe: Universe, output: Output) -> None:
        self.__dict__["universe"] = universe
        self.universe = universe
        self.output = output
        self.registers: dict[str, Value] = {}
        self.functions: dict[str, Definition] = {}
        self.new_on_top = False
        self.declared_keywords: dict[str, bool] = {}
        self.script: str | None = None
        self.data: Data | None = None
        self.classes_from: str | None = None
        self.class_names: tuple[str, str] | None = None
        self.frames: Callable[[str], Source | None] = lambda name: None
        self.history: History | None = None
        self.model: Model | None = None
        self._watched: dict[str, tuple[str, Export]] = {}
        self._difference: tuple[Value, Value, Value] | None = None

    def __setattr__(self, name: str, value: Any) -> None:
        self.universe.journal.put(self.__dict__, name, value)

    def assign(self, register: str, value: Value) -> None:
        """Sets a register, and exports it if it is watched."""
        if register in self._watched:
            path, export = self._watched[register]
            self.write_file(path, export(value))
        if register in ("C_alpha", "C_beta"):
            self._difference = self.classes_from = self.class_names = None
        self.universe.journal.put(self.registers, register, value)

    def watch(self, register: str, path: str, export: Export) -> None:
        """Writes each later value of a register to a file."""
        from vsop.results.writing import check_writable

        check_writable(path)
        self.universe.journal.put(self._watched, register, (path, export))

    def write_file(self, path: str, pieces: Iterable[str]) -> None:
        """Writes text to a file, all or nothing."""
        from vsop.results.writing import atomic_write

        with atomic_write(path) as temporary, temporary.open("w", encoding="utf-8") as file:
            file.writelines(pieces)

    def find(self, path: str) -> str:
        """A file, folder or pattern to read: in the working directory, or else beside the script.

        Failing both, `examples/...` is the file that comes with vsop.
        """
        if "\0" in path:
            raise VsopError("a file name cannot hold a NUL character")
        path = os.path.expanduser(path)
        beside = os.path.join(os.path.dirname(self.script or ""), path)
        places = [path, beside]
        if path.startswith("examples/"):
            # Inside the package once it is installed, and next to it in a checkout.
            package = os.path.dirname(os.path.dirname(__file__))
            places += [os.path.join(root, path) for root in (package, os.path.dirname(package))]
        if found := next(filter(os.path.exists, places), None):
            return found
        import glob

        return next((place for place in places if any(glob.iglob(place, recursive=True))), path)

    def class_named(self, name: str) -> Value:
        """`C_alpha` or `C_beta`."""
        if name not in self.registers:
            raise VsopError(
                f"there is no register {name}",
                'set C_alpha and C_beta, load a file with class "c" want "v", or name a value',
            )
        return self.registers[name]

    def classes(self) -> tuple[Value, Value]:
        """`C_alpha` and `C_beta`."""
        return self.class_named("C_alpha"), self.class_named("C_beta")

    def difference(self) -> Value:
        """`C_alpha - C_beta`, computed once for each pair of classes."""
        wanted, others = self.classes()
        if self._difference is None or self._difference[:2] != (wanted, others):
            self._difference = (wanted, others, wanted - others)
        return self._difference[2]

    def declare(self, name: str, *, bare: bool = False, by_statement: bool = False) -> None:
        """Declares a symbol at the current end. A keyword that was typed bare prints bare."""
        universe = self.universe
        universe.declare(name, top=self.new_on_top)
        if bare and name in (spelling := spelling_of(universe)).keywords:
            universe.journal.put(spelling.bare, name, True)
            if by_statement:
                universe.journal.put(self.declared_keywords, name, True)

    def columns(self) -> list[str]:
        """The names of the columns that have been loaded."""
        return [key for key in self.universe.groups if isinstance(key, str)]

    def column_items(self, column: str) -> Sequence[str]:
        """The items of a column, named in any letter case. A one-hot column is its own item."""
        from vsop.data.items import column_items

        if (items := column_items(self.universe, column)) is not None:
            return items
        if column in self.universe:
            return [column]
        columns = self.columns()
        listed = f"the columns are {', '.join(columns[:40])}" if columns else "no table is loaded"
        item = nearest(column, self.universe.numbers)
        near = nearest(column, columns)
        meant = f'"{near}"' if near else item and quote(item)
        hint = f"did you mean {meant}?" if meant else listed
        raise VsopError(f'there is no column "{column}"', hint)

    def load(self, layout: Layout, source: Source, clauses: Mapping[str, Any]) -> Data:
        """Loads data as the command does: its classes, history and rows become current."""
        from vsop.workspace.building import load

        clauses = dict(clauses)
        earlier, history = None, None
        if clauses.pop("append", False):
            earlier, history = self.data, self.history if layout == "orders" else None
            if earlier is None and history is None:
                self.output.note("nothing was loaded or restored before, to append to")
            elif earlier and history and earlier.history is None and clauses.get("user"):
                earlier = None  # a table that was loaded since has nothing to do with these orders
        output, label = self.output, f"loading {source if isinstance(source, str) else 'data'}"
        try:
            data = load(
                layout,
                self.source(source),
                self.universe,
                clauses,
                earlier,
                history,
                lambda done: output.progress(label, done, 1),
            )
        finally:
            output.progress(label, 1, 1)
        self.data = data
        for note in data.notes:
            output.note(note)
        if data.wanted is not None and data.others is not None:
            self.assign("C_alpha", data.wanted)
            self.assign("C_beta", data.others)
            self.classes_from, self.class_names = data.path, _class_names(clauses)
        if data.history is not None:
            self.history = data.history
        return data

    def source(self, given: Source) -> Source:
        """What to load: a file of that name, or else a notebook's data frame."""
        if isinstance(given, str) and not os.path.exists(given):
            frame = self.frames(given)
            return given if frame is None else frame
        return given

    def loaded(self) -> Data:
        """The last data that was loaded or restored."""
        if self.data is None:
            raise VsopError("no file has been loaded", 'start with: load table "FILE"')
        return self.data

    def row(self, key: int | str) -> Value:
        """A data row of the last file loaded, by its number or its id."""
        return self.loaded().row(key)

    def record_item(self, name: str) -> str:
        """The item that a name stands for in a typed record: for `age=22`, the range with 22."""
        from vsop.data.schema import record_item

        return record_item(self.universe, name)

    def unknown_item(self, name: str) -> VsopError:
        """The error for a name that should be an item, with the nearest item or column."""
        spellings = {item: quote(item) for item in self.universe.numbers}
        spellings |= {column: f'"{column}"' for column in self.columns()}
        near = nearest(name, spellings)
        hint = f"did you mean {spellings[near]}?" if near else ""
        return VsopError(f"there is no item {quote(name)}", hint)

    def note_symbols(self, heading: str, names: Sequence[str]) -> None:
        """One short note that lists symbols."""
        more = f" and {len(names) - 10} more" if len(names) > 10 else ""
        self.output.note(f"{heading} {' '.join(map(quote, names[:10]))}{more}")

    def note_new_symbols(self, names: Sequence[str]) -> None:
        """One note for the symbols that a statement declared on the spot."""
        self.note_symbols("new symbol:" if len(names) == 1 else "new symbols:", names)
        for name in names:
            distinct = 1 < len(name) == len(set(name)) and name.isalpha()
            if distinct and all(letter in self.universe for letter in name):
                self.output.note(f"{name} is one symbol; for a product, write {' '.join(name)}")
                break


def _class_names(clauses: Mapping[str, Any]) -> tuple[str, str] | None:
    def name(given: Any) -> str:
        tests = given if isinstance(given, list | tuple) else [given]
        values = ", ".join(str(test) for test in tests if not hasattr(test, "relation"))
        parts = [str(test) for test in tests if hasattr(test, "relation")]
        return " ".join([clauses["class_column"], *([f"= {values}"] if values else []), *parts])

    if not clauses.get("want"):
        return None
    wanted, against = name(clauses["want"]), clauses.get("against")
    column = clauses["class_column"]
    values = wanted.removeprefix(f"{column} = ")
    is_list = values != wanted and not {"<", ">", "="} & set(values)
    return wanted, name(against) if against else f"{column} ≠ {values}" if is_list else "the others"
