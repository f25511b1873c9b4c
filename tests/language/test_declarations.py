"""The example of every command, method, function and switch runs, and uses what it is about."""

import shutil
from pathlib import Path

import pytest

from vsop.language.registry import COMMANDS, FUNCTIONS, METHODS, SWITCHES
from vsop.shell.calculator import Calculator

DECLARED = {
    prefix + name: entry
    for prefix, table in (("", COMMANDS), (".", METHODS), ("", FUNCTIONS), ("/", SWITCHES))
    for name, entry in table.items()
}


@pytest.mark.parametrize("name", DECLARED)
def test_example_runs(name, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    assert DECLARED[name].summary
    assert name in DECLARED[name].example
    Calculator().run(DECLARED[name].example)
