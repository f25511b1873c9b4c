"""Installs the project as users do, outside the checkout, and tries it: `make package-check`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"
TYPED = """\
import vsop
from vsop import *

vsop.recomend
f = Universe().symbol("a")
reveal_type(f)
recommend(f, f, ad=1)
"""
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


LIGHT_LIBRARIES = ["lark", "platformdirs", "prompt_toolkit", "rich", "wcwidth"]
LIGHT_BYTES = 60_000_000  # of the whole environment, with pip itself
LIGHT_TRIALS = [
    (["--version"], "(compiled kernel)"),
    (["-e", "learn 3"], "bdd over 4 symbols"),
    (["-e", "explain (a + b) | c"], "split on a"),
    (["--check", "examples/homework.vsop", "examples/homework.vsop"], "yes"),
]


def new_environment(folder):
    """Its folder of programs."""
    # Not `venv.create`, which copies the interpreter where the command only links to it.
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    shutil.copytree(ROOT / "examples", folder / "examples")
    return folder / "venv" / SCRIPTS


def try_out(programs, folder, trials):
    for arguments, expected in trials:
        command = [programs / "vsop", *arguments]
        output = subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL, text=True)
        assert expected in output.lower(), (arguments, output)


def try_installing(requirement, folder):
    programs = new_environment(folder)
    install = [programs / "pip", "install", "-q", "--no-compile", "torch==2.13.0", requirement]
    subprocess.run(install, check=True, cwd=folder)
    try_out(programs, folder, TRIALS)
    assert (folder / "f.png").read_bytes().startswith(b"\x89PNG")
    print(f"{requirement}: installed and working")


def try_type_checking(folder):
    """A user's type checker must see the types of the installed package."""
    programs = folder / "venv" / SCRIPTS
    subprocess.run([programs / "pip", "install", "-q", "mypy"], check=True, cwd=folder)
    (folder / "typed.py").write_text(TYPED)
    done = subprocess.run(
        [programs / "mypy", "typed.py"], cwd=folder, capture_output=True, text=True
    )
    for expected in (
        'no attribute "recomend"',
        'value.Value"',
        'keyword argument "ad"',
        "2 errors",
    ):
        assert expected in done.stdout, done.stdout


def try_light_install(requirement, folder):
    """The steps of docs/playground.md; and then the line that a missing library gives."""
    programs = new_environment(folder)
    install = [programs / "pip", "install", "-q", "--no-deps", requirement, *LIGHT_LIBRARIES]
    subprocess.run(install, check=True, cwd=folder)
    lessons = sorted((ROOT / "vsop" / "guide" / "lessons").glob("*.vsop"))
    whole = [([path], "") for path in lessons if not path.name.endswith("-hrm.vsop")]
    try_out(programs, folder, LIGHT_TRIALS + whole)
    prompt = [programs / "python", "-c", "import vsop.shell.prompt, rich.progress"]
    subprocess.run(prompt, check=True, cwd=folder)
    size = sum(path.lstat().st_size for path in (folder / "venv").rglob("*"))
    assert size < LIGHT_BYTES, size
    drawing = ["-e", 'plot a into "f.svg"; print "drawn"']
    refusal = subprocess.run(
        [programs / "vsop", *drawing], cwd=folder, capture_output=True, text=True
    )
    subprocess.run(refusal.stderr.partition("hint: ")[2].strip() + " -q", shell=True, check=True)
    try_out(programs, folder, [(drawing, "drawn")])
    print(f"the light install: {size / 1e6:.0f} MB, and working")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        # `build` makes the sdist, and then the wheel from that.
        subprocess.run([sys.executable, "-m", "build", "-q", "-o", scratch, ROOT], check=True)
        (wheel,) = Path(scratch).glob("*.whl")
        try_light_install(str(wheel), Path(scratch, "light"))
        try_installing(str(wheel), Path(scratch, "from-wheel"))
        try_type_checking(Path(scratch, "from-wheel"))
        try_installing(f"git+{ROOT.as_uri()}", Path(scratch, "from-git"))
