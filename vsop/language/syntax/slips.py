"""Messages for syntax errors, with a likely fix for the common slips."""

from itertools import pairwise
from unicodedata import category

from vsop.algebra.names import printable
from vsop.errors import Place, VsopError, suggestion
from vsop.language.registry import COMMANDS
from vsop.language.syntax.tree import Line, Token

_WANTED = {
    "NAMES": "a value",
    "NUMBER": "a number",
    "STRING": "a text in double quotes",
    "REGISTER": "a register",
    "CLOSE": ")",
    "BRACKET_CLOSE": "]",
    "COLON": ":",
    "RANGE": "..",
    "DO": "do",
    "IN": "in",
    "END": "end",
    "BRACE_OPEN": "{",
    "BRACE_CLOSE": "}",
}
_CHARACTER_HINTS = {
    "'": "a quoted name needs its closing quote on the same line",
    '"': "a text needs its closing quote on the same line",
    ".": "weights are whole numbers; a method follows its dot directly, as in F.Count",
    "!": "write != for 'differs from', and not to negate a condition",
    "$": 'a setting goes in a text, as in "${Day}.csv"',
    "\\": "a backslash joins lines only as the last character of one",
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "use straight quotes"),
    **dict.fromkeys("\u2212\u2013\u2014", "use the hyphen - for a minus sign"),
}


def not_utf8(place: Place) -> VsopError:
    """A script holds bytes that are no text."""
    hint = "save the script as UTF-8; a data file is read with load, and a workspace with restore"
    return VsopError("this is not text in UTF-8", hint, place)


def character_error(line: Line, column: int, literal: bool) -> VsopError:
    """No token starts at this column. `literal` says that a number or a text was due."""
    character = line.text[column]
    if character == "\0" or "\udc80" <= character <= "\udcff":
        return not_utf8(line.place(column, 1))
    if character.isspace() or category(character) == "Cf":
        message = f"unexpected invisible character U+{ord(character):04X}"
        return VsopError(message, "type a plain space in its place", line.place(column, 1))
    if literal and character == "'":
        hint = 'file names, columns and user ids go in double quotes, as in "file.csv"'
    else:
        fallback = "put other names in single quotes, as in 'whole milk'"
        hint = _CHARACTER_HINTS.get(character, fallback)
    return VsopError(f"unexpected {printable(character)}", hint, line.place(column, 1))


def power_error(place: Place) -> VsopError:
    """A `^` stands between numbers."""
    message = "^ is no power: it gives the terms that are on exactly one side"
    return VsopError(message, "for a power, write **", place)


def no_value(word: str) -> str:
    """Why a command's word after `R =` is a mere symbol; nothing for any other word."""
    command = COMMANDS.get(word)
    if command is None or command.has_value:
        return ""
    keeping = ', and keep its table with into "FILE"' if command.has_table else ""
    return f"the command {word} has no value to store: start the statement with it{keeping}"


def syntax_error(tokens: list[Token], position: int, expected: set[str]) -> VsopError:
    """The token at `position`, or the end of the statement, cannot follow those before it."""
    stored = [right.text for left, right in pairwise(tokens[:position]) if left.kind == "ASSIGN"]
    unstorable = no_value(stored[-1]) if stored else ""
    wanted = next((f"expected {text}" for kind, text in _WANTED.items() if kind in expected), "")
    if position == len(tokens):
        last = tokens[-1]
        place = last.line.place(last.column + len(last.text), 1)
        if "COLON" in expected and any(token.kind == "QUESTION" for token in tokens):
            wanted = "a choice is written C ? F : G"
        if last.kind == "METHOD_CALL":
            wanted = f"{last.text} takes an argument in brackets"
        return VsopError("the statement ends too early", unstorable or wanted, place)
    token = tokens[position]
    start = 0
    if token.kind == "ASSIGN":  # its hints look at the start of the innermost statement
        start = max((n + 1 for n in range(position) if tokens[n].kind in _STARTS), default=0)
    hint = unstorable or _hint(tokens[start:position], token) or wanted
    return VsopError(f"unexpected {printable(token.text)}", hint, token.place())


def _hint(before: list[Token], token: Token) -> str:
    previous = before[-1].kind if before else ""
    earlier = before[-2].kind if len(before) > 1 else ""
    head = next((part.kind for part in reversed(before) if part.kind in _ENDS_HEAD), "")
    if "FOR" in (previous, earlier):
        return "a loop is written for I in 1..8 do ... end, with a register as its counter"
    if head == "DEF":
        return "write def Name(F, K) do ... end, where each name starts with a capital letter"
    if token.kind in ("AND", "OR", "NOT"):
        return f"{token.text} goes {'before' if token.kind == 'NOT' else 'between'} conditions"
    if head in ("IF", "ELIF", "WHILE", "FOR") and token.kind in ("SEPARATOR", "COLON", "END"):
        return f"a block is written {head.lower()} ... do ... end"
    if before and token.text == before[-1].text and token.text in ("&", "|"):
        return f"conditions are joined by {'and' if token.text == '&' else 'or'}"
    if previous == "POWER" and token.kind == "SIGN":
        return "an exponent has no sign"
    if token.kind in ("COMMA", "CLOSE") and (name := _unknown_function(before, token)):
        return f"there is no function {name}: define it first, with def {name}(...) do ... end"
    if token.text == "/" and not before:
        return "a comment starts with #"
    if token.text == "and" and any(part.kind == "MEASURE" for part in before):
        return "another measure follows and, as in F where size > 1 and weight > 2"
    if token.text == ">" and before and before[-1].text == "<":
        return "write != for 'differs from'"
    if token.text == "or" and any(part.kind == "MEASURE" for part in before):
        return (
            "conditions are joined by and; for either of two, write (F where ...) | (F where ...)"
        )
    if previous == "CALL":
        return f"{before[-1].text} is a function: call it as {before[-1].text}(...)"
    if token.kind == "BRACKET_OPEN" and previous == "BRACKET_CLOSE":
        return "several indexes share their brackets, as in x[I, J]"
    if token.kind == "CLOSE" and previous in ("OPEN", "AMOUNT_OPEN"):
        if earlier == "METHOD_CALL":
            return f"{before[-2].text} takes an argument"
        return (
            f"write {before[-2].text} without brackets" if earlier in _BARE else "expected a value"
        )
    if token.kind.endswith("CLOSE") and previous == "COMMA":
        return "leave out the last comma"
    if token.kind == "ASSIGN":
        if (earlier, len(before)) == ("REGISTER", 2) and previous in _OPERATORS:
            return f"write {before[0].text} = {before[0].text} {before[1].text} ..."
        if token.line.text[token.column + 1 : token.column + 2] in ("<", ">"):
            return f"write {token.line.text[token.column + 1]}="
        if len(before) == 1 and previous == "NAMES":
            name = before[0].text.capitalize()
            return f"a register starts with a capital letter, as in {name} = ..."
        return "write == to compare"
    if previous == "METHOD_CALL":
        return f"{before[-1].text} takes an argument in brackets"
    if token.kind in ("CLOSE", "BRACE_CLOSE", "BRACKET_CLOSE") and previous not in _OPERATORS:
        return "there is no opening bracket for it, or something is missing before it"
    if previous in ("NUMBER", "AMOUNT_REGISTER") and token.kind in (
        *_OPERATORS,
        "WORD",
        "OPEN",
        "METHOD",
    ):
        return "to compute a number here, put it in brackets, as in (N + 1)"
    if (
        before[:1]
        and before[0].kind == "PRINT"
        and "STRING" in (token.kind, previous)
        and previous != "OPEN"
    ):
        return 'print takes commas between its parts, as in print "n =", N'
    if token.kind == "STRING" and (earlier, previous) == ("PRINT", "OPEN"):
        return 'print takes no brackets, as in print "n =", N'
    if token.kind == "STRING":
        first = next((part.text for part in before if part.kind == "NAMES"), "")
        return suggestion(first, COMMANDS) or "an item's name goes in single quotes"
    if token.kind == "REGISTER" and previous in ("BRACE_OPEN", "COMMA"):
        return f"an item that starts with a capital letter is quoted: '{token.text}'"
    if token.kind == "COMMA":
        return "a term is written a b c or {a, b, c}"
    return ""


def _unknown_function(before: list[Token], token: Token) -> str:
    """The register before the bracket that is open, if what follows is a call's arguments."""
    depth = 0
    for outer, inner in reversed([*pairwise(before)]):
        depth += inner.kind.endswith("CLOSE") - inner.kind.endswith("OPEN")
        if depth < 0:
            called = (outer.kind, inner.kind) == ("REGISTER", "OPEN")
            return outer.text if called and (token.kind == "COMMA" or inner is before[-1]) else ""
    return ""


_ENDS_HEAD = ("DEF", "FOR", "IF", "ELIF", "WHILE", "DO")
_STARTS = ("SEPARATOR", "DO", "ELSE")
_BARE = ("METHOD", "COMMAND")
_OPERATORS = ("SIGN", "SET_SUM", "MEET", "MULTIPLY", "EQUALITY", "ORDERING", "POWER")
