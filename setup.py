"""Compiles the kernel, and installs `grammar/` and `examples/` inside the `vsop` package."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

DIRECTIVES = {
    "language_level": 3,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
}
# Help and the lessons read these, wherever vsop is started.
EXAMPLES = {"vsop.examples": "examples", "vsop.examples.data": "examples/data"}
# Debug tables would double the time that the compiler takes.
FLAGS = [] if sys.platform == "win32" else ["-O2", "-ftree-vectorize", "-g0"]
if os.environ.get("VSOP_CHECKED"):  # for `make test` and `make soak`
    FLAGS = [
        "-Og",
        "-g1",
        "-fsanitize=address,undefined",
        "-fno-sanitize=null",  # AddressSanitizer reports those too, and it slows the compiler
        "-fno-sanitize-recover=all",
        "-fno-wrapv",
    ]


def kernel_modules() -> list[Extension]:
    """One extension for each module of the kernel; none if `make` compiles them apart."""
    if os.environ.get("VSOP_SKIP_KERNEL"):
        return []
    return [
        Extension(
            ".".join(path.with_suffix("").parts),
            [path.as_posix()],
            extra_compile_args=FLAGS,
            extra_link_args=FLAGS,
        )
        for path in sorted(Path("vsop/kernel").glob("*/[!_]*.py"))
    ]


if __name__ == "__main__":
    cores = os.process_cpu_count() or 1
    setup(
        packages=[*find_packages(include=["vsop*", "hrm*"]), "vsop.grammar", *EXAMPLES],
        package_dir={"vsop": "vsop", "hrm": "hrm", "vsop.grammar": "grammar", **EXAMPLES},
        package_data={
            "": ["py.typed", "*.lark", "*.pxd", "*.vsop", "*.html", "*.csv", "*.dat", "*.cnf"]
        },
        ext_modules=cythonize(
            kernel_modules(), build_dir="build", compiler_directives=DIRECTIVES, nthreads=cores
        ),
        options={"build_ext": {"parallel": cores}},
    )
