"""The methods of values."""

from collections.abc import Callable
from typing import Any

from vsop.algebra.value import Relation, Value
from vsop.language.registry import METHODS, Entry

_F = "F = 3 a b + 2 a c - b + 5\n"
_G = "F = a b + b c + c\n"


def method(usage: str, run: Callable[..., Any], summary: str, example: str) -> None:
    """Declares a method by its usage: `Name`, or `Name(G)`."""
    name, _, parameter = usage.rstrip(")").partition("(")
    Entry(METHODS, name, parameter, summary, example)(run)


def _weight_filter(suffix: str, relation: Relation) -> None:
    summary = f"The terms whose weight is {relation} k."
    example = f"{_F}F.Terms{suffix}(2)"
    method(f"Terms{suffix}(k)", lambda f, k: f.where_weight(relation, k), summary, example)


method("Count", Value.count, "The number of terms.", _F + "F.Count")
method("Nodes", Value.node_count, "The nodes of the diagram, without its leaves.", _F + "F.Nodes")
method("MaxVal", Value.max_val, "The greatest weight; 0 for 0.", _F + "F.MaxVal")
method("MinVal", Value.min_val, "The least weight; 0 for 0.", _F + "F.MinVal")
method("TotalVal", Value.total_val, "The sum of the weights.", _F + "F.TotalVal")
method("Terms", Value.unweighted, "The terms, at weight 1.", _F + "F.Terms")
method(
    "Digit(k)", Value.digit, "The terms of digit k of the weights in base -2.", _F + "F.Digit(1)"
)
method(
    "Items",
    Value.items,
    "Each symbol, weighted by the sum over the terms that hold it.",
    _F + "F.Items",
)
method(
    "Weight(T)", Value.__getitem__, "The weight of the term T; 0 if absent.", _F + "F.Weight(a c)"
)
method(
    "Nth(k)",
    Value.nth,
    "Term number k in print order, at weight 1.",
    _F + "F.Nth(2)",
)
method("Rank(T)", Value.rank, "The place of the term T in print order.", _F + "F.Rank(a c)")
method("Always", Value.always, "Each symbol that is in every term.", "(a b + a c).Always")
method(
    "SymGrp",
    Value.sym_grp,
    "One term for each class of symbols whose exchange leaves the set of terms as it is.",
    "((a + b + c) d e).SymGrp",
)

_weight_filter("EQ", "==")
_weight_filter("NE", "!=")
_weight_filter("GT", ">")
_weight_filter("GE", ">=")
_weight_filter("LT", "<")
_weight_filter("LE", "<=")
method("PermitSym(k)", Value.permit_sym, "The terms of at most k symbols.", _F + "F.PermitSym(1)")
method("Restrict(G)", Value.restrict, "The terms that contain a term of G.", _F + "F.Restrict(b)")
method("Permit(G)", Value.permit, "The terms inside a term of G.", _F + "F.Permit(a b)")
method("Without(G)", Value.without, "The terms that are not in G.", _F + "F.Without(a b + 1)")
method("NonSup(G)", Value.non_sup, "The terms that contain no term of G.", _F + "F.NonSup(b)")
method("NonSub(G)", Value.non_sub, "The terms inside no term of G.", _F + "F.NonSub(a b)")
method("Minimal", Value.minimal, "The terms that contain no other term.", _G + "F.Minimal")
method("Maximal", Value.maximal, "The terms inside no other term.", _G + "F.Maximal")
method("Onset(x)", Value.onset, "The terms with x, which stays in them.", _F + "F.Onset(a)")
method("Offset(x)", Value.offset, "The terms without x.", _F + "F.Offset(a)")

method("Change(x)", Value.change, "Toggles x in every term.", _F + "F.Change(a)")
method(
    "Set(x)",
    Value.set,
    "Puts x into every term, in place of any other symbol of its exclusive group.",
    "symbol [red blue] big\n(red big + 2).Set(blue)",
)
method(
    "Ignore(G)",
    Value.ignore,
    "Takes the symbols of G out of every term, adding the weights that merge.",
    _F + "F.Ignore(b c)",
)
method("Join(G)", Value.join, "The union of each pair of terms, at weight 1.", _G + "F.Join(a + b)")
method(
    "Delta(G)",
    Value.delta,
    "The symmetric difference of each pair of terms, at weight 1.",
    _G + "F.Delta(a + b)",
)
method("Hitting", Value.hitting, "The minimal sets that meet every term.", _G + "F.Hitting")
method("Subsets", Value.subsets, "All subsets of the symbols in use.", "(a b c).Subsets")
method("Choose(k)", Value.choose, "All sets of k of the symbols in use.", "(a b c).Choose(2)")
