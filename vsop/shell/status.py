"""The bar below the prompt."""

from vsop.algebra.names import printable
from vsop.shell import typed
from vsop.shell.calculator import Calculator
from vsop.workspace.overview import memory_text, model_name


def status_text(calculator: Calculator, before_cursor: str) -> str:
    """What the command being typed takes next; otherwise the lesson, nodes, memory and model."""
    return " " + printable(_guidance(calculator, before_cursor) or _state(calculator))


def _guidance(calculator: Calculator, text: str) -> str:
    if len(text) > typed.LONGEST_ANALYSED:
        return ""
    closed = text[: len(text) - len(typed.open_tail(text.rpartition("\n")[2]))]
    declared = calculator.declared
    lexer = typed.read_open(closed, declared).lexer
    if lexer.command is None:
        unfinished = "\n" in text and not typed.is_complete(text, declared)
        return "A bracket or a block is open. Ctrl-C discards the input." if unfinished else ""
    last = next(token for token in lexer.tokens[::-1] if token.kind in ("COMMAND", "CLAUSE"))
    if last.kind == "COMMAND":
        return lexer.command.usage()
    clause = lexer.command.clauses[last.text]
    return f"{clause.word} {clause.kind.placeholder}".strip() + f": {clause.summary}"


def _state(calculator: Calculator) -> str:
    workspace = calculator.workspace
    parts = [f"{workspace.universe.manager.store.used:,} nodes", memory_text(workspace.universe)]
    if calculator.tutor is not None:
        return " | ".join([calculator.tutor.status(), "hint", "solution", "stop", parts[0]])
    model = model_name(workspace)
    return " | ".join([*parts, f"model {model}" if model else "no model"])
