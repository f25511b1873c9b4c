"""Tells a slip from a new symbol.

Nothing here gives a word another meaning: it only refuses. The user can always say what is meant,
by declaring the name with `symbol` or by quoting it.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from vsop.algebra.names import quote
from vsop.errors import SLIP, Place, VsopError, nearest, suggestion
from vsop.language.registry import COMMANDS, Command
from vsop.language.run.scope import Scope
from vsop.language.syntax.tree import VALUE_ENDS, Tree
from vsop.language.syntax.words import STATEMENT_WORDS, keywords

_SHORTEST, _LONGEST = 4, 200  # of the names that a slip is looked for in
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_OPERANDS = ("INTEGER", "REGISTER", "STRING")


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
    """A bare name, and the kinds of token around it; no kind at either end of the expression."""

    text: str
    before: str
    after: str
    place: Place


def _words(scope: Scope, node: Tree) -> Iterator[_Word]:
    """The bare names under a node that may be slips."""
    tokens = scope.statement.tokens
    for place in range(node.first, node.last + 1):
        token = tokens[place]
        if token.kind != "NAMES":
            continue
        before = tokens[place - 1].kind if place > node.first else ""
        after = tokens[place + 1].kind if place < node.last else ""
        names = [*re.finditer(r"\w+", token.text)]
        for number, found in enumerate(names, 1):
            if _may_be_slip(scope, found[0]):
                marked = token.line.place(token.column + found.start(), len(found[0]))
                following = after if number == len(names) else "NAMES"
                yield _Word(found[0], before if number == 1 else "NAMES", following, marked)


def _may_be_slip(scope: Scope, word: str) -> bool:
    """Any word may happen to be a loaded item, so only without data is a known one trusted."""
    workspace = scope.workspace
    if word not in scope.universe:
        return True
    return workspace.data is not None and word not in workspace.declared_keywords


def refuse_misspelt_clause(scope: Scope, command: Command, node: Tree) -> None:
    """Otherwise `recommend D form F` would be the product of D, a symbol and F."""
    for word, before, after, place in _words(scope, node):
        near = misspelt(word, command.clauses) or nearest(word, command.clauses, SLIP)
        if word in scope.universe:
            clause_like = bool(near) or word in keywords()
            slip = (after == "INTEGER" and len(word) > 1 and word.isalpha()) or (
                clause_like and (after in ("REGISTER", "STRING") or before in VALUE_ENDS)
            )
        else:
            trailing = before in VALUE_ENDS and len(word) > 2 and word.isalpha()
            slip = after in _OPERANDS or bool(before and near) or trailing
        if slip:
            hint = suggestion(near or word, command.clauses) or f"usage: {command.usage()}"
            if word in COMMANDS and COMMANDS[word].has_value:
                hint = f"store its value first: D = {word} ..."
            message = f"{command.name} has no clause {word}"
            raise VsopError(message, f"{hint}\nas an item, write '{word}'", place)


def refuse_stray_word(scope: Scope, node: Tree) -> None:
    """Otherwise `if F empty do` would test a product, and `if i == 3 do` a new symbol."""
    for word, before, after, place in _words(scope, node):
        if word in scope.universe or after == "BRACKET_OPEN":
            continue
        if before in VALUE_ENDS and len(word) > 2 and word.isalpha():
            message = f"{word} would be a new symbol here"
            raise VsopError(message, f"as an item, write '{word}'", place)
        register = word[0].upper() + word[1:]
        held = (scope.own or {}).get(register, scope.workspace.registers.get(register))
        if held is not None and (isinstance(held, int) or held.is_constant()):
            raise unknown_item(word, register, bare=True, place=place)


def refuse_misspelt_command(scope: Scope, node: Tree, *, in_block: bool) -> None:
    """Otherwise `recomend D add 1` would show a product, and so would `brake` in a loop."""
    first = next(_words(scope, node), None)
    if not first or first.before or len(first.text) < 3:
        return
    word, _, after, place = first
    if after not in ("", "NAMES", *_OPERANDS):
        return
    starters = {name.split()[0] for name in COMMANDS} | STATEMENT_WORDS
    near = None if word in starters else misspelt(word, starters) or nearest(word, starters, SLIP)
    tokens = scope.statement.tokens[node.first : node.last + 1]
    if word in scope.universe:
        slip = bool(near) and after in _OPERANDS
    else:
        operands = any(token.kind in _OPERANDS for token in tokens)
        slip = after in _OPERANDS or (in_block and not after) or bool(near and operands)
    if slip:
        hint = f"did you mean {near}?" if near else "help lists the commands"
        raise VsopError(f"{word} is no command", f"{hint}\nas an item, write '{word}'", place)
    if near and word not in scope.universe:
        scope.note(f"{word} is no command: did you mean {near}?")
