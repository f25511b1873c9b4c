"""Regenerates Tables 2 and 3 and Figures 3 and 4 of Wang et al., SIGIR 2015.

    python examples/hrm_paper.py --tafeng tafeng_merged.json --tmall t_alibaba_data.csv results

Either data set may be left out. Tables are printed and written as CSV, and figures as PNG.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import hrm
import vsop
from vsop.results.table import Chart, Row

FORMS = ["avgavg", "maxavg", "avgmax", "maxmax"]
COMPARED = ["top", "mc", "nmf", "fpmc", "maxmax", "personal", "repeat"]
MEASURES = ("f1", "hit", "ndcg")


class Setup(NamedTuple):
    """How to read a data set, and the paper's settings for it."""

    clauses: dict[str, Any]
    least: int
    dims: list[int]
    negatives: list[int]


TMALL_COLUMNS = {"item": "brand_id", "user": "user_id", "time": "visit_datetime"}
SETUPS = {
    "tafeng": Setup({}, 10, [50, 100, 150, 200], [1, 5, 10, 15, 20, 25]),
    "tmall": Setup(
        {**TMALL_COLUMNS, "dates": "%m-%d", "only": {"type": "1"}},
        3,
        [10, 15, 20, 25],
        [1, 2, 3, 4, 5, 6],
    ),
}


def report(rows: Iterable[Row], labels: list[str], title: str, path: Path) -> None:
    """Print some of `evaluate`'s rows and write them. A figure's lines run along its last label."""
    columns = [*labels, *MEASURES, *(f"{measure}_ci" for measure in MEASURES)]
    table = vsop.Table(columns, (tuple(row[name] for name in columns) for row in rows), title=title)
    print(vsop.table_text(table), flush=True)
    vsop.write_table(table, path.with_suffix(".csv"))
    if title.startswith("Figure"):
        table.chart = Chart(("model",), MEASURES, along=labels[-1])
        vsop.write_table(table, path.with_suffix(".png"))


def reproduce(name: str, file: Path, folder: Path, **settings: Any) -> None:
    """Run all of the paper's experiments on one data set."""
    setup = SETUPS[name]
    history = vsop.load_orders(file, **setup.clauses).history
    assert history is not None
    history = hrm.drop_rare(history, setup.least, setup.least)
    print(f"{name}, without rare users and items: {history}\n", flush=True)

    def run(models: list[str], **options: Any) -> list[Row]:
        return list(vsop.evaluate(history, models, groups=True, **options, **settings))

    forms = run(FORMS, dim=setup.dims, negatives=setup.negatives[-1])
    rows = [row for row in forms if row.model in FORMS]
    overall = [row for row in rows if row.group == "all"]
    report(overall, ["model", "dim"], f"Table 2, {name}", folder / f"{name}-table-2")

    rows += [row for row in run(COMPARED[:4], dim=setup.dims) if row.model != "personal"]
    rows += run(["repeat"])
    rows = [row for model in COMPARED for row in rows if row.model == model]
    overall = [row for row in rows if row.group == "all"]
    report(overall, ["model", "dim"], f"Figure 3, {name}", folder / f"{name}-figure-3")

    smallest = [row for row in rows if row.model == "repeat" or row.dim in (None, setup.dims[0])]
    groups = [row for g in ("inactive", "medium", "active") for row in smallest if row.group == g]
    report(groups, ["group", "model"], f"Table 3, {name}", folder / f"{name}-table-3")

    sweep = run(["maxmax"], dim=setup.dims[0], negatives=setup.negatives)
    overall = [row for row in sweep if (row.group, row.model) == ("all", "maxmax")]
    report(overall, ["model", "negatives"], f"Figure 4, {name}", folder / f"{name}-figure-4")


def main() -> None:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where the tables and figures go")
    parser.add_argument("--tafeng", type=Path, help="Ta-Feng, as JSON: {user: [[item, ...], ...]}")
    parser.add_argument("--tmall", type=Path, help="T-Mall's t_alibaba_data.csv")
    parser.add_argument("--epochs", type=int, help="fewer than the default, for a quick look")
    arguments = parser.parse_args()
    files = {name: file for name in SETUPS if (file := getattr(arguments, name))}
    if not files:
        parser.error("name a data set, with --tafeng or --tmall")
    settings = {} if arguments.epochs is None else {"epochs": arguments.epochs}
    try:
        arguments.folder.mkdir(parents=True, exist_ok=True)
        for name, file in files.items():
            reproduce(name, file, arguments.folder, **settings)
    except (vsop.VsopError, hrm.HrmError, OSError) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
