"""The words that are keywords somewhere, and those of other languages that pass for symbols."""

from functools import cache

from vsop.language.registry import COMMANDS

# Words that start a statement which the grammar spells out.
OPENING_WORDS = frozenset({"for", "while", "if", "def"})
STATEMENT_WORDS = OPENING_WORDS | {
    *("print", "symbol", "autoexport", "assert", "time", "break", "continue", "return")
}
BLOCK_WORDS = frozenset({"do", "elif", "else", "end"})
LOGIC_WORDS = frozenset({"and", "or", "not"})
GRAMMAR_WORDS = STATEMENT_WORDS | BLOCK_WORDS | LOGIC_WORDS | {"in", "where"}

# Each with what to write in its place.
FOREIGN_STATEMENTS = {
    **dict.fromkeys(("elseif", "elsif"), "write elif"),
    **dict.fromkeys(("fi", "done", "endif", "endfor", "endwhile"), "a block ends with end"),
    **dict.fromkeys(("until", "unless"), "write while not ... or if not ..."),
    "foreach": "write for T in F do ... end",
    "function": "write def Name(F) do ... end",
}
FOREIGN_OPERATORS = {
    "in": "F.Weight(T) is 0 unless T is a term of F",
    "is": "write == to compare",
    "xor": "write ^ for the terms of exactly one value",
    "mod": "write % for the remainder",
    "div": "write / for the quotient",
}
FOREIGN_CONDITIONS = {
    **dict.fromkeys(("true", "false"), "0 is false, and any other value is true"),
    "then": "a block is written if ... do ... end",
}


@cache
def keywords() -> frozenset[str]:
    """Every word that is not simply a symbol wherever it stands."""
    commands = [name.split()[0] for name in COMMANDS]
    clauses = [word for command in COMMANDS.values() for word in command.clauses]
    foreign = [*FOREIGN_STATEMENTS, *FOREIGN_OPERATORS, *FOREIGN_CONDITIONS]
    return frozenset({*commands, *clauses, *GRAMMAR_WORDS, *foreign, "all"})


def forms(words: str) -> list[str]:
    """The commands whose names are these words, or start with them."""
    return [name for name in COMMANDS if f"{name} ".startswith(words + " ")]
