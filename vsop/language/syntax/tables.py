"""The LALR tables that Lark makes of the grammar, kept as plain data.

Importing Lark and loading its own cache would take half the time of a short script.
"""

import marshal
import os
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import NamedTuple

# The rule's name; the name of its tree; whether a lone child stands for it; and for each child,
# whether that child's own children take its place, as for a rule whose name starts with `_`.
type Reduction = tuple[str, str, bool, tuple[bool, ...]]


class Tables(NamedTuple):
    """What a parser and a scanner need.

    Attributes:
        patterns: The regular expression of each kind of token.
        actions: For each state and each symbol that may follow: the next state, or a reduction.
    """

    patterns: dict[str, str]
    actions: dict[int, dict[str, int | Reduction]]
    start: int
    end: int


def build(grammar: str) -> Tables:
    """Has Lark make the tables. They are read from the form that it gives to other runtimes."""
    from lark import Lark
    from lark.grammar import Rule

    lark = Lark(grammar, parser="lalr", lexer="basic", maybe_placeholders=False)
    data, rules = lark.memo_serialize([Rule])
    table = data["parser"]["parser"]
    reductions = {
        number: (
            str(rule["origin"]["name"]),
            str(rule["alias"] or rule["origin"]["name"]),
            bool(rule["options"]["expand1"] and not rule["alias"]),
            tuple(symbol["name"].startswith("_") for symbol in rule["expansion"]),
        )
        for number, rule in rules.items()
    }
    actions = {
        state: {
            sys.intern(str(table["tokens"][symbol])): reductions[target["@"]] if reduces else target
            for symbol, (reduces, target) in row.items()
        }
        for state, row in table["states"].items()
    }
    patterns = {str(terminal.name): terminal.pattern.to_regexp() for terminal in lark.terminals}
    return Tables(patterns, actions, table["start_states"]["start"], table["end_states"]["start"])


@cache
def tables() -> Tables:
    """The tables. They are kept beside the grammar's bytecode, or in the user's cache."""
    folder = import_module("vsop.grammar").__path__[0]
    with open(f"{folder}/vsop.lark", encoding="utf-8") as file:
        grammar = file.read()
    path = _cache_file(f"{folder}/__pycache__")
    with suppress(OSError, EOFError, ValueError, TypeError), open(path, "rb") as kept:
        source, *fields = marshal.loads(kept.read())
        if source == grammar:
            return Tables(*fields)
    made = build(grammar)
    # A reader that comes too early finds the file cut short, and makes the tables itself.
    with suppress(OSError), open(path, "wb") as written:
        marshal.dump((grammar, *made), written)
    return made


def _cache_file(folder: str) -> str:
    if not os.access(folder, os.W_OK):
        from platformdirs import user_cache_dir

        with suppress(OSError):
            folder = user_cache_dir("vsop", ensure_exists=True)
    return f"{folder}/vsop.{sys.implementation.cache_tag}.tables"
