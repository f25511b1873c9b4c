import copy
import json
import random
import subprocess
import sys
import zipfile
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import as_dict, families

from vsop import Calculator, MemoryLimitError, Universe, VsopError, restore, save
from vsop.workspace import archive

# Written by format 1 from FULL. Every later release must read it: never write it again.
FORMAT_1 = Path(__file__).with_name("format-1.vsopz")
FILES = {
    "people.csv": "age,job,good\n"
    + "".join(f"{20 + 3 * n},{'ab'[n % 2]},{'yn'[n % 3 == 0]}\n" for n in range(12)),
    "orders.csv": "user,day,item,price\n1,1,tea,1.10\n1,2,tea,1.10\n1,2,jam,2.25\n1,3,tea,1.10\n"
    "2,1,jam,2.25\n2,2,jam,2.25\n2,2,牛乳,0.99\n2,3,jam,2.25\n",
    "later.csv": "age,job\n21,a\n50,b\n",
}
HISTORY = """
symbol a(1.5) [p q] time(-2)
F = 2 a p - 100000000000000000000 q time + 1
Zero = 0
Orders = load orders "orders.csv" item "item" user "user" time "day" price "price"
People = load table "people.csv" class "good" want "y" only "job" "a"
"""
FULL = HISTORY + "train_hrm model avgavg dim 2 epochs 1 seed 1\n"
QUESTIONS = """
symbol /v
print F; print Zero; print Orders; print C_alpha; print C_beta; print p q
row 3
last 2
R = time; print R
Later = load table "later.csv"; print Later
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def after(script):
    calculator = Calculator()
    calculator.run(script)
    return calculator


@settings(max_examples=30)
@given(st.lists(families(), max_size=3), st.permutations("abcdefg"), st.integers(0, 7))
def test_values_come_back_in_any_order(fs, order, known):
    source, target = Universe(), Universe()
    save("f.vsopz", {f"R{n}": source.from_sets(f) for n, f in enumerate(fs)}, source)
    target.symbols(order[:known])
    values = restore("f.vsopz", target).registers.values()
    target.audit()
    assert [as_dict(value) for value in values] == fs
    assert target.order[:known] == order[:known]


@pytest.mark.parametrize("value", ["0", "1", "a + 1", "2 a b + c"])
def test_restoring_where_other_symbols_were_declared(value):
    after(f'symbol a b c; F = {value}; save "f.vsopz"')
    script = f'symbol c b a; G = c; restore "f.vsopz"; assert F == {value}; print G; symbol'
    assert Calculator().run(script) == " c\nc b a \n"


def test_a_restored_workspace_answers_as_the_saved_one():
    saved = after(FULL + 'save "f.vsopz"')
    restored = after('restore "f.vsopz"; restore "f.vsopz"')
    assert restored.run(QUESTIONS + "predict 1") == saved.run(QUESTIONS + "predict 1")
    assert restored.workspace.history is restored.workspace.model.history


def test_a_model_keeps_its_own_history():
    after(FULL + 'load orders "orders.csv" item "item" user "day" basket "user"; save "f.vsopz"')
    restored = restore("f.vsopz")
    assert (len(restored.history.users), len(restored.model.history.users)) == (3, 2)


def test_format_1_opens():
    calculator = after(f'restore "{FORMAT_1}"')
    assert calculator.run("print F") == " 2 a p - 100000000000000000000 q time + 1\n"
    assert calculator.run("print Orders.TotalVal; print p q") == " 6\n 0\n"
    workspace = calculator.workspace
    assert workspace.universe.cost("牛乳") == Decimal("0.99")
    assert workspace.data.row(3).support() == ("age=26", "job=a")
    assert workspace.history.baskets(2)[0] == ["jam"]
    assert workspace.model.probabilities(1).tolist() == pytest.approx(
        [0.496429, 0.378215, 0.125357], abs=1e-5
    )


def test_a_file_without_a_model_needs_no_pytorch():
    after(HISTORY + 'save "f.vsopz"')
    code = "import sys, vsop; vsop.Calculator().run(sys.argv[1]); sys.exit('torch' in sys.modules)"
    script = 'restore "f.vsopz"; row 1; last 1; save "g.vsopz"'
    assert subprocess.run([sys.executable, "-c", code, script]).returncode == 0
    assert restore("g.vsopz").history.last(1) == ["tea"]


def test_wide_and_long_values_in_the_opposite_order():
    names = [f"x{n}" for n in range(70_000)]
    source, target = Universe(), Universe(max_nodes=1_000_000)
    values = {
        "Wide": source.from_sets([name] for name in names),
        "Long": source.term(names[:50_000]),
    }
    save("f.vsopz", values)
    long = target.term(names[::-1][20_000:])
    restored = restore("f.vsopz", target).registers
    assert (restored["Wide"].count(), restored["Long"]) == (70_000, long)


@pytest.mark.parametrize(
    ("limits", "error"), [({}, "exclusive group"), ({"max_nodes": 100}, "100 nodes")]
)
def test_a_restore_that_fails_changes_nothing(limits, error):
    source, target = Universe(), Universe(**limits)
    items = [source.symbol(f"x{n}", 2) for n in range(200)]
    source.declare_group(None, ["p", "q"])
    save("f.vsopz", {"F": source.sum(items)})
    target.symbol("x1", 5)
    target.declare_group(None, ["r", "s" if limits else "p"])
    before = target.records()
    with pytest.raises(MemoryLimitError if limits else VsopError, match=error):
        restore("f.vsopz", target)
    target.audit()
    assert target.records() == before


def test_a_save_that_fails_leaves_the_old_file(monkeypatch):
    calculator = after(HISTORY + 'save "f.vsopz"')
    old = Path("f.vsopz").read_bytes()
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 100)
    for statement in ('save "f.vsopz"', 'restore "f.vsopz"'):
        with pytest.raises(VsopError, match="past the limit"):
            calculator.run(statement)
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 10**6)
    with pytest.raises(VsopError, match="loaded as data"):
        calculator.run('save "people.csv"')
    assert Path("f.vsopz").read_bytes() == old


def members_of(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def repack(members):
    with zipfile.ZipFile("bad.vsopz", "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return "bad.vsopz"


def test_other_files_are_named_for_what_they_are():
    after('save "f.vsopz"')
    members = members_of("f.vsopz")
    members["workspace.json"] = members["workspace.json"].replace(b'"version": 2', b'"version": 3')
    with pytest.raises(VsopError, match="format 3, from a later release"):
        restore(repack(members))
    with pytest.raises(
        VsopError, match=r"people\.csv is damaged, or is not a file that save wrote"
    ):
        restore("people.csv")


def test_damage_is_refused_or_harmless():
    after(HISTORY + 'save "f.vsopz"; restore "f.vsopz"')
    good, noise = Path("f.vsopz").read_bytes(), random.Random(1)
    for length in range(0, len(good), 23):
        Path("bad.vsopz").write_bytes(good[:length])
        with pytest.raises(VsopError, match="damaged"):
            restore("bad.vsopz")

    def contents(path):
        found = restore(path)
        values = {name: as_dict(value) for name, value in found.registers.items()}
        rows = found.data.records.numbers.tolist(), found.data.records.codes.tolist()
        return values, found.universe.records(), rows, found.history.times.tolist()

    right, refused = contents("f.vsopz"), 0
    for place in noise.sample(range(len(good)), 300):
        flipped = bytearray(good)
        flipped[place] ^= 1 << noise.randrange(8)
        Path("bad.vsopz").write_bytes(flipped)
        try:
            assert contents("bad.vsopz") == right
        except VsopError:
            refused += 1
    assert refused > 150


ODD = [None, True, -1, 0, 3, 2**70, 1.5, 1e999, "", "a", "p", "model", "1e999", [], [[]], {}, ["a"]]


def mutated(node, noise):
    if not isinstance(node, list | dict) or not node or noise.random() < 0.1:
        return noise.choice(ODD)
    node = copy.copy(node)
    key = noise.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if noise.random() < 0.1:
        del node[key]
    else:
        node[key] = mutated(node[key], noise)
    return node


def test_wrong_content_under_a_right_checksum_never_harms_the_kernel():
    after(HISTORY + 'save "f.vsopz"')
    good, noise, outcomes = members_of("f.vsopz"), random.Random(2), []
    for _ in range(250):
        members = dict(good)
        name = noise.choice([*good, *["workspace.json"] * 10])
        if name == "workspace.json":
            members[name] = json.dumps(mutated(json.loads(good[name]), noise))
        else:
            place = noise.randrange(len(good[name])) & noise.choice([-1, -4, -4])
            patch = noise.choice([b"", b"\0", b"\1", b"\2", b"\xff", b"\xff" * 4, b"\n"])
            members[name] = good[name][:place] + patch + good[name][place + (len(patch) or 4) :]
        calculator = after("symbol time q a; G = a q + time")
        try:
            calculator.run(f'restore "{repack(members)}"; vars; row 3; last 1; save "g.vsopz"')
            outcomes.append(True)
        except VsopError:
            outcomes.append(False)
        calculator.workspace.universe.audit()
        assert calculator.run("assert G == a q + time") == ""
    assert 20 < sum(outcomes) < len(outcomes) / 2


def test_functions_and_indexed_registers_are_saved():
    after('def Twice(F) do return 2 F end; R[1, -2] = a + b; save "f.vsopz"')
    assert after('restore "f.vsopz"').run("Twice(R[1, -2])") == " 2 a + 2 b\n"
