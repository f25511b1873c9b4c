"""Next-basket prediction. PyTorch loads only when a model is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hrm.errors import HrmError as HrmError
    from hrm.history import History as History

_HOMES = {
    "History": "history",
    "HrmError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hrm' has no attribute {name!r}")
    return getattr(import_module(f"hrm.{_HOMES[name]}"), name)
