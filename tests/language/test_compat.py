"""Scripts for VSOP 1.43, against the output that they must give."""

import shutil
from pathlib import Path

import pytest

from vsop.shell.cli import main

FOLDER = Path(__file__).parents[1] / "compat"


@pytest.mark.parametrize("script", sorted(path.stem for path in FOLDER.glob("*.vsop")))
def test_output_is_the_same_byte_for_byte(script, tmp_path, monkeypatch, capsysbinary):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.out"))
    monkeypatch.chdir(tmp_path)
    assert main([f"{script}.vsop"]) == 0
    assert capsysbinary.readouterr().out == (FOLDER / f"{script}.out").read_bytes()
