"""Builds the playground, a static folder for any web host: `make playground`."""

import argparse
import base64
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).absolute().parent
ROOT = HERE.parent
FETCHED = ROOT / "build" / "npm"
# The libraries of a light install, from this environment. Cython's stand-ins run the kernel.
LIBRARIES = ["lark", "platformdirs", "prompt_toolkit", "rich", "wcwidth"]
SOURCES = {"vsop": "vsop", "hrm": "hrm", "grammar": "vsop/grammar", "examples": "vsop/examples"}
WANTED = {".py", ".lark", ".vsop", ".html", ".cnf", ".csv", ".dat"}
LARGEST_DATA = 20_000  # bytes; the larger tables need NumPy anyway
PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]


def fetch() -> Path:
    """The npm packages, which are fetched again only when `package.json` has changed."""
    wanted, done = (HERE / "package.json").read_bytes(), FETCHED / "installed"
    if not done.exists() or done.read_bytes() != wanted:
        FETCHED.mkdir(parents=True, exist_ok=True)
        (FETCHED / "package.json").write_bytes(wanted)
        options = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
        subprocess.run([_program("npm"), "install", *options], cwd=FETCHED, check=True)
        done.write_bytes(wanted)
    return FETCHED / "node_modules"


def _program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"error: the playground is built with Node.js's {name}")


def _folder(package: str) -> Path:
    return Path(find_spec(package).origin).parent


def gather(target: Path) -> None:
    """Copies all the Python that the page may import."""
    folders = {ROOT / source: place for source, place in SOURCES.items()}
    for folder, place in (folders | {_folder(name): name for name in LIBRARIES}).items():
        for path in folder.rglob("*"):
            if path.suffix in WANTED and (
                path.suffix != ".csv" or path.stat().st_size < LARGEST_DATA
            ):
                copy = target / place / path.relative_to(folder)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
    shutil.copyfile(_folder("Cython") / "Shadow.py", target / "cython.py")
    for name in LIBRARIES:  # some ask for their own version
        record = target / f"{name}-{metadata.version(name)}.dist-info"
        record.mkdir()
        (record / "METADATA").write_text(f"Name: {name}\nVersion: {metadata.version(name)}\n")


def notices() -> str:
    """The licences of what the folder holds."""
    texts = [(HERE / "notices.txt").read_text(), "vsop\n\n" + (ROOT / "LICENSE").read_text()]
    for name in [*LIBRARIES, "Cython"]:
        files = [f for f in metadata.files(name) if re.match("LICENSE|COPYING", f.name)]
        terms = [file.read_text(encoding="utf-8") for file in files]
        texts.append("\n\n".join([name, *(terms or [metadata.metadata(name)["License"]])]))
    return f"\n\n{'=' * 79}\n".join(texts)


def page() -> str:
    """The page, whose policy lets no inline script run but that of `explain`'s frames."""
    steps = (ROOT / "vsop" / "explanation" / "page.html").read_text(encoding="utf-8")
    script = re.search(r"<script>(.*)</script>", steps, re.DOTALL)[1]
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (HERE / "index.html").read_text(encoding="utf-8").replace("$steps_script", digest)


def build(site: Path) -> None:
    """Writes the files of the playground into a folder."""
    modules = fetch()
    site.mkdir(parents=True, exist_ok=True)
    for path in [
        *(HERE / name for name in ("page.js", "prompt.js", "transcript.js", "worker.js")),
        HERE / "style.css",
        *(modules / "pyodide" / name for name in PYODIDE),
        modules / "@viz-js" / "viz" / "dist" / "viz.js",
    ]:
        shutil.copyfile(path, site / path.name)
    (site / "index.html").write_text(page(), encoding="utf-8")
    (site / "licences.txt").write_text(notices(), encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        gather(Path(folder))
        pack = [HERE / "pack.js", modules / "pyodide", HERE / "pack.py", folder, site.absolute()]
        subprocess.run([_program("node"), *pack], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "playground")
    site = parser.parse_args().folder
    build(site)
    print(f"The playground is in {site}. To try it: python3 -m http.server -d {site}")
