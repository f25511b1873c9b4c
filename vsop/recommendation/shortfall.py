"""Says why `recommend` has no answer for a record, and what would give one."""

from vsop.algebra.value import Value
from vsop.kernel.near.walk import LongWalkError
from vsop.recommendation.changes import Names, record_text
from vsop.recommendation.neighbours import Finder, Rules

_MOST_STEPS = 2_000_000  # of a note's walk, after which one pass over the diagram is quicker


def why_none(record: Names, source: Value, rules: Rules, label: str, qualifies: bool) -> list[str]:
    """Notes for a record that has no answer under the rules."""
    if not source:
        return [f"no answer: {label} has no terms"]
    universe = source.universe
    heading = f"no answer within add {rules.add} del {rules.delete}"
    reasons = []
    priceless = rules._replace(budget=None)
    if rules.budget is not None and _nearest(record, source, priceless):
        return [f"{heading}: every change within them is over budget {rules.budget}"]
    if record and all(name in rules.kept for name in record):
        reasons.append("every item is kept, so none can be deleted")
    if blocked := _blocked(record, source, priceless):
        reasons.append(blocked)
    boundless = priceless._replace(add=len(universe), delete=len(record))
    if nearest := _nearest(record, source, boundless):
        aside = "" if rules.budget is None else ", budget aside"
        reasons.append(f"the nearest needs add {len(nearest[0])} del {len(nearest[1])}{aside}")
    elif not blocked:
        none = f"no {'other ' * qualifies}term of {label} has weight {rules.min_weight} or more"
        blocked = _blocked(record, source, boundless)
        reasons.append(f"{blocked}, and more edits do not help" if blocked else none)
    notes = [f"{heading}: {'; '.join(reasons)}"]
    return notes if qualifies else [*notes, "advise can suggest changes that are not in the data"]


def _nearest(record: Names, source: Value, rules: Rules) -> tuple[Names, Names] | None:
    """What an answer of fewest edits adds and deletes.

    After a long walk, only the nearest term of all is tried against the limits on `add` and `del`.
    """
    universe = source.universe
    with universe.manager.lock:
        record = universe.in_order(record)  # the order may have changed since the search
        finder = Finder(source, rules, _MOST_STEPS)
        try:
            found = finder.matches(record, 1)
        except LongWalkError:
            finder = Finder(_closest(record, source, rules), rules)
            found = finder.matches(record)
        return None if found is None else finder.rows(record, found, record)[0][1:3]


def _closest(record: Names, source: Value, rules: Rules) -> Value:
    """One term of fewest edits, or none, as a shortest path: its time follows the diagram."""
    from vsop.families.best import ranked

    universe, held = source.universe, set(record)
    terms = source.where_weight(">=", rules.min_weight).without(universe.from_sets([record]))
    terms = terms.restrict(universe.from_sets([held.intersection(rules.kept)]))
    scores = {name: 1 if name in held else -1 for name in terms.support()}
    barred = [[name] for name in scores if name not in held and not rules.may_add(name)]
    for term in ranked(terms.non_sup(universe.from_sets(barred)), scores):
        return universe.from_sets({term.items: term.weight})
    return universe.value(0)


def _blocked(record: Names, source: Value, rules: Rules) -> str:
    """Which protected items stand in the way of the first answer that there would be."""
    nearest = None
    if rules.kept or rules.barred or rules.allowed is not None:
        nearest = _nearest(record, source, rules._replace(kept=(), barred=(), allowed=None))
    if nearest is None:
        return ""
    added, deleted = nearest
    if kept := [name for name in deleted if name in rules.kept]:
        return f"keep blocks an answer that deletes {record_text(source.universe, kept)}"
    if not (barred := [name for name in added if not rules.may_add(name)]):
        return ""
    clause = "keep" if any(name in rules.kept for name in added) else "allow or forbid"
    return f"{clause} blocks an answer that adds {record_text(source.universe, barred)}"
