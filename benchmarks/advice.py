"""How often the first suggestion of `advise` convinces two classifiers that it has never seen.

    python benchmarks/advice.py [--quick]

Each data set is split in halves at random. `advise` learns from one half. A boosted and a
logistic classifier, the judges, learn from the other. Of the first half's unwanted records that
both judges reject, a record counts if both accept it after the first suggestion at add = del = 2.
`recommend` is scored in the same way.

Where one class is rarer the verdicts depend on how the judges weigh the classes, so both ways are
shown: equally, as `advise` does, and as they occur.
"""

import argparse
import statistics
import time
from typing import Any, NamedTuple

import numpy as np
from harness import DATA, heading, row
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from vsop import advise, load_table, recommend

SPLITS = 5
MOST_RECORDS = 500  # that are advised in one split


class Task(NamedTuple):
    """A data set, its wanted class, and the columns that nobody can change."""

    file: str
    class_column: str
    want: str
    target: float
    ignore: str = ""
    keep: str = ""


TASKS = {
    "mushroom": Task("mushroom.csv", "class", "edible", 0.80),
    "credit": Task(
        "credit.csv",
        "default",
        "1",
        0.30,
        keep="age personal_status foreign_worker dependents credit_history",
    ),
    "adult": Task(
        "adult.csv.gz",
        "income",
        ">50K",
        0.33,
        "fnlwgt education-num",
        "age race sex native-country marital-status relationship capital-gain capital-loss",
    ),
}


class Trial(NamedTuple):
    """What one split gave."""

    advised: float
    recommended: float
    auc: float
    seconds: float


def trial(data: Any, task: Task, seed: int, most: int, balanced: bool) -> Trial:
    """Advises the rejected records of one half, and asks the judges of the other."""
    universe, records = data.value.universe, data.records
    sets = [records.items(at) for at in range(len(records))]
    is_wanted = records.classes[0]

    def encoded(sets: list[Any]) -> Any:
        matrix = np.zeros((len(sets), len(universe) + 1))
        for at, names in enumerate(sets):
            matrix[at, [universe.numbers[name] for name in names]] = 1
        return matrix

    ours, theirs = np.array_split(np.random.default_rng(seed).permutation(len(sets)), 2)
    class_weight = "balanced" if balanced else None
    judges = [
        HistGradientBoostingClassifier(random_state=seed, class_weight=class_weight),
        LogisticRegression(max_iter=2000, class_weight=class_weight),
    ]
    lessons = encoded([sets[at] for at in theirs])
    for judge in judges:
        judge.fit(lessons, is_wanted[theirs])

    def votes(sets: list[Any]) -> Any:
        return sum(judge.predict(encoded(sets)).astype(int) for judge in judges)

    wanted = universe.from_sets(sets[at] for at in ours if is_wanted[at])
    unwanted = [sets[at] for at in ours if not is_wanted[at]]
    others = universe.from_sets(unwanted)
    rejected = [unwanted[at] for at in np.flatnonzero(votes(unwanted) == 0)[:most]]
    kept = {name for column in task.keep.split() for name in universe.groups[column]}

    def share(tables: list[Any]) -> float:
        assert not any(kept.intersection(r.add + r["del"]) for t in tables for r in t)
        pairs = zip(tables, rejected, strict=True)
        return float(np.mean(votes([t[0].result if t else names for t, names in pairs]) == 2))

    limits = {"add": 2, "delete": 2, "keep": task.keep.split()}
    terms, difference = [universe.term(names) for names in rejected], wanted - others
    auc = advise(terms[0], wanted, others, **limits).score.auc  # this call fits the score
    start = time.perf_counter()
    advice = [advise(term, wanted, others, **limits) for term in terms]
    seconds = (time.perf_counter() - start) / len(terms)
    exact = [recommend(term, difference, top=1, **limits) for term in terms]
    return Trial(share(advice), share(exact), auc, seconds)


def main() -> None:
    """Prints two lines for each data set that is there."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="one split of 100 records")
    splits, most = (1, 100) if parser.parse_args().quick else (SPLITS, MOST_RECORDS)
    heading("Data", "Judges weigh", "advise", "Range", "Target", "recommend", "AUC", "ms a record")
    for name, task in TASKS.items():
        path = DATA / "labelled" / task.file
        if not path.exists():
            row(name, f"no file {task.file}", *[None] * 6)
            continue
        data = load_table(
            path, class_column=task.class_column, want=task.want, ignore=task.ignore.split()
        )
        for balanced in (True, False):
            trials = [trial(data, task, seed, most, balanced) for seed in range(splits)]
            mean = Trial(*map(statistics.fmean, zip(*trials, strict=True)))
            shares = [each.advised for each in trials]
            row(
                name,
                "equally" if balanced else "as they occur",
                f"{mean.advised:.1%}",
                f"{min(shares):.0%} to {max(shares):.0%}",
                f"{task.target:.0%}",
                f"{mean.recommended:.1%}",
                f"{mean.auc:.2f}",
                1000 * mean.seconds,
            )


if __name__ == "__main__":
    main()
