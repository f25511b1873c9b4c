"""Computing with weighted families of sets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from vsop.algebra.universe import Universe as Universe
    from vsop.algebra.value import Value as Value
    from vsop.analysis.table import Table as Table
    from vsop.errors import MemoryLimitError as MemoryLimitError
    from vsop.errors import VsopError as VsopError
    from vsop.language.calculator import Calculator as Calculator

# Each name is imported on first use, to keep start-up short.
_EXPORTS = {
    "algebra.universe": "Universe",
    "algebra.value": "Value",
    "analysis.table": "Table",
    "errors": "MemoryLimitError VsopError",
    "language.calculator": "Calculator",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'vsop' has no attribute {name!r}")
    return getattr(import_module(f"vsop.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
