"""Tells a slip from a new symbol.

Nothing here gives a word another meaning: it only refuses. The user can always say what is meant,
by declaring the name with `symbol` or by quoting it.
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from vsop.algebra.names import quote
from vsop.errors import SLIP, Place, VsopError, nearest, suggestion
from vsop.language.registry import COMMANDS, FUNCTIONS, MEASURES, METHODS, Command
from vsop.language.run.scope import Scope
from vsop.language.syntax.tree import VALUE_ENDS, Line, Tree
from vsop.language.syntax.words import BLOCK_WORDS, STATEMENT_WORDS, keywords

_SHORTEST, _LONGEST = 4, 200  # of the names that a slip is looked for in
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_OPERANDS = ("INTEGER", "REGISTER", "STRING")
_FOREIGN_JUMPS = ("otherwise", "default", "next", "pass", "skip", "stop", "leave", "then", "begin")
_FOREIGN_COMMANDS = (
    "show",
    "list",
    "display",
    "echo",
    "write",
    "count",
    "let",
    "set",
    "var",
    "call",
)
_FOREIGN_FUNCTIONS = ("abs", "max", "min", "sum", "len", "int", "sqrt", "log", "range", "count")
_LONE_WORDS = ("break", "continue", "return", "else", "exit", "quit")
_BOUNDS = ("SEPARATOR", "DO", "ELSE", "END", "TIME")  # a statement may start after these
_TESTS = ("IF", "ELIF", "WHILE", "ASSERT", "FOR")
_HEADS = (*_TESTS, "SYMBOL", "COMMAND")


def _one_slip_from(name: str) -> Iterator[str]:
    """The name in another case, or with one letter dropped, added, changed or moved."""
    yield from (name.lower(), name.upper(), name.title(), name.capitalize())
    yield from (name.replace("_", " "), name.replace(" ", "_"), name.replace(" ", ""))
    cuts = [(name[:at], name[at : at + 1], name[at + 1 :]) for at in range(len(name) + 1)]
    for left, letter, right in cuts:
        if (letter + right[:1]).isalpha():
            yield left + right[:1] + letter + right[1:]
    for left, letter, right in cuts:
        yield from (left + other + letter + right for other in _LETTERS)
        if letter.isalpha():
            yield from (left + other + right for other in ("", *_LETTERS))


def misspelt(name: str, known: Container[str]) -> str | None:
    """The known name that one slip would turn into this one.

    Names such as `x10` and `row_b`, which come in series, are nobody's misspelling.
    """
    last_word = re.split(r"[\W_\d]+", name.rstrip(")]"))[-1]
    if len(name) > _LONGEST or len(last_word) < _SHORTEST - 1:
        return None
    least = _SHORTEST + (len(name) - len(last_word)) * (len(last_word) < _SHORTEST)
    fitting = (other for other in _one_slip_from(name) if max(len(other), len(name)) >= least)
    return next((other for other in fitting if other != name and other in known), None)


def unknown_item(name: str, meant: str, *, bare: bool, place: Place | None = None) -> VsopError:
    """The error for a new name that is nearly a known one."""
    how = f"write '{name}'" if bare else f"declare it first: symbol {quote(name)}"
    hint = f"did you mean {meant}? If it is a new item, {how}"
    return VsopError(f"there is no item {quote(name)}", hint, place)


class _Word(NamedTuple):
    """A bare name, and what stands around it.

    Attributes:
        before: The kind of the token before it; nothing at the start of an expression or statement.
        after: The kind of the next token; nothing at the end.
        rest: The text of the line from the end of the word, as far as it matters.
        head: Which of `_HEADS` it stands after in its statement, if any.
    """

    text: str
    before: str
    after: str
    rest: str
    head: str
    line: Line
    column: int

    @property
    def place(self) -> Place:
        return self.line.place(self.column, len(self.text))

    def error(self, message: str, hint: str) -> VsopError:
        quoting = f"as an item, write '{self.text}'"
        return VsopError(message, f"{hint}; {quoting}" if hint else quoting, self.place)


def _words(scope: Scope, node: Tree) -> Iterator[_Word]:
    """The bare names under a node that may be slips.

    Any word may happen to be a loaded item, so only without data is a known one trusted.
    """
    tokens = scope.statement.tokens[node.first : node.last + 1]
    kinds = ["", *("" if token.kind in _BOUNDS else token.kind for token in tokens), ""]
    workspace, head = scope.workspace, ""
    trusted = scope.universe if workspace.data is None else workspace.declared_keywords
    declared: set[str] = set()  # by this statement
    for place, token in enumerate(tokens):
        if token.kind in _HEADS or not kinds[place]:
            head = token.kind if token.kind in _HEADS else ""
        if token.kind == "NAMES" and head == "SYMBOL":
            declared.update(token.text.split())
        elif token.kind == "NAMES":
            for found in re.finditer(r"\w+", token.text):
                if found[0] not in trusted and found[0] not in declared:
                    before = "NAMES" if found.start() else kinds[place]
                    after = "NAMES" if found.end() < len(token.text) else kinds[place + 2]
                    end = token.column + found.end()
                    rest, column = token.line.text[end : end + 20], token.column + found.start()
                    yield _Word(found[0], before, after, rest, head, token.line, column)


def _is_plain_word(word: _Word, least: int = 3) -> bool:
    """Whether it looks like a word of some language, which `a` and `x1` do not."""
    return len(word.text) >= least and word.text.isalpha() and word.after != "BRACKET_OPEN"


def refuse_misspelt_clause(scope: Scope, command: Command, node: Tree) -> None:
    """Otherwise `recommend D form F` would be the product of D, a symbol and F."""
    for word in _words(scope, node):
        text, trailing = word.text, word.before in VALUE_ENDS
        near = misspelt(text, command.clauses) or nearest(text, command.clauses, SLIP)
        if text in scope.universe:
            clause_like = bool(near) or text in keywords()
            slip = word.after == "INTEGER" and _is_plain_word(word, 2)
            slip |= clause_like and (trailing or word.after in _OPERANDS)
        else:
            slip = word.after in _OPERANDS or bool(word.before and near)
            slip |= trailing and _is_plain_word(word)
        if slip:
            hint = suggestion(near or text, command.clauses) or f"see help {command.name}"
            if text in COMMANDS and COMMANDS[text].has_value:
                hint = f"store its value first: D = {text} ..."
            raise word.error(f"{command.name} has no clause {text}", hint)


def stray_words(scope: Scope) -> Iterator[VsopError]:
    """The names of a whole statement, in every branch, that read like keywords or functions."""
    tree = scope.statement.tree
    for word in _words(scope, tree):
        if word.head == "COMMAND":
            continue  # its clauses tell more
        if not word.before and not word.head:
            error = _no_command(scope, word, in_block=tree.type != "show")
        else:
            error = None
        if error := error or _no_function(scope, word) or _no_operator(scope, word):
            yield error


def _no_command(scope: Scope, word: _Word, *, in_block: bool) -> VsopError | None:
    """`recomend D add 1`, `show F`, and `brake` or `otherwise` alone in a block."""
    if not _is_plain_word(word) or word.after not in ("", "NAMES", *_OPERANDS):
        return None
    starters = {name.split()[0] for name in COMMANDS} | STATEMENT_WORDS | BLOCK_WORDS
    starters.discard(word.text)
    near = misspelt(word.text, starters) or nearest(word.text, starters, SLIP)
    slip = False
    if in_block and not word.after:
        near = misspelt(word.text, _LONE_WORDS) or nearest(word.text, _LONE_WORDS, 0.75)
        slip = bool(near) or word.text in _FOREIGN_JUMPS
    if word.text in scope.universe:
        slip |= bool(near) and word.after in _OPERANDS
    else:
        slip |= word.text in _FOREIGN_COMMANDS and word.after in _OPERANDS
        slip |= bool(near and re.search('[A-Z0-9"]', word.rest))
        if near and not slip:
            scope.note(f"{word.text} is no command: did you mean {near}?")
    hint = f"did you mean {near}?" if near else "help lists the commands"
    return word.error(f"{word.text} is no command", hint) if slip else None


def _no_function(scope: Scope, word: _Word) -> VsopError | None:
    """`abs(N)`, and `twice(a)` for `Twice(a)`."""
    name = word.text[0].upper() + word.text[1:]
    if word.rest.startswith("(") and (name in scope.workspace.functions or name in FUNCTIONS):
        return word.error(f"there is no function {word.text}", f"did you mean {name}?")
    # A product needs no brackets around one register or number.
    argument = r"\([-A-Z\d]" if word.text in _FOREIGN_FUNCTIONS else r"\((?:[A-Z]\w*|\d+)\)"
    if _is_plain_word(word) and re.match(argument, word.rest):
        methods = suggestion(f".{name}", [f".{method}" for method in METHODS])
        hint = methods or "a function starts with a capital letter, and help methods lists others"
        return word.error(f"there is no function {word.text}", hint)
    return None


def _no_operator(scope: Scope, word: _Word) -> VsopError | None:
    """`1 to 3`, `F union G`, `F with size > 1`, `if empty F do`, and `if i == 3 do`."""
    text, after_value = word.text, word.before in (*VALUE_ENDS, "INTEGER")
    slip = _is_plain_word(word, 2) and after_value and word.after == "INTEGER"
    slip |= _is_plain_word(word) and word.before in VALUE_ENDS and word.after == "REGISTER"
    if text in MEASURES and word.before == "NAMES" and word.after in ("EQUALITY", "ORDERING"):
        return word.error(f"{text} would be a symbol here", f"write F where {text} ...")
    if word.head in _TESTS and text not in scope.universe:
        beside_value = word.before in VALUE_ENDS or word.after in _OPERANDS
        slip |= (_is_plain_word(word) and beside_value) or text in ("null", "nil", "none")
    hint = "see help operators"
    if word.head == "FOR" and text in ("to", "step", "by"):
        hint = "for I in 1..9 counts up by one; for other steps, use while"
    return word.error(f"{text} would be a symbol here", hint) if slip else None


def meant_register(scope: Scope, name: str, node: Tree, *, counting: bool) -> str | None:
    """The register that a new name, in the token `node`, is but for its first letter's case.

    Args:
        scope: Where the name stands.
        name: The name.
        node: Its token.
        counting: The register is a counter or a number that the place calls for.
    """
    register = name[0].upper() + name[1:]
    if register not in (scope.own or ()) and register not in scope.workspace.registers:
        return None
    tokens, place = scope.statement.tokens, node.first
    start, end = place, place + 1
    while start and tokens[start - 1].kind not in _BOUNDS:
        start -= 1
    while end < len(tokens) and tokens[end].kind not in _BOUNDS:
        end += 1
    before = [token.text for token in tokens[start:place] if token.text != "*"]
    after = tokens[place + 1].kind if place + 1 < end else ""
    if before[-1:] == [register]:
        return None  # a coefficient, as in `A a + B b`
    if after in ("METHOD", "METHOD_CALL") or (tokens[place - 1].kind == "IN" and not after):
        return register  # `f.Count`, and `for T in f`
    if len(name) == 1:
        names = {n for t in tokens[start:end] if t.kind == "NAMES" for n in t.text.split()}
        neighbours = names & {chr(ord(name) - 1), chr(ord(name) + 1)}
        if any(not scope.holds_number(other.upper()) for other in neighbours):
            return None  # one of a series, as in `h + i + j`
    accumulates = scope.rounds and before[:2] == [register, "="]  # `Total = total + I`
    return register if counting or accumulates else None


def brings_new_names(scope: Scope, older: int) -> bool:
    """Whether most of the statement's names are not among the `older` first symbols."""
    tokens, numbers = scope.statement.tokens, scope.universe.numbers
    names = {
        n for t in tokens if t.kind in ("NAMES", "SUM") for n in re.findall(r"[a-z]\w*", t.text)
    }
    new = sum(numbers.get(name, older + 1) > older for name in names)
    return new > 1 and 2 * new > len(names)
