"""Runs every benchmark in turn, each beside the peers that are present: `make bench`.

    python benchmarks/run.py [NAME ...]

The tables are printed, and written to build/benchmarks.md. Run nothing else meanwhile.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

from harness import DATA, ORIGINAL

FOLDER = Path(__file__).absolute().parent
# Each benchmark's arguments, and whether it needs the public data sets.
BENCHMARKS = {
    "scripts": ([], False),
    "language": ([], False),
    "prompt": ([], False),
    "libraries": ([], False),
    "recommend": ([], False),
    "loading": ([], False),
    "mining": ([], True),
    "contrast": ([], True),
    "advice": ([], True),
    "search": ([], False),
    "graphs": ([], False),
    "next_basket": ([DATA / "histories" / "tafeng_merged.json"], True),
    "next_basket_day": ([], False),
    "operations": ([], False),
}


def main() -> int:
    """Returns 1 if a benchmark failed, as one does when two answers differ."""
    report = FOLDER.parent / "build" / "benchmarks.md"
    report.parent.mkdir(exist_ok=True)
    failed = False
    with report.open("w", encoding="utf-8") as file:

        def write(text: str) -> None:
            print(text, end="", flush=True)
            file.write(text)

        write(
            f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n"
        )
        if not ORIGINAL:
            write("\nSet VSOP_ORIGINAL to the program of VSOP 1.43 to compare with it.\n")
        for name in sys.argv[1:] or BENCHMARKS:
            arguments, needs_data = BENCHMARKS[name]
            write(f"\n## {name}\n\n")
            if needs_data and not DATA.is_dir():
                write("Skipped: set VSOP_DATA to the folder of the public data sets.\n")
                continue
            command = [sys.executable, "-u", FOLDER / f"{name}.py", *arguments]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
                for line in child.stdout:
                    write(line)
            failed |= child.returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
