"""Finds what parses as a product of symbols, but was surely meant as something else.

Only the text counts here, so a loaded item named `not` or `true` changes nothing.
"""

from vsop.errors import VsopError
from vsop.language.registry import COMMANDS, MEASURES
from vsop.language.syntax import words
from vsop.language.syntax.context import CONDITIONS
from vsop.language.syntax.slips import no_value
from vsop.language.syntax.tree import VALUE_ENDS, Token

_OPERANDS = ("REGISTER", "INTEGER", "CALL", "OPEN", "STRING", "BRACE_OPEN")
_STATEMENT_ENDS = ("", "SEPARATOR", "DO", "ELIF", "ELSE", "END")
_OPENERS = ("FOR", "WHILE", "IF", "DEF")
_RELATIONS = ("EQUALITY", "ORDERING")


def doubt(tokens: list[Token], place: int, head: str) -> VsopError | None:
    """What is wrong with a keyword that stands as a name.

    Args:
        tokens: A whole statement.
        place: The token's place in it.
        head: The kind of the first token of the innermost statement, after `(` inside brackets.
    """
    token = tokens[place]
    following = [other.kind for other in tokens[place + 1 : place + 3]] + ["", ""]
    previous = tokens[place - 1].kind if place else ""
    in_block = any(other.kind in _OPENERS for other in tokens[:2])
    if hint := _misplaced(token.text, head, previous, following, in_block):
        hint += f"; as an item, write '{token.text}'"
        return VsopError(f"{token.text} would be a symbol here", hint, token.place())
    return None


def _misplaced(word: str, head: str, previous: str, following: list[str], in_block: bool) -> str:
    """Why a word cannot be meant as a name where it stands; nothing if it may be."""
    operand_follows = following[0] in _OPERANDS
    alone = following[0] in _STATEMENT_ENDS
    if not head and (alone or operand_follows or following[0] == "NAMES"):
        if word in words.FOREIGN_STATEMENTS:
            return words.FOREIGN_STATEMENTS[word]
        if word in words.BLOCK_WORDS:
            return f"there is no block for this {word}"
    if word == "where" and following[:2] == ["NAMES", "ASSIGN"]:
        return "where compares with ==, !=, <, <=, > or >="
    if word == "where":
        compared = following[0] in ("NAMES", "REGISTER", "QUOTED") and following[1] in _RELATIONS
        if previous and (compared or previous in VALUE_ENDS):
            return f"where compares one of {', '.join(sorted(MEASURES))}, as in F where size <= 2"
    if word in words.LOGIC_WORDS and (operand_follows or previous in VALUE_ENDS):
        return "it belongs in a condition of if, while or assert; values have &, | and .Without"
    if word in ("true", "false") and previous in ("ASSIGN", "RETURN") and alone:
        return words.FOREIGN_CONDITIONS[word]
    infix = previous in (*VALUE_ENDS, "INTEGER", "NAMES", "QUOTED")
    foreign = words.FOREIGN_OPERATORS.get(word, "") if infix else ""
    if head.lstrip("(") in CONDITIONS:
        foreign = foreign or words.FOREIGN_CONDITIONS.get(word, "")
        operand_follows = True
    if foreign and operand_follows and (word, head) != ("in", "FOR"):
        return foreign
    if following[0] in ("REGISTER", "INTEGER", "STRING", "CALL") and word in COMMANDS:
        if COMMANDS[word].has_value:
            return f"store its value first: D = {word} ..."
        if previous == "ASSIGN":
            return no_value(word)
    if head not in ("", "COMMAND") and not head.startswith("("):
        ended = previous in (*VALUE_ENDS, "INTEGER")
        if word in words.FOREIGN_STATEMENTS and in_block and ended and alone:
            return words.FOREIGN_STATEMENTS[word]
        if word in words.STATEMENT_WORDS and word != "time" and ended:
            return f"{word} starts a statement, so put a line end or ; before it"
    return ""
