import io
import json
import subprocess
import sys
from itertools import combinations

import pytest
from shops import habitual

import hrm
import vsop
from vsop import Calculator, VsopError
from vsop.language.commands.next_basket import MODEL_NAMES
from vsop.workspace.output import Output

SHOP = habitual(items=10) | {"17": [["p1"], ["p2", "p3"]], "all": [["p4"], ["p4"]]}


class Recorder(Output):
    interrupt_at = None

    def __init__(self):
        super().__init__(io.StringIO(), "json")
        self.notes = []

    def note(self, text):
        self.notes.append(text)

    def progress(self, label, done, total):
        if self.interrupt_at and label.startswith("training") and self.interrupt_at < done < 1:
            raise KeyboardInterrupt


class Shell:
    def __init__(self):
        self.output = Recorder()
        self.calculator = Calculator(output=self.output)
        self.workspace = self.calculator.workspace

    def __call__(self, script):
        self.output.stream, self.output.notes = io.StringIO(), []
        self.calculator.execute(script.splitlines())
        return self.output.stream.getvalue()

    def rows(self, script):
        return json.loads(self(script))


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.json").write_text(json.dumps(SHOP))
    return Shell()


@pytest.fixture
def shell(empty):
    assert empty('B = load orders "shop.json"\ntrain_hrm dim 4 epochs 1') == ""
    return empty


def test_the_language_offers_every_model():
    assert tuple(hrm.MODELS) == MODEL_NAMES


def test_a_prediction_is_a_table_and_a_term(shell):
    expected = shell.workspace.model.recommend("17", 3)
    rows = shell.rows("predict 17 top 3")
    assert [tuple(row.values())[:4] for row in rows] == [
        ("17", rank, *pair) for rank, pair in enumerate(expected, 1)
    ]
    shell('P = predict "17" top 3\nL = last 17\nassert L == p2 p3')
    assert list(shell.workspace.registers["P"]) == [{item for item, _ in expected}]
    assert len(shell.rows("recommend P from B add 1 del 3 top 5")) == 5


def test_predict_all(shell):
    rows = shell.rows("predict all top 2")
    assert [row["user"] for row in rows] == [user for user in SHOP for _ in range(2)]
    assert [row["item"] for row in rows[-2:]] == [
        r["item"] for r in shell.rows('predict "all" top 2')
    ]
    assert int(shell("A = predict all top 2\nprint A.TotalVal")) == len(SHOP)
    rows = shell.rows("predict all new top 100")
    assert {r["item"] for r in rows if r["user"] == "all"} == set(shell.workspace.history.items) - {
        "p4"
    }


def test_after_takes_a_basket_from_the_algebra(shell):
    rows = shell.rows("L = last 17\npredict 17 after L.Change(p0) / p3")
    expected = shell.workspace.model.recommend("17", after=["p0", "p2"])
    assert [(row["item"], row["score"]) for row in rows] == expected


def test_an_unseen_item_gets_a_note(shell):
    assert shell.rows("predict 17 after p0") == shell.rows("predict 17 after p0 caviar")
    assert "never seen them bought: caviar" in shell.output.notes[-1]
    assert shell.rows("predict 17") == shell.rows("predict 17 after caviar")
    assert "follows the real last basket" in shell.output.notes[-1]
    assert len(shell.rows('predict "once" after caviar')) == 5


def test_best_for_a_user_is_exact(shell):
    chances = vsop.probabilities(shell.workspace.model, "17")
    baskets = sorted(combinations(chances, 3), key=lambda b: -sum(map(chances.get, b)))
    expected = [set(basket) for basket in baskets if not {"p2", "p3"} <= set(basket)][:3]
    rows = shell.rows('best 3 from B.Choose(3).NonSup(p2 p3) for "17"')
    assert [set(row["items"]) for row in rows] == expected
    assert rows[0]["score"] == pytest.approx(sum(map(chances.get, expected[0])))


def test_recommend_for_a_user_puts_the_likeliest_change_first(shell):
    chances = vsop.probabilities(shell.workspace.model, "u3")
    rows = shell.rows('recommend p1 from B.Choose(2) add 1 del 0 for "u3"')
    expected = sorted(chances.keys() - {"p1"}, key=chances.get, reverse=True)
    assert [row["add"] for row in rows] == [[item] for item in expected]


def test_an_interrupt_keeps_the_model_and_the_history(shell, tmp_path):
    (tmp_path / "other.json").write_text('{"zed": [["x"], ["y"]]}')
    model, history = shell.workspace.model, shell.workspace.history
    shell.output.interrupt_at = 0.5
    with pytest.raises(KeyboardInterrupt):
        shell('train_hrm "other.json"')
    assert (shell.workspace.model, shell.workspace.history) == (model, history)
    assert "x" not in shell.workspace.universe


def test_a_model_keeps_its_own_history(shell, tmp_path):
    (tmp_path / "other.json").write_text('{"zed": [["x"], ["y"]]}')
    before = shell.rows("predict 17")
    assert shell.rows('load orders "other.json"\npredict 17') == before
    assert "earlier history" in shell.output.notes[-1]
    with pytest.raises(VsopError, match="earlier history"):
        shell('predict "zed"')


def test_evaluate_compares_and_leaves_the_model(shell):
    model = shell.workspace.model
    rows = shell.rows("evaluate models maxmax top dim 2 3 epochs 1 rate 0.01 at 3")
    assert " ".join(rows[0]).startswith("model group k f1 hit ndcg precision recall seconds")
    expected = [("maxmax", 2), ("maxmax", 3), ("top", None), ("personal", None)]
    assert [(row["model"], row["dim"]) for row in rows] == expected
    for row in rows:
        assert row["repeat_hits"] + row["new_hits"] == pytest.approx(3 * row["precision"])
    assert shell.workspace.model is model


def test_loss_curves_and_sweeps_go_into_files(shell, tmp_path):
    shell('train_hrm model avgavg epochs 2 into "loss.json"')
    losses = [row["loss"] for row in json.loads((tmp_path / "loss.json").read_text())]
    assert losses == shell.workspace.model.losses
    shell('evaluate model maxmax negatives 1 2 epochs 1 into "sweep.svg"')
    drawn = (tmp_path / "sweep.svg").read_text()
    assert ">negatives</text>" in drawn
    assert "at k = 5" in drawn


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("train_hrm", "no purchase history"),
        ("last 1", "no purchase history"),
        ("predict 1", "no model"),
        ("best 1 from a for 1", "no model"),
        ('train_hrm item "x"', "about a file"),
        ('train_hrm "shop.json" model maxmux', "did you mean maxmax"),
        ('train_hrm "shop.json" dropout 1.5', "dropout must be"),
        ('train_hrm "shop.json" device "cuda:99"', "not available"),
        ('evaluate "shop.json" at 0', "at must be"),
        ('train_hrm "shop.json" model top\npredict "onse"', 'did you mean "once"'),
        ('train_hrm "shop.json" model top\npredict 17 after p1 + p2', "one basket"),
        ('train_hrm "shop.json" model top into "loss.png"', "no loss curve"),
        ('evaluate into "scores.txt"', "what kind of file"),  # before it looks for a history
    ],
)
def test_mistakes_are_explained(empty, script, message):
    with pytest.raises(VsopError, match=message):
        empty(script)


def test_the_python_calls(empty):
    data = vsop.load_orders("shop.json")
    model = vsop.train_hrm(data.history, "personal")
    assert vsop.predict(model, "all", data.value.universe, top=1).value == data.value.universe.term(
        ["p4"]
    )
    assert list(vsop.last(data.history, 17)) == [{"p2", "p3"}]
    assert [row.model for row in vsop.evaluate(data.history, ["top"])] == ["top", "personal"]


def test_last_does_not_load_torch(empty):
    code = "import sys, vsop; vsop.Calculator().run('load orders \"shop.json\"\\nlast 17')"
    assert (
        subprocess.run([sys.executable, "-c", f"{code}; exit('torch' in sys.modules)"]).returncode
        == 0
    )
