"""The example notebook, and some cells more, in a real kernel."""

import csv
from collections import Counter
from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")

EXAMPLES = Path(__file__).parents[2] / "examples"
MORE = {
    "error": "%%vsop\nF = 1\nF / 0",
    "markup": "%%vsop\nF = '<b>x</b>' + '$1'\nF\nbest 2 from F",
    "braces": "a = 5\nterm = %vsop {a}\nprint(list(term))\nterm",
    "frame": 'import pandas\nd = pandas.DataFrame({"k": ["p"] * 2})\n%vsop T = load table "d"; T',
    "large": "%%vsop\nB",
    "lesson": "%%vsop\nlearn 2\nb c\nlearn stop",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", as_version=4)
    for name, source in MORE.items():
        tags = ["raises-exception"] * (name == "error")
        notebook.cells.append(nbformat.v4.new_code_cell(source, id=name, metadata={"tags": tags}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder))
        nbclient.execute(notebook, cwd=str(folder), timeout=120)
    return {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}


def test_values_are_drawn(outputs):
    shown = outputs["cell-3"][-1].data
    assert shown["text/plain"] == " a b c - a b d - a c + 2 b c + c + 2 d e + 3 e"
    assert "<svg" in shown["text/html"]
    assert "+4" in outputs["cell-5"][-1].data["image/svg+xml"]
    assert "terms)" in outputs["large"][-1].text


def test_tables_are_data_frames_and_python_shares_the_calculator(outputs):
    with open(EXAMPLES / "data" / "baskets.csv", encoding="utf-8") as file:
        baskets = Counter(map(frozenset, csv.reader(file)))
    assert 'class="dataframe"' in outputs["cell-7"][-1].data["text/html"]
    heaviest = sum(count for _, count in baskets.most_common(3))
    assert str(heaviest) in outputs["cell-9"][-1].data["text/plain"]
    with_milk = sum(count for basket, count in baskets.items() if "milk" in basket)
    assert outputs["cell-11"][-1].text == f" {with_milk}\n"


def test_an_error_has_a_caret_and_no_traceback(outputs):
    assert outputs["error"][-1].traceback == ["error: division by zero", "  F / 0", "      ^"]


def test_names_stay_text(outputs):
    pages = [output.data["text/html"] for output in outputs["markup"] if "data" in output]
    assert len(pages) == 2
    assert all("&lt;b&gt;" in page and "<b>" not in page for page in pages)


def test_braces_are_sets_and_not_python(outputs):
    assert outputs["braces"][0].text == "[frozenset({'a'})]\n"
    assert "<svg" in outputs["braces"][-1].data["text/html"]


def test_a_lesson_in_a_notebook(outputs):
    assert "Right." in "".join(output.get("text", "") for output in outputs["lesson"])


def test_load_takes_a_data_frame_by_its_name(outputs):
    assert "2 'k=p'" in outputs["frame"][-1].data["text/plain"]
