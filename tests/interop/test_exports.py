import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import as_dict, families

from vsop import (
    Calculator,
    Universe,
    VsopError,
    from_export,
    from_graphillion,
    to_export,
    to_graphillion,
)

NAMES = "abcdef"
EXAMPLE = "_i 2\n_o 3\n_n 4\n2 1 F T\n4 2 F 3\n6 2 F 2\n8 2 F T\n5\n6\n8\n"


def universe(order=NAMES):
    u = Universe()
    u.symbols(list(order))
    return u


def test_the_documented_file():
    u = universe("pq")
    p, q = u.symbols("p q")
    assert to_export(5 * p - p * q + 1) == EXAMPLE
    assert to_export(5 * p - p * q + 1, names=True) == "p q \n" + EXAMPLE
    for text in (EXAMPLE, EXAMPLE.replace("\n", " "), "'_i 1' q \r\n" + EXAMPLE):
        assert from_export(u, text) == 5 * p - p * q + 1


def test_ids_are_arbitrary():
    text = "_i 2 _o 1 _n 2 0 1 F T 98765432100 2 0 1 98765432101"
    assert str(from_export(universe("pq"), text)) == "p q + p + q + 1"


@given(families(), st.permutations(NAMES))
def test_round_trips(f, order):
    value = universe().from_sets(f)
    assert as_dict(from_export(universe(), to_export(value))) == f
    for u in (Universe(), universe()):
        assert set(from_graphillion(u, to_graphillion(value, order), order)) == set(f)


def test_wide_values_and_long_weights():
    u = Universe()
    names = [f"s{i}" for i in range(50_000)]
    for value in (u.term(names) + 1, u.term(names[:1], -(7**900))):
        assert from_export(u, to_export(value)) == value


def test_missing_levels_take_the_first_free_names():
    u = universe(["x2"])
    assert str(from_export(u, "_i 3 _o 1 _n 1 2 3 F T 2")) == "x3"
    assert u.order == ["x3", "x1", "x2"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "does not start with _i"),
        (EXAMPLE[:-2], "cut short"),
        (EXAMPLE + "8", "goes on after its end"),
        (EXAMPLE.replace("4 2 F", "4 2 -2"), "line 5 has -2 where"),
        (EXAMPLE.replace("4 2 F 3", "4 2 F 6"), "node 6 is used before"),
        (EXAMPLE.replace("4 2 F", "4 1 F"), "node 2 is not below"),
        (EXAMPLE.replace("4 2 F", "4 3 F"), "not between 1 and 2"),
        (EXAMPLE.replace("4 2 F", "2 2 F"), "defined twice"),
        (EXAMPLE.replace("4 2 F", "5 2 F"), "valid id"),
        (EXAMPLE.replace("_o 3", "_o 0"), "0 digits"),
        (EXAMPLE.replace("_i 2", "_i 99999999999"), "limit of 1,000,000 symbols"),
        (EXAMPLE.replace("_n 4", "_n 99999999999"), "cut short"),
    ],
)
def test_a_damaged_export_is_refused_and_declares_nothing(text, words):
    u = Universe()
    with pytest.raises(VsopError, match=words):
        from_export(u, text)
    assert not u.order


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2 1 B T\n", "does not end with a dot"),
        ("T\n.\nT\n.\n", "goes on after"),
        ("2 1 B\n.\n", "four words"),
        (".", "four words"),
        ("2 3 B T\n.\n", "not between 1 and 2"),
        ("2 1 B T\n3 2 B 2\n.\n", "not below"),
    ],
)
def test_a_damaged_dump_is_refused_and_declares_nothing(text, words):
    u = Universe()
    with pytest.raises(VsopError, match=words):
        from_graphillion(u, text, ["a", "b"])
    assert not u.order


def test_names_for_a_dump_are_checked():
    for names, words in ((["b"], "a is in use"), (["a", "a"], "different"), ("ab", "a list")):
        with pytest.raises(VsopError, match=words):
            to_graphillion(universe().symbol("a"), names)


def mutated(rng, text):
    words = re.findall(r"\S+\s*", text)
    odd = ["0", "1", "7", "-1", "F", "T", "B", ".", "_n", "9" * 18, "9" * 5000, "٣", "\0", "\x1c"]
    for _ in range(rng.randint(1, 2)):
        place = rng.randrange(len(words))
        word = rng.choice(words + odd).strip() + rng.choice(" \n")
        words[place : place + 1] = rng.choice([[word]] * 6 + [[], [word, words[place]]])
    return "".join(words)[: rng.choice([None] * 9 + [rng.randrange(len(text))])]


@pytest.mark.parametrize(
    ("write", "read"), [(to_export, from_export), (to_graphillion, from_graphillion)]
)
def test_mutated_text_gives_a_value_or_an_error(write, read):
    rng = random.Random(8)
    u = universe()
    accepted = []
    for _ in range(1500):
        sets = {frozenset(rng.sample(NAMES, rng.randint(0, 4))): rng.randint(-9, 9) for _ in "123"}
        order = u.order
        try:
            value = read(u, mutated(rng, write(u.from_sets(sets))))
        except VsopError:
            assert u.order == order
        else:
            assert value == u.from_sets(as_dict(value))
            accepted.append(value)
    u.audit()
    assert 50 < len(accepted) < 1000


def test_import_of_any_bytes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(8)
    calculator = Calculator(universe("pq"))
    for start in (b"", b"\x1f\x8b", EXAMPLE.encode()[:20]) * 20:
        (tmp_path / "f").write_bytes(start + rng.randbytes(40))
        with pytest.raises(VsopError, match=r"cannot import f|f is a damaged"):
            calculator.run('Import("f")')
    calculator.universe.audit()
    (tmp_path / "f").write_bytes(EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert calculator.run('Import("f").Items') == " 4 p - q\n"
    with pytest.raises(VsopError, match="one file name"):
        calculator.run("Import(3)")
