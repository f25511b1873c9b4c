"""Packs Python for the page, with the bytecode of all that a start imports. Runs in Pyodide.

Compiling those modules would take most of the page's start.
"""

import marshal
import sys
from importlib.util import MAGIC_NUMBER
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
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(CALCULATOR))
    (CALCULATOR / "vsop/grammar/__pycache__").mkdir()
    from vsop.shell.browser import Playground

    parts = []
    playground = Playground(parts.append)
    playground.run("F = a b + c\nvars\nhelp\nlearn 1")
    if errors := [part["text"] for part in parts if part["kind"] == "error"]:
        raise RuntimeError(errors[0])
    return {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}


def pack(archive: str, root: str, files: dict[str, bytes], imported: set[str]) -> None:
    """Writes some files, by their names under a root, with bytecode for the imported ones."""
    with ZipFile(f"/site/{archive}", "w", ZIP_DEFLATED) as packed:
        for name, content in sorted(files.items()):
            if (path := f"{root}/{name}") in imported:
                packed.writestr(f"{name}c", bytecode(content, path))
            else:
                packed.writestr(name, content)


imported = warm_up()
with ZipFile(STANDARD) as standard:
    pack(
        "python_stdlib.zip", STANDARD, {n: standard.read(n) for n in standard.namelist()}, imported
    )
paths = filter(Path.is_file, CALCULATOR.rglob("*"))
own = {str(path.relative_to(CALCULATOR)): path.read_bytes() for path in paths}
pack("calculator.zip", str(CALCULATOR), own, imported)
