"""What a command says when a library is missing."""

import subprocess
import sys

import pytest

WITHOUT = "import sys; sys.modules[sys.argv[1]] = None; from vsop.shell.cli import main; "
WITHOUT += "sys.exit(main(sys.argv[2:]))"


@pytest.mark.parametrize(
    ("module", "arguments", "requirement"),
    [
        ("numpy", ["-e", 'load baskets "examples/data/baskets.csv"'], '"numpy>='),
        ("pygraphviz", ["-e", 'plot 1 into "f.svg"'], '"pygraphviz>='),
        ("matplotlib", ["-e", 'best from 1 into "f.png"'], '"matplotlib>='),
        ("prompt_toolkit", ["-i"], '"prompt_toolkit>='),
    ],
)
def test_a_missing_library_gives_the_line_that_installs_it(
    module, arguments, requirement, tmp_path
):
    command = [sys.executable, "-c", WITHOUT, module, *arguments]
    done = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, text=True)
    assert done.returncode == 1 and "which is not installed" in done.stderr
    assert f" -m pip install {requirement}" in done.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())
