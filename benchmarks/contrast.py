"""`contrast` against pysubgroup, and rules for a question against filtering all rules.

Both searches start from data in memory: two values, or a data frame with a column of truth values
for each item. pysubgroup gets the quickest of its exact searches on each line.
"""

import argparse
import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy
import pandas
import pysubgroup
from harness import DATA, heading, require_equal, row

import vsop

TOP = 20
LABELLED = {
    "credit": partial(
        vsop.load_table, DATA / "labelled/credit.csv", class_column="default", want="1"
    ),
    "Telco": partial(
        vsop.load_table,
        DATA / "labelled/telco.csv",
        class_column="Churn",
        want="Yes",
        ignore=["customerID"],
    ),
    "mushroom": partial(
        vsop.load_table, DATA / "labelled/mushroom.csv", class_column="class", want="edible"
    ),
    "Adult": partial(
        vsop.load_table, DATA / "labelled/adult.csv.gz", class_column="income", want=">50K"
    ),
    "supermarket": partial(
        vsop.load_table, DATA / "labelled/supermarket.arff", class_column="total", want="high"
    ),
}
SEARCHES = {
    "Apriori": partial(pysubgroup.Apriori, use_numba=False),
    "DFS": pysubgroup.DFS,
    "best first": pysubgroup.BestFirstSearch,
}


def quickest(job: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """The least time of some runs, and the result. A run of over a second is not repeated."""
    least = math.inf
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        least = min(least, time.perf_counter() - start)
        if least > 1:
            break
    return least, result


def one_hot(data: vsop.Data) -> pandas.DataFrame:
    """A row for each record, with its class in the column `wanted`."""
    names = data.value.support()
    rows = [
        [*(name in term for name in names), is_wanted]
        for value, is_wanted in ((data.wanted, True), (data.others, False))
        for term, weight in value.terms()
        for _ in range(weight)
    ]
    return pandas.DataFrame(rows, columns=[*names, "wanted"])


def by_pysubgroup(frame: pandas.DataFrame, size: int, search: Callable[[], Any]) -> list[float]:
    """The best values of the weighted relative accuracy."""
    selectors = [pysubgroup.EqualitySelector(name, True) for name in frame.columns[:-1]]
    target = pysubgroup.BinaryTarget("wanted", True)
    task = pysubgroup.SubgroupDiscoveryTask(
        frame, target, selectors, pysubgroup.WRAccQF(), result_set_size=TOP, depth=size
    )
    with numpy.errstate(invalid="ignore"):  # it divides by the size of an empty subgroup
        return [float(found[0]) for found in search().execute(task).results]


def contrasts(names: list[str]) -> None:
    """The best 20 sets, with and without the tests of significance."""
    heading(
        "Data", "Size", "`all`, s", "pysubgroup, s", "Its search", "Ratio", "Significant sets, s"
    )
    for name in names:
        data = LABELLED[name]()
        frame = one_hot(data)
        searches = dict(SEARCHES)
        for size in (3, 4):
            job = partial(vsop.contrast, data.wanted, data.others, max_size=size, top=TOP)
            ours, table = quickest(partial(job, all=True))
            times = {}
            for search_name, search in searches.items():
                times[search_name], best = quickest(partial(by_pysubgroup, frame, size, search))
                require_equal(name, [round(r.wracc, 9) for r in table], [round(q, 9) for q in best])
            winner = min(times, key=times.__getitem__)
            # One that is far behind at size 3 does not catch up.
            searches = {key: SEARCHES[key] for key in times if times[key] < 3 * times[winner]}
            row(name, size, ours, times[winner], winner, times[winner] / ours, quickest(job)[0])


def questions() -> None:
    """The rules that lead to one item, asked for and picked out."""
    heading("Baskets", "Min", "Then", "Rules", "Asked, s", "Filtered, s", "Ratio")
    for path, least, place in (("baskets/groceries.csv", 3, 40), ("fimi/retail.dat", 8, 40)):
        baskets = vsop.load_baskets(DATA / path).value
        item = sorted(baskets.items().ordered_terms(), key=lambda term: -term[1])[place][0]
        asked, table = quickest(partial(vsop.rules, baskets, least, "30%", then=item))
        seconds, whole = quickest(partial(vsop.rules, baskets, least, "30%", max_then=1))
        require_equal(path, table.rows, [rule for rule in whole.rows if rule[1] == item])
        row(path.partition("/")[2], least, item[0], len(table), asked, seconds, seconds / asked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"some of: {', '.join(LABELLED)}, rules")
    only = parser.parse_args().only or [*LABELLED, "rules"]
    contrasts([name for name in LABELLED if name in only])
    if "rules" in only:
        print()
        questions()
