import re
import runpy
from pathlib import Path

import openpyxl
import pytest

from vsop import Calculator

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_script_gives_the_committed_texts(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    runpy.run_path(str(EXAMPLES / "make_texts.py"))["main"](tmp_path)
    for name in ("titles.csv", "queries.csv"):
        assert (tmp_path / name).read_text() == (EXAMPLES / "data" / name).read_text()


@pytest.mark.parametrize(
    ("script", "planted"),
    [("titles", "smooth"), ("queries", "packages"), ("credit", "guarantor: no → yes")],
)
def test_each_example_finds_what_was_planted(script, planted):
    assert planted in Calculator().run(f'source "{(EXAMPLES / script).as_posix()}.vsop"')


def test_every_change_that_the_tour_suggests_helps_by_the_generators_rule():
    effects = runpy.run_path(str(EXAMPLES / "make_shop.py"))["LOAN_EFFECTS"]
    script = (EXAMPLES / "tour.vsop").read_text().split("== 3.")[1].split('print ""')[0]
    shown = Calculator().run(script.partition("\n")[2].replace('"data/', '"examples/data/'))
    changes = re.findall(r"(\w+): (\S+) → ([^\s;]+)", shown)
    assert len(changes) >= 5

    def effect(column, value):
        """A loan is the safer the smaller and shorter it is."""
        if column in effects:
            return effects[column][value]
        return 0 if value[0] == "<" else -int(re.search(r"\d+", value)[0])

    assert all(effect(column, new) > effect(column, old) for column, old, new in changes)


def churn(folder, monkeypatch, names):
    """Runs the script with some names changed, and gives the rows of its workbook."""
    script = (EXAMPLES / "churn.vsop").read_text()
    for old, new in names.items():
        assert old in script
        script = script.replace(old, new)
    monkeypatch.chdir(folder)
    Calculator().run(script)
    assert (folder / "churn.png").read_bytes().startswith(b"\x89PNG")
    header, *rows = openpyxl.load_workbook(folder / "churn.xlsx").active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_churn_gives_a_chart_and_advice_for_everyone_who_left(tmp_path, monkeypatch):
    rows = churn(tmp_path, monkeypatch, {'"data/': '"examples/data/'})
    lines = (EXAMPLES / "data" / "subscribers.csv").read_text().splitlines()
    assert [row["id"] for row in rows] == [line[:6] for line in lines if line.endswith(",left")]
    advised = [row for row in rows if row["add"]]
    assert any("contract=one year" in row["add"] for row in advised)
    for row in advised:
        assert ("internet=none" in row["result"]) == ("support=no internet" in row["result"])
        assert not ("contract=monthly" in row["del"] and "two years" in row["add"])


def test_churn_works_on_telco(shared_data, tmp_path, monkeypatch):
    names = {
        "data/subscribers.csv": (shared_data / "labelled" / "telco.csv").as_posix(),
        '"customer"': '"customerID"',
        '"status" want "stayed"': '"Churn" want "No"',
        '"contract"': '"Contract"',
        '"monthly" "one year" "two years"': '"Month-to-month" "One year" "Two year"',
        '"months" "region"': '"tenure" "gender" "Partner" "Dependents" "TotalCharges"',
    }
    rows = churn(tmp_path, monkeypatch, names)
    assert len({row["id"] for row in rows}) == len(rows) == 1869
    for result in filter(None, (row["result"] for row in rows)):
        assert result.count("No internet service") == 6 * ("InternetService=No" in result)
