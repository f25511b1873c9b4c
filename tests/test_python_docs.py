"""Runs the examples of docs/python.md as one doctest."""

import doctest
import re
import shutil
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]


def test_the_examples_show_what_happens(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs" / "python.md"
    text = re.sub(r"(?m)^```.*", "", page.read_text(encoding="utf-8"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(examples)
    assert not failed
    assert tried == text.count(">>> ")
