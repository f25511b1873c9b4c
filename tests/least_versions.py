"""Runs the tests with every dependency at its declared least version: `make least-check`."""

import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]


def least_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needs = [*project["build-system"]["requires"], *project["project"]["dependencies"]]
    needs += project["project"]["optional-dependencies"]["notebook"]
    return [need.replace(">=", "==") for need in needs if re.fullmatch(r"[\w-]+>=[\d.]+", need)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        copy, python = Path(scratch, "vsop"), Path(scratch, "venv", "bin", "python")
        subprocess.run(["git", "clone", "-q", ROOT, copy], check=True)
        Path(scratch, "shared").symlink_to(ROOT.parent / "shared")
        venv.create(python.parents[1], with_pip=True)
        pins = least_versions()
        print(*pins, flush=True)
        install = [python, "-m", "pip", "install", "-q", "--no-compile", *pins]
        subprocess.run([*install, "wheel"], check=True)
        subprocess.run([*install, "--no-build-isolation", "-e", f"{copy}[dev]"], check=True)
        tests = [python, "-m", "pytest", "-q", "-n", "auto", *sys.argv[1:]]
        sys.exit(subprocess.run(tests, cwd=copy, check=False).returncode)
