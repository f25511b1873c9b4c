import runpy
from pathlib import Path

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
    [("titles", "smooth"), ("queries", "packages"), ("credit", "savings: none → plenty")],
)
def test_each_example_finds_what_was_planted(script, planted):
    assert planted in Calculator().run(f'source "{(EXAMPLES / script).as_posix()}.vsop"')
