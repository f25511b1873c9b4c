"""Runs the Python examples of the docs: those of python.md as one doctest."""

import doctest
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).absolute().parents[1]
PROGRAMS = {
    page.name: found[1]
    for page in sorted(ROOT.glob("docs/*.md"))
    if (found := re.search(r"(?s)```python\n((?:from|import) .*?)```", page.read_text("utf-8")))
}


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PROGRAMS)
def test_a_whole_program_runs(page):
    exec(PROGRAMS[page], {})


def test_the_examples_show_what_happens():
    page = ROOT / "docs" / "python.md"
    text = re.sub(r"(?m)^```.*", "", page.read_text(encoding="utf-8"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(examples)
    assert not failed
    assert tried == text.count(">>> ")
