"""How often the first suggestion of `advise` is valid and plausible, beside DiCE and the ceiling.

    python benchmarks/advice.py [--quick] [--dice] [--first-seed N] [--records N]

Each data set is split in halves at random, ten times. `advise` learns from one half. A boosted and
a logistic classifier, the judges, learn from the other. Of the first half's unwanted records, 60
that both judges reject may each have two columns changed.

- A result is *valid* if both judges accept it.
- It is *plausible* if it has no two values that never occur together in the whole data set,
  although five cases were expected.
- The *ceiling* is the share of records with any valid and plausible result, by brute force. It
  sees the judges, so on a small data set it is mostly their noise.
- `--dice` adds DiCE's random method, which takes some minutes. It gets a class-balanced logistic
  model of the same half, a threshold of 0.75 and 200 samples. Of up to five counterfactuals, the
  one of highest score with at most two changes counts.

Where one class is rarer the verdicts depend on how the judges weigh the classes, so both ways are
shown. Seeds 0 to 9 are for the report: try out a change with `--first-seed 100`.
"""

import argparse
import contextlib
import io
import statistics
import sys
from collections import defaultdict
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from harness import DATA, heading, measure, row
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from vsop import advise, load_table, recommend

SPLITS = 10
LEAST_EXPECTED = 5
WEIGHINGS = {"equally": "balanced", "as they occur": None}


class Task(NamedTuple):
    """A data set, its wanted class, the targets for each weighing, and what nobody can change."""

    file: str
    class_column: str
    want: str
    targets: tuple[float, float | None]
    ignore: str = ""
    keep: str = ""


TASKS = {
    "credit": Task(
        "credit.csv",
        "default",
        "1",
        (0.40, 0.58),
        keep="age personal_status foreign_worker dependents credit_history",
    ),
    "adult": Task(
        "adult.csv.gz",
        "income",
        ">50K",
        (0.35, 0.24),
        "fnlwgt education-num",
        "age race sex native-country marital-status relationship capital-gain capital-loss",
    ),
    "telco": Task(
        "telco.csv",
        "Churn",
        "No",
        (0.90, None),
        "customerID",
        "gender SeniorCitizen Partner Dependents tenure TotalCharges",
    ),
    "mushroom": Task("mushroom.csv", "class", "edible", (0.37, None)),
}


class DataSet:
    """A table as a matrix of records by items."""

    def __init__(self, task: Task) -> None:
        path = DATA / "labelled" / task.file
        data = load_table(
            path, class_column=task.class_column, want=task.want, ignore=task.ignore.split()
        )
        self.universe, records = data.value.universe, data.records
        self.keep = task.keep.split()
        self.sets = [tuple(records.items(at)) for at in range(len(records))]
        self.is_wanted = records.classes[0]
        self.matrix = self.encoded(self.sets)
        together = self.matrix.T @ self.matrix
        expected = np.outer(together.diagonal(), together.diagonal()) / len(self.sets)
        self.clashes = ((together == 0) & (expected >= LEAST_EXPECTED)).astype(np.float32)
        self.free = {c: items for c, items in self.universe.groups.items() if c not in self.keep}

    def encoded(self, sets: list[Any]) -> Any:
        """A row of 0 and 1 for each set."""
        matrix = np.zeros((len(sets), len(self.universe) + 1), np.float32)
        for at, names in enumerate(sets):
            matrix[at, [self.universe.numbers[name] for name in names]] = 1
        return matrix

    def is_plausible(self, matrix: Any) -> Any:
        """For each row, whether it is free of clashes."""
        return ~((matrix @ self.clashes) * matrix).any(axis=1)


class Judges:
    """The two classifiers."""

    def __init__(self, matrix: Any, is_wanted: Any, class_weight: str | None, seed: int) -> None:
        self.boosted = HistGradientBoostingClassifier(random_state=seed, class_weight=class_weight)
        self.logistic = LogisticRegression(solver="newton-cholesky", class_weight=class_weight)
        for judge in (self.boosted, self.logistic):
            judge.fit(matrix.astype(float), is_wanted)

    def votes(self, matrix: Any) -> Any:
        """For each row, how many accept it."""
        return self.boosted.predict(matrix).astype(int) + self.logistic.predict(matrix)


def ceiling(data: DataSet, judges: Judges, records: list[Any]) -> float:
    """The share of records that some change of one or two columns makes valid and plausible."""
    numbers, slopes = data.universe.numbers, judges.logistic.coef_[0]
    candidates = []
    for names, start in zip(records, data.encoded(records), strict=True):
        held = [(old, items) for items in data.free.values() for old in items if old in names]
        old, new = np.array([(numbers[a], numbers[b]) for a, items in held for b in items]).T
        # A column that moves to its own value makes a pair of moves a single one.
        first, second = np.nonzero(old[:, None] < old)
        gains, before = slopes[new] - slopes[old], start @ slopes + judges.logistic.intercept_[0]
        first, second = np.stack([first, second])[:, before + gains[first] + gains[second] > 0]
        results, rows = np.tile(start, (len(first), 1)), np.arange(len(first))
        for moves in (first, second):
            results[rows, old[moves]] = 0
            results[rows, new[moves]] = 1
        candidates.append(results[data.is_plausible(results)])
    owners = np.repeat(np.arange(len(records)), list(map(len, candidates)))
    return len(set(owners[judges.votes(np.concatenate(candidates)) == 2])) / len(records)


def dice_for(data: DataSet, half: Any, seed: int) -> Any:
    """A function from a record to what DiCE makes of it."""
    import dice_ml
    import pandas as pd
    from raiutils.exceptions import UserConfigValidationException

    universe = data.universe
    model = LogisticRegression(solver="newton-cholesky", class_weight="balanced")
    model.fit(data.matrix[half].astype(float), data.is_wanted[half])
    slopes = {name: model.coef_[0][number] for name, number in universe.numbers.items()}

    class Model:
        def predict_proba(self, frame: Any) -> Any:
            sums = [
                sum(slopes.get(name, 0) for name in names) for names in frame.to_numpy().tolist()
            ]
            chances = 1 / (1 + np.exp(-model.intercept_[0] - np.array(sums)))
            return np.stack([1 - chances, chances], axis=1)

    def cells(names: Any) -> dict[str, str]:
        return dict.fromkeys(columns, "none") | {universe.group(n) or n: n for n in names}

    columns = list(dict.fromkeys(universe.group(name) or name for name in universe.order))
    frame = pd.DataFrame([cells(data.sets[at]) for at in half], dtype=object)
    known = dice_ml.Data(
        dataframe=frame.assign(wanted=data.is_wanted[half].astype(int)),
        continuous_features=[],
        outcome_name="wanted",
    )
    dice = dice_ml.Dice(known, dice_ml.Model(Model(), backend="sklearn"), method="random")

    @cache
    def changed(names: Any) -> Any:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            try:
                found = dice.generate_counterfactuals(
                    pd.DataFrame([cells(names)], dtype=object),
                    5,
                    desired_class=1,
                    features_to_vary=list(data.free),
                    stopping_threshold=0.75,
                    random_seed=seed,
                    sample_size=200,
                )
            except UserConfigValidationException:  # its way to say that it found none
                return names
        results = found.cf_examples_list[0].final_cfs_df[columns].to_numpy().tolist()
        near = [r for r in results if len(set(r) - set(cells(names).values())) <= 2]
        best = max(near, key=lambda r: sum(slopes.get(name, 0) for name in r), default=names)
        return [name for name in best if name in slopes]

    return changed


def trial(data: DataSet, seed: int, most: int, with_dice: bool) -> dict[str, dict[str, float]]:
    """The shares of one split, for each weighing of the judges."""
    universe = data.universe
    ours, theirs = np.array_split(np.random.default_rng(seed).permutation(len(data.sets)), 2)
    wanted = universe.from_sets(data.sets[at] for at in ours if data.is_wanted[at])
    unwanted = ours[~data.is_wanted[ours]]
    others = universe.from_sets(data.sets[at] for at in unwanted)
    dice = dice_for(data, ours, seed) if with_dice else None
    limits = {"add": 2, "delete": 2, "top": 1, "keep": data.keep}
    shares = {}
    for weighing, class_weight in WEIGHINGS.items():
        judges = Judges(data.matrix[theirs], data.is_wanted[theirs], class_weight, seed)
        some = unwanted[: 10 * most]
        records = [data.sets[at] for at in some[judges.votes(data.matrix[some]) == 0][:most]]
        advice = advise(enumerate(records), wanted, others, **limits)
        exact = recommend(enumerate(records), wanted - others, **limits)
        results = {
            "advise": [cells.result or cells.record for cells in advice],
            "recommend": [cells.result or cells.record for cells in exact],
        } | ({"dice": list(map(dice, records))} if dice else {})
        own = {"ceiling": ceiling(data, judges, records), "auc": advice.score.auc}
        for name, sets in results.items():
            is_valid = judges.votes(matrix := data.encoded(sets)) == 2
            own[name] = float(np.mean(is_valid & data.is_plausible(matrix)))
            if name == "advise":
                reached = list(compress(is_valid, (c.reached and c.result for c in advice)))
                own |= {"valid": is_valid.mean(), "reached": len(reached), "accepted": sum(reached)}
        shares[weighing] = own
    return shares


def quality(seeds: range, most: int, with_dice: bool) -> None:
    """Prints two lines for each data set that is there, and the acceptance of `reached` rows."""
    heading(
        *("Data", "Judges weigh", "advise", "Range", "Target", "Valid alone", "DiCE", "recommend"),
        *("Ceiling", "`reached` rows accepted", "AUC"),
    )
    pooled: dict[str, float] = defaultdict(float)
    for name, task in TASKS.items():
        if not (DATA / "labelled" / task.file).exists():
            row(name, f"no file {task.file}", *[None] * 9)
            continue
        data = DataSet(task)
        trials = [trial(data, seed, most, with_dice) for seed in seeds]
        for weighing, target in zip(WEIGHINGS, task.targets, strict=True):
            each = {key: [t[weighing][key] for t in trials] for key in trials[0][weighing]}
            mean = {key: f"{statistics.fmean(shares):.1%}" for key, shares in each.items()}
            for key in ("accepted", "reached"):
                pooled[key] += sum(each[key])
            row(
                *(name, weighing, mean["advise"]),
                f"{min(each['advise']):.0%} to {max(each['advise']):.0%}",
                *(target and f"{target:.0%}", mean["valid"], mean.get("dice")),
                *(mean["recommend"], mean["ceiling"]),
                f"{sum(each['accepted'])} of {sum(each['reached'])}",
                f"{statistics.fmean(each['auc']):.2f}",
            )
    share = pooled["accepted"] / max(pooled["reached"], 1)
    print(
        f"\nOf {pooled['reached']:,.0f} `reached` rows, the judges accept {share:.1%} (target 95%)."
    )


def speed() -> None:
    """Prints the time of a whole script that advises every unwanted row of Adult."""
    task = TASKS["adult"]
    ignore, keep = (" ".join(f'"{c}"' for c in text.split()) for text in (task.ignore, task.keep))
    path = DATA / "labelled" / task.file
    if path.exists():
        load = f'load table "{path}" class "{task.class_column}" want "{task.want}" ignore {ignore}'
        script = f"{load}; R = advise all keep {keep}; print /count R"
        run = measure([sys.executable, "-m", "vsop", "-e", script], 3)
        print(f"\nLoading Adult, fitting and `advise all` take {run.seconds:.2f} s.")


def main() -> None:
    """Prints the quality, and then the time."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="one split")
    parser.add_argument("--dice", action="store_true", help="DiCE too")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--records", type=int, default=60, help="that are advised in one split")
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + (1 if given.quick else SPLITS))
    quality(seeds, given.records, given.dice)
    speed()


if __name__ == "__main__":
    main()
