"""Packs Python for the page, with the bytecode of all that a start imports. Runs in Pyodide.

Compiling those modules would take most of the page's start.
"""

import marshal
import os
import sys
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

CALCULATOR = Path("/calculator")
STANDARD = next(path for path in sys.path if path.endswith(".zip"))


def bytecode(source: bytes, path: str) -> bytes:
    """A `.pyc` file that is never checked against its source."""
    header = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
    return header + marshal.dumps(compile(source, path, "exec", dont_inherit=True))


def warm_up() -> set[str]:
    """The files that a first session imports. It also makes Lark store its tables."""
    sys.path.insert(0, str(CALCULATOR))
    (CALCULATOR / "vsop/grammar/__pycache__").mkdir()
    from vsop.shell.browser import Playground

    parts = []
    playground = Playground(parts.append)
    playground.run("F = a b + c\nvars\nhelp\nlearn 1")
    if errors := [part["text"] for part in parts if part["kind"] == "error"]:
        raise RuntimeError(errors[0])
    return {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}


imported = warm_up()
with ZipFile(STANDARD) as old, ZipFile("/site/python_stdlib.zip", "w", ZIP_DEFLATED) as new:
    for name in old.namelist():
        if (path := f"{STANDARD}/{name}") in imported:
            new.writestr(f"{name}c", bytecode(old.read(name), path))
        else:
            new.writestr(name, old.read(name))
with ZipFile("/site/calculator.zip", "w", ZIP_DEFLATED) as new:
    for path in sorted(filter(os.path.isfile, CALCULATOR.rglob("*"))):
        name = path.relative_to(CALCULATOR)
        new.writestr(str(name), path.read_bytes())
        if str(path) in imported:
            new.writestr(cache_from_source(name), bytecode(path.read_bytes(), str(path)))
