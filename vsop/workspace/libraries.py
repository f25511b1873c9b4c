"""What to say when a command needs a library that a light install, or a browser, lacks."""

import re
import shlex
import sys
from importlib import metadata
from importlib.util import find_spec

from vsop.errors import Place, VsopError

_PROJECTS = {"sklearn": "scikit-learn"}  # where a module is not named after its project
# Whoever lacks the first would be told of the others next, so one line installs them all.
_COMPANIONS = {"numpy": ["charset_normalizer"], "scipy": ["sklearn"], "torch": ["scipy"]}


def missing_library(error: ModuleNotFoundError, place: Place | None = None) -> VsopError:
    """The error that names the library, and the one line that installs it."""
    module = (error.name or "a library").partition(".")[0]
    if sys.platform == "emscripten":
        message = f"this needs the installed program: a browser has no {_project(module)}"
        return VsopError(message, "the README of vsop says how to install it", place)
    lacking = [module, *(name for name in _COMPANIONS.get(module, []) if not find_spec(name))]
    python = f'"{sys.executable}"' if sys.platform == "win32" else shlex.quote(sys.executable)
    wanted = " ".join(f'"{_requirement(name)}"' for name in lacking)
    # Without the option, pip would list as errors all the libraries that were left out on purpose.
    line = f"{python} -m pip install {wanted} --no-warn-conflicts"
    return VsopError(f"this needs {_project(module)}, which is not installed", line, place)


def _project(module: str) -> str:
    return _PROJECTS.get(module, module.replace("_", "-"))


def _requirement(module: str) -> str:
    """The library with the versions that vsop asks for."""
    project = _project(module)
    named = re.compile(re.escape(project).replace(r"\-", "[-_]") + r"(?![\w-])[^;]*")
    asked = [need for dist in metadata.distributions(name="vsop") for need in dist.requires or []]
    return next((found[0].strip() for need in asked if (found := named.match(need))), project)
