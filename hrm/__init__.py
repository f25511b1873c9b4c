"""Next-basket prediction. PyTorch loads only when a model is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hrm.catalog import MODELS as MODELS
    from hrm.catalog import create as create
    from hrm.catalog import load as load
    from hrm.errors import HrmError as HrmError
    from hrm.evaluation import Result as Result
    from hrm.evaluation import evaluate as evaluate
    from hrm.history import History as History
    from hrm.model import Model as Model
    from hrm.protocol import drop_rare as drop_rare
    from hrm.protocol import hold_out as hold_out
    from hrm.settings import Settings as Settings

_EXPORTS = {
    "catalog": "MODELS create load",
    "errors": "HrmError",
    "evaluation": "Result evaluate",
    "history": "History",
    "model": "Model",
    "protocol": "drop_rare hold_out",
    "settings": "Settings",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

# Out of a type checker's sight, to which any misspelt name would look like an export.
if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'hrm' has no attribute {name!r}")
        return getattr(import_module(f"hrm.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
