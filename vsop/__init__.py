"""Computing with weighted families of sets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from vsop.algebra.ordering import reorder as reorder
    from vsop.algebra.ordering import sift as sift
    from vsop.algebra.value import Universe as Universe
    from vsop.algebra.value import Value as Value
    from vsop.data.options import Comparison as Comparison
    from vsop.drawing.graph_plot import plot_graph as plot_graph
    from vsop.drawing.plot import Drawing as Drawing
    from vsop.drawing.plot import plot as plot
    from vsop.errors import MemoryLimitError as MemoryLimitError
    from vsop.errors import VsopError as VsopError
    from vsop.explanation.frontier_steps import explain_frontier as explain_frontier
    from vsop.explanation.measure_steps import explain_best as explain_best
    from vsop.explanation.operation_steps import explain as explain
    from vsop.explanation.page import Explanation as Explanation
    from vsop.explanation.search_steps import explain_recommend as explain_recommend
    from vsop.families.best import best as best
    from vsop.families.best import ranked as ranked
    from vsop.families.best import sample as sample
    from vsop.families.best import shuffled as shuffled
    from vsop.families.cnf import load_cnf as load_cnf
    from vsop.families.edges import edges as edges
    from vsop.families.edges import ends as ends
    from vsop.families.edges import incident as incident
    from vsop.families.graphs import grid as grid
    from vsop.families.graphs import load_graph as load_graph
    from vsop.families.polynomial import density as density
    from vsop.families.polynomial import probability as probability
    from vsop.families.polynomial import sizes as sizes
    from vsop.families.polynomial import substitute as substitute
    from vsop.families.structure import coimplications as coimplications
    from vsop.families.structure import decompose as decompose
    from vsop.families.structure import implications as implications
    from vsop.families.subgraphs import FrontierSearch as FrontierSearch
    from vsop.families.subgraphs import connected as connected
    from vsop.families.subgraphs import cycles as cycles
    from vsop.families.subgraphs import forests as forests
    from vsop.families.subgraphs import matchings as matchings
    from vsop.families.subgraphs import paths as paths
    from vsop.families.subgraphs import trees as trees
    from vsop.guide.homework import check_homework as check_homework
    from vsop.interop.exports import from_export as from_export
    from vsop.interop.exports import from_graphillion as from_graphillion
    from vsop.interop.exports import to_export as to_export
    from vsop.interop.exports import to_graphillion as to_graphillion
    from vsop.interop.frames import from_frame as from_frame
    from vsop.interop.frames import from_one_hot as from_one_hot
    from vsop.interop.frames import to_frame as to_frame
    from vsop.interop.frames import to_one_hot as to_one_hot
    from vsop.interop.lcm import lcm as lcm
    from vsop.interop.printing import printed as printed
    from vsop.mining.contrast import contrast as contrast
    from vsop.mining.patterns import frequent_patterns as frequent_patterns
    from vsop.mining.patterns import patterns as patterns
    from vsop.mining.rules import rules as rules
    from vsop.recommendation.advice import advise as advise
    from vsop.recommendation.exact_search import recommend as recommend
    from vsop.recommendation.neighbours import build_index as build_index
    from vsop.results.table import Table as Table
    from vsop.results.table_formats import table_text as table_text
    from vsop.results.table_formats import write_table as write_table
    from vsop.shell.calculator import Calculator as Calculator
    from vsop.workspace.evaluation import evaluate as evaluate
    from vsop.workspace.loading import Data as Data
    from vsop.workspace.loading import explain_load as explain_load
    from vsop.workspace.loading import load_baskets as load_baskets
    from vsop.workspace.loading import load_orders as load_orders
    from vsop.workspace.loading import load_table as load_table
    from vsop.workspace.loading import load_text as load_text
    from vsop.workspace.models import loss_curve as loss_curve
    from vsop.workspace.models import train_hrm as train_hrm
    from vsop.workspace.models import update_hrm as update_hrm
    from vsop.workspace.offers import best_for_all as best_for_all
    from vsop.workspace.prediction import complete as complete
    from vsop.workspace.prediction import explain_predict as explain_predict
    from vsop.workspace.prediction import last as last
    from vsop.workspace.prediction import predict as predict
    from vsop.workspace.prediction import predict_all as predict_all
    from vsop.workspace.prediction import probabilities as probabilities
    from vsop.workspace.storage import restore as restore
    from vsop.workspace.storage import save as save

# Each name is imported on first use, to keep start-up short.
_EXPORTS = {
    "algebra.ordering": "reorder sift",
    "algebra.value": "Universe Value",
    "data.options": "Comparison",
    "drawing.graph_plot": "plot_graph",
    "drawing.plot": "Drawing plot",
    "errors": "MemoryLimitError VsopError",
    "explanation.frontier_steps": "explain_frontier",
    "explanation.measure_steps": "explain_best",
    "explanation.operation_steps": "explain",
    "explanation.page": "Explanation",
    "explanation.search_steps": "explain_recommend",
    "families.best": "best ranked sample shuffled",
    "families.cnf": "load_cnf",
    "families.edges": "edges ends incident",
    "families.graphs": "grid load_graph",
    "families.polynomial": "density probability sizes substitute",
    "families.structure": "coimplications decompose implications",
    "families.subgraphs": "FrontierSearch connected cycles forests matchings paths trees",
    "guide.homework": "check_homework",
    "interop.exports": "from_export from_graphillion to_export to_graphillion",
    "interop.frames": "from_frame from_one_hot to_frame to_one_hot",
    "interop.lcm": "lcm",
    "interop.printing": "printed",
    "mining.contrast": "contrast",
    "mining.patterns": "frequent_patterns patterns",
    "mining.rules": "rules",
    "recommendation.advice": "advise",
    "recommendation.exact_search": "recommend",
    "recommendation.neighbours": "build_index",
    "results.table": "Table",
    "results.table_formats": "table_text write_table",
    "shell.calculator": "Calculator",
    "workspace.evaluation": "evaluate",
    "workspace.loading": "explain_load Data load_baskets load_orders load_table load_text",
    "workspace.models": "loss_curve train_hrm update_hrm",
    "workspace.offers": "best_for_all",
    "workspace.prediction": "complete explain_predict last predict predict_all probabilities",
    "workspace.storage": "restore save",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

# Out of a type checker's sight, to which any misspelt name would look like an export.
if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'vsop' has no attribute {name!r}")
        return getattr(import_module(f"vsop.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext vsop` calls."""
    import_module("vsop.shell.notebook").load_extension(shell)
