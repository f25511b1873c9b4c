"""Turns the tokens of one statement into a tree, by following the grammar's LALR tables."""

from collections.abc import Sequence
from functools import lru_cache

from vsop.errors import VsopError
from vsop.language.syntax.tables import Reduction, tables
from vsop.language.syntax.tree import Statement, Token, Tree

_SHORT = 256  # tokens


def _reduced(reduction: Reduction, parts: list[Tree]) -> Tree:
    _, name, may_vanish, spliced = reduction
    children = parts
    if True in spliced:
        children = parts[0].children if spliced[0] else parts[:1]  # a long list grows in place
        for part, inlined in zip(parts[1:], spliced[1:], strict=True):
            children += part.children if inlined else [part]
    return children[0] if may_vanish and len(children) == 1 else Tree(name, children)


def _feed(kinds: tuple[str, ...]) -> tuple[int, int, list[Tree]]:
    """How many of these tokens the parser accepts, and its state and its trees after them."""
    _, actions, start, end = tables()
    states = [start]
    trees: list[Tree] = []
    for position, kind in enumerate(kinds):
        while isinstance(action := actions[states[-1]].get(kind), tuple):
            first = len(trees) - len(action[3])
            trees[first:] = [_reduced(action, trees[first:])]
            goto = actions[states[first]][action[0]]
            assert isinstance(goto, int)
            states[first + 1 :] = [goto]
            if goto == end:
                return position + 1, end, trees
        if action is None:
            return position, states[-1], trees
        states.append(action)
        trees.append(Tree(kind, [], position))
    return len(kinds), states[-1], trees


def expected_after(kinds: tuple[str, ...]) -> set[str]:
    """The kinds of token that may follow these, `$END` among them. None may follow an error."""
    accepted, state, _ = _feed(kinds)
    return {kind for kind in tables().actions[state] if kind.isupper() and accepted == len(kinds)}


def _tree(kinds: tuple[str, ...]) -> Tree | None:
    accepted, _, trees = _feed((*kinds, "$END"))
    return trees[0] if accepted > len(kinds) else None


# Long scripts repeat a few shapes of statement, and each need be parsed only once.
_shared_tree = lru_cache(maxsize=1024)(_tree)


def tree_of(kinds: tuple[str, ...]) -> Tree | None:
    """The tree of any statement with these kinds of token; None if they spell none."""
    return _shared_tree(kinds) if len(kinds) <= _SHORT else _tree(kinds)


def parse(tokens: list[Token], doubts: Sequence[VsopError] = ()) -> Statement:
    """The statement that the tokens spell. If they spell none, a doubt is the likely cause."""
    kinds, texts, *_ = zip(*tokens, strict=True)
    if tree := tree_of(kinds):
        return Statement(tree, texts, tokens, doubts)
    if doubts:
        raise doubts[0]
    from vsop.language.syntax.slips import syntax_error

    position = _feed(kinds)[0]
    before = kinds[:position]
    expected = expected_after(before)
    if position <= _SHORT:  # LALR tables also offer what could follow only somewhere else
        expected = {kind for kind in expected if _feed((*before, kind))[0] > position}
    raise syntax_error(tokens, position, expected)
