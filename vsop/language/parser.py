"""Turns the tokens of one statement into a tree, with Lark's LALR tables."""

from __future__ import annotations

import os
from functools import cache, lru_cache
from typing import Any

from lark import Lark, UnexpectedToken

import vsop.grammar
from vsop.errors import VsopError
from vsop.language.syntax import Node, Statement, Token


@cache
def grammar() -> Lark:
    """The parser. Its tables are kept beside the grammar's bytecode, or in the user's cache."""
    folder = vsop.grammar.__path__[0]
    with open(f"{folder}/vsop.lark", encoding="utf-8") as file:
        text = file.read()
    return Lark(
        text,
        parser="lalr",
        lexer="basic",
        keep_all_tokens=True,
        maybe_placeholders=False,
        tree_class=Node,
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


class _UnexpectedError(Exception):
    def __init__(self, position: int, expected: set[str]) -> None:
        self.position = position
        self.expected = expected


def _feed(kinds: tuple[str, ...]) -> Any:
    """Lark's parser after these tokens."""
    parser = grammar().parse_interactive()
    feed: Any = parser.parser_state.feed_token
    for position, kind in enumerate(kinds):
        try:
            feed(Node(kind, [], position))
        except UnexpectedToken:
            raise _UnexpectedError(position, expected_after(kinds[:position])) from None
    return parser


def expected_after(kinds: tuple[str, ...]) -> set[str]:
    """The kinds of token that may follow these, `$END` among them. None may follow an error."""
    try:
        return {kind for kind in _feed(kinds).choices() if kind.isupper()}
    except _UnexpectedError:
        return set()


def _tree(kinds: tuple[str, ...]) -> Node:
    try:
        tree: Node = _feed(kinds).parser_state.feed_token(Node("$END", []), True)
    except UnexpectedToken:
        raise _UnexpectedError(len(kinds), expected_after(kinds)) from None
    return tree


# Long scripts repeat a few shapes of statement, and Lark need see each only once.
_shared_tree = lru_cache(maxsize=1024)(_tree)


def parse(tokens: list[Token]) -> Statement:
    """The statement that the tokens spell."""
    kinds = tuple([token[0] for token in tokens])
    try:
        return Statement(_shared_tree(kinds) if len(kinds) <= 256 else _tree(kinds), tokens)
    except _UnexpectedError as unexpected:
        from vsop.language.slips import syntax_error

        error: VsopError = syntax_error(tokens, unexpected.position, unexpected.expected)
        raise error from None
