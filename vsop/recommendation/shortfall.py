"""Says why `recommend` has no answer for a record, and what would give one."""

from __future__ import annotations

from vsop.algebra.value import Value
from vsop.recommendation.changes import Names, record_text
from vsop.recommendation.neighbours import Finder, Rules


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
    """What the first answer adds and deletes."""
    finder = Finder(source, rules)
    found = finder.matches(record, 1)
    if found is None:
        return None
    _, added, deleted, *_ = finder.rows(record, found, record)[0]
    return added, deleted


def _blocked(record: Names, source: Value, rules: Rules) -> str:
    """Which protected items stand in the way of the first answer that there would be."""
    nearest = None
    if rules.kept or rules.barred:
        nearest = _nearest(record, source, rules._replace(kept=(), barred=()))
    if nearest is None:
        return ""
    added, deleted = nearest
    if kept := [name for name in deleted if name in rules.kept]:
        return f"keep blocks an answer that deletes {record_text(source.universe, kept)}"
    barred = record_text(source.universe, [name for name in added if name in rules.barred])
    clause = "keep" if any(name in rules.kept for name in added) else "allow or forbid"
    return f"{clause} blocks an answer that adds {barred}"
