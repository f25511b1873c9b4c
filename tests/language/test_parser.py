"""The tables are followed as Lark itself follows them, and a bad copy of them is made anew."""

from pathlib import Path

import pytest
from lark import Lark, Token, UnexpectedToken

from vsop.language.syntax import parser, tables

GRAMMAR = (Path(__file__).parents[2] / "grammar" / "vsop.lark").read_text()


def ours(tree):
    return tree.type if tree.type.isupper() else (tree.type, [*map(ours, tree.children)])


def larks(tree):
    return tree.type if isinstance(tree, Token) else (tree.data, [*map(larks, tree.children)])


def test_random_statements_get_the_tree_that_lark_gives(rng):
    lark = Lark(GRAMMAR, parser="lalr", keep_all_tokens=True, maybe_placeholders=False)
    parsed = 0
    for _ in range(400):
        kinds, oracle = (), lark.parse_interactive()
        while len(kinds) < 40:
            due = sorted(parser.expected_after(kinds))
            assert due == sorted(filter(str.isupper, oracle.choices()))
            ending = [kind for kind in due if kind.endswith(("END", "CLOSE", "DO"))]
            kind = rng.choice(ending if ending and rng.random() < len(kinds) / 15 else due)
            try:
                tree = oracle.feed_token(Token(kind, ""))
            except UnexpectedToken:
                assert parser.tree_of((*kinds, kind)) is None
                break
            if kind == "$END":
                assert ours(parser.tree_of(kinds)) == larks(tree)
                parsed += 1
                break
            kinds += (kind,)
    assert parsed > 20


@pytest.mark.parametrize(
    "damage", [lambda kept: kept[:999], lambda kept: kept.replace(b"?start", b"!start")]
)
def test_tables_are_made_again_only_if_cut_short_or_of_another_grammar(
    damage, tmp_path, monkeypatch
):
    made, builds, file = tables.tables(), [], tmp_path / "tables"
    monkeypatch.setattr(tables, "_cache_file", lambda folder: file)
    monkeypatch.setattr(tables, "build", lambda grammar: builds.append(grammar) or made)
    load = tables.tables.__wrapped__
    assert (load(), load(), len(builds)) == (made, made, 1)
    file.write_bytes(damage(file.read_bytes()))
    assert (load(), load(), len(builds)) == (made, made, 2)
