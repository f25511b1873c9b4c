"""Turns the tokens of one statement into a tree, with Lark's LALR tables."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from lark import Lark, UnexpectedToken

from vsop.errors import VsopError
from vsop.language.syntax.tree import Statement, Token, Tree

_SHORT = 256  # tokens


@cache
def grammar() -> Lark:
    """The parser. Its tables are kept beside the grammar's bytecode, or in the user's cache."""
    folder = import_module("vsop.grammar").__path__[0]
    with open(f"{folder}/vsop.lark", encoding="utf-8") as file:
        text = file.read()
    return Lark(
        text,
        parser="lalr",
        lexer="basic",
        keep_all_tokens=True,
        maybe_placeholders=False,
        tree_class=Tree,
        cache=_cache_file(f"{folder}/__pycache__"),
    )


def _cache_file(folder: str) -> str | bool:
    # Never Lark's default, the shared temporary folder: the tables are a pickle.
    if not os.access(folder, os.W_OK):
        from platformdirs import user_cache_dir

        try:
            folder = user_cache_dir("vsop", ensure_exists=True)
        except OSError:
            return False
    return f"{folder}/vsop.lark.tables"


def _feed(kinds: tuple[str, ...]) -> tuple[Any, int]:
    """Lark's parser after as many of these tokens as it accepts, and how many those are."""
    parser = grammar().parse_interactive()
    feed: Any = parser.parser_state.feed_token
    for position, kind in enumerate(kinds):
        try:
            feed(Tree(kind, [], position))
        except UnexpectedToken:
            return parser, position
    return parser, len(kinds)


def expected_after(kinds: tuple[str, ...]) -> set[str]:
    """The kinds of token that may follow these, `$END` among them. None may follow an error."""
    parser, accepted = _feed(kinds)
    return {kind for kind in parser.choices() if kind.isupper() and accepted == len(kinds)}


def _tree(kinds: tuple[str, ...]) -> Tree | None:
    parser, accepted = _feed(kinds)
    try:
        end = Tree("$END", [])
        return parser.parser_state.feed_token(end, True) if accepted == len(kinds) else None
    except UnexpectedToken:
        return None


# Long scripts repeat a few shapes of statement, and Lark need see each only once.
_shared_tree = lru_cache(maxsize=1024)(_tree)


def tree_of(kinds: tuple[str, ...]) -> Tree | None:
    """The tree of any statement with these kinds of token; None if they spell none."""
    return _shared_tree(kinds) if len(kinds) <= _SHORT else _tree(kinds)


def parse(tokens: list[Token], doubts: Sequence[VsopError] = ()) -> Statement:
    """The statement that the tokens spell. If they spell none, a doubt is the likely cause."""
    kinds, texts, *_ = zip(*tokens, strict=True)
    if tree := tree_of(kinds):
        return Statement(tree, [*texts], tokens, doubts)
    if doubts:
        raise doubts[0]
    from vsop.language.syntax.slips import syntax_error

    position = _feed(kinds)[1]
    before = kinds[:position]
    expected = expected_after(before)
    if position <= _SHORT:  # LALR tables also offer what could follow only somewhere else
        expected = {kind for kind in expected if _feed((*before, kind))[1] > position}
    raise syntax_error(tokens, position, expected)
