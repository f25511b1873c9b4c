"""Installs the project as users do, outside the checkout, and tries it: `make package-check`."""

import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
TRAINING = (
    'train_hrm "examples/data/orders.csv" user "customer" item "product" time "date" epochs 1'
)
# The arguments of a run, and some text that it must print.
TRIALS = [
    (["--version"], "(compiled kernel)"),
    (["examples/tour.vsop"], "rank"),
    (["-e", "learn"], "queens"),
    (["-e", "learn 1"], "famil"),
    (["-e", 'plot a b + c into "f.png"; plot a b + c into "f.svg"; plot apple + pear'], "pear"),
    (["-e", TRAINING, "-e", "predict all top 1"], "score"),
]


def try_installing(requirement, folder):
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    install = [programs / "pip", "install", "-q", "--no-compile", "torch==2.13.0", requirement]
    subprocess.run(install, check=True, cwd=folder)
    shutil.copytree(ROOT / "examples", folder / "examples")
    for arguments, expected in TRIALS:
        command = [programs / "vsop", *arguments]
        output = subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL, text=True)
        assert expected in output.lower(), (arguments, output)
    assert (folder / "f.png").read_bytes().startswith(b"\x89PNG")
    print(f"{requirement}: installed and working")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        # `build` makes the sdist, and then the wheel from that.
        subprocess.run([sys.executable, "-m", "build", "-q", "-o", scratch, ROOT], check=True)
        (wheel,) = Path(scratch).glob("*.whl")
        try_installing(str(wheel), Path(scratch, "from-wheel"))
        try_installing(f"git+{ROOT.as_uri()}", Path(scratch, "from-git"))
