"""The statement that is running: its texts, and the registers that it sees."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from vsop.algebra.value import Value
from vsop.errors import VsopError, suggestion
from vsop.language.registry import COMMANDS, FUNCTIONS
from vsop.language.syntax.tree import Statement, Tree
from vsop.limits import MAX_REGISTERS
from vsop.workspace.workspace import Workspace

# A constant stays a Python integer for as long as it can: counting in a loop needs no diagram.
type Result = Value | int

SETTING_NAME = r"[A-Za-z_][A-Za-z0-9_]*"


class Scope:
    """Reads and writes registers, and reads the text of tokens.

    Attributes:
        classic: VSOP could run the script so far, so a likely slip gets a note, not an error.
        own: The registers of the running function, if one is running.
        borrowed: The registers of the workspace that it has read.
        rounds: How many rounds of loops and calls the statement has run.
    """

    statement: Statement
    texts: Sequence[str]

    def __init__(self, workspace: Workspace, settings: Mapping[str, str]) -> None:
        self.workspace = workspace
        self.universe = workspace.universe
        self.classic = True
        self.own: dict[str, Result] | None = None
        self.borrowed: set[str] = set()
        self.rounds = 0
        self._settings = settings
        self._constants: dict[str, tuple[Value, int]] = {}  # the workspace's, with their integers
        self._noted: set[str] = set()

    def text(self, node: Tree) -> str:
        """The text of a node's first token; a string has its `${Name}`s filled in."""
        text = self.texts[node.first]
        if node.type == "STRING" and "${" in text:
            with self.at(node):
                return re.sub(rf"\$?\$\{{({SETTING_NAME})\}}", self._setting, text)
        return text

    def _setting(self, found: re.Match[str]) -> str:
        name, escaped = found[1], found[0].startswith("$$")
        if self.classic and not self._settings:
            self.note(f"{found[0]} stays as it is, since nothing was given with --set")
            return found[0]
        if escaped:
            return found[0][1:]
        if name not in self._settings:
            hint = suggestion(name, self._settings) or f"run the script with --set {name}=..."
            raise VsopError(f"{name} is not set", hint)
        return self._settings[name]

    @contextmanager
    def at(self, node: Tree) -> Iterator[None]:
        """Errors inside that have no place yet point at `node`."""
        try:
            yield
        except VsopError as error:
            error.place = error.place or self.statement.place(node)
            raise

    def note(self, text: str) -> None:
        """A note, given once however often a loop comes by."""
        if text not in self._noted and len(self._noted) < 100:
            self._noted.add(text)
            self.workspace.output.note(text)

    def slip(self, error: VsopError) -> None:
        """Refuses what was surely meant otherwise, unless VSOP would have run it."""
        if not self.classic:
            raise error
        self.note(f"{error.message.replace('would be', 'is')}: {error.hint}")

    def read(self, name: str) -> Result:
        """A register: the running function's own, or else the workspace's."""
        if self.own is not None:
            if name in self.own:
                return self.own[name]
            self.borrowed.add(name)
        value = self.workspace.registers.get(name)
        if value is None:
            raise self._unset(name)
        if (known := self._constants.get(name)) and known[0] is value:
            return known[1]
        if not (self.rounds and value.is_constant()):
            return value
        self._constants[name] = (value, number := value[()])
        return number

    def holds_number(self, name: str) -> bool:
        """Whether there is such a register, with a constant in it."""
        held = (self.own or {}).get(name, self.workspace.registers.get(name))
        return held is not None and (isinstance(held, int) or held.is_constant())

    def write(self, name: str, result: Result) -> None:
        """Sets a register: in a function, one of its own."""
        registers = self.workspace.registers if self.own is None else self.own
        if name not in registers:
            self.check_new_register(name, len(registers))
        if self.own is not None:
            self.own[name] = result
        elif isinstance(result, int):
            value = self.universe.value(result)
            self.workspace.assign(name, value)
            self._constants[name] = (value, result)
        else:
            self.workspace.assign(name, result)

    def check_new_register(self, name: str, count: int) -> None:
        """Refuses a register that could not be told from another thing, or is one too many."""
        if count >= MAX_REGISTERS:
            raise VsopError(f"there would be more than the limit of {MAX_REGISTERS:,} registers")
        if self.own is None and name in self.workspace.functions:
            raise VsopError(f"{name} is a function", "give the register another name")
        if self.own is not None and name in self.borrowed:
            hint = f"pass it in and return it, as in {name} = Name({name}); or set another register"
            raise VsopError(f"a function may read the script's {name}, but not change it", hint)
        if self.own is not None and name in ("C_alpha", "C_beta"):
            hint = "commands would not see it; use another name, and pass that in a clause"
            raise VsopError(f"a function cannot have a {name} of its own", hint)

    def _unset(self, name: str) -> VsopError:
        if name == "_":
            return VsopError("there is no last result yet")
        functions = self.workspace.functions
        if name in functions:
            return VsopError(f"{name} is a function", f"call it as {functions[name].usage}")
        registers = [*(self.own or ()), *self.workspace.registers]
        stem, indexed, _ = name.partition("[")
        sibling = next((other for other in registers if other.startswith(stem + "[")), None)
        hint = f"set it first with {name} = ..."
        if sibling:
            hint += f"; there is {sibling}"
        elif not indexed:
            known = [*(other for other in registers if "[" not in other), *functions, *FUNCTIONS]
            near = "" if name in self.universe else suggestion(name, known)
            hint = near or f"{hint}, or quote it as an item: '{name}'"
        if name.lower() in COMMANDS or name.lower() in ("print", "symbol"):
            hint = f"commands are in lower case: {name.lower()}"
        return VsopError(f"there is no register {name}", hint)
