"""The one table of commands, methods, functions and print switches.

Each is declared once, in `vsop.language.commands`. Parsing, completion, help and the reference
pages all come from these declarations.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any


class Kind:
    """What an operand or a clause takes.

    Attributes:
        placeholder: How usage lines show it. Completion goes by it too: `"FILE"`, `"COLUMN"`, ...
        read: Checks an `Argument`, and gives the Python value that the command gets.
        literal: It is made of numbers, texts and words, and is no expression.
        choices: The words that it accepts, if they are fixed.
    """

    def __init__(
        self,
        placeholder: str,
        read: Callable[[Any], Any],
        *,
        literal: bool = True,
        choices: Sequence[str] = (),
    ) -> None:
        self.placeholder = placeholder
        self.read = read
        self.literal = literal
        self.choices = choices


class Clause:
    """A word of a command and what follows it; or, as a command's operand, only the latter.

    Attributes:
        parameter: Its key in `Call.options`: the word itself, unless Python names it otherwise.
        repeats: It may be given several times, and the command gets a list.
    """

    def __init__(
        self,
        word: str,
        kind: Kind,
        summary: str,
        parameter: str = "",
        *,
        required: bool = False,
        repeats: bool = False,
    ) -> None:
        self.word = word
        self.kind = kind
        self.summary = summary
        self.parameter = parameter or word
        self.required = required
        self.repeats = repeats

    def usage(self) -> str:
        """Such as `[top N]`."""
        text = f"{self.word} {self.kind.placeholder}".strip()
        return text if self.required else f"[{text}]"


def operand(kind: Kind, summary: str, *, required: bool = True) -> Clause:
    """What follows a command's own word."""
    return Clause("", kind, summary, required=required)


def text_kind(placeholder: str) -> Kind:
    """One text in double quotes."""
    return Kind(f'"{placeholder}"', lambda argument: argument.single(argument.texts()))


NEW_FILE = text_kind("FILE")
INTO = Clause(
    "into", NEW_FILE, "Writes the table to a .csv, .json, .parquet or .xlsx file, or a chart."
)


class Command:
    """Declares a command: `@Command("name", ...)` above the function that runs it.

    The function gets a `Call`. It returns a `Value`, a `Table`, text to show, or None.

    Attributes:
        name: One word or several, as in `explain load table`.
        summary: What it does, in a sentence or two.
        example: A script that runs in an empty calculator; help computes its output.
        switches: What each of its `/switches` does.
        has_value: `R = command` stores a value: the result, or the table's.
        has_table: It may return a table, and so takes `into "file"`.
        compound: It runs other statements, each of which is a transaction of its own.
    """

    run: Callable[[Any], Any]

    def __init__(
        self,
        name: str,
        summary: str,
        example: str,
        operand: Clause | None = None,
        clauses: Iterable[Clause] = (),
        *,
        switches: dict[str, str] | None = None,
        has_value: bool = False,
        has_table: bool = False,
        compound: bool = False,
    ) -> None:
        self.name = name
        self.summary = summary
        self.example = example
        self.operand = operand
        self.clauses = {clause.word: clause for clause in clauses}
        self.switches = switches or {}
        self.has_value = has_value
        self.has_table = has_table
        self.compound = compound
        if has_table:
            self.clauses.setdefault("into", INTO)

    def __call__[Run: Callable[..., Any]](self, run: Run) -> Run:
        """Enters the command in the table."""
        self.run = run
        COMMANDS[self.name] = self
        return run

    def usage(self) -> str:
        """Such as `sample N from F [seed N]`."""
        parts = [*([self.operand] if self.operand else []), *self.clauses.values()]
        switches = [f"[/{switch}]" for switch in self.switches]
        return " ".join([self.name, *switches, *(part.usage() for part in parts)])


class Entry:
    """Declares a method, a function, a measure or a print switch, in the table that it is given.

    - In `METHODS`, it runs as `run(value)`, or with a `parameter` as `run(value, argument)`.
      The parameter `k` is a number: the weight of the argument's empty term.
    - In `FUNCTIONS`, as `run(workspace, *literals)`; `parameter` is its usage.
    - In `MEASURES`, for `where`, as `run(value, relation, bound)`; with a `parameter`, the value in
      brackets after its name comes last. The bound is an integer or a `Decimal`.
    - In `SWITCHES`, as `run(value)`, giving the text to print in pieces, with its line ends.
      With a `parameter` it may be given a file name to write instead.
    """

    run: Callable[..., Any]

    def __init__(
        self, table: dict[str, Entry], name: str, parameter: str, summary: str, example: str
    ) -> None:
        self.name = name
        self.parameter = parameter
        self.summary = summary
        self.example = example
        table[name] = self

    def __call__[Run: Callable[..., Any]](self, run: Run) -> Run:
        """Says what runs it."""
        self.run = run
        return run


def command_named(words: str) -> Command:
    """The command whose name is spelt with these words, however they are spaced."""
    return COMMANDS[" ".join(words.split())]


COMMANDS: dict[str, Command] = {}
METHODS: dict[str, Entry] = {}
FUNCTIONS: dict[str, Entry] = {}
MEASURES: dict[str, Entry] = {}
SWITCHES: dict[str, Entry] = {}
SYMBOL_SWITCHES = {
    "t": "Later symbols go to the top.",
    "b": "Later symbols go to the bottom, as at first.",
    "v": "Lists the symbols with their costs.",
}
