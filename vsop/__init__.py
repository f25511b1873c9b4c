"""Computing with weighted families of sets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from vsop.algebra.ordering import reorder as reorder
    from vsop.algebra.ordering import sift as sift
    from vsop.algebra.universe import Universe as Universe
    from vsop.algebra.value import Value as Value
    from vsop.analysis.advice import advise as advise
    from vsop.analysis.evaluation import density as density
    from vsop.analysis.evaluation import probability as probability
    from vsop.analysis.evaluation import substitute as substitute
    from vsop.analysis.mining import frequent_patterns as frequent_patterns
    from vsop.analysis.mining import patterns as patterns
    from vsop.analysis.mining import rules as rules
    from vsop.analysis.neighbours import build_index as build_index
    from vsop.analysis.ranking import best as best
    from vsop.analysis.ranking import ranked as ranked
    from vsop.analysis.ranking import sample as sample
    from vsop.analysis.ranking import shuffled as shuffled
    from vsop.analysis.recommendation import recommend as recommend
    from vsop.analysis.structure import coimplications as coimplications
    from vsop.analysis.structure import decompose as decompose
    from vsop.analysis.structure import implications as implications
    from vsop.analysis.table import Table as Table
    from vsop.errors import MemoryLimitError as MemoryLimitError
    from vsop.errors import VsopError as VsopError
    from vsop.formats.drawing.explain_operation import explain as explain
    from vsop.formats.drawing.explain_search import explain_recommend as explain_recommend
    from vsop.formats.drawing.explanation import Explanation as Explanation
    from vsop.formats.drawing.plot import Drawing as Drawing
    from vsop.formats.drawing.plot import plot as plot
    from vsop.formats.exports import from_export as from_export
    from vsop.formats.exports import from_graphillion as from_graphillion
    from vsop.formats.exports import to_export as to_export
    from vsop.formats.exports import to_graphillion as to_graphillion
    from vsop.formats.frames import from_frame as from_frame
    from vsop.formats.frames import from_one_hot as from_one_hot
    from vsop.formats.frames import to_frame as to_frame
    from vsop.formats.frames import to_one_hot as to_one_hot
    from vsop.formats.lcm import lcm as lcm
    from vsop.formats.printing import printed as printed
    from vsop.formats.tables import table_text as table_text
    from vsop.formats.tables import write_table as write_table
    from vsop.language.calculator import Calculator as Calculator
    from vsop.workspace.evaluation import evaluate as evaluate
    from vsop.workspace.loading import Data as Data
    from vsop.workspace.loading import load_baskets as load_baskets
    from vsop.workspace.loading import load_orders as load_orders
    from vsop.workspace.loading import load_table as load_table
    from vsop.workspace.loading import load_text as load_text
    from vsop.workspace.prediction import last as last
    from vsop.workspace.prediction import loss_curve as loss_curve
    from vsop.workspace.prediction import predict as predict
    from vsop.workspace.prediction import predict_all as predict_all
    from vsop.workspace.prediction import probabilities as probabilities
    from vsop.workspace.prediction import train_hrm as train_hrm
    from vsop.workspace.storage import restore as restore
    from vsop.workspace.storage import save as save

# Each name is imported on first use, to keep start-up short.
_EXPORTS = {
    "algebra.ordering": "reorder sift",
    "algebra.universe": "Universe",
    "algebra.value": "Value",
    "analysis.evaluation": "density probability substitute",
    "analysis.mining": "frequent_patterns patterns rules",
    "analysis.ranking": "best ranked sample shuffled",
    "analysis.advice": "advise",
    "analysis.neighbours": "build_index",
    "analysis.recommendation": "recommend",
    "analysis.structure": "coimplications decompose implications",
    "analysis.table": "Table",
    "errors": "MemoryLimitError VsopError",
    "formats.drawing.explain_operation": "explain",
    "formats.drawing.explain_search": "explain_recommend",
    "formats.drawing.explanation": "Explanation",
    "formats.drawing.plot": "Drawing plot",
    "formats.exports": "from_export from_graphillion to_export to_graphillion",
    "formats.frames": "from_frame from_one_hot to_frame to_one_hot",
    "formats.printing": "printed",
    "formats.lcm": "lcm",
    "formats.tables": "table_text write_table",
    "language.calculator": "Calculator",
    "workspace.evaluation": "evaluate",
    "workspace.loading": "Data load_baskets load_orders load_table load_text",
    "workspace.prediction": "last loss_curve predict predict_all probabilities train_hrm",
    "workspace.storage": "restore save",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'vsop' has no attribute {name!r}")
    return getattr(import_module(f"vsop.{_MODULES[name]}"), name)


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext vsop` calls."""
    import_module("vsop.shell.notebook").load_extension(shell)


def __dir__() -> list[str]:
    return __all__
